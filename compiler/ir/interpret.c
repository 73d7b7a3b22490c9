#include "ir/interpret.h"

#include "ir/node.h"

/* A variable, or the elements of a private array. */
typedef struct Cell {
    const void *owner;
    Lanes *elements;
} Cell;

/* Functions cannot recurse, so each variable needs only one cell. */
typedef struct Machine {
    Arena arena;
    LIST(Cell) cells;
    int64_t steps;
    bool stuck;
    Lanes returned;
} Machine;

static Lanes *cell_of(Machine *machine, const void *owner, int64_t count) {
    for (int i = 0; i < machine->cells.count; i++)
        if (machine->cells.items[i].owner == owner) return machine->cells.items[i].elements;
    Lanes *elements = NEW_ARRAY(&machine->arena, Lanes, count);
    machine->steps -= machine->cells.count;
    APPEND(&machine->arena, machine->cells, ((Cell){owner, elements}));
    return elements;
}

static Lanes evaluate(Machine *machine, const Expression *node);
static StatementKind execute(Machine *machine, Block block);

static int64_t evaluate_integer(Machine *machine, const Expression *node) {
    return wide_to_i64(evaluate(machine, node).values[0].integer);
}

static int64_t evaluate_index(Machine *machine, const Expression *node, int64_t extent) {
    int64_t index = evaluate_integer(machine, node);
    machine->stuck |= index < 0 || index >= extent;
    return machine->stuck ? 0 : index;
}

static Lanes *place_of(Machine *machine, const Expression *node) {
    if (node->variable) return cell_of(machine, node->variable, 1);
    int64_t position = 0;
    for (int axis = 0; axis < node->array->rank; axis++) {
        int64_t extent = integer_value(node->array->extents[axis]);
        position = position * extent + evaluate_index(machine, operand(node, axis), extent);
    }
    return cell_of(machine, node->array, element_count(node->array)) + position;
}

static Lanes call(Machine *machine, const Function *function, const Lanes *arguments) {
    for (int i = 0; i < function->parameters.count; i++)
        *cell_of(machine, function->parameters.items[i], 1) = arguments[i];
    execute(machine, function->body);
    return machine->returned;
}

static Lanes evaluate_call(Machine *machine, const Expression *node) {
    Lanes *arguments = NEW_ARRAY(&machine->arena, Lanes, node->operands.count + 1);
    for (int i = 0; i < node->operands.count; i++)
        arguments[i] = evaluate(machine, operand(node, i));
    return call(machine, node->function, arguments);
}

/* Folds a copy of the node, whose operands are their values. */
static Lanes evaluate_by_folding(Machine *machine, const Expression *node) {
    Lanes *values = NEW_ARRAY(&machine->arena, Lanes, node->operands.count + 1), result = {0};
    Expression *copy = new_node(&machine->arena, node->kind, node->type, node->span, 0, NULL);
    *copy = *node;
    copy->operands = (Expressions){0};
    for (int i = 0; i < node->operands.count; i++) {
        Expression *value = new_node(&machine->arena, EXPRESSION_CONSTANT, operand(node, i)->type,
                                     node->span, 0, NULL);
        values[i] = evaluate(machine, operand(node, i));
        value->values = values[i].values;
        APPEND(&machine->arena, copy->operands, value);
    }
    machine->stuck = machine->stuck || !fold(copy, result.values);
    return result;
}

/* The operand that gives the value of a node which skips the other, or -1. */
static int deciding_operand(Machine *machine, const Expression *node, Lanes *first) {
    bool selects = node->kind == EXPRESSION_SELECT;
    if (!guards_operands(node) || operand(node, 0)->type.lanes > 1) return -1;
    *first = evaluate(machine, operand(node, 0));
    bool holds = wide_sign(first->values[0].integer);
    return selects ? 2 - holds : holds == is_operation(node, OP_AND);
}

static Lanes evaluate(Machine *machine, const Expression *node) {
    Lanes result = {0};
    machine->stuck |= --machine->steps < 0;
    if (machine->stuck) return result;
    for (int lane = 0; is_constant(node) && lane < node->type.lanes; lane++)
        result.values[lane] = node->values[lane];
    if (is_constant(node)) return result;
    if (node->variable || (node->kind == EXPRESSION_READ && node->array->role == ROLE_PRIVATE))
        return *place_of(machine, node);
    if (node->function) return evaluate_call(machine, node);
    if (node->kind == EXPRESSION_LANE) {
        result = evaluate(machine, operand(node, 0));
        return (Lanes){{result.values[evaluate_index(machine, operand(node, 1), MAX_LANES)]}};
    }
    int deciding = deciding_operand(machine, node, &result);
    if (deciding < 0) return evaluate_by_folding(machine, node);
    return deciding ? evaluate(machine, operand(node, deciding)) : result;
}

static void assign(Machine *machine, const Expression *target, Lanes value) {
    if (target->kind == EXPRESSION_SWIZZLE) {
        Lanes *place = place_of(machine, operand(target, 0));
        for (int i = 0; i < target->type.lanes; i++)
            place->values[target->lanes[i]] = value.values[i];
    } else if (target->kind == EXPRESSION_LANE) {
        int64_t lane = evaluate_index(machine, operand(target, 1), MAX_LANES);
        place_of(machine, operand(target, 0))->values[lane] = value.values[0];
    } else {
        *place_of(machine, target) = value;
    }
}

static void declare_array(Machine *machine, const Array *array) {
    machine->stuck |= is_error(array->element);
    if (machine->stuck) return;
    int64_t count = element_count(array);
    Lanes *elements = cell_of(machine, array, count);
    for (int i = 0; i < count; i++)
        elements[i] = array->values.count ? evaluate(machine, array->values.items[i]) : (Lanes){0};
    machine->steps -= count;
}

static StatementKind execute_loop(Machine *machine, const Statement *loop) {
    Wide counter = evaluate(machine, loop->value).values[0].integer,
         end = wide_add(evaluate(machine, loop->limit).values[0].integer, wide(loop->inclusive));
    for (; !machine->stuck && wide_compare(counter, end) < 0;
         counter = wide_add(counter, wide(1))) {
        cell_of(machine, loop->variable, 1)->values[0].integer = counter;
        machine->stuck |= --machine->steps < 0;
        StatementKind exit = execute(machine, loop->body);
        if (exit == STATEMENT_RETURN) return exit;
        if (exit == STATEMENT_BREAK) break;
    }
    return STATEMENT_IF;
}

/* Returns the statement that left the block early, or STATEMENT_IF. */
static StatementKind execute(Machine *machine, Block block) {
    StatementKind exit = STATEMENT_IF;
    for (int i = 0; i < block.count && exit == STATEMENT_IF && !machine->stuck; i++) {
        const Statement *next = block.items[i];
        Lanes value = next->value && next->kind != STATEMENT_FOR ? evaluate(machine, next->value)
                                                                 : (Lanes){0};
        switch (next->kind) {
        case STATEMENT_DECLARE: *cell_of(machine, next->variable, 1) = value; break;
        case STATEMENT_ARRAY: declare_array(machine, next->array); break;
        case STATEMENT_ASSIGN: assign(machine, next->target, value); break;
        case STATEMENT_IF:
            exit =
                execute(machine, wide_sign(value.values[0].integer) ? next->body : next->otherwise);
            break;
        case STATEMENT_FOR: exit = execute_loop(machine, next); break;
        default: machine->returned = value; exit = next->kind;
        }
    }
    return exit;
}

bool interpret(const Function *function, const Lanes *arguments, int64_t *steps, Lanes *result) {
    Machine machine = {.steps = *steps};
    *result = call(&machine, function, arguments);
    arena_free(&machine.arena);
    *steps = machine.steps;
    return !machine.stuck;
}
