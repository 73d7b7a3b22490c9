/* Finds where each cell of an argmin or an argmax first meets its extreme. */
#include "model/machine.h"

#include <stdlib.h>

typedef struct Contest {
    Value extreme;
    uint64_t points; /* of this cell, so far */
} Contest;

static Contest *contests_of(Storage *storage) {
    if (!storage->contests) storage->contests = calloc(storage->count, sizeof(Contest));
    if (!storage->contests) abort();
    return storage->contests;
}

void feed_position(Machine *machine, const Array *array, const Value *value) {
    Storage *storage = &machine->arrays[array->id];
    int64_t cell = locate(machine, array->cell, false);
    Contest *contest = contests_of(storage) + cell;
    Lane *places = storage->lanes + cell * array->type.lanes;
    for (int i = 0; i < array->type.lanes; i++) {
        bool first = places[i].bits == UINT64_MAX;
        Operation better = first ? EQUAL : array->combine == MIN ? LESS : GREATER;
        Lane lane = value->lanes[i], rival = first ? lane : contest->extreme.lanes[i];
        if (!calculate(better, array->fed.scalar, lane, rival, rival).bits) continue;
        contest->extreme.lanes[i] = lane;
        places[i].bits = contest->points;
    }
}

void count_point(Machine *machine, const Array *array) {
    contests_of(&machine->arrays[array->id])[locate(machine, array->cell, false)].points++;
}
