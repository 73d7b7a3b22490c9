/* Each cell of the result has `depth` partial values, which a second kernel joins in a fixed order.
 * With a depth of 1 they go straight to the result. `merging` is cells, depth, the distance between
 * a cell's partials, and cells merged at once. */
INLINE void SELF(offer)(const SELF(Given) *given, i64 cell, i64 partial, SELF(Value) value) {
    if (given->merging.y == 1) SELF(deliver)(given, cell, value);
    else given->partials[partial] = value;
}

INLINE void SELF(merge)(const SELF(Given) *given, const Walk *walk) {
    const i64 depth = given->merging.y, cells = depth == 1 ? 0 : given->merging.x,
              distance = max(given->merging.z, 1L);
    const int together = given->merging.w, sharers = GROUP / together,
              share = walk->item / together;
    i64 first = walk->group * together;
    do {
        const i64 cell = first + walk->item % together;
        const i64 base = cell / distance * depth * distance + cell % distance;
        SELF(Total) total = SELF(nothing)();
        for (i64 k = share; k < depth && cell < cells && share < sharers; k += sharers)
            SELF(absorb)(&total, given->partials[base + k * distance]);
        const SELF(Value) value = SELF(across)(walk, total.value, together);
        if (share == 0 && cell < cells) SELF(deliver)(given, cell, value);
        first += walk->groups * together;
    } while (first < cells);
}
