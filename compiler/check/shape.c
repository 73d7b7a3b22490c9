/* Sizes: where parameters declare them, and what they become when an op is called. */
#include "check/checker.h"

#include "ir/formula.h"

enum { LONGEST_SUBSTITUTE = 64 }; /* in nodes: a longer extent goes by a name */

/* The extents that an array's declaration spells out, by axis; a histogram's are its settings. */
static int written_extents(const Syntax *type, const Syntax **extents) {
    int count = 0;
    for (int i = 0; part(type, 1) && i < part(type, 1)->parts.count && i < MAX_RANK; i++)
        extents[count++] = part(part(type, 1), i);
    const Syntax *bins = NULL;
    for (int i = 0; part(type, 2) && i < part(type, 2)->parts.count; i++) {
        const Syntax *setting = part(part(type, 2), i);
        if (setting->kind == SYNTAX_NAMED && equal(setting->word.text, "bins"))
            bins = part(setting, 0);
        if (setting->kind == SYNTAX_NAMED && equal(setting->word.text, "channels") && !count)
            extents[count++] = NULL;
    }
    if (bins) extents[count++] = bins;
    return count;
}

static bool names_parameter(const Syntax *parameters, const char *name) {
    for (int i = 0; i < parameters->parts.count; i++)
        if (equal(part(parameters, i)->word.text, name)) return true;
    return false;
}

/* A literal or a constant from 0 to the largest extent; -1 for anything else. */
static int64_t find_excess(Checker *checker, const Syntax *parameters, const Syntax *syntax) {
    const Symbol *symbol =
        syntax->kind == SYNTAX_NAME && !names_parameter(parameters, syntax->word.text)
            ? lookup(checker, syntax->word.text)
            : NULL;
    if (syntax->kind != SYNTAX_INTEGER &&
        !(symbol && symbol->declaration && symbol->declaration->kind == SYNTAX_CONSTANT))
        return -1;
    const Expression *value = check_expression(checker, syntax);
    return is_constant(value) && is_integer(value->type) && value->type.lanes == 1 &&
                   integer_value(value) <= (int64_t)1 << SIZE_BITS
               ? integer_value(value)
               : -1;
}

/* A name that stands alone anywhere is declared there, and not where a constant is added to it. */
SizeSites find_size_sites(Checker *checker, const Syntax *parameters) {
    SizeSites sites = {0};
    Map found = {0};
    for (int k = 0; k < 2 * parameters->parts.count; k++) {
        int i = k % parameters->parts.count;
        const Syntax *role = part(part(parameters, i), 0), *extents[MAX_RANK + 2];
        int rank = role && equal(role->word.text, "local")
                       ? 0
                       : written_extents(part(part(parameters, i), 1), extents);
        for (int place = 0; place < 2 * rank; place++) {
            const Syntax *extent = extents[place / 2], *name = extent;
            bool adds = k > i && extent && extent->kind == SYNTAX_OPERATOR &&
                        extent->parts.count == 2 && equal(extent->word.text, "+");
            if (adds) name = part(extent, place % 2);
            if (!name || name->kind != SYNTAX_NAME || lookup(checker, name->word.text) ||
                names_parameter(parameters, name->word.text) || map_get(&found, name->word.text))
                continue;
            int64_t excess =
                adds ? find_excess(checker, parameters, part(extent, !(place % 2))) : 0;
            if (excess >= 0 && map_claim(checker->arena, &found, name->word.text))
                APPEND(checker->arena, sites, ((SizeSite){name->word, i, place / 2, excess}));
        }
    }
    return sites;
}

/* A negative extent counts as 0. */
static Expression *length_of(Checker *checker, Expression *extent) {
    if (prove(&checker->prover, linear_of_formula(&checker->prover, extent))) return extent;
    return binary_node(checker->arena, OP_MAX, extent,
                       integer_node(checker->arena, SCALAR_I64, extent->span, wide(0)));
}

/* Calls with equal lengths share it, and so can share their kernels. */
static Variable *size_variable(Checker *checker, Word name, Expression *length) {
    Frame *frame = checker->frame;
    const char *key = linear_key(checker->arena, linear_of_formula(&checker->prover, length));
    Variable *variable = map_get(&frame->sizes, key);
    if (variable) return variable;
    variable = new_variable(checker, VARIABLE_DERIVED, name, scalar_type(SCALAR_I64));
    variable->formula = length;
    variable->counter = counter_of(length);
    for (int size_class = 0; size_class < SIZE_CLASSES; size_class++) {
        Wide most = wide_min(length->range[size_class].high, size_range(ANY_SIZES).high);
        variable->range[size_class] = (Range){wide(0), wide_max(most, wide(0))};
    }
    APPEND(checker->arena, frame->op->derived, variable);
    map_put(checker->arena, &frame->sizes, key, variable);
    return variable;
}

/* Formulas get the caller's own extent, so that grids that are equal also look it, and can fuse. */
void bind_size(Checker *checker, SizeSite site, Expression *extent) {
    Symbol *symbol = declare(checker, site.name);
    if (site.excess)
        extent =
            binary_node(checker->arena, OP_SUBTRACT, length_of(checker, extent),
                        integer_node(checker->arena, SCALAR_I64, extent->span, wide(site.excess)));
    Expression *length = length_of(checker, extent);
    if (is_constant(length)) {
        symbol->value = length;
    } else if (length->variable && length->variable->kind == VARIABLE_SIZE) {
        symbol->variable = length->variable;
    } else {
        symbol->variable = size_variable(checker, site.name, length);
        if (printed_nodes(length) <= LONGEST_SUBSTITUTE) symbol->formula = length;
    }
}

static const char *extent_text(Checker *checker, const Expression *extent) {
    return formula_text(checker->arena, spec_formula(checker->arena, extent));
}

void match_shape(Checker *checker, const Array *given, const Array *wanted, Span span,
                 const char *words) {
    Arena *arena = checker->arena;
    Prover *prover = &checker->prover;
    for (int leading = given->rank - wanted->rank, axis = leading; axis < given->rank; axis++) {
        if (same_extent(prover, given->extents[axis], wanted->extents[axis - leading])) continue;
        Expression *has = length_of(checker, given->extents[axis]),
                   *needs = length_of(checker, wanted->extents[axis - leading]);
        Linear excess = linear_subtract(linear_of_formula(prover, has),
                                        linear_of_formula(prover, needs)),
               lack = linear_scale(excess, -1);
        if (prove(prover, excess) && prove(prover, lack)) continue;
        if (prove(prover, linear_offset(excess, -1)) || prove(prover, linear_offset(lack, -1))) {
            report(checker->diagnostics, span, "axis %d of '%s' has the extent %s, but %s needs %s",
                   axis, given->name, extent_text(checker, has), words,
                   extent_text(checker, needs));
            return;
        }
        if (!checker->frame->op) {
            report(checker->diagnostics, span, "only a pass can compare the shape of %s with this",
                   words);
            return;
        }
        Requirement equality = {binary_node(arena, OP_EQUAL, has, needs),
                                format(arena,
                                       "on %s, axis %d of '%s' has the extent {}, but %s needs {}",
                                       line_of(checker, span), axis, given->name, words),
                                {0}};
        APPEND(arena, equality.shown, has);
        APPEND(arena, equality.shown, needs);
        if (afford(checker, printed_nodes(equality.condition), span))
            APPEND(arena, checker->frame->op->requirements, equality);
    }
}
