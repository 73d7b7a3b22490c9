/* Turns integer expressions into linear forms. What is not linear becomes an atom with the facts
 * that define it, and equal expressions get the same atom. */
#include "check/prover.h"

#include "ir/node.h"
#include "support/text.h"

static const Linear ALWAYS = {0};

static Linear translate(Prover *prover, Expression *node, bool exact);

static int *number_for(Prover *prover, const char *key) {
    int *number = map_get(&prover->known, key);
    if (!number) {
        number = NEW(prover->arena, int);
        *number = -1;
        map_put(prover->arena, &prover->known, key, number);
    }
    return number;
}

/* The atom for `key`. Returns true if it is new, and so needs its facts. */
static bool keyed_atom(Prover *prover, const char *key, Range range, Linear *atom) {
    int *number = number_for(prover, key);
    bool is_new = *number < 0;
    if (is_new) *number = new_atom(prover, range);
    *atom = linear_atom(*number);
    return is_new;
}

static const char *pair_key(Prover *prover, const char *word, Linear left, Linear right) {
    return format(prover->arena, "%s(%s,%s)", word, linear_key(prover->arena, left),
                  linear_key(prover->arena, right));
}

bool can_change(const Expression *node) {
    if (node->kind == EXPRESSION_VARIABLE) return node->variable->kind == VARIABLE_VAR;
    if (node->kind == EXPRESSION_STREAM) return !node->stream->fixed;
    return is_mutable_element(node) && !node->array->fixed;
}

int identify(Prover *prover, Expression *node) {
    if (node->identity) return node->identity;
    if (can_change(node)) return node->identity = ++prover->identities;
    Text key = {.arena = prover->arena};
    append(&key, format(prover->arena, "%d %d %d %p %p %p %p %p %p %d", node->kind,
                        node->type.scalar, node->array ? prover->pass : 0, (void *)node->variable,
                        (void *)node->stream, (void *)node->array, (const void *)node->operation,
                        (void *)node->function, (void *)node->binning, node->type.lanes));
    for (int lane = 0; lane < node->type.lanes; lane++) {
        Value value = node->values ? node->values[lane] : (Value){wide(node->lanes[lane]), 0};
        append(&key, format(prover->arena, " %s:%a", wide_text(prover->arena, value.integer),
                            value.real));
    }
    for (int i = 0; i < node->operands.count; i++)
        append(&key, format(prover->arena, ",%d", identify(prover, operand(node, i))));
    int *number = number_for(prover, key.data);
    if (*number < 0) *number = ++prover->identities;
    return node->identity = *number;
}

static const char *identity_key(Prover *prover, Expression *node) {
    return format(prover->arena, "=%d", identify(prover, node));
}

static Linear opaque(Prover *prover, Expression *node) {
    Linear atom;
    keyed_atom(prover, identity_key(prover, node), node->range[ANY_SIZES], &atom);
    return atom;
}

/* Holds every value that a launcher accepts, and any one operation on 64-bit values but a product.
 */
static Range any_range(void) {
    return (Range){wide_negate(wide_power_of_two(66)), wide_power_of_two(66)};
}

static void set_cases(Prover *prover, Linear atom, Linear first, Linear second,
                      Expression *condition) {
    Linear *cases = NEW_ARRAY(prover->arena, Linear, 2);
    cases[0] = first;
    cases[1] = second;
    Atom *found = prover->atoms.items[linear_last(atom).atom];
    *found = (Atom){found->range, found->facts, {&cases[0], &cases[1]}, condition};
}

/* `direction` is 1 for max and -1 for min. */
static Linear extreme(Prover *prover, int direction, Linear left, Linear right) {
    Linear atom;
    if (!keyed_atom(prover, pair_key(prover, direction > 0 ? "max" : "min", left, right),
                    any_range(), &atom))
        return atom;
    define_fact(prover, linear_combine(atom, direction, left, -direction), ALWAYS, ALWAYS);
    define_fact(prover, linear_combine(atom, direction, right, -direction), ALWAYS, ALWAYS);
    set_cases(prover, atom, left, right, NULL);
    return atom;
}

/* Rounds down, or toward zero if it `truncates`. */
static Linear quotient(Prover *prover, Linear dividend, int64_t divisor, bool truncates) {
    Linear atom;
    if (!keyed_atom(
            prover,
            pair_key(prover, truncates ? "/" : ">>", dividend, linear_constant(wide(divisor))),
            any_range(), &atom))
        return atom;
    Linear rest = linear_combine(dividend, 1, atom, -divisor);
    define_fact(prover, atom, dividend, ALWAYS);
    define_fact(prover, linear_offset(linear_scale(rest, -1), divisor - 1), ALWAYS, ALWAYS);
    if (truncates) define_fact(prover, linear_offset(rest, divisor - 1), ALWAYS, ALWAYS);
    define_fact(prover, rest, truncates ? dividend : ALWAYS, ALWAYS);
    return atom;
}

/* A product, quotient, remainder or mask about which only signs and sizes are known. */
static Linear nonlinear(Prover *prover, Expression *node, Linear left, Linear right, bool exact) {
    Opcode code = node->operation->code;
    const char *key = pair_key(prover, node->operation->name, left, right),
               *swapped = pair_key(prover, node->operation->name, right, left);
    if (code == OP_MULTIPLY && map_get(&prover->known, swapped)) key = swapped;
    Linear atom;
    if (code == OP_MULTIPLY && node->overflows && !exact && !node->checked) {
        if (keyed_atom(prover, identity_key(prover, node), node->range[ANY_SIZES], &atom) &&
            node->type.scalar == SCALAR_I64)
            define_row_start(prover, atom, left, right);
        return atom;
    }
    if (!keyed_atom(prover, key, exact || node->overflows ? any_range() : node->range[ANY_SIZES],
                    &atom))
        return atom;
    if (code == OP_BIT_AND) {
        define_fact(prover, atom, left, ALWAYS);
        define_fact(prover, atom, right, ALWAYS);
        define_fact(prover, linear_subtract(right, atom), right, ALWAYS);
    } else {
        define_fact(prover, atom, left, code == OP_REMAINDER ? ALWAYS : right);
    }
    if (code == OP_MULTIPLY) define_row_start(prover, atom, left, right);
    else define_fact(prover, linear_subtract(left, atom), left, ALWAYS);
    if (code == OP_REMAINDER)
        define_fact(prover, linear_offset(linear_subtract(right, atom), -1),
                    linear_offset(right, -1), ALWAYS);
    return atom;
}

static Linear translate_operation(Prover *prover, Expression *node, bool exact) {
    Linear left = translate(prover, operand(node, 0), exact);
    Linear right = node->operands.count > 1 ? translate(prover, operand(node, 1), exact) : left;
    int64_t amount = linear_is_constant(right) ? wide_to_i64(right.constant) : -1;
    bool small_shift = amount >= 0 && amount < 32;
    switch (node->operation->code) {
    case OP_ADD: return linear_combine(left, 1, right, 1);
    case OP_SUBTRACT: return linear_subtract(left, right);
    case OP_NEGATE: return linear_scale(left, -1);
    case OP_MULTIPLY:
        if (linear_is_constant(left)) return linear_scale(right, wide_to_i64(left.constant));
        return linear_is_constant(right) ? linear_scale(left, amount)
                                         : nonlinear(prover, node, left, right, exact);
    case OP_DIVIDE:
        return amount > 0 && amount < INT64_MAX ? quotient(prover, left, amount, true)
                                                : nonlinear(prover, node, left, right, exact);
    case OP_REMAINDER:
        if (amount <= 0 || amount == INT64_MAX) return nonlinear(prover, node, left, right, exact);
        return linear_combine(left, 1, quotient(prover, left, amount, true), -amount);
    case OP_BIT_AND:
        if (linear_is_constant(right) && amount < -1 && amount > INT32_MIN &&
            !(-amount & (-amount - 1)))
            return linear_scale(quotient(prover, left, -amount, false), -amount);
        return nonlinear(prover, node, left, right, exact);
    case OP_SHIFT_LEFT:
        return small_shift ? linear_scale(left, (int64_t)1 << amount) : (Linear){.unknown = true};
    case OP_SHIFT_RIGHT:
        return small_shift ? quotient(prover, left, (int64_t)1 << amount, false)
                           : (Linear){.unknown = true};
    case OP_MIN: return extreme(prover, -1, left, right);
    case OP_MAX: return extreme(prover, 1, left, right);
    case OP_ABS: return extreme(prover, 1, left, linear_scale(left, -1));
    default: return (Linear){.unknown = true};
    }
}

/* A result that may wrap is an atom of its own, equal to the exact result where that fits. */
static Linear wrapped(Prover *prover, Linear exact, Scalar scalar) {
    Range room = scalar_range(scalar);
    Linear atom;
    if (exact.unknown) return exact;
    if (!keyed_atom(prover, pair_key(prover, scalar_name(scalar), exact, ALWAYS), room, &atom))
        return atom;
    Linear not_below = linear_subtract(exact, linear_constant(room.low));
    Linear not_above = linear_subtract(linear_constant(room.high), exact);
    define_fact(prover, linear_subtract(exact, atom), not_below, ALWAYS);
    define_fact(prover, linear_subtract(atom, exact), not_above, ALWAYS);
    return atom;
}

static Linear translate_variable(Prover *prover, Expression *node, bool exact) {
    Variable *variable = node->variable;
    if (variable->kind == VARIABLE_VAR) return opaque(prover, node);
    if (variable->counter != variable &&
        (is_launch_integer(variable) || (exact && variable->formula)))
        return translate(prover, variable->formula, true);
    if (variable->value) return translate(prover, variable->value, false);
    if (!variable->identity) variable->identity = new_atom(prover, variable->range[ANY_SIZES]) + 1;
    return linear_atom(variable->identity - 1);
}

/* The condition's atoms come before the one that depends on it. */
static Linear translate_select(Prover *prover, Expression *node) {
    linearize_condition(prover, operand(node, 0));
    Linear first = linear_of(prover, operand(node, 1)),
           second = linear_of(prover, operand(node, 2)), atom;
    if (keyed_atom(prover, identity_key(prover, node), node->range[ANY_SIZES], &atom))
        set_cases(prover, atom, first, second, operand(node, 0));
    return atom;
}

/* A bin or a count of elements: at most `limit`. */
static Linear bounded(Prover *prover, Expression *node, Linear limit) {
    Linear atom;
    if (keyed_atom(prover, identity_key(prover, node), node->range[ANY_SIZES], &atom))
        define_fact(prover, linear_subtract(limit, atom), limit, ALWAYS);
    return atom;
}

static Linear translate_conversion(Prover *prover, Expression *node, bool exact) {
    if (!is_integer(operand(node, 0)->type)) return (Linear){.unknown = true};
    Linear value = translate(prover, operand(node, 0), exact);
    if (!node->overflows) return value;
    if (node->kind == EXPRESSION_REINTERPRET) return wrapped(prover, value, node->type.scalar);
    Range room = scalar_range(node->type.scalar);
    return extreme(prover, -1, extreme(prover, 1, value, linear_constant(room.low)),
                   linear_constant(room.high));
}

static Linear translate_node(Prover *prover, Expression *node, bool exact) {
    switch (node->kind) {
    case EXPRESSION_CONSTANT: return linear_constant(node->values[0].integer);
    case EXPRESSION_VARIABLE: return translate_variable(prover, node, exact);
    case EXPRESSION_CONVERT:
    case EXPRESSION_REINTERPRET: return translate_conversion(prover, node, exact);
    case EXPRESSION_SELECT:
        return exact ? (Linear){.unknown = true} : translate_select(prover, node);
    case EXPRESSION_BIN:
        return bounded(prover, node,
                       linear_offset(linear_of_formula(prover, node->binning->bins), -1));
    case EXPRESSION_SEARCH:
        return bounded(prover, node,
                       linear_of_formula(prover, node->array->extents[node->array->rank - 1]));
    case EXPRESSION_OPERATION: {
        Linear result = translate_operation(prover, node, exact);
        return node->overflows && !exact && !node->checked
                   ? wrapped(prover, result, node->type.scalar)
                   : result;
    }
    default: return (Linear){.unknown = true};
    }
}

static Linear translate(Prover *prover, Expression *node, bool exact) {
    if (node->linear) return *node->linear;
    Linear *form = NEW(prover->arena, Linear);
    *form = translate_node(prover, node, exact);
    if (form->unknown && exact)
        keyed_atom(prover, format(prover->arena, "exact%s", identity_key(prover, node)),
                   node->kind == EXPRESSION_CONVERT && is_float(operand(node, 0)->type)
                       ? node->range[ANY_SIZES]
                       : any_range(),
                   form);
    if (form->unknown) *form = opaque(prover, node);
    node->linear = form;
    return *form;
}

Linear linear_of(Prover *prover, Expression *node) { return translate(prover, node, false); }

Linear linear_of_formula(Prover *prover, Expression *formula) {
    return translate(prover, formula, true);
}

bool same_extent(Prover *prover, Expression *left, Expression *right) {
    return linear_equal(linear_of_formula(prover, left), linear_of_formula(prover, right));
}
