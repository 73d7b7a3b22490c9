#include "transform/hoist.h"

#include "ir/rewrite.h"
#include "transform/transform.h"

enum {
    WORTH_HOISTING = 8, /* of cost: a division */
    ON_COLUMN = 1,
    ON_ROW = 2,
    ON_POINT = ON_COLUMN | ON_ROW
};

typedef struct Dependence {
    unsigned on;
    int64_t cost; /* of what is not hoisted yet */
} Dependence;

/* A `let` that hoisted values may need, or the number of a value. */
typedef struct Found {
    const Statement *let;
    int value;
} Found;

typedef struct Finder {
    Arena *arena;
    const Pass *pass;
    HoistOptions options;
    Map lets; /* label -> Dependence */
    LIST(Found) found; /* in the body's order */
    Hoisting result;
} Finder;

/* Whether it is right only where it was written: a proof may rest on the conditions around it. */
static bool must_stay(const Expression *node, bool guarded) {
    return (guarded && (node->proven || node->kind == EXPRESSION_LANE)) ||
           node->kind == EXPRESSION_BUFFER || is_mutable_element(node) ||
           (node->function && node->function->measure.has_open_loops) ||
           (node->stream && (node->stream->stored || node->stream->array->rank));
}

static Dependence own_dependence(const Finder *finder, const Expression *node, bool guarded) {
    const Variable *variable = node->variable;
    const Dependence *known = variable ? map_get(&finder->lets, variable->label) : NULL;
    if (known) return *known;
    if (variable && variable->kind == VARIABLE_GRID)
        return (Dependence){variable->axis == finder->pass->rank - 1 ? ON_COLUMN : ON_ROW, 0};
    bool varies = variable ? !is_passed_in(variable) : must_stay(node, guarded);
    return (Dependence){varies ? ON_POINT : 0, own_cost(node)};
}

static bool has_room(const Finder *finder) {
    return finder->result.values.count < finder->options.room;
}

static void add_value(Finder *finder, Hoisted value) {
    APPEND(finder->arena, finder->found, ((Found){NULL, finder->result.values.count}));
    APPEND(finder->arena, finder->result.values, value);
}

static bool offer(Finder *finder, const Expression *node, Dependence dependence) {
    if (dependence.on == ON_POINT || dependence.cost < WORTH_HOISTING || !has_room(finder) ||
        (dependence.on == ON_COLUMN && !finder->options.by_column))
        return false;
    add_value(finder, (Hoisted){node, dependence.on == ON_COLUMN, false});
    return true;
}

/* Hoists the largest parts that can be, unless the whole node can. */
static Dependence examine(Finder *finder, const Expression *node, bool guarded) {
    Dependence whole = own_dependence(finder, node, guarded);
    bool guards = guards_operands(node);
    bool resamples = node->kind == EXPRESSION_BILINEAR && !whole.on && finder->options.by_column;
    Dependence *parts = NEW_ARRAY(finder->arena, Dependence, node->operands.count);
    for (int i = 0; i < node->operands.count; i++) {
        parts[i] = examine(finder, operand(node, i), guarded || (guards && i > 0));
        whole.on |= parts[i].on;
        whole.cost += parts[i].cost;
    }
    if (node->kind == EXPRESSION_READ && whole.on == ON_COLUMN && finder->options.column_reads)
        whole.cost += WORTH_HOISTING;
    if (resamples && has_room(finder) && parts[0].on == ON_ROW && parts[1].on == ON_COLUMN)
        add_value(finder, (Hoisted){node, true, true});
    else
        for (int i = 0; whole.on == ON_POINT && i < node->operands.count; i++)
            offer(finder, operand(node, i), parts[i]);
    return whole;
}

static void examine_statement(Finder *finder, const Statement *statement, bool guarded) {
    Expressions indices =
        statement->kind == STATEMENT_FEED ? statement->target->operands : (Expressions){0};
    for (int i = 0; i < indices.count; i++)
        offer(finder, indices.items[i], examine(finder, indices.items[i], guarded));
    if (statement->kind == STATEMENT_FEED && statement->key)
        offer(finder, statement->key, examine(finder, statement->key, guarded));
    if (!statement->value) return;
    Dependence *value = NEW(finder->arena, Dependence);
    *value = examine(finder, statement->value, guarded);
    if (offer(finder, statement->value, *value)) value->cost = 0;
    if (statement->kind != STATEMENT_DECLARE || statement->variable->kind == VARIABLE_VAR ||
        value->on == ON_POINT)
        return;
    if (value->cost > WORTH_HOISTING)
        value->cost = WORTH_HOISTING; /* lest a chain of lets overflow */
    map_put(finder->arena, &finder->lets, statement->variable->label, value);
    APPEND(finder->arena, finder->found, ((Found){statement, 0}));
}

static void examine_block(Finder *finder, Block block, bool guarded) {
    for (int i = 0; i < block.count; i++) {
        examine_statement(finder, block.items[i], guarded);
        examine_block(finder, block.items[i]->body, true);
        examine_block(finder, block.items[i]->otherwise, true);
    }
}

/* Replaces the values that are `ready`, a set of their numbers, by their buffers. */
typedef struct Replacer {
    const Finder *finder;
    unsigned ready;
} Replacer;

static Expression *buffer_node(const Finder *finder, int number, const Expression *like) {
    Expression *node = new_node(finder->arena, EXPRESSION_BUFFER, like->type, like->span, 0, NULL);
    node->buffer = finder->options.first_buffer + number;
    for (int i = 0; i < SIZE_CLASSES; i++) node->range[i] = like->range[i];
    return node;
}

static Expression *replace_value(Rewriter *rewriter, Expression *node) {
    const Replacer *replacer = rewriter->context;
    const Finder *finder = replacer->finder;
    for (int i = 0; i < finder->result.values.count; i++)
        if (replacer->ready >> i & 1 && finder->result.values.items[i].value == node)
            return buffer_node(finder, i, node);
    return rewrite_parts(rewriter, node);
}

/* The values for each column, or else those for each row, and the lets that they need. */
static const Pass *outer_pass(const Finder *finder, bool by_column) {
    Arena *arena = finder->arena;
    Replacer replacer = {finder, 0};
    Rewriter rewriter = {arena, replace_value, .context = &replacer, .suffix = ""};
    Block body = {0};
    for (int i = 0; i < finder->found.count; i++) {
        Found found = finder->found.items[i];
        Hoisted hoisted = finder->result.values.items[found.value];
        Statement *statement = found.let ? copy_statement(&rewriter, found.let) : NULL;
        if (!found.let && (hoisted.resamples || hoisted.by_column == by_column)) {
            Expression *value =
                hoisted.resamples ? operand(hoisted.value, by_column) : (Expression *)hoisted.value;
            statement = assignment_of(arena, buffer_node(finder, found.value, value),
                                      rewrite_expression(&rewriter, value));
            replacer.ready |= 1U << found.value;
        }
        if (statement) APPEND(arena, body, statement);
    }
    Pass *pass = pass_with_body(arena, finder->pass, body);
    pass->streams = (Streams){0};
    for (int i = 0; i < finder->pass->streams.count; i++)
        if (!finder->pass->streams.items[i]->stored)
            APPEND(arena, pass->streams, finder->pass->streams.items[i]);
    return replacer.ready ? remove_dead_code(arena, pass) : NULL;
}

Hoisting hoist(Arena *arena, const Pass *pass, HoistOptions options) {
    Finder finder = {arena, pass, options, .result.point = pass};
    examine_block(&finder, pass->body, false);
    if (!finder.result.values.count) return finder.result;
    Rewriter rewriter = {arena, replace_value, .context = &(Replacer){&finder, ~0U}, .suffix = ""};
    finder.result.point =
        remove_dead_code(arena, pass_with_body(arena, pass, rewrite_block(&rewriter, pass->body)));
    finder.result.column = outer_pass(&finder, true);
    finder.result.row = outer_pass(&finder, false);
    return finder.result;
}
