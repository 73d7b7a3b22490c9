/* Parts an op's passes at its controls. */
#include "transform/phases.h"

#include "ir/rewrite.h"

static ArraySet arrays_of(Arena *arena, const Phase *phase) {
    const Control *next = &phase->next;
    ArraySet arrays = 0;
    for (int i = 0; i < phase->passes.count; i++) {
        const Facts *facts = analyse_pass(arena, phase->passes.items[i]);
        arrays |= facts->read | facts->written;
    }
    return next->kind == CONTROL_SWAP ? arrays | set_of(next->arrays[0]) | set_of(next->arrays[1])
                                      : arrays;
}

/* The test of a `break` goes before the swaps that it does not see, where it may share a kernel. */
static void lift_test(Arena *arena, Phases phases, int last) {
    Passes *own = &phases.items[last].passes;
    if (phases.items[last].next.kind != CONTROL_BREAK || own->count != 1) return;
    ArraySet used = arrays_of(arena, &phases.items[last]);
    for (int i = last - 1; i >= 0 && phases.items[i].next.kind == CONTROL_SWAP; i--) {
        Phase *earlier = &phases.items[i];
        if (used & (set_of(earlier->next.arrays[0]) | set_of(earlier->next.arrays[1]))) return;
        if (!earlier->passes.count) continue;
        APPEND(arena, earlier->passes, own->items[0]);
        own->count = 0;
        return;
    }
}

Phases split_phases(Arena *arena, const Op *op) {
    Phases phases = {0};
    ArraySet seen = 0, kept = 0;
    for (int i = 0, next = 0; i <= op->controls.count; i++) {
        Phase phase = {0};
        if (i < op->controls.count) phase.next = op->controls.items[i];
        for (int end = phase.next.kind ? phase.next.place : op->passes.count; next < end; next++) {
            Pass *pass =
                pass_with_body(arena, op->passes.items[next], op->passes.items[next]->body);
            APPEND(arena, pass->origins, next);
            APPEND(arena, phase.passes, pass);
        }
        ArraySet own = op->controls.count ? arrays_of(arena, &phase) : 0;
        kept |= own & seen;
        seen |= own;
        if (phase.next.kind == CONTROL_SWAP)
            kept |= set_of(phase.next.arrays[0]) | set_of(phase.next.arrays[1]);
        APPEND(arena, phases, phase);
    }
    for (int i = 0; i < phases.count; i++) {
        phases.items[i].kept = kept;
        lift_test(arena, phases, i);
    }
    return phases;
}
