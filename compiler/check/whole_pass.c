/* Passes that the checker adds itself, each over all of one array. */
#include "check/checker.h"

#include "ir/rewrite.h"

static Pass *pass_over(Checker *checker, const Array *array, Span span) {
    static const char *const names[MAX_RANK] = {"i", "j", "k", "l"};
    Pass *pass = NEW(checker->arena, Pass);
    *pass = (Pass){span, array->rank, .borrowed = true};
    afford(checker, NODES_PER_SKELETON, span);
    for (int axis = 0; axis < array->rank; axis++) {
        pass->bounds[axis] = array->extents[axis];
        pass->grid[axis] = new_variable(checker, VARIABLE_GRID, (Word){names[axis], span, NULL},
                                        scalar_type(SCALAR_I64));
        pass->grid[axis]->axis = axis;
    }
    return pass;
}

static Pass *storing(Checker *checker, Pass *pass, Array *array, Expression *value) {
    Statement *store = new_statement(checker, STATEMENT_ASSIGN);
    store->target = own_stream(checker->arena, pass, array, true);
    store->value = value;
    APPEND(checker->arena, pass->body, store);
    pass->measure = measure_block(pass->body);
    return pass;
}

Pass *copying_pass(Checker *checker, Array *to, Array *from, Span span) {
    Pass *pass = pass_over(checker, from, span);
    return storing(checker, pass, to, own_stream(checker->arena, pass, from, false));
}

static void fill(Checker *checker, Array *array, Expression *value, Span span) {
    add_pass(checker, storing(checker, pass_over(checker, array, span), array, value));
}

void start_reducer(Checker *checker, Array *array, Span span) {
    if (array->role == ROLE_INOUT || (is_list(array) && storage_of(array)->role != ROLE_TEMP))
        return;
    bool has_identity = array->reducer == REDUCER_FOLD || array->reducer == REDUCER_SCAN;
    Value other = {wide(array->reducer == REDUCER_POSITION ? -1 : 0), 0};
    fill(checker, array,
         has_identity ? array->identity
                      : constant_node(checker->arena, array->element, span, other),
         span);
}

Array *start_tests(Checker *checker, Span span) {
    Array *tests = NEW(checker->arena, Array);
    *tests = (Array){"tests",
                     claim_label(checker, "tests", false),
                     ROLE_TEMP,
                     span,
                     scalar_type(SCALAR_I64),
                     .range = scalar_range(SCALAR_I64)};
    if (!add_array(checker, tests)) return NULL;
    *usage_of(checker, tests) = (Usage){.complete = true, .callee = "loop"};
    fill(checker, tests, integer_node(checker->arena, SCALAR_I64, span, wide(0)), span);
    return tests;
}

Statement *counting_test(Checker *checker, Pass *pass, Array *tests, Expression *condition) {
    Arena *arena = checker->arena;
    Expression *count = own_stream(arena, pass, tests, true),
               *zero = integer_node(arena, SCALAR_I64, pass->span, wide(0)),
               *next = binary_node(arena, OP_ADD, count,
                                   integer_node(arena, SCALAR_I64, pass->span, wide(1))),
               *choice =
                   select_node(arena, condition, binary_node(arena, OP_SUBTRACT, zero, next), next);
    count->stream->loaded = true;
    Statement *test = new_statement(checker, STATEMENT_IF);
    test->value = binary_node(arena, OP_AT_LEAST, count, zero);
    APPEND(arena, test->body, assignment_of(arena, count, choice));
    return test;
}
