/* The C++ header: ownership, transfers and exceptions. */
#include <kernspec.hpp>

#include "sample.h"
#include "vector.h"

#include <span>

extern "C" {
#include "testing.h"
}

KSPEC_DECLARE_1D(kspec_u8x3_1d, uint8_t, KSPEC_U8, 3)
KSPEC_DECLARE_0D(kspec_i16_0d, int16_t, KSPEC_I16, 1)

namespace {

using Grid = kspec::Array<kspec_u32_2d>;
using Values = std::vector<uint32_t>;

template <class Owner>
constexpr bool is_move_only =
    !std::is_copy_constructible_v<Owner> && !std::is_copy_assignable_v<Owner> &&
    std::is_nothrow_move_constructible_v<Owner> && std::is_nothrow_move_assignable_v<Owner>;
static_assert(is_move_only<Grid> && is_move_only<kspec::Context>);
static_assert(!std::is_convertible_v<Grid, kspec_f32_1d>);
static_assert(!std::is_constructible_v<Grid::Extents, int>);
static_assert(!std::is_constructible_v<Grid::Extents, int, double>);

template <class Action> void expect_error(kspec_status status, const char *words, Action action) {
    try {
        action();
    } catch (const kspec::Error &error) {
        assert_int_equal(error.status(), status);
        assert_contains(error.what(), words);
        return;
    }
    fail_msg("nothing was thrown, but \"%s\" was expected", words);
}

cl_uint references(cl_mem buffer) {
    cl_uint count = 0;
    clGetMemObjectInfo(buffer, CL_MEM_REFERENCE_COUNT, sizeof count, &count, nullptr);
    return count;
}

void arrays_go_straight_to_launchers(void **) {
    kspec::Context context;
    const int rows = 2;
    const Grid values(context, {rows, 3}, Values{1, 2, 3, 4, 5, 6});
    Grid sums(context, values.shape());
    kspec::check(sample_add(nullptr, values, 10, sums));
    assert_true(sums.read() == (Values{11, 12, 13, 14, 15, 16}));
    kspec::check(sample_add(nullptr, values.slice({0, 0}, {2, 1}), 0, sums.slice({0, 2}, {2, 1})));
    assert_true(sums.read() == (Values{11, 12, 1, 14, 15, 4}));

    uint32_t few[] = {1, 2};
    kspec::check(sample_add_host(context, few, 1, few, 1, 2));
    assert_int_equal(few[1], 3);

    kspec::Array<kspec_f32_1d> floats(context, 2, std::array{1.5F, 3.0F});
    kspec::check(vector_multiply(nullptr, floats, floats, floats));
    assert_true(floats.read() == (std::vector{2.25F, 9.0F}));
}

void spans_structs_and_single_values_transfer(void **) {
    kspec::Context context;
    uint32_t host[] = {1, 2, 3, 4, 5, 6};
    Grid grid(context, {2, 2}, std::span<const uint32_t>(host).first(4)), copy(context, {2, 2});
    copy.copy_from(grid);
    copy.slice({1, 0}, {1, 2}).fill(0);
    copy.read(std::span(host).last(4));
    assert_true(Values(host, host + 6) == (Values{1, 2, 1, 2, 0, 0}));

    struct Pixel {
        uint8_t red, green, blue;
    };
    kspec::Array<kspec_u8x3_1d> pixels(context, 2, std::vector<Pixel>{{1, 2, 3}, {4, 5, 6}});
    pixels.slice(0, 1).fill({7, 8, 9});
    assert_true(pixels.read() == (std::vector<uint8_t>{7, 8, 9, 4, 5, 6}));
    pixels.fill(3);
    assert_true(pixels.read() == std::vector<uint8_t>(6, 3));

    kspec::Array<kspec_i16_0d> single(context);
    single.fill(-7);
    assert_true(single.value() == -7);
}

void each_owner_lets_go_once(void **) {
    kspec::Context context;
    cl_mem buffer = clCreateBuffer(context.handle(), CL_MEM_READ_WRITE, 64, nullptr, nullptr);
    {
        Grid first = Grid::wrap(context, buffer, {2, 2}, 4, {32, 4}), second = std::move(first);
        assert_int_equal(references(buffer), 2);
        kspec_u32_2d borrowed = second;
        kspec_u32_2d_free(&borrowed);
        first = second.slice({1, 0}, {1, 2});
        assert_int_equal(first.untyped().offset, 36);
        assert_int_equal(references(buffer), 3);
        second = std::move(first);
        assert_int_equal(references(buffer), 2);
    }
    assert_int_equal(references(buffer), 1);
    clReleaseMemObject(buffer);
}

void a_slice_outlives_its_array_and_context(void **) {
    Grid part;
    {
        kspec::Context opened, moved = std::move(opened), adopted(moved.queue());
        assert_ptr_equal(adopted.handle(), moved.handle());
        part = Grid(adopted, {2, 2}, Values{1, 2, 3, 4}).slice({0, 1}, {2, 1});
    }
    assert_true(part.read() == (Values{2, 4}));
}

void failures_are_exceptions(void **) {
    expect_error(KSPEC_NO_DEVICE, "no such thing", [] { kspec::Context none("no such thing"); });
    kspec::Context context;
    Grid grid(context, {1, 2}, Values{1, 2}), other(context, {2, 1}), unmade;
    expect_error(KSPEC_BAD_SHAPE, "'sums' has the shape [2, 1]",
                 [&] { kspec::check(sample_add(nullptr, grid, 1, other)); });
    expect_error(KSPEC_BAD_ARGUMENT, "never made",
                 [&] { kspec::check(sample_add(nullptr, grid, 1, unmade)); });
    expect_error(KSPEC_BAD_ARGUMENT, "never made", [&] { unmade.read(); });
    expect_error(KSPEC_BAD_SHAPE, "has 3 values, but the array has 2",
                 [&] { grid.write(Values(3)); });
    expect_error(KSPEC_BAD_SHAPE, "has 1 values", [&] { grid.read(Values(1)); });
    expect_error(KSPEC_BAD_SHAPE, "too large", [&] { Grid negative(context, {-1, 2}); });
    expect_error(KSPEC_BAD_SHAPE, "leaves axis 1", [&] { grid.slice({0, 1}, {1, 2}); });
    assert_true(grid.read() == (Values{1, 2}));
}

} // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(arrays_go_straight_to_launchers),
        cmocka_unit_test(spans_structs_and_single_values_transfer),
        cmocka_unit_test(each_owner_lets_go_once),
        cmocka_unit_test(a_slice_outlives_its_array_and_context),
        cmocka_unit_test(failures_are_exceptions),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
