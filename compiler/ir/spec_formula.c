/* Turns the spec's own extents, bounds and conditions into launch formulas. */
#include "ir/formula.h"

#include "ir/node.h"
#include "support/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The runtime reads only decimals that one division gives exactly, so that it needs no locale. */
static const Formula *real_formula(Arena *arena, double value) {
    if (!isfinite(value))
        return formula(arena, "%s / 0.0", isnan(value) ? "0.0" : value > 0 ? "1.0" : "-1.0");
    const char *text = shortest_decimal(arena, value, false);
    if (!strchr(text, 'e') && strlen(text) <= 16) return formula(arena, "%s", text);
    int exponent = 0;
    double fraction = frexp(value, &exponent);
    return formula(arena, "ldexp(%l, %d)", (int64_t)ldexp(fraction, 53), exponent - 53);
}

/* An f32 goes by its own few digits, if those lead back to it through an f64. */
static const Formula *constant_formula(Arena *arena, const Expression *node) {
    double value = node->values[0].real;
    if (!is_float(node->type)) return wide_formula(arena, node->values[0].integer);
    if (node->type.scalar != SCALAR_F32 || !isfinite(value)) return real_formula(arena, value);
    double brief = strtod(shortest_decimal(arena, value, true), NULL);
    return brief != value && (float)brief == value
               ? formula(arena, "f32(%f)", real_formula(arena, brief))
               : real_formula(arena, value);
}

static const Formula *conversion_formula(Arena *arena, const Expression *node,
                                         const Formula *value) {
    Scalar scalar = node->type.scalar;
    bool from_float = is_float(operand(node, 0)->type);
    if (is_float(node->type))
        return scalar == SCALAR_F64 && from_float
                   ? value
                   : formula(arena, "%s(%f)", scalar_name(scalar), value);
    if (from_float) value = formula(arena, "int(%f)", value);
    Range room = scalar_range(scalar);
    return scalar == SCALAR_I64
               ? value
               : formula(arena, "min(max(%f, %f), %f)", value, wide_formula(arena, room.low),
                         wide_formula(arena, room.high));
}

static const Formula *operation_formula(Arena *arena, const Expression *node,
                                        const Formula **parts) {
    const Operation *operation = node->operation;
    const Formula *result =
        operation->arity == 1   ? formula(arena, "%s(%f)", operation->name, parts[0])
        : operation->precedence ? formula(arena, "%f %s %f", parts[0], operation->name, parts[1])
                                : formula(arena, "%s(%f, %f)", operation->name, parts[0], parts[1]);
    /* The runtime works in f64. For these operations, rounding that again gives f32's own result.
     */
    bool rounds = (operation->code >= OP_ADD && operation->code <= OP_DIVIDE) ||
                  equal(operation->name, "sqrt");
    return rounds && node->type.scalar == SCALAR_F32 ? formula(arena, "f32(%f)", result) : result;
}

const Formula *variable_formula(Arena *arena, const Variable *variable) {
    Formula *name = (Formula *)named_formula(arena, variable->name, NULL);
    name->variable = variable;
    return name;
}

const Formula *spec_formula(Arena *arena, const Expression *node) {
    const Formula *parts[3] = {0};
    if (is_constant(node)) return constant_formula(arena, node);
    if (node->variable) return variable_formula(arena, node->variable);
    for (int i = 0; i < node->operands.count; i++) parts[i] = spec_formula(arena, operand(node, i));
    switch (node->kind) {
    case EXPRESSION_CONVERT: return conversion_formula(arena, node, parts[0]);
    case EXPRESSION_REINTERPRET: return parts[0];
    case EXPRESSION_SELECT: return formula(arena, "%f ? %f : %f", parts[0], parts[1], parts[2]);
    default: return operation_formula(arena, node, parts);
    }
}
