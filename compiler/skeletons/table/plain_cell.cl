typedef SELF_Amount SELF_Cell;

INLINE SELF_Cell SELF_cell(SELF_Amount amount) { return amount; }
INLINE SELF_Amount SELF_amount(SELF_Cell cell) { return cell; }
INLINE SELF_Cell SELF_plus(SELF_Cell cell, SELF_Amount amount) { return SELF_join(cell, amount); }

INLINE void SELF_update_alone(local SELF_Cell *cell, SELF_Amount amount) {
    *cell = SELF_join(*cell, amount);
}
