INLINE void SELF(feed)(const SELF(Given) *given, SELF(State) *state, const Walk *walk, Place at,
                       SELF(Fed) fed) {
    const SELF(Sample) *samples = (const SELF(Sample) *)&fed;
#if !CPU && SELF(BYTES)
    /* Neighbouring work-items start at different channels, and so never share a memory bank. */
    const u32 item = walk->item, turn = item % CELL_STRIDE;
    u32 bytes = 0;
    UNROLL for (int k = 0; k < SELF(LANES); k++) bytes |= (u32)(u8)samples[k] << 8 * k;
    UNROLL for (u32 k = 0; k < CELL_STRIDE; k++) {
        const u32 channel = (turn + k) % CELL_STRIDE,
                  key = CELL_STRIDE == 1 ? (u8)samples[0] : byte_of(bytes, channel);
        SELF(put)(given, state, true, key * CELL_STRIDE, channel, item / CELL_STRIDE, 1);
    }
#else
    UNROLL for (int channel = 0; channel < SELF(LANES); channel++) {
        const bool inside = SELF(BYTES) || SELF(holds)(&given->bins, samples[channel]);
        if (!HAS_SPARES && !inside) continue;
        const u32 key =
            SELF(BYTES) ? (u8)samples[channel] : SELF(index)(&given->bins, samples[channel]);
        SELF(put)(given, state, inside, key * CELL_STRIDE, channel, CPU ? at.copy : walk->item, 1);
    }
#endif
}

INLINE void SELF(merge)(const SELF(Given) *given, const Walk *walk) {
    for (i64 cell = walk->group * GROUP + walk->item; cell < given->cells;
         cell += walk->groups * GROUP)
        SELF(collect)(given, cell);
}
