/* One call of kspec: its command line, its spec and its device. */
#ifndef KSPEC_WORKBENCH_WORKBENCH_H
#define KSPEC_WORKBENCH_WORKBENCH_H

#include "check/check.h"
#include "workbench/trial/host_array.h"

/* As the exit status. A fault is in the spec or shows when it runs; a misuse is in the command line
 * or in a file that it names. */
typedef enum Result { RESULT_SUCCESS, RESULT_FAULT, RESULT_MISUSE } Result;

/* `name=value` */
typedef struct Setting {
    const char *name, *value;
} Setting;

typedef struct Options {
    const char *spec, *op, *device;
    Overrides overrides;
    LIST(Setting) settings;
    kspec_launch launch; /* an extern op's global and local sizes */
    bool takes_global; /* the command can launch an extern op */
    double seconds; /* 0 for the command's default */
    bool json, write;
} Options;

typedef struct Workbench {
    Arena *arena;
    Options options;
    const Source *source;
    const Module *module;
    kspec_context *context;
    Result result;
} Workbench;

/* Prints an error, and returns false. */
bool complain(Workbench *workbench, Result result, const char *pattern, ...) PRINTF_LIKE(3);
/* True for KSPEC_OK; otherwise fails with the runtime's message. */
bool succeeded(Workbench *workbench, kspec_status status);
bool open_device(Workbench *workbench, kspec_context **context);
/* Of the kernels that the context runs. */
Family family_of(const kspec_context *context);
/* As in `layout gpu(...)`. */
const char *family_word(Family family);

const char *bytes_text(Arena *arena, double bytes);
const char *seconds_text(Arena *arena, double seconds);

#endif
