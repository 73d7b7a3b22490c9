/* A bar on stderr: redrawn on a terminal, and elsewhere printed again at each fifth. */
#ifndef KSPEC_WORKBENCH_PROGRESS_H
#define KSPEC_WORKBENCH_PROGRESS_H

#include <stdbool.h>

typedef struct Progress {
    bool only_live; /* shown on a terminal alone */
    int fifths;
} Progress;

void show_progress(Progress *progress, double share, const char *words);
void clear_progress(void);

#endif
