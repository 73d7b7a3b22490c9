#include "schedule/sinks.h"

#include "ir/node.h"

enum {
    BLOCK_FEEDS = 16, /* a float sum may add so many values of one point without compensation */
    SURELY_LOCAL_BYTES = 8192,
    WORTH_QUEUEING = 8 /* of cost */
};

SinkKind sink_kind(const Reduction *reduction, int rank) {
    static const SinkKind kinds[] = {[REDUCER_FOLD] = SINK_TABLE,
                                     [REDUCER_HISTOGRAM] = SINK_HISTOGRAM,
                                     [REDUCER_SCAN] = SINK_SCAN,
                                     [REDUCER_LIST] = SINK_LIST,
                                     [REDUCER_SORTED] = SINK_LIST};
    const Array *array = reduction->array;
    if (array->reducer == REDUCER_SORTED && !reduction->is_nested) return SINK_RECORDS;
    if (!reduction->folds) return scans_down(array) ? SINK_COLUMN_SCAN : kinds[array->reducer];
    SinkKind kind = SINK_WHOLE;
    for (int axis = 0; axis < array->rank; axis++) {
        if (reduction->pattern.grid_axis[axis] == FIXED_AXIS) continue;
        if (reduction->pattern.grid_axis[axis] == rank - 1) return SINK_COLUMNS;
        kind = reduction->is_ragged ? SINK_RAGGED_ROWS : SINK_ROWS;
    }
    return kind;
}

static Type value_of(const Sink *sink) {
    Scalar scalar = sink->array->element.scalar;
    switch (sink->kind) {
    case SINK_HISTOGRAM:
        return scalar_type(sink->reduction->feeds > 1 << 10 || sink->reduction->is_ragged
                               ? SCALAR_U64
                               : SCALAR_U32);
    case SINK_TABLE: return scalar_type(promoted_scalar(scalar));
    case SINK_LIST:
    case SINK_RECORDS: return scalar_type(SCALAR_I64);
    default: return sink->array->fed;
    }
}

/* A cheap body gains less from a queue than that takes. Beside another sink's state, a queue
 * defeats the checks for overlap that a vectorized loop starts with. */
static bool is_worth_queueing(const Kernel *kernel, const Sink *sink) {
    return (sink->kind == SINK_HISTOGRAM || sink->array->reducer == REDUCER_POSITION) &&
           !sink->reduction->is_keyed && kernel->facts->reductions.count == 1 &&
           !fuses_rows(kernel) && kernel->pass->rank && sink->reduction->feeds == 1 &&
           !sink->reduction->is_nested && kernel->unrolling && !kernel->measure.has_open_loops &&
           kernel->measure.cost >= WORTH_QUEUEING;
}

static Feeding feeding_of(const Kernel *kernel, const Sink *sink) {
    if (is_worth_queueing(kernel, sink)) return FEED_QUEUED;
    if (is_table(sink) || is_serial(sink) || sink->kind == SINK_RAGGED_ROWS) return FEED_IN_TURN;
    return sink->kind <= SINK_COLUMNS && sink->reduction->is_nested ? FEED_JOINED : FEED_BY_COLUMN;
}

static Sink sink_of(const Reduction *reduction, int rank) {
    Sink sink = {sink_kind(reduction, rank), reduction, reduction->array, reduction->label,
                 .pattern = reduction->pattern};
    sink.value = value_of(&sink);
    return sink;
}

/* Strips come in no order, and their groups are too small to share a large table or to add floats
 * in one. So few feeds cannot overflow a strip's counts. */
bool suits_strips(const Reduction *reduction, int rank) {
    enum { MOST_FEEDS = 256 };
    Sink sink = sink_of(reduction, rank);
    return sink.kind == SINK_WHOLE || (is_table(&sink) && !may_be_sliced(&sink) &&
                                       !is_compensated(&sink) && reduction->feeds <= MOST_FEEDS);
}

bool rounds_by_order(const Array *array) {
    return (array->reducer == REDUCER_FOLD || array->reducer == REDUCER_SCAN) &&
           is_float(array->element) && array->combine != OP_MIN && array->combine != OP_MAX;
}

void add_sinks(Arena *arena, Kernel *kernel, const Facts *const *passes) {
    for (int i = 0; i < kernel->facts->reductions.count; i++) {
        const Reduction *reduction = &kernel->facts->reductions.items[i];
        const Array *array = reduction->array;
        Sink *sink = NEW(arena, Sink);
        *sink = sink_of(reduction, kernel->pass->rank);
        sink->feeding = feeding_of(kernel, sink);
        while (!(passes[sink->stage]->written & set_of(array))) sink->stage++;
        sink->is_kept = fuses_rows(kernel) && array->reducer == REDUCER_FOLD &&
                        array->role != ROLE_INOUT && same_type(array->fed, array->element);
        for (int axis = 0; scans_down(array) && axis < array->rank; axis++)
            sink->pattern.grid_axis[axis] = axis == array->scan_axis ? FIXED_AXIS : axis;
        if (sink->kind == SINK_TABLE && kernel->pass->rank > 1 && may_be_sliced(sink) &&
            !sink_with_slabs(kernel))
            sink->slab = reduction->divisor;
        APPEND(arena, kernel->sinks, sink);
    }
}

bool is_compensated(const Sink *sink) {
    return is_float(sink->value) && sink->array->combine == OP_ADD;
}

bool is_serial(const Sink *sink) {
    return sink->array->reducer == REDUCER_POSITION ||
           (is_compensated(sink) && sink->reduction->feeds > BLOCK_FEEDS);
}

bool is_keyed_scan(const Sink *sink) {
    return sink->array->reducer == REDUCER_SCAN && sink->reduction->is_keyed;
}

bool commutes(const Sink *sink) {
    return sink->array->reducer != REDUCER_SCAN || (!sink->array->function && !is_keyed_scan(sink));
}

bool adds_runs_plainly(const Sink *sink) {
    return is_compensated(sink) &&
           (sink->kind == SINK_RAGGED_ROWS || (sink->kind == SINK_SCAN && is_keyed_scan(sink)));
}

bool scans_in_any_order(const Sink *sink) { return commutes(sink) && !is_compensated(sink); }

bool folds_rows_in_panels(const Kernel *kernel, const Sink *sink) {
    return sink->kind == SINK_ROWS &&
           kernel->sweeps.items[sink->sweep].traversals[FAMILY_GPU] == TRAVERSAL_PANELS;
}

int key_digits(const Sink *sink) {
    const Reduction *reduction = sink->reduction;
    Wide spread = wide_subtract(reduction->keys.high, reduction->keys.low);
    int digits = 1;
    while (digits < type_size(reduction->key) &&
           (is_float(reduction->key) || wide_compare(spread, wide_power_of_two(8 * digits)) >= 0))
        digits++;
    return digits;
}

Scalar order_scalar(const Sink *sink) { return key_digits(sink) > 4 ? SCALAR_U64 : SCALAR_U32; }

bool counts_bytes(const Sink *sink) {
    return sink->kind == SINK_HISTOGRAM && scalar_size(sink->array->fed.scalar) == 1;
}

bool counts_ones(const Sink *sink) {
    const Array *array = sink->array;
    return sink->kind == SINK_HISTOGRAM ||
           (array->combine == OP_ADD && array->fed.lanes == 1 && type_size(array->fed) <= 4 &&
            sink->reduction->feeds_ones);
}

bool needs_wide_atomics(const Sink *sink) {
    return sink->kind == SINK_TABLE && type_size(sink->value) == 8 &&
           (is_float(sink->value) || sink->array->combine != OP_ADD);
}

bool may_be_sliced(const Sink *sink) {
    const Array *array = sink->array;
    if (!is_table(sink) || counts_bytes(sink)) return false;
    for (int axis = 0; axis < array->rank; axis++)
        if (!is_constant(array->extents[axis])) return true;
    return element_count(array) > SURELY_LOCAL_BYTES / cell_bytes(sink) / array->element.lanes;
}

bool leaves_partials(const Kernel *kernel) {
    const Layout *layouts = kernel->pass->layouts;
    return has_sink(kernel, TABLE_SINKS) && (layouts[FAMILY_GPU].merge == MERGE_PARTIALS ||
                                             layouts[FAMILY_CPU].merge == MERGE_PARTIALS);
}

static bool joins_exactly(const Sink *sink) {
    return is_integer(sink->value) || (!sink->array->function && !is_compensated(sink));
}

/* The bits of a float sum would depend on which totals a look-back happened to meet. */
static bool can_chain(const Sink *sink) {
    return sink->kind == SINK_LIST ||
           (sink->kind == SINK_SCAN && sink->array->rank == 1 && joins_exactly(sink));
}

/* Groups take batches as they come, so other folds must not mind which. A batch that is put off
 * runs again, so the body must have stored nothing. */
bool may_look_back(const Kernel *kernel) {
    ArraySet fed = 0;
    int chains = 0;
    for (int i = 0; i < kernel->sinks.count; i++) {
        const Sink *sink = kernel->sinks.items[i];
        if (can_chain(sink)) chains++;
        else if (sink->kind != SINK_WHOLE || !joins_exactly(sink)) return false;
        fed |= set_of(sink->array);
    }
    return chains == 1 && kernel->facts->written == fed && kernel->count == 1 &&
           kernel->pass->rank == 1 && !kernel->pass->is_ragged && !has_layout(kernel->pass);
}

bool is_prepared(const Sink *sink) {
    return sink->kind == SINK_TABLE || sink->kind == SINK_RAGGED_ROWS || is_sorted(sink) ||
           (sink->kind == SINK_HISTOGRAM && sink->array->role != ROLE_INOUT) || can_chain(sink);
}

bool is_merged(const Kernel *kernel, const Sink *sink) {
    return sink->kind <= SINK_COLUMNS || sink->kind == SINK_TABLE ||
           (sink->kind == SINK_HISTOGRAM && leaves_partials(kernel));
}

int cell_bytes(const Sink *sink) { return type_size(sink->value) * (is_compensated(sink) ? 2 : 1); }

static int rounded_up(int bytes, int unit) { return (bytes + unit - 1) / unit * unit; }

int fed_bytes(const Sink *sink) {
    bool keeps_key = sink->reduction->is_keyed && sink->array->reducer != REDUCER_POSITION;
    return type_size(sink->array->fed) + (keeps_key ? type_size(sink->reduction->key) : 0);
}

/* The sizes of the structs in order/keyed.cl and fold/position.cl. */
int partial_bytes(const Sink *sink) {
    Type value = sink->value;
    if (is_keyed_scan(sink)) {
        int key = type_size(sink->reduction->key);
        return rounded_up(rounded_up(rounded_up(type_size(value), key) + 2 * key, 4) + 4,
                          key == 8 || scalar_size(value.scalar) == 8 ? 8 : 4);
    }
    if (sink->array->reducer != REDUCER_POSITION) return type_size(value);
    return (value.lanes + 1) / 2 * 2 * scalar_size(promoted_scalar(value.scalar)) + 8 * value.lanes;
}

int piece_bytes(const Sink *sink) { return 8 + rounded_up(partial_bytes(sink), 8); }

int exchange_bytes(const Sink *sink, int run, int runs) {
    if (is_table(sink) || sink->kind == SINK_COLUMN_SCAN || sink->kind == SINK_RECORDS) return 0;
    if (sink->kind == SINK_RAGGED_ROWS) return 2 * piece_bytes(sink);
    int values = sink->kind == SINK_ROWS ? runs + 1 : is_ordered(sink) ? runs + 3 : 1;
    int bytes = values * partial_bytes(sink),
        items = sink->kind == SINK_LIST ? (runs * run + 1) * fed_bytes(sink) : 0;
    return bytes > items ? bytes : items;
}
