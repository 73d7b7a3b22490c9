/* The arithmetic of strided arrays. Nothing here calls OpenCL. */
#ifndef KSPEC_RUNTIME_VIEW_H
#define KSPEC_RUNTIME_VIEW_H

#include "error.h"
#include <kernspec/format.h>

/* Kernels rely on this limit for extents: their index arithmetic cannot wrap below it. */
#define KSPEC_LARGEST_EXTENT ((uint64_t)1 << KSPEC_SIZE_BITS)

typedef struct Words {
    char text[128];
} Words;

size_t kspec_scalar_size(kspec_type type);
size_t kspec_element_size(kspec_type type);
bool kspec_same_type(kspec_type left, kspec_type right);
/* "u8x4" */
Words kspec_element_words(kspec_type type);
/* "[3, 256]" */
Words kspec_shape_words(const size_t *shape, int rank);

/* Sets type, shape and strides (dense if NULL), refusing those that overflow or misalign. */
kspec_status kspec_view_set(kspec_array *view, kspec_type type, const size_t *shape,
                            const size_t *strides);
/* Bytes from the first element to the end of the last; 0 if there are none. */
size_t kspec_view_span(const kspec_array *view);
bool kspec_view_is_dense(const kspec_array *view);
bool kspec_same_shape(const kspec_array *left, const size_t *shape);

/* overlap.c */
bool kspec_same_view(const kspec_array *left, const kspec_array *right);
bool kspec_views_overlap(const kspec_array *left, const kspec_array *right);
bool kspec_view_overlaps_itself(const kspec_array *view);

#endif
