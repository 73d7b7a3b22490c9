/* Spells the spec's own formulas in the descriptor's notation. */
#include "plan/planner.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *shortest_decimal(Arena *arena, double value, bool single) {
    for (int digits = 1;; digits++) {
        const char *text = format(arena, "%.*g", digits, value);
        if (digits < 17 && (single ? strtof(text, NULL) : strtod(text, NULL)) != value) continue;
        if (fabs(value) < 1e15 && floor(value) == value) return format(arena, "%.1f", value);
        return strpbrk(text, ".e") ? text : format(arena, "%s.0", text);
    }
}

const char *integer_text(Planner *planner, Wide value) {
    if (wide_compare(value, wide(INT64_MIN)) == 0) return "before(-9223372036854775807)";
    return wide_text(planner->arena, value);
}

/* The runtime reads only decimals that one division gives exactly, so that it needs no locale. */
static const char *real_text(Arena *arena, double value) {
    if (!isfinite(value))
        return isnan(value) ? "(0.0 / 0.0)" : value > 0 ? "(1.0 / 0.0)" : "(-1.0 / 0.0)";
    const char *text = shortest_decimal(arena, value, false);
    if (!strchr(text, 'e') && strlen(text) <= 16) return text;
    int exponent = 0;
    double fraction = frexp(value, &exponent);
    return format(arena, "ldexp(%.0f, %d)", ldexp(fraction, 53), exponent - 53);
}

/* An f32 goes by its own few digits, if those lead back to it through an f64. */
static const char *constant_text(Arena *arena, double value, Scalar scalar) {
    if (scalar != SCALAR_F32 || !isfinite(value)) return real_text(arena, value);
    double brief = strtod(shortest_decimal(arena, value, true), NULL);
    return brief != value && (float)brief == value
               ? format(arena, "f32(%s)", real_text(arena, brief))
               : real_text(arena, value);
}

/* The runtime works in f64. For these operations, rounding that again gives f32's own result. */
static bool rounds_to_f32(const Expression *node) {
    const Operation *operation = node->operation;
    return operation && node->type.scalar == SCALAR_F32 &&
           ((operation->code >= OP_ADD && operation->code <= OP_DIVIDE) ||
            equal(operation->name, "sqrt"));
}

static const char *text_at(Planner *planner, const Expression *node, int precedence);

static const char *conversion_text(Planner *planner, const Expression *node, int precedence) {
    Arena *arena = planner->arena;
    const Expression *value = operand(node, 0);
    Scalar scalar = node->type.scalar;
    if (scalar == SCALAR_F64 ? is_float(value->type)
                             : scalar == SCALAR_I64 && !is_float(value->type))
        return text_at(planner, value, precedence);
    const char *text = formula_text(planner, value);
    if (is_float(node->type)) return format(arena, "%s(%s)", scalar_name(scalar), text);
    if (is_float(value->type)) text = format(arena, "int(%s)", text);
    Range room = scalar_range(scalar);
    return scalar == SCALAR_I64
               ? text
               : format(arena, "min(max(%s, %s), %s)", text, integer_text(planner, room.low),
                        integer_text(planner, room.high));
}

static const char *operation_text(Planner *planner, const Expression *node) {
    Arena *arena = planner->arena;
    const Operation *operation = node->operation;
    int level = operation->precedence;
    const char *first =
        text_at(planner, operand(node, 0), level + (operation->arity == 1 && level));
    if (operation->arity == 1)
        return level ? format(arena, "%s%s", operation->name, first)
                     : format(arena, "%s(%s)", operation->name, first);
    if (!level)
        return format(arena, "%s(%s, %s)", operation->name, first,
                      formula_text(planner, operand(node, 1)));
    return format(arena, "%s %s %s", first, operation->name,
                  text_at(planner, operand(node, 1), level + 1));
}

static const char *text_at(Planner *planner, const Expression *node, int precedence) {
    Arena *arena = planner->arena;
    const Variable *variable = node->variable;
    if (is_constant(node))
        return is_float(node->type) ? constant_text(arena, node->values[0].real, node->type.scalar)
                                    : integer_text(planner, node->values[0].integer);
    if (node->kind == EXPRESSION_CONVERT) return conversion_text(planner, node, precedence);
    if (node->kind == EXPRESSION_REINTERPRET) return text_at(planner, operand(node, 0), precedence);
    if (rounds_to_f32(node)) return format(arena, "f32(%s)", operation_text(planner, node));
    if (variable) {
        if (variable->formula && !map_get(&planner->op->numbers, variable->name))
            let(planner, variable->name, "%s", formula_text(planner, variable->formula));
        return variable->name;
    }
    int level = node->operation ? node->operation->precedence : PRECEDENCE_SELECT;
    const char *text = NULL;
    if (node->operation) {
        text = operation_text(planner, node);
    } else {
        const char *condition = text_at(planner, operand(node, 0), level + 1),
                   *then = formula_text(planner, operand(node, 1));
        text =
            format(arena, "%s ? %s : %s", condition, then, formula_text(planner, operand(node, 2)));
    }
    return level && level < precedence ? format(arena, "(%s)", text) : text;
}

const char *formula_text(Planner *planner, const Expression *formula) {
    return text_at(planner, formula, 0);
}
