#if !LOOKS_BACK
/* Scans along rows that join their values in order, and always in the same way. Points make up
 * pieces, runs, nodes of a tree over the work-items, steps, chunks, and nodes again. Each part
 * counts from 0, and is then added to the last value of the part before it, from the smallest parts
 * outwards. So a part that starts with 0 repeats that value exactly, and rounding never turns a
 * rise into a fall. A first sweep (TOTALS) does the same additions to find each chunk's last value.
 * If SELF(BY_ROWS), the sum restarts on every row. */
#define TREE_LEVELS (GROUP > 256 ? 5 : GROUP > 64 ? 4 : GROUP > 16 ? 3 : GROUP > 4 ? 2 : GROUP > 1)

typedef struct {
    SELF(Run) runs[RUNS];
    SELF(Total) carry; /* of this chunk's earlier steps */
    SELF(Total) chunks; /* the earlier ones in this chunk's leaf of the tree */
    SELF(Value) nodes[TREE_LEVELS + 1]; /* what precedes that leaf, on each level */
    i64 start; /* the chunk's first run */
} SELF(State);

/* A node of the tree has four children, and keeps its total in the place of its last leaf. This
 * adds up the children on `level` that precede the one with `leaf`, from the one with `from`. */
INLINE SELF(Value)
    SELF(siblings)(local const SELF(Exchanged) *tree, int level, int from, int leaf) {
    const int width = 1 << 2 * level;
    SELF(Value) sum = SELF(identity)();
    UNROLL for (int child = 1; child < 4; child++) {
        const int last = (leaf & -4 * width) + child * width - 1;
        if (last >= from && last < leaf) sum = SELF(join)(sum, tree[last]);
    }
    return sum;
}

INLINE bool SELF(ends_node)(const Walk *walk, int level) {
    return (walk->item + 1) % (1 << 2 * level) == 0;
}

INLINE void SELF(prepare)(const SELF(Given) *given, const Walk *walk) {}

/* Each work-item makes a leaf of the totals of a few chunks. */
INLINE void SELF(start)(const SELF(Given) *given, SELF(State) *state, const Walk *walk) {
    state->carry = SELF(nothing)();
    state->start = walk->first;
#if !TOTALS
    const i64 origin = SELF(BY_ROWS) ? (walk->first - walk->first % walk->across) / walk->share : 0;
    const int earlier = walk->group - origin, each = (int)(walk->groups - 1) / GROUP + 1,
              leaf = earlier / each;
    global const SELF(Value) *totals = given->totals + origin;
    state->chunks = SELF(nothing)();
    for (int k = leaf * each; k < earlier; k++) SELF(absorb)(&state->chunks, totals[k]);

    SELF(Total) own = SELF(nothing)();
    for (int k = 0; k < each && walk->item < leaf; k++)
        SELF(absorb)(&own, totals[walk->item * each + k]);
    local SELF(Exchanged) *tree = (local SELF(Exchanged) *)walk->exchange;
    SELF(Value) end = own.value;
    UNROLL for (int level = 0; level < TREE_LEVELS; level++) {
        if (SELF(ends_node)(walk, level)) tree[walk->item] = end;
        SYNC();
        state->nodes[level] = SELF(siblings)(tree, level, 0, leaf);
        end = SELF(join)(SELF(siblings)(tree, level, 0, walk->item), end);
    }
    SYNC();
#endif
}

INLINE void SELF(feed)(const SELF(Given) *given, SELF(State) *state, const Walk *walk, Place at,
                       SELF(Fed) fed) {
    SELF(hold)(&state->runs[at.slot], at.column, fed);
}

/* How many runs of its row come before run number `run`. */
INLINE i64 SELF(lead)(const Walk *walk, i64 run) {
    return SELF(BY_ROWS) ? run - quotient(run, walk->across, walk->inverses.column) * walk->across
                         : run;
}

/* Adds what came before to a slot's run, whose row began at run `origin`, and stores it. */
INLINE void SELF(deliver)(const SELF(Given) *given, SELF(State) *state, const Walk *walk, int slot,
                          i64 origin) {
    SELF(Run) *run = &state->runs[slot];
    const int count = walk->counts[slot];
    if (!SELF(BY_ROWS) || origin < walk->first + slot * GROUP)
        SELF(advance)(run, count, &state->carry);
    if (!SELF(BY_ROWS) || origin < state->start) {
        SELF(advance)(run, count, &state->chunks);
        UNROLL for (int level = 0; level < TREE_LEVELS; level++)
            SELF(precede)(run, count, state->nodes[level]);
    }
    global u8 *to = SELF(address)(given, walk, walk->corners[slot]);
    const int size = sizeof(SELF(Element));
    PREFETCH(to + 2 * RUN * SELF(ONWARD) *size, count * size);
    SELF(put)(to, run->values, count);
}

/* Each slot has a tree, whose leaves are the work-items' runs. */
INLINE void SELF(step)(const SELF(Given) *given, SELF(State) *state, const Walk *walk) {
    local SELF(Exchanged) *trees = (local SELF(Exchanged) *)walk->exchange;
    SELF(Value) ends[RUNS];
    i64 leads[RUNS];
    UNROLL for (int slot = 0; slot < RUNS; slot++) {
        ends[slot] = SELF(scan_run)(&state->runs[slot], walk->counts[slot]);
        leads[slot] = SELF(lead)(walk, walk->first + slot * GROUP + walk->item);
    }
    UNROLL for (int level = 0; level < TREE_LEVELS; level++) {
        UNROLL for (int slot = 0; slot < RUNS; slot++) {
            if (SELF(ends_node)(walk, level)) trees[slot * GROUP + walk->item] = ends[slot];
        }
        SYNC();
        UNROLL for (int slot = 0; slot < RUNS; slot++) {
            const int from = SELF(BY_ROWS) ? max(walk->item - leads[slot], 0L) : 0;
            const SELF(Value) before =
                SELF(siblings)(trees + slot * GROUP, level, from, walk->item);
            ends[slot] = SELF(join)(before, ends[slot]);
            if (!TOTALS) SELF(precede)(&state->runs[slot], RUN, before);
        }
    }
    UNROLL for (int slot = 0; slot < RUNS; slot++) {
        if (walk->item == GROUP - 1) trees[slot * GROUP + walk->item] = ends[slot];
    }
    SYNC();
    UNROLL for (int slot = 0; slot < RUNS; slot++) {
        const i64 first = walk->first + slot * GROUP;
        if (!TOTALS) SELF(deliver)(given, state, walk, slot, first + walk->item - leads[slot]);
        if (SELF(BY_ROWS) != 0 && SELF(lead)(walk, first + GROUP - 1) < GROUP)
            state->carry = SELF(nothing)();
        SELF(absorb)(&state->carry, trees[slot * GROUP + GROUP - 1]);
    }
    SYNC();
}

INLINE void SELF(finish)(const SELF(Given) *given, SELF(State) *state, const Walk *walk) {
    if (TOTALS && walk->item == 0) given->totals[walk->group] = state->carry.value;
}
#endif
