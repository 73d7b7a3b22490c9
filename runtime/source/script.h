/* An op's steps, with their formulas compiled to instructions over numbered slots. A script is made
 * once and holds the values of its latest launch, so launching allocates nothing. */
#ifndef KSPEC_RUNTIME_SCRIPT_H
#define KSPEC_RUNTIME_SCRIPT_H

#include "error.h"
#include "kernspec/descriptor.h"
#include "number.h"

enum { MAX_FORMULAS = 5, MAX_PARAMETERS = KSPEC_MOST_PARAMETERS };

/* The first slots are the runtime's to set; then each parameter has a row of them. */
enum {
    SLOT_CPU,
    SLOT_UNITS,
    SLOT_GROUP_LIMIT,
    SLOT_LOCAL_MEMORY,
    SLOT_NVIDIA,
    SLOT_SPECIALIZE,
    DEVICE_SLOTS
};
enum {
    SLOT_VALUE,
    SLOT_OFFSET,
    SLOT_ADDRESS,
    SLOT_DENSE,
    SLOT_SHAPE,
    SLOT_PITCH = SLOT_SHAPE + 4,
    PARAMETER_SLOTS = SLOT_PITCH + 4
};

typedef struct Instruction {
    Operator operation;
    int result, operands[3];
} Instruction;

typedef struct Step {
    const kspec_step *source;
    int end; /* its instructions stop here, and start where the last step's stopped */
    int slots[MAX_FORMULAS], slot_count;
    int result; /* edges: the slot that says whether every guess is right */
    int parameter, other; /* the one that it names, or -1; a swap's second */
    const struct Step *buffer; /* the SCRATCH, EDGES or COUNTER that an argument or a loop names */
    const struct Step *section; /* of the plan that it is in */
    const struct Step *replacement; /* define, argument: a later one of the same name and section */
    int position; /* define, argument: among those of its section */
    cl_mem memory; /* scratch, edges: for the current launch */
    size_t leased; /* scratch in a plan with controls: the bytes of that */
    struct Step *loop, *partner; /* the innermost LOOP around it; a LOOP's REPEAT */
    bool has_loops, has_swaps; /* loop: directly inside it */
    bool is_read; /* counter: by some formula */
    uint64_t epoch; /* after a control: the script's, when the steps up to the next were resolved */
    struct Kernel *kernel; /* run: from the latest launch */
} Step;

typedef struct Script {
    const kspec_op *op;
    Step *steps;
    int check_count, step_count; /* the checks come first */
    Instruction *instructions;
    int instruction_count;
    Number *slots;
    int slot_count;
    bool has_controls;
    uint64_t epoch; /* rises when a turn or a swap changes what the plan's formulas read */
} Script;

/* A script that failed to compile still needs `kspec_script_free`. */
kspec_status kspec_script_compile(Script *script, const kspec_op *op, bool with_plan);
void kspec_script_free(Script *script);

/* formula.c: compiles the formulas of the step after the last. */
bool kspec_compile_formulas(Script *script, Step *step);
int kspec_find_parameter(const kspec_op *op, const char *name, size_t length);

static inline bool is_control(const Step *step) { return step->source->action >= KSPEC_LOOP; }
static inline Number step_value(const Script *script, const Step *step, int index) {
    return script->slots[step->slots[index]];
}
static inline int64_t step_integer(const Script *script, const Step *step, int index) {
    return step_value(script, step, index).integer;
}
/* As references and tools see it. */
static inline kspec_number published_value(const Script *script, const Step *step, int index) {
    Number value = step_value(script, step, index);
    return (kspec_number){value.kind == NUMBER_REAL ? 0 : value.integer, kspec_number_real(value)};
}

#endif
