/* What is true of a pass, whatever is then made of it. */
#ifndef KSPEC_ANALYSE_FACTS_H
#define KSPEC_ANALYSE_FACTS_H

#include "analyse/access.h"
#include "support/text.h"

/* A set of an op's arrays. */
typedef uint64_t ArraySet;
static inline ArraySet set_of(const Array *array) { return (ArraySet)1 << array->index; }

/* The feeds of one reducer, or of one part of it that constant indices select. */
typedef struct Reduction {
    const Array *array;
    const char *label;
    bool folds; /* each feed goes by `pattern`, so no two rows or columns meet by chance */
    Pattern pattern;
    int64_t feeds; /* at one point, at most; INT32_MAX if there is no bound */
    bool is_nested; /* some feed is under a condition or in a loop */
    bool feeds_ones;
    bool is_ragged; /* in its grid; it then folds only if it keeps the first axes */
    bool is_keyed;
    Type key; /* of a keyed feed, or else of a value */
    Range keys; /* that integer keys take */
    const Formula *divisor; /* if each first index is the grid's first variable over this */
} Reduction;

typedef struct Facts {
    const Pass *pass;
    Loops loops;
    Accesses accesses;
    LIST(Reduction) reductions; /* in the order of the op's arrays */

    /* Between passes, these make the graph of producers and consumers. */
    ArraySet read, written;
    ArraySet gathered; /* read or owned elsewhere than in a stream */
    ArraySet viewed; /* used through a view */
    LIST(const Array *) arrays; /* read or stored, in the order of their accesses */

    Variables scalars; /* that the launcher passes in */
    LIST(const Binning *) binnings; /* that it prepares */
    bool uses_grid, uses_sizes;
    bool uses_parity; /* a coordinate's remainder or quotient by 2 */
    bool halves_column;
    bool has_polynomials; /* functions that a CPU works out by a series */
} Facts;

Facts *analyse_pass(Arena *arena, const Pass *pass);
/* Whether the node is the last grid variable over 2. */
bool is_half_column(const Pass *pass, const Expression *node);
/* Whether it reads one array under several borders, or both under a border and at its own point. */
bool has_twin_views(const Facts *facts);
static inline bool commute(const Facts *first, const Facts *second) {
    return !(first->written & (second->read | second->written)) && !(first->read & second->written);
}
bool has_layout(const Pass *pass);
bool uses_images(const Facts *facts);
/* Whether the grid's axis runs over the whole of the array's. */
bool spans(Arena *arena, const Pass *pass, const Array *array, int axis, int grid_axis);
/* Whether the first `rank` bounds are the same formulas. */
bool same_bounds(Arena *arena, const Pass *left, const Pass *right, int rank);
/* Of the kernels' arguments for it, at most. */
int argument_bytes(const Facts *facts);

enum { SPARE_ARGUMENT_BYTES = 1024 - 6 * 32 }; /* that every driver leaves a pass */

bool takes_feed(const Reduction *reduction, const Statement *feed);

void dump_facts(Text *text, const Facts *facts);
const char *offsets_text(Arena *arena, const Pass *pass, Offsets offsets);

#endif
