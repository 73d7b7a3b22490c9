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
#pragma GCC diagnostic ignored "-Wdouble-promotion"
#pragma GCC diagnostic ignored "-Wbad-function-cast"
#pragma GCC diagnostic ignored "-Wcast-align"
#pragma GCC diagnostic ignored "-Wfloat-equal"
#pragma GCC diagnostic ignored "-Wunused-macros"
#endif
#if defined(__clang__)
#pragma clang diagnostic ignored "-Wunknown-warning-option"
#pragma clang diagnostic ignored "-Wself-assign"
#pragma clang diagnostic ignored "-Wparentheses"
#pragma clang diagnostic ignored "-Wbitwise-instead-of-logical"
#pragma clang diagnostic ignored "-Wconstant-logical-operand"
#pragma clang diagnostic ignored "-Wtautological-constant-in-range-compare"
#pragma clang diagnostic ignored "-Wunreachable-code"
#pragma clang diagnostic ignored "-Wused-but-marked-unused"
#pragma clang diagnostic ignored "-Wnan-infinity-disabled"
#endif

/* Each operation rounds once, to its own type, whatever flags this file is compiled with. */
#if defined(__clang__)
#pragma float_control(precise, on)
#pragma STDC FP_CONTRACT OFF
/* Clang's back end heeds those only in code that may raise exceptions. */
#if defined(__x86_64__) || defined(__i386__) || __clang_major__ >= 16
#pragma float_control(except, on)
#elif defined(__FAST_MATH__) || __FINITE_MATH_ONLY__
#error "this Clang cannot undo fast math; compile this file with -fno-fast-math -ffp-contract=off"
#endif
#elif defined(__GNUC__)
#pragma GCC optimize("no-fast-math", "no-unsafe-math-optimizations", "no-associative-math")
#pragma GCC optimize("no-reciprocal-math", "no-finite-math-only", "signed-zeros", "fp-contract=off")
#if (defined(__x86_64__) || defined(__i386__)) && __FLT_EVAL_METHOD__ != 0
#pragma GCC target("sse2", "fpmath=sse")
#endif
#elif defined(_MSC_VER)
#pragma float_control(precise, on)
#pragma fp_contract(off)
#endif
#if defined(__clang__) && defined(__i386__) && !defined(__SSE2__)
#error "the x87 rounds twice; compile this file with -msse2 -mfpmath=sse"
#endif
typedef char kspec_needs_no_single_precision_constant[sizeof 0.1 == sizeof(double) ? 1 : -1];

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
