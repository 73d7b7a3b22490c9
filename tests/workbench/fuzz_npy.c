/* A libFuzzer target for the .npy reader. What it accepts must also survive being written and read
 * again. See docs/building.md for how to run it. */
#include "workbench/files/formats.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static bool read_bytes(Arena *arena, const void *bytes, size_t size, size_t most_bytes,
                       HostArray *array) {
    Reading reading = {.arena = arena, .most_bytes = most_bytes};
    reading.file = fmemopen((void *)bytes, size, "rb");
    if (!reading.file) return false;
    const char *problem = read_npy(&reading);
    fclose(reading.file);
    *array = reading.array;
    return !problem;
}

static bool survives(Arena *arena, const HostArray *array) {
    char *bytes = NULL;
    size_t size = 0;
    FILE *file = open_memstream(&bytes, &size);
    write_npy(arena, file, array);
    fclose(file);
    HostArray again;
    bool same = read_bytes(arena, bytes, size, SIZE_MAX, &again) &&
                equal(array_type_text(arena, &again), array_type_text(arena, array)) &&
                memcmp(again.data, array->data, byte_count(array)) == 0;
    free(bytes);
    return same;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena arena = {0};
    HostArray array;
    if (read_bytes(&arena, data, size, (size_t)1 << 31, &array) && !survives(&arena, &array))
        abort();
    arena_free(&arena);
    return 0;
}
