#include "transform/transform.h"

#include "ir/rewrite.h"

Passes number_passes(Arena *arena, const Op *op) {
    Passes passes = {0};
    for (int i = 0; i < op->passes.count; i++) {
        Pass *pass = pass_with_body(arena, op->passes.items[i], op->passes.items[i]->body);
        APPEND(arena, pass->origins, i);
        APPEND(arena, passes, pass);
    }
    return passes;
}
