/* Finds the type in which an operator or a function works, and converts its operands to it. */
#include "check/checker.h"

enum { EXACT_BITS = WIDE_BITS - 2 };

typedef struct Application {
    Checker *checker;
    const char *name;
    Span span;
    Expression **operands;
    int count;
} Application;

/* 0 after an error. */
static int common_lanes(const Application *application, int lanes) {
    for (int i = 0; i < application->count; i++) {
        Type type = application->operands[i]->type;
        if (is_error(type)) return 0;
        if (type.lanes > 1 && lanes > 1 && type.lanes != lanes) {
            report(application->checker->diagnostics, application->span,
                   "'%s' cannot combine vectors of %d and %d lanes", application->name, lanes,
                   type.lanes);
            return 0;
        }
        if (type.lanes > 1) lanes = type.lanes;
    }
    return lanes;
}

static bool accepts(Typing typing, Type type, Type first) {
    switch (typing) {
    case TYPING_LOGIC: return is_bool(type);
    case TYPING_INTEGERS:
    case TYPING_SHIFT: return is_integer(type);
    case TYPING_BITS: return !is_float(type) && is_bool(type) == is_bool(first);
    case TYPING_EQUALITY: return is_bool(type) == is_bool(first);
    default: return !is_bool(type);
    }
}

static bool check_kinds(const Application *application, Typing typing) {
    Checker *checker = application->checker;
    for (int i = 0; i < application->count; i++) {
        const Expression *node = application->operands[i];
        if (accepts(typing, node->type, application->operands[0]->type)) continue;
        const char *text = written(checker, node->span);
        report(checker->diagnostics, node->span, "'%s' cannot take %s here", application->name,
               describe(checker, node->type));
        if (is_bool(node->type) && typing == TYPING_BITS)
            hint(checker->diagnostics,
                 "as in C, comparisons bind tighter than '%s': write (a %s b) == c",
                 application->name, application->name);
        else if (is_bool(node->type)) hint(checker->diagnostics, "i32(%s) gives 0 or 1", text);
        else if (typing == TYPING_LOGIC) hint(checker->diagnostics, "compare it: %s != 0", text);
        else if (is_bool(application->operands[0]->type))
            hint(checker->diagnostics, "the operand before it is a bool; check the parentheses");
        else if (equal(application->name, "%"))
            hint(checker->diagnostics, "use fmod(a, b) for floats");
        return false;
    }
    return true;
}

static Scalar float_scalar(const Application *application) {
    Scalar found = SCALAR_UNTYPED_FLOAT;
    for (int i = 0; i < application->count; i++) {
        Scalar scalar = application->operands[i]->type.scalar;
        if (scalar == SCALAR_F64 || (scalar == SCALAR_F32 && found != SCALAR_F64)) found = scalar;
    }
    return found;
}

/* Integer operations have at most two operands. */
static Scalar integer_scalar(const Application *application, bool keeps_shared) {
    Checker *checker = application->checker;
    Expression **left = &application->operands[0],
               **right = &application->operands[application->count - 1];
    if (is_untyped((*left)->type) && is_untyped((*right)->type)) return SCALAR_UNTYPED_INTEGER;
    *left = settle(checker, *left, (*right)->type.scalar);
    *right = settle(checker, *right, (*left)->type.scalar);
    Scalar first = (*left)->type.scalar, second = (*right)->type.scalar;
    if (first == SCALAR_ERROR || second == SCALAR_ERROR) return SCALAR_ERROR;
    if (first == second && (keeps_shared || first == SCALAR_BOOL)) return first;
    Scalar scalar = arithmetic_scalar(scalar_range(first), scalar_range(second));
    if (scalar == SCALAR_ERROR) {
        const Expression *signed_one = first == SCALAR_U64 ? *right : *left;
        report(checker->diagnostics, application->span,
               "'%s' has no type that holds both %s and %s", application->name, scalar_name(first),
               scalar_name(second));
        hint(checker->diagnostics, "cast one side, as in u64(%s) or as_u64(...)",
             written(checker, signed_one->span));
    }
    return scalar;
}

static bool all_constant(const Application *application) {
    for (int i = 0; i < application->count; i++)
        if (!is_constant(application->operands[i])) return false;
    return true;
}

static Scalar common_scalar(const Application *application, Typing typing) {
    bool floats = typing == TYPING_FLOATS || typing == TYPING_CLASSIFY;
    for (int i = 0; i < application->count; i++)
        floats = floats || is_float(application->operands[i]->type);
    return floats ? float_scalar(application)
                  : integer_scalar(application, typing == TYPING_SHARED);
}

static bool convert_operands(const Application *application, Type type) {
    for (int i = 0; i < application->count; i++) {
        Expression *node = application->operands[i];
        if (node->type.scalar != type.scalar && !(is_constant(node) && is_untyped(type)))
            node =
                settle(application->checker, node, is_untyped(type) ? SCALAR_ERROR : type.scalar);
        if (is_error(node->type)) return false;
        node = retyped_node(application->checker->arena, EXPRESSION_CONVERT, node,
                            with_scalar(node->type, type.scalar));
        application->operands[i] = splat(application->checker, node, type.lanes);
    }
    return true;
}

/* The count has no say in the type. Its low bits are enough, since it is taken modulo the width. */
static Scalar prepare_shift(const Application *application, int lanes) {
    Checker *checker = application->checker;
    Expression **operands = application->operands;
    Type type = {promoted_scalar(operands[0]->type.scalar), lanes};
    if (!is_untyped(type) || !is_constant(operands[1]))
        operands[1] = settle(checker, operands[1], SCALAR_ERROR);
    if (is_error(operands[1]->type)) return SCALAR_ERROR;
    operands[0] =
        retyped_node(checker->arena, EXPRESSION_CONVERT, splat(checker, operands[0], lanes), type);
    operands[1] = splat(checker, operands[1], lanes);
    if (!is_untyped(type))
        operands[1] = retyped_node(checker->arena, EXPRESSION_REINTERPRET, operands[1], type);
    return type.scalar;
}

static bool stays_exact(const Application *application, Opcode code) {
    if (!all_constant(application)) return true;
    Wide left = application->operands[0]->values[0].integer,
         right = application->operands[application->count - 1]->values[0].integer;
    bool shifts = code == OP_SHIFT_LEFT || code == OP_SHIFT_RIGHT;
    int64_t growth = code == OP_MULTIPLY     ? wide_bits(right)
                     : code == OP_SHIFT_LEFT ? wide_to_i64(right)
                                             : 0;
    if (shifts && wide_sign(right) < 0)
        report(application->checker->diagnostics, application->span,
               "a constant cannot be shifted by a negative count");
    else if (growth > EXACT_BITS - wide_bits(left) || wide_bits(right) > EXACT_BITS)
        report(application->checker->diagnostics, application->span,
               "this constant is past the limit of %d bits", EXACT_BITS);
    else return true;
    return false;
}

/* A loop that is written out may pass through 0, as any other loop may. */
static bool check_divisor(const Application *application, Opcode code) {
    Checker *checker = application->checker;
    const Expression *divisor = application->operands[application->count - 1];
    if ((code != OP_DIVIDE && code != OP_REMAINDER) || !is_integer(divisor->type) ||
        !is_constant(divisor) || checker->prover.absurdity || checker->frame->written_out)
        return true;
    for (int lane = 0; lane < divisor->type.lanes; lane++) {
        if (wide_sign(divisor->values[lane].integer)) continue;
        const char *text = written(checker, divisor->span);
        report(checker->diagnostics, application->span, "this divides by 0");
        if (divisor->type.lanes == 1 && !equal(text, "0"))
            hint(checker->diagnostics, "if '%s' may be 0, test it: %s != 0 ? ... : 0", text, text);
        return false;
    }
    return true;
}

static bool gives_bool(Typing typing) {
    return typing == TYPING_ORDER || typing == TYPING_EQUALITY || typing == TYPING_CLASSIFY;
}

Expression *apply_operation(Checker *checker, const Operation *operation, Span span,
                            Expression **operands) {
    return apply_as(checker, operation->name, operation, span, operands);
}

Expression *apply_as(Checker *checker, const char *name, const Operation *operation, Span span,
                     Expression **operands) {
    Application application = {checker, name, span, operands, operation->arity};
    Typing typing = operation->typing;
    Type type = {SCALAR_ERROR, common_lanes(&application, 1)};
    if (!type.lanes || !check_kinds(&application, typing)) return failure(checker, span);

    type.scalar = typing == TYPING_SHIFT ? prepare_shift(&application, type.lanes)
                                         : common_scalar(&application, typing);
    /* Nothing later could give these operands a type. */
    bool needs_type =
        operation->code >= OP_POPCOUNT || (gives_bool(typing) && !all_constant(&application));
    if (is_untyped(type) && needs_type && is_float(type)) {
        type.scalar = SCALAR_F32;
    } else if (is_untyped(type) && needs_type) {
        operands[0] = settle(checker, operands[0], SCALAR_ERROR);
        type.scalar =
            is_error(operands[0]->type) ? SCALAR_ERROR : common_scalar(&application, typing);
    }
    if (is_error(type) || (typing != TYPING_SHIFT && !convert_operands(&application, type)))
        return failure(checker, span);
    if ((type.scalar == SCALAR_UNTYPED_INTEGER && !stays_exact(&application, operation->code)) ||
        !check_divisor(&application, operation->code))
        return failure(checker, span);

    Expression *node = new_node(checker->arena, EXPRESSION_OPERATION,
                                gives_bool(typing) ? with_scalar(type, SCALAR_BOOL) : type, span,
                                operation->arity, operands);
    node->operation = operation;
    compute_ranges(node);
    if (all_constant(&application) && may_wrap(node) && !checker->prover.absurdity &&
        !checker->frame->in_formula)
        checker->frame->wrapped_constant = span;
    return finish_node(checker->arena, node);
}

Expression *apply_select(Checker *checker, Span span, Expression *condition,
                         Expression **branches) {
    Application application = {checker, "?:", span, branches, 2};
    Type type = {SCALAR_ERROR, common_lanes(&application, condition->type.lanes)};
    if (type.lanes && !is_error(condition->type) && check_kinds(&application, TYPING_EQUALITY))
        type.scalar = common_scalar(&application, TYPING_SHARED);
    if (is_error(type) || !convert_operands(&application, type)) return failure(checker, span);
    return finish_node(checker->arena,
                       new_node(checker->arena, EXPRESSION_SELECT, type, span, 3,
                                (Expression *[]){condition, branches[0], branches[1]}));
}
