/* A sorted list is fed *records*, which wait in scratch memory for the kernels that sort them.
 * Those are built with SORTING, and compare keys by their *orders*. */

/* Both zeros meet in the middle. NaN is last either way. */
INLINE SELF(Order) SELF(order_of_float)(SELF(Order) bits, bool is_nan, bool descends) {
    const SELF(Order) last = -1, middle = last / 2 + 1, rising = descends ? bits ^ middle : bits;
    const SELF(Order) falls = 0 - rising / middle;
    return ((rising ^ (falls | middle)) + (rising == middle)) | (0 - (SELF(Order))is_nan);
}

#if SELF(KEYED)
/* No result needs the key again, so its order takes its place. */
typedef struct __attribute__((packed, aligned(SELF(ALIGNMENT)))) {
    SELF(KeyBits) order;
    SELF(Item) item;
} SELF(Fed);

INLINE SELF(Fed) SELF(keyed)(SELF(Item) item, SELF(Key) key) {
    return (SELF(Fed)){SELF(ORDER)(key), item};
}
INLINE SELF(Order) SELF(order)(SELF(Fed) record) { return record.order; }
INLINE SELF(Item) SELF(item_of)(SELF(Fed) record) { return record.item; }
#else
typedef SELF(Item) SELF(Fed);

INLINE SELF(Order) SELF(order)(SELF(Fed) record) { return SELF(ORDER)(record); }
INLINE SELF(Item) SELF(item_of)(SELF(Fed) record) { return record; }
#endif
