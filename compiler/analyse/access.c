#include "analyse/access.h"

#include "ir/node.h"

enum { MAX_INDEX_NODES = 64, MAX_OFFSET = 1 << 16, MAX_SCALE = 16 };

typedef struct Splitter {
    Arena *arena;
    const Loops *loops;
    int budget;
} Splitter;

/* scale * grid variable + offset, where the offset is made of constants and loop counters. */
typedef struct Affine {
    int grid_axis;
    int64_t scale;
    Expression *offset;
    bool stretches; /* the launch decides how far */
} Affine;

static bool is_zero(const Expression *node) {
    return is_constant(node) && integer_value(node) == 0;
}

static bool split(Splitter *splitter, Expression *node, Affine *result);

static bool split_operation(Splitter *splitter, Expression *node, Affine *result) {
    Affine parts[2] = {{.grid_axis = FIXED_AXIS}, {.grid_axis = FIXED_AXIS}};
    if (node->operands.count > 2 || node->overflows) return false;
    for (int i = 0; i < node->operands.count; i++)
        if (!split(splitter, operand(node, i), &parts[i])) return false;
    if (parts[0].scale && parts[1].scale) return false;
    int moving = parts[1].scale != 0;
    *result = parts[moving];
    result->stretches |= parts[!moving].stretches;
    if (result->scale && is_operation(node, OP_MULTIPLY)) {
        Expression *factor = parts[!moving].offset;
        if (!is_constant(factor) || integer_value(factor) < 1 ||
            integer_value(factor) > MAX_SCALE / result->scale)
            return false;
        result->scale *= integer_value(factor);
    } else if (result->scale && !is_operation(node, OP_ADD) &&
               !(is_operation(node, OP_SUBTRACT) && !moving)) {
        return false;
    }
    Expression *offset =
        new_node(splitter->arena, node->kind, node->type, node->span, node->operands.count,
                 (Expression *[]){parts[0].offset, parts[1].offset});
    offset->operation = node->operation;
    result->offset = is_operation(node, OP_ADD) && is_zero(parts[moving].offset)
                         ? parts[!moving].offset
                         : finish_node(splitter->arena, offset);
    return true;
}

static bool split_parts(Splitter *splitter, Expression *node, Affine *result) {
    const Variable *variable = node->variable;
    *result = (Affine){FIXED_AXIS, 0, node, false};
    if (--splitter->budget < 0 || !is_integer(node->type) || node->type.lanes > 1) return false;
    if (is_constant(node) || (variable && variable->trips)) return true;
    if (variable && variable->kind == VARIABLE_GRID) {
        *result = (Affine){variable->axis, 1,
                           integer_node(splitter->arena, SCALAR_I64, node->span, wide(0)), false};
        return true;
    }
    if (variable) return variable->kind == VARIABLE_LET && split(splitter, variable->value, result);
    return (node->kind == EXPRESSION_OPERATION || node->kind == EXPRESSION_CONVERT) &&
           split_operation(splitter, node, result);
}

static bool split(Splitter *splitter, Expression *node, Affine *result) {
    if (split_parts(splitter, node, result)) return true;
    *result = (Affine){FIXED_AXIS, 0, node, true};
    return splitter->budget >= 0 &&
           launch_interval(splitter->arena, splitter->loops, node, &(Interval){0}, &(Variables){0});
}

static bool find_affine(Arena *arena, const Loops *loops, Expression *node, Index *index) {
    Affine affine;
    if (!split(&(Splitter){arena, loops, MAX_INDEX_NODES}, node, &affine)) return false;
    Range range = affine.offset->range[ANY_SIZES];
    index->offset = affine.offset;
    index->offsets = (Offsets){.grid_axis = affine.grid_axis, .scale = affine.scale};
    if (affine.stretches)
        return launch_interval(arena, loops, affine.offset, &index->offsets.stretch,
                               &index->parameters);
    index->offsets.low = wide_to_i64(range.low);
    index->offsets.high = wide_to_i64(range.high);
    return true;
}

static bool find_quotient(Arena *arena, const Expression *node, Index *index) {
    node = through_lets(node);
    bool shifts = is_operation(node, OP_SHIFT_RIGHT);
    if (!shifts && !is_operation(node, OP_DIVIDE)) return false;
    const Expression *by = operand(node, 1);
    index->offsets = (Offsets){.grid_axis = grid_axis_of(operand(node, 0))};
    if (by->kind == EXPRESSION_CONVERT) by = operand(by, 0);
    if (is_constant(by) && shifts && (integer_value(by) & 63) < 63)
        index->divisor = number_formula(arena, (int64_t)1 << (integer_value(by) & 63));
    else if (!shifts && is_integer(by->type) &&
             (is_constant(by) || (by->variable && is_passed_in(by->variable))))
        index->divisor = spec_formula(arena, by);
    return index->divisor && index->offsets.grid_axis != FIXED_AXIS;
}

static unsigned dependence_of(const Expression *node, int *budget) {
    const Variable *variable = node->variable;
    if (--*budget < 0) return ~0U;
    if (variable && variable->kind == VARIABLE_GRID) return 1U << variable->axis;
    if (variable && variable->kind == VARIABLE_LOOP) return ON_LOOP;
    if (variable && is_passed_in(variable)) return 0;
    if (variable)
        return variable->kind == VARIABLE_VAR ? ON_STATE : dependence_of(variable->value, budget);
    unsigned depends = 0;
    if (node->stream) depends = node->stream->stored || node->stream->array->rank ? ON_STATE : 0;
    if (node->kind == EXPRESSION_BUFFER || is_mutable_element(node)) depends = ON_STATE;
    for (int i = 0; i < node->operands.count; i++)
        depends |= dependence_of(operand(node, i), budget);
    return depends;
}

Index analyse_index(Arena *arena, const Loops *loops, Expression *node) {
    Index index = {.depends = dependence_of(node, &(int){4 * MAX_INDEX_NODES})};
    index.kind = find_affine(arena, loops, node, &index) ? INDEX_AFFINE
                 : find_quotient(arena, node, &index)    ? INDEX_QUOTIENT
                                                         : INDEX_COMPUTED;
    return index;
}

static Index *analyse_indices(Arena *arena, const Loops *loops, Expressions nodes) {
    Index *indices = NEW_ARRAY(arena, Index, nodes.count);
    for (int axis = 0; axis < nodes.count; axis++)
        indices[axis] = analyse_index(arena, loops, nodes.items[axis]);
    return indices;
}

static Index *unknown_indices(Arena *arena, const Array *array) {
    Index *indices = NEW_ARRAY(arena, Index, array->rank);
    for (int axis = 0; axis < array->rank; axis++)
        indices[axis] = (Index){.kind = INDEX_COMPUTED, .depends = ON_STATE};
    return indices;
}

Access analyse_read(Arena *arena, const Loops *loops, const Expression *read) {
    bool indexed = read->kind == EXPRESSION_READ;
    return (Access){indexed ? ACCESS_READ : ACCESS_LOOKUP, read->array, .reads = true, .node = read,
                    .indices = indexed ? analyse_indices(arena, loops, read->operands)
                                       : unknown_indices(arena, read->array)};
}

static Access stream_access(Arena *arena, const Stream *stream) {
    Index *indices = NEW_ARRAY(arena, Index, stream->array->rank);
    for (int axis = 0; axis < stream->array->rank; axis++) {
        int grid_axis = stream->pattern.grid_axis[axis];
        int64_t constant = stream->pattern.constant[axis];
        indices[axis] =
            (Index){INDEX_AFFINE, grid_axis == FIXED_AXIS ? 0 : 1U << grid_axis,
                    .offsets = {grid_axis, grid_axis != FIXED_AXIS, constant, .high = constant}};
    }
    return (Access){ACCESS_STREAM, stream->array, stream->loaded,    stream->stored,
                    stream,        .repeats = 1,  .indices = indices};
}

typedef struct Collector {
    Arena *arena;
    const Loops *loops;
    Accesses accesses;
    const Expression *target; /* of the current statement, until it has been met */
} Collector;

static void collect(const Visitor *visitor, Access access) {
    Collector *collector = visitor->context;
    access.repeats = visitor->repeats;
    access.in_open_loop = visitor->in_open_loop;
    APPEND(collector->arena, collector->accesses, access);
}

static void note_read(Visitor *visitor, Expression *node) {
    Collector *collector = visitor->context;
    bool writes = node == collector->target;
    if (writes) collector->target = NULL;
    if (node->kind == EXPRESSION_OWNED)
        collect(visitor, (Access){ACCESS_OWNED, node->array, !writes, writes, .node = node,
                                  .indices = analyse_indices(collector->arena, collector->loops,
                                                             node->operands)});
    else if (node->array && is_of_op(node->array))
        collect(visitor, analyse_read(collector->arena, collector->loops, node));
}

static void note_effect(Visitor *visitor, Statement *statement) {
    Collector *collector = visitor->context;
    if (statement->kind == STATEMENT_ASSIGN) collector->target = assigned_place(statement);
    if (statement->kind != STATEMENT_FEED) return;
    Expressions indices = statement->target->operands;
    collect(visitor,
            (Access){ACCESS_FEED, statement->array, .writes = true, .feed = statement,
                     .indices = indices.count == statement->array->rank
                                    ? analyse_indices(collector->arena, collector->loops, indices)
                                    : unknown_indices(collector->arena, statement->array)});
}

Accesses analyse_accesses(Arena *arena, const Pass *pass, const Loops *loops) {
    Collector collector = {arena, loops, {0}, NULL};
    for (int i = 0; i < pass->streams.count; i++) {
        Access access = stream_access(arena, pass->streams.items[i]);
        APPEND(arena, collector.accesses, access);
    }
    visit_block(
        &(Visitor){.statement = note_effect, .expression = note_read, .context = &collector},
        pass->body);
    return collector.accesses;
}

bool is_own_axis(const Index *index, int grid_axis) {
    Offsets offsets = index->offsets;
    return index->kind == INDEX_AFFINE && offsets.grid_axis == grid_axis && offsets.scale == 1 &&
           !offsets.low && !offsets.high && !offsets.stretch.low;
}

bool is_near(const Access *access) {
    unsigned moving = 0;
    for (int axis = 0; axis < access->array->rank; axis++) {
        Offsets offsets = access->indices[axis].offsets;
        if (access->indices[axis].kind != INDEX_AFFINE || offsets.high > MAX_OFFSET) return false;
        if (offsets.scale ? moving >> offsets.grid_axis & 1 || offsets.low < -MAX_OFFSET
                          : offsets.stretch.low || offsets.low < 0)
            return false;
        if (offsets.scale) moving |= 1U << offsets.grid_axis;
    }
    return moving;
}

bool crosses_rows(const Access *access, int rank) {
    int last = access->array->rank - 1;
    if (access->kind != ACCESS_READ || last < 1 || rank < 2) return false;
    unsigned column = 1U << (rank - 1), along = access->indices[last].depends;
    return access->indices[last - 1].depends == column && along && along < column;
}
