/* Prints expressions and statements, as OpenCL C or as C. The two read almost alike: both use the
 * spec's type names, and a vector is a struct of lanes. Whatever the language defines and C does
 * not, such as wrapping or saturating, becomes a small function, printed once when first needed.
 *
 * So at most one argument of a call may itself print. Compilers evaluate arguments in different
 * orders, and the helpers would come out in different orders too. */
#ifndef KSPEC_EMIT_PRINTER_H
#define KSPEC_EMIT_PRINTER_H

#include "ir/node.h"
#include "launch/plan.h"

typedef struct Code {
    const char *text;
    int precedence;
    bool narrow; /* an i64 whose C type may be index_t or int */
} Code;

typedef struct Printer {
    Arena *arena;
    bool opencl;
    Text helpers; /* types, constants and small functions, each before its first use */
    Text *functions; /* where the spec's own go; NULL for among the helpers */
    Map printed;
    const Checks *checks; /* of the op whose reference is being printed */
    const Kernel *kernel; /* that is being printed */
    const KernelPlan *plan;
    const Stage *stage;
    void (*print_feed)(struct Printer *printer, Text *text, const Statement *feed);
    /* A buffer's element at these offsets, or, with a `value`, a statement that gives it that. */
    Code (*print_buffer)(struct Printer *printer, const Expression *node, const Code *offsets,
                         const char *value);
} Printer;

/* helpers.c */
const char *print_type(Printer *printer, Type type);
/* A helper's name. If `*is_new`, the caller goes on to `define_helper`. */
const char *helper_name(Printer *printer, bool *is_new, const char *pattern, ...) PRINTF_LIKE(3);
/* `body` is an expression, or statements if it holds a semicolon. */
void define_helper(Printer *printer, bool uses_f64, const char *result, const char *name,
                   const char *parameters, const char *body);
void add_definition(Printer *printer, bool uses_f64, const char *definition);
/* Includes a skeleton among the helpers, once. C gets its text. */
void need_skeleton(Printer *printer, const char *name);
/* `type` spells `scalar`, or is index_t. Forms are described in ir/operation.h. */
const char *scalar_helper(Printer *printer, const Operation *operation, Scalar scalar,
                          const char *type);
const char *expand_form(Printer *printer, const char *form, Scalar scalar, const char *type);
/* The function that joins two values of a sum, a minimum or a maximum. */
const char *join_helper(Printer *printer, Opcode combine, Type type);
/* What a step of the checks worked out, as a kspec_number's `field`. */
const char *launch_value(const Printer *printer, const char *name, const char *field);
const char *lanes_literal(Printer *printer, Type type, const char *pattern);

/* literal.c. `long_suffix` is "L" or "LL". */
const char *print_number(Arena *arena, Scalar scalar, Value value, const char *long_suffix);
Code print_constant(Printer *printer, const Expression *node);
/* One lane, or several in braces. */
const char *lanes_list(Printer *printer, Type type, Strings lanes, bool are_constant);
const char *print_table_entry(Printer *printer, const Expression *node);
const char *print_initializer(Printer *printer, const Expression *node);

/* expression.c, scalar.c */
const char *print_text(Printer *printer, const Expression *node);
const char *parenthesized(Printer *printer, Code code, int precedence);
Code primary(const char *text);
static inline Code name_code(const char *name) { return (Code){name, PRECEDENCE_PRIMARY, true}; }
static inline const char *zero_initializer(Type type) { return type.lanes > 1 ? "{{0}}" : "0"; }
/* Defines the node's helper, whose parameters are a, b, c and so on, unless that is done already.
 */
Code call_vector_helper(Printer *printer, const Expression *node, const Code *operands,
                        const char *word, const char *(*body)(Printer *, const Expression *));
Code call_code(Printer *printer, const char *name, const Code *arguments, int count);
Code cast_code(Printer *printer, const char *type, Code code);
bool is_narrow(const Printer *printer, Type type, const Range *range);
/* An operation, a conversion or a selection on one lane. */
Code print_scalar(Printer *printer, const Expression *node, Code *operands);
/* A conversion to a float that loses nothing, or else rounds as C does. */
Code float_code(Printer *printer, Scalar from, Scalar to, Code value);
/* A size, a scalar parameter or an array of the op. */
const char *given_name(const Printer *printer, const char *label);

/* access.c, reads.c, lookup.c */
const char *given_array(const Printer *printer, const Array *array);
const char *table_code(Printer *printer, const Array *array);
const char *address_code(Printer *printer, const Array *array, Strings indices, bool narrow);
const char *fetch_code(Printer *printer, const Array *array, Strings indices, bool narrow);
const char *put_code(Printer *printer, const Array *array, Strings indices, const char *value);
Code read_code(Printer *printer, const Array *array, const Code *indices, bool bordered);
/* An i64 that means the same element as a u64 index, under a border that repeats. */
Code within_period(Printer *printer, const Array *array, int axis, Code index);
const char *border_name(Border border);
const char *border_helper(Printer *printer, Border border, const char *type);
/* A value of `type` from `texel`, which an image of `element` gave. */
const char *texel_lanes(Printer *printer, Type element, Type type);
Code print_lookup(Printer *printer, const Expression *node, const Code *operands);
/* Finds the elements on either side of a position, and returns the second one's share. */
const char *between_helper(Printer *printer, Border border, Scalar real);
/* From a lane as it is stored, which for a half is its bits. */
const char *value_of_lane(Printer *printer, const Array *array, const char *lane);
/* One lane of an element, as a lane of `result`. */
const char *real_lane(Printer *printer, const Array *array, Type result, const char *element,
                      const char *lane);
Strings stream_indices(Printer *printer, const Stream *stream, const char *const *coordinates);

/* How a helper function reaches an array: by its parameters, whatever the array's storage. */
typedef struct Handle {
    const char *key, *parameters, *arguments;
    Array inside; /* the array as the helper sees it */
} Handle;
Handle handle_of(Printer *printer, const Array *array);
const char *extent_code(Printer *printer, const Array *array, int axis);

/* What common/resampler.cl needs to know of a `bilinear`. */
const char *resampler_settings(Printer *printer, const Expression *node);

/* parts.c */
Code print_search(Printer *printer, const Expression *node, const Code *operands);
Code print_interpolation(Printer *printer, const Expression *node, const Code *operands);

/* statement.c */
const char *value_type(Printer *printer, Type type, const Range *range);
void print_block(Printer *printer, Text *text, Block block);
const char *print_function(Printer *printer, const Function *function);

/* packing.c */
const char *pack_helper(Printer *printer, Type type);
const char *unpack_helper(Printer *printer, Type type);

/* bins.c */
const char *reference_bin(Printer *printer, const Binning *binning, const char *sample);
Code print_bin(Printer *printer, const Expression *node, const Code *operands);

#endif
