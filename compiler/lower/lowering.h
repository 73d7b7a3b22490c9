/* What the files of this folder share. */
#ifndef KSPEC_LOWER_LOWERING_H
#define KSPEC_LOWER_LOWERING_H

#include "ir/rewrite.h"
#include "lower/lower.h"

typedef struct Lowering {
    Arena *arena;
    Op *op;
    const Pass *origin; /* that is being lowered */
    Passes passes; /* the result so far */
} Lowering;

/* making.c. A `word` goes into a name that nothing else has. */
Expression *index_node(const Lowering *lowering, int64_t value);
/* The formula's value, or 0 if that is negative, as a body or a grid can use it. */
Expression *launch_value_of(Lowering *lowering, const char *word, Expression *formula);
/* Of the formulas from `first` up to `end`, none of which then counts as less than 0. */
Expression *launch_product(Lowering *lowering, const char *word, Expression *const *formulas,
                           int first, int end);
Array *add_temp(Lowering *lowering, const char *word, Type element, int rank,
                Expression *const *extents);
void make_fold(const Lowering *lowering, Array *array, Reducer reducer, Opcode combine);
/* An empty pass that helps the one being lowered. */
Pass *new_pass(Lowering *lowering, const char *purpose);
Expression *add_axis(Lowering *lowering, Pass *pass, const char *word, Expression *bound);
Expression *add_let(Lowering *lowering, Block *block, const char *word, Expression *value);
/* Appends a loop from 0, whose body then is `*block`. Returns its counter. */
Expression *open_loop(Lowering *lowering, Block **block, const char *word, int trips);
Expression *grid_node(const Lowering *lowering, const Pass *pass, int axis);
/* The pass's first `count` variables. */
Expressions grid_nodes(const Lowering *lowering, const Pass *pass, int count);
/* The indices must be in range. */
Expression *element_of(const Lowering *lowering, Array *array, Expressions indices);
Statement *feed_of(const Lowering *lowering, Array *array, Expressions indices, Expression *value);
Statement *only_if(const Lowering *lowering, Expression *condition, Statement *statement);
/* Whether its grid changes with the turns of a loop, which a temp's shape may not. */
bool follows_counter(const Pass *pass);
void finish_pass(Lowering *lowering, Pass *pass);

/* bodies.c */
typedef void FeedRewrite(Lowering *lowering, Statement *feed, void *context, Block *result);
/* A copy in which `rewrite` appends what stands for each feed of the array, which it may edit. */
Pass *rewrite_feeds(Lowering *lowering, const Pass *pass, const Array *array, FeedRewrite *rewrite,
                    void *context);
/* A copy that feeds the array, and has no other effect. The pass must read nothing that it owns. */
Pass *only_feeds(Lowering *lowering, const Pass *pass, const Array *array, const char *purpose);
/* A copy with all other effects; NULL if there are none. */
Pass *without_feeds(Lowering *lowering, const Pass *pass, const Array *array);
/* Appends the body of `from`, which stores no stream, with these values for its grid's variables.
 */
void move_body(Lowering *lowering, const Pass *from, Expression *const *coordinates, Pass *to);
/* Sets the coordinates, from axis `first` up to `end`, of the point with this row-major place. */
void find_coordinates(Lowering *lowering, const Pass *pass, int first, int end, Expression *place,
                      Block *block, Expression **coordinates);
/* The point's row-major place among those that agree with it on the `kept` axes, which are bits. */
Expression *place_among(Lowering *lowering, const Pass *pass, unsigned kept);

/* Each of these returns what is left of the pass, or NULL, and may add others before it. */
Pass *lower_blocks(Lowering *lowering, Pass *pass, const Array *table);
Pass *lower_position(Lowering *lowering, Pass *pass, const Array *array);
Pass *lower_reversal(Lowering *lowering, Pass *pass, const Array *scan);
Pass *lower_scatter(Lowering *lowering, Pass *pass, const Array *array);
Pass *lower_selection(Lowering *lowering, Pass *pass, const Array *list);

#endif
