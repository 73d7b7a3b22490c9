#include "generate/generator.h"

#include <stdlib.h>

Function *new_function(Generator *generator, Type result, int count, const Type *parameters) {
    Spec *spec = generator->spec;
    if (spec->function_count == MOST_ITEMS) abort();
    Function *function = spec_allocate(spec, sizeof *function);
    *function = (Function){
        .name = spec_text(spec, "fun%d", spec->function_count), .count = count, .result = result};
    for (int i = 0; i < count; i++)
        function->parameters[i] = new_variable(generator, FIXED, parameters[i]);
    return spec->functions[spec->function_count++] = function;
}

Node *call_of(Generator *generator, Function *function, Node *const *arguments) {
    Node *node = new_node(generator->spec, CALL, function->result, NULL, NULL, NULL);
    node->function = function;
    for (int i = 0; i < function->count; i++)
        node->parts[i] = fitted(generator->spec, arguments[i], function->parameters[i]->type);
    return node;
}

Node *returning(Generator *generator, const Function *function, Node *value) {
    return new_statement(generator, RETURN, narrowed(generator, value, function->result), NULL,
                         NULL);
}

/* The same text for the same dice, and valid for every type. */
static Node *generic_value(Spec *spec, Dice *dice, const Function *function, int depth) {
    if (!depth) return variable(spec, function->parameters[between(dice, 0, 1)]);
    Node *a = generic_value(spec, dice, function, depth - 1);
    Node *b = chance(dice, 25) ? integer(spec, between(dice, 1, 9))
                               : generic_value(spec, dice, function, depth - 1);
    Operation operation = PICK(dice, ADD, SUBTRACT, MULTIPLY, DIVIDE, MIN, MAX, LESS);
    Node *result = binary(spec, operation, a, b);
    return operation == LESS ? choice(spec, result, generic_value(spec, dice, function, 0), a)
                             : result;
}

static Node *generic_call(Generator *generator, Type type, int depth) {
    Spec *spec = generator->spec;
    int family = between(&generator->dice, 0, 1);
    Dice dice = dice_for(spec->seed, family + 1);
    Function *function = new_function(generator, type, 2, (Type[]){type, type});
    function->generic = true;
    function->name = spec_text(spec, "generic%d", family);
    function->body =
        returning(generator, function, cast(spec, type, generic_value(spec, &dice, function, 2)));
    Node *first = cast(spec, type, expression(generator, type, depth));
    return call_of(generator, function,
                   (Node *[]){first, cast(spec, type, expression(generator, type, 0))});
}

static Function *any_function(Generator *generator, Type result) {
    Type types[] = {result, any_type(generator), any_type(generator)};
    Function *function = new_function(generator, result, between(&generator->dice, 1, 3), types);
    Generator *inner = spec_allocate(generator->spec, sizeof *inner);
    *inner = (Generator){.spec = generator->spec,
                         .dice = {roll(&generator->dice)},
                         .function = function,
                         .calls = generator->calls + 1,
                         .awkward_name = MOST_ITEMS};
    for (int i = 0; i < function->count; i++)
        inner->scope[inner->visible++] = function->parameters[i];
    Block body = {0};
    add_statements(inner, &body, between(&inner->dice, 0, 2), 2 - inner->calls);
    append(&body, returning(inner, function, expression(inner, result, 2)));
    function->body = body.first;
    return function;
}

Node *any_call(Generator *generator, Type wish, int depth) {
    Spec *spec = generator->spec;
    Dice *dice = &generator->dice;
    if (generator->calls > 1 || chance(dice, 35)) return generic_call(generator, wish, depth);
    /* One that has no body yet is among the callers. */
    Function *function =
        spec->function_count ? spec->functions[between(dice, 0, spec->function_count - 1)] : NULL;
    if (!function || !function->body || function->generic || chance(dice, 30))
        function = any_function(generator, wish);
    Node *arguments[4];
    for (int i = 0; i < function->count; i++)
        arguments[i] = value_of(generator, function->parameters[i]->type, i ? 0 : depth);
    return call_of(generator, function, arguments);
}

Node *new_fold_function(Generator *generator, Type type) {
    Spec *spec = generator->spec;
    Function *function = new_function(generator, type, 2, (Type[]){type, type});
    Operation operation = PICK(&generator->dice, ADD, MULTIPLY, BIT_AND, BIT_XOR, BIT_OR, MAX);
    Node *joined = binary(spec, operation, variable(spec, function->parameters[0]),
                          variable(spec, function->parameters[1]));
    Exact identity = operation == MULTIPLY  ? 1
                     : operation == MAX     ? least_of(type.scalar)
                     : operation == BIT_AND ? exact(wrapped(UINT64_MAX, type.scalar), type.scalar)
                                            : 0;
    /* a + b + 5 is associative too, and shows whether the identity is counted more than once. */
    if (operation == ADD) {
        joined = with(spec, joined, ADD, 5);
        identity = exact(wrapped((uint64_t)-5, type.scalar), type.scalar);
    }
    function->body = returning(generator, function, reinterpret(spec, type.scalar, joined));
    return call_of(generator, function, (Node *[]){integer(spec, identity), integer(spec, 0)});
}

/* A value stands for the maps t -> (2 * x + 1) * t + lane. Odd factors never wipe out the past. */
static Node *composed_maps(Spec *spec, Node *a, Node *b) {
    Node *factor = new_node(spec, SWIZZLE, (Type){b->type.scalar, 1}, b, NULL, NULL);
    factor->text = "x";
    factor = with(spec, with(spec, factor, MULTIPLY, 2), ADD, 1);
    return reinterpret(spec, a->type.scalar,
                       binary(spec, ADD, binary(spec, MULTIPLY, a, factor), b));
}

Node *new_scan_function(Generator *generator, Type type) {
    Spec *spec = generator->spec;
    Dice *dice = &generator->dice;
    bool is_whole = !is_real(type.scalar);
    if (is_whole && chance(dice, 15)) return new_fold_function(generator, type);
    Function *function = new_function(generator, type, 2, (Type[]){type, type});
    Node *a = variable(spec, function->parameters[0]), *b = variable(spec, function->parameters[1]),
         *joined = NULL;
    int blank = 0;
    if (is_whole && type.lanes > 1 && chance(dice, 80)) {
        joined = composed_maps(spec, a, b);
    } else {
        /* The latest or the earliest value that is not blank. Of floats, 0 would have two forms. */
        bool latest = chance(dice, 70);
        blank = is_whole ? PICK(dice, 0, 0, 7) : -3;
        joined =
            choice(spec, with(spec, latest ? b : a, EQUAL, blank), latest ? a : b, latest ? b : a);
    }
    function->body = returning(generator, function, joined);
    return call_of(generator, function, (Node *[]){integer(spec, blank), integer(spec, 0)});
}
