/* Checks `for`, `break` and `continue`. */
#include "check/checker.h"

void bound_counter(Checker *checker, Statement *loop) {
    Prover *prover = &checker->prover;
    Linear first = linear_of(prover, loop->value),
           last = linear_offset(linear_of(prover, loop->limit), loop->inclusive - 1);
    Variable *variable = loop->variable;
    variable->loop = loop;
    for (int size_class = 0; size_class < SIZE_CLASSES; size_class++) {
        Wide low = loop->value->range[size_class].low,
             high = wide_subtract(loop->limit->range[size_class].high, wide(!loop->inclusive));
        variable->range[size_class] = (Range){low, wide_max(low, high)};
    }
    int64_t trips = wide_to_i64(wide_add(wide_subtract(last.constant, first.constant), wide(1)));
    if (is_constant(loop->value) && is_constant(loop->limit) && trips > 0)
        variable->trips = trips < INT32_MAX ? (int)trips : INT32_MAX;
    Linear counter = linear_of(prover, variable_node(checker->arena, variable, variable->span));
    assume(prover, linear_subtract(counter, first));
    assume(prover, linear_subtract(last, counter));
}

static bool contains(const Syntax *syntax, SyntaxKind kind, const char *word) {
    if (!syntax) return false;
    for (int i = 0; i < syntax->parts.count; i++)
        if (contains(part(syntax, i), kind, word)) return true;
    return syntax->kind == kind && (!word || equal(syntax->word.text, word));
}

/* Whether the counter picks among the elements that a point stores, as in `planes[c, y, x] = v`. */
static bool picks_store(Checker *checker, const Syntax *syntax, const char *counter) {
    if (!syntax) return false;
    for (int i = 0; syntax->kind != SYNTAX_ASSIGN && i < syntax->parts.count; i++)
        if (picks_store(checker, part(syntax, i), counter)) return true;
    if (syntax->kind != SYNTAX_ASSIGN) return false;
    const Syntax *target = part(syntax, 0);
    bool picks = false;
    for (; target->kind != SYNTAX_NAME; target = part(target, 0))
        picks |= target->kind == SYNTAX_INDEX && contains(part(target, 1), SYNTAX_NAME, counter);
    const Symbol *symbol = lookup(checker, target->word.text);
    return picks && symbol && (symbol->is_family || (symbol->array && is_of_op(symbol->array)));
}

/* With constants for its other indices, a store needs no line of its own. So such a loop is checked
 * once for each value. */
static bool write_out(Checker *checker, const Syntax *syntax, const Statement *loop, Block *block) {
    if (!is_constant(loop->value) || !is_constant(loop->limit)) return false;
    Wide first = loop->value->values[0].integer;
    int64_t trips = wide_to_i64(
        wide_add(wide_subtract(loop->limit->values[0].integer, first), wide(loop->inclusive)));
    int copies = checker->frame->written_out ? checker->frame->written_out : 1;
    if (trips < 1 || trips > MAX_STREAMS / copies ||
        !(picks_store(checker, part(syntax, 1), syntax->word.text) ||
          needs_constant_counter(checker, syntax)) ||
        contains(part(syntax, 1), SYNTAX_JUMP, NULL))
        return false;
    int errors = checker->diagnostics->errors;
    int outer = checker->frame->written_out;
    checker->frame->written_out = copies * (int)trips;
    for (int trip = 0; trip < trips && errors == checker->diagnostics->errors &&
                       afford(checker, syntax->descendants, syntax->span);
         trip++) {
        enter_scope(checker);
        declare(checker, syntax->word)->value = integer_node(
            checker->arena, SCALAR_I64, syntax->word.span, wide_add(first, wide(trip)));
        Block body = check_block(checker, part(syntax, 1));
        APPEND_ALL(checker->arena, *block, body);
        leave_scope(checker);
    }
    checker->frame->written_out = outer;
    return true;
}

void check_for(Checker *checker, const Syntax *syntax, Block *block) {
    Frame *frame = checker->frame;
    const Syntax *range = part(syntax, 0);
    Statement *statement = new_statement(checker, STATEMENT_FOR);
    statement->value =
        coerce(checker, check_expression(checker, part(range, 0)), scalar_type(SCALAR_I64));
    statement->limit =
        coerce(checker, check_expression(checker, part(range, 1)), scalar_type(SCALAR_I64));
    statement->inclusive = equal(range->word.text, "..=");

    if (write_out(checker, syntax, statement, block)) return;

    const Fact *mark = checker->prover.assumed;
    Flow before = frame->flow;
    bool outer_jumps = frame->jumps;
    enter_scope(checker);
    statement->variable =
        declare_variable(checker, VARIABLE_LOOP, syntax->word, scalar_type(SCALAR_I64));
    bound_counter(checker, statement);
    frame->jumps = false;
    Loop open = {statement, frame->loop};
    frame->loop = &open;
    int wanted = frame->wanted.count;
    statement->body = check_block(checker, part(syntax, 1));
    frame->loop = open.outer;
    finish_owned_loop(checker, statement, &before, wanted);
    const Boxes *turn = frame->flow.boxes;
    if (frame->jumps || !statement->variable->trips) merge_flow(&frame->flow, &before);
    frame->jumps = outer_jumps;
    leave_scope(checker);
    retract(&checker->prover, mark);
    frame->flow.boxes = boxes_after_loop(checker, statement, before.boxes, turn);
    APPEND(checker->arena, *block, statement);
}

Statement *check_jump(Checker *checker, const Syntax *syntax) {
    Frame *frame = checker->frame;
    if (!frame->loop) {
        report(checker->diagnostics, syntax->span, "'%s' is outside any 'for' loop",
               syntax->word.text);
        return NULL;
    }
    frame->jumps = frame->flow.unreachable = true;
    return new_statement(checker,
                         equal(syntax->word.text, "break") ? STATEMENT_BREAK : STATEMENT_CONTINUE);
}
