#include "schedule/turns.h"

#include "schedule/grouping.h"

enum { GROUPED_PASSES = 8 }; /* more save little traffic, and lengthen the halo and the build */

static bool fuses_turns(Arena *arena, const Phase *phase) {
    Graph graph = {0};
    for (int i = 0; i < phase->passes.count; i++)
        APPEND(arena, graph, analyse_pass(arena, phase->passes.items[i]));
    Pipelines pipelines =
        choose_pipelines(arena, graph, NEW_ARRAY(arena, bool, graph.count), phase->kept);
    for (int i = 0; i < pipelines.count; i++)
        if (pipelines.items[i]->passes[0]->pass->turn != last_stage(pipelines.items[i])->pass->turn)
            return true;
    return false;
}

/* Returns how many turns go together, or 0. */
static int try_grouping(Arena *arena, Op *op, Phases turn, Phases *grouped) {
    int passes = 0;
    for (int i = 0; i < turn.count; i++) passes += turn.items[i].passes.count;
    if (!passes || passes > GROUPED_PASSES) return 0;
    int turns = 2 * passes > GROUPED_PASSES ? 2 : GROUPED_PASSES / passes;
    Op trial = *op;
    trial.arrays = (Arrays){0};
    APPEND_ALL(arena, trial.arrays, op->arrays);
    *grouped = unroll_turns(arena, &trial, turn, turns);
    if (!grouped->count || !fuses_turns(arena, &grouped->items[0])) return 0;
    *op = trial;
    return turns;
}

Phases group_turns(Arena *arena, Op *op, Phases phases) {
    Phases result = {0}, grouped = {0};
    for (int i = 0; i < phases.count; i++) {
        Phase phase = phases.items[i];
        int last = i + 1;
        while (phase.next.kind == CONTROL_LOOP && phases.items[last].next.kind == CONTROL_SWAP)
            last++;
        if (phase.next.kind == CONTROL_LOOP && phases.items[last].next.kind == CONTROL_REPEAT)
            phase.next.together =
                try_grouping(arena, op, (Phases){phases.items + i + 1, last - i}, &grouped);
        APPEND(arena, result, phase);
        if (!phase.next.together) continue;
        for (int k = 0; k < grouped.count; k++) APPEND(arena, result, grouped.items[k]);
        phase.next.takes_rest = true;
        APPEND(arena, result, ((Phase){.next = phase.next}));
    }
    return result;
}
