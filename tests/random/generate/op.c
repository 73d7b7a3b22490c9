/* Grids, layouts and passes. */
#include "generate/generator.h"

static const char *layout_numbers(Generator *generator, const char *key, int number, int other) {
    const char *text = spec_text(generator->spec, "%d", number);
    int rank = generator->pass->rank + (generator->pass->row != NULL);
    if (rank > 1 && chance(&generator->dice, 60)) {
        for (int axis = 1; axis < rank; axis++)
            text = spec_text(generator->spec, "%d, %s", axis == 1 ? other : 1, text);
        text = spec_text(generator->spec, "[%s]", text);
    }
    return spec_text(generator->spec, "%s = %s, ", key, text);
}

static const char *any_layout(Generator *generator, const char *family) {
    Dice *dice = &generator->dice;
    bool tables = false;
    for (int i = 0; i < generator->sink_count; i++)
        tables |= generator->sinks[i]->reducer == HISTOGRAM ||
                  (generator->sinks[i]->reducer == FOLD && generator->sinks[i]->rank);
    const char *group = chance(dice, 65)
                            ? layout_numbers(generator, "group",
                                             PICK(dice, 1, 2, 3, 4, 8, 12, 16, 32, 64, 100, 2048),
                                             PICK(dice, 1, 2, 3, 8))
                            : "";
    const char *items =
        chance(dice, 50) ? layout_numbers(generator, "items", PICK(dice, 1, 1, 2, 3, 4, 5, 8, 16),
                                          between(dice, 1, 3))
                         : "";
    const char *groups =
        chance(dice, 35) || (!*group && !*items)
            ? spec_text(generator->spec, "groups = %d, ", PICK(dice, 1, 2, 3, 7, 40))
            : "";
    const char *merge = !tables || chance(dice, 40) ? ""
                        : chance(dice, 50)          ? "merge = atomic"
                                                    : "merge = partials";
    return spec_text(generator->spec, " layout%s(%s%s%s%s)", family, group, items, groups, merge);
}

void choose_layout(Generator *generator) {
    static const char *const families[] = {"", " gpu", " cpu"};
    const char *layout = "";
    for (int i = 0; (generator->pass->rank || generator->pass->row) && i < 3; i++)
        if (chance(&generator->dice, i ? 10 : 25))
            layout = spec_text(generator->spec, "%s%s", layout, any_layout(generator, families[i]));
    generator->pass->layout = layout;
}

static Node *any_bound(Generator *generator, Node *size) {
    Dice *dice = &generator->dice;
    if (chance(dice, 4)) return fixed_extent(generator, PICK(dice, 1, 2, 3, 7, 16, 33));
    return chance(dice, 12) ? derived_extent(generator, size) : size;
}

void begin_pass(Generator *generator, int rank, Node *const *bounds) {
    Pass *pass = generator->pass = generator->pass ? generator->pass + 1 : generator->spec->passes;
    *pass = (Pass){.rank = rank, .layout = ""};
    generator->visible = generator->private_count = generator->sink_count = 0;
    generator->focus = NULL;
    for (int axis = 0; axis < rank; axis++) {
        pass->bounds[axis] = bounds[axis];
        generator->scope[generator->visible++] = pass->axes[axis] =
            new_variable(generator, COUNTER, (Type){I64, 1});
    }
}

void end_pass(Generator *generator, Block *body) {
    generator->faithful = true;
    for (int i = 0; i < generator->sink_count; i++)
        add_required_output(generator, body, generator->sinks[i]);
    generator->faithful = false;
    generator->pass->body = body->first;
}

static void begin_any_pass(Generator *generator, int rank) {
    const Pass *first = generator->spec->passes;
    Dice *dice = &generator->dice;
    Node *bounds[4];
    if (!generator->pass) {
        /* The first sizes are the first grid's, and the large ones in a trial. */
        for (int axis = 0; axis < rank; axis++) bounds[axis] = new_size(generator);
        for (int axis = 0; axis < rank; axis++) bounds[axis] = any_bound(generator, bounds[axis]);
        if (rank > 1 && chance(dice, 12))
            bounds[rank - 1] = fixed_extent(generator, between(dice, 1, 4));
    } else {
        const Array *earlier = generator->sinks[0];
        bool same = chance(dice, 55), turns = chance(dice, 25);
        rank = chance(dice, 12) ? 0 : same ? first->rank : earlier->rank;
        for (int axis = 0; axis < rank; axis++)
            bounds[axis] =
                (same ? first->bounds : earlier->extents)[turns ? rank - 1 - axis : axis];
    }
    begin_pass(generator, rank, bounds);
}

void focus_on_variables(Generator *generator, Block *body) {
    Spec *spec = generator->spec;
    Type type = any_type(generator);
    Node *mixed =
        generator->private_count ? reshaped(generator, any_read(generator, type, 1), type) : NULL;
    for (int i = 0; i < generator->visible; i++) {
        Variable *named = generator->scope[i];
        if (named->binding == COUNTER) continue;
        Node *value = variable(spec, named);
        value =
            named->type.scalar == BOOL ? cast(spec, type, value) : reshaped(generator, value, type);
        mixed = mixed ? binary(spec, ADD, mixed, value) : value;
    }
    if (mixed) generator->focus = declare_value(generator, body, FIXED, mixed);
}

/* A pass that uses such a size gets the kernels that are meant for the largest arrays. */
static void focus_on_huge_size(Generator *generator, Block *body) {
    Spec *spec = generator->spec;
    Node *value = generator->focus ? variable(spec, generator->focus)
                                   : expression(generator, any_type(generator), 1);
    value = cast(spec, value->type, value);
    Node *rest = cast(spec, value->type, with(spec, new_huge_size(generator), REMAINDER, 3));
    generator->focus = declare_value(generator, body, FIXED,
                                     cast(spec, value->type, binary(spec, ADD, value, rest)));
}

void generate_pass(Generator *generator) {
    enum { GENERAL, REDUCING, STENCIL, RESAMPLING };
    Dice *dice = &generator->dice;
    int style = PICK(dice, GENERAL, GENERAL, GENERAL, REDUCING, REDUCING, REDUCING, STENCIL,
                     STENCIL, STENCIL, RESAMPLING);
    begin_any_pass(generator, generator->layered ? PICK(dice, 2, 2, 2, 3, 3, 4)
                              : style >= STENCIL && chance(dice, 65)
                                  ? 2
                                  : PICK(dice, 0, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 3, 3, 4));
    Block body = {0};
    if (style >= STENCIL && generator->pass->rank) {
        Node *result =
            style == STENCIL ? add_stencil(generator, &body) : add_resampling(generator, &body);
        if (chance(dice, 15))
            result = binary(generator->spec, PICK(dice, ADD, SUBTRACT, MAX), result,
                            reshaped(generator, add_stencil(generator, &body), result->type));
        else if (chance(dice, 12))
            result = choice(generator->spec, parity(generator), result,
                            expression(generator, result->type, 0));
        generator->focus = declare_value(generator, &body, FIXED, result);
    }
    int sinks = style == REDUCING ? PICK(dice, 1, 1, 1, 2, 2, 2, 3, 3, 5) : PICK(dice, 1, 1, 1, 2);
    for (int i = 0; i < sinks; i++) declare_sink(generator, style != REDUCING && chance(dice, 80));
    if (generator->focus && chance(dice, 70) && !generator->sinks[0]->reducer) {
        generator->faithful = true;
    } else if (style != REDUCING || chance(dice, 25)) {
        add_statements(generator, &body, between(dice, 1, style == GENERAL ? 6 : 2), 2);
        focus_on_variables(generator, &body);
    }
    if (chance(dice, 12)) focus_on_huge_size(generator, &body);
    for (int i = 0; i < sinks; i++) {
        add_required_output(generator, &body, generator->sinks[i]);
        generator->faithful = false;
        if (style == GENERAL && chance(dice, 20)) add_statements(generator, &body, 1, 1);
    }
    generator->pass->body = body.first;
    choose_layout(generator);
}

static void generate_anything(Generator *generator) {
    Spec *spec = generator->spec;
    Dice *dice = &generator->dice;
    spec->pass_count = chance(dice, generator->ordered ? 50 : 80) ? 1 : PICK(dice, 2, 2, 2, 2, 3);
    Variable *first = new_parameter(generator, (Type){any_scalar(generator), 1}, 0, 0)->variable;
    for (int i = 0; i < spec->pass_count; i++) {
        if (!i && chance(dice, 12)) spec->varying = first;
        generate_pass(generator);
    }
    if (!spec->varying) return;
    spec->alias = generator->sinks[0]->type;
    spec->other = (Type){(first->type.scalar + between(dice, 1, F64)) % (F64 + 1), 1};
}

/* The period shares no factor with those by which a seed picks its trials. */
Theme theme_of(uint64_t seed) { return seed % 17 < THEME_COUNT ? seed % 17 : NO_THEME; }

void generate_spec(Spec *spec, uint64_t seed) {
    static void (*const makers[])(Generator *) = {
        generate_anything, generate_bytes,  generate_rows,  generate_pipelines,
        generate_anything, generate_temps,  generate_turns, generate_lines,
        generate_anything, generate_ragged, generate_loops};
    Generator *generator = spec_allocate(spec, sizeof *generator);
    Dice *dice = &generator->dice;
    *generator =
        (Generator){.spec = spec, .dice = dice_for(seed, 0), .variety = dice_for(seed, 50)};
    generator->awkward_name = chance(dice, 10) ? between(dice, -20, 5) : MOST_ITEMS;
    generator->layered = theme_of(seed) == LAYERS;
    generator->ordered = theme_of(seed) == ORDERS;
    spec->seed = seed;
    makers[theme_of(seed)](generator);
    spec->has_getters = seed % 13 < 4;
    spec->is_called = seed % 7 < 2 && !spec->varying;
    spec->is_imported = spec->is_called && seed % 7;
    spec->has_define = true;
    for (int i = 0; i < spec->variable_count && !spec->required && seed % 5 == 4; i++)
        if (spec->variables[i]->binding == SIZE)
            spec->required = new_requirement(generator, variable(spec, spec->variables[i]));
}
