/* Whether two strided arrays share a byte, exactly. The distance between a row of one and a row of
 * the other is a sum of multiples of their strides, so the question is whether such a sum can fall
 * in a short interval. For slices of one array the strides pair up, and the search takes a few
 * steps. */
#include "view.h"

typedef struct Multiples {
    int64_t stride, least, most;
} Multiples;

typedef struct Sum {
    Multiples terms[8]; /* largest stride first */
    int count;
} Sum;

static void add_term(Sum *sum, size_t stride, int64_t least, int64_t most) {
    if (!stride) return;
    int at = 0;
    while (at < sum->count && sum->terms[at].stride > (int64_t)stride) at++;
    if (at == sum->count || sum->terms[at].stride != (int64_t)stride) {
        for (int i = sum->count++; i > at; i--) sum->terms[i] = sum->terms[i - 1];
        sum->terms[at] = (Multiples){(int64_t)stride, 0, 0};
    }
    sum->terms[at].least += least;
    sum->terms[at].most += most;
}

static int64_t divide_down(int64_t value, int64_t divisor) {
    return value / divisor - (value % divisor < 0);
}

/* Whether the terms from `first` on can add up to something from `low` to `high`. */
static bool can_reach(const Sum *sum, int first, int64_t low, int64_t high) {
    if (first == sum->count) return low <= 0 && high >= 0;
    int64_t rest_least = 0, rest_most = 0;
    for (int i = first + 1; i < sum->count; i++) {
        rest_least += sum->terms[i].least * sum->terms[i].stride;
        rest_most += sum->terms[i].most * sum->terms[i].stride;
    }
    Multiples term = sum->terms[first];
    int64_t from = -divide_down(rest_most - low, term.stride),
            to = divide_down(high - rest_least, term.stride);
    for (int64_t k = from > term.least ? from : term.least; k <= to && k <= term.most; k++)
        if (can_reach(sum, first + 1, low - k * term.stride, high - k * term.stride)) return true;
    return false;
}

static int64_t row_bytes(const kspec_array *view) {
    return (int64_t)(kspec_element_size(view->type) *
                     (view->type.rank ? view->shape[view->type.rank - 1] : 1));
}

static int64_t last_index(const kspec_array *view, int axis) {
    return (int64_t)view->shape[axis] - 1;
}

static size_t start_of(const kspec_array *view) { return view->host + view->origin + view->offset; }

/* Whether their starts count from the same place: one buffer's start, or the host's address 0. */
static bool same_space(const kspec_array *left, const kspec_array *right) {
    return left->root == right->root || (left->host && right->host);
}

bool kspec_same_view(const kspec_array *left, const kspec_array *right) {
    if (!same_space(left, right) || start_of(left) != start_of(right) ||
        left->type.rank != right->type.rank)
        return false;
    for (int axis = 0; axis < left->type.rank; axis++)
        if (left->shape[axis] > 1 && left->strides[axis] != right->strides[axis]) return false;
    return kspec_same_shape(left, right->shape) && row_bytes(left) == row_bytes(right);
}

bool kspec_views_overlap(const kspec_array *left, const kspec_array *right) {
    if (!same_space(left, right)) return false;
    size_t left_span = kspec_view_span(left), right_span = kspec_view_span(right);
    if (!left_span || !right_span || start_of(left) + left_span <= start_of(right) ||
        start_of(right) + right_span <= start_of(left))
        return false;
    Sum sum = {0};
    for (int axis = 0; axis + 1 < left->type.rank; axis++)
        add_term(&sum, left->strides[axis], 0, last_index(left, axis));
    for (int axis = 0; axis + 1 < right->type.rank; axis++)
        add_term(&sum, right->strides[axis], -last_index(right, axis), 0);
    int64_t gap = (int64_t)start_of(right) - (int64_t)start_of(left);
    return can_reach(&sum, 0, gap - row_bytes(left) + 1, gap + row_bytes(right) - 1);
}

/* Two different rows first differ on some axis. */
bool kspec_view_overlaps_itself(const kspec_array *view) {
    if (kspec_view_is_dense(view)) return false;
    for (int first = 0; first + 1 < view->type.rank; first++) {
        if (view->shape[first] == 1) continue;
        Sum sum = {0};
        for (int axis = first; axis + 1 < view->type.rank; axis++)
            add_term(&sum, view->strides[axis], axis == first ? 1 : -last_index(view, axis),
                     last_index(view, axis));
        if (can_reach(&sum, 0, 1 - row_bytes(view), row_bytes(view) - 1)) return true;
    }
    return false;
}
