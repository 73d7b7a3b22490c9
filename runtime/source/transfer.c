/* Moves elements between arrays, images and host memory. */
#include "array.h"
#include "chain.h"
#include "pinned.h"

/* An array with no `memory` stands for host memory at the address `origin`. */
typedef struct Transfer {
    Chain *chain;
    const kspec_array *to, *from;
} Transfer;

static void *host_address(const kspec_array *view) {
    return (void *)view->origin; /* NOLINT(performance-no-int-to-ptr) */
}

/* `rows` rows of `bytes` bytes, at an offset and a pitch on each side. */
typedef struct Rectangle {
    size_t rows, bytes, to_offset, to_pitch, from_offset, from_pitch;
} Rectangle;

static cl_int enqueue_row(const Transfer *transfer, Rectangle part) {
    const kspec_array *to = transfer->to, *from = transfer->from;
    Chain *chain = transfer->chain;
    if (!to->memory)
        return clEnqueueReadBuffer(chain->queue, from->memory, CL_FALSE, part.from_offset,
                                   part.bytes, (char *)host_address(to) + part.to_offset,
                                   CHAINED(chain));
    if (!from->memory)
        return clEnqueueWriteBuffer(chain->queue, to->memory, CL_FALSE, part.to_offset, part.bytes,
                                    (char *)host_address(from) + part.from_offset, CHAINED(chain));
    return clEnqueueCopyBuffer(chain->queue, from->memory, to->memory, part.from_offset,
                               part.to_offset, part.bytes, CHAINED(chain));
}

static cl_int enqueue_rectangle(const Transfer *transfer, Rectangle part) {
    const kspec_array *to = transfer->to, *from = transfer->from;
    Chain *chain = transfer->chain;
    const size_t region[3] = {part.bytes, part.rows, 1};
    const size_t target[3] = {part.to_offset % part.to_pitch, part.to_offset / part.to_pitch, 0};
    const size_t source[3] = {part.from_offset % part.from_pitch,
                              part.from_offset / part.from_pitch, 0};
    if (!to->memory)
        return clEnqueueReadBufferRect(chain->queue, from->memory, CL_FALSE, source, target, region,
                                       part.from_pitch, 0, part.to_pitch, 0, host_address(to),
                                       CHAINED(chain));
    if (!from->memory)
        return clEnqueueWriteBufferRect(chain->queue, to->memory, CL_FALSE, target, source, region,
                                        part.to_pitch, 0, part.from_pitch, 0, host_address(from),
                                        CHAINED(chain));
    return clEnqueueCopyBufferRect(chain->queue, from->memory, to->memory, source, target, region,
                                   part.from_pitch, 0, part.to_pitch, 0, CHAINED(chain));
}

/* The axes from `rank` on are already within `part`. Rows that touch on both sides become one. */
static kspec_status move_axes(const Transfer *transfer, int rank, Rectangle part) {
    const kspec_array *to = transfer->to, *from = transfer->from;
    if (!rank)
        return kspec_chain_add(transfer->chain,
                               part.rows == 1 ? enqueue_row(transfer, part)
                                              : enqueue_rectangle(transfer, part),
                               "enqueue a transfer");
    size_t count = to->shape[rank - 1], to_stride = to->strides[rank - 1],
           from_stride = from->strides[rank - 1];
    if (count == 1 || (part.rows == 1 && to_stride == part.bytes && from_stride == part.bytes)) {
        part.bytes *= count;
    } else if (part.rows == 1 && to_stride >= part.bytes && from_stride >= part.bytes) {
        part = (Rectangle){count,     part.bytes,       part.to_offset,
                           to_stride, part.from_offset, from_stride};
    } else if (part.rows > 1 && to_stride == part.rows * part.to_pitch &&
               from_stride == part.rows * part.from_pitch) {
        part.rows *= count;
    } else {
        for (; count > 1; count--, part.to_offset += to_stride, part.from_offset += from_stride)
            TRY(move_axes(transfer, rank - 1, part));
    }
    return move_axes(transfer, rank - 1, part);
}

/* A buffer on the other side is dense. */
static cl_int enqueue_image(const Transfer *transfer) {
    const kspec_array *to = transfer->to, *from = transfer->from;
    Chain *chain = transfer->chain;
    const size_t corner[3] = {0}, region[3] = {to->shape[1], to->shape[0], 1};
    if (!to->memory)
        return clEnqueueReadImage(chain->queue, from->memory, CL_FALSE, corner, region,
                                  to->strides[0], 0, host_address(to), CHAINED(chain));
    if (!from->memory)
        return clEnqueueWriteImage(chain->queue, to->memory, CL_FALSE, corner, region,
                                   from->strides[0], 0, host_address(from), CHAINED(chain));
    if (!to->type.is_image)
        return clEnqueueCopyImageToBuffer(chain->queue, from->memory, to->memory, corner, region,
                                          to->offset, CHAINED(chain));
    if (!from->type.is_image)
        return clEnqueueCopyBufferToImage(chain->queue, from->memory, to->memory, from->offset,
                                          corner, region, CHAINED(chain));
    return clEnqueueCopyImage(chain->queue, from->memory, to->memory, corner, corner, region,
                              CHAINED(chain));
}

kspec_status kspec_move(Chain *chain, const kspec_array *to, const kspec_array *from) {
    Transfer transfer = {chain, to, from};
    if (!kspec_view_span(to)) return KSPEC_OK;
    if (to->type.is_image || from->type.is_image)
        return kspec_chain_add(chain, enqueue_image(&transfer), "enqueue an image transfer");
    return move_axes(&transfer, to->type.rank,
                     (Rectangle){.rows = 1,
                                 .bytes = kspec_element_size(to->type),
                                 .to_offset = to->offset,
                                 .from_offset = from->offset});
}

static kspec_status host_view(const kspec_array *array, const void *host, size_t row_pitch,
                              kspec_array *view) {
    TRY(kspec_array_check(array));
    kspec_type type = array->type;
    type.is_image = 0;
    *view = (kspec_array){.origin = (uintptr_t)host};
    TRY(kspec_view_set(view, type, array->shape, NULL));
    if (!host && kspec_view_span(view)) return FAIL(KSPEC_BAD_ARGUMENT, "the host memory is NULL");
    if (!row_pitch || type.rank < 2) return KSPEC_OK;
    if (row_pitch > PTRDIFF_MAX)
        return FAIL(KSPEC_BAD_SHAPE, "the row pitch is negative, and pitches must not be; pass the "
                                     "rows in the order in which they lie in memory");
    if (row_pitch < view->strides[type.rank - 2])
        return FAIL(KSPEC_BAD_SHAPE, "the row pitch %zu is less than a row's %zu bytes", row_pitch,
                    view->strides[type.rank - 2]);
    for (int axis = type.rank - 2; axis >= 0; row_pitch *= view->shape[axis--]) {
        if (view->shape[axis] && row_pitch > PTRDIFF_MAX / view->shape[axis])
            return FAIL(KSPEC_BAD_SHAPE, "the row pitch is too large for any memory");
        view->strides[axis] = row_pitch;
    }
    return KSPEC_OK;
}

kspec_status kspec_check_target(const kspec_array *to) {
    return kspec_view_overlaps_itself(to)
               ? FAIL(KSPEC_OVERLAP, "the rows of the target overlap each other")
               : KSPEC_OK;
}

static kspec_status exchange(const kspec_launch *launch, const kspec_array *array,
                             const kspec_array *host, bool upload) {
    if (upload) TRY(kspec_check_target(array));
    Chain chain;
    kspec_status status = kspec_chain_begin(&chain, array->context, launch);
    if (!status)
        status = upload ? kspec_move(&chain, array, host) : kspec_move(&chain, host, array);
    return kspec_chain_end(&chain, status);
}

static kspec_status exchange_rows(const kspec_launch *launch, const kspec_array *array,
                                  const void *host, size_t row_pitch, bool upload) {
    if (launch && launch->done) *launch->done = NULL;
    kspec_array view;
    TRY(host_view(array, host, row_pitch, &view));
    return exchange(launch, array, &view, upload);
}

kspec_status kspec_array_download(const kspec_launch *launch, const kspec_array *array, void *to,
                                  size_t row_pitch) {
    return exchange_rows(launch, array, to, row_pitch, false);
}

kspec_status kspec_array_upload(const kspec_launch *launch, const kspec_array *array,
                                const void *from, size_t row_pitch) {
    return exchange_rows(launch, array, from, row_pitch, true);
}

kspec_status kspec_exchange_and_wait(const kspec_array *array, const kspec_array *host,
                                     bool upload) {
    TRY(kspec_order_queue(array->context));
    kspec_status status = kspec_view_is_dense(host) && kspec_should_stage(array, host_address(host))
                              ? kspec_stage(array, host_address(host), upload)
                              : exchange(NULL, array, host, upload);
    if (!status) return kspec_wait(array->context, "finish a transfer");
    clFinish(array->context->queue); /* the parts that were enqueued still use the host memory */
    return status;
}

kspec_status kspec_array_read(const kspec_array *array, void *to) {
    kspec_array view;
    TRY(host_view(array, to, 0, &view));
    return kspec_exchange_and_wait(array, &view, false);
}

kspec_status kspec_array_write(const kspec_array *array, const void *from) {
    kspec_array view;
    TRY(host_view(array, from, 0, &view));
    return kspec_exchange_and_wait(array, &view, true);
}

static kspec_status check_copy(const kspec_array *to, const kspec_array *from) {
    TRY(kspec_array_check(to));
    TRY(kspec_array_check(from));
    if (to->context->handle != from->context->handle)
        return FAIL(KSPEC_BAD_ARGUMENT, "the arrays belong to different contexts");
    if (to->type.scalar != from->type.scalar || to->type.lanes != from->type.lanes ||
        to->type.rank != from->type.rank)
        return FAIL(KSPEC_BAD_ARGUMENT, "the arrays have different types");
    if (!kspec_same_shape(to, from->shape))
        return FAIL(KSPEC_BAD_SHAPE, "cannot copy the shape %s into %s",
                    kspec_shape_words(from->shape, from->type.rank).text,
                    kspec_shape_words(to->shape, to->type.rank).text);
    return kspec_views_overlap(to, from)
               ? FAIL(KSPEC_OVERLAP, "the target of the copy overlaps its source")
               : kspec_check_target(to);
}

/* OpenCL copies pitched rows neither within one buffer nor to and from images. */
static kspec_status move_through_buffer(Chain *chain, const kspec_array *to,
                                        const kspec_array *from) {
    kspec_type type = to->type;
    type.is_image = 0;
    kspec_array between;
    TRY(kspec_array_new(to->context, &between, type, to->shape, NULL));
    kspec_status status = kspec_move(chain, &between, from);
    if (!status) status = kspec_move(chain, to, &between);
    kspec_array_free(&between);
    return status;
}

kspec_status kspec_array_copy(const kspec_array *to, const kspec_array *from) {
    TRY(check_copy(to, from));
    TRY(kspec_order_queue(to->context));
    bool pitched = !kspec_view_is_dense(to) || !kspec_view_is_dense(from);
    bool indirect = pitched && (to->root == from->root || to->type.is_image || from->type.is_image);
    Chain chain;
    kspec_status status = kspec_chain_begin(&chain, to->context, NULL);
    if (!status)
        status = indirect ? move_through_buffer(&chain, to, from) : kspec_move(&chain, to, from);
    TRY(kspec_chain_end(&chain, status));
    return kspec_order_queue(to->context);
}
