/* Half of the mutations swap a word for one of its own kind. Changed bytes seldom parse, and only
 * a spec that parses reaches the checker and the stages after it. */
#include "input.h"

#include <ctype.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t length, size_t room);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t length, size_t room, unsigned seed);

enum { ATTEMPTS = 8 };

static const char numbers[] =
    "0 1 2 3 4 7 16 31 32 63 64 255 256 4096 65536 268435456 2147483647 2147483648 4294967295 "
    "4294967296 9223372036854775807 18446744073709551615 0.5 1e38 1e300 1e-320 NAN INFINITY";

static const char *const kinds[] = {
    "u8 u16 u32 u64 i8 i16 i32 i64 f32 f64 u8x3 u8x4 i8x2 u16x4 i32x3 u64x2 f32x2 f32x4 f64x3 bool",
    numbers,
    "+ - * / % << >> & | ^ < <= > >= == != && ||",
    "= += -= *= /= %= <<= >>= &= |= ^= <-",
    "sum min max argmin argmax list",
    "clamp wrap mirror symmetric",
    "in out inout",
    "let var",
    "scan exscan",
    "group items groups",
    "bilinear sample",
    "abs sign floor sqrt exp isnan any all popcount clz as_u8 as_i32 as_u64 as_f32 as_f64",
    "dot pow fmod hypot mul_hi",
};

/* 0 for what stands between words. */
static int class_of(char letter) {
    if (isalnum((unsigned char)letter) || letter == '_') return 1;
    return letter && strchr("+-*/%<>&|^=!", letter) ? 2 : 0;
}

static size_t draw(uint64_t *state, size_t count) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (size_t)(*state >> 33) % count;
}

static const char *any_word(Arena *arena, const char *text, uint64_t *state, size_t *start) {
    size_t first = draw(state, strlen(text));
    while (first && !class_of(text[first])) first--;
    while (first && class_of(text[first - 1]) == class_of(text[first])) first--;
    size_t end = first + 1;
    while (text[end] && class_of(text[end]) == class_of(text[first])) end++;
    if (start) *start = first;
    return arena_string(arena, text + first, end - first);
}

static const char *swap_word(Arena *arena, const char *text, uint64_t *state) {
    size_t start = 0;
    const char *word = any_word(arena, text, state, &start), *others = text;
    for (int i = 0; i < COUNT_OF(kinds); i++)
        if (is_one_of(word, kinds[i])) others = kinds[i];
    const char *other = any_word(arena, others, state, NULL);
    if (others == text && !draw(state, 2))
        other = format(arena, "(%s %s %s)", word, any_word(arena, kinds[2], state, NULL),
                       any_word(arena, draw(state, 2) ? numbers : word, state, NULL));
    else if (others == kinds[0] && !draw(state, 2)) return replace(arena, text, word, other);
    return format(arena, "%.*s%s%s", (int)start, text, other, text + start + strlen(word));
}

static size_t mutate(uint8_t *bytes, size_t length, size_t room, uint64_t *state) {
    if (draw(state, 2) || !length || !*bytes) return LLVMFuzzerMutate(bytes, length, room);
    Arena arena = {0};
    const char *text = swap_word(&arena, arena_string(&arena, (char *)bytes, length), state);
    length = strnlen(text, room);
    memcpy(bytes, text, length);
    arena_free(&arena);
    return length;
}

/* With FUZZ_VALID set, a mutation is kept only if the spec is still accepted. A corpus otherwise
 * fills with faulty specs, which say little about the later stages. */
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t length, size_t room, unsigned seed) {
    uint64_t state = seed;
    if (!getenv("FUZZ_VALID")) return mutate(bytes, length, room, &state);
    Arena arena = {0};
    uint8_t *trial = arena_allocate(&arena, length + room);
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        size_t changed = mutate(memcpy(trial, bytes, length), length, room, &state);
        if (!check_input(&arena, (const char *)trial, changed)) continue;
        memcpy(bytes, trial, changed);
        length = changed;
    }
    arena_free(&arena);
    return length;
}
