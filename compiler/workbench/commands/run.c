/* kspec run */
#include "ir/node.h"
#include "workbench/commands/commands.h"
#include "workbench/files/convert.h"
#include "workbench/files/drafts.h"
#include "workbench/job.h"
#include "workbench/show/chart.h"

#include <stdlib.h>
#include <string.h>

typedef enum Format { FORMAT_UNKNOWN = -1, FORMAT_PNG, FORMAT_NPY, FORMAT_CSV, FORMAT_SVG } Format;

static Format format_of(Arena *arena, const char *path) {
    const char *extension = strrchr(path_file_name(path), '.');
    return extension ? word_position(upper_case(arena, extension), ".PNG .NPY .CSV .SVG")
                     : FORMAT_UNKNOWN;
}

static const char *check_output(const Job *job, const Argument *argument) {
    Arena *arena = job->workbench->arena;
    Format kind = format_of(arena, argument->output);
    if (kind == FORMAT_UNKNOWN) return "its name must end in .png, .npy, .csv or .svg";
    if (kind == FORMAT_SVG && !make_chart(&(Chart){0}, argument->name, &argument->values))
        return format(arena, "a chart needs a histogram or a result with one axis, but this is %s",
                      array_type_text(arena, &argument->values));
    for (const Argument *other = job->arguments; other < argument; other++)
        if (other->output &&
            equal(target_of(arena, other->output), target_of(arena, argument->output)))
            return format(arena, "'%s' goes there too", other->name);
    const char *problem =
        kind == FORMAT_PNG ? picture_shape(arena, &argument->values, &(HostArray){0}) : NULL;
    return problem ? problem : check_writable(arena, argument->output);
}

static bool is_fine(Job *job, const Argument *argument, const char *problem) {
    return !problem || complain(job->workbench, RESULT_MISUSE, "cannot write '%s' to '%s': %s",
                                argument->name, argument->output, problem);
}

/* A histogram's axis shows its samples, not the numbers of its bins, unless only the device knows
 * their range. */
static const Chart *chart_of(const Job *job, const Argument *argument) {
    Arena *arena = job->workbench->arena;
    Chart *chart = NEW(arena, Chart);
    if (!make_chart(chart, argument->name, &argument->values)) return NULL;
    chart->is_histogram = argument->array->reducer == REDUCER_HISTOGRAM;
    if (!chart->is_histogram) return chart;
    const Checks *checks = job->compiled->plan->checks;
    const Binning *binning = argument->array->binning;
    if (binning->computed) chart->title = format(arena, "%s, by bin", argument->name);
    chart->left = job->compiled->checks[range_check(arena, checks, binning, false)].values[0].real;
    chart->right = job->compiled->checks[range_check(arena, checks, binning, true)].values[0].real;
    return chart;
}

static const char *write_picture(Arena *arena, FILE *file, const Argument *argument) {
    HostArray picture;
    size_t clipped = 0;
    const char *problem = convert_picture(arena, &argument->values, &picture, &clipped);
    if (clipped)
        fprintf(stderr,
                "kspec: warning: %zu values of '%s' are outside 0 to 1, and are clipped in '%s'; a "
                ".npy keeps them\n",
                clipped, argument->name, argument->output);
    return problem ? problem : write_png(arena, file, &picture);
}

static const char *draft_output(const Job *job, const Argument *argument, Drafts *drafts) {
    Arena *arena = job->workbench->arena;
    FILE *file = NULL;
    const char *problem = open_draft(drafts, argument->output, &file);
    if (problem) return problem;
    switch (format_of(arena, argument->output)) {
    case FORMAT_PNG: problem = write_picture(arena, file, argument); break;
    case FORMAT_NPY: write_npy(arena, file, &argument->values); break;
    case FORMAT_CSV: write_csv(file, &argument->values); break;
    default:
        if (lane_count(&argument->values)) write_svg(arena, file, chart_of(job, argument));
        else problem = "a chart cannot be empty";
    }
    const char *unwritten = close_draft(file);
    return problem ? problem : unwritten;
}

static bool write_outputs(Job *job) {
    Drafts drafts = {.arena = job->workbench->arena};
    bool drafted = true;
    for (const Argument *argument = job->arguments;
         drafted && argument < job->arguments + job->count; argument++)
        drafted = !argument->output || is_fine(job, argument, draft_output(job, argument, &drafts));
    const char *problem = finish_drafts(&drafts, drafted);
    return problem ? complain(job->workbench, RESULT_MISUSE, "%s", problem) : drafted;
}

static uint64_t count_points(const Compiled *compiled, const Pass *pass) {
    const Plan *plan = compiled->plan;
    int index = 0;
    while (plan->op->passes.items[index] != pass) index++;
    uint64_t points = 1;
    for (int axis = 0; axis < pass->rank; axis++) {
        const char *bound = plan->checks->bounds[index][axis]->text;
        const Formula *name = map_get(&plan->checks->names, bound);
        int64_t length =
            name ? compiled->checks[name->step - 1].values[0].integer : strtoll(bound, NULL, 10);
        points *= length > 0 ? (uint64_t)length : 0;
    }
    return points;
}

/* Cuts a list to the values that it was fed, which in a ragged grid only a count can tell. */
static bool trim_list(Job *job, Argument *list) {
    if (list->array->feeder->is_ragged && !list->array->count) return true;
    uint64_t fed = count_points(job->compiled, list->array->feeder);
    for (int i = 0; list->array->count && i < job->count; i++)
        if (job->arguments[i].array == list->array->count)
            fed = (uint64_t)get_lane(&job->arguments[i].values, 0);
    if (fed > list->values.shape[0] && list->array->reducer == REDUCER_SORTED) return true;
    if (fed > list->values.shape[0])
        return complain(job->workbench, RESULT_FAULT,
                        "the list '%s' was fed %llu values, but has room for only %zu", list->name,
                        (unsigned long long)fed, list->values.shape[0]);
    list->values.shape[0] = (size_t)fed;
    return true;
}

static bool run_job(Job *job) {
    Workbench *workbench = job->workbench;
    Arena *arena = workbench->arena;
    const Op *op = job->compiled->op;
    Argument *end = job->arguments + job->count;
    if (!require_arguments(job)) return false;
    for (const Argument *argument = job->arguments; argument < end; argument++)
        if (argument->output && !is_fine(job, argument, check_output(job, argument))) return false;
    if (!upload_arguments(job, true) ||
        !succeeded(workbench,
                   launch_job(job, job->compiled, NEW_ARRAY(arena, double, op->passes.count + 1))))
        return false;
    for (Argument *argument = job->arguments; argument < end; argument++)
        if (is_result(argument) &&
            !succeeded(workbench, kspec_array_read(&argument->on_device, argument->values.data)))
            return false;
    for (Argument *argument = job->arguments; argument < end; argument++)
        if (is_result(argument) && is_list(argument->array) && argument->array->rank == 1 &&
            !trim_list(job, argument))
            return false;
    if (!write_outputs(job)) return false;
    for (const Argument *argument = job->arguments; argument < end; argument++) {
        if (argument->output)
            printf("%s: %s, written to %s\n", argument->name,
                   array_type_text(arena, &argument->values), argument->output);
        else if (is_result(argument))
            show_array(arena, argument->name, &argument->values, chart_of(job, argument));
    }
    return true;
}

bool run_op(Workbench *workbench) { return with_job(workbench, run_job); }
