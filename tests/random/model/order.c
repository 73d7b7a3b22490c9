/* Scans and sorted lists, from a record of all that they were fed. */
#include "model/machine.h"

#include <math.h>
#include <stdlib.h>

typedef struct Entry {
    /* The key is in one of these, and the other is 0. A descending list negates it. */
    Exact whole;
    double real;
    int64_t row, arrival;
    Value value;
} Entry;

static int64_t row_of(Machine *machine, const Node *target) {
    const Storage *storage = &machine->arrays[target->array->id];
    int64_t row = 0;
    for (int axis = 0; axis < target->array->rank - 1; axis++)
        row = row * storage->shape[axis] + (int64_t)evaluate_integer(machine, target->parts[axis]);
    return row;
}

static void set_key(Entry *entry, Lane key, Scalar scalar, int sign) {
    if (is_real(scalar)) entry->real = sign * key.real;
    else entry->whole = sign * exact(key, scalar);
}

void keep_entry(Machine *machine, const Node *statement, Value value) {
    const Array *array = statement->parts[0]->array;
    const Node *key = statement->parts[2];
    Storage *storage = &machine->arrays[array->id];
    Entry entry = {.arrival = storage->listed++, .value = value};
    bool sorts = array->reducer == SORTED;
    int sign = sorts && array->reversed ? -1 : 1;
    if (key) set_key(&entry, evaluate(machine, key).lanes[0], key->type.scalar, sign);
    else if (sorts) set_key(&entry, value.lanes[0], array->type.scalar, sign);
    if (sorts) entry.row = row_of(machine, statement->parts[0]);
    /* The room doubles at each power of two. */
    if (!(storage->listed & entry.arrival))
        storage->entries = realloc(storage->entries, 2 * storage->listed * sizeof entry);
    if (!storage->entries) abort();
    storage->entries[entry.arrival] = entry;
}

static void copy_element(const Storage *storage, int lanes, int64_t to, int64_t from) {
    for (int i = 0; i < lanes; i++) {
        storage->lanes[to * lanes + i] = storage->lanes[from * lanes + i];
        storage->slack[to * lanes + i] = storage->slack[from * lanes + i];
    }
}

/* Every element holds the identity to begin with. */
void finish_scan(Machine *machine, const Array *array) {
    const Storage *storage = &machine->arrays[array->id];
    const Entry *entries = storage->entries;
    if (storage->listed != storage->count) return; /* the machine gave up */
    int axis = array->rank - 1 - array->later_axes;
    int64_t step = 1;
    for (int later = axis + 1; later < array->rank; later++) step *= storage->shape[later];
    for (int64_t i = 0; i < storage->count; i++) {
        int64_t at = array->reversed ? storage->count - 1 - i : i,
                before = array->reversed ? at + step : at - step;
        bool continues = i / step % storage->shape[axis] > 0 &&
                         entries[at].whole == entries[before].whole &&
                         entries[at].real == entries[before].real;
        if (continues) copy_element(storage, array->type.lanes, at, before);
        if (array->reducer == SCAN) combine(machine, array, at, &entries[at].value);
        else if (continues) combine(machine, array, at, &entries[before].value);
    }
}

static int compare_entries(const void *left, const void *right) {
    const Entry *a = left, *b = right;
    if (a->row != b->row) return a->row < b->row ? -1 : 1;
    if (!isnan(a->real) != !isnan(b->real)) return isnan(a->real) ? 1 : -1;
    if (a->whole < b->whole || a->real < b->real) return -1;
    if (a->whole > b->whole || a->real > b->real) return 1;
    return (a->arrival > b->arrival) - (a->arrival < b->arrival);
}

void finish_sorted(Machine *machine, const Array *array) {
    const Storage *storage = &machine->arrays[array->id];
    Entry *entries = storage->entries;
    if (entries) qsort(entries, storage->listed, sizeof *entries, compare_entries);
    int64_t room = storage->shape[array->rank - 1];
    for (int64_t i = 0, place = 0; i < storage->listed; i++, place++) {
        if (i && entries[i].row != entries[i - 1].row) place = 0;
        if (place < room)
            put_element(machine, array, entries[i].row * room + place, entries[i].value);
    }
}
