INLINE int SELF(bin)(const SELF(Bins) *bins, SELF(Sample) sample) {
    return SELF(holds)(bins, sample) ? (int)SELF(index)(bins, sample) : -1;
}
