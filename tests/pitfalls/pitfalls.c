/* What has gone wrong in other libraries and drivers, where no other suite meets it. The program
 * takes its locale from the environment, as many do; locale.sh runs the test that needs one. */
#include "pitfalls.h"
#include "testing.h"

#include <locale.h>
#include <math.h>

static void scratch_from_an_earlier_launch_of_the_same_size_never_shows(void **state) {
    enum { COUNT = 1 << 22 };
    uint32_t *running = allocate(COUNT * sizeof *running);
    for (uint32_t value = 1; value <= 500; value++) {
        uint32_t total = 0, difference = 0;
        assert_ok(pitfalls_steady_host(*state, value, &total, running, COUNT));
        assert_int_equal(total, value * COUNT);
        for (uint32_t i = 0; i < COUNT; i++) difference |= running[i] ^ value * (i + 1);
        assert_int_equal(difference, 0);
    }
    free(running);
}

static void a_decimal_comma_changes_nothing(void **state) {
    assert_string_equal(localeconv()->decimal_point, ",");
    const float values[] = {0.125F, 0.25F, 0.75F, 0.875F, 1.25F, 1.5F};
    for (int reference = 0; reference < 2; reference++) {
        float scaled[LENGTH(values)] = {0};
        uint32_t counts[2] = {0};
        assert_ok(reference ? pitfalls_fractions_ref(values, 1, scaled, counts, 6)
                            : pitfalls_fractions_host(*state, values, 1, scaled, counts, 6));
        assert_values(float, scaled, 0.3125F, 0.5F, 1.25F, 1.4375F, 2, 2.375F);
        assert_values(uint32_t, counts, 2, 2);
    }
}

/* Also: three lanes take three bytes, bytes are promoted, and a true lane counts as 1. */
static void names_that_drivers_reserve_are_free(void **state) {
    uint8_t found[7] = {[6] = 99};
    uint32_t above = 0;
    assert_ok(pitfalls_kernel_host(*state, (uint8_t[]){1, 2, 3, 4, 5, 255}, 2, found, &above, 2));
    assert_values(uint8_t, found, 3, 4, 5, 6, 7, 1, 99);
    assert_int_equal(above, 3);
}

/* Newer NVIDIA GPUs need the runtime's help with this. */
static void a_minus_survives_among_three_extremes(void **state) {
    int32_t extremes[4];
    assert_ok(pitfalls_negated_host(*state, (int32_t[]){1, 5, 2, 1, -5, 2}, extremes, 2));
    assert_values(int32_t, extremes, -5, 2, 1, 5);
}

/* And with this. */
static void a_least_byte_equals_its_bound(void **state) {
    uint8_t quotients[3];
    assert_ok(pitfalls_floored_host(*state, (uint8_t[]){112, 0, 7}, quotients, 3));
    assert_values(uint8_t, quotients, 0, 0, 0);
}

/* NVIDIA's compiler would read a literal of more than 16 bytes from address 0. */
static void wide_constant_vectors_can_be_indexed(void **state) {
    uint64_t picked[5];
    int64_t counts[8];
    assert_ok(pitfalls_wide_constants_host(*state, picked, counts, 5));
    assert_values(uint64_t, picked, 5, 6, 7, 5, 6);
    assert_values(int64_t, counts, 3, 6, 9, 12, 2, 4, 6, 8);
}

static void every_byte_survives_an_image(void **state) {
    uint8_t values[256], copy[256], bytes[256];
    if (!kspec_context_device(*state)->has_images) skip();
    for (int i = 0; i < 256; i++) values[i] = (uint8_t)i;
    assert_ok(pitfalls_round_trip_host(*state, values, copy, bytes, 8, 8));
    assert_memory_equal(copy, values, sizeof values);
    assert_memory_equal(bytes, values, sizeof values);
}

static void whole_coordinates_land_on_texels(void **state) {
    const float values[] = {0, 64, 8, 200, 32, 1};
    float found[LENGTH(values)];
    kspec_status status = pitfalls_centres_host(*state, values, found, 2, 3);
    if (status == KSPEC_UNSUPPORTED) skip(); /* only RGBA formats are required */
    assert_ok(status);
    assert_memory_equal(found, values, sizeof values);
}

/* Through the reference or on the device. */
#define RUN(op, ...) assert_ok(reference ? op##_ref(__VA_ARGS__) : op##_host(*state, __VA_ARGS__))

static void extremes_ignore_a_nan_that_they_hold(void **state) {
    const float values[] = {NAN, NAN, 3, NAN};
    for (int reference = 0; reference < 2; reference++) {
        float whole = NAN, parts[] = {NAN, NAN}, rows[] = {NAN, 1, NAN, 1}, columns[] = {NAN, NAN},
              cells[] = {NAN, NAN, 5, NAN};
        RUN(pitfalls_held, values, &whole, parts, rows, columns, cells, 2, 2);
        assert_values(float, &whole, 3);
        assert_values(float, parts, 3, -INFINITY);
        assert_values(float, rows, INFINITY, 1, 3, 1);
        assert_values(float, columns, 3, -INFINITY);
        assert_values(float, cells, INFINITY, 3, 5, INFINITY);

        whole = parts[0] = columns[0] = cells[1] = NAN;
        RUN(pitfalls_held, values, &whole, parts, rows, columns, cells, 0, 2);
        assert_values(float, ((float[]){whole, parts[0], columns[0], cells[1]}), -INFINITY,
                      -INFINITY, -INFINITY, INFINITY);
    }
}

static void a_copy_sees_each_store_to_a_lane(void **state) {
    for (int reference = 0; reference < 2; reference++) {
        int32_t steps[12] = {0};
        RUN(pitfalls_copies, (const int32_t[]){1, 2, 3, 4}, steps, 1);
        assert_values(int32_t, steps, 1, 2, 3, 14, 1, 2, 3, 7, 3, 2, 3, 2);
    }
}

static void large_private_arrays_fit_a_large_group(void **state) {
    enum { COUNT = 20000 };
    uint32_t values[COUNT], found[COUNT], total = 0;
    for (uint32_t i = 0; i < COUNT; i++) values[i] = i;
    assert_ok(pitfalls_roomy_host(*state, values, found, &total, COUNT));
    for (uint32_t i = 0; i < COUNT; i++) assert_int_equal(found[i], i % 1024 < 512 ? i : 0);
    assert_int_equal(total, COUNT * (COUNT - 1) / 2);
}

int main(int count, char **words) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scratch_from_an_earlier_launch_of_the_same_size_never_shows),
        cmocka_unit_test(a_decimal_comma_changes_nothing),
        cmocka_unit_test(names_that_drivers_reserve_are_free),
        cmocka_unit_test(a_minus_survives_among_three_extremes),
        cmocka_unit_test(a_least_byte_equals_its_bound),
        cmocka_unit_test(wide_constant_vectors_can_be_indexed),
        cmocka_unit_test(every_byte_survives_an_image),
        cmocka_unit_test(whole_coordinates_land_on_texels),
        cmocka_unit_test(extremes_ignore_a_nan_that_they_hold),
        cmocka_unit_test(a_copy_sees_each_store_to_a_lane),
        cmocka_unit_test(large_private_arrays_fit_a_large_group),
    };
    setlocale(LC_ALL, "");
    if (count > 1) cmocka_set_test_filter(words[1]);
    else cmocka_set_skip_filter("a_decimal_comma*");
    return cmocka_run_group_tests(tests, open_context, close_context);
}
