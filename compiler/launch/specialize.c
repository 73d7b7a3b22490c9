#include "launch/specialize.h"

#include "schedule/sinks.h"
#include "schedule/windows.h"
#include "transform/transform.h"

enum {
    LARGEST_VALUE = 64, /* each value costs a build */
    LEAST_POINTS = 1 << 12, /* fewer are not worth one */
    MAX_STRETCH = 64 /* of a loaded window, in elements or rows */
};

static const char *stretch_name(const Builder *builder, const Buffer *window, int axis,
                                bool ahead) {
    return format(builder->arena, "$%s_%s%d", window->label, ahead ? "ahead" : "back", axis);
}

/* Names how far the window reaches back and ahead on each axis. A variant can load only so much. */
static void measure_stretch(Builder *builder, int place, Formulas *conditions) {
    Arena *arena = builder->arena;
    const Buffer *window = builder->kernel->buffers.items[place];
    Formulas rows = {0};
    for (int axis = 0; axis < window->array->rank; axis++) {
        Offsets offsets = window->footprint[axis];
        const Formula *length = number_formula(arena, offsets.high - offsets.low + 1),
                      **ends = builder->plan->stretches[place][axis];
        if (offsets.stretch.low) {
            ends[0] =
                let(builder, format(arena, "%s_all", stretch_name(builder, window, axis, false)),
                    "max(%l - %f, 0)", offsets.low, offsets.stretch.low);
            ends[1] =
                let(builder, format(arena, "%s_all", stretch_name(builder, window, axis, true)),
                    "max(%f - %l, 0)", offsets.stretch.high, offsets.high);
            length = formula(arena, "min(%f + %f + %f, 1 << 10)", ends[0], length, ends[1]);
        }
        if (axis + 1 < window->array->rank) APPEND(arena, rows, length);
        else if (moves_in_words(window) && ends[0])
            APPEND(arena, *conditions, formula(arena, "%f <= %d", length, MAX_STRETCH + 1));
    }
    const Formula *count = product_of(arena, rows);
    if (moves_in_words(window) && !is_number(count, 1))
        APPEND(arena, *conditions, formula(arena, "%f <= %d", count, MAX_STRETCH + 1));
}

static void define_words(Builder *builder, const Buffer *window, const char *word,
                         const Formula *stretch, int64_t elements) {
    const char *name = own_name(builder, window->label, word);
    const Formula *words = let(builder, name, "cover(max(%f + %l, 0) * %d, 4)", stretch, elements,
                               type_size(window->array->element));
    define(builder, name, "$SPECIALIZED * (%f > 2 ? cover(%f, 4) * 4 : %f)", words, words, words);
}

static void define_stretch(Builder *builder, int place) {
    const Buffer *window = builder->kernel->buffers.items[place];
    for (int axis = 0; axis < window->array->rank; axis++) {
        Offsets offsets = window->footprint[axis];
        const Formula **ends = builder->plan->stretches[place][axis];
        if (ends[0] && axis == window->array->rank - 1) {
            define_words(builder, window, "_before", ends[0], -offsets.low);
            define_words(builder, window, "_after", ends[1], offsets.high - offsets.scale + 1);
        } else {
            for (int ahead = 0; ahead < 2 && ends[0]; ahead++)
                define(builder, stretch_name(builder, window, axis, ahead), "$SPECIALIZED * %f",
                       ends[ahead]);
        }
    }
}

/* Whether the layout decides the last bits of a result. */
static bool rounds_by_layout(const Kernel *kernel) {
    for (int i = 0; i < kernel->sinks.count; i++)
        if (rounds_by_order(kernel->sinks.items[i]->array)) return true;
    return false;
}

static void define_constants(Builder *builder, Formulas conditions) {
    Arena *arena = builder->arena;
    const Kernel *kernel = builder->kernel;
    Variables parameters = kernel->specialized;
    for (int i = 0; i < parameters.count; i++)
        APPEND(arena, conditions,
               formula(arena, "abs(%f) <= %d", clamped_parameter(arena, parameters.items[i]),
                       LARGEST_VALUE));
    let(builder, "$work", "%l * %f", kernel->pass->measure.cost, kernel->facts->loops.repeats);
    let(builder, "$specializable", "$points >= %d && $work <= %d && %f", LEAST_POINTS,
        UNROLLED_COST, all_of(builder, conditions));
    builder->plan->specialized = define(builder, "$SPECIALIZED", "$specializable && $specialize");
    for (int i = 0; i < parameters.count; i++)
        define(builder, own_name(builder, parameters.items[i]->label, "constant"),
               "$SPECIALIZED * %f", clamped_parameter(arena, parameters.items[i]));
}

void specialize(Builder *builder) {
    Arena *arena = builder->arena;
    const Kernel *kernel = builder->kernel;
    Formulas unclamped = {0}, conditions = {0};
    if (!kernel->facts->loops.bounded.count) return;
    for (int i = 0; i < kernel->specialized.count; i++) {
        const Variable *parameter = kernel->specialized.items[i];
        APPEND(arena, unclamped,
               formula(arena, "%f == %s", clamped_parameter(arena, parameter), parameter->name));
    }
    let(builder, "$trusted", "%f", all_of(builder, unclamped));
    for (int i = 0; i < kernel->buffers.count; i++)
        if (has_footprint(kernel->buffers.items[i]) && is_stretched(kernel->buffers.items[i]))
            measure_stretch(builder, i, &conditions);
    if (!is_specialized(kernel)) return;
    define_constants(builder, conditions);
    for (int i = 0; i < kernel->buffers.count; i++) {
        const Buffer *buffer = kernel->buffers.items[i];
        if (has_footprint(buffer) && buffer->space == SPACE_REGISTERS) define_stretch(builder, i);
    }
}

/* A result must not change when a launch's values earn their variant, so a kernel that rounds by
 * its layout has that variant's from the start. It feeds a sink, so it has no staging. */
const Formula *if_specialized(const Builder *builder, const Formula *specialized,
                              const Formula *otherwise) {
    if (!is_specialized(builder->kernel)) return specialized;
    return formula(builder->arena, "%s ? %f : %f",
                   rounds_by_layout(builder->kernel) ? "$specializable" : "$SPECIALIZED",
                   specialized, otherwise);
}

const Formula *size_if_specialized(const Builder *builder, int specialized, int otherwise) {
    return if_specialized(builder, number_formula(builder->arena, specialized),
                          number_formula(builder->arena, otherwise));
}

const Formula *affordable(const Builder *builder, int runs, int cost) {
    if (!is_specialized(builder->kernel) || runs == 1) return number_formula(builder->arena, runs);
    return if_specialized(
        builder, formula(builder->arena, "min(%d, power(max(%d / ($work * $RUN), 1)))", runs, cost),
        number_formula(builder->arena, 1));
}
