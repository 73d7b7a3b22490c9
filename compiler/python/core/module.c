/* The module's table, and the conversions that its functions share. */
#include "core.h"

#include <string.h>

PyObject *lenient_text(const char *text) {
    return PyUnicode_DecodeUTF8(text, (Py_ssize_t)strlen(text), "replace");
}

PyObject *raise_named(const char *class_name, const char *message) {
    PyObject *text = lenient_text(message),
             *errors = text ? PyImport_ImportModule("kernspec._errors") : NULL,
             *kind = errors ? PyObject_GetAttrString(errors, class_name) : NULL;
    if (kind) PyErr_SetObject(kind, text);
    Py_XDECREF(kind);
    Py_XDECREF(errors);
    Py_XDECREF(text);
    return NULL;
}

PyObject *none_or_raise(kspec_status status) {
    switch (status) {
    case KSPEC_OK: Py_RETURN_NONE;
    case KSPEC_BAD_ARGUMENT:
    case KSPEC_BAD_SHAPE:
    case KSPEC_OVERLAP: return PyErr_Format(PyExc_ValueError, "%s", kspec_last_error());
    case KSPEC_OUT_OF_MEMORY: return PyErr_Format(PyExc_MemoryError, "%s", kspec_last_error());
    default: return raise_named("DeviceError", kspec_last_error());
    }
}

bool read_sizes(PyObject *tuple, size_t *sizes, size_t room) {
    Py_ssize_t count = PyTuple_Size(tuple);
    if (count < 0) return false;
    if ((size_t)count > room) return PyErr_Format(PyExc_ValueError, "more than %zu sizes", room);
    for (Py_ssize_t i = 0; i < count; i++) {
        sizes[i] = PyLong_AsSize_t(PyTuple_GetItem(tuple, i));
        if (sizes[i] == SIZE_MAX && PyErr_Occurred()) return false;
    }
    return true;
}

PyObject *with_item(PyObject *list, PyObject *item) {
    if (!list || !item || PyList_Append(list, item)) Py_CLEAR(list);
    Py_XDECREF(item);
    return list;
}

int to_context(PyObject *capsule, void *context) {
    return (*(kspec_context **)context = PyCapsule_GetPointer(capsule, CONTEXT_CAPSULE)) != NULL;
}

int to_array(PyObject *capsule, void *array) {
    return (*(kspec_array **)array = PyCapsule_GetPointer(capsule, ARRAY_CAPSULE)) != NULL;
}

PyMODINIT_FUNC PyInit__core(void);
PyMODINIT_FUNC PyInit__core(void) {
    static PyMethodDef functions[] = {{"devices", list_devices, METH_NOARGS, NULL},
                                      {"open", open_context, METH_VARARGS, NULL},
                                      {"adopt", adopt_queue, METH_VARARGS, NULL},
                                      {"describe", describe_context, METH_VARARGS, NULL},
                                      {"finish", finish_context, METH_VARARGS, NULL},
                                      {"new", new_array, METH_VARARGS, NULL},
                                      {"wrap", wrap_array, METH_VARARGS, NULL},
                                      {"handle", array_handle, METH_VARARGS, NULL},
                                      {"transfer", transfer_array, METH_VARARGS, NULL},
                                      {"copy", copy_array, METH_VARARGS, NULL},
                                      {"clear", clear_array, METH_VARARGS, NULL},
                                      {"compile", compile_program, METH_VARARGS, NULL},
                                      {"shapes", find_shapes, METH_VARARGS, NULL},
                                      {"run", run_on_device, METH_VARARGS, NULL},
                                      {"run_on_host", run_on_host, METH_VARARGS, NULL},
                                      {0}};
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "kernspec._core",
                                     .m_methods = functions};
    PyObject *module = PyModule_Create(&definition);
    if (module && (PyModule_AddStringConstant(module, "VERSION", KSPEC_VERSION) ||
                   PyModule_AddIntMacro(module, MAX_SOURCE_BYTES)))
        Py_CLEAR(module);
    return module;
}
