#include "emit/tiled_body.h"

#include "emit/tiled_results.h"

static const char *end_text(TileWriter *writer, const Statement *loop, Expression *limit) {
    return format(writer->printer->arena, loop->inclusive ? "(i64)(%s) + 1" : "%s",
                  point_text(writer, limit));
}

static bool is_plain(const Expression *read) {
    return (read->kind == EXPRESSION_READ || read->kind == EXPRESSION_OWNED) && read->proven &&
           read->type.lanes == 1 && read->array->rank > 1;
}

/* The fetches of a work-item differ in their outer indices, so those are added last. */
static const char *fetched_text(TileWriter *writer, Expression *read) {
    Arena *arena = writer->printer->arena;
    const Array *array = read->array;
    if (!is_plain(read)) return point_text(writer, read);
    const char *view = given_name(writer->printer, array->label),
               *address = format(arena, "%s.data + (i64)(%s) * %d", view,
                                 point_text(writer, operand(read, array->rank - 1)),
                                 type_size(read->type));
    for (int axis = array->rank - 2; axis >= 0; axis--)
        address = format(arena, "advanced(%s, %s, %s.pitch[%d])", address,
                         point_text(writer, operand(read, axis)), view, axis);
    return format(arena, "*(global %s *)%s", print_type(writer->printer, read->type), address);
}

static void name_fetch(TileWriter *writer, const Slab *slab, const char *place) {
    Arena *arena = writer->printer->arena;
    bool by_row = slab->side == SIDE_ROW;
    if (slab->side)
        name_coordinate(writer,
                        by_row ? row_variable(writer->tiling) : column_variable(writer->tiling),
                        format(arena, "%s_AT(%s)", by_row ? "ROW" : "COLUMN", place), NULL);
    name_coordinate(writer, slab->loop->loop->variable,
                    format(arena, "ahead + STEP_OF(%s)", slab->label), NULL);
}

static void print_fetch(TileWriter *writer, const Slab *slab, const char *head, Expression *read) {
    line(writer->text, "%s (%s) {", head, slab->label);
    name_fetch(writer, slab, format(writer->printer->arena, "PLACE_OF(%s)", slab->label));
    line(writer->text, "FETCHED(%s) = %s;\n}", slab->label, fetched_text(writer, read));
}

/* A border would turn a CPU's copy of a row into a gather, so it first looks at the row's ends. */
static void print_bordered_fetch(TileWriter *writer, const Slab *slab) {
    Text *text = writer->text;
    Expression *read = slab->read->alone, *inside = copy_node(writer->printer->arena, read);
    inside->proven = true;
    line(text, "#if CPU\nEACH_LINE (%s) {\nbool is_inside = true;\nEACH_END (%s) {", slab->label,
         slab->label);
    name_fetch(writer, slab, "k");
    for (int axis = 0; axis < read->operands.count; axis++)
        line(text, "is_inside &= (u64)(%s) < (u64)%s.shape[%d];",
             point_text(writer, operand(read, axis)),
             given_name(writer->printer, read->array->label), axis);
    line(text, "}");
    print_fetch(writer, slab, "if (is_inside) EACH_IN_LINE", inside);
    print_fetch(writer, slab, "else EACH_IN_LINE", read);
    line(text, "}\n#else");
    print_fetch(writer, slab, "EACH_FETCH", read);
    line(text, "#endif");
}

static void print_fetches(TileWriter *writer, const SharedLoop *shared) {
    for (int i = 0; i < writer->tiling->slabs.count; i++) {
        const Slab *slab = &writer->tiling->slabs.items[i];
        if (slab->loop != shared || slab->read->is_replaced) continue;
        if (slab->checks_ends) print_bordered_fetch(writer, slab);
        else print_fetch(writer, slab, "EACH_FETCH", slab->read->alone);
    }
}

/* Other work-items than its owner move a staged element of a line. */
static void print_handover(TileWriter *writer) {
    if (writer->tiling->pass->owned)
        line(writer->text, "if (GROUP > 1) barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);");
}

static void print_publishing(TileWriter *writer, const SharedLoop *shared) {
    for (int i = 0; i < writer->tiling->slabs.count; i++)
        if (writer->tiling->slabs.items[i].loop == shared &&
            !writer->tiling->slabs.items[i].read->is_replaced)
            line(writer->text, "PUBLISH(%s);", writer->tiling->slabs.items[i].label);
    if (writer->tiling->pass->owned) print_handover(writer);
    else line(writer->text, "SYNC();");
}

static void print_stores(TileWriter *writer, const SharedLoop *shared) {
    Arena *arena = writer->printer->arena;
    for (int i = 0; i < writer->tiling->slabs.count; i++) {
        const Slab *slab = &writer->tiling->slabs.items[i];
        if (slab->loop != shared || !slab->read->is_stored) continue;
        Expression *element = slab->read->alone;
        const char *value = format(arena, "FINISHED(%s)", slab->label);
        line(writer->text, "EACH_FINISHED (%s) {", slab->label);
        name_coordinate(writer, column_variable(writer->tiling),
                        format(arena, "columns.first + PLACE_OF(%s)", slab->label), NULL);
        name_coordinate(writer, shared->loop->variable,
                        format(arena, "chunk + FINISHED_STEP(%s)", slab->label), NULL);
        Strings indices = {0};
        for (int axis = 0; axis < element->operands.count; axis++)
            APPEND(arena, indices, point_text(writer, operand(element, axis)));
        line(writer->text, "%s;\n}",
             is_plain(element) ? format(arena, "%s = %s", fetched_text(writer, element), value)
                               : put_code(writer->printer, element->array, indices, value));
    }
}

static Block staged_body(TileWriter *writer, const SharedLoop *shared) {
    writer->staged = shared;
    Block body = rewrite_block(&writer->names, shared->loop->body);
    writer->staged = NULL;
    return body;
}

static void print_chunks(TileWriter *writer, const SharedLoop *shared) {
    Arena *arena = writer->printer->arena;
    const Statement *loop = shared->loop;
    const char *first = point_text(writer, shared->first);
    print_handover(writer);
    line(writer->text, "EACH_CHUNK (%s, %s) {\nFIND_CHUNK();\nif (fetched) {", first,
         end_text(writer, loop, shared->limit));
    print_fetches(writer, shared);
    line(writer->text, "}");
    Block body = staged_body(writer, shared);
    print_at_points(writer,
                    format(arena, "EACH_STEP (%s, 0, unrolled, STEPS)", rows_of_item(writer)), body,
                    loop->variable);
    print_at_points(writer,
                    format(arena, "EACH_STEP (%s, unrolled, steps, 1)", rows_of_item(writer)), body,
                    loop->variable);
    settle_totals(writer, "if (IS_DUE) ");
    line(writer->text, "side ^= 1;");
    print_publishing(writer, shared);
    print_stores(writer, shared);
    line(writer->text, "}");
    print_handover(writer);
}

static void print_uneven_loop(TileWriter *writer, const SharedLoop *shared) {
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

static void print_level(TileWriter *writer, Block block, SharedLoops loops,
                        const SharedLoop *owner);

static void print_outer_loop(TileWriter *writer, const SharedLoop *shared) {
    const Statement *loop = shared->loop;
    const char *label = loop->variable->label;
    bool jams = shared == writer->tiling->jammed;
    const char *first = point_text(writer, shared->first);
    line(writer->text, "for (i64 %snext = %s, %send = %s; %snext < %send; %snext += %s) {", label,
         first, label, end_text(writer, loop, shared->limit), label, label, label,
         jams ? "ROWS" : "1");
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
static void print_level(TileWriter *writer, Block block, SharedLoops loops,
                        const SharedLoop *owner) {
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
    TileWriter writer;
    open_writer(&writer, printer, text, tiling);
    start_totals(&writer);
    print_level(&writer, tiling->pass->body, tiling->loops, NULL);
    if (tiling->folded.count) deliver_totals(&writer);
    else store_streams(&writer);
}
