/* Takes a short last axis as the lanes of a vector, so that `u8[h, w, 3]` is read and stored as
 * `u8x3[h, w]` is. First the grid's axis of channels, if it has one, is written out. */
#include "transform/transform.h"

#include "support/text.h"
#include "transform/substitute.h"
#include "transform/vectors.h"

static int short_extent(const Expression *extent) {
    return is_constant(extent) && integer_value(extent) >= 2 && integer_value(extent) <= MAX_LANES
               ? (int)integer_value(extent)
               : 0;
}

static int channels_of(const Array *array) {
    return array->rank < 2 || array->element.lanes > 1 || array->is_image || array->reducer
               ? 0
               : short_extent(array->extents[array->rank - 1]);
}

static int channel_axis(const Facts *facts) {
    for (int i = 0; i < facts->accesses.count; i++) {
        const Access *access = &facts->accesses.items[i];
        for (int axis = 0; channels_of(access->array) && axis < facts->pass->rank; axis++)
            if (access->indices[access->array->rank - 1].depends == 1U << axis &&
                short_extent(facts->pass->bounds[axis]))
                return axis;
    }
    return FIXED_AXIS;
}

static void fix_axis(Stream *stream, int fixed, int value) {
    for (int axis = 0; axis < stream->array->rank; axis++) {
        int *grid_axis = &stream->pattern.grid_axis[axis];
        if (*grid_axis == fixed) stream->pattern.constant[axis] = value;
        *grid_axis = *grid_axis == fixed ? FIXED_AXIS : *grid_axis - (*grid_axis > fixed);
    }
}

/* Each point of the result does the work of all points along that axis. */
static Pass *write_out_axis(Arena *arena, const Pass *pass, int fixed) {
    Stream *streams[MAX_STREAMS];
    Substitution substitution = new_substitution(arena);
    substitution.rewriter.streams = streams;
    Pass *result = empty_like(arena, pass);
    result->rank--;
    for (int axis = fixed; axis < result->rank; axis++) {
        Variable *variable = result->grid[axis] = NEW(arena, Variable);
        *variable = *pass->grid[axis + 1];
        variable->axis = axis;
        result->bounds[axis] = pass->bounds[axis + 1];
        map_put(arena, &substitution.rewriter.variables, variable->label, variable);
    }
    for (int channel = 0; channel < short_extent(pass->bounds[fixed]); channel++) {
        for (int i = 0; i < pass->streams.count; i++) {
            const Stream *old = pass->streams.items[i];
            if (channel && !old->array->rank) continue;
            Stream *stream = streams[old->index] = add_stream(arena, result, old);
            stream->label = format(arena, "%schannel%d_", old->label, channel);
            fix_axis(stream, fixed, channel);
        }
        append_instance(&substitution, pass->body, pass->grid[fixed], wide(channel), "channel",
                        &result->body);
    }
    return result;
}

/* The arrays whose every access names a channel in range, if some of them move along the rows. One
 * that is stored must be stored in all channels. */
static ArraySet find_interleaved(const Facts *facts) {
    ArraySet fit = 0, unfit = 0, moving = 0;
    int stored[MAX_PARAMETERS] = {0};
    for (int i = 0; i < facts->accesses.count; i++) {
        const Access *access = &facts->accesses.items[i];
        const Array *array = access->array;
        if (!channels_of(array)) continue;
        const Index *last = &access->indices[array->rank - 1];
        Offsets channel = last->offsets;
        bool is_known = last->kind == INDEX_AFFINE && !channel.scale && !channel.stretch.low &&
                        channel.low >= 0 && channel.high < channels_of(array);
        *(is_known ? &fit : &unfit) |= set_of(array);
        if (access->indices[array->rank - 2].depends >> (facts->pass->rank - 1) & 1)
            moving |= set_of(array);
    }
    for (int i = 0; i < facts->pass->streams.count; i++) {
        const Stream *stream = facts->pass->streams.items[i];
        if (!stream->stored || !channels_of(stream->array)) continue;
        stored[stream->array->index]++;
        for (int axis = 0; axis + 1 < stream->array->rank; axis++)
            if (stream->pattern.grid_axis[axis] == FIXED_AXIS) unfit |= set_of(stream->array);
    }
    for (int i = 0; i < facts->arrays.count; i++) {
        const Array *array = facts->arrays.items[i];
        if (stored[array->index] && stored[array->index] != channels_of(array))
            unfit |= set_of(array);
    }
    return fit & ~unfit & moving;
}

typedef struct Interleaver {
    Array *vectors[MAX_PARAMETERS];
    Expression *channels[MAX_STREAMS]; /* what stands for each of the old streams */
} Interleaver;

static Expression *read_lane(Rewriter *rewriter, Expression *node) {
    const Interleaver *interleaver = rewriter->context;
    if (node->stream) return copy_node(rewriter->arena, interleaver->channels[node->stream->index]);
    node = rewrite_parts(rewriter, node);
    if (!node->array || !is_of_op(node->array) || !interleaver->vectors[node->array->index])
        return node;
    Expression *read = copy_node(rewriter->arena, node);
    read->array = interleaver->vectors[node->array->index];
    read->type = read->array->element;
    Expression *index = operand(read, --read->operands.count);
    return lane_node(
        rewriter->arena, read,
        retyped_node(rewriter->arena, EXPRESSION_CONVERT, index, scalar_type(SCALAR_I64)));
}

static Stream *vector_stream(Arena *arena, Pass *pass, const Stream *old, Array *vectors) {
    for (int i = 0; i < pass->streams.count; i++) {
        Stream *stream = pass->streams.items[i];
        if (stream->array != vectors ||
            !same_pattern(&stream->pattern, &old->pattern, vectors->rank))
            continue;
        stream->loaded |= old->loaded;
        return stream;
    }
    Stream *stream = add_stream(arena, pass, old);
    stream->array = vectors;
    return stream;
}

/* A stored channel is a variable, and the body ends by storing the vector of them. */
static Pass *interleave(Arena *arena, const Facts *facts, ArraySet arrays) {
    Interleaver interleaver = {0};
    Expression *stored[MAX_STREAMS][MAX_LANES] = {0};
    Pass *pass = empty_like(arena, facts->pass);
    for (int i = 0; i < facts->arrays.count; i++) {
        const Array *array = facts->arrays.items[i];
        if (!(arrays & set_of(array))) continue;
        interleaver.vectors[array->index] = as_vectors(arena, array, channels_of(array));
        interleaver.vectors[array->index]->rank--;
    }
    for (int i = 0; i < facts->pass->streams.count; i++) {
        const Stream *old = facts->pass->streams.items[i];
        Array *vectors = interleaver.vectors[old->array->index];
        Stream *stream =
            vectors ? vector_stream(arena, pass, old, vectors) : add_stream(arena, pass, old);
        Expression **channel = &interleaver.channels[old->index];
        *channel = stream_node(arena, stream, pass->span);
        if (!vectors) continue;
        int64_t lane = old->pattern.constant[vectors->rank];
        *channel = fixed_lane(arena, *channel, lane);
        if (old->stored)
            *channel = stored[stream->index][lane] =
                add_stand_in(arena, pass, old, "lane", *channel);
    }
    Block body = map_expressions(arena, facts->pass->body, read_lane, &interleaver);
    APPEND_ALL(arena, pass->body, body);
    for (int i = 0; i < pass->streams.count; i++)
        if (stored[i][0])
            APPEND(arena, pass->body, store_lanes(arena, pass->streams.items[i], stored[i]));
    pass->measure = measure_block(pass->body);
    return pass;
}

static bool can_write_out(const Facts *facts) {
    const Pass *pass = facts->pass;
    for (int i = 0; i < facts->reductions.count; i++)
        if (facts->reductions.items[i].array->reducer != REDUCER_FOLD &&
            facts->reductions.items[i].array->reducer != REDUCER_HISTOGRAM)
            return false;
    /* A pass that ignores its coordinates walks its arrays as one long row already. */
    return facts->uses_grid && pass->rank > 1 && pass->streams.count * MAX_LANES < MAX_STREAMS &&
           pass->measure.cost * MAX_LANES <= UNROLLED_COST &&
           pass->measure.private_bytes * MAX_LANES <= MAX_PRIVATE_BYTES;
}

static Array *with_extent(Substitution *substitution, const Array *array, const Variable *size,
                          Expression *extent) {
    Arena *arena = substitution->rewriter.arena;
    Array *copy = map_get(&substitution->rewriter.arrays, array->label);
    if (copy || !array->rank || array->extents[array->rank - 1]->variable != size)
        return copy ? copy : (Array *)array;
    copy = NEW(arena, Array);
    *copy = *array;
    copy->extents[array->rank - 1] = extent;
    map_put(arena, &substitution->rewriter.arrays, array->label, copy);
    return copy;
}

const Pass *with_channels(Arena *arena, const Facts *facts, int channels) {
    enum { PICTURE_RANK = 3 };
    const Pass *old = facts->pass;
    const Variable *size = old->rank >= PICTURE_RANK ? old->bounds[old->rank - 1]->variable : NULL;
    if (!size || size->kind != VARIABLE_SIZE || facts->reductions.count || old->owned ||
        old->is_ragged)
        return NULL;
    Stream *streams[MAX_STREAMS];
    Substitution substitution = new_substitution(arena);
    substitution.rewriter.streams = streams;
    Pass *pass = empty_like(arena, old);
    Expression *extent = pass->bounds[pass->rank - 1] =
        integer_node(arena, SCALAR_I64, old->span, wide(channels));
    for (int i = 0; i < facts->arrays.count; i++)
        with_extent(&substitution, facts->arrays.items[i], size, extent);
    for (int i = 0; i < old->streams.count; i++) {
        Stream *stream = streams[old->streams.items[i]->index] =
            add_stream(arena, pass, old->streams.items[i]);
        stream->array = with_extent(&substitution, stream->array, size, extent);
    }
    pass->body = rewrite_block(&substitution.rewriter, old->body);
    return pass;
}

const Pass *channels_as_lanes(Arena *arena, const Facts *facts) {
    if (!facts->pass->rank || facts->pass->is_ragged || has_layout(facts->pass) ||
        has_twin_views(facts))
        return NULL;
    int axis = channel_axis(facts);
    if (axis != FIXED_AXIS && !can_write_out(facts)) return NULL;
    if (axis != FIXED_AXIS) facts = analyse_pass(arena, write_out_axis(arena, facts->pass, axis));
    ArraySet arrays = find_interleaved(facts);
    if (!arrays) return NULL;
    Pass *pass = interleave(arena, facts, arrays);
    return narrow_ranges(arena, (Passes){&pass, .count = 1}).items[0];
}
