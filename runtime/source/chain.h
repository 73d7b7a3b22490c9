/* Commands that run one after another on any queue: the first follows a launch's wait list, and
 * the last gives its `done` event. On an in-order queue, events are made only if someone asks. */
#ifndef KSPEC_RUNTIME_CHAIN_H
#define KSPEC_RUNTIME_CHAIN_H

#include "context.h"

typedef struct Chain {
    cl_command_queue queue;
    bool in_order, can_profile;
    bool keeps_events; /* `first` and `last` are set once there is a command */
    bool started;
    cl_uint wait_count; /* the next command's list */
    const cl_event *wait;
    cl_event first, last, next;
    cl_event *done;
} Chain;

/* The last three arguments of a clEnqueue call, whose code then goes to `kspec_chain_add`. */
#define CHAINED(chain)                                                                             \
    (chain)->wait_count, (chain)->wait, (chain)->keeps_events ? &(chain)->next : NULL

kspec_status kspec_chain_begin(Chain *chain, const kspec_context *context,
                               const kspec_launch *launch);
kspec_status kspec_chain_add(Chain *chain, cl_int code, const char *action);
/* Follows every `begin`, a failed one too. Returns `status`, or a failure of its own. */
kspec_status kspec_chain_end(Chain *chain, kspec_status status);

/* Later commands on the context's queue follow all earlier ones, even if it is out of order. */
kspec_status kspec_order_queue(const kspec_context *context);

#endif
