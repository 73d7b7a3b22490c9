/* The total of a float scan. `loss` is exactly what rounding has taken from `value`, so adding it
 * changes nothing. Hence feeding 0 repeats the value, and a positive feed never lowers it. */
typedef struct {
    SELF(Value) value, loss;
} SELF(Total);

INLINE SELF(Total) SELF(nothing)(void) { return (SELF(Total)){SELF(identity)(), SELF(identity)()}; }

/* What the total's value would be with `value` absorbed. */
INLINE SELF(Value) SELF(after)(const SELF(Total) *total, SELF(Value) value) {
    return SELF(join)(total->value, SELF(join)(total->loss, value));
}

INLINE void SELF(absorb)(SELF(Total) *total, SELF(Value) value) {
    SELF(Total) after = *total;
    SELF(Lane) *sum = (SELF(Lane) *)&after.value, *loss = (SELF(Lane) *)&after.loss;
    UNROLL for (int lane = 0; lane < SELF(LANES); lane++) {
        const SELF(Lane) term = loss[lane] + ((SELF(Lane) *)&value)[lane], next = sum[lane] + term,
                         part = next - sum[lane],
                         error = (sum[lane] - (next - part)) + (term - part);
        loss[lane] = error - error == 0 ? error : 0;
        sum[lane] = next;
    }
    *total = after;
}
