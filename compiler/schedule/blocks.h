/* Chooses how many points a GPU's work-item handles at a time. It wants 16-byte accesses and enough
 * of them in flight, within its registers. */
#ifndef KSPEC_SCHEDULE_BLOCKS_H
#define KSPEC_SCHEDULE_BLOCKS_H

#include "schedule/kernel.h"

void choose_gpu_block(Kernel *kernel);
/* Once the kernel has a stage for pairs. */
void widen_for_pairs(Kernel *kernel);

/* Whether the spec's layout sets the block. */
bool has_given_block(const Kernel *kernel);
/* Whether the channels of a point, or the spec's layout, fix the block's rows. */
bool has_fixed_rows(const Kernel *kernel);
/* Whether a launch may shorten the block's runs, to suit the length of its rows. */
bool may_shorten_runs(const Kernel *kernel);
/* Whether a group may keep a whole row in its registers. */
bool may_hold_rows(const Kernel *kernel);

#endif
