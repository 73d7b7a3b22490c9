/* Prints the C file: the embedded kernels, each op's descriptor and reference, and the thin
 * functions that hand them to the runtime. */
#include "emit/interface.h"

#include "emit/reference.h"
#include "emit/reference_reducers.h"
#include "emit/skeleton.h"

#include <string.h>

static void print_piece(Text *text, const char *name, const char *piece) {
    append(text, format(text->arena, "static const char %s[] =", name));
    for (size_t length = 0; *piece; piece += length) {
        length = strcspn(piece, "\n");
        length += piece[length] == '\n';
        append(text, format(text->arena, "\n    %s", quote(text->arena, piece, length)));
    }
    append(text, ";\n");
}

/* `names` has those of the pieces that earlier ops have printed. */
static void print_program(Text *text, Map *names, const Op *op, Strings pieces) {
    Arena *arena = text->arena;
    Strings list = {0};
    blank_line(text);
    for (int i = 0; i < pieces.count; i++) {
        char *name = map_get(names, pieces.items[i]);
        if (!name) {
            name = format(arena, "kspec_text%d", (int)names->count + 1);
            map_put(arena, names, pieces.items[i], name);
            print_piece(text, name, pieces.items[i]);
        }
        APPEND(arena, list, name);
    }
    line(text, "static const char *const kspec_source_%s[] = {%s, NULL};", op->name,
         join(arena, list, ", "));
}

static const char *literal(Arena *arena, const char *string) {
    return string ? quote(arena, string, strlen(string)) : "NULL";
}

static void print_steps(Text *text, const char *name, Steps steps) {
    Arena *arena = text->arena;
    blank_line(text);
    line(text, "static const kspec_step %s[] = {", name);
    for (int i = 0; i < steps.count; i++) {
        Step step = steps.items[i];
        line(text, "{KSPEC_%s, %s, %s},", action_name(step.action), literal(arena, step.name),
             literal(arena, step_text(arena, &step)));
    }
    line(text, "{KSPEC_END, NULL, NULL},\n};");
}

static void print_parameter(Text *text, Listed listed) {
    static const char *const roles[] = {"SCALAR", "IN", "OUT", "RESULT", "INOUT", "TEMP", "LOCAL"};
    line(text, "{\"%s\", KSPEC_%s, {KSPEC_%s, %d, %d, %d}, %#llx},", listed.name,
         roles[listed.role], upper_case(text->arena, scalar_name(listed.element.scalar)),
         listed.element.lanes, listed.rank, listed.is_image, (unsigned long long)listed.may_alias);
}

static void print_descriptor(Text *text, const Module *module, const Plan *plan) {
    Arena *arena = text->arena;
    const Op *op = plan->op;
    const char *name = op->name;
    int count = plan->checks->listed.count;
    blank_line(text);
    line(text, "static const kspec_parameter kspec_parameters_%s[] = {", name);
    for (int i = 0; i < count; i++) print_parameter(text, plan->checks->listed.items[i]);
    line(text, "};");
    print_steps(text, format(arena, "kspec_checks_%s", name), plan->checks->steps);
    print_steps(text, format(arena, "kspec_plan_%s", name), plan->steps);
    const char *reference = op->kernel_source ? "NULL" : format(arena, "kspec_reference_%s", name);
    blank_line(text);
    if (!op->kernel_source) line(text, "static kspec_reference %s;", reference);
    line(text, "static const kspec_op kspec_op_%s = {", name);
    line(text,
         "%d, \"%s_%s\", kspec_source_%s, %d, kspec_parameters_%s, kspec_checks_%s, kspec_plan_%s, "
         "%u, %s, "
         "%s,\n};",
         KSPEC_DESCRIPTOR_VERSION, module->name, name, name, count, name, name, name, plan->needs,
         reference, literal(arena, op->kernel_source ? name : NULL));
}

static void print_pitches(Text *text, const Op *op) {
    Arena *arena = text->arena;
    Strings pitches = {0};
    for (int i = 0; i < op->parameters.count; i++) {
        int count = pitch_count(op, i);
        APPEND(arena, pitches,
               count ? format(arena, "%s%s", count == 1 ? "&" : "", pitch_label(arena, i))
                     : "NULL");
    }
    line(text, "const size_t *const pitches[] = {%s};", join(arena, pitches, ", "));
}

static void print_entry(Text *text, const Module *module, const Op *op, Form form,
                        const char *prefix) {
    Arena *arena = text->arena;
    Strings arguments = {0}, sizes = {0};
    for (int i = 0; i < op->parameters.count; i++) {
        const Variable *scalar = op->parameters.items[i].scalar;
        const Array *array = op->parameters.items[i].array;
        if (scalar)
            APPEND(arena, arguments,
                   format(arena, "%s%s", scalar->type.lanes > 1 ? "" : "&", scalar->label));
        else if (array->role == ROLE_LOCAL) APPEND(arena, arguments, "NULL");
        else
            APPEND(arena, arguments,
                   form == FORM_LAUNCHER ? format(arena, "&%s.array", array->label) : array->label);
    }
    for (int i = 0; i < op->sizes.count; i++) APPEND(arena, sizes, op->sizes.items[i]->label);
    blank_line(text);
    line(text, "%s {\nconst void *const arguments[] = {%s};",
         print_prototype(arena, module, op, form, prefix), join(arena, arguments, ", "));
    if (form != FORM_LAUNCHER && sizes.count)
        line(text, "const size_t sizes[] = {%s};", join(arena, sizes, ", "));
    if (form == FORM_PITCHED) print_pitches(text, op);
    const char *given = sizes.count ? "sizes" : "NULL";
    if (form == FORM_LAUNCHER)
        line(text, "return kspec_run(&kspec_op_%s, launch, arguments);\n}", op->name);
    else if (form == FORM_HOST)
        line(text, "return kspec_run_host(&kspec_op_%s, context, arguments, %s);\n}", op->name,
             given);
    else if (form == FORM_PITCHED)
        line(text,
             "return kspec_run_host_pitched(&kspec_op_%s, context, arguments, pitches, %s);\n}",
             op->name, given);
    else line(text, "return kspec_run_reference(&kspec_op_%s, arguments, %s);\n}", op->name, given);
}

static void print_entries(Text *text, const Module *module, const Op *op, const char *prefix) {
    for (Form form = FORM_LAUNCHER; form < FORM_END; form = next_form(op, form))
        print_entry(text, module, op, form, prefix);
}

static void print_op_list(Text *text, const Module *module, const char *prefix) {
    line(text, "\nconst kspec_op *const %skspec_ops_%s[] = {", prefix, module->name);
    for (int i = 0; i < module->ops.count; i++)
        line(text, "&kspec_op_%s,", module->ops.items[i]->name);
    line(text, "NULL,\n};");
}

/* Where two modules of one name are linked statically, these are what the linker refuses. */
static void print_plain_names(Text *text, const Module *module) {
    Arena *arena = text->arena;
    const char *const prefix = "kspec_plain_",
                      *const declaration =
                          "KSPEC_API %s\n    KSPEC_LABEL(__USER_LABEL_PREFIX__, \"%s\");\n";
    line(text, "\n/* ---- The same without the digest, for dlsym and for other languages. */\n");
    line(text, "#ifdef KSPEC_LABEL");
    for (int i = 0; i < module->ops.count; i++) {
        const Op *op = module->ops.items[i];
        for (Form form = FORM_LAUNCHER; form < FORM_END; form = next_form(op, form))
            append(text,
                   format(arena, declaration, print_prototype(arena, module, op, form, prefix),
                          function_name(arena, module, op, form)));
    }
    const char *list = format(arena, "kspec_ops_%s", module->name);
    append(text, format(arena, declaration,
                        format(arena, "extern const kspec_op *const %s%s[]", prefix, list), list));
    for (int i = 0; i < module->ops.count; i++)
        print_entries(text, module, module->ops.items[i], prefix);
    print_op_list(text, module, prefix);
    line(text, "#endif");
}

const char *emit_source(Arena *arena, const Module *module, const Generated *generated) {
    Text text = {.arena = arena}, references = {.arena = arena};
    Printer printer = {.arena = arena, .helpers.arena = arena, .print_feed = print_reference_feed};
    append(&text, format(arena, "%s\n#include \"%s.h\"\n\n", banner(arena, module), module->stem));
    line(&text, "#include <kernspec/descriptor.h>\n#include <math.h>\n#include "
                "<stdbool.h>\n#include <stdlib.h>\n");
    line(&text,
         "#if KSPEC_DESCRIPTOR_VERSION != %d\n#error \"this file and the Kernspec runtime have "
         "different descriptor versions; run the runtime's own kspecc again\"\n#endif",
         KSPEC_DESCRIPTOR_VERSION);
    bool has_kernels = false;
    for (int i = 0; i < module->ops.count; i++) has_kernels |= !module->ops.items[i]->kernel_source;
    Map pieces = {0};
    for (int i = 0; i < module->ops.count; i++)
        print_program(&text, &pieces, module->ops.items[i], generated->programs[i]);
    for (int i = 0; i < module->ops.count; i++) {
        const Op *op = module->ops.items[i];
        line(&text, "\n/* ---- %s */", op->name);
        print_descriptor(&text, module, generated->plans[i]);
        print_entries(&text, module, op, "");
        if (op->kernel_source) continue;
        blank_line(&references);
        print_reference(&printer, &references, generated->plans[i]->checks);
    }
    if (module->ops.count) {
        print_op_list(&text, module, "");
        print_plain_names(&text, module);
    }
    if (has_kernels)
        append(&text, format(arena, "\n%s\n%s\n%s", skeleton_text("reference/prelude"),
                             text_string(&printer.helpers), references.data));
    return text.data;
}
