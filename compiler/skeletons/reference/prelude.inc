/* ---- The C reference: the same ops as plain loops. */

/* A spec may leave a name unused, or compare values whose order its types already decide. */
#if defined(__GNUC__)
#pragma GCC diagnostic ignored "-Wpragmas"
#pragma GCC diagnostic ignored "-Wunused-variable"
#pragma GCC diagnostic ignored "-Wunused-but-set-variable"
#pragma GCC diagnostic ignored "-Wunused-parameter"
#pragma GCC diagnostic ignored "-Wtype-limits"
#pragma GCC diagnostic ignored "-Wtautological-compare"
#pragma GCC diagnostic ignored "-Wconversion"
#pragma GCC diagnostic ignored "-Wsign-conversion"
#pragma GCC diagnostic ignored "-Wfloat-conversion"
#endif
#if defined(__clang__)
#pragma clang diagnostic ignored "-Wself-assign"
#pragma STDC FP_CONTRACT OFF
#endif

typedef uint8_t u8;
typedef uint16_t u16;
typedef uint32_t u32;
typedef uint64_t u64;
typedef int8_t i8;
typedef int16_t i16;
typedef int32_t i32;
typedef int64_t i64;
typedef float f32;
typedef double f64;
typedef int64_t index_t;

#define FILLED 0 /* any array may be empty */
#define BOUNDED(a, low, high) ((a) > (high) ? (high) : (a) > (low) ? (a) : (low))
#define MAGNITUDE(Unsigned, a) ((a) < 0 ? 0 - (Unsigned)(a) : (Unsigned)(a))

typedef struct {
    u8 *data;
    i64 pitch[3], shape[4], count;
} View;

KSPEC_INLINE View kspec_dense_view(const kspec_array *array) {
    View view = {(u8 *)array->origin, {0}, {0}, 1};
    for (int axis = 0; axis < array->type.rank; axis++) {
        if (axis < 3) view.pitch[axis] = (i64)array->strides[axis];
        view.shape[axis] = (i64)array->shape[axis];
        view.count = (i64)((u64)view.count * array->shape[axis]);
    }
    return view;
}
