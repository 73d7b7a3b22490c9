#include "filter.h"

extern "C" int HALF(kspec_context *context) {
    int32_t value = 10;
    kspec_i32_1d array{};
    bool failed = kspec_i32_1d_new(context, &array, &value, 1) || filter_apply(nullptr, array) ||
                  kspec_i32_1d_read(array, &value);
    kspec_i32_1d_free(&array);
    return failed ? -1 : value;
}
