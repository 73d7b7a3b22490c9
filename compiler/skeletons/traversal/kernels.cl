/* All kernels of a pass take the same parameters. */
#define KERNEL(name)                                                                               \
    kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void name(                           \
        long4 extent, long4 low, long4 high, long4 cut, long4 steps PARAMETERS)
#define ENTER                                                                                      \
    local u64 exchange[EXCHANGE / 8 + 1];                                                          \
    const Given given[1] = {GIVEN};                                                                \
    State state[1];                                                                                \
    Walk walk[1] = {{point_of(extent), point_of(low), point_of(high), (uint)get_group_id(0),       \
                     (uint)get_num_groups(0), GROUP > 1 ? get_local_id(0) : 0, 1, 0, exchange}}

#if PREPARES
KERNEL(prepare_results) {
    ENTER;
    prepare_all(IN_CONTEXT);
}
#endif

KERNEL(visit_grid) {
    local Shared shared;
    ENTER;
#if SLICING
    const u32 slices = steps.w, group = walk->group;
    walk->slice = group % slices, walk->group = group / slices,
    walk->groups = (u32)walk->groups / slices;
#endif
#if BANDED
    find_bands(walk, banding);
#endif
    traverse(IN_CONTEXT, &shared, cut, steps);
}

#if MERGES
KERNEL(merge_results) {
    ENTER;
#if CHAINED
    walk->phase = FIRST_PHASE;
#endif
    merge_all(IN_CONTEXT);
}
#endif
