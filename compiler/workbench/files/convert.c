#include "workbench/files/convert.h"

#include "ir/node.h"

#include <math.h>

/* A float is rounded to a shorter one, as typed digits are, unless it is too large for that. */
static bool put_converted(HostArray *to, size_t index, const HostArray *from, Lane value) {
    bool rounds = holds_floats(from->type) && holds_floats(to->type) &&
                  isfinite(rounded_lane(to->type, value));
    return put_exactly(to, index, rounds ? rounded_lane(to->type, value) : value);
}

static const char *convert_array(Arena *arena, const HostArray *from, HostArray *to) {
    kspec_type type = to->type;
    int rank = type.rank + (type.lanes > 1);
    if (from->type.rank != rank || (type.lanes > 1 && from->shape[type.rank] != type.lanes))
        return format(arena, "it holds %s, but the parameter needs %d ax%cs%s",
                      array_type_text(arena, from), rank, rank == 1 ? 'i' : 'e',
                      type.lanes > 1 ? format(arena, ", ending in the %d lanes of %s", type.lanes,
                                              element_text(arena, type))
                                     : "");
    for (int axis = 0; axis < type.rank; axis++) to->shape[axis] = from->shape[axis];
    to->data = from->data;
    if (from->type.scalar == type.scalar) return NULL;
    allocate_lanes(arena, to);
    for (size_t i = 0, count = lane_count(to); i < count; i++)
        if (!put_converted(to, i, from, get_lane(from, i)))
            return format(arena,
                          "it holds %s, and the parameter's %s would change the value %s; convert "
                          "it first, as with NumPy's astype",
                          element_text(arena, from->type), element_text(arena, type),
                          lane_text(from->type, get_lane(from, i)).text);
    return NULL;
}

static bool has_alpha(int channels) { return channels % 2 == 0; }

static Lane full_level(kspec_type type) { return holds_floats(type) ? 1 : greatest_lane(type); }

/* Returns what would be lost, or NULL. Samples of u8 and u16 are levels, and others are numbers. */
static const char *convert_pixel(const HostArray *from, HostArray *to, size_t pixel) {
    int have = from->type.lanes, want = to->type.lanes;
    bool are_levels = from->type.scalar <= KSPEC_U16;
    Lane full = full_level(from->type), rgba[4];
    for (int i = 0; i < 3; i++) rgba[i] = get_lane(from, pixel * have + (have > 2 ? i : 0));
    rgba[3] = has_alpha(have) ? get_lane(from, pixel * have + have - 1)
              : are_levels    ? full
                              : full_level(to->type);
    if (want < 3 && have > 2 && (rgba[0] != rgba[1] || rgba[0] != rgba[2])) return "its colour";
    if (!has_alpha(want) && has_alpha(have) && rgba[3] != full) return "its transparency";
    for (int i = 0; i < want; i++) {
        Lane value = rgba[want == 2 && i ? 3 : i];
        if (are_levels && to->type.scalar <= KSPEC_U16)
            value = value * greatest_lane(to->type) / full;
        if (are_levels && holds_floats(to->type))
            put_lane(to, pixel * want + i, (double)value / (double)full);
        else if (!put_converted(to, pixel * want + i, from, value)) return "some of its values";
    }
    return NULL;
}

static const char *convert_pixels(Arena *arena, const HostArray *from, HostArray *to) {
    static const char *const kinds[] = {"gray", "gray with alpha", "RGB", "RGBA"};
    to->data = from->data;
    if (from->type.scalar == to->type.scalar && from->type.lanes == to->type.lanes) return NULL;
    allocate_lanes(arena, to);
    for (size_t pixel = 0; pixel < from->shape[0] * from->shape[1]; pixel++) {
        const char *lost = convert_pixel(from, to, pixel);
        if (lost)
            return format(arena, "the picture is %s (%s), and the parameter's %s would lose %s",
                          element_text(arena, from->type), kinds[from->type.lanes - 1],
                          element_text(arena, to->type), lost);
    }
    return NULL;
}

/* A picture fills one axis row after row, or two, or three of which the last is for channels. */
static const char *fit_picture(const Reading *reading, const Array *parameter, HostArray *to) {
    const HostArray *from = &reading->array;
    HostArray pixels = {
        {to->type.scalar, to->type.lanes, 2, 0}, {from->shape[0], from->shape[1]}, NULL};
    bool by_axis = parameter->rank == 3 && to->type.lanes == 1;
    if (by_axis) {
        int64_t channels =
            is_constant(parameter->extents[2]) ? integer_value(parameter->extents[2]) : 0;
        pixels.type.lanes =
            channels >= 1 && channels <= MAX_LANES ? (unsigned char)channels : from->type.lanes;
    } else if (parameter->rank != 1 && parameter->rank != 2) {
        return format(reading->arena, "the picture is %s, but the parameter has %d axes of %s",
                      array_type_text(reading->arena, from), parameter->rank,
                      element_text(reading->arena, to->type));
    }
    if (byte_count(&pixels) > reading->most_bytes)
        return format(reading->arena, "as %s it is too large for the device",
                      array_type_text(reading->arena, &pixels));
    const char *problem = convert_pixels(reading->arena, from, &pixels);
    *to = (HostArray){to->type, {from->shape[0], from->shape[1], pixels.type.lanes}, pixels.data};
    if (parameter->rank == 1) to->shape[0] *= from->shape[1];
    return problem;
}

/* As `write_csv` lays an array out. One axis may also be a single row. */
static const char *fit_table(Arena *arena, const HostArray *table, HostArray *to) {
    size_t rows = table->shape[0], columns = table->shape[1], lanes = to->type.lanes;
    int rank = to->type.rank, open = 0;
    bool fits = columns % lanes == 0 &&
                (rank > 1 || (rank ? rows == 1 || columns == lanes : rows * columns == lanes));
    to->data = table->data;
    if (rank) to->shape[rank - 1] = (rank > 1 ? columns : rows * columns) / lanes;
    if (rank == 2) to->shape[0] = rows;
    for (int axis = 0; rank > 2 && axis < rank - 1; axis++)
        if (to->shape[axis]) rows /= to->shape[axis];
    for (int axis = 0; axis < rank - 1; axis++)
        if (!to->shape[axis] && !open++) to->shape[axis] = rows;
    if (open > 1)
        return "its rows stand for several axes; give their sizes before the file, as in h=480";
    if (fits && lane_count(to) == lane_count(table)) return NULL;
    return format(
        arena, "its %zu row%s of %zu number%s cannot fill the parameter's %d ax%cs of %s%s",
        table->shape[0], plural((long long)table->shape[0]), columns, plural((long long)columns),
        rank, rank == 1 ? 'i' : 'e', element_text(arena, to->type),
        rank == 1 && columns == 2 ? "; if its commas are decimal marks, save it with points" : "");
}

const char *convert_input(const Reading *reading, const Array *parameter, HostArray *values) {
    if (reading->is_table) return fit_table(reading->arena, &reading->array, values);
    return reading->is_picture ? fit_picture(reading, parameter, values)
                               : convert_array(reading->arena, &reading->array, values);
}

const char *picture_shape(Arena *arena, const HostArray *values, HostArray *picture) {
    bool by_axis =
        values->type.rank == 3 && values->type.lanes == 1 && values->shape[2] <= MAX_LANES;
    *picture = *values;
    picture->type.rank = 2;
    if (by_axis) picture->type.lanes = (unsigned char)values->shape[2];
    if (values->type.rank != 2 && !by_axis)
        return format(arena, "a picture has 2 axes and up to 4 channels, but this is %s",
                      array_type_text(arena, values));
    if (!lane_count(picture)) return "a picture cannot be empty";
    return picture->shape[0] * picture->shape[1] > (size_t)1 << MAX_PIXEL_BITS
               ? format(arena, "it is past the limit of 2^%d pixels", MAX_PIXEL_BITS)
               : NULL;
}

const char *convert_picture(Arena *arena, const HostArray *values, HostArray *picture,
                            size_t *clipped) {
    const char *problem = picture_shape(arena, values, picture);
    if (problem || values->type.scalar <= KSPEC_U16) return problem;
    size_t count = lane_count(values);
    bool floats = holds_floats(values->type);
    picture->type.scalar = floats ? KSPEC_U16 : KSPEC_U8;
    for (size_t i = 0; i < count && !floats; i++) {
        Lane value = get_lane(values, i);
        if (value < 0 || value > UINT16_MAX)
            return format(arena,
                          "a PNG holds integers from 0 to 65535, not %s; write a .npy instead",
                          lane_text(values->type, value).text);
        if (value > UINT8_MAX) picture->type.scalar = KSPEC_U16;
    }
    allocate_lanes(arena, picture);
    for (size_t i = 0; i < count; i++) {
        double value = (double)get_lane(values, i);
        *clipped += floats && !(value >= 0 && value <= 1);
        put_lane(picture, i, floats ? rint(fmin(fmax(value, 0), 1) * UINT16_MAX) : value);
    }
    return NULL;
}
