/* Makes the names, temps and passes that lowering adds. */
#include "lower/lowering.h"

#include "support/text.h"

/* No name in a spec has a `$`, and no label that the checker makes has two underscores in a row. */
static void name_anew(Lowering *lowering, const char *word, const char **name, const char **label) {
    int number = ++lowering->op->lowered_names;
    *name = format(lowering->arena, "%s$%d$", word, number);
    *label = format(lowering->arena, "%s__%d_", word, number);
}

static Variable *new_variable(Lowering *lowering, VariableKind kind, const char *word, Type type) {
    Variable *variable = NEW(lowering->arena, Variable);
    *variable = (Variable){kind, .type = type, .span = lowering->origin->span};
    name_anew(lowering, word, &variable->name, &variable->label);
    return variable;
}

Expression *index_node(const Lowering *lowering, int64_t value) {
    return integer_node(lowering->arena, SCALAR_I64, lowering->origin->span, wide(value));
}

Expression *launch_value_of(Lowering *lowering, const char *word, Expression *formula) {
    Arena *arena = lowering->arena;
    if (wide_sign(formula->range[ANY_SIZES].low) < 0)
        formula = binary_node(arena, OP_MAX, formula, index_node(lowering, 0));
    if (is_constant(formula) || (formula->variable && formula->variable->kind == VARIABLE_SIZE))
        return formula;
    Variable *variable = new_variable(lowering, VARIABLE_DERIVED, word, scalar_type(SCALAR_I64));
    variable->value = variable->formula = formula;
    variable->counter = counter_of(formula);
    for (int i = 0; i < SIZE_CLASSES; i++) variable->range[i] = formula->range[i];
    return variable_node(arena, variable, variable->span);
}

Expression *launch_product(Lowering *lowering, const char *word, Expression *const *formulas,
                           int first, int end) {
    Expression *product =
        first < end ? launch_value_of(lowering, word, formulas[first]) : index_node(lowering, 1);
    for (int i = first + 1; i < end; i++)
        product = launch_value_of(lowering, word,
                                  binary_node(lowering->arena, OP_MULTIPLY, product,
                                              launch_value_of(lowering, word, formulas[i])));
    return product;
}

Array *add_temp(Lowering *lowering, const char *word, Type element, int rank,
                Expression *const *extents) {
    Array *temp = NEW(lowering->arena, Array);
    *temp = (Array){.role = ROLE_TEMP,
                    lowering->origin->span,
                    element,
                    rank,
                    .range = scalar_range(element.scalar),
                    .index = lowering->op->arrays.count};
    name_anew(lowering, word, &temp->name, &temp->label);
    for (int axis = 0; axis < rank; axis++) temp->extents[axis] = extents[axis];
    APPEND(lowering->arena, lowering->op->arrays, temp);
    return temp;
}

void make_fold(const Lowering *lowering, Array *array, Reducer reducer, Opcode combine) {
    array->reducer = reducer;
    array->fed = array->element;
    array->combine = combine;
    array->identity = identity_node(lowering->arena, combine, array->element, array->span);
}

Pass *new_pass(Lowering *lowering, const char *purpose) {
    const Pass *origin = lowering->origin;
    Pass *pass = NEW(lowering->arena, Pass);
    *pass = (Pass){origin->span, .borrowed = origin->borrowed, .guard = origin->guard,
                   .purpose = purpose, .origins = origin->origins};
    return pass;
}

Expression *add_axis(Lowering *lowering, Pass *pass, const char *word, Expression *bound) {
    Variable *variable = new_variable(lowering, VARIABLE_GRID, word, scalar_type(SCALAR_I64));
    variable->axis = pass->rank++;
    for (int i = 0; i < SIZE_CLASSES; i++) variable->range[i] = size_range(i);
    pass->grid[variable->axis] = variable;
    pass->bounds[variable->axis] = bound;
    return grid_node(lowering, pass, variable->axis);
}

Expression *add_let(Lowering *lowering, Block *block, const char *word, Expression *value) {
    if (is_constant(value) || (value->variable && value->variable->kind != VARIABLE_VAR))
        return value;
    Variable *variable = new_variable(lowering, VARIABLE_LET, word, value->type);
    variable->value = value;
    for (int i = 0; i < SIZE_CLASSES; i++) variable->range[i] = value->range[i];
    APPEND(lowering->arena, *block, declaration_of(lowering->arena, variable, value));
    return variable_node(lowering->arena, variable, value->span);
}

Expression *open_loop(Lowering *lowering, Block **block, const char *word, int trips) {
    Statement *loop = NEW(lowering->arena, Statement);
    Variable *counter = new_variable(lowering, VARIABLE_LOOP, word, scalar_type(SCALAR_I64));
    counter->loop = loop;
    counter->trips = trips;
    for (int i = 0; i < SIZE_CLASSES; i++) counter->range[i] = (Range){wide(0), wide(trips - 1)};
    *loop = (Statement){STATEMENT_FOR, counter, .value = index_node(lowering, 0),
                        .limit = index_node(lowering, trips)};
    APPEND(lowering->arena, **block, loop);
    *block = &loop->body;
    return variable_node(lowering->arena, counter, counter->span);
}

Expression *grid_node(const Lowering *lowering, const Pass *pass, int axis) {
    return variable_node(lowering->arena, pass->grid[axis], pass->span);
}

Expressions grid_nodes(const Lowering *lowering, const Pass *pass, int count) {
    Expressions nodes = {0};
    for (int axis = 0; axis < count; axis++)
        APPEND(lowering->arena, nodes, grid_node(lowering, pass, axis));
    return nodes;
}

Expression *element_of(const Lowering *lowering, Array *array, Expressions indices) {
    Expression *read = new_node(lowering->arena, EXPRESSION_READ, array->element,
                                lowering->origin->span, indices.count, indices.items);
    read->array = array;
    read->proven = true;
    return finish_node(lowering->arena, read);
}

Statement *feed_of(const Lowering *lowering, Array *array, Expressions indices, Expression *value) {
    Statement *feed = NEW(lowering->arena, Statement);
    *feed = (Statement){STATEMENT_FEED, .array = array,
                        .target = new_node(lowering->arena, EXPRESSION_READ, array->element,
                                           value->span, indices.count, indices.items),
                        .value = value, .spans_axes = true};
    return feed;
}

Statement *only_if(const Lowering *lowering, Expression *condition, Statement *statement) {
    Statement *test = test_of(lowering->arena, condition, (Block){0});
    APPEND(lowering->arena, test->body, statement);
    return test;
}

void finish_pass(Lowering *lowering, Pass *pass) {
    pass->measure = measure_block(pass->body);
    if (pass->purpose) pass->helper = ++lowering->op->lowered_names;
    APPEND(lowering->arena, lowering->passes, pass);
}

bool follows_counter(const Pass *pass) {
    for (int axis = 0; axis < pass->rank; axis++)
        if (counter_of(pass->bounds[axis])) return true;
    return false;
}
