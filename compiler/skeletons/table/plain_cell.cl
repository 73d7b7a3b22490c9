typedef SELF(Amount) SELF(Cell);

INLINE SELF(Cell) SELF(cell)(SELF(Amount) amount) { return amount; }
INLINE SELF(Amount) SELF(amount)(SELF(Cell) cell) { return cell; }
INLINE SELF(Cell) SELF(plus)(SELF(Cell) cell, SELF(Amount) amount) {
    return SELF(join)(cell, amount);
}

INLINE void SELF(update_alone)(local SELF(Cell) *cell, SELF(Amount) amount) {
    *cell = SELF(join)(*cell, amount);
}
