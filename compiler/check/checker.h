/* What the checker's files share. A check that fails reports once and returns an expression of
 * the error type, which later checks accept in silence. */
#ifndef KSPEC_CHECK_CHECKER_H
#define KSPEC_CHECK_CHECKER_H

#include "check/check.h"
#include "check/prover.h"
#include "ir/node.h"
#include "syntax/tree.h"

#define FLOAT_NAMES "PI INFINITY NAN"

/* One of the meanings is set; for a constant, once it has been worked out from `declaration`. */
typedef struct Symbol {
    Word word;
    Variable *variable;
    Expression *value;
    Array *array;
    Type type;
    const Syntax *declaration; /* of a constant or a function */
    bool in_progress;
    Map instances; /* of a function, by their types */
    int depth;
    struct Symbol *shadowed, *earlier;
} Symbol;

/* What holds on every path to the current statement. */
typedef struct Flow {
    unsigned char stored_lanes[MAX_STREAMS];
    bool always_fed[MAX_PARAMETERS], maybe_fed[MAX_PARAMETERS];
    bool unreachable;
} Flow;

/* What the passes so far, and the current one, do with one of the op's arrays. */
typedef struct Usage {
    Map written; /* the parts that earlier passes stored, and how many for each choice of axes */
    bool complete; /* it can be read anywhere */
    Span fed_at;
    Range total; /* of a narrow sum: what its feeds so far can give one cell */
    Type sample; /* of a histogram: its first feed decides */
    Span stored_at, read_at, read_elsewhere_at; /* in the current pass */
    bool faulty; /* a store or a feed was refused, so its absence is no news */
} Usage;

typedef struct Loop {
    const Statement *statement;
    const struct Loop *outer;
} Loop;

/* The function, op or constant being checked. */
typedef struct Frame {
    Map names, labels, unknown_names;
    Symbol *latest;
    int depth, blocks;
    const Loop *loop; /* the innermost one that is not written out */
    int written_out; /* loops whose counter is a constant in each of several copies */
    bool jumps; /* the innermost loop has a break or a continue */
    bool in_formula;
    Map formula_parts; /* those that could wrap in a body, by their identity */
    Map scalings; /* the products that the launcher checks, by their identity */
    Map stored_names; /* all that the current pass assigns to */
    Span wrapped_constant; /* since the current formula began */
    Function *function;
    Op *op;
    const Syntax *op_body;
    Pass *pass;
    Flow flow;
    Usage *usage; /* by array index */
    int private_bytes;
} Frame;

typedef struct Checker {
    Arena *arena;
    Diagnostics *diagnostics;
    Module *module;
    Overrides overrides;
    Map globals, global_labels, local_labels;
    SyntaxList declarations; /* of the module and its imports */
    Prover prover;
    Frame *frame;
    int references; /* frames waiting on the current one */
    int64_t constant_bytes;
    int64_t nodes; /* counted against MAX_SPEC_NODES */
} Checker;

/* size.c */
/* Counts work that is about to be done. False, after one report, once the spec is past its limit.
 */
bool afford(Checker *checker, int64_t nodes, Span span);
bool afford_op(Checker *checker, const Syntax *op);
/* Counts the cost of finding it. */
int line_of(Checker *checker, Span span);
int64_t printed_nodes(const Expression *node);
/* Also holds the body to its limits. */
Measure measure_body(Checker *checker, Block body, Span span);
void measure_formula(Checker *checker, Variable *derived);

/* scope.c */
Symbol *lookup(const Checker *checker, const char *name);
Symbol *declare(Checker *checker, Word word);
Variable *declare_variable(Checker *checker, VariableKind kind, Word word, Type type);
void enter_scope(Checker *checker);
void leave_scope(Checker *checker);
const char *claim_label(Checker *checker, const char *name, bool global);
void report_unknown_name(Checker *checker, Word word, const char *what, const char *other_names);
Expression *failure(Checker *checker, Span span);
const char *describe(const Checker *checker, Type type);
const char *written(const Checker *checker, Span span);

/* convert.c. `wanted` is what the surroundings ask for; SCALAR_ERROR asks for nothing. */
Expression *settle(Checker *checker, Expression *node, Scalar wanted);
Expression *coerce(Checker *checker, Expression *node, Type type);
Expression *cast(Checker *checker, Expression *node, Scalar scalar);
Expression *splat(Checker *checker, Expression *node, int lanes);

/* operator.c */
Expression *apply_operation(Checker *checker, const Operation *operation, Span span,
                            Expression **operands);
Expression *apply_select(Checker *checker, Span span, Expression *condition, Expression **branches);

/* expression.c */
Expression *check_expression(Checker *checker, const Syntax *syntax);
Expression *check_swizzle(Checker *checker, Expression *subject, const Syntax *syntax);
Expression *check_lane(Checker *checker, Expression *subject, const Syntax *syntax);
Expression *check_condition(Checker *checker, const Syntax *syntax);
Expression *check_index(Checker *checker, const Syntax *syntax, bool repeats);
Expression *check_constant_expression(Checker *checker, const Syntax *syntax, const char *what);

/* call.c, function.c */
Expression *check_call(Checker *checker, const Syntax *syntax);
bool expect_arguments(Checker *checker, const Syntax *call, int count);
Expression *call_function(Checker *checker, Symbol *symbol, Span span, Expressions arguments);
void check_function(Checker *checker, Symbol *symbol);
/* The types listed in one choice of a generic declaration, bound to its names. */
bool bind_choice(Checker *checker, const Syntax *generics, const Syntax *choice);
const char *describe_instance(Checker *checker, const Syntax *generics);

/* constant.c */
void resolve_constant(Checker *checker, Symbol *symbol, Span use);
void check_initializer(Checker *checker, Array *array, const Syntax *list);

/* formula.c. `wanted` is i64 for an integer, f64 for any number, or bool. */
Expression *check_formula(Checker *checker, const Syntax *syntax, Scalar wanted);
/* NULL, and no message, unless the value of this `let` is a formula. */
Expression *try_formula(Checker *checker, const Syntax *syntax, Scalar scalar);
bool is_launch_operation(const Expression *node);
Expression *check_extent(Checker *checker, const Syntax *syntax);

/* require.c */
void check_require(Checker *checker, const Syntax *condition);
/* Has the launcher check a condition, and say `words` and the values in it if it fails. */
void add_requirement(Checker *checker, Expression *condition, const char *words);

/* wrapping.c: a formula is exact and a body wraps, so where an op has an expression in both, the
 * launcher refuses the values that would part them. */
bool may_wrap(const Expression *node);
/* Takes a formula as a body would type it. Refuses one whose constants have wrapped. */
bool note_formula_parts(Checker *checker, Expression *typed);
/* Has the launcher check the exact value of a body's expression, which `words` describe. */
void require_within(Checker *checker, Expression *value, Range range, const char *words);
void guard_if_in_formula(Checker *checker, Expression *node);
/* Also finds the expressions that came before their formula. */
void guard_passes(Checker *checker);

/* binning.c */
Binning *check_binning(Checker *checker, Expression *bins, const Syntax *range, Span span);
Expression *check_sample(Checker *checker, Array *array, Expression *value);
Expression *check_bin(Checker *checker, const Syntax *call);

/* declared.c, reducer.c */
Type check_type_word(Checker *checker, Word word);
Type check_value_type(Checker *checker, const Syntax *syntax);
Array *check_array(Checker *checker, Word name, Role role, const Syntax *type);
void check_reducer(Checker *checker, Array *array, const Syntax *type);
/* Fills `values` in the order of the space-separated `keys`. */
void check_settings(Checker *checker, const Syntax *list, const char *keys, const Syntax **values);

/* access.c, refused_store.c, bounds.c, feed.c */
Array *array_named(Checker *checker, const Syntax *syntax);
bool check_indices(Checker *checker, const Array *array, const Syntax *element,
                   Expressions *indices);
/* Whether the index is a grid variable that runs over the whole axis, or a constant inside it. */
bool covers_axis(Checker *checker, const Array *array, const Pattern *pattern, int axis);
bool is_own_point(Checker *checker, const Array *array, Expressions indices, Pattern *pattern);
const char *own_point_text(Checker *checker, const Array *array);
Expression *check_read(Checker *checker, Array *array, const Syntax *element);
bool note_whole_read(Checker *checker, Array *array, Span span);
Expression *check_store(Checker *checker, Array *array, const Syntax *element);
bool may_store(Checker *checker, const Array *array, Span span);
void explain_store(Checker *checker, const Array *array, Expressions indices, Span span);
void note_stream_read(Checker *checker, Stream *stream, Span span);
void finish_stores(Checker *checker);
bool check_bounds(Checker *checker, const Array *array, Expressions indices, bool required);
/* Refuses indices that can never be inside a table. */
void check_reach(Checker *checker, const Array *table, Expressions indices);
bool check_lane_bounds(Checker *checker, Expression *index, Type vector);
Statement *check_feed(Checker *checker, const Syntax *syntax);
void finish_feeds(Checker *checker);

/* list.c, narrow_sum.c, identity.c */
/* Of a list that the current pass feeds. */
void find_count(Checker *checker, Array *list);
void check_narrow_sum(Checker *checker, const Statement *feed, const Syntax *value);
void check_identity(Checker *checker, const Array *array, Span span);

/* scaling.c: what it assumes holds only if the launcher checks the products. */
void assume_scalings(Checker *checker, Expression *index, Expressions *products);
void require_products(Checker *checker, Expressions products);

/* statement.c, loop.c, pass.c, op.c, exports.c */
Block check_block(Checker *checker, const Syntax *syntax);
/* What holds after either of two paths. */
void merge_flow(Flow *flow, const Flow *other);
void check_for(Checker *checker, const Syntax *syntax, Block *block);
Statement *check_jump(Checker *checker, const Syntax *syntax);
Statement *new_statement(Checker *checker, StatementKind kind);
Expression *check_initial_value(Checker *checker, const Syntax *declaration);
void check_pass(Checker *checker, const Syntax *syntax);
void check_op(Checker *checker, const Syntax *syntax);
void check_exports(Checker *checker, Span module_span);

#endif
