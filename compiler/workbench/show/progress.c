#include "workbench/show/progress.h"

#include <math.h>
#include <stdio.h>
#include <unistd.h>

void show_progress(Progress *progress, double share, const char *words) {
    static const char filled[] = "####################";
    enum { WIDTH = sizeof filled - 1 };
    bool redraws = isatty(STDERR_FILENO);
    share = fmin(share, 1);
    if (!redraws && (progress->only_live || share * 5 < progress->fifths)) return;
    progress->fifths = (int)(share * 5) + 1;
    fflush(stdout);
    clear_progress();
    fprintf(stderr, "[%-*.*s] %3.0f%% %.50s%s", WIDTH, (int)(share * WIDTH), filled, share * 100,
            words, redraws ? "" : "\n");
}

void clear_progress(void) {
    if (isatty(STDERR_FILENO)) fputs("\r\033[K", stderr);
}
