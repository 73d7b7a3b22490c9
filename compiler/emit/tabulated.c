#include "emit/tabulated.h"

#include "emit/context.h"
#include "transform/tabulate.h"

/* A CPU gathers nothing smaller than a word. */
static const char *entry_type(const Buffer *lookup) {
    Scalar scalar = lookup->read->type.scalar;
    return scalar_name(scalar_size(scalar) < 4 ? SCALAR_I32 : scalar);
}

const char *lookup_member(Printer *printer, const Buffer *lookup) {
    return format(printer->arena, "local %s *%s;", entry_type(lookup), lookup->label);
}

Code lookup_code(Printer *printer, const Buffer *lookup, Code key) {
    Code entry = primary(format(printer->arena, "state->%s[%s]", lookup->label, key.text));
    Scalar scalar = lookup->read->type.scalar;
    return scalar_size(scalar) < 4 ? cast_code(printer, scalar_name(scalar), entry) : entry;
}

void print_lookup_hook(Printer *printer, Text *text) {
    const Kernel *kernel = printer->kernel;
    line(text, "INLINE void fill_lookups(%s) {", context_parameters(printer));
    line(text, "ROLLED for (int k = walk->item; k < 256; k += GROUP) {");
    line(text, "const u8 " BYTE_LABEL " = k;");
    for (int i = 0; i < kernel->buffers.count; i++) {
        const Buffer *lookup = kernel->buffers.items[i];
        if (lookup->kind == BUFFER_LOOKUP)
            line(text, "state->%s[k] = %s;", lookup->label, print_text(printer, lookup->read));
    }
    line(text, "}\nSYNC();\n}");
}

void print_lookup_start(const Printer *printer, Text *text) {
    const Kernel *kernel = printer->kernel;
    for (int i = 0; i < kernel->buffers.count; i++) {
        const Buffer *lookup = kernel->buffers.items[i];
        if (lookup->kind == BUFFER_LOOKUP)
            line(text, "local %s %s[256];\nstate.%s = %s;", entry_type(lookup), lookup->label,
                 lookup->label, lookup->label);
    }
    if (buffer_of(kernel, BUFFER_LOOKUP))
        line(text, "fill_lookups(&given, &state, &walk%s);", image_list(printer, false));
}
