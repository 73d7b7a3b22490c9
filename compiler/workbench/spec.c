#include "workbench/spec.h"

#include <stdio.h>
#include <string.h>

bool load_spec(Workbench *workbench) {
    const Options *options = &workbench->options;
    const char *problem = NULL;
    bool opened = false;
    workbench->source = source_read(workbench->arena, options->spec, &problem, &opened);
    if (!workbench->source)
        return complain(workbench, opened ? RESULT_FAULT : RESULT_MISUSE,
                        "cannot read the spec '%s': %s", options->spec, problem);
    Diagnostics diagnostics = {.text.arena = workbench->arena};
    workbench->module = check_module(workbench->source, options->overrides, &diagnostics);
    fputs(text_string(&diagnostics.text), stderr);
    if (!workbench->module) workbench->result = RESULT_FAULT;
    for (int i = 0; workbench->module && i < options->overrides.count; i++)
        if (!options->overrides.items[i].used)
            return complain(workbench, RESULT_MISUSE,
                            "-D %s changes nothing: %s has no such constant",
                            options->overrides.items[i].name, options->spec);
    return workbench->module;
}

bool is_named_op(const Workbench *workbench, const Op *op) {
    const char *name = workbench->options.op;
    return !name || equal(name, op->name) || (op->generic_name && equal(name, op->generic_name));
}

const Op *choose_op(Workbench *workbench) {
    Arena *arena = workbench->arena;
    const Options *options = &workbench->options;
    const Op *chosen = NULL;
    Strings all = {0}, named = {0};
    for (int i = 0; i < workbench->module->ops.count; i++) {
        const Op *op = workbench->module->ops.items[i];
        if (options->op && equal(options->op, op->name)) return op;
        APPEND(arena, all, op->name);
        if (!is_named_op(workbench, op)) continue;
        APPEND(arena, named, op->name);
        chosen = op;
    }
    if (named.count == 1) return chosen;
    if (!all.count) complain(workbench, RESULT_MISUSE, "%s has no ops", options->spec);
    else if (!options->op)
        complain(workbench, RESULT_MISUSE, "name one of the ops of %s: %s", options->spec,
                 join(arena, all, ", "));
    else if (named.count)
        complain(workbench, RESULT_MISUSE, "'%s' is generic, so name it with its type: %s",
                 options->op, join(arena, named, ", "));
    else
        complain(workbench, RESULT_MISUSE, "%s has no op '%s'; it has %s", options->spec,
                 options->op, join(arena, all, ", "));
    return NULL;
}

Compiled *compile_text(Workbench *workbench, const char *text, const char *op_name) {
    Arena *arena = workbench->arena;
    Diagnostics diagnostics = {.text.arena = arena};
    const char *problem = NULL;
    const Source *source =
        source_from_bytes(arena, workbench->options.spec, text, strlen(text), &problem);
    const Module *module =
        source ? check_module(source, workbench->options.overrides, &diagnostics) : NULL;
    for (int i = 0; module && i < module->ops.count; i++)
        if (equal(module->ops.items[i]->name, op_name))
            return compile_op(arena, module, module->ops.items[i]);
    complain(workbench, RESULT_FAULT, "cannot compile '%s' again: %s", op_name,
             problem ? problem : text_string(&diagnostics.text));
    return NULL;
}

const char *signature_text(Arena *arena, const Op *op) {
    Strings parameters = {0};
    for (int i = 0; i < op->parameters.count; i++)
        APPEND(arena, parameters, span_words(arena, op->parameters.items[i].span, 100));
    return format(arena, "%s(%s)", op->name, join(arena, parameters, ", "));
}
