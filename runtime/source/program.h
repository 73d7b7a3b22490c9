/* What a context keeps for each op: its script, and the variants of its kernels built so far.
 * All of it is under the context's lock, which is let go while the driver builds. */
#ifndef KSPEC_RUNTIME_PROGRAM_H
#define KSPEC_RUNTIME_PROGRAM_H

#include "context.h"
#include "resolve.h"
#include "tally.h"

/* The last value given to one argument of a kernel. */
typedef struct Setting {
    bool is_set;
    cl_long numbers[4];
} Setting;

typedef struct Kernel {
    struct Program *program;
    const char *name;
    cl_kernel handle;
    size_t group_limit;
    cl_ulong local_memory;
    Setting *settings;
    bool signature_agrees; /* of an extern op, once checked */
    struct Kernel *next;
} Kernel;

typedef struct Program {
    const Step *section, *run; /* the run is the one for which it was built */
    bool is_building; /* until then, `handle` and `kernels` are the building thread's alone */
    uint64_t last_use;
    cl_program handle;
    Kernel *kernels;
    struct Program *next;
    int define_count;
    int64_t defines[];
} Program;

typedef struct Loaded {
    Script script;
    Limits limits; /* the device's, less what its kernels turned out to need */
    Program *programs;
    uint64_t uses; /* the clock of `last_use` */
    bool can_specialize; /* its plan reads `$specialize` */
    Tallies tallies;
    kspec_array *views;
    Number *planned; /* the inputs for which the plan stands resolved and built, if `is_planned` */
    bool is_planned;
    bool is_taken; /* by a launch with controls; another launch then loads the op again */
    kspec_timing timing, *op_timing; /* the latter is that of the op's first load */
    struct Loaded *next;
} Loaded;

kspec_status kspec_load(kspec_context *context, const kspec_op *op, Loaded **loaded);
/* The variant that the resolved script asks for, or NULL if there is none yet. */
Program *kspec_find_variant(const Loaded *loaded, const Step *run);
/* These give that variant's kernel, and an extern op's one kernel. They give NULL if they had to
 * let go of the lock for a build: the script may then hold another launch's values. */
kspec_status kspec_find_kernel(kspec_context *context, Loaded *loaded, Step *run, Kernel **kernel);
kspec_status kspec_find_extern_kernel(kspec_context *context, Loaded *loaded, Kernel **kernel);
void kspec_loaded_free(Loaded *first);

/* Whether `step` is a define or an argument, as `action` says, that still stands at `run`. */
static inline bool stands_at(const Step *step, kspec_action action, const Step *run) {
    return step->source->action == action && (!step->replacement || step->replacement > run);
}

static inline bool is_active_run(const Script *script, const Step *step) {
    if (step->source->action != KSPEC_RUN) return false;
    for (const Step *loop = step->loop; loop; loop = loop->loop)
        if (step_integer(script, loop, 0) >= step_integer(script, loop, 1)) return false;
    return step_integer(script, step, 0) > 0;
}

#endif
