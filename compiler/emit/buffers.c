#include "emit/buffers.h"

#include "emit/context.h"
#include "emit/strips.h"
#include "emit/tabulated.h"
#include "emit/windows.h"

const char *window_call(const Printer *printer, const Buffer *window, bool pair,
                        const char *offsets) {
    return format(printer->arena, "%s%s(%s, block, at%s)", window->label, pair ? "_pair" : "",
                  context_arguments(printer), offsets);
}

/* The stage for a column gives its position along x, and that for a row the one along y. */
static const char *resampler_code(Printer *printer, const Buffer *buffer, const char *position) {
    const char *label = buffer->label;
    if (!position) return format(printer->arena, "%sblend(&state->%s, at.column)", label, label);
    bool by_column = printer->stage->level == LEVEL_COLUMN;
    return format(printer->arena, "%senter_%s(&state->%s, %s, %s, %s)", label,
                  by_column ? "column" : "row", label, handle_of(printer, buffer->array).arguments,
                  by_column ? "at.column" : "count", position);
}

Code print_buffer(Printer *printer, const Expression *node, const Code *offsets,
                  const char *value) {
    Arena *arena = printer->arena;
    if (printer->kernel->pipeline) return print_ring_read(printer, node, offsets);
    const Buffer *buffer = printer->kernel->buffers.items[node->buffer];
    if (buffer->kind == BUFFER_RESAMPLED) return primary(resampler_code(printer, buffer, value));
    if (buffer->kind == BUFFER_LOOKUP) return lookup_code(printer, buffer, offsets[0]);
    if (has_footprint(buffer) || buffer->kind == BUFFER_SEGMENT) {
        const char *list = "";
        for (int axis = 0; axis < node->operands.count; axis++)
            list = format(arena, "%s, %s", list, offsets[axis].text);
        return primary(
            window_call(printer, buffer, !same_type(node->type, buffer->array->element), list));
    }
    const char *place = format(arena, "state->%s%s", buffer->label,
                               buffer->kind == BUFFER_COLUMNS ? "[at.column]" : "");
    return (Code){value ? format(arena, "%s = %s", place, value) : place, PRECEDENCE_PRIMARY,
                  is_narrow(printer, node->type, node->range)};
}

void print_lasting_buffers(Printer *printer, Text *text, Strings *members) {
    Arena *arena = printer->arena;
    for (int i = 0; i < printer->kernel->buffers.count; i++) {
        const Buffer *buffer = printer->kernel->buffers.items[i];
        const Expression *value = buffer->value;
        if (buffer->kind == BUFFER_RESAMPLED) {
            Text settings = {.arena = arena};
            line(&settings, "%s", resampler_settings(printer, value));
            print_instance(text, buffer->label, &settings, "common/resampler");
            APPEND(arena, *members, format(arena, "%sLines %s;", buffer->label, buffer->label));
        } else if (buffer->kind == BUFFER_LOOKUP) {
            APPEND(arena, *members, lookup_member(printer, buffer));
        } else if (value) {
            APPEND(arena, *members,
                   format(arena, "%s %s%s;", value_type(printer, value->type, value->range),
                          buffer->label, buffer->kind == BUFFER_COLUMNS ? "[RUN]" : ""));
        }
    }
}
