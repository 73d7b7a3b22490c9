#include "launch/alignment.h"

#include "ir/node.h"
#include "launch/specialize.h"
#include "schedule/blocks.h"
#include "schedule/placement.h"
#include "schedule/windows.h"
#include "support/counts.h"

/* An array whose blocks move in words. */
typedef struct Mover {
    const Array *array;
    int bytes; /* for each point along its last axis */
    int points;
    bool shifts; /* with the first column of the blocks */
    const Buffer *buffer; /* NULL for a scan's result */
} Mover;
typedef LIST(Mover) Movers;

static Mover mover_of(const Kernel *kernel, const Buffer *buffer) {
    if (buffer->stream)
        return (Mover){buffer->array, type_size(buffer->array->element), kernel->block.run, true,
                       buffer};
    bool along = along_rows(buffer).grid_axis == kernel->pass->rank - 1;
    return (Mover){buffer->array, bytes_along(buffer),
                   along ? kernel->block.run : kernel->block.rows, along, buffer};
}

/* Stores come first, since they gain most from being aligned. */
static Movers find_movers(const Builder *builder) {
    const Kernel *kernel = builder->kernel;
    Movers movers = {0};
    for (int stored = 1; stored >= 0; stored--) {
        for (int i = 0; i < kernel->buffers.count; i++) {
            const Buffer *buffer = kernel->buffers.items[i];
            if (moves_in_words(buffer) && (buffer->stream && buffer->stream->stored) == stored)
                APPEND(builder->arena, movers, mover_of(kernel, buffer));
        }
    }
    for (int i = 0; i < kernel->sinks.count; i++) {
        const Array *array = kernel->sinks.items[i]->array;
        if (array->reducer == REDUCER_SCAN)
            APPEND(builder->arena, movers,
                   ((Mover){array, type_size(array->element), kernel->block.run, true, NULL}));
    }
    return movers;
}

static int widest_access(int bytes) { return at_most(lowest_bit(bytes), 16); }

static void require_multiples(const Builder *builder, Formulas *conditions, const Formula *start,
                              const Array *array, const Stream *stream, int multiple) {
    Arena *arena = builder->arena;
    add_formula_once(arena, conditions, formula(arena, "!(%f & %d)", start, multiple - 1));
    for (int axis = 0; axis + 1 < array->rank; axis++) {
        bool unused_if_flat =
            builder->plan->flat && stream && stream->pattern.grid_axis[axis] != FIXED_AXIS;
        add_formula_once(
            arena, conditions,
            formula(arena, unused_if_flat ? "!(!$flat * %s.pitch%d & %d)" : "!(%s.pitch%d & %d)",
                    array->name, axis, multiple - 1));
    }
}

/* Blocks start `$head` points into a row, which aligns the leading array if its start allows. */
static void define_alignment(Builder *builder, Movers movers) {
    Arena *arena = builder->arena;
    const Mover *lead = movers.items;
    bool shifts = movers.count && !builder->kernel->block.even && walks_tiles(builder->kernel) &&
                  lead->shifts && lead->points > 1 && lead->bytes == widest_access(lead->bytes);
    if (shifts)
        let(builder, "$head", "(-%s.address & %d) / %d", lead->array->name,
            widest_access(lead->bytes * lead->points) - 1, lead->bytes);
    else let(builder, "$head", "0");
    Formulas whole = {0}, words = {0};
    for (int i = 0; i < movers.count; i++) {
        Mover mover = movers.items[i];
        const Stream *stream = mover.buffer ? mover.buffer->stream : NULL;
        const Formula *start =
            formula(arena, shifts && mover.shifts ? "%s.address + $head * %d" : "%s.address",
                    mover.array->name, mover.bytes);
        if (!mover.buffer && mover.array->reversed && !scans_down(mover.array))
            start = formula(arena, "%f + %f * %d", start, last_extent(builder), mover.bytes);
        require_multiples(builder, &whole, start, mover.array, stream,
                          widest_access(mover.bytes * mover.points));
        if (scalar_size(mover.array->element.scalar) < 4)
            require_multiples(builder, &words, start, mover.array, stream, 4);
    }
    const Formula *are_whole = all_of(builder, whole), *are_words = all_of(builder, words);
    builder->plan->alignment =
        define(builder, "$ALIGNMENT", whole.count ? "$cpu || %f ? 16 : %f ? 4 : 1" : "16",
               are_whole, are_words);
}

/* Blocks that cannot move 16 bytes at a time move a word at a time. Where a word is one element,
 * shorter runs keep the words of neighbouring work-items next to each other. */
static void shorten_unaligned_runs(Builder *builder, Movers movers) {
    const Kernel *kernel = builder->kernel;
    bool words = kernel->block.rows > 1 && !is_specialized(kernel) && kernel->block.run == 4 &&
                 movers.count && !has_given_block(kernel);
    for (int i = 0; i < movers.count; i++) words = words && movers.items[i].bytes == 4;
    if (!words) return;
    builder->plan->run = define(builder, "$RUN", "$ALIGNMENT == 4 ? min(%d, $RUN) : $RUN",
                                has_transposes(kernel) ? 1 : 2);
    if (has_transposes(kernel))
        builder->plan->rows = define(builder, "$ROWS", "$ALIGNMENT == 4 ? 2 * $ROWS : $ROWS");
}

static void define_vectors(Builder *builder) {
    const Kernel *kernel = builder->kernel;
    Formulas conditions = {0};
    for (int i = 0; i < kernel->facts->arrays.count; i++) {
        const Array *array = kernel->facts->arrays.items[i];
        if (!array->is_image && array->element.lanes % 2 == 0 && is_in_memory(kernel, array))
            require_multiples(builder, &conditions,
                              formula(builder->arena, "%s.address", array->name), array, NULL,
                              type_size(array->element));
    }
    if (conditions.count) define(builder, "$VECTORS", "%f", all_of(builder, conditions));
}

/* See common/gather.cl. The rest of a word may be another pass's to store. */
static void define_word_gathers(Builder *builder) {
    Arena *arena = builder->arena;
    const Kernel *kernel = builder->kernel;
    const Facts *facts = kernel->facts;
    bool scatters = false;
    for (int i = 0; i < facts->accesses.count; i++) {
        const Access *access = &facts->accesses.items[i];
        scatters |= access->node && fits_in_word(access->array) && !is_near(access);
    }
    if (!scatters || kernel->count > 1) return;
    Formulas conditions = {0};
    for (int i = 0; i < facts->arrays.count; i++) {
        const Array *array = facts->arrays.items[i];
        if (!fits_in_word(array) || !(facts->gathered & set_of(array))) continue;
        const Formula *row = formula(arena, "%s.shape%d * %d", array->name, array->rank - 1,
                                     type_size(array->element)),
                      *all = row;
        for (int axis = 0; axis + 1 < array->rank; axis++) {
            APPEND(arena, conditions, formula(arena, "%s.shape%d > 0", array->name, axis));
            all = formula(arena, "%f + min(%s.shape%d, 1 << 29) * min(%s.pitch%d, 1 << 31)", all,
                          array->name, axis, array->name, axis);
        }
        APPEND(arena, conditions, formula(arena, "%f >= 4 && %f < 1 << 31", row, all));
    }
    define(builder, "$WORD_GATHERS", "$cpu && $NARROW && %f", all_of(builder, conditions));
}

void define_alignments(Builder *builder) {
    Movers movers = find_movers(builder);
    define_alignment(builder, movers);
    shorten_unaligned_runs(builder, movers);
    define_vectors(builder);
    define_word_gathers(builder);
}

void define_skews(Builder *builder, const Formula *first_row) {
    const Kernel *kernel = builder->kernel;
    const Formula *head = formula(builder->arena, "$head");
    for (int i = 0; i < kernel->buffers.count; i++) {
        const Buffer *buffer = kernel->buffers.items[i];
        if (!has_skew(kernel, buffer)) continue;
        Mover mover = mover_of(kernel, buffer);
        const char *name = buffer->array->name;
        int64_t rows =
            buffer->stream ? buffer->stream->pattern.grid_axis[0] == 0 : buffer->footprint[0].scale;
        const Formula *start =
            formula(builder->arena, "%s.address + %f * %d + %f * %l * (%s.pitch0 & 3)", name,
                    mover.shifts ? head : first_row, mover.bytes, mover.shifts ? first_row : head,
                    rows, name);
        define(builder, own_name(builder, buffer->label, buffer->stream ? "skew" : "_skew"),
               "$ALIGNMENT == 1 && %s %% 4 == 0 ? (%f & 3) + 4 * (%s.pitch0 & %d) : -1",
               mover.shifts ? "$ROWS" : "$RUN", start, name, rows || !buffer->stream ? 3 : 0);
    }
}

void define_staging(Builder *builder, const Formula *runs, const Formula *downward) {
    const Kernel *kernel = builder->kernel;
    int bytes = 0;
    for (int i = 0; i < kernel->buffers.count; i++)
        if (kernel->buffers.items[i]->kind == BUFFER_STAGING)
            bytes += type_size(kernel->buffers.items[i]->array->element);
    if (!bytes) return;
    let(builder, "$staged", "$GROUP * $ROWS * $RUN * %f * %d", runs, bytes);
    define(builder, "$STAGED",
           "$ALIGNMENT == 1 && %f && !%f && $groups < $limit && $staged <= $local_memory / 2",
           size_if_specialized(builder, 1, 0),
           downward ? downward : number_formula(builder->arena, 0));
    define(builder, "$EXCHANGE", "$STAGED * $staged");
}

const Formula *dense_channels(Builder *builder) {
    const Facts *facts = builder->kernel->facts;
    Formulas conditions = {0};
    for (int i = 0; i < facts->arrays.count; i++) {
        const Array *array = facts->arrays.items[i];
        if (array->rank < builder->checks->op->arrays.items[array->index]->rank)
            APPEND(builder->arena, conditions,
                   formula(builder->arena, "%s.pitch%d == %d", array->name, array->rank - 1,
                           type_size(array->element)));
    }
    if (builder->plan->applies) APPEND(builder->arena, conditions, builder->plan->applies);
    return let(builder, "$dense", "%f", all_of(builder, conditions));
}
