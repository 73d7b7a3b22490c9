/* Checks what repeats or exchanges between passes: loops, `break` and `swap`. */
#include "check/checker.h"

#include <string.h>

enum { RANGE, ITEMS };

/* The loop around passes that is being checked. */
struct Repetition {
    PassLoop *loop; /* NULL if it is written out */
    bool has_broken;
    Usage at_break[MAX_PARAMETERS]; /* as the first `break` finds the arrays */
};

static void add_control(Checker *checker, Control control) {
    Op *op = checker->frame->op;
    control.place = op->passes.count;
    afford(checker, NODES_PER_CALL, control.span);
    APPEND(checker->arena, op->controls, control);
}

static bool holds_break(const Syntax *items) {
    for (int i = 0; i < items->parts.count; i++)
        if (part(items, i)->kind == SYNTAX_IF ||
            (part(items, i)->kind == SYNTAX_FOR && holds_break(part(part(items, i), ITEMS))))
            return true;
    return false;
}

static bool may_feed(const Syntax *syntax, const char *name, bool is_target) {
    if (!syntax) return false;
    if (syntax->kind == SYNTAX_NAME) return is_target && equal(syntax->word.text, name);
    for (int i = 0; i < syntax->parts.count; i++) {
        bool leads = syntax->kind == SYNTAX_FEED      ? i == 0
                     : syntax->kind == SYNTAX_OP_CALL ? i == 1
                     : syntax->kind == SYNTAX_INDEX   ? is_target && i == 0
                                                      : is_target;
        if (may_feed(part(syntax, i), name, leads)) return true;
    }
    return false;
}

/* The reducers from outside that nothing has fed yet, and that these items feed. */
static Arrays find_reducers(Checker *checker, const Syntax *items) {
    Arrays found = {0};
    for (const Symbol *symbol = checker->frame->scope.latest; symbol; symbol = symbol->earlier) {
        Array *array = symbol->array;
        if (array && array->reducer && !array->feeder && !is_error(array->element) &&
            (array->role == ROLE_INOUT || !usage_of(checker, array)->complete) &&
            afford(checker, items->descendants / NODES_PER_CALL, items->span) &&
            may_feed(items, symbol->family ? symbol->family : symbol->word.text, false))
            APPEND(checker->arena, found, array);
    }
    return found;
}

/* What a turn declares, and what it may assume, ends with it. */
static void check_turn(Checker *checker, const Syntax *items) {
    Frame *frame = checker->frame;
    const Fact *mark = checker->prover.assumed;
    int lets = frame->lets.count, temps = frame->op->arrays.count;
    const Syntax *outer = frame->scope.op_body;
    enter_scope(checker);
    frame->scope.op_body = items;
    check_items(checker, items);
    frame->scope.op_body = outer;
    finish_temps(checker, temps);
    leave_scope(checker);
    retract(&checker->prover, mark);
    frame->lets.count = lets;
}

static void write_out(Checker *checker, const Syntax *syntax, Wide first, Wide end) {
    const Syntax *items = part(syntax, ITEMS);
    Arrays reducers = find_reducers(checker, items);
    int errors = checker->diagnostics->errors;
    for (int i = 0; i < reducers.count && wide_compare(first, end) >= 0; i++) {
        start_reducer(checker, reducers.items[i], syntax->word.span);
        checker->frame->usage[reducers.items[i]->index].complete = true;
    }
    for (Wide turn = first; wide_compare(turn, end) < 0 && errors == checker->diagnostics->errors &&
                            afford_items(checker, items, syntax->word.span);
         turn = wide_add(turn, wide(1))) {
        for (int i = 0; i < reducers.count; i++) {
            Array *array = reducers.items[i];
            if (!array->feeder) continue;
            array->feeder = NULL;
            usage_of(checker, array)->fed = NULL;
            usage_of(checker, array)->total = (Range){0};
        }
        enter_scope(checker);
        declare(checker, syntax->word)->value =
            integer_node(checker->arena, SCALAR_I64, syntax->word.span, turn);
        check_turn(checker, items);
        leave_scope(checker);
    }
}

static void declare_counter(Checker *checker, PassLoop *loop, Word name) {
    Prover *prover = &checker->prover;
    Linear first = linear_of_formula(prover, loop->first),
           end = linear_of_formula(prover, loop->end);
    Variable *counter = loop->counter =
        declare_variable(checker, VARIABLE_DERIVED, name, scalar_type(SCALAR_I64));
    counter->formula = loop->first;
    counter->counter = counter;
    counter->axis = checker->frame->op->controls.count;
    for (int size_class = 0; size_class < SIZE_CLASSES; size_class++) {
        Wide most = size_range(ANY_SIZES).high,
             low = wide_min(wide_max(loop->first->range[size_class].low, wide_negate(most)), most),
             high = wide_subtract(wide_min(loop->end->range[size_class].high, most), wide(1));
        counter->range[size_class] = (Range){low, wide_max(low, high)};
    }
    APPEND(checker->arena, checker->frame->op->derived, counter);
    Linear turn = linear_of(prover, variable_node(checker->arena, counter, name.span));
    assume(prover, linear_subtract(turn, first));
    assume(prover, linear_offset(linear_subtract(end, turn), -1));
}

/* The host goes on for some turns after the device has stopped, unless it must follow a loop. */
static void guard_kernels(const Op *op, int start) {
    const PassLoop *loop = op->controls.items[start].loop;
    for (int i = start + 1; i < op->controls.count; i++)
        if (op->controls.items[i].kind == CONTROL_LOOP) return;
    for (int i = op->controls.items[start].place; i < op->passes.count; i++)
        op->passes.items[i]->guard = loop->tests;
    for (int i = start + 1; i < op->controls.count; i++)
        if (op->controls.items[i].kind == CONTROL_BREAK)
            op->passes.items[op->controls.items[i].place - 1]->guard = NULL;
}

/* Only what every launch fills stays filled. */
static void forget_unsure(Checker *checker, const Usage *sure, int count, Span loop) {
    for (int i = 0; i < count; i++) {
        Usage *usage = &checker->frame->usage[i];
        if (sure[i].complete || (!usage->complete && usage->written.count == sure[i].written.count))
            continue;
        usage->complete = false;
        usage->written = (Map){0};
        usage->filled_in_loop = loop;
    }
}

static void repeat(Checker *checker, const Syntax *syntax, PassLoop *loop) {
    Frame *frame = checker->frame;
    Prover *prover = &checker->prover;
    Op *op = frame->op;
    const Syntax *items = part(syntax, ITEMS);
    const Fact *mark = prover->assumed;
    Span span = syntax->word.span;
    bool runs = prove(prover, linear_offset(linear_subtract(linear_of_formula(prover, loop->end),
                                                            linear_of_formula(prover, loop->first)),
                                            -1));
    Arrays reducers = find_reducers(checker, items);
    bool starts_reducers = !runs || holds_break(items);
    for (int i = 0; i < reducers.count && starts_reducers; i++)
        start_reducer(checker, reducers.items[i], span);
    for (int i = 0; i < items->parts.count && !loop->tests; i++)
        if (part(items, i)->kind == SYNTAX_IF) loop->tests = start_tests(checker, span);
    int arrays = op->arrays.count, start = op->controls.count;
    Usage *before = NEW_ARRAY(checker->arena, Usage, arrays);
    memcpy(before, frame->usage, (size_t)arrays * sizeof *before);
    enter_scope(checker);
    declare_counter(checker, loop, syntax->word);
    add_control(checker, (Control){CONTROL_LOOP, span, .loop = loop});
    loop->outer = frame->pass_loop;
    frame->pass_loop = loop;
    check_turn(checker, items);
    frame->pass_loop = loop->outer;
    guard_kernels(op, start);
    add_control(checker, (Control){CONTROL_REPEAT, span, .loop = loop});
    leave_scope(checker);
    retract(prover, mark);
    if (!runs || frame->repetition->has_broken)
        forget_unsure(checker, runs ? frame->repetition->at_break : before, arrays, span);
    for (int i = 0; i < reducers.count && starts_reducers; i++)
        frame->usage[reducers.items[i]->index].complete = true;
}

void check_pass_loop(Checker *checker, const Syntax *syntax) {
    Arena *arena = checker->arena;
    Frame *frame = checker->frame;
    const Syntax *range = part(syntax, RANGE);
    PassLoop *loop = NEW(arena, PassLoop);
    loop->first = check_formula(checker, part(range, 0), SCALAR_I64);
    loop->end = check_formula(checker, part(range, 1), SCALAR_I64);
    if (++frame->blocks > MAX_BLOCK_DEPTH)
        report(checker->diagnostics, syntax->word.span,
               "this nests deeper than the limit of %d blocks", MAX_BLOCK_DEPTH);
    if (is_error(loop->first->type) || is_error(loop->end->type) ||
        frame->blocks > MAX_BLOCK_DEPTH) {
        for (int i = 0; i < frame->op->arrays.count; i++) frame->usage[i].complete = true;
        frame->blocks--;
        return;
    }
    if (equal(range->word.text, "..="))
        loop->end = binary_node(arena, OP_ADD, loop->end,
                                integer_node(arena, loop->end->type.scalar, range->span, wide(1)));
    bool is_written_out = is_constant(loop->first) && is_constant(loop->end) &&
                          needs_constant_counter(checker, syntax);
    Repetition *outer = frame->repetition, *own = frame->repetition = NEW(arena, Repetition);
    own->loop = is_written_out ? NULL : loop;
    if (afford(checker, NODES_PER_SKELETON, syntax->word.span) && is_written_out)
        write_out(checker, syntax, loop->first->values[0].integer, loop->end->values[0].integer);
    else repeat(checker, syntax, loop);
    frame->repetition = outer;
    frame->blocks--;
}

static bool may_break(Checker *checker, const Syntax *syntax) {
    const Syntax *block = part(syntax, 1), *only = block->parts.count == 1 ? part(block, 0) : NULL;
    const Repetition *repetition = checker->frame->repetition;
    if (!only || only->kind != SYNTAX_JUMP || !equal(only->word.text, "break") || part(syntax, 2)) {
        report(checker->diagnostics, syntax->word.span,
               "between passes, an 'if' can hold only 'break;'");
        hint(checker->diagnostics, "put any other condition inside a pass");
    } else if (!repetition) {
        report(checker->diagnostics, only->span, "'break' is outside any 'for' loop");
    } else if (!repetition->loop) {
        report(checker->diagnostics, only->span,
               "this loop's counter must be a constant, so it cannot 'break'");
        hint(checker->diagnostics, "it picks from a family of temps, or sizes a temp");
    } else {
        return repetition->loop->tests;
    }
    return false;
}

void check_break(Checker *checker, const Syntax *syntax) {
    Frame *frame = checker->frame;
    Repetition *repetition = frame->repetition;
    if (!may_break(checker, syntax)) return;
    check_test(checker, part(syntax, 0), repetition->loop->tests, syntax->word.span);
    add_control(checker, (Control){CONTROL_BREAK, syntax->word.span, .loop = repetition->loop});
    if (!repetition->has_broken) {
        memcpy(repetition->at_break, frame->usage, sizeof repetition->at_break);
        repetition->has_broken = true;
    }
    if (!frame->waits)
        add_documentation(checker, "It has a `break`, so its launcher waits for the device.");
    frame->waits = true;
}

static Array *check_swapped(Checker *checker, const Syntax *syntax) {
    Array *array = array_named(checker, syntax);
    if (array ? is_error(array->element) : is_error(check_expression(checker, syntax)->type))
        return NULL;
    if (!array || !is_written(array) || array->is_image) {
        report(checker->diagnostics, syntax->span,
               "'swap' takes the names of two 'out', 'inout' or 'temp' arrays that are not images");
        if (array && array->role == ROLE_IN)
            hint(checker->diagnostics, "declare '%s' 'inout', or first copy it into a 'temp'",
                 array->name);
        return NULL;
    }
    if (usage_of(checker, array)->complete) return array;
    report(checker->diagnostics, syntax->span,
           "'%s' has not been filled yet, so it cannot be swapped", array->name);
    return NULL;
}

void check_swap(Checker *checker, const Syntax *call) {
    const Syntax *arguments = part(call, 1);
    if (arguments->parts.count != 2) {
        report(checker->diagnostics, call->span, "'swap' takes 2 arguments, not %d",
               arguments->parts.count);
        return;
    }
    Array *left = check_swapped(checker, part(arguments, 0)),
          *right = check_swapped(checker, part(arguments, 1));
    if (!left || !right) return;
    if (storage_of(left) == storage_of(right)) {
        report(checker->diagnostics, call->span, "this swaps '%s' with itself", left->name);
    } else if (!same_type(declared_type(left), declared_type(right)) || left->rank != right->rank) {
        report(checker->diagnostics, call->span, "'%s' is %s, but '%s' is %s", left->name,
               describe_array(checker, left), right->name, describe_array(checker, right));
    } else {
        match_shape(checker, right, left, call->span,
                    format(checker->arena, "a swap with '%s'", left->name));
        add_control(checker, (Control){CONTROL_SWAP, call->span,
                                       .arrays = {storage_of(left), storage_of(right)}});
    }
}
