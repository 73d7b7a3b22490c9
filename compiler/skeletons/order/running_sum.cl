/* The total of a float scan. `loss` is exactly what rounding has taken from `value`, so adding it
 * changes nothing. Hence feeding 0 repeats the value, and a positive feed never lowers it. */
typedef struct {
    SELF_Value value, loss;
} SELF_Total;

INLINE SELF_Total SELF_nothing(void) { return (SELF_Total){SELF_identity(), SELF_identity()}; }

/* What the total's value would be with `value` absorbed. */
INLINE SELF_Value SELF_after(const SELF_Total *total, SELF_Value value) {
    return SELF_join(total->value, SELF_join(total->loss, value));
}

INLINE void SELF_absorb(SELF_Total *total, SELF_Value value) {
    SELF_Total after = *total;
    SELF_Lane *sum = (SELF_Lane *)&after.value, *loss = (SELF_Lane *)&after.loss;
    UNROLL for (int lane = 0; lane < SELF_LANES; lane++) {
        const SELF_Lane term = loss[lane] + ((SELF_Lane *)&value)[lane], next = sum[lane] + term,
                        part = next - sum[lane],
                        error = (sum[lane] - (next - part)) + (term - part);
        loss[lane] = error - error == 0 ? error : 0;
        sum[lane] = next;
    }
    *total = after;
}
