/* Reads, writes, copies, pitched transfers and pinned memory. */
#include "grids.h"

KSPEC_DECLARE_4D(kspec_u8x3_4d, uint8_t, KSPEC_U8, 3)
KSPEC_DECLARE_0D(kspec_i16_0d, int16_t, KSPEC_I16, 1)

enum { SIDE = 4, LANES = 3, BYTES = SIDE * SIDE * SIDE * SIDE * LANES };

/* Copies between a slice of the host's model of an array and dense bytes. */
static void model_transfer(uint8_t *model, const kspec_array *slice, uint8_t *dense, bool upload) {
    const size_t *shape = slice->shape;
    for (size_t i = 0; i < shape[0] * shape[1] * shape[2] * shape[3]; i++, dense += LANES) {
        uint8_t *element = model + slice->offset;
        for (size_t axis = 4, rest = i; axis--; rest /= shape[axis])
            element += rest % shape[axis] * slice->strides[axis];
        memcpy(upload ? element : dense, upload ? dense : element, LANES);
    }
}

static kspec_u8x3_4d random_slice(kspec_u8x3_4d whole, const size_t *shape, uint64_t *random) {
    size_t start[4];
    for (int axis = 0; axis < 4; axis++)
        start[axis] = next_random(random) % (SIDE - shape[axis] + 1);
    kspec_u8x3_4d part;
    assert_ok(kspec_u8x3_4d_slice(&part, whole, start, shape));
    return part;
}

static void random_slices_follow_a_model(void **state) {
    uint8_t models[2][BYTES] = {0}, found[BYTES];
    kspec_u8x3_4d arrays[2];
    for (int i = 0; i < 2; i++)
        assert_ok(kspec_u8x3_4d_new(*state, &arrays[i], models[i], SIDE, SIDE, SIDE, SIDE));
    uint64_t random = 1;
    for (int round = 0; round < 400; round++) {
        size_t shape[4], bytes = LANES, target = round % 2;
        uint8_t data[BYTES];
        for (int axis = 0; axis < 4; axis++) bytes *= shape[axis] = 1 + next_random(&random) % SIDE;
        for (size_t i = 0; i < bytes; i++) data[i] = (uint8_t)next_random(&random);
        kspec_u8x3_4d from = random_slice(arrays[0], shape, &random),
                      to = random_slice(arrays[target], shape, &random);
        assert_ok(kspec_u8x3_4d_write(from, data));
        model_transfer(models[0], &from.array, data, true);
        kspec_status status = kspec_u8x3_4d_copy(to, from);
        if (status != KSPEC_OVERLAP || target) {
            assert_ok(status);
            model_transfer(models[target], &to.array, data, true);
        }
        assert_ok(kspec_u8x3_4d_read(to, found));
        model_transfer(models[target], &to.array, data, false);
        assert_memory_equal(found, data, bytes);
        assert_ok(kspec_u8x3_4d_read(arrays[target], found));
        assert_memory_equal(found, models[target], BYTES);
    }
    for (int i = 0; i < 2; i++) kspec_u8x3_4d_free(&arrays[i]);
}

static void a_single_value_makes_the_round_trip(void **state) {
    kspec_i16_0d first, second;
    int16_t value = -7;
    assert_ok(kspec_i16_0d_new(*state, &first, &value));
    assert_ok(kspec_i16_0d_new(*state, &second, NULL));
    assert_ok(kspec_i16_0d_copy(second, first));
    value = 0;
    assert_ok(kspec_i16_0d_read(second, &value));
    assert_true(value == -7);
    kspec_i16_0d_free(&first);
    kspec_i16_0d_free(&second);
}

static void copies_are_checked(void **state) {
    kspec_u32_2d grid = new_grid(*state, 2, 4, 0), left = slice_of(grid, 0, 0, 2, 2);
    assert_refused(kspec_u32_2d_copy(left, grid), KSPEC_BAD_SHAPE, "[2, 4] into [2, 2]");
    assert_refused(kspec_u32_2d_copy(left, slice_of(grid, 0, 1, 2, 2)), KSPEC_OVERLAP, "overlaps");
    assert_refused(kspec_u32_2d_copy(left, (kspec_u32_2d){0}), KSPEC_BAD_ARGUMENT, "never made");
    assert_counts_from(grid, 0);
    assert_ok(kspec_u32_2d_copy(left, slice_of(grid, 0, 2, 2, 2)));
    assert_grid(grid, 2, 3, 2, 3, 6, 7, 6, 7);
    kspec_u32_2d_free(&grid);
}

static void repeated_rows_can_be_read_but_not_written(void **state) {
    kspec_u32_2d row = new_grid(*state, 1, 2, 5), repeated;
    assert_ok(kspec_u32_2d_wrap(*state, &repeated, row.array.memory, 0, SIZES(3, 2), SIZES(0, 4)));
    assert_refused(kspec_u32_2d_write(repeated, (const uint32_t[6]){0}), KSPEC_OVERLAP,
                   "overlap each other");
    assert_grid(repeated, 5, 6, 5, 6, 5, 6);
    kspec_u32_2d_free(&repeated);
    kspec_u32_2d_free(&row);
}

static void host_rows_may_be_pitched(void **state) {
    kspec_u32_2d grid = new_grid(*state, 2, 4, 0), part = slice_of(grid, 0, 1, 2, 2);
    const uint32_t source[] = {21, 22, 0, 23, 24};
    uint32_t target[] = {9, 9, 9, 9, 9, 9, 9, 9};
    cl_event uploaded = NULL, downloaded = NULL;
    assert_ok(kspec_u32_2d_upload(KSPEC_LAUNCH(.done = &uploaded), part, source, 12));
    assert_ok(kspec_u32_2d_download(
        KSPEC_LAUNCH(.wait = &uploaded, .wait_count = 1, .done = &downloaded), part, target, 20));
    await(downloaded);
    await(uploaded);
    assert_values(uint32_t, target, 21, 22, 9, 9, 9, 23, 24, 9);
    assert_refused(kspec_u32_2d_upload(KSPEC_LAUNCH(.done = &uploaded), part, source, 4),
                   KSPEC_BAD_SHAPE, "row pitch 4 is less than a row's 8 bytes");
    assert_null(uploaded);
    assert_refused(kspec_u32_2d_upload(NULL, part, source, PTRDIFF_MAX), KSPEC_BAD_SHAPE,
                   "too large");
    assert_refused(kspec_u32_2d_upload(NULL, part, source, (size_t)-8), KSPEC_BAD_SHAPE,
                   "is negative");
    assert_refused(kspec_u32_2d_download(NULL, part, NULL, 0), KSPEC_BAD_ARGUMENT, "NULL");
    assert_grid(grid, 0, 21, 22, 3, 4, 23, 24, 7);
    kspec_u32_2d_free(&grid);
}

/* A GPU stages these through a ring of pinned pieces, the last of them partly filled. */
static void large_transfers_arrive_whole(void **state) {
    kspec_u32_2d grid = new_grid(*state, 1500, 1001, 0);
    assert_counts_from(grid, 0);
    assert_counts_from(slice_of(grid, 3, 0, 1400, 1001), 3003);
    kspec_u32_2d_free(&grid);
}

static void pinned_memory_transfers_and_keeps_its_context(void **state) {
    enum { ROWS = 1100, COLUMNS = 1024, COUNT = ROWS * COLUMNS };
    void *memory = state;
    assert_refused(kspec_pinned_new(*state, &memory, SIZE_MAX), KSPEC_OUT_OF_MEMORY, "largest");
    assert_null(memory);
    kspec_context *context = NULL;
    assert_ok(kspec_open(&context, NULL));
    assert_ok(kspec_pinned_new(context, &memory, COUNT * sizeof(uint32_t)));
    kspec_close(context);
    uint32_t *values = memory;
    kspec_u32_2d grid = new_grid(context, ROWS, COLUMNS, 0);
    assert_ok(kspec_u32_2d_read(grid, values));
    for (size_t i = 0; i < COUNT; i++) values[i] += 4;
    assert_ok(kspec_u32_2d_upload(NULL, grid, values, 0));
    assert_counts_from(grid, 4);
    kspec_u32_2d_free(&grid);
    kspec_pinned_free(context, NULL);
    kspec_pinned_free(context, memory);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_slices_follow_a_model),
        cmocka_unit_test(a_single_value_makes_the_round_trip),
        cmocka_unit_test(copies_are_checked),
        cmocka_unit_test(repeated_rows_can_be_read_but_not_written),
        cmocka_unit_test(host_rows_may_be_pitched),
        cmocka_unit_test(large_transfers_arrive_whole),
        cmocka_unit_test(pinned_memory_transfers_and_keeps_its_context),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
