#include "support/arena.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Under sanitizers every object is its own allocation, so that overruns show. */
#ifdef KSPEC_SANITIZE
enum { BLOCK_SIZE = 0 };
#else
enum { BLOCK_SIZE = 1 << 16 };
#endif
enum { ALIGNMENT = 16 };

struct ArenaBlock {
    struct ArenaBlock *previous;
    _Alignas(ALIGNMENT) char data[];
};

static char *add_block(Arena *arena, size_t size) {
    struct ArenaBlock *block = calloc(1, sizeof *block + size);
    if (!block) {
        fputs("kspecc: error: out of memory\n", stderr);
        exit(1);
    }
    block->previous = arena->blocks;
    arena->blocks = block;
    arena->size += size;
    return block->data;
}

void *arena_allocate(Arena *arena, size_t size) {
    if (size * 4 >= BLOCK_SIZE + (size_t)1 || size == 0) return add_block(arena, size);
    size = (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (size > arena->room) {
        arena->next = add_block(arena, BLOCK_SIZE);
        arena->room = BLOCK_SIZE;
    }
    arena->room -= size;
    arena->next += size;
    return arena->next - size;
}

void arena_free(Arena *arena) {
    while (arena->blocks) {
        struct ArenaBlock *block = arena->blocks;
        arena->blocks = block->previous;
        free(block);
    }
    *arena = (Arena){0};
}

char *arena_string(Arena *arena, const char *start, size_t length) {
    return memcpy(arena_allocate(arena, length + 1), start, length);
}

/* A list's capacity is its count rounded up to a power of two, so it needs no field. */
void *arena_grow(Arena *arena, void *items, int count, size_t item_size) {
    if (count & (count - 1)) return items;
    void *larger = arena_allocate(arena, (count ? 2 * (size_t)count : 1) * item_size);
    return count ? memcpy(larger, items, (size_t)count * item_size) : larger;
}
