#include "analyse/loops.h"

#include "ir/node.h"
#include "support/text.h"

enum { MAX_BOUND_NODES = 64, MAX_LAUNCH_LOOPS = 16, LARGEST_PARAMETER = 1 << 12 };

const Formula *clamped_parameter(Arena *arena, const Variable *parameter) {
    return named_formula(arena, format(arena, "$%sclamped", parameter->label),
                         formula(arena, "min(max(%s, -%d), %d)", parameter->name, LARGEST_PARAMETER,
                                 LARGEST_PARAMETER));
}

static const LaunchLoop *loop_of(const Loops *loops, const Variable *counter) {
    for (int i = 0; i < loops->bounded.count; i++)
        if (equal(loops->bounded.items[i].counter, counter->label)) return &loops->bounded.items[i];
    return NULL;
}

bool is_launch_loop(const Loops *loops, const Variable *counter) { return loop_of(loops, counter); }

typedef struct Search {
    Arena *arena;
    const Loops *loops;
    Variables found;
    int budget;
} Search;

/* `model` stands for the node while its parameters are small, and knows whether it may wrap. */
typedef struct Bounded {
    Interval values;
    Expression *model;
} Bounded;

static bool bound(Search *search, const Expression *node, Bounded *result);

static bool bound_variable(Search *search, const Expression *node, Bounded *result) {
    Arena *arena = search->arena;
    Variable *variable = node->variable;
    const LaunchLoop *loop = loop_of(search->loops, variable);
    Range range = variable->range[ANY_SIZES];
    if (variable->kind == VARIABLE_LET) return bound(search, variable->value, result);
    if (loop) {
        result->values = loop->values;
        range = loop->range;
    } else if (variable->trips) {
        result->values =
            (Interval){wide_formula(arena, range.low), wide_formula(arena, range.high)};
    } else if (is_passed_in(variable) && !variable->counter) {
        result->values.low = result->values.high = clamped_parameter(arena, variable);
        range = (Range){wide_max(range.low, wide(-LARGEST_PARAMETER)),
                        wide_min(range.high, wide(LARGEST_PARAMETER))};
        APPEND_ONCE(arena, search->found, variable);
    } else {
        return false;
    }
    result->model = unknown_node(arena, node->type, range);
    return true;
}

/* Only for operations that rise or fall with each operand. */
static bool combine(Arena *arena, const Expression *node, Interval left, Interval right,
                    Interval *result) {
    const Operation *operation = node->operation;
    const Expression *first = operand(node, 0), *last = operand(node, node->operands.count - 1);
    bool scales = is_constant(last) && integer_value(last) > 0;
    if (operation->code == OP_NEGATE) left.low = left.high = number_formula(arena, 0);
    if (operation->code == OP_NEGATE || operation->code == OP_SUBTRACT)
        right = (Interval){right.high, right.low};
    else if (operation->code == OP_MULTIPLY)
        scales |= is_constant(first) && integer_value(first) > 0;
    if (operation->code == OP_MULTIPLY || operation->code == OP_DIVIDE
            ? !scales
            : !is_one_of(operation->name, "+ - min max"))
        return false;
    const char *pattern =
        format(arena, operation->precedence ? "%%f %s %%f" : "%s(%%f, %%f)", operation->name);
    *result = (Interval){formula(arena, pattern, left.low, right.low),
                         formula(arena, pattern, left.high, right.high)};
    return true;
}

static bool bound(Search *search, const Expression *node, Bounded *result) {
    Arena *arena = search->arena;
    Bounded parts[2] = {0};
    if (--search->budget < 0 || !is_integer(node->type) || node->type.lanes > 1) return false;
    if (node->variable) {
        if (!bound_variable(search, node, result)) return false;
    } else if (is_constant(node)) {
        result->values.low = result->values.high = wide_formula(arena, node->values[0].integer);
        result->model = unknown_node(arena, node->type, node->range[ANY_SIZES]);
    } else {
        int count = node->operands.count;
        if ((node->kind != EXPRESSION_OPERATION && node->kind != EXPRESSION_CONVERT) || count > 2)
            return false;
        for (int i = 0; i < count; i++)
            if (!bound(search, operand(node, i), &parts[i])) return false;
        result->values = parts[0].values;
        if (node->operation &&
            !combine(arena, node, parts[0].values, parts[count - 1].values, &result->values))
            return false;
        result->model = new_node(arena, node->kind, node->type, node->span, count,
                                 (Expression *[]){parts[0].model, parts[1].model});
        result->model->operation = node->operation;
        compute_ranges(result->model);
    }
    return !result->model->overflows && range_fits(result->model->range[ANY_SIZES], SCALAR_I32);
}

static void keep_found(const Search *search, Variables *parameters) {
    for (int i = 0; i < search->found.count; i++)
        APPEND_ONCE(search->arena, *parameters, search->found.items[i]);
}

bool launch_interval(Arena *arena, const Loops *loops, const Expression *node, Interval *values,
                     Variables *parameters) {
    Search search = {arena, loops, .budget = MAX_BOUND_NODES};
    Bounded result;
    if (!loops->bounded.count || !bound(&search, node, &result)) return false;
    keep_found(&search, parameters);
    *values = result.values;
    return true;
}

static bool add_loop(Arena *arena, Loops *loops, const Statement *loop) {
    Search search = {arena, loops, .budget = MAX_BOUND_NODES};
    Bounded first, limit;
    if (loops->bounded.count == MAX_LAUNCH_LOOPS || has_jump(loop->body, STATEMENT_BREAK) ||
        !bound(&search, loop->value, &first) || !bound(&search, loop->limit, &limit))
        return false;
    keep_found(&search, &loops->parameters);
    const char *label = loop->variable->label;
    Range range = {first.model->range[ANY_SIZES].low, limit.model->range[ANY_SIZES].high};
    LaunchLoop bounded = {
        label,
        {named_formula(arena, format(arena, "$%sfirst", label), first.values.low),
         named_formula(arena, format(arena, "$%slast", label),
                       formula(arena, "%f - %d", limit.values.high, !loop->inclusive))},
        {range.low, wide_max(range.low, range.high)}};
    APPEND(arena, loops->bounded, bounded);
    return true;
}

typedef struct Repeats {
    const Formula *exact;
    int64_t typical;
} Repeats;

static Repeats find_loops(Arena *arena, Loops *loops, Block block) {
    enum { TYPICAL_TRIPS = 5, MOST_TYPICAL = 125 };
    Repeats most = {NULL, 1};
    for (int i = 0; i < 2 * block.count; i++) {
        const Statement *statement = block.items[i / 2];
        bool open = i % 2 == 0 && statement->kind == STATEMENT_FOR && !statement->variable->trips,
             bounded = open && add_loop(arena, loops, statement);
        Repeats inner = find_loops(arena, loops, i % 2 ? statement->otherwise : statement->body);
        if (bounded) {
            Interval values = loop_of(loops, statement->variable)->values;
            inner.exact = formula(arena, "min(max(%f - %f + 1, 1) * %f, 1 << 20)", values.high,
                                  values.low, inner.exact ? inner.exact : number_formula(arena, 1));
            if (inner.typical < MOST_TYPICAL) inner.typical *= TYPICAL_TRIPS;
        }
        most.exact = larger(arena, most.exact, inner.exact);
        loops->has_others |= open && !bounded;
        if (most.typical < inner.typical) most.typical = inner.typical;
    }
    return most;
}

static void note_call(Visitor *visitor, Expression *node) {
    *(bool *)visitor->context |= node->function && node->function->measure.has_open_loops;
}

Loops analyse_loops(Arena *arena, Block body) {
    Loops loops = {0};
    Repeats repeats = find_loops(arena, &loops, body);
    loops.repeats = repeats.exact;
    loops.typical = repeats.typical;
    visit_block(&(Visitor){.expression = note_call, .context = &loops.has_others}, body);
    return loops;
}
