/* What one work-item has been fed. On a CPU each column of a run has its own value, so the loop
 * over a run vectorizes. */
#define TALLY_WIDTH (CPU && !SELF(SERIAL) ? RUN : 1)

typedef struct {
    SELF(Value) recent[TALLY_WIDTH];
    SELF(Total) total;
    int steps;
} SELF(Tally);

INLINE void SELF(clear)(SELF(Tally) *tally) {
    VECTORIZE for (int k = 0; k < TALLY_WIDTH; k++) tally->recent[k] = SELF(identity)();
    tally->total = SELF(nothing)();
    tally->steps = 0;
}

INLINE void SELF(add)(SELF(Tally) *tally, Place at, SELF(Value) value) {
    SELF(Value) *recent = &tally->recent[TALLY_WIDTH > 1 ? at.column : 0];
    if (SELF(SERIAL)) SELF(absorb)(&tally->total, value);
    else *recent = SELF(join)(*recent, value);
}

/* Joins the first `from` recent values into the first `to`. */
INLINE void SELF(shrink)(SELF(Value) *recent, int from, int to) {
    VECTORIZE for (int k = 0; k < to; k++) {
        SELF(Value) value = recent[k];
        UNROLL for (int other = to; other < from; other += to) {
            value = SELF(join)(value, recent[k + other]);
            recent[k + other] = SELF(identity)();
        }
        recent[k] = value;
    }
}

/* Moves the recent values, of which at most `used` were fed, into the total. */
INLINE SELF(Value) SELF(settle)(SELF(Tally) *tally, i64 used) {
    SELF(Value) *recent = tally->recent;
    if (TALLY_WIDTH > 64 && used > 64) SELF(shrink)(recent, TALLY_WIDTH, 64);
    if (TALLY_WIDTH > 8 && used > 8) SELF(shrink)(recent, TALLY_WIDTH < 64 ? TALLY_WIDTH : 64, 8);
    if (TALLY_WIDTH > 1) SELF(shrink)(recent, TALLY_WIDTH < 8 ? TALLY_WIDTH : 8, 1);
    if (!SELF(SERIAL)) SELF(absorb)(&tally->total, recent[0]);
    recent[0] = SELF(identity)();
    return tally->total.value;
}

INLINE void SELF(tick)(SELF(Tally) *tally, const Walk *walk) {
    if (SELF(ROUNDS) &&++tally->steps % SETTLING == 0) SELF(settle)(tally, walk->extent.column);
}
