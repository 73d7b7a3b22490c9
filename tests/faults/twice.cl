kernel void twice(global uint *values) { values[get_global_id(0)] *= 2; }
kernel void doubled(global const uint *values, global uint *results) {
    results[get_global_id(0)] = 2 * values[get_global_id(0)];
}
