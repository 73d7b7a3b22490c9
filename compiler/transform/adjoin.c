/* Moves a pass next to the one whose rows it reads, so that the two can be fused. */
#include "transform/transform.h"

enum { FURTHEST_PRODUCER = 16 };

/* Whether pass `index` commutes with all from `first` up to `end`. */
static bool can_cross(const Facts **passes, int index, int first, int end) {
    while (first < end && commute(passes[first], passes[index])) first++;
    return first == end;
}

static void move_up(const Facts **passes, int from, int to) {
    const Facts *moved = passes[from];
    for (; from > to; from--) passes[from] = passes[from - 1];
    passes[to] = moved;
}

static bool maps_alike(Arena *arena, const Facts *left, const Facts *right) {
    int rank = left->pass->rank;
    return rank >= 2 && rank == right->pass->rank && !left->reductions.count &&
           !right->reductions.count && same_bounds(arena, left->pass, right->pass, rank);
}

/* What stands between goes before the producer's run of passes, or else the reader goes past it. */
static void adjoin(Arena *arena, const Facts **passes, int reader) {
    int end = reader;
    while (end > 0 && reader - end < FURTHEST_PRODUCER &&
           !maps_alike(arena, passes[end - 1], passes[reader]))
        end--;
    int first = end;
    ArraySet made = 0;
    while (first > 0 && end - first < FURTHEST_PRODUCER &&
           maps_alike(arena, passes[first - 1], passes[reader]))
        made |= passes[--first]->written;
    if (!(made & passes[reader]->read)) return;
    while (end < reader && can_cross(passes, end, first, end)) move_up(passes, end++, first++);
    if (can_cross(passes, reader, end, reader)) move_up(passes, reader, end);
}

Passes adjoin_passes(Arena *arena, Passes passes) {
    const Facts **facts = NEW_ARRAY(arena, const Facts *, passes.count);
    Passes result = {0};
    for (int i = 0; i < passes.count; i++) {
        facts[i] = analyse_pass(arena, passes.items[i]);
        adjoin(arena, facts, i);
    }
    for (int i = 0; i < passes.count; i++) APPEND(arena, result, (Pass *)facts[i]->pass);
    return result;
}
