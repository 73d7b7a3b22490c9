// NPP, wherever one of its calls does the whole job.
#include "peer.h"

#include <cmath>
#include <cuda_runtime_api.h>
#include <npp.h>
#include <numeric>
#include <vector>

namespace {

NppStreamContext describe_device() {
    cudaDeviceProp device{};
    cudaGetDeviceProperties(&device, 0);
    NppStreamContext context{};
    context.nMultiProcessorCount = device.multiProcessorCount;
    context.nMaxThreadsPerMultiProcessor = device.maxThreadsPerMultiProcessor;
    context.nMaxThreadsPerBlock = device.maxThreadsPerBlock;
    context.nSharedMemPerBlock = device.sharedMemPerBlock;
    context.nCudaDevAttrComputeCapabilityMajor = device.major;
    context.nCudaDevAttrComputeCapabilityMinor = device.minor;
    return context;
}

const NppStreamContext &device_context() {
    static const NppStreamContext context = describe_device();
    return context;
}

// What nearly every call takes.
struct Call {
    Task &task;
    const NppStreamContext &context = device_context();
    const Npp8u *from = input(task);
    Npp8u *to = output(task);
    int from_step = static_cast<int>(task.job.inputs[0].pitch);
    int to_step = static_cast<int>(task.job.outputs[0].pitch);
    NppiSize size = {static_cast<int>(task.job.columns), static_cast<int>(task.job.rows)};
    NppiRect whole = {0, 0, size.width, size.height};

    // A filter of the whole picture, with its edge pixels repeated.
    template <typename Pixel, typename Filter, typename... Settings>
    int filter(Filter function, Settings... settings) const {
        return function(input<Pixel>(task), from_step, size, {0, 0}, output<Pixel>(task), to_step,
                        size, settings..., NPP_BORDER_REPLICATE, context);
    }

    template <typename Resize> int resize(Resize function, NppiSize wanted, int method) const {
        return function(from, from_step, size, whole, to, to_step, wanted,
                        {0, 0, wanted.width, wanted.height}, method, context);
    }

    // Weights are read from device memory.
    const float *upload(const std::vector<float> &weights) const {
        if (task.is_first)
            cudaMemcpy(task.scratch, weights.data(), weights.size() * sizeof(float),
                       cudaMemcpyHostToDevice);
        return reinterpret_cast<float *>(task.scratch);
    }
};

template <typename Measure, typename Count>
int count_channels(const Call &call, Measure measure, Count count) {
    int levels[] = {257, 257, 257, 257}, low[4] = {}, high[] = {256, 256, 256, 256};
    int *first = output<int>(call.task), *counts[] = {first, first + 256, first + 512, first + 768};
    size_t room = 0;
    if (const int status = measure(call.size, levels, &room, call.context)) return status;
    if (room > call.task.scratch_bytes) return NOT_OFFERED;
    return count(call.from, call.from_step, call.size, counts, levels, low, high, call.task.scratch,
                 call.context);
}

template <typename Sample, typename Measure, typename Count>
int count_samples(const Call &call, int bins, Measure measure, Count count) {
    size_t room = 0;
    if (const int status = measure(call.size, bins + 1, &room, call.context)) return status;
    if (room > call.task.scratch_bytes) return NOT_OFFERED;
    return count(input<Sample>(call.task), call.size.width * sizeof(Sample), call.size,
                 output<int>(call.task), bins + 1, 0, 1 << 8 * sizeof(Sample), call.task.scratch,
                 call.context);
}

int call_statistics(const Call &call) {
    const Task &task = call.task;
    const size_t length = task.job.rows * task.job.columns;
    const float *floats = input<float>(task);
    float *reals = output<float>(task);
    switch (task.job.work) {
    case GRAY:
        return count_samples<Npp8u>(call, 256, nppiHistogramEvenGetBufferSize_8u_C1R_Ctx,
                                    nppiHistogramEven_8u_C1R_Ctx);
    case SHORT_BINS:
        return count_samples<Npp16u>(call, task.job.count,
                                     nppiHistogramEvenGetBufferSize_16u_C1R_Ctx,
                                     nppiHistogramEven_16u_C1R_Ctx);
    case RGBA:
        return count_channels(call, nppiHistogramEvenGetBufferSize_8u_C4R_Ctx,
                              nppiHistogramEven_8u_C4R_Ctx);
    case RGB_OF_RGBA:
        return count_channels(call, nppiHistogramEvenGetBufferSize_8u_AC4R_Ctx,
                              nppiHistogramEven_8u_AC4R_Ctx);
    case PACKED_RGB:
        return count_channels(call, nppiHistogramEvenGetBufferSize_8u_C3R_Ctx,
                              nppiHistogramEven_8u_C3R_Ctx);
    case MULTIPLY:
        return nppsMul_32f_Ctx(floats, input<float>(task, 1), reals, length, call.context);
    case SUM: return nppsSum_32f_Ctx(floats, length, reals, task.scratch, call.context);
    case LARGEST: return nppsMax_32f_Ctx(floats, length, reals, task.scratch, call.context);
    case INTEGRAL: {
        int *corner = widen_integral(call.task);
        return nppiIntegral_8u32s_C1R_Ctx(call.from, call.from_step, corner,
                                          static_cast<int>(task.job.outputs[0].pitch), call.size, 0,
                                          call.context);
    }
    default: return NOT_OFFERED;
    }
}

std::vector<float> gaussian_weights(int radius, double sigma) {
    std::vector<float> weights;
    for (int k = -radius; k <= radius; k++)
        weights.push_back(static_cast<float>(std::exp(-k * k / (2 * sigma * sigma))));
    const float total = std::accumulate(weights.begin(), weights.end(), 0.0F);
    for (float &weight : weights) weight /= total;
    return weights;
}

int call_filters(const Call &call) {
    const Job &job = call.task.job;
    const NppiSize mask = {3, 3};
    const NppiPoint centre = {1, 1};
    switch (job.work) {
    case MEAN: return call.filter<Npp8u>(nppiFilterBoxBorder_8u_C1R_Ctx, mask, centre);
    case GAUSSIAN: return call.filter<Npp8u>(nppiFilterGaussBorder_8u_C1R_Ctx, NPP_MASK_SIZE_5_X_5);
    case ERODE: return call.filter<Npp8u>(nppiErode3x3Border_8u_C1R_Ctx);
    case LAPLACIAN:
        return call.filter<float>(nppiFilterBorder_32f_C1R_Ctx,
                                  call.upload({0, 1, 0, 1, -4, 1, 0, 1, 0}), mask, centre);
    case BLUR: {
        const int radius = static_cast<int>(job.values[0]);
        return call.filter<Npp8u>(nppiFilterGaussAdvancedBorder_8u_C1R_Ctx, 2 * radius + 1,
                                  call.upload(gaussian_weights(radius, job.values[1])));
    }
    case MEDIAN: {
        Npp32u room = 0;
        if (const int status = nppiFilterMedianBorderGetBufferSize_8u_C1R_Ctx(
                call.size, mask, &room, NPP_BORDER_REPLICATE, call.context))
            return status;
        if (room > call.task.scratch_bytes) return NOT_OFFERED;
        return call.filter<Npp8u>(nppiFilterMedianBorder_8u_C1R_Ctx, mask, centre,
                                  call.task.scratch);
    }
    default: return NOT_OFFERED;
    }
}

int call_programs(const Call &call) {
    const Task &task = call.task;
    switch (task.job.work) {
    case EDGES:
        return nppiFilterCannyBorder_8u_C1R_Ctx(
            call.from, call.from_step, call.size, {0, 0}, call.to, call.to_step, call.size,
            NPP_FILTER_SOBEL, NPP_MASK_SIZE_3_X_3, static_cast<Npp16s>(task.job.values[0]),
            static_cast<Npp16s>(task.job.values[1]), nppiNormL1, NPP_BORDER_REPLICATE, task.scratch,
            call.context);
    case DISTANCE:
        return nppiDistanceTransformPBA_8u32f_C1R_Ctx(
            input(task), call.from_step, 0, 0, nullptr, 0, nullptr, 0, nullptr, 0,
            output<float>(task), call.to_step, call.size, task.scratch, call.context);
    default: return NOT_OFFERED;
    }
}

int call_geometry(const Call &call) {
    const auto [width, height] = call.size;
    const double *values = call.task.job.values;
    switch (call.task.job.work) {
    case ZOOM:
        return call.resize(nppiResize_8u_C4R_Ctx, {2 * width, 2 * height}, NPPI_INTER_LINEAR);
    case HALVE: // Its linear mode does not give the mean of each block.
        return call.resize(nppiResize_8u_C1R_Ctx, {width / 2, height / 2}, NPPI_INTER_SUPER);
    case TRANSPOSE:
        return nppiTranspose_32f_C1R_Ctx(input<float>(call.task), call.from_step,
                                         output<float>(call.task), call.to_step, call.size,
                                         call.context);
    case WARP: {
        // It skips the pixels that come from outside, and so is spared writing their black.
        const double map[2][3] = {{values[0], values[1], values[2]},
                                  {values[3], values[4], values[5]}};
        return nppiWarpAffineBack_8u_C1R_Ctx(call.from, call.size, call.from_step, call.whole,
                                             call.to, call.to_step, call.whole, map,
                                             NPPI_INTER_LINEAR, call.context);
    }
    default: return NOT_OFFERED;
    }
}

int call_colours(const Call &call) {
    const Npp8u *planes[] = {call.from, input(call.task, 1)};
    switch (call.task.job.work) {
    case LUMA:
        return nppiRGBToGray_8u_C3C1R_Ctx(call.from, call.from_step, call.to, call.to_step,
                                          call.size, call.context);
    case NV12:
        return nppiNV12ToRGB_8u_P2C3R_Ctx(planes, call.from_step, call.to, call.to_step, call.size,
                                          call.context);
    case DEMOSAIC:
        return nppiCFAToRGB_8u_C1C3R_Ctx(call.from, call.from_step, call.size, call.whole, call.to,
                                         call.to_step, NPPI_BAYER_RGGB, NPPI_INTER_UNDEFINED,
                                         call.context);
    default: return NOT_OFFERED;
    }
}

} // namespace

int call_npp(Task *task) {
    for (const auto family :
         {call_statistics, call_filters, call_programs, call_geometry, call_colours})
        if (const int status = family({*task}); status != NOT_OFFERED) return status;
    return NOT_OFFERED;
}

int call_npp_otherwise(Task *task) {
    const Call call{*task};
    switch (task->job.work) {
    case GAUSSIAN:
        return call.filter<Npp8u>(nppiFilterGaussAdvancedBorder_8u_C1R_Ctx, 5,
                                  call.upload({0.0625, 0.25, 0.375, 0.25, 0.0625}));
    default: return NOT_OFFERED;
    }
}
