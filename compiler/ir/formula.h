/* Launch formulas: the arithmetic that the runtime works out for its device and arguments, as
 * trees. kernspec/format.h lists their operations. The compiler's own names start with `$`. */
#ifndef KSPEC_IR_FORMULA_H
#define KSPEC_IR_FORMULA_H

#include "ir/ir.h"

#include <stdarg.h>

typedef enum FormulaKind {
    FORMULA_NUMBER,
    FORMULA_NAME,
    FORMULA_OPERATOR,
    FORMULA_FUNCTION
} FormulaKind;

typedef struct Formula Formula;
struct Formula {
    FormulaKind kind;
    const char *text; /* the digits, the name or the symbol */
    const Formula *operands[3];
    int count;
    int length; /* of its text, roughly */
    /* A name may bring its meaning along, and is then defined where it is first used. */
    const Formula *definition;
    const Variable *variable;
    int step; /* for a name that a step has defined: that step's place, counted from 1 */
};
typedef LIST(const Formula *) Formulas;

/* Parses a pattern in the descriptor's notation. Its holes are %f for a Formula, %d for an int, %l
 * for an int64_t, and %s for part of a name; %% is the remainder. */
const Formula *formula(Arena *arena, const char *pattern, ...);
/* The same, for formulas separated by commas. */
Formulas formula_list(Arena *arena, const char *pattern, va_list holes);

const Formula *number_formula(Arena *arena, int64_t value);
const Formula *wide_formula(Arena *arena, Wide value);
const Formula *named_formula(Arena *arena, const char *name, const Formula *definition);
const Formula *variable_formula(Arena *arena, const Variable *variable);
/* Of an expression that the checker has accepted as a formula. */
const Formula *spec_formula(Arena *arena, const Expression *node);
/* 1 for no factors. */
const Formula *product_of(Arena *arena, Formulas factors);
/* Either may be NULL. */
const Formula *larger(Arena *arena, const Formula *left, const Formula *right);
const Formula *by_family(Arena *arena, const Formula *gpu, const Formula *cpu);

bool same_formula(const Formula *left, const Formula *right);
bool is_number(const Formula *node, int64_t value);
void add_formula_once(Arena *arena, Formulas *list, const Formula *node);

const char *formula_text(Arena *arena, const Formula *node);
const char *formulas_text(Arena *arena, Formulas list);

#endif
