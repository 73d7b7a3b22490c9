/* Bounds the integer `var`s of a pass, which the checker takes to span their types, by stepping
 * through its constant loops. A sum of nine bytes then needs no saturation, and a CPU can add it up
 * in 16-bit lanes. */
#include "transform/transform.h"

#include "ir/rewrite.h"

enum { MAX_STEPPED_NODES = 1 << 14 };

typedef struct Bounds {
    Range range[SIZE_CLASSES];
} Bounds;

typedef struct Stepper {
    Arena *arena;
    Map lifetimes; /* a var's label -> the Bounds of all that it has held */
    int64_t budget;
} Stepper;

static void widen(Range *ranges, const Range *other) {
    for (int i = 0; i < SIZE_CLASSES; i++) ranges[i] = range_hull(ranges[i], other[i]);
}

static void copy_ranges(Range *to, const Range *from) {
    for (int i = 0; i < SIZE_CLASSES; i++) to[i] = from[i];
}

/* The element that a read of a constant table takes, if its indices are known. */
static const Expression *known_element(const Expression *read) {
    int64_t position = 0;
    if (read->kind != EXPRESSION_READ || read->array->role != ROLE_CONSTANT) return NULL;
    for (int axis = 0; axis < read->array->rank; axis++) {
        Range index = operand(read, axis)->range[ANY_SIZES];
        int64_t at = wide_to_i64(index.low), extent = integer_value(read->array->extents[axis]);
        if (wide_compare(index.low, index.high) || at < 0 || at >= extent) return NULL;
        position = position * extent + at;
    }
    return read->array->values.items[position];
}

static void update(Expression *node) {
    if (!node) return;
    for (int i = 0; i < node->operands.count; i++) update(operand(node, i));
    compute_ranges(node);
    const Expression *element = known_element(node);
    if (element) copy_ranges(node->range, element->range);
}

/* Updates the statement's own expressions, and the range of a `let`. */
static void update_statement(Visitor *visitor, Statement *statement) {
    (void)visitor;
    if (statement->kind != STATEMENT_FEED) update(statement->target);
    for (int i = 0; statement->kind == STATEMENT_FEED && i < statement->target->operands.count; i++)
        update(operand(statement->target, i));
    update(statement->value);
    update(statement->limit);
    for (int i = 0; statement->kind == STATEMENT_ARRAY && i < statement->array->values.count; i++)
        update(statement->array->values.items[i]);
    if (statement->kind == STATEMENT_DECLARE && statement->variable->kind == VARIABLE_LET)
        copy_ranges(statement->variable->range, statement->value->range);
}

static Variable *assigned_variable(const Statement *statement) {
    return statement->kind == STATEMENT_ASSIGN ? assigned_place(statement)->variable : NULL;
}

/* An assignment only ever widens a range, so it does not matter whether it is reached. */
static void hold(Stepper *stepper, Variable *variable, const Range *ranges) {
    widen(variable->range, ranges);
    Bounds *lifetime = (Bounds *)map_get(&stepper->lifetimes, variable->label);
    if (!lifetime) {
        lifetime = NEW(stepper->arena, Bounds);
        copy_ranges(lifetime->range, variable->range);
        map_put(stepper->arena, &stepper->lifetimes, variable->label, lifetime);
    }
    widen(lifetime->range, variable->range);
}

static void give_up(Visitor *visitor, Statement *statement) {
    Variable *variable = assigned_variable(statement);
    if (!variable) return;
    Range whole = scalar_range(variable->type.scalar);
    hold(visitor->context, variable, (Range[]){whole, whole});
}

static void step_block(Stepper *stepper, Block block);

static void step_loop(Stepper *stepper, const Statement *loop) {
    Variable *counter = loop->variable;
    int64_t work = stepper->budget > 0 && counter->trips
                       ? counter->trips * (measure_block(loop->body).nodes + loop->body.count + 1)
                       : INT64_MAX;
    if (work > stepper->budget) {
        visit_block(&(Visitor){.statement = give_up, .context = stepper}, loop->body);
        step_block(stepper, loop->body);
        return;
    }
    stepper->budget -= work;
    Bounds whole;
    copy_ranges(whole.range, counter->range);
    for (int trip = 0; trip < counter->trips; trip++) {
        Wide value = wide_add(whole.range[ANY_SIZES].low, wide(trip));
        copy_ranges(counter->range, (Range[]){{value, value}, {value, value}});
        step_block(stepper, loop->body);
    }
    copy_ranges(counter->range, whole.range);
}

static void step_block(Stepper *stepper, Block block) {
    for (int i = 0; i < block.count; i++) {
        Statement *statement = block.items[i];
        Variable *variable = assigned_variable(statement);
        update_statement(NULL, statement);
        if (statement->kind == STATEMENT_DECLARE && statement->variable->kind == VARIABLE_VAR) {
            variable = statement->variable;
            copy_ranges(variable->range, statement->value->range);
        }
        if (variable) hold(stepper, variable, statement->value->range);
        if (statement->kind == STATEMENT_FOR) step_loop(stepper, statement);
        else step_block(stepper, statement->body);
        step_block(stepper, statement->otherwise);
    }
}

static void settle_statement(Visitor *visitor, Statement *statement) {
    const Stepper *stepper = visitor->context;
    update_statement(visitor, statement);
    if (statement->kind != STATEMENT_DECLARE || statement->variable->kind != VARIABLE_VAR) return;
    const Bounds *lifetime = map_get(&stepper->lifetimes, statement->variable->label);
    copy_ranges(statement->variable->range, lifetime->range);
}

/* The ranges are worked out in a copy that shares no node or variable with the pass. */
Passes narrow_ranges(Arena *arena, Passes passes) {
    Passes narrowed = {0};
    for (int i = 0; i < passes.count; i++) {
        Block body = rewrite_block(&(Rewriter){arena, .suffix = ""}, passes.items[i]->body);
        Stepper stepper = {.arena = arena, .budget = MAX_STEPPED_NODES};
        step_block(&stepper, body);
        visit_block(&(Visitor){.statement = settle_statement, .context = &stepper}, body);
        APPEND(arena, narrowed, pass_with_body(arena, passes.items[i], body));
    }
    return narrowed;
}
