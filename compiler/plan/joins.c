/* Finds neighbouring passes that one kernel can run, so that what passes between them stays in a
 * cache or in registers, and makes one pass of them.
 *
 * In a *chain*, each row needs only its own results, so a group takes a row through all passes.
 * A *held temp* is made by one pass and read up and down its columns by the next, so a work-item
 * can make the rows that it needs. */
#include "plan/planner.h"

enum { LONGEST_CHAIN = 8 };

/* Sets of the op's arrays. */
typedef struct Uses {
    const Pass *grid; /* whose rows count */
    uint64_t used, written;
    uint64_t strays; /* used outside the point's own row */
    bool feeds, has_images;
} Uses;

static uint64_t bit_of(const Array *array) { return (uint64_t)1 << array->index; }

static void note_use(Uses *uses, const Array *array, const int *grid_axes, bool writes) {
    if (array->role > ROLE_TEMP) return;
    uses->used |= bit_of(array);
    uses->written |= writes ? bit_of(array) : 0;
    uses->has_images |= array->is_image;
    for (int axis = 0; axis < uses->grid->rank - 1; axis++)
        if (axis >= array->rank || grid_axes[axis] != axis) uses->strays |= bit_of(array);
}

static void note_element(Uses *uses, const Array *array, Expressions indices, bool writes) {
    int grid_axes[MAX_RANK] = {FIXED_AXIS, FIXED_AXIS, FIXED_AXIS, FIXED_AXIS};
    for (int i = 0; i < indices.count; i++) grid_axes[i] = grid_axis_of(indices.items[i]);
    note_use(uses, array, grid_axes, writes);
}

static void note_read(Visitor *visitor, Expression *node) {
    if (node->array)
        note_element(visitor->context, node->array,
                     node->kind == EXPRESSION_READ ? node->operands : (Expressions){0}, false);
}

static void note_feed(Visitor *visitor, Statement *statement) {
    Uses *uses = visitor->context;
    if (statement->kind != STATEMENT_FEED) return;
    uses->feeds = true;
    note_element(uses, statement->array, statement->target->operands, true);
}

static Uses uses_of(const Pass *pass, const Pass *grid) {
    Uses uses = {.grid = grid};
    visit_block(&(Visitor){.statement = note_feed, .expression = note_read, .context = &uses},
                pass->body);
    for (int i = 0; i < pass->streams.count; i++) {
        const Stream *stream = pass->streams.items[i];
        note_use(&uses, stream->array, stream->pattern.grid_axis, stream->stored);
    }
    return uses;
}

/* A layout is for one pass, which it therefore keeps apart. */
static bool may_join(Planner *planner, const Pass *pass, const Pass *first) {
    for (int family = 0; family < FAMILY_COUNT; family++) {
        Layout layout = pass->layouts[family];
        if (layout.group || layout.item_columns || layout.groups || layout.merge) return false;
    }
    for (int axis = 0; axis < pass->rank; axis++)
        if (axis >= first->rank || !equal(formula_text(planner, pass->bounds[axis]),
                                          formula_text(planner, first->bounds[axis])))
            return false;
    return !uses_of(pass, first).has_images && is_unrolled(pass->measure);
}

/* Whether each of its reducers has one result for each row, and it has one if it must. */
static bool folds_rows(const Planner *planner, int index, bool must) {
    const Pass *pass = planner->op->op->passes.items[index];
    PassPlan plan = {.first = index};
    Planner scout = {.arena = planner->arena, .op = planner->op, .plan = &plan, .pass = pass};
    find_sinks(&scout);
    for (int i = 0; i < plan.sinks.count; i++)
        if (plan.sinks.items[i]->kind != SINK_ROWS ||
            plan.sinks.items[i]->array->rank != pass->rank - 1)
            return false;
    return plan.sinks.count || !must;
}

int chain_length(Planner *planner, int index) {
    const Op *op = planner->op->op;
    const Pass *first = op->passes.items[index];
    uint64_t written = 0, strays = 0, whole_grids = 0;
    for (int i = 0; i < op->arrays.count; i++)
        if (op->arrays.items[i]->rank >= first->rank) whole_grids |= bit_of(op->arrays.items[i]);
    int length = 0, streams = 0;
    for (; length < LONGEST_CHAIN && index + length < op->passes.count; length++) {
        const Pass *pass = op->passes.items[index + length];
        if (first->rank < 2 || pass->rank < first->rank - 1 || !may_join(planner, pass, first))
            break;
        Uses uses = uses_of(pass, first);
        written |= uses.written;
        strays |= uses.strays;
        streams += pass->streams.count;
        if (strays & (written | whole_grids) || streams > MAX_STREAMS ||
            (pass->rank < first->rank ? uses.feeds : !folds_rows(planner, index + length, !length)))
            break;
    }
    return length;
}

const Array *temp_to_hold(Planner *planner, int index) {
    const Op *op = planner->op->op;
    const Pass *maker = op->passes.items[index];
    if (index + 1 == op->passes.count || maker->rank != 2) return NULL;
    const Pass *reader = op->passes.items[index + 1];
    const Stream *made = NULL;
    for (int i = 0; i < maker->streams.count; i++) {
        if (maker->streams.items[i]->stored && made) return NULL;
        if (maker->streams.items[i]->stored) made = maker->streams.items[i];
    }
    if (!made || made->loaded || made->array->role != ROLE_TEMP || made->array->rank != 2 ||
        reader->rank != 2 || maker->streams.count + reader->streams.count > MAX_STREAMS ||
        !may_join(planner, maker, maker) || !may_join(planner, reader, maker))
        return NULL;
    Uses making = uses_of(maker, maker), reading = uses_of(reader, maker);
    if (making.feeds || reading.feeds || making.used & reading.written) return NULL;
    for (int i = index + 2; i < op->passes.count; i++)
        if (uses_of(op->passes.items[i], maker).used & bit_of(made->array)) return NULL;
    return made->array;
}

const char *passes_text(Arena *arena, const PassPlan *plan) {
    return plan->phase_count == 1
               ? format(arena, "pass %d", plan->first + 1)
               : format(arena, "passes %d %s %d", plan->first + 1,
                        plan->phase_count == 2 ? "and" : "to", plan->first + plan->phase_count);
}

typedef struct Copier {
    Arena *arena;
    const Pass *original;
    Stream *streams[MAX_STREAMS]; /* by the original's index; NULL for those that become reads */
} Copier;

static Expression *stream_as_read(const Copier *copier, const Expression *node) {
    const Stream *stream = node->stream;
    Expression *read = new_node(copier->arena, EXPRESSION_READ, node->type, node->span, 0, NULL);
    read->array = stream->array;
    read->proven = true;
    for (int axis = 0; axis < stream->array->rank; axis++) {
        int grid_axis = stream->pattern.grid_axis[axis];
        APPEND(copier->arena, read->operands,
               grid_axis == FIXED_AXIS
                   ? integer_node(copier->arena, SCALAR_I64, node->span,
                                  wide(stream->pattern.constant[axis]))
                   : variable_node(copier->arena, copier->original->grid[grid_axis], node->span));
    }
    return finish_node(copier->arena, read);
}

/* The planner marks nodes, and the passes may also be planned apart. */
static Expression *copy_expression(const Copier *copier, const Expression *node) {
    if (!node) return NULL;
    if (node->stream && !copier->streams[node->stream->index]) return stream_as_read(copier, node);
    Expression *copy = NEW(copier->arena, Expression);
    *copy = *node;
    if (node->stream) copy->stream = copier->streams[node->stream->index];
    copy->operands = (Expressions){0};
    for (int i = 0; i < node->operands.count; i++)
        APPEND(copier->arena, copy->operands, copy_expression(copier, operand(node, i)));
    return copy;
}

static Block copy_block(Copier *copier, Block block) {
    Block copies = {0};
    for (int i = 0; i < block.count; i++) {
        Statement *copy = NEW(copier->arena, Statement);
        *copy = *block.items[i];
        copy->target = copy_expression(copier, copy->target);
        copy->value = copy_expression(copier, copy->value);
        copy->limit = copy_expression(copier, copy->limit);
        if (copy->kind == STATEMENT_ARRAY) {
            Array *array = NEW(copier->arena, Array);
            *array = *copy->array;
            array->values = (Expressions){0};
            for (int k = 0; k < copy->array->values.count; k++)
                APPEND(copier->arena, array->values,
                       copy_expression(copier, copy->array->values.items[k]));
            copy->array = array;
        }
        copy->body = copy_block(copier, copy->body);
        copy->otherwise = copy_block(copier, copy->otherwise);
        APPEND(copier->arena, copies, copy);
    }
    return copies;
}

/* A held temp is made in other rows than the point's, so its maker has no streams to load, and it
 * is a stream of neither pass's block. */
static Pass *add_phase(Arena *arena, Pass *whole, const Pass *original, int phase,
                       const Array *temp) {
    Copier copier = {.arena = arena, .original = original};
    Pass *copy = NEW(arena, Pass);
    *copy = *original;
    copy->streams.items = NULL;
    copy->streams.count = 0;
    for (int i = 0; i < original->streams.count; i++) {
        const Stream *old = original->streams.items[i];
        bool makes = temp && phase == 0;
        if (makes ? !old->stored && old->array->rank : old->array == temp) continue;
        Stream *stream = copier.streams[i] = NEW(arena, Stream);
        *stream = *old;
        stream->phase = phase;
        stream->index = whole->streams.count;
        APPEND(arena, copy->streams, stream);
        if (old->array != temp) APPEND(arena, whole->streams, stream);
    }
    copy->body = copy_block(&copier, original->body);
    for (int i = 0; i < copy->body.count; i++) APPEND(arena, whole->body, copy->body.items[i]);
    return copy;
}

void join_passes(Arena *arena, const Op *op, PassPlan *plan) {
    const Pass *first = op->passes.items[plan->first];
    Pass *whole = NEW(arena, Pass);
    *whole = (Pass){.span = first->span, .rank = first->rank};
    for (int axis = 0; axis < first->rank; axis++) {
        whole->grid[axis] = first->grid[axis];
        whole->bounds[axis] = first->bounds[axis];
    }
    for (int i = 0; i < plan->phase_count; i++)
        plan->phases[i].pass =
            add_phase(arena, whole, op->passes.items[plan->first + i], i, plan->temp);
    whole->measure = measure_block(whole->body);
    plan->pass = whole;
}
