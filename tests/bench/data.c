/* Fills the inputs' memory. Its second half repeats the first. */
#include "bench.h"

#include "picture.h"
#include "samples.h"

#include <stdlib.h>

static void tile_photo(const Bench *bench, Contents contents, kspec_u8_1d bytes) {
    Picture photo = load_picture(bench->photo, contents.channels);
    if (!photo.pixels) exit(1);
    kspec_u8_2d pixels;
    check(kspec_u8_2d_new(bench->context, &pixels, photo.pixels, photo.rows,
                          photo.columns * (size_t)contents.channels));
    check(samples_tile(NULL, pixels, (int64_t)contents.columns * contents.channels, bytes));
    kspec_u8_2d_free(&pixels);
    free_picture(&photo);
}

/* Wider samples are made from bytes, which wait in the outputs' memory. */
static void make(const Bench *bench, Contents contents) {
    static kspec_status (*const makers[])(const kspec_launch *,
                                          kspec_u8_1d) = {[UNIFORM] = samples_uniform,
                                                          [FLAT] = samples_flat,
                                                          [SMOOTH] = samples_smooth,
                                                          [CELLS] = samples_cells};
    const kspec_type type = {(unsigned char)contents.scalar, 1, 1, 0};
    const size_t count = bench->bytes / lane_size(type);
    kspec_array data = view_of(bench, INPUTS, type, 0, &count, NULL);
    kspec_u8_1d bytes = {view_of(bench, type.scalar == KSPEC_U8 ? INPUTS : OUTPUTS,
                                 kspec_u8_1d_type(), 0, &count, NULL)};
    if (contents.data == PHOTO) tile_photo(bench, contents, bytes);
    else check(makers[contents.data](NULL, bytes));
    if (type.scalar == KSPEC_U16)
        check(samples_shorts(NULL, bytes, contents.data != FLAT, (kspec_u16_1d){data}));
    if (type.scalar == KSPEC_F16) check(samples_halves(NULL, bytes, (kspec_f16_1d){data}));
    if (type.scalar == KSPEC_F32)
        check(samples_floats(NULL, bytes, contents.data == SMOOTH || contents.data == UNIFORM,
                             (kspec_f32_1d){data}));
    kspec_u8_1d_free(&bytes);
    kspec_array_free(&data);
}

static void share(Bench *bench) {
    kspec_array halves[2];
    for (size_t half = 0; half < 2; half++)
        check(kspec_array_slice(&halves[half], &bench->memory[INPUTS],
                                (size_t[]){half * bench->bytes}, &bench->bytes));
    check(kspec_array_copy(&halves[1], &halves[0]));
    if (!bench->peer) return;
    unsigned char *theirs = bench->task.inputs;
    check(kspec_array_read(&halves[0], bench->host));
    /* A peer that fails here fails again in its call, which marks the row. */
    bench->peer->copy(theirs, bench->host, bench->bytes);
    bench->peer->copy(theirs + bench->bytes, theirs, bench->bytes);
}

void load(Bench *bench, Contents contents) {
    const Contents held = bench->contents;
    if (held.data == contents.data && held.scalar == contents.scalar &&
        held.channels == contents.channels && held.columns == contents.columns)
        return;
    make(bench, contents);
    share(bench);
    bench->contents = contents;
}

void load_for(Bench *bench, const Launch *launch, const Case *test) {
    const kspec_type type = launch->op->parameters[0].type;
    if (launch->op->parameters[0].role == KSPEC_SCALAR) return;
    Contents contents = {.data = test->data,
                         .scalar = lane_size(type) == 4 ? KSPEC_F32 : (kspec_scalar)type.scalar};
    if (test->data == PHOTO) {
        contents.channels = type.lanes;
        contents.columns = test->rows == ALIGNED ? launch->job.columns : bench->contents.columns;
        if (!contents.columns) contents.columns = launch->job.columns;
    }
    load(bench, contents);
}
