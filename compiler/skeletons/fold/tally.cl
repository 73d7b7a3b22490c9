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

/* Moves the recent values, of which at most `used` were fed, into the total. */
INLINE SELF_Value SELF_settle(SELF_Tally *tally, i64 used) {
    SELF_Value *recent = tally->recent;
    UNROLL for (int middle = SELF_WIDTH / 2; middle > 0; middle /= 2) {
        if (middle >= used) continue;
        VECTORIZE for (int k = 0; k < middle; k++) {
            recent[k] = SELF_join(recent[k], recent[k + middle]);
            recent[k + middle] = SELF_identity();
        }
    }
    if (!SELF_SERIAL) SELF_absorb(&tally->total, recent[0]);
    recent[0] = SELF_identity();
    return tally->total.value;
}

INLINE void SELF_tick(SELF_Tally *tally, const Walk *walk) {
    if (SELF_ROUNDS && ++tally->steps % SETTLING == 0) SELF_settle(tally, walk->extent.column);
}
