/* Works out constants when they are first needed, so they may be declared in any order. */
#include "check/checker.h"

#include <string.h>

static void check_values(Checker *checker, Array *array, const Syntax *syntax, int axis) {
    if (axis == array->rank) {
        Expression *value = array->role == ROLE_CONSTANT
                                ? check_constant_expression(checker, syntax, "a constant")
                                : check_expression(checker, syntax);
        value = coerce(checker, value, array->element);
        APPEND(checker->arena, array->values, value);
        if (is_error(value->type)) array->element = value->type;
        return;
    }
    long long extent = integer_value(array->extents[axis]);
    if (syntax->kind != SYNTAX_LIST || syntax->parts.count != extent) {
        report(checker->diagnostics, syntax->span, "expected a list of %lld item%s%s", extent,
               plural(extent),
               syntax->kind == SYNTAX_LIST ? format(checker->arena, ", not %d", syntax->parts.count)
                                           : "");
        array->element = scalar_type(SCALAR_ERROR);
        return;
    }
    for (int i = 0; i < syntax->parts.count; i++)
        check_values(checker, array, part(syntax, i), axis + 1);
}

void check_initializer(Checker *checker, Array *array, const Syntax *list) {
    if (!is_error(array->element)) check_values(checker, array, list, 0);
}

static Array *check_constant_array(Checker *checker, const Syntax *declaration) {
    Array *array = check_array(checker, declaration->word, ROLE_CONSTANT, part(declaration, 0));
    if (is_error(array->element)) return array;
    if (element_count(array) >
        (MAX_CONSTANT_BYTES - checker->constant_bytes) / type_size(array->element)) {
        report(checker->diagnostics, declaration->word.span,
               "constant arrays are past the limit of %d bytes", MAX_CONSTANT_BYTES);
        hint(checker->diagnostics, "pass a large table as an 'in' parameter");
        array->element = scalar_type(SCALAR_ERROR);
        return array;
    }
    checker->constant_bytes += element_count(array) * type_size(array->element);
    check_initializer(checker, array, part(declaration, 1));
    if (is_error(array->element)) return array;
    /* The values themselves bound a read, which lets a table of indices be proved. */
    array->range = (array->outside ? array->outside : array->values.items[0])->range[ANY_SIZES];
    for (int i = 0; i < array->values.count; i++)
        array->range = range_hull(array->range, array->values.items[i]->range[ANY_SIZES]);
    return array;
}

/* The value that `-D` gives, parsed as a declaration of its own; NULL if there is none. */
static const Syntax *overriding_value(Checker *checker, const char *name, bool *faulty) {
    const Override *last = NULL;
    for (int i = 0; i < checker->overrides.count; i++) {
        if (!equal(checker->overrides.items[i].name, name)) continue;
        checker->overrides.items[i].used = true;
        last = &checker->overrides.items[i];
    }
    if (!last) return NULL;
    const char *text = format(checker->arena, "const %s = %s;", name, last->value), *problem = NULL;
    const Source *source = source_from_bytes(checker->arena, "<-D>", text, strlen(text), &problem);
    const Syntax *file = source ? parse_source(source, checker->diagnostics) : NULL;
    if (file && file->parts.count == 1) return part(part(file, 0), 1);
    if (file || !source)
        report(checker->diagnostics, lookup(checker, name)->word.span,
               "-D must give '%s' one value", name);
    *faulty = true;
    return NULL;
}

static Expression *check_constant_value(Checker *checker, const Syntax *declaration,
                                        const Syntax *override) {
    Expression *value = check_constant_expression(checker, part(declaration, 1), "a constant");
    if (part(declaration, 0))
        value = coerce(checker, value, check_value_type(checker, part(declaration, 0)));
    if (!override) return value;
    Expression *other = check_constant_expression(checker, override, "a constant");
    if (!is_untyped(value->type)) return coerce(checker, other, value->type);
    /* `-D SCALE=2` must not turn a float's divisions into integer ones. */
    bool becomes_float = is_float(value->type) && other->type.scalar == SCALAR_UNTYPED_INTEGER;
    return becomes_float ? retyped_node(checker->arena, EXPRESSION_CONVERT, other, value->type)
                         : other;
}

void resolve_constant(Checker *checker, Symbol *symbol, Span use) {
    const Syntax *declaration = symbol->declaration;
    if (!declaration || declaration->kind != SYNTAX_CONSTANT || symbol->value || symbol->array)
        return;
    if (symbol->in_progress) {
        report(checker->diagnostics, use, "'%s' is defined by itself", symbol->word.text);
        return;
    }
    if (checker->references >= MAX_REFERENCE_DEPTH) {
        report(checker->diagnostics, use,
               "constants refer to later ones deeper than the limit of %d here",
               MAX_REFERENCE_DEPTH);
        symbol->value = failure(checker, use);
        return;
    }
    Frame *user = checker->frame, frame = {0};
    const char *instance = checker->diagnostics->instance;
    Prover proofs = suspend_proofs(&checker->prover);
    checker->frame = &frame;
    checker->diagnostics->instance = NULL;
    checker->references++;
    symbol->in_progress = true;

    bool faulty = false;
    const Syntax *type = part(declaration, 0),
                 *override = overriding_value(checker, symbol->word.text, &faulty);
    if (type && part(type, 1)) {
        if (override)
            report(checker->diagnostics, symbol->word.span, "-D cannot override the array '%s'",
                   symbol->word.text);
        symbol->array = check_constant_array(checker, declaration);
    } else {
        symbol->value =
            faulty ? failure(checker, use) : check_constant_value(checker, declaration, override);
    }

    symbol->in_progress = false;
    checker->references--;
    checker->diagnostics->instance = instance;
    checker->frame = user;
    resume_proofs(&checker->prover, proofs);
}
