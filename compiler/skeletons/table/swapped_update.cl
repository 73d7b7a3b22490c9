/* A minimum or maximum with no atomic of its own. */
#define SELF_UPDATE(space, cell, amount)                                                           \
    do {                                                                                           \
        SELF_Amount old = SELF_identity();                                                         \
        SWAP(SELF_, space, cell, old, SELF_join(old, amount), SELF_join(old, amount) != old)       \
    } while (0)
