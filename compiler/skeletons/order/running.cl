/* Where a scan puts its running values. */
typedef struct {
    View result;
    global SELF_Value *totals;
} SELF_Given;

INLINE global u8 *SELF_address(const SELF_Given *given, Point at) {
    const i64 *pitch = given->result.pitch, outer[3] = {at.volume, at.plane, at.row};
    global u8 *to = given->result.data + at.column * sizeof(SELF_Value);
    UNROLL for (int axis = 0; axis < RANK - 1; axis++) to += outer[4 - RANK + axis] * pitch[axis];
    return to;
}

#if !CPU
INLINE void SELF_put(global u8 *to, const SELF_Value *values, int count, SELF_Value offset) {
    if (count == RUN && RUN * sizeof(SELF_Value) % 4 == 0) {
        u32 words[RUN * sizeof(SELF_Value) / 4 + 1];
        EACH_COLUMN (k, RUN) SELF_pack(words, k, SELF_join(offset, values[k]));
        store_words(to, words, RUN * sizeof(SELF_Value) / 4,
                    ALIGNED(RUN * sizeof(SELF_Value), sizeof(SELF_Lane)), -1);
    } else {
        EACH_COLUMN (k, count) ((global SELF_Value *)to)[k] = SELF_join(offset, values[k]);
    }
}
#endif
