/* The type of each expression, and the conversions that it implies. */
#include "model/tree.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

Node *integer(Spec *spec, Exact value) {
    Node *node = new_node(spec, LITERAL, (Type){I32, 1}, NULL, NULL, NULL);
    node->looseness = LOOSE_INTEGER;
    node->low = node->high = value;
    node->text = spec_text(spec, value > 65535 && value % 2 ? "%s0x%llx" : "%s%llu",
                           value < 0 ? "-" : "", (unsigned long long)(value < 0 ? -value : value));
    return node;
}

Node *real(Spec *spec, double value) {
    Node *node = new_node(spec, LITERAL, (Type){F32, 1}, NULL, NULL, NULL);
    node->looseness = LOOSE_REAL;
    node->literal.real = value;
    node->text = isnan(value)   ? "NAN"
                 : isinf(value) ? &"-INFINITY"[value > 0]
                                : spec_text(spec, "%.15g", value);
    if (isfinite(value) && strtod(node->text, NULL) != value)
        node->text = spec_text(spec, "%.17g", value);
    if (!strpbrk(node->text, ".eN")) node->text = spec_text(spec, "%s.0", node->text);
    return node;
}

Node *variable(Spec *spec, Variable *named) {
    Node *node = new_node(spec, VARIABLE, named->type, NULL, NULL, NULL);
    node->variable = named;
    return node;
}

static bool spans(Scalar scalar, Exact low, Exact high) {
    return least_of(scalar) <= low && high <= greatest_of(scalar);
}

static bool holds(Scalar outer, Scalar inner) {
    return spans(outer, least_of(inner), greatest_of(inner));
}

static Scalar default_scalar(const Node *node) {
    if (node->looseness != LOOSE_INTEGER) return node->type.scalar;
    return spans(I32, node->low, node->high) ? I32 : spans(I64, node->low, node->high) ? I64 : U64;
}

static Node *convert(Spec *spec, Node *node, Scalar to) {
    if (!node->looseness)
        return node->type.scalar == to
                   ? node
                   : new_node(spec, CONVERT, (Type){to, node->type.lanes}, node, NULL, NULL);
    if (node->kind == LITERAL)
        node->literal = node->looseness == LOOSE_REAL ? rounded(node->literal.real, to)
                                                      : from_exact(node->low, to);
    for (int i = node->kind == SELECT; i < 3 && node->parts[i]; i++)
        node->parts[i] = convert(spec, node->parts[i], to);
    node->type.scalar = to;
    node->looseness = TYPED;
    node->adopted = true;
    return node;
}

Node *settled(Spec *spec, Node *node) { return convert(spec, node, default_scalar(node)); }

Node *cast_part(Spec *spec, Node *node, Scalar scalar) {
    return node->looseness && is_real(scalar) ? convert(spec, node, scalar) : settled(spec, node);
}

Node *cast(Spec *spec, Type type, Node *node) {
    return new_node(spec, CAST, type, cast_part(spec, node, type.scalar), NULL, NULL);
}

static Node *pinned(Spec *spec, Node *node) {
    return node->looseness ? cast(spec, (Type){default_scalar(node), node->type.lanes}, node)
                           : node;
}

Node *reinterpret(Spec *spec, Scalar scalar, Node *node) {
    return new_node(spec, REINTERPRET, (Type){scalar, node->type.lanes}, pinned(spec, node), NULL,
                    NULL);
}

bool converts_silently(const Node *node, Scalar to) {
    Scalar from = node->type.scalar;
    if (from == BOOL || to == BOOL) return from == to;
    if (is_real(to)) return node->looseness || from != F64 || to == F64;
    if (node->looseness == LOOSE_INTEGER) return spans(to, node->low, node->high);
    return !is_real(from) && holds(to, from);
}

Node *fitted(Spec *spec, Node *node, Type type) {
    if (!converts_silently(node, type.scalar)) return cast(spec, type, node);
    node = convert(spec, node, type.scalar);
    return node->type.lanes == type.lanes ? node : new_node(spec, CONVERT, type, node, NULL, NULL);
}

/* The smallest arithmetic type that holds both; u64 if there is none. */
static Scalar common(Scalar a, Scalar b) {
    static const Scalar candidates[] = {I32, U32, I64};
    if (is_real(a) || is_real(b)) return a > b ? a : b;
    for (int i = 0; i < 3; i++)
        if (holds(candidates[i], a) && holds(candidates[i], b)) return candidates[i];
    return U64;
}

static Scalar joined(Scalar so_far, Scalar next) {
    return so_far == BOOL || so_far == next ? next : common(so_far, next);
}

/* Brings the operands to one type, which `node` takes; or leaves it to be a loose float. */
static void unify(Spec *spec, Node *node, Node **operands, int count, bool keeps, bool needs_real) {
    Scalar scalar = BOOL;
    for (int i = 0; i < count; i++) {
        needs_real |= operands[i]->looseness == LOOSE_REAL;
        if (!operands[i]->looseness) scalar = joined(scalar, operands[i]->type.scalar);
    }
    if (needs_real && !is_real(scalar)) {
        node->looseness = LOOSE_REAL;
        node->type.scalar = F32;
        return;
    }
    Scalar typed = scalar;
    for (int i = 0; i < count; i++) {
        if (!operands[i]->looseness) continue;
        Scalar own = converts_silently(operands[i], typed) ? typed : default_scalar(operands[i]);
        operands[i] = convert(spec, operands[i], own);
        scalar = joined(scalar, own);
    }
    node->type.scalar = keeps || scalar == BOOL ? scalar : common(scalar, scalar);
    for (int i = 0; i < count; i++) {
        if (scalar == U64 && is_signed(operands[i]->type.scalar))
            operands[i] = reinterpret(spec, U64, operands[i]);
        operands[i] = convert(spec, operands[i], node->type.scalar);
    }
}

static bool is_loose_constant(const Node *node) {
    return node->looseness && (node->kind == LITERAL || node->kind == SELECT);
}

static Node *widest(Node *node) {
    for (int i = 0; i < 3 && node->parts[i]; i++)
        if (node->parts[i]->type.lanes > 1) node->type.lanes = node->parts[i]->type.lanes;
    return node;
}

/* An integer divisor cannot be the constant 0. */
static Node *divisor(Spec *spec, const Node *dividend, Node *node) {
    if (is_real(dividend->type.scalar) || is_real(node->type.scalar) || !may_be_constant(node))
        return node;
    if (node->kind == LITERAL && node->low) return node;
    return with(spec, node, BIT_OR, 1);
}

Node *operate(Spec *spec, Operation operation, Node *a, Node *b, Node *c) {
    if (operation == DIVIDE || operation == REMAINDER) b = divisor(spec, a, b);
    bool shifts = operation == SHIFT_LEFT || operation == SHIFT_RIGHT;
    /* Exact arithmetic among constants is generated as the text of one literal. */
    if (is_loose_constant(a) &&
        (shifts || ((!b || is_loose_constant(b)) && (!c || is_loose_constant(c)))))
        a = pinned(spec, a);
    Node *node = widest(new_node(spec, OPERATE, (Type){BOOL, 1}, a, b, c));
    node->operation = operation;
    unify(spec, node, node->parts, shifts ? 1 : spelling(operation)->operands,
          operation >= MIN && operation <= CLAMP, operation >= ISNAN);
    if (shifts) node->parts[1] = settled(spec, b);
    if (is_comparison(operation) || (operation >= ISNAN && operation <= ISFINITE)) {
        settled(spec, node);
        node->type.scalar = BOOL;
    }
    if (operation == DOT || operation == ANY || operation == ALL) node->type.lanes = 1;
    return node;
}

Node *choice(Spec *spec, Node *condition, Node *a, Node *b) {
    Node *node = widest(new_node(spec, SELECT, (Type){I32, 1}, condition, a, b));
    if (a->looseness == LOOSE_INTEGER && b->looseness == LOOSE_INTEGER) {
        node->low = a->low < b->low ? a->low : b->low;
        node->high = a->high > b->high ? a->high : b->high;
        node->looseness = LOOSE_INTEGER;
        if (node->low >= 0 || node->high <= INT64_MAX) return node;
        node->looseness = TYPED;
        node->parts[1] = pinned(spec, a);
    }
    unify(spec, node, node->parts + 1, 2, true, false);
    return node;
}
