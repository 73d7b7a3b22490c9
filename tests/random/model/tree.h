/* A spec with one op, as a typed tree that can be printed, evaluated and shrunk. */
#ifndef KSPEC_RANDOM_TREE_H
#define KSPEC_RANDOM_TREE_H

#include "model/number.h"

typedef struct Node Node;

typedef enum Binding {
    SIZE,
    PARAMETER,
    FORMULA, /* a `let` between passes */
    NAMED, /* a `const` */
    COUNTER, /* of a grid or a loop */
    FIXED,
    MUTABLE
} Binding;

typedef struct Variable {
    const char *name;
    int id;
    Binding binding;
    Type type;
    bool used;
    bool constant; /* a FIXED whose value the compiler may know */
    bool huge; /* a SIZE that needs 64-bit indices, of an array with no elements */
    int64_t low, high; /* the values that a parameter or a counter takes, if low < high */
    int least; /* of a SIZE of the first grid, in a trial with enough points */
    Node *value; /* of a FORMULA or a NAMED */
    struct Array *holder; /* gives a SIZE its value if no other parameter does */
} Variable;

typedef struct Function {
    const char *name;
    Variable *parameters[4];
    int count;
    Type result;
    bool generic, used; /* the result of a generic one is its T */
    Node *body;
} Function;

typedef enum Role { IN, OUT, INOUT, TEMP, CONSTANT, PRIVATE } Role;
typedef enum Border { NO_BORDER, CLAMPED, WRAPPED, MIRRORED, SYMMETRIC, PADDED } Border;
typedef enum Reducer {
    PLAIN,
    FOLD,
    CUSTOM,
    POSITION,
    HISTOGRAM,
    LAST,
    /* From here on, a point feeds once at most. */
    SCAN,
    EXSCAN,
    LIST,
    SORTED
} Reducer;

typedef struct Array {
    const char *name;
    int id, rank;
    Role role;
    Type type, fed; /* its elements, and what a feed is converted to */
    Node *extents[4];
    Border border;
    Node *padding;
    Reducer reducer;
    Operation combine; /* ADD, MIN or MAX */
    int later_axes; /* those after the one that a scan runs along */
    Node *rule; /* a HISTOGRAM's BIN, or the CALL of a `reduce` with its identity as the argument */
    Type key; /* of a scan or a SORTED; it has no lanes if the feeds have no `by` */
    Node *cell; /* the target of every feed, where only grid variables may index it */
    const struct Pass *feeder;
    int64_t *contents; /* of a CONSTANT */
    Half half;
    bool image, sorted, used;
    bool reversed; /* a scan from the far end, or a descending SORTED */
    bool is_member; /* of a family of temps */
    bool hidden; /* new reads leave it alone */
    bool set; /* its elements have values by now, while the spec is generated */
    bool rough; /* holds floats that may differ between devices, so nothing reads it */
} Array;

static inline bool is_scan(const Array *array) {
    return array->reducer == SCAN || array->reducer == EXSCAN;
}
static inline bool is_list(const Array *array) { return array->reducer >= LIST; }

typedef enum Kind {
    LITERAL,
    VARIABLE,
    OPERATE,
    SELECT, /* condition, then, else */
    CONVERT, /* a silent conversion, which prints as its operand */
    CAST,
    REINTERPRET,
    SWIZZLE,
    LANE, /* vector, index */
    READ, /* indices */
    CALL,
    BIN, /* sample, bins, low, high */
    SEARCH,
    BILINEAR,
    SAMPLE,
    /* Statements. */
    DECLARE, /* a variable and its value, or a private array */
    ASSIGN, /* target, value */
    FEED, /* a READ of the reducer, value, key */
    IF, /* condition, then, else */
    FOR, /* from, to, body */
    BREAK,
    CONTINUE,
    RETURN
} Kind;

/* An expression that has yet to take a type from its surroundings. */
typedef enum Looseness { TYPED, LOOSE_INTEGER, LOOSE_REAL } Looseness;

struct Node {
    Exact low, high; /* the values of a loose integer */
    Kind kind;
    Type type;
    Looseness looseness;
    bool adopted; /* it was loose */
    bool closed; /* a range includes its end */
    bool annotated; /* a declaration names its type */
    Operation operation;
    Node *parts[4], *next;
    const char *text; /* of a literal or a swizzle */
    Lane literal;
    Variable *variable;
    Array *array;
    Function *function;
};

typedef struct Pass {
    int rank;
    Variable *axes[4];
    Node *bounds[4], *body;
    Node *row; /* a FOR with no body: one more axis, which is ragged. It may lack a start */
    const char *layout;
} Pass;

/* A loop from 0 around all of the passes. */
typedef struct Repetition {
    Variable *counter; /* NULL if there is none */
    Node *end, *stop;
    Array *swapped[4]; /* each with the next, in this order; then NULL */
    bool stops_first; /* the `break` stands before the swaps */
} Repetition;

enum { MOST_ITEMS = 1024, MOST_PASSES = 5 };

typedef struct Spec {
    void **memory;
    uint64_t seed;
    Variable *variables[MOST_ITEMS];
    Array *arrays[MOST_ITEMS];
    Function *functions[MOST_ITEMS];
    Pass passes[MOST_PASSES];
    Repetition repetition;
    Node *required; /* the condition of its `require`, if it has one */
    int variable_count, array_count, function_count, pass_count;
    /* A generic op calls one type T, and has two instances that differ in a parameter's type. */
    Variable *varying;
    Type alias, other;
    bool has_getters;
    bool is_called; /* by an op that declares its parameters plain, or under other borders */
    bool is_imported; /* by that op's file */
    bool has_define; /* if a constant suits, the file gives it a wrong value for -D to replace */
} Spec;

/* tree.c. All that is made for a spec lasts until it is freed. */
void *spec_allocate(Spec *spec, size_t bytes);
__attribute__((format(printf, 2, 3))) const char *spec_text(Spec *spec, const char *format, ...);
void spec_free(Spec *spec);
Node *new_node(Spec *spec, Kind kind, Type type, Node *first, Node *second, Node *third);
int swizzled_lane(char letter);
/* False only if the compiler cannot know the value. */
bool may_be_constant(const Node *node);
/* Sets `used` on all that the passes need. */
void mark_used(Spec *spec);

/* typing.c: builders that apply the language's rules for types. */
Node *integer(Spec *spec, Exact value);
Node *real(Spec *spec, double value);
Node *variable(Spec *spec, Variable *named);
Node *operate(Spec *spec, Operation operation, Node *a, Node *b, Node *c);
Node *choice(Spec *spec, Node *condition, Node *a, Node *b);
Node *cast(Spec *spec, Type type, Node *node);
Node *reinterpret(Spec *spec, Scalar scalar, Node *node);
/* The node where no type is asked for, and as a part of a cast to `scalar`. */
Node *settled(Spec *spec, Node *node);
Node *cast_part(Spec *spec, Node *node, Scalar scalar);
bool converts_silently(const Node *node, Scalar to);
/* Gives a value a type, with a cast only if it needs one. */
Node *fitted(Spec *spec, Node *node, Type type);

static inline Node *unary(Spec *spec, Operation operation, Node *a) {
    return operate(spec, operation, a, NULL, NULL);
}
static inline Node *binary(Spec *spec, Operation operation, Node *a, Node *b) {
    return operate(spec, operation, a, b, NULL);
}
static inline Node *with(Spec *spec, Node *a, Operation operation, Exact constant) {
    return binary(spec, operation, a, integer(spec, constant));
}

/* print.c. The caller frees the text. */
char *print_spec(Spec *spec);
/* The file that imports that one as library.kspec, if the spec `is_imported`. */
char *print_importer(Spec *spec);
/* The constant whose value comes from -D, or NULL. */
const Variable *defined_constant(const Spec *spec);

#endif
