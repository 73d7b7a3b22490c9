#include "workbench/compiled.h"

#include "workbench/descriptor.h"

Compiled *compile_op(Arena *arena, const Module *module, const Op *op) {
    Compiled *compiled = NEW(arena, Compiled);
    Module alone = *module;
    alone.ops.items = (Op *[]){(Op *)op};
    alone.ops.count = 1;
    alone.stem = "spec";
    Generated generated = compile_module(arena, &alone, NULL);
    const Plan *plan = generated.plans[0];
    *compiled = (Compiled){.op = op, .plan = plan, .generated = generated};
    compiled->descriptor = describe_op(arena, plan);
    APPEND(arena, generated.programs[0], NULL);
    compiled->descriptor.source = generated.programs[0].items;
    compiled->checks = NEW_ARRAY(arena, kspec_trace, plan->checks->steps.count + plan->steps.count);
    compiled->steps = compiled->checks + plan->checks->steps.count;
    return compiled;
}
