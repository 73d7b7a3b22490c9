#include "emit/sinks.h"

#include "emit/context.h"
#include "schedule/patches.h"
#include "schedule/sinks.h"
#include "support/counts.h"

/* Each of these prints settings, and returns the skeletons that use them. */

static const char *describe_binning(Text *settings, const Binning *binning) {
    Scalar scalar = binning->sample.scalar;
    bool real = is_float(binning->sample);
    line(settings, "typedef %s SELF_Sample;", scalar_name(scalar));
    if (!binning->by_edges) {
        line(settings, "#define SELF_CLOSED %d", binning->closed);
        return "table/integer_bins table/bin";
    }
    line(settings, "typedef %s SELF_Key;", real ? scalar_name(scalar) : "i64");
    line(settings, "typedef %s SELF_Real;", real ? scalar_name(scalar) : "f32");
    line(settings, "#define SELF_KEY(sample) (%s)",
         scalar == SCALAR_U64 ? "(i64)((sample) ^ 1UL << 63)" : "sample");
    line(settings, "#define SELF_REAL(key, first) %s",
         real                       ? "(key)"
         : scalar_size(scalar) == 8 ? "(f32)((u64)(key) - (first))"
                                    : "(f32)(u32)((key) - (first))");
    return "table/edge_bins table/bin";
}

void print_binning(Printer *printer, Text *text, const Binning *binning) {
    Text settings = {.arena = printer->arena};
    const char *skeletons = describe_binning(&settings, binning);
    print_instance(text, binning->label, &settings, skeletons);
}

static const Expression *identity_of(Arena *arena, const Sink *sink) {
    const Array *array = sink->array;
    if (sink->join) return array->identity;
    if (sink->kind == SINK_LIST) return identity_node(arena, OP_ADD, sink->value, array->span);
    Type own = is_table(sink) ? scalar_type(array->element.scalar) : sink->value;
    return retyped_node(arena, EXPRESSION_CONVERT,
                        identity_node(arena, array->combine, own, array->span), sink->value);
}

/* The type that the skeletons call `name`, and how its values are joined. */
static void describe_join(Printer *printer, Text *settings, const Sink *sink, const char *name) {
    Opcode combine = sink->kind == SINK_LIST ? OP_ADD : sink->array->combine;
    line(settings, "typedef %s SELF_%s;", print_type(printer, sink->value), name);
    line(settings, "#define SELF_identity() ((SELF_%s)%s)", name,
         print_initializer(printer, identity_of(printer->arena, sink)));
    line(settings, "#define SELF_join %s",
         sink->join ? print_function(printer, sink->join)
                    : join_helper(printer, combine, sink->value));
}

static const char *describe_total(Printer *printer, Text *settings, const Sink *sink) {
    const Array *array = sink->array;
    Scalar scalar = sink->value.scalar;
    line(settings, "typedef %s SELF_Lane;", scalar_name(scalar));
    line(settings, "enum { SELF_LANES = %d, SELF_ROUNDS = %d, SELF_SERIAL = %d };",
         sink->value.lanes, is_compensated(sink), is_serial(sink));
    if (array->reducer != REDUCER_POSITION) {
        describe_join(printer, settings, sink, "Value");
        return !is_compensated(sink)            ? "fold/exact_total"
               : array->reducer == REDUCER_SCAN ? "order/running_sum"
                                                : "fold/compensated_total";
    }
    line(settings, "typedef %s SELF_Best;", scalar_name(promoted_scalar(scalar)));
    line(settings, "#define SELF_RIVALS %s", array->combine == OP_MIN ? "<=" : ">=");
    line(settings, "#define SELF_WORST %s",
         print_number(printer->arena, scalar, identity_of(printer->arena, sink)->values[0], "L"));
    return sink->reduction->is_keyed ? "fold/position fold/given_place fold/exact_total"
                                     : "fold/position fold/grid_place fold/exact_total";
}

/* The outer axes of a Point, slowest first, by which a row fold counts its partials. */
static const char *row_order(const Printer *printer, const Sink *sink) {
    const Kernel *kernel = printer->kernel;
    int unused = MAX_RANK - kernel->pass->rank;
    Strings axes = {0};
    for (int i = 0; i < MAX_RANK - 1; i++)
        APPEND(
            printer->arena, axes,
            format(printer->arena, "%d",
                   i < unused ? i : unused + kernel->sweeps.items[sink->sweep].order[i - unused]));
    return join(printer->arena, axes, ", ");
}

/* Whether a cell takes several rows of the grid. */
static bool joins_rows(const Kernel *kernel, const Sink *sink) {
    int kept = 0;
    for (int axis = 0; axis < sink->array->rank; axis++)
        kept += sink->pattern.grid_axis[axis] != FIXED_AXIS;
    return kept < kernel->pass->rank - 1;
}

static const char *describe_fold(Printer *printer, Text *settings, const Sink *sink) {
    const char *total = describe_total(printer, settings, sink);
    bool is_plain = sink->array->reducer != REDUCER_POSITION,
         in_panels = folds_rows_in_panels(printer->kernel, sink);
    if (sink->kind == SINK_ROWS && !in_panels)
        line(settings, "#define SELF_ORDER %s", row_order(printer, sink));
    if (is_plain)
        line(settings, "enum { SELF_ACCUMULATES = %d };", sink->array->role == ROLE_INOUT);
    if (sink->kind == SINK_RAGGED_ROWS)
        line(settings, "enum { SELF_JOINS_ROWS = %d };", joins_rows(printer->kernel, sink));
    return format(printer->arena, "%s fold/across%s fold/result %s%s", total,
                  is_plain ? " fold/plain_value" : "",
                  sink->kind == SINK_RAGGED_ROWS ? "fold/ragged_rows"
                  : sink->kind == SINK_WHOLE     ? "fold/partials fold/tally fold/whole"
                  : sink->kind == SINK_COLUMNS   ? "fold/partials fold/columns"
                  : in_panels                    ? "fold/partials fold/tally fold/panel_rows"
                                                 : "fold/partials fold/tally fold/row",
                  sink->feeding == FEED_JOINED ? " fold/nested" : "");
}

/* A keyed scan builds on a plain one's arithmetic, which is an instance of its own. */
static const char *describe_keys(Printer *printer, Text *text, Text *settings, const Sink *sink) {
    Text plain = {.arena = printer->arena};
    const char *total = describe_total(printer, &plain, sink);
    print_instance(text, format(printer->arena, "%splain_", sink->label), &plain,
                   format(printer->arena, "%s fold/across", total));
    line(settings, "#undef PLAIN\n#define PLAIN(name) SELF_plain_##name");
    line(settings, "typedef %s SELF_Key;", scalar_name(sink->reduction->key.scalar));
    return "order/keyed";
}

static const char *describe_scan(Printer *printer, Text *text, Text *settings, const Sink *sink) {
    const Array *array = sink->array;
    const char *values = is_keyed_scan(sink) ? describe_keys(printer, text, settings, sink)
                                             : format(printer->arena, "%s order/plain",
                                                      describe_total(printer, settings, sink));
    bool is_chained = may_look_back(printer->kernel);
    if (is_chained) line(settings, "#define SELF_KEYED %d", is_keyed_scan(sink));
    line(settings, "#define SELF_pack %s", pack_helper(printer, sink->value));
    line(settings,
         "enum { SELF_BY_ROWS = %d, SELF_EXCLUSIVE = %d, SELF_COMMUTES = %d, SELF_MIRRORED = %d };",
         sink->kind == SINK_SCAN && array->rank > 1, array->exclusive, commutes(sink),
         array->reversed ? MAX_RANK - array->rank + array->scan_axis : -1);
    if (sink->kind == SINK_COLUMN_SCAN) need_skeleton(printer, "order/streaming");
    return format(printer->arena, "%s order/running %s%s", values,
                  sink->kind == SINK_COLUMN_SCAN ? "order/column_scan"
                  : scans_in_any_order(sink)     ? "fold/across fold/tally order/prefix order/scan"
                                                 : "fold/across order/ordered_scan",
                  is_chained ? " order/look_back order/chained_scan" : "");
}

static const char *describe_list(Printer *printer, Text *settings, const Sink *sink) {
    const char *total = describe_total(printer, settings, sink);
    line(settings, "enum { SELF_BY_ROWS = 0, SELF_COMMUTES = 1, SELF_CLEARS = %d };",
         sink->array->role == ROLE_TEMP && !is_sorted(sink));
    line(settings, "#define SELF_SORTS %d", is_sorted(sink));
    return format(printer->arena, "%s fold/across fold/tally order/prefix order/list%s", total,
                  may_look_back(printer->kernel) ? " order/look_back order/chained_list" : "");
}

/* The keys' order, as unsigned numbers that rise. */
static void describe_order(Arena *arena, Text *settings, const Sink *sink) {
    const Reduction *reduction = sink->reduction;
    Scalar key = reduction->key.scalar;
    bool falls = sink->array->reversed;
    line(settings, "typedef %s SELF_Key;\ntypedef %s SELF_Order;", scalar_name(key),
         scalar_name(order_scalar(sink)));
    if (reduction->is_keyed) line(settings, "typedef u%d SELF_KeyBits;", 8 * scalar_size(key));
    if (is_float(reduction->key)) {
        line(settings, "#define SELF_ORDER(key) SELF_order_of_float(%s(key), (key) != (key), %d)",
             key == SCALAR_F64 ? "as_ulong" : "as_uint", falls);
        return;
    }
    line(settings,
         falls ? "#define SELF_ORDER(key) ((SELF_Order)%s - (SELF_Order)(key))"
               : "#define SELF_ORDER(key) ((SELF_Order)(key) - (SELF_Order)%s)",
         print_number(arena, key, (Value){falls ? reduction->keys.high : reduction->keys.low, 0},
                      "L"));
}

static const char *describe_sorted(Printer *printer, Text *settings, const Sink *sink) {
    int bytes = fed_bytes(sink), index = 0;
    while (printer->kernel->sinks.items[index] != sink) index++;
    describe_order(printer->arena, settings, sink);
    line(settings, "#define SELF_KEYED %d\n#define SELF_NUMBER %d", sink->reduction->is_keyed,
         index + 1);
    line(settings, "enum { SELF_ARE_FLOATS = %d };",
         is_float(sink->reduction->key) && !sink->reduction->is_keyed);
    line(settings,
         "enum { SELF_DIGITS = %d, SELF_ALIGNMENT = %d, SELF_FILTERS = %d, SELF_PADS = %d };",
         key_digits(sink), at_most(lowest_bit(bytes), 8), sink->kind == SINK_LIST,
         sink->array->role == ROLE_TEMP);
    return format(
        printer->arena,
        "sort/records sort/first_digit %s sort/rows sort/short_rows sort/digits sort/radix",
        sink->kind == SINK_LIST ? describe_list(printer, settings, sink) : "sort/every_point");
}

static const char *describe_cell(Printer *printer, Text *settings, const Sink *sink) {
    Opcode combine = sink->array->combine;
    Scalar amount = sink->value.scalar;
    bool is_wide = scalar_size(amount) == 8;
    describe_join(printer, settings, sink, "Amount");
    line(settings, "#define SELF_COUNTS %d\n#define SELF_BYTES %d", counts_ones(sink),
         counts_bytes(sink));
    if (is_integer(sink->value) && !is_wide) {
        line(settings, "#define UPDATE(space, cell, amount) atomic_%s",
             sink->kind == SINK_HISTOGRAM
                 ? "inc(cell)"
                 : format(printer->arena, "%s(cell, amount)",
                          combine == OP_ADD ? "add" : operation_with(combine)->name));
        return "table/plain_cell";
    }
    if (is_integer(sink->value) && combine == OP_ADD) {
        line(settings, "#define UPDATE ADD_WITH_CARRY");
        need_skeleton(printer, "table/carry");
        return "table/plain_cell";
    }
    if (is_wide) line(settings, "#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable");
    line(settings, "typedef %s SELF_Bits;", is_wide ? "u64" : "u32");
    line(settings, "#define SELF_ATOMIC(name) %s##name", is_wide ? "atom_" : "atomic_");
    line(settings, "#define SELF_AS_BITS %s", is_wide ? "as_ulong" : "as_uint");
    line(settings, "#define SELF_AS_AMOUNT as_%s",
         amount == SCALAR_F32   ? "float"
         : amount == SCALAR_F64 ? "double"
         : amount == SCALAR_I64 ? "long"
                                : "ulong");
    return is_compensated(sink) ? "table/compensated_cell"
                                : "table/plain_cell table/swapped_update";
}

/* The extents that are constant, and 0 for others. They let a driver drop checks that cannot fail.
 */
static const char *known_shape(Arena *arena, const Array *array) {
    Strings extents = {0};
    for (int axis = array->rank - MAX_RANK; axis < array->rank; axis++) {
        int64_t extent = axis >= 0 && is_constant(array->extents[axis])
                             ? integer_value(array->extents[axis])
                             : 0;
        APPEND(arena, extents, format(arena, "%d", extent <= INT32_MAX ? (int)extent : 0));
    }
    return join(arena, extents, ", ");
}

static void describe_patch(Printer *printer, Text *settings, const Sink *sink) {
    Arena *arena = printer->arena;
    Strings followed = {0}, kept = {0};
    for (int place = 0; place < MAX_RANK; place++) {
        int axis = place + sink->array->rank - MAX_RANK,
            grid_axis =
                axis < 0 ? FIXED_AXIS : following_of(arena, printer->kernel, sink, axis).grid_axis;
        if (grid_axis != FIXED_AXIS) grid_axis += MAX_RANK - printer->kernel->pass->rank;
        APPEND(arena, followed, format(arena, "%d", grid_axis));
        APPEND(arena, kept, axis < 0 ? "1" : format(arena, "SELF_kept%d", place));
    }
    line(settings, "#define SELF_FOLLOWED %s", join(arena, followed, ", "));
    line(settings, "#define SELF_KEPT %s", join(arena, kept, ", "));
    line(settings, "#define SELF_ELEMENTS (%s)", join(arena, kept, " * "));
}

static const char *describe_table(Printer *printer, Text *settings, const Sink *sink) {
    const Array *array = sink->array;
    const char *cell = describe_cell(printer, settings, sink);
    line(settings, "typedef %s SELF_Lane;", scalar_name(array->element.scalar));
    line(settings, "enum { SELF_LANES = %d, SELF_RANK = %d, SELF_ACCUMULATES = %d };",
         array->element.lanes, array->rank, array->role == ROLE_INOUT);
    line(settings, "#define SELF_KNOWN_SHAPE %s", known_shape(printer->arena, array));
    need_skeleton(printer, "table/index");
    line(settings, "#define SELF_SUMMED_BITS %d",
         is_compensated(sink) ? 8 * type_size(sink->value) : 0);
    bool patches = may_take_patches(printer->arena, printer->kernel);
    if (patches) describe_patch(printer, settings, sink);
    return format(printer->arena, "%s table/table_result%s table/cells table/table", cell,
                  patches ? " table/patch" : "");
}

static const char *describe_histogram(Printer *printer, Text *settings, const Sink *sink) {
    const Array *array = sink->array;
    const char *cell = describe_cell(printer, settings, sink),
               *bins = describe_binning(settings, array->binning);
    bool is_long = array->element.scalar == SCALAR_U64;
    if (sink->feeding == FEED_QUEUED)
        line(settings, "typedef %s SELF_Lane;", scalar_name(array->fed.scalar));
    line(settings, "typedef %s SELF_Count;", scalar_name(array->element.scalar));
    line(settings, "#define SELF_LANES %d", array->fed.lanes);
    if (is_long) {
        line(settings, "#define SELF_ADD(count, amount) ADD_WITH_CARRY(global, count, amount)");
        need_skeleton(printer, "table/carry");
    }
    if (counts_bytes(sink)) need_skeleton(printer, "common/words");
    return format(printer->arena, "%s%s %s table/histogram_result table/cells table/histogram",
                  cell, is_long ? "" : " table/saturating", bins);
}

void print_sink(Printer *printer, Text *text, const Sink *sink) {
    Text settings = {.arena = printer->arena};
    need_skeleton(printer, "common/cells");
    if (!is_table(sink)) need_skeleton(printer, "fold/warp");
    line(text, "/* The sink of %s. */", sink->array->name);
    line(&settings, "typedef %s SELF_%s;", print_type(printer, sink->array->fed),
         sink->reduction->is_keyed || is_sorted(sink) ? "Item" : "Fed");
    const char *skeletons = sink->array->reducer == REDUCER_SCAN
                                ? describe_scan(printer, text, &settings, sink)
                                : (sink->kind <= SINK_COLUMNS     ? describe_fold
                                   : sink->kind == SINK_HISTOGRAM ? describe_histogram
                                   : sink->kind == SINK_TABLE     ? describe_table
                                   : is_sorted(sink)              ? describe_sorted
                                                     : describe_list)(printer, &settings, sink);
    if (sink->feeding == FEED_QUEUED)
        skeletons = format(printer->arena, "%s common/queue", skeletons);
    print_instance(text, sink->label, &settings, skeletons);
}
