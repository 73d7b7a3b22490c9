/* The loops that the points of a pass could run together, and what each read in them changes with.
 * A read that does not change along some axis of the grid is reused by the points along it. */
#ifndef KSPEC_ANALYSE_REUSE_H
#define KSPEC_ANALYSE_REUSE_H

#include "analyse/access.h"

enum { LEAST_SHARED_TRIPS = 16 }; /* a shorter constant loop is left to each point */

/* A read that moves with its loop's counter, and depends on nothing that a point assigns. */
typedef struct SteppedRead {
    Expressions nodes; /* where the body has it */
    Expression *alone; /* without `let`s, and safe at any point and step, whatever guarded it */
    unsigned depends; /* grid axes, and the `bit` of each loop */
    bool along_steps; /* the counter moves its last index */
    bool is_term; /* no read, but a costly value of which the same holds */

    /* Of an owned element, which is a new one at each step and its array's only one in the loop. */
    bool is_stored;
    bool is_replaced; /* at every step, before anything reads it */
} SteppedRead;
typedef LIST(SteppedRead *) SteppedReads;

typedef struct SharedLoop SharedLoop;
typedef LIST(SharedLoop *) SharedLoops;
struct SharedLoop {
    const Statement *loop;
    unsigned bit;
    Expression *first, *limit; /* without `let`s; NULL in an uneven loop */
    unsigned range_depends;
    SharedLoops inner;
    bool independent; /* up to the end of the last inner loop, no step needs an earlier one */

    /* Of a loop with no inner ones. */
    SteppedReads reads;
    bool has_other_reads; /* whose indices a point works out as it goes */
};

/* Those whose range is the same at all points, and which no point leaves early or skips. An
 * innermost one of constant range has at least so many trips. A costly value that some grid axis
 * among the bits of `sides` leaves unchanged counts as one read. */
SharedLoops find_shared_loops(Arena *arena, Block body, int least_trips, unsigned sides);
/* The first loop whose range differs between points, and that has stepped reads; or NULL. */
SharedLoop *find_uneven_loop(Arena *arena, Block body);
/* The costly values in a loop at the top of the body that depend on nothing that a point assigns.
 * Like its reads, they can be found by any work-item. */
SteppedReads find_terms(Arena *arena, const Pass *pass, const SharedLoop *shared);
/* False for an element that all points read. */
bool is_at_point(const Stream *stream);

#endif
