typedef struct {
    SELF_Value value;
} SELF_Total;

INLINE SELF_Total SELF_nothing(void) { return (SELF_Total){SELF_identity()}; }

INLINE SELF_Value SELF_after(const SELF_Total *total, SELF_Value value) {
    return SELF_join(total->value, value);
}

INLINE void SELF_absorb(SELF_Total *total, SELF_Value value) {
    total->value = SELF_join(total->value, value);
}
