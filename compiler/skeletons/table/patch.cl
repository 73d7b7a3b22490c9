#if SELF(form) == 3
/* The cells of the patches that a group has in hand; see traversal/patches.cl. Along each axis of
 * the table, a patch has SELF(KEPT) indices. They start from its place on the grid's axis that
 * SELF(FOLLOWED) names, or from 0 if that is -1. Each cell has CELL_COPIES copies, which take no
 * atomics if there is one for each of the team. With PLAIN, a float sum is too short to need
 * compensation.
 */
#define TEAMS (GROUP / TEAM)
#define PATCH_PLACE(cell, team, copy) (((cell)*TEAMS + (team)) * CELL_COPIES + (copy))
#if PLAIN
typedef SELF(Amount) SELF(Kept);
#else
typedef SELF(Cell) SELF(Kept);
#endif

typedef struct {
    SELF(Kept) cells[SELF(ELEMENTS) *SELF(LANES) *TEAMS * CELL_COPIES];
    u32 origins[4][TEAMS];
} SELF(Shared);

typedef struct {
    local SELF(Shared) *shared;
    u32 origin[4];
} SELF(State);

INLINE void SELF(start)(const SELF(Given) *given, SELF(State) *state, const Walk *walk,
                        local SELF(Shared) *shared) {
    const int followed[4] = {SELF(FOLLOWED)};
    const u32 blocks[4] = {walk->tile.volume, walk->tile.plane, walk->tile.row, walk->tile.column};
    state->shared = shared;
    UNROLL for (int axis = 4 - SELF(RANK); axis < 4; axis++) {
        state->origin[axis] = followed[axis] < 0 ? 0 : blocks[followed[axis] & 3];
        /* A team that has no patch gets cells outside the table. */
        if (walk->right == 0)
            shared->origins[axis][walk->item / TEAM] =
                walk->first < walk->end ? state->origin[axis] : 1u << 31;
    }
    for (int k = walk->item; k < SELF(ELEMENTS) *SELF(LANES) *TEAMS * CELL_COPIES; k += GROUP)
#if PLAIN
        shared->cells[k] = SELF(identity)();
#else
        shared->cells[k] = SELF(cell)(SELF(identity)());
#endif
    SYNC();
}

INLINE void SELF(feed)(const SELF(Given) *given, SELF(State) *state, const Walk *walk, Place at,
                       Point index, SELF(Fed) fed) {
    const u32 indices[4] = {index.volume, index.plane, index.row, index.column},
              kept[4] = {SELF(KEPT)};
    const int followed[4] = {SELF(FOLLOWED)};
    u32 element = 0;
    UNROLL for (int axis = 4 - SELF(RANK); axis < 4; axis++) {
        if (followed[axis] < 0 && indices[axis] >= kept[axis]) return;
        if (kept[axis] > 1) element = element * kept[axis] + indices[axis] - state->origin[axis];
    }
    UNROLL for (int lane = 0; lane < SELF(LANES); lane++) {
        const SELF(Amount) amount = ((const SELF(Lane) *)&fed)[lane];
        local SELF(Kept) *cell =
            &state->shared->cells[PATCH_PLACE(element * SELF(LANES) + lane, (u32)walk->item / TEAM,
                                              (u32)(CPU ? at.copy : walk->item) % CELL_COPIES)];
#if PLAIN
        *cell = SELF(join)(*cell, amount);
#elif CELL_COPIES >= TEAM
        SELF(update_alone)(cell, amount);
#else
        UPDATE(local, cell, amount);
#endif
    }
}

/* Neighbouring work-items start from different copies, and so from different memory banks. */
INLINE SELF(Amount) SELF(join_copies)(const SELF(State) *state, u32 cell, u32 team, u32 first) {
    SELF(Cell) all = SELF(cell)(SELF(identity)());
    for (u32 k = 0; k < CELL_COPIES; k++) {
        const SELF(Kept) copy =
            state->shared->cells[PATCH_PLACE(cell, team, (first + k) % CELL_COPIES)];
#if PLAIN
        const SELF(Amount) amount = copy;
#else
        const SELF(Amount) amount = SELF(amount)(copy);
#endif
        if (CELL_COPIES == 1) return amount;
        all = SELF(plus)(all, amount);
    }
    return SELF(amount)(all);
}

/* The whole group stores the elements in their order, which is most often that of memory. */
INLINE void SELF(finish)(const SELF(Given) *given, SELF(State) *state, const Walk *walk) {
    const u32 kept[4] = {SELF(KEPT)},
              shape[4] = {given->shape.x, given->shape.y, given->shape.z, given->shape.w};
    const i64 strides[4] = {given->strides.x, given->strides.y, given->strides.z, given->strides.w};
    SYNC();
    for (u32 k = walk->item; k < TEAMS * SELF(ELEMENTS); k += GROUP) {
        const u32 team = k / SELF(ELEMENTS), element = k % SELF(ELEMENTS);
        u32 rest = element;
        i64 offset = 0;
        bool inside = true;
        UNROLL for (int axis = 3; axis >= 4 - SELF(RANK); axis--) {
            const u32 index = state->shared->origins[axis][team] + rest % kept[axis];
            rest /= kept[axis];
            inside &= index < shape[axis];
            offset += inside ? index * strides[axis] : 0;
        }
        UNROLL for (int lane = 0; lane < SELF(LANES); lane++) {
            if (inside)
                SELF(write)(given, offset, lane,
                            SELF(join_copies)(state, element * SELF(LANES) + lane, team, k));
        }
    }
    SYNC();
}
#endif
