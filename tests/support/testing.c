#include "testing.h"

#include <kernspec.h>

void check_status(int status, int expected, const char *words, const char *file, int line) {
    if (status != expected) {
        print_error("status %d, expected %d: %s\n", status, expected,
                    status ? kspec_last_error() : "");
        _fail(file, line);
    }
    check_contains(kspec_last_error(), words, file, line);
}

int open_context(void **state) {
    kspec_context *context = NULL;
    if (kspec_open(&context, NULL)) print_error("%s\n", kspec_last_error());
    *state = context;
    return context ? 0 : -1;
}

int close_context(void **state) {
    kspec_close(*state);
    return 0;
}

void *allocate(size_t bytes) {
    void *memory = calloc(bytes + 1, 1);
    if (!memory) abort();
    return memory;
}

uint64_t next_random(uint64_t *state) {
    uint64_t bits = *state += 0x9e3779b97f4a7c15U; /* SplitMix64 */
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}
