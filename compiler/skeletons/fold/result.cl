/* Where a fold puts its cells, and the values that it has yet to merge. */
typedef struct {
    global u8 *result;
    long4 shape, strides;
    global SELF(Value) *partials;
    long4 merging;
} SELF(Given);

INLINE void SELF(deliver)(const SELF(Given) *given, i64 cell, SELF(Value) value) {
    SELF(write)(
        (global SELF(Result) *)(given->result + cell_offset(given->shape, given->strides, cell)),
        value);
}
