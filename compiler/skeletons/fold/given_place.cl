/* The body works out an extreme's place, and feeds it as the key. */
typedef SELF(Value) SELF(Fed);

INLINE SELF(Fed) SELF(keyed)(SELF(Item) item, i64 place) {
    return SELF(placed)((SELF(Lane) *)&item, place);
}

INLINE SELF(Value) SELF(lift)(const Walk *walk, Place at, SELF(Fed) fed) { return fed; }
