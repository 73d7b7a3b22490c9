#include "analyse/reuse.h"

#include "analyse/slopes.h"
#include "ir/compare.h"
#include "ir/print.h"
#include "ir/rewrite.h"
#include "support/text.h"

enum { MAX_NODES = 96, MAX_NESTING = 6, MAX_READS = 32 };
enum { LEAST_TERM_COST = 8, LEAST_SHARED_COST = 12 };

/* What a name stands for. `value` is NULL for a counter. */
typedef struct Meaning {
    Expression *value;
    unsigned depends;
    int nodes;
} Meaning;

/* How one loop uses one owned array. */
typedef struct Line {
    SteppedRead *element;
    bool is_scattered; /* it has several elements, or one that the point works out as it goes */
    bool is_in_range; /* at every step */
} Line;

typedef struct Finder {
    Arena *arena;
    int least_trips;
    unsigned sides;
    const Pass *pass; /* if any work-item may read its streams of one axis */
    LIST(Line) lines; /* of the current loop */
    Map meanings; /* by label */
    Meaning found; /* of the expression that is being written out */
} Finder;

bool is_at_point(const Stream *stream) {
    for (int axis = 0; axis < stream->array->rank; axis++)
        if (stream->pattern.grid_axis[axis] != FIXED_AXIS) return true;
    return stream->stored;
}

static Expression *substitute(Rewriter *rewriter, Expression *node) {
    Finder *finder = rewriter->context;
    if (finder->pass && node->stream && node->stream->fixed && node->stream->array->rank == 1)
        node = stream_as_read(finder->arena, finder->pass, node);
    const Variable *variable = node->variable;
    const Meaning *meaning = variable ? map_get(&finder->meanings, variable->label) : NULL;
    finder->found.nodes += meaning ? meaning->nodes : 1;
    if (meaning) finder->found.depends |= meaning->depends;
    else if (variable && variable->kind == VARIABLE_GRID)
        finder->found.depends |= 1U << variable->axis;
    if (finder->found.nodes > MAX_NODES || (node->stream && is_at_point(node->stream)) ||
        is_mutable_element(node))
        finder->found.depends |= ON_STATE;
    if (finder->found.depends & ON_STATE) return node;
    return meaning && meaning->value ? meaning->value : rewrite_parts(rewriter, node);
}

static Meaning written_out(Finder *finder, Expression *node) {
    finder->found = (Meaning){0};
    Expression *value =
        rewrite_expression(&(Rewriter){finder->arena, substitute, .context = finder}, node);
    return (Meaning){value, finder->found.depends, finder->found.nodes};
}

static void give_meaning(Finder *finder, const Variable *variable, Meaning meaning) {
    Meaning *kept = NEW(finder->arena, Meaning);
    *kept = meaning;
    map_put(finder->arena, &finder->meanings, variable->label, kept);
}

static void note_declaration(Finder *finder, const Statement *statement) {
    if (!statement->variable) return;
    bool is_let = statement->kind == STATEMENT_DECLARE && statement->variable->kind != VARIABLE_VAR;
    give_meaning(finder, statement->variable,
                 is_let ? written_out(finder, statement->value) : (Meaning){.depends = ON_STATE});
}

/* What was proved under a condition may be false without it: an index, or that a divisor is not 0.
 */
static Expression *unguard(Rewriter *rewriter, Expression *node) {
    node = rewrite_parts(rewriter, node);
    *(bool *)rewriter->context |=
        (is_operation(node, OP_DIVIDE) || is_operation(node, OP_REMAINDER)) &&
        !is_constant(operand(node, 1));
    if (node->kind != EXPRESSION_READ || !node->proven || !node->array->rank) return node;
    node = copy_node(rewriter->arena, node);
    node->proven = false;
    if (node->array->border) return node;
    Array *clamped = NEW(rewriter->arena, Array);
    *clamped = *node->array;
    clamped->border = BORDER_CLAMP;
    node->array = clamped;
    return node;
}

/* Whether the counter moves the last index of the node's reads. */
static bool reads_along(Finder *finder, const SharedLoop *shared, const Expression *node) {
    int count = node->operands.count;
    if (node->array)
        return count && written_out(finder, operand(node, count - 1)).depends & shared->bit;
    for (int i = 0; i < count; i++)
        if (reads_along(finder, shared, operand(node, i))) return true;
    return false;
}

static bool add_read(Finder *finder, SharedLoop *shared, Expression *node, Meaning meaning,
                     bool guarded) {
    Arena *arena = finder->arena;
    const char *text = expression_text(arena, meaning.value);
    for (int i = 0; i < shared->reads.count; i++) {
        SteppedRead *read = shared->reads.items[i];
        if (read->is_term || read->alone->array->label != node->array->label ||
            !equal(expression_text(arena, read->alone), text))
            continue;
        if (!guarded) read->alone = meaning.value;
        APPEND(arena, read->nodes, node);
        return true;
    }
    bool divides = false;
    if (guarded)
        meaning.value = unguard(&(Rewriter){arena, unguard, .context = &divides}, meaning.value);
    if (divides || shared->reads.count == MAX_READS) return false;
    SteppedRead *read = NEW(arena, SteppedRead);
    *read = (SteppedRead){
        {0}, meaning.value, meaning.depends, .along_steps = reads_along(finder, shared, node)};
    APPEND(arena, read->nodes, node);
    APPEND(arena, shared->reads, read);
    return true;
}

static SteppedRead *new_term(Finder *finder, Expression *node, Meaning meaning) {
    SteppedRead *term = NEW(finder->arena, SteppedRead);
    *term = (SteppedRead){{0}, meaning.value, meaning.depends, .is_term = true};
    APPEND(finder->arena, term->nodes, node);
    return term;
}

/* Fails unless the value is costly, and the same all along one side of a tile. */
static bool add_shared_term(Finder *finder, SharedLoop *shared, Expression *node) {
    Meaning meaning = written_out(finder, node);
    bool is_spread = node->kind == EXPRESSION_VECTOR && node->operands.count == 1;
    if (is_spread || meaning.depends & ON_STATE || !(meaning.depends & shared->bit) ||
        !(finder->sides & ~meaning.depends) || node->kind == EXPRESSION_READ ||
        is_bool(node->type) || shared->reads.count == MAX_READS ||
        measure_of(node).cost < LEAST_SHARED_COST || measure_of(meaning.value).has_open_loops)
        return false;
    for (int i = 0; i < shared->reads.count; i++) {
        SteppedRead *known = shared->reads.items[i];
        if (!known->is_term || !same_expression(known->alone, meaning.value)) continue;
        APPEND(finder->arena, known->nodes, node);
        return true;
    }
    SteppedRead *term = new_term(finder, node, meaning);
    term->along_steps = reads_along(finder, shared, meaning.value);
    APPEND(finder->arena, shared->reads, term);
    return true;
}

static bool same_indices(const Expression *left, const Expression *right) {
    for (int axis = 0; axis < left->operands.count; axis++)
        if (!same_expression(operand(left, axis), operand(right, axis))) return false;
    return true;
}

/* `replaces` says that it is the target of an assignment to all its lanes. */
static Line *note_owned(Finder *finder, const SharedLoop *shared, Expression *node, bool guarded,
                        bool replaces) {
    Arena *arena = finder->arena;
    Expression *as_read = copy_node(arena, node);
    as_read->kind = EXPRESSION_READ;
    Meaning meaning = written_out(finder, as_read);
    int known = 0;
    while (known < finder->lines.count &&
           finder->lines.items[known].element->alone->array->index != node->array->index)
        known++;
    if (known == finder->lines.count) {
        SteppedRead *element = NEW(arena, SteppedRead);
        *element = (SteppedRead){{0},
                                 meaning.value,
                                 meaning.depends,
                                 .along_steps = reads_along(finder, shared, node),
                                 .is_replaced = replaces && !guarded};
        APPEND(arena, finder->lines, ((Line){.element = element}));
    }
    Line *line = &finder->lines.items[known];
    line->is_scattered |=
        meaning.depends & ON_STATE || !same_indices(line->element->alone, meaning.value);
    if (!guarded && node->proven) {
        line->is_in_range = true;
        line->element->alone = meaning.value;
        meaning.value->kind = EXPRESSION_OWNED;
    }
    APPEND(arena, line->element->nodes, node);
    return line;
}

static void add_lines(Finder *finder, SharedLoop *shared) {
    for (int i = 0; i < finder->lines.count; i++) {
        Line line = finder->lines.items[i];
        if (!line.is_scattered && line.is_in_range && line.element->depends & ON_GRID &&
            is_new_at_each_step(line.element->alone, shared->loop->variable))
            APPEND(finder->arena, shared->reads, line.element);
        else shared->has_other_reads = true;
    }
    finder->lines.count = 0;
}

static void find_reads_in(Finder *finder, SharedLoop *shared, Expression *node, bool guarded) {
    if (!node || (finder->sides && !guarded && add_shared_term(finder, shared, node))) return;
    if (node->kind == EXPRESSION_OWNED) {
        note_owned(finder, shared, node, guarded, false);
    } else if (node->array && is_of_op(node->array)) {
        Meaning meaning = written_out(finder, node);
        if (!(meaning.depends & (shared->bit | ON_STATE))) return;
        if (node->kind == EXPRESSION_READ && !(meaning.depends & ON_STATE) &&
            add_read(finder, shared, node, meaning, guarded))
            return;
        shared->has_other_reads = true;
    }
    bool guards = guards_operands(node);
    for (int i = 0; i < node->operands.count; i++)
        find_reads_in(finder, shared, operand(node, i), guarded || (guards && i > 0));
}

static void find_store(Finder *finder, SharedLoop *shared, Expression *target, bool guarded,
                       bool is_whole) {
    bool is_lanes = target->kind == EXPRESSION_SWIZZLE || target->kind == EXPRESSION_LANE;
    for (int i = is_lanes; i < target->operands.count; i++)
        find_reads_in(finder, shared, operand(target, i), guarded);
    if (is_lanes) find_store(finder, shared, operand(target, 0), guarded, false);
    else if (target->kind == EXPRESSION_OWNED)
        note_owned(finder, shared, target, guarded, is_whole)->element->is_stored = true;
}

static void find_reads(Finder *finder, SharedLoop *shared, Block block, bool guarded) {
    for (int i = 0; i < block.count; i++) {
        const Statement *statement = block.items[i];
        find_reads_in(finder, shared, statement->value, guarded);
        find_reads_in(finder, shared, statement->limit, guarded);
        if (statement->kind == STATEMENT_ASSIGN)
            find_store(finder, shared, statement->target, guarded, true);
        for (int k = 0; statement->kind == STATEMENT_ARRAY && k < statement->array->values.count;
             k++)
            find_reads_in(finder, shared, statement->array->values.items[k], guarded);
        note_declaration(finder, statement);
        find_reads(finder, shared, statement->body, true);
        find_reads(finder, shared, statement->otherwise, true);
        guarded |= has_jump((Block){block.items + i, 1}, STATEMENT_CONTINUE);
    }
}

static void find_terms_in(Finder *finder, const SharedLoop *shared, Expression *node,
                          SteppedReads *terms) {
    Meaning meaning = written_out(finder, node);
    bool guards = guards_operands(node);
    for (int i = 0; meaning.depends & ON_STATE && i < (guards ? 1 : node->operands.count); i++)
        find_terms_in(finder, shared, operand(node, i), terms);
    if (meaning.depends & ON_STATE || !(meaning.depends & ON_GRID) ||
        !(meaning.depends & shared->bit) || is_bool(node->type))
        return;
    Measure measure = measure_of(meaning.value);
    if (measure.cost >= LEAST_TERM_COST && !measure.has_open_loops)
        APPEND(finder->arena, *terms, new_term(finder, node, meaning));
}

/* Nothing may guard a term, since every step's is worked out. */
SteppedReads find_terms(Arena *arena, const Pass *pass, const SharedLoop *shared) {
    Finder finder = {.arena = arena, .pass = pass};
    Block body = shared->loop->body;
    SteppedReads terms = {0};
    for (int i = 0; pass->body.items[i] != shared->loop; i++)
        note_declaration(&finder, pass->body.items[i]);
    give_meaning(&finder, shared->loop->variable, (Meaning){NULL, shared->bit, 1});
    for (int i = 0; i < body.count; i++) {
        const Statement *statement = body.items[i];
        if (statement->kind == STATEMENT_ASSIGN)
            find_terms_in(&finder, shared, statement->value, &terms);
        else if (statement->kind == STATEMENT_DECLARE) note_declaration(&finder, statement);
        else return (SteppedReads){0};
    }
    return terms;
}

typedef struct Carried {
    Arena *arena;
    Map declared, assigned; /* in the loop's body */
    bool is_touched;
} Carried;

static const char *label_of(const Expression *node) {
    return node->variable ? node->variable->label
           : node->stream ? node->stream->label
           : node->array  ? node->array->label
                          : NULL;
}

static void note_change(Visitor *visitor, Statement *statement) {
    Carried *carried = visitor->context;
    if (statement->kind == STATEMENT_ASSIGN)
        map_claim(carried->arena, &carried->assigned, label_of(assigned_place(statement)));
    if (statement->kind == STATEMENT_DECLARE)
        map_claim(carried->arena, &carried->declared, statement->variable->label);
    if (statement->kind == STATEMENT_ARRAY)
        map_claim(carried->arena, &carried->declared, statement->array->label);
}

static void note_feed(Visitor *visitor, Statement *statement) {
    ((Carried *)visitor->context)->is_touched |= statement->kind == STATEMENT_FEED;
}

static void note_use(Visitor *visitor, Expression *node) {
    Carried *carried = visitor->context;
    const char *label = label_of(node);
    carried->is_touched |=
        label && map_get(&carried->assigned, label) && !map_get(&carried->declared, label);
}

/* Whether the first `count` statements leave alone all that one step hands to the next. */
static bool is_independent(Arena *arena, Block body, int count) {
    Carried carried = {.arena = arena};
    visit_block(&(Visitor){.statement = note_change, .context = &carried}, body);
    visit_block(&(Visitor){note_feed, note_use, .context = &carried}, (Block){body.items, count});
    return !carried.is_touched;
}

/* With room for a chunk's steps past its end. */
static bool is_countable(const Statement *loop) {
    Range range = range_hull(loop->value->range[ANY_SIZES], loop->limit->range[ANY_SIZES]);
    return wide_to_i64(range.low) > -((int64_t)1 << 61) && wide_to_i64(range.high) < (int64_t)1
                                                                                         << 61;
}

static bool runs_to_its_end(const Statement *loop) {
    return loop->kind == STATEMENT_FOR && is_countable(loop) &&
           !has_jump(loop->body, STATEMENT_BREAK);
}

static SharedLoop *enter_loop(Finder *finder, const Statement *loop, int depth) {
    Meaning first = written_out(finder, loop->value), limit = written_out(finder, loop->limit);
    SharedLoop *shared = NEW(finder->arena, SharedLoop);
    *shared = (SharedLoop){loop, (unsigned)ON_STATE << (depth + 1), first.value, limit.value,
                           .range_depends = first.depends | limit.depends};
    give_meaning(finder, loop->variable, (Meaning){NULL, shared->bit, 1});
    return shared;
}

static SharedLoops find_loops(Finder *finder, Block block, int depth);

static SharedLoop *share_loop(Finder *finder, const Statement *loop, int depth) {
    SharedLoop *shared = enter_loop(finder, loop, depth);
    if (shared->range_depends & (ON_GRID | ON_STATE)) return NULL;
    SharedLoops inner = find_loops(finder, loop->body, depth + 1);
    int count = inner.count ? loop->body.count : 0;
    while (count && loop->body.items[count - 1] != inner.items[inner.count - 1]->loop) count--;
    if (count && !has_jump((Block){loop->body.items, count}, STATEMENT_CONTINUE)) {
        shared->inner = inner;
        shared->independent = is_independent(finder->arena, loop->body, count);
        return shared;
    }
    if (loop->variable->trips && loop->variable->trips < finder->least_trips) return NULL;
    find_reads(finder, shared, loop->body, false);
    add_lines(finder, shared);
    return shared;
}

static SharedLoops find_loops(Finder *finder, Block block, int depth) {
    SharedLoops found = {0};
    for (int i = 0; i < block.count && depth < MAX_NESTING; i++) {
        const Statement *statement = block.items[i];
        SharedLoop *shared =
            runs_to_its_end(statement) ? share_loop(finder, statement, depth) : NULL;
        if (shared) APPEND(finder->arena, found, shared);
        note_declaration(finder, statement);
    }
    return found;
}

SharedLoops find_shared_loops(Arena *arena, Block body, int least_trips, unsigned sides) {
    return find_loops(&(Finder){arena, least_trips, .sides = sides}, body, 0);
}

SharedLoop *find_uneven_loop(Arena *arena, Block body) {
    Finder finder = {.arena = arena};
    for (int i = 0; i < body.count; i++) {
        const Statement *statement = body.items[i];
        SharedLoop *uneven = runs_to_its_end(statement) ? enter_loop(&finder, statement, 0) : NULL;
        if (uneven && uneven->range_depends & (ON_GRID | ON_STATE)) {
            uneven->first = uneven->limit = NULL;
            find_reads(&finder, uneven, statement->body, false);
            if (uneven->reads.count) return uneven;
        }
        note_declaration(&finder, statement);
    }
    return NULL;
}
