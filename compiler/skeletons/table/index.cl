/* A table has at most 2^31 cells, so an index that is outside it stays so in 32 bits. */
#define TABLE_INDEX(i) (sizeof(i) <= 4 ? (u32)(i) : (u32)min((u64)(i), (u64)UINT_MAX))
