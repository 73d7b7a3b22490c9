/* A table that small blocks of the grid feed, as in `r[y / 2, x / 2] <- v`, gets a point for each
 * of its cells, which visits that cell's block. No two points then meet in a cell. */
#include "lower/lowering.h"

#include "transform/transform.h"

enum { LONGEST_SIDE = 4 }; /* work-items side by side read a longer one better */

/* The points that share a cell, along one axis of the table. */
typedef struct Side {
    int grid_axis, length;
} Side;

static Side side_of(const Index *index) {
    int axis = index->offsets.grid_axis;
    for (int length = 2; index->kind == INDEX_QUOTIENT && length <= LONGEST_SIDE; length++)
        if (is_number(index->divisor, length)) return (Side){axis, length};
    return (Side){axis, axis != FIXED_AXIS && is_own_axis(index, axis)};
}

/* Returns the points of a block; 0 unless all feeds agree on them, and tell every axis apart. */
static int find_sides(const Facts *facts, Side *sides) {
    int rank = facts->pass->rank, points = 1;
    unsigned followed = 0;
    for (int i = 0; i < facts->accesses.count; i++) {
        const Access *access = &facts->accesses.items[i];
        for (int axis = 0; axis < rank && access->feed; axis++) {
            Side own = side_of(&access->indices[axis]), *side = &sides[axis];
            if (!own.length ||
                (side->length && (side->length != own.length || side->grid_axis != own.grid_axis)))
                return 0;
            *side = own;
            followed |= 1U << own.grid_axis;
        }
    }
    for (int axis = 0; axis < rank; axis++) points *= sides[axis].length;
    return followed == (1U << rank) - 1 ? points : 0;
}

static void feed_own_cell(Lowering *lowering, Statement *feed, void *context, Block *result) {
    const Pass *cells = context;
    APPEND(lowering->arena, *result,
           feed_of(lowering, feed->array, grid_nodes(lowering, cells, cells->rank), feed->value));
}

Pass *lower_blocks(Lowering *lowering, Pass *pass, const Array *table) {
    Arena *arena = lowering->arena;
    if (table->rank != pass->rank || !has_loop_form(table) || pass->is_ragged || has_layout(pass))
        return pass;
    const Facts *facts = analyse_pass(arena, pass);
    Side sides[MAX_RANK] = {0};
    int points = facts->written == set_of(table) ? find_sides(facts, sides) : 0;
    if (points < 2 || points * most_feeds(facts) > PLAIN_ADDITIONS) return pass;
    Pass *cells = empty_like(arena, pass), *visit = empty_like(arena, pass);
    Block *inner = &cells->body;
    Expression *coordinates[MAX_RANK], *is_inside = NULL;
    cells->rank = 0;
    for (int axis = 0; axis < table->rank; axis++) {
        Side side = sides[axis];
        Expression *place = add_axis(lowering, cells, "cell", table->extents[axis]);
        if (side.length > 1) {
            Expression *step = open_loop(lowering, &inner, "step", side.length),
                       *first = binary_node(arena, OP_MULTIPLY, index_node(lowering, side.length),
                                            place);
            place = add_let(lowering, inner, "at", binary_node(arena, OP_ADD, first, step));
        }
        coordinates[side.grid_axis] = place;
        if (side.length == 1 && spans(arena, pass, table, axis, side.grid_axis)) continue;
        Expression *test = binary_node(
            arena, OP_LESS, place, launch_value_of(lowering, "end", pass->bounds[side.grid_axis]));
        is_inside = is_inside ? binary_node(arena, OP_AND, is_inside, test) : test;
    }
    move_body(lowering, pass, coordinates, visit);
    APPEND(arena, *inner, test_of(arena, is_inside, visit->body));
    return rewrite_feeds(lowering, cells, table, feed_own_cell, cells);
}
