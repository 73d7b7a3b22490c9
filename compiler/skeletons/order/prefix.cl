/* Running values in grid order, with no waiting between groups: a first sweep (TOTALS) leaves each
 * chunk's total, and the second starts each chunk from the totals before it. If SELF(BY_ROWS), the
 * value restarts on every row, and a chunk's total is that of its last row. */
typedef struct {
    SELF(Tally) tally;
    SELF(Total) carry; /* of the runs before this step */
} SELF(Prefix);

INLINE void SELF(open)(SELF(Prefix) *prefix, const Walk *walk, global const SELF(Value) *totals) {
    SELF(clear)(&prefix->tally);
    prefix->carry = SELF(nothing)();
#if !TOTALS
    const i64 origin = SELF(BY_ROWS) ? walk->first - walk->first % walk->across : 0;
    SELF(Total) before = SELF(nothing)();
    for (i64 chunk = origin / walk->share + walk->item; chunk < walk->group; chunk += GROUP)
        SELF(absorb)(&before, totals[chunk]);
    prefix->carry.value = SELF(across)(walk, before.value, 1);
#endif
}

INLINE void SELF(count)(SELF(Prefix) *prefix, const Walk *walk, Place at, SELF(Value) value) {
    const bool counts = !SELF(BY_ROWS) || walk->first + at.slot * GROUP + walk->item >= walk->tail;
    SELF(add)(&prefix->tally, at, counts ? value : SELF(identity)());
}

INLINE void SELF(close)(SELF(Prefix) *prefix, const Walk *walk, global SELF(Value) *totals) {
#if TOTALS
    const SELF(Value) total = SELF(across)(walk, SELF(settle)(&prefix->tally, RUN), 1);
    if (walk->item == 0) totals[walk->group] = total;
#endif
}

/* How many runs of its row come before run number `run` of this step. */
INLINE i64 SELF(lead)(const Walk *walk, int run) {
    return SELF(BY_ROWS) ? (walk->first + run) % walk->across : (i64)GROUP * RUNS + run;
}

/* Replaces each run's total by the value that runs into it. */
INLINE void SELF(spread)(SELF(Prefix) *prefix, const Walk *walk, SELF(Value) runs[RUNS]) {
    local SELF(Exchanged) *values = (local SELF(Exchanged) *)walk->exchange,
                          *ends = values + SPREAD(GROUP * RUNS);
    const int item = walk->item, first = item * RUNS;
    UNROLL for (int slot = 0; slot < RUNS; slot++) values[SPREAD(slot * GROUP + item)] = runs[slot];
    SYNC();

    /* Each work-item takes RUNS neighbouring runs, and the group scans where these end. */
    SELF(Value) before[RUNS], end = SELF(identity)();
    i64 leads[RUNS];
    UNROLL for (int k = 0; k < RUNS; k++) {
        leads[k] = k == 0                                              ? SELF(lead)(walk, first)
                   : leads[k - 1] + 1 == walk->across && SELF(BY_ROWS) ? 0
                                                                       : leads[k - 1] + 1;
        before[k] = leads[k] ? end : SELF(identity)();
        end = SELF(join)(before[k], values[SPREAD(first + k)]);
    }
    int bank = 0;
    ends[item] = end;
    SYNC();
    UNROLL for (int distance = 1; distance < GROUP; distance *= 4) {
        UNROLL for (int back = distance; back < 4 * distance;
                    back += distance) if (back <= item && back * RUNS <= leads[RUNS - 1]) end =
            SELF(join)(ends[bank + item - back], end);
        bank = GROUP - bank;
        ends[bank + item] = end;
        SYNC();
    }

    UNROLL for (int k = 0; k < RUNS; k++) {
        if (item > 0 && leads[k] > k) before[k] = SELF(join)(ends[bank + item - 1], before[k]);
        if (leads[k] > first + k) before[k] = SELF(join)(prefix->carry.value, before[k]);
        values[SPREAD(first + k)] = before[k];
    }
    if (SELF(lead)(walk, GROUP * RUNS - 1) < GROUP * RUNS) prefix->carry = SELF(nothing)();
    SELF(absorb)(&prefix->carry, ends[bank + GROUP - 1]);
    SYNC();
    UNROLL for (int slot = 0; slot < RUNS; slot++) runs[slot] = values[SPREAD(slot * GROUP + item)];
}
