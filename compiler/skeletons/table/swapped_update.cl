/* A minimum or maximum with no atomic of its own. `old` starts as a guess. */
#define SELF_UPDATE(space, cell, amount)                                                           \
    for (SELF_Amount old = SELF_identity(); SELF_join(old, amount) != old;) {                      \
        const SELF_Bits seen =                                                                     \
            SELF_ATOMIC(cmpxchg)((volatile space SELF_Bits *)(cell), SELF_AS_BITS(old),            \
                                 SELF_AS_BITS(SELF_join(old, amount)));                            \
        if (seen == SELF_AS_BITS(old)) break;                                                      \
        old = SELF_AS_AMOUNT(seen);                                                                \
    }
