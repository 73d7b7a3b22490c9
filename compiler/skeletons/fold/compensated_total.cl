/* Kahan's sum: `excess` is what rounding has added so far, so the error does not grow. */
typedef struct {
    SELF(Value) value, excess;
} SELF(Total);

INLINE SELF(Total) SELF(nothing)(void) { return (SELF(Total)){SELF(identity)(), SELF(identity)()}; }

INLINE void SELF(absorb)(SELF(Total) *total, SELF(Value) value) {
    SELF(Total) after = *total;
    SELF(Lane) *sum = (SELF(Lane) *)&after.value, *excess = (SELF(Lane) *)&after.excess;
    UNROLL for (int lane = 0; lane < SELF(LANES); lane++) {
        const SELF(Lane) term = ((SELF(Lane) *)&value)[lane] - excess[lane],
                         next = sum[lane] + term;
        excess[lane] = next - next == 0 ? next - sum[lane] - term : 0;
        sum[lane] = next;
    }
    *total = after;
}
