/* Prints an op as sequential C: nested loops, with each reducer in its plainest form. It shares the
 * kernels' expressions, but none of their traversals or sinks. */
#include "emit/reference.h"

#include "emit/reference_reducers.h"

/* Its last axis is the loop that ends its body. */
static void print_ragged_body(Printer *printer, Text *text, const Pass *pass) {
    const Statement *loop = ragged_loop(pass);
    const char *name = loop->variable->label;
    print_block(printer, text, (Block){pass->body.items, pass->body.count - 1});
    line(text, "for (i64 %s = 0, %send = %s; %s < %send; %s++, point++) {", name, name,
         print_text(printer, loop->limit), name, name, name);
    print_block(printer, text, loop->body);
    line(text, "}");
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
    int rank = pass->rank - pass->is_ragged;
    for (int axis = 1; axis < rank; axis++)
        some = format(printer->arena, "%s && %s > 0", some,
                      launch_value(printer, bounds[axis]->text, "integer"));
    for (int axis = 0; axis < rank; axis++) {
        const char *name = coordinates[axis] = pass->grid[axis]->label;
        line(text, "for (i64 %s = 0; %s < %s%s; %s++%s) {", name, name,
             launch_value(printer, bounds[axis]->text, "integer"), axis ? "" : some, name,
             axis + 1 == pass->rank ? ", point++" : "");
        if (pass->is_ragged) line(text, "const i64 %spoint = point;", name);
    }
    if (!rank) line(text, "{");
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
    if (pass->is_ragged) print_ragged_body(printer, text, pass);
    else print_block(printer, text, pass->body);
    for (int i = 0; i < pass->streams.count; i++) {
        const Stream *stream = pass->streams.items[i];
        if (stream->stored)
            line(text, "%s;",
                 put_code(printer, stream->array, stream_indices(printer, stream, coordinates),
                          format(printer->arena, "%shere", stream->label)));
    }
    for (int axis = 0; axis < rank || axis == 0; axis++) line(text, "}");
    for (int i = 0; i < pass->reducers.count; i++)
        print_reducer_end(printer, text, pass->reducers.items[i]);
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
    for (int i = 0; i < op->passes.count; i++) {
        Arrays reducers = op->passes.items[i]->reducers;
        for (int k = 0; k < reducers.count; k++) {
            const char *notes = allocate_notes(printer, text, reducers.items[k]);
            if (notes) APPEND(arena, allocated, notes);
        }
    }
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
