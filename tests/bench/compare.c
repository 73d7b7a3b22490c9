/* Holds our results to a peer's. Reading whole gibibytes would take longer than all the timing. */
#include "bench.h"

#include <math.h>
#include <stdlib.h>

enum { STRETCH = 1 << 16, MOST_STRETCHES = 257 };

static int read_outputs(const Bench *bench, bool theirs, size_t offset, size_t bytes, void *to) {
    if (theirs) return bench->peer->copy(to, bench->task.outputs + offset, bytes);
    return clEnqueueReadBuffer(kspec_context_queue(bench->context), bench->memory[OUTPUTS].memory,
                               CL_TRUE, offset, bytes, to, 0, NULL, NULL);
}

static int take_sample(const Bench *bench, bool theirs, const Job *job, Sample *sample) {
    int status = 0;
    for (int i = 0; i < MOST_ARRAYS && job->outputs[i].rows; i++) {
        const Place place = job->outputs[i];
        const size_t in_row = (place.length + STRETCH - 1) / STRETCH, all = in_row * place.rows,
                     count = all < MOST_STRETCHES ? all : MOST_STRETCHES;
        char *bytes = sample->bytes[i] = allocate(count * STRETCH);
        for (size_t k = 0; !status && k < count; k++) {
            const size_t which = k ? k * (all - 1) / (count - 1) : 0,
                         skip = which % in_row * STRETCH,
                         size = place.length - skip < STRETCH ? place.length - skip : STRETCH;
            status = read_outputs(bench, theirs, place.offset + which / in_row * place.pitch + skip,
                                  size, bytes + sample->sizes[i]);
            sample->sizes[i] += size;
        }
    }
    return status;
}

static size_t output_bytes(const Launch *launch) {
    const Place last = launch->job.outputs[launch->output_count - 1];
    return last.offset + last.pitch * last.rows;
}

/* Resetting keeps an earlier result from passing for this one. */
int sample_ours(Bench *bench, const Launch *launch, Sample *sample) {
    cl_command_queue queue = kspec_context_queue(bench->context);
    cl_mem inputs = bench->memory[INPUTS].memory, outputs = bench->memory[OUTPUTS].memory;
    const size_t bytes = (output_bytes(launch) + 15) / 16 * 16;
    check_opencl(
        launch->in_place
            ? clEnqueueCopyBuffer(queue, inputs, outputs, 0, 0, bytes, 0, NULL, NULL)
            : clEnqueueFillBuffer(queue, outputs, (char[16]){0}, 16, 0, bytes, 0, NULL, NULL));
    const kspec_status status = start(launch);
    if (!status) check_opencl(take_sample(bench, false, &launch->job, sample));
    return (int)status;
}

int sample_theirs(Bench *bench, const Library *library, const Launch *launch, Sample *sample) {
    const Peer *peer = bench->peer;
    Task *task = &bench->task;
    task->job = launch->job;
    int status = launch->in_place ? peer->copy(task->outputs, task->inputs, output_bytes(launch))
                                  : peer->clear(task->outputs, output_bytes(launch));
    task->is_first = true;
    if (!status) status = library->call(task);
    task->is_first = false;
    const int finished = peer->finish();
    return status ? status : finished ? finished : take_sample(bench, true, &task->job, sample);
}

void free_sample(Sample *sample) {
    for (int i = 0; i < MOST_ARRAYS; i++) free(sample->bytes[i]);
    *sample = (Sample){0};
}

static double floats_difference(const float *ours, const float *theirs, size_t count) {
    double worst = 0;
    for (size_t i = 0; i < count; i++) {
        if (ours[i] == theirs[i] || (isnan(ours[i]) && isnan(theirs[i]))) continue;
        const double gap = fabs((double)ours[i] - theirs[i]) / (1 + fabs((double)theirs[i]));
        worst = isnan(gap) ? INFINITY : gap > worst ? gap : worst;
    }
    return worst;
}

static uint64_t integer_at(const void *array, size_t size, size_t index) {
    return size == 1   ? ((const uint8_t *)array)[index]
           : size == 2 ? ((const uint16_t *)array)[index]
           : size == 4 ? ((const uint32_t *)array)[index]
                       : ((const uint64_t *)array)[index];
}

static double integers_difference(const void *ours, const void *theirs, size_t size, size_t count) {
    double gaps = 0, total = 0;
    for (size_t i = 0; i < count; i++) {
        const uint64_t left = integer_at(ours, size, i), right = integer_at(theirs, size, i);
        gaps += (double)(left > right ? left - right : right - left);
        total += size == 1 ? 1 : (double)right;
    }
    return gaps == 0 ? 0 : gaps / total;
}

double difference(const Launch *launch, const Sample *ours, const Sample *theirs) {
    double worst = 0;
    for (int i = 0; i < launch->output_count && theirs->bytes[i]; i++) {
        const size_t size = lane_size(launch->output_types[i]), count = ours->sizes[i] / size;
        const double gap = launch->output_types[i].scalar == KSPEC_F32
                               ? floats_difference(ours->bytes[i], theirs->bytes[i], count)
                               : integers_difference(ours->bytes[i], theirs->bytes[i], size, count);
        if (gap > worst) worst = gap;
    }
    return worst;
}
