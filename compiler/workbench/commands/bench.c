/* kspec bench */
#include "ir/node.h"
#include "workbench/commands/commands.h"
#include "workbench/job.h"

#include <math.h>
#include <stdio.h>

typedef struct Traffic {
    bool reads[MAX_PARAMETERS], writes[MAX_PARAMETERS]; /* by array index */
} Traffic;

static void note_read(Visitor *visitor, Expression *node) {
    Traffic *traffic = visitor->context;
    /* What a point reads back of an output is mostly still in a cache. */
    if (node->kind == EXPRESSION_OWNED && node->array->role != ROLE_INOUT) return;
    if (node->array && is_of_op(node->array)) traffic->reads[node->array->index] = true;
}

static void note_feed(Visitor *visitor, Statement *statement) {
    Traffic *traffic = visitor->context;
    if (statement->kind == STATEMENT_ASSIGN && assigned_place(statement)->kind == EXPRESSION_OWNED)
        traffic->writes[assigned_place(statement)->array->index] = true;
    if (statement->kind == STATEMENT_FEED && statement->array->reducer != REDUCER_LIST)
        traffic->writes[statement->array->index] = true;
}

/* Every array that the pass reads or writes counts once for each. A list, whose length depends on
 * the data, does not count. An extern op has no pass, and is taken at its word. */
static double bytes_moved(const Job *job, const Pass *pass) {
    const Op *op = job->compiled->op;
    Traffic traffic = {0};
    if (pass)
        visit_block(
            &(Visitor){.statement = note_feed, .expression = note_read, .context = &traffic},
            pass->body);
    for (int i = 0; pass && i < pass->streams.count; i++) {
        const Stream *stream = pass->streams.items[i];
        traffic.reads[stream->array->index] |= stream->loaded;
        traffic.writes[stream->array->index] |= stream->stored;
    }
    double bytes = 0;
    const kspec_array *view = job->views;
    for (int i = 0; i < op->arrays.count; i++, view++) {
        while (job->compiled->descriptor.parameters[view - job->views].role == KSPEC_SCALAR) view++;
        Role role = op->arrays.items[i]->role;
        int times = !pass ? (role != ROLE_LOCAL) + (role == ROLE_INOUT)
                          : traffic.reads[i] + traffic.writes[i];
        HostArray array = array_of_view(view);
        bytes += times * (double)byte_count(&array);
    }
    return bytes;
}

/* The first launch builds the kernels, and is not timed. */
static bool warm_up(Job *job, double *seconds) {
    return assume_arguments(job) && upload_arguments(job, true) &&
           succeeded(job->workbench, launch_job(job, job->compiled, seconds));
}

/* The best that copying or reading reaches, on arrays far larger than any cache. */
static bool measure_bandwidth(const Workbench *outer, double *bandwidth) {
    static const char spec[] =
        "module probe; op memory(in a: u32[n], out b: u32[n], out total: sum u32) {"
        "each i < n { b[i] = a[i]; } each i < n { total <- a[i]; } }";
    const kspec_device_info *device = kspec_context_device(outer->context);
    double bytes = fmin(
               fmin(device->shares_host_memory ? 1 << 28 : 1 << 30, (double)device->largest_buffer),
               (double)device->global_memory / 8),
           seconds[3];
    Workbench workbench = {
        .arena = outer->arena, .options.spec = "probe", .context = outer->context};
    Compiled *compiled = compile_text(&workbench, spec, "memory");
    if (!compiled) return false;
    Job *job = new_job(&workbench, compiled);
    bool measured = apply_setting(job, (Setting){"n", format(outer->arena, "%.0f", bytes / 4)}) &&
                    apply_setting(job, (Setting){"a", "zeros"}) && warm_up(job, seconds);
    for (int round = 0; measured && round < 5; round++) {
        measured = succeeded(&workbench, time_job(job, compiled, 0.05, seconds, NULL));
        *bandwidth = fmax(*bandwidth, fmax(2 * bytes / seconds[1], bytes / seconds[2]));
    }
    free_job(job);
    return measured;
}

typedef struct Report {
    const Job *job;
    double *seconds, *bytes; /* of the whole op, then of each pass */
    double bandwidth;
    int launches;
} Report;

static double speed_of(const Report *report, int part) {
    return report->seconds[part] > 0 ? report->bytes[part] / report->seconds[part] : 0;
}

static void print_row(const Report *report, int part, const char *label) {
    Arena *arena = report->job->workbench->arena;
    printf("%-20s %11s %11s %9.1f %13.0f%%\n", label, seconds_text(arena, report->seconds[part]),
           bytes_text(arena, report->bytes[part]), speed_of(report, part) / 1e9,
           100 * speed_of(report, part) / report->bandwidth);
}

static void print_table(const Report *report) {
    const Op *op = report->job->compiled->op;
    const Plan *plan = report->job->compiled->plan;
    double fastest = speed_of(report, 0);
    print_heading(report->job);
    printf("\n%-20s %11s %11s %9s %14s\n", "", "time", "moved", "GB/s", "of bandwidth");
    for (int i = 1; i <= op->passes.count; i++) {
        print_row(report, i,
                  format(report->job->workbench->arena, "pass %d, %s", i,
                         line_text(report->job->workbench->arena, op->passes.items[i - 1]->span,
                                   op->span.source)));
        fastest = fmax(fastest, speed_of(report, i));
    }
    if (op->passes.count != 1) print_row(report, 0, "whole op");
    printf("\nMedian device time of %d launch%s. Measured bandwidth: %.1f GB/s.\n",
           report->launches, report->launches == 1 ? "" : "es", report->bandwidth / 1e9);
    for (int i = 0; i < plan->kernels.count; i++)
        if (plan->kernels.items[i]->kernel->pass->origins.count > 1)
            printf("Where %s run in one kernel, they share its time evenly.\n",
                   passes_text(report->job->workbench->arena, plan->kernels.items[i]->kernel));
    if (op->controls.count)
        puts("In a loop, a pass has the time of all its turns, and the bytes of one.");
    if (fastest > 1.1 * report->bandwidth)
        puts("More than 100% means that arrays stay in a cache, or that only parts of them are "
             "read.");
}

static void print_json_string(const char *text) {
    putchar('"');
    for (; *text; text++)
        printf((unsigned char)*text < ' ' || *text == '"' || *text == '\\' ? "\\u%04x" : "%c",
               *text);
    putchar('"');
}

static void print_json_figures(const Report *report, int part) {
    printf("\"seconds\": %.6g, \"bytes\": %.0f, \"gb_per_second\": %.6g, \"bandwidth_share\": %.4g",
           report->seconds[part], report->bytes[part], speed_of(report, part) / 1e9,
           speed_of(report, part) / report->bandwidth);
}

static void print_json(const Report *report) {
    const Job *job = report->job;
    const Op *op = job->compiled->op;
    printf("{\n  \"op\": \"%s\",\n  \"device\": ", op->name);
    print_json_string(kspec_context_device(job->workbench->context)->name);
    printf(",\n  \"arguments\": ");
    print_json_string(arguments_text(job));
    printf(",\n  \"sizes\": {");
    for (int i = 0; i < op->sizes.count; i++)
        printf("%s\"%s\": %zu", i ? ", " : "", op->sizes.items[i]->name, job->sizes[i]);
    printf("},\n  \"launches\": %d,\n  \"bandwidth_gb_per_second\": %.6g,\n  ", report->launches,
           report->bandwidth / 1e9);
    print_json_figures(report, 0);
    printf(",\n  \"passes\": [");
    for (int i = 1; i <= op->passes.count; i++) {
        printf("%s\n    {\"line\": %d, ", i > 1 ? "," : "",
               span_line(op->passes.items[i - 1]->span));
        print_json_figures(report, i);
        putchar('}');
    }
    puts("\n  ]\n}");
}

static bool bench_job(Job *job) {
    Workbench *workbench = job->workbench;
    const Op *op = job->compiled->op;
    Report report = {.job = job,
                     .seconds = NEW_ARRAY(workbench->arena, double, op->passes.count + 1),
                     .bytes = NEW_ARRAY(workbench->arena, double, op->passes.count + 1)};
    double budget = workbench->options.seconds > 0 ? workbench->options.seconds : 1;
    if (!warm_up(job, report.seconds) ||
        !succeeded(workbench,
                   time_job(job, job->compiled, budget, report.seconds, &report.launches)))
        return false;
    free_job(job);
    if (!measure_bandwidth(workbench, &report.bandwidth))
        return complain(workbench, RESULT_FAULT, "cannot measure the device's bandwidth");
    if (op->kernel_source) report.bytes[0] = bytes_moved(job, NULL);
    for (int i = 1; i <= op->passes.count; i++)
        report.bytes[0] += report.bytes[i] = bytes_moved(job, op->passes.items[i - 1]);
    (workbench->options.json ? print_json : print_table)(&report);
    return true;
}

bool bench_op(Workbench *workbench) { return with_job(workbench, bench_job); }
