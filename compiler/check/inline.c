/* Checks a call of a function that takes arrays. Its body is checked again for each call, so that
 * its indices are proved there, and goes before the statement that holds the call. No expression
 * has an effect, so that changes no result. */
#include "check/checker.h"

#include "ir/rewrite.h"

typedef struct Inlining {
    const Syntax *call, *declaration;
    Expressions arguments; /* for an array, any value of its element type */
    Part *parts;
    Block block;
} Inlining;

static const Syntax *parameter_at(const Syntax *function, int index) {
    return part(part(function, PARAMETERS), index);
}

static const Syntax *shape_of(const Syntax *parameter) { return part(part(parameter, 1), SHAPE); }

bool takes_arrays(const Syntax *function) {
    for (int i = 0;
         function->kind == SYNTAX_FUNCTION && i < part(function, PARAMETERS)->parts.count; i++)
        if (shape_of(parameter_at(function, i))) return true;
    return false;
}

static bool check_arguments(Checker *checker, Inlining *inlining) {
    const Syntax *call = inlining->call;
    bool sound = true;
    inlining->parts = NEW_ARRAY(checker->arena, Part, call->parts.count);
    for (int i = 0; i < call->parts.count; i++) {
        const Syntax *shape = shape_of(parameter_at(inlining->declaration, i));
        if (shape)
            inlining->parts[i] =
                check_part(checker, part(call, i), shape->parts.count, call->word.text);
        const Array *array = inlining->parts[i].array;
        Expression *value = !shape ? check_expression(checker, part(call, i))
                            : array
                                ? unknown_node(checker->arena, declared_type(array), array->range)
                                : failure(checker, call->span);
        APPEND(checker->arena, inlining->arguments, value);
        sound = sound && !is_error(value->type);
    }
    return sound;
}

/* A constant or a variable that keeps the value. The point's own coordinates stay what they are. */
static Expression *named(Checker *checker, Block *block, Word name, Expression *value) {
    if (is_constant(value) || (value->variable && !can_change(value))) return value;
    Variable *variable = new_variable(checker, VARIABLE_LET, name, value->type);
    APPEND(checker->arena, *block, let_statement(checker, variable, value));
    return variable_node(checker->arena, variable, value->span);
}

static Symbol *declare_parameter(Checker *checker, const Syntax *parameter) {
    Symbol *symbol = declare(checker, parameter->word);
    symbol->is_alias = true;
    refuse_role(checker, parameter);
    return symbol;
}

static bool bind_value(Checker *checker, Inlining *inlining, int index) {
    const Syntax *parameter = parameter_at(inlining->declaration, index);
    Expression *value = coerce(checker, inlining->arguments.items[index],
                               check_value_type(checker, part(parameter, 1)));
    if (is_error(value->type)) return false;
    value = named(checker, &inlining->block, parameter->word, value);
    Symbol *symbol = declare_parameter(checker, parameter);
    symbol->variable = value->variable;
    symbol->value = value->variable ? NULL : value;
    return true;
}

static bool bind_array(Checker *checker, Inlining *inlining, int index) {
    const Syntax *parameter = parameter_at(inlining->declaration, index),
                 *type = part(parameter, 1);
    Part given = inlining->parts[index];
    Span span = part(inlining->call, index)->span;
    if (part(type, QUALIFIERS)->parts.count || part(type, BORDER)) {
        report(checker->diagnostics, type->span, "a function's array has only a type and a shape");
        hint(checker->diagnostics, "it keeps the border that it has at the call");
        return false;
    }
    const Array *wanted = check_array(checker, parameter->word, ROLE_IN, type);
    const char *words =
        format(checker->arena, "'%s' of '%s'", wanted->name, inlining->call->word.text);
    if (is_error(wanted->element)) return false;
    if (!same_type(declared_type(wanted), declared_type(given.array))) {
        report(checker->diagnostics, span, "'%s' holds %s, but %s holds %s", given.array->name,
               describe(checker, declared_type(given.array)), words,
               describe(checker, declared_type(wanted)));
        return false;
    }
    match_shape(checker, given.array, wanted, span, words);
    for (int i = 0; i < given.leading.count; i++)
        given.leading.items[i] =
            named(checker, &inlining->block, parameter->word, given.leading.items[i]);
    Symbol *symbol = declare_parameter(checker, parameter);
    symbol->array = given.array;
    symbol->leading = given.leading;
    return true;
}

static bool bind_parameters(Checker *checker, Inlining *inlining) {
    SizeSites sites = find_size_sites(checker, part(inlining->declaration, PARAMETERS));
    bool sound = true;
    for (int i = 0; i < sites.count; i++) {
        Part given = inlining->parts[sites.items[i].parameter];
        if (given.array && given.leading.count + sites.items[i].axis < given.array->rank)
            bind_size(checker, sites.items[i],
                      given.array->extents[given.leading.count + sites.items[i].axis]);
    }
    for (int i = 0; i < inlining->arguments.count; i++)
        if (!inlining->parts[i].array) sound = bind_value(checker, inlining, i) && sound;
    for (int i = 0; i < inlining->arguments.count && sound; i++)
        if (inlining->parts[i].array) sound = bind_array(checker, inlining, i);
    return sound;
}

/* The body starts with nothing of the caller's flow, and leaves that as it was. */
static Block check_body(Checker *checker, const Syntax *declaration, Type result) {
    Frame *frame = checker->frame, caller = *frame;
    frame->result = &result;
    if (frame->loop) frame->outer_loop = frame->loop;
    frame->loop = NULL;
    frame->guard = NULL;
    frame->flow.unreachable = false;
    Block body = check_block(checker, part(declaration, FUNCTION_BODY));
    check_returns(checker, declaration);
    frame->result = caller.result;
    frame->loop = caller.loop;
    frame->outer_loop = caller.outer_loop;
    frame->guard = caller.guard;
    frame->jumps = caller.jumps;
    frame->flow = caller.flow;
    return body;
}

static void append_all(Arena *arena, Block *block, Block more) { APPEND_ALL(arena, *block, more); }

/* The proofs in the body may rest on the guards, so it runs only under them. */
static Block guarded(Checker *checker, Block block) {
    for (const Guard *guard = checker->frame->guard; guard; guard = guard->outer) {
        Statement *test = new_statement(checker, STATEMENT_IF);
        test->value = guard->condition;
        if (!guard->holds) test->value = not_node(checker->arena, guard->condition);
        test->body = block;
        block = (Block){0};
        APPEND(checker->arena, block, test);
        afford(checker, printed_nodes(test->value), test->value->span);
    }
    return block;
}

static Expression *place_body(Checker *checker, Inlining *inlining, Block body, Type type) {
    Arena *arena = checker->arena;
    Block *outer = checker->frame->block;
    Word name = inlining->call->word;
    if (!checker->frame->guard && body.count && first_return(body) == body.count - 1 &&
        body.items[body.count - 1]->kind == STATEMENT_RETURN) {
        Expression *value = body.items[--body.count]->value;
        append_all(arena, outer, inlining->block);
        append_all(arena, outer, body);
        return named(checker, outer, name, value);
    }
    Variable *result = new_variable(checker, VARIABLE_VAR, name, type);
    APPEND(arena, *outer,
           declaration_of(arena, result, constant_node(arena, type, name.span, (Value){0})));
    lower_returns(checker, body, result, &inlining->block);
    append_all(arena, outer, guarded(checker, inlining->block));
    return named(checker, outer, name, variable_node(arena, result, name.span));
}

static Expression *expand(Checker *checker, Inlining *inlining, const Type *types) {
    const Syntax *declaration = inlining->declaration, *generics = part(declaration, GENERICS);
    Diagnostics *diagnostics = checker->diagnostics;
    CallSite site = {inlining->call->span, declaration->word.text, declaration, diagnostics->call};
    const char *instance = diagnostics->instance;
    Scope scope = {.file = file_of(checker, declaration->span.source)};
    Expression *value = NULL;
    exchange_scope(checker, &scope);
    for (int i = 0; generics && i < part(generics, 0)->parts.count; i++)
        declare(checker, part(part(generics, 0), i)->word)->type = types[i];
    diagnostics->call = &site;
    diagnostics->instance = describe_instance(checker, generics);
    Type result = check_value_type(checker, part(declaration, RESULT));
    if (bind_parameters(checker, inlining) && !is_error(result))
        value = place_body(checker, inlining, check_body(checker, declaration, result), result);
    diagnostics->call = site.outer;
    diagnostics->instance = instance;
    exchange_scope(checker, &scope);
    return value;
}

static bool may_inline(Checker *checker, const Symbol *function, const Syntax *call) {
    const char *name = call->word.text;
    if (!checker->frame->block || checker->frame->in_formula) {
        report(checker->diagnostics, call->span,
               "'%s' takes an array, so it can be called only in a pass or a function", name);
    } else if (function->in_progress) {
        report_recursion(checker, call->span, name);
    } else if (checker->references >= MAX_REFERENCE_DEPTH) {
        report_call_depth(checker, call->span);
    } else {
        return expect_arguments(checker, call,
                                part(function->declaration, PARAMETERS)->parts.count) &&
               afford(checker, NODES_PER_CALL + function->declaration->descendants, call->span);
    }
    return false;
}

Expression *inline_call(Checker *checker, Symbol *function, const Syntax *call) {
    Inlining inlining = {.call = call, .declaration = function->declaration};
    Type types[MAX_PARAMETERS];
    if (!may_inline(checker, function, call) || !check_arguments(checker, &inlining) ||
        !infer_types(checker, function->declaration, call->span, inlining.arguments, types))
        return failure(checker, call->span);
    function->in_progress = true;
    checker->references++;
    Expression *value = expand(checker, &inlining, types);
    checker->references--;
    function->in_progress = false;
    if (!value) return failure(checker, call->span);
    value = copy_node(checker->arena, value);
    value->span = call->span;
    return value;
}
