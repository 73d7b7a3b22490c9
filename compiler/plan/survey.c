/* Walks a pass's body to learn what it reads, and sorts its feeds into sinks. */
#include "plan/planner.h"

/* On one axis. A border that repeats divides, and for a float's position it also loops. */
enum { BORDER_COST = 4, PERIODIC_BORDER_COST = 40, PERIODIC_POSITION_COST = 500 };

bool is_unrolled(Measure measure) { return measure.cost <= UNROLLED_COST; }

bool is_passed_in(const Variable *variable) {
    return variable->kind == VARIABLE_SIZE || variable->kind == VARIABLE_SCALAR ||
           is_launch_integer(variable);
}

bool has_sink(const PassPlan *plan, unsigned kinds) {
    for (int i = 0; i < plan->sinks.count; i++)
        if (kinds >> plan->sinks.items[i]->kind & 1) return true;
    return false;
}

static void add_array(Planner *planner, Arrays *arrays, Array *array) {
    for (int i = 0; i < arrays->count; i++)
        if (arrays->items[i] == array) return;
    APPEND(planner->arena, *arrays, array);
}

void add_variable(Arena *arena, Variables *list, Variable *variable) {
    for (int i = 0; i < list->count; i++)
        if (list->items[i] == variable) return;
    APPEND(arena, *list, variable);
}

static void note_variable(Planner *planner, Variable *variable) {
    planner->plan->uses_grid |= variable->kind == VARIABLE_GRID;
    planner->uses_sizes |= variable->kind == VARIABLE_SIZE || variable->kind == VARIABLE_DERIVED;
    if (is_passed_in(variable)) add_variable(planner->arena, &planner->scalars, variable);
}

/* Where blocks start at even coordinates, `x % 2` is a constant at each of their points, and
 * neighbours share `x / 2`. */
static void note_parity(Planner *planner, const Expression *node) {
    bool divides = is_operation(node, OP_DIVIDE) || is_operation(node, OP_REMAINDER),
         masks = is_operation(node, OP_BIT_AND) || is_operation(node, OP_SHIFT_RIGHT);
    if ((!divides && !masks) || !is_integer(node->type) || !is_constant(operand(node, 1)) ||
        integer_value(operand(node, 1)) != 1 + divides)
        return;
    const Expression *left = operand(node, 0);
    planner->plan->pairs |= halves_column(planner->pass, node);
    while (is_operation(left, OP_ADD) || is_operation(left, OP_SUBTRACT) ||
           is_operation(left, OP_BIT_XOR) || left->kind == EXPRESSION_CONVERT)
        left = operand(left, 0);
    planner->plan->even |= grid_axis_of(left) != FIXED_AXIS;
}

bool halves_column(const Pass *pass, const Expression *node) {
    bool divides = is_operation(node, OP_DIVIDE);
    return (divides || is_operation(node, OP_SHIFT_RIGHT)) && pass->rank &&
           grid_axis_of(operand(node, 0)) == pass->rank - 1 && is_constant(operand(node, 1)) &&
           integer_value(operand(node, 1)) == 1 + divides;
}

static void note_border(Planner *planner, const Expression *read, int64_t repeats) {
    bool periodic = is_periodic(read->array->border);
    if (read->proven || (!read->window && !periodic) || planner->border_cost >= INT32_MAX ||
        repeats >= INT32_MAX)
        return;
    int cost = !periodic                           ? BORDER_COST
               : read->kind == EXPRESSION_BILINEAR ? PERIODIC_POSITION_COST
                                                   : PERIODIC_BORDER_COST;
    planner->border_cost += repeats * read->array->rank * cost;
    if (!read->window) planner->inner_border_cost += repeats * read->array->rank * cost;
}

static void note_expression(Visitor *visitor, Expression *node) {
    Planner *planner = visitor->context;
    if (node->variable) note_variable(planner, node->variable);
    note_parity(planner, node);
    planner->plan->has_polynomials |= node->operation && node->operation->skeleton;
    if (node->binning && !node->binning->computed)
        APPEND(planner->arena, planner->binnings, node->binning);
    planner->interpolates |= node->kind == EXPRESSION_BILINEAR;
    if (!node->array) return;
    visit_expression(visitor, node->array->outside);
    if (node->array->role > ROLE_TEMP) return;
    if (node->array != planner->plan->temp) {
        add_array(planner, &planner->viewed, node->array);
        add_array(planner, &planner->gathered, node->array);
    }
    node->window = NULL;
    for (int i = 0; i < planner->held_reads.count; i++)
        if (planner->held_reads.items[i] == node) return;
    if (node->kind == EXPRESSION_READ) find_window(planner, node);
    note_border(planner, node, visitor->repeats);
    planner->reads_far |= !node->window && node->array->rank > 1;
}

typedef struct Feeds {
    const Array *array;
    Block statements;
    int64_t count;
    Arena *arena;
} Feeds;

static void note_feed(Visitor *visitor, Statement *statement) {
    Feeds *feeds = visitor->context;
    if (statement->kind != STATEMENT_FEED || statement->array != feeds->array) return;
    APPEND(feeds->arena, feeds->statements, statement);
    feeds->count = visitor->in_open_loop || visitor->repeats >= INT32_MAX - feeds->count
                       ? INT32_MAX
                       : feeds->count + visitor->repeats;
}

static Sink *add_sink(Planner *planner, SinkKind kind, const Feeds *feeds) {
    Sink *sink = NEW(planner->arena, Sink);
    *sink = (Sink){.kind = kind,
                   .array = feeds->array,
                   .instance.label = feeds->array->label,
                   .feeds = feeds->count};
    while (feeds->array->feeder !=
           planner->op->op->passes.items[planner->plan->first + sink->phase])
        sink->phase++;
    APPEND(planner->arena, planner->plan->sinks, sink);
    return sink;
}

/* Feeds fold axes, with no atomics, if they index by distinct grid variables over whole axes, and
 * by constants that between them reach every element. */
static bool folds_axes(const Feeds *feeds, Pattern *patterns, int *count) {
    enum { MAX_PARTS = 16 };
    const Array *array = feeds->array;
    for (int i = 0; i < feeds->statements.count; i++) {
        Pattern *next = &patterns[*count];
        if (!feeds->statements.items[i]->spans_axes ||
            !pattern_of(feeds->statements.items[i]->target->operands, next) ||
            !same_axes(next, patterns, array->rank))
            return false;
        int same = 0;
        while (!same_pattern(&patterns[same], next, array->rank)) same++;
        *count += same == *count;
    }
    int64_t parts = 1;
    for (int axis = 0; axis < array->rank && parts <= MAX_PARTS; axis++)
        if (patterns->grid_axis[axis] == FIXED_AXIS) parts *= integer_value(array->extents[axis]);
    return parts == *count && parts <= MAX_PARTS;
}

static SinkKind fold_kind(const Planner *planner, const Array *array, const Pattern *pattern) {
    SinkKind kind = SINK_WHOLE;
    for (int axis = 0; axis < array->rank; axis++) {
        if (pattern->grid_axis[axis] == FIXED_AXIS) continue;
        if (pattern->grid_axis[axis] == planner->pass->rank - 1) return SINK_COLUMNS;
        kind = SINK_ROWS;
    }
    return kind;
}

static void add_folds(Planner *planner, const Feeds *feeds, const Pattern *patterns, int count) {
    const Array *array = feeds->array;
    for (int part = 0; part < count; part++) {
        Sink *sink = add_sink(planner, fold_kind(planner, array, patterns), feeds);
        sink->pattern = patterns[part];
        if (count > 1) sink->instance.label = format(planner->arena, "%s_%d_", array->label, part);
        for (int i = 0; i < feeds->statements.count; i++) {
            Pattern pattern;
            pattern_of(feeds->statements.items[i]->target->operands, &pattern);
            if (same_pattern(&pattern, &patterns[part], array->rank))
                feeds->statements.items[i]->sink = sink;
        }
    }
}

static void add_sinks(Planner *planner, const Array *array) {
    Feeds feeds = {.array = array, .arena = planner->arena};
    if (array->reducer)
        visit_block(&(Visitor){.statement = note_feed, .context = &feeds}, planner->pass->body);
    if (!feeds.statements.count) return;
    Pattern *patterns = NEW_ARRAY(planner->arena, Pattern, feeds.statements.count + 1);
    int count = 0;
    if (array->reducer <= REDUCER_POSITION && folds_axes(&feeds, patterns, &count)) {
        add_folds(planner, &feeds, patterns, count);
        return;
    }
    static const SinkKind kinds[] = {[REDUCER_FOLD] = SINK_TABLE,
                                     [REDUCER_HISTOGRAM] = SINK_HISTOGRAM,
                                     [REDUCER_SCAN] = SINK_SCAN,
                                     [REDUCER_LIST] = SINK_LIST};
    Sink *sink =
        add_sink(planner, scans_down(array) ? SINK_COLUMN_SCAN : kinds[array->reducer], &feeds);
    for (int axis = 0; scans_down(array) && axis < array->rank; axis++)
        sink->pattern.grid_axis[axis] = axis == array->scan_axis ? FIXED_AXIS : axis;
    sink->counts = array->combine == OP_ADD && array->fed.lanes == 1 && is_integer(array->fed) &&
                   type_size(array->fed) <= 4;
    for (int i = 0; i < feeds.statements.count; i++) {
        Statement *feed = feeds.statements.items[i];
        feed->sink = sink;
        sink->counts = sink->counts && is_constant(feed->value) && integer_value(feed->value) == 1;
    }
    if (sink->kind == SINK_TABLE) find_band(planner, sink, feeds.statements);
}

static void note_nested_feed(Visitor *visitor, Statement *statement) {
    (void)visitor;
    if (statement->kind == STATEMENT_FEED) statement->sink->is_nested = true;
}

void find_sinks(Planner *planner) {
    Arrays arrays = planner->op->op->arrays;
    for (int i = 0; i < arrays.count; i++) add_sinks(planner, arrays.items[i]);
    Block body = planner->pass->body;
    for (int i = 0; i < body.count; i++) {
        visit_block(&(Visitor){.statement = note_nested_feed}, body.items[i]->body);
        visit_block(&(Visitor){.statement = note_nested_feed}, body.items[i]->otherwise);
    }
}

/* Dense arrays can be walked as one long row if fixed axes come only before and after the grid's.
 */
static bool is_contiguous(const Stream *stream, int rank) {
    int first = 0;
    while (stream->pattern.grid_axis[first] == FIXED_AXIS) first++;
    return stream->pattern.grid_axis[first + rank - 1] == rank - 1;
}

void survey_pass(Planner *planner) {
    const Pass *pass = planner->pass;
    bound_variables(planner->arena, pass->body);
    planner->measure = pass->measure;

    find_steady_loops(planner);
    planner->plan->unrolls = is_unrolled(planner->measure);
    for (int i = 0; i < pass->streams.count; i++)
        add_array(planner, &planner->viewed, pass->streams.items[i]->array);
    find_sinks(planner);
    find_holds(planner);
    for (planner->phase = 0; planner->phase < planner->plan->phase_count; planner->phase++)
        visit_block(&(Visitor){.expression = note_expression, .context = planner},
                    planner->plan->phases[planner->phase].pass->body);

    planner->flattens =
        pass->rank > 1 && !planner->plan->uses_grid && !planner->plan->windows.count;
    for (int i = 0; planner->flattens && i < pass->streams.count; i++)
        planner->flattens = !pass->streams.items[i]->array->is_image &&
                            is_contiguous(pass->streams.items[i], pass->rank);
}
