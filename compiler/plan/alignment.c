/* The -D values that say how a pass's arrays lie in memory. */
#include "plan/planner.h"

/* An array whose blocks move in words. */
typedef struct Mover {
    const Array *array;
    int bytes; /* for each point along its last axis */
    int points;
    bool shifts; /* with the first column of the blocks */
    const Stream *stream;
    Window *window;
} Mover;
typedef LIST(Mover) Movers;

static Movers find_movers(Planner *planner) {
    const PassPlan *plan = planner->plan;
    int run = planner->run[FAMILY_GPU];
    Movers movers = {0};
    for (int stored = 1; stored >= 0; stored--) {
        for (int i = 0; i < planner->pass->streams.count; i++) {
            const Stream *stream = planner->pass->streams.items[i];
            if (plan->wide[i] && stream->stored == stored)
                APPEND(planner->arena, movers,
                       ((Mover){stream->array, type_size(stream->array->element), run, true, stream,
                                NULL}));
        }
    }
    for (int i = 0; i < plan->windows.count; i++) {
        Window *window = plan->windows.items[i];
        struct WindowAxis last = window->axes[window->array->rank - 1];
        bool along = last.grid_axis == planner->pass->rank - 1;
        if (window->loaded)
            APPEND(planner->arena, movers,
                   ((Mover){window->array, (int)last.scale * type_size(window->array->element),
                            along ? run : planner->rows, along, NULL, window}));
    }
    for (int i = 0; i < plan->sinks.count; i++) {
        const Array *array = plan->sinks.items[i]->array;
        if (array->reducer == REDUCER_SCAN)
            APPEND(planner->arena, movers,
                   ((Mover){array, type_size(array->element), run, true, NULL, NULL}));
    }
    return movers;
}

static int widest_access(int bytes) { return (bytes & -bytes) < 16 ? bytes & -bytes : 16; }

static void add_pitches(Planner *planner, Strings *terms, const Array *array,
                        const Stream *stream) {
    for (int axis = 0; axis + 1 < array->rank; axis++) {
        bool unused_if_flat =
            planner->flattens && stream && stream->pattern.grid_axis[axis] != FIXED_AXIS;
        APPEND(planner->arena, *terms,
               format(planner->arena, unused_if_flat ? "!$flat * %s.pitch%d" : "%s.pitch%d",
                      array->name, axis));
    }
}

static void require_multiples(Planner *planner, Strings *conditions, Strings terms, int multiple) {
    for (int i = 0; i < terms.count; i++)
        add_once(planner->arena, conditions,
                 format(planner->arena, "!(%s & %d)", terms.items[i], multiple - 1));
}

/* Blocks start `$head` points into a row, which aligns the leading array if its start allows. */
static void define_alignment(Planner *planner) {
    Arena *arena = planner->arena;
    Movers movers = find_movers(planner);
    const Mover *lead = movers.items;
    bool shifts = movers.count && !planner->plan->even && planner->plan->only_tiles &&
                  lead->shifts && lead->points > 1 && lead->bytes == widest_access(lead->bytes);
    if (shifts)
        let(planner, "$head", "(-%s.address & %d) / %d", lead->array->name,
            widest_access(lead->bytes * lead->points) - 1, lead->bytes);
    else let(planner, "$head", "0");
    Strings whole = {0}, words = {0};
    for (int i = 0; i < movers.count; i++) {
        Mover mover = movers.items[i];
        Strings terms = {0};
        APPEND(arena, terms,
               shifts && mover.shifts
                   ? format(arena, "%s.address + $head * %d", mover.array->name, mover.bytes)
                   : format(arena, "%s.address", mover.array->name));
        add_pitches(planner, &terms, mover.array, mover.stream);
        require_multiples(planner, &whole, terms, widest_access(mover.bytes * mover.points));
        if (scalar_size(mover.array->element.scalar) < 4)
            require_multiples(planner, &words, terms, 4);
    }
    planner->plan->moves_short_lanes = words.count > 0;
    add_step(planner, KSPEC_DEFINE, "$ALIGNMENT", "%s",
             whole.count
                 ? format(arena, "$cpu || %s ? 16 : %s", all_of(planner, whole),
                          words.count ? format(arena, "%s ? 4 : 1", all_of(planner, words)) : "4")
                 : "16");
}

/* Blocks that cannot move 16 bytes at a time move a word at a time. Where a word is one element,
 * shorter runs keep the words of neighbouring work-items next to each other. */
static void shorten_unaligned_runs(Planner *planner) {
    Movers movers = find_movers(planner);
    bool words = planner->rows > 1 && !planner->plan->fixes && planner->run[FAMILY_GPU] == 4 &&
                 movers.count && !planner->pass->layouts[FAMILY_GPU].item_columns;
    for (int i = 0; i < movers.count; i++) words = words && movers.items[i].bytes == 4;
    if (!words) return;
    add_step(planner, KSPEC_DEFINE, "$RUN", "$ALIGNMENT == 4 ? %d : $RUN",
             planner->transposes ? 1 : 2);
    if (planner->transposes)
        add_step(planner, KSPEC_DEFINE, "$ROWS", "$ALIGNMENT == 4 ? 2 * $ROWS : $ROWS");
}

/* Blocks of four rows all meet an odd pitch alike, so a variant can know where each row starts. */
void define_skews(Planner *planner, const char *first_row) {
    Arena *arena = planner->arena;
    Movers movers = find_movers(planner);
    for (int i = 0;
         i < movers.count && planner->pass->rank == 2 && planner->rows > 1 && !planner->plan->rolls;
         i++) {
        Mover mover = movers.items[i];
        const char *name = mover.array->name;
        if (mover.array->rank != 2 || scalar_size(mover.array->element.scalar) >= 4) continue;
        int64_t step =
            mover.window ? mover.window->axes[0].scale : mover.stream->pattern.grid_axis[0] == 0;
        const char *skew =
            own_name(planner, mover.window ? mover.window->label : mover.stream->label,
                     mover.window ? "_skew" : "skew");
        const char *start = format(arena, "%s.address + %s * %d + %s * %lld * (%s.pitch0 & 3)",
                                   name, mover.shifts ? "$head" : first_row, mover.bytes,
                                   mover.shifts ? first_row : "$head", (long long)step, name);
        add_step(planner, KSPEC_DEFINE, skew,
                 "$ALIGNMENT == 1 && %s %% 4 == 0 ? (%s & 3) + 4 * (%s.pitch0 & %d) : -1",
                 mover.shifts ? "$ROWS" : "$RUN", start, name, step || mover.window ? 3 : 0);
        *(mover.window ? &mover.window->skew : &planner->plan->skews[mover.stream->index]) =
            skew + 1;
    }
}

/* Staging needs a group for each tile. */
void define_staging(Planner *planner) {
    PassPlan *plan = planner->plan;
    int bytes = 0;
    for (int i = 0; i < planner->pass->streams.count && !plan->sinks.count && !plan->rolls; i++) {
        const Stream *stream = planner->pass->streams.items[i];
        if (!plan->wide[i] || !stream->stored) continue;
        bytes += type_size(stream->array->element);
        plan->stages |= scalar_size(stream->array->element.scalar) < 4;
    }
    if (!plan->stages) return;
    let(planner, "$stage", "$GROUP * $ROWS * $RUN * %s * %d", planner->sweeps.items[0].runs, bytes);
    add_step(planner, KSPEC_DEFINE, "$STAGED",
             "$ALIGNMENT == 1 && %s && $groups < $limit && $stage <= $local_memory / 2",
             when_fixed(planner, "1", "0"));
    add_step(planner, KSPEC_DEFINE, "$EXCHANGE", "$STAGED * $stage");
}

static void define_vectors(Planner *planner) {
    Strings conditions = {0};

    for (int i = 0; i < planner->viewed.count; i++) {
        const Array *array = planner->viewed.items[i];
        if (array->is_image || array->element.lanes % 2) continue;
        Strings terms = {0};
        APPEND(planner->arena, terms, format(planner->arena, "%s.address", array->name));
        add_pitches(planner, &terms, array, NULL);
        require_multiples(planner, &conditions, terms, type_size(array->element));
    }
    if (conditions.count)
        add_step(planner, KSPEC_DEFINE, "$VECTORS", "%s", all_of(planner, conditions));
}

void define_alignments(Planner *planner) {
    define_alignment(planner);
    shorten_unaligned_runs(planner);
    define_vectors(planner);
}
