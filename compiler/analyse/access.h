/* The access analysis: which elements of the op's arrays a pass touches, as a function of its grid
 * variables and its loop counters. Every decision about memory starts from these. */
#ifndef KSPEC_ANALYSE_ACCESS_H
#define KSPEC_ANALYSE_ACCESS_H

#include "analyse/loops.h"

/* What a value changes with, as bits. Bit k is grid axis k. */
enum { ON_GRID = (1 << MAX_RANK) - 1, ON_LOOP = 1 << MAX_RANK, ON_STATE = ON_LOOP << 1 };

/* `scale * grid variable + offset`. The offset lies between `low` and `high`, or else, where loops
 * that the launch bounds move it, within `stretch`. */
typedef struct Offsets {
    int grid_axis; /* FIXED_AXIS, with a scale of 0, if no grid variable moves it */
    int64_t scale, low, high;
    Interval stretch; /* NULL at both ends if there is none */
} Offsets;

typedef enum IndexKind {
    INDEX_AFFINE, /* `offsets` describes it */
    INDEX_QUOTIENT, /* a grid variable over `divisor` */
    INDEX_COMPUTED
} IndexKind;

typedef struct Index {
    IndexKind kind;
    unsigned depends;
    Offsets offsets;
    Expression *offset; /* affine: the index less its multiple of the grid variable */
    Variables parameters; /* that the stretch depends on */
    const Formula *divisor;
} Index;

typedef enum AccessKind {
    ACCESS_STREAM, /* at the pass's own point */
    ACCESS_READ,
    ACCESS_LOOKUP, /* by `search`, `bilinear` or `sample` */
    ACCESS_OWNED, /* in a line or a block that is the point's alone */
    ACCESS_FEED
} AccessKind;

typedef struct Access {
    AccessKind kind;
    const Array *array;
    bool reads, writes;
    const Stream *stream;
    const Expression *node; /* read, lookup, owned */
    const Statement *feed;
    int64_t repeats; /* at one point, in constant loops; saturates */
    bool in_open_loop;
    Index *indices; /* one for each axis of the array */
} Access;
typedef LIST(Access) Accesses;

/* The streams come first, in their order, and then the others in the body's. */
Accesses analyse_accesses(Arena *arena, const Pass *pass, const Loops *loops);
Index analyse_index(Arena *arena, const Loops *loops, Expression *node);
Access analyse_read(Arena *arena, const Loops *loops, const Expression *read);

/* Whether the index is that grid variable itself. */
bool is_own_axis(const Index *index, int grid_axis);
/* Whether the access stays at bounded offsets from the point, and moves with it. */
bool is_near(const Access *access);
/* Whether it goes down its array as the point goes along a row of a grid of that rank. */
bool crosses_rows(const Access *access, int rank);

#endif
