/* Points, and what every traversal needs to know of them. */
#define TILES 0
#define CHUNKS 1
#define PANELS 2
#define WHOLE_ROWS 3
#define RAGGED 4

INLINE Point in_row(Point at, i64 row) { return (Point){at.volume, at.plane, row, at.column}; }

INLINE Point in_column(Point at, i64 column) {
    return (Point){at.volume, at.plane, at.row, column};
}

INLINE Point moved(Point at, i64 rows, i64 columns) {
    return (Point){at.volume, at.plane, at.row + rows, at.column + columns};
}

INLINE i64 along(Point at, int axis) {
    return axis == 0 ? at.volume : axis == 1 ? at.plane : axis == 2 ? at.row : at.column;
}

/* The point in `column` of a row that is counted through all outer axes. */
INLINE Point locate(const Walk *walk, Point extent, count_t row, i64 column) {
    const count_t planes = extent.plane, rows = extent.row,
                  plane = RANK < 3 ? 0 : quotient(row, rows, walk->inverses.row),
                  volume = RANK < 4 ? 0 : quotient(plane, planes, walk->inverses.plane);
    return (Point){volume, plane - volume * planes, RANK < 2 ? 0 : row - plane * rows, column};
}

INLINE bool is_inner_row(const Walk *walk, Point at) {
    return at.row >= walk->low.row && at.row < walk->high.row && at.plane >= walk->low.plane &&
           at.plane < walk->high.plane && at.volume >= walk->low.volume &&
           at.volume < walk->high.volume;
}

/* The points of a run that need no border. */
INLINE void find_inside(const Walk *walk, Point corner, int count, int *from, int *to) {
    *to = is_inner_row(walk, corner) ? clamp(walk->high.column - corner.column, 0L, (i64)count) : 0;
    *from = clamp(walk->low.column - corner.column, 0L, (i64)*to);
}

/* Works out what the first `count` points of a run share with those below them. */
INLINE void enter_columns(CONTEXT, Point corner, int count) {
#if HOISTS_COLUMNS
    EACH_COLUMN (k, count) hoist_column(IN_CONTEXT, (Place){corner, 0, k});
#endif
}

/* Works out what the points of a run share with each other. */
INLINE void enter_row(CONTEXT, Point corner, int row, int count) {
#if HOISTS_ROWS
    hoist_row(IN_CONTEXT, (Place){corner, row}, count);
#endif
}
