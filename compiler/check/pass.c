/* Checks a pass: its grid, its layouts, and its body as a whole. */
#include "check/checker.h"

enum { LARGEST_SETTING = 1 << 30 };

static int64_t check_count(Checker *checker, const Syntax *syntax) {
    Expression *value = check_constant_expression(checker, syntax, "a layout");
    if (is_error(value->type)) return 1;
    if (is_integer(value->type) && value->type.lanes == 1 && integer_value(value) >= 1)
        return integer_value(value) < LARGEST_SETTING ? integer_value(value) : LARGEST_SETTING;
    report(checker->diagnostics, syntax->span, "expected a whole number above 0");
    return 1;
}

/* A number for the last axis, or a list with one for each. `rows` stays 0 for a number. */
static void check_tile(Checker *checker, const Syntax *syntax, int64_t *rows, int64_t *columns) {
    int rank = checker->frame->pass->rank;
    *rows = 0;
    if (syntax->kind != SYNTAX_LIST) {
        *columns = check_count(checker, syntax);
    } else if (syntax->parts.count != rank) {
        report(checker->diagnostics, syntax->span, "the grid has %d %s, but this lists %d", rank,
               rank == 1 ? "axis" : "axes", syntax->parts.count);
    } else {
        *rows = 1;
        for (int axis = 0; axis < rank - 1; axis++)
            *rows = wide_to_i64(wide_min(wide(LARGEST_SETTING),
                                         wide(*rows * check_count(checker, part(syntax, axis)))));
        *columns = check_count(checker, part(syntax, rank - 1));
    }
}

static void apply_settings(Checker *checker, const Syntax *syntax, Layout *layout) {
    const Syntax *settings[4] = {0};
    check_settings(checker, syntax, "group items groups merge", settings);
    if (settings[0]) {
        int64_t rows = 0, columns = 1;
        check_tile(checker, settings[0], &rows, &columns);
        layout->group = rows ? rows * columns : columns;
        layout->group_columns = rows ? columns : 0;
    }
    if (settings[1]) check_tile(checker, settings[1], &layout->item_rows, &layout->item_columns);
    if (settings[2]) layout->groups = check_count(checker, settings[2]);
    if (!settings[3]) return;
    const char *word = written(checker, settings[3]->span);
    layout->merge = (Merge)(word_position(word, "atomic partials") + 1);
    if (!layout->merge)
        unknown_word(checker->diagnostics, settings[3]->span, "merge", word, "atomic partials");
}

/* A layout for one kind of device adds to the one for all, whichever is written first. */
static void check_layouts(Checker *checker, const Syntax *list, Pass *pass) {
    const Syntax *by_kind[FAMILY_COUNT + 1] = {0};
    for (int i = 0; i < list->parts.count; i++) {
        const Syntax *layout = part(list, i);
        int kind = layout->word.text ? word_position(layout->word.text, "gpu cpu") : FAMILY_COUNT;
        if (kind < 0)
            unknown_word(checker->diagnostics, layout->word.span, "kind of device",
                         layout->word.text, "gpu cpu");
        else if (by_kind[kind])
            report(checker->diagnostics, layout->span,
                   "this pass already has a layout for these devices");
        else by_kind[kind] = layout;
    }
    for (int family = 0; family < FAMILY_COUNT; family++) {
        if (by_kind[FAMILY_COUNT])
            apply_settings(checker, by_kind[FAMILY_COUNT], &pass->layouts[family]);
        if (by_kind[family]) apply_settings(checker, by_kind[family], &pass->layouts[family]);
    }
}

static Expression *check_bound(Checker *checker, const Syntax *axis) {
    if (part(axis, 0)->kind != SYNTAX_RANGE) return check_extent(checker, part(axis, 0));
    report(checker->diagnostics, axis->span, "only the last axis of a grid can have a range");
    hint(checker->diagnostics, "count from 0, as in '%s < %s', and skip the first points with 'if'",
         axis->word.text, written(checker, part(part(axis, 0), 1)->span));
    return failure(checker, axis->span);
}

static bool check_grid(Checker *checker, const Syntax *axes, Pass *pass) {
    Prover *prover = &checker->prover;
    if (axes->parts.count > MAX_RANK) {
        report(checker->diagnostics, part(axes, MAX_RANK)->span, "a grid has at most %d axes",
               MAX_RANK);
        return false;
    }
    pass->rank = axes->parts.count;
    bool sound = true;
    for (int axis = 0; axis < pass->rank; axis++) {
        if (axis == pass->rank - 1 && is_ragged_axis(checker, part(axes, axis)))
            return sound && check_ragged_axis(checker, part(axes, axis));
        Expression *bound = pass->bounds[axis] = check_bound(checker, part(axes, axis));
        Linear limit = linear_of_formula(prover, bound);
        Variable *variable = pass->grid[axis] = declare_variable(
            checker, VARIABLE_GRID, part(axes, axis)->word, scalar_type(SCALAR_I64));
        variable->axis = axis;
        assume(prover,
               linear_offset(
                   linear_subtract(limit, linear_of(prover, variable_node(checker->arena, variable,
                                                                          variable->span))),
                   -1));
        sound = sound && !is_error(bound->type);
    }
    return sound;
}

/* The op's lets that the launcher does not pass in are worked out at the top of the body. */
static Block with_derived_values(Checker *checker, Block body) {
    Block block = {0};
    Variables derived = checker->frame->lets;
    for (int i = 0; i < derived.count; i++) {
        if (is_launch_integer(derived.items[i])) continue;
        if (checker->frame->pass->borrowed || checker->frame->repetition)
            checker->nodes += printed_nodes(derived.items[i]->value);
        Statement *statement = new_statement(checker, STATEMENT_DECLARE);
        statement->variable = derived.items[i];
        statement->value = derived.items[i]->value;
        APPEND(checker->arena, block, statement);
    }
    APPEND_ALL(checker->arena, block, body);
    return block;
}

static void find_stored_names(Checker *checker, const Syntax *syntax) {
    if (!syntax || syntax->kind < SYNTAX_LIST) return;
    for (int i = 0; i < syntax->parts.count; i++) find_stored_names(checker, part(syntax, i));
    if (syntax->kind != SYNTAX_ASSIGN) return;
    while (syntax->kind != SYNTAX_NAME) syntax = part(syntax, 0);
    map_claim(checker->arena, &checker->frame->stored_names, syntax->word.text);
    const Symbol *symbol = lookup(checker, syntax->word.text);
    for (int i = 0; symbol && i < symbol->members.count; i++)
        map_claim(checker->arena, &checker->frame->stored_names, symbol->members.items[i]->name);
}

void add_pass(Checker *checker, Pass *pass) {
    APPEND(checker->arena, checker->frame->op->passes, pass);
}

static Pass *open_pass(Checker *checker, Span span, const Syntax *body) {
    Frame *frame = checker->frame;
    Pass *pass = frame->pass = NEW(checker->arena, Pass);
    pass->span = span;
    pass->borrowed = checker->diagnostics->call != NULL;
    frame->item_depth = frame->scope.depth;
    frame->flow = (Flow){0};
    frame->private_bytes = 0;
    frame->stored_names = (Map){0};
    find_stored_names(checker, body);
    checker->prover.pass++;
    for (int i = 0; i < frame->op->arrays.count; i++) {
        Usage *usage = &frame->usage[i];
        usage->stored_at = usage->read_at = usage->read_elsewhere_at = usage->owned_at = (Span){0};
        usage->first_feed = NULL;
    }
    return pass;
}

void check_pass(Checker *checker, const Syntax *syntax) {
    Frame *frame = checker->frame;
    Pass *pass = open_pass(checker, syntax->span, part(syntax, 2));
    const Fact *mark = checker->prover.assumed;
    enter_scope(checker);
    if (check_grid(checker, part(syntax, 0), pass)) {
        check_layouts(checker, part(syntax, 1), pass);
        pass->body = check_block(checker, part(syntax, 2));
        finish_stores(checker);
        finish_feeds(checker);
        finish_owned(checker);
        if (pass->is_ragged) pass->body = ragged_body(checker, pass->body);
        pass->body = with_derived_values(checker, pass->body);
        pass->measure = measure_body(checker, pass->body, pass->span);
    } else {
        for (int i = 0; i < frame->op->arrays.count; i++) frame->usage[i].complete = true;
    }
    leave_scope(checker);
    retract(&checker->prover, mark);
    finish_owned_grid(checker);
    add_pass(checker, pass);
    frame->pass = NULL;
}

void check_test(Checker *checker, const Syntax *condition, Array *tests, Span span) {
    Frame *frame = checker->frame;
    Pass *pass = open_pass(checker, span, NULL);
    Block body = {0};
    afford(checker, NODES_PER_SKELETON, span);
    frame->block = &body;
    Expression *value = check_condition(checker, name_members(checker, condition));
    frame->block = NULL;
    if (!is_error(value->type))
        APPEND(checker->arena, body, counting_test(checker, pass, tests, value));
    pass->body = with_derived_values(checker, body);
    pass->measure = measure_body(checker, pass->body, span);
    add_pass(checker, pass);
    frame->pass = NULL;
}
