#include "ir/compare.h"

#include "ir/node.h"
#include "support/text.h"

#include <math.h>

void rename_array(Renaming *renaming, const Array *left, const Array *right) {
    map_put(renaming->arena, &renaming->names, left->label, (void *)right);
}

static bool is_renamed(const Renaming *renaming, const Array *left, const Array *right) {
    const Array *twin = map_get(&renaming->names, left->label);
    return (twin ? twin : left) == right;
}

static bool same_ranges(const Range *left, const Range *right) {
    for (int i = 0; i < SIZE_CLASSES; i++)
        if (wide_compare(left[i].low, right[i].low) || wide_compare(left[i].high, right[i].high))
            return false;
    return true;
}

static bool same_lanes(const Expression *left, const Expression *right) {
    for (int lane = 0; lane < left->type.lanes; lane++) {
        if (left->lanes[lane] != right->lanes[lane]) return false;
        if (!is_constant(left)) continue;
        Value one = left->values[lane], other = right->values[lane];
        if (wide_compare(one.integer, other.integer) || one.real != other.real ||
            !signbit(one.real) != !signbit(other.real))
            return false;
    }
    return true;
}

static bool same_stream(const Renaming *renaming, const Stream *left, const Stream *right) {
    return is_renamed(renaming, left->array, right->array) && left->loaded == right->loaded &&
           left->stored == right->stored && left->fixed == right->fixed &&
           same_pattern(&left->pattern, &right->pattern, left->array->rank);
}

static bool same_names(const Renaming *renaming, const Expression *left, const Expression *right) {
    if (left->variable) {
        const Variable *twin = map_get(&renaming->names, left->variable->label);
        return equal((twin ? twin : left->variable)->label, right->variable->label);
    }
    if (left->stream) return same_stream(renaming, left->stream, right->stream);
    return !left->array || is_renamed(renaming, left->array, right->array);
}

static bool same_node(const Renaming *renaming, const Expression *left, const Expression *right) {
    if (!left || !right) return left == right;
    bool same = left->kind == right->kind && same_type(left->type, right->type) &&
                left->operands.count == right->operands.count &&
                left->operation == right->operation && left->function == right->function &&
                left->binning == right->binning && left->buffer == right->buffer &&
                left->proven == right->proven && left->overflows == right->overflows &&
                left->eager == right->eager && same_ranges(left->range, right->range) &&
                same_lanes(left, right) && same_names(renaming, left, right);
    for (int i = 0; same && i < left->operands.count; i++)
        same = same_node(renaming, operand(left, i), operand(right, i));
    return same;
}

bool same_expression(const Expression *left, const Expression *right) {
    return same_node(&(Renaming){0}, left, right);
}

static bool same_variable(Renaming *renaming, const Variable *left, const Variable *right) {
    map_put(renaming->arena, &renaming->names, left->label, (void *)right);
    return left->kind == right->kind && same_type(left->type, right->type) &&
           same_ranges(left->range, right->range);
}

static bool same_block(Renaming *renaming, Block left, Block right) {
    bool same = left.count == right.count;
    for (int i = 0; same && i < left.count; i++) {
        const Statement *one = left.items[i], *other = right.items[i];
        same = one->kind == other->kind && one->array == other->array &&
               one->inclusive == other->inclusive &&
               same_node(renaming, one->target, other->target) &&
               same_node(renaming, one->value, other->value) &&
               same_node(renaming, one->limit, other->limit) &&
               (!one->variable || same_variable(renaming, one->variable, other->variable)) &&
               same_block(renaming, one->body, other->body) &&
               same_block(renaming, one->otherwise, other->otherwise);
    }
    return same;
}

bool same_pass(Renaming *renaming, const Pass *left, const Pass *right) {
    bool same = left->rank == right->rank && left->streams.count == right->streams.count;
    for (int i = 0; same && i < left->streams.count; i++)
        same = same_stream(renaming, left->streams.items[i], right->streams.items[i]);
    for (int axis = 0; same && axis < left->rank; axis++)
        same = same_variable(renaming, left->grid[axis], right->grid[axis]);
    return same && same_block(renaming, left->body, right->body);
}
