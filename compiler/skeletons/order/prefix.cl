/* Running values in grid order, with no waiting between groups: a first sweep (TOTALS) leaves each
 * chunk's total, and the second starts each chunk from the totals before it. If SELF_BY_ROWS, the
 * value restarts on every row, and a chunk's total is that of its last row. */
typedef struct {
    SELF_Tally tally;
    SELF_Total carry; /* of the runs before this step */
} SELF_Prefix;

INLINE void SELF_open(SELF_Prefix *prefix, const Walk *walk, global const SELF_Value *totals) {
    SELF_clear(&prefix->tally);
    prefix->carry = SELF_nothing();
#if !TOTALS
    const i64 origin = SELF_BY_ROWS ? walk->first - walk->first % walk->across : 0;
    SELF_Total before = SELF_nothing();
    for (i64 chunk = origin / walk->share + walk->item; chunk < walk->group; chunk += GROUP)
        SELF_absorb(&before, totals[chunk]);
    prefix->carry.value = SELF_across(walk, before.value, 1);
#endif
}

INLINE void SELF_count(SELF_Prefix *prefix, const Walk *walk, Place at, SELF_Value value) {
    const bool counts = !SELF_BY_ROWS || walk->first + at.slot * GROUP + walk->item >= walk->tail;
    SELF_add(&prefix->tally, at, counts ? value : SELF_identity());
}

INLINE void SELF_close(SELF_Prefix *prefix, const Walk *walk, global SELF_Value *totals) {
#if TOTALS
    const SELF_Value total = SELF_across(walk, SELF_settle(&prefix->tally, RUN), 1);
    if (walk->item == 0) totals[walk->group] = total;
#endif
}

/* How many runs of its row come before run number `run` of this step. */
INLINE i64 SELF_lead(const Walk *walk, int run) {
    return SELF_BY_ROWS ? (walk->first + run) % walk->across : (i64)GROUP * RUNS + run;
}

/* Replaces each run's total by the value that runs into it. */
INLINE void SELF_spread(SELF_Prefix *prefix, const Walk *walk, SELF_Value runs[RUNS]) {
    local SELF_Exchanged *values = (local SELF_Exchanged *)walk->exchange,
                         *ends = values + SPREAD(GROUP * RUNS);
    const int item = walk->item, first = item * RUNS;
    UNROLL for (int slot = 0; slot < RUNS; slot++) values[SPREAD(slot * GROUP + item)] = runs[slot];
    SYNC();

    /* Each work-item takes RUNS neighbouring runs, and the group scans where these end. */
    SELF_Value before[RUNS], end = SELF_identity();
    i64 leads[RUNS];
    UNROLL for (int k = 0; k < RUNS; k++) {
        leads[k] = k == 0                                             ? SELF_lead(walk, first)
                   : SELF_BY_ROWS && leads[k - 1] + 1 == walk->across ? 0
                                                                      : leads[k - 1] + 1;
        before[k] = leads[k] ? end : SELF_identity();
        end = SELF_join(before[k], values[SPREAD(first + k)]);
    }
    int bank = 0;
    ends[item] = end;
    SYNC();
    UNROLL for (int distance = 1; distance < GROUP; distance *= 4) {
        UNROLL for (int back = distance; back < 4 * distance;
                    back += distance) if (back <= item && back * RUNS <= leads[RUNS - 1]) end =
            SELF_join(ends[bank + item - back], end);
        bank = GROUP - bank;
        ends[bank + item] = end;
        SYNC();
    }

    UNROLL for (int k = 0; k < RUNS; k++) {
        if (item > 0 && leads[k] > k) before[k] = SELF_join(ends[bank + item - 1], before[k]);
        if (leads[k] > first + k) before[k] = SELF_join(prefix->carry.value, before[k]);
        values[SPREAD(first + k)] = before[k];
    }
    if (SELF_lead(walk, GROUP * RUNS - 1) < GROUP * RUNS) prefix->carry = SELF_nothing();
    SELF_absorb(&prefix->carry, ends[bank + GROUP - 1]);
    SYNC();
    UNROLL for (int slot = 0; slot < RUNS; slot++) runs[slot] = values[SPREAD(slot * GROUP + item)];
}
