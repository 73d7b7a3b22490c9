#include "generate/generator.h"

Node *append(Block *block, Node *statement) {
    *(block->last ? &block->last->next : &block->first) = statement;
    return block->last = statement;
}

Node *new_statement(Generator *generator, Kind kind, Node *first, Node *second, Node *third) {
    return new_node(generator->spec, kind, (Type){0}, first, second, third);
}

Variable *declare_value(Generator *generator, Block *block, Binding binding, Node *value) {
    /* A value that was given its type needs that type written out. */
    bool annotated = value->kind == CONVERT || (value->adopted && value->type.scalar != BOOL);
    Node *node = append(
        block, new_statement(generator, DECLARE, settled(generator->spec, value), NULL, NULL));
    node->annotated = annotated;
    node->variable = new_variable(generator, binding, value->type);
    node->variable->constant = binding == FIXED && may_be_constant(value);
    return generator->scope[generator->visible++] = node->variable;
}

Node *assignment(Generator *generator, Node *target, Node *value) {
    return new_statement(generator, ASSIGN, target, narrowed(generator, value, target->type), NULL);
}

Node *change(Generator *generator, Node *target) {
    Dice *dice = &generator->dice;
    if (target->type.scalar == BOOL)
        return assignment(generator, target, condition(generator, 1, 1));
    if (target->type.lanes > 1 && chance(dice, 35) && !(target->array && target->array->image))
        target = some_lanes(generator, target, between(dice, 1, target->type.lanes), true);
    Node *value = value_of(generator, target->type, between(dice, 0, 2));
    if (chance(dice, 30)) return assignment(generator, target, value);
    if (value->kind == CONVERT || value->adopted)
        value = cast(generator->spec, target->type, expression(generator, target->type, 1));
    Operation operation = is_real(target->type.scalar)
                              ? PICK(dice, ADD, ADD, SUBTRACT, MULTIPLY, DIVIDE)
                          : chance(dice, 50) ? ADD
                                             : between(dice, MULTIPLY, BIT_OR);
    return assignment(generator, target, binary(generator->spec, operation, target, value));
}

Node *begin_loop(Generator *generator, Node *from, Node *to, bool closed) {
    Node *loop = new_statement(generator, FOR, settled(generator->spec, from),
                               settled(generator->spec, to), NULL);
    loop->closed = closed;
    loop->variable = generator->scope[generator->visible++] =
        new_variable(generator, COUNTER, (Type){I64, 1});
    if (from->kind == LITERAL && to->kind == LITERAL) {
        loop->variable->low = (int64_t)from->low;
        loop->variable->high = (int64_t)to->low - !closed;
    }
    generator->loops++;
    return loop;
}

static Node *small_bound(Generator *generator) {
    Spec *spec = generator->spec;
    Node *value = expression(generator, (Type){I32, 1}, 1);
    return with(spec, reinterpret(spec, PICK(&generator->dice, I8, U8, I32, I64), value), REMAINDER,
                5);
}

Node *begin_any_loop(Generator *generator) {
    Spec *spec = generator->spec;
    Dice *dice = &generator->dice;
    int first = PICK(dice, 0, 0, 0, 1, -1, -2), form = between(dice, 0, 9);
    Node *from = form == 0 ? small_bound(generator) : integer(spec, first);
    Node *to = integer(spec, first + PICK(dice, 0, 1, 2, 2, 3, 3, 4, generator->loops ? 2 : 19));
    if (form < 3) to = small_bound(generator);
    else if (form == 3 && generator->pass)
        to = new_parameter(generator, (Type){PICK(dice, I8, I32, I64), 1}, -1, 5);
    else if (form == 4 && generator->pass && !generator->loops) to = new_size(generator);
    return begin_loop(generator, from, to, chance(dice, 40));
}

Node *end_loop(Generator *generator, Node *loop, Node *body) {
    while (generator->scope[--generator->visible] != loop->variable) continue;
    generator->loops--;
    loop->parts[2] = body;
    return loop;
}

static Node *some_target(Generator *generator) {
    Dice *dice = &generator->dice;
    if (generator->private_count && chance(dice, 60)) {
        Array *array = generator->privates[between(dice, 0, generator->private_count - 1)];
        Node *indices[4];
        for (int axis = 0; axis < array->rank; axis++)
            indices[axis] = index_below(generator, (int)array->extents[axis]->low, 1);
        return element(generator, array, indices);
    }
    for (int i = 0, first = between(dice, 0, 999); i < generator->visible; i++) {
        Variable *candidate = generator->scope[(first + i) % generator->visible];
        if (candidate->binding == MUTABLE) return variable(generator->spec, candidate);
    }
    return NULL;
}

static void add_declaration(Generator *generator, Block *block, Binding binding) {
    Dice *dice = &generator->dice;
    Type type = any_type(generator);
    int form = between(dice, 0, 9);
    if (form == 0) {
        declare_value(generator, block, binding, condition(generator, 1, 2));
    } else if (form < 3 && binding == MUTABLE) {
        Node *extents[] = {fixed_extent(generator, between(dice, 1, 9)),
                           fixed_extent(generator, 2)};
        append(block, new_statement(generator, DECLARE, NULL, NULL, NULL))->array =
            generator->privates[generator->private_count++] =
                new_array(generator, PRIVATE, type, PICK(dice, 1, 1, 1, 2), extents);
    } else if (form == 3 && binding == MUTABLE) {
        declare_value(generator, block, binding,
                      fitted(generator->spec, integer(generator->spec, 0), type));
        block->last->parts[0] = NULL;
    } else {
        declare_value(generator, block, binding,
                      form < 6 ? value_of(generator, type, 2) : expression(generator, type, 2));
    }
}

static Node *inner_block(Generator *generator, int depth, bool may_leave) {
    Dice *dice = &generator->dice;
    int visible = generator->visible, privates = generator->private_count;
    Block block = {0};
    add_statements(generator, &block, between(dice, 1, 2), depth);
    if (may_leave && generator->loops && chance(dice, 50))
        append(&block, new_statement(generator, PICK(dice, BREAK, CONTINUE), NULL, NULL, NULL));
    else if (may_leave && generator->function && chance(dice, 50))
        append(&block, returning(generator, generator->function,
                                 expression(generator, generator->function->result, 1)));
    generator->visible = visible;
    generator->private_count = privates;
    return block.first;
}

static void add_statement(Generator *generator, Block *block, int depth) {
    Dice *dice = &generator->dice;
    int form = between(dice, 0, depth > 0 ? 11 : 5);
    Node *target = some_target(generator), *output = form == 1 ? optional_output(generator) : NULL;
    if (output) {
        append(block, output);
    } else if (!target || form == 0) {
        add_declaration(generator, block, target && chance(dice, 60) ? FIXED : MUTABLE);
    } else if (form < 6) {
        append(block, change(generator, target));
    } else if (form < 9) {
        Node *branch =
            append(block, new_statement(generator, IF, condition(generator, 1, 2), NULL, NULL));
        branch->parts[1] = inner_block(generator, depth - 1, true);
        if (chance(dice, 40)) branch->parts[2] = inner_block(generator, depth - 1, false);
    } else {
        Node *loop = begin_any_loop(generator);
        append(block, end_loop(generator, loop, inner_block(generator, depth - 1, false)));
    }
}

void add_statements(Generator *generator, Block *block, int count, int depth) {
    for (int i = 0; i < count; i++) add_statement(generator, block, depth);
}
