/* Each probe has another result if it is fused, reordered, widened or taken to be finite. */
#include "exact.h"

#include <math.h>
#include <stdio.h>

enum { COUNT = 10000000, PROBES = 10 };

int main(void) {
    static float tenths[COUNT];
    for (int i = 0; i < COUNT; i++) tenths[i] = 0.1F;
    const float narrow[] = {1 + 0x1p-12F, 1 + 0x1p-11F, 0x1p30F, NAN, 5};
    const double wide[] = {1, 0x1p-53 + 0x1p-80};
    const double expected[PROBES] = {0,           0,  1, 0, 0, 1 + 0x1p-52, 0.1, 0x1.aaaaaap0,
                                     1 + 0x1p-12, 0.5};
    float total = 0;
    double found[PROBES] = {0};
    int failed = exact_total_ref(tenths, &total, COUNT) || exact_probe_ref(narrow, wide, found);
    if (total != 1e6F) failed = printf("the sum is %f\n", total);
    for (int i = 0; i < PROBES; i++)
        if (found[i] != expected[i]) failed = printf("probe %d gives %a\n", i, found[i]);
    return failed != 0;
}
