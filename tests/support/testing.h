/* cmocka, with the headers that it needs first, and assertions about statuses. */
#ifndef KSPEC_TESTS_TESTING_H
#define KSPEC_TESTS_TESTING_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define LENGTH(array) (sizeof(array) / sizeof *(array))

#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)
#define assert_ok(call) check_status((int)(call), 0, "", __FILE__, __LINE__)
#define assert_refused(call, status, words)                                                        \
    check_status((int)(call), status, words, __FILE__, __LINE__)
/* The array starts with the listed values of its type. */
#define assert_values(Type, array, ...)                                                            \
    assert_memory_equal(array, ((const Type[]){__VA_ARGS__}), sizeof((const Type[]){__VA_ARGS__}))

static inline void check_contains(const char *text, const char *part, const char *file, int line) {
    if (strstr(text, part)) return;
    print_error("expected \"%s\" in:\n%s\n", part, text);
    _fail(file, line);
}

void check_status(int status, int expected, const char *words, const char *file, int line);

/* A group's setup and teardown, whose state is a kspec_context. */
int open_context(void **state);
int close_context(void **state);

/* Zeroed, and never NULL. */
void *allocate(size_t bytes);
uint64_t next_random(uint64_t *state);

#endif
