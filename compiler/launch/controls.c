#include "launch/controls.h"

void check_range(Builder *builder, const PassLoop *loop) {
    Arena *arena = builder->arena;
    const char *label = loop->counter->label;
    const Formula *first = let(builder, own_name(builder, label, "first"), "%f",
                               spec_formula(arena, loop->first)),
                  *end = let(builder, own_name(builder, label, "end"), "%f",
                             spec_formula(arena, loop->end));
    step(builder, KSPEC_REQUIRE,
         format(arena, "'%s' counts from {} up to {}, past the limit of 2^%d", loop->counter->name,
                SIZE_BITS),
         "%f >= -(1 << %d) && %f <= 1 << %d && %f >= -(1 << %d) && %f <= 1 << %d, %f, %f", first,
         SIZE_BITS, first, SIZE_BITS, end, SIZE_BITS, end, SIZE_BITS, first, end);
}

int name_counter(Builder *builder, const PassLoop *loop) {
    return step(builder, KSPEC_COUNTER, loop->counter->name, "$%sfirst", loop->counter->label)
               ->step -
           1;
}

const Formula *has_turns(Arena *arena, const PassLoop *loop) {
    const char *label = loop->counter->label;
    const Formula *own = formula(arena, "$%sfirst < $%send", label, label);
    return named_formula(
        arena, format(arena, "$%sruns", label),
        loop->outer ? formula(arena, "%f && %f", has_turns(arena, loop->outer), own) : own);
}

/* Groups of turns leave at least one turn to the loop as it was written. */
static const Formula *plan_loop(Builder *builder, const Control *control) {
    Arena *arena = builder->arena;
    const Variable *counter = control->loop->counter;
    const Formula *first = formula(arena, "$%sfirst", counter->label),
                  *end = formula(arena, "$%send", counter->label);
    int together = control->together;
    if (together) {
        const Formula *split = formula(arena, "%f + max(%f - %f - 1, 0) / %d * %d", first, end,
                                       first, together, together);
        *(control->takes_rest ? &first : &end) = split;
    }
    return step(builder, KSPEC_LOOP, counter->name, "%f, %f, %d", first, end,
                together && !control->takes_rest ? together : 1);
}

const Formula *plan_control(Builder *builder, const Control *control) {
    if (control->kind == CONTROL_LOOP) return plan_loop(builder, control);
    if (control->kind == CONTROL_SWAP)
        return add_step(
            builder, KSPEC_SWAP,
            format(builder->arena, "%s %s", control->arrays[0]->name, control->arrays[1]->name),
            (Formulas){0});
    return control->kind == CONTROL_BREAK
               ? add_step(builder, KSPEC_BREAK, control->loop->tests->name, (Formulas){0})
               : add_step(builder, KSPEC_REPEAT, control->loop->counter->name, (Formulas){0});
}
