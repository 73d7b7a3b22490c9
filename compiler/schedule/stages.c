#include "schedule/stages.h"

#include "ir/rewrite.h"
#include "ir/verify.h"
#include "schedule/pipeline.h"
#include "schedule/windows.h"
#include "transform/hoist.h"
#include "transform/swar.h"
#include "transform/transform.h"

void verify_stages(const Scheduler *scheduler, const Kernel *kernel, const char *rewrite) {
    for (int i = 0; i < kernel->stages.count && scheduler->verifies; i++) {
        const Stage *stage = &kernel->stages.items[i];
        const char *fault =
            verify_pass(scheduler->arena, stage->pass,
                        kernel->pipeline ? kernel->pipeline->rings.count : kernel->buffers.count);
        if (fault) internal_fault("after %s in %s, %s", rewrite, kernel->name, fault);
    }
}

static void add_stage(Arena *arena, Kernel *kernel, Pass *whole, const Pass *original) {
    int number = kernel->stages.count;
    Pass *pass = append_pass(arena, whole, original);
    for (int i = 0; i < pass->streams.count; i++) {
        Stream *stream = pass->streams.items[i];
        Buffer *buffer = NEW(arena, Buffer);
        *buffer = (Buffer){BUFFER_STREAM, SPACE_GLOBAL, stream->label,
                           stream->array, stream,       .stages = 1U << number};
        APPEND(arena, kernel->buffers, buffer);
    }
    APPEND(arena, kernel->stages, ((Stage){LEVEL_POINT, number, pass}));
}

void add_origins(Arena *arena, Pass *whole, const Pass *part) {
    Numbers *origins = &whole->origins;
    for (int k = 0; k < part->origins.count; k++) {
        int origin = part->origins.items[k];
        APPEND_ONCE(arena, *origins, origin);
        for (int i = origins->count - 1; i > 0 && origins->items[i - 1] > origins->items[i]; i--) {
            origins->items[i] = origins->items[i - 1];
            origins->items[i - 1] = origin;
        }
    }
}

void add_stages(const Scheduler *scheduler, Kernel *kernel, const Facts *const *passes) {
    Arena *arena = scheduler->arena;
    Pass *whole = empty_like(arena, passes[0]->pass);
    whole->origins = (Numbers){0};
    for (int i = 0; i < kernel->count; i++) {
        add_stage(arena, kernel, whole, passes[i]->pass);
        add_origins(arena, whole, passes[i]->pass);
    }
    if (kernel->count > 1) whole->measure = measure_block(whole->body);
    kernel->pass = whole;
    kernel->facts = analyse_pass(arena, whole);
    verify_stages(scheduler, kernel, "fusion");
}

static void add_hoisted(Arena *arena, Kernel *kernel, Hoisted hoisted, int stage) {
    int number = kernel->buffers.count - kernel->pass->streams.count + 1;
    Buffer *buffer = NEW(arena, Buffer);
    *buffer =
        (Buffer){hoisted.by_column ? BUFFER_COLUMNS : BUFFER_ROW, SPACE_REGISTERS,
                 format(arena, "hoisted%d", number), .value = hoisted.value, .stages = 1U << stage};
    if (hoisted.resamples) {
        buffer->kind = BUFFER_RESAMPLED;
        buffer->array = hoisted.value->array;
        buffer->label = format(arena, "%slines%d_", buffer->array->label, number);
    }
    APPEND(arena, kernel->buffers, buffer);
}

void hoist_values(const Scheduler *scheduler, Kernel *kernel) {
    Arena *arena = scheduler->arena;
    int rank = kernel->pass->rank;
    for (int i = 0; i < kernel->count && rank; i++) {
        if (kernel->stages.items[i].pass->rank < rank) continue;
        /* Panels would load a read of the column again for every row. */
        HoistOptions options = {kernel->buffers.count,
                                MAX_HOISTED + kernel->pass->streams.count - kernel->buffers.count,
                                .by_column = rank > 1 && !has_sink(kernel, ORDERED_SINKS) &&
                                             !kernel->pass->is_ragged && !fuses_rows(kernel),
                                .column_reads = has_sink(kernel, PANEL_SINKS & ~(1U << SINK_ROWS))};
        Hoisting hoisting = hoist(arena, kernel->stages.items[i].pass, options);
        kernel->stages.items[i].pass = hoisting.point;
        if (hoisting.column)
            APPEND(arena, kernel->stages, ((Stage){LEVEL_COLUMN, i, hoisting.column}));
        if (hoisting.row) APPEND(arena, kernel->stages, ((Stage){LEVEL_ROW, i, hoisting.row}));
        for (int k = 0; k < hoisting.values.count; k++)
            add_hoisted(arena, kernel, hoisting.values.items[k], i);
    }
    verify_stages(scheduler, kernel, "hoisting");
}

static Packing packing_of(const Kernel *kernel, const Buffer *buffer) {
    if (buffer->stream ? !buffer->array->rank : !follows_columns(kernel, buffer))
        return PACKING_ALIKE;
    return gives_pairs(buffer) ? PACKING_PAIRS : PACKING_NONE;
}

bool add_pair_stage(const Scheduler *scheduler, Kernel *kernel) {
    Arena *arena = scheduler->arena;
    if (kernel->stages.count > 1 || kernel->sinks.count || kernel->pass->owned ||
        !buffer_of(kernel, BUFFER_WINDOW) || buffer_of(kernel, BUFFER_LOOKUP) ||
        kernel->measure.has_open_loops || kernel->block.run % (2 * kernel->block.least_run))
        return false;
    Packing *packings = NEW_ARRAY(arena, Packing, kernel->buffers.count);
    for (int i = 0; i < kernel->buffers.count; i++) {
        packings[i] = packing_of(kernel, kernel->buffers.items[i]);
        if (kernel->buffers.items[i]->stream && packings[i] == PACKING_NONE) return false;
    }
    const Pass *pairs = pack_pairs(arena, kernel->stages.items[0].pass, packings);
    if (pairs) APPEND(arena, kernel->stages, ((Stage){LEVEL_PAIR, 0, pairs}));
    verify_stages(scheduler, kernel, "SWAR");
    return pairs;
}

static Function *lowered_function(Scheduler *scheduler, const Function *function);

static Expression *call_lowered(Rewriter *rewriter, Expression *node) {
    node = rewrite_parts(rewriter, node);
    if (!node->function) return node;
    node = copy_node(rewriter->arena, node);
    node->function = lowered_function(rewriter->context, node->function);
    return node;
}

static Block lower(Scheduler *scheduler, const Pass *pass, Block body, Unrolling unrolling,
                   const Loops *loops) {
    Arena *arena = scheduler->arena;
    body = make_selects_eager(arena, body);
    body = fuse_roundings(arena, body);
    body = reduce_strength(arena, pass, body);
    body = mark_unrolling(arena, body, unrolling ? UNROLL_ALWAYS : UNROLL_NEVER,
                          unrolling == UNROLL_IF_SPECIALIZED ? loops : NULL);
    return map_expressions(arena, body, call_lowered, scheduler);
}

static Function *lowered_function(Scheduler *scheduler, const Function *function) {
    Function *lowered = map_get(&scheduler->functions, function->label);
    if (lowered) return lowered;
    lowered = NEW(scheduler->arena, Function);
    *lowered = *function;
    lowered->body = lower(scheduler, NULL, function->body,
                          is_unrolled(function->measure) ? UNROLL_ALWAYS : UNROLL_NEVER, NULL);
    map_put(scheduler->arena, &scheduler->functions, function->label, lowered);
    return lowered;
}

void lower_stages(Scheduler *scheduler, Kernel *kernel) {
    for (int i = 0; i < kernel->stages.count; i++) {
        Stage *stage = &kernel->stages.items[i];
        stage->pass =
            pass_with_body(scheduler->arena, stage->pass,
                           lower(scheduler, kernel->loop.step == 2 ? kernel->pass : NULL,
                                 stage->pass->body, kernel->unrolling, &kernel->facts->loops));
    }
    if (kernel->loop.vectorizing > VECTORIZE_IF_SAFE && kernel->count == 1 &&
        !kernel->sinks.count && !kernel->pass->owned && kernel->pass->rank) {
        Stage *stage = kernel->stages.items;
        stage->pass = pass_with_body(
            scheduler->arena, stage->pass,
            mark_early_indices(scheduler->arena, stage->pass->body, &kernel->loop.early_indices));
    }
    Rewriter calls = {scheduler->arena, call_lowered, .context = scheduler};
    for (int i = 0; i < kernel->buffers.count; i++) {
        Buffer *buffer = kernel->buffers.items[i];
        buffer->read = rewrite_expression(&calls, (Expression *)buffer->read);
    }
    for (int i = 0; i < kernel->sinks.count; i++) {
        Sink *sink = kernel->sinks.items[i];
        if (sink->array->function) sink->join = lowered_function(scheduler, sink->array->function);
    }
    verify_stages(scheduler, kernel, "lowering");
}
