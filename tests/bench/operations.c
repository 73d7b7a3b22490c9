/* The op behind each kind of work, its arrays, and how near a peer's result must be. */
#include "bench.h"

#include "modules.h"

#include <stdlib.h>
#include <string.h>

/* Peers round edges, sums and filters in their own ways, and OpenCV counts in f32. NPP's Gaussian
 * has other weights, its five-tap blur is two levels off, its NV12 takes the full range, and its
 * demosaic picks a direction for green. */
/* clang-format off */
static const Operation operations[WORK_KINDS] = {
    [GRAY] = {"gray histogram", "histogram_gray", 1, {{H, W}, {256}}, .allowance = {1e-7, 0}},
    [RGBA] = {"RGBA histogram", "histogram_rgba", 4, {{H, W}, {4, 256}}, .allowance = {1e-7, 0}},
    [RGB_OF_RGBA] = {"RGB of RGBA histogram", "histogram_rgb", 4, {{H, W}, {3, 256}},
                     .allowance = {1e-7, 0}},
    [PACKED_RGB] = {"packed RGB histogram", "histogram_packed_rgb", 3, {{H, W}, {3, 256}},
                    .allowance = {1e-7, 0}},
    [FLOAT_BINS] = {"f32 histogram", "histogram_between", 4, {{POINTS}, {COUNT}},
                    .allowance = {2e-4, 2e-4}},
    [SHORT_BINS] = {"u16 histogram", "histogram_deep", 2, {{POINTS}, {COUNT}},
                    .allowance = {1e-7, 0}},

    [MULTIPLY] = {"multiply", "vector_multiply_f32", 4, .shapes = {{POINTS}, {POINTS}, {POINTS}}},
    [CUBIC] = {"cubic in place", "vector_cubic", 4, {{POINTS}}, .allowance = {1e-6, 0}},

    [SUM] = {"f32 sum", "statistics_sum", 4, {{POINTS}}, .allowance = {1e-5, 1e-5}},
    [LARGEST] = {"f32 max", "statistics_max", 4, .shapes = {{POINTS}}},
    [ARGMAX] = {"f32 argmax", "statistics_argmax", 4, .shapes = {{POINTS}}},
    [SUMMARY] = {"sum, min, max and 64 bins", "statistics_summary", 4, {{POINTS}, [4] = {COUNT}},
                 .allowance = {1e-5, 1e-5}},
    [PREFIX_SUM] = {"u32 scan", "scan_prefix_sum_u32", 4, .shapes = {{POINTS}, {POINTS}}},
    [COMPACT] = {"compaction keeping half", "scan_compact", 4, .shapes = {{POINTS}, {ROOM}}},
    [ROW_SUMS] = {"row sums", "statistics_row_sums", 4, {{H, W}, {H}}, .allowance = {1e-3, 1e-5}},
    [COLUMN_SUMS] = {"column sums", "statistics_column_sums", 4, {{H, W}, {W}},
                     .allowance = {1e-3, 1e-5}},
    [MARGINS] = {"row and column sums", "statistics_margins", 4, {{H, W}, {H}, {W}},
                 .allowance = {1e-3, 1e-5}},
    [EQUALIZE] = {"equalize", "histogram_equalize", 1, {{H, W}, {H, W}}, {1, 1},
                  .reads_twice = true},

    [MEAN] = {"3x3 mean", "filter_mean", 1, {{H, W}, {H, W}}, .allowance = {0, 0.5}},
    [GAUSSIAN] = {"5x5 Gaussian", "filter_gaussian", 1, {{H, W}, {H, W}}, .allowance = {0, 2.5}},
    [LIFE] = {"Life", "life_step", 1, {{H, W}, {H, W}}, .textbook = "baselines_life"},
    [ZOOM] = {"2x RGBA zoom", "resize_zoom_u8x4", 16, {{H, W}, {TWICE_H, TWICE_W}},
              .allowance = {0.2, 0.2}},
    [LAPLACIAN] = {"5-point stencil", "filter_laplacian", 4, {{H, W}, {H, W}},
                   .allowance = {1e-5, 1e-5}},
    [TRANSPOSE] = {"f32 transpose", "filter_transpose_f32", 4, .shapes = {{H, W}, {W, H}}},

    [LUMA] = {"RGB to gray", "colour_gray", 3, {{H, W}, {H, W}}, .allowance = {0, 0.01}},
    [NV12] = {"NV12 to RGB", "colour_from_nv12", 3, {{H, W}, {HALF_H, HALF_W}, {H, W}},
              .allowance = {0.01, 10}},
    [PLANAR] = {"RGB to planar floats", "colour_planar", 12, {{H, W}, {3, H, W}},
                .allowance = {1e-6, 1e-6}},
    [DEMOSAIC] = {"Bayer demosaic", "imaging_demosaic", 3, {{H, W}, {H, W}}, .allowance = {0.1, 1}},
    [BLUR] = {"separable Gaussian", "filter_blur", 4, {{H, W}, {H, W}}, .allowance = {0.1, 2.5}},
    [MEDIAN] = {"3x3 median", "filter_median", 1, .shapes = {{H, W}, {H, W}}},
    [ERODE] = {"3x3 erosion", "imaging_erode", 1, .shapes = {{H, W}, {H, W}}},
    [WARP] = {"affine warp", "resize_warp", 4, {{H, W}, {H, W}}, .allowance = {0.2, 0.2}},
    [HALVE] = {"2x downsample", "imaging_halve", 1, {{H, W}, {HALF_H, HALF_W}},
               .allowance = {0, 0.5}},
    [OTSU] = {"Otsu's threshold", "contrast_otsu", 1, {{H, W}, {0}, {H, W}}, .reads_twice = true},
    [CLAHE] = {"CLAHE", "contrast_clahe", 1, {{H, W}, {H, W}}, {0.5, 0.5}, .reads_twice = true},
    [INTEGRAL] = {"integral image", "scan_integral_wrapping", 4, .shapes = {{H, W}, {H, W}}},

    [CANNY] = {"Canny front end", "stages_canny", 1, .shapes = {{H, W}, {H, W}}},
    [GUIDED] = {"guided filter", "stages_guided", 4, {{H, W}, {H, W}}, .allowance = {1e-5, 1e-5}},
    [CAMERA] = {"raw camera pipeline", "stages_camera", 3, .shapes = {{H, W}, {H, W}}},

    [SOFTMAX] = {"row softmax", "matrix_softmax", 4, .shapes = {{H, W}, {H, W}}},
    [KMEANS] = {"k-means step", "science_kmeans", 16,
                .shapes = {{POINTS}, {COUNT}, {POINTS}, {COUNT}}},
    [TIMES_VECTOR] = {"matrix times vector", "matrix_times_vector", 4, {{H, W}, {W}, {H}},
                      .allowance = {1e-5, 1e-5}},
    [HEAT] = {"3-D heat step", "science_heat", 4, .shapes = {{COUNT, H, W}, {COUNT, H, W}}},
    [BLACK_SCHOLES] = {"Black-Scholes", "science_black_scholes", 16,
                       {{POINTS}, {POINTS}, {POINTS}, {POINTS}, {POINTS}}, {1e-5, 1e-5},
                       "baselines_black_scholes", .is_arithmetic = true},
    [MANDELBROT] = {"Mandelbrot", "science_mandelbrot", 64, {{H, W}},
                    .textbook = "baselines_mandelbrot", .is_arithmetic = true},
    [PI] = {"Monte-Carlo pi", "science_pi", 1, .textbook = "baselines_pi", .is_arithmetic = true},

    [EDGES] = {"Canny's edges", "contours_canny", 1, {{H, W}, {H, W}}, .allowance = {0, 16}},
    [DISTANCE] = {"distance transform", "regions_distance", 4, {{H, W}, {H, W}},
                  .allowance = {1e-6, 1e-6}},
    [RECURSIVE] = {"recursive Gaussian", "filter_recursive", 4, {{H, W}, {H, W}}, .more_sweeps = 3},
    [LAYER_NORM] = {"f32 layer norm", "matrix_layer_norm_f32", 4,
                    .shapes = {{H, W}, {W}, {W}, {H, W}}},
    [HALF_LAYER_NORM] = {"f16 layer norm", "matrix_layer_norm_f16", 4,
                         .shapes = {{H, W}, {W}, {W}, {H, W}}},
    [HALF_MULTIPLY] = {"f16 multiply", "science_multiply_halves", 4,
                       .shapes = {{POINTS}, {POINTS}, {POINTS}}},

    [SORT_WORDS] = {"u32 sort", "sort_values_u32", 16, .shapes = {{POINTS}, {POINTS}}},
    [SORT_FLOATS] = {"f32 sort", "sort_values_f32", 16, .shapes = {{POINTS}, {POINTS}}},
    [SORT_PLACES] = {"f32 sort with values", "sort_places_f32", 16, .shapes = {{POINTS}, {POINTS}}},
    [SORT_ABOVE] = {"filter half, then sort", "ordering_above", 16, .shapes = {{POINTS}, {ROOM}}},
    [SORT_ROWS] = {"row sorts", "ordering_rows", 16, .shapes = {{H, W}, {H, W}}},
    [TOP] = {"top 100", "sort_top", 4, .shapes = {{POINTS}, {100}}},
    [KEYED_SCAN] = {"keyed scan", "ordering_keyed", 4, .shapes = {{POINTS}, {POINTS}}},
    [RAGGED_SUMS] = {"ragged sums", "ordering_ragged", 4, {{POINTS}, {COUNT}},
                     .allowance = {1e-3, 1e-5}},
};
/* clang-format on */

const Operation *operation_of(Work work) { return &operations[work]; }

const kspec_op *find_op(const char *name) {
    for (size_t module = 0; module < LENGTH(modules); module++)
        for (const kspec_op *const *op = modules[module]; *op; op++)
            if (strcmp((*op)->name, name) == 0) return *op;
    fprintf(stderr, "bench: there is no op named %s\n", name);
    exit(1);
}
