/* Explains each pass: its kernels, traversals and limits. */
#include "explain/explainer.h"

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
        [TRAVERSAL_PANELS] = "Panels: each work-item goes down the rows in its own columns",
        [TRAVERSAL_ROWS] = "Rows: work-items walk along each row together"};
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
    if (explainer->plan->trades_axes)
        say(explainer, "The grid's last axis is short, so runs go along the one before it.");
    explainer->label = "Sweeps";
    say(explainer, "%s over the grid.", counted(explainer, sweeps, "sweep"));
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
                pass->measure.has_arrays ? "a private array or a computed lane" : "an image");
    if (value_of(explainer, "TWINS", "") > 0) {
        explainer->label = "Twins";
        say(explainer, "The values fit in 16 bits, so two points can share each instruction.");
    }
    explainer->label = "Layout";
    say(explainer, layout.group || (layout.item_columns && !explainer->plan->trades_axes) ||
                           layout.groups || layout.merge
                       ? "Set by the spec, within the device's limits."
                       : "The compiler's choice.");
}

static void explain_joining(Explainer *explainer) {
    const PassPlan *plan = explainer->plan;
    explainer->label = "Joined";
    if (plan->temp)
        say(explainer,
            "'%s' is never stored: the rows of it that a point needs are made on the way.",
            plan->temp->name);
    else if (is_chain(plan) && value_of(explainer, "tiles", "") == 1)
        say(explainer, "Each row goes through all of these passes while it is in a cache.");
    else if (is_chain(plan))
        because(explainer, "There are too few rows to fill the device, so they are cut into pieces "
                           "and the passes run one after another.");
}

static void explain_pass(Explainer *explainer) {
    const PassPlan *plan = explainer->plan;
    append(&explainer->text,
           format(explainer->arena, "\nP%s, on line %d, visit%s %s.\n",
                  passes_text(explainer->arena, plan) + 1, span_line(plan->pass->span),
                  plan->phase_count == 1 ? "s" : "",
                  counted(explainer, value_of(explainer, "points", ""), "point")));
    explain_joining(explainer);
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
    for (int i = 0, explained = 0; i < evaluated->plan->passes.count; i++) {
        explainer.plan = evaluated->plan->passes.items[i];
        explainer.reasons = (Strings){0};
        explainer.first = explainer.end++;
        while (explainer.end < evaluated->steps.count &&
               step_at(&explainer, explainer.end)->action != KSPEC_SECTION)
            explainer.end++;
        /* A temp that is not always held has a plan for either case. */
        if (explainer.plan->first < explained || value_of(&explainer, "joined", "") == 0) continue;
        explain_pass(&explainer);
        explained = explainer.plan->first + explainer.plan->phase_count;
    }
    if (evaluated->temp_bytes)
        append(&explainer.text, format(arena, "\nThe temps take up to %s of scratch.\n",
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
