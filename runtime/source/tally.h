/* Decides when the values of an op's arguments have earned kernels of their own. A build costs as
 * much as many launches, so values that come once, or too many in turn, share the general kernels.
 */
#ifndef KSPEC_RUNTIME_TALLY_H
#define KSPEC_RUNTIME_TALLY_H

#include <stdbool.h>
#include <stdint.h>

/* Fewer than the variants that a run keeps, so values that earn theirs in turn all keep them. */
enum { MOST_TALLIES = 16 };

typedef struct Tally {
    uint64_t fingerprint; /* of the kernels that it would earn; a clash only earns them sooner */
    uint64_t launches;
} Tally;

typedef struct Tallies {
    Tally items[MOST_TALLIES]; /* the latest first */
    uint64_t dropped; /* variants that had to make room; each one raises the price of the next */
} Tallies;

/* Counts a launch whose largest array has so many elements, and says whether that was enough. */
bool kspec_tally_launch(Tallies *tallies, uint64_t fingerprint, uint64_t elements, bool on_gpu);

#endif
