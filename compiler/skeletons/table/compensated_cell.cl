/* A float sum, and beside it what rounding has taken from it. Once that loss is large enough to
 * round in turn, it goes back into the sum; so the error does not grow. */
typedef struct {
    SELF(Amount) sum, loss;
} SELF(Cell);

INLINE SELF(Cell) SELF(cell)(SELF(Amount) amount) { return (SELF(Cell)){amount, 0}; }
INLINE SELF(Amount) SELF(amount)(SELF(Cell) cell) { return cell.sum + cell.loss; }

/* The exact error of a + b, or 0 if that is not finite. */
INLINE SELF(Amount) SELF(error)(SELF(Amount) a, SELF(Amount) b) {
    const SELF(Amount) sum = a + b, part = sum - a, error = (a - (sum - part)) + (b - part);
    return error - error == 0 ? error : 0;
}

INLINE SELF(Cell) SELF(plus)(SELF(Cell) cell, SELF(Amount) amount) {
    amount += cell.loss;
    return (SELF(Cell)){cell.sum + amount, SELF(error)(cell.sum, amount)};
}

/* By its members, since Rusticl crashes on copying a struct whose address was cast from bytes. */
INLINE void SELF(update_alone)(local SELF(Cell) *cell, SELF(Amount) amount) {
    const SELF(Cell) next = SELF(plus)((SELF(Cell)){cell->sum, cell->loss}, amount);
    cell->sum = next.sum, cell->loss = next.loss;
}

/* There is no atomic float addition, and retrying a compare-and-swap stalls a crowded cell. So a
 * work-item takes the value out, adds to it and puts it back. Whatever another put there meanwhile
 * comes out in exchange, and is added next. */
#define TRADE(space, address, value)                                                               \
    SELF(AS_AMOUNT)(SELF(ATOMIC)(xchg)((volatile space SELF(Bits) *)(address),                     \
                                       SELF(AS_BITS)((SELF(Amount))(value))))
#define UPDATE(space, cell, amount)                                                                \
    for (SELF(Amount) term = (amount), lost = 0, sum = 0; term != 0 || lost != 0;) {               \
        if (term != 0) {                                                                           \
            const SELF(Amount) taken = TRADE(space, &(cell)->sum, 0);                              \
            sum = taken + term;                                                                    \
            lost += SELF(error)(taken, term);                                                      \
            term = TRADE(space, &(cell)->sum, sum);                                                \
        }                                                                                          \
        if (lost == 0) continue;                                                                   \
        lost += TRADE(space, &(cell)->loss, 0);                                                    \
        if (term == 0 && fabs(lost) > fabs(sum) / 4096) term = lost, lost = 0;                     \
        else lost = TRADE(space, &(cell)->loss, lost);                                             \
    }
