/* What the planner's files share. The planner writes formulas, not numbers: the runtime works them
 * out for its device and arguments. Its own names start with `$`. */
#ifndef KSPEC_PLAN_PLANNER_H
#define KSPEC_PLAN_PLANNER_H

#include "ir/node.h"
#include "plan/plan.h"
#include "support/text.h"

enum {
    CPU_SHORT_RUN = 16, /* for points that take long, or whose reads cross rows */
    UNROLLED_COST = 3000, /* of one point, at most */
    BLOCK_COST = 8000 /* of the unrolled code of one step */
};

/* As in the skeletons. */
typedef enum Traversal {
    TRAVERSAL_TILES,
    TRAVERSAL_CHUNKS,
    TRAVERSAL_PANELS,
    TRAVERSAL_ROWS
} Traversal;

typedef struct Sweep {
    Traversal traversal; /* a GPU's */
    const char *suffix; /* of its formulas' names */
    bool totals; /* it leaves the totals from which sweep `leader` starts */
    int leader;
    bool scans; /* panels: each work-item has all rows of its columns, in order */
    const Sink *sliced;
    int order[MAX_RANK]; /* panels: the outer axes, slowest first */
    int stack_axes; /* panels: how many of them tell stacks apart; -1 if any number will do */
    const char *runs; /* in a step */
    const char *cut, *steps, *low, *high; /* arguments of the traversal */
} Sweep;

typedef struct Planner {
    Arena *arena;
    OpPlan *op;
    Steps *steps; /* being written */

    /* The current pass. */
    const char *unless; /* a formula for when a joined pass does its work; may be NULL */
    int phase; /* being surveyed */
    PassPlan *plan;
    const Pass *pass;
    const char *const *bounds;
    Strings extents; /* the bounds, or one long row if the arrays are dense */
    Arrays gathered, viewed; /* read at computed indices; those and the streams' arrays */
    Measure measure; /* with steady loops at a typical length */
    Variables scalars;
    const char *work; /* a formula for the cost with steady loops unrolled */
    Expressions held_reads; /* hooks make them, so they are in no window */
    int64_t border_cost; /* at one point of the rim */
    int64_t inner_border_cost; /* the part of that which no point is spared */
    int held_bytes; /* for each column */
    LIST(const Binning *) binnings;
    bool uses_sizes, flattens, interpolates;
    bool crosses; /* along a row of the grid, some read goes down its array */
    bool reads_far, transposes; /* some read is in no window; some window is transposed */
    LIST(Sweep) sweeps;
    int run[FAMILY_COUNT], rows, runs; /* the last two are a GPU's, with tiles */
    int points; /* that a GPU can afford in a step */
    int run_bytes, stored_bytes; /* loaded and stored for a run */
    int block_bytes; /* loaded and stored for the items that a layout asks for */
    int staged_rows; /* in place of `rows`, at odd addresses; may be 0 */
    int twin_run; /* the shortest whose halves are whole words */
    Steps arguments;
    Map parameter_names;
    const char *last_label; /* of a parameter */
    int argument_bytes;
} Planner;

/* steps.c. `let` and `define` return the name. */
void add_step(Planner *planner, kspec_action action, const char *name, const char *pattern, ...)
    PRINTF_LIKE(4);
const char *let(Planner *planner, const char *name, const char *pattern, ...) PRINTF_LIKE(3);
const char *by_family(Planner *planner, const char *gpu, const char *cpu);
const char *number(Planner *planner, int64_t value);
const char *product(Planner *planner, Strings factors);
const char *all_of(Planner *planner, Strings conditions);
/* Either may be NULL. */
const char *larger(Planner *planner, const char *left, const char *right);
/* "a, b, c, d", with `filler` before the given ones. */
const char *four(Planner *planner, Strings last, const char *filler);
const char *own_name(Planner *planner, const char *label, const char *word);
/* These add a kernel parameter, and return its name. */
const char *pass_numbers(Planner *planner, const char *label, const char *word, bool vector,
                         const char *formulas);
const char *pass_buffer(Planner *planner, const char *label, const char *word, const char *type,
                        const char *buffer);
const char *pass_scratch(Planner *planner, const char *label, const char *word, const char *type,
                         const char *bytes);
/* An initializer of a View. */
const char *pass_view(Planner *planner, const Array *array, bool gathered);

void add_setting(Planner *planner, Instance *instance, const char *pattern, ...) PRINTF_LIKE(3);
void add_skeletons(Planner *planner, Strings *list, const char *names);

/* formula.c */
const char *formula_text(Planner *planner, const Expression *formula);
const char *integer_text(Planner *planner, Wide value);

/* binning.c */
void check_binning_at_launch(Planner *planner, const Binning *binning);
/* Sets an instance up to bin, and returns an initializer of its SELF_Bins. */
const char *bind_binning(Planner *planner, const Binning *binning, Instance *instance);

/* steady.c */
void find_steady_loops(Planner *planner);
/* Fails unless the launch alone bounds the node. With `keep`, the reach may be used. */
bool steady_reach(Planner *planner, const Expression *node, bool keep, Reach *reach);
/* Names the loops' ends, and `$near`: whether reaches can be trusted. */
void name_steady_values(Planner *planner);
void define_fixed(Planner *planner, Strings conditions);
/* Up to `runs`, as many as `cost` pays for once the steady loops are unrolled. */
const char *affordable(Planner *planner, int runs, int cost);
const char *when_fixed(Planner *planner, const char *fixed, const char *otherwise);

/* survey.c, ranges.c, holds.c, windows.c, reach.c */
void survey_pass(Planner *planner);
void find_sinks(Planner *planner);
void add_variable(Arena *arena, Variables *list, Variable *variable);
void bound_variables(Arena *arena, Block body);
void find_holds(Planner *planner);
/* Works out how far steady loops stretch the windows, and whether the launch is FIXED. */
void stretch_windows(Planner *planner);
void find_window(Planner *planner, Expression *read);
void stretch_window(Planner *planner, Window *window, int axis, Reach reach);
/* With its stretch, if it has one. */
Reach whole_reach(Planner *planner, struct WindowAxis axis);
bool follows_columns(const Planner *planner, const Window *window);
void choose_loaded_windows(Planner *planner);
/* The part of a grid axis where no window leaves its array. */
void inner_bounds(Planner *planner, int grid_axis, const char **low, const char **high);

/* sweeps.c, blocks.c, variant.c, alignment.c, geometry.c */
void assign_sweeps(Planner *planner);
Traversal cpu_traversal(const Planner *planner, const Sweep *sweep);

void choose_blocks(Planner *planner);
void find_twins(Planner *planner);
int runs_for(const Planner *planner, const Sweep *sweep);
void define_variant(Planner *planner);
void define_alignments(Planner *planner);
void define_skews(Planner *planner, const char *first_row);
void define_staging(Planner *planner);
void lay_out_sweep(Planner *planner, Sweep *sweep);
const char *name_in(Planner *planner, const Sweep *sweep, const char *word);
const char *sweep_name(Planner *planner, int sweep, const char *word);

/* Each kind of sink, in folds.c, tables.c and ordered.c. */
typedef struct SinkPlanner {
    /* Before the geometry: skeletons, settings, and formulas that the geometry needs. */
    void (*describe)(Planner *planner, Sink *sink);
    /* After it: scratch and arguments. Returns the groups that its first and last kernels need. */
    void (*bind)(Planner *planner, Sink *sink, const char **prepare_groups,
                 const char **merge_groups);
} SinkPlanner;

const SinkPlanner *fold_planner(void);
const SinkPlanner *table_planner(void);
const SinkPlanner *ordered_planner(void);
const SinkPlanner *column_scan_planner(void);
void describe_total(Planner *planner, Sink *sink, Type value);
void describe_tally(Planner *planner, Sink *sink, Type value);
bool may_be_sliced(const Sink *sink);
const char *group_for_tables(Planner *planner, const char *group);
/* Bytes of the group's exchange that each work-item needs for this sink. */
int exchange_bytes(const Sink *sink, int run, int runs);

static inline bool is_table(const Sink *sink) { return TABLE_SINKS >> sink->kind & 1; }
static inline bool is_banded(const Sweep *sweep) { return sweep->sliced && sweep->sliced->band; }
static inline bool is_ordered(const Sink *sink) { return ORDERED_SINKS >> sink->kind & 1; }
static inline bool needs_panels(const Sink *sink) { return PANEL_SINKS >> sink->kind & 1; }

/* channels.c. The first needs a survey, which the second makes stale. */
bool ends_in_channels(const Planner *planner);
void trade_last_axes(const Planner *planner);

/* bands.c */
void find_band(Planner *planner, Sink *sink, Block feeds);
/* Names `$band`, `$layer` and `$layers`. Returns a formula for the launches that use them: those
 * with at most `most` cells in a layer. */
const char *measure_bands(Planner *planner, const Sink *sink, const char *cells, const char *most);
/* Formulas for the cells of a slice, and for its share of the groups. A CPU's traversals rely on
 * that being one. */
const char *room_for_bands(Planner *planner);
const char *groups_for_bands(Planner *planner, const char *slices, const char *groups);

/* joins.c, held_temp.c. The first two look at the passes from number `index` on. */
int chain_length(Planner *planner, int index);
const Array *temp_to_hold(Planner *planner, int index);
void join_passes(Arena *arena, const Op *op, PassPlan *plan);
/* After the survey. False if the temp is read in a way that cannot be held. */
bool hold_temp(Planner *planner);
/* Up to `run`, as many columns of it as a CPU can hold. */
const char *run_for_temp(Planner *planner, int run);
/* A formula for the launches that hold it; NULL if all do. */
const char *when_temp_is_held(Planner *planner);

/* Plans the pass of this number, and any that join it. Returns how many it planned. */
int plan_passes(Arena *arena, OpPlan *op, int index);

#endif
