/* Reads at bounded offsets from the point form *windows*. Away from the grid's boundary they need
 * no border, and a GPU can load them for a whole block at once. */
#ifndef KSPEC_SCHEDULE_WINDOWS_H
#define KSPEC_SCHEDULE_WINDOWS_H

#include "schedule/kernel.h"

/* Adds the buffers, and has the stages read them. */
void add_windows(Arena *arena, Kernel *kernel);
/* Puts the windows whose shape suits it in a GPU's registers. The block's size may yet undo that.
 */
void place_windows(Kernel *kernel);

bool is_stretched(const Buffer *window);
bool follows_columns(const Kernel *kernel, const Buffer *window);
static inline Offsets along_rows(const Buffer *window) {
    return window->footprint[window->array->rank - 1];
}
/* Whether a window with these offsets along its rows stays close enough to be loaded. */
bool is_close(Offsets offsets);
/* That one point's footprint spans, without any stretch; saturates. */
int64_t window_rows(const Buffer *window);
/* Of the buffer in that place, at one point. */
int64_t reads_of(const Kernel *kernel, int place);
/* Whether a CPU could gather its elements as parts of words. */
static inline bool fits_in_word(const Array *array) {
    return is_of_op(array) && array->rank && !array->is_image && type_size(array->element) <= 4;
}
/* For each point along its last axis. */
int bytes_along(const Buffer *window);
/* That are loaded on either side of a block's own, without any stretch. */
int words_before(const Buffer *window);
int words_after(const Buffer *window);

#endif
