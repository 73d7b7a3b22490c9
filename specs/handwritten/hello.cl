kernel void hello(global uint *cells) {
    size_t x = get_global_id(0), y = get_global_id(1);
    cells[y * get_global_size(0) + x] = (1u << x) | (FIRST_ROW << y);
}
