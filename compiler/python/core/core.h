/* kernspec._core: the compiler and the runtime as plain functions, which kernspec/_core.pyi
 * declares. Contexts, arrays and programs are capsules that free themselves. */
#ifndef KSPEC_PYTHON_CORE_H
#define KSPEC_PYTHON_CORE_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "workbench/compiled.h"

#define CONTEXT_CAPSULE "kernspec.context"
#define ARRAY_CAPSULE "kernspec.array"
#define PROGRAM_CAPSULE "kernspec.program"

/* Sets `result` to the value of `call`, during which other Python threads run. */
#define WITHOUT_GIL(result, call)                                                                  \
    do {                                                                                           \
        PyThreadState *thread = PyEval_SaveThread();                                               \
        (result) = (call);                                                                         \
        PyEval_RestoreThread(thread);                                                              \
    } while (0)

/* A compiled spec. */
typedef struct Program {
    Arena arena;
    const Module *module; /* NULL after errors */
    Compiled **ops;
    PyObject *contexts; /* a set of those that know its descriptors */
} Program;

/* A call's scalars come as one run of bytes, in which each starts at a multiple of 8. */
static inline int packed_size(const Variable *scalar) { return (type_size(scalar->type) + 7) & ~7; }

/* module.c. Both return NULL, with an exception set, for a failure. */
PyObject *raise_named(const char *class_name, const char *message);
PyObject *none_or_raise(kspec_status status);
PyObject *lenient_text(const char *text);
/* Reads a tuple of at most `room` sizes. */
bool read_sizes(PyObject *tuple, size_t *sizes, size_t room);
/* Takes over `item`. On failure, or if either is NULL, it releases the list and returns NULL. */
PyObject *with_item(PyObject *list, PyObject *item);
/* These are for PyArg_ParseTuple's "O&". */
int to_context(PyObject *capsule, void *context);
int to_array(PyObject *capsule, void *array);

/* describe.c: the constants and ops of a module. */
PyObject *describe_module(Program *program);

typedef PyObject *Entry(PyObject *module, PyObject *arguments);
Entry list_devices, open_context, adopt_queue, describe_context, finish_context; /* contexts.c */
Entry new_array, wrap_array, array_handle, transfer_array, copy_array, clear_array; /* arrays.c */
Entry compile_program; /* program.c */
Entry find_shapes, run_on_device, run_on_host; /* calls.c */

#endif
