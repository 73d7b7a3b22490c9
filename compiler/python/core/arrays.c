#include "core.h"

#include <stdlib.h>

/* The four fields of a kspec_type, as a tuple. */
static int to_type(PyObject *tuple, void *result) {
    kspec_type *type = result;
    return PyArg_ParseTuple(tuple, "bbbb", &type->scalar, &type->lanes, &type->rank,
                            &type->is_image);
}

static int to_axes(PyObject *tuple, void *sizes) { return read_sizes(tuple, sizes, MAX_RANK); }

static void free_array(PyObject *capsule) {
    kspec_array *array = PyCapsule_GetPointer(capsule, ARRAY_CAPSULE);
    kspec_array_free(array);
    free(array);
}

static PyObject *own_array(kspec_status status, kspec_array *array) {
    if (status) return none_or_raise(status);
    kspec_array *kept = malloc(sizeof *kept);
    if (kept) *kept = *array;
    PyObject *capsule = kept ? PyCapsule_New(kept, ARRAY_CAPSULE, free_array) : PyErr_NoMemory();
    if (capsule) return capsule;
    kspec_array_free(array);
    free(kept);
    return NULL;
}

PyObject *new_array(PyObject *Py_UNUSED(module), PyObject *arguments) {
    kspec_context *context = NULL;
    kspec_type type;
    size_t shape[MAX_RANK] = {0};
    kspec_array array;
    kspec_status status;
    if (!PyArg_ParseTuple(arguments, "O&O&O&", to_context, &context, to_type, &type, to_axes,
                          shape))
        return NULL;
    WITHOUT_GIL(status, kspec_array_new(context, &array, type, shape, NULL));
    return own_array(status, &array);
}

PyObject *wrap_array(PyObject *Py_UNUSED(module), PyObject *arguments) {
    kspec_context *context = NULL;
    kspec_type type;
    PyObject *handle = NULL;
    Py_ssize_t offset = 0;
    size_t shape[MAX_RANK] = {0}, strides[MAX_RANK] = {0};
    kspec_array array;
    kspec_status status;
    if (!PyArg_ParseTuple(arguments, "O&O&OnO&O&", to_context, &context, to_type, &type, &handle,
                          &offset, to_axes, shape, to_axes, strides))
        return NULL;
    cl_mem memory = PyLong_AsVoidPtr(handle);
    if (PyErr_Occurred()) return NULL;
    WITHOUT_GIL(status,
                kspec_array_wrap(context, &array, type, memory, (size_t)offset, shape, strides));
    return own_array(status, &array);
}

PyObject *array_handle(PyObject *Py_UNUSED(module), PyObject *arguments) {
    kspec_array *array = NULL;
    return PyArg_ParseTuple(arguments, "O&", to_array, &array) ? PyLong_FromVoidPtr(array->memory)
                                                               : NULL;
}

static kspec_status transfer(const kspec_array *array, void *host, bool upload) {
    return upload ? kspec_array_write(array, host) : kspec_array_read(array, host);
}

PyObject *transfer_array(PyObject *Py_UNUSED(module), PyObject *arguments) {
    kspec_array *array = NULL;
    PyObject *host = NULL;
    int upload = 0;
    Py_buffer buffer;
    if (!PyArg_ParseTuple(arguments, "O&Op", to_array, &array, &host, &upload) ||
        PyObject_GetBuffer(host, &buffer, upload ? PyBUF_SIMPLE : PyBUF_WRITABLE))
        return NULL;
    bool fits = array->type.rank == 1 && array->shape[0] * array->strides[0] == (size_t)buffer.len;
    kspec_status status = KSPEC_OK;
    if (fits) WITHOUT_GIL(status, transfer(array, buffer.buf, upload));
    PyBuffer_Release(&buffer);
    return fits ? none_or_raise(status)
                : PyErr_Format(PyExc_ValueError, "a transfer needs one axis of the host's size");
}

PyObject *copy_array(PyObject *Py_UNUSED(module), PyObject *arguments) {
    kspec_array *to = NULL, *from = NULL;
    kspec_status status;
    if (!PyArg_ParseTuple(arguments, "O&O&", to_array, &to, to_array, &from)) return NULL;
    WITHOUT_GIL(status, kspec_array_copy(to, from));
    return none_or_raise(status);
}

PyObject *clear_array(PyObject *Py_UNUSED(module), PyObject *arguments) {
    static const uint64_t zeros[MAX_LANES] = {0};
    kspec_array *array = NULL;
    kspec_status status;
    if (!PyArg_ParseTuple(arguments, "O&", to_array, &array)) return NULL;
    WITHOUT_GIL(status, kspec_array_fill(array, zeros));
    return none_or_raise(status);
}
