/* With STREAMING, a scan's results are too many for a CPU's cache. Whole lines of them then go
 * straight to memory, which saves reading each one first. False if these do not. */
#if STREAMING && VECTORIZES && defined(__x86_64__)
#define END_STREAMING() __builtin_ia32_sfence()
INLINE bool stream_out(global u8 *to, const void *from, int bytes) {
    if (((size_t)to | bytes) % 64) return false;
    for (int k = 0; k < bytes; k += 16) {
        uint4 piece;
        __builtin_memcpy(&piece, (const u8 *)from + k, 16);
        __builtin_nontemporal_store(piece, (global FourWords *)(to + k));
    }
    return true;
}
#else
#define END_STREAMING()
#define stream_out(to, from, bytes) false
#endif
