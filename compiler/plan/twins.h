/* Twins are two points whose integers share a word, as `first + 65536 * second`. One instruction
 * then serves both, where a GPU would give each byte a word of its own. Sums and multiples of twins
 * are exact whatever their size. Other operations need the halves apart, so their operands must
 * span at most 16 bits. A bool is 0 or 1. */
#ifndef KSPEC_PLAN_TWINS_H
#define KSPEC_PLAN_TWINS_H

#include "ir/node.h"

typedef struct Twins {
    Expression *code; /* of u32 lanes if it varies, else the spec's own; NULL if it cannot be had */
    Range range; /* at each point */
    bool varies; /* between the two points */
} Twins;

/* The value as words, even if it does not vary. */
Expression *twin_words(Arena *arena, Twins value);
/* An operation, conversion or selection, of which some operand varies. */
Twins twin_operation(Arena *arena, const Expression *node, const Twins *operands);
Twins twin_choice(Arena *arena, Twins condition, Twins then, Twins otherwise);
/* Both bools hold; or, if `negated`, the first holds and the second does not. */
Twins twin_both(Arena *arena, Twins first, Twins second, bool negated);

#endif
