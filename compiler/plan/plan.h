/* How each op will run: the steps of its descriptor, and what its kernels are made of.
 *
 * A kernel is a traversal, which walks the grid, and sinks, which take what the body feeds. A pass
 * whose sinks cannot share one traversal has several sweeps; sweep 0 runs last and does the stores.
 */
#ifndef KSPEC_PLAN_PLAN_H
#define KSPEC_PLAN_PLAN_H

#include "ir/ir.h"
#include "kernspec/format.h"
#include "support/map.h"

typedef struct Step {
    kspec_action action;
    const char *name, *formulas;
} Step;
typedef LIST(Step) Steps;

/* Reads of one array whose index on each axis is `scale * grid variable + offset`, with the offset
 * between `low` and `high`. */
typedef struct Window {
    const Array *array;
    const char *label;
    struct WindowAxis {
        int grid_axis;
        int64_t scale, low, high;
    } axes[MAX_RANK];
    bool needs_border;
    bool loaded; /* a GPU loads its rows whole, before the body */
    int before, after; /* words loaded on either side of a block's own */
} Window;

typedef enum SinkKind {
    SINK_WHOLE,
    SINK_ROWS,
    SINK_COLUMNS,
    SINK_HISTOGRAM,
    SINK_TABLE,
    SINK_SCAN,
    SINK_LIST
} SinkKind;

/* The hooks that a skeleton defines. */
enum {
    HOOK_PREPARE = 1,
    HOOK_START = 2,
    HOOK_STEP = 4,
    HOOK_TURN = 8,
    HOOK_FINISH = 16,
    HOOK_MERGE = 32,
    HOOK_SHARES = 64
};

/* Skeletons to print under one prefix, after the lines that set them up. */
typedef struct Instance {
    const char *label;
    Strings settings, skeletons;
} Instance;

typedef struct Sink {
    SinkKind kind;
    const Array *array;
    Instance instance;
    Pattern pattern; /* folds: where the feeds go */
    int64_t feeds; /* at one point, at most; INT32_MAX if there is no bound */
    int sweep, other_sweep; /* the other is for totals or slices; 0 if there is none */
    const char *active; /* when it takes feeds, in OpenCL C; NULL for always */
    unsigned hooks;
    /* The operation that the skeletons use, on values called SELF_<value_name>. */
    const char *value_name;
    Type value;
    const Expression *identity;
    bool serial; /* neighbouring points update the same state */
    const char *given; /* its initializer */
} Sink;

/* A member of the kernels' `Given`. */
typedef struct Field {
    const char *type, *name, *value;
} Field;

typedef struct PassPlan {
    const Pass *pass;
    const char *section;
    LIST(Window *) windows;
    LIST(Sink *) sinks;
    LIST(Instance) binnings;
    Strings common; /* skeletons that the module prints once */
    bool wide[MAX_STREAMS]; /* moved a block at a time */
    bool unrolls, uses_grid, slices, has_panels, has_extra_sweeps;
    bool independent; /* the points of a run may be visited in any order, or at once */
    Strings parameters; /* of the kernels, after those of the traversal */
    LIST(Field) fields, images; /* OpenCL keeps images out of structs */
} PassPlan;

typedef struct OpPlan {
    const Op *op;
    Steps checks, steps;
    Map numbers; /* a SIZE or LET among the checks -> its position, as an int */
    const char *(*bounds)[MAX_RANK]; /* for each pass: a number, or the name of a check's value */
    LIST(PassPlan *) passes;
    kspec_role roles[MAX_PARAMETERS]; /* by array index, as is the next */
    uint64_t may_alias[MAX_PARAMETERS]; /* bits count parameters */
    unsigned needs;
} OpPlan;

OpPlan *plan_op(Arena *arena, const Op *op);

/* As a kspec_scalar. */
int runtime_scalar(Scalar scalar);
/* Whether the constant loops in such a body are worth unrolling. */
bool is_unrolled(Measure measure);
/* The fewest decimal digits that give this value back. */
const char *shortest_decimal(Arena *arena, double value, bool single);

#endif
