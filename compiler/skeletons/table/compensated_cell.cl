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

/* By its members, since Rusticl crashes on copying a struct whose address was cast from bytes. */
INLINE void SELF_update_alone(local SELF_Cell *cell, SELF_Amount amount) {
    const SELF_Cell next = SELF_plus((SELF_Cell){cell->sum, cell->loss}, amount);
    cell->sum = next.sum, cell->loss = next.loss;
}

/* There is no atomic float addition, and retrying a compare-and-swap stalls a crowded cell. So a
 * work-item takes the value out, adds to it and puts it back. Whatever another put there meanwhile
 * comes out in exchange, and is added next. */
#define SELF_TRADE(space, address, value)                                                          \
    SELF_AS_AMOUNT(SELF_ATOMIC(xchg)((volatile space SELF_Bits *)(address),                        \
                                     SELF_AS_BITS((SELF_Amount)(value))))
#define SELF_UPDATE(space, cell, amount)                                                           \
    for (SELF_Amount term = (amount), lost = 0, sum = 0; term != 0 || lost != 0;) {                \
        if (term != 0) {                                                                           \
            const SELF_Amount taken = SELF_TRADE(space, &(cell)->sum, 0);                          \
            sum = taken + term;                                                                    \
            lost += SELF_error(taken, term);                                                       \
            term = SELF_TRADE(space, &(cell)->sum, sum);                                           \
        }                                                                                          \
        if (lost == 0) continue;                                                                   \
        lost += SELF_TRADE(space, &(cell)->loss, 0);                                               \
        if (term == 0 && fabs(lost) > fabs(sum) / 4096) term = lost, lost = 0;                     \
        else lost = SELF_TRADE(space, &(cell)->loss, lost);                                        \
    }
