/* Loop tiling. The points of a *tile* run their shared loops together, a *chunk* of steps at a
 * time. What a chunk reads is first staged in *slabs*, from where many points take each element.
 *
 * A tile's columns lie along one axis of the grid. Its rows lie along another, or else are
 * successive steps of an outer loop, which is then *jammed*. The axes that a pass folds become
 * loops. Each point takes the steps of every loop in the spec's order. */
#ifndef KSPEC_SCHEDULE_TILING_H
#define KSPEC_SCHEDULE_TILING_H

#include "analyse/reuse.h"
#include "ir/node.h"
#include "schedule/stages.h"

/* What a slab's elements change with, besides the step. */
typedef enum Side { SIDE_NONE, SIDE_ROW, SIDE_COLUMN, SIDE_COUNT } Side;

typedef struct Slab {
    const char *label;
    const SharedLoop *loop;
    const SteppedRead *read;
    Side side;
    int slides; /* 1 or -1 if a step moves the read as a column does, or as far back */
    bool
        checks_ends; /* it has a border, which a step needs only if its first or last column does */
} Slab;

typedef struct Tiling {
    const Pass *pass; /* with a loop for each folded axis */
    SharedLoops loops;
    const SharedLoop *longest; /* the innermost loop with the most slabs */
    const SharedLoop *jammed; /* may be NULL */
    Numbers axes; /* of the grid, that tell points apart; the columns' is last */
    Numbers folded;
    bool has_grid_rows; /* along the axis before the columns' */
    bool is_uneven; /* each point has its own range, and the group fetches for the long ones */
    bool is_short; /* its loops are, but too many to unroll, so a CPU needs tiles to vectorize */
    bool stages_terms; /* in place of reads */
    bool is_compensated; /* it has a float sum */
    LIST(Slab) slabs;
    int bytes[SIDE_COUNT]; /* of the slabs that do not slide, for one step and one row or column */
    int sliding_bytes;
    int point_bytes; /* of the variables that a point keeps */
    int most_points; /* that a GPU's work-item has the registers for */
    bool may_double; /* that, where a work-item can have 255 */
    int64_t step_cost;
} Tiling;

/* A kernel that does the pass's work in the launches where that pays; NULL if it never would. */
Kernel *schedule_tiled(Scheduler *scheduler, const Op *op, const Facts *facts);
/* One for few points, in which a whole group works out the costly terms of each one's loop, and the
 * point only joins them. NULL if the tiled kernel has no such loop. */
Kernel *schedule_terms(Arena *arena, const Kernel *tiled);
void dump_tiling(Text *text, const Tiling *tiling);

static inline const Variable *column_variable(const Tiling *tiling) {
    return tiling->pass->grid[tiling->axes.items[tiling->axes.count - 1]];
}
/* NULL if a tile has one row. */
static inline const Variable *row_variable(const Tiling *tiling) {
    return tiling->jammed          ? tiling->jammed->loop->variable
           : tiling->has_grid_rows ? tiling->pass->grid[tiling->axes.items[tiling->axes.count - 2]]
                                   : NULL;
}
static inline bool sums_floats(const Array *result) {
    return is_float(result->fed) && result->combine == OP_ADD;
}
/* A device may then add the product without rounding it first. */
static inline bool adds_product(const Array *result, const Expression *value) {
    return sums_floats(result) && same_type(value->type, scalar_type(SCALAR_F32)) &&
           is_operation(value, OP_MULTIPLY);
}

#endif
