/* Explains how each reducer is worked out. */
#include "explain/parts.h"

#include "launch/patches.h"
#include "schedule/sinks.h"
#include "schedule/sweeps.h"

void explain_binning(Explainer *explainer, const BinningPlan *plan, const char *subject) {
    if (value_of(explainer, plan->method) > 0)
        because(
            explainer,
            "%s finds a bin by multiplying. Bins whose width is a power of two need only a shift.",
            subject);
    if (value_of(explainer, plan->exact) == 0)
        because(explainer,
                "%s checks samples near an edge against a table, since arithmetic alone could "
                "misplace them.",
                subject);
}

static void explain_table(Explainer *explainer, const Sink *sink, const SinkPlan *plan) {
    const char *name = sink->array->name,
               *cells = counted(explainer, value_of(explainer, plan->cells), "cell");
    long long form = value_of(explainer, plan->form), copies = value_of(explainer, plan->copies),
              fit = value_of(explainer, plan->fit);
    const char *ending = value_of(explainer, plan->depth) > 0
                             ? "leaves its own table for a second kernel to merge"
                         : value_of(explainer, plan->once) > 0
                             ? "adds into the result atomically, with no kernel to clear it first"
                             : "adds into the result atomically";
    const char *kept = form == 0 ? format(explainer->arena, "all in local memory, in %lld cop%s",
                                          copies, copies == 1 ? "y" : "ies")
                       : form == 1
                           ? format(explainer->arena, "in %s that take turns in local memory",
                                    counted(explainer, value_of(explainer, plan->slices), "slice"))
                           : format(explainer->arena, "of which local memory caches %lld",
                                    value_of(explainer, plan->room));
    say(explainer, "'%s' is a %s of %s, %s. Each group then %s.", name,
        sink->kind == SINK_TABLE ? "table" : "histogram", cells, kept, ending);
    if (form == 1 && value_of(explainer, plan->by_slabs) > 0)
        say(explainer, "Each slice reads only the part of the grid that feeds it.");
    else if (form > 0)
        because(explainer, "'%s' has %s, but local memory holds %lld, so %s.", name, cells, fit,
                form == 1 ? "the input is read again for each slice"
                          : "feeds that miss the cache are global atomics");
    if (sink->kind == SINK_HISTOGRAM && scalar_size(sink->array->fed.scalar) > 1)
        explain_binning(explainer, &plan->binning, format(explainer->arena, "'%s'", name));
    if (sink->kind == SINK_TABLE)
        because(explainer,
                "'%s' is fed at computed indices, so it is a table; indexed by grid variables it "
                "would be a fold, with no atomics.",
                name);
    if (is_float(sink->value) && !explainer->is_cpu &&
        value_of(explainer, explainer->plan->group) > copies)
        because(explainer,
                "'%s' holds floats, for which OpenCL has no atomics, so each feed in local memory "
                "takes several "
                "exchanges. A small table of sums gives each work-item its own copy instead.",
                name);
}

/* Whether some sink of these kinds has that form. */
static bool has_form(const Explainer *explainer, unsigned kinds, int form) {
    for (int i = 0; i < explainer->kernel->sinks.count; i++)
        if (kinds >> explainer->kernel->sinks.items[i]->kind & 1 &&
            value_of(explainer, explainer->plan->sinks[i].form) == form)
            return true;
    return false;
}

bool looks_back(const Explainer *explainer) { return has_form(explainer, ORDERED_SINKS, 1); }

const char *sinks_traversal(const Explainer *explainer) {
    if (looks_back(explainer))
        return "Batches: groups take short stretches of the row-major order in turn";
    return has_form(explainer, TABLE_SINKS, PATCHES_FORM)
               ? "Patches: work-items take the blocks that the tables' indices follow"
               : NULL;
}

static void explain_sort(Explainer *explainer, const Sink *sink, const SinkPlan *plan) {
    const char *name = sink->array->name;
    long long length = value_of(explainer, plan->length),
              limit = value_of(explainer, plan->short_row);
    if (length <= limit) {
        say(explainer, "'%s' is sorted in rows of %s, each within one group.", name,
            counted(explainer, length, "point"));
        return;
    }
    say(explainer, "'%s' is sorted by %s of 8 bits, with each row in %s.%s", name,
        counted(explainer, key_digits(sink), "digit"),
        counted(explainer, value_of(explainer, plan->chunks), "chunk"),
        sink->kind == SINK_LIST
            ? format(explainer->arena,
                     " A row of at most %lld values is sorted within one group instead.", limit)
            : "");
    if (value_of(explainer, plan->counted))
        say(explainer, "The body counts the first digit of '%s' as it makes the keys.", name);
    if (key_digits(sink) > 2 && is_integer(sink->reduction->key))
        because(explainer,
                "Each digit of the keys of '%s' moves all its values. Keys with a smaller range "
                "have fewer digits.",
                name);
}

static void explain_ordered(Explainer *explainer, const Sink *sink, const SinkPlan *plan) {
    const char *name = sink->array->name,
               *kind =
                   sink->kind == SINK_LIST
                       ? "list"
                       : format(explainer->arena, "%sscan%s", is_keyed_scan(sink) ? "keyed " : "",
                                sink->array->reversed ? " from the far end" : "");
    if (sink->kind == SINK_COLUMN_SCAN) {
        say(explainer,
            "'%s' is a %s down the columns: each panel starts from the totals of those above it.",
            name, kind);
    } else if (value_of(explainer, plan->form) > 0) {
        say(explainer,
            "'%s' is a %s that reads its input once: each batch looks back at the totals of those "
            "before it. One that has to wait too long is left to a second kernel.",
            name, kind);
    } else {
        say(explainer, "'%s' is a %s: each chunk starts from the total of the chunks before it.",
            name, kind);
        if (value_of(explainer, explainer->plan->groups) > 1)
            because(explainer, "'%s' takes two sweeps%s.", name,
                    plan->form ? ", since one is enough only for a large grid on NVIDIA's GPUs"
                               : ", since each chunk needs the totals of those before it");
    }
}

static void explain_fold(Explainer *explainer, const Sink *sink) {
    const char *name = sink->array->name;
    say(explainer, "'%s' folds %s. Partial results are joined in a fixed order, with no atomics%s.",
        name,
        sink->kind == SINK_WHOLE     ? "the whole grid"
        : sink->kind == SINK_COLUMNS ? "down the columns"
                                     : "along the rows",
        is_compensated(sink) ? ", and the sum is compensated" : "");
    if (sink->kind == SINK_ROWS && joinable_axes(explainer->kernel) > 1)
        say(explainer, "The last %d axes make one row wherever the arrays have no gaps there.",
            joinable_axes(explainer->kernel));
    if (sink->sweep)
        because(explainer,
                "'%s' cannot share the traversal of the other results, so the body runs again "
                "for it.",
                name);
}

static void explain_sink(Explainer *explainer, const Sink *sink, const SinkPlan *plan) {
    const char *name = sink->array->name;
    if (is_table(sink) && value_of(explainer, plan->form) == PATCHES_FORM)
        say(explainer,
            "'%s' is a table whose indices follow the grid in blocks. Each block's cells are "
            "filled in local memory, and stored once.",
            name);
    else if (is_table(sink)) explain_table(explainer, sink, plan);
    else if (sink->kind <= SINK_COLUMNS) explain_fold(explainer, sink);
    else if (sink->kind != SINK_RECORDS) explain_ordered(explainer, sink, plan);
    if (is_sorted(sink)) explain_sort(explainer, sink, plan);
    if (explainer->is_cpu && sink->feeding == FEED_QUEUED)
        because(explainer,
                "The body queues its values for '%s', so that the loop over points can vectorize.",
                name);
    else if (explainer->is_cpu && sink->feeding == FEED_IN_TURN)
        because(explainer,
                "Neighbouring points may update the same value of '%s', so their loop is not "
                "marked as vectorizable.",
                name);
}

void explain_sinks(Explainer *explainer) {
    const Kernel *kernel = explainer->kernel;
    explainer->label = "Reducers";
    for (int i = 0; i < kernel->facts->arrays.count; i++)
        if (kernel->facts->arrays.items[i]->reducer == REDUCER_LAST &&
            kernel->pass->owned & set_of(kernel->facts->arrays.items[i]))
            say(explainer,
                "'%s' is a scatter: each cell is stored by the latest point that feeds it.",
                kernel->facts->arrays.items[i]->name);
    for (int i = 0; i < kernel->sinks.count; i++)
        if (!i || kernel->sinks.items[i]->array != kernel->sinks.items[i - 1]->array)
            explain_sink(explainer, kernel->sinks.items[i], &explainer->plan->sinks[i]);
}
