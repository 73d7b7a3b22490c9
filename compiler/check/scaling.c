/* Indices that go from one length to another, as `i * m / n` does. They are not linear, so this
 * tells the prover where they lie. */
#include "check/checker.h"

enum { MOST_VISITS = 200 };

typedef struct Search {
    Checker *checker;
    Expressions *products;
    int visits;
} Search;

/* Whether the launcher can work it out, and gets what a body does or else refuses. */
static bool is_known_at_launch(const Expression *node) {
    for (int i = 0; i < node->operands.count; i++)
        if (!is_known_at_launch(operand(node, i))) return false;
    if (!is_integer(node->type) || node->type.lanes > 1) return false;
    if (node->variable)
        return node->variable->kind <= VARIABLE_SCALAR || is_launch_integer(node->variable);
    if (node->kind == EXPRESSION_CONVERT) return !node->overflows;
    return is_constant(node) ||
           (node->kind == EXPRESSION_OPERATION && is_launch_operation(node) &&
            (node->type.scalar == SCALAR_I64 || node->checked || !may_wrap(node)));
}

static Expression *through_few_lets(Expression *node) {
    for (int i = 0; i < MOST_VISITS && node->variable && node->variable->kind == VARIABLE_LET; i++)
        node = node->variable->value;
    return node;
}

/* For `(place * to + extra) / from`, with `extra` from 0 to `to - 1` or absent. The dividend is at
 * most `from * to`, so it does not wrap unless that does. */
static bool assume_scaled(Search *search, Expression *quotient, Expression *place, Expression *to,
                          Expression *extra) {
    Checker *checker = search->checker;
    Prover *prover = &checker->prover;
    Expression *from = through_few_lets(operand(quotient, 1));
    to = through_few_lets(to);
    if (!is_known_at_launch(from) || !is_known_at_launch(to)) return false;
    Linear result = linear_of(prover, quotient), length = linear_of(prover, to),
           position = linear_of(prover, place),
           rest = linear_subtract(linear_of(prover, from), position),
           added = extra ? linear_of(prover, extra) : (Linear){0};
    if (!prove(prover, position) || !prove(prover, length) || !prove(prover, rest)) return false;
    bool inside = prove(prover, linear_offset(rest, -1)) && prove(prover, added) &&
                  prove(prover, linear_offset(linear_subtract(length, added), -1));
    if (extra && !inside) return false;
    assume(prover, result);
    assume(prover, linear_offset(linear_subtract(length, result), inside ? -1 : 0));
    Expression *product = new_node(checker->arena, EXPRESSION_OPERATION, quotient->type,
                                   quotient->span, 2, (Expression *[]){from, to});
    product->operation = operation_with(OP_MULTIPLY);
    APPEND(checker->arena, *search->products, product);
    return true;
}

static bool assume_product(Search *search, Expression *quotient, Expression *product,
                           Expression *extra) {
    product = through_few_lets(product);
    for (int side = 0; is_operation(product, OP_MULTIPLY) && side < 2; side++)
        if (assume_scaled(search, quotient, operand(product, side), operand(product, !side), extra))
            return true;
    return false;
}

static void find_quotients(Search *search, Expression *node) {
    if (search->visits++ >= MOST_VISITS || node->array) return;
    node = through_few_lets(node);
    for (int i = 0; i < node->operands.count; i++) find_quotients(search, operand(node, i));
    if (!is_operation(node, OP_DIVIDE) || !same_type(node->type, scalar_type(SCALAR_I64))) return;
    Expression *dividend = through_few_lets(operand(node, 0));
    if (!is_operation(dividend, OP_ADD)) assume_product(search, node, dividend, NULL);
    else if (!assume_product(search, node, operand(dividend, 0), operand(dividend, 1)))
        assume_product(search, node, operand(dividend, 1), operand(dividend, 0));
}

void assume_scalings(Checker *checker, Expression *index, Expressions *products) {
    if (checker->frame->pass) find_quotients(&(Search){checker, products, 0}, index);
}

void require_products(Checker *checker, Expressions products) {
    for (int i = 0; i < products.count; i++) {
        Expression *product = products.items[i];
        if (map_claim(checker->arena, &checker->frame->scalings,
                      format(checker->arena, "%d", identify(&checker->prover, product))))
            require_within(checker, product, scalar_range(SCALAR_I64),
                           format(checker->arena, "the product in '%s' to fit i64",
                                  written(checker, product->span)));
    }
}
