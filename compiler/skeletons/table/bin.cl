INLINE int SELF_bin(const SELF_Bins *bins, SELF_Sample sample) {
    return SELF_holds(bins, sample) ? (int)SELF_index(bins, sample) : -1;
}
