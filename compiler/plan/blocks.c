/* Chooses how many points a work-item handles at a time, and which arrays move a block at a time.
 * A GPU wants 16-byte accesses and enough of them in flight, within its registers; a CPU wants runs
 * long enough to vectorize, within its first cache. */
#include "plan/planner.h"

enum {
    WIDEST_ACCESS = 16,

    BLOCK_BYTES = 512, /* loaded in one step */
    MAX_ITEMS = 256,
    MAX_ITEMS_BYTES = 4096, /* loaded and stored */
    ROLLED_ROWS = 32,
    ORDERED_BYTES = 64,
    CPU_STATE_BYTES = 8192,
    CPU_HELD_BYTES = 24 << 10,
    GPU_HELD_BYTES = 192,
};

static int lowest_bit(int64_t value) { return (int)(value & -value); }

static int at_most(int64_t value, int64_t limit) { return (int)(value < limit ? value : limit); }

/* The largest power of two up to `value`, and at least 1. */
static int power_up_to(int64_t value) {
    int power = 1;
    while (power <= value / 2 && power < 1 << 20) power *= 2;
    return power;
}

/* What the arrays that could move in words ask of one axis of the block. */
typedef struct Demand {
    int least; /* points that fill whole words in all of them */
    int best; /* points beyond which an access would split */
    int loaded, stored; /* bytes for each point */
} Demand;

static void add_demand(Demand *demand, int bytes) {
    int unit = at_most(lowest_bit(bytes), WIDEST_ACCESS);
    if (demand->least < 4 / unit) demand->least = 4 / unit;
    if (!demand->best || demand->best > WIDEST_ACCESS / unit) demand->best = WIDEST_ACCESS / unit;
}

bool runs_along_rows(const Pass *pass, const Stream *stream) {
    const Array *array = stream->array;
    return array->rank && !array->is_image && pass->rank &&
           stream->pattern.grid_axis[array->rank - 1] == pass->rank - 1;
}

static int bytes_along(const Window *window) {
    return (int)window->axes[window->array->rank - 1].scale * type_size(window->array->element);
}

static void find_demands(const Planner *planner, Demand *columns, Demand *rows) {
    for (int i = 0; i < planner->pass->streams.count; i++) {
        const Stream *stream = planner->pass->streams.items[i];
        if (!runs_along_rows(planner->pass, stream)) continue;
        int size = type_size(stream->array->element);
        add_demand(columns, size);
        columns->loaded += stream->loaded * size;
        columns->stored += stream->stored * size;
    }
    for (int i = 0; i < planner->plan->windows.count; i++) {
        const Window *window = planner->plan->windows.items[i];
        if (!window->loaded || !follows_columns(planner, window)) continue;
        add_demand(window->transposed ? rows : columns, bytes_along(window));
        columns->loaded += bytes_along(window);
    }
    for (int i = 0; i < planner->plan->sinks.count; i++)
        if (planner->plan->sinks.items[i]->array->reducer == REDUCER_SCAN)
            add_demand(columns, type_size(planner->plan->sinks.items[i]->array->element));
}

/* Rows of a block share the loads of a window that spans rows, and work that depends on the column
 * alone. Any stencil is worth the work-item that it would otherwise take for each row. */
static bool rows_share_work(const Planner *planner) {
    if (planner->pass->rank < 2 || !planner->plan->only_tiles) return false;
    for (int i = 0; i < planner->plan->windows.count; i++) {
        const Window *window = planner->plan->windows.items[i];
        for (int axis = 0; axis < window->array->rank; axis++) {
            struct WindowAxis reach = window->axes[axis];
            /* Long strides leave neighbours nothing to share. */
            if (reach.grid_axis >= planner->pass->rank - 2 && reach.scale &&
                (reach.high - reach.low >= (reach.scale > 2 ? reach.scale : 1) || reach.back))
                return true;
        }
    }
    return planner->held_bytes || planner->plan->even ||
           (planner->reads_far && planner->plan->uses_grid);
}

static bool spans_planes(const Planner *planner) {
    for (int i = 0; i < planner->plan->windows.count; i++) {
        const Window *window = planner->plan->windows.items[i];
        for (int axis = 0; axis < window->array->rank - 2; axis++)
            if (window->axes[axis].high > window->axes[axis].low) return true;
    }
    return false;
}

static int64_t affordable_points(const Planner *planner, const Demand *columns) {
    Measure measure = planner->measure;
    int64_t cost = measure.cost + 4 * (int64_t)planner->plan->sinks.count + 1;
    /* Only tiles keep the rim out of their unrolled code. */
    if (!planner->plan->only_tiles) cost += planner->border_cost;
    if (measure.has_open_loops || !planner->plan->unrolls || !planner->pass->rank) return 1;
    return at_most(BLOCK_COST / cost, BLOCK_BYTES / (columns->loaded + 1) + 1);
}

static void choose_default_block(Planner *planner, const Demand *columns, const Demand *rows) {
    int points = power_up_to(affordable_points(planner, columns));
    int run = columns->best > columns->least ? columns->best : columns->least;
    planner->rows = 1;
    if (rows->best) {
        planner->rows = at_most(rows->best > rows->least ? rows->best : rows->least, 8);
        run = at_most(run, 8);
    } else if (rows_share_work(planner)) {
        /* Neighbours share most of a stencil's work. */
        if (!planner->reads_far && points > 1) points *= planner->plan->sinks.count ? 2 : 8;
        else if (planner->held_bytes && points > 1) points *= 2;
        bool long_points = planner->plan->temp || (planner->interpolates && !planner->held_bytes);
        run = at_most(run, long_points ? 4 : 8);
        /* As many rows as registers hold: narrow ones can be more. Rows that take several stores
         * are best sent soon. */
        planner->rows = (planner->reads_far && !planner->held_bytes) || spans_planes(planner) ? 4
                        : run * columns->loaded <= 8                                          ? 16
                                                                                              : 8;
        if (run * columns->stored > WIDEST_ACCESS && !planner->plan->temp) {
            planner->staged_rows = planner->reads_far ? 0 : at_most(planner->rows, points / run);
            planner->rows = planner->reads_far ? 4 : 2;
        }
        while (run > columns->least && run * planner->held_bytes > GPU_HELD_BYTES) run /= 2;
        while (planner->rows > 2 && run * planner->rows > points) planner->rows /= 2;
    }
    while (run > 1 && run * planner->rows > points && (run > columns->least || planner->rows == 1))
        run /= 2;
    planner->rows = at_most(planner->rows, points > run ? points / run : 1);
    planner->run[FAMILY_GPU] = run;

    int in_flight = planner->plan->sinks.count ? 128 : 32,
        bytes = run * (columns->loaded ? columns->loaded : WIDEST_ACCESS);
    planner->runs =
        planner->rows > 1 ? 1 : power_up_to(at_most(at_most(in_flight / bytes, 8), points / run));
}

static void choose_gpu_block(Planner *planner) {
    Demand columns = {.least = 1}, rows = {.least = 1};
    Layout layout = planner->pass->layouts[FAMILY_GPU];
    find_demands(planner, &columns, &rows);
    if (is_chain(planner->plan))
        columns.loaded =
            (columns.loaded + planner->plan->phase_count - 1) / planner->plan->phase_count;
    choose_default_block(planner, &columns, &rows);
    planner->points = power_up_to(affordable_points(planner, &columns));
    planner->run_bytes = planner->run[FAMILY_GPU] * (columns.loaded + 1);
    planner->stored_bytes = planner->run[FAMILY_GPU] * columns.stored;
    planner->twin_run = 2 * columns.least;
    if (!layout.item_columns) return;
    /* Drivers take minutes over many copies of a border that repeats. */
    int most = at_most(at_most(MAX_ITEMS, 8 * (int64_t)planner->points),
                       power_up_to((int64_t)2 * BLOCK_COST / (planner->inner_border_cost + 1)));
    int bytes = columns.loaded + columns.stored;
    if (bytes) most = at_most(most, power_up_to(MAX_ITEMS_BYTES / bytes));
    int items = at_most(layout.item_columns, most);
    int widest = columns.best > columns.least ? columns.best : columns.least;
    planner->run[FAMILY_GPU] = at_most(lowest_bit(items), widest);
    planner->runs = at_most(items / planner->run[FAMILY_GPU], 16);
    planner->rows =
        planner->plan->only_tiles && layout.item_rows ? at_most(layout.item_rows, most / items) : 1;
    planner->block_bytes = planner->run[FAMILY_GPU] * planner->runs * planner->rows * bytes;
}

int runs_for(const Planner *planner, const Sweep *sweep) {
    int run = planner->run[FAMILY_GPU], widest = 4;
    if (sweep->traversal == TRAVERSAL_TILES) return planner->runs;
    for (int i = 0; i < planner->plan->sinks.count; i++)
        if (type_size(planner->plan->sinks.items[i]->array->fed) > widest)
            widest = type_size(planner->plan->sinks.items[i]->array->fed);
    int most = sweep->traversal == TRAVERSAL_CHUNKS ? ORDERED_BYTES / widest / run
                                                    : at_most(ORDERED_BYTES / widest, 8);
    if (planner->pass->layouts[FAMILY_GPU].item_columns)
        return power_up_to(at_most(planner->runs, most));
    return power_up_to(
        at_most(at_most(most, planner->points / run), 3 * ORDERED_BYTES / planner->run_bytes));
}

/* One thread does a whole group's work, so a layout's group and items both lengthen its run. */
static int choose_cpu_run(const Planner *planner) {
    Layout layout = planner->pass->layouts[FAMILY_CPU];
    int run = planner->measure.has_open_loops || !planner->plan->unrolls || planner->crosses
                  ? CPU_SHORT_RUN
              : planner->plan->prefetches && !planner->plan->sinks.count ? 256
                                                                         : 4096;
    if (layout.group || layout.item_columns)
        run = at_most((int64_t)at_most(layout.group ? layout.group : 1, 4096) *
                          (layout.item_columns ? layout.item_columns : 1),
                      4096);
    for (int i = 0; i < planner->plan->sinks.count; i++) {
        const Sink *sink = planner->plan->sinks.items[i];
        bool by_panels =
            planner->sweeps.items[sink->sweep].traversal == TRAVERSAL_PANELS && needs_panels(sink);
        if (!is_table(sink) || sink->queues)
            run = at_most(at_most(run, by_panels ? 1024 : 256),
                          CPU_STATE_BYTES / type_size(sink->array->fed));
    }
    if (planner->held_bytes) run = at_most(run, CPU_HELD_BYTES / planner->held_bytes);
    return planner->pass->rank ? power_up_to(run) : 1;
}

static bool holds_own_point(const Window *window, const Stream *stream) {
    for (int axis = 0; window->array == stream->array && axis < window->array->rank; axis++) {
        struct WindowAxis reach = window->axes[axis];
        if (reach.scale != 1 || reach.grid_axis != stream->pattern.grid_axis[axis] ||
            reach.low > 0 || reach.high < 0)
            return false;
    }
    return window->array == stream->array && window->loaded && window->phases >> stream->phase & 1;
}

static void read_streams_from_windows(Planner *planner) {
    PassPlan *plan = planner->plan;
    for (int i = 0; i < planner->pass->streams.count; i++) {
        for (int k = 0; k < plan->windows.count && plan->wide[i]; k++) {
            if (!holds_own_point(plan->windows.items[k], planner->pass->streams.items[i])) continue;
            plan->wide[i] = false;
            plan->sources[i] = plan->windows.items[k];
        }
    }
}

/* Twins take half the registers, and share less along a row, so their blocks can be twice as wide.
 * A tall window gains more from a tall block. */
static void widen_for_twins(Planner *planner) {
    const PassPlan *plan = planner->plan;
    bool widens = planner->run[FAMILY_GPU] == 8 && planner->rows >= 8 && !plan->fixes &&
                  !planner->pass->layouts[FAMILY_GPU].item_columns;
    for (int i = 0; i < plan->windows.count; i++) {
        const Window *window = plan->windows.items[i];
        widens =
            widens && bytes_along(window) == 1 && window->axes[0].high - window->axes[0].low < 3;
    }
    if (!widens) return;
    planner->run[FAMILY_GPU] = WIDEST_ACCESS;
    planner->rows = 8;
}

void choose_blocks(Planner *planner) {
    PassPlan *plan = planner->plan;
    choose_loaded_windows(planner);
    choose_gpu_block(planner);

    int run = planner->run[FAMILY_GPU];
    for (int i = 0; i < planner->pass->streams.count; i++) {
        const Stream *stream = planner->pass->streams.items[i];
        plan->wide[i] = runs_along_rows(planner->pass, stream) &&
                        run * type_size(stream->array->element) % 4 == 0;
    }
    for (int i = 0; i < plan->windows.count; i++) {
        Window *window = plan->windows.items[i];
        if (!window->loaded) continue;
        if (!follows_columns(planner, window))
            /* Short lanes are loaded with their neighbours, which in a chain others may be storing.
             */
            window->loaded = planner->rows == 1 && bytes_along(window) % 4 == 0 &&
                             (!is_chain(plan) || scalar_size(window->array->element.scalar) >= 4);
        else
            window->loaded =
                (window->transposed ? planner->rows : run) * bytes_along(window) % 4 == 0;
        planner->transposes |= window->transposed;
        planner->crosses |= window->transposed;
    }
    read_streams_from_windows(planner);
    plan->rolls =
        planner->held_bytes && planner->rows > 1 && plan->only_tiles && !plan->windows.count;
    if (plan->rolls && !planner->pass->layouts[FAMILY_GPU].item_columns)
        planner->rows = ROLLED_ROWS;
    if (run % planner->twin_run == 0) find_twins(planner);
    if (plan->twin_body.count) widen_for_twins(planner);
    for (int i = 0; i < planner->sweeps.count; i++)
        plan->has_panels |= cpu_traversal(planner, &planner->sweeps.items[i]) == TRAVERSAL_PANELS;
    /* A stencil's rows are mostly in the cache already, and tables are slower than memory. */
    plan->prefetches = !planner->reads_far && planner->pass->rank && !has_sink(plan, TABLE_SINKS);
    for (int i = 0; i < plan->windows.count; i++)
        plan->prefetches &= plan->windows.items[i]->array->rank < planner->pass->rank;
    planner->run[FAMILY_CPU] = choose_cpu_run(planner);
}
