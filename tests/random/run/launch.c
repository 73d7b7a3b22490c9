/* Lays a trial's arrays out between guard bytes, runs the op, and checks every byte. */
#include "run/run.h"

#include <kernspec.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { MOST_PARAMETERS = 64, GUARD = 128, GUARD_BYTE = 0xa5 };

typedef enum Placement { DENSE, PITCHED, SHIFTED, ODD } Placement;

typedef struct Argument {
    const Array *array;
    size_t shape[4], strides[4], offset, bytes;
    unsigned char *buffer;
    kspec_array whole, view;
    struct Argument *owner; /* of the buffer: an output, for an input that it overwrites */
    unsigned char scalar[32];
} Argument;

static const Variable *variable_named(const Spec *spec, const char *name) {
    for (int i = 0; i < spec->variable_count; i++)
        if (strcmp(spec->variables[i]->name, name) == 0) return spec->variables[i];
    return NULL;
}

static const Array *array_named(const Spec *spec, const char *name) {
    for (int i = 0; i < spec->array_count; i++)
        if (strcmp(spec->arrays[i]->name, name) == 0) return spec->arrays[i];
    return NULL;
}

static void put_lane(unsigned char *to, Lane lane, Scalar scalar) {
    uint64_t bits = packed(lane, scalar);
    memcpy(to, &bits, bytes_of(scalar));
}

static size_t lane_bytes(const Array *array) {
    return array->half ? 2 : bytes_of(array->type.scalar);
}

static void put_element_lane(unsigned char *to, Lane lane, const Array *array) {
    if (array->half) put_lane(to, (Lane){packed_half(lane.real, array->half)}, U16);
    else put_lane(to, lane, array->type.scalar);
}

/* Each array keeps its alignment through a spec's trials, so that they share their kernels. */
static void place(Trial *trial, Argument *argument, Placement placement) {
    const Array *array = argument->array;
    Dice dice = dice_for(trial->spec->seed, 1000 + (placement == ODD ? array->id : 0));
    size_t lane = lane_bytes(array), bytes = lane * array->type.lanes,
           guard = array->image ? 0 : GUARD;
    if (array->image) placement = DENSE;
    argument->offset = guard + (placement == ODD       ? lane
                                : placement == SHIFTED ? bytes
                                                       : 0) *
                                   between(&dice, 0, 15);
    for (int axis = array->rank - 1; axis >= 0; axis--) {
        argument->shape[axis] = (size_t)trial->machine.arrays[array->id].shape[axis];
        argument->strides[axis] = bytes;
        bytes *= argument->shape[axis];
        if (placement != DENSE) bytes = (bytes / 32 + 1) * 32;
        if (placement == ODD) bytes += lane * between(&dice, 0, 4);
    }
    argument->bytes = argument->offset + bytes + guard;
    argument->buffer =
        memset(spec_allocate(&trial->arena, argument->bytes), GUARD_BYTE, argument->bytes);
}

static unsigned char *address_of(const Argument *argument, int64_t lane) {
    const Array *array = argument->array;
    size_t rest = (size_t)lane / array->type.lanes;
    size_t offset = argument->offset + lane % array->type.lanes * lane_bytes(array);
    for (int axis = array->rank - 1; axis >= 0; rest /= argument->shape[axis--])
        offset += rest % argument->shape[axis] * argument->strides[axis];
    return argument->buffer + offset;
}

static int64_t lane_count(const Trial *trial, const Array *array) {
    return trial->machine.arrays[array->id].count * array->type.lanes;
}

/* Runs one output in place, if the descriptor allows that for any. */
static void share_a_buffer(const kspec_op *op, Argument *arguments) {
    for (int i = 0; i < op->parameter_count * op->parameter_count; i++) {
        Argument *output = &arguments[i / op->parameter_count],
                 *input = &arguments[i % op->parameter_count];
        if (!(op->parameters[output - arguments].may_alias >> (input - arguments) & 1) ||
            !same_type(input->array->type, output->array->type) ||
            memcmp(input->shape, output->shape, sizeof input->shape) != 0)
            continue;
        *input = (Argument){.array = input->array, .owner = output};
        return;
    }
}

static kspec_status upload(kspec_context *context, Argument *argument) {
    Argument *owner = argument->owner;
    const Array *array = argument->array;
    kspec_type type = {(unsigned char)(!array->half              ? KSPEC_U8 + array->type.scalar
                                       : array->half == HALF_F16 ? KSPEC_F16
                                                                 : KSPEC_BF16),
                       (unsigned char)array->type.lanes, (unsigned char)array->rank, array->image};
    if (array->image)
        return kspec_array_new(context, &argument->view, type, argument->shape, argument->buffer);
    kspec_status status = owner->whole.context ? KSPEC_OK
                                               : kspec_array_new(context, &owner->whole,
                                                                 (kspec_type){KSPEC_U8, 1, 1, 0},
                                                                 &owner->bytes, owner->buffer);
    return status ? status
                  : kspec_array_wrap(context, &argument->view, type, owner->whole.memory,
                                     owner->offset, owner->shape, owner->strides);
}

static kspec_status run_on_device(const kspec_op *op, kspec_context *context, Argument *arguments) {
    const void *pointers[MOST_PARAMETERS];
    kspec_status status = KSPEC_OK;
    for (int i = 0; i < op->parameter_count && !status; i++) {
        pointers[i] = arguments[i].array ? (const void *)&arguments[i].view : arguments[i].scalar;
        if (arguments[i].array) status = upload(context, &arguments[i]);
    }
    /* Building first earns any specialized kernel. Small grids try the general one. */
    if (!status) status = kspec_run(op, KSPEC_LAUNCH(.build_only = 1), pointers);
    if (!status) status = kspec_run(op, NULL, pointers);
    for (Argument *argument = arguments; argument < arguments + op->parameter_count; argument++) {
        if (argument->buffer && !status)
            status = kspec_array_read(argument->array->image ? &argument->view : &argument->whole,
                                      argument->buffer);
        kspec_array_free(&argument->view);
        kspec_array_free(&argument->whole);
    }
    return status;
}

static kspec_status run_reference(const Trial *trial, const kspec_op *op,
                                  const Argument *arguments) {
    const void *pointers[MOST_PARAMETERS];
    size_t sizes[MOST_PARAMETERS], count = 0;
    for (int i = 0; i < op->parameter_count; i++)
        pointers[i] = arguments[i].array ? arguments[i].owner->buffer + arguments[i].owner->offset
                                         : arguments[i].scalar;
    for (const kspec_step *step = op->checks; step->action; step++)
        if (step->action == KSPEC_SIZE)
            sizes[count++] =
                trial->machine.variables[variable_named(trial->spec, step->name)->id].lanes[0].bits;
    return kspec_run_reference(op, pointers, sizes);
}

static bool agrees(const Trial *trial, const Array *array, int64_t lane, Lane got) {
    const Storage *storage = &trial->machine.arrays[array->id];
    Lane expected = storage->lanes[lane];
    if (got.bits == expected.bits || !is_real(array->type.scalar)) return got.bits == expected.bits;
    if (got.real == expected.real) return trial->machine.either_zero || array->rough;
    return (isnan(got.real) && isnan(expected.real)) ||
           (array->rough && fabs(got.real - expected.real) <= storage->slack[lane]);
}

static const char *shown(Trial *trial, Lane lane, Scalar scalar) {
    if (is_real(scalar)) return spec_text(&trial->arena, "%.17g", lane.real);
    return spec_text(&trial->arena, is_signed(scalar) ? "%lld" : "%llu", (long long)lane.bits);
}

static const char *find_difference(Trial *trial, const Argument *argument) {
    const Array *array = argument->array;
    Scalar scalar = array->type.scalar;
    for (int64_t lane = 0; lane < lane_count(trial, array); lane++) {
        uint64_t bits = 0;
        unsigned char *at = address_of(argument, lane);
        memcpy(&bits, at, lane_bytes(array));
        memset(at, GUARD_BYTE, lane_bytes(array));
        Lane got = array->half ? (Lane){.real = unpacked_half((uint16_t)bits, array->half)}
                               : unpacked(bits, scalar);
        if (!agrees(trial, array, lane, got))
            return spec_text(&trial->arena, "'%s' has %s for %s in element %lld, lane %d",
                             array->name, shown(trial, got, scalar),
                             shown(trial, trial->machine.arrays[array->id].lanes[lane], scalar),
                             (long long)lane / array->type.lanes, (int)(lane % array->type.lanes));
    }
    for (size_t i = 0; i < argument->bytes; i++)
        if (argument->buffer[i] != GUARD_BYTE)
            return spec_text(&trial->arena, "a guard of '%s' changed at byte %td", array->name,
                             (ptrdiff_t)(i - argument->offset));
    return NULL;
}

static const char *launch_values(Trial *trial) {
    const char *text = "";
    for (int i = 0; i < trial->spec->variable_count; i++) {
        const Variable *named = trial->spec->variables[i];
        if (named->used && named->binding <= PARAMETER)
            text =
                spec_text(&trial->arena, "%s %s=%s", text, named->name,
                          shown(trial, trial->machine.variables[i].lanes[0], named->type.scalar));
    }
    return text;
}

static void prepare_argument(Trial *trial, const kspec_parameter *parameter, Argument *argument,
                             Placement placement) {
    const Variable *scalar = variable_named(trial->spec, parameter->name);
    for (int i = 0; scalar && i < scalar->type.lanes; i++)
        put_lane(argument->scalar + i * bytes_of(scalar->type.scalar),
                 trial->machine.variables[scalar->id].lanes[i], scalar->type.scalar);
    if (scalar || parameter->role == KSPEC_TEMP) return;
    argument->array = array_named(trial->spec, parameter->name);
    argument->owner = argument;
    place(trial, argument, placement);
}

void launch_trial(Trial *trial, const kspec_op *op, kspec_context *context, Outcome *outcome) {
    static const char *const placements[] = {"dense", "pitched", "shifted", "odd"};
    Argument arguments[MOST_PARAMETERS] = {0};
    Dice dice = dice_for(trial->spec->seed, 99);
    bool in_place = chance(&dice, 40);
    Placement placement = context ? between(&dice, DENSE, ODD) : DENSE;
    for (int i = 0; i < op->parameter_count; i++)
        prepare_argument(trial, &op->parameters[i], &arguments[i], placement);
    bool allowed = is_allowed(&trial->machine, trial->spec);
    if (in_place && allowed) share_a_buffer(op, arguments);
    /* An input that shares a buffer is written last. */
    for (int i = 0; i < 2 * op->parameter_count; i++) {
        const Argument *argument = &arguments[i % op->parameter_count];
        if (!argument->array || (argument->owner == argument) != (i < op->parameter_count))
            continue;
        for (int64_t lane = 0; lane < lane_count(trial, argument->array); lane++)
            put_element_lane(address_of(argument->owner, lane),
                             trial->before[argument->array->id][lane], argument->array);
    }
    kspec_status status =
        context ? run_on_device(op, context, arguments) : run_reference(trial, op, arguments);
    const char *problem = status    ? kspec_last_error()
                          : allowed ? NULL
                                    : "it ran despite its 'require'";
    if (!allowed && status == KSPEC_BAD_ARGUMENT && strstr(problem, " requires ")) {
        problem = NULL;
        status = KSPEC_OK;
    }
    for (int i = 0; i < op->parameter_count && !problem; i++)
        if (arguments[i].buffer) problem = find_difference(trial, &arguments[i]);
    outcome->launches++;
    if (problem)
        decide(outcome,
               status == KSPEC_UNSUPPORTED    ? NOT_RUN
               : status == KSPEC_BUILD_FAILED ? BAD_CODE
               : status                       ? REFUSED
                                              : WRONG,
               "%s (%s;%s)", problem, placements[placement], launch_values(trial));
}
