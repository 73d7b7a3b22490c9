/* An op's plan: the steps of its descriptor, which turn a schedule into launches. Their numbers are
 * formulas, which the runtime works out for its device and arguments. */
#ifndef KSPEC_LAUNCH_PLAN_H
#define KSPEC_LAUNCH_PLAN_H

#include "kernspec/format.h"
#include "schedule/schedule.h"

typedef struct Step {
    kspec_action action;
    const char *name;
    Formulas formulas;
} Step;
typedef LIST(Step) Steps;

/* What a descriptor says of a parameter or a temp. */
typedef struct Listed {
    const char *name;
    kspec_role role;
    Type element;
    int rank;
    bool is_image;
    uint64_t may_alias; /* bits count parameters */
} Listed;

/* What every call of an op works out first. It comes from the checked tree alone. */
typedef struct Checks {
    const Op *op;
    Steps steps;
    Map names; /* -> the Formula that stands for a step's value */
    Map numbers; /* the name of a SIZE, LET or COUNTER -> its position among those, as an int */
    int count; /* of those */
    Map counters; /* the name of a COUNTER -> its place among the steps, as an int */
    const Formula *(*bounds)[MAX_RANK]; /* for each pass: a number or a name */
    LIST(Listed) listed; /* the parameters, then the temps */
} Checks;

/* The Formulas below are the names of steps' values, for `explain`; NULL where there is no step. */

typedef struct BinningPlan {
    const Binning *binning;
    const Formula *method, *exact;
    const char *initializer;
} BinningPlan;

typedef struct SinkPlan {
    const Formula *prepare_groups, *merge_groups;
    const Formula *cells, *fit, *form, *room, *copies, *slices, *by_slabs, *depth,
        *once; /* tables */
    BinningPlan binning; /* histograms */
    const Formula *short_row, *length, *chunks, *counted; /* sorted lists */
    const char *initializer, *sorter; /* the second is for a sort's kernels */
} SinkPlan;

typedef enum Task {
    TASK_PREPARE,
    TASK_VISIT,
    TASK_MERGE,
    TASK_SORT_SHORT_ROWS,
    TASK_COUNT_DIGITS,
    TASK_SUM_DIGITS,
    TASK_SCATTER_DIGITS,
    TASK_COUNT
} Task;

static inline const char *task_name(Task task) {
    static const char *const names[TASK_COUNT] = {
        "prepare_results", "visit_grid", "merge_results", "sort_short_rows",
        "count_digits",    "sum_digits", "scatter_digits"};
    return names[task];
}

typedef struct Run {
    Task task;
    int step; /* its place in the plan */
    int sweep;
    const Formula *runs;
} Run;

/* A member of the kernels' `Given`. */
typedef struct Field {
    const char *type, *name, *value;
} Field;

/* A macro whose value is the same in every launch. */
typedef struct Macro {
    const char *name;
    int64_t value;
} Macro;

typedef struct KernelPlan {
    const Kernel *kernel;
    int first, end; /* its steps */
    const Formula *applies; /* in a launch; NULL if it always does */
    const Formula *points, *flat, *specialized, *run, *rows, *group, *alignment, *narrow, *swar;
    const Formula *ragged_rows, *padded, *downward, *held;
    const Formula *groups, *pieces; /* of sweep 0; of each fused row, or the columns of a strip */
    const Formula *(*stretches)[MAX_RANK][2]; /* of each buffer's axes, back and ahead */
    LIST(Run) runs;
    LIST(Macro) macros;
    SinkPlan *sinks;
    LIST(BinningPlan) binnings;
    Strings parameters; /* of the kernels, after those of the traversal; an array's are one item */
    LIST(Field) fields, images; /* OpenCL keeps images out of structs */
} KernelPlan;

typedef struct ControlPlan {
    const Control *control;
    const Formula *step;
} ControlPlan;

typedef struct Plan {
    const Op *op;
    const Checks *checks;
    Steps steps;
    LIST(KernelPlan *) kernels;
    LIST(ControlPlan) controls;
    unsigned needs;
} Plan;

Checks *plan_checks(Arena *arena, const Op *op);
Plan *plan_launches(Arena *arena, const Checks *checks, Schedule schedule);
/* The place among the checks of the step that gives one end of a binning's range. */
int range_check(Arena *arena, const Checks *checks, const Binning *binning, bool high);
/* As a kspec_scalar. */
int runtime_scalar(Scalar scalar);
/* A step's formulas as the descriptor has them; NULL if it has none. */
const char *step_text(Arena *arena, const Step *step);
const char *action_name(kspec_action action);
void dump_plan(Text *text, const Plan *plan);

#endif
