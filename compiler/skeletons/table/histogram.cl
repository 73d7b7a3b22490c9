INLINE void SELF_feed(const SELF_Given *given, SELF_State *state, const Walk *walk, Place at,
                      SELF_Fed fed) {
    const SELF_Sample *samples = (const SELF_Sample *)&fed;
#if SELF_BYTES && !CPU
    /* Neighbouring work-items start at different channels, and so never share a memory bank. */
    const u32 item = walk->item, turn = item % SELF_STRIDE;
    u32 bytes = 0;
    UNROLL for (int k = 0; k < SELF_LANES; k++) bytes |= (u32)(u8)samples[k] << 8 * k;
    UNROLL for (u32 k = 0; k < SELF_STRIDE; k++) {
        const u32 channel = (turn + k) % SELF_STRIDE,
                  key = SELF_STRIDE == 1 ? (u8)samples[0] : byte_of(bytes, channel);
        SELF_put(given, state, true, key * SELF_STRIDE, channel, item / SELF_STRIDE, 1);
    }
#else
    UNROLL for (int channel = 0; channel < SELF_LANES; channel++) {
        const bool inside = SELF_BYTES || SELF_holds(&given->bins, samples[channel]);
        if (!SELF_SPARES && !inside) continue;
        const u32 key =
            SELF_BYTES ? (u8)samples[channel] : SELF_index(&given->bins, samples[channel]);
        SELF_put(given, state, inside, key * SELF_STRIDE, channel, CPU ? at.copy : walk->item, 1);
    }
#endif
}

INLINE void SELF_merge(const SELF_Given *given, const Walk *walk) {
    for (i64 cell = walk->group * GROUP + walk->item; cell < given->cells;
         cell += walk->groups * GROUP)
        SELF_collect(given, cell);
}
