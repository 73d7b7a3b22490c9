/* Prints the functions that run a pass's body at a point. */
#include "emit/printer.h"

static Strings own_indices(Printer *printer, const Pass *pass, const Stream *stream) {
    const char *coordinates[MAX_RANK] = {0};
    for (int axis = 0; axis < pass->rank; axis++) {
        const char *name = point_axis(pass, axis);
        coordinates[axis] =
            format(printer->arena, axis < pass->rank - 2 ? "at.corner.%s" : "at.corner.%s + at.%s",
                   name, name);
    }
    return stream_indices(printer, stream, coordinates);
}

/* A call that reads the stream from its window, or from the window's twins. */
static const char *from_window(Printer *printer, const Window *window, const char *suffix) {
    return format(printer->arena, "%s%s(IN_CONTEXT, block, at%.*s)", window->label, suffix,
                  3 * window->array->rank, ", 0, 0, 0, 0");
}

void print_stream_load(Printer *printer, Text *text, const PassPlan *plan, const Stream *stream,
                       bool in_block) {
    Type element = stream->array->element;
    const char *value = stream->loaded      ? fetch_code(printer, stream->array,
                                                         own_indices(printer, plan->pass, stream), false)
                        : element.lanes > 1 ? "{{0}}"
                                            : "0";
    if (in_block && stream->array != plan->temp && plan->sources[stream->index])
        value = from_window(printer, plan->sources[stream->index], "");
    else if (in_block && stream->loaded && plan->wide[stream->index])
        value = format(printer->arena, "at.reach == LOADED ? %s(block->%sin[at.row], %s) : %s",
                       unpack_helper(printer, element), stream->label,
                       scaled(printer->arena, element.lanes, "at.column"), value);
    line(text, "%s%s %shere = %s;", stream->stored ? "" : "const ", print_type(printer, element),
         stream->label, value);
}

static void print_stream_store(Printer *printer, Text *text, const PassPlan *plan,
                               const Stream *stream) {
    const char *value = format(printer->arena, "%shere", stream->label);
    bool wide = plan->wide[stream->index];
    if (wide)
        line(text, "if (at.reach == LOADED) %s(block->%sout[at.row], at.column, %s);",
             pack_helper(printer, stream->array->element), stream->label, value);
    line(text, "%s%s%s;", wide ? "else " : "", plan->has_extra_sweeps ? "if (SWEEP == 0) " : "",
         put_code(printer, stream->array, own_indices(printer, plan->pass, stream), value));
}

void open_phase(Printer *printer, Text *text, const PassPlan *plan, const Phase *phase) {
    if (is_chain(plan)) line(text, "if (walk->phase == %d) {", (int)(phase - plan->phases));
    for (int axis = 0; axis < phase->pass->rank && plan->uses_grid; axis++)
        line(text, "const index_t %s = AT_%s(at);", phase->pass->grid[axis]->label,
             upper_case(printer->arena, point_axis(plan->pass, axis)));
}

static void print_phase(Printer *printer, Text *text, const PassPlan *plan, const Phase *phase) {
    const Pass *pass = phase->pass;
    open_phase(printer, text, plan, phase);
    for (int i = 0; i < pass->streams.count; i++)
        print_stream_load(printer, text, plan, pass->streams.items[i], true);
    print_feeding_block(printer, text, plan, (int)(phase - plan->phases));
    for (int i = 0; i < pass->streams.count; i++) {
        const Stream *stream = pass->streams.items[i];
        if (stream->array == plan->temp) line(text, "return %shere;", stream->label);
        else if (stream->stored) print_stream_store(printer, text, plan, stream);
    }
    if (is_chain(plan)) line(text, "}");
}

static void print_twin_visit(Printer *printer, Text *text, const PassPlan *plan) {
    const Pass *pass = plan->pass;
    need_skeleton(printer, "common/words");
    need_skeleton(printer, "common/twins");
    line(text, "\n#if TWINS");
    for (int i = 0; i < plan->windows.count; i++)
        if (has_twins(plan->windows.items[i]))
            print_twin_read(printer, text, pass, plan->windows.items[i]);
    line(text, "/* The body again, at two points. */\n"
               "INLINE void visit_twins(CONTEXT, Block *block, Place at) {");
    open_phase(printer, text, plan, plan->phases);
    for (int i = 0; i < pass->streams.count; i++) {
        const Stream *stream = pass->streams.items[i];
        Type element = stream->array->element;
        const char *place = format(printer->arena, "block->%sin[at.row], %s", stream->label,
                                   scaled(printer->arena, element.lanes, "at.column"));
        if (!stream->array->rank) print_stream_load(printer, text, plan, stream, false);
        else
            line(text, "%s %shere = %s;", print_type(printer, with_scalar(element, SCALAR_U32)),
                 stream->label,
                 plan->sources[i] ? from_window(printer, plan->sources[i], "_twins")
                 : stream->loaded ? twins_code(printer, element, place, 1)
                                  : lanes_literal(printer, with_scalar(element, SCALAR_U32), "0"));
    }
    print_block(printer, text, plan->twin_body);
    for (int i = 0; i < pass->streams.count; i++) {
        const Stream *stream = pass->streams.items[i];
        int lanes = stream->array->element.lanes;
        if (stream->stored && lanes == 1)
            line(text, "store_twins(block->%sout[at.row], at.column, RUN / 8, %shere);",
                 stream->label, stream->label);
        for (int lane = 0; stream->stored && lanes > 1 && lane < lanes; lane++)
            line(text,
                 "store_twins(block->%sout[at.row], %d * at.column + %d, %d * RUN / 8, "
                 "%shere.lane[%d]);",
                 stream->label, lanes, lane, lanes, stream->label, lane);
    }
    line(text, "}\n#endif");
}

void print_visits(Printer *printer, Text *text, const PassPlan *plan) {
    blank_line(text);
    if (plan->temp) {
        line(text,
             "/* The first pass's body, which gives one element of %s. */\n"
             "INLINE TempElement make_element(CONTEXT, Block *block, Place at) {",
             plan->temp->name);
        print_phase(printer, text, plan, plan->phases);
        line(text, "}\n");
    }
    line(text, "/* The pass's body, at one point. */\n"
               "INLINE void visit(CONTEXT, Block *block, Place at) {");
    for (int i = plan->temp != NULL; i < plan->phase_count; i++)
        print_phase(printer, text, plan, &plan->phases[i]);
    line(text, "}");
    if (plan->twin_body.count) print_twin_visit(printer, text, plan);
}
