/* Finds costly values that depend on the column alone, or not on the column at all. A traversal
 * works them out once for many points, and holds them. It also holds the blended rows of a
 * `bilinear` whose position has one such value for each axis. */
#include "plan/planner.h"

enum {
    WORTH_HOLDING = 8, /* of cost: a division */
    MAX_HELD = 16,
    ON_COLUMN = 1,
    ON_ROW = 2,
    ON_POINT = ON_COLUMN | ON_ROW
};

typedef struct Dependence {
    unsigned on;
    int64_t cost; /* of what is not held yet */
} Dependence;

typedef struct Finder {
    Planner *planner;
    bool by_column; /* the traversals keep to their columns for many rows */
    Map lets; /* label -> Dependence */
    LIST(Held) found; /* lets and values, in the body's order */
    int values;
} Finder;

/* Whether it is right only where it was written: a proof may rest on the conditions around it. */
static bool must_stay(const Expression *node, bool guarded) {
    return (guarded && (node->proven || node->kind == EXPRESSION_LANE)) ||
           (node->array && node->array->role == ROLE_PRIVATE) ||
           (node->function && node->function->measure.has_open_loops) ||
           (node->stream && (node->stream->stored || node->stream->array->rank));
}

static Dependence own_dependence(const Finder *finder, const Expression *node, bool guarded) {
    const Variable *variable = node->variable;
    const Dependence *known = variable ? map_get(&finder->lets, variable->label) : NULL;
    if (known) return *known;
    if (variable && variable->kind == VARIABLE_GRID)
        return (Dependence){variable->axis == finder->planner->pass->rank - 1 ? ON_COLUMN : ON_ROW,
                            0};
    bool varies = variable ? !is_passed_in(variable) : must_stay(node, guarded);
    return (Dependence){varies ? ON_POINT : 0, own_cost(node)};
}

static bool offer(Finder *finder, const Expression *node, Dependence dependence) {
    if (dependence.on == ON_POINT || dependence.cost < WORTH_HOLDING ||
        finder->values >= MAX_HELD || (dependence.on == ON_COLUMN && !finder->by_column))
        return false;
    Arena *arena = finder->planner->arena;
    APPEND(arena, finder->found,
           ((Held){.node = node,
                   .label = format(arena, "held%d", ++finder->values),
                   .by_column = dependence.on == ON_COLUMN}));
    return true;
}

static void add_resampler(Finder *finder, const Expression *node) {
    Arena *arena = finder->planner->arena;
    const char *label = format(arena, "%slines%d_", node->array->label, ++finder->values);
    for (int by_column = 1; by_column >= 0; by_column--)
        APPEND(arena, finder->found,
               ((Held){operand(node, by_column), NULL, node, label, by_column}));
}

/* Holds the largest parts that can be, unless the whole node can. */
static Dependence examine(Finder *finder, const Expression *node, bool guarded) {
    Dependence whole = own_dependence(finder, node, guarded);
    bool guards =
        node->kind == EXPRESSION_SELECT || is_operation(node, OP_AND) || is_operation(node, OP_OR);
    bool resamples = node->kind == EXPRESSION_BILINEAR && !whole.on && finder->by_column &&
                     finder->values < MAX_HELD;
    Dependence *parts = NEW_ARRAY(finder->planner->arena, Dependence, node->operands.count);
    for (int i = 0; i < node->operands.count; i++) {
        parts[i] = examine(finder, operand(node, i), guarded || (guards && i > 0));
        whole.on |= parts[i].on;
        whole.cost += parts[i].cost;
    }
    int last = node->operands.count - 1;
    finder->planner->crosses |= node->kind == EXPRESSION_READ && node->array->role <= ROLE_TEMP &&
                                last > 0 && parts[last - 1].on == ON_COLUMN &&
                                parts[last].on == ON_ROW;
    /* Panels would load it again for every row. */
    if (node->kind == EXPRESSION_READ && whole.on == ON_COLUMN &&
        has_sink(finder->planner->plan, PANEL_SINKS & ~(1U << SINK_ROWS)))
        whole.cost += WORTH_HOLDING;
    if (resamples && parts[0].on == ON_ROW && parts[1].on == ON_COLUMN) add_resampler(finder, node);
    else
        for (int i = 0; whole.on == ON_POINT && i < node->operands.count; i++)
            offer(finder, operand(node, i), parts[i]);
    return whole;
}

static void examine_statement(Finder *finder, const Statement *statement, bool guarded) {
    Arena *arena = finder->planner->arena;
    Expressions indices =
        statement->kind == STATEMENT_FEED ? statement->target->operands : (Expressions){0};
    for (int i = 0; i < indices.count; i++)
        offer(finder, indices.items[i], examine(finder, indices.items[i], guarded));
    if (!statement->value) return;
    Dependence *value = NEW(arena, Dependence);
    *value = examine(finder, statement->value, guarded);
    if (offer(finder, statement->value, *value)) value->cost = 0;
    if (statement->kind != STATEMENT_DECLARE || statement->variable->kind == VARIABLE_VAR ||
        value->on == ON_POINT)
        return;
    if (value->cost > WORTH_HOLDING)
        value->cost = WORTH_HOLDING; /* lest a chain of lets overflow */
    map_put(arena, &finder->lets, statement->variable->label, value);
    APPEND(arena, finder->found, ((Held){.node = statement->value, .let = statement}));
}

static void examine_block(Finder *finder, Block block, bool guarded) {
    for (int i = 0; i < block.count; i++) {
        examine_statement(finder, block.items[i], guarded);
        examine_block(finder, block.items[i]->body, true);
        examine_block(finder, block.items[i]->otherwise, true);
    }
}

typedef struct Needs {
    Planner *planner;
    Arena *arena;
    Map lets;
    Hold *hold;
} Needs;

static void note_need(Visitor *visitor, Expression *node) {
    Needs *needs = visitor->context;
    if (node->variable) map_claim(needs->arena, &needs->lets, node->variable->label);
    if (node->array) APPEND(needs->arena, needs->planner->held_reads, node);
    if (node->stream) needs->hold->reads[node->stream->index] = true;
}

/* The values for one hook, and the lets that they need. */
static void fill_hold(const Finder *finder, Hold *hold, bool by_column) {
    Needs needs = {.planner = finder->planner, .arena = finder->planner->arena, .hold = hold};
    bool *wanted = NEW_ARRAY(needs.arena, bool, finder->found.count);
    for (int i = finder->found.count - 1; i >= 0; i--) {
        const Held *held = &finder->found.items[i];
        wanted[i] = held->let ? map_get(&needs.lets, held->let->variable->label) != NULL
                              : held->by_column == by_column;
        if (wanted[i])
            visit_expression(&(Visitor){.expression = note_need, .context = &needs},
                             (Expression *)held->node);
    }
    for (int i = 0; i < finder->found.count; i++)
        if (wanted[i]) APPEND(needs.arena, hold->values, finder->found.items[i]);
}

static void find_phase_holds(Planner *planner, Phase *phase) {
    PassPlan *plan = planner->plan;
    Finder finder = {planner,
                     .by_column = planner->pass->rank > 1 && !has_sink(plan, ORDERED_SINKS) &&
                                  !is_chain(plan),
                     .values = plan->held.count};
    examine_block(&finder, phase->pass->body, false);
    fill_hold(&finder, &phase->column_hold, true);
    fill_hold(&finder, &phase->row_hold, false);
    plan->holds_columns |= phase->column_hold.values.count > 0;
    plan->holds_rows |= phase->row_hold.values.count > 0;
    for (int i = 0; i < finder.found.count; i++) {
        Held held = finder.found.items[i];
        if (held.let || (held.bilinear && !held.by_column)) continue;
        APPEND(planner->arena, plan->held, held);
        planner->held_bytes += held.bilinear ? 2 * type_size(held.bilinear->type) + 12
                                             : held.by_column * type_size(held.node->type);
    }
}

void find_holds(Planner *planner) {
    PassPlan *plan = planner->plan;
    for (int i = 0; i < plan->phase_count && planner->pass->rank; i++)
        if (plan->phases[i].pass->rank == planner->pass->rank)
            find_phase_holds(planner, &plan->phases[i]);
}
