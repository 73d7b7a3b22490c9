#include "script.h"

#include <stdlib.h>
#include <string.h>

static int measure(const kspec_step *steps, size_t *characters) {
    int count = 0;
    for (; steps && steps[count].action != KSPEC_END; count++)
        *characters += steps[count].formulas ? strlen(steps[count].formulas) : 0;
    return count;
}

/* Gives a define or an argument its place in the section, taking over that of a namesake. */
static void place(Step *step) {
    for (Step *earlier = step - 1; earlier > step->section; earlier--) {
        if (earlier->source->action != step->source->action || earlier->replacement) continue;
        if (strcmp(earlier->source->name, step->source->name) == 0) {
            earlier->replacement = step;
            step->position = earlier->position;
            return;
        }
        step->position++;
    }
}

static const Step *find_buffer(const Script *script, const char *name) {
    for (int i = script->step_count - 1; i >= 0; i--) {
        const kspec_step *source = script->steps[i].source;
        if ((source->action == KSPEC_SCRATCH || source->action == KSPEC_EDGES) &&
            strcmp(source->name, name) == 0)
            return &script->steps[i];
    }
    return NULL;
}

static bool add_step(Script *script, const kspec_step *source) {
    Step *step = &script->steps[script->step_count];
    *step =
        (Step){.source = source,
               .parameter = kspec_find_parameter(script->op, source->name, strlen(source->name))};
    step->section = source->action == KSPEC_SECTION ? step
                    : script->step_count            ? step[-1].section
                                                    : NULL;
    if (!kspec_compile_formulas(script, step)) return false;
    if (source->action == KSPEC_EDGES) step->result = script->slot_count++;
    step->end = script->instruction_count;
    script->step_count++;
    if (source->action == KSPEC_SHAPE) return step->parameter >= 0;
    if (source->action < KSPEC_DEFINE) return true;
    if (!step->section) return false;
    if (source->action != KSPEC_RUN) place(step);
    if (source->formulas || step->parameter >= 0) return true;
    step->buffer = find_buffer(script, source->name);
    return step->buffer;
}

kspec_status kspec_script_compile(Script *script, const kspec_op *op, bool with_plan) {
    *script = (Script){.op = op};
    size_t characters = 1; /* no formula needs more slots or instructions than it has characters */
    script->check_count = measure(op->checks, &characters);
    int count = script->check_count + (with_plan ? measure(op->plan, &characters) : 0);
    script->slot_count = DEVICE_SLOTS + op->parameter_count * PARAMETER_SLOTS;
    script->steps = calloc((size_t)count + 1, sizeof *script->steps);
    script->instructions = malloc(characters * sizeof *script->instructions);
    script->slots = calloc((size_t)script->slot_count + characters, sizeof *script->slots);
    if (!script->steps || !script->instructions || !script->slots) return NO_MEMORY();
    script->slots[SLOT_SPECIALIZE] = kspec_integer(1);
    for (int i = 0; i < count; i++) {
        const kspec_step *source =
            i < script->check_count ? &op->checks[i] : &op->plan[i - script->check_count];
        if (!add_step(script, source))
            return FAIL(KSPEC_BAD_VERSION,
                        "the step '%s' of its descriptor is malformed; generate it again",
                        source->name);
    }
    return KSPEC_OK;
}

void kspec_script_free(Script *script) {
    free(script->steps);
    free(script->instructions);
    free(script->slots);
}
