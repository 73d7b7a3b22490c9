/* Every point has a record, and so knows its place. */
typedef struct {
    global SELF(Fed) *records;
    SELF(Counter) counter;
} SELF(Given);
typedef SELF(Counting) SELF(State);

INLINE void SELF(prepare)(const SELF(Given) *given, const Walk *walk) {
    SELF(clear_counter)(&given->counter, walk);
}

INLINE void SELF(start)(const SELF(Given) *given, SELF(State) *state, const Walk *walk,
                        local SELF(Shared) *shared) {
    SELF(start_counting)(&given->counter, state, walk, shared);
}

INLINE void SELF(feed)(const SELF(Given) *given, SELF(State) *state, const Walk *walk, Place at,
                       SELF(Fed) record) {
    given->records[ordinal_of(RANK, walk, at)] = record;
    if (!CPU && SELF(counted)) SELF(count_record)(SELF(counts_at)(state, walk, at.corner), record);
}

INLINE void SELF(step)(const SELF(Given) *given, SELF(State) *state, const Walk *walk) {
    SELF(count_run)(state, walk, given->records + ordinal_of(RANK, walk, (Place){walk->corners[0]}),
                    walk->counts[0]);
}

INLINE void SELF(finish)(const SELF(Given) *given, SELF(State) *state, const Walk *walk) {
    SYNC();
    SELF(spill_counting)(&given->counter, state, walk, 2);
}
