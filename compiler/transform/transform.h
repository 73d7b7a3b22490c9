/* Rewrites from tree to tree, a file each. None changes the tree that it is given, or a result but
 * for the rounding of float sums. */
#ifndef KSPEC_TRANSFORM_TRANSFORM_H
#define KSPEC_TRANSFORM_TRANSFORM_H

#include "analyse/facts.h"
#include "support/map.h"

/* ---- Of a phase's passes, before they are scheduled */

/* Takes indices that are clamped by hand as reads under a border. */
Passes find_borders(Arena *arena, Passes passes);
/* Makes a loop of the axes that a pass folds, if they are constant and short. */
Passes loop_short_folds(Arena *arena, Passes passes);
/* Writes out the constant loops whose reads then form windows. */
Passes write_out_loops(Arena *arena, Passes passes);
/* Computes a temp that is read only at its own point where it is used, unless it is `kept`. */
Passes inline_temps(Arena *arena, Passes passes, ArraySet kept);
/* Puts the passes that could be fused next to each other, where no result depends on their order.
 */
Passes adjoin_passes(Arena *arena, Passes passes);
/* Makes one pass of neighbours that each have a single point. */
Passes join_single_points(Arena *arena, Passes passes);
/* Gives the integer `var`s, and all that depends on them, the ranges that they really take. */
Passes narrow_ranges(Arena *arena, Passes passes);

/* ---- Of one pass or body, where the schedule asks for them */

/* Without the statements and the streams that lead to no store or feed. */
Pass *remove_dead_code(Arena *arena, const Pass *pass);
/* With the streams that it has in its present grid. It must store none so far. */
Pass *find_streams(Arena *arena, const Pass *pass);
/* Whether a variable can take the place of a cell of that fold. */
bool has_loop_form(const Array *array);
/* The axes, as bits, that `folds_as_loops` would take from the grid; 0 if it does not apply. */
unsigned folded_axes(const Facts *facts);
/* Of any reducer, at one point. */
int64_t most_feeds(const Facts *facts);
/* With a point for each cell of its results. It adds floats without compensation. */
Pass *folds_as_loops(Arena *arena, const Facts *facts);
/* With arrays such as `u8[h, w, 3]` taken as arrays of vectors, which have the same index among the
 * op's. That is right only while their channels lie densely. NULL if it has no such array. */
const Pass *channels_as_lanes(Arena *arena, const Facts *facts);
/* For launches in which the size that bounds its last axis has this value. NULL unless that axis
 * could count a picture's channels. */
const Pass *with_channels(Arena *arena, const Facts *facts, int channels);
/* With a point for every four of a row, and its arrays taken as vectors along that. It is right
 * only if the grid's rows have whole quads. NULL if it would gain nothing. */
const Pass *columns_as_lanes(Arena *arena, const Facts *facts);
/* With the last two axes of its grid exchanged. */
Pass *interchange_axes(Arena *arena, const Pass *pass);
/* With the elements that a loop has just stored in an owned line read from variables. */
Block carry_recurrences(Arena *arena, Block body);
/* With each `?:`, `&&` and `||` whose choices are safe and cheap made eager. */
Block make_selects_eager(Arena *arena, Block body);
/* With `u8(rint(v))` as one conversion that carries the rounding. */
Block fuse_roundings(Arena *arena, Block body);
/* With cheaper operations for divisions by constants. Unless `pass` is NULL, neighbours in its rows
 * share the half of their column. */
Block reduce_strength(Arena *arena, const Pass *pass, Block body);
/* With the indices that a CPU works out in a loop of their own marked and counted. */
Block mark_early_indices(Arena *arena, Block body, int *count);
/* With the constant loops marked as `constant` says, and those in `loops`, which may be NULL, to be
 * unrolled in a specialized variant. */
Block mark_unrolling(Arena *arena, Block body, Unrolling constant, const Loops *loops);

enum { PLAIN_ADDITIONS = 64 }; /* in a row, of a float sum */
enum { UNROLLED_COST = 3000 }; /* of one point or function, at most */
static inline bool is_unrolled(Measure measure) { return measure.cost <= UNROLLED_COST; }

#endif
