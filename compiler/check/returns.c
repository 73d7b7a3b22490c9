/* Takes the `return`s out of an inlined function. What follows an early one moves into the other
 * branch of its `if`, or, where that cannot be, runs only while a flag is clear. */
#include "check/checker.h"

#include "ir/rewrite.h"

typedef struct Lowering {
    Checker *checker;
    Variable *result, *returned; /* the flag is made when it is first needed */
} Lowering;

int first_return(Block block) {
    int place = 0;
    for (; place < block.count; place++) {
        const Statement *statement = block.items[place];
        if (statement->kind == STATEMENT_RETURN ||
            first_return(statement->body) < statement->body.count ||
            first_return(statement->otherwise) < statement->otherwise.count)
            break;
    }
    return place;
}

static bool always_returns(Block block) {
    for (int i = 0; i < block.count; i++) {
        const Statement *statement = block.items[i];
        if (statement->kind == STATEMENT_RETURN ||
            (statement->kind == STATEMENT_IF && always_returns(statement->body) &&
             always_returns(statement->otherwise)))
            return true;
    }
    return false;
}

static Expression *flag(Lowering *lowering) {
    Span span = lowering->result->span;
    if (!lowering->returned)
        lowering->returned = new_variable(lowering->checker, VARIABLE_VAR,
                                          (Word){"returned", span, NULL}, scalar_type(SCALAR_BOOL));
    return variable_node(lowering->checker->arena, lowering->returned, span);
}

static Expression *truth(const Lowering *lowering, bool value) {
    return integer_node(lowering->checker->arena, SCALAR_BOOL, lowering->result->span, wide(value));
}

/* Where a block stands. */
typedef struct Place {
    bool in_loop;
    bool is_followed; /* by statements that test the flag */
    int depth;
} Place;

static void lower_return(Lowering *lowering, Expression *value, Place place, Block *lowered) {
    Arena *arena = lowering->checker->arena;
    APPEND(arena, *lowered,
           assignment_of(arena, variable_node(arena, lowering->result, value->span), value));
    if (place.is_followed)
        APPEND(arena, *lowered, assignment_of(arena, flag(lowering), truth(lowering, true)));
    if (place.in_loop) APPEND(arena, *lowered, new_statement(lowering->checker, STATEMENT_BREAK));
}

static Block lower(Lowering *lowering, Block block, Place place);

static void lower_branches(Lowering *lowering, Statement *statement, Place place) {
    place.in_loop |= statement->kind == STATEMENT_FOR;
    place.depth++;
    statement->body = lower(lowering, statement->body, place);
    statement->otherwise = lower(lowering, statement->otherwise, place);
}

static Block lower(Lowering *lowering, Block block, Place place) {
    Checker *checker = lowering->checker;
    Arena *arena = checker->arena;
    Block lowered = {0};
    if (place.depth > MAX_BLOCK_DEPTH && block.count) {
        report(checker->diagnostics, lowering->result->span,
               "each early 'return' nests what follows it, here past the limit of %d blocks",
               MAX_BLOCK_DEPTH);
        return lowered;
    }
    for (int i = 0; i < block.count; i++) {
        Statement *statement = block.items[i];
        Block rest = {block.items + i + 1, block.count - i - 1};
        if (statement->kind == STATEMENT_RETURN) {
            lower_return(lowering, statement->value, place, &lowered);
            break;
        }
        APPEND(arena, lowered, statement);
        if (first_return((Block){&statement, 1})) continue;
        bool branches = statement->kind == STATEMENT_IF,
             body_returns = branches && always_returns(statement->body);
        if (branches && !place.in_loop &&
            (!rest.count || body_returns || always_returns(statement->otherwise))) {
            Block *other = body_returns ? &statement->otherwise : &statement->body;
            for (int k = 0; k < rest.count; k++) APPEND(arena, *other, rest.items[k]);
            lower_branches(lowering, statement, place);
            break;
        }
        lower_branches(lowering, statement, (Place){place.in_loop, true, place.depth});
        if (place.in_loop ? branches : !rest.count) continue;
        Statement *test = new_statement(checker, STATEMENT_IF);
        APPEND(arena, lowered, test);
        test->value = binary_node(arena, OP_EQUAL, flag(lowering), truth(lowering, place.in_loop));
        if (!place.in_loop) {
            test->body = rest;
            lower_branches(lowering, test, place);
            break;
        }
        APPEND(arena, test->body, new_statement(checker, STATEMENT_BREAK));
    }
    return lowered;
}

void lower_returns(Checker *checker, Block body, Variable *result, Block *block) {
    Lowering lowering = {checker, result, NULL};
    body = lower(&lowering, body, (Place){.depth = checker->frame->blocks});
    if (lowering.returned)
        APPEND(checker->arena, *block,
               declaration_of(checker->arena, lowering.returned, truth(&lowering, false)));
    APPEND_ALL(checker->arena, *block, body);
}
