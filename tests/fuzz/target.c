/* libFuzzer's entry: from text to emitted code. */
#include "input.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    Arena arena = {0};
    const Module *module = check_input(&arena, (const char *)bytes, length);
    if (module) emit_input(module, &(Text){.arena = &arena});
    arena_free(&arena);
    return 0;
}
