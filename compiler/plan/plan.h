/* How each op will run: the steps of its descriptor, and what its kernels are made of.
 *
 * A kernel is a traversal, which walks the grid, and sinks, which take what the body feeds. A pass
 * whose sinks cannot share one traversal has several sweeps; sweep 0 runs last and does the stores.
 * Passes that are joined into one (see joins.c) are its phases.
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

/* Formulas for the least and the greatest value of something. */
typedef struct Reach {
    const char *low, *high;
} Reach;

typedef struct SteadyLoop {
    const Variable *counter;
    Reach reach, formulas; /* the names of its ends, and what they name */
    Range range;
} SteadyLoop;

/* Reads of one array whose index on each axis is `scale * grid variable + offset`, with the offset
 * between `low` and `high`. Steady loops stretch that by amounts known at launch, which the kernels
 * get as the macros `back` and `ahead`. */
typedef struct Window {
    const Array *array;
    const char *label;
    struct WindowAxis {
        int grid_axis;
        int64_t scale, low, high;
        Reach stretched; /* these are NULL without steady loops */
        const char *back, *ahead;
    } axes[MAX_RANK];
    bool needs_border, stretches;
    bool transposed; /* the array's rows run down the grid's */
    bool loaded; /* a GPU loads its rows whole, before the body */
    const char *before, *after; /* words loaded on either side of a block's own */
    const char *skew;
    unsigned phases; /* that read it, as bits */
} Window;

/* A value that is worked out once for a column or a row, or a `let` that such a value needs. */
typedef struct Held {
    const Expression *node;
    const Statement *let;
    const Expression *bilinear; /* whose position `node` is */
    const char *label;
    bool by_column;
} Held;
typedef LIST(Held) HeldValues;

typedef struct Hold {
    HeldValues values;
    bool reads[MAX_STREAMS];
} Hold;

typedef struct Phase {
    const Pass *pass;
    Hold column_hold, row_hold;
} Phase;

typedef enum SinkKind {
    SINK_WHOLE,
    SINK_ROWS,
    SINK_COLUMNS,
    SINK_HISTOGRAM,
    SINK_TABLE,
    SINK_SCAN,
    SINK_COLUMN_SCAN,
    SINK_LIST
} SinkKind;

/* Sets of sink kinds. */
enum {
    TABLE_SINKS = 1 << SINK_HISTOGRAM | 1 << SINK_TABLE,
    ORDERED_SINKS = 1 << SINK_SCAN | 1 << SINK_LIST,
    PANEL_SINKS = 1 << SINK_ROWS | 1 << SINK_COLUMNS | 1 << SINK_COLUMN_SCAN
};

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
    Pattern pattern; /* folds: where the feeds go; column scans: the axes that they keep apart */
    int64_t feeds; /* at one point, at most; INT32_MAX if there is no bound */
    int phase;
    int sweep, other_sweep; /* the other is for totals or slices; 0 if there is none */
    const char *active; /* when it takes feeds, in OpenCL C; NULL for always */
    unsigned hooks;
    /* The operation that the skeletons use, on values called SELF_<value_name>. */
    const char *value_name;
    Type value;
    const Expression *identity;
    bool serial; /* neighbouring points update the same state */
    bool counts; /* a table of 32-bit sums that is only ever fed 1 */
    bool queues; /* on a CPU; see common/queue.cl */
    bool is_nested; /* some feed is under a condition or in a loop; see fold/nested.cl */
    const char *band; /* see bands.c; NULL if it has none */
    const char *given; /* its initializer */
} Sink;

/* A member of the kernels' `Given`. */
typedef struct Field {
    const char *type, *name, *value;
} Field;

typedef struct PassPlan {
    const Pass *pass; /* with the streams and the bodies of all phases */
    int first, phase_count; /* among the op's passes */
    Phase *phases;
    const Array *temp; /* that the first of two phases makes, and that is held */
    Window *temp_window;
    const char *section;
    LIST(Window *) windows;
    LIST(SteadyLoop) loops;
    Variables fixed; /* those that steady loops depend on */
    bool fixes; /* it has FIXED variants, in which these are constants */
    HeldValues held;
    bool holds_columns, holds_rows;
    bool even; /* it takes a coordinate's parity or half, so a GPU's blocks start at even ones */
    bool pairs; /* it halves the column, so a CPU takes two at a time */
    Block twin_body; /* for two points at once, if they can share words; see twins.h */
    LIST(Sink *) sinks;
    LIST(Instance) binnings;
    Strings common; /* skeletons that the module prints once */
    bool wide[MAX_STREAMS]; /* moved a block at a time */
    const Window *sources[MAX_STREAMS]; /* or else taken from a window's block; may be NULL */
    const char *skews[MAX_STREAMS]; /* see SKEW in common/words.cl; NULL if unknown */
    bool trades_axes; /* see channels.c */
    bool has_bands; /* one of its tables does; see bands.c */
    bool unrolls, uses_grid, slices, has_extra_sweeps;
    bool only_tiles, has_panels, has_rows; /* among its sweeps */
    bool moves_short_lanes; /* of less than a word, so blocks may lie at odd addresses */
    bool leaves_partials; /* its layout asks that of tables */
    bool takes_steps; /* a GPU walks some sweep in chunks or panels */
    bool rolls; /* a GPU takes the rows of a block one at a time, in a loop */
    bool stages; /* it has STAGED variants; see common/stage.cl */
    bool prefetches; /* a CPU asks for its streams a few runs ahead */
    bool has_polynomials; /* functions that a skeleton writes out */
    bool serial; /* some sink is, and has no queue */
    bool independent; /* it has no private arrays or images */
    Strings parameters; /* of the kernels, after those of the traversal; an array's are one item */
    LIST(Field) fields, images; /* OpenCL keeps images out of structs */
} PassPlan;

typedef LIST(PassPlan *) PassPlans;

/* What a descriptor says of a parameter or a temp. */
typedef struct Listed {
    const char *name;
    kspec_role role;
    Type element;
    int rank;
    bool is_image;
    uint64_t may_alias; /* bits count parameters */
} Listed;

typedef struct OpPlan {
    const Op *op;
    Steps checks, steps;
    Map numbers; /* a SIZE or LET among the checks -> its position, as an int */
    const char *(*bounds)[MAX_RANK]; /* for each pass: a number, or the name of a check's value */
    PassPlans passes; /* one for each section of the steps */
    LIST(Listed) listed; /* the parameters, then the temps */
    unsigned needs;
} OpPlan;

OpPlan *plan_op(Arena *arena, const Op *op);

static inline bool is_chain(const PassPlan *plan) { return plan->phase_count > 1 && !plan->temp; }
static inline bool joins_feeds(const Sink *sink) {
    return sink->kind <= SINK_COLUMNS && sink->is_nested && !sink->serial;
}
/* "pass 2", or "passes 2 to 4". */
const char *passes_text(Arena *arena, const PassPlan *plan);
bool has_sink(const PassPlan *plan, unsigned kinds);
/* As a kspec_scalar. */
int runtime_scalar(Scalar scalar);
/* Whether the constant loops in such a body are worth unrolling. */
bool is_unrolled(Measure measure);
bool runs_along_rows(const Pass *pass, const Stream *stream);
/* Whether twins can be read from its words. */
bool has_twins(const Window *window);
bool halves_column(const Pass *pass, const Expression *node);
void add_once(Arena *arena, Strings *list, const char *item);
/* Whether kernels get the variable as an argument. */
bool is_passed_in(const Variable *variable);
/* The fewest decimal digits that give this value back. */
const char *shortest_decimal(Arena *arena, double value, bool single);

#endif
