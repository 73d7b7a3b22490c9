/* Specs with one read whose index may or may not stay in range. */
#ifndef KSPEC_RANDOM_INDICES_H
#define KSPEC_RANDOM_INDICES_H

#include "generate/generator.h"

enum { DATA_LENGTH = 3 }; /* of the arrays with a border, from which indices take values */

typedef struct Puzzle {
    Generator *generator;
    Array *array;
    Node *index, *result, **hole; /* the read goes in the hole */
    Node *vector; /* if set, the finished puzzle reads a lane of it instead */
    Node *factors[2]; /* of a scaled index: launches are refused if their product passes i64 */
    int end; /* the end of the array that is at stake: 0 or 1 */
    bool guarded; /* a test protects the other end */
} Puzzle;

Puzzle generate_puzzle(Spec *spec, uint64_t seed);
/* Puts in the read, moved by `offset`. One that is not final serves to measure the index. */
void finish_puzzle(Puzzle *puzzle, int64_t offset, bool final);

#endif
