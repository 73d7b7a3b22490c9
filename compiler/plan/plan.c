/* Plans an op: the checks that every launch makes, what may alias, and then each pass. */
#include "plan/planner.h"

static void check_requirement(Planner *planner, Requirement requirement) {
    const char *formulas = formula_text(planner, requirement.condition);
    for (int i = 0; i < requirement.shown.count; i++)
        formulas = format(planner->arena, "%s, %s", formulas,
                          formula_text(planner, requirement.shown.items[i]));
    add_step(planner, KSPEC_REQUIRE, requirement.message, "%s", formulas);
}

static void name_values(Planner *planner, const Op *op) {
    Arena *arena = planner->arena;
    for (int i = 0; i < op->sizes.count; i++) {
        const Variable *size = op->sizes.items[i];
        add_step(planner, KSPEC_SIZE, size->name, "%s.shape%d",
                 op->parameters.items[size->parameter].array->name, size->axis);
    }
    for (int i = 0; i < op->requirements.count; i++)
        check_requirement(planner, op->requirements.items[i]);
    for (int i = 0; i < op->derived.count; i++) {
        Variable *variable = op->derived.items[i];
        if (!is_launch_integer(variable)) continue;
        const char *name = formula_text(planner, variable_node(arena, variable, variable->span));
        Range room = scalar_range(variable->type.scalar);
        add_step(planner, KSPEC_REQUIRE,
                 format(arena, "'%s' is {}, which does not fit %s", name,
                        scalar_name(variable->type.scalar)),
                 "%s >= %s && %s <= %s, %s", name, integer_text(planner, room.low), name,
                 integer_text(planner, room.high), name);
    }
}

static void check_shape(Planner *planner, const Array *array) {
    Strings extents = {0};
    for (int axis = 0; axis < array->rank; axis++)
        APPEND(planner->arena, extents, formula_text(planner, array->extents[axis]));
    add_step(planner, KSPEC_SHAPE, array->name, "%s", join(planner->arena, extents, ", "));
}

static const char *name_bound(Planner *planner, const Expression *bound, int pass, int axis) {
    const char *text = formula_text(planner, bound);
    if (is_constant(bound) || (bound->variable && bound->variable->kind == VARIABLE_SIZE))
        return text;
    const char *name =
        let(planner, format(planner->arena, "$pass%daxis%d", pass + 1, axis), "max(%s, 0)", text);
    add_step(planner, KSPEC_REQUIRE,
             format(planner->arena, "the grid's bound %s is {}, past the limit of 2^%d", text,
                    SIZE_BITS),
             "%s <= 1 << %d, %s", name, SIZE_BITS, name);
    return name;
}

typedef struct Use {
    const Array *array;
    bool read_anywhere;
} Use;

static void find_read(Visitor *visitor, Expression *node) {
    Use *use = visitor->context;
    use->read_anywhere |= node->array == use->array;
}

/* Whether the pass uses both arrays only at its own point, along the same axes. */
static bool meet_only_at_own_point(const Pass *pass, const Array *output, const Array *input) {
    Use use = {input, false};
    visit_block(&(Visitor){.expression = find_read, .context = &use}, pass->body);
    if (use.read_anywhere || input->rank != output->rank ||
        type_size(input->element) != type_size(output->element))
        return false;
    const Pattern *first = output->reducer ? &(const Pattern){{0, 1, 2, 3}, {0}} : NULL;
    for (int i = 0; i < pass->streams.count; i++) {
        const Stream *stream = pass->streams.items[i];
        if (stream->array != input && stream->array != output) continue;
        if (!first) first = &stream->pattern;
        if (!same_axes(first, &stream->pattern, input->rank)) return false;
    }
    return true;
}

/* Another reducer with axes may get the last sweep, and so read the input after the scan's. */
static bool may_sweep_early(const Op *op, const Array *output) {
    for (int i = 0; scans_down(output) && i < op->arrays.count; i++) {
        const Array *other = op->arrays.items[i];
        if (other != output && other->rank && other->reducer && other->reducer != REDUCER_HISTOGRAM)
            return true;
    }
    return false;
}

static uint64_t permitted_aliases(const Op *op, const Array *output) {
    uint64_t bits = 0;
    if (op->passes.count != 1 || output->role != ROLE_OUT || output->is_image ||
        (output->reducer && output->reducer != REDUCER_SCAN) || may_sweep_early(op, output))
        return 0;
    for (int i = 0; i < op->parameters.count; i++) {
        const Array *input = op->parameters.items[i].array;
        if (input && input->role == ROLE_IN && !input->is_image &&
            meet_only_at_own_point(op->passes.items[0], output, input))
            bits |= (uint64_t)1 << i;
    }
    return bits;
}

static kspec_role runtime_role(const Op *op, const Array *array) {
    if (array->role != ROLE_OUT)
        return array->role == ROLE_IN      ? KSPEC_IN
               : array->role == ROLE_INOUT ? KSPEC_INOUT
               : array->role == ROLE_TEMP  ? KSPEC_TEMP
                                           : KSPEC_LOCAL;
    if (array->reducer == REDUCER_LIST) return KSPEC_INOUT; /* the rest of it keeps its value */
    Use use = {array, array->reducer == REDUCER_HISTOGRAM};
    for (int i = 0; i < op->passes.count; i++) {
        const Pass *pass = op->passes.items[i];
        visit_block(&(Visitor){.expression = find_read, .context = &use}, pass->body);
        for (int j = 0; j < pass->streams.count; j++)
            use.read_anywhere |=
                pass->streams.items[j]->array == array && pass->streams.items[j]->loaded;
    }
    return use.read_anywhere ? KSPEC_RESULT : KSPEC_OUT;
}

static Listed list_array(const Op *op, const Array *array) {
    return (Listed){array->name, runtime_role(op, array), array->element,
                    array->rank, array->is_image,         permitted_aliases(op, array)};
}

static void list_parameters(Arena *arena, OpPlan *plan) {
    const Op *op = plan->op;
    for (int i = 0; i < op->parameters.count; i++) {
        const Variable *scalar = op->parameters.items[i].scalar;
        APPEND(arena, plan->listed,
               scalar
                   ? ((Listed){.name = scalar->name, .role = KSPEC_SCALAR, .element = scalar->type})
                   : list_array(op, op->parameters.items[i].array));
    }
    for (int i = 0; i < op->arrays.count; i++)
        if (op->arrays.items[i]->role == ROLE_TEMP)
            APPEND(arena, plan->listed, list_array(op, op->arrays.items[i]));
}

OpPlan *plan_op(Arena *arena, const Op *op) {
    OpPlan *plan = NEW(arena, OpPlan);
    plan->op = op;
    plan->bounds = arena_allocate(arena, (size_t)op->passes.count * sizeof *plan->bounds);
    Planner planner = {.arena = arena, .op = plan, .steps = &plan->checks};
    list_parameters(arena, plan);
    name_values(&planner, op);
    for (int i = 0; i < op->binnings.count; i++)
        check_binning_at_launch(&planner, op->binnings.items[i]);
    for (int i = 0; i < op->arrays.count; i++) {
        const Array *array = op->arrays.items[i];
        check_shape(&planner, array);
        if (array->element.scalar == SCALAR_F64) plan->needs |= KSPEC_NEEDS_F64;
    }
    for (int i = 0; i < op->passes.count; i++)
        for (int axis = 0; axis < op->passes.items[i]->rank; axis++)
            plan->bounds[i][axis] =
                name_bound(&planner, op->passes.items[i]->bounds[axis], i, axis);
    for (int i = 0; i < op->passes.count;) i += plan_passes(arena, plan, i);
    return plan;
}
