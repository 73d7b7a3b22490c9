/* Visits the points of each grid in order, turn after turn. */
#include "model/machine.h"

#include <stdlib.h>

typedef struct Visit {
    Machine *machine;
    const Pass *pass;
    const Array *reducers[MOST_ITEMS];
    int count;
} Visit;

static void visit_point(const Visit *visit) {
    execute(visit->machine, visit->pass->body);
    for (int i = 0; i < visit->count; i++)
        if (visit->reducers[i]->reducer == POSITION)
            count_point(visit->machine, visit->reducers[i]);
}

static void visit_row(const Visit *visit, const Node *row) {
    Machine *machine = visit->machine;
    Exact from = row->parts[0] ? evaluate_integer(machine, row->parts[0]) : 0,
          to = evaluate_integer(machine, row->parts[1]) + row->closed;
    for (; from < to && machine->steps-- > 0; from++) {
        machine->variables[row->variable->id].lanes[0].bits = (uint64_t)from;
        visit_point(visit);
    }
}

static void visit_grid(const Visit *visit) {
    Machine *machine = visit->machine;
    const Pass *pass = visit->pass;
    int64_t lengths[4], points = 1;
    for (int axis = 0; axis < pass->rank; axis++)
        points *= lengths[axis] = evaluate_length(machine, pass->bounds[axis]);
    for (int64_t position = 0; position < points && machine->steps > 0; position++) {
        int64_t rest = position;
        for (int axis = pass->rank - 1; axis >= 0; rest /= lengths[axis--])
            machine->variables[pass->axes[axis]->id].lanes[0].bits =
                (uint64_t)(rest % lengths[axis]);
        if (pass->row) visit_row(visit, pass->row);
        else visit_point(visit);
    }
}

static void finish_reducer(Machine *machine, const Array *array) {
    Storage *storage = &machine->arrays[array->id];
    if (is_scan(array)) finish_scan(machine, array);
    if (array->reducer == SORTED) finish_sorted(machine, array);
    free(storage->entries);
    free(storage->contests);
    storage->entries = NULL;
    storage->contests = NULL;
    storage->listed = 0;
}

static void run_pass(Machine *machine, const Spec *spec, const Pass *pass) {
    Visit visit = {.machine = machine, .pass = pass};
    for (int i = 0; i < spec->array_count; i++)
        if (spec->arrays[i]->used && spec->arrays[i]->feeder == pass)
            visit.reducers[visit.count++] = spec->arrays[i];
    visit_grid(&visit);
    for (int i = 0; i < visit.count; i++) finish_reducer(machine, visit.reducers[i]);
}

static void start_reducers(Machine *machine, const Spec *spec) {
    for (int i = 0; i < spec->array_count; i++)
        if (spec->arrays[i]->reducer) start_reducer(machine, spec->arrays[i]);
}

static void swap_all(Machine *machine, Array *const *swapped) {
    for (; swapped[1]; swapped++) {
        Storage *left = &machine->arrays[swapped[0]->id], *right = &machine->arrays[swapped[1]->id];
        Lane *kept = left->lanes;
        left->lanes = right->lanes;
        right->lanes = kept;
    }
}

void run_passes(Machine *machine, const Spec *spec) {
    const Repetition *loop = &spec->repetition;
    if (!is_allowed(machine, spec)) return;
    start_reducers(machine, spec);
    for (Exact turn = 0, end = loop->counter ? evaluate_integer(machine, loop->end) : 1; turn < end;
         turn++) {
        if (loop->counter) machine->variables[loop->counter->id].lanes[0].bits = (uint64_t)turn;
        if (turn) start_reducers(machine, spec);
        for (int i = 0; i < spec->pass_count; i++)
            if (spec->passes[i].body) run_pass(machine, spec, &spec->passes[i]);
        bool stops = loop->stop && evaluate_integer(machine, loop->stop);
        if (!stops || !loop->stops_first) swap_all(machine, loop->swapped);
        if (stops) break;
    }
}
