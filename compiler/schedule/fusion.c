#include "schedule/fusion.h"

#include "ir/node.h"
#include "schedule/sinks.h"
#include "schedule/windows.h"
#include "transform/transform.h"

enum { MOST_FUSED_ROWS = 8 }; /* passes */

/* For each column. A GPU keeps the lines in registers, and makes them again for each block. */
enum { MOST_GPU_LINES = 7, MOST_GPU_BYTES = 112, MOST_CPU_BYTES = 256 };

/* A layout is for one pass, which it therefore keeps apart. */
static bool may_fuse(Arena *arena, const Facts *facts, const Pass *first) {
    const Pass *pass = facts->pass;
    return !has_layout(pass) && same_bounds(arena, pass, first, pass->rank) &&
           !uses_images(facts) && is_unrolled(pass->measure);
}

/* The arrays that it uses outside the point's own row, in a grid of that rank. */
static ArraySet used_across_rows(const Facts *facts, int rank) {
    ArraySet arrays = 0;
    for (int i = 0; i < facts->accesses.count; i++) {
        const Access *access = &facts->accesses.items[i];
        for (int axis = 0; axis < rank - 1; axis++)
            if (axis >= access->array->rank || !is_own_axis(&access->indices[axis], axis))
                arrays |= set_of(access->array);
    }
    return arrays;
}

static bool only_folds_rows(const Facts *facts) {
    for (int i = 0; i < facts->reductions.count; i++) {
        const Reduction *reduction = &facts->reductions.items[i];
        if (sink_kind(reduction, facts->pass->rank) != SINK_ROWS ||
            reduction->array->rank != facts->pass->rank - 1)
            return false;
    }
    return true;
}

int row_fusion_length(Arena *arena, Graph passes, int first) {
    const Pass *grid = passes.items[first]->pass;
    ArraySet shared = 0, strays = 0;
    int length = 0, streams = 0;
    if (grid->rank < 2 || !passes.items[first]->reductions.count) return 0;
    for (; length < MOST_FUSED_ROWS && first + length < passes.count; length++) {
        const Facts *facts = passes.items[first + length];
        if (facts->pass->rank < grid->rank - 1 || !may_fuse(arena, facts, grid)) break;
        shared |= facts->written;
        for (int i = 0; i < facts->arrays.count; i++)
            if (facts->arrays.items[i]->rank >= grid->rank)
                shared |= set_of(facts->arrays.items[i]);
        strays |= used_across_rows(facts, grid->rank);
        streams += facts->pass->streams.count;
        if (strays & shared || streams > MAX_STREAMS ||
            (facts->pass->rank < grid->rank ? facts->reductions.count : !only_folds_rows(facts)))
            break;
    }
    return length;
}

const Array *line_buffer_candidate(Arena *arena, Graph passes, int first) {
    if (first + 1 == passes.count) return NULL;
    const Facts *maker = passes.items[first], *reader = passes.items[first + 1];
    const Pass *grid = maker->pass;
    const Array *temp = NULL;
    for (int i = 0; i < maker->arrays.count; i++)
        if (maker->written == set_of(maker->arrays.items[i])) temp = maker->arrays.items[i];
    if (!temp || temp->role != ROLE_TEMP || temp->rank != 2 || maker->read & maker->written ||
        grid->rank != 2 || reader->pass->rank != 2 || reader->reductions.count ||
        (maker->read | maker->written) & reader->written ||
        grid->streams.count + reader->pass->streams.count >= MAX_STREAMS ||
        !may_fuse(arena, maker, grid) || !may_fuse(arena, reader, grid))
        return NULL;
    for (int i = first + 2; i < passes.count; i++)
        if ((passes.items[i]->read | passes.items[i]->written) & maker->written) return NULL;
    return temp;
}

/* The maker's windows move with each line that a point reads. */
static void widen_window(Arena *arena, Buffer *window, Offsets lines) {
    for (int axis = 0; axis < window->array->rank; axis++) {
        Offsets *offsets = &window->footprint[axis];
        if (offsets->grid_axis != 0) continue;
        if (lines.stretch.low || offsets->stretch.low) {
            Interval own = whole_interval(arena, *offsets), rows = whole_interval(arena, lines);
            stretch_offsets(
                arena, offsets,
                (Interval){formula(arena, "%f + %l * %f", own.low, offsets->scale, rows.low),
                           formula(arena, "%f + %l * %f", own.high, offsets->scale, rows.high)});
        }
        offsets->low += offsets->scale * lines.low;
        offsets->high += offsets->scale * lines.high;
    }
}

static void note_array(Visitor *visitor, Expression *node) {
    if (node->array && node->array->role <= ROLE_TEMP)
        *(ArraySet *)visitor->context |= set_of(node->array);
}

bool fit_line_buffer(Arena *arena, Kernel *kernel, const Array *temp) {
    Buffer *lines = buffer_of(kernel, BUFFER_LINES);
    ArraySet gathered = 0;
    visit_block(&(Visitor){.expression = note_array, .context = &gathered},
                kernel->stages.items[1].pass->body);
    if (!lines || gathered & set_of(temp) || kernel->stages.count > 2 ||
        kernel->facts->halves_column || kernel->measure.has_open_loops)
        return false;
    Offsets *rows = &lines->footprint[0], columns = lines->footprint[1];
    if (rows->low > 0) rows->low = 0;
    if (rows->high < 0) rows->high = 0;
    if (rows->grid_axis != 0 || rows->scale != 1 || columns.scale != 1 || columns.low ||
        columns.high || columns.stretch.low ||
        rows->high - rows->low >= most_lines(kernel, FAMILY_CPU))
        return false;
    for (int i = 0; i < kernel->buffers.count; i++) {
        Buffer *window = kernel->buffers.items[i];
        if (window->kind == BUFFER_LINES && window != lines) return false;
        if (window->kind == BUFFER_WINDOW && window->stages & 1) widen_window(arena, window, *rows);
    }
    return true;
}

int most_lines(const Kernel *kernel, Family family) {
    int size = type_size(buffer_of(kernel, BUFFER_LINES)->array->element), most = MOST_GPU_LINES;
    while (most > 1 && (most * size > MOST_GPU_BYTES ||
                        most * stage_at(kernel, LEVEL_LINE)->pass->measure.cost > UNROLLED_COST))
        most--;
    return family == FAMILY_CPU ? MOST_CPU_BYTES / size : most;
}

bool may_overflow_lines(const Kernel *kernel) {
    const Buffer *lines = buffer_of(kernel, BUFFER_LINES);
    return lines && (is_specialized(kernel) || lines->footprint[0].high - lines->footprint[0].low >=
                                                   most_lines(kernel, FAMILY_GPU));
}
