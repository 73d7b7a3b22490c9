/* For rewrites that take neighbouring elements of an array as the lanes of a vector. */
#ifndef KSPEC_TRANSFORM_VECTORS_H
#define KSPEC_TRANSFORM_VECTORS_H

#include "ir/rewrite.h"

/* A copy with the same index among the op's arrays. */
Array *as_vectors(Arena *arena, const Array *array, int lanes);
Expression *lane_node(Arena *arena, Expression *vector, Expression *index);
Expression *fixed_lane(Arena *arena, Expression *vector, int64_t lane);
/* Declares a variable in place of the stream, which starts as `first` if that is loaded. */
Expression *add_stand_in(Arena *arena, Pass *pass, const Stream *stream, const char *word,
                         Expression *first);
Statement *store_lanes(Arena *arena, Stream *stream, Expression *const *lanes);

#endif
