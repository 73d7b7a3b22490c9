#include "transform/substitute.h"

#include "ir/interpret.h"
#include "support/text.h"

enum { MAX_CALL_STEPS = 1 << 16 };

static bool is_true(const Expression *constant) { return integer_value(constant) != 0; }

static bool is_index_of(const Expression *index, int64_t extent) {
    return is_constant(index) && integer_value(index) >= 0 && integer_value(index) < extent;
}

/* Of a private array that never changes; NULL unless it is a constant. */
static Expression *fixed_element(const Expression *read) {
    const Array *array = read->array;
    int64_t position = 0;
    if (!array->fixed || !array->values.count) return NULL;
    for (int axis = 0; axis < array->rank; axis++) {
        int64_t extent = integer_value(array->extents[axis]);
        if (!is_index_of(operand(read, axis), extent)) return NULL;
        position = position * extent + integer_value(operand(read, axis));
    }
    return is_constant(array->values.items[position]) ? array->values.items[position] : NULL;
}

static Expression *result_of_call(Substitution *substitution, const Expression *call) {
    Arena *arena = substitution->rewriter.arena;
    Lanes *arguments = NEW_ARRAY(arena, Lanes, call->operands.count + 1),
          *result = NEW(arena, Lanes);
    for (int i = 0; i < call->operands.count; i++) {
        if (!is_constant(operand(call, i))) return NULL;
        for (int lane = 0; lane < operand(call, i)->type.lanes; lane++)
            arguments[i].values[lane] = operand(call, i)->values[lane];
    }
    if (!interpret(call->function, arguments, &substitution->steps, result)) return NULL;
    Expression *constant = new_node(arena, EXPRESSION_CONSTANT, call->type, call->span, 0, NULL);
    constant->values = result->values;
    return finish_node(arena, constant);
}

/* What stands for the node, whose operands are done, in ways that `finish_node` does not know. */
static Expression *shortcut(Substitution *substitution, const Expression *node) {
    if (node->kind == EXPRESSION_CALL) return result_of_call(substitution, node);
    if (node->kind == EXPRESSION_READ) return fixed_element(node);
    if (!node->operands.count || !is_constant(operand(node, 0)) || operand(node, 0)->type.lanes > 1)
        return NULL;
    if (node->kind == EXPRESSION_SELECT) return operand(node, is_true(operand(node, 0)) ? 1 : 2);
    if (!is_operation(node, OP_AND) && !is_operation(node, OP_OR)) return NULL;
    return operand(node, is_true(operand(node, 0)) == is_operation(node, OP_AND));
}

static Expression *substitute_expression(Rewriter *rewriter, Expression *node) {
    Substitution *substitution = (Substitution *)rewriter;
    const Expression *known =
        node->variable ? map_get(&substitution->constants, node->variable->label) : NULL;
    if (known) return copy_node(rewriter->arena, known);
    node = rewrite_parts(rewriter, node);
    if (node->kind == EXPRESSION_LANE &&
        is_index_of(operand(node, 1), operand(node, 0)->type.lanes)) {
        node->kind = EXPRESSION_SWIZZLE;
        node->lanes[0] = (int)integer_value(operand(node, 1));
        node->operands.count = 1;
    }
    known = shortcut(substitution, node);
    return known ? copy_node(rewriter->arena, known) : finish_node(rewriter->arena, node);
}

static void note_feed(Visitor *visitor, Statement *statement) {
    *(bool *)visitor->context |= statement->kind == STATEMENT_FEED;
}

static bool has_feed(Block block) {
    bool found = false;
    visit_block(&(Visitor){.statement = note_feed, .context = &found}, block);
    return found;
}

void substitute_statement(Rewriter *rewriter, const Statement *statement, Block *result) {
    Substitution *substitution = (Substitution *)rewriter;
    Arena *arena = rewriter->arena;
    Statement *copy = copy_statement(rewriter, statement);
    if (copy->kind == STATEMENT_DECLARE && copy->variable->kind == VARIABLE_LET) {
        map_put(arena, &substitution->constants, statement->variable->label,
                is_constant(copy->value) ? copy->value : NULL);
        if (is_constant(copy->value)) return;
    }
    /* A reducer needs a feed, if only one that is never reached, to get its identity. */
    if (copy->kind == STATEMENT_IF && is_constant(copy->value) &&
        !has_feed(is_true(copy->value) ? copy->otherwise : copy->body)) {
        Block taken = is_true(copy->value) ? copy->body : copy->otherwise;
        APPEND_ALL(arena, *result, taken);
        return;
    }
    APPEND(arena, *result, copy);
}

void append_instance(Substitution *substitution, Block body, const Variable *variable, Wide value,
                     const char *word, Block *result) {
    Rewriter *rewriter = &substitution->rewriter;
    Arena *arena = rewriter->arena;
    const char *outer = rewriter->suffix;
    rewriter->suffix = format(arena, "%s%d", word, ++substitution->copies);
    map_put(arena, &substitution->constants, variable->label,
            integer_node(arena, variable->type.scalar, variable->span, value));
    Block copy = rewrite_block(rewriter, body);
    APPEND_ALL(arena, *result, copy);
    rewriter->suffix = outer;
}

Substitution new_substitution(Arena *arena) {
    return (Substitution){{arena, substitute_expression, substitute_statement, .suffix = ""},
                          .steps = MAX_CALL_STEPS};
}
