/* Takes four neighbouring points of a row as one *quad*, whose loops run as one. Each step then
 * reads the four elements as a vector, where a point alone would read a few bytes. */
#include "transform/transform.h"

#include "transform/vectors.h"

enum { MOST_COST = 256 }; /* of a point with open loops: a costlier one does not wait for memory */

typedef struct Column {
    Rewriter rewriter; /* first, so that its function can find the rest */
    int lane;
    Variable *stand_ins[MAX_STREAMS];
} Column;

typedef struct Quad {
    const Facts *facts;
    Pass *pass;
    Array *vectors[MAX_PARAMETERS];
    Column columns[MAX_LANES];
} Quad;

static bool may_differ(const Pass *pass, Index index) {
    return index.depends & (1U << (pass->rank - 1) | ON_STATE);
}

/* The arrays that move with the column. None unless their rows are the grid's, and a loop reads one
 * of them where no window would. */
static ArraySet find_vectors(Arena *arena, const Facts *facts) {
    ArraySet moving = 0, still = 0;
    bool gains = false;
    for (int i = 0; i < facts->accesses.count; i++) {
        const Access *access = &facts->accesses.items[i];
        const Array *array = access->array;
        bool moves =
            array->rank && is_own_axis(&access->indices[array->rank - 1], facts->pass->rank - 1);
        for (int axis = 0; axis < array->rank - moves; axis++)
            if (may_differ(facts->pass, access->indices[axis])) return 0;
        if (moves && (access->kind > ACCESS_READ || array->element.lanes > 1 ||
                      !spans(arena, facts->pass, array, array->rank - 1, facts->pass->rank - 1)))
            return 0;
        *(moves ? &moving : &still) |= set_of(array);
        gains |= moves && access->node && !is_near(access) &&
                 (access->in_open_loop || access->repeats > 1);
    }
    return gains && !(moving & still) ? moving : 0;
}

static Expression *read_column(Rewriter *rewriter, Expression *node) {
    const Quad *quad = rewriter->context;
    node = rewrite_parts(rewriter, node);
    if (node->kind != EXPRESSION_READ || !is_of_op(node->array) ||
        !quad->vectors[node->array->index])
        return node;
    node->array = quad->vectors[node->array->index];
    node->type = node->array->element;
    node->operands.items[node->operands.count - 1] =
        variable_node(rewriter->arena, quad->pass->grid[quad->pass->rank - 1], node->span);
    return fixed_lane(rewriter->arena, node, ((Column *)rewriter)->lane);
}

static bool runs_alike(Arena *arena, const Facts *facts, const Statement *loop) {
    return loop->kind == STATEMENT_FOR && !has_jump(loop->body, STATEMENT_BREAK) &&
           !has_jump(loop->body, STATEMENT_CONTINUE) &&
           !may_differ(facts->pass, analyse_index(arena, &facts->loops, loop->value)) &&
           !may_differ(facts->pass, analyse_index(arena, &facts->loops, loop->limit));
}

/* Appends each statement for all columns in turn. Fails at a loop that they cannot share. */
static bool jam(Arena *arena, Quad *quad, Block body, Block *result) {
    for (int i = 0; i < body.count; i++) {
        Statement head = *body.items[i];
        if (!runs_alike(arena, quad->facts, &head)) {
            if (measure_block((Block){body.items + i, 1}).has_open_loops) return false;
            for (int lane = 0; lane < MAX_LANES; lane++)
                APPEND(arena, *result, copy_statement(&quad->columns[lane].rewriter, &head));
            continue;
        }
        head.body = (Block){0};
        Statement *loop = copy_statement(&quad->columns[0].rewriter, &head);
        for (int lane = 1; lane < MAX_LANES; lane++)
            map_put(arena, &quad->columns[lane].rewriter.variables, head.variable->label,
                    loop->variable);
        APPEND(arena, *result, loop);
        if (!jam(arena, quad, body.items[i]->body, &loop->body)) return false;
    }
    return true;
}

/* The old grid's last variable becomes a `let` of each column. */
static void open_column(Arena *arena, Quad *quad, int lane) {
    Pass *pass = quad->pass;
    Column *column = &quad->columns[lane];
    Variable *old = quad->facts->pass->grid[pass->rank - 1], *own = NEW(arena, Variable);
    column->lane = lane;
    column->rewriter =
        (Rewriter){arena, read_column, .context = quad, .suffix = format(arena, "column%d", lane),
                   .stand_ins = column->stand_ins};
    Expression *first =
        binary_node(arena, OP_MULTIPLY, variable_node(arena, pass->grid[pass->rank - 1], old->span),
                    integer_node(arena, SCALAR_I64, old->span, wide(MAX_LANES)));
    *own = (Variable){VARIABLE_LET, old->name, format(arena, "%scolumn%d", old->label, lane),
                      old->type,    old->span, .range = {old->range[0], old->range[1]}};
    own->value =
        binary_node(arena, OP_ADD, first, integer_node(arena, SCALAR_I64, old->span, wide(lane)));
    APPEND(arena, pass->body, declaration_of(arena, own, own->value));
    map_put(arena, &column->rewriter.variables, old->label, own);
}

/* Each column has a variable for the stream. Returns the store of their vector, or NULL. */
static Statement *split_stream(Arena *arena, Quad *quad, const Stream *old) {
    Stream *stream = add_stream(arena, quad->pass, old);
    Expression *lanes[MAX_LANES];
    Array *vectors = quad->vectors[old->array->index];
    if (vectors) stream->array = vectors;
    for (int lane = 0; lane < MAX_LANES; lane++) {
        Expression *whole = stream_node(arena, stream, quad->pass->span);
        lanes[lane] = add_stand_in(arena, quad->pass, old, format(arena, "column%d", lane),
                                   vectors ? fixed_lane(arena, whole, lane) : whole);
        quad->columns[lane].stand_ins[old->index] = lanes[lane]->variable;
    }
    return old->stored ? store_lanes(arena, stream, lanes) : NULL;
}

const Pass *columns_as_lanes(Arena *arena, const Facts *facts) {
    const Pass *old = facts->pass;
    Measure measure = old->measure;
    if (!old->rank || old->is_ragged || old->owned || facts->reductions.count || has_layout(old) ||
        uses_images(facts) || has_twin_views(facts) || measure.has_arrays ||
        measure.cost > (measure.has_open_loops ? MOST_COST : UNROLLED_COST / MAX_LANES))
        return NULL;
    ArraySet arrays = find_vectors(arena, facts);
    if (!arrays) return NULL;
    Quad *quad = NEW(arena, Quad);
    Pass *pass = quad->pass = empty_like(arena, old);
    Expression **columns = &pass->bounds[pass->rank - 1];
    quad->facts = facts;
    *columns = binary_node(arena, OP_DIVIDE, *columns,
                           integer_node(arena, SCALAR_I64, old->span, wide(MAX_LANES)));
    for (int i = 0; i < facts->arrays.count; i++)
        if (arrays & set_of(facts->arrays.items[i]))
            quad->vectors[facts->arrays.items[i]->index] =
                as_vectors(arena, facts->arrays.items[i], MAX_LANES);
    for (int lane = 0; lane < MAX_LANES; lane++) open_column(arena, quad, lane);
    Block stores = {0};
    for (int i = 0; i < old->streams.count; i++) {
        Statement *store = split_stream(arena, quad, old->streams.items[i]);
        if (store) APPEND(arena, stores, store);
    }
    if (!jam(arena, quad, old->body, &pass->body)) return NULL;
    APPEND_ALL(arena, pass->body, stores);
    pass = remove_dead_code(arena, pass);
    pass->measure = measure_block(pass->body);
    return pass;
}
