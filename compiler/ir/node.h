/* Making expressions, asking about them, and walking the tree. */
#ifndef KSPEC_IR_NODE_H
#define KSPEC_IR_NODE_H

#include "ir/ir.h"

/* Set the node's other fields, then pass it to `finish_node`. */
Expression *new_node(Arena *arena, ExpressionKind kind, Type type, Span span, int count,
                     Expression *const *operands);
/* Folds the node if its operands are constant, and works out its ranges. */
Expression *finish_node(Arena *arena, Expression *node);

Expression *constant_node(Arena *arena, Type type, Span span, Value every_lane);
Expression *integer_node(Arena *arena, Scalar scalar, Span span, Wide value);
Expression *variable_node(Arena *arena, Variable *variable, Span span);
Expression *stream_node(Arena *arena, Stream *stream, Span span);
/* Stands for any value in the range. */
Expression *unknown_node(Arena *arena, Type type, Range range);
/* A node of one operand; the operand itself if it already has the type. */
Expression *retyped_node(Arena *arena, ExpressionKind kind, Expression *operand, Type type);
/* Of operands that already have one type. */
Expression *binary_node(Arena *arena, Opcode code, Expression *left, Expression *right);
Expression *not_node(Arena *arena, Expression *condition);
Expression *select_node(Arena *arena, Expression *condition, Expression *then,
                        Expression *otherwise);
/* What a sum, min or max starts from. */
Expression *identity_node(Arena *arena, Opcode combine, Type type, Span span);

static inline Expression *operand(const Expression *node, int index) {
    return node->operands.items[index];
}
static inline bool is_constant(const Expression *node) { return node->kind == EXPRESSION_CONSTANT; }
static inline bool is_operation(const Expression *node, Opcode code) {
    return node->kind == EXPRESSION_OPERATION && node->operation->code == code;
}
/* Whether its first operand decides if the others are worked out. */
static inline bool guards_operands(const Expression *node) {
    return node->kind == EXPRESSION_SELECT || is_operation(node, OP_AND) ||
           is_operation(node, OP_OR);
}
/* What the node stands for, if it names a `let`. */
static inline const Expression *through_lets(const Expression *node) {
    while (node->variable && node->variable->kind == VARIABLE_LET && node->variable->value)
        node = node->variable->value;
    return node;
}
/* An element that the body may assign to, and so read differently each time. */
static inline bool is_mutable_element(const Expression *node) {
    return node->kind == EXPRESSION_OWNED || (node->array && node->array->role == ROLE_PRIVATE);
}
/* Of a constant's first lane; saturates. */
int64_t integer_value(const Expression *node);
/* The grid axis whose variable this is, else FIXED_AXIS. */
int grid_axis_of(const Expression *node);
/* Fails unless every index is a constant or a grid variable. */
bool pattern_of(Expressions indices, Pattern *pattern);
bool same_axes(const Pattern *left, const Pattern *right, int rank);
bool same_pattern(const Pattern *left, const Pattern *right, int rank);
/* The size that an extent such as `n` or `n + 1` gives away, or NULL. */
const Variable *size_in(const Expression *extent, int64_t *excess);
/* Of an array whose extents are constant. */
int64_t element_count(const Array *array);
bool is_written(const Array *array);
static inline Array *storage_of(const Array *array) {
    return array->storage ? array->storage : (Array *)array;
}
static inline Type declared_type(const Array *array) {
    return array->format ? with_scalar(array->element, array->format) : array->element;
}
static inline bool is_periodic(Border border) {
    return border == BORDER_WRAP || border == BORDER_MIRROR || border == BORDER_SYMMETRIC;
}
/* A scan along another axis than the last. */
static inline bool scans_down(const Array *array) {
    return array->reducer == REDUCER_SCAN && array->scan_axis < array->rank - 1;
}
static inline bool is_list(const Array *array) {
    return array->reducer == REDUCER_LIST || array->reducer == REDUCER_SORTED;
}
/* What a sorted list orders a feed by. */
static inline Expression *sort_key(const Statement *feed) {
    return feed->key ? feed->key : feed->value;
}
/* Of a ragged pass, before it is lowered. */
static inline const Statement *ragged_loop(const Pass *pass) {
    return pass->body.items[pass->body.count - 1];
}
/* Parameters and temps that the op may still gain. */
int spare_arrays(const Op *op);
/* A derived integer, which the launcher works out and passes in like a scalar. One of type u64
 * stays in the kernel, where a hash may wrap. */
bool is_launch_integer(const Variable *variable);
/* Whether kernels get the variable as an argument. */
bool is_passed_in(const Variable *variable);
/* The innermost counter of a loop around passes on which the value depends, or NULL. */
const Variable *counter_of(const Expression *node);
const Variable *inner_counter(const Variable *left, const Variable *right);

/* What an assignment changes, without the lanes that it picks. */
const Expression *assigned_place(const Statement *assignment);

/* Whether the body of a loop has such a jump out of that loop. */
bool has_jump(Block body, StatementKind jump);
/* In trips.c: how often the loop runs, as a formula that may be negative. NULL unless the launch
 * alone decides that, exactly as the body would. */
Expression *trips_formula(Arena *arena, const Statement *loop);

/* Either function may be NULL. Parents come before their parts; calls are not entered. */
typedef struct Visitor {
    void (*statement)(struct Visitor *visitor, Statement *statement);
    void (*expression)(struct Visitor *visitor, Expression *node);
    void *context;
    bool in_open_loop; /* one whose range is not constant */
    int64_t repeats; /* of the current node in constant loops; saturates */
} Visitor;

void visit_block(Visitor *visitor, Block block);
void visit_expression(Visitor *visitor, Expression *node);
/* Those of the statement itself, and not of the blocks in it. */
void visit_own_expressions(Visitor *visitor, const Statement *statement);
/* Those whose variables it uses, as bits. */
unsigned grid_axes_in(Block block);
unsigned grid_axes_of(const Expression *node);

/* Rough instructions, without the operands. */
int64_t own_cost(const Expression *node);
Measure measure_block(Block block);
Measure measure_of(Expression *node);

/* In fold.c and range.c, for `finish_node`. */
bool fold(const Expression *node, Value *lanes);
void compute_ranges(Expression *node);
Range size_range(int size_class);
Range range_hull(Range left, Range right);

#endif
