#include "ir/verify.h"

#include "ir/node.h"
#include "ir/print.h"
#include "support/map.h"

typedef struct Verifier {
    Arena *arena;
    const Pass *pass;
    int buffers, loops;
    Map visible; /* the labels in scope */
    const char *fault;
} Verifier;

static void require(Verifier *verifier, bool holds, const Expression *node, const char *problem) {
    if (!holds && !verifier->fault)
        verifier->fault =
            format(verifier->arena, "`%s` %s", expression_text(verifier->arena, node), problem);
}

static bool is_in_scope(const Verifier *verifier, const Variable *variable) {
    if (variable->kind == VARIABLE_GRID)
        return variable->axis < verifier->pass->rank &&
               verifier->pass->grid[variable->axis] == variable;
    return is_passed_in(variable) || map_get(&verifier->visible, variable->label);
}

static bool has_stream(const Pass *pass, const Stream *stream) {
    for (int i = 0; i < pass->streams.count; i++)
        if (pass->streams.items[i] == stream) return true;
    return false;
}

static bool operands_agree(const Expression *node) {
    const Expression *last = operand(node, node->operands.count - 1);
    if (node->kind == EXPRESSION_SELECT)
        return is_bool(operand(node, 0)->type) && same_type(operand(node, 1)->type, node->type) &&
               same_type(last->type, node->type);
    return node->operands.count == node->operation->arity && last->type.lanes == node->type.lanes &&
           (node->operation->typing == TYPING_SHIFT ||
            same_type(operand(node, 0)->type, last->type));
}

static void verify_node(Visitor *visitor, Expression *node) {
    Verifier *verifier = visitor->context;
    require(verifier, !is_error(node->type) && !is_untyped(node->type), node, "has no type");
    if (node->variable)
        require(verifier,
                is_in_scope(verifier, node->variable) &&
                    same_type(node->type, node->variable->type),
                node, "is not declared so here");
    if (node->stream)
        require(verifier, has_stream(verifier->pass, node->stream), node, "is another pass's");
    if (node->kind == EXPRESSION_BUFFER)
        require(verifier, node->buffer >= 0 && node->buffer < verifier->buffers, node,
                "is no buffer");
    if (node->array && is_of_op(node->array))
        require(verifier,
                (node->kind == EXPRESSION_OWNED) ==
                    (verifier->pass->owned >> node->array->index & 1),
                node, "mixes owned elements with others");
    if (node->kind == EXPRESSION_READ || node->kind == EXPRESSION_OWNED)
        require(verifier,
                node->operands.count == node->array->rank &&
                    (node->array->role != ROLE_PRIVATE ||
                     map_get(&verifier->visible, node->array->label)),
                node, "does not fit a declared array");
    if (node->kind == EXPRESSION_OPERATION || node->kind == EXPRESSION_SELECT)
        require(verifier, operands_agree(node), node, "has operands of the wrong type");
}

static void declare(Verifier *verifier, const char *label, Strings *scope) {
    if (!map_claim(verifier->arena, &verifier->visible, label) && !verifier->fault)
        verifier->fault = format(verifier->arena, "'%s' is declared twice", label);
    APPEND(verifier->arena, *scope, label);
}

static void verify_store(Verifier *verifier, const Statement *statement) {
    const Expression *place = assigned_place(statement);
    require(verifier, same_type(statement->target->type, statement->value->type), statement->value,
            "does not have its target's type");
    require(verifier,
            place->stream     ? place->stream->stored
            : place->variable ? place->variable->kind == VARIABLE_VAR
                              : place->kind == EXPRESSION_BUFFER || is_mutable_element(place),
            place, "cannot be assigned");
}

static void verify_block(Verifier *verifier, Block block, const Variable *counter) {
    Strings scope = {0};
    if (counter) declare(verifier, counter->label, &scope);
    verifier->loops += counter != NULL;
    for (int i = 0; i < block.count; i++) {
        Statement *statement = block.items[i];
        visit_own_expressions(&(Visitor){.expression = verify_node, .context = verifier},
                              statement);
        if (statement->kind == STATEMENT_ARRAY) declare(verifier, statement->array->label, &scope);
        if (statement->kind == STATEMENT_ASSIGN) verify_store(verifier, statement);
        if (statement->kind == STATEMENT_DECLARE) {
            require(verifier, same_type(statement->variable->type, statement->value->type),
                    statement->value, "does not have its variable's type");
            declare(verifier, statement->variable->label, &scope);
        }
        if ((statement->kind == STATEMENT_BREAK || statement->kind == STATEMENT_CONTINUE) &&
            !verifier->loops)
            verifier->fault = "a jump is outside any loop";
        verify_block(verifier, statement->body,
                     statement->kind == STATEMENT_FOR ? statement->variable : NULL);
        verify_block(verifier, statement->otherwise, NULL);
    }
    verifier->loops -= counter != NULL;
    for (int i = 0; i < scope.count; i++)
        map_put(verifier->arena, &verifier->visible, scope.items[i], NULL);
}

const char *verify_pass(Arena *arena, const Pass *pass, int buffers) {
    Verifier verifier = {arena, pass, buffers, .fault = NULL};
    verify_block(&verifier, pass->body, NULL);
    return verifier.fault;
}
