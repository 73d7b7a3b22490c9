#if SELF(form) < 3
INLINE void SELF(feed)(const SELF(Given) *given, SELF(State) *state, const Walk *walk, Place at,
                       Point index, SELF(Fed) fed) {
    const uint4 known = (uint4)(SELF(KNOWN_SHAPE));
    const u32 indices[4] = {index.volume, index.plane, index.row, index.column};
    const u32 shape[4] = {given->shape.x, given->shape.y, given->shape.z, given->shape.w};
    const u32 constants[4] = {known.x, known.y, known.z, known.w};
    u32 element = 0;
    bool inside = true;
    UNROLL for (int axis = 4 - SELF(RANK); axis < 4; axis++) {
        inside &= indices[axis] < (constants[axis] ? constants[axis] : shape[axis]);
        element = element * shape[axis] + indices[axis];
    }
    if (!HAS_SPARES && !inside) return;
    UNROLL for (int lane = 0; lane < SELF(LANES); lane++)
        SELF(put)(given, state, inside, element * SELF(LANES), lane, CPU ? at.copy : walk->item,
                  ((const SELF(Lane) *)&fed)[lane]);
}
#endif

INLINE void SELF(merge)(const SELF(Given) *given, const Walk *walk) {
    for (i64 cell = walk->group * GROUP + walk->item; cell < given->cells;
         cell += walk->groups * GROUP) {
#if PARTIALS
        SELF(collect)(given, cell);
#endif
        SELF(write)(given, cell_offset(given->shape, given->strides, cell / SELF(LANES)),
                    cell % SELF(LANES), SELF(spilled)(given, cell));
    }
}
