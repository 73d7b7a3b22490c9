#include "resolve.h"

#include "view.h"

#include <fenv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

kspec_status kspec_check_version(const kspec_op *op) {
    if (op->version == KSPEC_DESCRIPTOR_VERSION) return KSPEC_OK;
    return FAIL(KSPEC_BAD_VERSION,
                "this op was generated in descriptor version %d, but the runtime reads version %d; "
                "run the runtime's own kspecc again",
                op->version, KSPEC_DESCRIPTOR_VERSION);
}

static Number scalar_value(kspec_type type, const void *value) {
    switch (type.scalar) {
    case KSPEC_U8: return kspec_integer(*(const uint8_t *)value);
    case KSPEC_U16: return kspec_integer(*(const uint16_t *)value);
    case KSPEC_U32: return kspec_integer(*(const uint32_t *)value);
    case KSPEC_U64: return kspec_unsigned(*(const uint64_t *)value);
    case KSPEC_I8: return kspec_integer(*(const int8_t *)value);
    case KSPEC_I16: return kspec_integer(*(const int16_t *)value);
    case KSPEC_I32: return kspec_integer(*(const int32_t *)value);
    case KSPEC_I64: return kspec_integer(*(const int64_t *)value);
    case KSPEC_F32: return kspec_real(*(const float *)value);
    default: return kspec_real(*(const double *)value);
    }
}

static Number *slots_of(const Script *script, int parameter) {
    return &script->slots[DEVICE_SLOTS + parameter * PARAMETER_SLOTS];
}

static void describe_view(Number *slots, const kspec_array *view) {
    slots[SLOT_OFFSET] = kspec_unsigned(view->offset);
    slots[SLOT_ADDRESS] = kspec_unsigned((view->origin + view->offset) % 4096);
    slots[SLOT_DENSE] = kspec_integer(kspec_view_is_dense(view));
    for (int axis = 0; axis < view->type.rank; axis++) {
        slots[SLOT_SHAPE + axis] = kspec_unsigned(view->shape[axis]);
        slots[SLOT_PITCH + axis] = kspec_unsigned(view->strides[axis]);
    }
}

static kspec_status bind(Script *script, const Call *call, int index) {
    const kspec_parameter *parameter = &script->op->parameters[index];
    kspec_array *view = &call->views[index];
    if (parameter->role == KSPEC_SCALAR) {
        if (!call->arguments[index])
            return FAIL(KSPEC_BAD_ARGUMENT, "'%s' is NULL", parameter->name);
        slots_of(script, index)[SLOT_VALUE] = scalar_value(parameter->type, call->arguments[index]);
    } else if (is_argument_array(parameter) && !call->on_host) {
        *view = *(const kspec_array *)call->arguments[index];
        if (!kspec_same_type(view->type, parameter->type))
            return FAIL(KSPEC_BAD_ARGUMENT, "'%s' must be an array of %s, of rank %d",
                        parameter->name, kspec_element_words(parameter->type).text,
                        parameter->type.rank);
        describe_view(slots_of(script, index), view);
    } else {
        *view = (kspec_array){
            .type = parameter->type,
            .origin = is_argument_array(parameter) ? (uintptr_t)call->arguments[index] : 0};
    }
    return KSPEC_OK;
}

kspec_status kspec_evaluate(Script *script, const Step *step) {
    Number *slots = script->slots;
    for (int i = step == script->steps ? 0 : step[-1].end; i < step->end; i++) {
        const Instruction *next = &script->instructions[i];
        slots[next->result] =
            kspec_number_apply(next->operation, slots[next->operands[0]], slots[next->operands[1]],
                               slots[next->operands[2]]);
    }
    for (int i = 0; i < step->slot_count && step->source->action != KSPEC_REQUIRE; i++)
        if (step_value(script, step, i).kind == NUMBER_OVERFLOW)
            return FAIL(KSPEC_BAD_SHAPE, "'%s' overflows 64 bits", step->source->formulas);
    return KSPEC_OK;
}

static kspec_status check_shape(Script *script, const Step *step, const Call *call) {
    const kspec_parameter *parameter = &script->op->parameters[step->parameter];
    kspec_array *view = &call->views[step->parameter];
    size_t shape[4] = {0};
    for (int axis = 0; axis < step->slot_count; axis++) {
        Number extent = step_value(script, step, axis);
        shape[axis] =
            extent.kind == NUMBER_INTEGER && extent.integer < 0 ? 0 : (size_t)extent.integer;
    }
    if (is_argument_array(parameter) && !call->on_host) {
        if (kspec_same_shape(view, shape)) return KSPEC_OK;
        return FAIL(KSPEC_BAD_SHAPE, "'%s' has the shape %s, but must be [%s] = %s",
                    parameter->name, kspec_shape_words(view->shape, step->slot_count).text,
                    step->source->formulas, kspec_shape_words(shape, step->slot_count).text);
    }
    TRY(kspec_blame(kspec_view_set(view, parameter->type, shape, NULL), parameter->name));
    if (is_argument_array(parameter) && !call->shapes_only && !view->origin &&
        kspec_view_span(view))
        return FAIL(KSPEC_BAD_ARGUMENT, "'%s' is NULL", parameter->name);
    describe_view(slots_of(script, step->parameter), view);
    return KSPEC_OK;
}

/* With the digits that tell it from its neighbours, since one of those may be allowed. */
static void append_real(double value) {
    char text[32];
    for (int digits = 6; digits <= 17; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value);
        if (strtod(text, NULL) == value || strtof(text, NULL) == value) break;
    }
    kspec_append_error("%s", text);
}

static kspec_status check_requirement(const Script *script, const Step *step) {
    if (step_value(script, step, 0).kind != NUMBER_OVERFLOW && step_integer(script, step, 0))
        return KSPEC_OK;
    const char *message = step->source->name;
    kspec_record("%s", "");
    for (int i = 1; i < step->slot_count && strstr(message, "{}"); i++) {
        Number value = step_value(script, step, i);
        int before = (int)(strstr(message, "{}") - message);
        kspec_append_error("%.*s", before, message);
        if (value.kind == NUMBER_REAL) append_real(value.real);
        else if (value.kind == NUMBER_HUGE)
            kspec_append_error("%llu", (unsigned long long)value.integer);
        else if (value.kind == NUMBER_INTEGER) kspec_append_error("%lld", (long long)value.integer);
        else kspec_append_error("beyond 64 bits");
        message += before + 2;
    }
    kspec_append_error("%s", message);
    return KSPEC_BAD_ARGUMENT;
}

static kspec_status check_overlaps(const kspec_op *op, const kspec_array *views) {
    for (int i = 0; i < op->parameter_count; i++) {
        const kspec_parameter *output = &op->parameters[i];
        if (!is_output(output)) continue;
        if (kspec_view_overlaps_itself(&views[i]))
            return FAIL(KSPEC_OVERLAP, "the rows of the output '%s' overlap each other",
                        output->name);
        for (int j = 0; j < op->parameter_count; j++) {
            if (j == i || !is_argument_array(&op->parameters[j]) ||
                !kspec_views_overlap(&views[i], &views[j]))
                continue;
            bool permitted = output->may_alias >> j & 1;
            if (permitted && kspec_same_view(&views[i], &views[j])) continue;
            return FAIL(KSPEC_OVERLAP, "the output '%s' overlaps '%s'%s", output->name,
                        op->parameters[j].name,
                        permitted ? "; it may be the very same view, but not a shifted one" : "");
        }
    }
    return KSPEC_OK;
}

static kspec_status make_checks(Script *script, const Call *call) {
    for (int i = 0; i < script->op->parameter_count; i++) TRY(bind(script, call, i));
    const size_t *size = call->sizes;
    for (const Step *step = script->steps; step < script->steps + script->check_count; step++) {
        TRY(kspec_evaluate(script, step));
        if (step->source->action == KSPEC_SIZE && call->on_host)
            script->slots[step->slots[0]] = kspec_unsigned(*size++);
        if (step->source->action == KSPEC_SHAPE) TRY(check_shape(script, step, call));
        if (step->source->action == KSPEC_REQUIRE) TRY(check_requirement(script, step));
    }
    return call->shapes_only ? KSPEC_OK : check_overlaps(script->op, call->views);
}

int kspec_round_to_nearest(void) {
    int rounding = fegetround();
    if (rounding != FE_TONEAREST) fesetround(FE_TONEAREST);
    return rounding;
}

kspec_status kspec_restore_rounding(int rounding, kspec_status status) {
    if (rounding != FE_TONEAREST) fesetround(rounding);
    return status;
}

kspec_status kspec_resolve_checks(Script *script, const Call *call) {
    int rounding = kspec_round_to_nearest();
    return kspec_restore_rounding(rounding, make_checks(script, call));
}

static kspec_status check_turn(Script *script, const Step *counter) {
    const Step *end = script->steps + script->check_count;
    for (const Step *step = counter + 1; step < end && step->source->action != KSPEC_COUNTER;
         step++) {
        TRY(kspec_evaluate(script, step));
        if (step->source->action == KSPEC_REQUIRE) TRY(check_requirement(script, step));
    }
    return KSPEC_OK;
}

kspec_status kspec_start_turn(Script *script, const Step *counter, int64_t value) {
    int rounding = kspec_round_to_nearest();
    script->slots[counter->slots[0]] = kspec_integer(value);
    script->epoch += counter->is_read;
    return kspec_restore_rounding(rounding, check_turn(script, counter));
}

void kspec_swap_slots(Script *script, int first, int second) {
    Number *left = slots_of(script, first), *right = slots_of(script, second);
    bool differ = false;
    for (int i = 0; i < PARAMETER_SLOTS; i++) {
        Number kept = left[i];
        differ |= kept.integer != right[i].integer;
        left[i] = right[i];
        right[i] = kept;
    }
    script->epoch += differ;
}

void kspec_set_limits(Script *script, Limits limits) {
    script->slots[SLOT_CPU] = kspec_integer(limits.cpu_family);
    script->slots[SLOT_UNITS] = kspec_unsigned(limits.units);
    script->slots[SLOT_GROUP_LIMIT] = kspec_unsigned(limits.group);
    script->slots[SLOT_LOCAL_MEMORY] = kspec_unsigned(limits.local_memory);
    script->slots[SLOT_NVIDIA] = kspec_unsigned(limits.nvidia);
}

kspec_status kspec_resolve_plan(Script *script, Limits limits) {
    kspec_set_limits(script, limits);
    for (int i = script->check_count; i < script->step_count; i++)
        TRY(kspec_evaluate(script, &script->steps[i]));
    return KSPEC_OK;
}
