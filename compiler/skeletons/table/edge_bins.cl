/* The host works out where each bin starts, and how far a guess by multiplication can be trusted.
 * Only a sample whose guess falls near an edge looks at the starts; with SELF_exact, none has to.
 */
typedef struct {
    SELF_Key first, last; /* in range */
    SELF_Real origin, scale, margin;
    u32 top;
    global const SELF_Key *starts;
} SELF_Bins;

#define SELF_bins(table)                                                                           \
    {                                                                                              \
        *(global const SELF_Key *)&table[0], *(global const SELF_Key *)&table[1],                  \
            *(global const SELF_Real *)&table[2], *(global const SELF_Real *)&table[3],            \
            *(global const SELF_Real *)&table[4], *(global const u32 *)&table[5],                  \
            (global const SELF_Key *)&table[6]                                                     \
    }

INLINE u32 SELF_search(const SELF_Bins *bins, SELF_Key key, u32 guess) {
    u32 low = 0, high = bins->top;
    /* The guess is seldom off by more than one. */
    if (key >= bins->starts[guess]) low = guess;
    else high = guess - 1;
    u32 next = low == guess ? low + 1 : high;
    while (low < high) {
        if (key >= bins->starts[next]) low = next;
        else high = next - 1;
        next = low + (high - low + 1) / 2;
    }
    return low;
}

INLINE bool SELF_holds(const SELF_Bins *bins, SELF_Sample sample) {
    return (SELF_KEY(sample) >= bins->first) & (SELF_KEY(sample) <= bins->last);
}

/* For a sample out of range, the result means nothing. */
INLINE u32 SELF_index(const SELF_Bins *bins, SELF_Sample sample) {
    const SELF_Key key = SELF_KEY(sample);
    const SELF_Real guess = (SELF_REAL(key, bins->first) - bins->origin) * bins->scale;
    if (SELF_exact) return (u32)(int)guess < bins->top ? (int)guess : bins->top;
    const int whole = fabs(guess) < 1 << 30 ? (int)guess : 1 << 30;
    const u32 bin = (u32)whole < bins->top ? whole : bins->top;
    const SELF_Real fraction = guess - (int)bin;
    const bool is_clear = (fraction >= bins->margin) & (fraction < 1 - bins->margin);
    if (USUALLY(is_clear | !SELF_holds(bins, sample))) return bin;
    return SELF_search(bins, key, bin);
}
