/* Mostly the arithmetic that the prover follows, in types that can wrap. */
#include "generate/indices.h"

static Node *some_name(Generator *generator) {
    /* Later names are likelier, so that lets, loops and conditions bear on one another. */
    int back =
        between(&generator->dice, 0, chance(&generator->dice, 50) ? 2 : 99) % generator->visible;
    return variable(generator->spec, generator->scope[generator->visible - 1 - back]);
}

static Node *small_constant(Generator *generator) {
    Dice *dice = &generator->dice;
    if (chance(dice, 6)) return integer(generator->spec, exact(extreme_lane(dice, I64), I64));
    return integer(generator->spec,
                   PICK(dice, 0, 1, 1, 1, 2, 2, 2, 3, 3, 4, 7, 8, 255, 256, -1, -2, -3));
}

static Node *comparison(Generator *generator, int depth);

static Node *term(Generator *generator, int depth) {
    Spec *spec = generator->spec;
    Dice *dice = &generator->dice;
    if (depth <= 0) return some_name(generator);
    Node *a = term(generator, depth - between(dice, 1, 2));
    Node *b = chance(dice, 50) ? small_constant(generator) : term(generator, depth - 2);
    Type type = {any_integer(generator), 1};
    switch (between(dice, 0, 19)) {
    case 0: return cast(spec, type, a);
    case 1:
        return chance(dice, 50) ? reinterpret(spec, type.scalar, a) : cast(spec, (Type){I64, 1}, a);
    case 2:
        return unary(spec, PICK(dice, NEGATE, NEGATE, ABS, ABS, COMPLEMENT, SIGN, POPCOUNT, CLZ),
                     a);
    case 3: return choice(spec, comparison(generator, 0), a, b);
    case 4: return operate(spec, CLAMP, a, small_constant(generator), cast(spec, a->type, b));
    case 5: return binary(spec, between(dice, MULTIPLY, BIT_OR), a, b);
    case 6: {
        Array *data = new_array(generator, IN, (Type){PICK(dice, U8, U16, I8, I32), 1}, 1,
                                (Node *[]){fixed_extent(generator, DATA_LENGTH)});
        data->border = WRAPPED;
        return element(generator, data, &a);
    }
    case 7:
        return binary(spec, ADD, binary(spec, MULTIPLY, a, some_name(generator)),
                      some_name(generator));
    case 8:
    case 9:
    case 10:
    case 11:
    case 12:
        return binary(spec,
                      PICK(dice, MULTIPLY, MULTIPLY, DIVIDE, DIVIDE, REMAINDER, BIT_AND,
                           SHIFT_RIGHT, SHIFT_LEFT),
                      a, small_constant(generator));
    case 13: return binary(spec, SUBTRACT, b, a);
    default: return binary(spec, PICK(dice, ADD, ADD, SUBTRACT, SUBTRACT, MIN, MAX), a, b);
    }
}

static Node *comparison(Generator *generator, int depth) {
    Spec *spec = generator->spec;
    Dice *dice = &generator->dice;
    if (depth > 0 && chance(dice, 35)) {
        Node *first = comparison(generator, depth - 1);
        return chance(dice, 20) ? unary(spec, NOT, first)
                                : binary(spec, PICK(dice, AND, AND, OR), first,
                                         comparison(generator, depth - 1));
    }
    Node *left = term(generator, PICK(dice, 0, 0, 1));
    if (chance(dice, 3)) left = cast(spec, (Type){F32, 1}, left);
    return binary(spec, between(dice, LESS, UNEQUAL), left,
                  chance(dice, 45) ? small_constant(generator)
                                   : term(generator, PICK(dice, 0, 0, 1)));
}

static Node *some_extent(Generator *generator, Node *const *sizes) {
    Dice *dice = &generator->dice;
    Node *size = sizes[PICK(dice, 0, 0, 1)];
    if (chance(dice, 15)) return fixed_extent(generator, PICK(dice, 1, 2, 3, 4, 5, 256));
    if (chance(dice, 15))
        return binary(generator->spec, PICK(dice, MULTIPLY, MULTIPLY, ADD, SUBTRACT, MIN, MAX),
                      sizes[0], sizes[1]);
    return chance(dice, 35) ? derived_extent(generator, size) : size;
}

/* Adds a statement, and returns the block in which the read then goes. */
static Node **add_context(Generator *generator, Node **hole) {
    Spec *spec = generator->spec;
    Dice *dice = &generator->dice;
    Block block = {0};
    int form = between(dice, 0, 9);
    Node *name = some_name(generator);
    if (form < 3) {
        declare_value(generator, &block, PICK(dice, FIXED, FIXED, FIXED, MUTABLE),
                      term(generator, 2));
    } else if (form == 3 && name->variable->binding == MUTABLE) {
        append(&block, assignment(generator, name, term(generator, 1)));
    } else if (form < 6 && generator->loops) {
        Node *leave = new_statement(generator, PICK(dice, BREAK, CONTINUE), NULL, NULL, NULL);
        append(&block, new_statement(generator, IF, comparison(generator, 1),
                                     chance(dice, 80) ? leave : NULL, NULL));
    } else if (form < 8) {
        *hole = new_statement(generator, IF, comparison(generator, 2), NULL, NULL);
        return chance(dice, 10) ? &(*hole)->next : &(*hole)->parts[PICK(dice, 1, 1, 2)];
    } else {
        Node *ends[2];
        for (int i = 0; i < 2; i++)
            ends[i] = chance(dice, 55)
                          ? integer(spec, between(dice, -3, 2) + 2 * i)
                          : fitted(spec, term(generator, PICK(dice, 0, 1)), (Type){I64, 1});
        *hole = begin_loop(generator, ends[0], ends[1], chance(dice, 50));
        return &(*hole)->parts[2];
    }
    *hole = block.first;
    return &block.last->next;
}

/* A size or a parameter against another, or a constant: the same whether it is exact or typed. */
static Node *launch_comparison(Generator *generator, int names, int depth) {
    Spec *spec = generator->spec;
    Dice *dice = &generator->dice;
    if (depth && chance(dice, 50)) {
        Node *first = launch_comparison(generator, names, depth - 1);
        return chance(dice, 25) ? unary(spec, NOT, first)
                                : binary(spec, PICK(dice, AND, AND, OR), first,
                                         launch_comparison(generator, names, depth - 1));
    }
    Node *sides[2];
    for (int i = 0; i < 2; i++) {
        sides[i] = variable(spec, generator->scope[between(dice, 0, names - 1)]);
        if (sides[i]->type.scalar == U64) sides[i] = variable(spec, generator->scope[i]);
    }
    return binary(spec, between(dice, LESS, UNEQUAL), sides[0],
                  chance(dice, 50) ? integer(spec, between(dice, 0, 3)) : sides[1]);
}

/* `i * m / n`, and near misses. */
static void scale_index(Generator *generator, Puzzle *puzzle, Node *const *sizes) {
    Spec *spec = generator->spec;
    Dice *dice = &generator->dice;
    Node *place = shifted(generator, axis_value(generator, 0), PICK(dice, 0, 0, 0, 1, -1, 2));
    for (int i = 0; i < 2; i++)
        puzzle->factors[i] =
            shifted(generator, sizes[chance(dice, 85) ? i : !i], PICK(dice, 0, 0, 0, -1, 1));
    Node *dividend = binary(spec, MULTIPLY, place, puzzle->factors[1]);
    if (chance(dice, 30))
        dividend = binary(spec, ADD, dividend,
                          with(spec, sizes[between(dice, 0, 1)], PICK(dice, DIVIDE, SUBTRACT),
                               between(dice, 1, 2)));
    puzzle->index = binary(spec, DIVIDE, dividend, puzzle->factors[0]);
    puzzle->array->extents[0] = sizes[1];
    puzzle->vector = NULL;
    if (chance(dice, 60)) spec->required = with(spec, sizes[1], GREATER, 0);
}

Puzzle generate_puzzle(Spec *spec, uint64_t seed) {
    Generator *generator = spec_allocate(spec, sizeof *generator);
    Dice *dice = &generator->dice;
    Pass *pass = spec->passes;
    *generator = (Generator){
        .spec = spec, .dice = dice_for(seed, 0), .pass = pass, .awkward_name = MOST_ITEMS};
    spec->seed = seed;
    spec->pass_count = 1;
    Node *sizes[2];
    for (int i = 0; i < 2; i++) {
        sizes[i] = new_size(generator);
        generator->scope[generator->visible++] = sizes[i]->variable;
    }
    for (int i = between(dice, 0, 2); i > 0; i--)
        generator->scope[generator->visible++] =
            new_variable(generator, PARAMETER, (Type){any_integer(generator), 1});
    if (chance(dice, 30)) spec->required = launch_comparison(generator, generator->visible, 2);
    pass->rank = PICK(dice, 0, 1, 1, 1, 2, 2);
    for (int axis = 0; axis < pass->rank; axis++) {
        pass->bounds[axis] = chance(dice, 50) ? sizes[axis] : some_extent(generator, sizes);
        generator->scope[generator->visible++] = pass->axes[axis] =
            new_variable(generator, COUNTER, (Type){I64, 1});
    }
    Node *extent = some_extent(generator, sizes);
    Puzzle puzzle = {.generator = generator,
                     .hole = &pass->body,
                     .end = between(dice, 0, 1),
                     .guarded = chance(dice, 75)};
    puzzle.array = new_array(generator, IN, (Type){I32, 1}, 1, &extent);
    puzzle.result = element(
        generator, new_array(generator, INOUT, (Type){I32, 1}, pass->rank, pass->bounds), NULL);
    for (int axis = 0; axis < pass->rank; axis++)
        puzzle.result->parts[axis] = axis_value(generator, axis);
    if (extent->kind == LITERAL && extent->low > 1 && extent->low < 5 && chance(dice, 50))
        puzzle.vector = new_parameter(generator, (Type){I32, (int)extent->low}, 0, 0);
    for (int i = between(dice, 0, 4); i > 0; i--) puzzle.hole = add_context(generator, puzzle.hole);
    puzzle.index = term(generator, between(dice, 0, 3));
    if (pass->rank == 2 && extent->kind == OPERATE && extent->operation == MULTIPLY &&
        chance(dice, 70))
        puzzle.index = binary(spec, ADD,
                              binary(spec, MULTIPLY,
                                     chance(dice, 60) ? axis_value(generator, 0) : puzzle.index,
                                     sizes[PICK(dice, 0, 1, 1, 1)]),
                              chance(dice, 60) ? axis_value(generator, 1) : term(generator, 1));
    if (pass->rank && chance(dice, 15)) scale_index(generator, &puzzle, sizes);
    return puzzle;
}

void finish_puzzle(Puzzle *puzzle, int64_t offset, bool final) {
    Generator *generator = puzzle->generator;
    Spec *spec = generator->spec;
    Node *index = shifted(generator, puzzle->index, offset),
         *read = element(generator, puzzle->array, &index);
    if (final && puzzle->vector)
        read = new_node(spec, LANE, read->type, puzzle->vector, index, NULL);
    *puzzle->hole = assignment(generator, puzzle->result, read);
    if (!final || !puzzle->guarded) return;
    Node *inside =
        puzzle->end ? with(spec, index, AT_LEAST, 0)
                    : binary(spec, LESS, index, extent_value(generator, puzzle->array->extents[0]));
    *puzzle->hole = new_statement(generator, IF, inside, *puzzle->hole, NULL);
}
