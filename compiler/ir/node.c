#include "ir/node.h"

#include <math.h>

Expression *new_node(Arena *arena, ExpressionKind kind, Type type, Span span, int count,
                     Expression *const *operands) {
    Expression *node = NEW(arena, Expression);
    *node = (Expression){.kind = kind, .type = type, .span = span};
    for (int i = 0; i < count; i++) APPEND(arena, node->operands, operands[i]);
    return node;
}

static Expression *lanes_node(Arena *arena, Type type, Span span, const Value *lanes) {
    Expression *node = new_node(arena, EXPRESSION_CONSTANT, type, span, 0, NULL);
    Value *values = NEW_ARRAY(arena, Value, type.lanes);
    for (int lane = 0; lane < type.lanes; lane++) values[lane] = lanes[lane];
    node->values = values;
    compute_ranges(node);
    return node;
}

Expression *finish_node(Arena *arena, Expression *node) {
    bool constant = true;
    for (int i = 0; i < node->operands.count; i++)
        constant = constant && is_constant(operand(node, i));
    Value lanes[MAX_LANES] = {0};
    if (constant && fold(node, lanes)) return lanes_node(arena, node->type, node->span, lanes);
    compute_ranges(node);
    return node;
}

Expression *constant_node(Arena *arena, Type type, Span span, Value every_lane) {
    return lanes_node(arena, type, span, (Value[]){every_lane, every_lane, every_lane, every_lane});
}

Expression *integer_node(Arena *arena, Scalar scalar, Span span, Wide value) {
    return constant_node(arena, scalar_type(scalar), span, (Value){.integer = value});
}

Expression *variable_node(Arena *arena, Variable *variable, Span span) {
    Expression *node = new_node(arena, EXPRESSION_VARIABLE, variable->type, span, 0, NULL);
    node->variable = variable;
    return finish_node(arena, node);
}

Expression *unknown_node(Arena *arena, Type type, Range range) {
    Expression *node = new_node(arena, EXPRESSION_CALL, type, (Span){0}, 0, NULL);
    node->range[ANY_SIZES] = node->range[SMALL_SIZES] = range;
    return node;
}

Expression *retyped_node(Arena *arena, ExpressionKind kind, Expression *operand, Type type) {
    if (same_type(operand->type, type)) return operand;
    return finish_node(arena, new_node(arena, kind, type, operand->span, 1, &operand));
}

Expression *binary_node(Arena *arena, Opcode code, Expression *left, Expression *right) {
    bool compares = code >= OP_LESS && code <= OP_UNEQUAL;
    Expression *node = new_node(arena, EXPRESSION_OPERATION,
                                compares ? with_scalar(left->type, SCALAR_BOOL) : left->type,
                                left->span, 2, (Expression *[]){left, right});
    node->operation = operation_with(code);
    return finish_node(arena, node);
}

Expression *stream_node(Arena *arena, Stream *stream, Span span) {
    Expression *node = new_node(arena, EXPRESSION_STREAM, stream->array->element, span, 0, NULL);
    node->stream = stream;
    return finish_node(arena, node);
}

Expression *not_node(Arena *arena, Expression *condition) {
    Expression *node =
        new_node(arena, EXPRESSION_OPERATION, condition->type, condition->span, 1, &condition);
    node->operation = operation_with(OP_NOT);
    return finish_node(arena, node);
}

Expression *select_node(Arena *arena, Expression *condition, Expression *then,
                        Expression *otherwise) {
    return finish_node(arena, new_node(arena, EXPRESSION_SELECT, then->type, then->span, 3,
                                       (Expression *[]){condition, then, otherwise}));
}

Expression *identity_node(Arena *arena, Opcode combine, Type type, Span span) {
    Range range = scalar_range(type.scalar);
    Value value = {0};
    if (combine == OP_MIN) value = (Value){range.high, INFINITY};
    if (combine == OP_MAX) value = (Value){range.low, -INFINITY};
    return constant_node(arena, type, span, value);
}

int64_t integer_value(const Expression *node) { return wide_to_i64(node->values[0].integer); }

int grid_axis_of(const Expression *node) {
    bool is_grid = node->kind == EXPRESSION_VARIABLE && node->variable->kind == VARIABLE_GRID;
    return is_grid ? node->variable->axis : FIXED_AXIS;
}

bool pattern_of(Expressions indices, Pattern *pattern) {
    *pattern = (Pattern){0};
    for (int axis = 0; axis < indices.count; axis++) {
        const Expression *index = indices.items[axis];
        pattern->grid_axis[axis] = grid_axis_of(index);
        if (is_constant(index)) pattern->constant[axis] = integer_value(index);
        else if (pattern->grid_axis[axis] == FIXED_AXIS) return false;
    }
    return true;
}

bool same_axes(const Pattern *left, const Pattern *right, int rank) {
    for (int axis = 0; axis < rank; axis++)
        if (left->grid_axis[axis] != right->grid_axis[axis]) return false;
    return true;
}

bool same_pattern(const Pattern *left, const Pattern *right, int rank) {
    for (int axis = 0; axis < rank; axis++)
        if (left->constant[axis] != right->constant[axis]) return false;
    return same_axes(left, right, rank);
}

const Variable *size_in(const Expression *extent, int64_t *excess) {
    *excess = 0;
    for (int side = 0; side < 2 && is_operation(extent, OP_ADD); side++) {
        if (!is_constant(operand(extent, side)) || integer_value(operand(extent, side)) < 0)
            continue;
        *excess = integer_value(operand(extent, side));
        extent = operand(extent, !side);
        break;
    }
    return extent->variable && extent->variable->kind == VARIABLE_SIZE ? extent->variable : NULL;
}

int64_t element_count(const Array *array) {
    Wide count = wide(1);
    for (int axis = 0; axis < array->rank; axis++)
        count = wide(wide_to_i64(wide_multiply(count, wide(integer_value(array->extents[axis])))));
    return wide_to_i64(count);
}

bool is_written(const Array *array) {
    return array->role == ROLE_OUT || array->role == ROLE_INOUT || array->role == ROLE_TEMP;
}

int spare_arrays(const Op *op) {
    int count = op->arrays.count + op->reserved_temps;
    for (int i = 0; i < op->parameters.count; i++) count += op->parameters.items[i].scalar != NULL;
    return MAX_PARAMETERS - count;
}

bool is_launch_integer(const Variable *variable) {
    return variable->kind == VARIABLE_DERIVED && variable->formula && is_integer(variable->type) &&
           variable->type.scalar != SCALAR_U64;
}

bool is_passed_in(const Variable *variable) {
    return variable->kind == VARIABLE_SIZE || variable->kind == VARIABLE_SCALAR ||
           is_launch_integer(variable);
}

const Variable *inner_counter(const Variable *left, const Variable *right) {
    return !left || (right && right->axis > left->axis) ? right : left;
}

const Variable *counter_of(const Expression *node) {
    const Variable *counter = node->variable ? node->variable->counter : NULL;
    for (int i = 0; i < node->operands.count; i++)
        counter = inner_counter(counter, counter_of(operand(node, i)));
    return counter;
}

const Expression *assigned_place(const Statement *assignment) {
    const Expression *place = assignment->target;
    while (place->kind == EXPRESSION_SWIZZLE || place->kind == EXPRESSION_LANE)
        place = operand(place, 0);
    return place;
}

bool has_jump(Block body, StatementKind jump) {
    for (int i = 0; i < body.count; i++) {
        const Statement *statement = body.items[i];
        if (statement->kind == jump ||
            (statement->kind == STATEMENT_IF &&
             (has_jump(statement->body, jump) || has_jump(statement->otherwise, jump))))
            return true;
    }
    return false;
}

void visit_expression(Visitor *visitor, Expression *node) {
    if (!node || !visitor->expression) return;
    visitor->expression(visitor, node);
    for (int i = 0; i < node->operands.count; i++) visit_expression(visitor, operand(node, i));
}

void visit_own_expressions(Visitor *visitor, const Statement *statement) {
    if (statement->kind == STATEMENT_FEED) {
        Expressions indices = statement->target->operands;
        for (int i = 0; i < indices.count; i++) visit_expression(visitor, indices.items[i]);
    } else {
        visit_expression(visitor, statement->target);
    }
    for (int i = 0; statement->kind == STATEMENT_ARRAY && i < statement->array->values.count; i++)
        visit_expression(visitor, statement->array->values.items[i]);
    visit_expression(visitor, statement->value);
    visit_expression(visitor, statement->limit);
}

static void visit_statement(Visitor *visitor, Statement *statement) {
    if (visitor->statement) visitor->statement(visitor, statement);
    visit_own_expressions(visitor, statement);

    Visitor inner = *visitor;
    if (statement->kind == STATEMENT_FOR) {
        inner.in_open_loop |= !statement->variable->trips;
        if (statement->variable->trips && inner.repeats < INT32_MAX)
            inner.repeats *= statement->variable->trips;
    }
    visit_block(&inner, statement->body);
    visit_block(visitor, statement->otherwise);
}

void visit_block(Visitor *visitor, Block block) {
    if (!visitor->repeats) visitor->repeats = 1;
    for (int i = 0; i < block.count; i++) visit_statement(visitor, block.items[i]);
}

static void note_axis(Visitor *visitor, Expression *node) {
    if (grid_axis_of(node) != FIXED_AXIS) *(unsigned *)visitor->context |= 1U << grid_axis_of(node);
}

unsigned grid_axes_of(const Expression *node) {
    unsigned axes = 0;
    visit_expression(&(Visitor){.expression = note_axis, .context = &axes}, (Expression *)node);
    return axes;
}

unsigned grid_axes_in(Block block) {
    unsigned axes = 0;
    visit_block(&(Visitor){.expression = note_axis, .context = &axes}, block);
    return axes;
}
