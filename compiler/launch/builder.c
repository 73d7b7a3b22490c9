#include "launch/builder.h"

#include <string.h>

static bool is_parameter(const Checks *checks, const char *name) {
    size_t length = strcspn(name, ".");
    for (int i = 0; i < checks->listed.count; i++) {
        const Listed *listed = &checks->listed.items[i];
        if (strncmp(listed->name, name, length) != 0 || listed->name[length]) continue;
        if (listed->role == KSPEC_SCALAR) return !name[length];
        bool by_axis = starts_with(name + length, ".shape") || starts_with(name + length, ".pitch");
        return by_axis ? name[length + strlen(".shape")] - '0' < listed->rank
                       : is_one_of(name + length, ".offset .address .dense");
    }
    return false;
}

/* Defines the names that bring their meaning along, and insists on all others. */
static void resolve(Builder *builder, const Formula *node) {
    const char *name = node->text;
    for (int i = 0; i < node->count; i++) resolve(builder, node->operands[i]);
    if (node->kind != FORMULA_NAME || node->step || map_get(&builder->names, name) ||
        map_get(&builder->checks->names, name))
        return;
    if (node->definition) let(builder, name, "%f", node->definition);
    else if (node->variable && node->variable->formula)
        let(builder, name, "%f", spec_formula(builder->arena, node->variable->formula));
    else if (!is_parameter(builder->checks, name) &&
             (builder->open_checks ||
              !is_one_of(name, "$cpu $units $group_limit $local_memory $nvidia $specialize")))
        internal_fault("a launch formula of '%s' uses '%s', which nothing defines",
                       builder->checks->op->name, name);
}

const Formula *add_step(Builder *builder, kspec_action action, const char *name,
                        Formulas formulas) {
    Arena *arena = builder->arena;
    Checks *checks = builder->open_checks;
    for (int i = 0; i < formulas.count; i++) resolve(builder, formulas.items[i]);
    APPEND(arena, *builder->steps, ((Step){action, name, formulas}));
    Formula *value = (Formula *)named_formula(arena, name, NULL);
    value->step = builder->steps->count;
    bool is_number = action == KSPEC_LET || action == KSPEC_SIZE || action == KSPEC_COUNTER;
    if (is_number || action == KSPEC_DEFINE || action == KSPEC_EDGES)
        map_put(arena, checks ? &checks->names : &builder->names, name, value);
    if (is_number && checks) *map_counter(arena, &checks->numbers, name) = checks->count++;
    return value;
}

#define PARSE_HOLES(formulas)                                                                      \
    va_list holes;                                                                                 \
    va_start(holes, pattern);                                                                      \
    Formulas formulas = formula_list(builder->arena, pattern, holes);                              \
    va_end(holes)

const Formula *step(Builder *builder, kspec_action action, const char *name, const char *pattern,
                    ...) {
    PARSE_HOLES(formulas);
    return add_step(builder, action, name, formulas);
}

const Formula *let(Builder *builder, const char *name, const char *pattern, ...) {
    PARSE_HOLES(formulas);
    return add_step(builder, KSPEC_LET, name, formulas);
}

const Formula *define(Builder *builder, const char *name, const char *pattern, ...) {
    PARSE_HOLES(formulas);
    return add_step(builder, KSPEC_DEFINE, name, formulas);
}

Formulas list_of(const Builder *builder, const char *pattern, ...) {
    PARSE_HOLES(formulas);
    return formulas;
}

void add_run(Builder *builder, Run run, const Formula *groups) {
    KernelPlan *plan = builder->plan;
    if (!groups) return;
    if (run.task != TASK_VISIT) groups = formula(builder->arena, "min(%f, $units * 8)", groups);
    if (plan->applies) groups = formula(builder->arena, "%f ? %f : 0", plan->applies, groups);
    run.step = step(builder, KSPEC_RUN, task_name(run.task), "%f, $GROUP", groups)->step - 1;
    APPEND(builder->arena, plan->runs, run);
}

const char *own_name(const Builder *builder, const char *label, const char *word) {
    return format(builder->arena, "$%s%s", label, word);
}

Formulas four(const Builder *builder, Formulas last, int filler) {
    Formulas all = {0};
    for (int i = last.count - 4; i < last.count; i++)
        APPEND(builder->arena, all, i < 0 ? number_formula(builder->arena, filler) : last.items[i]);
    return all;
}

const Formula *all_of(Builder *builder, Formulas conditions) {
    enum { LONGEST_FORMULA = 2000 }; /* half of the longest literal that C promises */
    Arena *arena = builder->arena;
    const Formula *all = conditions.count ? conditions.items[0] : number_formula(arena, 1);
    for (int i = 1; i < conditions.count; i++) {
        if (all->length > LONGEST_FORMULA)
            all = let(builder, format(arena, "$all%d", builder->steps->count), "%f", all);
        all = formula(arena, "%f && %f", all, conditions.items[i]);
    }
    return all;
}

const Formula *last_extent(const Builder *builder) {
    Formulas extents = builder->extents;
    return extents.count ? extents.items[extents.count - 1] : number_formula(builder->arena, 1);
}
