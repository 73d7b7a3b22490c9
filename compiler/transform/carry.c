/* A recurrence along an owned line reads what the steps just before it stored. Kept in variables,
 * those leave the loop with one element of the line for each step, which a tile can stage. */
#include "transform/transform.h"

#include "ir/compare.h"
#include "ir/rewrite.h"
#include "support/text.h"

enum { MOST_CARRIED = 4, MOST_INDEX_NODES = 64 };

/* An index, as the counter times `slope`, plus `constant`, plus terms that no step changes. */
typedef struct Sum {
    int64_t slope, constant;
    Expressions terms[2]; /* added, and subtracted */
} Sum;

typedef struct Recurrence {
    Arena *arena;
    const Statement *loop;
    Map lets; /* of the loop's body: a label -> its declaration */
    const Expression *stored;
    int axis, nodes;
    int64_t slope;
    bool is_broken, has_stored;
    Variables carried; /* the element of one step ago, of two, and so on */
    int *count; /* of such variables in the pass */
} Recurrence;

static void note_statement(Visitor *visitor, Statement *statement) {
    Recurrence *line = visitor->context;
    line->is_broken |= statement->kind == STATEMENT_BREAK || statement->kind == STATEMENT_CONTINUE;
    if (statement->variable)
        map_put(line->arena, &line->lets, statement->variable->label, statement);
}

static bool is_counter(const Recurrence *line, const Expression *node) {
    return node->variable && equal(node->variable->label, line->loop->variable->label);
}

/* NULL unless the node names a `let` of the loop's body. */
static Expression *meaning_of(const Recurrence *line, const Expression *node) {
    const Statement *let = node->variable ? map_get(&line->lets, node->variable->label) : NULL;
    return let && let->kind == STATEMENT_DECLARE && let->variable->kind != VARIABLE_VAR ? let->value
                                                                                        : NULL;
}

static bool is_invariant(const Recurrence *line, const Expression *node) {
    if (node->array || node->stream || is_counter(line, node) ||
        (node->variable &&
         (node->variable->kind == VARIABLE_VAR || map_get(&line->lets, node->variable->label))))
        return false;
    for (int i = 0; i < node->operands.count; i++)
        if (!is_invariant(line, operand(node, i))) return false;
    return true;
}

static bool add_terms(Recurrence *line, Sum *sum, Expression *node, int sign) {
    if (++line->nodes > MOST_INDEX_NODES || node->overflows) return false;
    if (meaning_of(line, node)) return add_terms(line, sum, meaning_of(line, node), sign);
    if (is_operation(node, OP_ADD) || is_operation(node, OP_SUBTRACT))
        return add_terms(line, sum, operand(node, 0), sign) &&
               add_terms(line, sum, operand(node, 1), is_operation(node, OP_ADD) ? sign : -sign);
    if (is_counter(line, node)) sum->slope += sign;
    else if (is_constant(node) && range_fits(node->range[ANY_SIZES], SCALAR_I32))
        sum->constant += sign * integer_value(node);
    else if (is_invariant(line, node)) APPEND(line->arena, sum->terms[sign < 0], node);
    else return false;
    return true;
}

static bool as_sum(Recurrence *line, Expression *index, Sum *sum) {
    *sum = (Sum){0};
    line->nodes = 0;
    return add_terms(line, sum, index, 1);
}

static bool same_terms(Expressions left, Expressions right) {
    for (int i = 0; i < left.count && left.count == right.count; i++)
        if (!same_expression(left.items[i], right.items[i])) return false;
    return left.count == right.count;
}

/* How many steps ago the loop stored this element; -1 if that is not known. */
static int64_t steps_back(Recurrence *line, const Expression *node) {
    int64_t steps = -1;
    for (int axis = 0; axis < node->operands.count; axis++) {
        Sum own, stored;
        if (node->array != line->stored->array || !as_sum(line, operand(node, axis), &own) ||
            !as_sum(line, operand(line->stored, axis), &stored) || own.slope != stored.slope ||
            !same_terms(own.terms[0], stored.terms[0]) ||
            !same_terms(own.terms[1], stored.terms[1]) ||
            (axis != line->axis && own.constant != stored.constant))
            return -1;
        if (axis == line->axis) steps = (stored.constant - own.constant) * own.slope;
    }
    return steps;
}

static bool is_of_line(const Recurrence *line, const Expression *node) {
    return node->kind == EXPRESSION_OWNED && node->array->index == line->stored->array->index;
}

static Expression *carried_element(Recurrence *line, int steps) {
    const Array *array = line->stored->array;
    while (line->carried.count < steps) {
        Variable *variable = NEW(line->arena, Variable);
        Range range = is_integer(array->element) ? scalar_range(array->element.scalar) : (Range){0};
        const char *label = format(line->arena, "%sback%d", array->label, ++*line->count);
        *variable = (Variable){VARIABLE_VAR, label, label, array->element, .range = {range, range}};
        APPEND(line->arena, line->carried, variable);
    }
    return variable_node(line->arena, line->carried.items[steps - 1], line->stored->span);
}

/* A border may turn a read before the line's start into one of an element that the loop stores. */
static Expression *carry_read(Rewriter *rewriter, Expression *node) {
    Recurrence *line = rewriter->context;
    int64_t steps = is_of_line(line, node) ? steps_back(line, node) : 0;
    if (!steps) return rewrite_parts(rewriter, node);
    line->is_broken |=
        steps < 0 || steps > MOST_CARRIED || (!node->proven && (steps > 1 || line->has_stored));
    return line->is_broken ? node : carried_element(line, (int)steps);
}

static void carry_statement(Rewriter *rewriter, const Statement *statement, Block *result) {
    Recurrence *line = rewriter->context;
    bool stores =
        statement->kind == STATEMENT_ASSIGN && is_of_line(line, assigned_place(statement));
    line->is_broken |= stores && steps_back(line, assigned_place(statement));
    line->has_stored |= statement->kind == STATEMENT_FOR; /* its reads may follow its stores */
    Statement *copy = copy_statement(rewriter, statement);
    APPEND(rewriter->arena, *result, copy);
    line->has_stored |= stores;
}

static Expression *at_first_step(Rewriter *rewriter, Expression *node) {
    const Recurrence *line = rewriter->context;
    return is_counter(line, node)   ? line->loop->value
           : meaning_of(line, node) ? rewrite_expression(rewriter, meaning_of(line, node))
                                    : rewrite_parts(rewriter, node);
}

/* The element may lie outside the line, where a condition in the loop keeps it from being used. */
static Expression *element_before_loop(Recurrence *line, int steps) {
    Arena *arena = line->arena;
    Expression *read = copy_node(arena, line->stored);
    for (int axis = 0; axis < read->operands.count; axis++)
        read->operands.items[axis] = rewrite_expression(
            &(Rewriter){arena, at_first_step, .context = line}, operand(read, axis));
    read->operands.items[line->axis] =
        binary_node(arena, OP_SUBTRACT, operand(read, line->axis),
                    integer_node(arena, SCALAR_I64, read->span, wide(steps * line->slope)));
    read->proven = false;
    read->array = NEW(arena, Array);
    *read->array = *line->stored->array;
    if (!read->array->border) read->array->border = BORDER_CLAMP;
    return read;
}

static bool is_same_at_all_points(const Expression *node) {
    for (int i = 0; i < node->operands.count; i++)
        if (!is_same_at_all_points(operand(node, i))) return false;
    return node->variable ? is_passed_in(node->variable) : !node->array && !node->stream;
}

/* One axis must move by an element at each step, and be the point's from end to end. */
static bool find_axis(Recurrence *line) {
    int moving = 0;
    for (int axis = 0; axis < line->stored->operands.count; axis++) {
        Sum sum;
        if (!as_sum(line, operand(line->stored, axis), &sum)) return false;
        if (!sum.slope) continue;
        Expression *first = rewrite_expression(
            &(Rewriter){line->arena, at_first_step, .context = line}, operand(line->stored, axis));
        if (sum.slope * sum.slope != 1 || !is_same_at_all_points(first)) return false;
        line->axis = axis;
        line->slope = sum.slope;
        moving++;
    }
    return moving == 1;
}

/* Appends what must come before the loop, and changes the loop's body. */
static void carry_line(Recurrence *line, Statement *loop, Block *before) {
    Arena *arena = line->arena;
    visit_block(&(Visitor){.statement = note_statement, .context = line}, loop->body);
    if (line->is_broken || !find_axis(line)) return;
    Block body =
        rewrite_block(&(Rewriter){arena, carry_read, carry_statement, .context = line}, loop->body);
    if (line->is_broken || !line->carried.count) return;
    Statement *start = NEW(arena, Statement);
    *start = (Statement){STATEMENT_IF,
                         .value = binary_node(arena, loop->inclusive ? OP_AT_MOST : OP_LESS,
                                              loop->value, loop->limit)};
    for (int steps = line->carried.count; steps > 0; steps--) {
        Expression *held = carried_element(line, steps);
        APPEND(arena, *before,
               declaration_of(arena, held->variable,
                              constant_node(arena, held->type, held->span, (Value){0})));
        APPEND(arena, start->body, assignment_of(arena, held, element_before_loop(line, steps)));
        APPEND(arena, body,
               assignment_of(arena, held,
                             steps > 1 ? carried_element(line, steps - 1)
                                       : copy_node(arena, line->stored)));
    }
    APPEND(arena, *before, start);
    loop->body = body;
}

static void carry_in_loop(Rewriter *rewriter, const Statement *statement, Block *result) {
    Statement *copy = copy_statement(rewriter, statement);
    for (int i = 0; copy->kind == STATEMENT_FOR && i < copy->body.count; i++) {
        const Statement *store = copy->body.items[i];
        if (store->kind == STATEMENT_ASSIGN && store->target->kind == EXPRESSION_OWNED)
            carry_line(&(Recurrence){rewriter->arena, copy, .stored = store->target,
                                     .count = rewriter->context},
                       copy, result);
    }
    APPEND(rewriter->arena, *result, copy);
}

Block carry_recurrences(Arena *arena, Block body) {
    int count = 0;
    return rewrite_block(&(Rewriter){arena, .statement = carry_in_loop, .context = &count}, body);
}
