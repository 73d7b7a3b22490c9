/* What a scan without keys does with a run's values. Its results, the *elements*, are those values
 * themselves. order/keyed.cl has the same functions. */
#define SCAN_PIECE (CPU && RUN > 8 ? 8 : RUN)

typedef SELF(Value) SELF(Element);

typedef struct {
    SELF(Element) values[RUN];
} SELF(Run);

INLINE SELF(Element) SELF(element)(SELF(Value) value) { return value; }

/* The running value at a point, but without what that was fed. */
INLINE SELF(Value) SELF(short_of)(SELF(Value) before, SELF(Fed) fed) { return before; }

INLINE void SELF(hold)(SELF(Run) *run, int k, SELF(Fed) fed) { run->values[k] = fed; }

/* Scans a run in place, and returns its last value. A CPU works on several pieces at once. */
INLINE SELF(Value) SELF(scan_run)(SELF(Run) *run, int count) {
    SELF(Value) end = SELF(identity)();
    /* Intel's vectorizer takes this loop for a fold, and loses what it stores. */
    ONE_BY_ONE for (int first = 0; first < (CPU ? count : RUN); first += SCAN_PIECE) {
        SELF(Value) running = SELF(identity)();
        UNROLL for (int step = 0; step < SCAN_PIECE; step++) {
            const int k = first + step;
            const SELF(Value) next = k < count ? SELF(join)(running, run->values[k]) : running,
                              own = SELF(EXCLUSIVE) ? running : next;
            if (STORES_SCANS) run->values[k] = SCAN_PIECE < RUN ? SELF(join)(end, own) : own;
            running = next;
        }
        end = SCAN_PIECE < RUN ? SELF(join)(end, running) : running;
    }
    return end;
}

/* These two join what came before a run to its scanned values. */
INLINE void SELF(precede)(SELF(Run) *run, int count, SELF(Value) before) {
    VECTORIZE EACH_COLUMN (k, CPU ? count : RUN) run->values[k] =
        SELF(join)(before, run->values[k]);
}

INLINE void SELF(advance)(SELF(Run) *run, int count, const SELF(Total) *before) {
    VECTORIZE EACH_COLUMN (k, CPU ? count : RUN) run->values[k] =
        SELF(after)(before, run->values[k]);
}
