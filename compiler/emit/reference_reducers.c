#include "emit/reference_reducers.h"

static const char *join_function(Printer *printer, const Array *array, Type type) {
    return array->function ? print_function(printer, array->function)
                           : join_helper(printer, array->combine, type);
}

static bool is_float_sum(const Array *array) {
    return array->combine == OP_ADD && is_float(array->element);
}

static int pass_number(const Printer *printer, const Array *array) {
    int number = 0;
    while (printer->checks->op->passes.items[number] != array->feeder) number++;
    return number;
}

/* The views of one array share its label, so each has the number of its pass. */
static const char *notes_of(const Printer *printer, const Array *array) {
    return array->storage
               ? format(printer->arena, "%snotes%d", array->label, pass_number(printer, array) + 1)
               : format(printer->arena, "%snotes", array->label);
}

static void note_feed(Visitor *visitor, Statement *statement) {
    Statement *found = visitor->context;
    if (statement->kind == STATEMENT_FEED && statement->array == found->array) *found = *statement;
}

/* All feeds of a reducer agree on its type. NULL if they have none. */
static const Expression *key_of(const Array *array) {
    Statement feed = {.array = (Array *)array};
    visit_block(&(Visitor){.statement = note_feed, .context = &feed}, array->feeder->body);
    return array->reducer == REDUCER_SORTED ? sort_key(&feed) : feed.key;
}

/* Defines the type, and the function `<type>_order` by which qsort orders its values. */
static const char *record_type(Printer *printer, const Array *array) {
    Arena *arena = printer->arena;
    const char *item = print_type(printer, array->fed),
               *key = print_type(printer, key_of(array)->type);
    bool is_new = false;
    const char *name = helper_name(printer, &is_new, "%s_%s_by_%s",
                                   array->reversed ? "falling" : "rising", item, key);
    if (!is_new) return name;
    add_definition(
        printer, false,
        format(arena, "typedef struct { i64 row, point; %s key; %s item; } %s;", key, item, name));
    define_helper(
        printer, false, "int", format(arena, "%s_order", name),
        "const void *left, const void *right",
        format(arena,
               "const %s *a = left, *b = right;\n"
               "if (a->row != b->row) return a->row < b->row ? -1 : 1;\n%s"
               "if (a->key < b->key || a->key > b->key) return a->key %c b->key ? -1 : 1;\n"
               "return (a->point > b->point) - (a->point < b->point);",
               name,
               is_float(key_of(array)->type)
                   ? "if (!isnan(a->key) != !isnan(b->key)) return isnan(a->key) ? 1 : -1;\n"
                   : "",
               array->reversed ? '>' : '<'));
    return name;
}

/* A float sum's excesses, a position's extremes, a scan's keys, or a sorted list's records. */
const char *allocate_notes(Printer *printer, Text *text, const Array *array) {
    const char *name = notes_of(printer, array);
    if (array->reducer == REDUCER_SORTED) {
        line(text, "%s *%s = malloc(sizeof *%s);", record_type(printer, array), name, name);
        return name;
    }
    const Expression *key = key_of(array);
    if (!key && array->reducer != REDUCER_POSITION &&
        !(array->reducer == REDUCER_FOLD && is_float_sum(array)))
        return NULL;
    line(text, "%s *%s = calloc(%s.count + 1, sizeof *%s);",
         print_type(printer, key ? key->type : array->fed), name, array->label, name);
    return name;
}

static const char *lane_of(Arena *arena, const char *value, Type type, int lane) {
    return type.lanes > 1 ? format(arena, "%s.lane[%d]", value, lane) : value;
}

/* Joins `fed` into `total`. A float sum's excess is exact, so a scan that is fed 0 stays put. */
static void print_join(Printer *printer, Text *text, const Array *array, const char *total,
                       const char *excess) {
    Arena *arena = printer->arena;
    Type type = array->element;
    if (!is_float_sum(array)) {
        line(text, "%s = %s(%s, fed);", total, join_function(printer, array, type), total);
        return;
    }
    bool is_new = false;
    const char *real = scalar_name(type.scalar),
               *name = helper_name(printer, &is_new, "kahan_%s", real);
    if (is_new)
        define_helper(
            printer, false, "void", name,
            expand_form(printer, "$T *sum, $T *excess, $T value", type.scalar, real),
            expand_form(printer,
                        "const $T term = value - *excess, next = *sum + term, part = next - *sum;\n"
                        "const $T error = (next - part - *sum) + (part - term);\n"
                        "*excess = isfinite(error) ? error : 0;\n*sum = next;",
                        type.scalar, real));
    for (int lane = 0; lane < type.lanes; lane++)
        line(text, "%s(&%s, &%s, %s);", name, lane_of(arena, total, type, lane),
             lane_of(arena, excess, type, lane), lane_of(arena, "fed", type, lane));
}

static const char *elements_of(Printer *printer, const Array *array) {
    return format(printer->arena, "((%s *)%s.data)", print_type(printer, array->element),
                  array->label);
}

/* Declares the indices, and opens a block for those in range. Returns their row-major place. */
static const char *open_cell(Printer *printer, Text *text, const Statement *feed) {
    Arena *arena = printer->arena;
    const char *label = feed->array->label, *cell = "0";
    Strings tests = {0};
    for (int axis = 0; axis < feed->target->operands.count; axis++) {
        line(text, "const i64 i%d = %s;", axis, print_text(printer, operand(feed->target, axis)));
        APPEND(arena, tests,
               format(arena, "i%d >= 0 && i%d < %s.shape[%d]", axis, axis, label, axis));
        cell =
            axis ? format(arena, axis > 1 ? "(%s) * %s.shape[%d] + i%d" : "%s * %s.shape[%d] + i%d",
                          cell, label, axis, axis)
                 : "i0";
    }
    if (tests.count) line(text, "if (%s) {", join(arena, tests, " && "));
    return cell;
}

/* The point's place among those that feed the same cell. */
static const char *place_text(Printer *printer, const Statement *feed) {
    Arena *arena = printer->arena;
    const Pass *pass = feed->array->feeder;
    const Formula *const *bounds = printer->checks->bounds[pass_number(printer, feed->array)];
    const char *place = "0";
    unsigned kept = 0;
    if (!feed->array->rank) return "point";
    if (pass->is_ragged)
        return format(arena, "point - %spoint", pass->grid[feed->array->rank - 1]->label);
    for (int axis = 0; axis < feed->array->rank; axis++)
        kept |= 1U << grid_axis_of(operand(feed->target, axis));
    for (int axis = 0; axis < pass->rank; axis++)
        if (!(kept >> axis & 1))
            place = equal(place, "0") ? pass->grid[axis]->label
                                      : format(arena, "(%s) * %s + %s", place,
                                               launch_value(printer, bounds[axis]->text, "integer"),
                                               pass->grid[axis]->label);
    return place;
}

static void print_position_feed(Printer *printer, Text *text, const Statement *feed,
                                const char *cell) {
    Arena *arena = printer->arena;
    const Array *array = feed->array;
    const char *element = format(arena, "%s[%s]", elements_of(printer, array), cell);
    for (int lane = 0; lane < array->fed.lanes; lane++) {
        const char *fed = lane_of(arena, "fed", array->fed, lane),
                   *place = lane_of(arena, element, array->fed, lane),
                   *best = lane_of(arena, format(arena, "%s[%s]", notes_of(printer, array), cell),
                                   array->fed, lane);
        line(text, "if (%s %c %s || (%s == %s && %s < 0)) {\n%s = %s;\n%s = %s;\n}", fed,
             array->combine == OP_MIN ? '<' : '>', best, fed, best, place, best, fed, place,
             place_text(printer, feed));
    }
}

static void print_sorted_feed(Printer *printer, Text *text, const Statement *feed,
                              const char *row) {
    const char *type = record_type(printer, feed->array), *notes = notes_of(printer, feed->array),
               *label = feed->array->label;
    line(text, "const %s record = {%s, point, %s, fed};", type, row,
         feed->key ? print_text(printer, feed->key) : "fed");
    line(text,
         "%s *grown = %stotal & (%stotal - 1) ? %s : realloc(%s, (2 * %stotal + 1) * sizeof "
         "record);",
         type, label, label, notes, notes, label);
    line(text, "if (grown) (%s = grown)[%stotal++] = record;\nelse status = KSPEC_OUT_OF_MEMORY;",
         notes, label);
}

static void print_cell_feed(Printer *printer, Text *text, const Statement *feed) {
    Arena *arena = printer->arena;
    const Array *array = feed->array;
    const char *cell = open_cell(printer, text, feed),
               *element = format(arena, "%s[%s]", elements_of(printer, array), cell);
    if (array->reducer == REDUCER_FOLD)
        print_join(printer, text, array, element,
                   format(arena, "%s[%s]", notes_of(printer, array), cell));
    else if (array->reducer == REDUCER_POSITION) print_position_feed(printer, text, feed, cell);
    else if (array->reducer == REDUCER_SORTED) print_sorted_feed(printer, text, feed, cell);
    else line(text, "%s = fed;", element);
    if (feed->target->operands.count) line(text, "}");
}

static void print_histogram_feed(Printer *printer, Text *text, const Array *array) {
    Arena *arena = printer->arena;
    for (int lane = 0; lane < array->fed.lanes; lane++) {
        line(text, "%sbin = %s;", lane ? "" : "i64 ",
             reference_bin(printer, array->binning, lane_of(arena, "fed", array->fed, lane)));
        const char *count =
            format(arena, "%s[%sbin]", elements_of(printer, array),
                   lane ? format(arena, "%d * %s.shape[1] + ", lane, array->label) : "");
        if (array->element.scalar == SCALAR_U64) line(text, "if (bin >= 0) %s++;", count);
        else line(text, "if (bin >= 0 && %s < UINT32_MAX) %s++;", count, count);
    }
}

void print_reference_feed(Printer *printer, Text *text, const Statement *feed) {
    const Array *array = feed->array;
    const char *label = array->label;
    line(text, "{ /* %s <- ... */", array->name);
    text->depth++;
    const char *type = print_type(printer, array->fed);
    line(text, "const %s fed = %s;", type, print_text(printer, feed->value));
    if (array->reducer == REDUCER_SCAN) {
        if (feed->key)
            line(text, "%s[point] = %s;", notes_of(printer, array), print_text(printer, feed->key));
        line(text, "%s[point] = fed;", elements_of(printer, array));
    } else if (array->reducer == REDUCER_LIST) {
        line(text, "if (%stotal < %s.count) %s[%stotal++] = fed;", label, label,
             elements_of(printer, array), label);
    } else if (array->reducer == REDUCER_HISTOGRAM) {
        print_histogram_feed(printer, text, array);
    } else {
        print_cell_feed(printer, text, feed);
    }
    line(text, "}");
}

static void print_fill(Text *text, const Array *array, const char *elements, const char *value) {
    line(text, "for (i64 k = 0; k < %s.count; k++) %s[k] = %s;", array->label, elements, value);
}

void print_reducer_start(Printer *printer, Text *text, const Array *array) {
    const char *elements = elements_of(printer, array), *notes = notes_of(printer, array),
               *zero = lanes_literal(printer, array->element, "0");
    if (array->reducer == REDUCER_FOLD && is_float_sum(array) &&
        printer->checks->op->controls.count)
        print_fill(text, array, notes, zero);
    if (is_list(array)) line(text, "i64 %stotal = 0;", array->label);
    if (array->reducer == REDUCER_POSITION) {
        print_fill(text, array, notes, print_text(printer, array->identity));
        print_fill(text, array, elements, lanes_literal(printer, array->element, "-1"));
    } else if (array->role == ROLE_INOUT) {
        /* A NaN that it holds is ignored, even where nothing else is fed. */
        if (!is_float(array->element) || (array->combine != OP_MIN && array->combine != OP_MAX))
            return;
        const char *joining = join_function(printer, array, array->element);
        print_fill(text, array, elements,
                   format(printer->arena, "%s(%s[k], %s)", joining, elements,
                          print_text(printer, array->identity)));
    } else if (array->reducer != REDUCER_SCAN && (!is_list(array) || array->role == ROLE_TEMP)) {
        print_fill(text, array, elements,
                   array->reducer == REDUCER_FOLD ? print_text(printer, array->identity) : zero);
    }
}

/* The result holds what was fed, and is scanned in place, a line at a time. */
static void print_scan(Printer *printer, Text *text, const Array *array) {
    const char *label = array->label, *type = print_type(printer, array->element),
               *elements = elements_of(printer, array), *notes = notes_of(printer, array),
               *inner = "1";
    for (int axis = array->scan_axis + 1; axis < array->rank; axis++)
        inner = format(printer->arena, "%s * %s.shape[%d]", inner, label, axis);
    line(
        text,
        "for (i64 line = 0, inner = %s, length = %s.shape[%d]; line * length < %s.count; line++) {",
        inner, label, array->scan_axis, label);
    line(text, "const %s identity = %s;", type, print_initializer(printer, array->identity));
    line(text, "%s total = identity, excess = identity;", type);
    line(text, "for (i64 step = 0, before = 0; step < length; step++) {");
    line(text, "const i64 k = (line / inner * length + %s) * inner + line %% inner;",
         array->reversed ? "length - 1 - step" : "step");
    line(text, "const %s fed = %s[k];", type, elements);
    if (key_of(array))
        line(text, "if (step && %s[k] != %s[before]) total = excess = identity;\nbefore = k;",
             notes, notes);
    if (array->exclusive) line(text, "%s[k] = total;", elements);
    print_join(printer, text, array, "total", "excess");
    if (!array->exclusive) line(text, "%s[k] = total;", elements);
    line(text, "}\n}");
}

static void print_sort(Printer *printer, Text *text, const Array *array) {
    const char *label = array->label, *notes = notes_of(printer, array);
    line(text, "qsort(%s, %stotal, sizeof *%s, %s_order);", notes, label, notes,
         record_type(printer, array));
    line(text, "for (i64 k = 0, rank = 0, room = %s.shape[%d]; k < %stotal; k++, rank++) {", label,
         array->rank - 1, label);
    line(text, "if (k && %s[k].row != %s[k - 1].row) rank = 0;", notes, notes);
    line(text, "if (rank < room) %s[%s[k].row * room + rank] = %s[k].item;\n}",
         elements_of(printer, array), notes, notes);
}

void print_reducer_end(Printer *printer, Text *text, const Array *array) {
    if (array->reducer == REDUCER_SCAN) print_scan(printer, text, array);
    if (array->reducer == REDUCER_SORTED) print_sort(printer, text, array);
}
