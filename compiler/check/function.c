/* Checks the spec's own functions: each once, or once for each set of types it is called with. */
#include "check/checker.h"

bool bind_choice(Checker *checker, const Syntax *generics, const Syntax *choice) {
    const Syntax *names = part(generics, 0);
    if (choice->parts.count != names->parts.count) {
        report(checker->diagnostics, choice->span, "expected %d type%s here, one for each name",
               names->parts.count, plural(names->parts.count));
        return false;
    }
    bool sound = true;
    for (int i = 0; i < names->parts.count; i++) {
        Type type = check_type_word(checker, part(choice, i)->word);
        declare(checker, part(names, i)->word)->type = type;
        sound = sound && !is_error(type);
    }
    return sound;
}

static bool within_limit(Checker *checker, const Syntax *declaration) {
    const Syntax *generics = part(declaration, GENERICS);
    if (part(declaration, PARAMETERS)->parts.count <= MAX_PARAMETERS &&
        (!generics || part(generics, 0)->parts.count <= MAX_PARAMETERS))
        return true;
    report(checker->diagnostics, declaration->word.span, "'%s' is past the limit of %d parameters",
           declaration->word.text, MAX_PARAMETERS);
    return false;
}

void refuse_role(Checker *checker, const Syntax *parameter) {
    if (part(parameter, 0))
        report(checker->diagnostics, part(parameter, 0)->span,
               "a function only reads its parameters, so they have no role");
}

void report_recursion(Checker *checker, Span span, const char *name) {
    report(checker->diagnostics, span, "'%s' calls itself, and functions cannot recurse", name);
    hint(checker->diagnostics, "use a 'for' loop");
}

void report_call_depth(Checker *checker, Span span) {
    report(checker->diagnostics, span, "calls nest deeper than the limit of %d here",
           MAX_REFERENCE_DEPTH);
}

static void check_signature(Checker *checker, const Syntax *declaration, Function *function) {
    const Syntax *parameters = part(declaration, PARAMETERS);
    for (int i = 0; i < parameters->parts.count; i++) {
        const Syntax *parameter = part(parameters, i);
        refuse_role(checker, parameter);
        Type type = check_value_type(checker, part(parameter, 1));
        APPEND(checker->arena, function->parameters,
               declare_variable(checker, VARIABLE_ARGUMENT, parameter->word, type));
    }
    function->result = check_value_type(checker, part(declaration, RESULT));
}

void check_returns(Checker *checker, const Syntax *declaration) {
    if (checker->frame->flow.unreachable) return;
    Span end = part(declaration, FUNCTION_BODY)->span;
    end.start = end.end - 1;
    report(checker->diagnostics, end, "'%s' can reach its end without returning a value",
           declaration->word.text);
}

static Function *instantiate(Checker *checker, Symbol *symbol, const Type *types,
                             const char *suffix) {
    const Syntax *declaration = symbol->declaration, *generics = part(declaration, GENERICS);
    if (!afford(checker, declaration->descendants, symbol->word.span)) return NULL;
    Function *function = NEW(checker->arena, Function);
    function->name = symbol->word.text;
    function->label =
        claim_label(checker, format(checker->arena, "%s%s", function->name, suffix), true);

    Frame *caller = checker->frame, frame = {.function = function, .result = &function->result};
    const char *instance = checker->diagnostics->instance;
    Prover proofs = suspend_proofs(&checker->prover);
    checker->frame = &frame;
    checker->references++;
    symbol->in_progress = true;
    for (int i = 0; types && i < part(generics, 0)->parts.count; i++)
        declare(checker, part(part(generics, 0), i)->word)->type = types[i];
    checker->diagnostics->instance = describe_instance(checker, generics);

    int errors = checker->diagnostics->errors;
    check_signature(checker, declaration, function);
    function->body = check_block(checker, part(declaration, FUNCTION_BODY));
    check_returns(checker, declaration);
    function->measure = measure_body(checker, function->body, symbol->word.span);
    for (int i = 0; i < function->parameters.count; i++)
        function->measure.uses_f64 |= function->parameters.items[i]->type.scalar == SCALAR_F64;

    function->faulty |=
        checker->diagnostics->errors > errors || too_many_errors(checker->diagnostics);
    symbol->in_progress = false;
    checker->references--;
    checker->frame = caller;
    resume_proofs(&checker->prover, proofs);
    checker->diagnostics->instance = instance;
    map_put(checker->arena, &symbol->instances, suffix, function);
    return function;
}

const char *describe_instance(Checker *checker, const Syntax *generics) {
    Strings bindings = {0};
    for (int i = 0; generics && i < part(generics, 0)->parts.count; i++) {
        const char *name = part(part(generics, 0), i)->word.text;
        APPEND(checker->arena, bindings,
               format(checker->arena, "%s = %s", name,
                      describe(checker, lookup(checker, name)->type)));
    }
    return generics ? join(checker->arena, bindings, ", ") : NULL;
}

/* The type of the arguments declared as `name`: an array's, or else the widest, and a literal's
 * only if all are. */
static Type infer(Checker *checker, const Syntax *parameters, Expressions arguments,
                  const char *name) {
    Type found = scalar_type(SCALAR_ERROR);
    for (int i = 0; i < arguments.count; i++) {
        const Syntax *type = part(part(parameters, i), 1);
        if (part(type, 1) && equal(type->word.text, name)) return arguments.items[i]->type;
    }
    for (int literals = 0; literals < 2 && is_error(found); literals++) {
        for (int i = 0; i < arguments.count; i++) {
            if (!equal(part(part(parameters, i), 1)->word.text, name) ||
                is_untyped(arguments.items[i]->type) != literals)
                continue;
            Type type = settle(checker, arguments.items[i], SCALAR_ERROR)->type;
            if (is_error(found) || converts_silently(found.scalar, type.scalar))
                found.scalar = type.scalar;
            if (type.lanes > found.lanes) found.lanes = type.lanes;
        }
    }
    return found;
}

static bool is_listed(const Syntax *choices, const Type *types, int count) {
    for (int i = 0; choices && i < choices->parts.count; i++) {
        const Syntax *choice = part(choices, i);
        bool matches = choice->parts.count == count;
        for (int j = 0; matches && j < count; j++)
            matches = same_type(type_named(part(choice, j)->word.text), types[j]);
        if (matches) return true;
    }
    return !choices;
}

static const char *types_text(Arena *arena, const Type *types, int count, const char *separator) {
    Strings names = {0};
    for (int i = 0; i < count; i++) APPEND(arena, names, type_name(arena, types[i]));
    return join(arena, names, separator);
}

bool infer_types(Checker *checker, const Syntax *declaration, Span span, Expressions arguments,
                 Type *types) {
    const Syntax *generics = part(declaration, GENERICS);
    int count = generics ? part(generics, 0)->parts.count : 0;
    if (!within_limit(checker, declaration)) return false;
    for (int i = 0; i < count; i++) {
        const char *name = part(part(generics, 0), i)->word.text;
        types[i] = infer(checker, part(declaration, PARAMETERS), arguments, name);
        if (!is_error(types[i])) continue;
        report(checker->diagnostics, span, "no argument of '%s' gives the type '%s'",
               declaration->word.text, name);
        return false;
    }
    if (!count || is_listed(part(generics, 1), types, count)) return true;
    report(checker->diagnostics, span, "'%s' does not list the type %s", declaration->word.text,
           types_text(checker->arena, types, count, ", "));
    return false;
}

static Function *instance_for(Checker *checker, Symbol *symbol, Span span, Expressions arguments) {
    const Syntax *generics = part(symbol->declaration, GENERICS);
    int count = generics ? part(generics, 0)->parts.count : 0;
    Type *types = count && count <= MAX_PARAMETERS ? NEW_ARRAY(checker->arena, Type, count) : NULL;
    if (!infer_types(checker, symbol->declaration, span, arguments, types)) return NULL;
    const char *suffix =
        types ? format(checker->arena, "_%s", types_text(checker->arena, types, count, "_")) : "";
    Function *function = map_get(&symbol->instances, suffix);
    if (function || too_many_errors(checker->diagnostics)) return function;
    if (checker->references >= MAX_REFERENCE_DEPTH) report_call_depth(checker, span);
    else if (symbol->instances.count >= MAX_INSTANCES)
        report(checker->diagnostics, span, "'%s' is past the limit of %d instances",
               symbol->word.text, MAX_INSTANCES);
    else return instantiate(checker, symbol, types, suffix);
    return NULL;
}

Expression *call_function(Checker *checker, Symbol *symbol, Span span, Expressions arguments) {
    const char *name = symbol->word.text;
    int count = part(symbol->declaration, PARAMETERS)->parts.count;
    Function *function = NULL;
    if (symbol->in_progress) {
        report_recursion(checker, span, name);
    } else if (arguments.count != count) {
        report(checker->diagnostics, span, "'%s' takes %d argument%s, not %d", name, count,
               plural(count), arguments.count);
    } else {
        function = instance_for(checker, symbol, span, arguments);
    }
    if (!function) return failure(checker, span);
    if (checker->frame->function) checker->frame->function->faulty |= function->faulty;
    for (int i = 0; i < count; i++)
        arguments.items[i] =
            coerce(checker, arguments.items[i], function->parameters.items[i]->type);
    Expression *node =
        new_node(checker->arena, EXPRESSION_CALL, function->result, span, count, arguments.items);
    node->function = function;
    return finish_node(checker->arena, node);
}

void check_function(Checker *checker, Symbol *symbol) {
    if (!part(symbol->declaration, GENERICS) && !takes_arrays(symbol->declaration) &&
        !symbol->instances.count && within_limit(checker, symbol->declaration))
        instantiate(checker, symbol, NULL, "");
}
