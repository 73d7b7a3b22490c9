#include "emit/tiled_points.h"

const char *rows_of_item(const TileWriter *writer) { return writer->has_rows ? "ROWS" : "1"; }

const char *own_element(Arena *arena, const char *label, bool has_rows) {
    return format(arena, "%s[%s][column]", label, has_rows ? "row" : "0");
}

Variable *stand_in(Arena *arena, const char *label, Type type) {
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

static const Slab *slab_for(const TileWriter *writer, const Expression *node) {
    for (int i = 0; i < writer->tiling->slabs.count; i++) {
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
static Expression *by_lanes(const TileWriter *writer, const Expression *node, const char *place) {
    Arena *arena = writer->printer->arena;
    if (node->type.lanes > 1 && !writer->in_target)
        place = lanes_literal(writer->printer, node->type, format(arena, "%s.lane[#]", place));
    return standing_for(arena, node, stand_in(arena, place, node->type));
}

/* NULL unless the node is a variable or a stream of which each point has its own element. */
static const Variable *kept_as(const TileWriter *writer, const Expression *node) {
    return node->stream     ? writer->streams[node->stream->index]
           : node->variable ? map_get(&writer->names.variables, node->variable->label)
                            : NULL;
}

static Expression *at_own_point(Rewriter *rewriter, Expression *node) {
    const TileWriter *writer = rewriter->context;
    const Slab *slab = slab_for(writer, node);
    if (slab && slab->read->is_stored)
        return by_lanes(writer, node, format(rewriter->arena, "IN_SLAB(%s)", slab->label));
    if (slab)
        return by_lanes(writer, node,
                        format(rewriter->arena, "FROM_SLAB(%s, %s)",
                               staged_helper(writer->printer, node->type), slab->label));
    const Variable *kept = kept_as(writer, node);
    return kept && (node->stream || node->type.lanes > 1) ? by_lanes(writer, node, kept->label)
                                                          : rewrite_parts(rewriter, node);
}

static Expression *named(Arena *arena, const char *label, Type type) {
    return variable_node(arena, stand_in(arena, label, type), (Span){0});
}

static void assign_by_lanes(TileWriter *writer, const char *place, Expression *value,
                            Block *result) {
    Arena *arena = writer->printer->arena;
    Type type = value->type, lane = scalar_type(type.scalar);
    if (type.lanes == 1) {
        APPEND(arena, *result, assignment_of(arena, named(arena, place, type), value));
        return;
    }
    Variable *copy = stand_in(arena, format(arena, "copy%d", ++writer->copies), type);
    copy->kind = VARIABLE_LET;
    APPEND(arena, *result, declaration_of(arena, copy, value));
    for (int i = 0; i < type.lanes; i++)
        APPEND(arena, *result,
               assignment_of(arena, named(arena, format(arena, "%s.lane[%d]", place, i), lane),
                             named(arena, format(arena, "%s.lane[%d]", copy->label, i), lane)));
}

/* tiling/tile.cl defines it. */
static const Operation multiply_add = {"PLUS_PRODUCT", 3, .macro = "PLUS_PRODUCT("};

static void join_to_total(TileWriter *writer, const Array *array, Expression *value,
                          Block *result) {
    Arena *arena = writer->printer->arena;
    const char *total =
        own_element(arena, format(arena, "%stotal", array->label), writer->tiling->has_grid_rows);
    Expression *joined =
        new_node(arena, EXPRESSION_OPERATION, array->fed, array->span, 2,
                 (Expression *[]){by_lanes(writer, named(arena, total, array->fed), total), value});
    joined->operation = operation_with(array->combine);
    if (adds_product(array, value)) {
        joined->operation = &multiply_add;
        joined->operands.items[1] = operand(value, 0);
        APPEND(arena, joined->operands, operand(value, 1));
    }
    assign_by_lanes(writer, total, joined->operation->macro ? joined : finish_node(arena, joined),
                    result);
}

/* A slab may be in local memory, so lanes are set in a copy of its element. */
static void store_in_slab(TileWriter *writer, const Slab *slab, const Statement *statement,
                          Expression *value, Block *result) {
    Arena *arena = writer->printer->arena;
    Expression *place = (Expression *)assigned_place(statement);
    if (place != statement->target) {
        Variable *copy = stand_in(arena, format(arena, "copy%d", ++writer->copies), place->type);
        Expression *lanes = copy_node(arena, statement->target);
        lanes->operands.items[0] = variable_node(arena, copy, place->span);
        if (lanes->kind == EXPRESSION_LANE)
            lanes->operands.items[1] = rewrite_expression(&writer->names, operand(lanes, 1));
        APPEND(arena, *result, declaration_of(arena, copy, at_own_point(&writer->names, place)));
        APPEND(arena, *result, assignment_of(arena, lanes, value));
        value = operand(lanes, 0);
    }
    assign_by_lanes(writer, format(arena, "IN_SLAB(%s)", slab->label), value, result);
}

static void in_own_point(Rewriter *rewriter, const Statement *statement, Block *result) {
    Arena *arena = rewriter->arena;
    TileWriter *writer = rewriter->context;
    /* A declaration ends what its label meant before. */
    if (statement->variable) map_put(arena, &rewriter->variables, statement->variable->label, NULL);
    if (statement->kind == STATEMENT_ARRAY)
        map_put(arena, &rewriter->arrays, statement->array->label, NULL);
    Statement *copy = copy_statement(rewriter, statement);
    const Variable *kept =
        statement->kind == STATEMENT_ASSIGN ? kept_as(writer, statement->target) : NULL;
    const Slab *slab =
        statement->kind == STATEMENT_ASSIGN ? slab_for(writer, assigned_place(statement)) : NULL;
    if (slab) {
        store_in_slab(writer, slab, statement, copy->value, result);
    } else if (statement->kind == STATEMENT_FEED) {
        join_to_total(writer, statement->array, copy->value, result);
    } else if (kept) {
        assign_by_lanes(writer, kept->label, copy->value, result);
    } else {
        writer->in_target = statement->kind == STATEMENT_ASSIGN &&
                            assigned_place(statement)->kind != EXPRESSION_OWNED;
        copy->target = rewrite_expression(rewriter, statement->target);
        writer->in_target = false;
        APPEND(arena, *result, copy);
    }
}

const char *point_text(TileWriter *writer, Expression *node) {
    return print_text(writer->printer, rewrite_expression(&writer->names, node));
}

static void note_mention(Visitor *visitor, Expression *node) {
    Mention *mention = visitor->context;
    mention->is_found |=
        mention->stream ? node->stream == mention->stream
                        : node->variable && equal(node->variable->label, mention->variable->label);
}

bool is_mentioned(Block block, Mention mention) {
    visit_block(&(Visitor){.expression = note_mention, .context = &mention}, block);
    return mention.is_found;
}

void name_coordinate(const TileWriter *writer, const Variable *variable, const char *value,
                     const Block *users) {
    if (users && !is_mentioned(*users, (Mention){.variable = variable})) return;
    const char *type = variable->kind == VARIABLE_GRID
                           ? "index_t"
                           : value_type(writer->printer, variable->type, variable->range);
    line(writer->text, "const %s %s = %s;", type, variable->label, value);
}

void name_point(const TileWriter *writer, const Block *users) {
    if (writer->has_rows)
        name_coordinate(writer, row_variable(writer->tiling), "ROW_AT(ROW_PLACE)", users);
    name_coordinate(writer, column_variable(writer->tiling), "COLUMN_AT(COLUMN_PLACE)", users);
}

void print_at_points(TileWriter *writer, const char *head, Block block, const Variable *counter) {
    if (!block.count) return;
    line(writer->text, "%s {", head);
    name_point(writer, &block);
    if (counter) name_coordinate(writer, counter, "chunk + step", &block);
    print_block(writer->printer, writer->text, block);
    line(writer->text, "}");
}

const char *each_point(const TileWriter *writer) {
    return format(writer->printer->arena, "EACH_POINT (%s)%s", rows_of_item(writer),
                  writer->tiling->pass->owned ? " if (works)" : "");
}

static void keep_array(TileWriter *writer, const Array *original, Block *assignments) {
    Arena *arena = writer->printer->arena;
    Array *array = NEW(arena, Array), *flat = NEW(arena, Array);
    *array = *original;
    array->label = own_element(arena, original->label, writer->has_rows);
    map_put(arena, &writer->names.arrays, original->label, array);
    *flat = *array;
    flat->rank = 1;
    line(writer->text, "%s %s[%s][RUN][%lld];", print_type(writer->printer, array->element),
         original->label, rows_of_item(writer), (long long)element_count(array));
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

static void keep_variable(TileWriter *writer, const Statement *declaration, Block *assignments) {
    Arena *arena = writer->printer->arena;
    const Variable *original = declaration->variable;
    Variable *variable = NEW(arena, Variable);
    *variable = *original;
    variable->kind = VARIABLE_VAR;
    variable->label = own_element(arena, original->label, writer->has_rows);
    line(writer->text, "%s %s[%s][RUN] ON_LINES;",
         value_type(writer->printer, variable->type, variable->range), original->label,
         rows_of_item(writer));
    APPEND(arena, *assignments,
           assignment_of(arena, variable_node(arena, variable, variable->span),
                         rewrite_expression(&writer->names, declaration->value)));
    map_put(arena, &writer->names.variables, original->label, variable);
}

void print_before_loop(TileWriter *writer, Block block) {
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

void open_writer(TileWriter *writer, Printer *printer, Text *text, const Tiling *tiling) {
    *writer = (TileWriter){printer,
                           text,
                           tiling,
                           {printer->arena, at_own_point, in_own_point, .context = writer},
                           .has_rows = tiling->has_grid_rows};
}
