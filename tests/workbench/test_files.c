/* The file readers and writers, on what NumPy, Pillow and ImageMagick wrote; see files/make.py. */
#include "testing.h"
#include "workbench/files/convert.h"

#include "ir/node.h"

#include <math.h>

enum { PIXELS = 15 };

static int open_arena(void **state) {
    *state = allocate(sizeof(Arena));
    return 0;
}

static int close_arena(void **state) {
    arena_free(*state);
    free(*state);
    return 0;
}

static Reading load(Arena *arena, const char *path, const char *type) {
    Reading reading = {.arena = arena, .most_bytes = 1 << 20};
    const char *problem = read_array_file(&reading, path);
    assert_string_equal(problem ? problem : array_type_text(arena, &reading.array), type);
    return reading;
}

static const char *all_elements(Arena *arena, const HostArray *array) {
    return elements_text(arena, array, 0, lane_count(array) / array->type.lanes);
}

static void reads_arrays_in_any_order(void **state) {
    static const char *const files[][2] = {
        {"little", "i32"}, {"big", "u16"},     {"fortran", "f32"}, {"big_fortran", "f64"},
        {"half", "f16"},   {"version2", "i8"}, {"version3", "i8"}};
    for (size_t i = 0; i < LENGTH(files); i++) {
        HostArray array = load(*state, format(*state, "%s.npy", files[i][0]),
                               format(*state, "%s[2, 3, 4]", files[i][1]))
                              .array;
        for (int k = 0; k < 24; k++) assert_true(get_lane(&array, k) == k);
    }
}

static void reads_unusual_arrays(void **state) {
    static const char *const files[][3] = {
        {"half_edges.npy", "f16[5]", "-0.5 6.55e+04 5.96e-08 -inf nan"},
        {"bool.npy", "u8[3]", "1 0 1"},
        {"single.npy", "u64", "18446744073709551615"},
        {"empty.npy", "f32[0, 5]", ""}};
    for (size_t i = 0; i < LENGTH(files); i++) {
        HostArray array = load(*state, files[i][0], files[i][1]).array;
        assert_string_equal(all_elements(*state, &array), files[i][2]);
    }
}

/* Lane c of pixel k is `steps[c] * k`, counted down from the type's top if the step is negative. */
static void reads_pictures(void **state) {
    static const struct {
        const char *path, *type;
        int steps[4], tolerance;
    } files[] = {
        {"gray.png", "u8", {17}, 0},
        {"gray4.png", "u8", {17}, 0},
        {"gray16.png", "u16", {4001}, 0},
        {"gray_alpha.png", "u8x2", {17, -1}, 0},
        {"My Photo.PNG", "u8x3", {17, 1, 2}, 0},
        {"palette.png", "u8x3", {17, 1, 2}, 0},
        {"interlaced.png", "u8x3", {17, 1, 2}, 0},
        {"rgba.png", "u8x4", {17, 1, 2, -1}, 0},
        {"palette_alpha.png", "u8x4", {17, 1, 2, -1}, 0},
        {"rgba16.png", "u16x4", {17 * 257, 257, 2 * 257, -257}, 0},
        {"gray.jpg", "u8", {17}, 1},
        {"Colour.JPEG", "u8x3", {17, 1, 2}, 3},
        {"progressive.jpg", "u8x3", {17, 1, 2}, 3},
        {"gray.tif", "u8", {17}, 0},
        {"gray16.tif", "u16", {4001}, 0},
        {"inverted.tif", "u16", {4001}, 0},
        {"float.tif", "f32", {300}, 0},
        {"rgba.tif", "u8x4", {17, 1, 2, -1}, 0},
        {"palette.tif", "u8x3", {17, 1, 2}, 0},
        {"planes.tif", "u8x3", {17, 1, 2}, 0},
        {"rgb.bmp", "u8x3", {17, 1, 2}, 0},
        {"palette.bmp", "u8x3", {17, 1, 2}, 0},
        {"palette_v5.bmp", "u8x3", {17, 1, 2}, 0},
        {"top_down.bmp", "u8x3", {17, 1, 2}, 0},
        {"rgb.ppm", "u8x3", {17, 1, 2}, 0},
        {"turned_palette.tif", "u8x3", {17, 1, 2}, 0},
        {"rgba.bmp", "u8x4", {17, 1, 2, -1}, 0},
        {"gray.pgm", "u8", {17}, 0},
        {"plain.pgm", "u8", {17}, 0},
        {"gray16.pgm", "u16", {4001}, 0},
        {"turned.png", "u8", {17}, 0},
        {"turned.tif", "u8", {17}, 0},
        {"turned2.jpg", "u8", {17}, 1},
        {"turned3.jpg", "u8", {17}, 1},
        {"turned4.jpg", "u8", {17}, 1},
        {"turned5.jpg", "u8", {17}, 1},
        {"turned6.jpg", "u8", {17}, 1},
        {"turned7.jpg", "u8", {17}, 1},
        {"turned8.jpg", "u8", {17}, 1},
    };
    for (size_t i = 0; i < LENGTH(files); i++) {
        HostArray picture =
            load(*state, files[i].path, format(*state, "%s[3, 5]", files[i].type)).array;
        for (int lane = 0; lane < PIXELS * picture.type.lanes; lane++) {
            int step = files[i].steps[lane % picture.type.lanes], pixel = lane / picture.type.lanes;
            Lane expected = (step < 0 ? greatest_lane(picture.type) : 0) + step * pixel;
            assert_true(fabsl(get_lane(&picture, lane) - expected) <= files[i].tolerance);
        }
    }
    HostArray bits = load(*state, "one_bit.png", "u8[3, 5]").array;
    assert_string_equal(elements_text(*state, &bits, 3, 4), "255 0 255 0");
    bits = load(*state, "one_bit.tif", "u8[3, 5]").array;
    assert_string_equal(elements_text(*state, &bits, 3, 4), "255 0 255 0");
    HostArray tiles = load(*state, "tiles.tif", "i16[20, 35]").array;
    for (int k = 0; k < 20 * 35; k++) assert_true(get_lane(&tiles, k) == k - 100);
}

static void refuses_bad_files(void **state) {
    static const char *const files[][2] = {
        {"truncated.npy", "truncated: i32[2, 3, 4] needs 96 bytes, but it has 91"},
        {"truncated.png", "it is truncated"},
        {"truncated.jpg", "it is truncated"},
        {"huge.npy", "too large: f32[1099511627776, 1099511627776]"},
        {"huge.png", "too large: 100000 x 100000"},
        {"huge.jpg", "too large: 65000 x 65000"},
        {"damaged.png", "damaged PNG (IHDR: CRC error)"},
        {"cmyk.jpg", "CMYK"},
        {"complex.npy", "dtype is \"<c8\""},
        {"objects.npy", "dtype is \"|O\""},
        {"records.npy", "records"},
        {"damaged.jpg", "Corrupt JPEG data"},
        {"cmyk.tif", "CMYK"},
        {"pages.tif", "several pages"},
        {"truncated.tif", "cannot be decoded as a TIFF"},
        {"gray.gif", "its format is image/gif, and kspec reads PNG"},
        {"gray.webp", "image/webp"},
        {"none.png", "No such file"},
        {".", "Is a directory"},
    };
    for (size_t i = 0; i < LENGTH(files); i++) {
        const char *problem =
            read_array_file(&(Reading){.arena = *state, .most_bytes = SIZE_MAX}, files[i][0]);
        assert_contains(problem ? problem : "", files[i][1]);
    }
    assert_contains(read_array_file(&(Reading){.arena = *state, .most_bytes = 59}, "rgba.png"),
                    "limit of 59 bytes");
}

static size_t read_bytes(const char *path, char bytes[BUFSIZ]) {
    FILE *file = fopen(path, "rb");
    size_t length = fread(bytes, 1, BUFSIZ, file);
    fclose(file);
    return length;
}

/* The last byte of this BMP only pads a row. */
static void refuses_a_file_cut_anywhere(void **state) {
    static const struct {
        const char *path, *(*read)(Reading *);
        size_t spare;
    } files[] = {{"fortran.npy", read_npy, 0},  {"interlaced.png", read_png, 0},
                 {"Colour.JPEG", read_jpeg, 0}, {"rgb.ppm", read_netpbm, 0},
                 {"rgb.bmp", read_bmp, 1},      {"progressive.jpg", read_jpeg, 0}};
    for (size_t i = 0; i < LENGTH(files); i++) {
        char bytes[BUFSIZ];
        for (size_t length = read_bytes(files[i].path, bytes) - files[i].spare; --length;) {
            Reading reading = {
                .arena = *state, .file = fmemopen(bytes, length, "rb"), .most_bytes = 1 << 20};
            const char *problem = files[i].read(&reading);
            fclose(reading.file);
            assert_contains(problem ? problem : "", "truncated");
        }
    }
}

/* Each case gives the type and the element at index 1, or the refusal. */
static void converts_only_without_loss(void **state) {
    static const struct {
        const char *path;
        kspec_type type;
        const char *result;
    } cases[] = {
        {"gray.png", {KSPEC_U8, 4, 2, 0}, "u8x4[3, 5] (17, 17, 17, 255)"},
        {"gray_alpha.png", {KSPEC_U8, 4, 2, 0}, "u8x4[3, 5] (17, 17, 17, 254)"},
        {"opaque.png", {KSPEC_U8, 3, 2, 0}, "u8x3[3, 5] (17, 1, 2)"},
        {"gray_as_rgb.png", {KSPEC_U8, 1, 2, 0}, "u8[3, 5] 17"},
        {"gray_as_rgb.png", {KSPEC_U16, 2, 2, 0}, "u16x2[3, 5] (4369, 65535)"},
        {"rgba16.png", {KSPEC_U8, 4, 2, 0}, "u8x4[3, 5] (17, 1, 2, 254)"},
        {"gray.png", {KSPEC_F32, 2, 2, 0}, "f32x2[3, 5] (0.06666667, 1)"},
        {"gray16.png", {KSPEC_I32, 1, 1, 0}, "i32[15] 4001"},
        {"palette.png", {KSPEC_U8, 1, 3, 0}, "u8[3, 5, 4] 0"},
        {"palette.png",
         {KSPEC_U8, 1, 2, 0},
         "is u8x3 (RGB), and the parameter's u8 would lose its colour"},
        {"rgba.png",
         {KSPEC_U8, 3, 2, 0},
         "is u8x4 (RGBA), and the parameter's u8x3 would lose its transparency"},
        {"gray16.png",
         {KSPEC_U8, 1, 2, 0},
         "is u16 (gray), and the parameter's u8 would lose some"},
        {"gray.png", {KSPEC_I8, 1, 2, 0}, "i8 would lose some"},
        {"gray.png", {KSPEC_U8, 1, 4, 0}, "the parameter has 4 axes"},
        {"big_fortran.npy", {KSPEC_U8, 4, 2, 0}, "u8x4[2, 3] (4, 5, 6, 7)"},
        {"little.npy", {KSPEC_I32, 3, 2, 0}, "needs 3 axes, ending in the 3 lanes of i32x3"},
        {"little.npy", {KSPEC_I32, 1, 1, 0}, "holds i32[2, 3, 4], but the parameter needs 1 axis"},
        {"tenths.npy", {KSPEC_F32, 1, 1, 0}, "f32[2] 0.1"},
        {"vast.npy",
         {KSPEC_F32, 1, 1, 0},
         "holds f64, and the parameter's f32 would change the value 1e+39"},
        {"double.tif", {KSPEC_F32, 2, 2, 0}, "f32x2[3, 5] (0.1, 1)"},
        {"float.tif", {KSPEC_U16, 2, 2, 0}, "u16x2[3, 5] (300, 65535)"},
        {"float.tif", {KSPEC_U8, 1, 2, 0}, "is f32 (gray), and the parameter's u8 would lose some"},
        {"tiles.tif", {KSPEC_F32, 1, 2, 0}, "f32[20, 35] -99"},
        {"single.npy", {KSPEC_F64, 1, 0, 0}, "would change the value 18446744073709551615"},
        {"half_edges.npy", {KSPEC_I32, 1, 1, 0}, "would change the value -0.5"},
    };
    Arena *arena = *state;
    for (size_t i = 0; i < LENGTH(cases); i++) {
        Reading reading = {.arena = arena, .most_bytes = 1 << 20};
        assert_null(read_array_file(&reading, cases[i].path));
        Array parameter = {.rank = cases[i].type.rank,
                           .extents[2] = integer_node(arena, SCALAR_I64, (Span){0}, wide(4))};
        HostArray values = {.type = cases[i].type};
        const char *problem = convert_input(&reading, &parameter, &values);
        assert_contains(problem ? problem
                                : format(arena, "%s %s", array_type_text(arena, &values),
                                         elements_text(arena, &values, 1, 1)),
                        cases[i].result);
    }
}

static void writes_what_numpy_writes(void **state) {
    char expected[BUFSIZ], written[BUFSIZ];
    HostArray array = load(*state, "little.npy", "i32[2, 3, 4]").array;
    array.type = (kspec_type){KSPEC_I32, 4, 2, 0};
    FILE *file = fmemopen(written, sizeof written, "wb");
    write_npy(*state, file, &array);
    size_t length = read_bytes("little.npy", expected);
    assert_int_equal(ftell(file), length);
    fclose(file);
    assert_memory_equal(written, expected, length);
}

static const char *through_png(Arena *arena, kspec_type type, void *data, size_t *clipped) {
    HostArray picture;
    Reading reading = {.arena = arena, .file = tmpfile(), .most_bytes = 1 << 20};
    assert_null(convert_picture(arena, &(HostArray){type, {1, 2, 2}, data}, &picture, clipped));
    assert_null(write_png(arena, reading.file, &picture));
    rewind(reading.file);
    assert_null(read_png(&reading));
    fclose(reading.file);
    return format(arena, "%s %s", array_type_text(arena, &reading.array),
                  all_elements(arena, &reading.array));
}

static void writes_pictures(void **state) {
    size_t clipped = 0;
    assert_string_equal(through_png(*state, (kspec_type){KSPEC_U16, 1, 3, 0},
                                    (uint16_t[]){1, 2, 300, 65535}, &clipped),
                        "u16x2[1, 2] (1, 2) (300, 65535)");
    assert_string_equal(
        through_png(*state, (kspec_type){KSPEC_I64, 1, 2, 0}, (int64_t[]){0, 255}, &clipped),
        "u8[1, 2] 0 255");
    assert_string_equal(
        through_png(*state, (kspec_type){KSPEC_U32, 1, 2, 0}, (uint32_t[]){1, 256}, &clipped),
        "u16[1, 2] 1 256");
    assert_int_equal(clipped, 0);
    assert_string_equal(through_png(*state, (kspec_type){KSPEC_F32, 3, 2, 0},
                                    (float[]){0, 0.2F, 1, -1, 7, NAN}, &clipped),
                        "u16x3[1, 2] (0, 13107, 65535) (0, 65535, 0)");
    assert_int_equal(clipped, 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_arrays_in_any_order),
        cmocka_unit_test(reads_unusual_arrays),
        cmocka_unit_test(reads_pictures),
        cmocka_unit_test(refuses_bad_files),
        cmocka_unit_test(refuses_a_file_cut_anywhere),
        cmocka_unit_test(converts_only_without_loss),
        cmocka_unit_test(writes_what_numpy_writes),
        cmocka_unit_test(writes_pictures),
    };
    return cmocka_run_group_tests(tests, open_arena, close_arena);
}
