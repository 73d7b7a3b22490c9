/* Borders, interpolation, bins and searches. */
#include "model/machine.h"

#include <math.h>
#include <string.h>

static Exact modulo(Exact value, Exact period) {
    return period ? (value % period + period) % period : 0;
}

static Exact extend(Border border, Exact index, Exact length) {
    if (index >= 0 && index < length) return index;
    if (!length || border == NO_BORDER || border == PADDED) return -1;
    if (border == CLAMPED) return index < 0 ? 0 : length - 1;
    if (border == WRAPPED) return modulo(index, length);
    Exact period = border == MIRRORED ? 2 * length - 2 : 2 * length, phase = modulo(index, period);
    return phase < length ? phase : period - phase - (border == SYMMETRIC);
}

static int64_t element_at(const Storage *storage, int rank, Border border, const Exact *indices) {
    int64_t element = 0;
    for (int axis = 0; axis < rank; axis++) {
        Exact index = extend(border, indices[axis], storage->shape[axis]);
        if (index < 0) return -1;
        element = element * storage->shape[axis] + (int64_t)index;
    }
    return element;
}

int64_t locate(Machine *machine, const Node *read, bool bordered) {
    Storage *storage = &machine->arrays[read->array->id];
    Exact indices[4];
    for (int axis = 0; axis < read->array->rank; axis++) {
        indices[axis] = evaluate_integer(machine, read->parts[axis]);
        Exact margins[] = {indices[axis], storage->shape[axis] - 1 - indices[axis]};
        for (int end = 0; end < 2; end++)
            if (margins[end] < storage->margins[end]) storage->margins[end] = margins[end];
    }
    return element_at(storage, read->array->rank, bordered ? read->array->border : NO_BORDER,
                      indices);
}

Value read_element(Machine *machine, const Array *array, int64_t element) {
    const Lane *lanes = machine->arrays[array->id].lanes;
    Value value = {0};
    machine->escaped |= element < 0 && !array->border;
    if (element < 0) return array->padding ? evaluate(machine, array->padding) : value;
    for (int i = 0; lanes && i < array->type.lanes; i++)
        value.lanes[i] = lanes[element * array->type.lanes + i];
    return value;
}

/* The index at or before a position. A far one is moved in by whole periods of every border. */
static Exact index_before(double position, int64_t length) {
    Exact period = (Exact)2 * (length > 1 ? length * (length - 1) : 1);
    if (fabs(position) < 1e18) return (Exact)floor(position);
    return (Exact)fmod(position, (double)period) + (position < 0 ? -2 : 2) * period;
}

Value interpolate(Machine *machine, const Node *node) {
    const Array *array = node->array;
    const Storage *storage = &machine->arrays[array->id];
    Scalar scalar = node->type.scalar;
    Value corners[8], result = {{{.real = NAN}, {.real = NAN}, {.real = NAN}, {.real = NAN}}};
    Exact before[3];
    Lane fractions[3];
    int rank = array->rank == 3 ? 3 : 2;
    for (int axis = 0; axis < rank; axis++) {
        double position = evaluate(machine, node->parts[axis]).lanes[0].real;
        if (!isfinite(position)) return result;
        before[axis] = index_before(position, storage->shape[axis]);
        fractions[axis] = rounded(position - floor(position), scalar);
    }
    for (int i = 0; i < 1 << rank; i++) {
        Exact indices[3];
        for (int axis = 0; axis < rank; axis++)
            indices[axis] = before[axis] + (i >> (rank - 1 - axis) & 1);
        corners[i] =
            read_element(machine, array, element_at(storage, rank, array->border, indices));
    }
    for (int lane = 0; lane < node->type.lanes; lane++) {
        Lane at[8] = {0};
        for (int i = 0; i < 1 << rank; i++)
            at[i] = converted(corners[i].lanes[lane], array->type.scalar, scalar);
        for (int axis = rank - 1; axis >= 0; axis--)
            for (int i = 0; i < 2 << axis; i += 2)
                at[i / 2] = calculate(MIX, scalar, at[i], at[i + 1], fractions[axis]);
        result.lanes[lane] = at[0];
    }
    return result;
}

static int64_t bin_by_edges(Machine *machine, const Node *bin, int64_t bins, double sample,
                            Scalar precision) {
    double ends[2];
    for (int i = 0; i < 2; i++) {
        const Node *end = bin->parts[2 + i];
        ends[i] = converted(evaluate(machine, end).lanes[0], end->type.scalar, F64).real;
    }
    if (!isfinite(ends[1] - ends[0]) || ends[1] < ends[0]) return -1;
    double top = rounded(ends[1], precision).real, step = (ends[1] - ends[0]) / (double)bins;
    if (!(sample >= rounded(ends[0], precision).real &&
          (sample < top || (bin->closed && sample == top))))
        return -1;
    int64_t first = 0, last = bins - 1;
    while (first < last) {
        int64_t middle = (first + last + 1) / 2;
        if (rounded(ends[0] + (double)middle * step, precision).real <= sample) first = middle;
        else last = middle - 1;
    }
    return first;
}

int64_t find_bin(Machine *machine, const Node *bin, Lane sample, Scalar scalar) {
    Node *const *ends = bin->parts + 2;
    int64_t bins = evaluate_length(machine, bin->parts[1]);
    if (is_real(scalar) ||
        (ends[0] && (is_real(ends[0]->type.scalar) || is_real(ends[1]->type.scalar))))
        return bin_by_edges(machine, bin, bins, converted(sample, scalar, F64).real,
                            scalar == F32 ? F32 : F64);
    Exact value = exact(sample, scalar);
    Exact low = ends[0] ? evaluate_integer(machine, ends[0]) : least_of(scalar);
    Exact high = ends[0] ? evaluate_integer(machine, ends[1]) : greatest_of(scalar) + 1;
    if (value == high && low <= high && bin->closed) return bins - 1;
    return value < low || value >= high ? -1 : (int64_t)((value - low) * bins / (high - low));
}

int64_t count_at_most(Machine *machine, const Node *search) {
    const Storage *storage = &machine->arrays[search->array->id];
    Lane key = evaluate(machine, search->parts[0]).lanes[0];
    int64_t count = 0;
    for (int64_t i = 0; i < storage->count; i++)
        count +=
            (int64_t)calculate(AT_MOST, search->array->type.scalar, storage->lanes[i], key, key)
                .bits;
    machine->steps -= storage->count;
    return count;
}
