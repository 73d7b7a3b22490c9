/* How an index moves with one grid variable: at the same pace, faster or at half of it. */
#ifndef KSPEC_ANALYSE_MOTION_H
#define KSPEC_ANALYSE_MOTION_H

#include "analyse/access.h"

/* The index is the variable shifted left by `level`, plus an offset. At a level of -1, as in
 * `(y + 1) / 2`, the offset may depend on whether the variable is even. */
typedef struct Motion {
    int level;
    Offsets offsets;
    Expression *by_parity[2]; /* the offset; NULL for a stream */
} Motion;

/* False unless that axis of the access moves so, at a level from -1 to 2. */
bool find_motion(Arena *arena, const Access *access, int axis, int grid_axis, Motion *motion);

#endif
