/* Each group keeps cells in local memory, and spills them at the end. SELF(form) says which:
 *   0  all of them, in SELF(copies) copies, so that work-items seldom meet at one address;
 *   1  one slice of them, while neighbouring groups read the same points for the other slices;
 *   2  the first to claim each place; the others are spilled at once;
 *   3  those of some patches of the grid, for which table/patch.cl takes the place of this file. */
#if SELF(form) < 3
#if CPU
#define CELL_PLACE(cell, copy) ((copy) * (SELF(room) + 16) + (cell))
#else
#define CELL_PLACE(cell, copy) ((cell)*SELF(copies) | (copy))
#endif

/* NVIDIA's newer GPUs merge increments of one address. There, counts that miss go to a spare cell,
 * which is cheaper than a branch. */
#define HAS_SPARES (!CPU && NVIDIA_GENERATION >= 8 && SELF(form) != 2 && SELF(COUNTS))

/* A place keeps its owner, so most feeds need only read it. OpenCL itself calls that a race. */
#ifdef __NV_CL_C_VERSION
#define GLANCE(owner) (*(volatile local u32 *)(owner))
#else
#define GLANCE(owner) UINT_MAX
#endif

typedef struct {
    SELF(Cell) cells[(SELF(room) + (CPU ? 16 : HAS_SPARES && !SELF(BYTES) ? 4 : 0)) * SELF(copies)];
    u32 owners[SELF(form) == 2 ? SELF(room) : 1];
} SELF(Shared);

typedef struct {
    local SELF(Shared) *shared;
    u32 first, count; /* the cells that are kept */
} SELF(State);

INLINE void SELF(start)(const SELF(Given) *given, SELF(State) *state, const Walk *walk,
                        local SELF(Shared) *shared) {
    state->shared = shared;
    state->first = SELF(form) == 1 ? walk->slice * SELF(room) : 0;
    state->count = min((u32)given->cells - state->first, (u32)SELF(room));
    for (u32 k = walk->item; k < state->count * SELF(copies); k += GROUP) {
        shared->cells[CELL_PLACE(k / SELF(copies), k % SELF(copies))] =
            SELF(cell)(SELF(identity)());
        if (SELF(form) == 2) shared->owners[k] = UINT_MAX;
    }
    SYNC();
}

/* The cell is `varying + invariant`: given apart, the invariant part of its address is worked out
 * once. Only with HAS_SPARES may it not be `inside`. */
INLINE void SELF(put)(const SELF(Given) *given, SELF(State) *state, bool inside, u32 varying,
                      u32 invariant, u32 copy, SELF(Amount) amount) {
    const u32 cell = varying + invariant;
    u32 place = SELF(form) == 0 ? varying : cell - state->first;
    /* A CPU would mispredict a branch here: other slices' points go to its spare cells. */
    if (SELF(form) == 1 && CPU) place = place < SELF(room) + copy ? place : SELF(room) + copy;
    else if (SELF(form) == 1 && HAS_SPARES) place = min(place, (u32)SELF(room));
    else if (SELF(form) == 1 && place >= SELF(room)) return;
    if (!inside) place = SELF(room);
    if (SELF(form) == 2) {
        place = mul_hi(cell * 2654435761u, state->count);
        u32 owner = GLANCE(&state->shared->owners[place]);
        if (owner == UINT_MAX)
            owner = atomic_cmpxchg(&state->shared->owners[place], UINT_MAX, cell);
        if (owner != UINT_MAX && owner != cell) {
            SELF(spill)(given, cell, amount);
            return;
        }
    }
    /* Where the two offsets share no bit, a GPU masks the first and joins them in one instruction.
     */
    const u32 moving = CELL_PLACE(place, 0) * sizeof(SELF(Cell));
    const u32 fixed =
        CELL_PLACE(SELF(form) == 0 ? invariant : 0, copy % SELF(copies)) * sizeof(SELF(Cell));
    const bool apart = !CPU && CELL_STRIDE != 3;
    local SELF(Cell) *kept =
        (local SELF(Cell) *)((local u8 *)state->shared->cells +
                             (apart ? moving | fixed : (size_t)moving + fixed));
#if GROUP > 1 && (GROUP > SELF(copies) || SELF(BYTES))
    UPDATE(local, kept, amount);
#else
    SELF(update_alone)(kept, amount);
#endif
}

INLINE void SELF(finish)(const SELF(Given) *given, SELF(State) *state, const Walk *walk) {
    SYNC();
    for (u32 place = walk->item; place < state->count; place += GROUP) {
        SELF(Cell) all = SELF(cell)(SELF(identity)());
        for (u32 k = 0; k < SELF(copies); k++)
            all = SELF(plus)(
                all,
                SELF(amount)(state->shared->cells[CELL_PLACE(place, (k + place) % SELF(copies))]));
        const u32 cell = SELF(form) == 2 ? state->shared->owners[place] : state->first + place;
#if PARTIALS
        if (given->depth) {
            given->partials[walk->group * given->cells + cell] = SELF(amount)(all);
            continue;
        }
#endif
        SELF(submit)(given, walk, cell, SELF(amount)(all));
    }
}

/* With `merge = partials`, one work-item joins what all groups had for a cell. */
INLINE void SELF(collect)(const SELF(Given) *given, u32 cell) {
    SELF(Cell) all = SELF(cell)(SELF(identity)());
    /* PoCL 7 puts barriers in a loop that it takes to be uniform, and in a group of one it then
     * runs the code before them twice. */
    for (i64 group = GROUP > 1 ? 0 : get_local_id(0); group < given->depth; group++)
        all = SELF(plus)(all, given->partials[group * given->cells + cell]);
    /* Even an identity: under a condition, PoCL 7 does this twice. */
    SELF(spill)(given, cell, SELF(amount)(all));
}
#endif

#undef UPDATE
