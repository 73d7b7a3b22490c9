#include "workbench/workbench.h"

#include "workbench/show/progress.h"

#include <math.h>
#include <stdio.h>

bool complain(Workbench *workbench, Result result, const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    fflush(stdout);
    clear_progress();
    fprintf(stderr, "kspec: error: %s\n", format_list(workbench->arena, pattern, arguments));
    va_end(arguments);
    workbench->result = result;
    return false;
}

bool succeeded(Workbench *workbench, kspec_status status) {
    bool is_misuse =
        status == KSPEC_NO_DEVICE || status == KSPEC_BAD_ARGUMENT || status == KSPEC_BAD_SHAPE;
    return !status ||
           complain(workbench, is_misuse ? RESULT_MISUSE : RESULT_FAULT, "%s", kspec_last_error());
}

bool open_device(Workbench *workbench, kspec_context **context) {
    return succeeded(workbench, kspec_open(context, workbench->options.device)) &&
           succeeded(workbench, kspec_profile_start(*context));
}

Family family_of(const kspec_context *context) {
    return kspec_uses_cpu_kernels(context) ? FAMILY_CPU : FAMILY_GPU;
}

const char *family_word(Family family) { return family == FAMILY_CPU ? "cpu" : "gpu"; }

const char *bytes_text(Arena *arena, double bytes) {
    static const char *const units[] = {"bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    int unit = bytes < 1024 ? 0 : (int)log2(bytes) / 10;
    return format(arena, "%g %s", round(ldexp(bytes, -10 * unit) * 10) / 10, units[unit]);
}

const char *seconds_text(Arena *arena, double seconds) {
    if (seconds < 1e-3) return format(arena, "%.1f us", seconds * 1e6);
    return seconds < 1 ? format(arena, "%.2f ms", seconds * 1e3) : format(arena, "%.2f s", seconds);
}
