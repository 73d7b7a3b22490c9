#include "emit/interface.h"

#include <string.h>

Generated emit_module(Arena *arena, const Module *module) {
    Generated generated = {.plans = NEW_ARRAY(arena, OpPlan *, module->ops.count)};
    for (int i = 0; i < module->ops.count; i++)
        generated.plans[i] = plan_op(arena, module->ops.items[i]);
    generated.kernels = emit_kernels(arena, module, generated.plans);
    generated.source = emit_source(arena, module, &generated);
    generated.header = guard_header(arena, module, emit_header(arena, module), generated.source);
    return generated;
}

/* The #line makes a driver's log name the user's own file and lines. */
const char *extern_source(Arena *arena, const Module *module, const Op *op) {
    Text text = {.arena = arena};
    for (int i = 0; i < module->constants.count; i++) {
        const Constant *constant = &module->constants.items[i];
        Scalar scalar = constant->value->type.scalar;
        const char *value =
            print_number(arena, scalar == SCALAR_UNTYPED_FLOAT ? SCALAR_F32 : scalar,
                         constant->value->values[0], "L");
        if (value) append(&text, format(arena, "#define %s (%s)\n", constant->name, value));
    }
    append(&text,
           format(arena, "#line 1 %s\n%s\n", quote(arena, op->kernel_path, strlen(op->kernel_path)),
                  op->kernel_source->text));
    return text.data;
}
