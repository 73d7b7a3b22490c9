/* A loop whose length differs between points. One far longer than its neighbours' would keep them
 * waiting on its reads, so the whole group fetches those, and the point only takes its steps. */
typedef struct {
    u32 total, leader;
    int count;
    i64 first;
} Ballot;

/* The most steps that a point takes without help. */
INLINE i64 most_unaided(local Ballot *ballot, int item, i64 steps) {
    enum { SHORT_LOOP = 32 };
    if (item == 0) ballot->total = 0;
    SYNC();
    if (steps > SHORT_LOOP) atomic_add(&ballot->total, (u32)LEAST(steps, 1 << 20));
    SYNC();
    return SHORT_LOOP + 4 * (ballot->total / GROUP);
}

/* Gives the length of the next chunk of the first point that has steps left; 0 if none has. */
INLINE int elect(local Ballot *ballot, int item, i64 next, i64 end) {
    SYNC();
    if (item == 0) ballot->leader = GROUP, ballot->count = 0;
    SYNC();
    if (next < end) atomic_min(&ballot->leader, (u32)item);
    SYNC();
    if (item == ballot->leader) ballot->first = next, ballot->count = LEAST(end - next, DEPTH);
    SYNC();
    return ballot->count;
}
