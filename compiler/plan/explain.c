/* Only reads decisions, from the plan and from the values that its steps name. It makes none. */
#include "plan/explain.h"

#include "plan/planner.h"

#include <string.h>

enum { LABEL_WIDTH = 13, PAGE_WIDTH = 100 };

typedef struct Explainer {
    Arena *arena;
    const Evaluated *evaluated;
    Text text;
    const char *label; /* for the next sentence; empty once it is printed */
    bool is_cpu;
    const PassPlan *plan;
    int first, end; /* the pass's steps */
    Strings reasons; /* why a faster form was not used */
} Explainer;

static void say(Explainer *explainer, const char *pattern, ...) PRINTF_LIKE(2);
static void say(Explainer *explainer, const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    const char *rest = format_list(explainer->arena, pattern, arguments);
    va_end(arguments);
    for (int indent = 0; *rest; indent = 2, explainer->label = "") {
        int length = (int)strlen(rest), room = PAGE_WIDTH - LABEL_WIDTH - indent;
        for (int cut = room; length > room && cut > 0; cut--)
            if (rest[cut] == ' ') length = cut;
        append(&explainer->text, format(explainer->arena, "  %-*s%.*s\n", LABEL_WIDTH - 2 + indent,
                                        explainer->label, length, rest));
        rest += length + (rest[length] == ' ');
    }
}

static void because(Explainer *explainer, const char *pattern, ...) PRINTF_LIKE(2);
static void because(Explainer *explainer, const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    APPEND(explainer->arena, explainer->reasons, format_list(explainer->arena, pattern, arguments));
    va_end(arguments);
}

static const Step *step_at(const Explainer *explainer, int index) {
    return &explainer->evaluated->plan->steps.items[index];
}

/* The latest value of `$<label><word>` before a step of this pass; -1 if there is none. */
static long long value_before(const Explainer *explainer, int index, const char *label,
                              const char *word) {
    const char *name = format(explainer->arena, "$%s%s", label, word);
    while (--index > explainer->first)
        if (step_at(explainer, index)->action != KSPEC_ARGUMENT &&
            equal(step_at(explainer, index)->name, name))
            return explainer->evaluated->steps.items[index].first;
    return -1;
}

static long long value_of(const Explainer *explainer, const char *label, const char *word) {
    return value_before(explainer, explainer->end, label, word);
}

static const char *counted(const Explainer *explainer, long long count, const char *noun) {
    return format(explainer->arena, "%lld %s%s", count, noun, plural(count));
}

/* Whether the step runs a kernel: this one, unless it is NULL. */
static bool runs(const Explainer *explainer, int index, const char *kernel) {
    const Step *step = step_at(explainer, index);
    return step->action == KSPEC_RUN && explainer->evaluated->steps.items[index].first > 0 &&
           (!kernel || equal(step->name, kernel));
}

static const char *kernel_purpose(const Explainer *explainer, int index) {
    if (runs(explainer, index, "prepare_results")) return "clears the results";
    if (runs(explainer, index, "merge_results")) return "joins the groups' partial results";
    long long sweep = value_before(explainer, index, "SWEEP", "");
    if (value_before(explainer, index, "TOTALS", "") > 0)
        return "runs the body to total each group's share";
    for (int i = 0; sweep > 0 && i < explainer->plan->sinks.count; i++) {
        const Sink *sink = explainer->plan->sinks.items[i];
        if (sink->sweep == sweep || sink->other_sweep == sweep)
            return format(explainer->arena, "runs the body for '%s'", sink->array->name);
    }
    return "runs the body";
}

static void explain_traversal(Explainer *explainer, int index) {
    static const char *const ways[] = {
        [TRAVERSAL_TILES] = "Tiles: blocks of points in any order",
        [TRAVERSAL_CHUNKS] = "Chunks: each group takes one stretch of the row-major order",
        [TRAVERSAL_PANELS] = "Panels: each work-item goes down the rows in its own columns"};
    long long way = value_before(explainer, index, "TRAVERSAL", ""),
              rows = value_before(explainer, index, "ROWS", ""),
              points = value_before(explainer, index, "RUN", "") *
                       value_before(explainer, index, "RUNS", "");
    say(explainer, "%s. A %s takes %s%s at a time.",
        way >= 0 && way < COUNT_OF(ways) ? ways[way] : "Blocks",
        explainer->is_cpu ? "thread" : "work-item",
        rows > 1 ? format(explainer->arena, "%lld rows of ", rows) : "",
        counted(explainer, points, "point"));
}

static void explain_kernels(Explainer *explainer) {
    int sweeps = 0;
    explainer->label = "Kernels";
    for (int i = explainer->first; i < explainer->end; i++) {
        StepValues geometry = explainer->evaluated->steps.items[i];
        if (runs(explainer, i, NULL))
            say(explainer, "%s %s, in %s of %s.", step_at(explainer, i)->name,
                kernel_purpose(explainer, i), counted(explainer, geometry.first, "group"),
                counted(explainer, geometry.second, "work-item"));
    }
    if (*explainer->label) say(explainer, "None: the grid is empty.");
    explainer->label = "Traversal";
    for (int i = explainer->first; i < explainer->end; i++) {
        if (!runs(explainer, i, "visit_grid")) continue;
        sweeps++;
        if (value_before(explainer, i, "TOTALS", "") <= 0) explain_traversal(explainer, i);
    }
    if (value_of(explainer, "flat", "") > 0)
        say(explainer, "The arrays are dense, so the grid is walked as one long row.");
    explainer->label = "Sweeps";
    say(explainer, "%s over the grid.", counted(explainer, sweeps, "sweep"));
}

static void explain_binning(Explainer *explainer, const char *label, const char *subject) {
    if (value_of(explainer, label, "method") > 0)
        because(
            explainer,
            "%s finds a bin by multiplying. Bins whose width is a power of two need only a shift.",
            subject);
    if (value_of(explainer, label, "exact") == 0)
        because(explainer,
                "%s checks samples near an edge against a table, since arithmetic alone could "
                "misplace them.",
                subject);
}

static void explain_table(Explainer *explainer, const Sink *sink) {
    const char *label = sink->instance.label, *name = sink->array->name,
               *cells = counted(explainer, value_of(explainer, label, "cells"), "cell");
    long long form = value_of(explainer, label, "form"),
              copies = value_of(explainer, label, "copies"),
              fit = value_of(explainer, label, "fit");
    const char *ending = value_of(explainer, label, "depth") > 0
                             ? "leaves its own table for a second kernel to merge"
                         : value_of(explainer, label, "once") > 0
                             ? "adds into the result atomically, with no kernel to clear it first"
                             : "adds into the result atomically";
    const char *kept =
        form == 0   ? format(explainer->arena, "all in local memory, in %lld cop%s", copies,
                           copies == 1 ? "y" : "ies")
        : form == 1 ? format(explainer->arena, "in %s that take turns in local memory",
                             counted(explainer, value_of(explainer, label, "slices"), "slice"))
                    : format(explainer->arena, "of which local memory caches %lld",
                             value_of(explainer, label, "room"));
    say(explainer, "'%s' is a %s of %s, %s. Each group then %s.", name,
        sink->kind == SINK_TABLE ? "table" : "histogram", cells, kept, ending);
    if (form > 0)
        because(explainer, "'%s' has %s, but local memory holds %lld, so %s.", name, cells, fit,
                form == 1 ? "the input is read again for each slice"
                          : "feeds that miss the cache are global atomics");
    if (sink->kind == SINK_HISTOGRAM && scalar_size(sink->array->fed.scalar) > 1)
        explain_binning(explainer, label, format(explainer->arena, "'%s'", name));
    if (sink->kind == SINK_TABLE)
        because(explainer,
                "'%s' is fed at computed indices, so it is a table; indexed by grid variables it "
                "would be a fold, with no atomics.",
                name);
    if (is_float(sink->value) && !explainer->is_cpu && value_of(explainer, "GROUP", "") > copies)
        because(explainer,
                "'%s' holds floats, for which OpenCL has no atomics, so each feed takes several "
                "exchanges. A small table of sums gives each work-item its own copy instead.",
                name);
}

static void explain_sink(Explainer *explainer, const Sink *sink) {
    const char *name = sink->array->name;
    if (is_table(sink)) {
        explain_table(explainer, sink);
    } else if (sink->kind == SINK_COLUMN_SCAN) {
        say(explainer,
            "'%s' is a scan down the columns: each panel starts from the totals of those above it.",
            name);
    } else if (is_ordered(sink)) {
        say(explainer, "'%s' is a %s: each chunk starts from the total of the chunks before it.",
            name, sink->kind == SINK_SCAN ? "scan" : "list");
        if (value_of(explainer, "groups", "") > 1)
            because(explainer,
                    "'%s' takes two sweeps, since in OpenCL one group cannot safely wait for "
                    "another's total.",
                    name);
    } else {
        say(explainer,
            "'%s' folds %s. Partial results are joined in a fixed order, with no atomics%s.", name,
            sink->kind == SINK_WHOLE  ? "the whole grid"
            : sink->kind == SINK_ROWS ? "along the rows"
                                      : "down the columns",
            is_float(sink->value) && sink->array->combine == OP_ADD ? ", and the sum is compensated"
                                                                    : "");
        if (sink->sweep)
            because(explainer,
                    "'%s' cannot share the traversal of the other results, so the body runs again "
                    "for it.",
                    name);
    }
    if (explainer->is_cpu && sink->serial)
        because(explainer,
                "Neighbouring points may update the same value of '%s', so their loop is not "
                "marked as vectorizable.",
                name);
}

typedef struct Reads {
    Explainer *explainer;
    Map told;
} Reads;

static void explain_read(Visitor *visitor, Expression *node) {
    Reads *reads = visitor->context;
    Explainer *explainer = reads->explainer;
    Arena *arena = explainer->arena;
    if (node->binning)
        explain_binning(explainer, node->binning->label,
                        format(arena, "`%s`", span_text(arena, node->span)));
    for (int i = 0; i < explainer->plan->held.count; i++) {
        const Held *held = &explainer->plan->held.items[i];
        if (node == held->bilinear && map_claim(arena, &reads->told, node->array->name))
            say(explainer,
                "'%s' is resampled: two of its rows are blended along x, and held while y stays "
                "between them.",
                node->array->name);
        if (node != held->node || held->bilinear) continue;
        say(explainer, "`%s` is worked out once for each %s.", span_text(arena, node->span),
            held->by_column ? "column" : "row");
        if (node->array) map_claim(arena, &reads->told, node->array->name);
    }
    if (!node->array || node->array->role > ROLE_TEMP || !node->array->rank || node->window ||
        !map_claim(arena, &reads->told, node->array->name))
        return;
    say(explainer, "'%s' is gathered, one element at a time%s.", node->array->name,
        node->array->border && !node->proven ? ", with its border applied to each" : "");
    because(explainer,
            "`%s` is not at a small, constant offset from the point, so it cannot be loaded a "
            "block at a time.",
            span_text(arena, node->span));
}

static long long window_side(const Explainer *explainer, const struct WindowAxis *axis) {
    return axis->high - axis->low + 1 +
           (axis->back
                ? value_of(explainer, axis->back, "_all") + value_of(explainer, axis->ahead, "_all")
                : 0);
}

static void explain_arrays(Explainer *explainer) {
    const PassPlan *plan = explainer->plan;
    Reads reads = {.explainer = explainer};
    explainer->label = "Arrays";
    for (int i = 0; i < plan->pass->streams.count; i++) {
        const Stream *stream = plan->pass->streams.items[i];
        if (stream->array->rank && map_claim(explainer->arena, &reads.told,
                                             format(explainer->arena, "%s.", stream->array->name)))
            say(explainer, "'%s' is %s at the point itself%s.", stream->array->name,
                !stream->stored  ? "read"
                : stream->loaded ? "updated"
                                 : "stored",
                plan->wide[i] && !explainer->is_cpu && value_of(explainer, "FIXED", "")
                    ? ", a block at a time"
                    : "");
    }
    for (int i = 0; i < plan->windows.count; i++) {
        const Window *window = plan->windows.items[i];
        Strings sides = {0};
        for (int axis = 0; axis < window->array->rank; axis++)
            APPEND(explainer->arena, sides,
                   format(explainer->arena, "%lld", window_side(explainer, &window->axes[axis])));
        say(explainer, "'%s' is read in a window of %s%s%s.", window->array->name,
            join(explainer->arena, sides, " x "),
            window->loaded && !explainer->is_cpu && value_of(explainer, "FIXED", "")
                ? ", loaded once for a whole block"
                : "",
            window->needs_border ? "; only the rim applies the border" : "");
        if (!window->loaded && !explainer->is_cpu)
            because(explainer,
                    "The window on '%s' is read element by element: only a small one along an "
                    "array's rows, in unrolled code, is loaded as whole words.",
                    window->array->name);
    }
    visit_block(&(Visitor){.expression = explain_read, .context = &reads}, plan->pass->body);
}

static void explain_limits(Explainer *explainer) {
    const Pass *pass = explainer->plan->pass;
    Layout layout = pass->layouts[explainer->evaluated->family];
    long long alignment = value_of(explainer, "ALIGNMENT", "");
    if (alignment > 0 && alignment < 16)
        because(explainer, "Some rows do not start on a 16-byte boundary, so blocks move in "
                           "narrower pieces. Rows of a multiple of 16 bytes avoid that.");
    if (!value_of(explainer, "NARROW", ""))
        because(explainer, "A size is past 2^%d, so indices take 64 bits.", SMALL_SIZE_BITS);
    if (explainer->plan->fixes && value_of(explainer, "FIXED", "")) {
        explainer->label = "Loops";
        say(explainer, "Unrolled for this launch's values; other values build another variant.");
    } else if (explainer->plan->fixes)
        because(explainer, "Loops whose range is known at launch are unrolled only while they are "
                           "short and the grid is large.");
    else if (pass->measure.has_open_loops)
        because(explainer, "A loop's range is not constant, so it is not unrolled, and by default "
                           "few points are taken at a time.");
    else if (!explainer->plan->unrolls)
        because(explainer,
                "The body is too long to unroll, so by default few points are taken at a time.");
    if (explainer->is_cpu && (pass->measure.has_arrays || explainer->plan->images.count))
        because(explainer,
                "The body uses %s, so the loop over points is vectorized only if the driver can "
                "prove that safe.",
                pass->measure.has_arrays ? "a private array" : "an image");
    explainer->label = "Layout";
    say(explainer, layout.group || layout.item_columns || layout.groups || layout.merge
                       ? "Set by the spec, within the device's limits."
                       : "The compiler's choice.");
}

static void explain_pass(Explainer *explainer, int index) {
    const PassPlan *plan = explainer->plan;
    append(&explainer->text,
           format(explainer->arena, "\nPass %d, on line %d, visits %s.\n", index + 1,
                  span_line(plan->pass->span),
                  counted(explainer, value_of(explainer, "points", ""), "point")));
    explain_kernels(explainer);
    explain_arrays(explainer);
    explainer->label = "Reducers";
    for (int i = 0; i < plan->sinks.count; i++)
        if (!i || plan->sinks.items[i]->array != plan->sinks.items[i - 1]->array)
            explain_sink(explainer, plan->sinks.items[i]);
    long long bytes = 0;
    for (int i = explainer->first; i < explainer->end; i++)
        if (step_at(explainer, i)->action == KSPEC_SCRATCH)
            bytes += explainer->evaluated->steps.items[i].first;
    explainer->label = "Scratch";
    say(explainer, "%s.",
        bytes ? format(explainer->arena, "%s, for the reducers", counted(explainer, bytes, "byte"))
              : "None");
    explain_limits(explainer);
    explainer->label = "Not faster";
    for (int i = 0; i < explainer->reasons.count; i++)
        say(explainer, "%s", explainer->reasons.items[i]);
    if (!explainer->reasons.count) say(explainer, "No faster form was passed over.");
}

const char *explain_plan(Arena *arena, const Evaluated *evaluated) {
    Explainer explainer = {.arena = arena,
                           .evaluated = evaluated,
                           .text.arena = arena,
                           .is_cpu = evaluated->family == FAMILY_CPU};
    for (int i = 0; i < evaluated->plan->passes.count; i++) {
        explainer.plan = evaluated->plan->passes.items[i];
        explainer.reasons = (Strings){0};
        explainer.first = explainer.end++;
        while (explainer.end < evaluated->steps.count &&
               step_at(&explainer, explainer.end)->action != KSPEC_SECTION)
            explainer.end++;
        explain_pass(&explainer, i);
    }
    if (evaluated->temp_bytes)
        append(&explainer.text, format(arena, "\nThe temps take %s of scratch.\n",
                                       counted(&explainer, evaluated->temp_bytes, "byte")));
    return text_string(&explainer.text);
}

void find_range_checks(Arena *arena, const OpPlan *plan, const Binning *binning, int positions[2]) {
    for (int end = 0; end < 2; end++) {
        const char *name = format(arena, "$%s%s", binning->label, end ? "high" : "low");
        for (positions[end] = 0; !equal(plan->checks.items[positions[end]].name, name);)
            positions[end]++;
    }
}
