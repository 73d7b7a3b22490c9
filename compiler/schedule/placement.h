/* Decides which of a GPU's buffers move a block at a time, and where they then live. */
#ifndef KSPEC_SCHEDULE_PLACEMENT_H
#define KSPEC_SCHEDULE_PLACEMENT_H

#include "schedule/kernel.h"

/* Once the block has its shape. */
void place_buffers(Kernel *kernel);
void add_staging(Arena *arena, Kernel *kernel);

bool runs_along_rows(const Pass *pass, const Stream *stream);
/* Whether a variant may know how far past a word's start each of the buffer's rows begins. */
bool has_skew(const Kernel *kernel, const Buffer *buffer);

#endif
