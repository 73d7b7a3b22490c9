/* Checks calls: casts, functions from the table, and those with rules of their own. */
#include "check/checker.h"

#include <string.h>

#define SPECIAL_FUNCTIONS "clamp dot length cross any all bin search bilinear trilinear sample"

bool expect_arguments(Checker *checker, const Syntax *call, int count) {
    if (call->parts.count != count)
        report(checker->diagnostics, call->span, "'%s' takes %d argument%s, not %d",
               call->word.text, count, plural(count), call->parts.count);
    return call->parts.count == count;
}

/* False if any of them is faulty. */
static bool check_arguments(Checker *checker, const Syntax *call, Expressions *arguments) {
    bool sound = true;
    for (int i = 0; i < call->parts.count; i++) {
        Expression *argument = check_expression(checker, part(call, i));
        sound = sound && !is_error(argument->type);
        APPEND(checker->arena, *arguments, argument);
    }
    return sound;
}

Expression *spanning(Checker *checker, Expression *node, Span span) {
    Expression *copy = NEW(checker->arena, Expression);
    *copy = *node;
    copy->span = span;
    return copy;
}

static Expression *check_cast(Checker *checker, const Syntax *call, Type type) {
    Expressions parts = {0};
    if (!check_arguments(checker, call, &parts)) return failure(checker, call->span);
    int lanes = 0;
    for (int i = 0; i < parts.count; i++) {
        lanes += parts.items[i]->type.lanes;
        parts.items[i] =
            is_half(type) ? widen_half(checker, round_to_half(checker, parts.items[i], type.scalar),
                                       type.scalar)
                          : cast(checker, parts.items[i], type.scalar);
        if (is_error(parts.items[i]->type)) return parts.items[i];
    }
    if (lanes != type.lanes && lanes != 1) {
        report(checker->diagnostics, call->span, "%s has %d lane%s, but is given %d",
               describe(checker, type), type.lanes, plural(type.lanes), lanes);
        if (type.lanes == 1 && parts.count == 1)
            hint(checker->diagnostics, "%s(...) casts every lane",
                 describe(checker, (Type){type.scalar, lanes}));
        return failure(checker, call->span);
    }
    if (is_half(type)) type.scalar = SCALAR_F32;
    if (parts.count > 1)
        return finish_node(checker->arena, new_node(checker->arena, EXPRESSION_VECTOR, type,
                                                    call->span, parts.count, parts.items));
    Expression *result = splat(checker, parts.items[0], type.lanes);
    if (checker->frame->in_formula && is_integer(type))
        result = retyped_node(
            checker->arena, EXPRESSION_CONVERT, result,
            with_scalar(type, is_constant(result) ? SCALAR_UNTYPED_INTEGER : SCALAR_I64));
    return spanning(checker, result, call->span);
}

static Type type_called(const Checker *checker, const char *name) {
    const Symbol *symbol = lookup(checker, name);
    return symbol ? symbol->type : type_named(name);
}

/* A half's value is an f32, so its 16 bits are known only where it is read or rounded. */
static Expression *narrow_bits(Checker *checker, const Syntax *syntax, Expression *value) {
    Type cast = syntax->kind == SYNTAX_CALL ? type_called(checker, syntax->word.text) : value->type;
    return is_half(cast) ? round_to_half(checker, value, cast.scalar) : bits_of_half(value);
}

static Expression *check_reinterpret(Checker *checker, const Syntax *call, Type type) {
    if (!expect_arguments(checker, call, 1)) return failure(checker, call->span);
    Expression *value = check_expression(checker, part(call, 0));
    Scalar half = is_half(type) ? type.scalar : SCALAR_ERROR;
    if (half) type.scalar = SCALAR_U16;
    if (scalar_size(type.scalar) == 2) value = narrow_bits(checker, part(call, 0), value);
    if (!is_constant(value) || is_float(value->type))
        value =
            settle(checker, value,
                   is_float(value->type) ? (scalar_size(type.scalar) == 8 ? SCALAR_F64 : SCALAR_F32)
                                         : unsigned_scalar(type.scalar));
    if (is_error(value->type)) return value;
    if (is_untyped(value->type))
        value = retyped_node(checker->arena, EXPRESSION_REINTERPRET, value,
                             with_scalar(value->type, unsigned_scalar(type.scalar)));
    bool same_width = scalar_size(value->type.scalar) == scalar_size(type.scalar);
    if (is_bool(value->type) || (type.lanes > 1 && type.lanes != value->type.lanes) ||
        (!same_width && (half || is_float(type) || is_float(value->type)))) {
        report(checker->diagnostics, call->span, "'%s' cannot take the bits of %s", call->word.text,
               describe(checker, value->type));
        hint(checker->diagnostics,
             "it works lane by lane, and a float's bits need a type of the same width");
        return failure(checker, call->span);
    }
    value = retyped_node(checker->arena, EXPRESSION_REINTERPRET, value,
                         with_scalar(value->type, type.scalar));
    return spanning(checker, widen_half(checker, value, half), call->span);
}

static Expression *across(Checker *checker, Opcode code, Expression *vector, Span span) {
    if (vector->type.lanes == 1) return vector;
    Expression *node = new_node(checker->arena, EXPRESSION_ACROSS, scalar_type(vector->type.scalar),
                                span, 1, &vector);
    node->operation = operation_with(code);
    return finish_node(checker->arena, node);
}

/* clamp, dot, any and all are spelled with other operations. */
static Expression *check_composite(Checker *checker, const Syntax *call) {
    const char *name = call->word.text;
    Expressions list = {0};
    if (!expect_arguments(checker, call,
                          equal(name, "clamp") ? 3
                          : equal(name, "dot") ? 2
                                               : 1) ||
        !check_arguments(checker, call, &list))
        return failure(checker, call->span);
    Expression **arguments = list.items;
    if (list.count == 3) {
        arguments[1] = apply_as(checker, name, operation_with(OP_MAX), call->span, arguments);
        return apply_as(checker, name, operation_with(OP_MIN), call->span, arguments + 1);
    }
    if (list.count == 2)
        return across(checker, OP_ADD,
                      apply_as(checker, name, operation_with(OP_MULTIPLY), call->span, arguments),
                      call->span);
    return across(checker, equal(name, "any") ? OP_OR : OP_AND,
                  coerce(checker, arguments[0], with_scalar(arguments[0]->type, SCALAR_BOOL)),
                  call->span);
}

/* A vector's lanes, each moved `by` places toward the first. */
static Expression *rotated(Checker *checker, Expression *vector, int by) {
    Expression *node =
        new_node(checker->arena, EXPRESSION_SWIZZLE, vector->type, vector->span, 1, &vector);
    for (int lane = 0; lane < 3; lane++) node->lanes[lane] = (lane + by) % 3;
    return finish_node(checker->arena, node);
}

static Expression *product(Checker *checker, const Syntax *call, Expression *left,
                           Expression *right) {
    return apply_as(checker, call->word.text, operation_with(OP_MULTIPLY), call->span,
                    (Expression *[]){left, right});
}

/* length and cross use their operands twice. */
static Expression *check_geometric(Checker *checker, const Syntax *call) {
    bool crosses = equal(call->word.text, "cross");
    Expressions list = {0};
    if (!expect_arguments(checker, call, 1 + crosses) || !check_arguments(checker, call, &list))
        return failure(checker, call->span);
    Expression *left = settle(checker, list.items[0], SCALAR_ERROR),
               *right = settle(checker, list.items[crosses], SCALAR_ERROR);
    if (!afford(checker, printed_nodes(left) + printed_nodes(right), call->span))
        return failure(checker, call->span);
    if (!crosses) {
        if (is_integer(left->type)) left = cast(checker, left, SCALAR_F32);
        Expression *squares =
            across(checker, OP_ADD, product(checker, call, left, left), call->span);
        return apply_operation(checker, operation_named("sqrt", 1), call->span, &squares);
    }
    if (left->type.lanes != 3 || right->type.lanes != 3) {
        report(checker->diagnostics, call->span, "'cross' takes two vectors of 3 lanes");
        return failure(checker, call->span);
    }
    Expression *terms[2];
    for (int i = 0; i < 2; i++)
        terms[i] =
            product(checker, call, rotated(checker, left, 1 + i), rotated(checker, right, 2 - i));
    return apply_operation(checker, operation_with(OP_SUBTRACT), call->span, terms);
}

Expression *check_call(Checker *checker, const Syntax *syntax) {
    const char *name = syntax->word.text;
    Symbol *global = global_named(checker, name);
    Expressions arguments = {0};
    Type type = type_called(checker, name);
    if (!is_error(type)) return check_cast(checker, syntax, type);
    if (global && takes_arrays(global->declaration)) return inline_call(checker, global, syntax);
    if (global && global->declaration->kind == SYNTAX_FUNCTION)
        return check_arguments(checker, syntax, &arguments)
                   ? call_function(checker, global, syntax->span, arguments)
                   : failure(checker, syntax->span);
    type = starts_with(name, "as_") ? type_called(checker, name + strlen("as_")) : type;
    if (!is_error(type) && !is_bool(type)) return check_reinterpret(checker, syntax, type);
    if (is_one_of(name, "clamp dot any all")) return check_composite(checker, syntax);
    if (is_one_of(name, "length cross")) return check_geometric(checker, syntax);
    if (is_one_of(name, "bilinear trilinear sample")) return check_interpolation(checker, syntax);
    if (equal(name, "bin")) return check_bin(checker, syntax);
    if (equal(name, "search")) return check_search(checker, syntax);

    const Operation *operation = operation_named(name, 0);
    if (operation && expect_arguments(checker, syntax, operation->arity) &&
        check_arguments(checker, syntax, &arguments))
        return apply_operation(checker, operation, syntax->span, arguments.items);
    if (!operation && lookup(checker, name)) {
        report(checker->diagnostics, syntax->word.span, "'%s' is not a function", name);
        if (lookup(checker, name)->array)
            hint(checker->diagnostics, "index an array with square brackets");
    } else if (!operation) {
        report_unknown_name(checker, syntax->word, "function",
                            format(checker->arena, "%s " SPECIAL_FUNCTIONS " as_u32 as_f32",
                                   function_names(checker->arena)));
    }
    return failure(checker, syntax->span);
}
