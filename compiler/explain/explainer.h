/* What the explainer's files share. They only read decisions, from the plan and from the values
 * that its steps name, and make none. */
#ifndef KSPEC_EXPLAIN_EXPLAINER_H
#define KSPEC_EXPLAIN_EXPLAINER_H

#include "explain/explain.h"
#include "plan/planner.h"

typedef struct Explainer {
    Arena *arena;
    const Evaluated *evaluated;
    Text text;
    const char *label; /* for the next sentence; empty once it is printed */
    bool is_cpu;
    const PassPlan *plan;
    int first, end; /* the pass's steps */
    Strings reasons; /* why a faster form was not used */
} Explainer;

/* words.c */
void say(Explainer *explainer, const char *pattern, ...) PRINTF_LIKE(2);
void because(Explainer *explainer, const char *pattern, ...) PRINTF_LIKE(2);
const Step *step_at(const Explainer *explainer, int index);
/* The latest value of `$<label><word>` before a step of this pass; -1 if there is none. */
long long value_before(const Explainer *explainer, int index, const char *label, const char *word);
long long value_of(const Explainer *explainer, const char *label, const char *word);
const char *counted(const Explainer *explainer, long long count, const char *noun);

/* sinks.c, arrays.c */
void explain_binning(Explainer *explainer, const char *label, const char *subject);
void explain_sink(Explainer *explainer, const Sink *sink);
void explain_arrays(Explainer *explainer);

#endif
