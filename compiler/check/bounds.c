/* Proves indices in range, and explains the ones that it cannot prove. */
#include "check/checker.h"

/* Where an index may leave its axis. */
typedef enum Side { SIDE_INSIDE, SIDE_BELOW, SIDE_ABOVE } Side;

static bool never_negative(Checker *checker, Expression *index) {
    return wide_sign(index->range[ANY_SIZES].low) >= 0 ||
           prove(&checker->prover, linear_of(&checker->prover, index));
}

static bool stays_below(Checker *checker, Expression *index, Linear extent) {
    Linear most = linear_constant(index->range[ANY_SIZES].high);
    return prove(&checker->prover,
                 linear_offset(linear_subtract(extent, linear_of(&checker->prover, index)), -1)) ||
           (range_fits(index->range[ANY_SIZES], SCALAR_I32) &&
            prove(&checker->prover, linear_offset(linear_subtract(extent, most), -1)));
}

/* Scalings cost the launcher a check, so they come in only where a proof needs them. `products`
 * then says what to check. */
static Side find_side(Checker *checker, Expression *index, Linear extent, Expressions *products) {
    const Fact *mark = checker->prover.assumed;
    Side side = never_negative(checker, index) ? SIDE_ABOVE : SIDE_BELOW;
    if (side == SIDE_ABOVE && stays_below(checker, index, extent)) return SIDE_INSIDE;
    if (products) assume_scalings(checker, index, products);
    if (products && products->count && never_negative(checker, index))
        side = stays_below(checker, index, extent) ? SIDE_INSIDE : SIDE_ABOVE;
    retract(&checker->prover, mark);
    return side;
}

static void find_changing(Visitor *visitor, Expression *node) {
    if (can_change(node)) *(const Expression **)visitor->context = node;
}

/* Narrow arithmetic that may wrap, in the node or in the lets and loop bounds that it uses. */
static const Expression *find_wrap(const Expression *node, int *steps) {
    if (!node || --*steps < 0) return NULL;
    if (node->operation && node->overflows && !node->checked && scalar_size(node->type.scalar) < 8)
        return node;
    const Statement *loop = node->variable ? node->variable->loop : NULL;
    const Expression *found = node->variable ? find_wrap(node->variable->value, steps) : NULL;
    if (loop && !found) found = find_wrap(loop->value, steps);
    if (loop && !found) found = find_wrap(loop->limit, steps);
    for (int i = 0; i < node->operands.count && !found && !node->array; i++)
        found = find_wrap(operand(node, i), steps);
    return found;
}

static void report_index(Checker *checker, Expression *index, bool negative, const char *subject,
                         const char *extent, bool constant_extent) {
    const char *text = written(checker, index->span);
    if (negative)
        report(checker->diagnostics, index->span, "index '%s' of %s %s negative", text, subject,
               is_constant(index) ? "is" : "may be");
    else
        report(checker->diagnostics, index->span, "index '%s' of %s is not %sbelow %s", text,
               subject, is_constant(index) && constant_extent ? "" : "known to be ", extent);
    const Expression *changing = NULL;
    visit_expression(&(Visitor){.expression = find_changing, .context = (void *)&changing}, index);
    if (changing && changing->variable)
        hint(checker->diagnostics,
             "nothing is known about a 'var' such as '%s'; copy it with 'let' before testing it",
             changing->variable->name);
    else if (changing)
        hint(checker->diagnostics, "'%s' can be stored into; copy it with 'let' before testing it",
             written(checker, changing->span));
    const Expression *wraps = find_wrap(index, &(int){MAX_EXPRESSION_DEPTH});
    if (wraps)
        hint(checker->diagnostics, "'%s' may wrap in %s; cast its first operand with i64(...)",
             written(checker, wraps->span), describe(checker, wraps->type));
}

static bool is_inside_unless_empty(Checker *checker, Expression *index, Linear extent) {
    const Fact *mark = checker->prover.assumed;
    assume(&checker->prover, linear_offset(extent, -1));
    Side side = find_side(checker, index, extent, &(Expressions){0});
    retract(&checker->prover, mark);
    return side == SIDE_INSIDE;
}

static void hint_at_require(Checker *checker, Expression *index, Expression *extent,
                            const char *limit) {
    Linear length = linear_of_formula(&checker->prover, extent);
    const Expression *value = index->kind == EXPRESSION_CONVERT ? operand(index, 0) : index;
    const char *text = written(checker, index->span);
    if (!checker->frame->pass) return;
    if (!is_constant(extent) && is_inside_unless_empty(checker, index, length))
        hint(checker->diagnostics,
             "the array may be empty; write 'require %s > 0;' before the pass", limit);
    else if (value->variable &&
             (value->variable->kind == VARIABLE_SCALAR || is_launch_integer(value->variable)))
        hint(checker->diagnostics,
             "the launcher can check it: write 'require %s >= 0 && %s < %s;' before the pass", text,
             text, limit);
}

/* In parentheses if it binds more loosely than a comparison. */
static const char *extent_text(Checker *checker, const Expression *extent) {
    if (is_constant(extent)) return wide_text(checker->arena, extent->values[0].integer);
    bool is_loose = extent->kind == EXPRESSION_SELECT || is_operation(extent, OP_BIT_AND);
    return format(checker->arena, is_loose ? "(%s)" : "%s", written(checker, extent->span));
}

bool is_inside(Checker *checker, const Array *array, Expressions indices, int axis) {
    return find_side(checker, indices.items[axis],
                     linear_of_formula(&checker->prover, array->extents[axis]),
                     NULL) == SIDE_INSIDE;
}

static bool prove_inside(Checker *checker, const Array *array, Expressions indices, bool required,
                         bool may_have_border) {
    for (int axis = 0; axis < indices.count; axis++) {
        Expression *index = indices.items[axis], *extent = array->extents[axis];
        Expressions products = {0};
        Side side = find_side(checker, index, linear_of_formula(&checker->prover, extent),
                              required ? &products : NULL);
        if (side == SIDE_INSIDE) {
            require_products(checker, products);
            continue;
        }
        if (!required) return false;
        report_index(checker, index, side == SIDE_BELOW,
                     format(checker->arena, "'%s'", array->name), extent_text(checker, extent),
                     is_constant(extent));
        if (is_constant(index) && is_constant(extent)) return false;
        hint_at_require(checker, index, extent, extent_text(checker, extent));
        if (grid_axis_of(index) != FIXED_AXIS)
            hint(checker->diagnostics, "if the two extents are always equal, spell them the same; "
                                       "the launcher then checks it");
        if (!may_have_border) hint(checker->diagnostics, "test it with 'if', or clamp it");
        else
            hint(checker->diagnostics,
                 "test it with 'if', or give '%s' a border, such as 'border clamp' or 'border "
                 "constant(0)' after its type",
                 array->name);
        return false;
    }
    return true;
}

bool check_bounds(Checker *checker, const Array *array, Expressions indices, bool required) {
    return prove_inside(checker, array, indices, required,
                        array->role != ROLE_PRIVATE && indices.count == array->rank);
}

bool check_stored_bounds(Checker *checker, const Array *array, Expressions indices, bool required) {
    return prove_inside(checker, array, indices, required, false);
}

void check_reach(Checker *checker, const Array *table, Expressions indices) {
    Prover *prover = &checker->prover;
    for (int axis = 0; axis < table->rank && !prover->absurdity && !checker->frame->written_out;
         axis++) {
        Expression *index = indices.items[axis], *extent = table->extents[axis];
        Linear place = linear_of(prover, index), length = linear_of_formula(prover, extent);
        bool below = prove(prover, linear_offset(linear_scale(place, -1), -1));
        /* Where conditions contradict each other, the opposite can be proved too. */
        if (below ? never_negative(checker, index)
                  : !prove(prover, linear_subtract(place, length)) ||
                        stays_below(checker, index, length))
            continue;
        report(checker->diagnostics, index->span,
               "index '%s' of '%s' is %s, so the feed would always be ignored",
               written(checker, index->span), table->name,
               below ? "negative"
                     : format(checker->arena, "never below %s", extent_text(checker, extent)));
        hint(checker->diagnostics,
             "the cells are numbered from 0, and the last is one less than the extent");
        return;
    }
}

bool check_lane_bounds(Checker *checker, Expression *index, Type vector) {
    bool negative = !never_negative(checker, index);
    if (!negative && stays_below(checker, index, linear_constant(wide(vector.lanes)))) return true;
    report_index(checker, index, negative,
                 format(checker->arena, "this %s", describe(checker, vector)),
                 format(checker->arena, "%d", vector.lanes), true);
    return false;
}
