/* Each lane of each element has a cell. Groups spill into a dense copy, whose cells suit atomics.
 */
#define SELF_STRIDE SELF_LANES
#define SELF_BYTES 0

typedef struct {
    global u8 *result;
    long4 shape, strides;
    global SELF_Cell *dense;
    i64 cells, depth;
    global SELF_Amount *partials;
} SELF_Given;

INLINE void SELF_prepare(const SELF_Given *given, const Walk *walk) {
    for (i64 cell = walk->group * GROUP + walk->item; cell < given->cells;
         cell += walk->groups * GROUP)
        given->dense[cell] = SELF_cell(SELF_identity());
}

INLINE void SELF_spill(const SELF_Given *given, u32 cell, SELF_Amount amount) {
    SELF_UPDATE(global, given->dense + cell, amount);
}

INLINE void SELF_submit(const SELF_Given *given, const Walk *walk, u32 cell, SELF_Amount amount) {
    if (amount != SELF_identity()) SELF_spill(given, cell, amount);
}
