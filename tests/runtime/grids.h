/* Grids of u32 whose elements count up, and the OpenCL objects that the tests wrap. */
#ifndef KSPEC_TESTS_GRIDS_H
#define KSPEC_TESTS_GRIDS_H

#include "sample.h"
#include "testing.h"

#define SIZES(...) ((const size_t[]){__VA_ARGS__})

static inline kspec_u32_2d new_grid(kspec_context *context, size_t rows, size_t columns,
                                    uint32_t first) {
    uint32_t *values = allocate(rows * columns * sizeof *values);
    for (size_t i = 0; i < rows * columns; i++) values[i] = first + (uint32_t)i;
    kspec_u32_2d grid;
    assert_ok(kspec_u32_2d_new(context, &grid, values, rows, columns));
    free(values);
    return grid;
}

static inline kspec_u32_2d slice_of(kspec_u32_2d whole, size_t top, size_t left, size_t rows,
                                    size_t columns) {
    kspec_u32_2d part;
    assert_ok(kspec_u32_2d_slice(&part, whole, SIZES(top, left), SIZES(rows, columns)));
    return part;
}

static inline void assert_counts_from(kspec_u32_2d grid, uint32_t first) {
    size_t count = grid.array.shape[0] * grid.array.shape[1];
    uint32_t *values = allocate(count * sizeof *values);
    assert_ok(kspec_u32_2d_read(grid, values));
    for (size_t i = 0; i < count; i++) assert_int_equal(values[i], first + i);
    free(values);
}

#define assert_grid(grid, ...)                                                                     \
    do {                                                                                           \
        uint32_t found[64] = {0};                                                                  \
        assert_ok(kspec_u32_2d_read(grid, found));                                                 \
        assert_values(uint32_t, found, __VA_ARGS__);                                               \
    } while (0)

static inline cl_mem new_buffer(kspec_context *context, cl_mem_flags flags, size_t bytes) {
    cl_mem buffer = clCreateBuffer(kspec_context_handle(context), flags, bytes, NULL, NULL);
    assert_non_null(buffer);
    return buffer;
}

static inline cl_command_queue new_queue(kspec_context *context,
                                         cl_command_queue_properties properties) {
    cl_command_queue queue = clCreateCommandQueue(
        kspec_context_handle(context), kspec_context_device(context)->device, properties, NULL);
    assert_non_null(queue);
    return queue;
}

static inline cl_command_queue out_of_order_queue(kspec_context *context) {
    cl_command_queue_properties offered = 0;
    clGetDeviceInfo(kspec_context_device(context)->device, CL_DEVICE_QUEUE_PROPERTIES,
                    sizeof offered, &offered, NULL);
    return new_queue(context, offered & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
}

static inline cl_event new_gate(kspec_context *context) {
    cl_event gate = clCreateUserEvent(kspec_context_handle(context), NULL);
    assert_non_null(gate);
    return gate;
}

static inline void open_gate(cl_event gate) {
    assert_int_equal(clSetUserEventStatus(gate, CL_COMPLETE), CL_SUCCESS);
    clReleaseEvent(gate);
}

static inline void assert_flipped_from(kspec_u32_2d grid, uint32_t first) {
    size_t rows = grid.array.shape[0], columns = grid.array.shape[1];
    for (size_t row = 0; row < rows; row++)
        assert_counts_from(slice_of(grid, rows - 1 - row, 0, 1, columns),
                           first + (uint32_t)(row * columns));
}

static inline void await(cl_event event) {
    assert_int_equal(clWaitForEvents(1, &event), CL_SUCCESS);
    assert_int_equal(clReleaseEvent(event), CL_SUCCESS);
}

#endif
