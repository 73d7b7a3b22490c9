/* A ragged grid is walked as one row of all its points; see traversal/ragged.cl. That needs to know
 * where each row ends. */
#include "lower/lowering.h"

#include "transform/transform.h"

/* The statements before the loop, and then these. */
static Pass *ending_in(Arena *arena, const Pass *pass, Block ending) {
    Pass *result = pass_with_body(arena, pass, (Block){0});
    for (int i = 0; i < pass->body.count - 1; i++) APPEND(arena, result->body, pass->body.items[i]);
    APPEND_ALL(arena, result->body, ending);
    return result;
}

/* The launcher must find room for all that a sorted list is fed, so the checker has found a limit
 * to its rows. The list takes a plain grid of that width. */
static void sort_within_limit(Lowering *lowering, const Pass *pass, const Array *list) {
    Arena *arena = lowering->arena;
    const Statement *loop = ragged_loop(pass);
    Pass *plain = new_pass(lowering, "to feed its sorted list");
    Expression *coordinates[MAX_RANK];
    for (int axis = 0; axis < pass->rank; axis++)
        coordinates[axis] = add_axis(lowering, plain, "at", pass->bounds[axis]);
    Statement *test = NEW(arena, Statement);
    *test =
        (Statement){STATEMENT_IF, .body = loop->body,
                    .value = binary_node(arena, OP_LESS, grid_node(lowering, pass, pass->rank - 1),
                                         loop->limit)};
    move_body(lowering, only_feeds(lowering, ending_in(arena, pass, (Block){&test, 1}), list, NULL),
              coordinates, plain);
    APPEND(arena, plain->reducers, (Array *)list);
    finish_pass(lowering, plain);
}

static Array *sum_lengths(Lowering *lowering, const Pass *pass) {
    Arena *arena = lowering->arena;
    int outer = pass->rank - 1;
    Expression *rows = launch_product(lowering, "rows", pass->bounds, 0, outer),
               *coordinates[MAX_RANK] = {0};
    lowering->op->reserved_temps--;
    Array *ends = add_temp(lowering, "ends", scalar_type(SCALAR_I64), 1, &rows);
    make_fold(lowering, ends, REDUCER_SCAN, OP_ADD);
    Pass *lengths = new_pass(lowering, "to sum the lengths of its rows");
    Expression *row = add_axis(lowering, lengths, "row", rows);
    find_coordinates(lowering, pass, 0, outer, row, &lengths->body, coordinates);
    Statement *feed = feed_of(lowering, ends, (Expressions){0}, ragged_loop(pass)->limit);
    move_body(lowering, ending_in(arena, pass, (Block){&feed, 1}), coordinates, lengths);
    APPEND(arena, lengths->body.items[lengths->body.count - 1]->target->operands, row);
    finish_pass(lowering, remove_dead_code(arena, lengths));
    return ends;
}

static void lower_grid(Lowering *lowering, const Pass *pass) {
    Arena *arena = lowering->arena;
    Pass *rest = ending_in(arena, pass, ragged_loop(pass)->body);
    rest->reducers = (Arrays){0};
    for (int i = 0; i < pass->reducers.count; i++) {
        Array *array = pass->reducers.items[i];
        if (array->reducer != REDUCER_SORTED) {
            APPEND(arena, rest->reducers, array);
            continue;
        }
        sort_within_limit(lowering, pass, array);
        rest = without_feeds(lowering, rest, array);
        if (!rest) {
            lowering->op->reserved_temps--;
            return;
        }
    }
    rest = remove_dead_code(arena, rest);
    rest->row_ends = sum_lengths(lowering, pass);
    finish_pass(lowering, rest);
}

/* A plain grid has other limits for sorts and scatters. */
static bool has_even_rows(const Pass *pass) {
    for (int i = 0; i < pass->reducers.count; i++)
        if (pass->reducers.items[i]->reducer >= REDUCER_SORTED) return false;
    return pass->row_length;
}

static void straighten(Lowering *lowering, const Pass *pass) {
    Pass *plain = ending_in(lowering->arena, pass, ragged_loop(pass)->body);
    plain->is_ragged = false;
    plain->bounds[pass->rank - 1] = pass->row_length;
    plain->remark = "All rows have the same range, so the grid is not ragged.";
    lowering->op->reserved_temps--;
    finish_pass(lowering, remove_dead_code(lowering->arena, plain));
}

Passes lower_ragged_grids(Arena *arena, Op *op, Passes passes) {
    Lowering lowering = {.arena = arena, .op = op};
    for (int i = 0; i < passes.count; i++) {
        lowering.origin = passes.items[i];
        if (!passes.items[i]->is_ragged) APPEND(arena, lowering.passes, passes.items[i]);
        else (has_even_rows(passes.items[i]) ? straighten : lower_grid)(&lowering, passes.items[i]);
    }
    return lowering.passes;
}
