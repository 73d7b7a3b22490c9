/* Writes sentences, and finds the values that they quote. */
#ifndef KSPEC_EXPLAIN_WORDS_H
#define KSPEC_EXPLAIN_WORDS_H

#include "explain/explain.h"

typedef struct Explainer {
    Arena *arena;
    const Evaluated *evaluated;
    Text text;
    const char *label; /* for the next sentence; empty once it is printed */
    bool is_cpu;
    const Kernel *kernel;
    const KernelPlan *plan;
    Strings reasons; /* why a faster form was not used */
} Explainer;

void say(Explainer *explainer, const char *pattern, ...) PRINTF_LIKE(2);
void because(Explainer *explainer, const char *pattern, ...) PRINTF_LIKE(2);
/* Of a name that a step has defined; -1 for NULL. */
long long value_of(const Explainer *explainer, const Formula *name);
const char *counted(const Explainer *explainer, long long count, const char *noun);

#endif
