#include "generate/small.h"

static int trips(const Variable *counter) { return (int)(counter->high - counter->low + 1); }

Node *place_in(Generator *generator, Variable *counter, int length) {
    if (!counter || trips(counter) > length)
        return integer(generator->spec, between(&generator->dice, 0, length - 1));
    return shifted(generator, variable(generator->spec, counter), -counter->low);
}

static Node *neighbour(const Bytes *bytes) {
    Generator *generator = bytes->generator;
    Spec *spec = generator->spec;
    Dice *dice = &generator->dice;
    Array *source = bytes->sources[chance(dice, 25)];
    Node *indices[3];
    for (int axis = 0; axis < source->rank; axis++) {
        int later = source->rank - 1 - axis;
        Node *index = axis_value(generator, axis);
        if (source->border && later < 2) {
            Variable *counter = bytes->counters[later];
            if (later < bytes->doubled) index = with(spec, index, MULTIPLY, 2);
            index = counter ? binary(spec, ADD, index, variable(spec, counter))
                            : shifted(generator, index, PICK(dice, -1, 0, 1, between(dice, -2, 3)));
        }
        indices[axis] = index;
    }
    return element(generator, source, indices);
}

static Node *with_lanes(Generator *generator, Node *node, int lanes) {
    if (node->type.lanes == lanes) return node;
    if (node->type.lanes == 1) return cast(generator->spec, (Type){node->type.scalar, lanes}, node);
    for (;;) {
        Node *part = some_lanes(generator, node, lanes, false);
        if (part->kind == SWIZZLE) return part;
    }
}

static Node *small_leaf(const Bytes *bytes, int lanes, int most) {
    Generator *generator = bytes->generator;
    Dice *dice = &generator->dice;
    Variable *known = bytes->count ? bytes->values[between(dice, 0, bytes->count - 1)] : NULL;
    Node *node = NULL;
    if (known && (!bytes->sources[0] || (known->high <= most && chance(dice, 60)))) {
        known->used = true;
        node = variable(generator->spec, known);
    } else if (bytes->window && chance(dice, 60)) {
        Node *at = place_in(generator, bytes->counters[0], (int)bytes->window->extents[0]->low);
        node = element(generator, bytes->window, &at);
    } else {
        node = neighbour(bytes);
    }
    return with_lanes(generator, node, lanes);
}

static Node *small_operand(const Bytes *bytes, int lanes, int most, int depth) {
    Dice *dice = &bytes->generator->dice;
    if (chance(dice, 65)) return small_value(bytes, lanes, most, depth);
    return integer(bytes->generator->spec, PICK(dice, 0, 1, 128, BYTE, between(dice, -300, 300),
                                                between(dice, 0, most), most));
}

Node *small_test(const Bytes *bytes, int lanes, int depth) {
    Spec *spec = bytes->generator->spec;
    Dice *dice = &bytes->generator->dice;
    int form = depth > 0 ? between(dice, 0, 7) : 7, most = PICK(dice, BYTE, BYTE, bytes->limit);
    Node *first =
        form < 3 ? small_test(bytes, lanes, depth - 1) : small_value(bytes, lanes, most, depth - 1);
    if (form == 0) return unary(spec, NOT, first);
    if (form < 3) return binary(spec, form == 1 ? AND : OR, first, small_test(bytes, lanes, 0));
    Node *second = small_operand(bytes, lanes, most, depth - 1);
    return binary(spec, between(dice, LESS, UNEQUAL), first, second);
}

Node *scaled(const Bytes *bytes, int lanes, int most, int depth) {
    Generator *generator = bytes->generator;
    Spec *spec = generator->spec;
    Dice *dice = &generator->dice;
    int factor = chance(dice, 50) ? most / BYTE : between(dice, 1, most / BYTE), shift = 0;
    Node *value = small_value(bytes, lanes, most / factor, depth);
    while (2 << shift <= factor) shift++;
    if (chance(dice, 20)) return with(spec, value, SHIFT_LEFT, shift);
    if (chance(dice, bytes->counters[0] ? 25 : 80))
        return with(spec, value, MULTIPLY, chance(dice, 80) ? factor : -factor);
    int length = bytes->counters[0] ? trips(bytes->counters[0]) : 3;
    Array *weights = new_constant(generator, factor > BYTE ? I32 : PICK(dice, I32, I16, U8), 1,
                                  &length, chance(dice, 70) ? factor / 2 : -factor, factor);
    Node *at = place_in(generator, bytes->counters[0], length);
    return binary(spec, MULTIPLY, element(generator, weights, &at), value);
}

Node *reduced(Generator *generator, Node *value, int from, int to) {
    int divisor = (from + to - 1) / to, shift = 0;
    while (1 << shift < divisor) shift++;
    if (chance(&generator->dice, 50)) return with(generator->spec, value, SHIFT_RIGHT, shift);
    return with(
        generator->spec, value, DIVIDE,
        PICK(&generator->dice, 1 << shift, divisor, divisor + between(&generator->dice, 1, 9)));
}

static Node *small_call(const Bytes *bytes, int lanes, int most, int depth) {
    Generator *generator = bytes->generator;
    Type type = {I32, lanes}, first = {PICK(&generator->dice, U8, I32), lanes};
    Function *function = new_function(generator, type, 2, (Type[]){first, type});
    Bytes inner = {.generator = generator, .count = 2, .limit = bytes->limit};
    Node *arguments[2];
    for (int i = 0; i < 2; i++) {
        (inner.values[i] = function->parameters[i])->high = BYTE;
        arguments[i] = small_value(bytes, lanes, BYTE, i ? 0 : depth);
    }
    function->body = returning(generator, function, small_value(&inner, lanes, most, 2));
    if (chance(&generator->dice, 30)) {
        Node *early = new_statement(generator, IF, small_test(&inner, 1, 0), NULL, NULL);
        early->parts[1] = returning(generator, function, small_value(&inner, lanes, most, 1));
        early->next = function->body;
        function->body = early;
    }
    return call_of(generator, function, arguments);
}

Node *small_value(const Bytes *bytes, int lanes, int most, int depth) {
    Generator *generator = bytes->generator;
    Spec *spec = generator->spec;
    Dice *dice = &generator->dice;
    if (depth-- <= 0) return small_leaf(bytes, lanes, most);
    int form = between(dice, 0, most >= 2 * BYTE ? 19 : 9), limit = bytes->limit;
    if (form >= 15) return scaled(bytes, lanes, most, depth);
    if (form == 9 && bytes->sources[0]) return small_call(bytes, lanes, most, depth);
    int share = form >= 10 ? between(dice, BYTE, most - BYTE) : form < 4 ? limit : most;
    Node *first = small_value(bytes, lanes, share, depth), *test = NULL;
    switch (form) {
    case 0: return reduced(generator, first, limit, most < limit ? most : limit / 2);
    case 1:
        return cast(spec,
                    (Type){most > 32767 ? PICK(dice, U16, I16) : PICK(dice, U8, U8, I8), lanes},
                    first);
    case 2: return reinterpret(spec, U8, first);
    case 3:
        return operate(spec, CLAMP, cast(spec, (Type){I32, lanes}, first),
                       integer(spec, PICK(dice, 0, 0, 16, -100)),
                       integer(spec, PICK(dice, 235, most)));
    case 4: return unary(spec, PICK(dice, NEGATE, ABS, ABS), first);
    case 5:
        test = small_test(bytes, PICK(dice, 1, lanes), depth);
        return choice(spec, test, first, small_operand(bytes, lanes, most, depth));
    default: break;
    }
    Node *second = small_operand(bytes, lanes, form >= 10 ? most - share : most, depth);
    Operation operation = form >= 10  ? PICK(dice, ADD, ADD, SUBTRACT)
                          : form == 6 ? between(dice, BIT_AND, BIT_OR)
                                      : PICK(dice, MIN, MAX, SUBTRACT);
    return chance(dice, 75) ? binary(spec, operation, first, second)
                            : binary(spec, operation, second, first);
}
