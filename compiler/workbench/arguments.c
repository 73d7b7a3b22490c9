/* Gives each `name=value` to the size or parameter of that name. */
#include "ir/node.h"
#include "workbench/files/convert.h"
#include "workbench/job.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *parameter_name(Parameter parameter) {
    return parameter.array ? parameter.array->name : parameter.scalar->name;
}

static int find_parameter(const Op *op, const char *name) {
    int index = op->parameters.count - 1;
    while (index >= 0 && !equal(parameter_name(op->parameters.items[index]), name)) index--;
    return index;
}

static int find_size(const Op *op, const char *name) {
    int index = op->sizes.count - 1;
    while (index >= 0 && !equal(op->sizes.items[index]->name, name)) index--;
    return index;
}

bool has_name(const Op *op, const char *name) {
    return find_parameter(op, name) >= 0 || find_size(op, name) >= 0;
}

Job *new_job(Workbench *workbench, Compiled *compiled) {
    const Op *op = compiled->op;
    Job *job = NEW(workbench->arena, Job);
    *job = (Job){.workbench = workbench, .compiled = compiled, .count = op->parameters.count};
    for (int i = 0; i < job->count; i++)
        job->arguments[i] = (Argument){.name = parameter_name(op->parameters.items[i]),
                                       .array = op->parameters.items[i].array,
                                       .values.type = compiled->descriptor.parameters[i].type};
    return job;
}

/* How many numbers the text lists, separated by commas; 0 if it is anything else. */
static size_t count_numbers(const char *text) {
    for (size_t count = 1;; count++) {
        char *end = NULL;
        strtold(text, &end);
        if (end == text || (*end && *end != ',')) return 0;
        if (!*end) return count;
        text = end + 1;
    }
}

/* A single number fills every lane. */
static bool read_numbers(Job *job, Setting setting, HostArray *values) {
    Arena *arena = job->workbench->arena;
    const char *text = setting.value;
    allocate_lanes(arena, values);
    for (size_t i = 0; i < lane_count(values); i++) {
        char *end = NULL;
        if (!put_digits(values, i, text, &end))
            return complain(job->workbench, RESULT_MISUSE, "'%s' is of %s, which cannot hold %.*s",
                            setting.name, element_text(arena, values->type), (int)(end - text),
                            text);
        if (*end) text = end + 1;
    }
    return true;
}

static bool set_size(Job *job, int index, size_t value, const char *origin) {
    if (job->size_origins[index] && job->sizes[index] != value)
        return complain(job->workbench, RESULT_MISUSE, "the size %s is %zu in %s, but %zu in %s",
                        job->compiled->op->sizes.items[index]->name, job->sizes[index],
                        job->size_origins[index], value, origin);
    job->sizes[index] = value;
    job->size_origins[index] = origin;
    return true;
}

static bool read_size(Job *job, int index, Setting setting) {
    Lane value = count_numbers(setting.value) == 1 ? strtold(setting.value, NULL) : -1;
    if (value >= 0 && value <= ldexp(1, SIZE_BITS) && value == floorl(value))
        return set_size(job, index, (size_t)value, "the command line");
    return complain(job->workbench, RESULT_MISUSE,
                    "the size %s must be a whole number from 0 to 2^%d, not '%s'", setting.name,
                    SIZE_BITS, setting.value);
}

static bool read_element(Job *job, Argument *argument, Setting setting) {
    size_t count = count_numbers(setting.value), lanes = argument->values.type.lanes;
    if (count == 1 || count == lanes) return read_numbers(job, setting, &argument->values);
    return complain(job->workbench, RESULT_MISUSE, "'%s' is of %s, so give it %s, not '%s'",
                    setting.name, element_text(job->workbench->arena, argument->values.type),
                    lanes == 1
                        ? "a number"
                        : format(job->workbench->arena, "one number, or %zu with commas", lanes),
                    setting.value);
}

static bool read_list(Job *job, Argument *argument, Setting setting) {
    HostArray *values = &argument->values;
    size_t count = count_numbers(setting.value);
    if (!values->type.rank) return read_element(job, argument, setting);
    if (values->type.rank > 1)
        return complain(job->workbench, RESULT_MISUSE,
                        "'%s' has %d axes, so give it a file, zeros or random", setting.name,
                        values->type.rank);
    if (count % values->type.lanes)
        return complain(job->workbench, RESULT_MISUSE,
                        "'%s' needs %d numbers for each element, but was given %zu", setting.name,
                        values->type.lanes, count);
    values->shape[0] = count / values->type.lanes;
    return read_numbers(job, setting, values);
}

/* 0 if nothing has fixed it yet. */
static size_t known_extent(const Job *job, const Expression *extent) {
    if (is_constant(extent)) return (size_t)integer_value(extent);
    int size = extent->variable ? find_size(job->compiled->op, extent->variable->name) : -1;
    return size < 0 ? 0 : job->sizes[size];
}

static bool read_file(Job *job, Argument *argument) {
    Workbench *workbench = job->workbench;
    Reading reading = {.arena = workbench->arena,
                       .scalar = argument->values.type.scalar,
                       .most_bytes =
                           (size_t)kspec_context_device(workbench->context)->largest_buffer};
    const char *problem = read_array_file(&reading, argument->input);
    if (problem)
        return complain(
            workbench, RESULT_MISUSE, "cannot read '%s' for '%s': %s%s", argument->input,
            argument->name, problem,
            is_result(argument)
                ? "\n  an inout array takes its first value as the start (a file, zeros or "
                  "random), and a second as the file to write"
                : "");
    if (reading.skipped_rows) /* a first value that is missing or mistyped looks like a heading */
        fprintf(stderr, "kspec: note: '%s' is read from row %zu, where its numbers start\n",
                argument->input, reading.skipped_rows + 1);
    for (int axis = 0; axis < argument->array->rank; axis++)
        argument->values.shape[axis] = known_extent(job, argument->array->extents[axis]);
    problem = convert_input(&reading, argument->array, &argument->values);
    return !problem || complain(workbench, RESULT_MISUSE, "cannot use '%s' for '%s': %s",
                                argument->input, argument->name, problem);
}

static bool read_input(Job *job, Argument *argument, Setting setting) {
    const Array *array = argument->array;
    if (is_one_of(setting.value, "zeros random")) return true;
    if (!(count_numbers(setting.value) ? read_list(job, argument, setting)
                                       : read_file(job, argument)))
        return false;
    for (int axis = 0; axis < array->rank; axis++) {
        int64_t excess = 0;
        const Variable *size = size_in(array->extents[axis], &excess);
        if (size && argument->values.shape[axis] >= (size_t)excess &&
            !set_size(job, find_size(job->compiled->op, size->name),
                      argument->values.shape[axis] - (size_t)excess,
                      format(job->workbench->arena, "'%s'", argument->name)))
            return false;
    }
    return true;
}

bool apply_setting(Job *job, Setting setting) {
    const Op *op = job->compiled->op;
    int size = find_size(op, setting.name), index = find_parameter(op, setting.name);
    if (size >= 0) return read_size(job, size, setting);
    if (index < 0)
        return complain(job->workbench, RESULT_MISUSE, "'%s' is no parameter or size of %s",
                        setting.name, signature_text(job->workbench->arena, op));
    Argument *argument = &job->arguments[index];
    if (!argument->input && (!argument->array || is_read(argument))) {
        argument->input = setting.value;
        return argument->array ? read_input(job, argument, setting)
                               : read_element(job, argument, setting);
    }
    if (!is_result(argument) || argument->output)
        return complain(job->workbench, RESULT_MISUSE, "'%s' %s", setting.name,
                        argument->input || argument->output
                            ? "is given too often"
                            : "is local memory, and takes no value");
    argument->output = setting.value;
    return true;
}

bool with_job(Workbench *workbench, bool (*use)(Job *job)) {
    const Options *options = &workbench->options;
    const Op *op = choose_op(workbench);
    if (!op) return false;
    if (!op->kernel_source && (options->launch.global[0] || options->launch.local[0]))
        return complain(
            workbench, RESULT_MISUSE,
            "--global and --local are for extern ops; the layout of '%s' is in its spec", op->name);
    if (op->kernel_source && options->takes_global && !options->launch.global[0])
        return complain(workbench, RESULT_MISUSE,
                        "'%s' is an extern op, so give its global size, as in --global 640,480",
                        op->name);
    Job *job = new_job(workbench, compile_op(workbench->arena, workbench->module, op));
    for (int i = 0; i < options->settings.count; i++)
        if (!apply_setting(job, options->settings.items[i])) return false;
    bool used = use(job);
    free_job(job);
    return used;
}
