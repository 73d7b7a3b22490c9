/* A float sum, and beside it what rounding has taken from it. Once that loss is large enough to
 * round in turn, it goes back into the sum; so the error does not grow. */
typedef struct {
    SELF_Amount sum, loss;
} SELF_Cell;

INLINE SELF_Cell SELF_cell(SELF_Amount amount) { return (SELF_Cell){amount, 0}; }
INLINE SELF_Amount SELF_amount(SELF_Cell cell) { return cell.sum + cell.loss; }

/* The exact error of a + b, or 0 if that is not finite. */
INLINE SELF_Amount SELF_error(SELF_Amount a, SELF_Amount b) {
    const SELF_Amount sum = a + b, part = sum - a, error = (a - (sum - part)) + (b - part);
    return error - error == 0 ? error : 0;
}

INLINE SELF_Cell SELF_plus(SELF_Cell cell, SELF_Amount amount) {
    amount += cell.loss;
    return (SELF_Cell){cell.sum + amount, SELF_error(cell.sum, amount)};
}

#define SELF_UPDATE(space, cell, amount)                                                           \
    for (SELF_Amount term = (amount), sum = 0, loss = 0; term != 0;) {                             \
        SWAP(SELF_, space, &(cell)->sum, sum, sum + term, true)                                    \
        const SELF_Amount error = SELF_error(sum, term), limit = fabs(sum + term) / 4096;          \
        term = 0;                                                                                  \
        SWAP(SELF_, space, &(cell)->loss, loss, fabs(loss + error) > limit ? 0 : loss + error,     \
             error != 0)                                                                           \
        if (error != 0 && fabs(loss + error) > limit) term = loss + error;                         \
    }
