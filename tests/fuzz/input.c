#include "input.h"

#include "check/check.h"
#include "ir/node.h"
#include "variants.h"

#include <stdlib.h>

typedef const Source *Reader(Arena *arena, const char *path, const char **problem, bool *readable);
Reader __real_source_read, __wrap_source_read; /* NOLINT(bugprone-reserved-identifier) */

/* A mutated path must not lead to the machine's own files. */
const Source *__wrap_source_read(Arena *arena, const char *path, const char **problem,
                                 bool *readable) {
    return __real_source_read(arena, format(arena, INCLUDED_FOLDER "/%s", path_file_name(path)),
                              problem, readable);
}

static const kspec_step *ended(Arena *arena, Steps steps) {
    kspec_step *list = NEW_ARRAY(arena, kspec_step, steps.count + 1);
    for (int i = 0; i < steps.count; i++)
        list[i] = (kspec_step){steps.items[i].action, steps.items[i].name, steps.items[i].formulas};
    return list;
}

static kspec_type describe_type(Type type, int rank) {
    return (kspec_type){(uint8_t)runtime_scalar(type.scalar), (uint8_t)type.lanes, (uint8_t)rank,
                        0};
}

static kspec_parameter describe_array(const OpPlan *plan, const Array *array) {
    return (kspec_parameter){array->name, plan->roles[array->index],
                             describe_type(array->element, array->rank), 0};
}

static kspec_op describe(Arena *arena, const OpPlan *plan) {
    const Op *op = plan->op;
    kspec_parameter *parameters = NEW_ARRAY(arena, kspec_parameter, MAX_PARAMETERS);
    int count = 0;
    for (; count < op->parameters.count; count++) {
        const Variable *scalar = op->parameters.items[count].scalar;
        parameters[count] = scalar ? (kspec_parameter){scalar->name, KSPEC_SCALAR,
                                                       describe_type(scalar->type, 0), 0}
                                   : describe_array(plan, op->parameters.items[count].array);
    }
    for (int i = 0; i < op->arrays.count; i++)
        if (op->arrays.items[i]->role == ROLE_TEMP)
            parameters[count++] = describe_array(plan, op->arrays.items[i]);
    return (kspec_op){.parameter_count = count,
                      .parameters = parameters,
                      .checks = ended(arena, plan->checks),
                      .plan = ended(arena, plan->steps),
                      .needs = plan->needs};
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
    Generated generated = emit_module(arena, module);
    for (int i = 0; i < module->ops.count; i++) {
        kspec_op op = describe(arena, generated.plans[i]);
        list_variants(variants, &op);
    }
    return generated;
}
