/* Where a scan puts its running values. */
typedef struct {
    View result;
    global SELF(Value) *totals;
    global u32 *queue; /* see order/look_back.cl */
} SELF(Given);

INLINE global u8 *SELF(address)(const SELF(Given) *given, Point at) {
    const i64 *pitch = given->result.pitch, outer[3] = {at.volume, at.plane, at.row};
    global u8 *to = given->result.data + at.column * sizeof(SELF(Value));
    UNROLL for (int axis = 0; axis < RANK - 1; axis++) to += outer[4 - RANK + axis] * pitch[axis];
    return to;
}

#if !CPU
INLINE void SELF(put)(global u8 *to, const SELF(Value) *values, int count, SELF(Value) offset) {
    if (count == RUN && RUN * sizeof(SELF(Value)) % 4 == 0) {
        u32 words[RUN * sizeof(SELF(Value)) / 4 + 1];
        EACH_COLUMN (k, RUN) SELF(pack)(words, k, SELF(join)(offset, values[k]));
        store_words(to, words, RUN * sizeof(SELF(Value)) / 4,
                    ALIGNED(RUN * sizeof(SELF(Value)), sizeof(SELF(Lane))), -1);
    } else {
        EACH_COLUMN (k, count) ((global SELF(Value) *)to)[k] = SELF(join)(offset, values[k]);
    }
}
#endif
