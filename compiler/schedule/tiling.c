#include "schedule/tiling.h"

#include "analyse/slopes.h"
#include "ir/print.h"
#include "ir/rewrite.h"
#include "transform/short_loops.h"
#include "transform/transform.h"

enum {
    MOST_FEEDS = 4, /* at one point, since a chunk's are added without compensation */
    MOST_LOOPS = 8,
    MOST_POINT_BYTES = 512,
    STATE_WORDS = 64, /* of a work-item's registers, that its points' variables may take */
    STEP_COST = 1280 /* of one step at all of a work-item's points */
};

static bool has(Numbers numbers, int number) {
    for (int i = 0; i < numbers.count; i++)
        if (numbers.items[i] == number) return true;
    return false;
}

/* The axes that all results keep, in the first one's order. Fails unless all are such folds. */
static bool find_kept_axes(Arena *arena, const Facts *facts, Numbers *axes) {
    for (int i = 0; i < facts->reductions.count; i++) {
        const Reduction *reduction = &facts->reductions.items[i];
        const Array *array = reduction->array;
        if (!reduction->folds || array->reducer != REDUCER_FOLD || array->function ||
            reduction->feeds > MOST_FEEDS || !same_type(array->fed, array->element) ||
            (i && array->rank != axes->count))
            return false;
        for (int axis = 0; axis < array->rank; axis++) {
            int kept = reduction->pattern.grid_axis[axis];
            if (kept == FIXED_AXIS || (i && !has(*axes, kept))) return false;
            if (!i) APPEND(arena, *axes, kept);
        }
    }
    /* Each element of a stream is used once, and the traversals move those best. */
    for (int i = 0; i < facts->pass->streams.count; i++)
        if (is_at_point(facts->pass->streams.items[i])) return false;
    return axes->count && axes->count < facts->pass->rank;
}

static Expression *end_of_part(Arena *arena, const Variable *counter, const char *word) {
    Variable *end = NEW(arena, Variable);
    *end = (Variable){VARIABLE_ARGUMENT,
                      counter->name,
                      format(arena, "%s%s", counter->label, word),
                      counter->type,
                      counter->span,
                      .range = {size_range(ANY_SIZES), size_range(SMALL_SIZES)}};
    return variable_node(arena, end, counter->span);
}

/* A launch may give each group only a part of a folded axis. */
static Pass *loop_over(Arena *arena, const Pass *pass, Numbers folded) {
    Block body = pass->body;
    for (int i = folded.count - 1; i >= 0; i--) {
        Variable *counter = pass->grid[folded.items[i]];
        Statement *loop = NEW(arena, Statement);
        *loop = (Statement){STATEMENT_FOR, counter, .value = end_of_part(arena, counter, "from"),
                            .limit = end_of_part(arena, counter, "to"), .body = body};
        body = (Block){0};
        APPEND(arena, body, loop);
    }
    return pass_with_body(arena, pass, body);
}

static void list_loops(Arena *arena, SharedLoops loops, SharedLoops *all) {
    for (int i = 0; i < loops.count; i++) {
        APPEND(arena, *all, loops.items[i]);
        list_loops(arena, loops.items[i]->inner, all);
    }
}

/* Whether some read changes with `own` and not with `other`, so that points along that share it. */
static bool has_read(const SharedLoop *loop, unsigned own, unsigned other) {
    for (int i = 0; i < loop->reads.count; i++) {
        unsigned depends = loop->reads.items[i]->depends;
        if (depends & own && !(depends & other)) return true;
    }
    return false;
}

static bool reuses_both_ways(SharedLoops loops, unsigned rows, unsigned columns) {
    for (int i = 0; i < loops.count; i++)
        if (has_read(loops.items[i], rows, columns) && has_read(loops.items[i], columns, rows))
            return true;
    return false;
}

static void move_to_end(Numbers axes, int place) {
    for (int i = place; i + 1 < axes.count; i++) {
        int axis = axes.items[i];
        axes.items[i] = axes.items[i + 1];
        axes.items[i + 1] = axis;
    }
}

/* Returns the inner ones too. `sides` has a bit for the axis of each side of the tile. */
static SharedLoops loops_for(Arena *arena, Tiling *tiling, unsigned sides) {
    SharedLoops all = {0};
    tiling->loops = find_shared_loops(arena, tiling->pass->body,
                                      tiling->is_short ? 2 : LEAST_SHARED_TRIPS, sides);
    list_loops(arena, tiling->loops, &all);
    return all;
}

/* Later axes are nearer in the result's memory, so they are tried first. */
static bool choose_grid_rows(Arena *arena, Tiling *tiling) {
    Numbers axes = tiling->axes;
    for (int column = axes.count - 1; column > 0; column--) {
        for (int row = column - 1; row >= 0; row--) {
            unsigned rows = 1U << axes.items[row], columns = 1U << axes.items[column];
            if (!reuses_both_ways(loops_for(arena, tiling, rows | columns), rows, columns))
                continue;
            move_to_end(axes, row);
            move_to_end(axes, column - 1);
            return true;
        }
    }
    return false;
}

static bool can_jam(const SharedLoop *outer, unsigned columns) {
    const Statement *loop = outer->loop;
    for (int i = 0; i < outer->inner.count; i++)
        if (outer->inner.items[i]->inner.count || outer->inner.items[i]->range_depends & outer->bit)
            return false;
    return outer->independent && reuses_both_ways(outer->inner, outer->bit, columns) &&
           range_fits(range_hull(loop->value->range[SMALL_SIZES], loop->limit->range[SMALL_SIZES]),
                      SCALAR_I32);
}

static bool is_in(SharedLoops loops, const SharedLoop *loop) {
    for (int i = 0; i < loops.count; i++)
        if (loops.items[i] == loop) return true;
    return false;
}

/* Returns whether all of the loop's reads are staged. */
static bool add_slabs(Arena *arena, Tiling *tiling, const SharedLoop *loop) {
    const Variable *column = column_variable(tiling);
    const SharedLoop *jammed = tiling->jammed;
    unsigned columns = 1U << column->axis,
             rows = tiling->has_grid_rows                  ? 1U << row_variable(tiling)->axis
                    : jammed && is_in(jammed->inner, loop) ? jammed->bit
                                                           : 0;
    bool all = !loop->has_other_reads;
    for (int i = 0; i < loop->reads.count; i++) {
        const SteppedRead *read = loop->reads.items[i];
        const char *label = read->is_term ? "term__" : read->alone->array->label;
        if (read->depends & columns && (read->depends & rows || tiling->is_uneven)) {
            all = false;
            continue;
        }
        Slab slab = {format(arena, "%sslab%d", label, tiling->slabs.count + 1), loop, read,
                     .side = read->depends & columns ? SIDE_COLUMN
                             : read->depends & rows  ? SIDE_ROW
                                                     : SIDE_NONE};
        if (slab.side == SIDE_COLUMN && read->alone->kind == EXPRESSION_READ)
            slab.slides = sliding_direction(read->alone, column, loop->loop->variable);
        slab.checks_ends = slab.side == SIDE_COLUMN && !slab.slides && !read->along_steps &&
                           !read->is_term && !read->alone->proven &&
                           is_linear_in(read->alone, column);
        *(slab.slides ? &tiling->sliding_bytes : &tiling->bytes[slab.side]) +=
            type_size(read->alone->type);
        APPEND(arena, tiling->slabs, slab);
    }
    return all;
}

/* Of what is declared beside the loops, and so lasts through them. */
static int kept_bytes(Block block, SharedLoops loops, bool with_lets) {
    int bytes = 0;
    for (int i = 0, next = 0; i < block.count && next < loops.count; i++) {
        const Statement *statement = block.items[i];
        if (statement == loops.items[next]->loop)
            bytes += kept_bytes(statement->body, loops.items[next++]->inner, with_lets);
        else if (statement->kind == STATEMENT_ARRAY)
            bytes += (int)element_count(statement->array) * type_size(statement->array->element);
        else if (statement->kind == STATEMENT_DECLARE &&
                 (with_lets || statement->variable->kind == VARIABLE_VAR))
            bytes += type_size(statement->variable->type);
    }
    return bytes;
}

/* Of the loop's reads and their indices, which the points are spared. */
static int64_t staged_cost(const Tiling *tiling, const SharedLoop *loop) {
    int64_t cost = 0;
    for (int i = 0; i < tiling->slabs.count; i++) {
        const Slab *slab = &tiling->slabs.items[i];
        for (int k = 0; k < slab->read->nodes.count && slab->loop == loop; k++)
            cost += measure_of(slab->read->nodes.items[k]).cost - 1;
    }
    return cost;
}

static void count_registers(Tiling *tiling, const Facts *facts, bool stages_all) {
    const Pass *pass = tiling->pass;
    const SharedLoop *jammed = tiling->jammed;
    int results = 0;
    for (int i = 0; i < facts->reductions.count; i++) {
        results += type_size(facts->reductions.items[i].array->fed);
        tiling->is_compensated |= sums_floats(facts->reductions.items[i].array);
    }
    tiling->point_bytes = kept_bytes(pass->body, tiling->loops, true) + 2 * results;
    for (int i = 0; i < pass->streams.count; i++)
        tiling->point_bytes += type_size(pass->streams.items[i]->array->element);
    int changing = jammed ? kept_bytes(jammed->loop->body, jammed->inner, false)
                          : kept_bytes(pass->body, tiling->loops, false) + results;
    Measure step = measure_block(tiling->longest->loop->body);
    int64_t spared = staged_cost(tiling, tiling->longest),
            whole = measure_block(pass->body).cost - spared;
    tiling->step_cost = step.cost - spared + 1;
    /* Points side by side share only the loads from slabs, which a costly step hardly notices. */
    tiling->most_points = row_variable(tiling)                               ? STATE_WORDS
                          : tiling->step_cost > 24 && !tiling->sliding_bytes ? 2
                                                                             : 4;
    if (!stages_all || step.has_open_loops || step.private_bytes || pass->owned)
        tiling->most_points = row_variable(tiling) ? 4 : 1;
    while (tiling->most_points > 1 && (tiling->most_points * changing > 4 * STATE_WORDS ||
                                       tiling->most_points * tiling->step_cost > STEP_COST ||
                                       tiling->most_points * whole > BLOCK_COST))
        tiling->most_points /= 2;
    tiling->may_double = tiling->has_grid_rows && !tiling->is_compensated &&
                         tiling->most_points == STATE_WORDS &&
                         2 * STATE_WORDS * tiling->step_cost <= STEP_COST / 2 &&
                         2 * STATE_WORDS * whole <= BLOCK_COST;
}

/* The traversals' own folds are as quick, unless every read serves many points. */
static bool reuses_every_read(const Tiling *tiling) {
    bool shares = false;
    for (int i = 0; i < tiling->slabs.count; i++) {
        const Slab *slab = &tiling->slabs.items[i];
        if (slab->side == SIDE_COLUMN && !slab->slides && !row_variable(tiling)) return false;
        shares |= slab->side != SIDE_COLUMN;
    }
    return shares;
}

static const SharedLoop *find_jammed(const Tiling *tiling, SharedLoops all) {
    for (int i = 0; i < all.count; i++)
        if (can_jam(all.items[i], 1U << column_variable(tiling)->axis)) return all.items[i];
    return NULL;
}

/* Chooses what a tile's rows are, and returns all the loops that it runs together. */
static SharedLoops choose_loops(Arena *arena, Tiling *tiling) {
    const Pass *pass = tiling->pass;
    /* Rows past a tile's edge repeat the work of others, and so must store nothing. */
    bool has_rows = !pass->owned && !tiling->is_short;
    tiling->has_grid_rows = has_rows && choose_grid_rows(arena, tiling);
    unsigned columns = 1U << column_variable(tiling)->axis;
    if (tiling->has_grid_rows)
        return loops_for(arena, tiling, columns | 1U << row_variable(tiling)->axis);
    SharedLoops all = loops_for(arena, tiling, 0);
    if (has_rows) tiling->jammed = find_jammed(tiling, all);
    if (all.count) return tiling->jammed ? all : loops_for(arena, tiling, columns);
    SharedLoop *uneven =
        pass->rank == 1 && !pass->owned ? find_uneven_loop(arena, pass->body) : NULL;
    tiling->is_uneven = uneven;
    if (uneven) APPEND(arena, tiling->loops, uneven);
    return tiling->loops;
}

static bool find_tiles(Arena *arena, Tiling *tiling, const Facts *facts) {
    SharedLoops all = choose_loops(arena, tiling);
    if (!all.count || all.count > MOST_LOOPS) return false;
    bool stages_all = true;
    for (int i = 0, most = -1; i < all.count; i++) {
        int before = tiling->slabs.count;
        stages_all &= add_slabs(arena, tiling, all.items[i]);
        if (all.items[i]->inner.count || tiling->slabs.count - before <= most) continue;
        most = tiling->slabs.count - before;
        tiling->longest = all.items[i];
    }
    count_registers(tiling, facts, stages_all);
    if (tiling->point_bytes > MOST_POINT_BYTES) return false;
    if (tiling->is_uneven) return tiling->slabs.count;
    return !tiling->folded.count || (stages_all && reuses_every_read(tiling));
}

static bool has_loop(Block block) {
    for (int i = 0; i < block.count; i++)
        if (block.items[i]->kind == STATEMENT_FOR) return true;
    return false;
}

/* A block of points already shares the windows of a body that is written out in full. */
static bool is_stencil(const Facts *facts) {
    Measure measure = facts->pass->measure;
    if (facts->reductions.count || measure.has_open_loops || !is_unrolled(measure)) return false;
    for (int i = 0; i < facts->accesses.count; i++) {
        const Access *access = &facts->accesses.items[i];
        int moving = 0;
        for (int axis = 0; axis < access->array->rank; axis++)
            moving += (access->indices[axis].depends & ON_GRID) != 0;
        if (access->node && access->repeats > 1 && moving && moving < facts->pass->rank)
            return false;
    }
    return true;
}

/* Tiles take it that what a point owns is a line or a block. */
static bool scatters(const Facts *facts) {
    for (int i = 0; i < facts->accesses.count; i++)
        if (facts->accesses.items[i].kind == ACCESS_OWNED &&
            facts->accesses.items[i].array->reducer == REDUCER_LAST)
            return true;
    return false;
}

Kernel *schedule_tiled(Scheduler *scheduler, const Op *op, const Facts *facts) {
    Arena *arena = scheduler->arena;
    const Pass *pass = facts->pass;
    Tiling *tiling = NEW(arena, Tiling);
    if (!pass->rank || pass->is_ragged || scatters(facts) ||
        (pass->owned && facts->reductions.count) || has_layout(pass) || uses_images(facts) ||
        facts->binnings.count || argument_bytes(facts) > SPARE_ARGUMENT_BYTES ||
        is_stencil(facts) ||
        !(facts->reductions.count ? find_kept_axes(arena, facts, &tiling->axes)
                                  : has_loop(pass->body)))
        return NULL;
    for (int axis = 0; axis < pass->rank; axis++) {
        if (!facts->reductions.count) APPEND(arena, tiling->axes, axis);
        else if (!has(tiling->axes, axis)) APPEND(arena, tiling->folded, axis);
    }
    Kernel *kernel = NEW(arena, Kernel);
    *kernel = (Kernel){kernel_name(arena, "TILED", op, pass),
                       1,
                       .unrolling = is_unrolled(pass->measure) ? UNROLL_ALWAYS : UNROLL_NEVER,
                       .measure = pass->measure,
                       .block = {.run = 1, .rows = 1, .least_run = 1},
                       .loop = {.run = 1, .step = 1}};
    APPEND(arena, kernel->sweeps, ((Sweep){.runs = 1}));
    add_stages(scheduler, kernel, &facts);
    Stage *stage = kernel->stages.items;
    tiling->is_short = !tiling->folded.count && !is_unrolled(pass->measure) &&
                       !pass->measure.has_open_loops &&
                       !find_shared_loops(arena, pass->body, LEAST_SHARED_TRIPS, 0).count;
    stage->pass =
        write_out_short_loops(arena, stage->pass, tiling->folded.count || tiling->is_short);
    if (pass->owned)
        stage->pass =
            pass_with_body(arena, stage->pass, carry_recurrences(arena, stage->pass->body));
    lower_stages(scheduler, kernel);
    tiling->pass = loop_over(arena, kernel->stages.items[0].pass, tiling->folded);
    if (!find_tiles(arena, tiling, facts)) return NULL;
    kernel->tiling = tiling;
    return kernel;
}

Kernel *schedule_terms(Arena *arena, const Kernel *tiled) {
    enum { MOST_BYTES = 32 };
    const Tiling *plain = tiled->tiling;
    if (plain->folded.count || row_variable(plain) || plain->is_uneven || plain->is_short ||
        plain->pass->owned || plain->loops.count > 1 || plain->loops.items[0] != plain->longest)
        return NULL;
    SteppedReads terms = find_terms(arena, plain->pass, plain->longest);
    Tiling *tiling = NEW(arena, Tiling);
    *tiling = (Tiling){plain->pass,          plain->loops,
                       plain->longest,       .axes = plain->axes,
                       .stages_terms = true, .point_bytes = plain->point_bytes,
                       .most_points = 1,     .step_cost = terms.count};
    for (int i = 0; i < terms.count; i++) {
        const SteppedRead *term = terms.items[i];
        tiling->bytes[SIDE_COLUMN] += type_size(term->alone->type);
        APPEND(
            arena, tiling->slabs,
            ((Slab){format(arena, "terms%d", i + 1), plain->longest, term, .side = SIDE_COLUMN}));
    }
    if (!tiling->slabs.count || tiling->bytes[SIDE_COLUMN] > MOST_BYTES) return NULL;
    Kernel *kernel = NEW(arena, Kernel);
    *kernel = *tiled;
    kernel->name = format(arena, "TERMS_%s", tiled->name);
    kernel->tiling = tiling;
    return kernel;
}

void dump_tiling(Text *text, const Tiling *tiling) {
    static const char *const sides[] = {"the tile", "each row", "each column"};
    const Variable *row = row_variable(tiling);
    line(text, "%s: %s%s%s%s", tiling->is_uneven ? "uneven tiles" : "tiles",
         tiling->jammed ? "jammed " : "", row ? row->name : "", row ? " x " : "",
         column_variable(tiling)->name);
    for (int i = 0; i < tiling->folded.count; i++)
        line(text, "loop for the folded axis %s",
             tiling->pass->grid[tiling->folded.items[i]]->name);
    for (int i = 0; i < tiling->slabs.count; i++) {
        const Slab *slab = &tiling->slabs.items[i];
        line(text, "%sslab %s for %s",
             slab->slides            ? "sliding "
             : slab->read->is_stored ? "stored "
                                     : "",
             expression_text(text->arena, slab->read->alone), sides[slab->side]);
    }
}
