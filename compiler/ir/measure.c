#include "ir/node.h"

enum { LIBRARY_CALL_COST = 20, DIVISION_COST = 8 };

int64_t own_cost(const Expression *node) {
    switch (node->kind) {
    case EXPRESSION_CONSTANT:
    case EXPRESSION_VARIABLE:
    case EXPRESSION_STREAM:
    case EXPRESSION_SWIZZLE:
    case EXPRESSION_VECTOR: return 0;
    case EXPRESSION_CALL: return node->function ? node->function->measure.cost : 0;
    case EXPRESSION_BIN:
    case EXPRESSION_SEARCH:
    case EXPRESSION_BILINEAR: return (int64_t)LIBRARY_CALL_COST * node->type.lanes;
    case EXPRESSION_INTERPOLATE: return (int64_t)2 * LIBRARY_CALL_COST * node->type.lanes;
    default: break;
    }
    if (node->operation && node->operation->code == OP_FUNCTION && !node->operation->float_form)
        return (int64_t)LIBRARY_CALL_COST * node->type.lanes;
    bool divides = (is_operation(node, OP_DIVIDE) || is_operation(node, OP_REMAINDER)) &&
                   !is_constant(operand(node, 1));
    return (int64_t)node->type.lanes * (divides ? DIVISION_COST : 1);
}

static void measure_expression(Visitor *visitor, Expression *node) {
    Measure *measure = visitor->context,
            callee = node->function ? node->function->measure : (Measure){.depth = -1};
    measure->nodes += 1 + callee.nodes;
    measure->private_bytes += callee.private_bytes;
    Wide cost =
        wide_add(wide(measure->cost), wide_multiply(wide(own_cost(node)), wide(visitor->repeats)));
    measure->cost = wide_to_i64(wide_min(cost, wide(INT32_MAX)));
    if (callee.depth >= measure->depth) measure->depth = callee.depth + 1;
    measure->uses_f64 |= callee.uses_f64 || node->type.scalar == SCALAR_F64;
    measure->has_arrays |= callee.has_arrays || node->kind == EXPRESSION_LANE;
    measure->has_open_loops |= callee.has_open_loops;
}

static void measure_statement(Visitor *visitor, Statement *statement) {
    Measure *measure = visitor->context;
    const Array *array = statement->array;
    measure->cost += visitor->repeats < INT32_MAX ? visitor->repeats : INT32_MAX;
    measure->has_arrays |= statement->kind == STATEMENT_ARRAY;
    if (statement->kind == STATEMENT_ARRAY && !is_error(array->element))
        measure->private_bytes += element_count(array) * type_size(array->element);
    if (statement->kind == STATEMENT_FEED && array->function)
        measure->private_bytes += array->function->measure.private_bytes;
    measure->uses_f64 |= array && array->element.scalar == SCALAR_F64;
    measure->has_open_loops |= statement->kind == STATEMENT_FOR && !statement->variable->trips;
}

Measure measure_block(Block block) {
    Measure measure = {0};
    visit_block(&(Visitor){.statement = measure_statement,
                           .expression = measure_expression,
                           .context = &measure},
                block);
    return measure;
}

Measure measure_of(Expression *node) {
    return measure_block(
        (Block){(Statement *[]){&(Statement){STATEMENT_RETURN, .value = node}}, 1});
}
