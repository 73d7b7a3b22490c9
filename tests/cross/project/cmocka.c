#include "cmocka.h"

#include <stdlib.h>

void _fail(const char *file, int line) {
    print_error("%s:%d: failed\n", file, line);
    exit(1);
}

int run_tests(const struct CMUnitTest *tests, size_t count, int (*setup)(void **),
              int (*teardown)(void **)) {
    void *state = NULL;
    if (setup && setup(&state)) return 1;
    for (size_t i = 0; i < count; i++) {
        print_message("%s\n", tests[i].name);
        tests[i].run(&state);
    }
    return teardown ? teardown(&state) : 0;
}
