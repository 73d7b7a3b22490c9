/* What one work-item has been fed. On a CPU each column of a run has its own value, so the loop
 * over a run vectorizes. */
#define SELF_WIDTH (CPU && !SELF_SERIAL ? RUN : 1)

typedef struct {
    SELF_Value recent[SELF_WIDTH];
    SELF_Total total;
    int steps;
} SELF_Tally;

INLINE void SELF_clear(SELF_Tally *tally) {
    VECTORIZE for (int k = 0; k < SELF_WIDTH; k++) tally->recent[k] = SELF_identity();
    tally->total = SELF_nothing();
    tally->steps = 0;
}

INLINE void SELF_add(SELF_Tally *tally, Place at, SELF_Value value) {
    SELF_Value *recent = &tally->recent[SELF_WIDTH > 1 ? at.column : 0];
    if (SELF_SERIAL) SELF_absorb(&tally->total, value);
    else *recent = SELF_join(*recent, value);
}

/* Joins the first `from` recent values into the first `to`. */
INLINE void SELF_shrink(SELF_Value *recent, int from, int to) {
    VECTORIZE for (int k = 0; k < to; k++) {
        SELF_Value value = recent[k];
        UNROLL for (int other = to; other < from; other += to) {
            value = SELF_join(value, recent[k + other]);
            recent[k + other] = SELF_identity();
        }
        recent[k] = value;
    }
}

/* Moves the recent values, of which at most `used` were fed, into the total. */
INLINE SELF_Value SELF_settle(SELF_Tally *tally, i64 used) {
    SELF_Value *recent = tally->recent;
    if (SELF_WIDTH > 64 && used > 64) SELF_shrink(recent, SELF_WIDTH, 64);
    if (SELF_WIDTH > 8 && used > 8) SELF_shrink(recent, SELF_WIDTH < 64 ? SELF_WIDTH : 64, 8);
    if (SELF_WIDTH > 1) SELF_shrink(recent, SELF_WIDTH < 8 ? SELF_WIDTH : 8, 1);
    if (!SELF_SERIAL) SELF_absorb(&tally->total, recent[0]);
    recent[0] = SELF_identity();
    return tally->total.value;
}

INLINE void SELF_tick(SELF_Tally *tally, const Walk *walk) {
    if (SELF_ROUNDS && ++tally->steps % SETTLING == 0) SELF_settle(tally, walk->extent.column);
}
