/* All kernels of a pass take the same parameters. `steps.w` is the number of slices. */
#define KERNEL(name)                                                                               \
    kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void name(                           \
        long4 extent, long4 low, long4 high, long4 cut, long4 steps PARAMETERS)
#define ENTER(slices)                                                                              \
    local u64 exchange[EXCHANGE / 8 + 1];                                                          \
    const Given given[1] = {GIVEN};                                                                \
    State state[1];                                                                                \
    Walk walk[1] = {{point_of(extent), point_of(low), point_of(high),                              \
                     (uint)get_group_id(0) / (slices), (uint)get_num_groups(0) / (slices),         \
                     GROUP > 1 ? get_local_id(0) : 0, 1, (uint)get_group_id(0) % (slices),         \
                     exchange}}

#if PREPARES
KERNEL(prepare_results) {
    ENTER(1);
    prepare_all(IN_CONTEXT);
}
#endif

KERNEL(visit_grid) {
    local Shared shared;
    ENTER(SLICING ? (uint)steps.w : 1);
    traverse(IN_CONTEXT, &shared, cut, steps);
}

#if MERGES
KERNEL(merge_results) {
    ENTER(1);
#if CHAINED
    walk->phase = FIRST_PHASE;
#endif
    merge_all(IN_CONTEXT);
}
#endif
