/* The offset of an element of five axes. The outermost needs no extent. */
long locate(long index, long4 shape, long start, long outer, long4 inner) {
    start += index % shape.w * inner.w;
    index /= shape.w;
    start += index % shape.z * inner.z;
    index /= shape.z;
    start += index % shape.y * inner.y;
    index /= shape.y;
    return start + index % shape.x * inner.x + index / shape.x * outer;
}

kernel void copy_strided(global uchar *to, global const uchar *from, long item_size, long count,
                         long4 inner_shape, long to_start, long to_outer, long4 to_inner,
                         long from_start, long from_outer, long4 from_inner) {
    for (long i = get_global_id(0); i < count; i += get_global_size(0)) {
        global uchar *target = to + locate(i, inner_shape, to_start, to_outer, to_inner);
        global const uchar *source =
            from + locate(i, inner_shape, from_start, from_outer, from_inner);
        if ((item_size | (size_t)target | (size_t)source) % 4 == 0) {
            for (long k = 0; k < item_size / 4; k++)
                ((global uint *)target)[k] = ((global const uint *)source)[k];
        } else {
            for (long k = 0; k < item_size; k++) target[k] = source[k];
        }
    }
}
