/* All sinks of a pass share the exchange, whatever their types. */
typedef SELF(Value) MAY_ALIAS SELF(Exchanged);

typedef union {
    SELF(Value) value;
    u32 words[(sizeof(SELF(Value)) + 3) / 4];
} SELF(Words);

INLINE SELF(Value) SELF(shuffle)(SELF(Value) value, int way, int by) {
#if WARP_LANES > 1
    SELF(Words) own;
    own.words[sizeof own / 4 - 1] = 0;
    own.value = value;
    UNROLL for (int k = 0; k < sizeof own / 4; k++) own.words[k] =
        shuffle_word(own.words[k], way, by);
    value = own.value;
#endif
    return value;
}

/* Joins the values of a warp's lanes within each `width` of them. */
INLINE SELF(Value) SELF(across_warp)(SELF(Value) value, int width) {
    UNROLL for (int distance = 1; distance < WARP_LANES; distance *= 2) {
        if (distance < width)
            value = SELF(join)(value, SELF(shuffle)(value, FROM_ACROSS, distance));
    }
    return value;
}

/* Joins the values of work-items that are `spacing` apart, a power of two, in a fixed order. Every
 * work-item calls it, and gets the result for its own set. Its barriers are in no loop, which some
 * CPU drivers would take minutes to compile. */
INLINE SELF(Value) SELF(across)(const Walk *walk, SELF(Value) value, int spacing) {
#if GROUP > 1
    local SELF(Exchanged) *values = (local SELF(Exchanged) *)walk->exchange;
    const int leaders = min(max(spacing, 16), GROUP), first = walk->item & (spacing - 1);
    values[walk->item] = value;
    SYNC();
    if (walk->item < leaders) {
        for (int k = walk->item + leaders; k < GROUP; k += leaders)
            value = SELF(join)(value, values[k]);
        values[walk->item] = value;
    }
    SYNC();
    value = values[first];
    for (int k = first + spacing; k < leaders; k += spacing) value = SELF(join)(value, values[k]);
    SYNC();
#endif
    return value;
}
