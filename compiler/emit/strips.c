#include "emit/strips.h"

#include "emit/context.h"
#include "emit/entries.h"
#include "emit/skeleton.h"
#include "schedule/pipeline.h"

static int plane_stride(const Ring *ring, int axis) {
    return axis == 0 && ring->array->rank == MAX_RANK
               ? (int)(ring->outer[1].high - ring->outer[1].low + 1)
               : 1;
}

/* Which of the ring's planes has these indices on the outer axes. */
static const char *plane_code(Printer *printer, const Ring *ring, const Code *indices) {
    Arena *arena = printer->arena;
    Strings terms = {0};
    for (int axis = 0; axis + 2 < ring->array->rank; axis++) {
        Offsets offsets = ring->outer[axis];
        const char *index = parenthesized(printer, indices[axis], PRECEDENCE_UNARY);
        if (offsets.low) index = format(arena, "(%s - %lld)", index, (long long)offsets.low);
        if (offsets.low < offsets.high)
            APPEND(arena, terms, scaled(arena, plane_stride(ring, axis), index));
    }
    return terms.count ? join(arena, terms, " + ") : "0";
}

Code print_ring_read(Printer *printer, const Expression *node, const Code *offsets) {
    const Ring *ring = printer->kernel->pipeline->rings.items[node->buffer];
    const Code *last = offsets + ring->array->rank - 2;
    return primary(format(printer->arena, "%sget(&state->%s, at, %s, %s, %s)", ring->label,
                          ring->label, plane_code(printer, ring, offsets), last[0].text,
                          last[1].text));
}

/* A read that a condition guards may name a plane that the array lacks. */
static void print_plane_start(Printer *printer, Text *text, const Ring *ring) {
    Arena *arena = printer->arena;
    const char *view = given_name(printer, ring->array->label),
               *sum = format(arena, "%s.data", view);
    for (int axis = 0; axis + 2 < ring->array->rank; axis++) {
        Offsets offsets = ring->outer[axis];
        const char *index =
            offsets.scale
                ? format(arena, "strip->%s", point_axis(printer, offsets.grid_axis))
                : format(arena, "%lld + plane / %d %% %lld", (long long)offsets.low,
                         plane_stride(ring, axis), (long long)offsets.high - offsets.low + 1);
        if (ring->is_loaded)
            index = format(arena, "in_grid(NO_BORDER, %s, %s.shape[%d])", index, view, axis);
        sum = format(arena, "%s + (%s) * %s.pitch[%d]", sum, index, view, axis);
    }
    line(text, "#define SELF_VIEW %s\n#define SELF_RANK %d", view, ring->array->rank);
    line(text,
         "INLINE global u8 *SELF_plane_start(const Given *given, const Strip *strip, int plane) {");
    line(text, "return %s;\n}", sum);
}

static void print_ring(Printer *printer, Text *text, const Ring *ring) {
    Arena *arena = printer->arena;
    Type element = ring->array->element, lane = scalar_type(element.scalar);
    Text settings = {.arena = arena};
    line(&settings, "typedef %s SELF_Element;\ntypedef %s SELF_Lane;\ntypedef %s SELF_Register;",
         print_type(printer, element), scalar_name(lane.scalar),
         scalar_name(type_size(lane) < 4 ? SCALAR_I32 : lane.scalar));
    line(&settings, "#define SELF_PLANES %d\n#define SELF_LANES %d", ring->planes, element.lanes);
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
                   format(arena, "ring/ring%s%s",
                          ring->is_loaded ? " ring/load"
                          : ring->is_read ? " ring/borders"
                                          : "",
                          ring->is_stored ? " ring/store" : ""));
}

void print_pipeline_bindings(Printer *printer, Text *text) {
    Arena *arena = printer->arena;
    const Pipeline *pipeline = printer->kernel->pipeline;
    Strings state = {0}, shared = {0}, clears = {0}, requests = {0};
    line(text, "#define PIPELINE 1\n#define WRAPS %d\n#define UNROLLED_STEPS %d", pipeline->wraps,
         pipeline->unrolled_steps);
    for (int i = 0; i < printer->plan->macros.count; i++)
        line(text, "#define %s %lld", printer->plan->macros.items[i].name,
             (long long)printer->plan->macros.items[i].value);
    print_given_type(printer, text);
    include_skeletons(text, "traversal/strips");
    blank_line(text);
    for (int i = 0; i < pipeline->rings.count; i++) {
        const Ring *ring = pipeline->rings.items[i];
        print_ring(printer, text, ring);
        APPEND(arena, state, format(arena, "%sRing %s;", ring->label, ring->label));
        APPEND(arena, clears, format(arena, "%sclear(&state->%s);", ring->label, ring->label));
        if (ring->is_loaded)
            APPEND(arena, requests,
                   format(arena, "%srequest(given, &state->%s, strip, step);", ring->label,
                          ring->label));
        else if (ring->is_read)
            APPEND(arena, shared, format(arena, "%sExchange %s;", ring->label, ring->label));
    }
    line(text, "struct State {\n%s\n};", join(arena, state, "\n"));
    line(text, "struct Shared {\n%s\n};", join(arena, shared, "\n"));
    line(text, "INLINE void clear_rings(State *state) {\n%s\n}", join(arena, clears, "\n"));
    line(text, "INLINE void request_rows(STRIP, Step step) {\n%s\n}", join(arena, requests, "\n"));
}

static const Ring *ring_of(const Pipeline *pipeline, const Array *made) {
    Ring *const *ring = pipeline->rings.items;
    while ((*ring)->array != made) ring++;
    return *ring;
}

static void print_put(Printer *printer, Text *text, const Stream *stream) {
    const Ring *ring = ring_of(printer->kernel->pipeline, stream->array);
    int plane = 0;
    for (int axis = 0; axis + 2 < stream->array->rank; axis++)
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
    line(text, "INLINE void stage%d(const Given *given, State *state, Spot at) {",
         stage->number + 1);
    for (int axis = 0; axis < pass->rank; axis++)
        if (axes >> axis & 1)
            line(text, "const index_t %s = at.%s;", pass->grid[axis]->label,
                 point_axis(printer, axis));
    for (int i = 0; i < pass->streams.count; i++) {
        Type element = pass->streams.items[i]->array->element;
        line(text, "%s %shere = %s;", print_type(printer, element), pass->streams.items[i]->label,
             element.lanes > 1 ? "{{0}}" : "0");
    }
    print_block(printer, text, pass->body);
    for (int i = 0; i < pass->streams.count; i++) print_put(printer, text, pass->streams.items[i]);
    line(text, "}\n");
}

static void print_stage_step(const Printer *printer, Text *text, const Stage *stage) {
    const Pipeline *pipeline = printer->kernel->pipeline;
    const char *made = ring_of(pipeline, stage->pass->streams.items[0]->array)->label;
    for (int i = 0; i < pipeline->rings.count; i++) {
        const Ring *ring = pipeline->rings.items[i];
        if (ring->stage == stage->number)
            line(text,
                 ring->is_loaded ? "%sload(given, &state->%s, strip, step);"
                                 : "%sturn(&state->%s);",
                 ring->label, ring->label);
    }
    line(text, "RUN_STAGE(stage%d, %sLEAD, %sABOVE)", stage->number + 1, made, made);
    for (int i = 0; i < pipeline->rings.count; i++) {
        const Ring *ring = pipeline->rings.items[i];
        const char *label = ring->label;
        if (ring->stage != stage->number || ring->is_loaded) continue;
        if (ring->is_stored) line(text, "%sstore(given, &state->%s, strip, step);", label, label);
        if (ring->is_read)
            line(text, "%scomplete(given, &state->%s, &shared->%s, strip, step);", label, label,
                 label);
    }
}

void print_pipeline(Printer *printer, Text *text) {
    const Kernel *kernel = printer->kernel;
    for (int i = 0; i < kernel->count; i++) print_stage(printer, text, &kernel->stages.items[i]);
    line(text, "/* Each stage makes one row. */\nINLINE void take_step(STRIP, Step step) {");
    for (int i = 0; i < kernel->count; i++)
        print_stage_step(printer, text, &kernel->stages.items[i]);
    line(text, "}");
    print_signature(printer, text, TASK_VISIT, "long4 extent, long4 cut, long4 inner");
    print_context(printer, text);
    line(text, "walk_strip(&given, &state, &shared, extent, cut, inner);\n}");
}
