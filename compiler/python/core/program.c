/* From a spec's bytes to descriptors. */
#include "core.h"

#include "check/check.h"

#include <fenv.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#ifdef __APPLE__
#include <xlocale.h>
#endif

typedef struct Request {
    const char *path, *bytes;
    Py_ssize_t length;
    Overrides overrides;
} Request;

/* Returns what kspecc would print. The module gets a name of ours, since its file's need not be
 * one that C could use. */
static const char *compile_ops(Program *program, const Request *request) {
    Arena *arena = &program->arena;
    const char *problem = NULL;
    const Source *source = source_from_bytes(arena, format(arena, "%s", request->path),
                                             request->bytes, (size_t)request->length, &problem);
    if (!source)
        return format(arena, "%s:1:1: error: cannot use this file: %s\n", request->path, problem);
    Diagnostics diagnostics = {.text.arena = arena};
    const Module *module = check_module_as("spec", source, request->overrides, &diagnostics);
    if (module) program->ops = NEW_ARRAY(arena, Compiled *, module->ops.count);
    for (int i = 0; module && i < module->ops.count; i++)
        program->ops[i] = compile_op(arena, module, module->ops.items[i]);
    program->module = module;
    return text_string(&diagnostics.text);
}

/* The compiler reads and prints numbers as a new process does. Python may have a decimal comma, or
 * a library that flushes denormals. Returns NULL if there is no memory for a locale. */
static const char *compile_as_kspecc(Program *program, const Request *request) {
#ifdef _WIN32
    int mode = _configthreadlocale(_ENABLE_PER_THREAD_LOCALE);
    const char *before = format(&program->arena, "%s", setlocale(LC_ALL, NULL));
    setlocale(LC_ALL, "C");
#else
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain) return NULL;
    locale_t before = uselocale(plain);
#endif
    fenv_t environment;
    fegetenv(&environment);
    fesetenv(FE_DFL_ENV);
    const char *said = compile_ops(program, request);
    fesetenv(&environment);
#ifdef _WIN32
    setlocale(LC_ALL, before);
    _configthreadlocale(mode);
#else
    uselocale(before);
    freelocale(plain);
#endif
    return said;
}

/* A context that will not let go of the descriptors gets to keep them. */
static void free_program(Program *program) {
    bool is_unused = true;
    while (program->contexts && PySet_Size(program->contexts) > 0) {
        PyObject *capsule = PySet_Pop(program->contexts);
        kspec_context *context = PyCapsule_GetPointer(capsule, CONTEXT_CAPSULE);
        for (int i = 0; i < program->module->ops.count; i++)
            is_unused &= !kspec_unload(context, &program->ops[i]->descriptor);
        Py_DECREF(capsule);
    }
    Py_XDECREF(program->contexts);
    if (is_unused) arena_free(&program->arena);
    free(program);
}

static void free_capsule(PyObject *capsule) {
    free_program(PyCapsule_GetPointer(capsule, PROGRAM_CAPSULE));
}

static bool read_overrides(Arena *arena, PyObject *pairs, Overrides *overrides) {
    for (Py_ssize_t i = 0; i < PyList_Size(pairs); i++) {
        const char *name = NULL, *value = NULL;
        if (!PyArg_ParseTuple(PyList_GetItem(pairs, i), "ss", &name, &value)) return false;
        APPEND(arena, *overrides,
               ((Override){format(arena, "%s", name), format(arena, "%s", value), false}));
    }
    return true;
}

static PyObject *build_program(PyObject *capsule, Program *program, Request *request,
                               PyObject *defines) {
    const char *said = NULL;
    if (!read_overrides(&program->arena, defines, &request->overrides)) return NULL;
    WITHOUT_GIL(said, compile_as_kspecc(program, request));
    if (!said) return PyErr_NoMemory();
    if (!program->module) return raise_named("SpecError", said);
    for (int i = 0; i < request->overrides.count; i++)
        if (!request->overrides.items[i].used)
            return PyErr_Format(PyExc_ValueError, "defines: %s has no constant '%s'", request->path,
                                request->overrides.items[i].name);
    PyObject *description = describe_module(program);
    return description ? Py_BuildValue("ONN", capsule, lenient_text(said), description) : NULL;
}

PyObject *compile_program(PyObject *Py_UNUSED(module), PyObject *arguments) {
    Request request = {0};
    PyObject *defines = NULL;
    if (!PyArg_ParseTuple(arguments, "yy#O!", &request.path, &request.bytes, &request.length,
                          &PyList_Type, &defines))
        return NULL;
    Program *program = calloc(1, sizeof *program);
    if (!program) return PyErr_NoMemory();
    program->contexts = PySet_New(NULL);
    PyObject *capsule =
        program->contexts ? PyCapsule_New(program, PROGRAM_CAPSULE, free_capsule) : NULL;
    if (!capsule) {
        free_program(program);
        return NULL;
    }
    PyObject *result = build_program(capsule, program, &request, defines);
    Py_DECREF(capsule);
    return result;
}
