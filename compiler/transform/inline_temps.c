/* Computes a temp that is read only at its own point where it is used, so that it is never stored.
 * Each consumer starts with the part of the producer's body that leads to the temp. */
#include "transform/transform.h"

#include "ir/rewrite.h"

enum {
    COST_PER_BYTE = 8, /* instructions that a device runs while it moves one */
    MOST_NODES = 1 << 12, /* in a producer that is copied */
    FURTHEST_CONSUMER = 64
};

typedef struct Inliner {
    Arena *arena;
    int count;
    ArraySet kept;
    const Facts **facts; /* of each pass; NULL once it is gone */
    int writers[MAX_PARAMETERS], last_reader[MAX_PARAMETERS];
} Inliner;

static Stream *stream_like(const Pass *pass, const Stream *other) {
    for (int i = 0; i < pass->streams.count; i++) {
        Stream *stream = pass->streams.items[i];
        if (stream->array == other->array &&
            same_pattern(&stream->pattern, &other->pattern, stream->array->rank))
            return stream;
    }
    return NULL;
}

static Stream *merge_stream(Arena *arena, Pass *pass, const Stream *like) {
    Stream *stream = stream_like(pass, like);
    if (!stream) stream = add_stream(arena, pass, like);
    stream->loaded |= like->loaded;
    stream->stored |= like->stored;
    return stream;
}

/* Copies a body into another pass, with some streams turned into variables. */
typedef struct Copier {
    Rewriter rewriter;
    Stream *streams[MAX_STREAMS];
    Variable *variables[MAX_STREAMS];
    bool keeps_feeds;
} Copier;

static void copy_effect(Rewriter *rewriter, const Statement *statement, Block *result) {
    const Copier *copier = rewriter->context;
    if (statement->kind == STATEMENT_FEED && !copier->keeps_feeds) return;
    Statement *copy = copy_statement(rewriter, statement);
    Variable *variable = copy->kind == STATEMENT_ASSIGN ? copy->target->variable : NULL;
    if (variable && variable->kind == VARIABLE_LET)
        copy = declaration_of(rewriter->arena, variable, variable->value = copy->value);
    APPEND(rewriter->arena, *result, copy);
}

static void copy_body(Arena *arena, Copier *copier, const Pass *from, Pass *to,
                      const char *suffix) {
    copier->rewriter = (Rewriter){arena,
                                  NULL,
                                  copy_effect,
                                  copier,
                                  suffix,
                                  .streams = copier->streams,
                                  .stand_ins = copier->variables};
    for (int axis = 0; axis < from->rank; axis++)
        map_put(arena, &copier->rewriter.variables, from->grid[axis]->label, to->grid[axis]);
    for (int i = 0; i < from->streams.count; i++) {
        const Stream *stream = from->streams.items[i];
        if (!copier->variables[stream->index])
            copier->streams[stream->index] = merge_stream(arena, to, stream);
    }
    Block body = rewrite_block(&copier->rewriter, from->body);
    APPEND_ALL(arena, to->body, body);
}

static void count_store(Visitor *visitor, Statement *statement) {
    const Stream *stream =
        statement->kind == STATEMENT_ASSIGN ? assigned_place(statement)->stream : NULL;
    if (stream) ((int *)visitor->context)[stream->index]++;
}

/* A variable for each of the producer's streams into these arrays. One that is stored once, outside
 * any block, becomes a `let`, which later analyses can see through. */
static void declare_variables(Arena *arena, Copier *copier, const Pass *producer, ArraySet arrays,
                              Pass *to, const char *suffix) {
    int stores[MAX_STREAMS] = {0};
    visit_block(&(Visitor){.statement = count_store, .context = stores}, producer->body);
    for (int i = 0; i < producer->streams.count; i++) {
        const Stream *stream = producer->streams.items[i];
        if (!(arrays & set_of(stream->array))) continue;
        Type type = stream->array->element;
        Variable *variable = copier->variables[stream->index] = NEW(arena, Variable);
        *variable = (Variable){VARIABLE_VAR, stream->array->name,
                               format(arena, "%s%s", stream->label, suffix), type,
                               .range = {scalar_range(type.scalar), scalar_range(type.scalar)}};
        for (int k = 0; k < producer->body.count && stores[stream->index] == 1; k++) {
            const Statement *statement = producer->body.items[k];
            if (statement->kind == STATEMENT_ASSIGN && statement->target->stream == stream)
                variable->kind = VARIABLE_LET;
        }
        if (variable->kind == VARIABLE_VAR)
            APPEND(arena, to->body,
                   declaration_of(arena, variable,
                                  constant_node(arena, type, producer->span, (Value){0})));
    }
}

static const Facts *finish(Arena *arena, const Pass *pass) {
    Pass *live = remove_dead_code(arena, pass), *result = empty_like(arena, pass);
    copy_body(arena, &(Copier){.keeps_feeds = true}, live, result, ""); /* numbers the streams */
    result->measure = measure_block(result->body);
    return analyse_pass(arena, result);
}

static const Facts *merge(Arena *arena, const Facts *made, const Pass *consumer, ArraySet temps) {
    const Pass *producer = made->pass;
    const char *suffix = format(arena, producer->helper ? "p%dh%d" : "p%d",
                                producer->origins.items[0] + 1, producer->helper);
    Pass *merged = empty_like(arena, consumer);
    Copier making = {0}, using = {.keeps_feeds = true};
    declare_variables(arena, &making, producer, made->written, merged, suffix);
    copy_body(arena, &making, producer, merged, suffix);
    for (int i = 0; i < consumer->streams.count; i++) {
        const Stream *stream = consumer->streams.items[i];
        if (temps & set_of(stream->array))
            using.variables[stream->index] = making.variables[stream_like(producer, stream)->index];
    }
    copy_body(arena, &using, consumer, merged, "");
    merged->origins = (Numbers){0};
    APPEND_ALL(arena, merged->origins, consumer->origins);
    for (int i = 0; i < producer->origins.count; i++)
        APPEND_ONCE(arena, merged->origins, producer->origins.items[i]);
    return finish(arena, merged);
}

/* What is left of the producer; NULL if nothing is. */
static const Facts *without_temps(Arena *arena, const Facts *made, ArraySet temps) {
    if (made->written == temps) return NULL;
    Pass *rest = empty_like(arena, made->pass);
    Copier copier = {.keeps_feeds = true};
    declare_variables(arena, &copier, made->pass, temps, rest, "kept");
    copy_body(arena, &copier, made->pass, rest, "");
    return finish(arena, rest);
}

/* Whether the consumer's stores leave alone what the producer reads at other points. */
static bool can_start_with(const Facts *consumer, const Facts *producer) {
    for (int i = 0; i < consumer->accesses.count; i++) {
        const Access *store = &consumer->accesses.items[i];
        if (!store->writes || !(producer->read & set_of(store->array))) continue;
        if (!store->stream || store->array->is_image || producer->gathered & set_of(store->array))
            return false;
        for (int k = 0; k < producer->pass->streams.count; k++) {
            const Stream *read = producer->pass->streams.items[k];
            if (read->array == store->array &&
                !same_axes(&read->pattern, &store->stream->pattern, read->array->rank))
                return false;
        }
    }
    return !has_layout(consumer->pass) &&
           consumer->pass->streams.count + producer->pass->streams.count <= MAX_STREAMS;
}

/* The temps that the pass alone makes, and that every reader could make for itself. */
static ArraySet find_temps(const Inliner *inliner, int index) {
    const Facts *producer = inliner->facts[index];
    ArraySet temps = 0, changed = producer->written;
    for (int i = 0; i < producer->pass->streams.count; i++) {
        const Array *array = producer->pass->streams.items[i]->array;
        if (array->role == ROLE_TEMP && !array->is_image && producer->written & set_of(array) &&
            inliner->writers[array->index] == 1 &&
            inliner->last_reader[array->index] <= index + FURTHEST_CONSUMER)
            temps |= set_of(array);
    }
    for (int next = index + 1; next < inliner->count && next <= index + FURTHEST_CONSUMER; next++) {
        const Facts *consumer = inliner->facts[next];
        if (!consumer) continue;
        if (consumer->read & temps &&
            (changed & producer->read || !can_start_with(consumer, producer)))
            temps &= ~consumer->read;
        temps &= ~consumer->gathered;
        for (int i = 0; i < consumer->pass->streams.count; i++)
            if (!stream_like(producer->pass, consumer->pass->streams.items[i]))
                temps &= ~set_of(consumer->pass->streams.items[i]->array);
        changed |= consumer->written;
    }
    return has_layout(producer->pass) || producer->pass->owned ||
                   producer->pass->measure.nodes > MOST_NODES
               ? 0
               : temps & ~inliner->kept;
}

/* A rough time for one point, in instructions. Each array that moves with it is read once. */
static int64_t time_of(const Facts *facts) {
    enum { OPEN_LOOP_TRIPS = 64 };
    if (!facts) return 0;
    const Pass *pass = facts->pass;
    int64_t bytes = 0, sweeps = 1;
    ArraySet counted = 0;
    for (int i = 0; i < facts->accesses.count; i++) {
        const Access *access = &facts->accesses.items[i];
        const Array *array = access->array;
        if (array->reducer == REDUCER_SCAN || is_list(array)) sweeps += access->feed && sweeps == 1;
        if (access->feed || array->rank < pass->rank || (access->node && counted & set_of(array)))
            continue;
        bytes += (access->reads + access->writes) * type_size(array->element);
        counted |= set_of(array);
    }
    return sweeps * (COST_PER_BYTE * bytes +
                     pass->measure.cost * (pass->measure.has_open_loops ? OPEN_LOOP_TRIPS : 1));
}

/* Merging must not push a body past a limit that its parts were within. */
static bool stays_within_limits(const Facts *merged, const Facts *producer, const Facts *consumer) {
    Measure measure = merged->pass->measure;
    return argument_bytes(merged) <= SPARE_ARGUMENT_BYTES &&
           measure.private_bytes <= MAX_PRIVATE_BYTES && measure.nodes <= 2 * MOST_NODES &&
           (is_unrolled(measure) || !is_unrolled(producer->pass->measure) ||
            !is_unrolled(consumer->pass->measure));
}

static void note_reads(Inliner *inliner, int index) {
    for (int i = 0; i < MAX_PARAMETERS; i++)
        if (inliner->facts[index]->read >> i & 1 && inliner->last_reader[i] < index)
            inliner->last_reader[i] = index;
}

static void inline_producer(Inliner *inliner, int index) {
    const Facts *producer = inliner->facts[index], *merged[FURTHEST_CONSUMER + 1] = {0};
    ArraySet temps = find_temps(inliner, index);
    if (!temps) return;
    const Facts *rest = without_temps(inliner->arena, producer, temps);
    int64_t saved = time_of(producer) - time_of(rest);
    for (int k = 1; k <= FURTHEST_CONSUMER && index + k < inliner->count; k++) {
        const Facts *consumer = inliner->facts[index + k];
        if (!consumer || !(consumer->read & temps)) continue;
        merged[k] = merge(inliner->arena, producer, consumer->pass, temps);
        if (!stays_within_limits(merged[k], producer, consumer)) return;
        saved += time_of(consumer) - time_of(merged[k]);
    }
    if (saved < 0) return;
    inliner->facts[index] = rest;
    for (int k = 1; k <= FURTHEST_CONSUMER; k++) {
        if (!merged[k]) continue;
        inliner->facts[index + k] = merged[k];
        note_reads(inliner, index + k);
    }
}

/* From the last pass back, so that a temp whose readers have merged is computed once. */
Passes inline_temps(Arena *arena, Passes passes, ArraySet kept) {
    Inliner inliner = {arena, passes.count, kept,
                       .facts = NEW_ARRAY(arena, const Facts *, passes.count)};
    for (int i = 0; i < passes.count; i++) {
        inliner.facts[i] = analyse_pass(arena, passes.items[i]);
        note_reads(&inliner, i);
        for (int k = 0; k < MAX_PARAMETERS; k++)
            inliner.writers[k] += (int)(inliner.facts[i]->written >> k & 1);
    }
    for (int i = passes.count - 1; i >= 0; i--) inline_producer(&inliner, i);
    Passes result = {0};
    for (int i = 0; i < passes.count; i++)
        if (inliner.facts[i]) APPEND(arena, result, (Pass *)inliner.facts[i]->pass);
    return result;
}
