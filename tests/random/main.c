/* Random specs against an evaluator of their own. */
#include "run/run.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char usage[] =
    "usage: test_random [OPTION]...\n"
    "  --seeds A..B    the seeds from A up to B, or one seed (default 0..100)\n"
    "  --jobs N        processes\n"
    "  --device NAME   as for kspec_open\n"
    "  --only TARGET   reference, cpu or gpu: the C reference, or one kernel family\n"
    "  --theme NAME    bytes, rows, pipelines, layers, temps, turns, lines, orders, ragged or\n"
    "                  loops: one seed in 17\n"
    "  --points N      the size of the largest grids (default 20000)\n"
    "  --once          run each spec at one size, not at three or four\n"
    "  --seconds N     start no spec after this long\n"
    "  --keep FOLDER   where failing specs stay (default random-failures)\n"
    "  --shrink        make failing specs smaller\n"
    "  --excuse TEXT   a failure that mentions it counts as not run\n"
    "  --kspecc FILE, --cc PROGRAM, --include FOLDER\n"
    "                  the compilers, and the runtime's headers (default: this build's)\n";

static bool read_seeds(Options *options, const char *text) {
    char *rest = NULL;
    options->first = strtoull(text, &rest, 10);
    options->end = strncmp(rest, "..", 2) == 0 ? strtoull(rest + 2, &rest, 10) : options->first + 1;
    return rest != text && !*rest;
}

static bool read_theme(Options *options, const char *text) {
    static const char *const names[] = {[BYTES] = "bytes", "rows",  "pipelines", "layers", "temps",
                                        "turns",           "lines", "orders",    "ragged", "loops"};
    for (options->theme = BYTES; options->theme < THEME_COUNT; options->theme++)
        if (strcmp(text, names[options->theme]) == 0) return true;
    return false;
}

static bool read_option(Options *options, const char *name, const char *value) {
    const struct {
        const char *name, **text;
        int *number;
    } known[] = {{"--kspecc", &options->kspecc, NULL},   {"--cc", &options->cc, NULL},
                 {"--include", &options->include, NULL}, {"--device", &options->device, NULL},
                 {"--keep", &options->keep, NULL},       {"--excuse", &options->excuse, NULL},
                 {"--jobs", NULL, &options->jobs},       {"--points", NULL, &options->points},
                 {"--seconds", NULL, &options->seconds}};
    char *rest = NULL;
    for (size_t i = 0; i < sizeof known / sizeof *known; i++) {
        if (strcmp(name, known[i].name) != 0) continue;
        if (known[i].text) return (*known[i].text = value);
        return (*known[i].number = (int)strtol(value, &rest, 10)) > 0 && !*rest;
    }
    if (strcmp(name, "--seeds") == 0) return read_seeds(options, value);
    if (strcmp(name, "--theme") == 0) return read_theme(options, value);
    options->targets = strcmp(value, "reference") == 0 ? REFERENCE
                       : strcmp(value, "cpu") == 0     ? CPU_FAMILY
                       : strcmp(value, "gpu") == 0     ? GPU_FAMILY
                                                       : 0;
    return strcmp(name, "--only") == 0 && options->targets;
}

/* Each spec is checked from inside its own folder. */
static bool make_absolute(Spec *arena, const char **path) {
    char *absolute = realpath(*path, NULL);
    if (!absolute) perror(*path);
    *path = absolute ? spec_text(arena, "%s", absolute) : NULL;
    free(absolute);
    return *path;
}

int main(int count, char **words) {
    Options options = {.kspecc = KSPECC,
                       .cc = C_COMPILER,
                       .include = RUNTIME_HEADERS,
                       .keep = "random-failures",
                       .end = 100,
                       .jobs = 1,
                       .points = 20000,
                       .targets = REFERENCE | CPU_FAMILY | GPU_FAMILY};
    for (int i = 1; i < count; i++) {
        if (strcmp(words[i], "--once") == 0) {
            options.once = true;
        } else if (strcmp(words[i], "--shrink") == 0) {
            options.shrinks = true;
        } else if (i + 1 < count && read_option(&options, words[i], words[i + 1])) {
            i++;
        } else {
            fputs(usage, stderr);
            return 2;
        }
    }
    Spec arena = {0};
    mkdir(options.keep, 0777);
    bool passed = make_absolute(&arena, &options.kspecc) &&
                  make_absolute(&arena, &options.include) && make_absolute(&arena, &options.keep) &&
                  run_seeds(&options);
    spec_free(&arena);
    return !passed;
}
