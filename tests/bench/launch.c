/* Makes an op's arguments from its descriptor and a case. A typed launcher does no more than pass
 * such arguments to kspec_run. */
#include "bench.h"

/* Enough for the sub-buffers of extern ops. */
enum { ALIGNMENT = 4096 };

size_t lane_size(kspec_type type) {
    static const size_t sizes[] = {0, 1, 2, 4, 8, 1, 2, 4, 8, 4, 8, 2, 2};
    return sizes[type.scalar];
}

kspec_array view_of(const Bench *bench, int memory, kspec_type type, size_t offset,
                    const size_t *shape, const size_t *strides) {
    kspec_array view;
    check(kspec_array_wrap(bench->context, &view, type, bench->memory[memory].memory, offset, shape,
                           strides));
    return view;
}

static Job sized(const Bench *bench, const Case *test) {
    Job job = test->job;
    size_t points = bench->bytes / operation_of(job.work)->weight, power = 1;
    while (power * 2 <= points) power *= 2;
    if (!job.columns && job.rows) job.columns = power / job.rows;
    if (!job.columns)
        for (job.columns = 1; job.columns * job.columns < power;) job.columns *= 2;
    if (!job.rows) job.rows = points / job.columns / 2 * 2;
    if (test->rows != ALIGNED) job.rows--;
    job.columns -= test->rows == UNALIGNED_SLICE ? 2 : test->rows == ODD_WIDTH;
    return job;
}

static size_t extent_of(const Job *job, int extent) {
    const size_t points = job->rows * job->columns;
    switch (extent) {
    case H: return job->rows;
    case W: return job->columns;
    case POINTS: return points;
    case COUNT: return (size_t)job->count;
    case HALF_H: return job->rows / 2;
    case HALF_W: return job->columns / 2;
    case TWICE_H: return 2 * job->rows;
    case TWICE_W: return 2 * job->columns;
    case ROOM: return points / 2 + points / 256;
    default: return (size_t)extent;
    }
}

/* An unaligned slice starts one element into rows that are one longer. */
static Place place_array(const Job *job, kspec_type type, const int *extents, bool skewed,
                         size_t *end, size_t *shape, size_t *strides) {
    const size_t element = lane_size(type) * type.lanes,
                 skew = skewed && type.rank > 1 ? element : 0;
    Place place = {.offset = *end + skew, .pitch = element, .length = element, .rows = 1};
    for (int axis = type.rank - 1; axis >= 0; axis--) {
        shape[axis] = extent_of(job, extents[axis]);
        if (axis == type.rank - 1) {
            strides[axis] = element;
            place.length *= shape[axis];
            place.pitch = place.length + skew;
        } else {
            strides[axis] = place.pitch * place.rows;
            place.rows *= shape[axis];
        }
    }
    *end += (place.pitch * place.rows + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    return place;
}

static const double *put_scalar(void *to, kspec_type type, const double *values) {
    for (int lane = 0; lane < type.lanes; lane++) {
        if (type.scalar == KSPEC_F32) ((float *)to)[lane] = (float)values[lane];
        else if (type.scalar == KSPEC_F64) ((double *)to)[lane] = values[lane];
        else if (lane_size(type) == 1) ((uint8_t *)to)[lane] = (uint8_t)values[lane];
        else if (lane_size(type) == 2) ((uint16_t *)to)[lane] = (uint16_t)values[lane];
        else if (lane_size(type) == 4) ((uint32_t *)to)[lane] = (uint32_t)values[lane];
        else ((uint64_t *)to)[lane] = (uint64_t)values[lane];
    }
    return values + type.lanes;
}

void bind_arguments(const Bench *bench, Launch *launch, const Case *test, const char *op,
                    size_t ends[2]) {
    *launch = (Launch){
        .op = find_op(op), .options = {.build_only = bench->build_only}, .job = sized(bench, test)};
    Job *job = &launch->job;
    const double *values = job->values;
    for (int i = 0, inputs = 0; i < launch->op->parameter_count; i++) {
        const kspec_role role = launch->op->parameters[i].role;
        const kspec_type type = launch->op->parameters[i].type;
        if (role == KSPEC_SCALAR) {
            values = put_scalar(launch->scalars[i], type, values);
            launch->arguments[i] = launch->scalars[i];
        } else if (role != KSPEC_TEMP) {
            const int memory = role == KSPEC_IN ? INPUTS : OUTPUTS;
            size_t shape[3], strides[3];
            const Place place = place_array(
                job, type, operation_of(job->work)->shapes[inputs + launch->output_count],
                test->rows == UNALIGNED_SLICE, &ends[memory], shape, strides);
            launch->arrays[i] = view_of(bench, memory, type, place.offset, shape, strides);
            launch->arguments[i] = &launch->arrays[i];
            if (memory == INPUTS) job->inputs[inputs++] = place;
            else launch->output_types[launch->output_count] = type;
            if (memory == OUTPUTS) job->outputs[launch->output_count++] = place;
            *(memory == INPUTS ? &launch->read : &launch->written) +=
                (double)(place.length * place.rows);
            launch->in_place |= role == KSPEC_INOUT && type.rank > 0;
        }
    }
    if (launch->in_place) launch->read += launch->written;
    if (operation_of(job->work)->reads_twice) launch->read *= 2;
    launch->read *= 1 + operation_of(job->work)->more_sweeps;
    launch->written *= 1 + operation_of(job->work)->more_sweeps;
    if (launch->op->extern_kernel)
        launch->options = (kspec_launch){
            .global = {job->columns, job->rows}, .local = {32, 8}, .build_only = bench->build_only};
    /* This earns any specialized kernel before it is timed. The first launch reports a failure. */
    kspec_run(launch->op, KSPEC_LAUNCH(.build_only = 1), launch->arguments);
}

void free_arguments(Launch *launch) {
    for (size_t i = 0; i < LENGTH(launch->arrays); i++) kspec_array_free(&launch->arrays[i]);
}

kspec_status start(const Launch *launch) {
    return kspec_run(launch->op, &launch->options, launch->arguments);
}
