/* Completes a job's sizes and scalars, and asks the runtime for the shapes that follow. */
#include "ir/node.h"
#include "workbench/job.h"

#include <stdio.h>
#include <string.h>

static const char assumed[] = "an assumption";

static kspec_status ask_for_shapes(Job *job) {
    const void *scalars[MAX_PARAMETERS] = {0};
    for (int i = 0; i < job->count; i++) scalars[i] = job->arguments[i].values.data;
    return kspec_find_shapes(&job->compiled->descriptor, scalars, job->sizes, job->views);
}

/* Each array is also kept on the host, which on some devices is the same memory. */
static bool check_memory(Job *job) {
    Workbench *workbench = job->workbench;
    const kspec_device_info *device = kspec_context_device(workbench->context);
    double bytes = 0;
    for (int i = 0; i < job->count; i++)
        bytes +=
            (double)byte_count(&job->arguments[i].values) * (device->shares_host_memory ? 2 : 1);
    return bytes <= (double)device->global_memory ||
           complain(workbench, RESULT_MISUSE,
                    "the arrays are too large: together they take %s, and the device has %s",
                    bytes_text(workbench->arena, bytes),
                    bytes_text(workbench->arena, (double)device->global_memory));
}

static bool take_shapes(Job *job) {
    Workbench *workbench = job->workbench;
    Arena *arena = workbench->arena;
    const kspec_device_info *device = kspec_context_device(workbench->context);
    if (!succeeded(workbench, ask_for_shapes(job))) return false;
    for (int i = 0; i < job->count; i++) {
        Argument *argument = &job->arguments[i];
        if (!argument->array) continue;
        HostArray needed = array_of_view(&job->views[i]);
        if (byte_count(&needed) > device->largest_buffer)
            return complain(workbench, RESULT_MISUSE,
                            "'%s' is too large: %s takes %s, and the device's largest buffer is %s",
                            argument->name, array_type_text(arena, &needed),
                            bytes_text(arena, (double)byte_count(&needed)),
                            bytes_text(arena, (double)device->largest_buffer));
        if (!argument->values.data) argument->values = needed;
        if (memcmp(argument->values.shape, needed.shape, needed.type.rank * sizeof *needed.shape) !=
            0)
            return complain(workbench, RESULT_MISUSE, "'%s' must be %s, but '%s' gives %s",
                            argument->name, array_type_text(arena, &needed), argument->input,
                            array_type_text(arena, &argument->values));
    }
    return check_memory(job);
}

static bool starts_at_zero(const Array *array) {
    return array->role == ROLE_INOUT &&
           (array->reducer == REDUCER_HISTOGRAM || (array->reducer && array->combine == OP_ADD));
}

/* A size that a missing input would fix is not asked for as well. */
static bool awaits_input(const Job *job, const Variable *size) {
    for (int i = 0; i < job->count; i++) {
        const Argument *argument = &job->arguments[i];
        if (!is_read(argument) || argument->input || starts_at_zero(argument->array)) continue;
        for (int axis = 0; axis < argument->array->rank; axis++)
            if (size_in(argument->array->extents[axis], &(int64_t){0}) == size) return true;
    }
    return false;
}

bool require_arguments(Job *job) {
    Arena *arena = job->workbench->arena;
    const Op *op = job->compiled->op;
    Strings missing = {0};
    for (int i = 0; i < job->count; i++) {
        const Argument *argument = &job->arguments[i];
        if (!argument->input &&
            (!argument->array || (is_read(argument) && !starts_at_zero(argument->array))))
            APPEND(arena, missing,
                   format(arena, "%s=%s", argument->name, argument->array ? "FILE" : "NUMBER"));
    }
    for (int i = 0; i < op->sizes.count; i++)
        if (!job->size_origins[i] && !awaits_input(job, op->sizes.items[i]))
            APPEND(arena, missing, format(arena, "%s=SIZE", op->sizes.items[i]->name));
    if (!missing.count) return take_shapes(job);
    return complain(job->workbench, RESULT_MISUSE, "give %s for %s", join(arena, missing, " "),
                    signature_text(arena, op));
}

static bool has_open_loops(const Op *op) {
    for (int i = 0; i < op->passes.count; i++)
        if (op->passes.items[i]->measure.has_open_loops) return true;
    return false;
}

/* Enough to fill a device, unless loops multiply the work. Bins and the like stay few. */
static size_t assumed_size(const Op *op, const Variable *size) {
    static const size_t sides[2][MAX_RANK] = {{1 << 24, 4096, 256, 64}, {1 << 14, 512, 64, 16}};
    int rank = 0;
    for (int i = 0; i < op->arrays.count; i++) {
        const Array *array = op->arrays.items[i];
        bool is_table =
            array->reducer && (array->reducer < REDUCER_SCAN || array->reducer == REDUCER_SORTED);
        for (int axis = 0; axis < array->rank; axis++)
            if (size_in(array->extents[axis], &(int64_t){0}) == size && !is_table &&
                array->rank > rank)
                rank = array->rank;
    }
    for (int i = 0; i < op->passes.count; i++) {
        const Pass *pass = op->passes.items[i];
        for (int axis = 0; rank && axis < pass->rank; axis++)
            if (pass->bounds[axis]->variable == size && pass->rank > rank) rank = pass->rank;
    }
    return rank ? sides[has_open_loops(op)][rank - 1] : 256;
}

static void assume_scalars(Job *job, int first, int step) {
    for (int i = 0, value = first; i < job->count; i++) {
        Argument *argument = &job->arguments[i];
        if (argument->array || argument->input) continue;
        argument->is_assumed = true;
        allocate_lanes(job->workbench->arena, &argument->values);
        for (int lane = 0; lane < argument->values.type.lanes; lane++)
            put_lane(&argument->values, lane, value);
        value += step;
    }
}

bool assume_arguments(Job *job) {
    const Op *op = job->compiled->op;
    for (int i = 0; i < op->sizes.count; i++) {
        if (job->size_origins[i]) continue;
        job->sizes[i] = assumed_size(op, op->sizes.items[i]);
        job->size_origins[i] = assumed;
    }
    for (int i = 0; i < job->count; i++)
        if (is_read(&job->arguments[i]) && !job->arguments[i].input)
            job->arguments[i].input = "random";
    /* Ones suit most scalars, but a range needs its ends apart. */
    assume_scalars(job, 1, 0);
    if (ask_for_shapes(job)) assume_scalars(job, 0, 1);
    if (ask_for_shapes(job)) assume_scalars(job, 1, 1);
    return take_shapes(job);
}

const char *arguments_text(const Job *job) {
    Arena *arena = job->workbench->arena;
    const Op *op = job->compiled->op;
    Strings given = {0}, made_up = {0};
    APPEND(arena, given, op->name);
    for (int i = 0; i < op->sizes.count; i++) {
        Strings *list = job->size_origins[i] == assumed ? &made_up : &given;
        APPEND(arena, *list, format(arena, "%s=%zu", op->sizes.items[i]->name, job->sizes[i]));
    }
    for (int i = 0; i < job->count; i++) {
        const Argument *argument = &job->arguments[i];
        if (argument->is_assumed)
            APPEND(arena, made_up,
                   format(arena, "%s=%s", argument->name,
                          lane_text(argument->values.type, get_lane(&argument->values, 0)).text));
        else if (argument->input)
            APPEND(arena, given, format(arena, "%s=%s", argument->name, argument->input));
    }
    if (made_up.count)
        APPEND(arena, given, format(arena, "(assuming %s)", join(arena, made_up, " ")));
    return join(arena, given, " ");
}

void print_heading(const Job *job) {
    const kspec_context *context = job->workbench->context;
    printf("%s\non %s, with the kernels for %s\n", arguments_text(job),
           kspec_context_device(context)->name, family_of(context) == FAMILY_CPU ? "CPUs" : "GPUs");
}
