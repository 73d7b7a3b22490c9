/* Doubt spreads from where it arises to whatever is computed from it, or under a condition that has
 * it. The op is walked again until no variable, array, function or loop gains any. */
#include "workbench/doubts.h"

#include "ir/node.h"
#include "support/map.h"

#include <stdio.h>

typedef struct Spread {
    Arena arena;
    Map known; /* by address */
    const kspec_device_info *device;
    bool follows_data; /* instead of doubt, it spreads from every array, to find wild loops */
    bool has_grown, has_wild_loops;
} Spread;

typedef struct Surroundings {
    unsigned control; /* of the conditions that lead here */
    const void *loop, *function;
} Surroundings;

/* Returns all that the holder has then. */
static unsigned add_doubts(Spread *spread, const void *holder, unsigned more) {
    char key[32];
    snprintf(key, sizeof key, "%p", holder);
    unsigned *doubts = map_get(&spread->known, key);
    if (!doubts) {
        doubts = NEW(&spread->arena, unsigned);
        map_put(&spread->arena, &spread->known, format(&spread->arena, "%s", key), doubts);
    }
    spread->has_grown |= (more & ~*doubts) != 0;
    return *doubts |= more;
}

static const void *holder_of(const Expression *node) {
    if (node->variable) return node->variable;
    if (node->stream) return node->stream->array;
    return node->array ? storage_of(node->array) : NULL;
}

static bool is_named(const Expression *node, const char *names) {
    return node->operation && is_one_of(node->operation->name, names);
}

static unsigned own_doubts(const Spread *spread, const Expression *node) {
    if (spread->follows_data) return node->stream || (node->array && is_of_op(node->array));
    if (!spread->device) return 0;
    if (node->kind == EXPRESSION_SAMPLE) return DOUBT_SAMPLES;
    /* The bits of a computed NaN or zero are open. */
    if (node->kind == EXPRESSION_REINTERPRET)
        return is_float(operand(node, 0)->type) && !operand(node, 0)->stream &&
                       !operand(node, 0)->array
                   ? DOUBT_ROUNDS
                   : 0;
    if (!node->operation || !is_float(node->type)) return 0;
    bool is_exact =
        is_named(node, "/ sqrt")
            ? spread->device->rounds_division_correctly || node->type.scalar == SCALAR_F64
            : node->operation->code != OP_FUNCTION ||
                  is_named(node, "mix fma fmod floor ceil trunc rint round fract copysign");
    return is_exact ? 0 : DOUBT_ROUNDS;
}

static void spread_block(Spread *spread, Block block, Surroundings around);

static unsigned doubts_of(Spread *spread, const Expression *node) {
    if (!node) return 0;
    unsigned doubts = own_doubts(spread, node);
    for (int i = 0; i < node->operands.count; i++) {
        unsigned given = doubts_of(spread, operand(node, i));
        if (node->function) add_doubts(spread, node->function->parameters.items[i], given);
        doubts |= given;
    }
    if (node->function) {
        spread_block(spread, node->function->body, (Surroundings){.function = node->function});
        doubts |= add_doubts(spread, node->function, 0);
    }
    if (holder_of(node)) doubts |= add_doubts(spread, holder_of(node), 0);
    bool steps = !is_float(node->type) ||
                 is_named(node, "fmod floor ceil trunc rint round sign fract copysign");
    return doubts && steps ? doubts | DOUBT_STEPS : doubts;
}

static void spread_feed(Spread *spread, const Statement *feed, unsigned doubts) {
    const Array *array = feed->array;
    for (int i = 0; i < feed->target->operands.count; i++)
        doubts |= doubts_of(spread, operand(feed->target, i));
    if (doubts_of(spread, feed->key)) doubts |= DOUBT_STEPS;
    if (doubts & DOUBT_STEPS || (doubts && !is_float(array->element))) doubts |= DOUBT_DRIFTS;
    bool adds = array->combine == OP_ADD || array->function;
    add_doubts(spread, storage_of(array),
               adds && is_float(array->element) ? doubts | DOUBT_ROUNDS : doubts);
}

static bool is_wild(Spread *spread, const Expression *bound) {
    Range range = bound->range[ANY_SIZES];
    return doubts_of(spread, bound) && !range_fits(range, SCALAR_U16) &&
           !range_fits(range, SCALAR_I16);
}

static void spread_statement(Spread *spread, const Statement *statement, Surroundings around) {
    unsigned doubts =
        around.control | doubts_of(spread, statement->value) | doubts_of(spread, statement->limit);
    const Expression *target = statement->target;
    switch (statement->kind) {
    case STATEMENT_DECLARE: add_doubts(spread, statement->variable, doubts); break;
    case STATEMENT_ARRAY:
        for (int i = 0; i < statement->array->values.count; i++)
            add_doubts(spread, statement->array,
                       doubts_of(spread, statement->array->values.items[i]));
        break;
    case STATEMENT_ASSIGN:
        doubts |= doubts_of(spread, target);
        while (!holder_of(target)) target = operand(target, 0);
        add_doubts(spread, holder_of(target), doubts);
        break;
    case STATEMENT_FEED: spread_feed(spread, statement, doubts); break;
    case STATEMENT_BREAK:
    case STATEMENT_CONTINUE: add_doubts(spread, around.loop, doubts); break;
    case STATEMENT_RETURN: add_doubts(spread, around.function, doubts); break;
    default:
        if (statement->kind == STATEMENT_FOR) {
            around.loop = statement;
            spread->has_wild_loops |=
                is_wild(spread, statement->value) || is_wild(spread, statement->limit);
        }
        around.control = add_doubts(spread, statement, doubts);
        spread_block(spread, statement->body, around);
        spread_block(spread, statement->otherwise, around);
    }
}

static void spread_block(Spread *spread, Block block, Surroundings around) {
    for (int i = 0; i < block.count; i++) spread_statement(spread, block.items[i], around);
}

/* A doubtful `break` may change the number of turns, and with that any result. */
static void spread_control(Spread *spread, const Op *op, const Control *control) {
    for (int i = 0; i < 2 && control->kind == CONTROL_SWAP; i++)
        add_doubts(spread, control->arrays[i], add_doubts(spread, control->arrays[!i], 0));
    unsigned doubts =
        control->kind == CONTROL_BREAK ? add_doubts(spread, control->loop->tests, 0) : 0;
    for (int i = 0; doubts && spread->device && i < op->arrays.count; i++)
        if (is_written(op->arrays.items[i]))
            add_doubts(spread, op->arrays.items[i], doubts | DOUBT_DRIFTS);
}

static void spread_op(Spread *spread, const Op *op) {
    do {
        spread->has_grown = false;
        for (int i = 0; i < op->passes.count; i++)
            spread_block(spread, op->passes.items[i]->body, (Surroundings){0});
        for (int i = 0; i < op->controls.count; i++)
            spread_control(spread, op, &op->controls.items[i]);
    } while (spread->has_grown);
}

void find_doubts(const Op *op, const kspec_device_info *device, unsigned *doubts) {
    Spread spread = {.device = device};
    spread_op(&spread, op);
    for (int i = 0; i < op->parameters.count; i++)
        doubts[i] = op->parameters.items[i].array
                        ? add_doubts(&spread, op->parameters.items[i].array, 0)
                        : 0;
    arena_free(&spread.arena);
}

bool has_wild_loops(const Op *op) {
    Spread spread = {.follows_data = true};
    spread_op(&spread, op);
    arena_free(&spread.arena);
    return spread.has_wild_loops;
}
