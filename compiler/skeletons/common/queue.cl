/* Feeding this sink would keep a CPU's loop over a run from vectorizing. So that loop only queues
 * each point's value, and a second one feeds them. */
typedef struct {
    SELF(Lane) lanes[SELF(LANES)][CPU ? RUN : 1];
} SELF(Queue);

INLINE void SELF(feed_queued)(const SELF(Given) *given, SELF(State) *state, const Walk *walk,
                              Place at, SELF(Queue) *queue, SELF(Fed) fed) {
#if CPU
    UNROLL for (int lane = 0; lane < SELF(LANES); lane++) queue->lanes[lane][at.column] =
        ((SELF(Lane) *)&fed)[lane];
#else
    SELF(feed)(given, state, walk, at, fed);
#endif
}

INLINE void SELF(dequeue)(const SELF(Given) *given, SELF(State) *state, const Walk *walk,
                          const SELF(Queue) *queue, int k, int copy) {
    SELF(Fed) fed;
    UNROLL for (int lane = 0; lane < SELF(LANES); lane++)((SELF(Lane) *)&fed)[lane] =
        queue->lanes[lane][k];
    SELF(feed)(given, state, walk, (Place){walk->corners[0], 0, k, 0, INSIDE, copy}, fed);
}

INLINE void SELF(drain)(const SELF(Given) *given, SELF(State) *state, const Walk *walk,
                        const SELF(Queue) *queue) {
    const int count = CPU ? walk->counts[0] : 0;
    int k = 0;
    for (; k + 8 <= count; k += 8) {
        UNROLL for (int copy = 0; copy < 8; copy++)
            SELF(dequeue)(given, state, walk, queue, k + copy, copy);
    }
    ONE_BY_ONE for (; k < count; k++) SELF(dequeue)(given, state, walk, queue, k, 0);
}
