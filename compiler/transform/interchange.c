#include "transform/interchange.h"

#include "ir/rewrite.h"
#include "transform/transform.h"

/* Which of the pass's axes comes at each place. */
typedef struct Order {
    int axes[MAX_RANK];
} Order;

static Order as_written(void) { return (Order){{0, 1, 2, 3}}; }

static Pass *permute(Arena *arena, const Pass *pass, Order order) {
    Stream *streams[MAX_STREAMS];
    int places[MAX_RANK] = {0};
    Rewriter rewriter = {arena, .suffix = "", .streams = streams};
    Pass *result = empty_like(arena, pass);
    for (int axis = 0; axis < pass->rank; axis++) {
        Variable *variable = result->grid[axis] = NEW(arena, Variable);
        *variable = *pass->grid[order.axes[axis]];
        variable->axis = places[order.axes[axis]] = axis;
        result->bounds[axis] = pass->bounds[order.axes[axis]];
        map_put(arena, &rewriter.variables, variable->label, variable);
    }
    for (int i = 0; i < pass->streams.count; i++) {
        Stream *stream = streams[i] = add_stream(arena, result, pass->streams.items[i]);
        for (int axis = 0; axis < stream->array->rank; axis++)
            if (stream->pattern.grid_axis[axis] != FIXED_AXIS)
                stream->pattern.grid_axis[axis] = places[stream->pattern.grid_axis[axis]];
    }
    result->body = rewrite_block(&rewriter, pass->body);
    return result;
}

Pass *interchange_axes(Arena *arena, const Pass *pass) {
    Order order = as_written();
    order.axes[pass->rank - 2] = pass->rank - 1;
    order.axes[pass->rank - 1] = pass->rank - 2;
    return permute(arena, pass, order);
}

/* A stream's store fixes the order, and so do positions, scans and lists. A layout counts on it. */
static bool minds_order(const Facts *facts) {
    for (int i = 0; i < facts->accesses.count; i++) {
        const Access *access = &facts->accesses.items[i];
        Reducer reducer = access->array->reducer;
        if (access->writes && access->kind != ACCESS_OWNED &&
            (!access->feed || (reducer != REDUCER_FOLD && reducer != REDUCER_HISTOGRAM)))
            return true;
    }
    return has_layout(facts->pass) || facts->pass->is_ragged;
}

/* Fails unless each axis of the grid moves one index of its own. */
static bool order_in_memory(const Access *access, int rank, Order *order) {
    int count = 0;
    unsigned seen = 0;
    *order = as_written();
    for (int axis = 0; axis < access->array->rank; axis++) {
        unsigned depends = access->indices[axis].depends & ON_GRID;
        if (!depends) continue;
        if (depends & (depends - 1) || depends & seen) return false;
        seen |= depends;
        order->axes[count] = 0;
        while (depends >>= 1) order->axes[count]++;
        count++;
    }
    return count == rank;
}

static bool same_order(Order left, Order right) {
    for (int axis = 0; axis < MAX_RANK; axis++)
        if (left.axes[axis] != right.axes[axis]) return false;
    return true;
}

/* The order in which the most bytes lie; a tie leaves it as it was written. */
static Order best_order(const Facts *facts) {
    enum { MOST_ORDERS = 24 };
    Order orders[MOST_ORDERS + 1] = {as_written()};
    int64_t bytes[MOST_ORDERS + 1] = {0};
    int count = 1, best = 0;
    for (int i = 0; i < facts->accesses.count; i++) {
        const Access *access = &facts->accesses.items[i];
        if (!order_in_memory(access, facts->pass->rank, &orders[count])) continue;
        int same = 0;
        while (!same_order(orders[same], orders[count])) same++;
        count += same == count;
        bytes[same] += type_size(access->array->element);
    }
    for (int i = 1; i < count; i++)
        if (bytes[i] > bytes[best]) best = i;
    return orders[best];
}

static Pass *in_best_order(Arena *arena, Pass *pass) {
    const Facts *facts = pass->rank > 1 && !pass->owned ? analyse_pass(arena, pass) : NULL;
    Order order = facts && !minds_order(facts) ? best_order(facts) : as_written();
    return same_order(order, as_written()) ? pass
                                           : find_streams(arena, permute(arena, pass, order));
}

static Pass *in_order_of_stores(Arena *arena, Pass *pass) {
    const Facts *facts = pass->rank > 1 && pass->owned ? analyse_pass(arena, pass) : NULL;
    for (int i = 0; facts && i < facts->accesses.count && !minds_order(facts); i++) {
        Order order;
        const Access *access = &facts->accesses.items[i];
        if (access->kind != ACCESS_OWNED || !order_in_memory(access, pass->rank, &order)) continue;
        Pass *ordered = find_streams(arena, permute(arena, pass, order));
        return ordered->owned ? pass : ordered;
    }
    return pass;
}

Passes order_axes(Arena *arena, Passes passes) { return map_passes(arena, passes, in_best_order); }

Passes order_stores(Arena *arena, Passes passes) {
    return map_passes(arena, passes, in_order_of_stores);
}
