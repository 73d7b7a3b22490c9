/* Names, parameters, extents and ranges. */
#include "generate/generator.h"

#include <stdlib.h>

Scalar any_scalar(Generator *generator) {
    return PICK(&generator->dice, U8, U8, U8, U16, U32, U64, I8, I16, I32, I32, I64, F32, F32, F32,
                F64);
}

Scalar any_integer(Generator *generator) {
    return PICK(&generator->dice, U8, U16, U32, U64, I8, I16, I32, I32, I64);
}

Type any_type(Generator *generator) {
    return (Type){any_scalar(generator), PICK(&generator->dice, 1, 1, 1, 1, 1, 1, 2, 3, 4)};
}

/* Now and then a word that C, OpenCL C, the generated code or the language itself uses. */
static const char *new_name(Generator *generator, char initial, int id) {
    static const char *const words[] = {
        "int",   "kernel", "at",    "global",  "RUN",  "float4",     "sum",   "local",  "class",
        "value", "lane",   "GROUP", "point",   "half", "errno",      "each",  "border", "NULL",
        "main",  "row",    "by",    "reverse", "last", "descending", "sorted"};
    generator->awkward_name += between(&generator->dice, 1, 2);
    if (generator->awkward_name >= 0 &&
        generator->awkward_name < (int)(sizeof words / sizeof *words))
        return words[generator->awkward_name];
    return spec_text(generator->spec, "%c%d", initial, id);
}

Variable *new_variable(Generator *generator, Binding binding, Type type) {
    Spec *spec = generator->spec;
    if (spec->variable_count == MOST_ITEMS) abort();
    Variable *made = spec_allocate(spec, sizeof *made);
    *made = (Variable){.name = new_name(generator, "npqCklv"[binding], spec -> variable_count),
                       .id = spec->variable_count,
                       .binding = binding,
                       .type = type};
    return spec->variables[spec->variable_count++] = made;
}

Array *new_array(Generator *generator, Role role, Type type, int rank, Node *const *extents) {
    Spec *spec = generator->spec;
    if (spec->array_count == MOST_ITEMS) abort();
    Array *array = spec_allocate(spec, sizeof *array);
    *array = (Array){.name = new_name(generator, "aobtKm"[role], spec -> array_count),
                     .id = spec->array_count,
                     .rank = rank,
                     .role = role,
                     .type = type,
                     .fed = type,
                     .combine = ADD};
    for (int axis = 0; axis < rank; axis++) array->extents[axis] = extents[axis];
    return spec->arrays[spec->array_count++] = array;
}

Array *new_constant(Generator *generator, Scalar scalar, int rank, const int *shape, int low,
                    int high) {
    Node *extents[4] = {0};
    int count = 1;
    for (int axis = 0; axis < rank; axis++) {
        extents[axis] = fixed_extent(generator, shape[axis]);
        count *= shape[axis];
    }
    Array *array = new_array(generator, CONSTANT, (Type){scalar, 1}, rank, extents);
    array->contents = spec_allocate(generator->spec, count * sizeof *array->contents);
    for (int i = 0; i < count; i++)
        array->contents[i] = between(&generator->dice, scalar <= U64 && low < 0 ? 0 : low, high);
    return array;
}

Node *new_size(Generator *generator) {
    Node *size = variable(generator->spec, new_variable(generator, SIZE, (Type){I64, 1}));
    size->variable->holder = new_array(generator, IN, (Type){U8, 1}, 1, &size);
    size->variable->holder->hidden = true;
    return size;
}

Node *new_long_size(Generator *generator, int least) {
    Node *size = new_size(generator);
    size->variable->least = least;
    return size;
}

Node *new_huge_size(Generator *generator) {
    Node *size = new_size(generator);
    Array *holder = size->variable->holder;
    size->variable->huge = true;
    holder->extents[0] = fixed_extent(generator, 0);
    holder->extents[holder->rank++] = size;
    return size;
}

Node *new_formula(Generator *generator, Node *value) {
    Variable *named = new_variable(generator, FORMULA, value->type);
    named->value = value;
    return variable(generator->spec, named);
}

Node *new_parameter(Generator *generator, Type type, int low, int high) {
    Variable *parameter = new_variable(generator, PARAMETER, type);
    parameter->low = low;
    parameter->high = high;
    return variable(generator->spec, parameter);
}

Node *fixed_extent(Generator *generator, int length) {
    return settled(generator->spec, integer(generator->spec, length));
}

Node *extent_value(Generator *generator, Node *extent) {
    return extent->kind == LITERAL ? integer(generator->spec, extent->low) : extent;
}

Node *derived_extent(Generator *generator, Node *size) {
    Spec *spec = generator->spec;
    Dice *dice = &generator->dice;
    Node *extent = NULL;
    switch (between(dice, 0, 6)) {
    case 0: extent = with(spec, size, PICK(dice, ADD, SUBTRACT), between(dice, 1, 3)); break;
    case 1: extent = with(spec, size, PICK(dice, DIVIDE, SHIFT_RIGHT), between(dice, 1, 2)); break;
    case 2: extent = with(spec, with(spec, size, ADD, 1), DIVIDE, 2); break;
    case 3: extent = with(spec, size, PICK(dice, MIN, MAX), between(dice, 1, 40)); break;
    case 4: extent = with(spec, size, MULTIPLY, 2); break;
    case 5:
        extent = binary(spec, MULTIPLY, size, new_parameter(generator, (Type){F32, 1}, 0, 2));
        return new_formula(generator, cast(spec, size->type, extent));
    default: extent = binary(spec, ADD, size, new_parameter(generator, (Type){I32, 1}, -3, 3));
    }
    return chance(dice, 70) ? extent : new_formula(generator, extent);
}

Node *new_requirement(Generator *generator, Node *size) {
    Spec *spec = generator->spec;
    Dice *dice = &generator->dice;
    Node *number = new_parameter(generator, (Type){PICK(dice, U8, I32, I64, F32, F64), 1}, 0, 9);
    Node *first = with(spec, number, PICK(dice, GREATER, AT_LEAST, UNEQUAL), 1),
         *second = binary(spec, PICK(dice, UNEQUAL, GREATER, AT_LEAST), size, number);
    if (chance(dice, 25)) second = unary(spec, NOT, binary(spec, EQUAL, size, number));
    return binary(spec, PICK(dice, AND, OR), first, second);
}

void give_border(Generator *generator, Array *array) {
    Dice *dice = &generator->dice;
    array->border = PICK(dice, CLAMPED, CLAMPED, WRAPPED, MIRRORED, SYMMETRIC, PADDED);
    if (array->border != PADDED) return;
    array->padding =
        array->role < CONSTANT && chance(dice, 30)
            ? new_parameter(generator, array->type, 0, 0)
            : fitted(generator->spec, integer(generator->spec, PICK(dice, 0, 0, 9, -3, 255)),
                     array->type);
}

void maybe_image(Generator *generator, Array *array) {
    Type type = array->type;
    array->image = array->rank == 2 && array->role <= OUT && type.lanes % 3 == 1 &&
                   (type.scalar <= U16 || type.scalar == F32) && chance(&generator->dice, 15);
}
