/* An array somewhere in a larger device buffer, whose other bytes nothing may touch. */
#ifndef KSPEC_WORKBENCH_PLACED_H
#define KSPEC_WORKBENCH_PLACED_H

#include "workbench/trial/trial.h"

typedef struct Placed {
    HostArray initial;
    size_t offset, strides[MAX_RANK], bytes;
    unsigned char *surroundings; /* the buffer as it was uploaded */
    kspec_array buffer;
} Placed;

/* Uploads `initial`. */
kspec_status place_array(Arena *arena, kspec_context *context, Placed *placed, Placement placement,
                         uint64_t *random);
kspec_status view_placed(const Placed *placed, kspec_type type, kspec_array *view);
/* Gives the array's present contents, and whether the bytes around it are as they were. */
kspec_status read_placed(Arena *arena, Placed *placed, HostArray *contents, bool *is_intact);

#endif
