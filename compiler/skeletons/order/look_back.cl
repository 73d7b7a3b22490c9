#if LOOKS_BACK
/* Running values in one sweep. Groups take batches of runs in order; see traversal/chunks.cl. Each
 * posts its batch's total, and adds up the posts before it until it meets one that is COMPLETE:
 * that counts all earlier batches too. Every word of a post has its own flag, so no fence is
 * needed.
 *
 * Nothing promises that another group gets to run, so a group looks in vain at most PATIENCE times.
 * It then stores nothing, and puts its batch in the queue. A second kernel, without
 * TOTALS, finds every post made and finishes those batches. Usually there are none.
 *
 * The queue has the next ticket, the count of batches that were put off, and those batches. The
 * exchange has a ticket, a verdict, the value before the batch, and each warp's total. */
#define WARPS (GROUP / WARP_LANES)
#define POST_WORDS ((int)sizeof(SELF(Words)) / 4)
#ifdef __NV_CL_C_VERSION
#define PUT_POST(address, word) (*(address) = (word))
#define GET_POST(address) (*(address))
#else
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#define PUT_POST(address, word) atom_xchg(address, word)
#define GET_POST(address) atom_add(address, 0)
#endif
enum { UNPOSTED, PARTIAL, COMPLETE };

INLINE void put_off(global u32 *queue, const Walk *walk) {
    queue[2 + atomic_inc(queue + 1)] = walk->panel;
}

INLINE volatile global u64 *SELF(post_of)(const SELF(Given) *given, i64 batch) {
    return (volatile global u64 *)given->totals + batch * POST_WORDS;
}

INLINE void SELF(clear_posts)(const SELF(Given) *given, const Walk *walk) {
    const i64 words = cover(walk->extent.column, GROUP * RUNS * RUN) * POST_WORDS,
              first = walk->group * GROUP + walk->item;
    for (i64 k = first; k < words; k += walk->groups * GROUP) SELF(post_of)(given, 0)[k] = UNPOSTED;
    if (first == 0) given->queue[0] = given->queue[1] = 0;
}

INLINE void SELF(post)(const SELF(Given) *given, i64 batch, u64 flag, SELF(Value) value) {
    SELF(Words) own;
    own.words[POST_WORDS - 1] = 0;
    own.value = value;
    UNROLL for (int k = 0; k < POST_WORDS; k++)
        PUT_POST(SELF(post_of)(given, batch) + k, flag << 32 | own.words[k]);
}

/* Returns the flag. A post that is half written counts as none. */
INLINE u32 SELF(read_post)(const SELF(Given) *given, i64 batch, SELF(Value) *value) {
    SELF(Words) seen;
    u32 flag = PARTIAL | COMPLETE;
    UNROLL for (int k = 0; k < POST_WORDS; k++) {
        const u64 word = GET_POST(SELF(post_of)(given, batch) + k);
        seen.words[k] = word;
        flag &= word >> 32;
    }
    *value = seen.value;
    return flag;
}

INLINE local SELF(Exchanged) *SELF(warp_totals)(const Walk *walk) {
    return (local SELF(Exchanged) *)(walk->exchange + 2) + 1;
}

/* Joins the lanes' posts in order. A higher lane has an earlier batch. */
INLINE SELF(Value) SELF(join_posts)(const Walk *walk, SELF(Value) value) {
    UNROLL for (int distance = 1; distance < WARP_LANES; distance *= 2) {
        const SELF(Value) other = SELF(shuffle)(value, FROM_ACROSS, distance);
        value = walk->item & distance ? SELF(join)(value, other) : SELF(join)(other, value);
    }
    return value;
}

/* The first warp's work, with a post for each lane. False if it gives up. */
INLINE bool SELF(gather_posts)(const SELF(Given) *given, const Walk *walk, SELF(Value) *before) {
    SELF(Value) own = SELF(identity)();
    i64 batch = walk->panel - 1 - walk->item;
    for (int patience = TOTALS ? PATIENCE : 1; patience > 0;) {
        SELF(Value) seen = SELF(identity)();
        const u32 flag = batch < 0 ? COMPLETE : SELF(read_post)(given, batch, &seen),
                  complete = lanes_where(flag == COMPLETE), needed = complete ^ (complete - 1);
        if (lanes_where(flag == UNPOSTED) & needed) {
            patience--;
            continue;
        }
        if (!(needed >> walk->item & 1)) seen = SELF(identity)();
        own = SELF(join)(SELF(COMMUTES) ? seen : SELF(join_posts)(walk, seen), own);
        if (complete) {
            *before = SELF(COMMUTES) ? SELF(across_warp)(own, WARP_LANES) : own;
            return true;
        }
        batch -= WARP_LANES;
    }
    return false;
}

/* Posts the batch's total, and sets about finding what precedes it. */
INLINE void SELF(look_back)(const SELF(Given) *given, const Walk *walk, SELF(Value) total) {
    if (walk->item >= WARP_LANES) return;
    const bool exists = walk->first < walk->end, leads = TOTALS && exists && walk->item == 0;
    SELF(Value) before = SELF(identity)();
    if (leads) SELF(post)(given, walk->panel, PARTIAL, total);
    const bool found = exists && SELF(gather_posts)(given, walk, &before);
    if (leads && found) SELF(post)(given, walk->panel, COMPLETE, SELF(join)(before, total));
    if (leads && !found) put_off(given->queue, walk);
    if (walk->item == 0) walk->exchange[1] = found, SELF(warp_totals)(walk)[-1] = before;
}

/* Every work-item calls it. False if the batch is not to be stored. */
INLINE bool SELF(await)(const Walk *walk, SELF(Value) *before) {
    SYNC();
    *before = SELF(warp_totals)(walk)[-1];
    return walk->exchange[1];
}

/* Takes each warp's total, and returns that of the warps before it. */
INLINE SELF(Value) SELF(rank_warps)(const Walk *walk, SELF(Value) own, SELF(Value) *all) {
    SELF(Value) before = SELF(identity)();
    if (LANE_OF(walk) == 0) SELF(warp_totals)(walk)[WARP_OF(walk)] = own;
    SYNC();
    *all = SELF(identity)();
    UNROLL_BY_8 for (int warp = 0; warp < WARPS; warp++) {
        if (warp == WARP_OF(walk)) before = *all;
        *all = SELF(join)(*all, SELF(warp_totals)(walk)[warp]);
    }
    return before;
}
#endif
