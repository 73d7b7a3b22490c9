typedef SELF_Value SELF_Result;

INLINE SELF_Value SELF_lift(const Walk *walk, Place at, SELF_Fed fed) { return fed; }

INLINE void SELF_write(global SELF_Result *result, SELF_Value value) {
    *result = SELF_ACCUMULATES ? SELF_join(*result, value) : value;
}
