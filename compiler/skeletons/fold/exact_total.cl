typedef struct {
    SELF(Value) value;
} SELF(Total);

INLINE SELF(Total) SELF(nothing)(void) { return (SELF(Total)){SELF(identity)()}; }

INLINE SELF(Value) SELF(after)(const SELF(Total) *total, SELF(Value) value) {
    return SELF(join)(total->value, value);
}

INLINE void SELF(absorb)(SELF(Total) *total, SELF(Value) value) {
    total->value = SELF(join)(total->value, value);
}
