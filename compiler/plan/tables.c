/* Plans histograms and tables: the sinks whose cell is known only when a value is fed. */
#include "plan/cells.h"

enum { PARTIALS_BYTES = 8 << 20 };

static void describe_cell(Planner *planner, Sink *sink) {
    Instance *instance = &sink->instance;
    Opcode combine = sink->array->combine;
    Scalar amount = sink->value.scalar;
    bool is_wide = scalar_size(amount) == 8;
    if (!is_compensated(sink)) add_skeletons(planner, &instance->skeletons, "table/plain_cell");
    if (is_integer(sink->value) && !is_wide) {
        add_setting(planner, instance, "#define SELF_UPDATE(space, cell, amount) atomic_%s",
                    sink->kind == SINK_HISTOGRAM
                        ? "inc(cell)"
                        : format(planner->arena, "%s(cell, amount)",
                                 combine == OP_ADD ? "add" : operation_with(combine)->name));
    } else if (is_integer(sink->value) && combine == OP_ADD) {
        add_setting(planner, instance, "#define SELF_UPDATE ADD_WITH_CARRY");
        add_skeletons(planner, &planner->plan->common, "table/carry");
    } else {
        add_setting(planner, instance, "typedef %s SELF_Bits;", is_wide ? "u64" : "u32");
        add_setting(planner, instance, "#define SELF_ATOMIC(name) %s##name",
                    is_wide ? "atom_" : "atomic_");
        if (is_wide)
            add_setting(planner, instance,
                        "#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable");
        add_setting(planner, instance, "#define SELF_AS_BITS %s", is_wide ? "as_ulong" : "as_uint");
        add_setting(planner, instance, "#define SELF_AS_AMOUNT as_%s",
                    amount == SCALAR_F32   ? "float"
                    : amount == SCALAR_F64 ? "double"
                    : amount == SCALAR_I64 ? "long"
                                           : "ulong");

        add_skeletons(planner, &instance->skeletons,
                      is_compensated(sink) ? "table/compensated_cell" : "table/swapped_update");
        if (is_wide) planner->op->needs |= KSPEC_NEEDS_64_BIT_ATOMICS;
    }
}

/* The extents that are constant, and 0 for others. They let a driver drop checks that cannot fail.
 */
static const char *known_shape(Planner *planner, const Array *array) {
    Strings extents = {0};
    for (int axis = 0; axis < array->rank; axis++) {
        const Expression *extent = array->extents[axis];
        APPEND(planner->arena, extents,
               number(planner, is_constant(extent) && integer_value(extent) <= INT32_MAX
                                   ? integer_value(extent)
                                   : 0));
    }
    return four(planner, extents, "0");
}

static void describe_table(Planner *planner, Sink *sink) {
    const Array *array = sink->array;
    Instance *instance = &sink->instance;
    sink->value = scalar_type(amount_scalar(sink));
    sink->value_name = "Amount";
    sink->identity = retyped_node(planner->arena, EXPRESSION_CONVERT,
                                  identity_node(planner->arena, array->combine,
                                                scalar_type(array->element.scalar), array->span),
                                  sink->value);
    sink->serial = true;
    for (int family = 0; family < FAMILY_COUNT; family++)
        planner->plan->leaves_partials |= planner->pass->layouts[family].merge == MERGE_PARTIALS;
    sink->hooks = HOOK_START | HOOK_SHARES | HOOK_FINISH |
                  (sink->kind == SINK_TABLE || planner->plan->leaves_partials ? HOOK_MERGE : 0) |
                  (sink->kind == SINK_TABLE || array->role != ROLE_INOUT ? HOOK_PREPARE : 0);
    add_setting(planner, instance, "#define SELF_COUNTS %d",
                sink->kind == SINK_HISTOGRAM || sink->counts);
    describe_cell(planner, sink);
    define_form(planner, sink);
    if (sink->kind == SINK_TABLE) {
        add_setting(planner, instance, "typedef %s SELF_Lane;", scalar_name(array->element.scalar));
        add_setting(planner, instance,
                    "enum { SELF_LANES = %d, SELF_RANK = %d, SELF_ACCUMULATES = %d };",
                    array->element.lanes, array->rank, array->role == ROLE_INOUT);
        add_setting(planner, instance, "#define SELF_KNOWN_SHAPE %s", known_shape(planner, array));
        add_skeletons(planner, &planner->plan->common, "table/index");
        add_skeletons(planner, &instance->skeletons, "table/table_result table/cells table/table");
        return;
    }
    bool is_long = array->element.scalar == SCALAR_U64;
    if (sink->queues)
        add_setting(planner, instance, "typedef %s SELF_Lane;", scalar_name(array->fed.scalar));
    add_setting(planner, instance, "typedef %s SELF_Count;", scalar_name(array->element.scalar));
    add_setting(planner, instance, "#define SELF_LANES %d\n#define SELF_BYTES %d", array->fed.lanes,
                counts_bytes(sink));
    if (is_long) {
        add_setting(planner, instance,
                    "#define SELF_ADD(count, amount) ADD_WITH_CARRY(global, count, amount)");
        add_skeletons(planner, &planner->plan->common, "table/carry");
    } else {
        add_step(
            planner, KSPEC_DEFINE, own_name(planner, instance->label, "may_fill"), "%s",
            array->role == ROLE_INOUT || sink->feeds > 1 << 10
                ? "1"
                : format(planner->arena, "$points >= (1 << 32) / %lld", (long long)sink->feeds));
        add_skeletons(planner, &instance->skeletons, "table/saturating");
    }
    if (counts_bytes(sink)) add_skeletons(planner, &planner->plan->common, "common/words");
    sink->given = bind_binning(planner, array->binning, instance);
    add_skeletons(planner, &instance->skeletons,
                  "table/histogram_result table/cells table/histogram");
}

/* How many groups leave partial tables; 0 if they add into the result. */
static const char *partial_depth(Planner *planner, const Sink *sink) {
    const char *label = sink->instance.label, *wanted[FAMILY_COUNT];
    for (int family = 0; family < FAMILY_COUNT; family++)
        wanted[family] = planner->pass->layouts[family].merge == MERGE_PARTIALS ? "1" : "0";
    const char *asked = by_family(planner, wanted[FAMILY_GPU], wanted[FAMILY_CPU]);
    if (equal(asked, "0")) return NULL;
    bool may_wrap = sink->kind == SINK_HISTOGRAM && sink->value.scalar == SCALAR_U32;
    return let(
        planner, own_name(planner, label, "depth"),
        "%s && !$%sform && $groups * $%scells <= %d%s ? $groups : 0", asked, label, label,
        PARTIALS_BYTES / type_size(sink->value),
        may_wrap ? format(planner->arena, " && $points < (1 << 32) / %lld", (long long)sink->feeds)
                 : "");
}

/* Whether one kernel can do without clearing the result first; see table/histogram_result.cl. It
 * needs one cell for each bin, at most 255 groups, and counts below 2^24. */
static const char *counts_arrivals(Planner *planner, const Sink *sink, const char *depth) {
    const char *label = sink->instance.label;
    const Binning *binning = sink->array->binning;
    if (sink->kind != SINK_HISTOGRAM || sink->array->role == ROLE_INOUT ||
        (counts_bytes(sink) && (binning->by_edges || binning->closed)))
        return NULL;
    const char *one_to_one =
        counts_bytes(sink)
            ? format(planner->arena, " && $%scomplete && $%sbins == 256 && $%swidth == 256", label,
                     label, label)
            : "";
    return let(planner, own_name(planner, label, "once"),
               "!$%sform && !%s && $groups && $groups < 256 && $points < (1 << 24) / %lld%s", label,
               depth ? depth : "0", (long long)sink->feeds, one_to_one);
}

static const char *bind_table_result(Planner *planner, const Sink *sink) {
    Arena *arena = planner->arena;
    const Array *array = sink->array;
    const char *label = array->label;
    Strings shape = {0}, strides = {0};
    for (int axis = 0; axis < array->rank; axis++) {
        APPEND(arena, shape, format(arena, "%s.shape%d", array->name, axis));
        APPEND(arena, strides, format(arena, "%s.pitch%d", array->name, axis));
    }
    const char *data = pass_buffer(planner, label, "data", "global u8 *", array->name);
    const char *offset =
        pass_numbers(planner, label, "layout", false, format(arena, "%s.offset", array->name));
    const char *extents = pass_numbers(planner, label, "shape", true, four(planner, shape, "1"));
    const char *pitches =
        pass_numbers(planner, label, "strides", true, four(planner, strides, "0"));
    return format(arena, "%s + %s, %s, %s, %s", data, offset, extents, pitches,
                  pass_scratch(planner, label, "dense", "SELF_Cell",
                               format(arena, "$%scells * %d", label, cell_bytes(sink))));
}

static void bind_table(Planner *planner, Sink *sink, const char **prepare_groups,
                       const char **merge_groups) {
    Arena *arena = planner->arena;
    const char *label = sink->instance.label, *cells = own_name(planner, label, "cells"),
               *depth = partial_depth(planner, sink);
    bool histogram = sink->kind == SINK_HISTOGRAM;
    const char *result = histogram
                             ? format(arena, "%s, %s, %ssizes.z",
                                      pass_view(planner, sink->array, false), sink->given, label)
                             : bind_table_result(planner, sink);
    const char *sizes = pass_numbers(planner, label, "sizes", true,
                                     format(arena, "%s, %s, %s, 0", cells, depth ? depth : "0",
                                            histogram ? own_name(planner, label, "bins") : "0"));
    const char *partials = depth ? format(arena, "%s.y, %s", sizes,
                                          pass_scratch(planner, label, "partials", "SELF_Amount",
                                                       format(arena, "%s * %s * %d", depth, cells,
                                                              type_size(sink->value))))
                                 : "0, 0";
    const char *once = counts_arrivals(planner, sink, depth);
    if (once)
        partials = format(arena, "%s, %s", partials,
                          pass_scratch(planner, label, "arrivals", "u32",
                                       format(arena, "%s * %s * 4, 1", once, cells)));
    if (sink->band)
        pass_numbers(planner, "banding", "", true,
                     format(arena, "$%sroom, $layer, $band, 0", label));
    sink->given = format(arena, "{%s, %s.x, %s}", result, sizes, partials);
    const char *groups = format(arena, "cover(%s, $cpu ? 65536 : $GROUP)", cells);
    *prepare_groups = !(sink->hooks & HOOK_PREPARE) ? NULL
                      : histogram ? format(arena, "!%s * cover($%sbins, $cpu ? 65536 : $GROUP)",
                                           once ? once : "0", label)
                                  : groups;
    *merge_groups = !histogram ? groups
                    : depth    ? format(arena, "%s ? %s : 0", depth, groups)
                               : NULL;
}

const SinkPlanner *table_planner(void) {
    static const SinkPlanner planner = {describe_table, bind_table};
    return &planner;
}
