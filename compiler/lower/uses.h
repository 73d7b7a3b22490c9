/* What a stretch of a body touches. */
#ifndef KSPEC_LOWER_USES_H
#define KSPEC_LOWER_USES_H

#include "analyse/facts.h"
#include "ir/node.h"
#include "support/map.h"

typedef struct Uses {
    Map mentions, assigned; /* of variables and private arrays, by their labels */
    ArraySet fed;
    ArraySet streamed, stored; /* through streams that the pass only loads, and through others */
    ArraySet owned, stores; /* whose owned elements it uses, and assigns */
} Uses;

Uses uses_of(Arena *arena, Block block);
int mentions_of(const Uses *uses, const char *label);

#endif
