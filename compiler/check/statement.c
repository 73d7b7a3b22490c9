/* Checks statements, and follows what is known along each path through them. */
#include "check/checker.h"

#include "ir/rewrite.h"

Statement *new_statement(Checker *checker, StatementKind kind) {
    Statement *statement = NEW(checker->arena, Statement);
    statement->kind = kind;
    return statement;
}

Expression *check_initial_value(Checker *checker, const Syntax *declaration) {
    if (!part(declaration, 0)) return check_expression(checker, part(declaration, 1));
    Type type = check_value_type(checker, part(declaration, 0));
    if (!part(declaration, 1))
        return constant_node(checker->arena, type, declaration->span, (Value){0});
    return coerce(checker, check_expression(checker, part(declaration, 1)), type);
}

static Statement *check_private_array(Checker *checker, const Syntax *syntax) {
    Statement *statement = new_statement(checker, STATEMENT_ARRAY);
    Array *array = check_array(checker, syntax->word, ROLE_PRIVATE, part(syntax, 0));
    if (!is_error(array->element) &&
        element_count(array) >
            (MAX_PRIVATE_BYTES - checker->frame->private_bytes) / type_size(array->element)) {
        report(checker->diagnostics, syntax->word.span,
               "private arrays are past the limit of %d bytes here", MAX_PRIVATE_BYTES);
        hint(checker->diagnostics, "use a 'temp' and another pass");
        array->element = scalar_type(SCALAR_ERROR);
    }
    if (!is_error(array->element))
        checker->frame->private_bytes += (int)element_count(array) * type_size(array->element);
    if (part(syntax, 1)) check_initializer(checker, array, part(syntax, 1));
    array->fixed = syntax->kind == SYNTAX_LET;
    statement->array = declare(checker, syntax->word)->array = array;
    return statement;
}

Statement *let_statement(Checker *checker, Variable *variable, Expression *value) {
    variable->value = value;
    for (int size_class = 0; size_class < SIZE_CLASSES; size_class++)
        variable->range[size_class] = value->range[size_class];
    /* Now, so that a long chain of lets is never followed by recursion. */
    if (is_integer(value->type) && value->type.lanes == 1) linear_of(&checker->prover, value);
    return declaration_of(checker->arena, variable, value);
}

static Statement *check_declaration(Checker *checker, const Syntax *syntax) {
    if (part(syntax, 0) && part(part(syntax, 0), 1)) return check_private_array(checker, syntax);
    Expression *value = settle(checker, check_initial_value(checker, syntax), SCALAR_ERROR);
    if (syntax->kind == SYNTAX_LET && is_constant(value)) {
        declare(checker, syntax->word)->value = value;
        return NULL;
    }
    Variable *variable =
        declare_variable(checker, syntax->kind == SYNTAX_LET ? VARIABLE_LET : VARIABLE_VAR,
                         syntax->word, value->type);
    return syntax->kind == SYNTAX_VAR ? declaration_of(checker->arena, variable, value)
                                      : let_statement(checker, variable, value);
}

static Expression *check_assignable(Checker *checker, const Syntax *name) {
    static const char *const kinds[] = {
        [VARIABLE_SIZE] = "a size",
        [VARIABLE_SCALAR] = "a scalar parameter",
        [VARIABLE_DERIVED] = "fixed by 'let'",
        [VARIABLE_GRID] = "a grid variable",
        [VARIABLE_LOOP] = "a loop variable",
        [VARIABLE_ARGUMENT] = "a parameter",
        [VARIABLE_LET] = "fixed by 'let'",
    };
    Expression *node = check_expression(checker, name);
    if (is_error(node->type) || (node->variable && node->variable->kind == VARIABLE_VAR))
        return node;
    const char *kind =
        lookup(checker, name->word.text) && lookup(checker, name->word.text)->is_alias
            ? kinds[VARIABLE_ARGUMENT]
        : node->variable && node->variable->counter == node->variable ? kinds[VARIABLE_LOOP]
        : node->variable                                              ? kinds[node->variable->kind]
        : map_get(&checker->frame->scope.names, name->word.text)      ? kinds[VARIABLE_LET]
                                                                      : "a constant";
    report(checker->diagnostics, name->span, "'%s' is %s, so it cannot be assigned",
           name->word.text, kind);
    hint(checker->diagnostics, kind == kinds[VARIABLE_LET]
                                   ? "declare it with 'var' inside the pass or function"
                                   : "copy it into a 'var'");
    return failure(checker, name->span);
}

static Expression *check_target(Checker *checker, const Syntax *syntax) {
    Array *array = array_named(checker, syntax->kind == SYNTAX_INDEX ? part(syntax, 0) : syntax);
    if (array && (syntax->kind == SYNTAX_NAME || array->rank)) {
        if (is_read_only(checker, syntax)) return failure(checker, syntax->span);
        if (array->fixed)
            report(checker->diagnostics, syntax->span,
                   "'%s' is fixed by 'let', so it cannot be assigned", array->name);
        Expression *node = check_store(checker, array, syntax);
        if (is_of_op(array)) usage_of(checker, array)->faulty |= is_error(node->type);
        return node;
    }
    if (syntax->kind == SYNTAX_NAME) return check_assignable(checker, syntax);
    Expression *subject = check_target(checker, part(syntax, 0));
    if (subject->kind == EXPRESSION_SWIZZLE && subject->type.lanes > 1) {
        report(checker->diagnostics, syntax->span,
               "name the lanes to assign with a single swizzle");
        return failure(checker, syntax->span);
    }
    return syntax->kind == SYNTAX_MEMBER ? check_swizzle(checker, subject, syntax)
                                         : check_lane(checker, subject, syntax);
}

/* The lanes that a store to the target is sure to write. */
static unsigned lanes_written(Checker *checker, const Expression *target) {
    if (target->kind != EXPRESSION_SWIZZLE)
        return target->kind == EXPRESSION_LANE ? 0 : (1U << target->type.lanes) - 1;
    unsigned lanes = 0;
    for (int i = 0; i < target->type.lanes; i++) {
        if (lanes >> target->lanes[i] & 1)
            report(checker->diagnostics, target->span, "this assigns one lane twice");
        lanes |= 1U << target->lanes[i];
    }
    return lanes;
}

static Statement *check_assignment(Checker *checker, const Syntax *syntax) {
    Expression *target = check_target(checker, part(syntax, 0)),
               *value = check_expression(checker, part(syntax, 1));
    if (is_error(target->type)) return NULL;
    const Expression *place = assigned_place(&(Statement){.target = target});
    Stream *stream = place->stream;
    const Array *array = stream ? stream->array : place->array;
    Scalar half = array ? array->format : SCALAR_ERROR;
    if (half && !equal(syntax->word.text, "=")) {
        const char *name = written(checker, target->span),
                   *type = describe(checker, with_scalar(target->type, half));
        report(checker->diagnostics, syntax->word.span, "'%s' gives f32 here, but '%s' is %s",
               syntax->word.text, name, type);
        hint(checker->diagnostics, "write %s = %s(%s %s ...)", name, type, name,
             replace(checker->arena, syntax->word.text, "=", ""));
        return NULL;
    }
    if (!equal(syntax->word.text, "=")) {
        if (stream) note_stream_read(checker, stream, target->span);
        if (place->kind == EXPRESSION_OWNED) note_owned_read(checker, place);
        const char *symbol = replace(checker->arena, syntax->word.text, "=", "");
        value = apply_operation(checker, operation_named(symbol, 2),
                                span_between(target->span, value->span),
                                (Expression *[]){target, value});
        if (!is_error(value->type) && !converts_silently(value->type.scalar, target->type.scalar)) {
            const char *name = written(checker, target->span),
                       *type = describe(checker, target->type);
            report(checker->diagnostics, syntax->word.span, "'%s' gives %s here, but '%s' is %s",
                   syntax->word.text, describe(checker, value->type), name, type);
            hint(checker->diagnostics, "declare it as %s, or write %s = %s(%s %s ...)",
                 describe(checker, value->type), name, type, name, symbol);
            return NULL;
        }
    }
    Statement *statement = new_statement(checker, STATEMENT_ASSIGN);
    statement->target = target;
    int errors = checker->diagnostics->errors;
    statement->value = half ? coerce_half(checker, value, with_scalar(target->type, half))
                            : coerce(checker, value, target->type);
    if (checker->diagnostics->errors > errors && target->variable && !is_untyped(value->type) &&
        converts_silently(target->type.scalar, value->type.scalar))
        hint(checker->diagnostics, "or declare it as 'var %s: %s'", target->variable->name,
             describe(checker, value->type));
    unsigned lanes = lanes_written(checker, target);
    if (stream) checker->frame->flow.stored_lanes[stream->index] |= (unsigned char)lanes;
    if (place->kind == EXPRESSION_OWNED) note_owned_store(checker, target, place);
    return statement;
}

void merge_flow(Flow *flow, const Flow *other) {
    if (flow->unreachable) *flow = *other;
    if (other->unreachable) return;
    for (int i = 0; i < MAX_STREAMS; i++) flow->stored_lanes[i] &= other->stored_lanes[i];
    for (int i = 0; i < MAX_PARAMETERS; i++) {
        flow->always_fed[i] &= other->always_fed[i];
        flow->maybe_fed[i] |= other->maybe_fed[i];
    }
}

static Statement *check_statement(Checker *checker, const Syntax *syntax);

static Block check_branch(Checker *checker, const Syntax *syntax, Expression *condition,
                          bool holds) {
    const Fact *mark = checker->prover.assumed;
    assume_condition(&checker->prover, condition, holds);
    Block block = {0};
    if (syntax->kind == SYNTAX_IF) {
        Block *outer = checker->frame->block;
        checker->frame->block = &block;
        Statement *statement = check_statement(checker, syntax);
        APPEND(checker->arena, block, statement);
        checker->frame->block = outer;
    } else {
        block = check_block(checker, syntax);
    }
    retract(&checker->prover, mark);
    return block;
}

static Statement *check_if(Checker *checker, const Syntax *syntax) {
    Flow *flow = &checker->frame->flow;
    Statement *statement = new_statement(checker, STATEMENT_IF);
    statement->value = check_condition(checker, part(syntax, 0));
    Flow before = *flow;
    statement->body = check_branch(checker, part(syntax, 1), statement->value, true);
    Flow taken = *flow;
    *flow = before;
    if (part(syntax, 2))
        statement->otherwise = check_branch(checker, part(syntax, 2), statement->value, false);
    /* When one branch leaves, the rest of the block knows that the other was taken. */
    if (taken.unreachable != flow->unreachable)
        assume_condition(&checker->prover, statement->value, flow->unreachable);
    if (!taken.unreachable && !flow->unreachable) {
        gather_boxes(checker, &taken);
        gather_boxes(checker, flow);
        flow->boxes = join_branches(&checker->prover, statement->value, taken.boxes, flow->boxes);
    }
    merge_flow(flow, &taken);
    return statement;
}

static Statement *check_return(Checker *checker, const Syntax *syntax) {
    Frame *frame = checker->frame;
    if (!frame->result) {
        report(checker->diagnostics, syntax->span, "only a function can return");
        hint(checker->diagnostics, "a pass gives results by storing and feeding");
        return NULL;
    }
    Statement *statement = new_statement(checker, STATEMENT_RETURN);
    statement->value = coerce(checker, check_expression(checker, part(syntax, 0)), *frame->result);
    frame->flow.unreachable = true;
    return statement;
}

static Statement *check_statement(Checker *checker, const Syntax *syntax) {
    syntax = name_members(checker, syntax);
    switch (syntax->kind) {
    case SYNTAX_ASSIGN: return check_assignment(checker, syntax);
    case SYNTAX_FEED: return check_feed(checker, syntax);
    case SYNTAX_IF: return check_if(checker, syntax);
    case SYNTAX_JUMP: return check_jump(checker, syntax);
    case SYNTAX_RETURN: return check_return(checker, syntax);
    default: return check_declaration(checker, syntax);
    }
}

Block check_block(Checker *checker, const Syntax *syntax) {
    Block block = {0}, *outer = checker->frame->block;
    const Fact *mark = checker->prover.assumed;
    checker->frame->block = &block;
    if (++checker->frame->blocks > MAX_BLOCK_DEPTH && syntax->parts.count)
        report(checker->diagnostics, part(syntax, 0)->span,
               "this nests deeper than the limit of %d blocks", MAX_BLOCK_DEPTH);
    enter_scope(checker);
    for (int i = 0; i < syntax->parts.count && !too_many_errors(checker->diagnostics); i++) {
        Statement *statement = NULL;
        if (part(syntax, i)->kind == SYNTAX_FOR)
            check_for(checker, name_members(checker, part(syntax, i)), &block);
        else statement = check_statement(checker, part(syntax, i));
        if (statement) APPEND(checker->arena, block, statement);
        afford(checker, 0, part(syntax, i)->span);
    }
    leave_scope(checker);
    checker->frame->blocks--;
    checker->frame->block = outer;
    retract(&checker->prover, mark);
    return block;
}
