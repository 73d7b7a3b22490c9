#include "schedule/amount.h"

#include "support/text.h"

Amount exactly(int64_t value) { return (Amount){value, NULL}; }

const Formula *amount_formula(Arena *arena, Amount amount) {
    return amount.formula ? amount.formula : number_formula(arena, amount.value);
}

static Amount joined(Arena *arena, int64_t value, const char *pattern, Amount left, Amount right) {
    if (!left.formula && !right.formula) return exactly(value);
    return (Amount){
        value, formula(arena, pattern, amount_formula(arena, left), amount_formula(arena, right))};
}

Amount plus(Arena *arena, Amount left, Amount right) {
    if (!left.formula && !left.value) return right;
    if (!right.formula && !right.value) return left;
    return joined(arena, left.value + right.value, "%f + %f", left, right);
}

Amount minus(Arena *arena, Amount left, Amount right) {
    if (!right.formula && !right.value) return left;
    return joined(arena, left.value - right.value, "%f - %f", left, right);
}

Amount times(Arena *arena, Amount left, Amount right) {
    return joined(arena, left.value * right.value, "%f * %f", left, right);
}

Amount most(Arena *arena, Amount left, Amount right) {
    if (left.formula && right.formula && same_formula(left.formula, right.formula)) return left;
    return joined(arena, left.value > right.value ? left.value : right.value, "max(%f, %f)", left,
                  right);
}

Amount rescaled(Arena *arena, Amount amount, int level) {
    if (level >= 0) return level ? times(arena, amount, exactly(1 << level)) : amount;
    int divisor = 1 << -level;
    return joined(arena, (amount.value + divisor - 1) / divisor, "cover(%f, %f)", amount,
                  exactly(divisor));
}

Amount named(Arena *arena, Amount amount, const char *label, const char *word) {
    if (amount.formula)
        amount.formula = named_formula(arena, format(arena, "$%s%s", label, word), amount.formula);
    return amount;
}
