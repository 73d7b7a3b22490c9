/* Macros that declare one typed array and its functions. A generated header uses them for the
 * arrays of its ops; a program may use them for others:
 *
 *     KSPEC_DECLARE_2D(kspec_u8x4_2d, uint8_t, KSPEC_U8, 4)
 *
 * The last argument, the number of lanes, is a digit from 1 to 4. */
#ifndef KERNSPEC_ARRAYS_H
#define KERNSPEC_ARRAYS_H

/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and types */
#if defined(__GNUC__)
#define KSPEC_INLINE static inline __attribute__((unused))
#else
#define KSPEC_INLINE static inline
#endif

/* What <kernspec.hpp> needs to know of a type. */
#ifdef __cplusplus
#define KSPEC_TRAITS(Lane, scalar, lanes, rank, is_image)                                          \
    typedef Lane lane_type;                                                                        \
    static constexpr kspec_type type() { return {scalar, lanes, rank, is_image}; }
#else
#define KSPEC_TRAITS(Lane, scalar, lanes, rank, is_image)
#endif

/* As in a launcher, a scalar goes by value and a vector as a C array. */
#define KSPEC_DECLARE_FILL(Name, parameter, address)                                               \
    KSPEC_INLINE kspec_status Name##_fill(Name array, parameter) {                                 \
        return kspec_array_fill(&array.array, address);                                            \
    }
#define KSPEC_DECLARE_FILL_1(Name, Lane) KSPEC_DECLARE_FILL(Name, Lane value, &value)
#define KSPEC_DECLARE_FILL_2(Name, Lane) KSPEC_DECLARE_FILL(Name, const Lane value[2], value)
#define KSPEC_DECLARE_FILL_3(Name, Lane) KSPEC_DECLARE_FILL(Name, const Lane value[3], value)
#define KSPEC_DECLARE_FILL_4(Name, Lane) KSPEC_DECLARE_FILL(Name, const Lane value[4], value)

#define KSPEC_DECLARE_COMMON(Name, Lane, scalar, lanes, rank, is_image)                            \
    typedef struct Name {                                                                          \
        kspec_array array;                                                                         \
        KSPEC_TRAITS(Lane, scalar, lanes, rank, is_image)                                          \
    } Name;                                                                                        \
    KSPEC_INLINE kspec_type Name##_type(void) {                                                    \
        const kspec_type type = {scalar, lanes, rank, is_image};                                   \
        return type;                                                                               \
    }                                                                                              \
    KSPEC_INLINE kspec_array *Name##_untyped(Name *array) { return array ? &array->array : NULL; } \
    KSPEC_INLINE kspec_status Name##_read(Name array, Lane *to) {                                  \
        return kspec_array_read(&array.array, to);                                                 \
    }                                                                                              \
    KSPEC_INLINE kspec_status Name##_write(Name array, const Lane *from) {                         \
        return kspec_array_write(&array.array, from);                                              \
    }                                                                                              \
    KSPEC_INLINE kspec_status Name##_download(const kspec_launch *launch, Name array, Lane *to,    \
                                              size_t row_pitch) {                                  \
        return kspec_array_download(launch, &array.array, to, row_pitch);                          \
    }                                                                                              \
    KSPEC_INLINE kspec_status Name##_upload(const kspec_launch *launch, Name array,                \
                                            const Lane *from, size_t row_pitch) {                  \
        return kspec_array_upload(launch, &array.array, from, row_pitch);                          \
    }                                                                                              \
    KSPEC_INLINE kspec_status Name##_copy(Name to, Name from) {                                    \
        return kspec_array_copy(&to.array, &from.array);                                           \
    }                                                                                              \
    KSPEC_DECLARE_FILL_##lanes(Name, Lane)                                                         \
    KSPEC_INLINE void Name##_free(Name *array) { kspec_array_free(Name##_untyped(array)); }

#define KSPEC_UNPACK(...) __VA_ARGS__

#define KSPEC_DECLARE_NEW(Name, Lane, parameters, extents)                                         \
    KSPEC_INLINE kspec_status Name##_new(kspec_context *context, Name *array, const Lane *data,    \
                                         KSPEC_UNPACK parameters) {                                \
        const size_t shape[] = {KSPEC_UNPACK extents};                                             \
        return kspec_array_new(context, Name##_untyped(array), Name##_type(), shape, data);        \
    }

#define KSPEC_DECLARE_SHAPED(Name, Lane, scalar, lanes, rank, parameters, extents)                 \
    KSPEC_DECLARE_COMMON(Name, Lane, scalar, lanes, rank, 0)                                       \
    KSPEC_DECLARE_NEW(Name, Lane, parameters, extents)                                             \
    KSPEC_INLINE kspec_status Name##_wrap(kspec_context *context, Name *array, cl_mem memory,      \
                                          size_t byte_offset, const size_t shape[rank],            \
                                          const size_t byte_strides[rank]) {                       \
        return kspec_array_wrap(context, Name##_untyped(array), Name##_type(), memory,             \
                                byte_offset, shape, byte_strides);                                 \
    }                                                                                              \
    KSPEC_INLINE kspec_status Name##_slice(Name *part, Name whole, const size_t start[rank],       \
                                           const size_t shape[rank]) {                             \
        return kspec_array_slice(Name##_untyped(part), &whole.array, start, shape);                \
    }

#define KSPEC_DECLARE_0D(Name, Lane, scalar, lanes)                                                \
    KSPEC_DECLARE_COMMON(Name, Lane, scalar, lanes, 0, 0)                                          \
    KSPEC_INLINE kspec_status Name##_new(kspec_context *context, Name *array, const Lane *data) {  \
        return kspec_array_new(context, Name##_untyped(array), Name##_type(), NULL, data);         \
    }                                                                                              \
    KSPEC_INLINE kspec_status Name##_wrap(kspec_context *context, Name *array, cl_mem memory,      \
                                          size_t byte_offset) {                                    \
        return kspec_array_wrap(context, Name##_untyped(array), Name##_type(), memory,             \
                                byte_offset, NULL, NULL);                                          \
    }

#define KSPEC_DECLARE_1D(Name, Lane, scalar, lanes)                                                \
    KSPEC_DECLARE_SHAPED(Name, Lane, scalar, lanes, 1, (size_t length), (length))

#define KSPEC_DECLARE_2D(Name, Lane, scalar, lanes)                                                \
    KSPEC_DECLARE_SHAPED(Name, Lane, scalar, lanes, 2, (size_t rows, size_t columns),              \
                         (rows, columns))

#define KSPEC_DECLARE_3D(Name, Lane, scalar, lanes)                                                \
    KSPEC_DECLARE_SHAPED(Name, Lane, scalar, lanes, 3,                                             \
                         (size_t planes, size_t rows, size_t columns), (planes, rows, columns))

#define KSPEC_DECLARE_4D(Name, Lane, scalar, lanes)                                                \
    KSPEC_DECLARE_SHAPED(Name, Lane, scalar, lanes, 4,                                             \
                         (size_t volumes, size_t planes, size_t rows, size_t columns),             \
                         (volumes, planes, rows, columns))

/* `Plain` is the 2-D array of the same elements, declared earlier. */
#define KSPEC_DECLARE_IMAGE(Name, Lane, scalar, lanes, Plain)                                      \
    KSPEC_DECLARE_COMMON(Name, Lane, scalar, lanes, 2, 1)                                          \
    KSPEC_DECLARE_NEW(Name, Lane, (size_t rows, size_t columns), (rows, columns))                  \
    KSPEC_INLINE kspec_status Name##_wrap(kspec_context *context, Name *array, cl_mem image) {     \
        return kspec_array_wrap(context, Name##_untyped(array), Name##_type(), image, 0, NULL,     \
                                NULL);                                                             \
    }                                                                                              \
    KSPEC_INLINE kspec_status Name##_from_array(Name to, Plain from) {                             \
        return kspec_array_copy(&to.array, &from.array);                                           \
    }                                                                                              \
    KSPEC_INLINE kspec_status Name##_to_array(Plain to, Name from) {                               \
        return kspec_array_copy(&to.array, &from.array);                                           \
    }
/* NOLINTEND(bugprone-macro-parentheses) */
/* clang-format on */

#endif
