#include "lower/uses.h"

typedef struct Collector {
    Arena *arena;
    Uses uses;
} Collector;

static const char *label_of(const Expression *node) {
    return node->variable                                     ? node->variable->label
           : node->array && node->array->role == ROLE_PRIVATE ? node->array->label
                                                              : NULL;
}

static void note_node(Visitor *visitor, Expression *node) {
    Collector *collector = visitor->context;
    Uses *uses = &collector->uses;
    if (label_of(node)) ++*map_counter(collector->arena, &uses->mentions, label_of(node));
    if (node->kind == EXPRESSION_OWNED) uses->owned |= set_of(node->array);
    if (node->stream)
        *(node->stream->stored ? &uses->stored : &uses->streamed) |= set_of(node->stream->array);
}

static void note_statement(Visitor *visitor, Statement *statement) {
    Collector *collector = visitor->context;
    Uses *uses = &collector->uses;
    const Expression *place =
        statement->kind == STATEMENT_ASSIGN ? assigned_place(statement) : NULL;
    if (statement->kind == STATEMENT_FEED) uses->fed |= set_of(statement->array);
    if (place && label_of(place)) map_claim(collector->arena, &uses->assigned, label_of(place));
    if (place && place->kind == EXPRESSION_OWNED) uses->stores |= set_of(place->array);
}

Uses uses_of(Arena *arena, Block block) {
    Collector collector = {.arena = arena};
    visit_block(
        &(Visitor){.statement = note_statement, .expression = note_node, .context = &collector},
        block);
    return collector.uses;
}

int mentions_of(const Uses *uses, const char *label) {
    const int *count = map_get(&uses->mentions, label);
    return count ? *count : 0;
}
