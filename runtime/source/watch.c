#include "watch.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_ROOM = 64 };

static cl_int query_state(cl_event event, cl_int *state) {
    return clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof *state, state, NULL);
}

/* Lets go of the events that have ended. One that cannot be queried stays, and gives the code. */
static cl_int sweep(Events *events, cl_int *failure) {
    cl_int code = CL_SUCCESS;
    size_t kept = 0;
    for (size_t i = 0; i < events->count; i++) {
        cl_int state = CL_QUEUED, asked = query_state(events->items[i], &state);
        if (asked != CL_SUCCESS) code = asked;
        if (state < CL_COMPLETE && failure && !*failure) *failure = state;
        if (state > CL_COMPLETE) events->items[kept++] = events->items[i];
        else clReleaseEvent(events->items[i]);
    }
    events->count = kept;
    return code;
}

static kspec_status grow(Events *events) {
    size_t room = events->room ? 2 * events->room : FIRST_ROOM;
    cl_event *items = malloc(room * sizeof(cl_event));
    if (!items) return NO_MEMORY();
    if (events->count) memcpy(items, events->items, events->count * sizeof(cl_event));
    free(events->items);
    *events = (Events){items, events->count, room};
    return KSPEC_OK;
}

/* Half of the room is free after each sweep, so an event is queried about twice on average. */
static kspec_status append(Events *events, cl_event event, cl_int *failure) {
    kspec_status status = KSPEC_OK;
    if (events->count == events->room) {
        sweep(events, failure);
        if (2 * events->count >= events->room) status = grow(events);
    }
    if (status) clReleaseEvent(event);
    else events->items[events->count++] = event;
    return status;
}

static void free_events(Events *events) {
    for (size_t i = 0; i < events->count; i++) clReleaseEvent(events->items[i]);
    free(events->items);
}

kspec_status kspec_watch_start(Watch *watch) {
    lock_create(&watch->lock);
    return grow(&watch->commands);
}

void kspec_watch_free(Watch *watch) {
    free_events(&watch->commands);
    free_events(&watch->gates);
    lock_destroy(&watch->lock);
}

static kspec_status report(cl_int failure) {
    if (!failure) return KSPEC_OK;
    kspec_status status = kspec_opencl(failure, "complete an earlier command");
    kspec_append_error(
        "; an event that it waited for failed, or the driver ended it, as a GPU's watchdog does. "
        "The context's arrays may be stale, so close it and open another");
    return status;
}

/* PoCL never ends a command that is enqueued behind a failed event. An event that cannot be queried
 * is left for the enqueue to refuse. */
static kspec_status admit_event(Watch *watch, cl_event event) {
    cl_int state = CL_COMPLETE;
    cl_command_type type = 0;
    query_state(event, &state);
    if (state < CL_COMPLETE) return kspec_opencl(state, "wait for an event that has failed");
    if (state == CL_COMPLETE) return KSPEC_OK;
    clGetEventInfo(event, CL_EVENT_COMMAND_TYPE, sizeof type, &type, NULL);
    if (type != CL_COMMAND_USER) return KSPEC_OK;
    TRY(kspec_opencl(clRetainEvent(event), "retain an event"));
    return append(&watch->gates, event, NULL);
}

kspec_status kspec_watch_admit(Watch *watch, const cl_event *wait, size_t wait_count) {
    lock_acquire(&watch->lock);
    kspec_status status = report(watch->failure);
    for (size_t i = 0; i < wait_count && !status; i++) status = admit_event(watch, wait[i]);
    lock_release(&watch->lock);
    return status;
}

kspec_status kspec_watch_add(Watch *watch, cl_event event) {
    lock_acquire(&watch->lock);
    kspec_status status = append(&watch->commands, event, &watch->failure);
    lock_release(&watch->lock);
    return status;
}

kspec_status kspec_watch_check(Watch *watch) {
    lock_acquire(&watch->lock);
    cl_int code = sweep(&watch->commands, &watch->failure), failure = watch->failure;
    lock_release(&watch->lock);
    TRY(report(failure));
    return kspec_opencl(code, "learn how a command ended");
}

bool kspec_watch_is_gated(Watch *watch) {
    lock_acquire(&watch->lock);
    sweep(&watch->gates, NULL);
    bool gated = watch->gates.count > 0;
    lock_release(&watch->lock);
    return gated;
}
