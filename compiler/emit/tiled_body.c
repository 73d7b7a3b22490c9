#include "emit/tiled_body.h"

#include "ir/rewrite.h"

typedef struct Writer {
    Printer *printer;
    Text *text;
    const Tiling *tiling;
    Rewriter names; /* gives each point its own element of what lasts through a loop */
    Variable *streams[MAX_STREAMS]; /* by index, once they are loaded */
    const SharedLoop *staged; /* whose slabs stand for their reads */
    bool in_target; /* of an assignment */
    int copies; /* of vectors, which are numbered */
    bool has_rows; /* false outside a jammed loop, and where tiles have none */
} Writer;

static const char *height(const Writer *writer) { return writer->has_rows ? "ROWS" : "1"; }

static const char *own_element(Arena *arena, const char *label, bool has_rows) {
    return format(arena, "%s[%s][column]", label, has_rows ? "row" : "0");
}

/* With nothing known of its range, so that its C type is the spec's. */
static Variable *new_variable(Arena *arena, const char *label, Type type) {
    Variable *variable = NEW(arena, Variable);
    Range range = is_integer(type) ? scalar_range(type.scalar) : (Range){0};
    *variable = (Variable){VARIABLE_VAR, label, label, type, .range = {range, range}};
    return variable;
}

static Expression *standing_for(Arena *arena, const Expression *node, Variable *variable) {
    Expression *name = variable_node(arena, variable, node->span);
    for (int sizes = 0; sizes < SIZE_CLASSES; sizes++) name->range[sizes] = node->range[sizes];
    return name;
}

static const Slab *slab_for(const Writer *writer, const Expression *node) {
    for (int i = 0; i < writer->tiling->slabs.count && node->array; i++) {
        const Slab *slab = &writer->tiling->slabs.items[i];
        for (int k = 0; k < slab->read->nodes.count && slab->loop == writer->staged; k++)
            if (slab->read->nodes.items[k] == node) return slab;
    }
    return NULL;
}

/* Takes element `k` after `base`, which is aligned to `together` elements. */
static const char *staged_helper(Printer *printer, Type type) {
    Arena *arena = printer->arena;
    bool is_new = false;
    const char *value = print_type(printer, type),
               *name = helper_name(printer, &is_new, "staged_%s", value);
    if (!is_new) return name;
    int size = type_size(type), lane_size = scalar_size(type.scalar);
    const char *place = format(arena, "%d * k + %d * #", size, lane_size),
               *lane = format(arena, "staged_word(base, %s, bytes)", place);
    if (lane_size == 8)
        lane = format(arena, "upsample(staged_word(base, %s + 4, bytes), %s)", place, lane);
    lane = !is_float(type) ? format(arena, "(%s)%s", scalar_name(type.scalar), lane)
                           : format(arena, "as_%s(%s)", lane_size == 8 ? "double" : "float", lane);
    need_skeleton(printer, "tiling/staged");
    define_helper(
        printer, type.scalar == SCALAR_F64, value, name,
        format(arena, "local const %s *base, int k, int together", value),
        format(arena,
               "const int bytes = %d * together;\nif (bytes %% 4) return base[k];\nreturn %s;",
               size, lanes_literal(printer, type, lane)));
    return name;
}

/* A CPU vectorizes a loop over points only if it moves their vectors lane by lane. */
static Expression *by_lanes(const Writer *writer, const Expression *node, const char *place) {
    Arena *arena = writer->printer->arena;
    if (node->type.lanes > 1 && !writer->in_target)
        place = lanes_literal(writer->printer, node->type, format(arena, "%s.lane[#]", place));
    return standing_for(arena, node, new_variable(arena, place, node->type));
}

/* NULL unless the node is a variable or a stream of which each point has its own element. */
static const Variable *kept_as(const Writer *writer, const Expression *node) {
    return node->stream     ? writer->streams[node->stream->index]
           : node->variable ? map_get(&writer->names.variables, node->variable->label)
                            : NULL;
}

static Expression *at_own_point(Rewriter *rewriter, Expression *node) {
    const Writer *writer = rewriter->context;
    const Slab *slab = slab_for(writer, node);
    if (slab)
        return by_lanes(writer, node,
                        format(rewriter->arena, "FROM_SLAB(%s, %s)",
                               staged_helper(writer->printer, node->type), slab->label));
    const Variable *kept = kept_as(writer, node);
    return kept && (node->stream || node->type.lanes > 1) ? by_lanes(writer, node, kept->label)
                                                          : rewrite_parts(rewriter, node);
}

static Expression *named(Arena *arena, const char *label, Type type) {
    return variable_node(arena, new_variable(arena, label, type), (Span){0});
}

static void assign_by_lanes(Writer *writer, const char *place, Expression *value, Block *result) {
    Arena *arena = writer->printer->arena;
    Type type = value->type, lane = scalar_type(type.scalar);
    if (type.lanes == 1) {
        APPEND(arena, *result, assignment_of(arena, named(arena, place, type), value));
        return;
    }
    Variable *copy = new_variable(arena, format(arena, "copy%d", ++writer->copies), type);
    copy->kind = VARIABLE_LET;
    APPEND(arena, *result, declaration_of(arena, copy, value));
    for (int i = 0; i < type.lanes; i++)
        APPEND(arena, *result,
               assignment_of(arena, named(arena, format(arena, "%s.lane[%d]", place, i), lane),
                             named(arena, format(arena, "%s.lane[%d]", copy->label, i), lane)));
}

static void join_to_total(Writer *writer, const Array *array, Expression *value, Block *result) {
    Arena *arena = writer->printer->arena;
    const char *total =
        own_element(arena, format(arena, "%stotal", array->label), writer->tiling->has_grid_rows);
    Expression *joined =
        new_node(arena, EXPRESSION_OPERATION, array->fed, array->span, 2,
                 (Expression *[]){by_lanes(writer, named(arena, total, array->fed), total), value});
    joined->operation = operation_with(array->combine);
    assign_by_lanes(writer, total, finish_node(arena, joined), result);
}

static void in_own_point(Rewriter *rewriter, const Statement *statement, Block *result) {
    Arena *arena = rewriter->arena;
    Writer *writer = rewriter->context;
    /* A declaration ends what its label meant before. */
    if (statement->variable) map_put(arena, &rewriter->variables, statement->variable->label, NULL);
    if (statement->kind == STATEMENT_ARRAY)
        map_put(arena, &rewriter->arrays, statement->array->label, NULL);
    Statement *copy = copy_statement(rewriter, statement);
    const Variable *kept =
        statement->kind == STATEMENT_ASSIGN ? kept_as(writer, statement->target) : NULL;
    if (statement->kind == STATEMENT_FEED) {
        join_to_total(writer, statement->array, copy->value, result);
    } else if (kept) {
        assign_by_lanes(writer, kept->label, copy->value, result);
    } else {
        writer->in_target = true;
        copy->target = rewrite_expression(rewriter, statement->target);
        writer->in_target = false;
        APPEND(arena, *result, copy);
    }
}

static const char *point_text(Writer *writer, Expression *node) {
    return print_text(writer->printer, rewrite_expression(&writer->names, node));
}

typedef struct Mention {
    const Variable *variable;
    const Stream *stream;
    bool is_found;
} Mention;

static void note_mention(Visitor *visitor, Expression *node) {
    Mention *mention = visitor->context;
    mention->is_found |=
        mention->stream ? node->stream == mention->stream
                        : node->variable && equal(node->variable->label, mention->variable->label);
}

static bool mentions(Block block, Mention mention) {
    visit_block(&(Visitor){.expression = note_mention, .context = &mention}, block);
    return mention.is_found;
}

/* Declares the variable, unless there are `users` and they do without it. */
static void name_coordinate(const Writer *writer, const Variable *variable, const char *value,
                            const Block *users) {
    if (users && !mentions(*users, (Mention){.variable = variable})) return;
    const char *type = variable->kind == VARIABLE_GRID
                           ? "index_t"
                           : value_type(writer->printer, variable->type, variable->range);
    line(writer->text, "const %s %s = %s;", type, variable->label, value);
}

static void name_point(const Writer *writer, const Block *users) {
    if (writer->has_rows)
        name_coordinate(writer, row_variable(writer->tiling), "ROW_AT(ROW_PLACE)", users);
    name_coordinate(writer, column_variable(writer->tiling), "COLUMN_AT(COLUMN_PLACE)", users);
}

/* The block has been through `names`. `counter`, which may be NULL, is at the chunk's `step`. */
static void print_at_points(Writer *writer, const char *head, Block block,
                            const Variable *counter) {
    if (!block.count) return;
    line(writer->text, "%s {", head);
    name_point(writer, &block);
    if (counter) name_coordinate(writer, counter, "chunk + step", &block);
    print_block(writer->printer, writer->text, block);
    line(writer->text, "}");
}

static const char *each_point(const Writer *writer) {
    return format(writer->printer->arena, "EACH_POINT (%s)", height(writer));
}

static void keep_array(Writer *writer, const Array *original, Block *assignments) {
    Arena *arena = writer->printer->arena;
    Array *array = NEW(arena, Array), *flat = NEW(arena, Array);
    *array = *original;
    array->label = own_element(arena, original->label, writer->has_rows);
    map_put(arena, &writer->names.arrays, original->label, array);
    *flat = *array;
    flat->rank = 1;
    line(writer->text, "%s %s[%s][RUN][%lld];", print_type(writer->printer, array->element),
         original->label, height(writer), (long long)element_count(array));
    for (int i = 0; i < element_count(array); i++) {
        Expression *index = integer_node(arena, SCALAR_I64, array->span, wide(i)),
                   *target =
                       new_node(arena, EXPRESSION_READ, array->element, array->span, 1, &index);
        target->array = flat;
        target->proven = true;
        APPEND(arena, *assignments,
               assignment_of(arena, finish_node(arena, target),
                             array->values.count
                                 ? rewrite_expression(&writer->names, array->values.items[i])
                                 : constant_node(arena, array->element, array->span, (Value){0})));
    }
}

static void keep_variable(Writer *writer, const Statement *declaration, Block *assignments) {
    Arena *arena = writer->printer->arena;
    const Variable *original = declaration->variable;
    Variable *variable = NEW(arena, Variable);
    *variable = *original;
    variable->kind = VARIABLE_VAR;
    variable->label = own_element(arena, original->label, writer->has_rows);
    line(writer->text, "%s %s[%s][RUN] ON_LINES;",
         value_type(writer->printer, variable->type, variable->range), original->label,
         height(writer));
    APPEND(arena, *assignments,
           assignment_of(arena, variable_node(arena, variable, variable->span),
                         rewrite_expression(&writer->names, declaration->value)));
    map_put(arena, &writer->names.variables, original->label, variable);
}

/* What these statements declare must last through the loop after them. */
static void print_before_loop(Writer *writer, Block block) {
    Block assignments = {0};
    for (int i = 0; i < block.count; i++) {
        const Statement *statement = block.items[i];
        if (statement->kind == STATEMENT_ARRAY) keep_array(writer, statement->array, &assignments);
        else if (statement->kind == STATEMENT_DECLARE)
            keep_variable(writer, statement, &assignments);
        else in_own_point(&writer->names, statement, &assignments);
    }
    print_at_points(writer, each_point(writer), assignments, NULL);
}

/* ---- Streams */

static Strings stream_place(const Writer *writer, const Stream *stream) {
    const Pass *pass = writer->tiling->pass;
    const char *coordinates[MAX_RANK] = {0};
    for (int axis = 0; axis < pass->rank; axis++) coordinates[axis] = pass->grid[axis]->label;
    return stream_indices(writer->printer, stream, coordinates);
}

static void load_stream(Writer *writer, const Stream *stream) {
    Printer *printer = writer->printer;
    Type element = stream->array->element;
    const char *label = format(printer->arena, "%shere", stream->label),
               *type = print_type(printer, element),
               *value = stream->loaded ? fetch_code(printer, stream->array,
                                                    stream_place(writer, stream), false)
                                       : lanes_literal(printer, element, "0");
    if (is_at_point(stream)) {
        line(writer->text, "%s %s[%s][RUN] ON_LINES;\n%s {", type, label, height(writer),
             each_point(writer));
        label = own_element(printer->arena, label, writer->has_rows);
        if (stream->loaded) name_point(writer, NULL);
        line(writer->text, "%s = %s;\n}", label, value);
    } else {
        line(writer->text, "const %s %s = %s;", type, label, value);
    }
    writer->streams[stream->index] = new_variable(printer->arena, label, element);
}

/* Each is loaded only when it is needed, to leave the registers to the loops before that. */
static void load_streams(Writer *writer, Block users) {
    Streams streams = writer->tiling->pass->streams;
    for (int i = 0; i < streams.count; i++)
        if (!writer->streams[streams.items[i]->index] &&
            mentions(users, (Mention){.stream = streams.items[i]}))
            load_stream(writer, streams.items[i]);
}

static void store_streams(Writer *writer) {
    Streams streams = writer->tiling->pass->streams;
    bool loads = false;
    for (int i = 0; i < streams.count; i++)
        loads |= streams.items[i]->loaded && is_at_point(streams.items[i]);
    /* Points past the edge load the elements of another, which may store in their place. */
    if (loads) line(writer->text, "if (GROUP > 1) barrier(CLK_GLOBAL_MEM_FENCE);");
    line(writer->text, "%s if (IS_INSIDE) {", each_point(writer));
    name_point(writer, NULL);
    for (int i = 0; i < streams.count; i++) {
        const Stream *stream = streams.items[i];
        if (stream->stored && writer->streams[stream->index])
            line(writer->text, "%s;",
                 put_code(writer->printer, stream->array, stream_place(writer, stream),
                          writer->streams[stream->index]->label));
    }
    line(writer->text, "}");
}

/* ---- Folds */

/* What rounding takes from the sum stays in `rest`, as in Kahan's summation. */
const char *settle_helper(Printer *printer, Type type) {
    Arena *arena = printer->arena;
    bool is_new = false;
    const char *value = print_type(printer, type),
               *name = helper_name(printer, &is_new, "settle_%s", value);
    if (!is_new) return name;
    const char *lane = type.lanes > 1 ? ".lane[#]" : "";
    define_helper(
        printer, type.scalar == SCALAR_F64, "void", name,
        format(arena, "%s *sum, %s *rest", value, value),
        format(arena, "const %s a = *sum, b = *rest, c = %s(a, b);\n*sum = c;\n*rest = %s;", value,
               join_helper(printer, OP_ADD, type),
               lanes_literal(printer, type,
                             replace(arena, "c@ - c@ == 0 ? b@ - (c@ - a@) : 0", "@", lane))));
    return name;
}

void print_delivery(Printer *printer, Text *text, const Reduction *reduction, const char *value) {
    const Array *result = reduction->array;
    Strings place = {0};
    for (int axis = 0; axis < result->rank; axis++)
        APPEND(printer->arena, place,
               printer->kernel->pass->grid[reduction->pattern.grid_axis[axis]]->label);
    if (result->role == ROLE_INOUT)
        value =
            format(printer->arena, "%s(%s, %s)", join_helper(printer, result->combine, result->fed),
                   fetch_code(printer, result, place, false), value);
    line(text, "%s;", put_code(printer, result, place, value));
}

static void start_totals(Writer *writer) {
    Printer *printer = writer->printer;
    const Facts *facts = printer->kernel->facts;
    for (int i = 0; i < 2 * facts->reductions.count; i++) {
        const Array *result = facts->reductions.items[i / 2].array;
        const char *label = format(printer->arena, i % 2 ? "%ssettled" : "%stotal", result->label);
        if (i % 2 && !sums_floats(result)) continue;
        line(writer->text, "%s %s[%s][RUN] ON_LINES;", print_type(printer, result->fed), label,
             height(writer));
        line(writer->text, "%s %s[row][column] = %s;", each_point(writer), label,
             print_text(printer, result->identity));
    }
}

static void settle_totals(Writer *writer, const char *when) {
    const Facts *facts = writer->printer->kernel->facts;
    for (int i = 0; i < facts->reductions.count && writer->tiling->is_compensated; i++) {
        const Array *result = facts->reductions.items[i].array;
        if (!i)
            line(writer->text, "%sEACH_POINT (%s) {", when,
                 writer->tiling->has_grid_rows ? "ROWS" : "1");
        if (sums_floats(result))
            line(writer->text, "%s(&%ssettled[row][column], &%stotal[row][column]);",
                 settle_helper(writer->printer, result->fed), result->label, result->label);
        if (i + 1 == facts->reductions.count) line(writer->text, "}");
    }
}

static void deliver_totals(Writer *writer) {
    Printer *printer = writer->printer;
    const Facts *facts = printer->kernel->facts;
    settle_totals(writer, "");
    line(writer->text, "%s if (IS_INSIDE) {", each_point(writer));
    name_point(writer, NULL);
    for (int i = 0; i < facts->reductions.count; i++) {
        const Array *result = facts->reductions.items[i].array;
        const char *value = format(printer->arena, "%s%s[row][column]", result->label,
                                   sums_floats(result) ? "settled" : "total");
        line(writer->text, "if (SPLIT) {\n%spartials[part * CELLS + CELL] = %s;\n} else {",
             result->label, value);
        print_delivery(printer, writer->text, &facts->reductions.items[i], value);
        line(writer->text, "}");
    }
    line(writer->text, "}");
}

/* ---- Loops */

static const char *end_text(Writer *writer, const Statement *loop, Expression *limit) {
    return format(writer->printer->arena, loop->inclusive ? "(i64)(%s) + 1" : "%s",
                  point_text(writer, limit));
}

/* The fetches of a work-item differ in their outer indices, so those are added last. */
static const char *fetched_text(Writer *writer, Expression *read) {
    Arena *arena = writer->printer->arena;
    const Array *array = read->array;
    if (!read->proven || read->type.lanes > 1 || array->rank < 2) return point_text(writer, read);
    const char *view = given_name(writer->printer, array->label),
               *address = format(arena, "%s.data + (i64)(%s) * %d", view,
                                 point_text(writer, operand(read, array->rank - 1)),
                                 type_size(read->type));
    for (int axis = array->rank - 2; axis >= 0; axis--)
        address = format(arena, "advanced(%s, %s, %s.pitch[%d])", address,
                         point_text(writer, operand(read, axis)), view, axis);
    return format(arena, "*(global %s *)%s", print_type(writer->printer, read->type), address);
}

static void print_fetches(Writer *writer, const SharedLoop *shared) {
    Arena *arena = writer->printer->arena;
    const Tiling *tiling = writer->tiling;
    for (int i = 0; i < tiling->slabs.count; i++) {
        const Slab *slab = &tiling->slabs.items[i];
        bool by_row = slab->side == SIDE_ROW;
        if (slab->loop != shared) continue;
        line(writer->text, "EACH_FETCH (%s) {", slab->label);
        if (slab->side)
            name_coordinate(
                writer, by_row ? row_variable(tiling) : column_variable(tiling),
                format(arena, "%s_AT(PLACE_OF(%s))", by_row ? "ROW" : "COLUMN", slab->label), NULL);
        name_coordinate(writer, shared->loop->variable,
                        format(arena, "ahead + STEP_OF(%s)", slab->label), NULL);
        line(writer->text, "FETCHED(%s) = %s;\n}", slab->label,
             fetched_text(writer, slab->read->alone));
    }
}

static void print_publishing(Writer *writer, const SharedLoop *shared) {
    for (int i = 0; i < writer->tiling->slabs.count; i++)
        if (writer->tiling->slabs.items[i].loop == shared)
            line(writer->text, "PUBLISH(%s);", writer->tiling->slabs.items[i].label);
    line(writer->text, "SYNC();");
}

static Block staged_body(Writer *writer, const SharedLoop *shared) {
    writer->staged = shared;
    Block body = rewrite_block(&writer->names, shared->loop->body);
    writer->staged = NULL;
    return body;
}

static void print_chunks(Writer *writer, const SharedLoop *shared) {
    Arena *arena = writer->printer->arena;
    const Statement *loop = shared->loop;
    line(writer->text, "EACH_CHUNK (%s, %s) {\nFIND_CHUNK();\nif (fetched) {",
         point_text(writer, shared->first), end_text(writer, loop, shared->limit));
    print_fetches(writer, shared);
    line(writer->text, "}");
    Block body = staged_body(writer, shared);
    print_at_points(writer, format(arena, "EACH_STEP (%s, 0, unrolled, STEPS)", height(writer)),
                    body, loop->variable);
    print_at_points(writer, format(arena, "EACH_STEP (%s, unrolled, steps, 1)", height(writer)),
                    body, loop->variable);
    settle_totals(writer, "if (IS_DUE) ");
    line(writer->text, "side ^= 1;");
    print_publishing(writer, shared);
    line(writer->text, "}");
}

static void print_uneven_loop(Writer *writer, const SharedLoop *shared) {
    const Statement *loop = shared->loop;
    Text *text = writer->text;
    line(text, "{\nconst int row = 0, column = 0;");
    name_point(writer, NULL);
    line(text, "i64 next = %s;", point_text(writer, loop->value));
    line(text, "const i64 end = IS_INSIDE ? %s : next;", end_text(writer, loop, loop->limit));
    line(text, "const i64 unaided = most_unaided(&ballot, item, end - next);");
    line(text, "for (const i64 last = end - next > unaided ? next : end; next < last; next++) {");
    name_coordinate(writer, loop->variable, "next", NULL);
    print_block(writer->printer, text, rewrite_block(&writer->names, loop->body));
    line(text, "}\nfor (int fetched; (fetched = elect(&ballot, item, next, end)) > 0;) {");
    line(text, "const i64 ahead = ballot.first;");
    print_fetches(writer, shared);
    print_publishing(writer, shared);
    line(text, "const int steps = next < ahead ? 0 : WITHIN(end - ahead, fetched), from = "
               "WITHIN(next - ahead, steps);");
    line(text, "UNROLL_BY_8 for (int step = from; step < steps; step++) {");
    line(text, "const int start = step, stride = 1, s = 0;");
    name_coordinate(writer, loop->variable, "ahead + step", NULL);
    print_block(writer->printer, text, staged_body(writer, shared));
    line(text, "}\nnext += steps - from;\n}\n}");
}

static void print_level(Writer *writer, Block block, SharedLoops loops, const SharedLoop *owner);

static void print_outer_loop(Writer *writer, const SharedLoop *shared) {
    const Statement *loop = shared->loop;
    const char *label = loop->variable->label;
    bool jams = shared == writer->tiling->jammed;
    line(writer->text, "for (i64 %snext = %s, %send = %s; %snext < %send; %snext += %s) {", label,
         point_text(writer, shared->first), label, end_text(writer, loop, shared->limit), label,
         label, label, jams ? "ROWS" : "1");
    if (jams) line(writer->text, "const Span rows = span_of(%snext, %send, ROWS);", label, label);
    else
        name_coordinate(writer, loop->variable, format(writer->printer->arena, "%snext", label),
                        NULL);
    writer->has_rows |= jams;
    print_level(writer, loop->body, shared->inner, shared);
    writer->has_rows &= !jams;
    /* Feeds are beside the loops, and not in their chunks. */
    if (loop->variable->kind == VARIABLE_GRID) settle_totals(writer, "");
    line(writer->text, "}");
}

/* `owner` is the loop whose body the block is, or NULL. */
static void print_level(Writer *writer, Block block, SharedLoops loops, const SharedLoop *owner) {
    int start = 0;
    for (int i = 0, next = 0; next < loops.count; i++) {
        const SharedLoop *shared = loops.items[next];
        if (block.items[i] != shared->loop) continue;
        if (!owner) load_streams(writer, (Block){block.items + start, i + 1 - start});
        print_before_loop(writer, (Block){block.items + start, i - start});
        map_put(writer->printer->arena, &writer->names.variables, shared->loop->variable->label,
                NULL);
        if (writer->tiling->is_uneven) print_uneven_loop(writer, shared);
        else if (shared->inner.count) print_outer_loop(writer, shared);
        else print_chunks(writer, shared);
        start = i + 1;
        next++;
    }
    Block rest = {block.items + start, block.count - start};
    if (!owner) load_streams(writer, rest);
    print_at_points(writer,
                    owner && owner == writer->tiling->jammed ? "EACH_POINT_IN_TURN"
                                                             : each_point(writer),
                    rewrite_block(&writer->names, rest), NULL);
}

void print_tiled_body(Printer *printer, Text *text, const Tiling *tiling) {
    Writer writer = {printer,
                     text,
                     tiling,
                     {printer->arena, at_own_point, in_own_point, .context = &writer},
                     .has_rows = tiling->has_grid_rows};
    start_totals(&writer);
    print_level(&writer, tiling->pass->body, tiling->loops, NULL);
    if (tiling->folded.count) deliver_totals(&writer);
    else store_streams(&writer);
}
