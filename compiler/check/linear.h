/* Sums of integer multiples of unknowns, plus a constant: what the prover computes with. */
#ifndef KSPEC_CHECK_LINEAR_H
#define KSPEC_CHECK_LINEAR_H

#include "support/wide.h"

enum { MAX_TERMS = 8 };

typedef struct Term {
    int atom;
    int64_t factor;
} Term;

/* Terms are in order of their atoms. */
typedef struct Linear {
    Wide constant;
    Term terms[MAX_TERMS];
    int count;
    bool unknown; /* too large to hold; nothing can be proved about it */
} Linear;

Linear linear_constant(Wide value);
Linear linear_atom(int atom);
/* left * left_factor + right * right_factor */
Linear linear_combine(Linear left, int64_t left_factor, Linear right, int64_t right_factor);
Linear linear_subtract(Linear left, Linear right);
Linear linear_offset(Linear form, int64_t amount);
Linear linear_scale(Linear form, int64_t factor);
/* A smaller form that is at least 0 for the same integers. */
Linear linear_reduce(Linear form);
/* Equal for equal forms. */
const char *linear_key(Arena *arena, Linear form);

static inline bool linear_is_constant(Linear form) { return !form.unknown && !form.count; }
static inline Term linear_last(Linear form) { return form.terms[form.count - 1]; }
bool linear_equal(Linear left, Linear right);

#endif
