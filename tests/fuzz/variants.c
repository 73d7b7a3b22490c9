#include "variants.h"

#include "program.h"

#include <stdio.h>
#include <stdlib.h>

enum { ATTEMPTS = 4 };

typedef union Lane {
    float single;
    double real;
    uint64_t integer; /* a narrower one reads its low bytes */
} Lane;

/* Scalars rise or fall from one to the next, so that one of the attempts makes a range of them. */
static bool passes_checks(Script *script, int attempt) {
    Lane scalars[MAX_PARAMETERS];
    const void *arguments[MAX_PARAMETERS];
    size_t sizes[4 * MAX_PARAMETERS];
    kspec_array views[MAX_PARAMETERS];
    for (int i = 0; i < COUNT_OF(sizes); i++) sizes[i] = attempt < 2 ? 100 : 2;
    for (int i = 0; i < script->op->parameter_count; i++) {
        const kspec_parameter *parameter = &script->op->parameters[i];
        int value = attempt % 2 ? script->op->parameter_count - i : i + 1;
        scalars[i] = parameter->type.scalar == KSPEC_F32   ? (Lane){.single = (float)value}
                     : parameter->type.scalar == KSPEC_F64 ? (Lane){.real = value}
                                                           : (Lane){.integer = (uint64_t)value};
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): far apart, and never followed */
        const void *address = (const void *)((uintptr_t)(i + 1) << 56);
        arguments[i] = parameter->role == KSPEC_SCALAR ? &scalars[i] : address;
    }
    return !kspec_resolve_checks(
        script, &(Call){.arguments = arguments, .on_host = true, .sizes = sizes, .views = views});
}

static void list_runs(Text *lines, const Script *script) {
    for (const Step *run = script->steps; run < script->steps + script->step_count; run++) {
        if (run->source->action != KSPEC_RUN) continue;
        append(lines, format(lines->arena, "-D%s", run->section->source->name));
        for (const Step *step = run->section; step < run; step++)
            if (stands_at(step, KSPEC_DEFINE, run))
                append(lines, format(lines->arena, " -D%s=%lld", step->source->name + 1,
                                     (long long)step_integer(script, step, 0)));
        if (!(script->op->needs & KSPEC_NEEDS_F64)) append(lines, " -Xclang -cl-ext=-cl_khr_fp64");
        if (!(script->op->needs & KSPEC_NEEDS_64_BIT_ATOMICS))
            append(lines, " -Xclang -cl-ext=-cl_khr_int64_base_atomics");
        append(lines, "\n");
    }
}

void list_variants(Text *lines, const kspec_op *op) {
    Script script;
    if (kspec_script_compile(&script, op, true)) {
        fprintf(stderr, "%s\n", kspec_last_error());
        abort();
    }
    int attempt = 0;
    while (attempt < ATTEMPTS && !passes_checks(&script, attempt)) attempt++;
    for (int cpu = 0; cpu < 2 && attempt < ATTEMPTS; cpu++)
        if (!kspec_resolve_plan(&script, (Limits){cpu, 8, 256, 32768, 0}))
            list_runs(lines, &script);
    kspec_script_free(&script);
}
