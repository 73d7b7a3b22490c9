/* All sinks of a pass share the exchange, whatever their types. */
typedef SELF(Value) MAY_ALIAS SELF(Exchanged);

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
