/* What names mean in a spec. */
#include "check/checker.h"

#include <string.h>

Symbol *global_named(const Checker *checker, const char *name) {
    Symbol *symbol = map_get(&checker->globals, name);
    SpecFile *file = checker->frame->scope.file;
    return symbol && (!file || is_visible(checker, file, symbol->word.span.source)) ? symbol : NULL;
}

void exchange_scope(Checker *checker, Scope *other) {
    Scope current = checker->frame->scope;
    checker->frame->scope = *other;
    *other = current;
}

Symbol *lookup(const Checker *checker, const char *name) {
    Symbol *symbol = map_get(&checker->frame->scope.names, name);
    return symbol ? symbol : global_named(checker, name);
}

static bool is_counter(const Symbol *symbol) {
    const Variable *variable = symbol->variable;
    return variable && !symbol->is_alias &&
           (variable->kind == VARIABLE_GRID || variable->kind == VARIABLE_LOOP ||
            variable->counter == variable);
}

Symbol *declare(Checker *checker, Word word) {
    Frame *frame = checker->frame;
    Symbol *other = map_get(&frame->scope.names, word.text);
    if (other && (is_counter(other) || other->depth == frame->scope.depth)) {
        if (is_counter(other))
            report(checker->diagnostics, word.span, "'%s' would shadow a %s variable", word.text,
                   other->variable->kind == VARIABLE_GRID ? "grid" : "loop");
        else report(checker->diagnostics, word.span, "'%s' is already declared", word.text);
        note(checker->diagnostics, other->word.span, "it is declared here");
    }
    Symbol *symbol = NEW(checker->arena, Symbol);
    *symbol = (Symbol){.word = word,
                       .depth = frame->scope.depth,
                       .shadowed = other,
                       .earlier = frame->scope.latest};
    map_put(checker->arena, &frame->scope.names, word.text, symbol);
    frame->scope.latest = symbol;
    return symbol;
}

Variable *new_variable(Checker *checker, VariableKind kind, Word word, Type type) {
    Variable *variable = NEW(checker->arena, Variable);
    *variable = (Variable){.kind = kind,
                           .name = word.text,
                           .label = claim_label(checker, word.text, false),
                           .type = type,
                           .span = word.span};
    for (int size_class = 0; size_class < SIZE_CLASSES; size_class++)
        variable->range[size_class] = kind == VARIABLE_SIZE || kind == VARIABLE_GRID
                                          ? size_range(size_class)
                                          : scalar_range(type.scalar);
    return variable;
}

Variable *declare_variable(Checker *checker, VariableKind kind, Word word, Type type) {
    Variable *variable = new_variable(checker, kind, word, type);
    return declare(checker, word)->variable = variable;
}

void enter_scope(Checker *checker) { checker->frame->scope.depth++; }

void leave_scope(Checker *checker) {
    Frame *frame = checker->frame;
    for (; frame->scope.latest && frame->scope.latest->depth == frame->scope.depth;
         frame->scope.latest = frame->scope.latest->earlier)
        map_put(checker->arena, &frame->scope.names, frame->scope.latest->word.text,
                frame->scope.latest->shadowed);
    frame->scope.depth--;
}

void report_unknown_name(Checker *checker, Word word, const char *what, const char *other_names) {
    /* One mention of a name is enough for each op or function. */
    if (!too_many_errors(checker->diagnostics) &&
        !map_claim(checker->arena, &checker->frame->scope.unknown_names, word.text))
        return;
    report(checker->diagnostics, word.span, "unknown %s '%s'", what, word.text);
    if (checker->diagnostics->hidden) return;
    const Syntax *body = checker->frame->scope.op_body;
    for (int i = 0; body && i < body->parts.count; i++) {
        const Syntax *item = part(body, i);
        bool declares = item->kind == SYNTAX_LET || item->kind == SYNTAX_PARAMETER ||
                        item->kind == SYNTAX_FAMILY;
        if (!declares || !equal(item->word.text, word.text)) continue;
        note(checker->diagnostics, item->word.span, "it can be used only after this declaration");
        if (item->kind == SYNTAX_PARAMETER && checker->frame->in_formula)
            hint(checker->diagnostics, "the launcher works out extents, so they cannot use a temp");
        return;
    }
    Strings names = {0};
    for (const Symbol *symbol = checker->frame->scope.latest; symbol; symbol = symbol->earlier)
        APPEND(checker->arena, names, symbol->word.text);
    for (int i = 0; i < checker->declarations.count; i++) {
        const Syntax *declaration = checker->declarations.items[i];
        if (declaration->kind == SYNTAX_CONSTANT || declaration->kind == SYNTAX_FUNCTION)
            APPEND(checker->arena, names, declaration->word.text);
    }
    APPEND(checker->arena, names, other_names);
    if (!suggest(checker->diagnostics, word.text, join(checker->arena, names, " ")) &&
        checker->frame->in_formula && equal(what, "name"))
        hint(checker->diagnostics,
             "a size must be in some parameter's shape, as in [%s] or [%s + 1]", word.text,
             word.text);
}

Expression *failure(Checker *checker, Span span) {
    if (checker->frame->function) checker->frame->function->faulty = true;
    return finish_node(checker->arena, new_node(checker->arena, EXPRESSION_CALL,
                                                scalar_type(SCALAR_ERROR), span, 0, NULL));
}

const char *describe(const Checker *checker, Type type) {
    if (is_untyped(type) && type.lanes == 1) return is_float(type) ? "a float" : "an integer";
    if (is_untyped(type)) type.scalar = is_float(type) ? SCALAR_F32 : SCALAR_I32;
    return type_name(checker->arena, type);
}

const char *describe_array(const Checker *checker, const Array *array) {
    return format(checker->arena, "%s of %s, of rank %d", array->is_image ? "an image" : "an array",
                  describe(checker, declared_type(array)), array->rank);
}

const char *written(const Checker *checker, Span span) { return span_text(checker->arena, span); }
