/* All memory of one compilation, freed at once; and the growable lists that live in it. */
#ifndef KSPEC_SUPPORT_ARENA_H
#define KSPEC_SUPPORT_ARENA_H

#include <stdbool.h>
#include <stddef.h>

#if defined(__MINGW32__) && !defined(__clang__) /* its `printf` means the one without %zu */
#define PRINTF_LIKE(position) __attribute__((format(gnu_printf, position, (position) + 1)))
#elif defined(__GNUC__)
#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))
#else
#define PRINTF_LIKE(position)
#endif

typedef struct Arena {
    struct ArenaBlock *blocks;
    char *next;
    size_t room;
    size_t size; /* of all blocks */
} Arena;

/* Zeroed memory. Never NULL: a compiler without memory says so and exits. */
void *arena_allocate(Arena *arena, size_t size);
void arena_free(Arena *arena);
char *arena_string(Arena *arena, const char *start, size_t length);
void *arena_grow(Arena *arena, void *items, int count, size_t item_size);

#define NEW(arena, Type) ((Type *)arena_allocate(arena, sizeof(Type)))
#define NEW_ARRAY(arena, Type, count)                                                              \
    ((Type *)arena_allocate(arena, sizeof(Type) * (size_t)(count)))
#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))

#define LIST(Type)                                                                                 \
    struct {                                                                                       \
        Type *items;                                                                               \
        int count;                                                                                 \
    }

/* `value` must not append to the same list. */
#define APPEND(arena, list, value)                                                                 \
    ((list).items = arena_grow(arena, (void *)(list).items, (list).count, sizeof *(list).items),   \
     (list).items[(list).count] = (value), (void)(list).count++)

#define APPEND_ALL(arena, list, others)                                                            \
    do {                                                                                           \
        for (int place_ = 0; place_ < (others).count; place_++)                                    \
            APPEND(arena, list, (others).items[place_]);                                           \
    } while (0)

/* For lists of pointers or numbers. */
#define APPEND_ONCE(arena, list, value)                                                            \
    do {                                                                                           \
        int place_ = 0;                                                                            \
        while (place_ < (list).count && (list).items[place_] != (value)) place_++;                 \
        if (place_ == (list).count) APPEND(arena, list, value);                                    \
    } while (0)

typedef LIST(const char *) Strings;
typedef LIST(int) Numbers;

#endif
