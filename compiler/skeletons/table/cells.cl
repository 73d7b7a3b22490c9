/* Each group keeps cells in local memory, and spills them at the end. SELF_form says which:
 *   0  all of them, in SELF_copies copies, so that work-items seldom meet at one address;
 *   1  one slice of them, while neighbouring groups read the same points for the other slices;
 *   2  the first to claim each place; the others are spilled at once. */
#if CPU
#define SELF_PLACE(cell, copy) ((copy) * (SELF_room + 16) + (cell))
#else
#define SELF_PLACE(cell, copy) ((cell)*SELF_copies | (copy))
#endif

/* NVIDIA's newer GPUs merge increments of one address. There, counts that miss go to a spare cell,
 * which is cheaper than a branch. */
#define SELF_SPARES (!CPU && NVIDIA_GENERATION >= 8 && SELF_COUNTS && SELF_form != 2)

typedef struct {
    SELF_Cell cells[(SELF_room + (CPU ? 16 : SELF_SPARES && !SELF_BYTES ? 4 : 0)) * SELF_copies];
    u32 owners[SELF_form == 2 ? SELF_room : 1];
} SELF_Shared;

typedef struct {
    local SELF_Shared *shared;
    u32 first, count; /* the cells that are kept */
} SELF_State;

INLINE void SELF_start(const SELF_Given *given, SELF_State *state, const Walk *walk,
                       local SELF_Shared *shared) {
    state->shared = shared;
    state->first = 0;
#if SLICING
    if (SELF_form == 1) state->first = walk->slice * SELF_room;
#endif
    state->count = min((u32)given->cells - state->first, (u32)SELF_room);
    for (u32 k = walk->item; k < state->count * SELF_copies; k += GROUP) {
        shared->cells[SELF_PLACE(k / SELF_copies, k % SELF_copies)] = SELF_cell(SELF_identity());
        if (SELF_form == 2) shared->owners[k] = UINT_MAX;
    }
    SYNC();
}

/* The cell is `varying + steady`: given apart, the steady part of its address is worked out once.
 * Only with SELF_SPARES may it not be `inside`. */
INLINE void SELF_put(const SELF_Given *given, SELF_State *state, bool inside, u32 varying,
                     u32 steady, u32 copy, SELF_Amount amount) {
    const u32 cell = varying + steady;
    u32 place = SELF_form == 0 ? varying : cell - state->first;
    /* A CPU would mispredict a branch here: other slices' points go to its spare cells. */
    if (SELF_form == 1 && CPU) place = place < SELF_room + copy ? place : SELF_room + copy;
    else if (SELF_form == 1 && SELF_SPARES) place = min(place, (u32)SELF_room);
    else if (SELF_form == 1 && place >= SELF_room) return;
    if (!inside) place = SELF_room;
    if (SELF_form == 2) {
        place = mul_hi(cell * 2654435761u, state->count);
        const u32 owner = atomic_cmpxchg(&state->shared->owners[place], UINT_MAX, cell);
        if (owner != UINT_MAX && owner != cell) {
            SELF_spill(given, cell, amount);
            return;
        }
    }
    /* Where the two offsets share no bit, a GPU masks the first and joins them in one instruction.
     */
    const u32 moving = SELF_PLACE(place, 0) * sizeof(SELF_Cell);
    const u32 fixed =
        SELF_PLACE(SELF_form == 0 ? steady : 0, copy % SELF_copies) * sizeof(SELF_Cell);
    const bool apart = !CPU && SELF_STRIDE != 3;
    local SELF_Cell *kept = (local SELF_Cell *)((local u8 *)state->shared->cells +
                                                (apart ? moving | fixed : (size_t)moving + fixed));
#if GROUP > 1 && (GROUP > SELF_copies || SELF_BYTES)
    SELF_UPDATE(local, kept, amount);
#else
    SELF_update_alone(kept, amount);
#endif
}

INLINE void SELF_finish(const SELF_Given *given, SELF_State *state, const Walk *walk) {
    SYNC();
    for (u32 place = walk->item; place < state->count; place += GROUP) {
        SELF_Cell all = SELF_cell(SELF_identity());
        for (u32 k = 0; k < SELF_copies; k++)
            all = SELF_plus(
                all,
                SELF_amount(state->shared->cells[SELF_PLACE(place, (k + place) % SELF_copies)]));
        const u32 cell = SELF_form == 2 ? state->shared->owners[place] : state->first + place;
#if PARTIALS
        if (given->depth) {
            given->partials[walk->group * given->cells + cell] = SELF_amount(all);
            continue;
        }
#endif
        SELF_submit(given, walk, cell, SELF_amount(all));
    }
}

/* With `merge = partials`, one work-item joins what all groups had for a cell. */
INLINE void SELF_collect(const SELF_Given *given, u32 cell) {
    SELF_Cell all = SELF_cell(SELF_identity());
    for (i64 group = 0; group < given->depth; group++)
        all = SELF_plus(all, given->partials[group * given->cells + cell]);
    /* Even an identity: under a condition, PoCL 7 does this twice. */
    SELF_spill(given, cell, SELF_amount(all));
}
