#include <math.h>
#include <stdio.h>

#include "audio_filter.h"
#include "features.h"
#include "kernspec.h"
#include "video_filter.h"

int main(void) {
    int32_t values[] = {10, 10, 10, -(int32_t)sqrt(100)};
    int failed = audio_filter_apply_i32_ref(&values[0], 1) ||
                 video_filter_apply_i32_ref(&values[1], 1) || features_negate_ref(&values[2], 1) ||
                 kernspec_negate_ref(&values[3], 1);
    printf("%d %d %d %d\n", values[0], values[1], values[2], values[3]);
    return failed;
}
