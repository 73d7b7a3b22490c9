/* A scan that starts again at each change of key. Its values describe stretches of points, so that
 * joining them is associative. PLAIN(name) is that of the scan without keys. */
typedef PLAIN(Value) SELF(Element);
typedef PLAIN(Lane) SELF(Lane);
enum { SELF(LANES) = PLAIN(LANES), SELF(ROUNDS) = PLAIN(ROUNDS) };

typedef struct {
    SELF(Element) element; /* of the points since the last change of key */
    SELF(Key) first, last;
    u32 kind;
} SELF(Value);
typedef SELF(Value) SELF(Fed);

typedef struct {
    SELF(Value) value;
    PLAIN(Total) sum; /* has that element, and what rounding has taken from it */
} SELF(Total);

typedef struct {
    SELF(Element) values[RUN];
    SELF(Key) keys[RUN];
    int open; /* how many of its first points an earlier stretch could still reach */
} SELF(Run);

INLINE SELF(Fed) SELF(keyed)(SELF(Item) item, SELF(Key) key) {
    return (SELF(Fed)){item, key, key, ONE_KEY};
}

INLINE SELF(Value) SELF(identity)(void) { return (SELF(Value)){PLAIN(identity)(), 0, 0, NO_KEY}; }

INLINE SELF(Total) SELF(nothing)(void) { return (SELF(Total)){SELF(identity)(), PLAIN(nothing)()}; }

INLINE SELF(Element) SELF(element)(SELF(Value) value) { return value.element; }

INLINE bool SELF(continues)(SELF(Value) a, SELF(Value) b) {
    return a.kind != NO_KEY && b.kind == ONE_KEY && a.last == b.first;
}

/* Both stretches, given the element that they have if the second continues the first. */
INLINE SELF(Value) SELF(both)(SELF(Value) a, SELF(Value) b, SELF(Element) joined) {
    if (SELF(continues)(a, b)) return (SELF(Value)){joined, a.first, b.last, a.kind};
    if (b.kind == NO_KEY) return a;
    return a.kind == NO_KEY ? b : (SELF(Value)){b.element, a.first, b.last, MANY_KEYS};
}

INLINE SELF(Value) SELF(join)(SELF(Value) a, SELF(Value) b) {
    return SELF(both)(a, b, PLAIN(join)(a.element, b.element));
}

INLINE SELF(Value) SELF(after)(const SELF(Total) *total, SELF(Value) value) {
    return SELF(both)(total->value, value, PLAIN(after)(&total->sum, value.element));
}

INLINE void SELF(absorb)(SELF(Total) *total, SELF(Value) value) {
    if (value.kind == NO_KEY) return;
    PLAIN(Total) sum = SELF(continues)(total->value, value) ? total->sum : PLAIN(nothing)();
    PLAIN(absorb)(&sum, value.element);
    const SELF(Value) own = {sum.value, value.first, value.last, value.kind};
    *total = (SELF(Total)){SELF(both)(total->value, own, sum.value), sum};
}

INLINE SELF(Value) SELF(short_of)(SELF(Value) before, SELF(Fed) fed) {
    return SELF(both)(before, SELF(keyed)(PLAIN(identity)(), fed.first), before.element);
}

INLINE void SELF(hold)(SELF(Run) *run, int k, SELF(Fed) fed) {
    run->values[k] = fed.element, run->keys[k] = fed.first;
}

INLINE SELF(Element) SELF(scan_point)(SELF(Run) *run, int k, SELF(Element) before) {
    const SELF(Element) running = PLAIN(join)(before, run->values[k]);
    if (STORES_SCANS) run->values[k] = SELF(EXCLUSIVE) ? before : running;
    return running;
}

INLINE SELF(Value) SELF(scan_run)(SELF(Run) *run, int count) {
    run->open = 0;
    if (!count) return SELF(identity)();
    int open = count; /* up to the first change of key */
    SELF(Element) running = PLAIN(identity)();
    SELF(Key) last = run->keys[0];
#if CPU
    int tail = 0; /* from the last one */
    VECTORIZE for (int k = 1; k < count; k++) {
        const bool changes = run->keys[k] != run->keys[k - 1];
        const int early = changes ? k : count, late = changes ? k : 0;
        open = early < open ? early : open, tail = late > tail ? late : tail;
    }
    /* A run with one key, and the total of any run, need no comparisons. */
    if (!STORES_SCANS || open == count) {
        UNROLL_BY_8 for (int k = tail; k < count; k++) running = SELF(scan_point)(run, k, running);
    } else {
        UNROLL_BY_8 for (int k = 0; k < count; last = run->keys[k++]) running =
            SELF(scan_point)(run, k, run->keys[k] == last ? running : PLAIN(identity)());
    }
    last = run->keys[count - 1];
#else
    EACH_COLUMN (k, count) {
        const bool changes = k > 0 && run->keys[k] != last;
        running = SELF(scan_point)(run, k, changes ? PLAIN(identity)() : running);
        if (changes) open = min(open, k);
        last = run->keys[k];
    }
#endif
    run->open = open;
    return (SELF(Value)){running, run->keys[0], last, open == count ? ONE_KEY : MANY_KEYS};
}

/* How many of a run's points continue the stretch before it. */
INLINE int SELF(reach)(SELF(Run) *run, SELF(Value) before) {
    if (!run->open || before.kind == NO_KEY) return 0;
    const int count = before.last == run->keys[0] ? run->open : 0;
    run->open = before.kind == ONE_KEY ? count : 0;
    return count;
}

INLINE void SELF(precede)(SELF(Run) *run, int count, SELF(Value) before) {
    const int reached = SELF(reach)(run, before);
    VECTORIZE EACH_COLUMN (k, reached) run->values[k] = PLAIN(join)(before.element, run->values[k]);
}

INLINE void SELF(advance)(SELF(Run) *run, int count, const SELF(Total) *before) {
    const int reached = SELF(reach)(run, before->value);
    VECTORIZE EACH_COLUMN (k, reached) run->values[k] = PLAIN(after)(&before->sum, run->values[k]);
}
