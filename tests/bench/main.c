/*     bench PHOTO [SUITES]      SUITES is any of histograms,maps,reducers,stencils,overheads */
#include "bench.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const Peer *peer_for(const kspec_device_info *device) {
#ifdef HAVE_CUB
    if (device->is_gpu && strstr(device->platform, "NVIDIA")) return nvidia_peer();
#endif
#ifdef HAVE_OPENCV
    if (!device->is_gpu) return opencv_peer();
#endif
    printf("No peer was built for %s.\n", device->name);
    return NULL;
}

static void run_suites(Bench *bench) {
    static const struct {
        const char *name;
        void (*run)(Bench *);
    } suites[] = {{"histograms", bench_histograms},
                  {"maps", bench_maps},
                  {"reducers", bench_reducers},
                  {"stencils", bench_stencils},
                  {"overheads", bench_overheads}};
    measure_ceilings(bench);
    for (size_t i = 0; i < sizeof suites / sizeof *suites; i++) {
        if (!is_wanted(bench, suites[i].name)) continue;
        suites[i].run(bench);
        printf("Scratch memory so far: %.2f MiB\n",
               (double)kspec_scratch_bytes(bench->context) / (1 << 20));
    }
}

int main(int count, char **words) {
    if (count < 2)
        return fputs("usage: bench PHOTO [histograms,maps,reducers,stencils,overheads]\n", stderr),
               2;
    if (strcmp(words[1], "--first-call") == 0) return first_call(count > 2);
    Bench bench = {.program = words[0], .photo = words[1], .filter = words[2]};
    check(kspec_open(&bench.context, NULL));
    const kspec_device_info *device = kspec_context_device(bench.context);
    bench.on_gpu = device->is_gpu;
    bench.bytes = (size_t)1 << (bench.on_gpu ? 30 : 26);
    while (bench.bytes > device->largest_buffer || bench.bytes * 10 > device->global_memory)
        bench.bytes /= 2;
    printf("%s (%s %s), inputs of %zu MiB\n", device->name, device->platform, device->driver,
           bench.bytes >> 20);

    bench.data = malloc(3 * bench.bytes);
    if (!bench.data) return fputs("bench: out of memory\n", stderr), 1;
    bench.ours = bench.data + bench.bytes;
    bench.theirs = bench.ours + bench.bytes;
    for (int i = 0; i < 3; i++)
        check(kspec_array_new(bench.context, &bench.memory[i], (kspec_type){KSPEC_U8, 1, 1, 0},
                              &bench.bytes, NULL));
    bench.peer = peer_for(device);
    if (bench.peer) bench.peer_state = bench.peer->open(bench.bytes);
    run_suites(&bench);

    for (int i = 0; i < 3; i++) kspec_array_free(&bench.memory[i]);
    kspec_close(bench.context);
    free(bench.data);
    return bench.failures != 0;
}
