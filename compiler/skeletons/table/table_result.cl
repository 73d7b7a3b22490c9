/* Each lane of each element has a cell. Groups spill into a dense copy, whose cells suit atomics.
 */
typedef struct {
    global u8 *result;
    long4 shape, strides;
    global SELF(Cell) *dense;
    i64 cells, depth;
    global SELF(Amount) *partials;
} SELF(Given);

INLINE void SELF(prepare)(const SELF(Given) *given, const Walk *walk) {
    for (i64 cell = walk->group * GROUP + walk->item; cell < given->cells;
         cell += walk->groups * GROUP)
        given->dense[cell] = SELF(cell)(SELF(identity)());
}

INLINE void SELF(spill)(const SELF(Given) *given, u32 cell, SELF(Amount) amount) {
    UPDATE(global, given->dense + cell, amount);
}

INLINE void SELF(submit)(const SELF(Given) *given, const Walk *walk, u32 cell,
                         SELF(Amount) amount) {
    if (amount != SELF(identity)()) SELF(spill)(given, cell, amount);
}
