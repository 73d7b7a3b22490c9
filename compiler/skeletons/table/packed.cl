/* A slice of a table that only counts, with two cells in each word of local memory. That halves the
 * slices, each of which reads the input. What a half loses by wrapping, and what its neighbour
 * gains by the carry, is put right in the result, which must therefore wrap too. */
#if SELF(packed)
typedef struct {
    u32 pairs[SELF(room) / 2];
} SELF(Shared);

/* Work-items that add to one word take turns. So each counts one cell, which it has met lately, by
 * itself. */
typedef struct {
    local SELF(Shared) *shared;
    u32 first, count; /* the cells that are kept */
    u32 favourite, repeats;
} SELF(State);

INLINE void SELF(start)(const SELF(Given) *given, SELF(State) *state, const Walk *walk,
                        local SELF(Shared) *shared) {
    state->shared = shared;
    state->first = walk->slice * SELF(room);
    state->count = min((u32)given->cells - state->first, (u32)SELF(room));
    state->favourite = state->repeats = 0;
    for (u32 k = walk->item; 2 * k < state->count; k += GROUP) shared->pairs[k] = 0;
    SYNC();
}

/* `amount` is below 2^16. */
INLINE void SELF(count)(const SELF(Given) *given, SELF(State) *state, u32 place, u32 amount) {
    const u32 one = 1 + (place & 1) * 0xffff, field = one * 0xffff;
    const u32 old = atomic_add(state->shared->pairs + place / 2, amount * one);
    if (USUALLY((~old & field) >= amount * one)) return;
    SELF(spill)(given, state->first + place, 0x10000);
    if (one == 1 && place + 1 < state->count)
        SELF(spill)(given, state->first + place + 1, old >> 16 == 0xffff ? 0xffff : -1);
}

INLINE void SELF(drop_favourite)(const SELF(Given) *given, SELF(State) *state) {
    if (state->favourite >= SELF(room) || !state->repeats) return;
    if (state->repeats >> 16) SELF(spill)(given, state->first + state->favourite, state->repeats);
    else SELF(count)(given, state, state->favourite, state->repeats);
}

INLINE void SELF(put)(const SELF(Given) *given, SELF(State) *state, Place at, bool inside,
                      u32 varying, u32 invariant, u32 copy, SELF(Amount) amount) {
    const u32 place = inside ? varying + invariant - state->first : SELF(room);
    if (!at.slot && !at.row && !at.column && place != state->favourite) {
        SELF(drop_favourite)(given, state);
        state->favourite = place, state->repeats = 0;
    }
    state->repeats += place == state->favourite;
    if (place != state->favourite && place < SELF(room)) SELF(count)(given, state, place, 1);
}

INLINE void SELF(finish)(const SELF(Given) *given, SELF(State) *state, const Walk *walk) {
    SELF(drop_favourite)(given, state);
    SYNC();
    for (u32 place = walk->item; place < state->count; place += GROUP) {
        SELF(submit)(given, walk, state->first + place,
                     state->shared->pairs[place / 2] >> place % 2 * 16 & 0xffff);
    }
}
#endif
