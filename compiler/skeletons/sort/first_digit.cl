/* With SELF(counted), the body counts the first digit of its records; see sort/radix.cl. That
 * digit's chunks are equal stretches of a row's points, and none is shorter than a group's. So a
 * group counts for two chunks at most. */
typedef struct {
    global u32 *counts;
    long4 sizes; /* as in sort/rows.cl */
} SELF(Counter);

typedef struct {
    u32 counts[SELF(counted) ? 2 * 256 : 1];
} SELF(Shared);

typedef struct {
    local u32 *counts;
    u64 scale; /* a point's place in its row, times this, has its chunk above bit 40 */
    i64 chunks[2]; /* among the counts of all rows */
    i64 split; /* the first point of the second */
} SELF(Counting);

INLINE void SELF(clear_counter)(const SELF(Counter) *counter, const Walk *walk) {
    const i64 words = SELF(counted) *counter->sizes.x * (counter->sizes.w + 1) * 256;
    for (i64 k = walk->group * GROUP + walk->item; k < words; k += walk->groups * GROUP)
        counter->counts[k] = 0;
}

INLINE void SELF(start_counting)(const SELF(Counter) *counter, SELF(Counting) *counting,
                                 const Walk *walk, local SELF(Shared) *shared) {
#if SELF(counted)
    const i64 length = counter->sizes.y, chunks = counter->sizes.w,
              first = walk->first / walk->across * walk->extent.column +
                      walk->first % walk->across * RUN,
              row = first / length, scale = (chunks << 40) / length,
              chunk = (first - row * length) * scale >> 40,
              end = min(cover((chunk + 1) << 40, scale), length);
    counting->counts = shared->counts, counting->scale = scale;
    counting->chunks[0] = row * (chunks + 1) + chunk;
    counting->chunks[1] = end < length ? counting->chunks[0] + 1 : (row + 1) * (chunks + 1);
    counting->split = row * length + end;
    for (int k = walk->item; k < 2 * 256; k += GROUP) shared->counts[k] = 0;
    SYNC();
#endif
}

/* All the records of a run go to the chunk of its corner. */
INLINE local u32 *SELF(counts_at)(const SELF(Counting) *counting, const Walk *walk, Point corner) {
    return counting->counts + (ordinal_of(RANK, walk, (Place){corner}) < counting->split ? 0 : 256);
}

INLINE void SELF(count_record)(local u32 *counts, SELF(Fed) record) {
    if (GROUP > 1) atomic_inc(counts + (SELF(order)(record) & 255));
    else counts[SELF(order)(record) & 255]++;
}

/* A CPU counts a run once it has stored it, so that the body vectorizes. */
INLINE void SELF(count_run)(const SELF(Counting) *counting, const Walk *walk,
                            global const SELF(Fed) *records, int count) {
#if CPU && SELF(counted)
    local u32 *counts = SELF(counts_at)(counting, walk, walk->corners[0]);
    UNROLL_BY_8 for (int k = 0; k < count; k++) SELF(count_record)(counts, records[k]);
#endif
}

/* Adds the counts of the first `chunks` to those of all groups, after a barrier. */
INLINE void SELF(spill_counting)(const SELF(Counter) *counter, const SELF(Counting) *counting,
                                 const Walk *walk, int chunks) {
#if SELF(counted)
    UNROLL for (int part = 0; part < chunks; part++) {
        for (int value = walk->item; value < 256; value += GROUP) {
            local u32 *count = counting->counts + part * 256 + value;
            if (*count) atomic_add(counter->counts + counting->chunks[part] * 256 + value, *count);
            *count = 0;
        }
    }
#endif
}
