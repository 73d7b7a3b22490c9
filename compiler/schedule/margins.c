#include "schedule/margins.h"

#include "analyse/work.h"
#include "ir/node.h"
#include "schedule/rings.h"

/* How far an index goes back and ahead of the elements that lie under its point. */
typedef struct Reach {
    Amount back, ahead;
} Reach;

/* Past the grid's edge, a reflection turns an index round. */
static Reach reach_of(Arena *arena, const Ring *ring, const Motion *motion) {
    Offsets offsets = motion->offsets;
    Reach reach = {exactly(offsets.low < 0 ? -offsets.low : 0),
                   exactly(offsets.high > 0 ? offsets.high : 0)};
    if (offsets.stretch.low)
        reach = (Reach){{TYPICAL_REACH, formula(arena, "max(0 - %f, 0)", offsets.stretch.low)},
                        {TYPICAL_REACH, formula(arena, "max(%f, 0)", offsets.stretch.high)}};
    if (!ring->is_loaded && is_periodic(ring->border))
        reach.back = reach.ahead = most(arena, reach.back, reach.ahead);
    if (motion->level > 0)
        reach.ahead =
            most(arena, minus(arena, reach.ahead, exactly((1 << motion->level) - 1)), exactly(0));
    return reach;
}

static void widen_margins(Arena *arena, Margins *margins, Margins other) {
    *margins = (Margins){
        most(arena, margins->above, other.above), most(arena, margins->below, other.below),
        most(arena, margins->left, other.left), most(arena, margins->right, other.right)};
}

static Amount beyond(Arena *arena, Amount reader, const Motion *motion, Amount reach) {
    return plus(arena, rescaled(arena, reader, motion->level), reach);
}

static void note_read(Arena *arena, Ring *ring, Margins reader, const Course *course) {
    const Motion *rows = &course->rows, *columns = &course->columns;
    Reach down = reach_of(arena, ring, rows), along = reach_of(arena, ring, columns);
    widen_margins(arena, &ring->needed,
                  (Margins){beyond(arena, reader.above, rows, down.back),
                            beyond(arena, reader.below, rows, down.ahead),
                            beyond(arena, reader.left, columns, along.back),
                            beyond(arena, reader.right, columns, along.ahead)});
    /* The row under the reader's first of a step: half of its lead is rounded down. */
    Amount under = rescaled(arena, reader.below, rows->level);
    if (rows->level < 0) under = minus(arena, reader.below, under);
    Amount behind = minus(arena, down.back, under);
    ring->behind = ring->is_read ? most(arena, ring->behind, behind) : behind;
    ring->before = most(arena, ring->before, along.back);
    ring->after = most(arena, ring->after, along.ahead);
    ring->is_read = true;
}

static void finish_ring(Arena *arena, Pipeline *pipeline, Ring *ring) {
    Margins needed = ring->needed;
    if (ring->is_loaded)
        pipeline->reach =
            most(arena, pipeline->reach,
                 rescaled(arena, most(arena, ring->before, ring->after), ring->pace.columns));
    ring->depth = ring->is_read ? plus(arena, plus(arena, needed.below, ring->behind),
                                       exactly(1 << ring->pace.rows))
                                : exactly(1);
    pipeline->warm_up =
        most(arena, pipeline->warm_up,
             rescaled(arena, plus(arena, needed.above, needed.below), -ring->pace.rows));
}

/* In whole columns of every grid. */
static Amount halo_for(Arena *arena, const Pipeline *pipeline, int stage, Amount margin) {
    int widest = pipeline->extreme.columns;
    return rescaled(arena, rescaled(arena, margin, pipeline->paces[stage].columns - widest),
                    widest);
}

/* A stage is needed wherever the later ones read what it makes. */
static void measure_stage(Arena *arena, Pipeline *pipeline, int stage) {
    const Facts *facts = pipeline->passes[stage];
    const char *label = format(arena, "stage%d_", stage + 1);
    Margins needed = {0};
    for (int i = 0; i < pipeline->rings.count; i++)
        if (pipeline->rings.items[i]->stage == stage)
            widen_margins(arena, &needed, pipeline->rings.items[i]->needed);
    needed = (Margins){
        named(arena, needed.above, label, "above"), named(arena, needed.below, label, "below"),
        named(arena, needed.left, label, "left"), named(arena, needed.right, label, "right")};
    pipeline->left = most(arena, pipeline->left, halo_for(arena, pipeline, stage, needed.left));
    pipeline->right = most(arena, pipeline->right, halo_for(arena, pipeline, stage, needed.right));
    for (int i = 0; i < facts->accesses.count; i++) {
        const Access *access = &facts->accesses.items[i];
        Course course;
        if (!access->writes && find_course(arena, facts, access, &course))
            note_read(arena, pipeline->rings.items[ring_for(pipeline, stage, access, &course)],
                      needed, &course);
    }
    for (int i = 0; i < pipeline->rings.count; i++) {
        Ring *ring = pipeline->rings.items[i];
        if (ring->stage != stage) continue;
        if (!ring->is_loaded) ring->needed = needed;
        finish_ring(arena, pipeline, ring);
    }
}

void measure_margins(Arena *arena, Pipeline *pipeline) {
    for (int stage = pipeline->count - 1; stage >= 0; stage--)
        measure_stage(arena, pipeline, stage);
}
