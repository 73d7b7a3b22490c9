/* The checks that every call of an op makes, and which of its arrays may be one and the same. */
#include "launch/plan.h"

#include "ir/aliasing.h"
#include "ir/node.h"
#include "launch/binning.h"
#include "launch/controls.h"

/* The checks fall into groups: one for the launch, and one for each loop, which the runtime makes
 * again in each turn. A check belongs to the innermost loop on whose counter it depends. */
static const Variable *counter_in(const PassLoop *loop) { return loop ? loop->counter : NULL; }

/* The first turn's checks are made with the launch's, whether or not there is one. */
static void require(Builder *builder, const PassLoop *loop, const char *message,
                    Formulas formulas) {
    if (loop)
        formulas.items[0] = formula(builder->arena, "%f ? %f : 1", has_turns(builder->arena, loop),
                                    formulas.items[0]);
    add_step(builder, KSPEC_REQUIRE, message, formulas);
}

static void check_requirement(Builder *builder, const PassLoop *loop, Requirement requirement) {
    Formulas formulas = {0};
    APPEND(builder->arena, formulas, spec_formula(builder->arena, requirement.condition));
    for (int i = 0; i < requirement.shown.count; i++)
        APPEND(builder->arena, formulas, spec_formula(builder->arena, requirement.shown.items[i]));
    require(builder, loop, requirement.message, formulas);
}

static void name_values(Builder *builder, const Op *op, const PassLoop *loop) {
    Arena *arena = builder->arena;
    for (int i = 0; i < op->requirements.count; i++)
        if (counter_of(op->requirements.items[i].condition) == counter_in(loop))
            check_requirement(builder, loop, op->requirements.items[i]);
    for (int i = 0; i < op->derived.count; i++) {
        Variable *variable = op->derived.items[i];
        if (!is_launch_integer(variable) || variable->counter != counter_in(loop) ||
            variable->counter == variable)
            continue;
        const Formula *name = spec_formula(arena, variable_node(arena, variable, variable->span));
        Range room = scalar_range(variable->type.scalar);
        require(builder, loop,
                format(arena, "'%s' is {}, which does not fit %s", variable->name,
                       scalar_name(variable->type.scalar)),
                list_of(builder, "%f >= %f && %f <= %f, %f", name, wide_formula(arena, room.low),
                        name, wide_formula(arena, room.high), name));
    }
}

static void check_shape(Builder *builder, const Array *array) {
    Formulas extents = {0};
    for (int axis = 0; axis < array->rank; axis++)
        APPEND(builder->arena, extents, spec_formula(builder->arena, array->extents[axis]));
    add_step(builder, KSPEC_SHAPE, array->name, extents);
}

static const Formula *name_bound(Builder *builder, const PassLoop *loop, const Expression *bound,
                                 int pass, int axis) {
    Arena *arena = builder->arena;
    const Formula *value = spec_formula(arena, bound);
    if (is_constant(bound) || (bound->variable && bound->variable->kind == VARIABLE_SIZE))
        return value;
    const Formula *name =
        let(builder, format(arena, "$pass%daxis%d", pass + 1, axis), "max(%f, 0)", value);
    require(builder, loop,
            format(arena, "the grid's bound %s is {}, past the limit of 2^%d",
                   formula_text(arena, value), SIZE_BITS),
            list_of(builder, "%f <= 1 << %d, %f", name, SIZE_BITS, name));
    return name;
}

static void name_bounds(Builder *builder, const Op *op, const PassLoop *loop) {
    for (int i = 0; i < op->passes.count; i++) {
        const Pass *pass = op->passes.items[i];
        for (int axis = 0; axis < pass->rank; axis++)
            if (counter_of(pass->bounds[axis]) == counter_in(loop))
                builder->open_checks->bounds[i][axis] =
                    name_bound(builder, loop, pass->bounds[axis], i, axis);
    }
    for (int i = 0; i < op->controls.count; i++) {
        const PassLoop *inner = op->controls.items[i].loop;
        if (op->controls.items[i].kind == CONTROL_LOOP &&
            inner_counter(counter_of(inner->first), counter_of(inner->end)) == counter_in(loop))
            check_range(builder, inner);
    }
}

/* What a group names on demand is out of date in the next, which must name it again. */
static void check_turn(Builder *builder, const Op *op, const PassLoop *loop) {
    Arena *arena = builder->arena;
    Checks *checks = builder->open_checks;
    *map_counter(arena, &checks->counters, loop->counter->name) = name_counter(builder, loop);
    name_values(builder, op, loop);
    name_bounds(builder, op, loop);
    for (int i = 0; i < op->derived.count; i++)
        if (op->derived.items[i]->counter && !is_launch_integer(op->derived.items[i]))
            map_put(arena, &checks->names, op->derived.items[i]->name, NULL);
    for (; loop; loop = loop->outer)
        map_put(arena, &checks->names, has_turns(arena, loop)->text, NULL);
}

static uint64_t permitted_aliases(const Op *op, const Array *output) {
    uint64_t bits = 0;
    for (int i = 0; op->passes.count == 1 && !op->controls.count && i < op->parameters.count; i++) {
        const Array *input = op->parameters.items[i].array;
        if (input && may_alias(op->passes.items[0], output, input)) bits |= (uint64_t)1 << i;
    }
    return bits;
}

/* What the kernels do with the arrays, besides writing them. */
typedef struct Uses {
    ArraySet read;
    ArraySet kept; /* the rest of a list keeps its value */
} Uses;

static Uses find_uses(Arena *arena, const Op *op) {
    Uses uses = {0};
    for (int i = 0; i < op->passes.count; i++) {
        Arrays reducers = op->passes.items[i]->reducers;
        uses.read |= analyse_pass(arena, op->passes.items[i])->read;
        for (int k = 0; k < reducers.count; k++) {
            const Array *array = reducers.items[k];
            if (is_list(array)) uses.kept |= set_of(array);
            if (array->reducer == REDUCER_HISTOGRAM || array->role == ROLE_INOUT)
                uses.read |= set_of(array);
        }
    }
    for (int i = 0; i < op->controls.count; i++)
        for (int k = 0; k < 2 && op->controls.items[i].kind == CONTROL_SWAP; k++)
            uses.read |= set_of(op->controls.items[i].arrays[k]);
    return uses;
}

static kspec_role runtime_role(const Array *array, Uses uses) {
    if (array->role != ROLE_OUT)
        return array->role == ROLE_IN      ? KSPEC_IN
               : array->role == ROLE_INOUT ? KSPEC_INOUT
               : array->role == ROLE_TEMP  ? KSPEC_TEMP
                                           : KSPEC_LOCAL;
    if (uses.kept & set_of(array)) return KSPEC_INOUT;
    return uses.read & set_of(array) ? KSPEC_RESULT : KSPEC_OUT;
}

static Listed list_array(const Op *op, Uses uses, const Array *array) {
    return (Listed){array->name, runtime_role(array, uses), declared_type(array),
                    array->rank, array->is_image,           permitted_aliases(op, array)};
}

static void list_parameters(Arena *arena, Checks *checks) {
    const Op *op = checks->op;
    Uses uses = find_uses(arena, op);
    for (int i = 0; i < op->parameters.count; i++) {
        const Variable *scalar = op->parameters.items[i].scalar;
        APPEND(arena, checks->listed,
               scalar
                   ? ((Listed){.name = scalar->name, .role = KSPEC_SCALAR, .element = scalar->type})
                   : list_array(op, uses, op->parameters.items[i].array));
    }
    for (int i = 0; i < op->arrays.count; i++)
        if (op->arrays.items[i]->role == ROLE_TEMP)
            APPEND(arena, checks->listed, list_array(op, uses, op->arrays.items[i]));
}

Checks *plan_checks(Arena *arena, const Op *op) {
    Checks *checks = NEW(arena, Checks);
    checks->op = op;
    checks->bounds = arena_allocate(arena, (size_t)op->passes.count * sizeof *checks->bounds);
    Builder builder = {arena, checks, checks, .steps = &checks->steps};
    list_parameters(arena, checks);
    for (int i = 0; i < op->sizes.count; i++) {
        const Variable *size = op->sizes.items[i];
        const Formula *extent = formula(
            arena, "%s.shape%d", op->parameters.items[size->parameter].array->name, size->axis);
        step(&builder, KSPEC_SIZE, size->name, size->excess ? "max(%f - %l, 0)" : "%f", extent,
             size->excess);
    }
    name_values(&builder, op, NULL);
    for (int i = 0; i < op->binnings.count; i++)
        check_binning_at_launch(&builder, op->binnings.items[i]);
    for (int i = 0; i < op->arrays.count; i++) check_shape(&builder, op->arrays.items[i]);
    name_bounds(&builder, op, NULL);
    for (int i = 0; i < op->controls.count; i++)
        if (op->controls.items[i].kind == CONTROL_LOOP)
            check_turn(&builder, op, op->controls.items[i].loop);
    return checks;
}
