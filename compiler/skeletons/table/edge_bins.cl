/* The host works out where each bin starts, and how far a guess by multiplication can be trusted.
 * Only a sample whose guess falls near an edge looks at the starts; with SELF(exact), none has to.
 */
typedef struct {
    SELF(Key) first, last; /* in range */
    SELF(Real) origin, scale, margin;
    u32 top;
    global const SELF(Key) *starts;
} SELF(Bins);

INLINE SELF(Bins) SELF(bins)(global const u64 *table) {
    return (SELF(Bins)){
        *(global const SELF(Key) *)&table[0],  *(global const SELF(Key) *)&table[1],
        *(global const SELF(Real) *)&table[2], *(global const SELF(Real) *)&table[3],
        *(global const SELF(Real) *)&table[4], *(global const u32 *)&table[5],
        (global const SELF(Key) *)&table[6]};
}

INLINE u32 SELF(search)(const SELF(Bins) *bins, SELF(Key) key, u32 guess) {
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

INLINE bool SELF(holds)(const SELF(Bins) *bins, SELF(Sample) sample) {
    return (SELF(KEY)(sample) >= bins->first) & (SELF(KEY)(sample) <= bins->last);
}

/* For a sample out of range, the result means nothing. */
INLINE u32 SELF(index)(const SELF(Bins) *bins, SELF(Sample) sample) {
    const SELF(Key) key = SELF(KEY)(sample);
    const SELF(Real) guess = (SELF(REAL)(key, bins->first) - bins->origin) * bins->scale;
    if (SELF(exact)) return (u32)(int)guess < bins->top ? (int)guess : bins->top;
    const int whole = fabs(guess) < 1 << 30 ? (int)guess : 1 << 30;
    const u32 bin = (u32)whole < bins->top ? whole : bins->top;
    const SELF(Real) fraction = guess - (int)bin;
    const bool is_clear = (fraction >= bins->margin) & (fraction < 1 - bins->margin);
    if (USUALLY(is_clear | !SELF(holds)(bins, sample))) return bin;
    return SELF(search)(bins, key, bin);
}
