#include "workbench/trial/compare.h"

#include "support/half.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* OpenCL allows `pow` 16 units in the last place, where a change of rounding mode moves one. */
enum { SKEW_FACTOR = 32, FEWEST_TO_JUDGE = 32 };

/* A filter's weights may have as few as 8 bits. */
static Lane filter_error(const HostArray *values) {
    Lane largest = 0;
    for (size_t i = 0, count = lane_count(values); i < count; i++)
        if (isfinite(get_lane(values, i))) largest = fmaxl(largest, fabsl(get_lane(values, i)));
    return largest / 128;
}

static bool agrees(Lane got, const Expectation *expected, size_t index, Lane allowed) {
    kspec_type type = expected->values.type;
    Lane right = get_lane(&expected->values, index),
         normal = type.scalar == KSPEC_F64 ? DBL_MIN : FLT_MIN;
    if (got == right || (isnan(got) && isnan(right))) return true;
    if (fabsl(got) < normal && fabsl(right) < normal) return true; /* a device may flush these */
    if (!expected->doubts) return false;
    allowed = holds_floats(type) ? allowed + 1e-4 * (1 + fabsl(right))
                                 : fmaxl(allowed, 2 + 1e-6 * fabsl(right));
    if (holds_halves(type))
        allowed += fabsl(right) / (type.scalar == KSPEC_F16 ? 1 << HALF_F16 : 1 << HALF_BF16);
    for (int i = 0; i < 2 && expected->skewed[i].data; i++) {
        Lane skewed = get_lane(&expected->skewed[i], index);
        if (!isfinite(skewed) != !isfinite(right)) return true;
        /* The mode alone moves `rint` by 1, which magnifies nothing. */
        allowed += SKEW_FACTOR * fmaxl(fabsl(skewed - right) - !holds_floats(type), 0);
    }
    return isfinite(right) && fabsl(got - right) <= allowed;
}

Difference compare_arrays(const HostArray *got, const Expectation *expected) {
    Difference difference = {0};
    if (memcmp(got->data, expected->values.data, byte_count(got)) == 0) return difference;
    size_t count = lane_count(got), size = lane_size(got->type);
    Lane allowed = expected->doubts & DOUBT_SAMPLES ? filter_error(&expected->values) : 0;
    for (size_t i = 0; i < count; i++) {
        if (memcmp(got->data + i * size, expected->values.data + i * size, size) == 0 ||
            agrees(get_lane(got, i), expected, i, allowed))
            continue;
        if (!difference.count++) difference.first = i;
    }
    difference.is_fault = expected->doubts & DOUBT_DRIFTS ? false
                          : expected->doubts & DOUBT_STEPS
                              ? difference.count > count / 2 && count >= FEWEST_TO_JUDGE
                              : difference.count > 0;
    return difference;
}

const char *difference_text(Arena *arena, const char *name, const HostArray *got,
                            const HostArray *expected, Difference difference) {
    size_t element = difference.first / got->type.lanes, rest = element;
    const char *indices[MAX_RANK];
    for (int axis = got->type.rank - 1; axis >= 0; rest /= got->shape[axis--])
        indices[axis] = format(arena, "%zu", rest % got->shape[axis]);
    if (got->type.rank)
        name = format(arena, "%s[%s]", name, join(arena, (Strings){indices, got->type.rank}, ", "));
    return format(arena, "%s is %s, but should be %s%s", name,
                  elements_text(arena, got, element, 1), elements_text(arena, expected, element, 1),
                  difference.count > 1 ? format(arena, " (%zu of %zu values differ)",
                                                difference.count, lane_count(got))
                                       : "");
}
