/* Which jobs run, on which data. */
#include "bench.h"

#include <stdio.h>

/* As square as powers of two allow. */
static Job square(const Bench *bench, Work work, size_t element) {
    size_t count = bench->bytes / element, columns = 1;
    while (columns * columns * 2 <= count) columns *= 2;
    return (Job){.work = work, .rows = count / columns, .columns = columns};
}

static Job binned(Job job, int bins, double low, double high) {
    job.bins = bins;
    job.low = low;
    job.high = high;
    return job;
}

static void run_on(Bench *bench, const char *work, const char *detail, Job job) {
    char name[80];
    snprintf(name, sizeof name, "%s, %s", work, detail);
    run_job(bench, name, job);
}

void bench_histograms(Bench *bench) {
    print_heading("Histograms");
    for (Data data = FLAT; data < DATA_KINDS; data++) {
        const char *kind = data_name(data);
        Job gray = square(bench, GRAY, 1), rgba = square(bench, RGBA, 4),
            packed = square(bench, PACKED_RGB, 3);
        load_bytes(bench, data, 1, gray.columns);
        run_on(bench, "gray u8", kind, gray);
        if (data == PHOTO) load_bytes(bench, data, 4, rgba.columns);
        run_on(bench, "RGBA", kind, rgba);
        run_on(bench, "RGB of RGBA", kind, square(bench, RGB_OF_RGBA, 4));
        if (data == PHOTO) load_bytes(bench, data, 3, packed.columns);
        run_on(bench, "packed RGB", kind, packed);
        load_floats(bench, data);
        run_on(bench, "f32, 256 bins", kind, binned(square(bench, FLOAT_BINS, 4), 256, 0, 1));
        run_on(bench, "f32, 1,000 bins in 0.1..=0.7", kind,
               binned(square(bench, FLOAT_BINS, 4), 1000, 0.1, 0.7));
        for (int bins = 1 << 15; bins <= 1 << 21; bins *= 4) {
            char name[40];
            Job job = binned(square(bench, FLOAT_BINS, 4), bins, 0, 1);
            job.unpaired = true;
            snprintf(name, sizeof name, "f32, %d bins", bins);
            run_on(bench, name, kind, job);
        }
        load_shorts(bench, data);
        run_on(bench, "u16, 4,096 bins", kind, binned(square(bench, SHORT_BINS, 2), 4096, 0, 0));
        run_on(bench, "u16, 65,536 bins", kind, binned(square(bench, SHORT_BINS, 2), 65536, 0, 0));
    }
}

void bench_maps(Bench *bench) {
    print_heading("Maps");
    load_floats(bench, UNIFORM);
    run_job(bench, "multiply", square(bench, MULTIPLY, 4));
    run_job(bench, "cubic, in place", square(bench, CUBIC, 4));
}

void bench_reducers(Bench *bench) {
    static const char *const names[] = {"row sums", "column sums", "both sums in one pass"};
    const size_t count = bench->bytes / 4;
    print_heading("Reducers");
    load_floats(bench, UNIFORM);
    run_job(bench, "f32 sum", square(bench, SUM, 4));
    run_job(bench, "f32 max", square(bench, LARGEST, 4));
    run_job(bench, "f32 argmax", square(bench, ARGMAX, 4));
    run_job(bench, "sum, min, max and 64 bins in one pass",
            binned(square(bench, SUMMARY, 4), 64, 0, 1));
    run_job(bench, "u32 scan", square(bench, PREFIX_SUM, 4));
    run_job(bench, "compaction keeping half", binned(square(bench, COMPACT, 4), 0, 0.5, 0));
    for (Work work = ROW_SUMS; work <= MARGINS; work++) {
        run_on(bench, names[work - ROW_SUMS], "square", square(bench, work, 4));
        run_on(bench, names[work - ROW_SUMS], "64 rows",
               (Job){.work = work, .rows = 64, .columns = count / 64});
        run_on(bench, names[work - ROW_SUMS], "64 columns",
               (Job){.work = work, .rows = count / 64, .columns = 64});
    }
    Job equalize = square(bench, EQUALIZE, 1);
    load_bytes(bench, PHOTO, 1, equalize.columns);
    run_job(bench, "equalize, photo", equalize);
}

static void run_stencil(Bench *bench, const char *name, Job job) {
    run_job(bench, name, job);
    Job odd = job;
    odd.columns--;
    odd.rows--;
    odd.unpaired = true;
    run_on(bench, name, "odd width", odd);
    odd.columns--;
    odd.skew = 1;
    run_on(bench, name, "unaligned slice", odd);
}

void bench_stencils(Bench *bench) {
    print_heading("Stencils");
    Job zoom = square(bench, ZOOM, 16);
    load_bytes(bench, PHOTO, 4, zoom.columns);
    run_stencil(bench, "2x bilinear zoom, RGBA", zoom);
    load_bytes(bench, PHOTO, 1, square(bench, MEAN, 1).columns);
    run_stencil(bench, "3x3 mean, u8", square(bench, MEAN, 1));
    run_stencil(bench, "5x5 Gaussian, u8", square(bench, GAUSSIAN, 1));
    load_floats(bench, UNIFORM);
    run_stencil(bench, "5-point stencil, f32", square(bench, LAPLACIAN, 4));
    run_stencil(bench, "transpose, f32", square(bench, TRANSPOSE, 4));
    load_bytes(bench, UNIFORM, 1, 0);
    for (size_t i = 0; i < bench->bytes; i++) bench->data[i] = bench->data[i] % 3 ? 0 : 255;
    share_data(bench);
    run_stencil(bench, "Life", square(bench, LIFE, 1));
}
