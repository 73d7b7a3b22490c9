/* The commands of kspec, with their help. */
#ifndef KSPEC_WORKBENCH_COMMANDS_H
#define KSPEC_WORKBENCH_COMMANDS_H

#include "workbench/workbench.h"

typedef struct Command {
    const char *name;
    const char *operands; /* empty if it takes no spec */
    const char *summary, *details, *example;
    const char *options; /* its own, separated by spaces */
    bool (*perform)(Workbench *workbench);
} Command;

/* NULL if there is none. */
const Command *find_command(const char *name);
/* For all commands if it is NULL. */
const char *help_text(Arena *arena, const Command *command);

/* The commands. All but the first find the spec checked and the device open. */
bool list_devices(Workbench *workbench);
bool run_op(Workbench *workbench);
bool verify_ops(Workbench *workbench);
bool bench_op(Workbench *workbench);
bool tune_op(Workbench *workbench);
bool explain_op(Workbench *workbench);

#endif
