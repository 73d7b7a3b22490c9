/* Works out what a spec must give, one point after another. */
#ifndef KSPEC_RANDOM_MACHINE_H
#define KSPEC_RANDOM_MACHINE_H

#include "model/tree.h"

typedef struct Storage {
    int64_t shape[4], count; /* of elements */
    Lane *lanes; /* dense; if NULL, the array reads as zeros and only its indices are watched */
    double *slack; /* for each lane, how far a device may be from it */
    int64_t listed;
    struct Contest *contests; /* for each cell of a POSITION, during its pass */
    struct Entry *entries; /* what a scan or a SORTED has been fed, during its pass */
    Exact margins[2]; /* how near an index has come to the first element, and to the last */
} Storage;

typedef struct Machine {
    Value *variables;
    Storage *arrays;
    int64_t steps; /* that are left; it gives up at 0 */
    Value returned;
    bool escaped; /* an array without a border was indexed out of range */
    bool either_zero; /* min or max met both zeros, so the signs of zeros are open */
    bool unspecified; /* the language does not fix the result for these inputs */
} Machine;

/* evaluate.c */
Value evaluate(Machine *machine, const Node *node);
Exact evaluate_integer(Machine *machine, const Node *node);
/* An extent or a bound of the grid. */
int64_t evaluate_length(Machine *machine, const Node *node);
Lane apply(Machine *machine, Operation operation, Scalar scalar, Lane a, Lane b, Lane c);
Value call(Machine *machine, const Function *function, const Value *arguments);
/* Returns the statement that left the block early, or IF. */
Kind execute(Machine *machine, const Node *block);
/* Once sizes and parameters are set: works out the formulas, and the shapes of the arrays. */
void find_shapes(Machine *machine, const Spec *spec);
/* Whether the op's `require` lets such a launch run. */
bool is_allowed(Machine *machine, const Spec *spec);

/* passes.c */
void run_passes(Machine *machine, const Spec *spec);

/* lookup.c */
/* The element that a READ names, or -1 if it is out of range. */
int64_t locate(Machine *machine, const Node *read, bool bordered);
Value read_element(Machine *machine, const Array *array, int64_t element);
Value interpolate(Machine *machine, const Node *node);
int64_t find_bin(Machine *machine, const Node *bin, Lane sample, Scalar scalar);
int64_t count_at_most(Machine *machine, const Node *search);

/* feed.c */
void start_reducer(Machine *machine, const Array *array);
/* An element outside the array is ignored. */
void put_element(Machine *machine, const Array *array, int64_t element, Value value);
void combine(Machine *machine, const Array *array, int64_t element, const Value *value);
void feed(Machine *machine, const Node *statement);

/* position.c: argmin and argmax. */
void feed_position(Machine *machine, const Array *array, const Value *value);
/* After each point of its pass, whether that fed it or not. */
void count_point(Machine *machine, const Array *array);

/* order.c: scans and sorted lists, which are worked out once their pass has fed them everything. */
void keep_entry(Machine *machine, const Node *statement, Value value);
void finish_scan(Machine *machine, const Array *array);
void finish_sorted(Machine *machine, const Array *array);

#endif
