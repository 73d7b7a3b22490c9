/* A pair is two points whose integers share a word, as `first + 65536 * second`. One instruction
 * then serves both, where a GPU would give each byte a word of its own. Sums and multiples of pairs
 * are exact whatever their size. Other operations need the halves apart, so their operands must
 * span at most 16 bits. A bool is 0 or 1. */
#ifndef KSPEC_TRANSFORM_SWAR_OPERATIONS_H
#define KSPEC_TRANSFORM_SWAR_OPERATIONS_H

#include "ir/node.h"

typedef struct Pair {
    Expression *code; /* of u32 lanes if it varies, else the spec's own; NULL if it cannot be had */
    Range range; /* at each point */
    bool varies; /* between the two points */
} Pair;

/* The value as words, even if it does not vary. */
Expression *pair_words(Arena *arena, Pair value);
/* An operation, conversion or selection, of which some operand varies. */
Pair pair_operation(Arena *arena, const Expression *node, const Pair *operands);
Pair pair_choice(Arena *arena, Pair condition, Pair then, Pair otherwise);
/* Both bools hold; or, if `negated`, the first holds and the second does not. */
Pair pair_both(Arena *arena, Pair first, Pair second, bool negated);

#endif
