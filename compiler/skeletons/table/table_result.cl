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

/* NVIDIA's GPUs add f64 atomically. A cell of two f32 then holds one f64 instead, which is as
 * accurate. A cell of two f64 learns what its sum was, and so what rounding has taken. */
#if defined(__NV_CL_C_VERSION) && NVIDIA_GENERATION >= 6 && SELF(SUMMED_BITS)
INLINE void SELF(spill)(const SELF(Given) *given, u32 cell, SELF(Amount) amount) {
    global f64 *sum = (global f64 *)(given->dense + cell);
#if SELF(SUMMED_BITS) == 64
    f64 before;
    __asm__ volatile("atom.global.add.f64 %0, [%1], %2;"
                     : "=d"(before)
                     : "l"(sum), "d"(amount)
                     : "memory");
    amount = SELF(error)(before, amount), sum++;
    if (amount == 0) return;
#endif
    __asm__ volatile("red.global.add.f64 [%0], %1;" ::"l"(sum), "d"((f64)amount) : "memory");
}

INLINE SELF(Amount) SELF(spilled)(const SELF(Given) *given, u32 cell) {
    volatile global const f64 *sum = (global const f64 *)(given->dense + cell);
    return SELF(SUMMED_BITS) == 64 ? sum[0] + sum[1] : sum[0];
}
#else
INLINE void SELF(spill)(const SELF(Given) *given, u32 cell, SELF(Amount) amount) {
    UPDATE(global, given->dense + cell, amount);
}

INLINE SELF(Amount) SELF(spilled)(const SELF(Given) *given, u32 cell) {
    return SELF(amount)(given->dense[cell]);
}
#endif

/* `offset` is that of the element, in bytes. */
INLINE void SELF(write)(const SELF(Given) *given, i64 offset, int lane, SELF(Amount) amount) {
    global SELF(Lane) *result = (global SELF(Lane) *)(given->result + offset) + lane;
    *result = SELF(ACCUMULATES) ? SELF(join)(*result, amount) : amount;
}

INLINE void SELF(submit)(const SELF(Given) *given, const Walk *walk, u32 cell,
                         SELF(Amount) amount) {
    if (amount != SELF(identity)()) SELF(spill)(given, cell, amount);
}
