/* Explains each kernel: its launches, traversals and limits. */
#include "explain/parts.h"
#include "explain/tiling.h"

static StepValues geometry_of(const Explainer *explainer, const Run *run) {
    return explainer->evaluated->steps.items[run->step];
}

static const char *purpose_of(const Explainer *explainer, const Run *run) {
    const Kernel *kernel = explainer->kernel;
    if (run->task == TASK_PREPARE) return "clears the results";
    if (run->task == TASK_MERGE) return "joins the groups' partial results";
    if (run->task == TASK_SORT_SHORT_ROWS) return "sorts the rows that fit in local memory";
    if (run->task == TASK_COUNT_DIGITS) return "counts a digit's values in each chunk";
    if (run->task == TASK_SUM_DIGITS) return "sums those counts";
    if (run->task == TASK_SCATTER_DIGITS) return "moves the records of long rows into order";
    if (looks_back(explainer))
        return run->sweep ? "runs the body" : "finishes the batches that were put off";
    if (kernel->sweeps.items[run->sweep].totals) return "runs the body to total each group's share";
    for (int i = 0; run->sweep && i < kernel->sinks.count; i++) {
        const Sink *sink = kernel->sinks.items[i];
        if (sink->sweep == run->sweep || sink->other_sweep == run->sweep)
            return format(explainer->arena, "runs the body for '%s'", sink->array->name);
    }
    return "runs the body";
}

static void explain_traversal(Explainer *explainer, const Run *run) {
    static const char *const ways[] = {
        [TRAVERSAL_TILES] = "Tiles: blocks of points in any order",
        [TRAVERSAL_CHUNKS] = "Chunks: each group takes one stretch of the row-major order",
        [TRAVERSAL_PANELS] = "Panels: each work-item goes down the rows in its own columns",
        [TRAVERSAL_ROWS] = "Rows: work-items walk along each row together",
        [TRAVERSAL_RAGGED] =
            "Ragged: each group takes an equal share of the points, whatever their rows"};
    const Sweep *sweep = &explainer->kernel->sweeps.items[run->sweep];
    long long rows = value_of(explainer, explainer->plan->rows),
              points = value_of(explainer, explainer->plan->run) * value_of(explainer, run->runs);
    if (sweep->totals) return;
    say(explainer, "%s. A %s takes %s%s at a time.",
        sinks_traversal(explainer) ? sinks_traversal(explainer)
                                   : ways[sweep->traversals[explainer->evaluated->family]],
        explainer->is_cpu ? "thread" : "work-item",
        rows > 1 ? format(explainer->arena, "%lld rows of ", rows) : "",
        counted(explainer, points, "point"));
}

static void explain_runs(Explainer *explainer) {
    const KernelPlan *plan = explainer->plan;
    int sweeps = 0;
    unsigned tasks = 0; /* each digit of a sort has the same kernels */
    explainer->label = "Kernels";
    for (int i = 0; i < plan->runs.count; i++) {
        const Run *run = &plan->runs.items[i];
        StepValues geometry = geometry_of(explainer, run);
        bool repeats = run->task >= TASK_COUNT_DIGITS && tasks >> run->task & 1;
        tasks = run->task == TASK_SORT_SHORT_ROWS
                    ? 0
                    : tasks | (unsigned)(geometry.first > 0) << run->task;
        if (geometry.first > 0 && !repeats)
            say(explainer, "%s %s, in %s of %s.", task_name(run->task), purpose_of(explainer, run),
                counted(explainer, geometry.first, "group"),
                counted(explainer, geometry.second, "work-item"));
    }
    if (*explainer->label) say(explainer, "None: the grid is empty.");
    if (explainer->kernel->tiling) return;
    explainer->label = "Traversal";
    for (int i = 0; i < plan->runs.count; i++) {
        const Run *run = &plan->runs.items[i];
        if (run->task != TASK_VISIT || geometry_of(explainer, run).first <= 0) continue;
        sweeps++;
        explain_traversal(explainer, run);
    }
    if (value_of(explainer, plan->flat) > 0)
        say(explainer, "The arrays are dense, so the grid is walked as one long row.");
    if (explainer->kernel->axes == AXES_INTERCHANGED)
        say(explainer, "The grid's last axis is short, so runs go along the one before it.");
    if (plan->downward && value_of(explainer, plan->downward) > 0)
        say(explainer, "The rows are short, so a work-item takes its runs in several of them.");
    if (plan->padded && value_of(explainer, plan->padded) > 0)
        say(explainer,
            "The grid is narrow, so blocks reach its edges and load through the borders.");
    explain_axis_order(explainer);
    explainer->label = "Sweeps";
    say(explainer, "%s over the grid.",
        counted(explainer, sweeps - looks_back(explainer), "sweep"));
}

static void explain_loops(Explainer *explainer) {
    const Kernel *kernel = explainer->kernel;
    explainer->label = "Loops";
    if (value_of(explainer, explainer->plan->specialized) > 0)
        say(explainer,
            "Specialized: unrolled for this launch's values. Other values build another variant.");
    else if (is_specialized(kernel))
        because(explainer, "Loops whose range is known at launch are unrolled only while they are "
                           "short and the grid is large.");
    else if (kernel->measure.has_open_loops)
        because(explainer, "A loop's range is not constant, so it is not unrolled, and by default "
                           "few points are taken at a time.");
    else if (!kernel->unrolling)
        because(explainer,
                "The body is too long to unroll, so by default few points are taken at a time.");
    if (explainer->is_cpu && kernel->loop.vectorizing == VECTORIZE_IF_SAFE)
        because(explainer,
                "The body uses %s, so the loop over points is vectorized only if the driver can "
                "prove that safe.",
                kernel->measure.has_arrays ? "a private array or a computed lane" : "an image");
}

static void explain_limits(Explainer *explainer) {
    const KernelPlan *plan = explainer->plan;
    Layout layout = explainer->kernel->pass->layouts[explainer->evaluated->family];
    if (value_of(explainer, plan->alignment) < 16)
        because(explainer, "Some rows do not start on a 16-byte boundary, so blocks move in "
                           "narrower pieces. Rows of a multiple of 16 bytes avoid that.");
    if (!value_of(explainer, plan->narrow))
        because(explainer, "A size is past 2^%d, so indices take 64 bits.", SMALL_SIZE_BITS);
    explain_loops(explainer);
    explainer->label = "SWAR";
    if (value_of(explainer, plan->swar) > 0)
        say(explainer, "The values fit in 16 bits, so two points can share each instruction.");
    explainer->label = "Layout";
    say(explainer, layout.group || layout.item_columns || layout.groups || layout.merge
                       ? "Set by the spec, within the device's limits."
                       : "The compiler's choice.");
}

static void explain_fusion(Explainer *explainer) {
    const Kernel *kernel = explainer->kernel;
    explainer->label = "Fused";
    if (kernel->pass->origins.count > kernel->count)
        say(explainer,
            "Temps that are read only at their own point are computed where they are used.");
    if (value_of(explainer, explainer->plan->pieces) == 1)
        say(explainer, "Each row goes through all of these passes while it is in %s.",
            explainer->plan->held && value_of(explainer, explainer->plan->held) > 0 ? "registers"
                                                                                    : "a cache");
    else if (fuses_rows(kernel))
        because(explainer, "There are too few rows to fill the device, so they are cut into pieces "
                           "and the passes run one after another.");
}

static void explain_scratch(Explainer *explainer) {
    long long bytes = 0;
    for (int i = explainer->plan->first; i < explainer->plan->end; i++)
        if (explainer->evaluated->plan->steps.items[i].action == KSPEC_SCRATCH)
            bytes += explainer->evaluated->steps.items[i].first;
    explainer->label = "Scratch";
    say(explainer, "%s.",
        bytes ? format(explainer->arena, "%s, for the reducers", counted(explainer, bytes, "byte"))
              : "None");
}

static void explain_sweeps(Explainer *explainer) {
    const Kernel *kernel = explainer->kernel;
    explain_fusion(explainer);
    explain_runs(explainer);
    if (kernel->tiling) {
        explain_tiling(explainer, kernel->tiling);
        explain_scratch(explainer);
        return;
    }
    explain_arrays(explainer);
    explain_sinks(explainer);
    explain_scratch(explainer);
    explain_limits(explainer);
}

static void explain_kernel(Explainer *explainer) {
    const Kernel *kernel = explainer->kernel;
    const Op *op = explainer->evaluated->plan->op;
    Numbers origins = kernel->pass->origins;
    const KernelPlan *plan = explainer->plan;
    append(&explainer->text,
           format(explainer->arena, "\nP%s, on %s, visit%s %s%s%s.\n",
                  passes_text(explainer->arena, kernel) + 1,
                  line_text(explainer->arena, op->passes.items[origins.items[0]]->span,
                            op->span.source),
                  origins.count == 1 ? "s" : "",
                  plan->ragged_rows
                      ? counted(explainer, value_of(explainer, plan->ragged_rows), "ragged row")
                      : counted(explainer, value_of(explainer, plan->points), "point"),
                  kernel->pass->purpose ? " " : "",
                  kernel->pass->purpose ? kernel->pass->purpose : ""));
    explainer->label = "Grid";
    if (kernel->pass->remark) say(explainer, "%s", kernel->pass->remark);
    explainer->label = "Code";
    if (kernel->same)
        say(explainer, "The same as for %s, so it is built only once.",
            passes_text(explainer->arena, kernel->same));
    (kernel->pipeline ? explain_pipeline : explain_sweeps)(explainer);
    explain_why_apart(explainer);
    explainer->label = "Not faster";
    for (int i = 0; i < explainer->reasons.count; i++)
        say(explainer, "%s", explainer->reasons.items[i]);
    if (!explainer->reasons.count) say(explainer, "No faster form was passed over.");
}

static void explain_temps(Explainer *explainer, ArraySet stored) {
    Arrays arrays = explainer->evaluated->plan->op->arrays;
    Strings unstored = {0};
    int64_t bytes = 0;
    for (int i = 0; i < arrays.count; i++) {
        if (arrays.items[i]->role != ROLE_TEMP) continue;
        if (stored & set_of(arrays.items[i])) bytes += explainer->evaluated->array_bytes[i];
        else
            APPEND(explainer->arena, unstored,
                   format(explainer->arena, "'%s'", arrays.items[i]->name));
    }
    if (unstored.count)
        append(&explainer->text, format(explainer->arena, "\nNever stored: %s.\n",
                                        join(explainer->arena, unstored, ", ")));
    if (bytes)
        append(&explainer->text, format(explainer->arena, "\nThe temps take up to %s of scratch.\n",
                                        counted(explainer, bytes, "byte")));
}

/* Returns how many turns a loop takes; 0 for any other control. */
static int64_t explain_control(Explainer *explainer, ControlPlan plan) {
    Arena *arena = explainer->arena;
    const Control *control = plan.control;
    StepValues range = explainer->evaluated->steps.items[plan.step->step - 1];
    int64_t turns = range.second > range.first ? range.second - range.first : 0;
    const char *place =
                   line_text(arena, control->span, explainer->evaluated->plan->op->span.source),
               *words = "That ends a turn of the loop.";
    if (control->kind == CONTROL_SWAP)
        words = format(arena, "'%s' and '%s' trade their memory, and nothing is copied.",
                       control->arrays[0]->name, control->arrays[1]->name);
    if (control->kind == CONTROL_BREAK)
        words = format(arena,
                       "The host waits for the 'break' on %s after each batch of turns, or in "
                       "each turn if the loop holds another.",
                       place);
    if (control->kind == CONTROL_LOOP)
        words = format(arena, "The loop on %s takes %s%s%s%s.", place,
                       control->loop->tests ? "up to " : "", control->takes_rest ? "its last " : "",
                       counted(explainer, turns, "turn"),
                       control->together && !control->takes_rest
                           ? format(arena, ", %d at a time", control->together)
                           : "");
    append(&explainer->text, format(arena, "\n%s\n", words));
    return turns;
}

/* Explains the controls before a kernel, and returns the next kernel that runs. */
static int explain_controls(Explainer *explainer, int kernel, int *next) {
    const Plan *plan = explainer->evaluated->plan;
    while (*next < plan->controls.count && plan->controls.items[*next].control->place <= kernel) {
        ControlPlan own = plan->controls.items[(*next)++];
        bool is_idle = !explain_control(explainer, own) && own.control->kind == CONTROL_LOOP;
        for (int depth = is_idle; depth; ++*next) {
            const Control *control = plan->controls.items[*next].control;
            depth += (control->kind == CONTROL_LOOP) - (control->kind == CONTROL_REPEAT);
            kernel = control->place;
        }
    }
    return kernel;
}

const char *explain_plan(Arena *arena, const Evaluated *evaluated) {
    Explainer explainer = {
        arena, evaluated, {.arena = arena}, .is_cpu = evaluated->family == FAMILY_CPU};
    ArraySet stored = 0;
    for (int i = 0, control = 0;; i++) {
        i = explain_controls(&explainer, i, &control);
        if (i == evaluated->plan->kernels.count) break;
        explainer.plan = evaluated->plan->kernels.items[i];
        explainer.kernel = explainer.plan->kernel;
        explainer.reasons = (Strings){0};
        if (!value_of(&explainer, explainer.plan->applies)) continue;
        explain_kernel(&explainer);
        stored |= stored_arrays(explainer.kernel);
    }
    explain_temps(&explainer, stored);
    return text_string(&explainer.text);
}
