#include "analyse/facts.h"

#include "analyse/reductions.h"
#include "ir/node.h"

typedef struct Walker {
    Arena *arena;
    Facts *facts;
} Walker;

bool is_half_column(const Pass *pass, const Expression *node) {
    bool divides = is_operation(node, OP_DIVIDE);
    return (divides || is_operation(node, OP_SHIFT_RIGHT)) && pass->rank &&
           grid_axis_of(operand(node, 0)) == pass->rank - 1 && is_constant(operand(node, 1)) &&
           integer_value(operand(node, 1)) == 1 + divides;
}

static bool takes_parity(const Expression *node) {
    bool divides = is_operation(node, OP_DIVIDE) || is_operation(node, OP_REMAINDER),
         masks = is_operation(node, OP_BIT_AND) || is_operation(node, OP_SHIFT_RIGHT);
    if ((!divides && !masks) || !is_integer(node->type) || !is_constant(operand(node, 1)) ||
        integer_value(operand(node, 1)) != 1 + divides)
        return false;
    const Expression *left = operand(node, 0);
    while (is_operation(left, OP_ADD) || is_operation(left, OP_SUBTRACT) ||
           is_operation(left, OP_BIT_XOR) || left->kind == EXPRESSION_CONVERT)
        left = operand(left, 0);
    return grid_axis_of(left) != FIXED_AXIS;
}

static void note_expression(Visitor *visitor, Expression *node) {
    const Walker *walker = visitor->context;
    Facts *facts = walker->facts;
    Variable *variable = node->variable;
    if (variable) {
        facts->uses_grid |= variable->kind == VARIABLE_GRID;
        facts->uses_sizes |= variable->kind == VARIABLE_SIZE || variable->kind == VARIABLE_DERIVED;
        if (is_passed_in(variable)) APPEND_ONCE(walker->arena, facts->scalars, variable);
    }
    if (!facts->pass->is_ragged) { /* whose runs start at any column */
        facts->uses_parity |= takes_parity(node);
        facts->halves_column |= is_half_column(facts->pass, node);
    }
    facts->has_polynomials |=
        node->operation && node->operation->skeleton && !node->operation->gives;
    if (node->binning && !node->binning->computed)
        APPEND_ONCE(walker->arena, facts->binnings, node->binning);
    if (node->array) visit_expression(visitor, node->array->outside);
}

Facts *analyse_pass(Arena *arena, const Pass *pass) {
    Facts *facts = NEW(arena, Facts);
    facts->pass = pass;
    facts->loops = analyse_loops(arena, pass->body);
    facts->accesses = analyse_accesses(arena, pass, &facts->loops);
    for (int i = 0; i < facts->accesses.count; i++) {
        const Access *access = &facts->accesses.items[i];
        if (access->reads) facts->read |= set_of(access->array);
        if (access->writes) facts->written |= set_of(access->array);
        if (access->node) facts->gathered |= set_of(access->array);
        if (access->array->storage) facts->viewed |= set_of(access->array);
        if (!access->feed) APPEND_ONCE(arena, facts->arrays, access->array);
    }
    if (pass->row_ends) facts->read |= set_of(pass->row_ends);
    find_reductions(arena, facts);
    visit_block(&(Visitor){.expression = note_expression, .context = &(Walker){arena, facts}},
                pass->body);
    return facts;
}

bool has_twin_views(const Facts *facts) {
    ArraySet seen = 0;
    for (int i = 0; i < facts->arrays.count; i++) {
        if (seen & set_of(facts->arrays.items[i])) return true;
        seen |= set_of(facts->arrays.items[i]);
    }
    return false;
}

bool has_layout(const Pass *pass) {
    for (int family = 0; family < FAMILY_COUNT; family++) {
        Layout layout = pass->layouts[family];
        if (layout.group || layout.item_columns || layout.groups || layout.merge) return true;
    }
    return false;
}

bool uses_images(const Facts *facts) {
    for (int i = 0; i < facts->arrays.count; i++)
        if (facts->arrays.items[i]->is_image) return true;
    return false;
}

bool spans(Arena *arena, const Pass *pass, const Array *array, int axis, int grid_axis) {
    return same_formula(spec_formula(arena, array->extents[axis]),
                        spec_formula(arena, pass->bounds[grid_axis]));
}

bool same_bounds(Arena *arena, const Pass *left, const Pass *right, int rank) {
    for (int axis = 0; axis < rank; axis++)
        if (axis >= left->rank || axis >= right->rank ||
            !same_formula(spec_formula(arena, left->bounds[axis]),
                          spec_formula(arena, right->bounds[axis])))
            return false;
    return true;
}

/* A vector of four numbers starts on a multiple of 32 bytes. */
int argument_bytes(const Facts *facts) {
    int bytes = 24 + (facts->pass->guard ? 32 : 0) + (facts->pass->is_ragged ? 32 : 0) +
                64 * facts->binnings.count;
    for (int i = 0; i < facts->reductions.count; i++)
        bytes += facts->reductions.items[i].array->reducer == REDUCER_SORTED ? 224 : 160;
    for (int i = 0; i < facts->arrays.count; i++) {
        const Array *array = facts->arrays.items[i];
        bool has_shape = array->rank && facts->gathered & set_of(array);
        bytes += array->rank > 1 ? 64 + 32 * has_shape : has_shape ? 64 : 16;
        if (array->reducer && facts->written & set_of(array))
            bytes -= 32; /* its sink has the buffer */
    }
    for (int i = 0; i < facts->scalars.count; i++)
        bytes += type_size(facts->scalars.items[i]->type) > 8 ? 56 : 8;
    return bytes;
}
