#include "model/tree.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *spec_allocate(Spec *spec, size_t bytes) {
    enum { HEADER = 2 }; /* keeps the alignment of an Exact */
    void **block = calloc(1, HEADER * sizeof *block + bytes);
    if (!block) abort();
    *block = spec->memory;
    spec->memory = block;
    return block + HEADER;
}

const char *spec_text(Spec *spec, const char *format, ...) {
    va_list values;
    va_start(values, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, values) + 1;
    va_end(values);
    char *text = spec_allocate(spec, size);
    va_start(values, format);
    vsnprintf(text, size, format, values);
    va_end(values);
    return text;
}

void spec_free(Spec *spec) {
    for (void **next = NULL; spec->memory; spec->memory = next) {
        next = *spec->memory;
        free(spec->memory);
    }
}

Node *new_node(Spec *spec, Kind kind, Type type, Node *first, Node *second, Node *third) {
    Node *node = spec_allocate(spec, sizeof *node);
    *node = (Node){.kind = kind, .type = type, .parts = {first, second, third}};
    return node;
}

int swizzled_lane(char letter) {
    static const char letters[] = "xyzwrgba";
    return (int)(strchr(letters, letter) - letters) % 4;
}

bool may_be_constant(const Node *node) {
    for (int i = 0; i < 4; i++)
        if (node->parts[i] && !may_be_constant(node->parts[i])) return false;
    if (node->kind == VARIABLE) return node->variable->constant || node->variable->value;
    return node->kind != CALL && (!node->array || node->array->role == CONSTANT);
}

static void mark(const Node *node);

static void mark_array(Array *array) {
    array->used = true;
    for (int axis = 0; axis < array->rank; axis++) mark(array->extents[axis]);
    mark(array->padding);
    mark(array->rule);
}

static void mark(const Node *node) {
    for (; node; node = node->next) {
        for (int i = 0; i < 4; i++) mark(node->parts[i]);
        if (node->array && !node->array->used) mark_array(node->array);
        if (node->variable && !node->variable->used) {
            node->variable->used = true;
            mark(node->variable->value);
        }
        if (node->function && !node->function->used) {
            node->function->used = true;
            mark(node->function->body);
        }
    }
}

static bool is_bound(const Spec *spec, const Variable *size) {
    for (int i = 0; i < spec->array_count; i++) {
        const Array *array = spec->arrays[i];
        if (!array->used || array->role > INOUT || array->reducer == HISTOGRAM) continue;
        for (int axis = 0; axis < array->rank; axis++)
            if (array->extents[axis]->variable == size) return true;
    }
    return false;
}

void mark_used(Spec *spec) {
    for (int i = 0; i < spec->variable_count; i++) spec->variables[i]->used = false;
    for (int i = 0; i < spec->array_count; i++) spec->arrays[i]->used = false;
    for (int i = 0; i < spec->function_count; i++) spec->functions[i]->used = false;
    mark(spec->required);
    mark(spec->repetition.end);
    mark(spec->repetition.stop);
    for (Array *const *swapped = spec->repetition.swapped; *swapped; swapped++)
        mark_array(*swapped);
    for (const Pass *pass = spec->passes; pass < spec->passes + spec->pass_count; pass++) {
        for (int axis = 0; pass->body && axis < pass->rank; axis++) mark(pass->bounds[axis]);
        if (pass->body) mark(pass->row);
        mark(pass->body);
    }
    for (int i = 0; i < spec->variable_count; i++) {
        const Variable *size = spec->variables[i];
        if (size->binding == SIZE && size->used && !is_bound(spec, size)) mark_array(size->holder);
    }
}
