/* Makes a valid spec from a seed. Parameters are declared as the passes come to need them. */
#ifndef KSPEC_RANDOM_GENERATOR_H
#define KSPEC_RANDOM_GENERATOR_H

#include "model/tree.h"

typedef struct Dice {
    uint64_t state;
} Dice;

/* A list of statements, and where the next one goes. */
typedef struct Block {
    Node *first, *last;
} Block;

enum { MOST_SINKS = 8 };

typedef struct Generator {
    Spec *spec;
    Dice dice;
    Pass *pass; /* NULL inside a function */
    const Function *function;
    Variable *scope[MOST_ITEMS];
    Array *privates[MOST_ITEMS], *sinks[MOST_SINKS];
    int visible, private_count, sink_count;
    int loops, calls; /* how deep it is in each */
    int awkward_name;
    Variable *focus; /* what the sinks mostly get */
    bool layered; /* the first pass has a large table whose first index follows the grid's */
    Node *slab; /* what that index is mostly divided by */
    Node *flip; /* a parameter that is 0 or 1 */
    bool faithful; /* they get it always */
    bool ordered; /* most sinks are varied reducers, from orders.c */
    Dice variety; /* decides which sinks are, and leaves the rest of a spec as it is */
    struct {
        bool stores; /* so that its reducers can have no axes */
        bool is_bounded; /* the compiler can tell how long a row may get, as a sort needs */
        Node *fence; /* what it then needs around the feed, if anything */
    } ragged; /* of the current pass */
} Generator;

/* dice.c */
Dice dice_for(uint64_t seed, uint64_t purpose);
uint64_t roll(Dice *dice);
int between(Dice *dice, int low, int high);
bool chance(Dice *dice, int percent);
#define PICK(dice, ...)                                                                            \
    ((const int[]){__VA_ARGS__})[between(dice, 0, sizeof(int[]){__VA_ARGS__} / sizeof(int) - 1)]
/* At or beside a limit of the type or a power of two. */
Lane extreme_lane(Dice *dice, Scalar scalar);

/* declare.c */
Scalar any_scalar(Generator *generator);
Scalar any_integer(Generator *generator);
Type any_type(Generator *generator);
Variable *new_variable(Generator *generator, Binding binding, Type type);
Array *new_array(Generator *generator, Role role, Type type, int rank, Node *const *extents);
Array *new_constant(Generator *generator, Scalar scalar, int rank, const int *shape, int low,
                    int high);
Node *new_size(Generator *generator);
Node *new_long_size(Generator *generator, int least);
Node *new_huge_size(Generator *generator);
Node *new_formula(Generator *generator, Node *value);
Node *new_parameter(Generator *generator, Type type, int low, int high);
Node *fixed_extent(Generator *generator, int length);
/* An extent as an operand, since a constant one takes a new type at each use. */
Node *extent_value(Generator *generator, Node *extent);
Node *derived_extent(Generator *generator, Node *size);
/* A condition for `require`, on a size and a new parameter. Most launches meet it. */
Node *new_requirement(Generator *generator, Node *size);
void give_border(Generator *generator, Array *array);
void maybe_image(Generator *generator, Array *array);

/* binning.c */
Node *new_binning(Generator *generator, Scalar sample, bool in_body);

/* expression.c. Results have the lanes of `wish`, and are floats if it is one. */
Node *expression(Generator *generator, Type wish, int depth);
Node *reshaped(Generator *generator, Node *node, Type wish);
/* A test of the point's place, as in a Bayer mosaic. */
Node *parity(Generator *generator);
Node *condition(Generator *generator, int lanes, int depth);
Node *some_lanes(Generator *generator, Node *vector, int lanes, bool distinct);
/* Exactly of that type. */
Node *narrowed(Generator *generator, Node *node, Type type);
Node *value_of(Generator *generator, Type type, int depth);

/* read.c */
Node *element(Generator *generator, Array *array, Node *const *indices);
Node *axis_value(Generator *generator, int axis);
Node *shifted(Generator *generator, Node *node, int64_t offset);
Node *index_below(Generator *generator, int length, int depth);
Node *free_index(Generator *generator, int depth);
/* In range on an axis as long as the grid's, and mostly the point's own. */
Node *index_along(Generator *generator, int axis, int depth);
/* The axis with that very bound, or -1. */
int grid_axis(const Generator *generator, const Node *extent);
bool is_sink(const Generator *generator, const Array *array);
bool is_readable(const Generator *generator, const Array *array);
Node *any_read(Generator *generator, Type wish, int depth);
Node *any_lookup(Generator *generator, int depth);

/* function.c */
Function *new_function(Generator *generator, Type result, int count, const Type *parameters);
Node *call_of(Generator *generator, Function *function, Node *const *arguments);
Node *returning(Generator *generator, const Function *function, Node *value);
Node *any_call(Generator *generator, Type wish, int depth);
Node *new_fold_function(Generator *generator, Type type);
/* Exactly associative, and mostly not commutative. */
Node *new_scan_function(Generator *generator, Type type);

/* statement.c */
Node *append(Block *block, Node *statement);
Node *new_statement(Generator *generator, Kind kind, Node *first, Node *second, Node *third);
Variable *declare_value(Generator *generator, Block *block, Binding binding, Node *value);
Node *assignment(Generator *generator, Node *target, Node *value);
Node *change(Generator *generator, Node *target);
/* Its counter is visible until end_loop. */
Node *begin_loop(Generator *generator, Node *from, Node *to, bool closed);
Node *begin_any_loop(Generator *generator);
Node *end_loop(Generator *generator, Node *loop, Node *body);
void add_statements(Generator *generator, Block *block, int count, int depth);

/* stencil.c and resample.c: the shapes that people write and the compiler tunes. */
typedef struct Filter {
    Array *source;
    Node *radius; /* from new_radius, or NULL for a constant one */
    int stride;
    bool skips[4]; /* the axes that it does not reach along */
    int levels[4]; /* on each axis, the source is 2 to this power times as long as the grid */
} Filter;

Node *new_radius(Generator *generator, int most);
/* An earlier result or input with a border, or else a new input. */
Array *bordered_source(Generator *generator, int rank, bool own_sizes);
/* These three return their result. */
Node *add_filter(Generator *generator, Block *block, Filter filter);
Node *add_stencil(Generator *generator, Block *block);
Node *add_resampling(Generator *generator, Block *block);
Node *sampling(Generator *generator, Type type);

/* sink.c */
bool has_grid_shape(const Generator *generator, const Array *array);
/* `layer` indexes the axis that the grid lacks, if there is one. NULL means 0. */
Node *own_element(Generator *generator, Array *array, Node *layer);
/* An input becomes an inout. */
Array *add_sink(Generator *generator, Array *array);
void declare_sink(Generator *generator, bool plain);
/* A feed or a store that may be skipped or repeated, or NULL. */
Node *optional_output(Generator *generator);
void add_required_output(Generator *generator, Block *block, Array *sink);

/* orders.c: sorted lists, scatters, scans with more settings, and folds of axes that no atomic
 * could join. */
Reducer varied_reducer(Generator *generator);
void vary_reducer(Generator *generator, Array *array);
/* NULL if the array's feeds have none. */
Node *key_for(Generator *generator, const Array *array);

/* ragged.c */
Reducer ragged_reducer(Generator *generator);

/* layers.c: tables with cells for each picture, row or tile. */
void shape_layers(Generator *generator, Array *array);
Node *layer_index(Generator *generator);

/* bytes.c, rows.c, pipelines.c, temps.c, ragged.c, loops.c, turns.c and lines.c: whole ops of the
 * shapes that the compiler treats specially, and near misses that it must not. */
typedef enum Theme {
    NO_THEME,
    BYTES,
    ROWS,
    PIPELINES,
    LAYERS,
    TEMPS,
    TURNS,
    LINES,
    ORDERS,
    RAGGED,
    LOOPS,
    THEME_COUNT
} Theme;
void generate_bytes(Generator *generator);
void generate_rows(Generator *generator);
void generate_pipelines(Generator *generator);
void generate_temps(Generator *generator);
void generate_ragged(Generator *generator);
void generate_loops(Generator *generator);
void generate_turns(Generator *generator);
void generate_lines(Generator *generator);
/* For the last three: arrays with a border that only the theme itself uses, and may hold halves. */
Half some_half(Generator *generator, Type type);
Array *new_state(Generator *generator, Role role, Type type, int rank, Node *const *extents,
                 Half half);
Node *state_store(Generator *generator, Node *target, Node *value);

/* op.c */
void begin_pass(Generator *generator, int rank, Node *const *bounds);
/* Mixes in the variables that were changed, so that few statements are dead. */
void focus_on_variables(Generator *generator, Block *body);
/* Gives the focus to every sink. */
void end_pass(Generator *generator, Block *body);
void choose_layout(Generator *generator);
void generate_pass(Generator *generator);
Theme theme_of(uint64_t seed);
void generate_spec(Spec *spec, uint64_t seed);

#endif
