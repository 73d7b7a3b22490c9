/* While an op is checked, each callee has views of its arguments. Afterwards an array takes on the
 * border that its reads need and the reducer that feeds it, as if the op had declared those. Only
 * where they disagree does a view remain. */
#include "check/checker.h"

#include "ir/compare.h"

/* What all the passes do with one of the op's arrays. */
typedef struct Demands {
    const Array *border; /* the first under whose border it is read, its own before any other */
    Array *reducer; /* the last through which it is fed */
    int writers;
    Arrays views; /* that remain for other borders */
} Demands;

typedef struct Settler {
    Checker *checker;
    Demands demands[MAX_PARAMETERS];
    Array *fed[MAX_PARAMETERS]; /* what the current pass's feeds go to */
} Settler;

static bool reads_op_array(const Expression *node) { return node->array && is_of_op(node->array); }

static bool needs_border(const Expression *node) {
    return node->kind == EXPRESSION_READ || node->kind == EXPRESSION_OWNED
               ? !node->proven
               : node->kind != EXPRESSION_SEARCH;
}

static bool same_border(const Array *left, const Array *right) {
    return left->border == right->border && same_expression(left->outside, right->outside);
}

static void note_border(Visitor *visitor, Expression *node) {
    if (!reads_op_array(node) || !needs_border(node)) return;
    Demands *demands = &((Settler *)visitor->context)->demands[node->array->index];
    if (!demands->border || !node->array->storage) demands->border = node->array;
}

static void note_store(Visitor *visitor, Statement *statement) {
    const Expression *place =
        statement->kind == STATEMENT_ASSIGN ? assigned_place(statement) : NULL;
    const Array *array = place && place->stream ? place->stream->array
                         : place                ? place->array
                                                : NULL;
    if (array && is_of_op(array)) ((Settler *)visitor->context)->demands[array->index].writers++;
}

static void find_demands(Settler *settler, const Pass *pass) {
    visit_block(&(Visitor){note_store, note_border, .context = settler}, pass->body);
    for (int i = 0; i < pass->reducers.count; i++) {
        Demands *demands = &settler->demands[pass->reducers.items[i]->index];
        demands->reducer = pass->reducers.items[i];
        demands->writers++;
    }
}

static bool can_take_reducer(const Array *storage, const Demands *demands) {
    const Array *fed = demands->reducer;
    for (int axis = 0; fed && axis < fed->rank; axis++)
        if (is_constant(fed->extents[axis]) && !is_constant(storage->extents[axis])) return false;
    /* A caller could not tell how much of a list is filled if its count is not a parameter. */
    return fed && demands->writers == 1 &&
           (fed->role == ROLE_INOUT) == (storage->role == ROLE_INOUT) &&
           (!fed->count || storage->role == ROLE_TEMP || storage_of(fed->count)->role != ROLE_TEMP);
}

static void take_reducer(Array *to, const Array *from) {
    to->reducer = from->reducer;
    to->fed = from->fed;
    to->combine = from->combine;
    to->function = from->function;
    to->identity = from->identity;
    to->exclusive = from->exclusive;
    to->reversed = from->reversed;
    to->scan_axis = from->scan_axis;
    to->channels = from->channels;
    to->binning = from->binning;
    to->count = from->count ? storage_of(from->count) : NULL;
    to->feeder = from->feeder;
}

/* The constant extents that a callee declares stay, since its feeds may rely on them. */
static void take_extents(Array *to, const Array *from) {
    for (int axis = 0; axis < to->rank; axis++)
        if (is_constant(from->extents[axis])) to->extents[axis] = from->extents[axis];
}

static Array *new_view(Arena *arena, Array *storage) {
    Array *view = NEW(arena, Array);
    *view = *storage;
    view->storage = storage;
    return view;
}

static Array *settled_reducer(Settler *settler, Array *fed) {
    Array *storage = storage_of(fed);
    if (can_take_reducer(storage, &settler->demands[fed->index])) {
        take_reducer(storage, fed);
        return storage;
    }
    Array *view = new_view(settler->checker->arena, storage);
    take_reducer(view, fed);
    take_extents(view, fed);
    if (fed->role == ROLE_INOUT || storage->role == ROLE_INOUT) view->role = fed->role;
    return view;
}

static Array *settled_border(Settler *settler, const Array *read) {
    Arena *arena = settler->checker->arena;
    Array *storage = storage_of(read);
    Arrays *views = &settler->demands[read->index].views;
    if (same_border(read, storage)) return storage;
    for (int i = 0; i < views->count; i++)
        if (same_border(read, views->items[i])) return views->items[i];
    Array *view = new_view(arena, storage);
    take_reducer(view, &(Array){0});
    view->label = claim_label(settler->checker, storage->name, false);
    view->border = read->border;
    view->outside = read->outside;
    APPEND(arena, *views, view);
    return view;
}

static void settle_read(Visitor *visitor, Expression *node) {
    if (reads_op_array(node))
        node->array = needs_border(node) ? settled_border(visitor->context, node->array)
                                         : storage_of(node->array);
}

static void settle_feed(Visitor *visitor, Statement *statement) {
    if (statement->kind == STATEMENT_FEED)
        statement->array = ((Settler *)visitor->context)->fed[statement->array->index];
}

static void settle_pass(Settler *settler, Pass *pass) {
    for (int i = 0; i < pass->streams.count; i++)
        pass->streams.items[i]->array = storage_of(pass->streams.items[i]->array);
    for (int i = 0; i < pass->reducers.count; i++) {
        Array **fed = &pass->reducers.items[i];
        *fed = settled_reducer(settler, *fed);
        (*fed)->feeder = pass;
        settler->fed[(*fed)->index] = *fed;
    }
    visit_block(&(Visitor){settle_feed, settle_read, .context = settler}, pass->body);
}

static const char *unique_name(Arena *arena, Map *taken, const char *name) {
    int *uses = map_counter(arena, taken, format(arena, "#%s", name));
    for (;;) {
        const char *unique = ++*uses == 1 ? name : format(arena, "%s_%d", name, *uses);
        if (map_claim(arena, taken, unique)) return unique;
    }
}

/* A descriptor has one set of names for the whole op. The op's own go first. */
static void make_names_unique(Checker *checker) {
    Arena *arena = checker->arena;
    const Op *op = checker->frame->op;
    Map taken = {0};
    for (int i = 0; i < op->sizes.count; i++) map_claim(arena, &taken, op->sizes.items[i]->name);
    for (int i = 0; i < op->parameters.count; i++)
        if (op->parameters.items[i].scalar)
            map_claim(arena, &taken, op->parameters.items[i].scalar->name);
    for (int i = 0; i < 2 * op->arrays.count; i++) {
        Array *array = op->arrays.items[i % op->arrays.count];
        const char *callee = usage_of(checker, array)->callee;
        if (!callee == (i < op->arrays.count))
            array->name = unique_name(
                arena, &taken, callee ? format(arena, "%s_%s", callee, array->name) : array->name);
    }
    for (int i = 0; i < op->derived.count; i++)
        op->derived.items[i]->name = unique_name(arena, &taken, op->derived.items[i]->name);
}

void settle_views(Checker *checker) {
    const Op *op = checker->frame->op;
    Settler *settler = NEW(checker->arena, Settler);
    settler->checker = checker;
    make_names_unique(checker);
    for (int i = 0; i < op->passes.count; i++) find_demands(settler, op->passes.items[i]);
    for (int i = 0; i < op->arrays.count; i++) {
        const Array *border = settler->demands[i].border;
        if (!border) continue;
        op->arrays.items[i]->border = border->border;
        op->arrays.items[i]->outside = border->outside;
    }
    for (int i = 0; i < op->passes.count; i++) settle_pass(settler, op->passes.items[i]);
    for (int i = 0; i < op->arrays.count; i++)
        if (!can_take_reducer(op->arrays.items[i], &settler->demands[i]))
            take_reducer(op->arrays.items[i], &(Array){0});
}
