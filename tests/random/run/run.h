/* Puts one spec through the compiler, the C reference and both kernel families. */
#ifndef KSPEC_RANDOM_RUN_H
#define KSPEC_RANDOM_RUN_H

#include "generate/generator.h"
#include "model/machine.h"
#include "run/program.h"

#include <kernspec/descriptor.h>

enum { REFERENCE = 1, CPU_FAMILY = 2, GPU_FAMILY = 4 };

typedef struct Options {
    const char *kspecc, *cc, *include, *device, *keep, *excuse;
    uint64_t first, end;
    int jobs, points, seconds, targets;
    Theme theme; /* if there is one, other seeds are skipped */
    bool shrinks, once;
} Options;

typedef enum Verdict {
    PASSED,
    NOT_RUN, /* the device lacks something, or none of the inputs had a fixed result */
    REFUSED,
    BAD_CODE, /* generated code does not compile */
    WRONG,
    NOISY, /* the driver printed something, as a simulator does for a race or a bad access */
    CRASHED,
    VERDICT_COUNT
} Verdict;

typedef struct Outcome {
    Verdict verdict;
    int target, launches;
    char message[MESSAGE_SIZE];
} Outcome;

/* Sizes, inputs and the results that they must give. */
typedef struct Trial {
    Spec *spec;
    Spec arena; /* owns the memory */
    Machine machine;
    Lane *before[MOST_ITEMS]; /* each array as the op finds it */
} Trial;

/* inputs.c. False if it found no inputs with a fixed result; the arena is to be freed anyway. */
bool prepare_trial(Trial *trial, int round, int most_points);

/* launch.c. With no context it runs the reference. */
void launch_trial(Trial *trial, const kspec_op *op, kspec_context *context, Outcome *outcome);

/* check.c */
__attribute__((format(printf, 3, 4))) void decide(Outcome *outcome, Verdict verdict,
                                                  const char *format, ...);
/* Works in the current folder, and opens `*device` when it first needs it. */
void check_spec(Spec *spec, const Options *options, kspec_context **device, Outcome *outcome);
void remove_work_files(void);

/* shrink.c. Leaves the smallest failing spec that it finds in the current folder. */
void shrink_spec(Spec *spec, const Options *options, Outcome *outcome);

/* workers.c */
/* True if no seed failed and at least one passed. */
bool run_seeds(const Options *options);

#endif
