#include "transform/transform.h"

#include "ir/rewrite.h"

static int exchanged(const Pass *pass, int axis) {
    return axis >= pass->rank - 2 ? 2 * pass->rank - 3 - axis : axis;
}

Pass *interchange_axes(Arena *arena, const Pass *pass) {
    Stream *streams[MAX_STREAMS];
    Rewriter rewriter = {arena, .suffix = "", .streams = streams};
    Pass *result = pass_with_body(arena, pass, (Block){0});
    for (int axis = 0; axis < pass->rank; axis++) {
        Variable *variable = result->grid[axis] = NEW(arena, Variable);
        *variable = *pass->grid[exchanged(pass, axis)];
        variable->axis = axis;
        result->bounds[axis] = pass->bounds[exchanged(pass, axis)];
        map_put(arena, &rewriter.variables, variable->label, variable);
    }
    result->streams = (Streams){0};
    for (int i = 0; i < pass->streams.count; i++) {
        Stream *stream = streams[i] = NEW(arena, Stream);
        *stream = *pass->streams.items[i];
        for (int axis = 0; axis < stream->array->rank; axis++)
            stream->pattern.grid_axis[axis] = exchanged(pass, stream->pattern.grid_axis[axis]);
        APPEND(arena, result->streams, stream);
    }
    result->body = rewrite_block(&rewriter, pass->body);
    return result;
}
