#include "ir/rewrite.h"

#include "support/text.h"

Expression *copy_node(Arena *arena, const Expression *node) {
    Expression *copy = NEW(arena, Expression);
    *copy = *node;
    copy->operands = (Expressions){0};
    for (int i = 0; i < node->operands.count; i++) APPEND(arena, copy->operands, operand(node, i));
    return copy;
}

Expression *rewrite_parts(Rewriter *rewriter, Expression *node) {
    if (node->stream && rewriter->stand_ins && rewriter->stand_ins[node->stream->index])
        return variable_node(rewriter->arena, rewriter->stand_ins[node->stream->index], node->span);
    Arena *arena = rewriter->arena;
    Variable *variable =
        node->variable ? map_get(&rewriter->variables, node->variable->label) : NULL;
    Array *array = node->array ? map_get(&rewriter->arrays, node->array->label) : NULL;
    Stream *stream =
        node->stream && rewriter->streams ? rewriter->streams[node->stream->index] : NULL;
    Expression *copy =
        rewriter->suffix || variable || array || stream ? copy_node(arena, node) : node;
    if (variable) copy->variable = variable;
    if (array) copy->array = array;
    if (stream) copy->stream = stream;
    for (int i = 0; i < node->operands.count; i++) {
        Expression *part = rewrite_expression(rewriter, operand(node, i));
        if (part == operand(node, i)) continue;
        if (copy == node) copy = copy_node(arena, node);
        copy->operands.items[i] = part;
    }
    return copy;
}

Expression *rewrite_expression(Rewriter *rewriter, Expression *node) {
    if (!node) return NULL;
    return (rewriter->expression ? rewriter->expression : rewrite_parts)(rewriter, node);
}

static const char *own_label(const Rewriter *rewriter, const char *label) {
    return *rewriter->suffix ? format(rewriter->arena, "%s%s", label, rewriter->suffix) : label;
}

static void declare_variable(Rewriter *rewriter, Statement *statement) {
    const Variable *original = statement->variable;
    Variable *variable = statement->variable = NEW(rewriter->arena, Variable);
    *variable = *original;
    variable->label = own_label(rewriter, original->label);
    if (original->value) variable->value = statement->value;
    if (original->loop) variable->loop = statement;
    map_put(rewriter->arena, &rewriter->variables, original->label, variable);
}

static void declare_array(Rewriter *rewriter, Statement *statement) {
    const Array *original = statement->array;
    Array *array = statement->array = NEW(rewriter->arena, Array);
    *array = *original;
    array->values = (Expressions){0};
    for (int i = 0; i < original->values.count; i++) {
        Expression *value = rewrite_expression(rewriter, original->values.items[i]);
        APPEND(rewriter->arena, array->values, value);
    }
    if (!rewriter->suffix) return;
    array->label = own_label(rewriter, original->label);
    map_put(rewriter->arena, &rewriter->arrays, original->label, array);
}

Statement *copy_statement(Rewriter *rewriter, const Statement *statement) {
    Statement *copy = NEW(rewriter->arena, Statement);
    *copy = *statement;
    /* A feed's target only holds its indices: it is no read. */
    copy->target = statement->kind == STATEMENT_FEED
                       ? rewrite_parts(rewriter, statement->target)
                       : rewrite_expression(rewriter, statement->target);
    copy->value = rewrite_expression(rewriter, statement->value);
    copy->limit = rewrite_expression(rewriter, statement->limit);
    if (statement->variable && rewriter->suffix) declare_variable(rewriter, copy);
    if (statement->kind == STATEMENT_ARRAY) declare_array(rewriter, copy);
    copy->body = rewrite_block(rewriter, statement->body);
    copy->otherwise = rewrite_block(rewriter, statement->otherwise);
    return copy;
}

Block rewrite_block(Rewriter *rewriter, Block block) {
    Block result = {0};
    for (int i = 0; i < block.count; i++) {
        if (rewriter->statement) {
            rewriter->statement(rewriter, block.items[i], &result);
        } else {
            Statement *copy = copy_statement(rewriter, block.items[i]);
            APPEND(rewriter->arena, result, copy);
        }
    }
    return result;
}

Block map_expressions(Arena *arena, Block block,
                      Expression *(*expression)(Rewriter *rewriter, Expression *node),
                      void *context) {
    return rewrite_block(&(Rewriter){arena, expression, .context = context}, block);
}

Passes map_passes(Arena *arena, Passes passes, Pass *(*rewrite)(Arena *arena, Pass *pass)) {
    Passes result = {0};
    for (int i = 0; i < passes.count; i++) {
        Pass *pass = rewrite(arena, passes.items[i]);
        APPEND(arena, result, pass);
    }
    return result;
}

Pass *pass_with_body(Arena *arena, const Pass *pass, Block body) {
    Pass *copy = NEW(arena, Pass);
    *copy = *pass;
    copy->body = body;
    return copy;
}

Pass *empty_like(Arena *arena, const Pass *pass) {
    Pass *empty = pass_with_body(arena, pass, (Block){0});
    empty->streams = (Streams){0};
    return empty;
}

Stream *add_stream(Arena *arena, Pass *pass, const Stream *like) {
    Stream *stream = NEW(arena, Stream);
    *stream = *like;
    stream->index = pass->streams.count;
    APPEND(arena, pass->streams, stream);
    return stream;
}

Pass *append_pass(Arena *arena, Pass *whole, const Pass *part) {
    Stream *streams[MAX_STREAMS] = {0};
    Pass *pass = pass_with_body(arena, part, part->body);
    pass->streams = (Streams){0};
    for (int i = 0; i < part->streams.count; i++) {
        Stream *stream = add_stream(arena, whole, part->streams.items[i]);
        streams[part->streams.items[i]->index] = stream;
        APPEND(arena, pass->streams, stream);
    }
    pass->body = rewrite_block(&(Rewriter){arena, .streams = streams}, part->body);
    APPEND_ALL(arena, whole->body, pass->body);
    return pass;
}

Expression *stream_as_read(Arena *arena, const Pass *pass, const Expression *node) {
    const Stream *stream = node->stream;
    Expression *read = new_node(arena, EXPRESSION_READ, node->type, node->span, 0, NULL);
    read->array = stream->array;
    read->proven = true;
    for (int axis = 0; axis < stream->array->rank; axis++) {
        int grid_axis = stream->pattern.grid_axis[axis];
        Expression *index =
            grid_axis == FIXED_AXIS
                ? integer_node(arena, SCALAR_I64, node->span, wide(stream->pattern.constant[axis]))
                : variable_node(arena, pass->grid[grid_axis], node->span);
        APPEND(arena, read->operands, index);
    }
    return finish_node(arena, read);
}

Expression *own_stream(Arena *arena, Pass *pass, Array *array, bool stored) {
    Stream *stream = NEW(arena, Stream);
    *stream = (Stream){
        array, {{0, 1, 2, 3}, {0}}, array->label, pass->streams.count, !stored, stored, !stored};
    APPEND(arena, pass->streams, stream);
    return stream_node(arena, stream, pass->span);
}

Statement *declaration_of(Arena *arena, Variable *variable, Expression *value) {
    Statement *statement = NEW(arena, Statement);
    *statement = (Statement){STATEMENT_DECLARE, variable, .value = value};
    return statement;
}

Statement *test_of(Arena *arena, Expression *condition, Block body) {
    Statement *test = NEW(arena, Statement);
    *test = (Statement){STATEMENT_IF, .value = condition, .body = body};
    return test;
}

Statement *assignment_of(Arena *arena, Expression *target, Expression *value) {
    Statement *statement = NEW(arena, Statement);
    *statement = (Statement){STATEMENT_ASSIGN, .target = target, .value = value};
    return statement;
}
