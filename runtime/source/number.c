#include "number.h"

#include <math.h>
#include <stdbool.h>

static const Number OVERFLOWED = {NUMBER_OVERFLOW, {0}};

double kspec_number_real(Number number) {
    return number.kind == NUMBER_REAL   ? number.real
           : number.kind == NUMBER_HUGE ? (double)(uint64_t)number.integer
                                        : (double)number.integer;
}

static bool is_less(Number left, Number right) {
    if (left.kind == NUMBER_REAL || right.kind == NUMBER_REAL)
        return kspec_number_real(left) < kspec_number_real(right);
    return left.kind != right.kind ? left.kind < right.kind : left.integer < right.integer;
}

static bool is_nan(Number number) { return number.kind == NUMBER_REAL && isnan(number.real); }

static Number compare(Operator operation, Number left, Number right) {
    bool less = is_less(left, right), greater = is_less(right, left);
    bool same = !less && !greater && !is_nan(left) && !is_nan(right);
    switch (operation) {
    case DO_EQUAL: return kspec_integer(same);
    case DO_UNEQUAL: return kspec_integer(!same);
    case DO_LESS: return kspec_integer(less);
    case DO_AT_MOST: return kspec_integer(less || same);
    case DO_GREATER: return kspec_integer(greater);
    case DO_AT_LEAST: return kspec_integer(greater || same);
    case DO_MIN: return less || is_nan(right) ? left : right;
    default: return greater || is_nan(right) ? left : right;
    }
}

static Number apply_unsigned(Operator operation, Number left, Number right) {
    uint64_t first = (uint64_t)left.integer, second = (uint64_t)right.integer;
    if (operation == DO_BEFORE)
        return left.kind == NUMBER_HUGE    ? kspec_unsigned(first - 1)
               : left.integer == INT64_MIN ? OVERFLOWED
                                           : kspec_integer(left.integer - 1);
    if (operation == DO_DISTANCE) {
        bool too_wide = left.kind == NUMBER_INTEGER && left.integer < 0 &&
                        right.kind == NUMBER_HUGE && second >= first;
        return too_wide || is_less(right, left) ? OVERFLOWED : kspec_unsigned(second - first);
    }
    if (!second) return OVERFLOWED;
    uint64_t rest = first % second, digits = 0;
    for (int bit = 0; bit < 64; bit++) {
        bool set = rest >= second - rest;
        rest = set ? rest - (second - rest) : 2 * rest;
        digits = digits << 1 | set;
    }
    return kspec_unsigned(digits);
}

static Number apply_real(Operator operation, double left, double right) {
    switch (operation) {
    case DO_F32: return kspec_real((float)left);
    case DO_F64: return kspec_real(left);
    case DO_INT:
        return kspec_integer(isnan(left)      ? 0
                             : left >= 0x1p63 ? INT64_MAX
                                              : (int64_t)fmax(left, -0x1p63));
    case DO_SQRT: return kspec_real(sqrt(left));
    case DO_FLOOR: return kspec_real(floor(left));
    case DO_CEIL: return kspec_real(ceil(left));
    case DO_IS_NAN: return kspec_integer(isnan(left) != 0);
    case DO_IS_INFINITE: return kspec_integer(isinf(left) != 0);
    case DO_IS_FINITE: return kspec_integer(isfinite(left) != 0);
    case DO_LDEXP: return kspec_real(ldexp(left, (int)right));
    case DO_ADD: return kspec_real(left + right);
    case DO_SUBTRACT: return kspec_real(left - right);
    case DO_MULTIPLY: return kspec_real(left * right);
    case DO_DIVIDE: return kspec_real(left / right);
    case DO_NEGATE: return kspec_real(-left);
    case DO_ABS: return kspec_real(fabs(left));
    default: return OVERFLOWED;
    }
}

static Number multiply(int64_t left, int64_t right) {
    int64_t product = (int64_t)((uint64_t)left * (uint64_t)right);
    if (fabs((double)left * (double)right) < 0x1p62) return kspec_integer(product);
    return (left == -1 ? right == INT64_MIN : product / left != right) ? OVERFLOWED
                                                                       : kspec_integer(product);
}

static Number highest_bit(int64_t value) {
    while (value > 0 && (value & (value - 1))) value &= value - 1;
    return kspec_integer(value > 0 ? value : 0);
}

static Number apply_integer(Operator operation, int64_t left, int64_t right) {
    switch (operation) {
    case DO_ADD:
        return (right > 0 ? left > INT64_MAX - right : left < INT64_MIN - right)
                   ? OVERFLOWED
                   : kspec_integer(left + right);
    case DO_SUBTRACT:
        return (right < 0 ? left > INT64_MAX + right : left < INT64_MIN + right)
                   ? OVERFLOWED
                   : kspec_integer(left - right);
    case DO_MULTIPLY: return multiply(left, right);
    case DO_DIVIDE:
        return right == -1 ? multiply(left, -1) : kspec_integer(right ? left / right : 0);
    case DO_NEGATE: return multiply(left, -1);
    case DO_ABS: return multiply(left, left < 0 ? -1 : 1);
    case DO_REMAINDER: return kspec_integer(right && right != -1 ? left % right : 0);
    case DO_MASK: return kspec_integer(left & right);
    case DO_SHIFT_LEFT:
        return right < 0 || right > 62 ? OVERFLOWED : multiply(left, (int64_t)1 << right);
    case DO_SHIFT_RIGHT: return right < 0 || right > 63 ? OVERFLOWED : kspec_integer(left >> right);
    case DO_COVER: return kspec_integer(left > 0 && right > 0 ? (left - 1) / right + 1 : 0);
    case DO_POWER: return highest_bit(left);
    default: return kspec_integer((int64_t)((uint64_t)left & (0 - (uint64_t)left)));
    }
}

Number kspec_number_apply(Operator operation, Number left, Number right, Number third) {
    if (left.kind == NUMBER_OVERFLOW) return left;
    if (operation == DO_SELECT) return left.integer ? right : third;
    if (operation == DO_OR) return left.integer ? left : right;
    if (operation == DO_AND) return left.integer ? right : left;
    if (operation == DO_NOT) return kspec_integer(!left.integer);
    if (right.kind == NUMBER_OVERFLOW) return right;
    if (operation <= DO_MAX) return compare(operation, left, right);
    if (operation <= DO_FRACTION) return apply_unsigned(operation, left, right);
    /* By way of f64, a large integer would be rounded twice. */
    if (operation == DO_F32 && left.kind != NUMBER_REAL)
        return kspec_real(left.kind == NUMBER_HUGE ? (float)(uint64_t)left.integer
                                                   : (float)left.integer);
    if (operation <= DO_LDEXP || left.kind == NUMBER_REAL || right.kind == NUMBER_REAL)
        return apply_real(operation, kspec_number_real(left), kspec_number_real(right));
    return left.kind || right.kind ? OVERFLOWED
                                   : apply_integer(operation, left.integer, right.integer);
}
