/* From source text to a checked module. */
#ifndef KSPEC_CHECK_CHECK_H
#define KSPEC_CHECK_CHECK_H

#include "ir/ir.h"
#include "support/diagnostics.h"

/* `-D name=value` */
typedef struct Override {
    const char *name, *value;
    bool used;
} Override;
typedef LIST(Override) Overrides;

/* NULL after errors. Marks the overrides that named a constant. */
Module *check_module(const Source *source, Overrides overrides, Diagnostics *diagnostics);
/* The same, but unless `name` is NULL it names the module and its files, whatever the spec says. */
Module *check_module_as(const char *name, const Source *source, Overrides overrides,
                        Diagnostics *diagnostics);

#endif
