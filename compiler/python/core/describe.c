/* What Python needs to know of a checked module, as the dictionaries of kernspec/_core.pyi. */
#include "core.h"

#include "ir/node.h"

static PyObject *text_or_empty(const char *text) { return lenient_text(text ? text : ""); }

static PyObject *describe_extents(const Op *op, const Array *array) {
    PyObject *list = PyList_New(0);
    for (int axis = 0; array && axis < array->rank; axis++) {
        int64_t excess = 0;
        const Variable *size = size_in(array->extents[axis], &excess);
        for (int i = 0; list && i < op->sizes.count; i++)
            if (op->sizes.items[i] == size)
                list = with_item(list, Py_BuildValue("iiL", axis, i, (long long)excess));
    }
    return list;
}

static PyObject *describe_parameter(Arena *arena, const Compiled *compiled, int index) {
    Parameter parameter = compiled->op->parameters.items[index];
    const kspec_parameter *listed = &compiled->descriptor.parameters[index];
    const Array *array = parameter.array;
    const char *role = !array                      ? "scalar"
                       : array->role == ROLE_IN    ? "in"
                       : array->role == ROLE_OUT   ? "out"
                       : array->role == ROLE_INOUT ? "inout"
                                                   : "local";
    Type element = array ? declared_type(array) : parameter.scalar->type;
    return Py_BuildValue("{ss ss ss s(iiii) sN sK sN sN sN}", "name", listed->name, "role", role,
                         "element", scalar_name(element.scalar), "type", listed->type.scalar,
                         listed->type.lanes, listed->type.rank, listed->type.is_image, "keeps",
                         PyBool_FromLong(listed->role == KSPEC_INOUT), "may_alias",
                         (unsigned long long)listed->may_alias, "extents",
                         describe_extents(compiled->op, array), "declaration",
                         lenient_text(span_words(arena, parameter.span, 400)), "documentation",
                         text_or_empty(parameter.documentation));
}

static bool needs_more_than_sizes(const Expression *formula) {
    for (int i = 0; i < formula->operands.count; i++)
        if (needs_more_than_sizes(operand(formula, i))) return true;
    return formula->variable && formula->variable->kind != VARIABLE_SIZE;
}

static bool is_shaped_by_scalars(const Op *op) {
    for (int i = 0; i < op->parameters.count; i++) {
        const Array *array = op->parameters.items[i].array;
        for (int axis = 0; array && axis < array->rank; axis++)
            if (needs_more_than_sizes(array->extents[axis])) return true;
    }
    return false;
}

static PyObject *describe_call(Arena *arena, const Compiled *compiled) {
    const Op *op = compiled->op;
    PyObject *parameters = PyList_New(0), *sizes = PyList_New(0);
    for (int i = 0; parameters && i < op->parameters.count; i++)
        parameters = with_item(parameters, describe_parameter(arena, compiled, i));
    for (int i = 0; parameters && sizes && i < op->sizes.count; i++)
        sizes = with_item(sizes, lenient_text(op->sizes.items[i]->name));
    return Py_BuildValue("{ss sz sN sN sN sN sN sN}", "name", op->name, "generic_name",
                         op->generic_name, "documentation", text_or_empty(op->documentation),
                         "is_extern", PyBool_FromLong(op->kernel_source != NULL), "has_loops",
                         PyBool_FromLong(op->controls.count), "is_shaped_by_scalars",
                         PyBool_FromLong(is_shaped_by_scalars(op)), "parameters", parameters,
                         "sizes", sizes);
}

static PyObject *constant_value(Arena *arena, const Expression *constant) {
    Value value = constant->values[0];
    if (is_float(constant->type)) return PyFloat_FromDouble(value.real);
    if (is_bool(constant->type)) return PyBool_FromLong(wide_sign(value.integer));
    return PyLong_FromString(wide_text(arena, value.integer), NULL, 10);
}

PyObject *describe_module(Program *program) {
    const Module *module = program->module;
    Arena *arena = &program->arena;
    PyObject *constants = PyList_New(0), *ops = PyList_New(0);
    for (int i = 0; constants && i < module->constants.count; i++) {
        const Constant *constant = &module->constants.items[i];
        constants = with_item(
            constants, Py_BuildValue("sN", constant->name, constant_value(arena, constant->value)));
    }
    for (int i = 0; constants && ops && i < module->ops.count; i++)
        ops = with_item(ops, describe_call(arena, program->ops[i]));
    return Py_BuildValue("NN", constants, ops);
}
