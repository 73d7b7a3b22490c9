/* An extreme and its place in the grid, lane by lane. Ties go to the lower place, and -1, as an
 * unsigned number, is above all. A NaN never wins. */
typedef struct {
    SELF(Best) best[(SELF(LANES) + 1) / 2 * 2]; /* an even number, so that no gap follows */
    i64 place[SELF(LANES)];
} SELF(Value);
typedef i64 SELF(Result);

INLINE SELF(Value) SELF(identity)(void) {
    SELF(Value) none = {{0}};
    UNROLL for (int lane = 0; lane < SELF(LANES); lane++) none.best[lane] = SELF(WORST),
                                                          none.place[lane] = -1;
    return none;
}

INLINE SELF(Value) SELF(join)(SELF(Value) a, SELF(Value) b) {
    UNROLL for (int lane = 0; lane < SELF(LANES); lane++) {
        if (USUALLY(!(b.best[lane] SELF(RIVALS) a.best[lane]))) continue;
        if (b.best[lane] == a.best[lane] && (u64)b.place[lane] >= (u64)a.place[lane]) continue;
        a.best[lane] = b.best[lane], a.place[lane] = b.place[lane];
    }
    return a;
}

INLINE SELF(Value) SELF(placed)(const SELF(Lane) *lanes, i64 place) {
    SELF(Value) value = {{0}};
    UNROLL for (int lane = 0; lane < SELF(LANES); lane++) value.best[lane] = lanes[lane],
                                                          value.place[lane] = place;
    return value;
}

INLINE void SELF(write)(global SELF(Result) *result, SELF(Value) value) {
    UNROLL for (int lane = 0; lane < SELF(LANES); lane++) result[lane] = value.place[lane];
}
