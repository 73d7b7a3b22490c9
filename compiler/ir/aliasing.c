#include "ir/aliasing.h"

#include "ir/node.h"

static void note_gather(Visitor *visitor, Expression *node) {
    if (node->array && is_of_op(node->array))
        *(uint64_t *)visitor->context |= (uint64_t)1 << node->array->index;
}

/* Whether the pass uses both arrays only at its own point, along the same axes. */
static bool meet_only_at_own_point(const Pass *pass, const Array *output, const Array *input) {
    uint64_t gathered = 0;
    visit_block(&(Visitor){.expression = note_gather, .context = &gathered}, pass->body);
    if (gathered >> input->index & 1 || gathered >> output->index & 1 ||
        input->rank != output->rank || type_size(input->element) != type_size(output->element))
        return false;
    const Pattern *first = output->reducer ? &(const Pattern){{0, 1, 2, 3}, {0}} : NULL;
    for (int i = 0; i < pass->streams.count; i++) {
        const Stream *stream = pass->streams.items[i];
        if (stream->array->index != input->index && stream->array->index != output->index) continue;
        if (!first) first = &stream->pattern;
        if (!same_axes(first, &stream->pattern, input->rank)) return false;
    }
    return true;
}

/* Another reducer with axes may get the last sweep, and so read the input after the scan's. */
static bool may_sweep_early(const Pass *pass, const Array *output) {
    for (int i = 0; scans_down(output) && i < pass->reducers.count; i++) {
        const Array *other = pass->reducers.items[i];
        if (other != output && other->rank && other->reducer != REDUCER_HISTOGRAM) return true;
    }
    return false;
}

bool may_alias(const Pass *only, const Array *output, const Array *input) {
    return output->role == ROLE_OUT && input->role == ROLE_IN && !output->is_image &&
           !input->is_image &&
           (!output->reducer || (output->reducer == REDUCER_SCAN && !output->reversed)) &&
           !may_sweep_early(only, output) && meet_only_at_own_point(only, output, input);
}
