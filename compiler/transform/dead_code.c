/* Removes what leads to no store or feed. A variable is live everywhere if a live statement uses it
 * anywhere. */
#include "transform/transform.h"

#include "ir/rewrite.h"

typedef struct Liveness {
    Arena *arena;
    Map labels; /* of the live variables and private arrays */
    bool streams[MAX_STREAMS];
} Liveness;

static void note_use(Visitor *visitor, Expression *node) {
    Liveness *live = visitor->context;
    if (node->variable) map_claim(live->arena, &live->labels, node->variable->label);
    if (node->array) map_claim(live->arena, &live->labels, node->array->label);
    if (node->stream) live->streams[node->stream->index] = true;
}

/* `jumps` says whether the innermost loop around it is live, and with that its jumps. */
static bool is_live(const Liveness *live, const Statement *statement, bool jumps) {
    const Expression *place = NULL;
    switch (statement->kind) {
    case STATEMENT_DECLARE: return map_get(&live->labels, statement->variable->label);
    case STATEMENT_ARRAY: return map_get(&live->labels, statement->array->label);
    case STATEMENT_ASSIGN:
        place = assigned_place(statement);
        return place->stream || place->kind == EXPRESSION_BUFFER ||
               place->kind == EXPRESSION_OWNED ||
               map_get(&live->labels,
                       place->variable ? place->variable->label : place->array->label);
    case STATEMENT_BREAK:
    case STATEMENT_CONTINUE: return jumps;
    case STATEMENT_FOR:
    case STATEMENT_IF:
        jumps &= statement->kind == STATEMENT_IF;
        for (int i = 0; i < statement->body.count; i++)
            if (is_live(live, statement->body.items[i], jumps)) return true;
        for (int i = 0; i < statement->otherwise.count; i++)
            if (is_live(live, statement->otherwise.items[i], jumps)) return true;
        return false;
    default: return true;
    }
}

/* Backward, since uses mostly follow what they use. */
static void mark(Liveness *live, Block block) {
    for (int i = block.count - 1; i >= 0; i--) {
        Statement *statement = block.items[i];
        if (!is_live(live, statement, true)) continue;
        mark(live, statement->otherwise);
        mark(live, statement->body);
        visit_own_expressions(&(Visitor){.expression = note_use, .context = live}, statement);
    }
}

static void keep_live(Rewriter *rewriter, const Statement *statement, Block *result) {
    if (!is_live(rewriter->context, statement, true)) return;
    Statement *copy = copy_statement(rewriter, statement);
    APPEND(rewriter->arena, *result, copy);
}

Pass *remove_dead_code(Arena *arena, const Pass *pass) {
    enum { MOST_ROUNDS = 16 };
    Liveness live = {.arena = arena};
    int rounds = 0;
    for (size_t known = SIZE_MAX; known != live.labels.count; mark(&live, pass->body)) {
        if (++rounds > MOST_ROUNDS) return pass_with_body(arena, pass, pass->body);
        known = live.labels.count;
    }
    Pass *result = pass_with_body(
        arena, pass,
        rewrite_block(&(Rewriter){arena, .statement = keep_live, .context = &live}, pass->body));
    result->streams = (Streams){0};
    for (int i = 0; i < pass->streams.count; i++) {
        Stream *stream = pass->streams.items[i];
        if (stream->stored || live.streams[stream->index]) APPEND(arena, result->streams, stream);
    }
    return result;
}
