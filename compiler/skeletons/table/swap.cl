#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#endif

/* Atomically replaces the value at `address` by `wanted`, an expression of `old`, while `needed`
 * holds. `old` starts as a guess, and ends as the value that was there. */
#define SWAP(sink, space, address, old, wanted, needed)                                            \
    while (needed) {                                                                               \
        const sink##Bits guess = sink##AS_BITS(old);                                               \
        const sink##Bits seen =                                                                    \
            sink##EXCHANGE((volatile space sink##Bits *)(address), guess, sink##AS_BITS(wanted));  \
        if (seen == guess) break;                                                                  \
        old = sink##AS_AMOUNT(seen);                                                               \
    }
