/* A sorted list is fed *records*, which wait in scratch memory for the kernels that sort them.
 * Those are built with SORTING, and compare keys by their *orders*. */
#if SELF(KEYED)
typedef struct __attribute__((packed, aligned(SELF(ALIGNMENT)))) {
    SELF(Key) key;
    SELF(Item) item;
} SELF(Fed);

INLINE SELF(Fed) SELF(keyed)(SELF(Item) item, SELF(Key) key) { return (SELF(Fed)){key, item}; }
INLINE SELF(Key) SELF(key_of)(SELF(Fed) record) { return record.key; }
INLINE SELF(Item) SELF(item_of)(SELF(Fed) record) { return record.item; }
#else
typedef SELF(Item) SELF(Fed);

INLINE SELF(Key) SELF(key_of)(SELF(Fed) record) { return record; }
INLINE SELF(Item) SELF(item_of)(SELF(Fed) record) { return record; }
#endif

/* Magnitudes count up or down from the middle, so both zeros meet there. NaN is last either way. */
INLINE SELF(Order) SELF(order_of_float)(SELF(Order) bits, int fraction_bits, bool descends) {
    const SELF(Order) last = -1, middle = last / 2 + 1, magnitude = bits & last / 2,
                      infinity = last / 2 >> fraction_bits << fraction_bits;
    const SELF(Order) falls = 0 - (bits / middle ^ descends);
    return ((magnitude ^ falls) - falls + middle) | (0 - (SELF(Order))(magnitude > infinity));
}

INLINE SELF(Order) SELF(order)(SELF(Fed) record) { return SELF(ORDER)(SELF(key_of)(record)); }
