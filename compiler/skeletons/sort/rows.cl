#if SORTING == SELF(NUMBER)
/* The records lie in rows, one after another, which are each sorted into a row of the result. */
typedef struct {
    global u8 *result;
    long4 shape, strides; /* of the result's rows */
    global SELF(Fed) *records, *spare;
    global u32 *counts; /* see sort/radix.cl */
    global const i64 *ends; /* of the rows, if SELF(FILTERS) */
    long4 sizes; /* rows, points in each, the result's room in each, and chunks in each */
} SELF(Sorter);

typedef struct {
    i64 start, count;
    global SELF(Item) *result;
} SELF(Row);

INLINE SELF(Row) SELF(row)(const SELF(Sorter) *sorter, i64 row) {
    i64 start = row * sorter->sizes.y, end = start + sorter->sizes.y;
    if (SELF(FILTERS) &&end) start = row ? sorter->ends[row - 1] : 0, end = sorter->ends[row];
    return (SELF(Row)){
        start, end - start,
        (global SELF(Item) *)(sorter->result + cell_offset(sorter->shape, sorter->strides, row))};
}

INLINE void SELF(deliver)(const SELF(Sorter) *sorter, SELF(Row) row, i64 rank, SELF(Fed) record) {
    if (rank < sorter->sizes.z) row.result[rank] = SELF(item_of)(record);
}

/* A temp has zeros after its values. */
INLINE void SELF(pad)(const SELF(Sorter) *sorter, const Walk *walk) {
    const SELF(Item) zero = {0};
    const i64 rows = sorter->sizes.x, sharers = max(walk->groups / rows, 1L);
    for (i64 part = walk->group; SELF(PADS) &&part < rows * sharers; part += walk->groups) {
        const SELF(Row) row = SELF(row)(sorter, part / sharers);
        const i64 share = cover(sorter->sizes.z - row.count, sharers),
                  first = row.count + part % sharers * share;
        for (i64 k = first + walk->item; k < min(first + share, sorter->sizes.z) && k >= row.count;
             k += GROUP)
            row.result[k] = zero;
    }
}
#endif
