/* The checks that every call of an op makes, and which of its arrays may be one and the same. */
#include "launch/plan.h"

#include "ir/node.h"
#include "launch/binning.h"

static void check_requirement(Builder *builder, Requirement requirement) {
    Formulas formulas = {0};
    APPEND(builder->arena, formulas, spec_formula(builder->arena, requirement.condition));
    for (int i = 0; i < requirement.shown.count; i++)
        APPEND(builder->arena, formulas, spec_formula(builder->arena, requirement.shown.items[i]));
    add_step(builder, KSPEC_REQUIRE, requirement.message, formulas);
}

static void name_values(Builder *builder, const Op *op) {
    Arena *arena = builder->arena;
    for (int i = 0; i < op->sizes.count; i++) {
        const Variable *size = op->sizes.items[i];
        step(builder, KSPEC_SIZE, size->name, "%s.shape%d",
             op->parameters.items[size->parameter].array->name, size->axis);
    }
    for (int i = 0; i < op->requirements.count; i++)
        check_requirement(builder, op->requirements.items[i]);
    for (int i = 0; i < op->derived.count; i++) {
        Variable *variable = op->derived.items[i];
        if (!is_launch_integer(variable)) continue;
        const Formula *name = spec_formula(arena, variable_node(arena, variable, variable->span));
        Range room = scalar_range(variable->type.scalar);
        step(builder, KSPEC_REQUIRE,
             format(arena, "'%s' is {}, which does not fit %s", variable->name,
                    scalar_name(variable->type.scalar)),
             "%f >= %f && %f <= %f, %f", name, wide_formula(arena, room.low), name,
             wide_formula(arena, room.high), name);
    }
}

static void check_shape(Builder *builder, const Array *array) {
    Formulas extents = {0};
    for (int axis = 0; axis < array->rank; axis++)
        APPEND(builder->arena, extents, spec_formula(builder->arena, array->extents[axis]));
    add_step(builder, KSPEC_SHAPE, array->name, extents);
}

static const Formula *name_bound(Builder *builder, const Expression *bound, int pass, int axis) {
    Arena *arena = builder->arena;
    const Formula *value = spec_formula(arena, bound);
    if (is_constant(bound) || (bound->variable && bound->variable->kind == VARIABLE_SIZE))
        return value;
    const Formula *name =
        let(builder, format(arena, "$pass%daxis%d", pass + 1, axis), "max(%f, 0)", value);
    step(builder, KSPEC_REQUIRE,
         format(arena, "the grid's bound %s is {}, past the limit of 2^%d",
                formula_text(arena, value), SIZE_BITS),
         "%f <= 1 << %d, %f", name, SIZE_BITS, name);
    return name;
}

/* Whether the pass uses both arrays only at its own point, along the same axes. */
static bool meet_only_at_own_point(const Facts *facts, const Array *output, const Array *input) {
    if (facts->gathered & set_of(input) || input->rank != output->rank ||
        type_size(input->element) != type_size(output->element))
        return false;
    const Pattern *first = output->reducer ? &(const Pattern){{0, 1, 2, 3}, {0}} : NULL;
    for (int i = 0; i < facts->pass->streams.count; i++) {
        const Stream *stream = facts->pass->streams.items[i];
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

/* `only` is the op's pass, or NULL unless it has just one. */
static uint64_t permitted_aliases(const Op *op, const Facts *only, const Array *output) {
    uint64_t bits = 0;
    if (!only || output->role != ROLE_OUT || output->is_image ||
        (output->reducer && output->reducer != REDUCER_SCAN) || may_sweep_early(op, output))
        return 0;
    for (int i = 0; i < op->parameters.count; i++) {
        const Array *input = op->parameters.items[i].array;
        if (input && input->role == ROLE_IN && !input->is_image &&
            meet_only_at_own_point(only, output, input))
            bits |= (uint64_t)1 << i;
    }
    return bits;
}

static kspec_role runtime_role(const Array *array, ArraySet read) {
    if (array->role != ROLE_OUT)
        return array->role == ROLE_IN      ? KSPEC_IN
               : array->role == ROLE_INOUT ? KSPEC_INOUT
               : array->role == ROLE_TEMP  ? KSPEC_TEMP
                                           : KSPEC_LOCAL;
    if (array->reducer == REDUCER_LIST) return KSPEC_INOUT; /* the rest of it keeps its value */
    return array->reducer == REDUCER_HISTOGRAM || read & set_of(array) ? KSPEC_RESULT : KSPEC_OUT;
}

static Listed list_array(const Op *op, const Facts *only, ArraySet read, const Array *array) {
    return (Listed){array->name, runtime_role(array, read), array->element,
                    array->rank, array->is_image,           permitted_aliases(op, only, array)};
}

static void list_parameters(Arena *arena, Checks *checks) {
    const Op *op = checks->op;
    const Facts *only = NULL;
    ArraySet read = 0;
    for (int i = 0; i < op->passes.count; i++) {
        const Facts *facts = analyse_pass(arena, op->passes.items[i]);
        read |= facts->read;
        only = i ? NULL : facts;
    }
    for (int i = 0; i < op->parameters.count; i++) {
        const Variable *scalar = op->parameters.items[i].scalar;
        APPEND(arena, checks->listed,
               scalar
                   ? ((Listed){.name = scalar->name, .role = KSPEC_SCALAR, .element = scalar->type})
                   : list_array(op, only, read, op->parameters.items[i].array));
    }
    for (int i = 0; i < op->arrays.count; i++)
        if (op->arrays.items[i]->role == ROLE_TEMP)
            APPEND(arena, checks->listed, list_array(op, only, read, op->arrays.items[i]));
}

Checks *plan_checks(Arena *arena, const Op *op) {
    Checks *checks = NEW(arena, Checks);
    checks->op = op;
    checks->bounds = arena_allocate(arena, (size_t)op->passes.count * sizeof *checks->bounds);
    Builder builder = {arena, checks, checks, .steps = &checks->steps};
    list_parameters(arena, checks);
    name_values(&builder, op);
    for (int i = 0; i < op->binnings.count; i++)
        check_binning_at_launch(&builder, op->binnings.items[i]);
    for (int i = 0; i < op->arrays.count; i++) check_shape(&builder, op->arrays.items[i]);
    for (int i = 0; i < op->passes.count; i++)
        for (int axis = 0; axis < op->passes.items[i]->rank; axis++)
            checks->bounds[i][axis] =
                name_bound(&builder, op->passes.items[i]->bounds[axis], i, axis);
    return checks;
}
