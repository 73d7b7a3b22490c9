#include "generate/generator.h"

#include <math.h>

/* Arithmetic on constants is exact, even where it passes through values that an i32 cannot hold. */
static Node *exact_arithmetic(Generator *generator) {
    Dice *dice = &generator->dice;
    int a = between(dice, -99, 99), b = between(dice, 2, 99), shift = between(dice, 0, 55);
    Node *node = integer(generator->spec, a * ((Exact)1 << shift) / b % 1000 + b);
    node->text = spec_text(generator->spec, "(%d * (1 << %d) / %d %% 1000 + %d)", a, shift, b, b);
    return node;
}

static Node *any_literal(Generator *generator, Scalar near) {
    Spec *spec = generator->spec;
    Dice *dice = &generator->dice;
    Node *node = NULL;
    int form = between(dice, 0, 19);
    if (is_real(near) && form < 14)
        node = real(spec, form < 2   ? extreme_lane(dice, F32).real
                          : form < 3 ? M_PI
                                     : between(dice, -20, 40) / (form < 7 ? 10.0 : 4.0));
    else if (!is_real(near) && form < 4)
        node = integer(spec, exact(extreme_lane(dice, near), near));
    else if (form == 19) node = exact_arithmetic(generator);
    else
        node = integer(
            spec, PICK(dice, 0, 1, 1, 2, 2, 3, 4, 5, 7, 8, 9, 16, 31, 100, 255, 256, -1, -2, -7));
    if (node->literal.real == M_PI) node->text = "PI";
    if (!chance(dice, 8)) return node;
    Variable *named = new_variable(generator, NAMED, (Type){near, PICK(dice, 1, 1, 1, 3)});
    if (chance(dice, 40)) {
        named->value = fitted(spec, node, named->type);
        return reshaped(generator, variable(spec, named), (Type){near, 1});
    }
    Node *use = new_node(spec, LITERAL, node->type, NULL, NULL, NULL);
    *use = *(named->value = node);
    use->text = named->name;
    use->variable = named;
    return use;
}

Node *some_lanes(Generator *generator, Node *vector, int lanes, bool distinct) {
    Spec *spec = generator->spec;
    Dice *dice = &generator->dice;
    int count = vector->type.lanes, lane = between(dice, 0, count - 1);
    Node *node = new_node(spec, SWIZZLE, (Type){vector->type.scalar, lanes}, settled(spec, vector),
                          NULL, NULL);
    if (lanes == 1 && chance(dice, 25)) {
        node->kind = LANE;
        node->parts[1] = index_below(generator, count, 0);
        return node;
    }
    const char *letters = chance(dice, 50) ? "xyzw" : "rgba";
    char *text = spec_allocate(spec, 5);
    for (int i = 0, step = chance(dice, 50) ? 1 : count - 1; i < lanes; i++) {
        text[i] = letters[lane];
        lane = (lane + (distinct ? step : between(dice, 0, 3))) % count;
    }
    node->text = text;
    return node;
}

Node *reshaped(Generator *generator, Node *node, Type wish) {
    if (node->type.lanes > 1 && node->type.lanes != wish.lanes) {
        if (node->looseness) node = cast(generator->spec, node->type, node);
        node = some_lanes(generator, node, wish.lanes, false);
    }
    if (node->type.lanes == wish.lanes && is_real(node->type.scalar) == is_real(wish.scalar))
        return node;
    return cast(generator->spec, wish, node);
}

Node *narrowed(Generator *generator, Node *node, Type type) {
    /* Saturation alone would leave little but the type's limits. */
    if (!is_real(node->type.scalar) && node->type.scalar != BOOL &&
        !converts_silently(node, type.scalar) && chance(&generator->dice, 55))
        node = reinterpret(generator->spec, type.scalar, node);
    return fitted(generator->spec, node, type);
}

static Node *some_variable(Generator *generator, bool truth) {
    Spec *spec = generator->spec;
    int first = between(&generator->dice, 0, 999);
    for (int i = 0; i < generator->visible; i++) {
        Variable *candidate = generator->scope[(first + i) % generator->visible];
        if ((candidate->type.scalar == BOOL) == truth) return variable(spec, candidate);
    }
    return NULL;
}

static Node *launch_value(Generator *generator, Type wish) {
    Spec *spec = generator->spec;
    if (!spec->variable_count) return new_parameter(generator, wish, 0, 0);
    Variable *known = spec->variables[between(&generator->dice, 0, spec->variable_count - 1)];
    if (spec->varying && chance(&generator->dice, 60))
        return cast(spec, wish, variable(spec, spec->varying));
    if (known->binding <= FORMULA && known != spec->varying) return variable(spec, known);
    return new_parameter(generator, wish, 0, 0);
}

static Node *leaf(Generator *generator, Type wish, int depth) {
    Dice *dice = &generator->dice;
    Node *node = NULL;
    if (generator->focus && chance(dice, 25)) node = variable(generator->spec, generator->focus);
    else if (generator->pass && chance(dice, 10)) node = launch_value(generator, wish);
    else if (chance(dice, generator->pass ? 45 : 85)) node = some_variable(generator, false);
    return reshaped(generator, node ? node : any_read(generator, wish, depth), wish);
}

static Type related_type(Generator *generator, Type type) {
    Dice *dice = &generator->dice;
    if (chance(dice, 30))
        type.scalar = is_real(type.scalar) ? any_scalar(generator) : any_integer(generator);
    if (chance(dice, 25)) type.lanes = 1;
    return type;
}

static Node *operand(Generator *generator, Type wish, int depth) {
    Dice *dice = &generator->dice;
    if (chance(dice, 4))
        return choice(generator->spec, condition(generator, 1, depth - 1),
                      any_literal(generator, wish.scalar), any_literal(generator, wish.scalar));
    if (chance(dice, 40)) return any_literal(generator, wish.scalar);
    return expression(generator, related_type(generator, wish), depth);
}

static Node *arithmetic(Generator *generator, Type wish, int depth) {
    Spec *spec = generator->spec;
    Dice *dice = &generator->dice;
    Operation operation =
        !is_real(wish.scalar)
            ? PICK(dice, ADD, ADD, ADD, SUBTRACT, SUBTRACT, MULTIPLY, MULTIPLY, DIVIDE, DIVIDE,
                   REMAINDER, REMAINDER, SHIFT_LEFT, SHIFT_RIGHT, BIT_AND, BIT_XOR, BIT_OR, NEGATE,
                   COMPLEMENT, MIN, MAX, CLAMP, MUL_HI, ABS, SIGN, POPCOUNT, CLZ, CTZ)
        : chance(dice, 70) ? PICK(dice, ADD, ADD, SUBTRACT, MULTIPLY, MULTIPLY, DIVIDE, NEGATE, MIN,
                                  MAX, CLAMP, ABS, SIGN)
                           : between(dice, FLOOR, FMA);
    int count = spelling(operation)->operands;
    Node *a = expression(generator, wish, depth);
    Node *b = count > 1 ? operand(generator, wish, depth) : NULL, *c = NULL;
    if (count > 2) {
        /* The manual does not say in which order three types meet. */
        if (a->looseness) a = cast(spec, wish, a);
        c = chance(dice, 50) ? integer(spec, between(dice, 0, 127))
                             : cast(spec, a->type, expression(generator, a->type, depth - 1));
    }
    return count == 2 && chance(dice, 25) ? binary(spec, operation, b, a)
                                          : operate(spec, operation, a, b, c);
}

static Node *construction(Generator *generator, Type wish, int depth) {
    Node *node = new_node(generator->spec, CAST, wish, NULL, NULL, NULL);
    for (int i = 0, left = wish.lanes; left; i++) {
        Type part = {any_scalar(generator),
                     chance(&generator->dice, 70) ? 1 : between(&generator->dice, 1, left)};
        left -= part.lanes;
        Node *value = part.lanes == 1 && chance(&generator->dice, 25)
                          ? any_literal(generator, part.scalar)
                          : expression(generator, part, depth);
        node->parts[i] = cast_part(generator->spec, value, wish.scalar);
    }
    return node;
}

static Node *same_bits(Generator *generator, Type wish, int depth) {
    Scalar from = wish.scalar == F32 ? I32 : wish.scalar == F64 ? U64 : any_integer(generator);
    if (!is_real(wish.scalar) && bytes_of(wish.scalar) >= 4 && chance(&generator->dice, 40))
        from = bytes_of(wish.scalar) == 4 ? F32 : F64;
    Type type = {from, wish.lanes};
    Node *value = expression(generator, type, depth);
    if (is_real(from) || is_real(wish.scalar)) value = cast(generator->spec, type, value);
    return reinterpret(generator->spec, wish.scalar, value);
}

/* Arithmetic whose range is known and small, so that the compiler drops the guards around it. */
static Node *narrow_term(Generator *generator, int lanes, int depth) {
    Spec *spec = generator->spec;
    Dice *dice = &generator->dice;
    if (depth <= 0)
        return reinterpret(spec, PICK(dice, U8, I8, I8, U16, I16),
                           leaf(generator, (Type){I32, lanes}, 0));
    Node *a = narrow_term(generator, lanes, depth - between(dice, 1, 2));
    Node *b = chance(dice, 70) ? integer(spec, PICK(dice, 1, 2, 3, 7, 8, 16, 127, 128, 255, 256,
                                                    257, 65535, -1, -3, -128))
                               : narrow_term(generator, lanes, 0);
    if (chance(dice, 15)) return unary(spec, PICK(dice, NEGATE, COMPLEMENT, ABS, SIGN), a);
    return binary(spec,
                  PICK(dice, between(dice, MULTIPLY, BIT_OR), between(dice, MULTIPLY, BIT_OR),
                       between(dice, DIVIDE, SUBTRACT), PICK(dice, MIN, MAX)),
                  a, b);
}

static Node *compound(Generator *generator, Type wish, int depth) {
    Spec *spec = generator->spec;
    Dice *dice = &generator->dice;
    Type other = {any_scalar(generator), wish.lanes}, vector = {wish.scalar, between(dice, 2, 4)};
    switch (between(dice, 0, 28)) {
    case 13:
    case 14:
    case 15:
    case 16:
        other.scalar = PICK(dice, U8, U8, I8, U16, I16, U32, U64);
        return cast(spec, other, narrow_term(generator, wish.lanes, between(dice, 1, 3)));
    case 0:
    case 1: return cast(spec, wish, expression(generator, other, depth));
    case 2: return cast(spec, wish, condition(generator, wish.lanes, depth));
    case 3: return same_bits(generator, wish, depth);
    case 4:
    case 5:
        return choice(spec, condition(generator, PICK(dice, 1, wish.lanes), depth),
                      expression(generator, wish, depth), operand(generator, wish, depth));
    case 6: return construction(generator, wish, wish.lanes > 1 ? depth - 1 : depth);
    case 7: return expression(generator, vector, depth);
    case 8:
        return binary(spec, DOT, expression(generator, vector, depth - 1),
                      expression(generator, vector, 0));
    case 9:
    case 10: return any_call(generator, wish, depth);
    case 11:
        if (generator->pass && chance(dice, 50))
            return cast(spec, wish, any_lookup(generator, depth));
        return any_read(generator, wish, depth + 1);
    case 12:
        other.scalar = any_integer(generator);
        return binary(spec, PICK(dice, ADD, MULTIPLY, DIVIDE), expression(generator, other, depth),
                      real(spec, between(dice, 1, 30) / 10.0));
    default: return arithmetic(generator, wish, depth);
    }
}

Node *expression(Generator *generator, Type wish, int depth) {
    if (depth <= 0 || chance(&generator->dice, 12)) return leaf(generator, wish, depth);
    return reshaped(generator, compound(generator, wish, depth - 1), wish);
}

Node *value_of(Generator *generator, Type type, int depth) {
    Dice *dice = &generator->dice;
    if (generator->focus && chance(dice, generator->faithful ? 100 : 50))
        return narrowed(generator,
                        reshaped(generator, variable(generator->spec, generator->focus), type),
                        type);
    if (chance(dice, 10)) return fitted(generator->spec, operand(generator, type, depth), type);
    return narrowed(generator, expression(generator, related_type(generator, type), depth), type);
}

Node *parity(Generator *generator) {
    Spec *spec = generator->spec;
    Dice *dice = &generator->dice;
    int last = generator->pass->rank - 1;
    Node *place = axis_value(generator, last && chance(dice, 40) ? last - 1 : last);
    if (last && chance(dice, 20)) place = binary(spec, ADD, place, axis_value(generator, 0));
    place = shifted(generator, place, PICK(dice, 0, 0, 0, 1, -1));
    place = chance(dice, 25) ? with(spec, place, BIT_AND, 1)
                             : with(spec, place, REMAINDER, PICK(dice, 2, 2, 2, 3, 4));
    return with(spec, place, EQUAL, between(dice, 0, 1));
}

Node *condition(Generator *generator, int lanes, int depth) {
    Spec *spec = generator->spec;
    Dice *dice = &generator->dice;
    Type type = {any_scalar(generator), lanes};
    Node *known = lanes == 1 ? some_variable(generator, true) : NULL;
    switch (between(dice, depth > 0 ? 0 : 5, 14)) {
    case 0:
    case 1:
        return binary(
            spec, PICK(dice, AND, AND, AND, OR, OR, OR, BIT_AND, BIT_XOR, BIT_OR, EQUAL, UNEQUAL),
            condition(generator, lanes, depth - 1), condition(generator, lanes, depth - 1));
    case 2: return unary(spec, NOT, condition(generator, lanes, depth - 1));
    case 3:
        if (lanes > 1) break;
        return unary(spec, PICK(dice, ANY, ALL),
                     condition(generator, between(dice, 2, 4), depth - 1));
    case 4:
        type.scalar = PICK(dice, F32, F64);
        return unary(spec, between(dice, ISNAN, ISFINITE), expression(generator, type, depth));
    case 8:
        if (lanes == 1 && generator->pass && generator->pass->rank) return parity(generator);
        break;
    case 5:
    case 6:
    case 7:
        if (known) return known;
        type.scalar = any_integer(generator);
        return with(spec,
                    with(spec, expression(generator, type, depth - 1),
                         PICK(dice, REMAINDER, BIT_AND), between(dice, 2, 5)),
                    PICK(dice, EQUAL, UNEQUAL), 0);
    default: break;
    }
    return binary(spec, between(dice, LESS, chance(dice, 70) ? AT_LEAST : UNEQUAL),
                  expression(generator, type, depth - 1), operand(generator, type, depth - 1));
}
