/* Commands that run one after another on any queue: the first follows a launch's wait list, and
 * the last gives its `done` event. */
#ifndef KSPEC_RUNTIME_CHAIN_H
#define KSPEC_RUNTIME_CHAIN_H

#include "context.h"

typedef struct Chain {
    Watch *watch; /* takes each command's event; NULL if the driver reports failures itself */
    cl_command_queue queue;
    bool in_order, can_profile;
    bool keeps_events; /* `first` and `last` are set once there is a command */
    bool started;
    cl_uint wait_count; /* the next command's list */
    const cl_event *wait;
    cl_event *longer_wait; /* owned: the launch's list, with events added */
    cl_event first, last, next;
    cl_event *done;
} Chain;

/* The last three arguments of a clEnqueue call, whose code then goes to `kspec_chain_add`. */
#define CHAINED(chain)                                                                             \
    (chain)->wait_count, (chain)->wait,                                                            \
        (chain)->keeps_events || (chain)->watch ? &(chain)->next : NULL

kspec_status kspec_chain_begin(Chain *chain, kspec_context *context, const kspec_launch *launch);
/* Before the first command: whether it waits for the event, and a way to make it. */
bool kspec_chain_follows(const Chain *chain, cl_event event);
kspec_status kspec_chain_follow(Chain *chain, cl_event event);
kspec_status kspec_chain_add(Chain *chain, cl_int code, const char *action);
/* Follows every `begin`, a failed one too. Returns `status`, or a failure of its own. */
kspec_status kspec_chain_end(Chain *chain, kspec_status status);

/* Later commands on the context's queue follow all earlier ones, even if it is out of order. */
kspec_status kspec_order_queue(kspec_context *context);

#endif
