/* usage: fuzz_emit FILE
 * If the file is accepted, writes its code and its variants into the current folder. */
#include "input.h"
#include "kspecc/output.h"

#include <stdio.h>

int main(int count, char **words) {
    Arena arena = {0};
    const char *problem = count == 2 ? NULL : "give one file";
    FILE *file = problem ? NULL : fopen(words[1], "rb");
    if (!file) {
        fprintf(stderr, "fuzz_emit: %s\n", problem ? problem : "cannot read the file");
        return 2;
    }
    char *bytes = arena_allocate(&arena, MAX_SOURCE_BYTES);
    size_t length = fread(bytes, 1, MAX_SOURCE_BYTES, file);
    fclose(file);
    const Module *module = check_input(&arena, bytes, length);
    Text variants = {.arena = &arena};
    if (module) {
        Generated code = emit_input(module, &variants);
        Output outputs[] = {{"input.c", code.source},
                            {"input.h", code.header},
                            {"input.cl", code.kernels},
                            {"input.clh", code.bindings},
                            {"variants", text_string(&variants)}};
        problem = write_outputs(&arena, outputs, COUNT_OF(outputs), (Strings){0});
    }
    if (problem) fprintf(stderr, "fuzz_emit: %s\n", problem);
    arena_free(&arena);
    return problem ? 2 : 0;
}
