/* A CPU may copy the rows that a run reads, with their borders applied and their lanes apart. Every
 * read is then of consecutive numbers, and no point needs the boundary's code, which is slow both
 * to run and to build. */
#ifndef KSPEC_SCHEDULE_COPIES_H
#define KSPEC_SCHEDULE_COPIES_H

#include "schedule/kernel.h"

/* That are copied for each point of a run; 0 if the kernel reads its arrays in place. */
int copied_bytes(const Kernel *kernel);
/* Whether the buffer is among them, if there are any. */
bool is_copied(const Kernel *kernel, const Buffer *buffer);

#endif
