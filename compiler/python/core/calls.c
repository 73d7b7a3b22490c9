/* Runs an op. Each function starts with the same four arguments: the program, the op's place in it,
 * the context and the packed scalars. Arrays follow as a sequence, without `local` ones. */
#include "core.h"

enum { FIRST_OWN_ARGUMENT = 4 };

typedef struct Call {
    const Op *op;
    const kspec_op *descriptor;
    kspec_context *context;
    const void *arguments[MAX_PARAMETERS];
    int places[MAX_PARAMETERS], array_count; /* of the arrays among the parameters */
} Call;

static bool bind_scalars(Call *call, PyObject *packed) {
    char *bytes = NULL;
    Py_ssize_t length = 0, offset = 0;
    if (PyBytes_AsStringAndSize(packed, &bytes, &length)) return false;
    call->array_count = 0;
    for (int i = 0; i < call->op->parameters.count; i++) {
        Parameter parameter = call->op->parameters.items[i];
        call->arguments[i] = parameter.scalar && offset < length ? bytes + offset : NULL;
        if (parameter.scalar) offset += packed_size(parameter.scalar);
        else if (parameter.array->role != ROLE_LOCAL) call->places[call->array_count++] = i;
    }
    return offset == length || PyErr_Format(PyExc_ValueError, "the scalars are packed wrongly");
}

static bool begin_call(Call *call, PyObject *arguments, int own_count) {
    if (PyTuple_Size(arguments) != FIRST_OWN_ARGUMENT + own_count)
        return PyErr_Format(PyExc_TypeError, "wrong number of arguments");
    Program *program = PyCapsule_GetPointer(PyTuple_GetItem(arguments, 0), PROGRAM_CAPSULE);
    PyObject *context = PyTuple_GetItem(arguments, 2);
    if (!program || !to_context(context, &call->context) || PySet_Add(program->contexts, context))
        return false;
    long index = PyLong_AsLong(PyTuple_GetItem(arguments, 1));
    if (index < 0 || index >= program->module->ops.count)
        return PyErr_Format(PyExc_IndexError, "the program has no such op");
    call->op = program->ops[index]->op;
    call->descriptor = &program->ops[index]->descriptor;
    return bind_scalars(call, PyTuple_GetItem(arguments, 3));
}

static PyObject *own_argument(PyObject *arguments, int index) {
    return PyTuple_GetItem(arguments, FIRST_OWN_ARGUMENT + index);
}

/* As NumPy has it, with a last axis for lanes. */
static PyObject *shape_of(const kspec_array *view) {
    int rank = view->type.rank, count = rank + (view->type.lanes > 1);
    PyObject *shape = PyTuple_New(count);
    for (int axis = 0; shape && axis < count; axis++) {
        PyObject *extent = PyLong_FromSize_t(axis < rank ? view->shape[axis] : view->type.lanes);
        if (!extent || PyTuple_SetItem(shape, axis, extent)) Py_CLEAR(shape);
    }
    return shape;
}

PyObject *find_shapes(PyObject *Py_UNUSED(module), PyObject *arguments) {
    Call call;
    size_t sizes[MAX_RANK * MAX_PARAMETERS];
    kspec_array views[MAX_PARAMETERS];
    if (!begin_call(&call, arguments, 1) ||
        !read_sizes(own_argument(arguments, 0), sizes, COUNT_OF(sizes)))
        return NULL;
    kspec_status status;
    WITHOUT_GIL(status,
                kspec_find_shapes_in(call.context, call.descriptor, call.arguments, sizes, views));
    PyObject *shapes = status ? none_or_raise(status) : PyList_New(0);
    for (int i = 0; shapes && i < call.array_count; i++)
        shapes = with_item(shapes, shape_of(&views[call.places[i]]));
    return shapes;
}

static int to_range(PyObject *tuple, void *sizes) { return read_sizes(tuple, sizes, 3); }

/* Python's calls take effect in order, even on a queue that is not. */
static kspec_status run_after_all(const Call *call, kspec_launch *launch, bool in_order) {
    cl_command_queue queue = kspec_context_queue(call->context);
    if (!in_order && clEnqueueBarrierWithWaitList(queue, 0, NULL, NULL) != CL_SUCCESS) {
        kspec_status status = kspec_finish(call->context);
        if (status) return status;
    }
    return kspec_run(call->descriptor, launch, call->arguments);
}

PyObject *run_on_device(PyObject *Py_UNUSED(module), PyObject *arguments) {
    Call call;
    kspec_launch launch = {0};
    if (!begin_call(&call, arguments, 3)) return NULL;
    PyObject *arrays = own_argument(arguments, 0), *range = own_argument(arguments, 1);
    for (int i = 0; i < call.array_count; i++) {
        PyObject *capsule = PyList_GetItem(arrays, i);
        kspec_array *array = NULL;
        if (!capsule || !to_array(capsule, &array)) return NULL;
        call.arguments[call.places[i]] = array;
    }
    if (range != Py_None && !PyArg_ParseTuple(range, "O&O&O&", to_range, launch.global, to_range,
                                              launch.local, to_range, launch.offset))
        return NULL;
    bool in_order = own_argument(arguments, 2) == Py_True;
    kspec_status status;
    WITHOUT_GIL(status, run_after_all(&call, &launch, in_order));
    return none_or_raise(status);
}

/* The caller has checked the arrays against the shapes that the sizes give. */
PyObject *run_on_host(PyObject *Py_UNUSED(module), PyObject *arguments) {
    Call call;
    size_t sizes[MAX_RANK * MAX_PARAMETERS], strides[MAX_PARAMETERS][MAX_RANK] = {{0}};
    const size_t *pitches[MAX_PARAMETERS] = {0};
    Py_buffer buffers[MAX_PARAMETERS];
    if (!begin_call(&call, arguments, 2) ||
        !read_sizes(own_argument(arguments, 1), sizes, COUNT_OF(sizes)))
        return NULL;
    int held = 0;
    for (; held < call.array_count; held++) {
        int place = call.places[held];
        Py_buffer *buffer = &buffers[held];
        PyObject *array = PyList_GetItem(own_argument(arguments, 0), held);
        int access = call.descriptor->parameters[place].role == KSPEC_IN ? 0 : PyBUF_WRITABLE;
        if (!array || PyObject_GetBuffer(array, buffer, PyBUF_STRIDES | access)) break;
        for (int axis = 0; axis < buffer->ndim && axis < MAX_RANK; axis++)
            strides[held][axis] = buffer->shape[axis] > 1 ? (size_t)buffer->strides[axis] : 0;
        call.arguments[place] = buffer->buf;
        pitches[place] = strides[held];
    }
    bool has_all = held == call.array_count;
    kspec_status status = KSPEC_OK;
    if (has_all)
        WITHOUT_GIL(status, kspec_run_host_pitched(call.descriptor, call.context, call.arguments,
                                                   pitches, sizes));
    while (held) PyBuffer_Release(&buffers[--held]);
    return has_all ? none_or_raise(status) : NULL;
}
