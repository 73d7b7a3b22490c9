/* An extreme and its place in the grid, lane by lane. Ties go to the lower place, and -1, as an
 * unsigned number, is above all. A NaN never wins. */
typedef struct {
    SELF_Best best[(SELF_LANES + 1) / 2 * 2]; /* an even number, so that no gap follows */
    i64 place[SELF_LANES];
} SELF_Value;
typedef i64 SELF_Result;

INLINE SELF_Value SELF_identity(void) {
    SELF_Value none = {{0}};
    UNROLL for (int lane = 0; lane < SELF_LANES; lane++) none.best[lane] = SELF_WORST,
                                                         none.place[lane] = -1;
    return none;
}

INLINE SELF_Value SELF_join(SELF_Value a, SELF_Value b) {
    UNROLL for (int lane = 0; lane < SELF_LANES; lane++) {
        if (USUALLY(!(b.best[lane] SELF_RIVALS a.best[lane]))) continue;
        if (b.best[lane] == a.best[lane] && (u64)b.place[lane] >= (u64)a.place[lane]) continue;
        a.best[lane] = b.best[lane], a.place[lane] = b.place[lane];
    }
    return a;
}

INLINE SELF_Value SELF_lift(const Walk *walk, Place at, SELF_Fed fed) {
    const Point extent = walk->extent, corner = at.corner;
    const i64 row =
        (corner.volume * extent.plane + corner.plane) * extent.row + corner.row + at.row;
    SELF_Value value = {{0}};
    UNROLL for (int lane = 0; lane < SELF_LANES; lane++) {
        value.best[lane] = ((SELF_Lane *)&fed)[lane];
        value.place[lane] = (RANK < 2 ? 0 : row * extent.column) + corner.column + at.column;
    }
    return value;
}

INLINE void SELF_write(global SELF_Result *result, SELF_Value value) {
    UNROLL for (int lane = 0; lane < SELF_LANES; lane++) result[lane] = value.place[lane];
}
