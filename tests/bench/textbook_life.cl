kernel void life(global const uchar *cells, global uchar *next, int h, int w) {
    int x = get_global_id(0), y = get_global_id(1), alive = 0;
    for (int row = y - 1; row <= y + 1; row++)
        for (int column = x - 1; column <= x + 1; column++)
            if (row >= 0 && row < h && column >= 0 && column < w)
                alive += cells[(size_t)row * w + column] != 0;
    size_t here = (size_t)y * w + x;
    next[here] = alive == 3 || (alive == 4 && cells[here]) ? 255 : 0;
}
