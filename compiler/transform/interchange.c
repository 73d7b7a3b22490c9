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
    Pass *result = pass_with_body(arena, pass, (Block){0});
    for (int axis = 0; axis < pass->rank; axis++) {
        Variable *variable = result->grid[axis] = NEW(arena, Variable);
        *variable = *pass->grid[order.axes[axis]];
        variable->axis = places[order.axes[axis]] = axis;
        result->bounds[axis] = pass->bounds[order.axes[axis]];
        map_put(arena, &rewriter.variables, variable->label, variable);
    }
    result->streams = (Streams){0};
    for (int i = 0; i < pass->streams.count; i++) {
        Stream *stream = streams[i] = NEW(arena, Stream);
        *stream = *pass->streams.items[i];
        for (int axis = 0; axis < stream->array->rank; axis++)
            if (stream->pattern.grid_axis[axis] != FIXED_AXIS)
                stream->pattern.grid_axis[axis] = places[stream->pattern.grid_axis[axis]];
        APPEND(arena, result->streams, stream);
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

/* A store fixes the order, and so do positions, scans and lists. A layout counts on it. */
static bool minds_order(const Facts *facts) {
    for (int i = 0; i < facts->accesses.count; i++) {
        const Access *access = &facts->accesses.items[i];
        Reducer reducer = access->array->reducer;
        if (access->writes &&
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

static bool is_own_element(Arena *arena, const Pass *pass, const Expression *read) {
    if (read->kind != EXPRESSION_READ || read->array->role > ROLE_TEMP ||
        read->array->rank != pass->rank)
        return false;
    for (int axis = 0; axis < pass->rank; axis++)
        if (grid_axis_of(operand(read, axis)) != axis ||
            !same_formula(spec_formula(arena, read->array->extents[axis]),
                          spec_formula(arena, pass->bounds[axis])))
            return false;
    return true;
}

static Expression *streamed(Arena *arena, Pass *pass, Stream wanted, const Expression *node) {
    Stream *stream = NULL;
    for (int i = 0; i < pass->streams.count; i++)
        if (pass->streams.items[i]->array == wanted.array) stream = pass->streams.items[i];
    if (!stream) {
        stream = NEW(arena, Stream);
        *stream = wanted;
        stream->index = pass->streams.count;
        APPEND(arena, pass->streams, stream);
    }
    return stream_node(arena, stream, node->span);
}

/* A stream's axes are in the grid's order. So the old ones become reads, and some reads streams. */
static Expression *find_streams(Rewriter *rewriter, Expression *node) {
    Arena *arena = rewriter->arena;
    Pass *pass = rewriter->context;
    if (node->stream)
        return node->stream->array->rank ? stream_as_read(arena, pass, node)
                                         : streamed(arena, pass, *node->stream, node);
    if (!is_own_element(arena, pass, node)) return rewrite_parts(rewriter, node);
    Stream own = {node->array,
                  {.grid_axis = {0, 1, 2, 3}},
                  node->array->label,
                  .loaded = true,
                  .fixed = true};
    return streamed(arena, pass, own, node);
}

Passes order_axes(Arena *arena, Passes passes) {
    Passes ordered = {0};
    for (int i = 0; i < passes.count; i++) {
        Pass *pass = passes.items[i];
        const Facts *facts = pass->rank > 1 && !pass->owned ? analyse_pass(arena, pass) : NULL;
        Order order = facts && !minds_order(facts) ? best_order(facts) : as_written();
        if (!same_order(order, as_written())) {
            pass = permute(arena, pass, order);
            pass->streams = (Streams){0};
            /* The suffix gives each `let` a variable that knows its new value. */
            pass->body = rewrite_block(
                &(Rewriter){arena, find_streams, .context = pass, .suffix = ""}, pass->body);
        }
        APPEND(arena, ordered, pass);
    }
    return ordered;
}
