#include "schedule/schedule.h"

#include "ir/node.h"
#include "schedule/blocks.h"
#include "schedule/fusion.h"
#include "schedule/grouping.h"
#include "schedule/guards.h"
#include "schedule/lookups.h"
#include "schedule/placement.h"
#include "schedule/runs.h"
#include "schedule/segments.h"
#include "schedule/sharing.h"
#include "schedule/sinks.h"
#include "schedule/strips.h"
#include "schedule/sweeps.h"
#include "schedule/tiling.h"
#include "schedule/turns.h"
#include "schedule/windows.h"
#include "support/counts.h"
#include "transform/transform.h"

/* While the integers that bound a kernel's loops are small, a launch may build a variant in which
 * they are constants. The loops then unroll as if the spec had spelt them out. */
static void choose_unrolling(Arena *arena, Kernel *kernel) {
    const Loops *loops = &kernel->facts->loops;
    Measure typical = kernel->measure = kernel->pass->measure;
    typical.cost *= loops->typical;
    typical.has_open_loops = false;
    kernel->unrolling = is_unrolled(kernel->measure) ? UNROLL_ALWAYS : UNROLL_NEVER;
    if (loops->repeats && !loops->has_others && kernel->pass->rank && is_unrolled(typical)) {
        kernel->unrolling = UNROLL_IF_SPECIALIZED;
        kernel->measure = typical;
    }
    APPEND_ALL(arena, kernel->specialized, loops->parameters);
}

/* Dense arrays make one long row if fixed axes come only before and after the grid's. */
static bool can_flatten(const Facts *facts) {
    int rank = facts->pass->rank;
    if (rank < 2 || facts->uses_grid || facts->pass->is_ragged) return false;
    for (int i = 0; i < facts->pass->streams.count; i++) {
        const Stream *stream = facts->pass->streams.items[i];
        int first = 0;
        while (stream->pattern.grid_axis[first] == FIXED_AXIS) first++;
        if (stream->array->is_image || stream->pattern.grid_axis[first + rank - 1] != rank - 1)
            return false;
    }
    return true;
}

/* One kernel for `count` passes; NULL if several do better apart. */
static Kernel *schedule_kernel(Scheduler *scheduler, const Op *op, const Facts *const *passes,
                               int count, AxisOrder axes) {
    Arena *arena = scheduler->arena;
    Kernel *kernel = NEW(arena, Kernel);
    *kernel = (Kernel){kernel_name(arena, count > 1 ? "PASSES" : "PASS", op, passes[0]->pass),
                       count, .axes = axes};
    add_stages(scheduler, kernel, passes);
    if (can_flatten(kernel->facts)) kernel->axes = AXES_FLATTENED;
    choose_unrolling(arena, kernel);
    add_sinks(arena, kernel, passes);
    add_lookups(arena, kernel);
    add_segments(arena, kernel);
    hoist_values(scheduler, kernel);
    add_windows(arena, kernel);
    verify_stages(scheduler, kernel, "finding windows");
    assign_sweeps(arena, kernel);
    place_windows(kernel);
    if (count > 1 && (!kernel->unrolling || has_transposes(kernel) ||
                      argument_bytes(kernel->facts) > SPARE_ARGUMENT_BYTES))
        return NULL;
    choose_gpu_block(kernel);
    if (add_pair_stage(scheduler, kernel)) widen_for_pairs(kernel);
    add_staging(arena, kernel);
    choose_cpu_traversals(kernel);
    choose_cpu_loop(kernel);
    settle_guards(arena, kernel);
    lower_stages(scheduler, kernel);
    return kernel;
}

static bool is_short(const Expression *bound) {
    return is_constant(bound) && integer_value(bound) >= 1 && integer_value(bound) <= MAX_LANES;
}

/* A grid whose last axis counts a few channels has no runs to speak of. If no sink minds the order,
 * that axis trades places with the one before it. */
static bool ends_in_channels(const Facts *facts) {
    const Pass *pass = facts->pass;
    if (pass->rank < 2 || pass->is_ragged || can_flatten(facts) ||
        !is_short(pass->bounds[pass->rank - 1]) || is_short(pass->bounds[pass->rank - 2]))
        return false;
    for (int family = 0; family < FAMILY_COUNT; family++)
        if (pass->layouts[family].group || pass->layouts[family].item_columns) return false;
    for (int i = 0; i < facts->reductions.count; i++) {
        const Reduction *reduction = &facts->reductions.items[i];
        if (reduction->array->reducer == REDUCER_POSITION || is_list(reduction->array) ||
            (ORDERED_SINKS | PANEL_SINKS) >> sink_kind(reduction, pass->rank) & 1)
            return false;
    }
    return true;
}

static Kernel *schedule_alone(Scheduler *scheduler, const Op *op, const Facts *facts) {
    bool interchanges = ends_in_channels(facts);
    if (interchanges)
        facts = analyse_pass(scheduler->arena, interchange_axes(scheduler->arena, facts->pass));
    return schedule_kernel(scheduler, op, &facts, 1,
                           interchanges ? AXES_INTERCHANGED : AXES_AS_WRITTEN);
}

static Kernel *add_rival(Scheduler *scheduler, const Op *op, Kernel *plain, const char *word,
                         const Pass *pass) {
    Kernel *rival = schedule_alone(scheduler, op, analyse_pass(scheduler->arena, pass));
    rival->name = format(scheduler->arena, "%s_%s", word, rival->name);
    APPEND(scheduler->arena, plain->rivals, rival);
    return rival;
}

/* Where a size counts the channels, the usual numbers of them each get a kernel. */
static void add_lanes(Scheduler *scheduler, const Op *op, const Facts *facts, Kernel *plain) {
    Arena *arena = scheduler->arena;
    const Pass *pass = channels_as_lanes(arena, facts);
    if (pass) add_rival(scheduler, op, plain, "LANES", pass)->lanes = LANES_FROM_CHANNELS;
    for (int channels = 3; channels <= MAX_LANES && !pass && facts->uses_grid; channels++) {
        const Pass *known = with_channels(arena, facts, channels),
                   *lanes = known ? channels_as_lanes(arena, analyse_pass(arena, known)) : NULL;
        if (!lanes) break;
        Kernel *rival = add_rival(scheduler, op, plain, format(arena, "LANES%d", channels), lanes);
        rival->lanes = LANES_FROM_CHANNELS;
        rival->premise =
            formula(arena, "%f == %d",
                    spec_formula(arena, facts->pass->bounds[facts->pass->rank - 1]), channels);
    }
}

/* A CPU's vectors do as much, and tiles do more where points share their reads or are few. */
static void add_quads(Scheduler *scheduler, const Op *op, const Facts *facts, Kernel *plain,
                      Kernel *tiled) {
    enum { LEAST_QUADS = 512 }; /* for each unit */
    Arena *arena = scheduler->arena;
    const Pass *pass = tiled && row_variable(tiled->tiling) ? NULL : columns_as_lanes(arena, facts);
    if (!pass) return;
    Kernel *rival = add_rival(scheduler, op, plain, "QUADS", pass);
    const Formula *columns = spec_formula(arena, facts->pass->bounds[pass->rank - 1]);
    rival->lanes = LANES_FROM_COLUMNS;
    rival->premise = formula(arena, "!$cpu && $points >= $units * %d && %f %% %d == 0", LEAST_QUADS,
                             columns, MAX_LANES);
    if (tiled) APPEND(arena, tiled->rivals, rival);
}

/* Panels have a high price for each cell, which only many rows repay. */
static void add_short_folds(Scheduler *scheduler, const Op *op, const Facts *facts, Kernel *plain) {
    enum { MOST_FEEDS = PLAIN_ADDITIONS / 2 };
    Arena *arena = scheduler->arena;
    const Pass *pass = facts->pass;
    unsigned axes = folded_axes(facts);
    if (!axes || axes >> (pass->rank - 1) || pass->purpose) return;
    int64_t least = most_feeds(facts);
    const Formula *feeds = number_formula(arena, least);
    for (int axis = 0; axis < pass->rank; axis++) {
        const Expression *bound = pass->bounds[axis];
        if (!(axes >> axis & 1)) continue;
        feeds =
            formula(arena, "%f * min(%f, %d)", feeds, spec_formula(arena, bound), MOST_FEEDS + 1);
        if (is_constant(bound) && integer_value(bound) > 0)
            least *= at_most(integer_value(bound), MOST_FEEDS + 1);
    }
    if (least > MOST_FEEDS) return;
    add_rival(scheduler, op, plain, "LOOPED", folds_as_loops(arena, facts))->premise =
        formula(arena, "%f <= %d", feeds, MOST_FEEDS);
}

/* Fusion takes a view for an array of its own, and would miss that another stage writes it. */
static bool views_a_result(const Op *op, const Facts *facts) {
    for (int i = 0; i < op->arrays.count; i++)
        if (facts->viewed >> i & 1 && is_written(op->arrays.items[i])) return true;
    return false;
}

static Kernel *schedule_rows(Scheduler *scheduler, const Op *op, Graph graph, int first) {
    Kernel *kernel = NULL;
    int most = row_fusion_length(scheduler->arena, graph, first), count = 0;
    while (count < most && !views_a_result(op, graph.items[first + count])) count++;
    for (; count > 1 && !kernel; count -= (count + 3) / 4)
        kernel = schedule_kernel(scheduler, op, graph.items + first, count, AXES_AS_WRITTEN);
    return kernel;
}

/* The kernel for the passes from `first` on that every launch can run. */
static Kernel *schedule_plain(Scheduler *scheduler, const Op *op, Graph graph, int first) {
    bool owns = graph.items[first]->pass->owned;
    Kernel *tiled = schedule_tiled(scheduler, op, graph.items[first]),
           *kernel = owns || (tiled && tiled->tiling->folded.count)
                         ? NULL
                         : schedule_rows(scheduler, op, graph, first);
    if (kernel) return kernel;
    kernel = schedule_alone(scheduler, op, graph.items[first]);
    if (!tiled && !owns) add_lanes(scheduler, op, graph.items[first], kernel);
    if (!tiled && !kernel->rivals.count) add_short_folds(scheduler, op, graph.items[first], kernel);
    if (!kernel->rivals.count) add_quads(scheduler, op, graph.items[first], kernel, tiled);
    Kernel *terms = tiled ? schedule_terms(scheduler->arena, tiled) : NULL;
    if (terms) {
        APPEND(scheduler->arena, tiled->rivals, terms);
        APPEND(scheduler->arena, kernel->rivals, terms);
    }
    if (tiled) APPEND(scheduler->arena, kernel->rivals, tiled);
    return kernel;
}

/* The turns of a group have the same passes, and so need more to tell their names apart. */
static void add_kernel(Arena *arena, Kernels *kernels, Kernel *kernel) {
    if (kernel->pass->turn)
        kernel->name = format(arena, "%s_TURNS_%d", kernel->name, kernels->count);
    if (!kernel->is_rival) kernel->same = find_same_kernel(*kernels, kernel);
    APPEND(arena, *kernels, kernel);
}

/* Pipelines, and then rivals, stand before the kernels whose work they do when they can. */
static void schedule_phase(Scheduler *scheduler, const Op *op, Phase phase, Kernels *schedule) {
    Passes passes = phase.passes;
    Arena *arena = scheduler->arena;
    Graph graph = {0};
    Kernel **kernels = NEW_ARRAY(arena, Kernel *, passes.count); /* by their first passes */
    bool *taken = NEW_ARRAY(arena, bool, passes.count);
    for (int i = 0; i < passes.count; i++)
        APPEND(arena, graph, analyse_pass(arena, passes.items[i]));
    for (int first = 0; first < graph.count; first += kernels[first]->count) {
        kernels[first] = schedule_plain(scheduler, op, graph, first);
        kernels[first]->why_apart = why_apart(arena, graph, first);
        bool has_view = views_a_result(op, graph.items[first]);
        if (has_view && kernels[first]->why_apart)
            kernels[first]->why_apart =
                "it reads an array under another border than other passes do";
        for (int i = 0; i < kernels[first]->count; i++)
            taken[first + i] = kernels[first]->count > 1 || has_view;
    }
    Pipelines pipelines = choose_pipelines(arena, graph, taken, phase.kept);
    for (int first = 0, next = 0; first < graph.count; first += kernels[first]->count) {
        while (next < pipelines.count && pipelines.items[next]->passes == graph.items + first) {
            Pipeline *pipeline = pipelines.items[next++];
            Kernel *fused = schedule_pipeline(scheduler, op, pipeline);
            fused->why_apart = kernels[first]->why_apart;
            add_kernel(arena, schedule, fused);
            for (int family = 0; family < FAMILY_COUNT; family++)
                for (int i = 0; i < pipeline->count && pipeline->families >> family & 1; i++)
                    kernels[first + i]->fused[family] = fused;
        }
        for (int i = 0; i < kernels[first]->rivals.count; i++) {
            Kernel *rival = kernels[first]->rivals.items[i];
            for (int family = 0; family < FAMILY_COUNT; family++)
                rival->fused[family] = kernels[first]->fused[family];
            rival->is_rival = true;
            add_kernel(arena, schedule, rival);
        }
        add_kernel(arena, schedule, kernels[first]);
    }
}

Schedule schedule_op(Scheduler *scheduler, Op *op, Phases phases) {
    Arena *arena = scheduler->arena;
    phases = group_turns(arena, op, phases);
    Schedule schedule = {0};
    for (int i = 0; i < phases.count; i++) {
        Control control = phases.items[i].next;
        schedule_phase(scheduler, op, phases.items[i], &schedule.kernels);
        control.place = schedule.kernels.count;
        if (control.kind) APPEND(arena, schedule.controls, control);
    }
    return schedule;
}
