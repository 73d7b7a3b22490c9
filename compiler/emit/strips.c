#include "emit/strips.h"

#include "emit/context.h"
#include "emit/feeds.h"
#include "emit/sinks.h"
#include "emit/skeleton.h"
#include "schedule/pipeline.h"

static int plane_stride(const Ring *ring, int axis) {
    return axis == 0 && ring->outer_axes > 1 ? (int)(ring->outer[1].high - ring->outer[1].low + 1)
                                             : 1;
}

/* Which of the ring's planes has these indices on the outer axes. */
static const char *plane_code(Printer *printer, const Ring *ring, const Code *indices) {
    Arena *arena = printer->arena;
    Strings terms = {0};
    for (int axis = 0; axis < ring->outer_axes; axis++) {
        Offsets offsets = ring->outer[axis];
        const char *index = parenthesized(printer, indices[axis], PRECEDENCE_UNARY);
        if (offsets.low) index = format(arena, "(%s - %lld)", index, (long long)offsets.low);
        if (offsets.low < offsets.high)
            APPEND(arena, terms, scaled(arena, plane_stride(ring, axis), index));
    }
    return terms.count ? join(arena, terms, " + ") : "0";
}

/* Takes one offset, or two if the ring goes at half the stage's pace. */
static const char *take_offset(Printer *printer, const Code **offsets, bool halves,
                               const char *place) {
    const Code *own = *offsets;
    *offsets += 1 + halves;
    return !halves || equal(own[0].text, own[1].text)
               ? own[0].text
               : format(printer->arena, "at.%s & 1 ? %s : %s", place, own[1].text, own[0].text);
}

Code print_ring_read(Printer *printer, const Expression *node, const Code *offsets) {
    const Pipeline *pipeline = printer->kernel->pipeline;
    const Ring *ring = pipeline->rings.items[node->buffer];
    const Code *next = offsets + ring->outer_axes;
    Pace stage = pipeline->paces[printer->stage->number];
    const char *down = printer->kernel->pass->rank > 1
                           ? take_offset(printer, &next, ring->pace.rows < stage.rows, "lead")
                           : "0";
    const char *across = take_offset(printer, &next, ring->pace.columns > stage.columns, "k");
    return primary(format(printer->arena, "%sget(&state->%s, at, %s, %s, %s)", ring->label,
                          ring->label, plane_code(printer, ring, offsets), down, across));
}

/* A read that a condition guards may name a plane that the array lacks. */
static void print_plane_start(Printer *printer, Text *text, const Ring *ring) {
    Arena *arena = printer->arena;
    const char *view = given_name(printer, ring->array->label),
               *sum = format(arena, "%s.data", view);
    for (int axis = 0; axis < ring->outer_axes; axis++) {
        Offsets offsets = ring->outer[axis];
        Strings terms = {0};
        if (offsets.scale)
            APPEND(arena, terms,
                   format(arena, "strip->%s", point_axis(printer, offsets.grid_axis)));
        if (!offsets.scale || offsets.low || offsets.high)
            APPEND(arena, terms,
                   format(arena, "%lld + plane / %d %% %lld", (long long)offsets.low,
                          plane_stride(ring, axis), (long long)offsets.high - offsets.low + 1));
        const char *index = join(arena, terms, " + ");
        if (ring->is_loaded)
            index = format(arena, "in_grid(%s_BORDER, %s, %s.shape[%d])",
                           terms.count > 1 ? "SELF" : "NO", index, view, axis);
        sum = format(arena, "%s + (%s) * %s.pitch[%d]", sum, index, view, axis);
    }
    line(text, "#define SELF_VIEW %s\n#define SELF_RANK %d", view, ring->array->rank);
    line(text,
         "INLINE global u8 *SELF_plane_start(const Given *given, const Strip *strip, int plane) {");
    line(text, "return %s;\n}", sum);
}

static void print_pace(Text *settings, Pace pace) {
    line(settings, "enum { SELF_RATE = %d, SELF_SHIFT = %d };", 1 << pace.rows, pace.columns);
}

static void print_ring(Printer *printer, Text *text, const Ring *ring) {
    Arena *arena = printer->arena;
    Type element = ring->array->element, lane = scalar_type(element.scalar);
    Text settings = {.arena = arena};
    line(&settings, "typedef %s SELF_Element;\ntypedef %s SELF_Lane;\ntypedef %s SELF_Register;",
         print_type(printer, element), scalar_name(lane.scalar),
         scalar_name(type_size(lane) < 4 ? SCALAR_I32 : lane.scalar));
    line(&settings, "#define SELF_PLANES %d\n#define SELF_LANES %d", ring->planes, element.lanes);
    print_pace(&settings, ring->pace);
    line(&settings, "#define SELF_BORDER %s_BORDER",
         ring->border ? upper_case(arena, border_name(ring->border)) : "NO");
    line(&settings, "#define SELF_OUTSIDE %s",
         ring->border == BORDER_CONSTANT ? print_text(printer, ring->array->outside)
                                         : lanes_literal(printer, element, "0"));
    if (ring->is_loaded) line(&settings, "#define SELF_UNPACK %s", unpack_helper(printer, lane));
    if (ring->is_loaded || ring->is_stored) {
        line(&settings, "#define SELF_PACK %s", pack_helper(printer, lane));
        print_plane_start(printer, &settings, ring);
    }
    print_instance(text, ring->label, &settings,
                   format(arena, "ring/ring%s%s%s",
                          ring->is_loaded ? " ring/load"
                          : ring->is_read ? " ring/borders"
                                          : "",
                          ring->is_stored ? " ring/store" : "",
                          ring->is_loaded || ring->is_stored ? " ring/prefetch" : ""));
}

static const Ring *ring_of(const Pipeline *pipeline, const Array *made) {
    Ring *const *ring = pipeline->rings.items;
    while ((*ring)->array != made) ring++;
    return *ring;
}

static void print_stage_loop(const Printer *printer, Text *text, const Stage *stage) {
    Arena *arena = printer->arena;
    const Kernel *kernel = printer->kernel;
    const Pipeline *pipeline = kernel->pipeline;
    Pace pace = pipeline->paces[stage->number];
    Text settings = {.arena = arena};
    bool feeds = kernel->sinks.count && stage->number + 1 == kernel->count;
    print_pace(&settings, pace);
    const char *made =
        feeds ? NULL : ring_of(pipeline, stage->pass->streams.items[0]->array)->label;
    line(&settings, "enum { SELF_LEAD = %s, SELF_ABOVE = %s };",
         made ? format(arena, "%sLEAD", made) : "0", made ? format(arena, "%sABOVE", made) : "0");
    int start = work_before(kernel, stage->number);
    line(&settings, "enum { SELF_SHARE_START = %d, SELF_SHARE = %d };", start,
         work_before(kernel, stage->number + 1) - start);
    line(&settings, "#define SELF_AT_ONCE %s",
         stage->pass->measure.has_arrays ? "VECTORIZE_IF_SAFE" : "VECTORIZE");
    line(&settings, "#define SELF_GRID %s",
         has_own_grid(arena, pipeline, stage->number) ? "given->SELF_grid" : "walk->extent");
    line(&settings, "#define SELF_FEEDS %d\n#define SELF_IN_TURN %d\n#define SELF_PAIRS %d", feeds,
         feeds && feeds_in_turn(kernel), doubles_columns(pipeline, stage->number));
    print_instance(text, format(arena, "stage%d_", stage->number + 1), &settings, "ring/stage");
}

void print_pipeline_bindings(Printer *printer, Text *text) {
    Arena *arena = printer->arena;
    const Kernel *kernel = printer->kernel;
    const Pipeline *pipeline = kernel->pipeline;
    Strings state = {0}, shared = {0}, clears = {0}, requests = {0}, prefetches = {0};
    line(text, "#define PIPELINE 1\n#define RANK %d\n#define WRAPS %d\n#define UNROLLED_STEPS %d",
         kernel->pass->rank, pipeline->wraps, pipeline->unrolled_steps);
    line(text, "#define COARSEST %d\n#define SINKS %d", 1 << pipeline->extreme.columns,
         kernel->sinks.count);
    for (int i = 0; i < printer->plan->macros.count; i++)
        line(text, "#define %s %lld", printer->plan->macros.items[i].name,
             (long long)printer->plan->macros.items[i].value);
    for (int i = 0; i < kernel->sinks.count; i++) print_sink(printer, text, kernel->sinks.items[i]);
    list_sink_members(printer, &state, &shared);
    print_given_type(printer, text);
    include_skeletons(text, "traversal/strips");
    blank_line(text);
    for (int i = 0; i < pipeline->rings.count; i++) {
        const Ring *ring = pipeline->rings.items[i];
        print_ring(printer, text, ring);
        APPEND(arena, state, format(arena, "%sRing %s;", ring->label, ring->label));
        APPEND(arena, clears, format(arena, "%sclear(&state->%s);", ring->label, ring->label));
        if (ring->is_loaded || ring->is_stored)
            APPEND(arena, prefetches,
                   format(arena, "%sprefetch(given, strip, row, column, count);", ring->label));
        if (ring->is_loaded)
            APPEND(arena, requests,
                   format(arena, "%sstart(given, &state->%s, strip, step);", ring->label,
                          ring->label));
        else if (ring->is_read)
            APPEND(arena, shared, format(arena, "%sExchange %s;", ring->label, ring->label));
    }
    line(text, "struct State {\n%s\n};", join(arena, state, "\n"));
    line(text, "struct Shared {\n%s\n};", join(arena, shared, "\n"));
    line(text, "INLINE void clear_rings(State *state) {\n%s\n}", join(arena, clears, "\n"));
    line(text, "INLINE void request_rows(STRIP, Step step) {\n%s\n}", join(arena, requests, "\n"));
    line(text,
         "INLINE void prefetch_rows(const Given *given, const Strip *strip, int row, int column, "
         "int count) {\n%s\n}",
         join(arena, prefetches, "\n"));
    print_sink_hooks(printer, text);
    for (int i = 0; i < kernel->count; i++)
        print_stage_loop(printer, text, &kernel->stages.items[i]);
}

static void print_put(Printer *printer, Text *text, const Stream *stream) {
    const Ring *ring = ring_of(printer->kernel->pipeline, stream->array);
    int plane = 0;
    for (int axis = 0; axis < ring->outer_axes; axis++)
        plane += (int)(stream->pattern.constant[axis] - ring->outer[axis].low) *
                 plane_stride(ring, axis);
    line(text, "%sput(&state->%s, at, %d, %shere);", ring->label, ring->label, plane,
         stream->label);
}

static void print_stage(Printer *printer, Text *text, const Stage *stage) {
    const Pass *pass = stage->pass;
    unsigned axes = grid_axes_in(pass->body);
    printer->stage = stage;
    line(text, "/* Pass %d, at one point. */", pass->origins.items[0] + 1);
    line(text, "INLINE void stage%d_visit(const Given *given, State *state, Walk *walk, Spot at) {",
         stage->number + 1);
    for (int axis = 0; axis < pass->rank; axis++)
        if (axes >> axis & 1)
            line(text, "const index_t %s = at.%s;", pass->grid[axis]->label,
                 point_axis(printer, axis));
    for (int i = 0; i < pass->streams.count; i++) {
        Type element = pass->streams.items[i]->array->element;
        line(text, "%s %shere = %s;", print_type(printer, element), pass->streams.items[i]->label,
             zero_initializer(element));
    }
    print_feeding_block(printer, text, stage);
    for (int i = 0; i < pass->streams.count; i++) print_put(printer, text, pass->streams.items[i]);
    line(text, "}\n");
}

/* What the rings that a stage makes do before each of its rows, and after. */
static void print_stage_row(const Pipeline *pipeline, Text *text, int stage) {
    line(text, "INLINE void stage%d_row(STRIP, Step step) {", stage + 1);
    for (int i = 0; i < pipeline->rings.count; i++) {
        const Ring *ring = pipeline->rings.items[i];
        if (ring->stage == stage && !ring->is_loaded)
            line(text, "%sturn(&state->%s);", ring->label, ring->label);
    }
    line(text, "stage%d_run(IN_STRIP, step);", stage + 1);
    for (int i = 0; i < pipeline->rings.count; i++) {
        const Ring *ring = pipeline->rings.items[i];
        const char *label = ring->label;
        if (ring->stage != stage || ring->is_loaded) continue;
        if (ring->is_stored) line(text, "%sstore(given, &state->%s, strip, step);", label, label);
        if (ring->is_read)
            line(text, "%scomplete(given, &state->%s, &shared->%s, strip, step);", label, label,
                 label);
    }
    line(text, "}\n");
}

void print_pipeline(Printer *printer, Text *text) {
    const Kernel *kernel = printer->kernel;
    const Pipeline *pipeline = kernel->pipeline;
    for (int i = 0; i < kernel->count; i++) {
        print_stage(printer, text, &kernel->stages.items[i]);
        print_stage_row(pipeline, text, i);
    }
    line(text, "INLINE void take_step(STRIP, Step step) {");
    for (int stage = 0; stage < kernel->count; stage++) {
        for (int i = 0; i < pipeline->rings.count; i++) {
            const Ring *ring = pipeline->rings.items[i];
            if (ring->stage == stage && ring->is_loaded)
                line(text, "%sload(given, &state->%s, strip, step);", ring->label, ring->label);
        }
        for (int phase = 0; phase < 1 << pipeline->paces[stage].rows; phase++)
            line(text, "stage%d_step(IN_STRIP, step, %d);", stage + 1, phase);
    }
    line(text, "}");
}
