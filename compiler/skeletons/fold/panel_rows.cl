/* Folds along rows, in panels: each row offers one partial for each panel that it crosses. */
typedef struct {
    SELF(Tally) slots[RUNS];
} SELF(State);

INLINE void SELF(start)(const SELF(Given) *given, SELF(State) *state, const Walk *walk) {
    UNROLL for (int slot = 0; slot < RUNS; slot++) SELF(clear)(&state->slots[slot]);
}

INLINE void SELF(feed)(const SELF(Given) *given, SELF(State) *state, const Walk *walk, Place at,
                       SELF(Fed) fed) {
    SELF(add)(&state->slots[at.slot], at, fed);
}

/* Joins `count` of the exchanged values, `spacing` apart. */
INLINE SELF(Value) SELF(gather)(const Walk *walk, int first, int count, int spacing) {
    local SELF(Exchanged) *values = (local SELF(Exchanged) *)walk->exchange;
    SELF(Value) value = values[SPREAD(first)];
    for (int k = 1; k < count; k++) value = SELF(join)(value, values[SPREAD(first + k * spacing)]);
    return value;
}

/* A row of this step is `side` exchanged values. Several work-items first join RUNS of them each.
 */
INLINE void SELF(step)(const SELF(Given) *given, SELF(State) *state, const Walk *walk) {
    local SELF(Exchanged) *values = (local SELF(Exchanged) *)walk->exchange;
    const int side = GROUP > 1 ? walk->side : 1, sharers = side > RUNS ? side / RUNS : side;
    UNROLL for (int slot = 0; slot < RUNS; slot++) {
        values[SPREAD(slot * GROUP + walk->item)] =
            SELF(settle)(&state->slots[slot], walk->counts[slot]);
        state->slots[slot].total = SELF(nothing)();
    }
    SYNC();
    if (side > RUNS) {
        const int first = (walk->item & -sharers) * RUNS + (walk->item & (sharers - 1));
        values[SPREAD(first)] = SELF(gather)(walk, first, RUNS, sharers);
    }
    SYNC();
    for (int k = walk->item; k * side < RUNS * GROUP && walk->first + k < walk->end; k += GROUP) {
        const i64 row = walk->first + k, tile = walk->across > 1 ? walk->panel % walk->across : 0;
        SELF(offer)(given, row, row * walk->across + tile,
                    SELF(gather)(walk, k * side, sharers, 1));
    }
    SYNC();
}
