#include "workbench/descriptor.h"

static const kspec_step *steps_of(Arena *arena, Steps steps) {
    kspec_step *result = NEW_ARRAY(arena, kspec_step, steps.count + 1);
    for (int i = 0; i < steps.count; i++)
        result[i] = (kspec_step){steps.items[i].action, steps.items[i].name,
                                 step_text(arena, &steps.items[i])};
    return result;
}

kspec_op describe_op(Arena *arena, const Plan *plan) {
    kspec_parameter *parameters = NEW_ARRAY(arena, kspec_parameter, plan->checks->listed.count);
    for (int i = 0; i < plan->checks->listed.count; i++) {
        Listed listed = plan->checks->listed.items[i];
        kspec_type type = {(unsigned char)runtime_scalar(listed.element.scalar),
                           (unsigned char)listed.element.lanes, (unsigned char)listed.rank,
                           listed.is_image};
        parameters[i] = (kspec_parameter){listed.name, listed.role, type, listed.may_alias};
    }
    return (kspec_op){.version = KSPEC_DESCRIPTOR_VERSION,
                      .name = plan->op->name,
                      .parameter_count = plan->checks->listed.count,
                      .parameters = parameters,
                      .checks = steps_of(arena, plan->checks->steps),
                      .plan = steps_of(arena, plan->steps),
                      .needs = plan->needs,
                      .extern_kernel = plan->op->kernel_source ? plan->op->name : NULL};
}
