/* Checks the built-in functions that take an array: search, bilinear, trilinear and sample. */
#include "check/checker.h"

/* What the call's first argument names; with no array after an error. */
static Part first_argument(Checker *checker, const Syntax *call, int rank) {
    if (!expect_arguments(checker, call, 1 + rank)) return (Part){0};
    Part found = check_part(checker, part(call, 0), rank, call->word.text);
    return found.array && note_whole_read(checker, found.array, part(call, 0)->span) ? found
                                                                                     : (Part){0};
}

static Expression *finish_lookup(Checker *checker, Expression *node, Part source) {
    node->array = source.array;
    APPEND_ALL(checker->arena, node->operands, source.leading);
    return finish_node(checker->arena, node);
}

Expression *check_search(Checker *checker, const Syntax *call) {
    Part source = first_argument(checker, call, 1);
    if (!source.array) return failure(checker, call->span);
    Expression *value = check_expression(checker, part(call, 1));
    /* The value and the elements are compared as `<=` would compare them. */
    Expression *pair[2] = {new_node(checker->arena, EXPRESSION_CALL,
                                    source.array->format
                                        ? with_scalar(source.array->element, SCALAR_F32)
                                        : source.array->element,
                                    part(call, 0)->span, 0, NULL),
                           value};
    compute_ranges(pair[0]);
    Expression *comparison =
        apply_as(checker, "search", operation_with(OP_AT_MOST), call->span, pair);
    if (comparison->type.lanes > 1)
        report(checker->diagnostics, call->span, "'search' takes scalars, not vectors");
    if (is_error(comparison->type) || comparison->type.lanes > 1)
        return failure(checker, call->span);
    return finish_lookup(checker,
                         new_node(checker->arena, EXPRESSION_SEARCH, scalar_type(SCALAR_I64),
                                  call->span, 1, &pair[1]),
                         source);
}

Expression *check_interpolation(Checker *checker, const Syntax *call) {
    const char *name = call->word.text;
    bool filtered = equal(name, "sample");
    int axes = equal(name, "trilinear") ? 3 : 2;
    Part source = first_argument(checker, call, axes);
    const Array *array = source.array;
    if (!array) return failure(checker, call->span);
    if (filtered && (!array->is_image || array->border != BORDER_CLAMP)) {
        report(checker->diagnostics, part(call, 0)->span,
               "'sample' needs an image with 'border clamp'");
        hint(checker->diagnostics, "'bilinear' takes any array with a border");
    } else if (!array->border) {
        report(checker->diagnostics, part(call, 0)->span,
               "'%s' reads around a position, so '%s' needs a border", name, array->name);
        hint(checker->diagnostics, "write 'border clamp' after its type");
    }
    Type real = scalar_type(array->element.scalar == SCALAR_F64 ? SCALAR_F64 : SCALAR_F32);
    Expression *position[3];
    for (int i = 0; i < axes; i++)
        position[i] = coerce(checker, check_expression(checker, part(call, i + 1)), real);
    ExpressionKind kind = filtered           ? EXPRESSION_SAMPLE
                          : array->rank == 2 ? EXPRESSION_BILINEAR
                                             : EXPRESSION_INTERPOLATE;
    return finish_lookup(checker,
                         new_node(checker->arena, kind, with_scalar(array->element, real.scalar),
                                  call->span, axes, position),
                         source);
}
