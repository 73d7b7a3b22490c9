#include "schedule/blocks.h"

#include "ir/node.h"
#include "schedule/placement.h"
#include "schedule/sinks.h"
#include "schedule/windows.h"
#include "support/counts.h"

enum {
    WIDEST_ACCESS = 16,
    BLOCK_BYTES = 512, /* loaded in one step */
    MAX_ITEMS = 256,
    MAX_ITEMS_BYTES = 4096, /* loaded and stored */
    ROLLED_ROWS = 32,
    ORDERED_BYTES = 64,
    RAGGED_RUN = 8, /* a longer one shares its search for a row, but strides too far */
    GPU_COLUMN_BYTES = 192,
};

/* What the arrays that could move in words ask of one axis of the block. */
typedef struct Demand {
    int least; /* points that fill whole words in all of them */
    int best; /* points beyond which an access would split */
    int loaded, stored; /* bytes for each point */
    int shared; /* those of the loaded ones that other rows load too, and so come from a cache */
} Demand;

static void add_demand(Demand *demand, int bytes) {
    int unit = at_most(lowest_bit(bytes), WIDEST_ACCESS);
    if (demand->least < 4 / unit) demand->least = 4 / unit;
    if (!demand->best || demand->best > WIDEST_ACCESS / unit) demand->best = WIDEST_ACCESS / unit;
}

static int widest_run(const Demand *demand) {
    return demand->best > demand->least ? demand->best : demand->least;
}

static void find_demands(const Kernel *kernel, Demand *columns, Demand *rows) {
    for (int i = 0; i < kernel->buffers.count; i++) {
        const Buffer *buffer = kernel->buffers.items[i];
        if (buffer->stream && runs_along_rows(kernel->pass, buffer->stream)) {
            int size = type_size(buffer->array->element);
            add_demand(columns, size);
            columns->loaded += buffer->stream->loaded * size;
            columns->stored += buffer->stream->stored * size;
        } else if (buffer->kind == BUFFER_SEGMENT) {
            add_demand(columns, type_size(buffer->array->element));
            columns->loaded += type_size(buffer->array->element);
        } else if (moves_in_words(buffer) && follows_columns(kernel, buffer)) {
            add_demand(buffer->transposed ? rows : columns, bytes_along(buffer));
            columns->loaded += bytes_along(buffer);
            if (buffer->array->rank < kernel->pass->rank) columns->shared += bytes_along(buffer);
        }
    }
    for (int i = 0; i < kernel->sinks.count; i++)
        if (kernel->sinks.items[i]->array->reducer == REDUCER_SCAN)
            add_demand(columns, type_size(kernel->sinks.items[i]->array->element));
    if (fuses_rows(kernel)) columns->loaded = (columns->loaded + kernel->count - 1) / kernel->count;
}

/* Rows of a block share the loads of a window that spans rows, and work that depends on the column
 * alone. Any stencil is worth the work-item that it would otherwise take for each row. */
static bool rows_share_work(const Kernel *kernel) {
    if (kernel->pass->rank < 2 || !walks_tiles(kernel)) return false;
    for (int i = 0; i < kernel->buffers.count; i++) {
        const Buffer *window = kernel->buffers.items[i];
        for (int axis = 0; has_footprint(window) && axis < window->array->rank; axis++) {
            Offsets offsets = window->footprint[axis];
            /* Long strides leave neighbours nothing to share. */
            if (offsets.grid_axis >= kernel->pass->rank - 2 && offsets.scale &&
                (offsets.high - offsets.low >= (offsets.scale > 2 ? offsets.scale : 1) ||
                 offsets.stretch.low))
                return true;
        }
    }
    return column_bytes(kernel) || kernel->block.even ||
           (kernel->locality.gathers && kernel->facts->uses_grid);
}

static bool spans_planes(const Kernel *kernel) {
    for (int i = 0; i < kernel->buffers.count; i++) {
        const Buffer *window = kernel->buffers.items[i];
        for (int axis = 0; has_footprint(window) && axis < window->array->rank - 2; axis++)
            if (window->footprint[axis].high > window->footprint[axis].low) return true;
    }
    return false;
}

static bool interpolates(const Facts *facts) {
    for (int i = 0; i < facts->accesses.count; i++)
        if (facts->accesses.items[i].node &&
            facts->accesses.items[i].node->kind == EXPRESSION_BILINEAR)
            return true;
    return false;
}

static int affordable_points(const Kernel *kernel, const Demand *columns) {
    enum { FEED_COST = 4, FLOAT_CELL_COST = 800 }; /* the second has loops of atomics */
    int64_t cost = kernel->measure.cost + 1;
    for (int i = 0; i < kernel->sinks.count; i++) {
        const Sink *sink = kernel->sinks.items[i];
        cost += is_table(sink) && is_compensated(sink)
                    ? FLOAT_CELL_COST * sink->value.lanes * sink->reduction->feeds
                    : FEED_COST;
    }
    /* Only tiles keep the boundary out of their unrolled code. */
    if (!walks_tiles(kernel)) cost += kernel->locality.border_cost;
    if (kernel->measure.has_open_loops || !kernel->unrolling || !kernel->pass->rank) return 1;
    return power_up_to(at_most(BLOCK_COST / cost, BLOCK_BYTES / (columns->loaded + 1) + 1));
}

/* Returns the points that a block of shared rows can afford. */
static int choose_shared_rows(Kernel *kernel, const Demand *columns, int points) {
    GpuBlock *block = &kernel->block;
    bool gathers = kernel->locality.gathers;
    int kept = column_bytes(kernel);
    /* Neighbours share most of a stencil's work. */
    if (!gathers && points > 1) points *= kernel->sinks.count ? 2 : 8;
    else if (kept && points > 1) points *= 2;
    block->run = at_most(block->run, interpolates(kernel->facts) && !kept ? 4 : 8);
    /* As many rows as registers hold: narrow ones can be more. Rows that take several stores are
     * best sent soon. */
    block->rows = (gathers && !kept) || spans_planes(kernel) ? 4
                  : block->run * columns->loaded <= 8        ? 16
                                                             : 8;
    if (block->run * columns->stored > WIDEST_ACCESS) {
        block->staged_rows = gathers ? 0 : at_most(block->rows, points / block->run);
        block->rows = gathers ? 4 : 2;
    }
    while (block->run > columns->least && block->run * kept > GPU_COLUMN_BYTES) block->run /= 2;
    while (block->rows > 2 && block->run * block->rows > points) block->rows /= 2;
    return points;
}

/* Whether a work-item spends nearly all its time waiting for its loads. */
static bool is_light(const Kernel *kernel) {
    enum { LIGHT_COST = 16 };
    return kernel->measure.cost < LIGHT_COST &&
           (kernel->pass->rank < 2 || kernel->axes == AXES_FLATTENED);
}

/* These two return the runs in a tile's step. */
static int choose_default_block(Kernel *kernel, const Demand *columns, const Demand *rows) {
    GpuBlock *block = &kernel->block;
    int points = affordable_points(kernel, columns);
    /* Records are stored one by one, so neighbouring ones should come from neighbouring work-items.
     */
    block->run = kernel->pass->is_ragged                ? RAGGED_RUN
                 : has_sink(kernel, 1U << SINK_RECORDS) ? columns->least
                                                        : widest_run(columns);
    block->rows = 1;
    if (rows->best) {
        block->rows = at_most(widest_run(rows), 8);
        block->run = at_most(block->run, 8);
    } else if (rows_share_work(kernel)) {
        points = choose_shared_rows(kernel, columns, points);
    }
    while (block->run > 1 && block->run * block->rows > points &&
           (block->run > columns->least || block->rows == 1))
        block->run /= 2;
    block->rows = at_most(block->rows, points > block->run ? points / block->run : 1);

    int in_flight = kernel->sinks.count ? 128
                    : is_light(kernel)  ? 32
                                        : 64,
        fetched = columns->loaded - columns->shared,
        bytes = block->run * (fetched > 0 ? fetched : WIDEST_ACCESS);
    return block->rows > 1
               ? 1
               : power_up_to(at_most(at_most(in_flight / bytes, 8), points / block->run));
}

static int take_block(Kernel *kernel, const Demand *columns, int64_t rows, int64_t width) {
    /* Drivers take minutes over many copies of a border that repeats. */
    int most = at_most(at_most(MAX_ITEMS, 8 * (int64_t)affordable_points(kernel, columns)),
                       power_up_to(2 * BLOCK_COST / (kernel->locality.inner_border_cost + 1))),
        bytes = columns->loaded + columns->stored;
    if (bytes) most = at_most(most, power_up_to(MAX_ITEMS_BYTES / bytes));
    int items = at_most(width, most);
    kernel->block.run =
        at_most(lowest_bit(items), kernel->pass->is_ragged ? 2 * RAGGED_RUN : widest_run(columns));
    kernel->block.rows = walks_tiles(kernel) && rows ? at_most(rows, most / items) : 1;
    int runs = at_most(items / kernel->block.run, 16);
    kernel->block.given_bytes = kernel->block.run * runs * kernel->block.rows * bytes;
    return runs;
}

bool has_given_block(const Kernel *kernel) {
    return kernel->pass->layouts[FAMILY_GPU].item_columns || kernel->axes == AXES_INTERCHANGED;
}

bool has_fixed_rows(const Kernel *kernel) {
    return kernel->pass->layouts[FAMILY_GPU].item_rows || kernel->axes == AXES_INTERCHANGED;
}

static int runs_for(const Kernel *kernel, Traversal traversal, const Demand *columns, int tiled) {
    int run = kernel->block.run, widest = 4;
    if (traversal == TRAVERSAL_TILES) return tiled;
    if (traversal == TRAVERSAL_RAGGED) return 1;
    for (int i = 0; i < kernel->sinks.count; i++)
        if (fed_bytes(kernel->sinks.items[i]) > widest) widest = fed_bytes(kernel->sinks.items[i]);
    int most = traversal == TRAVERSAL_CHUNKS ? ORDERED_BYTES / widest / run
                                             : at_most(ORDERED_BYTES / widest, 8);
    if (has_given_block(kernel)) return power_up_to(at_most(tiled, most));
    /* Each of a panel's runs has its own code for the boundary, and for what its row shares. */
    if (traversal == TRAVERSAL_PANELS &&
        (buffer_of(kernel, BUFFER_WINDOW) || buffer_of(kernel, BUFFER_ROW)))
        most = at_most(most, 4);
    return power_up_to(at_most(at_most(most, affordable_points(kernel, columns) / run),
                               3 * ORDERED_BYTES / (run * (columns->loaded + 1))));
}

void choose_gpu_block(Kernel *kernel) {
    GpuBlock *block = &kernel->block;
    const Pass *pass = kernel->pass;
    Demand columns = {.least = 1}, rows = {.least = 1};
    Layout layout = pass->layouts[FAMILY_GPU];
    find_demands(kernel, &columns, &rows);
    block->even = kernel->facts->uses_parity;
    block->least_run = columns.least;
    /* A work-item takes all channels of a point, so that its neighbours' accesses join its own. */
    int runs = kernel->axes == AXES_INTERCHANGED
                   ? take_block(kernel, &columns, integer_value(pass->bounds[pass->rank - 2]),
                                kernel->sinks.count ? 8 : 2)
               : layout.item_columns
                   ? take_block(kernel, &columns, layout.item_rows, layout.item_columns)
                   : choose_default_block(kernel, &columns, &rows);
    for (int i = 0; i < kernel->sweeps.count; i++) {
        Sweep *sweep = &kernel->sweeps.items[i];
        sweep->runs = runs_for(kernel, sweep->traversals[FAMILY_GPU], &columns, runs);
    }
    block->stored_bytes = block->run * columns.stored;
    place_buffers(kernel);
    block->rolls = column_bytes(kernel) && block->rows > 1 && walks_tiles(kernel) &&
                   !buffer_of(kernel, BUFFER_WINDOW);
    if (block->rolls && !has_given_block(kernel)) block->rows = ROLLED_ROWS;
}

/* Pairs take half the registers, and share less along a row, so their blocks can be twice as wide.
 * A tall window gains more from a tall block. */
void widen_for_pairs(Kernel *kernel) {
    bool widens = kernel->block.run == 8 && kernel->block.rows >= 8 && !is_specialized(kernel) &&
                  !has_given_block(kernel);
    for (int i = 0; i < kernel->buffers.count; i++) {
        const Buffer *window = kernel->buffers.items[i];
        if (window->kind == BUFFER_WINDOW)
            widens &= bytes_along(window) == 1 &&
                      window->footprint[0].high - window->footprint[0].low < 3;
    }
    if (!widens) return;
    kernel->block.run = WIDEST_ACCESS;
    kernel->block.rows = 8;
}

bool may_shorten_runs(const Kernel *kernel) {
    const GpuBlock *block = &kernel->block;
    return kernel->pass->rank > 1 && block->run > 1 && block->least_run == 1 && !block->even &&
           !has_given_block(kernel) && !has_transposes(kernel) && !kernel->pass->is_ragged &&
           !kernel->tiling && !has_sink(kernel, ORDERED_SINKS) &&
           !has_traversal(kernel, TRAVERSAL_PANELS);
}

/* A longer run has narrow lanes, which take several times their registers once they are unpacked.
 */
bool may_hold_rows(const Kernel *kernel) {
    return kernel->sweeps.count == 1 && kernel->block.run <= 4 && !has_given_block(kernel) &&
           !is_specialized(kernel);
}
