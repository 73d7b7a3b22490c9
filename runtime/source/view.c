#include "view.h"

#include <stdio.h>
#include <string.h>

static const struct {
    const char *name;
    size_t size;
} scalars[] = {{"?", 1},   {"u8", 1},  {"u16", 2}, {"u32", 4}, {"u64", 8}, {"i8", 1},  {"i16", 2},
               {"i32", 4}, {"i64", 8}, {"f32", 4}, {"f64", 8}, {"f16", 2}, {"bf16", 2}};

size_t kspec_scalar_size(kspec_type type) { return scalars[type.scalar].size; }

size_t kspec_element_size(kspec_type type) { return kspec_scalar_size(type) * type.lanes; }

bool kspec_same_type(kspec_type left, kspec_type right) {
    return memcmp(&left, &right, sizeof left) == 0;
}

Words kspec_element_words(kspec_type type) {
    Words words;
    if (type.lanes > 1)
        snprintf(words.text, sizeof words.text, "%sx%d", scalars[type.scalar].name, type.lanes);
    else snprintf(words.text, sizeof words.text, "%s", scalars[type.scalar].name);
    return words;
}

Words kspec_shape_words(const size_t *shape, int rank) {
    Words words = {"[]"};
    size_t used = 1;
    for (int axis = 0; axis < rank; axis++)
        used += (size_t)snprintf(words.text + used, sizeof words.text - used, "%zu%s", shape[axis],
                                 axis + 1 < rank ? ", " : "]");
    return words;
}

static bool is_empty(const kspec_array *view) {
    for (int axis = 0; axis < view->type.rank; axis++)
        if (!view->shape[axis]) return true;
    return false;
}

static kspec_status check_strides(const kspec_array *view) {
    int rank = view->type.rank;
    size_t element = kspec_element_size(view->type);
    if (rank && view->strides[rank - 1] != element)
        return FAIL(KSPEC_BAD_SHAPE, "the last stride must be the element size, %zu bytes, not %zu",
                    element, view->strides[rank - 1]);
    for (int axis = 0; axis < rank; axis++)
        if (view->strides[axis] % kspec_scalar_size(view->type))
            return FAIL(KSPEC_BAD_SHAPE,
                        "the stride %zu is not a multiple of the %zu bytes of a lane",
                        view->strides[axis], kspec_scalar_size(view->type));
    return KSPEC_OK;
}

kspec_status kspec_view_set(kspec_array *view, kspec_type type, const size_t *shape,
                            const size_t *strides) {
    if (type.scalar < KSPEC_U8 || type.scalar > KSPEC_BF16 || type.lanes < 1 || type.lanes > 4 ||
        type.rank > 4 || (type.is_image && type.rank != 2))
        return FAIL(KSPEC_BAD_ARGUMENT, "this is not a type that arrays can have");
    if (type.rank && !shape) return FAIL(KSPEC_BAD_ARGUMENT, "the shape is NULL");
    view->type = type;
    for (int axis = 0; axis < type.rank; axis++) view->shape[axis] = shape[axis];
    /* Far enough from overflow that the overlap test can add and subtract spans. */
    const size_t largest = SIZE_MAX / 32;
    size_t dense = kspec_element_size(type);
    bool empty = is_empty(view);
    for (int axis = type.rank - 1; axis >= 0; axis--) {
        size_t stride = view->strides[axis] = strides ? strides[axis] : dense;
        size_t count = empty ? 1 : shape[axis];
        if (stride > PTRDIFF_MAX)
            return FAIL(KSPEC_BAD_SHAPE,
                        "the stride of axis %d is negative, and strides must not be; pass the "
                        "rows in the order in which they lie in memory",
                        axis);
        if (shape[axis] > KSPEC_LARGEST_EXTENT || dense > largest / count ||
            stride > largest / count)
            return FAIL(KSPEC_BAD_SHAPE, "the shape %s is too large for any memory",
                        kspec_shape_words(shape, type.rank).text);
        dense *= count;
    }
    return check_strides(view);
}

size_t kspec_view_span(const kspec_array *view) {
    size_t span = kspec_element_size(view->type);
    for (int axis = 0; axis < view->type.rank; axis++)
        span += (view->shape[axis] - 1) * view->strides[axis];
    return is_empty(view) ? 0 : span;
}

bool kspec_view_is_dense(const kspec_array *view) {
    size_t dense = kspec_element_size(view->type);
    for (int axis = view->type.rank - 1; axis >= 0; dense *= view->shape[axis--])
        if (view->shape[axis] > 1 && view->strides[axis] != dense) return is_empty(view);
    return true;
}

bool kspec_same_shape(const kspec_array *left, const size_t *shape) {
    return memcmp(left->shape, shape, left->type.rank * sizeof *shape) == 0;
}
