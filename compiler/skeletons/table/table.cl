INLINE void SELF_feed(const SELF_Given *given, SELF_State *state, const Walk *walk, Place at,
                      Point index, SELF_Fed fed) {
    const uint4 known = (uint4)(SELF_KNOWN_SHAPE);
    const u32 indices[4] = {index.volume, index.plane, index.row, index.column};
    const u32 shape[4] = {given->shape.x, given->shape.y, given->shape.z, given->shape.w};
    const u32 constants[4] = {known.x, known.y, known.z, known.w};
    u32 element = 0;
    bool inside = true;
    UNROLL for (int axis = 4 - SELF_RANK; axis < 4; axis++) {
        inside &= indices[axis] < (constants[axis] ? constants[axis] : shape[axis]);
        element = element * shape[axis] + indices[axis];
    }
    if (!SELF_SPARES && !inside) return;
    UNROLL for (int lane = 0; lane < SELF_LANES; lane++)
        SELF_put(given, state, inside, element * SELF_LANES, lane, CPU ? at.copy : walk->item,
                 ((const SELF_Lane *)&fed)[lane]);
}

INLINE void SELF_merge(const SELF_Given *given, const Walk *walk) {
    for (i64 cell = walk->group * GROUP + walk->item; cell < given->cells;
         cell += walk->groups * GROUP) {
#if PARTIALS
        SELF_collect(given, cell);
#endif
        global SELF_Lane *result =
            (global SELF_Lane *)(given->result +
                                 cell_offset(given->shape, given->strides, cell / SELF_LANES)) +
            cell % SELF_LANES;
        const SELF_Amount amount = SELF_amount(given->dense[cell]);
        *result = SELF_ACCUMULATES ? SELF_join(*result, amount) : amount;
    }
}
