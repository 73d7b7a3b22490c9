/* Folds along ragged rows. A cell is *closed* by the work-item that leaves its last row. The first
 * cell that a work-item closes, its *head*, began in the work-items before it, so their *tails* are
 * joined to it. So are those of earlier groups to a group's head, by a second kernel. `merging` is
 * cells, groups and rows in a cell. */
typedef struct {
    i64 cell; /* -1 for none */
    SELF(Value) value;
} MAY_ALIAS SELF(Piece);

typedef struct {
    SELF(Value) recent;
    SELF(Total) total; /* with `recent`, the work-item's tail */
    SELF(Piece) head;
    SELF(Total) carry; /* the group's tail, before this step */
    bool has_closed; /* the group, before this step */
} SELF(State);

INLINE SELF(Piece) SELF(no_piece)(void) { return (SELF(Piece)){-1, SELF(identity)()}; }

INLINE i64 SELF(cell_of)(const SELF(Given) *given, i64 row) {
    return SELF(JOINS_ROWS) ? row / given->merging.z : row;
}

/* A group's head, and then its tail. */
INLINE global SELF(Piece) *SELF(pieces_of)(const SELF(Given) *given, i64 group) {
    return (global SELF(Piece) *)given->partials + 2 * group;
}

/* Nobody closes a cell that has no points. */
INLINE void SELF(prepare)(const SELF(Given) *given, const Walk *walk) {
    const i64 share = cover(given->merging.x, walk->groups),
              end = min((walk->group + 1) * share, given->merging.x);
    for (i64 cell = walk->group * share + walk->item; cell < end; cell += GROUP)
        SELF(deliver)(given, cell, SELF(identity)());
}

INLINE void SELF(start)(const SELF(Given) *given, SELF(State) *state, const Walk *walk) {
    state->recent = SELF(identity)();
    state->total = SELF(nothing)(), state->carry = SELF(nothing)();
    state->head = SELF(no_piece)();
    state->has_closed = false;
}

INLINE void SELF(feed)(const SELF(Given) *given, SELF(State) *state, const Walk *walk, Place at,
                       SELF(Fed) fed) {
    if (SELF(SERIAL)) SELF(absorb)(&state->total, fed);
    else state->recent = SELF(join)(state->recent, fed);
}

INLINE void SELF(settle)(SELF(State) *state) {
    if (!SELF(SERIAL)) SELF(absorb)(&state->total, state->recent);
    state->recent = SELF(identity)();
}

/* A CPU's run ends with its row, and so has been settled. */
INLINE SELF(Value) SELF(take_tail)(SELF(State) *state) {
    if (!CPU) SELF(settle)(state);
    const SELF(Value) tail = state->total.value;
    state->total = SELF(nothing)();
    return tail;
}

INLINE void SELF(turn)(const SELF(Given) *given, SELF(State) *state, const Walk *walk) {
    const i64 cell = SELF(cell_of)(given, walk->piece);
    if (SELF(JOINS_ROWS) &&cell == SELF(cell_of)(given, walk->panel)) return;
    if (state->head.cell >= 0) SELF(deliver)(given, cell, SELF(take_tail)(state));
    else state->head = (SELF(Piece)){cell, SELF(take_tail)(state)};
}

/* Scans the work-items' tails, starting again at each one that has a head. */
INLINE void SELF(join_heads)(const SELF(Given) *given, SELF(State) *state, const Walk *walk) {
    local SELF(Piece) *tails = (local SELF(Piece) *)walk->exchange;
    SELF(Piece) own = {state->head.cell, SELF(take_tail)(state)};
    int bank = 0;
    tails[walk->item] = own;
    SYNC();
    UNROLL for (int distance = 1; distance < GROUP; distance *= 4) {
        UNROLL for (int back = distance; back < 4 * distance; back += distance) {
            if (back > walk->item || own.cell >= 0) continue;
            const SELF(Piece) other = tails[bank + walk->item - back];
            own = (SELF(Piece)){other.cell, SELF(join)(other.value, own.value)};
        }
        bank = GROUP - bank;
        tails[bank + walk->item] = own;
        SYNC();
    }
    if (state->head.cell >= 0) {
        const SELF(Piece) before = walk->item ? tails[bank + walk->item - 1] : SELF(no_piece)();
        SELF(Total) total = before.cell < 0 ? state->carry : SELF(nothing)();
        SELF(absorb)(&total, SELF(join)(before.value, state->head.value));
        if (before.cell >= 0 || state->has_closed)
            SELF(deliver)(given, state->head.cell, total.value);
        else *SELF(pieces_of)(given, walk->group) = (SELF(Piece)){state->head.cell, total.value};
    }
    const SELF(Piece) last = tails[bank + GROUP - 1];
    if (last.cell >= 0) state->carry = SELF(nothing)(), state->has_closed = true;
    SELF(absorb)(&state->carry, last.value);
    state->head = SELF(no_piece)();
    SYNC();
}

INLINE void SELF(step)(const SELF(Given) *given, SELF(State) *state, const Walk *walk) {
    if (CPU) SELF(settle)(state);
    else SELF(join_heads)(given, state, walk);
}

INLINE void SELF(finish)(const SELF(Given) *given, SELF(State) *state, const Walk *walk) {
    if (CPU) SELF(join_heads)(given, state, walk);
    if (walk->item < GROUP - 1) return;
    global SELF(Piece) *pieces = SELF(pieces_of)(given, walk->group);
    if (!state->has_closed) pieces[0] = SELF(no_piece)();
    pieces[1] = (SELF(Piece)){SELF(cell_of)(given, walk->panel), state->carry.value};
}

/* The tails' cells never fall, so a search finds the first group that has a part of a head. */
INLINE void SELF(merge)(const SELF(Given) *given, const Walk *walk) {
    for (i64 group = walk->group * GROUP + walk->item; group < given->merging.y;
         group += walk->groups * GROUP) {
        const SELF(Piece) head = *SELF(pieces_of)(given, group);
        if (head.cell < 0) continue;
        i64 first = 0;
        for (i64 end = group; first < end;) {
            const i64 middle = (first + end) / 2;
            if (SELF(pieces_of)(given, middle)[1].cell < head.cell) first = middle + 1;
            else end = middle;
        }
        SELF(Total) total = SELF(nothing)();
        UNROLL_BY_8 for (; first < group; first++)
            SELF(absorb)(&total, SELF(pieces_of)(given, first)[1].value);
        SELF(absorb)(&total, head.value);
        SELF(deliver)(given, head.cell, total.value);
    }
}
