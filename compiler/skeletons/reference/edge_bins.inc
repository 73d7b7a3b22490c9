KSPEC_INLINE f64 kspec_edge(i64 index, i64 bins, f64 low, f64 high, bool single) {
    f64 edge = index == bins ? high : low + (f64)index * ((high - low) / (f64)bins);
    return single ? (f32)edge : edge;
}

/* The bin whose edges hold the sample, by bisection; -1 if none does. */
KSPEC_INLINE i64 kspec_edge_bin(f64 sample, i64 bins, f64 low, f64 high, bool closed, bool single) {
    f64 end = kspec_edge(bins, bins, low, high, single);
    if (!(sample >= kspec_edge(0, bins, low, high, single) && (closed ? sample <= end : sample < end))) return -1;
    i64 first = 0, last = bins - 1;
    while (first < last) {
        i64 middle = first + (last - first + 1) / 2;
        if (sample >= kspec_edge(middle, bins, low, high, single)) first = middle;
        else last = middle - 1;
    }
    return first;
}
