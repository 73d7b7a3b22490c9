/* Arrays as arguments in a body: whole, or as the part that their first indices pick. */
#include "check/checker.h"

Part check_part(Checker *checker, const Syntax *syntax, int rank, const char *taker) {
    const Syntax *name = syntax;
    Part found = {.array = array_named(checker, name)};
    SyntaxList indices = {0};
    if (!found.array && syntax->kind == SYNTAX_INDEX) {
        found.array = array_named(checker, name = part(syntax, 0));
        indices = part(syntax, 1)->parts;
    }
    if (found.array ? is_error(found.array->element)
                    : is_error(check_expression(checker, syntax)->type))
        return (Part){0};
    Expressions given = found.array && name->kind == SYNTAX_NAME
                            ? lookup(checker, name->word.text)->leading
                            : (Expressions){0};
    if (!found.array || found.array->rank != given.count + indices.count + rank) {
        report(checker->diagnostics, syntax->span,
               "'%s' needs the name of an array of rank %d here", taker, rank);
        if (found.array && found.array->rank > given.count + indices.count + rank)
            hint(checker->diagnostics, "indices for its first axes pick a part, as in %s[0]",
                 written(checker, name->span));
        return (Part){0};
    }
    for (int i = 0; i < given.count + indices.count; i++) {
        Expression *index = i < given.count
                                ? given.items[i]
                                : check_index(checker, indices.items[i - given.count], false);
        if (is_error(index->type)) return (Part){0};
        APPEND(checker->arena, found.leading, index);
    }
    bool needs_proof = indices.count && !checker->prover.absurdity;
    return !needs_proof || check_bounds(checker, found.array, found.leading, true) ? found
                                                                                   : (Part){0};
}

bool is_read_only(Checker *checker, const Syntax *name) {
    while (name->kind != SYNTAX_NAME) name = part(name, 0);
    const Symbol *symbol = lookup(checker, name->word.text);
    if (!symbol || !symbol->is_alias) return false;
    report(checker->diagnostics, name->span, "a function can only read the array '%s'",
           name->word.text);
    hint(checker->diagnostics, "return the value, and store it in the pass");
    return true;
}
