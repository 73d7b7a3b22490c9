/* Prints an op as sequential C: nested loops, with each reducer in its plainest form. It shares the
 * kernels' expressions, but none of their traversals or sinks. */
#include "emit/reference.h"

static const char *join_function(Printer *printer, const Array *array, Type type) {
    return array->function ? print_function(printer, array->function)
                           : join_helper(printer, array->combine, type);
}

static bool is_float_sum(const Array *array) {
    return array->combine == OP_ADD && is_float(array->element) && array->reducer != REDUCER_LIST;
}

static bool keeps_excess(const Array *array) {
    return (array->reducer == REDUCER_FOLD && is_float_sum(array)) || scans_down(array);
}

/* The views of one array share its label, so each has the number of its pass. */
static const char *excess_name(const Printer *printer, const Array *array) {
    Passes passes = printer->checks->op->passes;
    int pass = 0;
    if (!array->storage) return format(printer->arena, "%sexcess", array->label);
    while (passes.items[pass] != array->feeder) pass++;
    return format(printer->arena, "%sexcess%d", array->label, pass + 1);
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

static void print_fold_feed(Printer *printer, Text *text, const Statement *feed) {
    Arena *arena = printer->arena;
    const Array *array = feed->array;
    const char *label = array->label, *cell = "0";
    Strings tests = {0};
    for (int axis = 0; axis < array->rank; axis++) {
        line(text, "const i64 i%d = %s;", axis, print_text(printer, operand(feed->target, axis)));
        APPEND(arena, tests,
               format(arena, "i%d >= 0 && i%d < %s.shape[%d]", axis, axis, label, axis));
        cell =
            axis ? format(arena, axis > 1 ? "(%s) * %s.shape[%d] + i%d" : "%s * %s.shape[%d] + i%d",
                          cell, label, axis, axis)
                 : "i0";
    }
    if (tests.count) line(text, "if (%s) {", join(arena, tests, " && "));
    print_join(printer, text, array, format(arena, "%s[%s]", elements_of(printer, array), cell),
               format(arena, "%s[%s]", excess_name(printer, array), cell));
    if (tests.count) line(text, "}");
}

/* A scan down columns keeps a total and an excess for each, side by side. */
static void print_scan_feed(Printer *printer, Text *text, const Statement *feed) {
    Arena *arena = printer->arena;
    const Array *array = feed->array;
    const char *total = format(arena, "%stotal", array->label),
               *excess = format(arena, "%sexcess", array->label), *columns = "1";
    if (scans_down(array)) {
        for (int axis = array->scan_axis + 1; axis < array->rank; axis++)
            columns = format(arena, "%s * %s.shape[%d]", columns, array->label, axis);
        line(text, "%s *column = &%s[point %% (%s) * 2];", print_type(printer, array->element),
             excess_name(printer, array), columns);
        total = "column[0]";
        excess = "column[1]";
    }
    const char *store = format(arena, "%s[point] = %s;", elements_of(printer, array), total);
    const char *place = print_text(printer, operand(feed->target, array->scan_axis));
    line(text, "if (%s == 0) %s = %s = %s;", place, total, excess,
         print_text(printer, array->identity));
    if (array->exclusive) line(text, "%s", store);
    print_join(printer, text, array, total, excess);
    if (!array->exclusive) line(text, "%s", store);
}

static void print_lane_feed(Printer *printer, Text *text, const Array *array, int lane) {
    Arena *arena = printer->arena;
    const char *fed = lane_of(arena, "fed", array->fed, lane), *label = array->label;
    if (array->reducer == REDUCER_HISTOGRAM) {
        line(text, "%sbin = %s;", lane ? "" : "i64 ", reference_bin(printer, array->binning, fed));
        const char *count = format(arena, "%s[%sbin]", elements_of(printer, array),
                                   lane ? format(arena, "%d * %s.shape[1] + ", lane, label) : "");
        if (array->element.scalar == SCALAR_U64) line(text, "if (bin >= 0) %s++;", count);
        else line(text, "if (bin >= 0 && %s < UINT32_MAX) %s++;", count, count);
        return;
    }
    const char *best = lane_of(arena, format(arena, "%stotal", label), array->fed, lane),
               *place = format(arena, "((i64 *)%s.data)[%d]", label, lane);
    line(text, "if (%s %c %s || (%s == %s && %s < 0)) {\n%s = %s;\n%s = point;\n}", fed,
         array->combine == OP_MIN ? '<' : '>', best, fed, best, place, best, fed, place);
}

void print_reference_feed(Printer *printer, Text *text, const Statement *feed) {
    const Array *array = feed->array;
    const char *label = array->label;
    line(text, "{ /* %s <- ... */", array->name);
    text->depth++;
    const char *type = print_type(printer, array->fed);
    line(text, "const %s fed = %s;", type, print_text(printer, feed->value));
    if (array->reducer == REDUCER_FOLD) print_fold_feed(printer, text, feed);
    else if (array->reducer == REDUCER_SCAN) print_scan_feed(printer, text, feed);
    else if (array->reducer == REDUCER_LIST)
        line(text, "if (%stotal < %s.count) %s[%stotal++] = fed;", label, label,
             elements_of(printer, array), label);
    else
        for (int lane = 0; lane < array->fed.lanes; lane++)
            print_lane_feed(printer, text, array, lane);
    line(text, "}");
}

static void print_reducer_start(Printer *printer, Text *text, const Array *array) {
    const char *label = array->label, *fed = print_type(printer, array->fed), *start = "0";
    bool repeats = printer->checks->op->controls.count;
    if (repeats && keeps_excess(array))
        line(text, "for (i64 k = 0; k < %s.count * %d; k++) ((u8 *)%s)[k] = 0;", label,
             (1 + scans_down(array)) * type_size(array->element), excess_name(printer, array));
    if (array->reducer == REDUCER_LIST && array->role == ROLE_TEMP && (repeats || array->storage))
        line(text, "for (i64 k = 0; k < %s.count * %d; k++) %s.data[k] = 0;", label,
             type_size(array->element), label);
    if (array->reducer == REDUCER_LIST) line(text, "i64 %stotal = 0;", label);
    if (array->reducer == REDUCER_SCAN && !scans_down(array))
        line(text, "%s %stotal = %s, %sexcess = %stotal;", fed, label,
             print_initializer(printer, array->identity), label, label);
    if (array->reducer == REDUCER_POSITION)
        line(text, "%s %stotal = %s;", fed, label, print_initializer(printer, array->identity));
    /* A NaN that it holds is ignored, even where nothing else is fed. */
    if (array->role == ROLE_INOUT && is_float(array->element) && !array->function &&
        (array->combine == OP_MIN || array->combine == OP_MAX)) {
        const char *elements = elements_of(printer, array),
                   *joining = join_function(printer, array, array->element);
        line(text, "for (i64 k = 0; k < %s.count; k++) %s[k] = %s(%s[k], %s);", label, elements,
             joining, elements, print_text(printer, array->identity));
    }
    if (array->reducer == REDUCER_LIST || array->reducer == REDUCER_SCAN ||
        array->role == ROLE_INOUT)
        return;
    if (array->reducer == REDUCER_POSITION) start = lanes_literal(printer, array->element, "-1");
    if (array->reducer == REDUCER_FOLD) start = print_text(printer, array->identity);
    line(text, "for (i64 k = 0; k < %s.count; k++) %s[k] = %s;", label, elements_of(printer, array),
         start);
}

static void print_pass(Printer *printer, Text *text, const Pass *pass,
                       const Formula *const *bounds) {
    const char *coordinates[MAX_RANK] = {0};
    blank_line(text);
    bool has_views = false; /* other passes then declare the same names */
    for (int i = 0; i < pass->reducers.count; i++)
        has_views |= pass->reducers.items[i]->storage != NULL;
    if (has_views) line(text, "{");
    for (int i = 0; i < pass->reducers.count; i++)
        print_reducer_start(printer, text, pass->reducers.items[i]);
    line(text, "point = 0;");
    /* An empty inner axis must not leave the outer ones to spin. */
    const char *some = "";
    for (int axis = 1; axis < pass->rank; axis++)
        some = format(printer->arena, "%s && %s > 0", some,
                      launch_value(printer, bounds[axis]->text, "integer"));
    for (int axis = 0; axis < pass->rank; axis++) {
        const char *name = coordinates[axis] = pass->grid[axis]->label;
        line(text, "for (i64 %s = 0; %s < %s%s; %s++%s) {", name, name,
             launch_value(printer, bounds[axis]->text, "integer"), axis ? "" : some, name,
             axis + 1 == pass->rank ? ", point++" : "");
    }
    if (!pass->rank) line(text, "{");
    for (int i = 0; i < pass->streams.count; i++) {
        const Stream *stream = pass->streams.items[i];
        const char *value = stream->loaded
                                ? fetch_code(printer, stream->array,
                                             stream_indices(printer, stream, coordinates), false)
                            : stream->array->element.lanes > 1 ? "{{0}}"
                                                               : "0";
        line(text, "%s %shere = %s;", print_type(printer, stream->array->element), stream->label,
             value);
    }
    print_block(printer, text, pass->body);
    for (int i = 0; i < pass->streams.count; i++) {
        const Stream *stream = pass->streams.items[i];
        if (stream->stored)
            line(text, "%s;",
                 put_code(printer, stream->array, stream_indices(printer, stream, coordinates),
                          format(printer->arena, "%shere", stream->label)));
    }
    for (int axis = 0; axis < pass->rank || axis == 0; axis++) line(text, "}");
    if (has_views) line(text, "}");
}

/* Those that change with this counter, and with no inner one. */
static void print_derived(Printer *printer, Text *text, const Op *op, const Variable *counter) {
    for (int i = 0; i < op->derived.count; i++) {
        const Variable *variable = op->derived.items[i];
        if (is_launch_integer(variable) && variable->counter == counter && variable != counter)
            line(text, "const %s %s = %s;", print_type(printer, variable->type), variable->label,
                 launch_value(printer, variable->name, "integer"));
    }
}

static void print_loop(Printer *printer, Text *text, const Op *op, const Variable *counter) {
    Arena *arena = printer->arena;
    const char *label = counter->label;
    blank_line(text);
    line(text, "for (i64 %s = %s; !status && %s < %s; %s++) {", label,
         launch_value(printer, format(arena, "$%sfirst", label), "integer"), label,
         launch_value(printer, format(arena, "$%send", label), "integer"), label);
    line(text, "status = turns->start(turns, %d, %s);\nif (status) break;",
         *(const int *)map_get(&printer->checks->counters, counter->name), label);
    print_derived(printer, text, op, counter);
}

static void print_control(Printer *printer, Text *text, const Op *op, const Control *control) {
    const PassLoop *loop = control->loop;
    if (control->kind == CONTROL_LOOP) print_loop(printer, text, op, loop->counter);
    if (control->kind == CONTROL_REPEAT) line(text, loop->outer ? "}\nif (status) break;" : "}");
    if (control->kind == CONTROL_BREAK)
        line(text, "if (*(i64 *)%s.data < 0) break;", loop->tests->label);
    if (control->kind != CONTROL_SWAP) return;
    const char *left = control->arrays[0]->label, *right = control->arrays[1]->label;
    line(text, "for (i64 k = 0; k < %s.count * %d; k++) {", left,
         type_size(control->arrays[0]->element));
    line(text, "const u8 kept = %s.data[k];\n%s.data[k] = %s.data[k];\n%s.data[k] = kept;\n}", left,
         left, right, right);
}

static void print_names(Printer *printer, Text *text, const Op *op) {
    for (int i = 0; i < op->sizes.count; i++)
        line(text, "const i64 %s = %s;", op->sizes.items[i]->label,
             launch_value(printer, op->sizes.items[i]->name, "integer"));
    print_derived(printer, text, op, NULL);
    int position = 0, temps = 0;
    for (; position < op->parameters.count; position++) {
        Parameter parameter = op->parameters.items[position];
        const char *type = parameter.scalar ? print_type(printer, parameter.scalar->type) : NULL;
        if (type)
            line(text, "const %s %s = *(const %s *)arguments[%d];", type, parameter.scalar->label,
                 type, position);
        else
            line(text, "const View %s = kspec_dense_view(&views[%d]);", parameter.array->label,
                 position);
    }
    for (int i = 0; i < op->arrays.count; i++)
        if (op->arrays.items[i]->role == ROLE_TEMP)
            line(text, "const View %s = kspec_dense_view(&views[%d]);", op->arrays.items[i]->label,
                 position + temps++);
}

static void allocate_excesses(Printer *printer, Text *text, const Pass *pass, Strings *names) {
    for (int i = 0; i < pass->reducers.count; i++) {
        const Array *array = pass->reducers.items[i];
        if (!keeps_excess(array)) continue;
        APPEND(printer->arena, *names, excess_name(printer, array));
        line(text, "%s *%s = calloc(%s.count + 1, %d);", print_type(printer, array->element),
             excess_name(printer, array), array->label,
             (1 + scans_down(array)) * type_size(array->element));
    }
}

void print_reference(Printer *printer, Text *text, const Checks *checks) {
    Arena *arena = printer->arena;
    const Op *op = checks->op;
    printer->checks = checks;
    line(text,
         "static kspec_status kspec_reference_%s(const void *const *arguments, const kspec_array "
         "*views, const kspec_number *numbers, kspec_turns *turns) {",
         op->name);
    print_names(printer, text, op);
    line(text, "i64 point; /* in row-major order */");
    Strings allocated = {0};
    for (int i = 0; i < op->passes.count; i++)
        allocate_excesses(printer, text, op->passes.items[i], &allocated);
    if (allocated.count)
        line(text, "kspec_status status = %s ? KSPEC_OK : KSPEC_OUT_OF_MEMORY;\nif (!status) {",
             join(arena, allocated, " && "));
    else line(text, "kspec_status status = KSPEC_OK;");
    for (int i = 0, next = 0; i <= op->controls.count; i++) {
        const Control *control = i < op->controls.count ? &op->controls.items[i] : NULL;
        for (; next < (control ? control->place : op->passes.count); next++)
            print_pass(printer, text, op->passes.items[next], checks->bounds[next]);
        if (control) print_control(printer, text, op, control);
    }
    if (allocated.count) line(text, "}");
    for (int i = 0; i < allocated.count; i++) line(text, "free(%s);", allocated.items[i]);
    line(text, "return status;\n}");
}
