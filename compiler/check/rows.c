/* Rows laid end to end: what proves `v[y * w + x]` in range for the extent `h * w`. */
#include "check/prover.h"

#include "ir/node.h"
#include "support/text.h"

enum { MAX_SHEETS = 8 }; /* of one width, which keeps the cost of a product constant */

/* `total` is `rows` times a width that is never negative, and is at most the largest extent. */
typedef struct Sheet {
    Linear rows, total;
} Sheet;
typedef LIST(Sheet) Sheets;

static const char *width_key(Prover *prover, Linear width) {
    return format(prover->arena, "rows of %s", linear_key(prover->arena, width));
}

static void add_sheet(Prover *prover, Linear width, Sheet sheet) {
    const char *key = width_key(prover, width);
    if (!map_get(&prover->known, key))
        map_put(prover->arena, &prover->known, key, NEW(prover->arena, Sheets));
    Sheets *sheets = map_get(&prover->known, key);
    if (sheets->count < MAX_SHEETS &&
        map_claim(prover->arena, &prover->known,
                  format(prover->arena, "%s in %s", key, linear_key(prover->arena, sheet.total))))
        APPEND(prover->arena, *sheets, sheet);
}

void assume_extent(Prover *prover, Expression *extent) {
    while (is_operation(extent, OP_MULTIPLY) && is_constant(operand(extent, 1)) &&
           integer_value(operand(extent, 1)) > 0)
        extent = operand(extent, 0);
    if (!is_operation(extent, OP_MULTIPLY) || is_constant(operand(extent, 0)) ||
        is_constant(operand(extent, 1)))
        return;
    Linear total = linear_of_formula(prover, extent);
    assume(prover, linear_subtract(linear_constant(size_range(ANY_SIZES).high), total));
    for (int side = 0; side < 2; side++) {
        Expression *width = operand(extent, side);
        if (prove(prover, linear_of_formula(prover, width)))
            add_sheet(prover, linear_of_formula(prover, width),
                      (Sheet){linear_of_formula(prover, operand(extent, !side)), total});
    }
}

/* For `0 <= row < rows`, `row * width` is from 0 to `total - width`, so it has not wrapped. */
static void define_for_width(Prover *prover, Linear product, Linear row, Linear width) {
    const Sheets *sheets = map_get(&prover->known, width_key(prover, width));
    for (int i = 0; sheets && i < sheets->count; i++) {
        Sheet sheet = sheets->items[i];
        Linear later_rows = linear_offset(linear_subtract(sheet.rows, row), -1);
        define_fact(prover, product, row, later_rows);
        define_fact(prover, linear_subtract(linear_subtract(sheet.total, width), product), row,
                    later_rows);
    }
}

void define_row_start(Prover *prover, Linear product, Linear left, Linear right) {
    define_for_width(prover, product, left, right);
    define_for_width(prover, product, right, left);
}
