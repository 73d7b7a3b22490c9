/* Kahan's sum: `excess` is what rounding has added so far, so the error does not grow. */
typedef struct {
    SELF_Value value, excess;
} SELF_Total;

INLINE SELF_Total SELF_nothing(void) { return (SELF_Total){SELF_identity(), SELF_identity()}; }

INLINE void SELF_absorb(SELF_Total *total, SELF_Value value) {
    SELF_Total after = *total;
    SELF_Lane *sum = (SELF_Lane *)&after.value, *excess = (SELF_Lane *)&after.excess;
    UNROLL for (int lane = 0; lane < SELF_LANES; lane++) {
        const SELF_Lane term = ((SELF_Lane *)&value)[lane] - excess[lane], next = sum[lane] + term;
        excess[lane] = next - next == 0 ? next - sum[lane] - term : 0;
        sum[lane] = next;
    }
    *total = after;
}
