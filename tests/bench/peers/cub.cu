// CUB.
#include "peer.h"

#include <cub/cub.cuh>
#include <thrust/execution_policy.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/sequence.h>

namespace {

struct Product {
    __device__ float operator()(float a, float b) const { return a * b; }
};
struct Cubic {
    float offset;
    __device__ float operator()(float p) const { return __fadd_rn(p * p * p / 4, offset); }
};
struct Above {
    float threshold;
    __device__ bool operator()(float value) const { return value > threshold; }
};

auto starts_of(const Job &job) {
    return thrust::make_transform_iterator(thrust::make_counting_iterator(0), row_starts(job));
}

template <int Channels, int Active> cudaError_t count_channels(const Task &task, int pixels) {
    cuda::std::array<unsigned *, Active> counts;
    cuda::std::array<int, Active> levels, low, high;
    for (int k = 0; k < Active; k++) {
        counts[k] = output<unsigned>(task) + 256 * k;
        levels[k] = 257, low[k] = 0, high[k] = 256;
    }
    size_t room = task.scratch_bytes;
    return cub::DeviceHistogram::MultiHistogramEven<Channels, Active>(
        task.scratch, room, input(task), counts, levels, low, high, pixels);
}

// CUB gives each row one block, so it is no fair peer for very few rows or very short ones.
int sum_rows(const Task &task) {
    const int rows = static_cast<int>(task.job.rows), columns = static_cast<int>(task.job.columns);
    if (rows < 1024 || columns < 1024) return NOT_OFFERED;
    const auto starts = starts_of(task.job);
    size_t room = task.scratch_bytes;
    return cub::DeviceSegmentedReduce::Sum(task.scratch, room, input<float>(task),
                                           output<float>(task), rows, starts, starts + 1);
}

// What a sort starts from lies at the end of the scratch memory.
template <typename Element> Element *take_scratch(const Task &task, size_t &room, int count) {
    room -= (sizeof(Element) * count + 255) / 256 * 256;
    return reinterpret_cast<Element *>(task.scratch + room);
}

int sort_places(const Task &task, int count) {
    size_t room = task.scratch_bytes;
    auto *places = take_scratch<unsigned>(task, room, count);
    if (task.is_first) thrust::sequence(thrust::device, places, places + count);
    return cub::DeviceRadixSort::SortPairs(task.scratch, room, input<float>(task),
                                           output<float>(task) + count, places,
                                           output<unsigned>(task), count);
}

// The host must learn the count between the two calls.
int sort_above(const Task &task, int count, float threshold) {
    size_t room = task.scratch_bytes;
    auto *kept = take_scratch<float>(task, room, count);
    long long found = 0;
    if (int status = cub::DeviceSelect::If(task.scratch, room, input<float>(task), kept,
                                           output<long long>(task, 1), count, Above{threshold}))
        return status;
    cudaMemcpy(&found, output<long long>(task, 1), sizeof found, cudaMemcpyDeviceToHost);
    return cub::DeviceRadixSort::SortKeys(task.scratch, room, kept, output<float>(task),
                                          static_cast<int>(found));
}

} // namespace

int call_cub(Task *given) {
    using Histogram = cub::DeviceHistogram;
    using Reduce = cub::DeviceReduce;
    const Task &task = *given;
    const Job &job = task.job;
    size_t room = task.scratch_bytes;
    void *scratch = task.scratch;
    const int count = static_cast<int>(job.rows * job.columns), levels = job.count + 1;
    auto *floats = input<float>(task), *reals = output<float>(task);
    auto *words = input<unsigned>(task), *counts = output<unsigned>(task);
    const auto low = static_cast<float>(job.values[0]), high = static_cast<float>(job.values[1]);
    switch (job.work) {
    case READ_CEILING: return Reduce::Sum(scratch, room, words, counts, count);
    case COPY_CEILING:
        return cudaMemcpyAsync(counts, words, sizeof *words * count, cudaMemcpyDeviceToDevice);
    case GRAY:
        return Histogram::HistogramEven(scratch, room, input(task), counts, 257, 0, 256, count);
    case RGBA: return count_channels<4, 4>(task, count);
    case RGB_OF_RGBA: return count_channels<4, 3>(task, count);
    case PACKED_RGB: return count_channels<3, 3>(task, count);
    case FLOAT_BINS:
        return Histogram::HistogramEven(scratch, room, floats, counts, levels, low, high, count);
    case SHORT_BINS:
        return Histogram::HistogramEven(scratch, room, input<unsigned short>(task), counts, levels,
                                        0, 65536, count);
    case MULTIPLY:
        return cub::DeviceTransform::Transform(cuda::std::make_tuple(floats, input<float>(task, 1)),
                                               reals, count, Product{});
    case CUBIC: return cub::DeviceTransform::Transform(reals, reals, count, Cubic{low});
    case SUM: return Reduce::Sum(scratch, room, floats, reals, count);
    case LARGEST: return Reduce::Max(scratch, room, floats, reals, count);
    case ARGMAX:
        return Reduce::ArgMax(scratch, room, floats, reals + 2, output<long long>(task), count);
    case SUMMARY:
        if (int status = Reduce::Sum(scratch, room, floats, reals, count)) return status;
        if (int status = Reduce::Min(scratch, room, floats, output<float>(task, 1), count))
            return status;
        if (int status = Reduce::Max(scratch, room, floats, output<float>(task, 2), count))
            return status;
        return Histogram::HistogramEven(scratch, room, floats, output<unsigned>(task, 3), levels,
                                        low, high, count);
    case PREFIX_SUM: return cub::DeviceScan::InclusiveSum(scratch, room, words, counts, count);
    case COMPACT:
        return cub::DeviceSelect::If(scratch, room, floats, reals, output<long long>(task, 1),
                                     count, Above{low});
    case ROW_SUMS: return sum_rows(task);
    case SORT_WORDS: return cub::DeviceRadixSort::SortKeys(scratch, room, words, counts, count);
    case SORT_FLOATS: return cub::DeviceRadixSort::SortKeys(scratch, room, floats, reals, count);
    case SORT_PLACES: return sort_places(task, count);
    case SORT_ABOVE: return sort_above(task, count, low);
    case SORT_ROWS:
        return cub::DeviceSegmentedSort::StableSortKeys(
            scratch, room, floats, reals, count, job.rows, starts_of(job), starts_of(job) + 1);
    case KEYED_SCAN:
        return cub::DeviceScan::InclusiveSumByKey(
            scratch, room,
            thrust::make_transform_iterator(thrust::make_counting_iterator(0U), KeyOf{}), words,
            counts, count);
    case RAGGED_SUMS:
        return cub::DeviceSegmentedReduce::Sum(scratch, room, floats, reals, job.count,
                                               starts_of(job), starts_of(job) + 1);
    default: return NOT_OFFERED;
    }
}
