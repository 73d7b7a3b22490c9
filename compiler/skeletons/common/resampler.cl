/* `bilinear`, where y depends on the row alone and x on the column alone. A work-item holds two
 * rows of the array, blended along x for its columns, and replaces them only when y moves on. */
typedef struct {
    index_t left[RUN], right[RUN], upper, lower;
    SELF(Real) across[RUN], down, top[SELF(LANES)][RUN], bottom[SELF(LANES)][RUN];
} SELF(Lines);

INLINE void SELF(enter_column)(SELF(Lines) *lines, SELF(SOURCE), int k, SELF(Real) x) {
    lines->across[k] = SELF(between)(x, SELF(COLUMNS), &lines->left[k], &lines->right[k]);
    lines->upper = lines->lower = INT_MIN;
}

/* The bottom row becomes the top one, and `row` takes its place. */
INLINE void SELF(advance)(SELF(Lines) *lines, SELF(SOURCE), int count, index_t row) {
    VECTORIZE EACH_COLUMN (k, count) {
        const SELF(Element) left = SELF(ELEMENT)(row, lines->left[k]),
                            right = SELF(ELEMENT)(row, lines->right[k]);
        UNROLL for (int lane = 0; lane < SELF(LANES); lane++) {
            const SELF(Real) a = SELF(REAL)(left, lane), b = SELF(REAL)(right, lane);
            lines->top[lane][k] = lines->bottom[lane][k];
            lines->bottom[lane][k] = a + (b - a) * lines->across[k];
        }
    }
}

INLINE void SELF(enter_row)(SELF(Lines) *lines, SELF(SOURCE), int count, SELF(Real) y) {
    index_t upper, lower;
    lines->down = SELF(between)(y, SELF(ROWS), &upper, &lower);
    if (upper == lines->upper && lower == lines->lower) return;
    if (upper != lines->lower) SELF(advance)(lines, SELF(FROM), count, upper);
    SELF(advance)(lines, SELF(FROM), count, lower);
    lines->upper = upper, lines->lower = lower;
}

INLINE SELF(Blend) SELF(blend)(const SELF(Lines) *lines, int k) {
    SELF(Blend) blend;
    UNROLL for (int lane = 0; lane < SELF(LANES); lane++) {
        const SELF(Real) a = lines->top[lane][k], b = lines->bottom[lane][k];
        ((SELF(Real) *)&blend)[lane] = a + (b - a) * lines->down;
    }
    return blend;
}
