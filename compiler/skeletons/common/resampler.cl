/* `bilinear`, where y depends on the row alone and x on the column alone. A work-item holds two
 * rows of the array, blended along x for its columns, and replaces them only when y moves on. */
typedef struct {
    index_t left[RUN], right[RUN], upper, lower;
    SELF_Real across[RUN], down, top[SELF_LANES][RUN], bottom[SELF_LANES][RUN];
} SELF_Lines;

INLINE void SELF_enter_column(SELF_Lines *lines, SELF_SOURCE, int k, SELF_Real x) {
    lines->across[k] = SELF_between(x, SELF_COLUMNS, &lines->left[k], &lines->right[k]);
    lines->upper = lines->lower = INT_MIN;
}

/* The bottom row becomes the top one, and `row` takes its place. */
INLINE void SELF_advance(SELF_Lines *lines, SELF_SOURCE, int count, index_t row) {
    VECTORIZE EACH_COLUMN (k, count) {
        const SELF_Element left = SELF_ELEMENT(row, lines->left[k]),
                           right = SELF_ELEMENT(row, lines->right[k]);
        UNROLL for (int lane = 0; lane < SELF_LANES; lane++) {
            const SELF_Real a = SELF_REAL(left, lane), b = SELF_REAL(right, lane);
            lines->top[lane][k] = lines->bottom[lane][k];
            lines->bottom[lane][k] = a + (b - a) * lines->across[k];
        }
    }
}

INLINE void SELF_enter_row(SELF_Lines *lines, SELF_SOURCE, int count, SELF_Real y) {
    index_t upper, lower;
    lines->down = SELF_between(y, SELF_ROWS, &upper, &lower);
    if (upper == lines->upper && lower == lines->lower) return;
    if (upper != lines->lower) SELF_advance(lines, SELF_FROM, count, upper);
    SELF_advance(lines, SELF_FROM, count, lower);
    lines->upper = upper, lines->lower = lower;
}

INLINE SELF_Blend SELF_blend(const SELF_Lines *lines, int k) {
    SELF_Blend blend;
    UNROLL for (int lane = 0; lane < SELF_LANES; lane++) {
        const SELF_Real a = lines->top[lane][k], b = lines->bottom[lane][k];
        ((SELF_Real *)&blend)[lane] = a + (b - a) * lines->down;
    }
    return blend;
}
