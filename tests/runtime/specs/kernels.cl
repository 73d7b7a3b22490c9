kernel void scalars(char tiny, ushort small, long large, float real, int3 triple, uchar4 quad,
                    global long *seen) {
    vstore4((long4)(tiny, small, large, (long)(real * 4)), 0, seen);
    vstore3(convert_long3(triple), 0, seen + 4);
    vstore4(convert_long4(quad), 0, seen + 7);
}

kernel void reverse(global uint *values, local uint *shared, int group) {
    shared[get_local_id(0)] = values[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    values[get_global_id(0)] = shared[group - 1 - get_local_id(0)];
}

kernel void locate(global uint *places) {
    size_t index = 0, digits = 0;
    for (int axis = get_work_dim() - 1; axis >= 0; axis--) {
        index = index * get_global_size(axis) + get_global_id(axis) - get_global_offset(axis);
        digits = digits * 10 + get_global_id(axis);
    }
    places[index] = digits;
}

kernel void wrong_count(global uint *values, uint amount) { values[0] = amount; }
kernel void wrong_type(global uint *values, int amount) { values[0] = amount; }
kernel void wrong_space(local uint *values) { values[0] = 0; }
