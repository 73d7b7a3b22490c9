// CUB, and NPP where it is installed.
#include "peer.h"

#include <cstdio>
#include <cstdlib>
#include <cub/cub.cuh>
#ifdef HAVE_NPP
#include <npp.h>
#endif

namespace {

constexpr size_t scratch_bytes = size_t{1} << 30;

struct State {
    size_t bytes;
    unsigned char *first, *second, *result;
    void *scratch;
#ifdef HAVE_NPP
    NppStreamContext npp;
#endif
};

void check(long status) {
    if (status == 0) return;
    std::fprintf(stderr, "bench: a CUDA library failed with status %ld\n", status);
    std::exit(1);
}

void *open(size_t bytes) {
    auto *state = new State{bytes};
    for (unsigned char **memory : {&state->first, &state->second, &state->result})
        check(cudaMalloc(memory, bytes));
    check(cudaMalloc(&state->scratch, scratch_bytes));
#ifdef HAVE_NPP
    cudaDeviceProp device;
    check(cudaGetDeviceProperties(&device, 0));
    state->npp.nMultiProcessorCount = device.multiProcessorCount;
    state->npp.nMaxThreadsPerMultiProcessor = device.maxThreadsPerMultiProcessor;
    state->npp.nMaxThreadsPerBlock = device.maxThreadsPerBlock;
    state->npp.nSharedMemPerBlock = device.sharedMemPerBlock;
    state->npp.nCudaDevAttrComputeCapabilityMajor = device.major;
    state->npp.nCudaDevAttrComputeCapabilityMinor = device.minor;
#endif
    return state;
}

void load(void *peer, const void *data) {
    auto *state = static_cast<State *>(peer);
    check(cudaMemcpy(state->first, data, state->bytes, cudaMemcpyHostToDevice));
    check(cudaMemcpy(state->second, state->first, state->bytes, cudaMemcpyDeviceToDevice));
}

struct Product {
    __device__ float operator()(float a, float b) const { return a * b; }
};
struct Cubic {
    __device__ float operator()(float p) const { return __fadd_rn(p * p * p / 4, 0.25f); }
};
struct Above {
    float threshold;
    __device__ bool operator()(float value) const { return value > threshold; }
};

template <int Channels, int Active> cudaError_t count_channels(State &state, int pixels) {
    cuda::std::array<unsigned *, Active> counts;
    cuda::std::array<int, Active> levels, low, high;
    for (int k = 0; k < Active; k++) {
        counts[k] = reinterpret_cast<unsigned *>(state.result) + 256 * k;
        levels[k] = 257, low[k] = 0, high[k] = 256;
    }
    size_t room = scratch_bytes;
    return cub::DeviceHistogram::MultiHistogramEven<Channels, Active>(
        state.scratch, room, state.first, counts, levels, low, high, pixels);
}

// Returns cudaErrorNotSupported for work that CUB has no call for.
cudaError_t call_cub(State &state, const Job &job) {
    size_t room = scratch_bytes;
    void *scratch = state.scratch;
    const int count = static_cast<int>(job.rows * job.columns);
    auto *floats = reinterpret_cast<float *>(state.first),
         *reals = reinterpret_cast<float *>(state.result);
    auto *words = reinterpret_cast<unsigned *>(state.first),
         *counts = reinterpret_cast<unsigned *>(state.result);
    const auto low = static_cast<float>(job.low), high = static_cast<float>(job.high);
    switch (job.work) {
    case READ_CEILING: return cub::DeviceReduce::Sum(scratch, room, words, counts, count);
    case COPY_CEILING:
        return cudaMemcpyAsync(state.result, state.first, state.bytes, cudaMemcpyDeviceToDevice);
    case GRAY:
        return cub::DeviceHistogram::HistogramEven(scratch, room, state.first, counts, 257, 0, 256,
                                                   count);
    case RGBA: return count_channels<4, 4>(state, count);
    case RGB_OF_RGBA: return count_channels<4, 3>(state, count);
    case PACKED_RGB: return count_channels<3, 3>(state, count);
    case FLOAT_BINS:
        return cub::DeviceHistogram::HistogramEven(scratch, room, floats, counts, job.bins + 1, low,
                                                   high, count);
    case SHORT_BINS:
        return cub::DeviceHistogram::HistogramEven(scratch, room,
                                                   reinterpret_cast<unsigned short *>(state.first),
                                                   counts, job.bins + 1, 0, 65536, count);
    case MULTIPLY:
        return cub::DeviceTransform::Transform(
            cuda::std::make_tuple(floats, reinterpret_cast<float *>(state.second)), reals, count,
            Product{});
    case CUBIC: return cub::DeviceTransform::Transform(reals, reals, count, Cubic{});
    case SUM: return cub::DeviceReduce::Sum(scratch, room, floats, reals, count);
    case LARGEST: return cub::DeviceReduce::Max(scratch, room, floats, reals, count);
    case ARGMAX:
        return cub::DeviceReduce::ArgMax(scratch, room, floats, reals + 2,
                                         reinterpret_cast<long long *>(state.result), count);
    case SUMMARY:
        check(cub::DeviceReduce::Sum(scratch, room, floats, reals, count));
        check(cub::DeviceReduce::Min(scratch, room, floats, reals + 1, count));
        check(cub::DeviceReduce::Max(scratch, room, floats, reals + 2, count));
        return cub::DeviceHistogram::HistogramEven(scratch, room, floats, counts + 3, job.bins + 1,
                                                   low, high, count);
    case PREFIX_SUM: return cub::DeviceScan::InclusiveSum(scratch, room, words, counts, count);
    case COMPACT:
        return cub::DeviceSelect::If(scratch, room, floats, reals + 64,
                                     reinterpret_cast<long long *>(state.result), count,
                                     Above{low});
    default: return cudaErrorNotSupported;
    }
}

#ifdef HAVE_NPP
NppStatus call_npp(State &state, const Job &job) {
    const NppiSize size = {static_cast<int>(job.columns), static_cast<int>(job.rows)};
    const int width = size.width;
    switch (job.work) {
    case MEAN:
        return nppiFilterBoxBorder_8u_C1R_Ctx(state.first, width, size, {0, 0}, state.result, width,
                                              size, {3, 3}, {1, 1}, NPP_BORDER_REPLICATE,
                                              state.npp);
    case GAUSSIAN:
        return nppiFilterGaussBorder_8u_C1R_Ctx(state.first, width, size, {0, 0}, state.result,
                                                width, size, NPP_MASK_SIZE_5_X_5,
                                                NPP_BORDER_REPLICATE, state.npp);
    case ZOOM:
        return nppiResize_8u_C4R_Ctx(state.first, 4 * width, size, {0, 0, width, size.height},
                                     state.result, 8 * width, {2 * width, 2 * size.height},
                                     {0, 0, 2 * width, 2 * size.height}, NPPI_INTER_LINEAR,
                                     state.npp);
    case TRANSPOSE:
        return nppiTranspose_32f_C1R_Ctx(reinterpret_cast<float *>(state.first), 4 * width,
                                         reinterpret_cast<float *>(state.result), 4 * size.height,
                                         size, state.npp);
    default: return NPP_NOT_IMPLEMENTED_ERROR;
    }
}
#endif

const char *call(void *peer, const Job *job) {
    State &state = *static_cast<State *>(peer);
#ifdef HAVE_NPP
    if (NppStatus status = call_npp(state, *job); status != NPP_NOT_IMPLEMENTED_ERROR) {
        check(status);
        return "NPP";
    }
#endif
    const cudaError_t status = call_cub(state, *job);
    if (status == cudaErrorNotSupported) return nullptr;
    check(status);
    return job->work == COPY_CEILING ? "CUDA" : "CUB";
}

void finish(void *) { check(cudaDeviceSynchronize()); }

void read(void *peer, void *result, size_t bytes) {
    check(cudaMemcpy(result, static_cast<State *>(peer)->result, bytes, cudaMemcpyDeviceToHost));
}

} // namespace

const Peer *nvidia_peer(void) {
    static const Peer peer = {open, load, call, finish, read};
    return &peer;
}
