#include "transform/tabulate.h"

#include "ir/print.h"
#include "transform/transform.h"
#include "transform/vectors.h"

#include <math.h>

enum {
    MAX_TABLES = 4,
    MAX_ENTRY_NODES = 512,
    MAX_KEY_NODES = 32,
    WORTH_A_TABLE = 40 /* of cost in each lane: any function that takes a series */
};

/* What a value depends on: the launch alone, or a byte too, or else it `varies` more. */
typedef struct Dependence {
    bool varies;
    Expression *key; /* the byte, or a vector of bytes whose lanes do not mix */
    int64_t cost; /* of what depends on that */
    int nodes; /* with the lets written out */
} Dependence;

typedef struct Tabulator {
    Arena *arena;
    const Pass *pass;
    int first_buffer;
    Map known; /* a node's address -> its Dependence */
    Map lets; /* a label -> its declaration */
    Map tables; /* an entry's text -> its number, from 1 */
    Tabulation result;
    Variable *byte;
} Tabulator;

/* Whether it is short, and has the same value wherever it is in scope if `lasting`. */
static bool is_plain_key(const Expression *node, bool lasting, int *budget) {
    if (--*budget < 0 ||
        (lasting && ((node->variable && node->variable->kind == VARIABLE_VAR) ||
                     (node->stream && node->stream->stored) || is_mutable_element(node))))
        return false;
    for (int i = 0; i < node->operands.count; i++)
        if (!is_plain_key(operand(node, i), lasting, budget)) return false;
    return true;
}

static void note_series(Visitor *visitor, Expression *node) {
    *(bool *)visitor->context |= node->operation && node->operation->skeleton;
    if (node->function) visit_block(visitor, node->function->body);
}

static int64_t lane_cost(Expression *node) {
    bool has_series = false;
    note_series(&(Visitor){.expression = note_series, .context = &has_series}, node);
    if (has_series) return WORTH_A_TABLE;
    return node->operation && node->operation->code == OP_FUNCTION
               ? 1
               : own_cost(node) / node->type.lanes;
}

/* Whether each lane comes from the same lane of the operands, safely whatever they hold. */
static bool is_lanewise(const Expression *node) {
    switch (node->kind) {
    case EXPRESSION_CONSTANT:
        for (int lane = 1; lane < node->type.lanes; lane++)
            if (wide_compare(node->values[lane].integer, node->values[0].integer) ||
                node->values[lane].real != node->values[0].real ||
                !signbit(node->values[lane].real) != !signbit(node->values[0].real))
                return false;
        return true;
    case EXPRESSION_VARIABLE: return is_passed_in(node->variable) && node->type.lanes == 1;
    case EXPRESSION_STREAM:
        return !node->stream->array->rank && !node->stream->stored && node->type.lanes == 1;
    case EXPRESSION_READ: return !node->array->rank && node->type.lanes == 1;
    case EXPRESSION_VECTOR: return node->operands.count == 1;
    case EXPRESSION_CALL:
        for (int i = 0; i < node->operands.count; i++)
            if (operand(node, i)->type.lanes > 1) return false;
        return node->type.lanes == 1 && !node->function->measure.has_open_loops;
    case EXPRESSION_OPERATION:
    case EXPRESSION_CONVERT:
    case EXPRESSION_REINTERPRET:
    case EXPRESSION_SELECT: return true;
    default: return false;
    }
}

static Dependence examine(Tabulator *tabulator, Expression *node);

static Dependence join_parts(Tabulator *tabulator, Expression *node) {
    Arena *arena = tabulator->arena;
    const Statement *let = node->variable ? map_get(&tabulator->lets, node->variable->label) : NULL;
    Dependence whole = {!let && !is_lanewise(node), .nodes = 1};
    if (let) {
        whole = examine(tabulator, let->value);
        whole.varies |= whole.key && !is_plain_key(whole.key, true, &(int){MAX_KEY_NODES});
        return whole;
    }
    bool guards = guards_operands(node);
    for (int i = 0; i < node->operands.count && !whole.varies; i++) {
        Dependence part = examine(tabulator, operand(node, i));
        /* A lookup always works out its key, which may be safe only under the condition. */
        if (part.key && !whole.key) whole.varies |= guards && i > 0 && part.key->operands.count;
        else if (part.key)
            whole.varies |=
                !equal(expression_text(arena, part.key), expression_text(arena, whole.key));
        if (part.key) whole.key = part.key;
        whole.cost += part.cost;
        whole.nodes += part.nodes;
        whole.varies |= part.varies || whole.nodes > MAX_ENTRY_NODES;
    }
    if (whole.key && !whole.varies) whole.cost += lane_cost(node);
    return whole;
}

static Dependence examine(Tabulator *tabulator, Expression *node) {
    const char *address = format(tabulator->arena, "%p", (void *)node);
    Dependence *found = map_get(&tabulator->known, address);
    if (found) return *found;
    found = NEW(tabulator->arena, Dependence);
    *found = join_parts(tabulator, node);
    if (found->varies && node->type.scalar == SCALAR_U8 &&
        is_plain_key(node, false, &(int){MAX_KEY_NODES}))
        *found = (Dependence){false, node, 0, 1};
    map_put(tabulator->arena, &tabulator->known, address, found);
    return *found;
}

/* One lane of the value, for any byte. So its ranges are worked out anew. */
static Expression *entry_of(Rewriter *rewriter, Expression *node) {
    Tabulator *tabulator = rewriter->context;
    Arena *arena = rewriter->arena;
    if (examine(tabulator, node).key == node)
        return variable_node(arena, tabulator->byte, node->span);
    const Statement *let = node->variable ? map_get(&tabulator->lets, node->variable->label) : NULL;
    if (let) return entry_of(rewriter, let->value);
    if (node->stream) return stream_as_read(arena, tabulator->pass, node);
    if (node->kind == EXPRESSION_VECTOR) return entry_of(rewriter, operand(node, 0));
    node = copy_node(arena, rewrite_parts(rewriter, node));
    node->type.lanes = 1;
    return finish_node(arena, node);
}

static Expression *lookup_node(Arena *arena, const Expression *value, int buffer, Expression *key,
                               int lane) {
    if (key->type.lanes > 1) key = fixed_lane(arena, key, lane);
    Expression *node =
        new_node(arena, EXPRESSION_BUFFER, scalar_type(value->type.scalar), value->span, 1, &key);
    node->buffer = buffer;
    node->proven = true; /* as its key may be, so it stays under its conditions */
    for (int i = 0; i < SIZE_CLASSES; i++) node->range[i] = value->range[i];
    return node;
}

static bool is_tabulated(Tabulator *tabulator, Expression *node) {
    Dependence value = examine(tabulator, node);
    return !value.varies && value.key && value.cost >= WORTH_A_TABLE && !is_bool(node->type) &&
           value.key->type.lanes == node->type.lanes;
}

static Expression *look_up(Rewriter *rewriter, Expression *node) {
    Tabulator *tabulator = rewriter->context;
    Arena *arena = rewriter->arena;
    Dependence value = examine(tabulator, node);
    if (!is_tabulated(tabulator, node)) return rewrite_parts(rewriter, node);
    Expression *entry = entry_of(&(Rewriter){arena, entry_of, .context = tabulator}, node);
    int *number = map_counter(arena, &tabulator->tables, expression_text(arena, entry));
    if (!*number && tabulator->result.entries.count == MAX_TABLES) return node;
    if (!*number) {
        APPEND(arena, tabulator->result.entries, entry);
        *number = tabulator->result.entries.count;
    }
    Expression *lanes[MAX_LANES] = {0};
    for (int lane = 0; lane < node->type.lanes; lane++)
        lanes[lane] =
            lookup_node(arena, node, tabulator->first_buffer + *number - 1, value.key, lane);
    return node->type.lanes == 1
               ? lanes[0]
               : finish_node(arena, new_node(arena, EXPRESSION_VECTOR, node->type, node->span,
                                             node->type.lanes, lanes));
}

/* Lets are examined in their order, so that a long chain of them takes no deep recursion. */
static void note_let(Visitor *visitor, Statement *statement) {
    Tabulator *tabulator = visitor->context;
    if (statement->kind != STATEMENT_DECLARE || statement->variable->kind == VARIABLE_VAR) return;
    examine(tabulator, statement->value);
    map_put(tabulator->arena, &tabulator->lets, statement->variable->label, statement);
}

static void note_byte(Visitor *visitor, Expression *node) {
    *(bool *)visitor->context |= node->type.scalar == SCALAR_U8;
}

/* Its uses take such a let in, with whatever more they do to it. */
static void keep_lets(Rewriter *rewriter, const Statement *statement, Block *result) {
    Tabulator *tabulator = rewriter->context;
    Statement *copy = (Statement *)statement;
    if (statement->kind != STATEMENT_DECLARE || statement->variable->kind == VARIABLE_VAR ||
        !is_tabulated(tabulator, variable_node(rewriter->arena, statement->variable, (Span){0})))
        copy = copy_statement(rewriter, statement);
    APPEND(rewriter->arena, *result, copy);
}

Tabulation tabulate(Arena *arena, const Pass *pass, int first_buffer) {
    Range bytes = scalar_range(SCALAR_U8);
    Variable *byte = NEW(arena, Variable);
    *byte = (Variable){VARIABLE_ARGUMENT, BYTE_LABEL, BYTE_LABEL, scalar_type(SCALAR_U8),
                       .range = {bytes, bytes}};
    Tabulator tabulator = {arena, pass, first_buffer, .byte = byte};
    bool has_bytes = false;
    visit_block(&(Visitor){.expression = note_byte, .context = &has_bytes}, pass->body);
    if (!has_bytes) return tabulator.result;
    visit_block(&(Visitor){.statement = note_let, .context = &tabulator}, pass->body);
    Block body =
        rewrite_block(&(Rewriter){arena, look_up, keep_lets, .context = &tabulator}, pass->body);
    tabulator.result.body = remove_dead_code(arena, pass_with_body(arena, pass, body))->body;
    return tabulator.result;
}
