#include "emit/interface.h"

#include "emit/kernels.h"
#include "emit/printer.h"

#include <string.h>

/* The #line makes a driver's log name the user's own file and lines. */
static const char *extern_source(Arena *arena, const Module *module, const Op *op) {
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

/* The runtime counts an extern op's pieces as lines when it corrects a driver's log. */
static Strings lines_of(Arena *arena, const char *source) {
    Strings lines = {0};
    for (size_t length = 0; *source; source += length) {
        length = strcspn(source, "\n");
        length = length < LONGEST_LITERAL ? length + (source[length] == '\n') : LONGEST_LITERAL;
        APPEND(arena, lines, arena_string(arena, source, length));
    }
    return lines;
}

Generated emit_module(Arena *arena, const Module *module, Plan **plans) {
    Generated generated = {plans, .programs = NEW_ARRAY(arena, Strings, module->ops.count)};
    emit_kernels(arena, module, &generated);
    for (int i = 0; i < module->ops.count; i++)
        if (module->ops.items[i]->kernel_source)
            generated.programs[i] =
                lines_of(arena, extern_source(arena, module, module->ops.items[i]));
    generated.source = emit_source(arena, module, &generated);
    generated.header = guard_header(arena, module, emit_header(arena, module), generated.source);
    return generated;
}
