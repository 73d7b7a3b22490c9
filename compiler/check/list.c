/* Finds the count that tells a caller how much of a list is filled. */
#include "check/checker.h"

typedef struct Tally {
    const Array *list, *count;
    bool differs; /* on some path, the count may not be the number of values */
} Tally;

static bool is_one(const Expression *node) {
    return is_constant(node) && is_integer(node->type) && integer_value(node) == 1;
}

/* How many more feeds the list gets than the count, on every path through the block. */
static int surplus(Tally *tally, Block block) {
    int total = 0;
    for (int i = 0; i < block.count; i++) {
        const Statement *statement = block.items[i];
        int inner = surplus(tally, statement->body);
        tally->differs |= inner != surplus(tally, statement->otherwise);
        total += inner + (statement->array == tally->list);
        if (statement->array != tally->count) continue;
        tally->differs |= !is_one(statement->value);
        total--;
    }
    return total;
}

static bool counts(const Pass *pass, const Array *count, const Array *list) {
    Tally tally = {list, count, false};
    return count->feeder == pass && count->reducer == REDUCER_FOLD && count->combine == OP_ADD &&
           !count->rank && count->element.lanes == 1 &&
           (count->role == ROLE_OUT || count->role == list->role) && !surplus(&tally, pass->body) &&
           !tally.differs;
}

void find_count(Checker *checker, Array *list) {
    const Frame *frame = checker->frame;
    for (int i = 0; i < frame->op->arrays.count && !list->count; i++)
        if (frame->usage[i].fed && counts(frame->pass, frame->usage[i].fed, list))
            list->count = frame->usage[i].fed;
    if (list->count || list->role != ROLE_OUT || frame->flow.always_fed[list->index]) return;
    const char *name = "count";
    for (int number = 2; lookup(checker, name); number++)
        name = format(checker->arena, "count%d", number);
    report(checker->diagnostics, usage_of(checker, list)->fed_at,
           "only some points feed the list '%s', so a caller needs a count to read it", list->name);
    hint(checker->diagnostics,
         "add the parameter 'out %s: sum u64', and write '%s <- 1;' beside each feed of '%s'", name,
         name, list->name);
}
