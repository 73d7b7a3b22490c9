/* Whether a launch fills its tables a patch at a time, and how; see traversal/patches.cl. */
#ifndef KSPEC_LAUNCH_PATCHES_H
#define KSPEC_LAUNCH_PATCHES_H

#include "launch/cuts.h"
#include "schedule/patches.h"

enum { PATCHES_TRAVERSAL = 8, PATCHES_FORM = 3 }; /* as in the skeletons */

/* Defines `$BY_PATCHES`, and amends the variant for it. No group may be larger than `largest`. */
void choose_patches(Builder *builder, int64_t largest);
/* `otherwise` stands for launches that do not go by patches. */
Cut cut_patches(const Cutter *cutter, Cut otherwise);

#endif
