#include "tally.h"

#include <string.h>

enum {
    PRICE = 16, /* in launches */
    CPU_ELEMENTS = 1 << 22, /* count as one more launch */
    GPU_ELEMENTS = 1 << 26,
};

bool kspec_tally_launch(Tallies *tallies, uint64_t fingerprint, uint64_t elements, bool on_gpu) {
    Tally *items = tallies->items;
    size_t at = 0;
    while (at + 1 < MOST_TALLIES && items[at].fingerprint != fingerprint) at++;
    uint64_t launches = items[at].fingerprint == fingerprint ? items[at].launches : 0;
    launches += 1 + elements / (on_gpu ? GPU_ELEMENTS : CPU_ELEMENTS);
    bool earned = launches >= PRICE * (1 + tallies->dropped);
    memmove(items + 1, items, at * sizeof *items);
    items[0] = (Tally){fingerprint, earned ? 0 : launches};
    return earned;
}
