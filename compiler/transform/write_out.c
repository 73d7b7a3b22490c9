/* Writes out the constant loops that hide where a read lies, as `a[y + DY[q], x + DX[q]]` does.
 * With `q` known, the offsets are constants and the reads form a window. Loops that the access
 * analysis understands stay as they are. */
#include "transform/transform.h"

#include "transform/substitute.h"

enum { MAX_INDEX_NODES = 256 };

typedef struct Search {
    Arena *arena;
    Variables counters;
    int budget;
} Search;

/* Lists the constant loops' counters in the index. False if it depends on data too. */
static bool find_counters(Search *search, const Expression *node) {
    Variable *variable = node->variable;
    if (--search->budget < 0 || node->stream ||
        (node->array && node->array->role != ROLE_CONSTANT && !node->array->fixed))
        return false;
    if (variable && variable->trips) APPEND_ONCE(search->arena, search->counters, variable);
    if (variable && variable->kind == VARIABLE_LET) return find_counters(search, variable->value);
    if (variable) return variable->kind != VARIABLE_VAR;
    for (int i = 0; i < node->operands.count; i++)
        if (!find_counters(search, operand(node, i))) return false;
    return true;
}

static Accesses accesses_of(Arena *arena, const Pass *pass) {
    Loops loops = analyse_loops(arena, pass->body);
    return analyse_accesses(arena, pass, &loops);
}

/* The labels of the counters that stand in indices which are not affine. */
static Map hiding_counters(Arena *arena, Accesses accesses) {
    Map labels = {0};
    for (int i = 0; i < accesses.count; i++) {
        const Access *access = &accesses.items[i];
        for (int axis = 0; access->kind == ACCESS_READ && axis < access->array->rank; axis++) {
            Search search = {arena, .budget = MAX_INDEX_NODES};
            if (access->indices[axis].kind == INDEX_AFFINE ||
                !find_counters(&search, operand(access->node, axis)))
                continue;
            for (int k = 0; k < search.counters.count; k++)
                map_claim(arena, &labels, search.counters.items[k]->label);
        }
    }
    return labels;
}

static int64_t scattered_reads(Accesses accesses) {
    int64_t count = 0;
    for (int i = 0; i < accesses.count; i++)
        if (accesses.items[i].kind == ACCESS_READ && !is_near(&accesses.items[i]))
            count += accesses.items[i].repeats;
    return count;
}

/* Appends the body, in a loop of one trip if it needs one to jump out of. */
static void append_caught(Substitution *substitution, const Statement *loop, Block body,
                          StatementKind jump, Block *result) {
    Arena *arena = substitution->rewriter.arena;
    if (!has_jump(body, jump)) {
        APPEND_ALL(arena, *result, body);
        return;
    }
    Statement *once = NEW(arena, Statement);
    Variable *counter = NEW(arena, Variable);
    Expression *zero = integer_node(arena, SCALAR_I64, loop->value->span, wide(0));
    *counter = *loop->variable;
    counter->label = format(arena, "%sonce%d", counter->label, ++substitution->copies);
    counter->loop = once;
    counter->trips = 1;
    for (int i = 0; i < SIZE_CLASSES; i++) counter->range[i] = zero->range[i];
    *once = (Statement){STATEMENT_FOR, counter,           .value = zero,
                        .limit = zero, .inclusive = true, .body = body};
    APPEND(arena, *result, once);
}

static void write_out(Rewriter *rewriter, const Statement *loop, Block *result) {
    Substitution *substitution = (Substitution *)rewriter;
    if (loop->kind != STATEMENT_FOR || !map_get(rewriter->context, loop->variable->label) ||
        (has_jump(loop->body, STATEMENT_BREAK) && has_jump(loop->body, STATEMENT_CONTINUE))) {
        substitute_statement(rewriter, loop, result);
        return;
    }
    Block all = {0};
    for (int trip = 0; trip < loop->variable->trips; trip++) {
        Block one = {0};
        append_instance(substitution, loop->body, loop->variable,
                        wide_add(loop->value->values[0].integer, wide(trip)), "trip", &one);
        append_caught(substitution, loop, one, STATEMENT_CONTINUE, &all);
    }
    append_caught(substitution, loop, all, STATEMENT_BREAK, result);
}

static Pass *write_out_pass(Arena *arena, Pass *pass) {
    if (!is_unrolled(pass->measure)) return pass;
    Accesses accesses = accesses_of(arena, pass);
    Map counters = hiding_counters(arena, accesses);
    if (!counters.count) return pass;
    Substitution substitution = new_substitution(arena);
    substitution.rewriter.statement = write_out;
    substitution.rewriter.context = &counters;
    Pass *result = pass_with_body(arena, pass, rewrite_block(&substitution.rewriter, pass->body));
    if (scattered_reads(accesses_of(arena, result)) >= scattered_reads(accesses)) return pass;
    result->body = remove_dead_code(arena, result)->body;
    result->measure = measure_block(result->body);
    return result->measure.private_bytes <= MAX_PRIVATE_BYTES ? result : pass;
}

Passes write_out_loops(Arena *arena, Passes passes) {
    return map_passes(arena, passes, write_out_pass);
}
