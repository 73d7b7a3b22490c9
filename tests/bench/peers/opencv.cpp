// OpenCV, with as many threads as it chooses.
#include "peer.h"

#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>
#if CV_VERSION_MAJOR >= 5
#include <opencv2/geometry.hpp>
#endif

namespace {

// The job's arrays as matrices, which OpenCV fills without allocating.
struct Call {
    Task &task;
    const Job &job = task.job;
    int rows = static_cast<int>(job.rows), columns = static_cast<int>(job.columns);

    cv::Mat in(int type, int index = 0) const { return {rows, columns, type, input(task, index)}; }
    cv::Mat out(int type, int height, int width, int index = 0) const {
        return {height, width, type, output(task, index)};
    }
    cv::Mat out(int type) const { return out(type, rows, columns); }
    void put(int index, double value) const {
        *output<float>(task, index) = static_cast<float>(value);
    }

    // One call for each channel, as OpenCV has no call for several.
    void count(int type, int channels, int bins, double low, double high, int index = 0) const {
        const cv::Mat image = in(type);
        const float range[] = {static_cast<float>(low), static_cast<float>(high)};
        const float *ranges[] = {range};
        for (int channel = 0; channel < channels; channel++) {
            cv::Mat found;
            cv::calcHist(&image, 1, &channel, cv::noArray(), found, 1, &bins, ranges);
            found.convertTo(cv::Mat(bins, 1, CV_32S, output<int>(task, index) + channel * bins),
                            CV_32S);
        }
    }
};

bool call_statistics(const Call &call) {
    const Job &job = call.job;
    const cv::Mat floats = call.in(CV_32F);
    double least = 0, most = 0;
    int place[2] = {};
    switch (job.work) {
    case GRAY: call.count(CV_8U, 1, 256, 0, 256); break;
    case RGBA: call.count(CV_8UC4, 4, 256, 0, 256); break;
    case RGB_OF_RGBA: call.count(CV_8UC4, 3, 256, 0, 256); break;
    case PACKED_RGB: call.count(CV_8UC3, 3, 256, 0, 256); break;
    case FLOAT_BINS: call.count(CV_32F, 1, job.count, job.values[0], job.values[1]); break;
    case SHORT_BINS: call.count(CV_16U, 1, job.count, 0, 65536); break;
    case SUM: call.put(0, cv::sum(floats)[0]); break;
    case LARGEST:
        cv::minMaxIdx(floats, nullptr, &most);
        call.put(0, most);
        break;
    case ARGMAX:
        cv::minMaxIdx(floats, nullptr, &most, nullptr, place);
        *output<int64_t>(call.task) = int64_t{place[0]} * call.columns + place[1];
        break;
    case SUMMARY:
        cv::minMaxIdx(floats, &least, &most);
        call.put(0, cv::sum(floats)[0]);
        call.put(1, least);
        call.put(2, most);
        call.count(CV_32F, 1, job.count, job.values[0], job.values[1], 3);
        break;
    case MARGINS:
        cv::reduce(floats, call.out(CV_32F, 1, call.columns, 1), 0, cv::REDUCE_SUM);
        [[fallthrough]];
    case ROW_SUMS: cv::reduce(floats, call.out(CV_32F, call.rows, 1), 1, cv::REDUCE_SUM); break;
    case COLUMN_SUMS:
        cv::reduce(floats, call.out(CV_32F, 1, call.columns), 0, cv::REDUCE_SUM);
        break;
    default: return false;
    }
    return true;
}

bool call_arithmetic(const Call &call) {
    const cv::Mat reals = call.out(CV_32F);
    switch (call.job.work) {
    case MULTIPLY: cv::multiply(call.in(CV_32F), call.in(CV_32F, 1), reals); break;
    case CUBIC:
        cv::pow(reals, 3, reals);
        reals.convertTo(reals, CV_32F, 0.25, call.job.values[0]);
        break;
    case TIMES_VECTOR:
        // With the vector as a row, gemm takes its quick path: dot products of rows.
        cv::gemm(call.in(CV_32F), cv::Mat(1, call.columns, CV_32F, input(call.task, 1)), 1,
                 cv::noArray(), 0, call.out(CV_32F, call.rows, 1), cv::GEMM_2_T);
        break;
    case INTEGRAL: {
        int *corner = widen_integral(call.task);
        cv::integral(call.in(CV_8U), cv::Mat(call.rows + 1, call.columns + 1, CV_32S, corner,
                                             call.job.outputs[0].pitch));
        break;
    }
    default: return false;
    }
    return true;
}

bool call_filters(const Call &call) {
    const cv::Mat from = call.in(CV_8U), to = call.out(CV_8U);
    const cv::Point centre = {-1, -1};
    const double *values = call.job.values;
    const int border = cv::BORDER_REPLICATE;
    switch (call.job.work) {
    case MEAN: cv::blur(from, to, {3, 3}, centre, border); break;
    case GAUSSIAN: cv::GaussianBlur(from, to, {5, 5}, 0, 0, border); break;
    case BLUR: {
        const int taps = 2 * static_cast<int>(values[0]) + 1;
        cv::GaussianBlur(from, to, {taps, taps}, values[1], values[1], border);
        break;
    }
    case MEDIAN: cv::medianBlur(from, to, 3); break;
    case ERODE: cv::erode(from, to, cv::Mat(), centre, 1, border); break;
    case LAPLACIAN:
        cv::filter2D(call.in(CV_32F), call.out(CV_32F), -1, cv::Matx33f(0, 1, 0, 1, -4, 1, 0, 1, 0),
                     centre, 0, border);
        break;
    case EDGES: cv::Canny(from, to, values[0], values[1]); break;
    case DISTANCE:
        cv::distanceTransform(from, call.out(CV_32F), cv::DIST_L2, cv::DIST_MASK_PRECISE);
        break;
    case EQUALIZE: cv::equalizeHist(from, to); break;
    case CLAHE: cv::createCLAHE(values[0], {8, 8})->apply(from, to); break;
    case OTSU:
        *output<int64_t>(call.task) = static_cast<int64_t>(cv::threshold(
            from, call.out(CV_8U, call.rows, call.columns, 1), 0, 255, cv::THRESH_OTSU));
        break;
    default: return false;
    }
    return true;
}

void resize(const Call &call, int type, double scale, int method) {
    const cv::Mat to = call.out(type, cvRound(call.rows * scale), cvRound(call.columns * scale));
    cv::resize(call.in(type), to, to.size(), 0, 0, method);
}

bool call_geometry(const Call &call) {
    switch (call.job.work) {
    case ZOOM: resize(call, CV_8UC4, 2, cv::INTER_LINEAR); break;
    case HALVE: resize(call, CV_8U, 0.5, cv::INTER_AREA); break;
    case TRANSPOSE:
        cv::transpose(call.in(CV_32F), call.out(CV_32F, call.columns, call.rows));
        break;
    case WARP:
        cv::warpAffine(call.in(CV_8U), call.out(CV_8U), cv::Matx23d(call.job.values),
                       {call.columns, call.rows}, cv::INTER_LINEAR | cv::WARP_INVERSE_MAP);
        break;
    default: return false;
    }
    return true;
}

// Splitting the bytes before widening them moves the least memory.
void make_planes(const Call &call) {
    const cv::Mat bytes(3 * call.rows, call.columns, CV_8U, call.task.scratch);
    const cv::Mat floats = call.out(CV_32F, 3 * call.rows, call.columns);
    const auto plane = [&](const cv::Mat &all, int k) {
        return all.rowRange(k * call.rows, (k + 1) * call.rows);
    };
    cv::Mat planes[] = {plane(bytes, 0), plane(bytes, 1), plane(bytes, 2)};
    cv::split(call.in(CV_8UC3), planes);
    for (int k = 0; k < 3; k++) {
        const double mean = call.job.values[k], scale = call.job.values[3 + k];
        planes[k].convertTo(plane(floats, k), CV_32F, scale, -mean * scale);
    }
}

bool call_colours(const Call &call) {
    switch (call.job.work) {
    case LUMA: cv::cvtColor(call.in(CV_8UC3), call.out(CV_8U), cv::COLOR_RGB2GRAY); break;
    case NV12:
        cv::cvtColorTwoPlane(call.in(CV_8U),
                             cv::Mat(call.rows / 2, call.columns / 2, CV_8UC2, input(call.task, 1)),
                             call.out(CV_8UC3), cv::COLOR_YUV2RGB_NV12);
        break;
    case PLANAR: make_planes(call); break;
    // OpenCV names a mosaic by the second row's second and third pixels.
    case DEMOSAIC: cv::cvtColor(call.in(CV_8U), call.out(CV_8UC3), cv::COLOR_BayerBG2RGB); break;
    default: return false;
    }
    return true;
}

} // namespace

int call_opencv(Task *task) try {
    for (const auto family :
         {call_statistics, call_arithmetic, call_filters, call_geometry, call_colours})
        if (family({*task})) return 0;
    return NOT_OFFERED;
} catch (const cv::Exception &failure) {
    return failure.code;
}
