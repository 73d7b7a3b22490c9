#include "launch/arguments.h"

#include <string.h>

static const char *add_parameter(Builder *builder, const char *label, const char *word,
                                 const char *type, Step argument) {
    Arena *arena = builder->arena;
    const char *name = format(arena, "%s%s", label, word);
    const char *declaration = format(arena, "%s%s", type, name);
    /* A stage may read the result of an earlier one's sink. */
    if (!map_claim(arena, &builder->parameter_names, name)) return name;
    Strings *lines = &builder->plan->parameters;
    if (label == builder->last_label)
        declaration = format(arena, "%s, %s", lines->items[--lines->count], declaration);
    APPEND(arena, *lines, declaration);
    builder->last_label = label;
    APPEND(arena, builder->arguments, argument);
    return name;
}

const char *pass_numbers(Builder *builder, const char *label, const char *word, Formulas numbers) {
    return add_parameter(builder, label, word, numbers.count > 1 ? "long4 " : "i64 ",
                         (Step){KSPEC_ARGUMENT, own_name(builder, label, word), numbers});
}

const char *pass_named(Builder *builder, const char *label, const char *word, const char *type,
                       const char *name) {
    return add_parameter(builder, label, word, type, (Step){KSPEC_ARGUMENT, name, {0}});
}

const char *pass_scratch(Builder *builder, const char *label, const char *word, const char *type,
                         Formulas bytes) {
    const char *name = own_name(builder, label, word);
    add_step(builder, KSPEC_SCRATCH, name, bytes);
    type = replace(builder->arena, type, "SELF_", label);
    return pass_named(builder, label, word, format(builder->arena, "global %s *", type), name);
}

Formulas array_fields(const Builder *builder, const Array *array, const char *field) {
    Formulas fields = {0};
    for (int axis = 0; axis < array->rank; axis++)
        APPEND(builder->arena, fields,
               formula(builder->arena, "%s.%s%d", array->name, field, axis));
    return fields;
}

const char *pass_start(Builder *builder, const Array *array) {
    const char *data = pass_named(builder, array->label, "data", "global u8 *", array->name);
    return format(
        builder->arena, "%s + %s", data,
        pass_numbers(builder, array->label, "layout", list_of(builder, "%s.offset", array->name)));
}

const char *pass_view(Builder *builder, const Array *array, bool gathered) {
    Arena *arena = builder->arena;
    const char *label = array->label, *start = "0";
    Formulas layout = list_of(builder, "%s.offset", array->name), shape = {0};
    Strings pitch_lanes = {0}, shape_lanes = {0};
    for (int axis = 0; axis < MAX_RANK; axis++) {
        bool has_pitch = axis + 1 < array->rank && !array->is_image,
             has_extent = axis < array->rank && gathered;
        APPEND(arena, shape, formula(arena, has_extent ? "%s.shape%d" : "0", array->name, axis));
        APPEND(arena, shape_lanes, has_extent ? format(arena, "%sshape.s%d", label, axis) : "0");
        if (axis + 1 == MAX_RANK) break;
        if (array->rank > 1)
            APPEND(arena, layout,
                   formula(arena, has_pitch ? "%s.pitch%d" : "0", array->name, axis));
        APPEND(arena, pitch_lanes,
               has_pitch ? format(arena, "%slayout.s%d", label, axis + 1) : "0");
    }
    if (!array->is_image) {
        /* An array that is read anywhere shares no byte with an output, unless it is one. */
        const char *data =
            pass_named(builder, label, "data",
                       gathered && !(builder->kernel->pass->owned >> array->index & 1)
                           ? "global u8 *UNALIASED "
                           : "global u8 *",
                       array->name);
        start = format(arena, array->rank > 1 ? "%s + %s.s0" : "%s + %s", data,
                       pass_numbers(builder, label, "layout", layout));
    }
    if (gathered && array->rank) pass_numbers(builder, label, "shape", shape);
    /* Only a list of all zeros needs the call, which can cost NVIDIA's compiler registers. */
    return format(arena,
                  !array->is_image && gathered && array->rank > 1
                      ? "{%s, {%s}, {%s}}"
                      : "view_of(%s, (long3)(%s), (long4)(%s))",
                  start, join(arena, pitch_lanes, ", "), join(arena, shape_lanes, ", "));
}

/* The name is an array's, or one of its fields. */
static const char *substituted_name(Arena *arena, const Kernel *kernel, const char *name) {
    size_t length = strcspn(name, ".");
    for (int i = 0; i < kernel->facts->arrays.count; i++) {
        const char *other = kernel->same->facts->arrays.items[i]->name;
        if (strncmp(other, name, length) == 0 && !other[length])
            return format(arena, "%s%s", kernel->facts->arrays.items[i]->name, name + length);
    }
    return name;
}

static const Formula *substituted(Arena *arena, const Kernel *kernel, const Formula *node) {
    Formula *copy = NEW(arena, Formula);
    *copy = *node;
    if (node->kind == FORMULA_NAME) copy->text = substituted_name(arena, kernel, node->text);
    for (int i = 0; i < node->count; i++)
        copy->operands[i] = substituted(arena, kernel, node->operands[i]);
    return copy;
}

void substitute_arrays(const Builder *builder, const Kernel *kernel) {
    Arena *arena = builder->arena;
    for (int i = builder->plan->first; i < builder->plan->end; i++) {
        Step *step = &builder->steps->items[i];
        Formulas formulas = {0};
        for (int k = 0; k < step->formulas.count; k++)
            APPEND(arena, formulas, substituted(arena, kernel, step->formulas.items[k]));
        step->formulas = formulas;
        if (step->action == KSPEC_ARGUMENT)
            step->name = substituted_name(arena, kernel, step->name);
    }
}

void add_field(Builder *builder, const char *type, const char *name, const char *value) {
    APPEND(builder->arena, builder->plan->fields, ((Field){type, name, value}));
}

void add_arguments(Builder *builder) {
    for (int i = 0; i < builder->arguments.count; i++) {
        Step argument = builder->arguments.items[i];
        add_step(builder, argument.action, argument.name, argument.formulas);
    }
}
