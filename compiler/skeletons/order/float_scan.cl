/* Float sums along rows. Points make up pieces, runs, nodes of a tree over the work-items, steps,
 * chunks, and nodes again. Each part counts from 0, and is then added to the last value of the part
 * before it, from the smallest parts outwards. So a part that starts with 0 repeats that value
 * exactly, and rounding never turns a rise into a fall. A first sweep (TOTALS) does the same
 * additions to find each chunk's last value. If SELF_BY_ROWS, the sum restarts on every row. */
#define SELF_LEVELS (GROUP > 256 ? 5 : GROUP > 64 ? 4 : GROUP > 16 ? 3 : GROUP > 4 ? 2 : GROUP > 1)
#define SELF_PIECE (CPU && RUN > 8 ? 8 : RUN)

typedef SELF_Value MAY_ALIAS SELF_Exchanged;

typedef struct {
    SELF_Value values[RUNS][RUN];
    SELF_Total carry; /* of this chunk's earlier steps */
    SELF_Total chunks; /* the earlier ones in this chunk's leaf of the tree */
    SELF_Value nodes[SELF_LEVELS + 1]; /* what precedes that leaf, on each level */
    i64 start; /* the chunk's first run */
} SELF_State;

/* A node of the tree has four children, and keeps its total in the place of its last leaf. This
 * adds up the children on `level` that precede the one with `leaf`, from the one with `from`. */
INLINE SELF_Value SELF_siblings(local const SELF_Exchanged *tree, int level, int from, int leaf) {
    const int width = 1 << 2 * level;
    SELF_Value sum = SELF_identity();
    UNROLL for (int child = 1; child < 4; child++) {
        const int last = (leaf & -4 * width) + child * width - 1;
        if (last >= from && last < leaf) sum = SELF_join(sum, tree[last]);
    }
    return sum;
}

INLINE bool SELF_ends_node(const Walk *walk, int level) {
    return (walk->item + 1) % (1 << 2 * level) == 0;
}

/* Each work-item makes a leaf of the totals of a few chunks. */
INLINE void SELF_start(const SELF_Given *given, SELF_State *state, const Walk *walk) {
    state->carry = SELF_nothing();
    state->start = walk->first;
#if !TOTALS
    const i64 origin = SELF_BY_ROWS ? (walk->first - walk->first % walk->across) / walk->share : 0;
    const int earlier = walk->group - origin, each = (int)(walk->groups - 1) / GROUP + 1,
              leaf = earlier / each;
    global const SELF_Value *totals = given->totals + origin;
    state->chunks = SELF_nothing();
    for (int k = leaf * each; k < earlier; k++) SELF_absorb(&state->chunks, totals[k]);

    SELF_Total own = SELF_nothing();
    for (int k = 0; k < each && walk->item < leaf; k++)
        SELF_absorb(&own, totals[walk->item * each + k]);
    local SELF_Exchanged *tree = (local SELF_Exchanged *)walk->exchange;
    SELF_Value end = own.value;
    UNROLL for (int level = 0; level < SELF_LEVELS; level++) {
        if (SELF_ends_node(walk, level)) tree[walk->item] = end;
        SYNC();
        state->nodes[level] = SELF_siblings(tree, level, 0, leaf);
        end = SELF_join(SELF_siblings(tree, level, 0, walk->item), end);
    }
    SYNC();
#endif
}

INLINE void SELF_feed(const SELF_Given *given, SELF_State *state, const Walk *walk, Place at,
                      SELF_Value value) {
    state->values[at.slot][at.column] = value;
}

/* Scans a run in place, and returns its last value. A CPU works on several pieces at once. */
INLINE SELF_Value SELF_scan_run(SELF_Value *values, int count) {
    SELF_Value end = SELF_identity();
    for (int first = 0; first < (CPU ? count : RUN); first += SELF_PIECE) {
        SELF_Value running = SELF_identity();
        UNROLL for (int k = 0; k < SELF_PIECE; k++) {
            const SELF_Value next =
                first + k < count ? SELF_join(running, values[first + k]) : running;
            if (!TOTALS) values[first + k] = SELF_join(end, SELF_EXCLUSIVE ? running : next);
            running = next;
        }
        end = SELF_join(end, running);
    }
    return end;
}

/* How many runs of its row come before run number `run`. */
INLINE i64 SELF_lead(const Walk *walk, i64 run) { return SELF_BY_ROWS ? run % walk->across : run; }

/* Adds what came before to a slot's run, whose row began at run `origin`, and stores it. */
INLINE void SELF_deliver(const SELF_Given *given, SELF_State *state, const Walk *walk, int slot,
                         i64 origin) {
    SELF_Value *values = state->values[slot];
    const int count = walk->counts[slot];
    if (!SELF_BY_ROWS || origin < walk->first + slot * GROUP) {
        VECTORIZE EACH_COLUMN (k, CPU ? count : RUN) values[k] =
            SELF_after(&state->carry, values[k]);
    }
    if (!SELF_BY_ROWS || origin < state->start) {
        VECTORIZE EACH_COLUMN (k, CPU ? count : RUN) {
            values[k] = SELF_after(&state->chunks, values[k]);
            UNROLL for (int level = 0; level < SELF_LEVELS; level++) values[k] =
                SELF_join(state->nodes[level], values[k]);
        }
    }
    global u8 *to = SELF_address(given, walk->corners[slot]);
#if CPU
    PREFETCH(to + 2 * RUN * sizeof(SELF_Value), count * (int)sizeof(SELF_Value));
    VECTORIZE EACH_COLUMN (k, count)((global SELF_Value *)to)[k] = values[k];
#else
    SELF_put(to, values, count, SELF_identity());
#endif
}

/* Each slot has a tree, whose leaves are the work-items' runs. */
INLINE void SELF_step(const SELF_Given *given, SELF_State *state, const Walk *walk) {
    local SELF_Exchanged *trees = (local SELF_Exchanged *)walk->exchange;
    SELF_Value ends[RUNS];
    i64 leads[RUNS];
    UNROLL for (int slot = 0; slot < RUNS; slot++) {
        ends[slot] = SELF_scan_run(state->values[slot], walk->counts[slot]);
        leads[slot] = SELF_lead(walk, walk->first + slot * GROUP + walk->item);
    }
    UNROLL for (int level = 0; level < SELF_LEVELS; level++) {
        UNROLL for (int slot = 0; slot < RUNS; slot++) {
            if (SELF_ends_node(walk, level)) trees[slot * GROUP + walk->item] = ends[slot];
        }
        SYNC();
        UNROLL for (int slot = 0; slot < RUNS; slot++) {
            const int from = SELF_BY_ROWS ? max(walk->item - leads[slot], 0L) : 0;
            const SELF_Value before = SELF_siblings(trees + slot * GROUP, level, from, walk->item);
            ends[slot] = SELF_join(before, ends[slot]);
            EACH_COLUMN (k, TOTALS ? 0 : RUN)
                state->values[slot][k] = SELF_join(before, state->values[slot][k]);
        }
    }
    UNROLL for (int slot = 0; slot < RUNS; slot++) {
        if (walk->item == GROUP - 1) trees[slot * GROUP + walk->item] = ends[slot];
    }
    SYNC();
    UNROLL for (int slot = 0; slot < RUNS; slot++) {
        const i64 first = walk->first + slot * GROUP;
        if (!TOTALS) SELF_deliver(given, state, walk, slot, first + walk->item - leads[slot]);
        if (SELF_BY_ROWS && SELF_lead(walk, first + GROUP - 1) < GROUP)
            state->carry = SELF_nothing();
        SELF_absorb(&state->carry, trees[slot * GROUP + GROUP - 1]);
    }
    SYNC();
}

INLINE void SELF_finish(const SELF_Given *given, SELF_State *state, const Walk *walk) {
    if (TOTALS && walk->item == 0) given->totals[walk->group] = state->carry.value;
}
