#include "scale.h"

#include <cstdio>

int main() {
    int32_t values[3] = {1, 2, 3};
    kspec_context *context = nullptr;
    kspec_i32_1d array{};
    kspec_launch launch{};
    launch.global[0] = 3;
    bool failed = kspec_open(&context, nullptr) || kspec_i32_1d_new(context, &array, values, 3) ||
                  scale_apply(KSPEC_LAUNCH(), array) || scale_negate(&launch, array) ||
                  kspec_i32_1d_read(array, values);
    if (failed) std::fprintf(stderr, "%s\n", kspec_last_error());
    else std::printf("%d: %d %d %d\n", SCALE_FACTOR, values[0], values[1], values[2]);
    kspec_i32_1d_free(&array);
    kspec_close(context);
    return failed;
}
