#include "check/linear.h"

#include "support/text.h"

#include <stdlib.h>

enum { FACTOR_BITS = 40, CONSTANT_BITS = 80 };

Linear linear_constant(Wide value) {
    return (Linear){.constant = value, .unknown = wide_bits(value) > CONSTANT_BITS};
}

Linear linear_atom(int atom) { return (Linear){.terms = {{atom, 1}}, .count = 1}; }

static Wide weigh(Wide left, int64_t left_factor, Wide right, int64_t right_factor) {
    return wide_add(wide_multiply(left, wide(left_factor)),
                    wide_multiply(right, wide(right_factor)));
}

Linear linear_combine(Linear left, int64_t left_factor, Linear right, int64_t right_factor) {
    const Linear unknown = {.unknown = true};
    if (left.unknown || right.unknown || wide_bits(wide(left_factor)) > FACTOR_BITS ||
        wide_bits(wide(right_factor)) > FACTOR_BITS)
        return unknown;
    Linear sum = linear_constant(weigh(left.constant, left_factor, right.constant, right_factor));
    for (int i = 0, j = 0; i < left.count || j < right.count;) {
        bool from_left =
            i < left.count && (j == right.count || left.terms[i].atom <= right.terms[j].atom);
        bool from_right =
            j < right.count && (i == left.count || right.terms[j].atom <= left.terms[i].atom);
        int atom = from_left ? left.terms[i].atom : right.terms[j].atom;
        Wide factor = weigh(wide(from_left ? left.terms[i].factor : 0), left_factor,
                            wide(from_right ? right.terms[j].factor : 0), right_factor);
        i += from_left;
        j += from_right;
        if (!wide_sign(factor)) continue;
        if (sum.count == MAX_TERMS || wide_bits(factor) > FACTOR_BITS) return unknown;
        sum.terms[sum.count++] = (Term){atom, wide_to_i64(factor)};
    }
    return sum;
}

Linear linear_subtract(Linear left, Linear right) { return linear_combine(left, 1, right, -1); }

Linear linear_offset(Linear form, int64_t amount) {
    return linear_combine(form, 1, linear_constant(wide(amount)), 1);
}

Linear linear_scale(Linear form, int64_t factor) {
    return linear_combine(form, factor, (Linear){0}, 0);
}

Linear linear_reduce(Linear form) {
    int64_t divisor = 0;
    for (int i = 0; i < form.count; i++) {
        for (int64_t other = llabs(form.terms[i].factor); other;) {
            int64_t rest = divisor % other;
            divisor = other;
            other = rest;
        }
    }
    if (divisor <= 1) return form;
    for (int i = 0; i < form.count; i++) form.terms[i].factor /= divisor;
    bool rounded_up = wide_sign(wide_remainder(form.constant, wide(divisor))) < 0;
    form.constant = wide_subtract(wide_divide(form.constant, wide(divisor)), wide(rounded_up));
    return form;
}

const char *linear_key(Arena *arena, Linear form) {
    const char *key = wide_text(arena, form.constant);
    for (int i = 0; i < form.count; i++)
        key = format(arena, "%s%+lld#%d", key, (long long)form.terms[i].factor, form.terms[i].atom);
    return key;
}

bool linear_equal(Linear left, Linear right) {
    Linear difference = linear_subtract(left, right);
    return linear_is_constant(difference) && !wide_sign(difference.constant);
}
