/* The benchmark's command line, and the device and peer that it sets up. */
#include "bench.h"

#include <stdlib.h>
#include <string.h>

static int usage(FILE *to, int status) {
    fputs("usage: bench PHOTO [SUITES] [OPTION]...\n\nSUITES is any of ", to);
    for (const Suite *suite = suites(); suite->name; suite++)
        fprintf(to, "%s%s", suite->name, suite[1].name ? "," : "\n\n");
    fputs("  --only 'WORD|...'  run only the rows whose names contain one of the words\n"
          "  --csv FILE         also write the rows to a file\n"
          "  --mib N            the size of the largest array: a power of two from 4 to 1024\n"
          "  --build-only       fill the driver's cache of kernels, and time nothing\n",
          to);
    return status;
}

/* Sets a bit for each suite in a list. Returns false if a name is unknown. */
static bool choose_suites(const char *list, unsigned *chosen) {
    for (; *list; list += *list == ',') {
        const size_t length = strcspn(list, ",");
        const Suite *suite = suites();
        while (suite->name && (strncmp(suite->name, list, length) != 0 || suite->name[length]))
            suite++;
        if (!suite->name) return false;
        *chosen |= 1U << (suite - suites());
        list += length;
    }
    return true;
}

static bool read_size(const char *word, size_t *bytes) {
    char *rest = NULL;
    const unsigned long size = strtoul(word, &rest, 10);
    *bytes = (size_t)size << 20;
    return !*rest && size >= 4 && size <= 1024 && (size & (size - 1)) == 0;
}

static bool read_options(Bench *bench, char **words, unsigned *chosen, const char **csv) {
    for (; *words; words++) {
        bool good = true;
        if (strcmp(*words, "--build-only") == 0) bench->build_only = true;
        else if (strcmp(*words, "--only") == 0 && words[1]) bench->only = *++words;
        else if (strcmp(*words, "--csv") == 0 && words[1]) *csv = *++words;
        else if (strcmp(*words, "--mib") == 0 && words[1])
            good = read_size(*++words, &bench->bytes);
        else good = choose_suites(*words, chosen);
        if (!good) return fprintf(stderr, "bench: cannot use '%s'\n", *words), false;
    }
    return true;
}

static const Peer *peer_for(const kspec_device_info *device) {
#ifdef HAVE_CUB
    if (device->is_gpu && strstr(device->platform, "NVIDIA")) return nvidia_peer();
#endif
#ifdef HAVE_OPENCV
    if (!device->is_gpu) return cpu_peer();
#endif
    printf("No peer was built for %s.\n", device->name);
    return NULL;
}

static void open_bench(Bench *bench) {
    check(kspec_open(&bench->context, NULL));
    const kspec_device_info *device = kspec_context_device(bench->context);
    bench->on_gpu = device->is_gpu;
    if (!bench->bytes) bench->bytes = (size_t)1 << (bench->on_gpu ? 30 : 26);
    while (2 * bench->bytes > device->largest_buffer || 16 * bench->bytes > device->global_memory)
        bench->bytes /= 2;
    const size_t room = 2 * bench->bytes;
    for (int memory = INPUTS; memory <= OUTPUTS; memory++)
        check(kspec_array_new(bench->context, &bench->memory[memory],
                              (kspec_type){KSPEC_U8, 1, 1, 0}, &room, NULL));
    if (bench->build_only) return;
    check(kspec_pinned_new(bench->context, (void **)&bench->host, bench->bytes));
    bench->peer = peer_for(device);
    const int status = bench->peer ? bench->peer->open(&bench->task, room) : 0;
    if (!status) return;
    printf("The peer FAILED to start, with %d.\n", status);
    bench->peer = NULL;
    bench->failures++;
}

static void run_suites(Bench *bench, unsigned chosen) {
    measure_ceilings(bench);
    begin_report(bench);
    for (const Suite *suite = suites(); suite->name; suite++) {
        if (chosen && !(chosen >> (suite - suites()) & 1)) continue;
        begin_suite(bench, suite->name);
        suite->run(bench);
        printf("Scratch memory so far: %.2f MiB\n",
               (double)kspec_scratch_bytes(bench->context) / (1 << 20));
    }
    summarize(bench);
}

int main(int count, char **words) {
    if (count < 2) return usage(stderr, 2);
    if (strcmp(words[count - 1], "--help") == 0) return usage(stdout, 0);
    if (strcmp(words[1], "--first-call") == 0) return first_call(count > 2);
    Bench bench = {.program = words[0], .photo = words[1]};
    unsigned chosen = 0;
    const char *csv = NULL;
    if (!read_options(&bench, words + 2, &chosen, &csv)) return usage(stderr, 2);
    bench.csv = csv ? fopen(csv, "w") : NULL;
    if (csv && !bench.csv) return perror(csv), 1;

    open_bench(&bench);
    run_suites(&bench, chosen);

    for (int memory = INPUTS; memory <= OUTPUTS; memory++) kspec_array_free(&bench.memory[memory]);
    kspec_pinned_free(bench.context, bench.host);
    kspec_close(bench.context);
    if (bench.csv && (ferror(bench.csv) || fclose(bench.csv))) return perror(csv), 1;
    return bench.failures != 0;
}
