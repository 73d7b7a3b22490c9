#include "script.h"

#include <stdlib.h>
#include <string.h>

static int measure(const kspec_step *steps, size_t *characters) {
    int count = 0;
    for (; steps && steps[count].action != KSPEC_END; count++)
        *characters += steps[count].formulas ? strlen(steps[count].formulas) + 1 : 0;
    return count;
}

/* Gives a define or an argument its place in the section, taking over that of a namesake.
 * An array may be passed several times, under different borders. */
static void place(Step *step) {
    for (Step *earlier = step - 1; earlier > step->section; earlier--) {
        if (earlier->source->action != step->source->action || earlier->replacement) continue;
        if (step->slot_count && strcmp(earlier->source->name, step->source->name) == 0) {
            earlier->replacement = step;
            step->position = earlier->position;
            return;
        }
        step->position++;
    }
}

static const Step *find_step(const Script *script, kspec_action action, const char *name) {
    for (int i = script->step_count - 1; i >= 0; i--) {
        const kspec_step *source = script->steps[i].source;
        if (source->action == action && strcmp(source->name, name) == 0) return &script->steps[i];
    }
    return NULL;
}

static bool link_control(Script *script, Step *step) {
    const char *name = step->source->name;
    size_t length = strcspn(name, " ");
    script->has_controls = true;
    switch (step->source->action) {
    case KSPEC_LOOP:
        if (step->loop) step->loop->has_loops = true;
        step->buffer = find_step(script, KSPEC_COUNTER, name);
        return step->buffer && step->slot_count == 3;
    case KSPEC_REPEAT:
        if (step->loop) step->loop->partner = step;
        return step->loop;
    case KSPEC_SWAP:
        if (step->loop) step->loop->has_swaps = true;
        step->parameter = kspec_find_parameter(script->op, name, length);
        name += length + (name[length] == ' ');
        step->other = kspec_find_parameter(script->op, name, strlen(name));
        return step->parameter >= 0 && step->other >= 0;
    default: return step->loop && step->parameter >= 0;
    }
}

static Step *loop_after(Step *step) {
    kspec_action action = step->source->action;
    return action == KSPEC_LOOP ? step : action == KSPEC_REPEAT ? step->loop->loop : step->loop;
}

static bool add_step(Script *script, const kspec_step *source) {
    Step *step = &script->steps[script->step_count];
    *step =
        (Step){.source = source,
               .parameter = kspec_find_parameter(script->op, source->name, strlen(source->name)),
               .loop = script->step_count ? loop_after(step - 1) : NULL};
    step->section = source->action == KSPEC_SECTION ? step
                    : script->step_count            ? step[-1].section
                                                    : NULL;
    if (!kspec_compile_formulas(script, step)) return false;
    if (source->action == KSPEC_EDGES) step->result = script->slot_count++;
    step->end = script->instruction_count;
    script->step_count++;
    if (is_control(step)) return link_control(script, step);
    if (source->action == KSPEC_SHAPE) return step->parameter >= 0;
    if (source->action < KSPEC_DEFINE) return true;
    if (!step->section) return false;
    if (source->action != KSPEC_RUN) place(step);
    if (source->formulas || step->parameter >= 0) return true;
    step->buffer = find_step(script, KSPEC_SCRATCH, source->name);
    if (!step->buffer) step->buffer = find_step(script, KSPEC_EDGES, source->name);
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
        if (!add_step(script, source) || (i + 1 == count && loop_after(&script->steps[i])))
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
