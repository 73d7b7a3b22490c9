/* Finds steady loops: those whose range depends only on the launch's integers, as a blur's depends
 * on its radius. While those integers are small, a launch builds a variant in which they are
 * constants (FIXED), so the loops unroll as if the spec had spelt them out. */
#include "plan/planner.h"

enum {
    MAX_STEADY_NODES = 64,
    MAX_STEADY_LOOPS = 16,
    NEAR_VALUE = 1 << 12, /* up to here, a formula and a kernel work out the same numbers */
    FIXED_VALUE = 64, /* each value costs a build */
    FIXED_POINTS = 1 << 12, /* fewer are not worth one */
};

static const char *near_name(Planner *planner, const Variable *variable) {
    return own_name(planner, variable->label, "near");
}

static const SteadyLoop *steady_loop(const Planner *planner, const Variable *counter) {
    for (int i = 0; i < planner->plan->loops.count; i++)
        if (planner->plan->loops.items[i].counter == counter) return &planner->plan->loops.items[i];
    return NULL;
}

typedef struct Search {
    Planner *planner;
    Variables found;
    int budget;
} Search;

/* `model` stands for the node while its variables are near, and knows whether it may wrap. */
typedef struct Bounded {
    Reach reach;
    Expression *model;
} Bounded;

static bool bound(Search *search, const Expression *node, Bounded *result);

static bool bound_variable(Search *search, const Expression *node, Bounded *result) {
    Planner *planner = search->planner;
    Variable *variable = node->variable;
    const SteadyLoop *loop = steady_loop(planner, variable);
    Range range = variable->range[ANY_SIZES];
    if (variable->kind == VARIABLE_LET) return bound(search, variable->value, result);
    if (loop) {
        result->reach = loop->reach;
        range = loop->range;
    } else if (variable->trips) {
        result->reach =
            (Reach){integer_text(planner, range.low), integer_text(planner, range.high)};
    } else if (is_passed_in(variable)) {
        result->reach.low = result->reach.high = near_name(planner, variable);
        range =
            (Range){wide_max(range.low, wide(-NEAR_VALUE)), wide_min(range.high, wide(NEAR_VALUE))};
        add_variable(planner->arena, &search->found, variable);
    } else {
        return false;
    }
    result->model = unknown_node(planner->arena, node->type, range);
    return true;
}

/* Only for operations that rise or fall with each operand. */
static bool join_reaches(Arena *arena, const Expression *node, Reach left, Reach right,
                         Reach *result) {
    const Operation *operation = node->operation;
    const Expression *first = operand(node, 0), *last = operand(node, node->operands.count - 1);
    const char *pattern = operation->precedence ? "(%s @ %s)" : "@(%s, %s)";
    bool scales = is_constant(last) && integer_value(last) > 0;
    if (operation->code == OP_NEGATE) left = (Reach){"0", "0"};
    if (operation->code == OP_NEGATE || operation->code == OP_SUBTRACT)
        right = (Reach){right.high, right.low};
    else if (operation->code == OP_MULTIPLY)
        scales |= is_constant(first) && integer_value(first) > 0;
    if (operation->code == OP_MULTIPLY || operation->code == OP_DIVIDE
            ? !scales
            : !is_one_of(operation->name, "+ - min max"))
        return false;
    pattern = replace(arena, pattern, "@", operation->name);
    *result = (Reach){format(arena, pattern, left.low, right.low),
                      format(arena, pattern, left.high, right.high)};
    return true;
}

static bool bound(Search *search, const Expression *node, Bounded *result) {
    Arena *arena = search->planner->arena;
    Bounded parts[2] = {0};
    if (--search->budget < 0 || !is_integer(node->type) || node->type.lanes > 1) return false;
    if (node->variable) {
        if (!bound_variable(search, node, result)) return false;
    } else if (is_constant(node)) {
        result->reach.low = result->reach.high =
            integer_text(search->planner, node->values[0].integer);
        result->model = unknown_node(arena, node->type, node->range[ANY_SIZES]);
    } else {
        int count = node->operands.count;
        if ((node->kind != EXPRESSION_OPERATION && node->kind != EXPRESSION_CONVERT) || count > 2)
            return false;
        for (int i = 0; i < count; i++)
            if (!bound(search, operand(node, i), &parts[i])) return false;
        result->reach = parts[0].reach;
        if (node->operation &&
            !join_reaches(arena, node, parts[0].reach, parts[count - 1].reach, &result->reach))
            return false;
        result->model = new_node(arena, node->kind, node->type, node->span, count,
                                 (Expression *[]){parts[0].model, parts[1].model});
        result->model->operation = node->operation;
        compute_ranges(result->model);
    }
    return !result->model->overflows && range_fits(result->model->range[ANY_SIZES], SCALAR_I32);
}

static void keep_found(const Search *search) {
    for (int i = 0; i < search->found.count; i++)
        add_variable(search->planner->arena, &search->planner->plan->fixed, search->found.items[i]);
}

bool steady_reach(Planner *planner, const Expression *node, bool keep, Reach *reach) {
    Search search = {planner, .budget = MAX_STEADY_NODES};
    Bounded result;
    if (!planner->plan->loops.count || !bound(&search, node, &result)) return false;
    if (keep) keep_found(&search);
    *reach = result.reach;
    return true;
}

static bool breaks(Block block) {
    for (int i = 0; i < block.count; i++) {
        const Statement *statement = block.items[i];
        if (statement->kind == STATEMENT_BREAK ||
            (statement->kind == STATEMENT_IF &&
             (breaks(statement->body) || breaks(statement->otherwise))))
            return true;
    }
    return false;
}

static bool add_loop(Planner *planner, const Statement *loop) {
    Search search = {planner, .budget = MAX_STEADY_NODES};
    Bounded first, limit;
    PassPlan *plan = planner->plan;
    if (plan->loops.count == MAX_STEADY_LOOPS || breaks(loop->body) ||
        !bound(&search, loop->value, &first) || !bound(&search, loop->limit, &limit))
        return false;
    keep_found(&search);
    const char *label = loop->variable->label;
    Range range = {first.model->range[ANY_SIZES].low, limit.model->range[ANY_SIZES].high};
    SteadyLoop steady = {
        loop->variable,
        {own_name(planner, label, "first"), own_name(planner, label, "last")},
        {first.reach.low, format(planner->arena, "%s - %d", limit.reach.high, !loop->inclusive)},
        {range.low, wide_max(range.low, range.high)}};
    APPEND(planner->arena, plan->loops, steady);
    return true;
}

/* How often steady loops repeat the block's most repeated statement. */
typedef struct Repeats {
    const char *formula;
    int64_t typical;
    bool open; /* some loop is neither constant nor steady */
} Repeats;

static Repeats find_loops(Planner *planner, Block block) {
    enum { TYPICAL_TRIPS = 5, MOST_TYPICAL = 125 };
    Arena *arena = planner->arena;
    Repeats most = {NULL, 1, false};
    for (int i = 0; i < 2 * block.count; i++) {
        const Statement *statement = block.items[i / 2];
        bool loops = i % 2 == 0 && statement->kind == STATEMENT_FOR && !statement->variable->trips,
             steady = loops && add_loop(planner, statement);
        Repeats inner = find_loops(planner, i % 2 ? statement->otherwise : statement->body);
        if (steady) {
            Reach reach = steady_loop(planner, statement->variable)->reach;
            inner.formula = format(arena, "min(max(%s - %s + 1, 1) * %s, 1 << 20)", reach.high,
                                   reach.low, inner.formula ? inner.formula : "1");
            if (inner.typical < MOST_TYPICAL) inner.typical *= TYPICAL_TRIPS;
        }
        most.formula = larger(planner, most.formula, inner.formula);
        most.open |= inner.open || (loops && !steady);
        if (most.typical < inner.typical) most.typical = inner.typical;
    }
    return most;
}

static void note_call(Visitor *visitor, Expression *node) {
    *(bool *)visitor->context |= node->function && node->function->measure.has_open_loops;
}

void find_steady_loops(Planner *planner) {
    Measure *measure = &planner->measure;
    Repeats repeats = find_loops(planner, planner->pass->body);
    visit_block(&(Visitor){.expression = note_call, .context = &repeats.open}, planner->pass->body);
    if (!repeats.formula || repeats.open || !planner->pass->rank ||
        !is_unrolled((Measure){.cost = measure->cost * repeats.typical}))
        return;
    planner->work = format(planner->arena, "%lld * %s", (long long)measure->cost, repeats.formula);
    planner->plan->fixes = true;
    measure->cost *= repeats.typical;
    measure->has_open_loops = false;
}

void name_steady_values(Planner *planner) {
    Arena *arena = planner->arena;
    Strings near = {0};
    if (!planner->plan->loops.count) return;
    for (int i = 0; i < planner->plan->fixed.count; i++) {
        const Variable *variable = planner->plan->fixed.items[i];
        const char *name = let(planner, near_name(planner, variable), "min(max(%s, -%d), %d)",
                               variable->name, NEAR_VALUE, NEAR_VALUE);
        APPEND(arena, near, format(arena, "%s == %s", name, variable->name));
    }
    let(planner, "$near", "%s", all_of(planner, near));
    for (int i = 0; i < planner->plan->loops.count; i++) {
        const SteadyLoop *loop = &planner->plan->loops.items[i];
        let(planner, loop->reach.low, "%s", loop->formulas.low);
        let(planner, loop->reach.high, "%s", loop->formulas.high);
    }
}

/* Such a result would change in its last bits when a launch's values earn their variant. */
static bool rounds_by_layout(const PassPlan *plan) {
    for (int i = 0; i < plan->sinks.count; i++) {
        const Array *array = plan->sinks.items[i]->array;
        if ((array->reducer == REDUCER_FOLD || array->reducer == REDUCER_SCAN) &&
            is_float(array->element) && array->combine != OP_MIN && array->combine != OP_MAX)
            return true;
    }
    return false;
}

void define_fixed(Planner *planner, Strings conditions) {
    Arena *arena = planner->arena;
    if (!rounds_by_layout(planner->plan)) APPEND(arena, conditions, "$specialize");
    for (int i = 0; i < planner->plan->fixed.count; i++)
        APPEND(arena, conditions,
               format(arena, "abs(%s) <= %d", near_name(planner, planner->plan->fixed.items[i]),
                      FIXED_VALUE));
    let(planner, "$work", "%s", planner->work);
    add_step(planner, KSPEC_DEFINE, "$FIXED", "$points >= %d && $work <= %d && %s", FIXED_POINTS,
             UNROLLED_COST, all_of(planner, conditions));
    for (int i = 0; i < planner->plan->fixed.count; i++)
        add_step(planner, KSPEC_DEFINE,
                 own_name(planner, planner->plan->fixed.items[i]->label, "fixed"), "$FIXED * %s",
                 near_name(planner, planner->plan->fixed.items[i]));
}

const char *when_fixed(Planner *planner, const char *fixed, const char *otherwise) {
    return !planner->plan->fixes || equal(fixed, otherwise)
               ? fixed
               : format(planner->arena, "($FIXED ? %s : %s)", fixed, otherwise);
}

const char *affordable(Planner *planner, int runs, int cost) {
    if (!planner->plan->fixes || runs == 1) return number(planner, runs);
    return when_fixed(
        planner, format(planner->arena, "min(%d, power(max(%d / ($work * $RUN), 1)))", runs, cost),
        "1");
}
