// The host's memory, and plain loops for the ceilings and for what OpenCV lacks.
#include "peer.h"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <opencv2/core.hpp>

namespace {

int open_peer(Task *task, size_t bytes) {
    task->scratch_bytes = bytes / 2;
    task->inputs = static_cast<unsigned char *>(cv::fastMalloc(2 * bytes + task->scratch_bytes));
    task->outputs = task->inputs + bytes;
    task->scratch = task->outputs + bytes;
    return 0;
}

int copy(void *to, const void *from, size_t bytes) {
    std::memcpy(to, from, bytes);
    return 0;
}

int clear(void *memory, size_t bytes) {
    std::memset(memory, 0, bytes);
    return 0;
}

int finish() { return 0; }

// Counting is the cheapest of OpenCV's vectorized ways to read.
void stream_on_all_threads(const Task &task, int length) {
    const cv::Mat from(1, length, CV_32S, input(task)), to(1, length, CV_32S, output(task));
    const auto stream = [&](const cv::Range &part) {
        if (task.job.work == COPY_CEILING) from.colRange(part).copyTo(to.colRange(part));
        else cv::countNonZero(from.colRange(part));
    };
    cv::parallel_for_({0, length}, stream, cv::getNumThreads());
}

void sort_rows(const Task &task, size_t rows, size_t columns) {
    float *row = output<float>(task);
    std::copy_n(input<float>(task), rows * columns, row);
    for (size_t k = 0; k < rows; k++, row += columns) std::sort(row, row + columns);
}

void scan_by_key(const unsigned *words, unsigned *sums, unsigned length) {
    for (unsigned k = 0, sum = 0; k < length; k++)
        sums[k] = sum = (k && KeyOf{}(k) == KeyOf{}(k - 1) ? sum : 0) + words[k];
}

void sum_ragged_rows(const Task &task) {
    const RowStart start = row_starts(task.job);
    const float *floats = input<float>(task);
    for (int row = 0; row < task.job.count; row++)
        output<float>(task)[row] =
            std::accumulate(floats + start(row), floats + start(row + 1), 0.0F);
}

int call_loop(Task *task) {
    const size_t length = task->job.rows * task->job.columns;
    const auto threshold = static_cast<float>(task->job.values[0]);
    const unsigned *words = input<unsigned>(*task);
    const float *floats = input<float>(*task);
    float *kept = output<float>(*task);
    switch (task->job.work) {
    case READ_CEILING:
    case COPY_CEILING: stream_on_all_threads(*task, static_cast<int>(length)); return 0;
    case PREFIX_SUM: std::partial_sum(words, words + length, output<unsigned>(*task)); return 0;
    case COMPACT:
        *output<size_t>(*task, 1) =
            std::copy_if(floats, floats + length, kept, [=](float v) { return v > threshold; }) -
            kept;
        return 0;
    case SORT_FLOATS: sort_rows(*task, 1, length); return 0;
    case SORT_ROWS: sort_rows(*task, task->job.rows, task->job.columns); return 0;
    case TOP:
        std::partial_sort_copy(floats, floats + length, kept, kept + 100, std::greater<>());
        return 0;
    case KEYED_SCAN:
        scan_by_key(words, output<unsigned>(*task), static_cast<unsigned>(length));
        return 0;
    case RAGGED_SUMS: sum_ragged_rows(*task); return 0;
    default: return NOT_OFFERED;
    }
}

} // namespace

const Peer *cpu_peer(void) {
    static const Library libraries[] = {
        {"OpenCV", call_opencv, false}, {"a loop", call_loop, true}, {}};
    static const Peer peer = {open_peer, copy, clear, finish, libraries};
    return &peer;
}
