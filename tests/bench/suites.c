/* Which cases run, on which data. */
#include "bench.h"

static void run_cases(Bench *bench, const Case *cases, size_t count) {
    for (size_t i = 0; i < count; i++) run_case(bench, cases[i]);
}

static void run_with_detail(Bench *bench, Case test, const char *more) {
    char detail[64];
    snprintf(detail, sizeof detail, "%s%s%s", test.detail ? test.detail : "",
             test.detail ? ", " : "", more);
    test.detail = detail;
    run_case(bench, test);
}

static void run_on_all_rows(Bench *bench, const Case *cases, size_t count) {
    for (size_t i = 0; i < count; i++) {
        Case test = cases[i];
        run_case(bench, test);
        test.unpaired = true;
        test.rows = ODD_WIDTH;
        run_with_detail(bench, test, "odd width");
        test.rows = UNALIGNED_SLICE;
        run_with_detail(bench, test, "unaligned slice");
    }
}

static void histograms(Bench *bench) {
    static const char *const kinds[] = {
        [UNIFORM] = "uniform", [FLAT] = "flat", [SMOOTH] = "smooth", [PHOTO] = "photo"};
    static const Case cases[] = {
        {.job = {.work = GRAY}},
        {.job = {.work = RGBA}},
        {.job = {.work = RGB_OF_RGBA}},
        {.job = {.work = PACKED_RGB}},
        {{FLOAT_BINS, .count = 256, .values = {0, 1}}, .detail = "256 bins"},
        {{FLOAT_BINS, .count = 1000, .values = {0.1, 0.7}}, .detail = "1,000 bins in 0.1..=0.7"},
        {{FLOAT_BINS, .count = 1 << 15, .values = {0, 1}}, "32,768 bins", .unpaired = true},
        {{FLOAT_BINS, .count = 1 << 17, .values = {0, 1}}, "131,072 bins", .unpaired = true},
        {{FLOAT_BINS, .count = 1 << 19, .values = {0, 1}}, "524,288 bins", .unpaired = true},
        {{FLOAT_BINS, .count = 1 << 21, .values = {0, 1}}, "2,097,152 bins", .unpaired = true},
        {{SHORT_BINS, .count = 4096}, .detail = "4,096 bins"},
        {{SHORT_BINS, .count = 65536}, .detail = "65,536 bins"},
    };
    for (size_t data = 0; data < LENGTH(kinds); data++) {
        for (size_t i = 0; i < LENGTH(cases); i++) {
            Case test = cases[i];
            test.data = (Data)data;
            run_with_detail(bench, test, kinds[data]);
        }
    }
}

static void maps(Bench *bench) {
    run_case(bench, (Case){.job = {.work = MULTIPLY}});
    run_case(bench, (Case){.job = {CUBIC, .values = {0.25}}});
}

static void reducers(Bench *bench) {
    static const Case cases[] = {
        {.job = {.work = SUM}},        {.job = {.work = LARGEST}},
        {.job = {.work = ARGMAX}},     {.job = {SUMMARY, .count = 64, .values = {0, 1}}},
        {.job = {.work = PREFIX_SUM}}, {.job = {COMPACT, .values = {0.5}}},
    };
    run_cases(bench, cases, LENGTH(cases));
    for (Work work = ROW_SUMS; work <= MARGINS; work++) {
        run_case(bench, (Case){{.work = work}, .detail = "square"});
        run_case(bench, (Case){{work, .rows = 64}, .detail = "64 rows"});
        run_case(bench, (Case){{work, .columns = 64}, .detail = "64 columns"});
    }
    run_case(bench, (Case){{.work = EQUALIZE}, .data = PHOTO});
}

static void stencils(Bench *bench) {
    static const Case cases[] = {
        {{.work = ZOOM}, .data = PHOTO},     {{.work = MEAN}, .data = PHOTO},
        {{.work = GAUSSIAN}, .data = PHOTO}, {.job = {.work = LAPLACIAN}},
        {.job = {.work = TRANSPOSE}},        {{.work = LIFE}, .data = CELLS},
    };
    run_on_all_rows(bench, cases, LENGTH(cases));
}

static void pictures(Bench *bench) {
    static const Case windows[] = {
        {{BLUR, .values = {2, 1}}, "radius 2", .data = PHOTO},
        {{.work = DEMOSAIC}, .data = PHOTO},
        {{.work = MEDIAN}, .data = PHOTO},
        {{.work = ERODE}, .data = PHOTO},
        {{.work = HALVE}, .data = PHOTO},
    };
    static const Case others[] = {
        {{.work = OTSU}, .data = PHOTO},
        {{CLAHE, .values = {2}}, .data = PHOTO},
        {{BLUR, .values = {5, 2}}, "radius 5", .data = PHOTO},
        {{BLUR, .values = {15, 5}}, "radius 15", .data = PHOTO},
        /* A turn of 5 degrees about the corner, which keeps over nine tenths of the picture. */
        {{WARP, .values = {0.9962, -0.0872, 0, 0.0872, 0.9962, 0}}, .data = PHOTO},
        {{.work = INTEGRAL}, .data = PHOTO},
        {{CANNY, .values = {40, 120}}, .data = PHOTO},
        {.job = {GUIDED, .values = {0.01}}},
        {.job = {CAMERA, .values = {1.0 / 65535}}},
        {{.work = NV12}, .data = PHOTO},
        {{.work = LUMA}, .data = PHOTO},
        {{PLANAR, .values = {124, 116, 104, 0.0171, 0.0175, 0.0174}}, .data = PHOTO},
    };
    run_on_all_rows(bench, windows, LENGTH(windows));
    run_cases(bench, others, LENGTH(others));
}

static void numerics(Bench *bench) {
    size_t side = 1;
    while (8 * side * side * side <= bench->bytes / sizeof(float)) side *= 2;
    const int planes = (int)(bench->bytes / sizeof(float) / side / side);
    const Case cases[] = {
        {{SOFTMAX, .columns = 1024}, .detail = "1,024 columns"},
        {{SOFTMAX, .columns = 32768}, .detail = "32,768 columns"},
        {{KMEANS, .count = 16}, .detail = "16 centres in 4-D"},
        {.job = {.work = TIMES_VECTOR}},
        {.job = {BLACK_SCHOLES, .values = {0.02, 0.3}}},
        {.job = {MANDELBROT, 8 * side, 8 * side,
                 .values = {-2, -1.25, 2.5 / 8 / (double)side, 256}}},
        /* The grid is the textbook kernel's. */
        {.job = {PI, side, side, .values = {(double)bench->bytes, 1}}},
    };
    run_cases(bench, cases, LENGTH(cases));
    run_on_all_rows(bench, &(Case){.job = {HEAT, side, side, .count = planes}}, 1);
}

static void orders(Bench *bench) {
    const int short_rows = (int)(bench->bytes / sizeof(float) / 32);
    const Case cases[] = {
        {.job = {.work = SORT_WORDS}},
        {.job = {.work = SORT_FLOATS}},
        {.job = {.work = SORT_PLACES}},
        {.job = {SORT_ABOVE, .values = {0.5}}},
        {{SORT_ROWS, .columns = 32}, .detail = "32 columns"},
        {{SORT_ROWS, .columns = 1000}, .detail = "1,000 columns"},
        {{SORT_ROWS, .columns = 100000}, .detail = "100,000 columns"},
        {.job = {.work = TOP}},
        {.job = {.work = KEYED_SCAN}},
        {{RAGGED_SUMS, .count = short_rows}, .detail = "rows of 32"},
        {{RAGGED_SUMS, .count = short_rows / 32}, .detail = "rows of 1,024"},
        {{RAGGED_SUMS, .count = 1 << 16, .values = {64}}, .detail = "power law"},
    };
    run_cases(bench, cases, LENGTH(cases));
}

static void scaling(Bench *bench) {
    static const Work works[] = {MULTIPLY, SUM, PREFIX_SUM, GRAY, MEAN};
    for (size_t i = 0; i < LENGTH(works); i++) run_scaled(bench, (Case){.job = {.work = works[i]}});
}

const Suite *suites(void) {
    static const Suite all[] = {{"histograms", histograms},
                                {"maps", maps},
                                {"reducers", reducers},
                                {"stencils", stencils},
                                {"pictures", pictures},
                                {"numerics", numerics},
                                {"programs", bench_programs},
                                {"orders", orders},
                                {"scaling", scaling},
                                {"overheads", bench_overheads},
                                {NULL, NULL}};
    return all;
}
