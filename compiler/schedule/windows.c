#include "schedule/windows.h"

#include "ir/rewrite.h"

enum {
    MAX_WINDOWS = 16,
    MAX_LOADED_OFFSET = 16,
    MAX_LOADED_ROWS = 32,
    MAX_LINE_BYTES = 256, /* of a window that has one row */
    MAX_SPARSE_ROWS = 256,
    SHORT_STRIDE = 4,
    MAX_STRIDE_BYTES = 64
};

/* On one axis. A border that repeats divides, and for a float's position it also loops. */
enum { BORDER_COST = 4, PERIODIC_BORDER_COST = 40, PERIODIC_POSITION_COST = 500 };

typedef struct Finder {
    Arena *arena;
    Kernel *kernel;
    int first; /* among the buffers */
} Finder;

/* The place of the window that moves as the access does; past the last buffer if none does. */
static int window_for(const Finder *finder, const Access *access) {
    const Kernel *kernel = finder->kernel;
    int place = finder->first;
    for (bool same = false; !same && place < kernel->buffers.count; place += !same) {
        const Buffer *window = kernel->buffers.items[place];
        same = window->array == access->array;
        for (int axis = 0; same && axis < access->array->rank; axis++)
            same = window->footprint[axis].grid_axis == access->indices[axis].offsets.grid_axis &&
                   window->footprint[axis].scale == access->indices[axis].offsets.scale;
    }
    return place;
}

static void add_window(const Finder *finder, const Access *access) {
    Arena *arena = finder->arena;
    const Array *array = access->array;
    int number = finder->kernel->buffers.count - finder->first + 1;
    Buffer *window = NEW(arena, Buffer);
    *window = (Buffer){BUFFER_WINDOW, SPACE_GLOBAL,
                       format(arena, number > 1 ? "%snear%d" : "%snear", array->label, number),
                       .array = array};
    for (int axis = 0; axis < array->rank; axis++) {
        window->footprint[axis] = access->indices[axis].offsets;
        window->footprint[axis].stretch = (Interval){0};
    }
    APPEND(arena, finder->kernel->buffers, window);
}

static void stretch_offsets(Arena *arena, Offsets *offsets, Interval values) {
    Interval *all = &offsets->stretch;
    all->low = all->low && !same_formula(all->low, values.low)
                   ? formula(arena, "min(%f, %f)", all->low, values.low)
                   : values.low;
    all->high = larger(arena, all->high, values.high);
}

/* False if it is in no window. */
static bool join_window(const Finder *finder, const Access *access, int stage) {
    Kernel *kernel = finder->kernel;
    if (!is_near(access)) return false;
    int place = window_for(finder, access);
    if (place == finder->first + MAX_WINDOWS) return false;
    if (place == kernel->buffers.count) add_window(finder, access);
    Buffer *window = kernel->buffers.items[place];
    for (int axis = 0; axis < access->array->rank; axis++) {
        const Index *index = &access->indices[axis];
        Offsets *all = &window->footprint[axis];
        if (index->offsets.low < all->low) all->low = index->offsets.low;
        if (index->offsets.high > all->high) all->high = index->offsets.high;
        if (index->offsets.stretch.low) stretch_offsets(finder->arena, all, index->offsets.stretch);
        for (int i = 0; i < index->parameters.count; i++)
            APPEND_ONCE(finder->arena, kernel->specialized, index->parameters.items[i]);
    }
    window->needs_border |= !access->node->proven;
    window->stages |= 1U << stage;
    return true;
}

static void note_border(Locality *locality, const Access *access, bool in_window) {
    bool periodic = is_periodic(access->array->border);
    if (access->node->proven || (!in_window && !periodic) || locality->border_cost >= INT32_MAX ||
        access->repeats >= INT32_MAX)
        return;
    int cost = !periodic                                   ? BORDER_COST
               : access->node->kind == EXPRESSION_BILINEAR ? PERIODIC_POSITION_COST
                                                           : PERIODIC_BORDER_COST;
    locality->border_cost += access->repeats * access->array->rank * cost;
    if (!in_window) locality->inner_border_cost += access->repeats * access->array->rank * cost;
}

static Expression *read_window(Rewriter *rewriter, Expression *node) {
    const Finder *finder = rewriter->context;
    if (node->kind != EXPRESSION_READ || !is_of_op(node->array))
        return rewrite_parts(rewriter, node);
    Access access = analyse_read(finder->arena, &finder->kernel->facts->loops, node);
    int place = is_near(&access) ? window_for(finder, &access) : finder->kernel->buffers.count;
    if (place == finder->kernel->buffers.count) return rewrite_parts(rewriter, node);
    Expression *read = copy_node(finder->arena, node);
    read->kind = EXPRESSION_BUFFER;
    read->array = NULL;
    read->buffer = place;
    for (int axis = 0; axis < read->operands.count; axis++)
        read->operands.items[axis] = access.indices[axis].offset;
    return read;
}

static void add_stage_windows(Finder *finder, Stage *stage) {
    Arena *arena = finder->arena;
    Locality *locality = &finder->kernel->locality;
    Accesses accesses = analyse_accesses(arena, stage->pass, &finder->kernel->facts->loops);
    for (int i = 0; i < accesses.count; i++) {
        const Access *access = &accesses.items[i];
        if (!access->node || access->kind == ACCESS_OWNED) continue;
        bool in_window = join_window(finder, access, stage->number);
        note_border(locality, access, in_window);
        locality->gathers |= !in_window && access->array->rank > 1;
    }
    stage->pass = pass_with_body(arena, stage->pass,
                                 map_expressions(arena, stage->pass->body, read_window, finder));
}

void add_windows(Arena *arena, Kernel *kernel) {
    Finder finder = {arena, kernel, kernel->buffers.count};
    if (kernel->pass->is_ragged) { /* it has no interior that the launcher could find */
        kernel->locality.gathers = true;
        return;
    }
    for (int i = 0; i < kernel->stages.count; i++) {
        Stage *stage = &kernel->stages.items[i];
        if (stage->level == LEVEL_POINT) add_stage_windows(&finder, stage);
    }
    Accesses accesses = kernel->facts->accesses;
    for (int i = 0; i < accesses.count && kernel->axes != AXES_INTERCHANGED; i++)
        kernel->locality.crosses |= crosses_rows(&accesses.items[i], kernel->pass->rank);
    kernel->locality.gathers |= buffer_of(kernel, BUFFER_RESAMPLED) != NULL;
}

bool is_stretched(const Buffer *window) {
    for (int axis = 0; axis < window->array->rank; axis++)
        if (window->footprint[axis].stretch.low) return true;
    return false;
}

bool follows_columns(const Kernel *kernel, const Buffer *window) {
    for (int axis = 0; axis < window->array->rank; axis++)
        if (window->footprint[axis].grid_axis == kernel->pass->rank - 1) return true;
    return false;
}

int bytes_along(const Buffer *window) {
    return (int)along_rows(window).scale * type_size(window->array->element);
}

/* More than two words are loaded four at a time. */
static int words_for(int64_t elements, const Buffer *window) {
    int words = elements > 0 ? (int)((elements * type_size(window->array->element) + 3) / 4) : 0;
    return words > 2 ? (words + 3) / 4 * 4 : words;
}

int words_before(const Buffer *window) { return words_for(-along_rows(window).low, window); }

int words_after(const Buffer *window) {
    return words_for(along_rows(window).high - along_rows(window).scale + 1, window);
}

bool is_close(Offsets offsets) {
    return offsets.low >= -MAX_LOADED_OFFSET && offsets.high <= MAX_LOADED_OFFSET;
}

int64_t window_rows(const Buffer *window) {
    int64_t rows = 1;
    for (int axis = 0; axis + 1 < window->array->rank && rows <= INT32_MAX; axis++)
        rows *= window->footprint[axis].high - window->footprint[axis].low + 1;
    return rows < INT32_MAX ? rows : INT32_MAX;
}

typedef struct Tally {
    int place;
    int64_t reads;
} Tally;

static void count_read(Visitor *visitor, Expression *node) {
    Tally *tally = visitor->context;
    if (node->kind == EXPRESSION_BUFFER && node->buffer == tally->place && tally->reads < INT32_MAX)
        tally->reads += visitor->repeats;
}

int64_t reads_of(const Kernel *kernel, int place) {
    Tally tally = {place, 0};
    for (int i = 0; i < kernel->count; i++)
        visit_block(&(Visitor){.expression = count_read, .context = &tally},
                    kernel->stages.items[i].pass->body);
    return tally.reads;
}

/* Drivers drop the loads of rows that no point reads. Wide loads gain nothing where most of what a
 * long stride passes over is not read. */
static bool is_worth_loading(const Kernel *kernel, int place) {
    const Buffer *window = kernel->buffers.items[place];
    Offsets last = along_rows(window);
    int64_t rows = window_rows(window);
    if (rows > MAX_LOADED_ROWS && rows <= MAX_SPARSE_ROWS && !is_stretched(window))
        rows = reads_of(kernel, place);
    bool is_one_line = rows == 1 && !is_stretched(window) && last.low <= 0 && last.high >= 0 &&
                       (last.high - last.low) * type_size(window->array->element) < MAX_LINE_BYTES;
    return rows <= MAX_LOADED_ROWS && (is_close(last) || is_one_line) &&
           (last.scale <= SHORT_STRIDE ||
            (bytes_along(window) <= MAX_STRIDE_BYTES &&
             (last.stretch.low || 2 * (last.high - last.low + 1) > last.scale)));
}

/* The array's last axis must run along the block: along its columns, or down its rows if the read
 * is transposed. */
void place_windows(Kernel *kernel) {
    int rank = kernel->pass->rank;
    bool as_written = kernel->axes != AXES_INTERCHANGED;
    for (int i = 0; i < kernel->buffers.count; i++) {
        Buffer *window = kernel->buffers.items[i];
        if (window->kind != BUFFER_WINDOW) continue;
        Offsets last = along_rows(window);
        bool follows = follows_columns(kernel, window),
             goes_down = (walks_tiles(kernel) && as_written) || !follows;
        if (!last.scale || last.grid_axis < rank - (goes_down ? 2 : 1) || !kernel->unrolling ||
            (is_stretched(window) && !is_specialized(kernel)) || window->array->is_image ||
            !is_worth_loading(kernel, i))
            continue;
        window->space = SPACE_REGISTERS;
        window->transposed = last.grid_axis != rank - 1 && follows;
        kernel->locality.crosses |= window->transposed;
    }
}
