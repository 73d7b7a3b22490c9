#include "scale.h"

#include <stdio.h>

int main(void) {
    int32_t values[3] = {1, 2, 3};
    kspec_context *context = NULL;
    kspec_i32_1d array = {0};
    int failed = kspec_open(&context, NULL) || kspec_i32_1d_new(context, &array, values, 3) ||
                 scale_apply(NULL, array) || scale_negate(KSPEC_LAUNCH(.global = {3}), array) ||
                 kspec_i32_1d_read(array, values);
    if (failed) fprintf(stderr, "%s\n", kspec_last_error());
    else printf("%d: %d %d %d\n", SCALE_FACTOR, values[0], values[1], values[2]);
    kspec_i32_1d_free(&array);
    kspec_close(context);
    return failed;
}
