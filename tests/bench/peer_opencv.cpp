// OpenCV, with as many threads as it chooses, and plain loops for what it lacks.
#include "peer.h"

#include <cstring>
#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>

namespace {

struct State {
    cv::Mat first, second, result;
};

void *open_peer(size_t bytes) {
    const int length = static_cast<int>(bytes);
    return new State{cv::Mat(1, length, CV_8U), cv::Mat(1, length, CV_8U),
                     cv::Mat::zeros(1, length, CV_8U)};
}

void load(void *peer, const void *data) {
    auto &state = *static_cast<State *>(peer);
    std::memcpy(state.first.data, data, state.first.total());
    state.first.copyTo(state.second);
}

// One call for each channel, as OpenCV has no call for several.
void count(const cv::Mat &image, int channels, int bins, double low, double high,
           unsigned *counts) {
    const float range[] = {static_cast<float>(low), static_cast<float>(high)};
    const float *ranges[] = {range};
    for (int channel = 0; channel < channels; channel++) {
        cv::Mat found;
        cv::calcHist(&image, 1, &channel, cv::noArray(), found, 1, &bins, ranges);
        for (int bin = 0; bin < bins; bin++)
            *counts++ = static_cast<unsigned>(found.at<float>(bin));
    }
}

const char *call_loop(State &state, const Job &job) {
    const size_t length = job.rows * job.columns;
    if (job.work == PREFIX_SUM) {
        const auto *values = state.first.ptr<unsigned>();
        auto *sums = state.result.ptr<unsigned>();
        unsigned total = 0;
        for (size_t i = 0; i < length; i++) sums[i] = total += values[i];
    } else if (job.work == COMPACT) {
        const auto *values = state.first.ptr<float>();
        float *kept = state.result.ptr<float>() + 64;
        size_t found = 0;
        for (size_t i = 0; i < length; i++)
            if (values[i] > static_cast<float>(job.low)) kept[found++] = values[i];
        *state.result.ptr<size_t>() = found;
    } else {
        return nullptr;
    }
    return "a C loop";
}

const char *call(void *peer, const Job *job) {
    auto &state = *static_cast<State *>(peer);
    const int rows = static_cast<int>(job->rows), columns = static_cast<int>(job->columns);
    const auto in = [&](int type) { return cv::Mat(rows, columns, type, state.first.data); };
    const auto out = [&](int type, int height, int width) {
        return cv::Mat(height, width, type, state.result.data);
    };
    auto *counts = state.result.ptr<unsigned>();
    auto *reals = state.result.ptr<float>();
    double least = 0, most = 0;
    int place[2] = {};
    switch (job->work) {
    case GRAY: count(in(CV_8U), 1, 256, 0, 256, counts); break;
    case RGBA: count(in(CV_8UC4), 4, 256, 0, 256, counts); break;
    case RGB_OF_RGBA: count(in(CV_8UC4), 3, 256, 0, 256, counts); break;
    case PACKED_RGB: count(in(CV_8UC3), 3, 256, 0, 256, counts); break;
    case FLOAT_BINS: count(in(CV_32F), 1, job->bins, job->low, job->high, counts); break;
    case SHORT_BINS: count(in(CV_16U), 1, job->bins, 0, 65536, counts); break;
    case MULTIPLY:
        cv::multiply(in(CV_32F), cv::Mat(rows, columns, CV_32F, state.second.data),
                     out(CV_32F, rows, columns));
        break;
    case CUBIC:
        cv::multiply(out(CV_32F, rows, columns), out(CV_32F, rows, columns),
                     out(CV_32F, rows, columns));
        break;
    case SUM: reals[0] = static_cast<float>(cv::sum(in(CV_32F))[0]); break;
    case LARGEST:
        cv::minMaxIdx(in(CV_32F), nullptr, &most);
        reals[0] = static_cast<float>(most);
        break;
    case ARGMAX:
        cv::minMaxIdx(in(CV_32F), nullptr, &most, nullptr, place);
        *state.result.ptr<int64_t>() = int64_t{place[0]} * columns + place[1];
        break;
    case SUMMARY:
        cv::minMaxIdx(in(CV_32F), &least, &most);
        reals[0] = static_cast<float>(cv::sum(in(CV_32F))[0]);
        reals[1] = static_cast<float>(least);
        reals[2] = static_cast<float>(most);
        count(in(CV_32F), 1, job->bins, job->low, job->high, counts + 3);
        break;
    case MARGINS:
        cv::reduce(in(CV_32F), cv::Mat(1, columns, CV_32F, reals + rows), 0, cv::REDUCE_SUM);
        [[fallthrough]];
    case ROW_SUMS: cv::reduce(in(CV_32F), out(CV_32F, rows, 1), 1, cv::REDUCE_SUM); break;
    case COLUMN_SUMS: cv::reduce(in(CV_32F), out(CV_32F, 1, columns), 0, cv::REDUCE_SUM); break;
    case EQUALIZE: cv::equalizeHist(in(CV_8U), out(CV_8U, rows, columns)); break;
    case MEAN:
        cv::blur(in(CV_8U), out(CV_8U, rows, columns), {3, 3}, {-1, -1}, cv::BORDER_REPLICATE);
        break;
    case GAUSSIAN:
        cv::GaussianBlur(in(CV_8U), out(CV_8U, rows, columns), {5, 5}, 0, 0, cv::BORDER_REPLICATE);
        break;
    case ZOOM:
        cv::resize(in(CV_8UC4), out(CV_8UC4, 2 * rows, 2 * columns), {2 * columns, 2 * rows}, 0, 0,
                   cv::INTER_LINEAR);
        break;
    case LAPLACIAN:
        cv::filter2D(in(CV_32F), out(CV_32F, rows, columns), -1,
                     cv::Matx33f(0, 1, 0, 1, -4, 1, 0, 1, 0), {-1, -1}, 0, cv::BORDER_REPLICATE);
        break;
    case TRANSPOSE: cv::transpose(in(CV_32F), out(CV_32F, columns, rows)); break;
    default: return call_loop(state, *job);
    }
    return "OpenCV";
}

void finish(void * /*peer*/) {}

void read_result(void *peer, void *result, size_t bytes) {
    std::memcpy(result, static_cast<State *>(peer)->result.data, bytes);
}

} // namespace

const Peer *opencv_peer(void) {
    static const Peer peer = {open_peer, load, call, finish, read_result};
    return &peer;
}
