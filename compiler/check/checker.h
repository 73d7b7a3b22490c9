/* What the checker's files share. A check that fails reports once and returns an expression of
 * the error type, which later checks accept in silence. */
#ifndef KSPEC_CHECK_CHECKER_H
#define KSPEC_CHECK_CHECKER_H

#include "check/boxes.h"
#include "check/check.h"
#include "check/prover.h"
#include "ir/node.h"
#include "syntax/tree.h"

/* The parts of a declaration's syntax, and of a type's. */
enum { GENERICS, PARAMETERS, OP_BODY, RESULT = OP_BODY, FUNCTION_BODY };
enum { QUALIFIERS, SHAPE, OPTIONS, BORDER };

#define FLOAT_NAMES "PI INFINITY NAN"

/* One of the meanings is set; for a constant, once it has been worked out from `declaration`. */
typedef struct Symbol {
    Word word;
    Variable *variable;
    Expression *value;
    Array *array;
    Type type;
    Expression *formula; /* of a callee's size: what formulas take in place of the variable */
    Expressions leading; /* of a function's array: the indices that make it a part */
    bool is_alias; /* a callee's name for something of its caller's */
    bool is_family, is_sound; /* of temps; it has been declared without an error */
    Arrays members; /* of a family */
    Range range; /* of its indices */
    const char *family; /* of a member */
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
    const Boxes *boxes; /* stored in lines and blocks that the point owns */
    bool unreachable;
} Flow;

/* Which axis of an array each grid variable fixes, and how many indices each value has there. */
typedef struct Shares {
    int axes[MAX_RANK];
    int64_t widths[MAX_RANK];
} Shares;

/* A read of owned elements that only an earlier turn of a loop can have stored. */
typedef struct Wanted {
    Box box;
    const Boxes *stored; /* in this turn and before the loop */
    Span span;
} Wanted;

/* What the passes so far, and the current one, do with one of the op's arrays. */
typedef struct Usage {
    Map written; /* the parts that earlier passes stored, and how many for each choice of axes */
    bool complete; /* it can be read anywhere */
    const char *callee; /* whose temp it is; NULL if it is the op's own */
    Array *fed; /* the array or the view of it that was fed last */
    Span fed_at, filled_in_loop; /* one that may end before it fills the array */
    Range total; /* of a narrow sum: what its feeds so far can give one cell */
    Type sample; /* of a histogram: its first feed decides */
    const Statement *first_feed; /* in the current pass; it decides the key and the folded axes */
    Span stored_at, read_at, read_elsewhere_at, owned_at; /* in the current pass */
    const Array *stored; /* the array or the view of it, there */
    Shares shares; /* once `owned_at` is set */
    bool faulty; /* a store or a feed was refused, so its absence is no news */
} Usage;

typedef struct Loop {
    const Statement *statement;
    const struct Loop *outer;
} Loop;

/* The last axis of a ragged grid. */
typedef struct Ragged {
    Statement *range; /* as a loop over the spec's variable */
    Variable *place; /* counts each row's points from 0, and is the grid's variable in the end */
    Block before; /* what its bounds have inlined */
} Ragged;

typedef struct Repetition Repetition;

/* A condition under which an operand of `?:`, `&&` or `||` is worked out. */
typedef struct Guard {
    Expression *condition;
    bool holds;
    const struct Guard *outer;
} Guard;

/* The spec, or one that it imports. */
typedef struct SpecFile {
    const Source *source;
    const Syntax *declarations;
    const char *module;
    bool is_stock;
    LIST(struct SpecFile *) imports;
    Map ops; /* their declarations, by name */
    Map visible; /* the paths of itself and of all that it imports, once something has asked */
} SpecFile;

/* The names that one text can use. A callee that is checked in place has its own. */
typedef struct Scope {
    Map names, unknown_names;
    Symbol *latest;
    int depth;
    const Syntax *op_body;
    SpecFile *file; /* of a callee; NULL where all globals are visible */
} Scope;

/* The function, op or constant being checked. */
typedef struct Frame {
    Scope scope;
    Map labels;
    int blocks;
    int item_depth; /* of the scope in which the current pass stands */
    const Loop *loop; /* the innermost one that is not written out */
    const Loop *outer_loop; /* the same, around the call of a function that is being inlined */
    LIST(Wanted) wanted;
    int written_out; /* how many copies there are for loops with a constant counter, or 0 */
    bool jumps; /* the innermost loop has a break or a continue */
    bool in_formula;
    Map formula_parts; /* those that could wrap in a body, by their identity */
    Map scalings; /* the products that the launcher checks, by their identity */
    Map stored_names; /* all that the current pass assigns to */
    Span wrapped_constant; /* since the current formula began */
    Block *block; /* being checked; a call that is inlined puts its statements there */
    const Guard *guard; /* the innermost one in the current expression */
    const Type *result; /* of the function whose text is being checked, if any */
    Function *function;
    Op *op;
    Variables lets; /* between passes, that the current pass may need */
    Map sizes; /* the variables that stand for callees' sizes, by their linear forms */
    Repetition *repetition; /* the innermost loop around passes in the current op's own text */
    const PassLoop *pass_loop; /* the innermost that is not written out, in a caller too */
    bool has_families;
    bool waits; /* for the device, at a `break` */
    Pass *pass;
    Ragged ragged; /* of that pass, if it is */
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
    LIST(SpecFile *) files; /* the module's own comes first */
    SyntaxList declarations; /* of the module and its imports */
    Prover prover;
    Frame *frame;
    int references; /* frames waiting on the current one */
    int64_t constant_bytes;
    int64_t nodes; /* counted against MAX_SPEC_NODES */
} Checker;

static inline Usage *usage_of(const Checker *checker, const Array *array) {
    return &checker->frame->usage[array->index];
}

/* size.c */
/* Counts work that is about to be done. False, after one report, once the spec is past its limit.
 */
bool afford(Checker *checker, int64_t nodes, Span span);
bool afford_op(Checker *checker, const Syntax *op);
/* For one more copy of an op's passes. */
bool afford_items(Checker *checker, const Syntax *items, Span span);
/* As "line 7". Counts the cost of finding it. */
const char *line_of(Checker *checker, Span span);
int64_t printed_nodes(const Expression *node);
/* Also holds the body to its limits. */
Measure measure_body(Checker *checker, Block body, Span span);
void measure_formula(Checker *checker, Variable *derived);

/* import.c */
/* Reads the module's imports, and gathers their globals. NULL after errors. */
SpecFile *load_files(Checker *checker, const Source *source);
const char *file_stem(Arena *arena, const char *path);
SpecFile *file_of(const Checker *checker, const Source *source);
bool is_visible(const Checker *checker, SpecFile *from, const Source *source);

/* scope.c */
Symbol *global_named(const Checker *checker, const char *name);
/* Puts `other` in force, and leaves there the scope that was. */
void exchange_scope(Checker *checker, Scope *other);
/* One that has no name in the scope yet. */
Variable *new_variable(Checker *checker, VariableKind kind, Word word, Type type);
Symbol *lookup(const Checker *checker, const char *name);
Symbol *declare(Checker *checker, Word word);
Variable *declare_variable(Checker *checker, VariableKind kind, Word word, Type type);
void enter_scope(Checker *checker);
void leave_scope(Checker *checker);
const char *claim_label(Checker *checker, const char *name, bool global);
void report_unknown_name(Checker *checker, Word word, const char *what, const char *other_names);
Expression *failure(Checker *checker, Span span);
const char *describe(const Checker *checker, Type type);
const char *describe_array(const Checker *checker, const Array *array);
/* Says so, if the array is unset only because a loop may end early. */
void hint_at_loop(Checker *checker, const Array *array);
const char *written(const Checker *checker, Span span);

/* convert.c. `wanted` is what the surroundings ask for; SCALAR_ERROR asks for nothing. */
Expression *settle(Checker *checker, Expression *node, Scalar wanted);
Expression *coerce(Checker *checker, Expression *node, Type type);
Expression *cast(Checker *checker, Expression *node, Scalar scalar);
Expression *splat(Checker *checker, Expression *node, int lanes);

/* operator.c */
Expression *apply_operation(Checker *checker, const Operation *operation, Span span,
                            Expression **operands);
/* As a part of what the spec spells `name`. */
Expression *apply_as(Checker *checker, const char *name, const Operation *operation, Span span,
                     Expression **operands);
/* A copy that stands elsewhere in the text. */
Expression *spanning(Checker *checker, Expression *node, Span span);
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

/* The types that the arguments give a generic function. False after an error. */
bool infer_types(Checker *checker, const Syntax *declaration, Span span, Expressions arguments,
                 Type *types);
void check_returns(Checker *checker, const Syntax *declaration);
void refuse_role(Checker *checker, const Syntax *parameter);
void report_recursion(Checker *checker, Span span, const char *name);
void report_call_depth(Checker *checker, Span span);

/* part.c, lookup.c, inline.c, returns.c */
/* An array, or what is left of it after its first indices. */
typedef struct Part {
    Array *array;
    Expressions leading; /* proved in range */
} Part;
/* With no array after an error. `taker` names what needs one of this rank. */
Part check_part(Checker *checker, const Syntax *syntax, int rank, const char *taker);
/* Reports a store or a feed through a function's parameter. */
bool is_read_only(Checker *checker, const Syntax *name);
Expression *check_search(Checker *checker, const Syntax *call);
Expression *check_interpolation(Checker *checker, const Syntax *call);
bool takes_arrays(const Syntax *function);
Expression *inline_call(Checker *checker, Symbol *function, const Syntax *call);
/* The place of the first statement that is or holds a `return`; the count if there is none. */
int first_return(Block block);
/* Appends a function's body to `block`, with each `return` made an assignment to `result`. */
void lower_returns(Checker *checker, Block body, Variable *result, Block *block);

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
/* The same for a store, which no border helps. */
bool check_stored_bounds(Checker *checker, const Array *array, Expressions indices, bool required);
bool is_inside(Checker *checker, const Array *array, Expressions indices, int axis);
void report_race(Checker *checker, const Array *array, Span read);
/* Refuses indices that can never be inside a table. */
void check_reach(Checker *checker, const Array *table, Expressions indices);
bool check_lane_bounds(Checker *checker, Expression *index, Type vector);
Statement *check_feed(Checker *checker, const Syntax *syntax);
void finish_feeds(Checker *checker);

/* ragged.c */
/* Whether a grid's last axis has these bounds only once a row is known. */
bool is_ragged_axis(Checker *checker, const Syntax *axis);
/* Declares that axis of the current pass. False after an error. */
bool check_ragged_axis(Checker *checker, const Syntax *axis);
/* Has the launcher know how long a row can be, or reports that a feed needs it. */
void limit_rows(Checker *checker, const Array *list, Span span);
/* The pass's whole body, with the loop over its last axis. */
Block ragged_body(Checker *checker, Block body);

/* owned.c */
/* Whether the element lies in a line or a block of the point's own. */
bool owns(Checker *checker, const Array *array, Expressions indices);
Expression *owned_element(Checker *checker, Array *array, Expressions indices, Span span,
                          bool is_stored);
void note_owned_read(Checker *checker, const Expression *node);
/* `place` is the element, and `target` that or some of its lanes. */
void note_owned_store(Checker *checker, const Expression *target, const Expression *place);
/* Adds the boxes of the streams that lie in owned arrays. */
void gather_boxes(Checker *checker, Flow *flow);
/* At the end of a loop's body: settles the reads that have waited for it. */
void finish_owned_loop(Checker *checker, const Statement *loop, Flow *before, int first_wanted);
const Boxes *boxes_after_loop(Checker *checker, const Statement *loop, const Boxes *before,
                              const Boxes *turn);
/* At the end of the body, and then once the grid's bounds are no longer assumed. */
void finish_owned(Checker *checker);
void finish_owned_grid(Checker *checker);

/* half.c */
/* An element's value from its bits; the same node if `format` is 0. */
Expression *widen_half(Checker *checker, Expression *bits, Scalar format);
/* These give bits. The first is a cast, and the second a conversion that needs none. */
Expression *round_to_half(Checker *checker, Expression *value, Scalar format);
Expression *coerce_half(Checker *checker, Expression *value, Type type);
/* The node itself, unless it is a half that has just been widened. */
Expression *bits_of_half(Expression *value);
void check_half_array(Checker *checker, Array *array, const Syntax *type);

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
/* Gives a loop's variable its range, and has the prover assume it. */
void bound_counter(Checker *checker, Statement *loop);
void check_for(Checker *checker, const Syntax *syntax, Block *block);
Statement *check_jump(Checker *checker, const Syntax *syntax);
Statement *let_statement(Checker *checker, Variable *variable, Expression *value);
Statement *new_statement(Checker *checker, StatementKind kind);
Expression *check_initial_value(Checker *checker, const Syntax *declaration);
void check_pass(Checker *checker, const Syntax *syntax);
void check_test(Checker *checker, const Syntax *condition, Array *tests, Span span);
void add_pass(Checker *checker, Pass *pass);
void check_op(Checker *checker, const Syntax *syntax);
Role check_role(Checker *checker, Word word, bool is_extern);
/* What stands in an op's body. */
void check_items(Checker *checker, const Syntax *items);
/* Whether the op can have one more. Reports if not. */
bool has_room_for_array(Checker *checker, Span span);
/* Makes it one of the op's arrays. False, after a report, if there is no room for it. */
bool add_array(Checker *checker, Array *array);
/* A value between passes, which `syntax` gave. */
Variable *add_derived(Checker *checker, Word name, Expression *value, const Syntax *syntax);
/* Reports an output or a temp that the passes so far have not filled. */
void check_filled(Checker *checker, const Array *array);
/* Adds a line to what the op's header says of it. */
void add_documentation(Checker *checker, const char *sentence);
/* Of the op's arrays from `first` on, whose scope ends. */
void finish_temps(Checker *checker, int first);
void check_exports(Checker *checker, Span module_span);

/* turns.c, family.c */
void check_pass_loop(Checker *checker, const Syntax *syntax);
void check_break(Checker *checker, const Syntax *syntax);
void check_swap(Checker *checker, const Syntax *call);
void check_family(Checker *checker, const Syntax *syntax);
/* With a name in the place of each member of a family, outside the blocks in it. */
const Syntax *name_members(Checker *checker, const Syntax *syntax);
/* Whether a loop's counter picks from a family, or sizes a temp. */
bool needs_constant_counter(Checker *checker, const Syntax *loop);

/* shape.c */
/* Where a list of parameters declares a size. */
typedef struct SizeSite {
    Word name;
    int parameter, axis;
    int64_t excess; /* that the extent adds to it */
} SizeSite;
typedef LIST(SizeSite) SizeSites;
SizeSites find_size_sites(Checker *checker, const Syntax *parameters);
/* Gives a callee's size the length of one axis of an argument. */
void bind_size(Checker *checker, SizeSite site, Expression *extent);
/* Proves that an argument ends in the shape that its callee declares, or has the launcher check it.
 * `words` say where it goes, as in "'src' of 'blur'". */
void match_shape(Checker *checker, const Array *given, const Array *wanted, Span span,
                 const char *words);

/* op_call.c, callee.c, whole_pass.c, views.c */
void check_op_call(Checker *checker, const Syntax *syntax);
/* An argument of an op: an array, or else a value. */
typedef struct Argument {
    const Syntax *syntax;
    Array *array;
    Expression *value;
} Argument;
/* Unless the spec has an op of that name. */
bool is_swap(const Checker *checker, const Syntax *call);
/* The declaration that a call names, and its file. NULL after an error. */
const Syntax *find_callee(Checker *checker, const Syntax *call, SpecFile **file);
/* The types of a generic op that suit the arguments. NULL after an error. */
const Syntax *choose_instance(Checker *checker, const Syntax *call, const Syntax *callee,
                              const Argument *arguments);
/* A pass that stores all of `to` from `from`, which has its shape. */
Pass *copying_pass(Checker *checker, Array *to, Array *from, Span span);
/* Has a pass give a reducer what it holds when nothing is fed. */
void start_reducer(Checker *checker, Array *array, Span span);
/* Adds the temp that counts a loop's tests, and a pass that clears it. NULL after an error. */
Array *start_tests(Checker *checker, Span span);
/* What the pass that tests a `break` does with its condition. */
Statement *counting_test(Checker *checker, Pass *pass, Array *tests, Expression *condition);
/* Once the op is checked: leaves only the views that are needed, and makes all names unique. */
void settle_views(Checker *checker);

#endif
