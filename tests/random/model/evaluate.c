#include "model/machine.h"

#include <math.h>
#include <string.h>

static Lane lane_of(const Value *value, const Node *node, int lane) {
    return node ? value->lanes[node->type.lanes > 1 ? lane : 0] : (Lane){0};
}

Exact evaluate_integer(Machine *machine, const Node *node) {
    return exact(evaluate(machine, node).lanes[0], node->type.scalar);
}

int64_t evaluate_length(Machine *machine, const Node *node) {
    Exact length = evaluate_integer(machine, node);
    return length < 0 ? 0 : (int64_t)length;
}

Lane apply(Machine *machine, Operation operation, Scalar scalar, Lane a, Lane b, Lane c) {
    if (operation == CLAMP)
        return apply(machine, MIN, scalar, apply(machine, MAX, scalar, a, b, c), c, c);
    if (is_real(scalar) && b.real == 0) {
        machine->either_zero |=
            (operation == MIN || operation == MAX) && a.real == 0 && a.bits != b.bits;
        machine->unspecified |= operation == DIVIDE && machine->either_zero;
    }
    /* The sign of a NaN is open, and so may that of a zero be. */
    machine->unspecified |=
        operation == COPYSIGN && (isnan(b.real) || (b.real == 0 && machine->either_zero));
    machine->unspecified |= operation == SMOOTHSTEP && a.real == b.real && machine->either_zero;
    return calculate(operation, scalar, a, b, c);
}

static Value evaluate_operation(Machine *machine, const Node *node) {
    Node *const *parts = node->parts;
    Operation operation = node->operation;
    Scalar scalar = parts[0]->type.scalar;
    Value a = evaluate(machine, parts[0]), result = {0};
    if ((operation == AND || operation == OR) && node->type.lanes == 1)
        return a.lanes[0].bits == (operation == OR) ? a : evaluate(machine, parts[1]);
    Value b = parts[1] ? evaluate(machine, parts[1]) : result;
    Value c = parts[2] ? evaluate(machine, parts[2]) : result;
    if (operation == DOT || operation == ANY || operation == ALL) {
        Operation join = operation == DOT ? ADD : operation == ANY ? OR : AND;
        for (int i = 0; i < parts[0]->type.lanes; i++) {
            Lane term = a.lanes[i];
            if (operation == DOT)
                term = calculate(MULTIPLY, scalar, term, lane_of(&b, parts[1], i), term);
            result.lanes[0] = i ? calculate(join, scalar, result.lanes[0], term, term) : term;
        }
        return result;
    }
    for (int i = 0; i < node->type.lanes; i++)
        result.lanes[i] = apply(machine, operation, scalar, lane_of(&a, parts[0], i),
                                lane_of(&b, parts[1], i), lane_of(&c, parts[2], i));
    return result;
}

static Value evaluate_choice(Machine *machine, const Node *node) {
    Value condition = evaluate(machine, node->parts[0]), chosen = {0}, result = {0};
    for (int i = 0; i < node->type.lanes; i++) {
        const Node *branch = node->parts[lane_of(&condition, node->parts[0], i).bits ? 1 : 2];
        if (i < node->parts[0]->type.lanes) chosen = evaluate(machine, branch);
        result.lanes[i] = lane_of(&chosen, branch, i);
    }
    return result;
}

static Value evaluate_cast(Machine *machine, const Node *node) {
    Value result = {0};
    int filled = 0;
    for (int i = 0; i < 4 && node->parts[i]; i++) {
        Type from = node->parts[i]->type;
        Value part = evaluate(machine, node->parts[i]);
        for (int lane = 0; lane < from.lanes; lane++)
            result.lanes[filled++] = converted(part.lanes[lane], from.scalar, node->type.scalar);
    }
    while (filled < node->type.lanes) result.lanes[filled++] = result.lanes[0];
    return result;
}

static Value evaluate_bits(Machine *machine, const Node *node) {
    Scalar from = node->parts[0]->type.scalar;
    Value value = evaluate(machine, node->parts[0]);
    for (Lane *lane = value.lanes; lane < value.lanes + node->type.lanes; lane++) {
        if (is_real(from))
            machine->unspecified |= isnan(lane->real) || (lane->real == 0 && machine->either_zero);
        *lane = unpacked(is_real(from) ? packed(*lane, from) : lane->bits, node->type.scalar);
    }
    return value;
}

static int chosen_lane(Machine *machine, const Node *node, int lane) {
    if (node->kind == SWIZZLE) return swizzled_lane(node->text[lane]);
    Exact index = evaluate_integer(machine, node->parts[1]);
    machine->escaped |= index < 0 || index >= node->parts[0]->type.lanes;
    return (int)(index & 3);
}

Value call(Machine *machine, const Function *function, const Value *arguments) {
    for (int i = 0; i < function->count; i++)
        machine->variables[function->parameters[i]->id] = arguments[i];
    execute(machine, function->body);
    return machine->returned;
}

Value evaluate(Machine *machine, const Node *node) {
    Value result = {0}, parts[4];
    machine->steps--;
    switch (node->kind) {
    case LITERAL: result.lanes[0] = node->literal; return result;
    case VARIABLE: return machine->variables[node->variable->id];
    case OPERATE: return evaluate_operation(machine, node);
    case SELECT: return evaluate_choice(machine, node);
    case CONVERT:
    case CAST: return evaluate_cast(machine, node);
    case REINTERPRET: return evaluate_bits(machine, node);
    case SWIZZLE:
    case LANE:
        parts[0] = evaluate(machine, node->parts[0]);
        for (int i = 0; i < node->type.lanes; i++)
            result.lanes[i] = parts[0].lanes[chosen_lane(machine, node, i)];
        return result;
    case READ: return read_element(machine, node->array, locate(machine, node, true));
    case CALL:
        for (int i = 0; i < node->function->count; i++)
            parts[i] = evaluate(machine, node->parts[i]);
        return call(machine, node->function, parts);
    case BIN:
        result.lanes[0].bits = (uint64_t)find_bin(
            machine, node, evaluate(machine, node->parts[0]).lanes[0], node->parts[0]->type.scalar);
        return result;
    case SEARCH: result.lanes[0].bits = (uint64_t)count_at_most(machine, node); return result;
    default: return interpolate(machine, node);
    }
}

static Lane *place_of(Machine *machine, const Node *target) {
    if (target->kind == VARIABLE) return machine->variables[target->variable->id].lanes;
    int64_t element = locate(machine, target, false);
    machine->escaped |= element < 0;
    Lane *lanes = machine->arrays[target->array->id].lanes;
    return element < 0 || !lanes ? machine->returned.lanes : lanes + element * target->type.lanes;
}

/* Well above OpenCL's bounds for functions, and far below the effect of a wrong one. A filter may
 * have only 8 bits for its weights. */
static double slack_for(const Node *value, Lane lane) {
    if (value->kind == SAMPLE) return (double)greatest_of(value->array->type.scalar) / 100;
    return (fabs(lane.real) + 1e-3) * (value->type.scalar == F32 ? 1e-5 : 1e-13);
}

static void assign(Machine *machine, const Node *target, const Node *source) {
    Value value = evaluate(machine, source);
    bool partial = target->kind == SWIZZLE || target->kind == LANE;
    Lane *place = place_of(machine, partial ? target->parts[0] : target);
    for (int i = 0; i < target->type.lanes; i++) {
        place[partial ? chosen_lane(machine, target, i) : i] = value.lanes[i];
        if (!target->array || !target->array->rough || machine->escaped) continue;
        const Storage *storage = &machine->arrays[target->array->id];
        storage->slack[place - storage->lanes + i] = slack_for(source, value.lanes[i]);
    }
}

static Kind execute_loop(Machine *machine, const Node *loop) {
    Exact from = evaluate_integer(machine, loop->parts[0]),
          to = evaluate_integer(machine, loop->parts[1]) + loop->closed;
    for (; from < to && machine->steps-- > 0; from++) {
        machine->variables[loop->variable->id].lanes[0].bits = (uint64_t)from;
        Kind exit = execute(machine, loop->parts[2]);
        if (exit == RETURN) return exit;
        if (exit == BREAK) break;
    }
    return IF;
}

static void declare(Machine *machine, const Node *node) {
    if (node->array) {
        const Storage *storage = &machine->arrays[node->array->id];
        memset(storage->lanes, 0, storage->count * node->array->type.lanes * sizeof(Lane));
    } else {
        machine->variables[node->variable->id] =
            node->parts[0] ? evaluate(machine, node->parts[0]) : (Value){0};
    }
}

Kind execute(Machine *machine, const Node *block) {
    Kind exit = IF;
    for (const Node *node = block; node && exit == IF; node = node->next) {
        switch (node->kind) {
        case DECLARE: declare(machine, node); break;
        case ASSIGN: assign(machine, node->parts[0], node->parts[1]); break;
        case FEED: feed(machine, node); break;
        case IF:
            exit = execute(machine, node->parts[evaluate_integer(machine, node->parts[0]) ? 1 : 2]);
            break;
        case FOR: exit = execute_loop(machine, node); break;
        default:
            if (node->kind == RETURN) machine->returned = evaluate(machine, node->parts[0]);
            exit = node->kind;
        }
    }
    return exit;
}

void find_shapes(Machine *machine, const Spec *spec) {
    for (int i = 0; i < spec->variable_count; i++) {
        const Node *value = spec->variables[i]->value;
        if (value && !value->looseness) machine->variables[i] = evaluate(machine, value);
    }
    for (int i = 0; i < spec->array_count; i++) {
        Storage *storage = &machine->arrays[i];
        storage->count = spec->arrays[i]->used;
        for (int axis = 0; axis < spec->arrays[i]->rank; axis++) {
            storage->shape[axis] = evaluate_length(machine, spec->arrays[i]->extents[axis]);
            if (__builtin_mul_overflow(storage->count, storage->shape[axis], &storage->count))
                storage->count = INT64_MAX;
        }
    }
}

bool is_allowed(Machine *machine, const Spec *spec) {
    return !spec->required || evaluate_integer(machine, spec->required);
}
