/* Numbers of rows or columns, which the launch may decide. */
#ifndef KSPEC_SCHEDULE_AMOUNT_H
#define KSPEC_SCHEDULE_AMOUNT_H

#include "ir/formula.h"

typedef struct Amount {
    int64_t value; /* only a guess, if there is a formula */
    const Formula *formula;
} Amount;

Amount exactly(int64_t value);
Amount plus(Arena *arena, Amount left, Amount right);
Amount minus(Arena *arena, Amount left, Amount right);
Amount times(Arena *arena, Amount left, Amount right);
Amount most(Arena *arena, Amount left, Amount right);
/* Times 2 to the power of `level`, rounded up. The amount is not negative. */
Amount rescaled(Arena *arena, Amount amount, int level);
/* A name keeps the formulas of a long chain short. */
Amount named(Arena *arena, Amount amount, const char *label, const char *word);
const Formula *amount_formula(Arena *arena, Amount amount);

#endif
