/* NumPy's .npy format: a magic string, a Python dictionary that describes the array, then its
 * bytes. */
#include "workbench/files/formats.h"

#include <math.h>
#include <string.h>

enum { MAGIC_BYTES = 6, LONGEST_HEADER = 1 << 16, HEADER_MULTIPLE = 64 };

static const char magic[] = "\x93NUMPY";
static const char truncated[] = "it is truncated", malformed[] = "its .npy header is malformed";
/* In the order of kspec_scalar. */
static const char codes[] = "u1 u2 u4 u8 i1 i2 i4 i8 f4 f8 f2";

typedef struct Header {
    Arena *arena;
    const char *next;
    HostArray array;
    bool swapped, is_fortran;
} Header;

static bool accept(Header *header, const char *token) {
    header->next += strspn(header->next, " \t\r\n");
    if (!starts_with(header->next, token)) return false;
    header->next += strlen(token);
    return true;
}

static const char *read_string(Header *header) {
    if (!accept(header, "'") && !accept(header, "\"")) return NULL;
    const char *start = header->next, *end = strchr(start, start[-1]);
    if (!end) return NULL;
    header->next = end + 1;
    return arena_string(header->arena, start, (size_t)(end - start));
}

static const char *read_type(Header *header) {
    if (accept(header, "[")) return "it holds records; save one field of them";
    const char *text = read_string(header);
    if (!text) return malformed;
    const char *code = text + (*text && strchr("<>=|", *text));
    header->swapped = *text == (is_little_endian() ? '>' : '<');
    int position = word_position(equal(code, "b1") ? "u1" : code, codes);
    header->array.type.scalar = (unsigned char)(position + 1);
    return position >= 0 ? NULL
                         : format(header->arena,
                                  "its dtype is %s; only integers, bools and floats of up to 64 "
                                  "bits can be read",
                                  quote(header->arena, text, strnlen(text, 16)));
}

static const char *read_order(Header *header) {
    header->is_fortran = accept(header, "True");
    return header->is_fortran || accept(header, "False") ? NULL : malformed;
}

static const char *read_shape(Header *header) {
    HostArray *array = &header->array;
    array->type.rank = 0;
    if (!accept(header, "(")) return malformed;
    for (bool more = true; !accept(header, ")"); more = accept(header, ",")) {
        size_t digits = strspn(header->next, "0123456789"), extent = 0;
        if (!more || !digits) return malformed;
        if (array->type.rank == COUNT_OF(array->shape)) return "it has too many axes for any op";
        for (; digits; digits--) {
            if (extent > (SIZE_MAX - 9) / 10) return "it is too large: an extent overflows";
            extent = extent * 10 + (size_t)(*header->next++ - '0');
        }
        accept(header, "L"); /* as Python 2 wrote long integers */
        array->shape[array->type.rank++] = extent;
    }
    return NULL;
}

static const char *read_dictionary(Header *header) {
    static const char *(*const readers[])(Header *) = {read_type, read_order, read_shape};
    unsigned seen = 0;
    if (!accept(header, "{")) return malformed;
    for (bool more = true; !accept(header, "}"); more = accept(header, ",")) {
        const char *key = read_string(header);
        int position = key ? word_position(key, "descr fortran_order shape") : -1;
        if (!more || position < 0 || !accept(header, ":")) return malformed;
        const char *problem = readers[position](header);
        if (problem) return problem;
        seen |= 1U << position;
    }
    return seen == (1U << COUNT_OF(readers)) - 1 ? NULL : malformed;
}

static const char *read_header(FILE *file, Header *header) {
    unsigned char start[MAGIC_BYTES + 2], size[4] = {0};
    if (fread(start, sizeof start, 1, file) != 1) return truncated;
    if (memcmp(start, magic, MAGIC_BYTES) != 0) return "it is not a .npy file";
    int version = start[MAGIC_BYTES];
    if (version < 1 || version > 3)
        return format(header->arena, "its .npy version is %d; 1 to 3 can be read", version);
    if (fread(size, version == 1 ? 2 : 4, 1, file) != 1) return truncated;
    size_t length = 0;
    for (int i = 3; i >= 0; i--) length = length << 8 | size[i];
    if (length > LONGEST_HEADER) return malformed;
    char *text = arena_allocate(header->arena, length + 1);
    header->next = text;
    return fread(text, 1, length, file) == length ? read_dictionary(header) : truncated;
}

static const char *check_size(const Reading *reading, const HostArray *array) {
    double bytes = (double)lane_size(array->type);
    for (int axis = 0; axis < array->type.rank; axis++) bytes *= (double)array->shape[axis];
    if (bytes > (double)reading->most_bytes)
        return format(reading->arena, "it is too large: %s is past the device's limit of %zu bytes",
                      array_type_text(reading->arena, array), reading->most_bytes);
    off_t start = ftello(reading->file);
    fseeko(reading->file, 0, SEEK_END);
    size_t present = (size_t)(ftello(reading->file) - start);
    fseeko(reading->file, start, SEEK_SET);
    return present >= byte_count(array)
               ? NULL
               : format(reading->arena, "%s: %s needs %zu bytes, but it has %zu", truncated,
                        array_type_text(reading->arena, array), byte_count(array), present);
}

static void swap_bytes(HostArray *array) {
    size_t size = lane_size(array->type), bytes = byte_count(array);
    for (size_t lane = 0; lane < bytes; lane += size) {
        for (size_t low = lane, high = lane + size - 1; low < high; low++, high--) {
            unsigned char byte = array->data[low];
            array->data[low] = array->data[high];
            array->data[high] = byte;
        }
    }
}

static HostArray in_row_order(Arena *arena, const HostArray *array) {
    HostArray result = *array;
    allocate_lanes(arena, &result);
    size_t size = lane_size(array->type), count = lane_count(array);
    for (size_t to = 0; to < count; to++) {
        size_t from = 0, rest = to;
        for (int axis = array->type.rank - 1; axis >= 0; rest /= array->shape[axis--])
            from = from * array->shape[axis] + rest % array->shape[axis];
        memcpy(result.data + to * size, array->data + from * size, size);
    }
    return result;
}

/* NumPy has no bf16, and f32 holds it exactly. */
static HostArray widened(Arena *arena, const HostArray *halves) {
    HostArray result = *halves;
    result.type.scalar = KSPEC_F32;
    allocate_lanes(arena, &result);
    for (size_t i = 0, count = lane_count(halves); i < count; i++)
        put_lane(&result, i, get_lane(halves, i));
    return result;
}

const char *read_npy(Reading *reading) {
    Header header = {.arena = reading->arena, .array.type.lanes = 1};
    HostArray *array = &header.array;
    const char *problem = read_header(reading->file, &header);
    if (!problem) problem = check_size(reading, array);
    if (problem) return problem;
    allocate_lanes(reading->arena, array);
    if (fread(array->data, 1, byte_count(array), reading->file) != byte_count(array))
        return truncated;
    if (header.swapped) swap_bytes(array);
    if (header.is_fortran) *array = in_row_order(reading->arena, array);
    reading->array = *array;
    return NULL;
}

void write_npy(Arena *arena, FILE *file, const HostArray *given) {
    const HostArray own = given->type.scalar == KSPEC_BF16 ? widened(arena, given) : *given,
                    *array = &own;
    Strings extents = {0};
    for (int axis = 0; axis < array->type.rank; axis++)
        APPEND(arena, extents, format(arena, "%zu", array->shape[axis]));
    if (array->type.lanes > 1) APPEND(arena, extents, format(arena, "%d", array->type.lanes));
    const char *text =
        format(arena, "{'descr': '%c%.2s', 'fortran_order': False, 'shape': (%s%s), }",
               lane_size(array->type) == 1 ? '|'
               : is_little_endian()        ? '<'
                                           : '>',
               codes + 3 * (array->type.scalar - 1), join(arena, extents, ", "),
               extents.count == 1 ? "," : "");
    int before = MAGIC_BYTES + 4,
        length = (before + (int)strlen(text)) / HEADER_MULTIPLE * HEADER_MULTIPLE +
                 HEADER_MULTIPLE - before;
    fprintf(file, "%s%c%c%c%c%-*s\n", magic, 1, 0, length & 255, length >> 8, length - 1, text);
    fwrite(array->data, 1, byte_count(array), file);
}
