/* Joins the values of work-items that are `spacing` apart, a power of two, in a fixed order. Every
 * work-item calls it, and gets the result for its own set. */
INLINE SELF_Value SELF_across(const Walk *walk, SELF_Value value, int spacing) {
#if GROUP > 1
    local SELF_Value *values = (local SELF_Value *)walk->exchange;
    values[walk->item] = value;
    SYNC();
    for (int middle = 1 << (31 - clz(GROUP - 1)); middle >= spacing; middle /= 2) {
        if (walk->item < middle && walk->item + middle < GROUP)
            values[walk->item] = SELF_join(values[walk->item], values[walk->item + middle]);
        SYNC();
    }
    value = values[walk->item & (spacing - 1)];
    SYNC();
#endif
    return value;
}
