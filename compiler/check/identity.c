/* Tries the identity of a `reduce` on sample values. The samples are the function's own results,
 * since those are what kernels join with the identity: 0 is right for a maximum of magnitudes. */
#include "check/checker.h"
#include "ir/interpret.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_STEPS = 20000, STEPS_PER_NODE = 8 };

typedef struct Trial {
    const Array *array;
    int64_t steps;
    Lanes arguments[2], result; /* of the latest call */
} Trial;

static Lanes every_lane(Type type, Value value) {
    Lanes lanes = {0};
    for (int lane = 0; lane < type.lanes; lane++) lanes.values[lane] = value;
    return lanes;
}

/* Lanes may be the fields of a record, which can have rules of its own, such as a count's sign. */
static Lanes sample(Type type, int number) {
    int size = is_unsigned(type) || type.lanes > 1 ? abs(number) : number;
    return every_lane(type, is_float(type) ? (Value){.real = size / 4.0}
                                           : (Value){.integer = wide(size)});
}

static bool joins(Trial *trial, Lanes left, Lanes right) {
    trial->arguments[0] = left;
    trial->arguments[1] = right;
    return interpret(trial->array->function, trial->arguments, &trial->steps, &trial->result);
}

/* Floats may be rounded on the way, as in sqrt(a * a + b * b). */
static bool differs(Type type, Lanes got, Lanes wanted) {
    for (int lane = 0; lane < type.lanes; lane++) {
        Value left = got.values[lane], right = wanted.values[lane];
        if (is_float(type)
                ? isfinite(right.real) && (isnan(left.real) || fabs(left.real - right.real) >
                                                                   1e-4 * (1 + fabs(right.real)))
                : wide_compare(left.integer, right.integer) != 0)
            return true;
    }
    return false;
}

static bool is_finite(Type type, Lanes lanes) {
    for (int lane = 0; is_float(type) && lane < type.lanes; lane++)
        if (!isfinite(lanes.values[lane].real)) return false;
    return true;
}

/* If so, the trial holds the call that shows it. */
static bool changes_a_sample(Trial *trial, Lanes identity) {
    static const int pairs[][2] = {{2, 3}, {1, 1}, {6, 6}, {-3, -7}, {5, 100}};
    Type type = trial->array->element;
    for (int i = 0; i < COUNT_OF(pairs); i++) {
        if (!joins(trial, sample(type, pairs[i][0]), sample(type, pairs[i][1])) ||
            !is_finite(type, trial->result))
            continue;
        Lanes value = trial->result;
        if ((joins(trial, identity, value) && differs(type, trial->result, value)) ||
            (joins(trial, value, identity) && differs(type, trial->result, value)))
            return true;
    }
    return false;
}

static const char *value_text(Arena *arena, Type type, Lanes lanes) {
    Strings texts = {0};
    for (int lane = 0; lane < type.lanes; lane++) {
        double real = lanes.values[lane].real;
        APPEND(arena, texts,
               !is_float(type) ? wide_text(arena, lanes.values[lane].integer)
               : isnan(real)   ? "NAN"
               : isinf(real)   ? &"-INFINITY"[real > 0]
                               : format(arena, "%g", real));
    }
    return type.lanes == 1
               ? texts.items[0]
               : format(arena, "%s(%s)", type_name(arena, type), join(arena, texts, ", "));
}

static void suggest_identity(Checker *checker, Trial *trial) {
    Type type = trial->array->element, lane = scalar_type(type.scalar);
    Range room = scalar_range(is_float(type) ? SCALAR_I32 : type.scalar);
    const Value usual[] = {{wide(0), 0},
                           {wide(1), 1},
                           {room.low, -INFINITY},
                           {room.high, INFINITY},
                           {wide(is_unsigned(type) ? 0 : -1), -1}};
    /* The ends of the range come first, since a small value can pass for one among the samples. */
    for (int i = 0; i < COUNT_OF(usual); i++) {
        Lanes identity = every_lane(type, usual[(i + 2) % COUNT_OF(usual)]);
        if (changes_a_sample(trial, identity) || trial->steps <= 0) continue;
        hint(checker->diagnostics, "try %s", value_text(checker->arena, lane, identity));
        return;
    }
    hint(checker->diagnostics, "an identity leaves the other argument as it is, on either side");
}

void check_identity(Checker *checker, const Array *array, Span span) {
    Arena *arena = checker->arena;
    Type type = array->element;
    Trial trial = {.array = array, .steps = MOST_STEPS};
    Lanes identity = {0};
    for (int lane = 0; lane < type.lanes; lane++)
        identity.values[lane] = array->identity->values[lane];
    if (changes_a_sample(&trial, identity)) {
        report(checker->diagnostics, span, "%s is no identity of '%s': %s(%s, %s) is %s",
               written(checker, span), array->function->name, array->function->name,
               value_text(arena, type, trial.arguments[0]),
               value_text(arena, type, trial.arguments[1]), value_text(arena, type, trial.result));
        suggest_identity(checker, &trial);
    }
    afford(checker, (MOST_STEPS - trial.steps) / STEPS_PER_NODE, span);
}
