/* Passes that the checker adds itself, each over all of one array. */
#include "check/checker.h"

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

static Expression *own_element(Arena *arena, Pass *pass, Array *array, bool stored) {
    Stream *stream = NEW(arena, Stream);
    *stream = (Stream){
        array, {{0, 1, 2, 3}, {0}}, array->label, pass->streams.count, !stored, stored, !stored};
    APPEND(arena, pass->streams, stream);
    Expression *node = new_node(arena, EXPRESSION_STREAM, array->element, pass->span, 0, NULL);
    node->stream = stream;
    return finish_node(arena, node);
}

static Pass *storing(Checker *checker, Pass *pass, Array *array, Expression *value) {
    Statement *store = new_statement(checker, STATEMENT_ASSIGN);
    store->target = own_element(checker->arena, pass, array, true);
    store->value = value;
    APPEND(checker->arena, pass->body, store);
    pass->measure = measure_block(pass->body);
    return pass;
}

Pass *copying_pass(Checker *checker, Array *to, Array *from, Span span) {
    Pass *pass = pass_over(checker, from, span);
    return storing(checker, pass, to, own_element(checker->arena, pass, from, false));
}
