#include "transform/transform.h"

#include "ir/rewrite.h"

typedef struct Marks {
    Unrolling constant;
    const Loops *loops;
} Marks;

static void mark(Rewriter *rewriter, const Statement *statement, Block *result) {
    const Marks *marks = rewriter->context;
    Statement *copy = copy_statement(rewriter, statement);
    if (copy->kind == STATEMENT_FOR && copy->variable->trips) copy->unrolling = marks->constant;
    else if (copy->kind == STATEMENT_FOR && marks->loops &&
             is_launch_loop(marks->loops, copy->variable))
        copy->unrolling = UNROLL_IF_SPECIALIZED;
    APPEND(rewriter->arena, *result, copy);
}

Block mark_unrolling(Arena *arena, Block body, Unrolling constant, const Loops *loops) {
    return rewrite_block(
        &(Rewriter){arena, .statement = mark, .context = &(Marks){constant, loops}}, body);
}
