/* Notices commands that fail after they were enqueued. clFinish and later commands may succeed all
 * the same, so only a command's own event tells. OpenCL leaves a context undefined after such a
 * failure, and nobody knows which arrays are stale, so it is never forgotten. */
#ifndef KSPEC_RUNTIME_WATCH_H
#define KSPEC_RUNTIME_WATCH_H

#include "error.h"
#include "lock.h"

typedef struct Events {
    cl_event *items; /* retained */
    size_t count, room;
} Events;

typedef struct Watch {
    Lock lock; /* no other is taken under it */
    Events commands; /* not yet seen to have ended */
    Events gates; /* user events in their wait lists */
    cl_int failure; /* the state of the first command that failed, or 0 */
} Watch;

/* A watch that failed to start still needs `kspec_watch_free`. */
kspec_status kspec_watch_start(Watch *watch);
void kspec_watch_free(Watch *watch);

/* Before commands are enqueued: refuses them after a known failure, or behind a failed event. */
kspec_status kspec_watch_admit(Watch *watch, const cl_event *wait, size_t wait_count);
/* Takes over one reference to a command's event. */
kspec_status kspec_watch_add(Watch *watch, cl_event event);
/* After a wait: reports any command that has failed. */
kspec_status kspec_watch_check(Watch *watch);
/* Whether some command may be waiting for the program to set a user event. */
bool kspec_watch_is_gated(Watch *watch);

#endif
