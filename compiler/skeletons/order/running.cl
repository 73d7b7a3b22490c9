/* Where a scan puts its running values. */
typedef struct {
    View result;
    global SELF(Value) *totals;
    global u32 *queue; /* see order/look_back.cl */
} SELF(Given);

/* A scan from the far end walks a grid in which the axis SELF(MIRRORED) is turned round. */
INLINE global u8 *SELF(address)(const SELF(Given) *given, const Walk *walk, Point at) {
    const Point extent = walk->extent;
    const i64 extents[4] = {extent.volume, extent.plane, extent.row, extent.column},
              places[4] = {at.volume, at.plane, at.row, at.column};
    global u8 *to = given->result.data;
    UNROLL for (int axis = 4 - RANK; axis < 4; axis++) to +=
        (axis == SELF(MIRRORED) ? extents[axis] - 1 - places[axis] : places[axis]) *
        (axis < 3 ? given->result.pitch[axis - 4 + RANK] : (i64)sizeof(SELF(Element)));
    return to;
}

enum { SELF(ONWARD) = SELF(MIRRORED) == 3 ? -1 : 1 }; /* from one point's element to the next */

INLINE void SELF(put)(global u8 *to, const SELF(Element) *values, int count) {
#if !CPU
    enum { BYTES = RUN * sizeof(SELF(Element)) };
    if (count == RUN && BYTES % 4 == 0) {
        u32 words[BYTES / 4 + 1];
        EACH_COLUMN (k, RUN) SELF(pack)(words, k, values[SELF(ONWARD) < 0 ? RUN - 1 - k : k]);
        store_words(SELF(ONWARD) < 0 ? to - (BYTES - sizeof *values) : to, words, BYTES / 4,
                    ALIGNED(BYTES, sizeof(SELF(Lane))), -1);
        return;
    }
#endif
    VECTORIZE EACH_COLUMN (k, count)((global SELF(Element) *)to)[k * SELF(ONWARD)] = values[k];
}
