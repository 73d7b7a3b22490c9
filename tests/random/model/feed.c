/* What each reducer does with the values that it is fed. */
#include "model/machine.h"

#include <math.h>

static bool has_function(const Array *array) { return array->rule && array->rule->function; }

static Value identity_of(Machine *machine, const Array *array) {
    if (has_function(array)) return evaluate(machine, array->rule->parts[0]);
    Scalar scalar = array->type.scalar;
    Lane lane = {0};
    if (array->reducer == POSITION) lane.bits = UINT64_MAX;
    else if (array->combine != ADD)
        lane = converted((Lane){.real = array->combine == MIN ? INFINITY : -INFINITY}, F64, scalar);
    return (Value){{lane, lane, lane, lane}};
}

void start_reducer(Machine *machine, const Array *array) {
    const Storage *storage = &machine->arrays[array->id];
    if (array->role == INOUT || (is_list(array) && array->role == OUT)) return;
    Value identity = identity_of(machine, array);
    for (int64_t i = 0; i < storage->count * array->type.lanes; i++)
        storage->lanes[i] = identity.lanes[i % array->type.lanes];
}

/* Float sums are kept in f64. A rough one may be off by a share of all that went into it. The
 * others are fed quarters, which add up exactly in any order while the total is small. */
static void add_real(Machine *machine, const Array *array, int64_t at, double value) {
    const Storage *storage = &machine->arrays[array->id];
    bool single = array->type.scalar == F32;
    double share = single ? 1e-5 : 1e-11, most = array->rough ? (single ? 1e37 : 1e307) : 4e6;
    if (isfinite(value)) {
        double before = storage->slack[at] > 0 ? 0 : fabs(storage->lanes[at].real);
        storage->slack[at] += (fabs(value) + (isfinite(before) ? before : 0)) * share + 1e-44;
    }
    machine->unspecified |= storage->slack[at] > most * share;
    storage->lanes[at].real += value;
}

void put_element(Machine *machine, const Array *array, int64_t element, Value value) {
    const Storage *storage = &machine->arrays[array->id];
    for (int i = 0; element >= 0 && element < storage->count && i < array->type.lanes; i++)
        storage->lanes[element * array->type.lanes + i] = value.lanes[i];
}

void combine(Machine *machine, const Array *array, int64_t element, const Value *value) {
    if (has_function(array)) {
        Value arguments[] = {read_element(machine, array, element), *value};
        put_element(machine, array, element, call(machine, array->rule->function, arguments));
        return;
    }
    Lane *lanes = machine->arrays[array->id].lanes;
    for (int i = 0; element >= 0 && i < array->type.lanes; i++) {
        int64_t at = element * array->type.lanes + i;
        if (array->combine == ADD && is_real(array->type.scalar))
            add_real(machine, array, at, value->lanes[i].real);
        else
            lanes[at] = apply(machine, array->combine, array->type.scalar, lanes[at],
                              value->lanes[i], (Lane){0});
    }
}

void feed(Machine *machine, const Node *statement) {
    const Node *target = statement->parts[0];
    const Array *array = target->array;
    Storage *storage = &machine->arrays[array->id];
    Value value = evaluate(machine, statement->parts[1]);
    switch (array->reducer) {
    case FOLD:
    case CUSTOM: combine(machine, array, locate(machine, target, false), &value); break;
    case POSITION: feed_position(machine, array, &value); break;
    case LAST: put_element(machine, array, locate(machine, target, false), value); break;
    case LIST: put_element(machine, array, storage->listed++, value); break;
    case HISTOGRAM:
        for (int i = 0; i < array->fed.lanes; i++) {
            int64_t bin = find_bin(machine, array->rule, value.lanes[i], array->fed.scalar);
            int64_t cell = i * storage->shape[array->rank - 1] + bin;
            if (bin >= 0 && (array->type.scalar != U32 || storage->lanes[cell].bits < UINT32_MAX))
                combine(machine, array, cell, &(Value){{{1}}});
        }
        break;
    default: keep_entry(machine, statement, value);
    }
}
