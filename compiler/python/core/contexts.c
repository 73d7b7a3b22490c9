#include "core.h"

#include <stdlib.h>

static PyObject *truth(int value) { return value ? Py_True : Py_False; }

static PyObject *describe_device(const kspec_device_info *device) {
    return Py_BuildValue("NNNOOOOOKKK", lenient_text(device->name), lenient_text(device->platform),
                         lenient_text(device->driver), truth(device->is_gpu), truth(device->is_cpu),
                         truth(device->is_usable), truth(device->has_f64),
                         truth(device->has_images), (unsigned long long)device->compute_units,
                         (unsigned long long)device->global_memory,
                         (unsigned long long)device->largest_buffer);
}

PyObject *list_devices(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(arguments)) {
    size_t room = 0, count = 0;
    kspec_status status;
    WITHOUT_GIL(status, kspec_list_devices(NULL, 0, &room));
    if (status) return none_or_raise(status);
    kspec_device_info *devices = calloc(room + 1, sizeof *devices);
    if (!devices) return PyErr_NoMemory();
    status = kspec_list_devices(devices, room, &count);
    PyObject *list = status ? none_or_raise(status) : PyList_New(0);
    for (size_t i = 0; list && i < count && i < room; i++)
        list = with_item(list, describe_device(&devices[i]));
    free(devices);
    return list;
}

static void close_context(PyObject *capsule) {
    kspec_close(PyCapsule_GetPointer(capsule, CONTEXT_CAPSULE));
}

static PyObject *own_context(kspec_status status, kspec_context *context) {
    if (status) return none_or_raise(status);
    PyObject *capsule = PyCapsule_New(context, CONTEXT_CAPSULE, close_context);
    if (!capsule) kspec_close(context);
    return capsule;
}

PyObject *open_context(PyObject *Py_UNUSED(module), PyObject *arguments) {
    const char *name = NULL;
    kspec_context *context = NULL;
    kspec_status status;
    if (!PyArg_ParseTuple(arguments, "z", &name)) return NULL;
    WITHOUT_GIL(status, kspec_open(&context, name));
    return own_context(status, context);
}

PyObject *adopt_queue(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *handle = NULL;
    kspec_context *context = NULL;
    if (!PyArg_ParseTuple(arguments, "O", &handle)) return NULL;
    cl_command_queue queue = PyLong_AsVoidPtr(handle);
    if (PyErr_Occurred()) return NULL;
    kspec_status status = kspec_adopt(&context, queue);
    return own_context(status, context);
}

PyObject *describe_context(PyObject *Py_UNUSED(module), PyObject *arguments) {
    kspec_context *context = NULL;
    if (!PyArg_ParseTuple(arguments, "O&", to_context, &context)) return NULL;
    const kspec_device_info *device = kspec_context_device(context);
    cl_command_queue queue = kspec_context_queue(context);
    cl_command_queue_properties properties = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL);
    return Py_BuildValue("NNNO", describe_device(device), PyLong_FromVoidPtr(device->device),
                         PyLong_FromVoidPtr(queue),
                         truth(!(properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)));
}

PyObject *finish_context(PyObject *Py_UNUSED(module), PyObject *arguments) {
    kspec_context *context = NULL;
    kspec_status status;
    if (!PyArg_ParseTuple(arguments, "O&", to_context, &context)) return NULL;
    WITHOUT_GIL(status, kspec_finish(context));
    return none_or_raise(status);
}
