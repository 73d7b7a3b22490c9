/* Arithmetic on bytes that stays within 16 bits, or only just leaves them. `most` is about the
 * greatest magnitude that a value may reach. */
#ifndef KSPEC_RANDOM_SMALL_H
#define KSPEC_RANDOM_SMALL_H

#include "generate/generator.h"

enum { BYTE = 255, MOST_VALUES = 16 };

typedef struct Bytes {
    Generator *generator;
    Array *sources[2], *window; /* a function has neither */
    Variable *values[MOST_VALUES]; /* `high` is the magnitude of each */
    Variable *counters[2]; /* of the enclosing loops, from the inside */
    int count, lanes;
    int doubled; /* how many axes, from the last, are read at twice the point */
    int limit; /* the greatest magnitude of any value */
} Bytes;

Node *small_value(const Bytes *bytes, int lanes, int most, int depth);
Node *small_test(const Bytes *bytes, int lanes, int depth);
/* A product or a shift that may well reach `most`, which is at least BYTE. */
Node *scaled(const Bytes *bytes, int lanes, int most, int depth);
/* Divides a value of up to `from` until it is within `to`. */
Node *reduced(Generator *generator, Node *value, int from, int to);
/* An index below `length`: the loop's trip if it has no more than that, else a constant. */
Node *place_in(Generator *generator, Variable *counter, int length);

#endif
