/* A minimum or maximum with no atomic of its own. `old` starts as a guess. */
#define UPDATE(space, cell, amount)                                                                \
    for (SELF(Amount) old = SELF(identity)(); SELF(join)(old, amount) != old;) {                   \
        const SELF(Bits) seen =                                                                    \
            SELF(ATOMIC)(cmpxchg)((volatile space SELF(Bits) *)(cell), SELF(AS_BITS)(old),         \
                                  SELF(AS_BITS)(SELF(join)(old, amount)));                         \
        if (seen == SELF(AS_BITS)(old)) break;                                                     \
        old = SELF(AS_AMOUNT)(seen);                                                               \
    }
