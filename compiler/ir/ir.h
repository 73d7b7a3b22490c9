/* A checked module: a structured, typed tree in which every conversion is a node.
 *
 * A *formula* is an expression of sizes, scalars and constants that the launcher works out on the
 * host, exactly: its integers are typed i64, and its floats as in a body. A *label* is a name made
 * safe and unique for generated code; it ends in an underscore. */
#ifndef KSPEC_IR_IR_H
#define KSPEC_IR_IR_H

#include "ir/operation.h"
#include "ir/type.h"
#include "support/capacity.h"
#include "support/source.h"

typedef struct Expression Expression;
typedef struct Statement Statement;
typedef struct Array Array;
typedef struct Function Function;
typedef LIST(Expression *) Expressions;
typedef LIST(Statement *) Block;

/* Ranges are worked out twice: for any launch, and for launches whose sizes are small. */
enum { ANY_SIZES, SMALL_SIZES, SIZE_CLASSES };

typedef enum VariableKind {
    VARIABLE_SIZE,
    VARIABLE_SCALAR, /* an op's parameter */
    VARIABLE_DERIVED, /* an op's `let` */
    VARIABLE_GRID,
    VARIABLE_LOOP,
    VARIABLE_ARGUMENT, /* a function's parameter */
    VARIABLE_LET,
    VARIABLE_VAR,
} VariableKind;

typedef struct Variable {
    VariableKind kind;
    const char *name, *label;
    Type type;
    Span span;
    Range range[SIZE_CLASSES];
    Expression *value; /* let, derived */
    Expression *formula; /* derived, if it can be one */
    /* derived: the innermost counter of a loop around passes on which it depends. Such a counter is
     * its own, and has its first value as its formula. */
    const struct Variable *counter;
    int formula_depth; /* through the lets in it that are not launch integers */
    const Statement *loop; /* that it counts */
    int parameter; /* size: the one that binds it */
    int64_t excess; /* size: what the extent there adds to it */
    int axis; /* size: in that parameter; grid: in the grid; counter: rises inward */
    int trips; /* loop: how often it runs at most if its range is constant, else 0 */
    int identity; /* the prover's number for it */
} Variable;
typedef LIST(Variable *) Variables;

/* One lane of a constant. Bools are integers. */
typedef struct Value {
    Wide integer;
    double real;
} Value;

typedef enum Role {
    ROLE_IN,
    ROLE_OUT,
    ROLE_INOUT,
    ROLE_TEMP,
    ROLE_LOCAL,
    ROLE_CONSTANT,
    ROLE_PRIVATE
} Role;
typedef enum Border {
    BORDER_NONE,
    BORDER_CLAMP,
    BORDER_WRAP,
    BORDER_MIRROR,
    BORDER_SYMMETRIC,
    BORDER_CONSTANT
} Border;
typedef enum Reducer {
    REDUCER_NONE,
    REDUCER_FOLD,
    REDUCER_POSITION,
    REDUCER_HISTOGRAM,
    REDUCER_SCAN,
    REDUCER_LIST,
    REDUCER_SORTED,
    REDUCER_LAST
} Reducer;

typedef struct Binning {
    const char *label;
    Type sample; /* one lane */
    Expression *bins, *low, *high; /* formulas */
    bool closed; /* `high` counts in the last bin */
    bool by_edges; /* a float is involved */
    /* The checker's: a range that only the device knows. The samples are then bins, from 0. */
    const struct Syntax *computed;
    Span span;
} Binning;

struct Array {
    const char *name, *label;
    Role role;
    Span span;
    Type element;
    int rank;
    Scalar format; /* f16 or bf16, whose bits are the u16 elements; otherwise 0 */
    Expression *extents[MAX_RANK]; /* formulas */
    bool is_image;
    bool is_owned; /* the printer's: other points may be storing into the same words */
    bool fixed; /* private, and declared with `let` */
    Border border;
    Expression *outside; /* the value under `border constant` */
    Range range; /* of an integer element */
    Expressions values; /* constant, or private with an initializer: in row-major order */

    Reducer reducer;
    Type fed; /* the type of a fed value */
    Opcode combine; /* OP_ADD, OP_MIN or OP_MAX; else OP_FUNCTION */
    Function *function;
    Expression *identity;
    bool exclusive; /* exscan */
    bool reversed; /* a scan from the far end, or a descending sort */
    int scan_axis;
    int channels; /* histogram: 0 without a channel axis */
    Binning *binning;
    Array *count; /* list: the rank-0 `sum` that is fed 1 beside it; may be NULL */
    const struct Pass *feeder;
    int index; /* among its op's arrays */
    /* A *view* is one of those arrays under another border or reducer, as a callee declares it. It
     * has the name and the index of its storage, and a stream never has one. */
    Array *storage;
};
typedef LIST(Array *) Arrays;

/* A parameter or a temp, and so neither private nor constant. */
static inline bool is_of_op(const Array *array) { return array->role <= ROLE_TEMP; }

/* Which element of an array a grid point means: each axis takes a grid variable or a constant. */
enum { FIXED_AXIS = -1 };
typedef struct Pattern {
    int grid_axis[MAX_RANK];
    int64_t constant[MAX_RANK];
} Pattern;

/* An element that belongs to one point alone. The body treats it as a variable, which is loaded
 * before the body and stored after it. */
typedef struct Stream {
    Array *array;
    Pattern pattern;
    const char *label;
    int index;
    bool loaded, stored;
    bool fixed; /* the pass has no store into its array */
} Stream;
typedef LIST(Stream *) Streams;

typedef enum ExpressionKind {
    EXPRESSION_CONSTANT,
    EXPRESSION_VARIABLE,
    EXPRESSION_STREAM,
    EXPRESSION_READ, /* operands: i64 indices; u64 too under a border that repeats */
    EXPRESSION_OWNED, /* like a read, in the point's own line or block; may be assigned */
    EXPRESSION_OPERATION, /* operands: all of one type, which has the result's lanes */
    EXPRESSION_CONVERT, /* saturates */
    EXPRESSION_REINTERPRET, /* keeps low bits */
    EXPRESSION_SELECT, /* operands: condition, then, otherwise */
    EXPRESSION_VECTOR, /* operands: parts, end to end; one scalar fills every lane */
    EXPRESSION_SWIZZLE,
    EXPRESSION_LANE, /* operands: vector, i64 index */
    EXPRESSION_ACROSS, /* the operation joins the lanes of the operand, left to right */
    EXPRESSION_CALL,
    EXPRESSION_BIN, /* operands: sample; for a computed range also low, high, bins and a float's
                       step */
    EXPRESSION_SEARCH, /* operands: the value, then the i64 indices of a part */
    EXPRESSION_BILINEAR, /* of a whole array */
    EXPRESSION_INTERPOLATE, /* any other; operands: positions, then the i64 indices of a part */
    EXPRESSION_SAMPLE,
    EXPRESSION_BUFFER, /* only in a schedule; operands: offsets from the point, if it has any */
} ExpressionKind;

struct Expression {
    ExpressionKind kind;
    Type type;
    Span span;
    Expressions operands;
    const Value *values; /* constant: one for each lane */
    Variable *variable;
    Stream *stream;
    Array *array; /* read, search, bilinear, interpolate, sample */
    const Operation *operation;
    Function *function;
    Binning *binning;
    int lanes[MAX_LANES]; /* swizzle */
    bool proven; /* read: in range, so its border never applies */

    Range range[SIZE_CLASSES]; /* integers: holds for every lane */
    bool overflows; /* the exact result may not fit the type */
    bool checked; /* the launcher refuses the values for which it would wrap */
    int identity; /* the prover's: equal numbers mean equal values */
    const struct Linear *linear; /* the prover's */
    int buffer; /* its place among the kernel's buffers */
    bool eager; /* select: both choices are worked out, so that there is no branch */
};

typedef enum StatementKind {
    STATEMENT_DECLARE, /* variable = value */
    STATEMENT_ARRAY, /* a private array */
    STATEMENT_ASSIGN, /* target = value */
    STATEMENT_FEED, /* target, a read of the array, <- value, perhaps by key */
    STATEMENT_IF, /* value, body, otherwise */
    STATEMENT_FOR, /* variable from value to limit, body */
    STATEMENT_BREAK,
    STATEMENT_CONTINUE,
    STATEMENT_RETURN,
} StatementKind;

typedef enum Unrolling { UNROLL_NEVER, UNROLL_ALWAYS, UNROLL_IF_SPECIALIZED } Unrolling;

struct Statement {
    StatementKind kind;
    Variable *variable;
    Array *array;
    Expression *target, *value;
    union {
        Expression *limit, *key; /* the key of a position is its place, which a rewrite gives */
    };
    bool inclusive;
    bool spans_axes; /* feed: each index is a constant in range, or a grid variable of its own whose
                        bound is the extent */
    Block body, otherwise;
    Unrolling unrolling;
};

/* What a body costs and needs, with every call expanded. */
typedef struct Measure {
    int64_t nodes;
    int64_t cost; /* rough instructions, with constant loops unrolled */
    int64_t private_bytes; /* of its private arrays, and of those in each call */
    int depth; /* of calls below it */
    bool uses_f64, has_open_loops;
    bool has_arrays; /* private ones, or vectors that are indexed like them */
} Measure;

struct Function {
    const char *name, *label;
    Variables parameters;
    Type result;
    Block body;
    Measure measure;
    bool faulty; /* the checker's: errors were found in it or in what it calls, so it cannot be run
                  */
};

typedef enum Family { FAMILY_GPU, FAMILY_CPU, FAMILY_COUNT } Family;
typedef enum Merge { MERGE_DEFAULT, MERGE_ATOMIC, MERGE_PARTIALS } Merge;

/* Zero leaves the choice to the schedule. Outer axes count as rows. */
typedef struct Layout {
    int64_t group, group_columns, item_rows, item_columns, groups;
    Merge merge;
} Layout;

typedef struct Pass {
    Span span;
    int rank;
    Variable *grid[MAX_RANK];
    Expression *bounds[MAX_RANK]; /* formulas */
    /* A *ragged* grid has a length for each row. As checked, its body ends in a loop over the last
     * variable, from 0, whose bound is a limit that only a sorted list needs. */
    bool is_ragged;
    Expression *row_length; /* a formula, if all rows have the same */
    const Array *row_ends; /* once that loop is lowered: the running sums of the lengths */
    Layout layouts[FAMILY_COUNT];
    Streams streams;
    uint64_t owned; /* the indices of the arrays in which a point owns a line or a block, or the
                       cells of a lowered `last`, as bits */
    Block body;
    Measure measure;
    Arrays reducers; /* that it feeds, as checked */
    bool borrowed; /* it has no `each` of its own in the op's text */
    const Array *guard; /* the tests of its loop: it does nothing once they are negative */
    const char *purpose; /* as "to ...", if lowering has added it to help the spec's pass */
    int helper; /* a number that tells it from the others that come from the same pass */
    const char *remark; /* for `explain`, if a rewrite has changed its grid */
    int turn; /* counted from 1 in a group of turns that a rewrite has written out; else 0 */
    Numbers origins; /* once rewritten: the spec's passes whose work it does, counted from 0 */
} Pass;
typedef LIST(Pass *) Passes;

/* A loop around passes. */
typedef struct PassLoop {
    Variable *counter;
    Expression *first, *end; /* formulas */
    Array
        *tests; /* counts the `break`s passed, and is negated by the one that stops; may be NULL */
    const struct PassLoop *outer;
} PassLoop;

typedef enum ControlKind {
    CONTROL_NONE,
    CONTROL_LOOP,
    CONTROL_REPEAT, /* where a loop ends */
    CONTROL_SWAP,
    CONTROL_BREAK /* after the pass that tests its condition */
} ControlKind;

/* What the host does between passes. */
typedef struct Control {
    ControlKind kind;
    Span span;
    int place; /* how many passes, or in a schedule kernels, stand before it */
    const PassLoop *loop;
    Array *arrays[2]; /* swap */
    int together; /* loop, in a schedule: the turns in a group, if it is cut into groups */
    bool takes_rest; /* of the turns, after those groups */
} Control;
typedef LIST(Control) Controls;

/* One of the two is set. */
typedef struct Parameter {
    Variable *scalar;
    Array *array;
    const char *documentation;
    Span span;
} Parameter;

/* What the launcher checks before anything runs. */
typedef struct Requirement {
    Expression *condition; /* a formula */
    const char *message; /* with a `{}` for each of the shown formulas */
    Expressions shown;
} Requirement;

/* An op, or one instance of a generic op. */
typedef struct Op {
    const char *name; /* with the instance's type */
    const char *generic_name; /* NULL unless it is an instance */
    const char *documentation;
    Span span;
    LIST(Parameter) parameters;
    Arrays arrays; /* parameters, then temps */
    Variables sizes, derived;
    LIST(Requirement) requirements;
    LIST(Binning *) binnings;
    Passes passes;
    Controls controls;
    int reserved_temps; /* that lowering will add */
    int lowered_names; /* that it has made */
    const Source *kernel_source; /* extern */
    const char *kernel_path; /* extern: as the spec wrote it */
} Op;

typedef struct Constant {
    const char *name, *documentation;
    Span span;
    Expression *value;
} Constant;

typedef struct Module {
    const char *name, *file_name, *stem;
    LIST(Constant) constants; /* the scalar ones */
    LIST(Op *) ops;
    Strings dependencies; /* every file that was read */
} Module;

#endif
