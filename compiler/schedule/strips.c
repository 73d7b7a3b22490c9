#include "schedule/strips.h"

#include "ir/rewrite.h"
#include "schedule/rings.h"
#include "schedule/sinks.h"

typedef struct Reader {
    const Pipeline *pipeline;
    int stage;
} Reader;

static void add_offsets(Arena *arena, Expression *read, const Motion *motion) {
    APPEND(arena, read->operands, motion->by_parity[0]);
    if (motion->level < 0) APPEND(arena, read->operands, motion->by_parity[1]);
}

/* An axis that goes at half the point's pace gets two offsets: for even points, and for odd. */
static Expression *read_ring(Rewriter *rewriter, Expression *node) {
    Arena *arena = rewriter->arena;
    const Reader *reader = rewriter->context;
    const Facts *facts = reader->pipeline->passes[reader->stage];
    Course course;
    if (node->stream && !node->stream->stored) node = stream_as_read(arena, facts->pass, node);
    if (node->kind != EXPRESSION_READ || !is_of_op(node->array))
        return rewrite_parts(rewriter, node);
    Access access = analyse_read(arena, &facts->loops, node);
    if (!find_course(arena, facts, &access, &course)) return rewrite_parts(rewriter, node);
    Expression *read = copy_node(arena, node);
    read->kind = EXPRESSION_BUFFER;
    read->array = NULL;
    read->proven = false; /* a ring has the element whatever condition the proof needed */
    read->buffer = ring_for(reader->pipeline, reader->stage, &access, &course);
    read->operands = (Expressions){0};
    for (int axis = 0; axis < reader->pipeline->rings.items[read->buffer]->outer_axes; axis++)
        APPEND(arena, read->operands, access.indices[axis].offset);
    if (facts->pass->rank > 1) add_offsets(arena, read, &course.rows);
    add_offsets(arena, read, &course.columns);
    return read;
}

static void add_ring_stage(Arena *arena, Kernel *kernel, int number) {
    const Pass *original = kernel->pipeline->passes[number]->pass;
    Pass *pass = pass_with_body(
        arena, original,
        map_expressions(arena, original->body, read_ring, &(Reader){kernel->pipeline, number}));
    pass->streams = (Streams){0};
    for (int i = 0; i < original->streams.count; i++)
        if (original->streams.items[i]->stored)
            APPEND(arena, pass->streams, original->streams.items[i]);
    APPEND(arena, kernel->stages, ((Stage){LEVEL_POINT, number, pass}));
}

/* The launch's integers that size a ring are constants in its kernel. */
static void specialize_for(Arena *arena, Kernel *kernel, const Facts *facts) {
    for (int i = 0; i < facts->loops.parameters.count; i++)
        APPEND_ONCE(arena, kernel->specialized, facts->loops.parameters.items[i]);
    for (int i = 0; i < facts->accesses.count; i++) {
        const Access *access = &facts->accesses.items[i];
        if (!find_course(arena, facts, access, &(Course){0})) continue;
        for (int axis = 0; axis < access->array->rank; axis++)
            for (int k = 0; k < access->indices[axis].parameters.count; k++)
                APPEND_ONCE(arena, kernel->specialized, access->indices[axis].parameters.items[k]);
    }
}

Kernel *schedule_pipeline(Scheduler *scheduler, const Op *op, Pipeline *pipeline) {
    Arena *arena = scheduler->arena;
    Kernel *kernel = NEW(arena, Kernel);
    Pass *whole = empty_like(arena, last_stage(pipeline)->pass);
    *kernel = (Kernel){.count = pipeline->count, .pass = whole, .pipeline = pipeline};
    whole->origins = (Numbers){0};
    for (int i = 0; i < pipeline->count; i++) {
        const Pass *pass = pipeline->passes[i]->pass;
        add_ring_stage(arena, kernel, i);
        specialize_for(arena, kernel, pipeline->passes[i]);
        add_origins(arena, whole, pass);
        for (int k = 0; k < pass->body.count; k++) APPEND(arena, whole->body, pass->body.items[k]);
        for (int k = 0; k < pass->streams.count; k++)
            APPEND(arena, whole->streams, pass->streams.items[k]);
    }
    kernel->name = format(arena, "PIPELINE_%s_%d_%d", op->name, whole->origins.items[0] + 1,
                          whole->origins.items[whole->origins.count - 1] + 1);
    if (whole->helper || pipeline->passes[pipeline->count - 1]->pass->helper)
        kernel->name = format(arena, "%s_PARTS_%d_%d", kernel->name, whole->helper,
                              pipeline->passes[pipeline->count - 1]->pass->helper);
    kernel->measure = whole->measure = measure_block(whole->body);
    kernel->facts = analyse_pass(arena, whole);
    kernel->unrolling = kernel->facts->loops.repeats ? UNROLL_IF_SPECIALIZED : UNROLL_ALWAYS;
    add_sinks(arena, kernel, pipeline->passes);
    verify_stages(scheduler, kernel, "finding rings");
    lower_stages(scheduler, kernel);
    return kernel;
}
