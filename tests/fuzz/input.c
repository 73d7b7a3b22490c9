#include "input.h"

#include "check/check.h"
#include "ir/node.h"
#include "variants.h"
#include "workbench/descriptor.h"

#include <stdlib.h>

typedef const Source *Reader(Arena *arena, const char *path, const char **problem, bool *readable);
Reader __real_source_read, __wrap_source_read; /* NOLINT(bugprone-reserved-identifier) */

/* A mutated path must not lead to the machine's own files. */
const Source *__wrap_source_read(Arena *arena, const char *path, const char **problem,
                                 bool *readable) {
    return __real_source_read(arena, format(arena, INCLUDED_FOLDER "/%s", path_file_name(path)),
                              problem, readable);
}

/* A literal's type must be settled by now, or each printer would pick its own. */
static void check_typed(Visitor *visitor, Expression *node) {
    if (is_untyped(node->type) || is_error(node->type)) abort();
    if (node->function) visit_block(visitor, node->function->body);
}

const Module *check_input(Arena *arena, const char *bytes, size_t length) {
    const char *problem = NULL;
    const Source *source = source_from_bytes(arena, "input.kspec", bytes, length, &problem);
    Diagnostics diagnostics = {.text.arena = arena};
    const Module *module = source ? check_module(source, (Overrides){0}, &diagnostics) : NULL;
    bool explained = problem || (diagnostics.errors && diagnostics.text.length);
    if (explained != !module) abort();
    for (int i = 0; module && i < module->ops.count; i++)
        for (int j = 0; j < module->ops.items[i]->passes.count; j++)
            visit_block(&(Visitor){.expression = check_typed},
                        module->ops.items[i]->passes.items[j]->body);
    return module;
}

Generated emit_input(const Module *module, Text *variants) {
    Arena *arena = variants->arena;
    Generated generated = compile_module(arena, module, &(Inspection){.verifies = true});
    for (int i = 0; i < module->ops.count; i++) {
        kspec_op op = describe_op(arena, generated.plans[i]);
        list_variants(variants, &op);
    }
    return generated;
}
