kernel void reverse(global const int *from, local int *room, int group, global int *to) {
    room[get_local_id(0)] = from[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    to[get_global_id(0)] = room[group - 1 - get_local_id(0)];
}
