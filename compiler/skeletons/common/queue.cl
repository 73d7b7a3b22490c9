/* Feeding this sink would keep a CPU's loop over a run from vectorizing. So that loop only queues
 * each point's value, and a second one feeds them. */
typedef struct {
    SELF_Lane lanes[SELF_LANES][CPU ? RUN : 1];
} SELF_Queue;

INLINE void SELF_feed_queued(const SELF_Given *given, SELF_State *state, const Walk *walk, Place at,
                             SELF_Queue *queue, SELF_Fed fed) {
#if CPU
    UNROLL for (int lane = 0; lane < SELF_LANES; lane++) queue->lanes[lane][at.column] =
        ((SELF_Lane *)&fed)[lane];
#else
    SELF_feed(given, state, walk, at, fed);
#endif
}

INLINE void SELF_dequeue(const SELF_Given *given, SELF_State *state, const Walk *walk,
                         const SELF_Queue *queue, int k, int copy) {
    SELF_Fed fed;
    UNROLL for (int lane = 0; lane < SELF_LANES; lane++)((SELF_Lane *)&fed)[lane] =
        queue->lanes[lane][k];
    SELF_feed(given, state, walk, (Place){walk->corners[0], 0, k, 0, INSIDE, copy}, fed);
}

INLINE void SELF_drain(const SELF_Given *given, SELF_State *state, const Walk *walk,
                       const SELF_Queue *queue) {
    const int count = CPU ? walk->counts[0] : 0;
    int k = 0;
    for (; k + 8 <= count; k += 8) {
        UNROLL for (int copy = 0; copy < 8; copy++)
            SELF_dequeue(given, state, walk, queue, k + copy, copy);
    }
    ONE_BY_ONE for (; k < count; k++) SELF_dequeue(given, state, walk, queue, k, 0);
}
