#include "trial.h"

#include <math.h>

typedef struct Argument {
    kspec_array view; /* shape, strides and offset in `buffer` */
    size_t elements, bytes;
    unsigned char *dense, *buffer;
    kspec_array whole, array;
    int shares; /* the argument whose view it is */
    uint64_t lanes[4];
} Argument;

static size_t lane_size(kspec_type type) {
    return type.scalar >= KSPEC_F32 ? (size_t)4 << (type.scalar - KSPEC_F32)
                                    : (size_t)1 << (type.scalar - 1) % 4;
}

static bool is_array(const kspec_parameter *parameter) {
    return parameter->role != KSPEC_SCALAR && parameter->role != KSPEC_TEMP;
}

static void put_lane(void *to, kspec_type type, double real, uint64_t bits) {
    if (type.scalar == KSPEC_F32) *(float *)to = (float)real;
    else if (type.scalar == KSPEC_F64) *(double *)to = real;
    else if (lane_size(type) == 1) *(uint8_t *)to = (uint8_t)bits;
    else if (lane_size(type) == 2) *(uint16_t *)to = (uint16_t)bits;
    else if (lane_size(type) == 4) *(uint32_t *)to = (uint32_t)bits;
    else *(uint64_t *)to = bits;
}

/* Integers are any bits, small numbers, or few values in long stretches. */
static void fill(unsigned char *to, kspec_type type, size_t count, uint64_t *random) {
    uint64_t kind = next_random(random) % 3, held = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t bits = next_random(random);
        if (kind == 2 && bits % 97 == 0) held = bits >> 60;
        bits = kind == 0 ? bits : kind == 1 ? bits % 300 - 20 : held;
        put_lane(to + i * lane_size(type), type, (double)(bits % 41) / 4 - 5, bits);
    }
}

static void choose_scalar(const kspec_parameter *parameter, Argument *argument) {
    int value = strcmp(parameter->name, "lo") == 0   ? -3
                : strcmp(parameter->name, "hi") == 0 ? 4
                                                     : 2;
    for (int lane = 0; lane < parameter->type.lanes; lane++)
        put_lane((char *)argument->lanes + lane * lane_size(parameter->type), parameter->type,
                 value + lane, (uint64_t)(int64_t)(value + lane));
}

/* A stand-in for the reference, which hands back the shapes that the runtime worked out. */
static int report_shapes(const void *const *arguments, const kspec_array *views,
                         const kspec_number *numbers) {
    (void)numbers;
    memcpy((void *)arguments[MOST_PARAMETERS], views, MOST_PARAMETERS * sizeof *views);
    return 1;
}

static bool find_shapes(const Trial *trial, Argument *arguments, size_t most_elements) {
    kspec_op probe = *trial->op;
    kspec_array views[MOST_PARAMETERS];
    const void *pointers[MOST_PARAMETERS + 1] = {[MOST_PARAMETERS] = views};
    probe.reference = report_shapes;
    for (int i = 0; i < probe.parameter_count; i++) {
        choose_scalar(&probe.parameters[i], &arguments[i]);
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): addresses far apart, never used */
        pointers[i] = is_array(&probe.parameters[i]) ? (const void *)((uintptr_t)(i + 1) << 52)
                                                     : arguments[i].lanes;
    }
    assert_ok(kspec_run_reference(&probe, pointers, trial->sizes));
    for (int i = 0; i < probe.parameter_count; i++) {
        if (!is_array(&probe.parameters[i])) continue;
        arguments[i].view = views[i];
        arguments[i].elements = 1;
        for (int axis = 0; axis < views[i].type.rank; axis++)
            arguments[i].elements *= views[i].shape[axis];
        if (arguments[i].elements > most_elements ||
            (views[i].type.is_image && (views[i].shape[0] > 8192 || views[i].shape[1] > 8192)))
            return false;
    }
    return true;
}

static void place(Argument *argument, Placement placement, uint64_t *random) {
    kspec_array *view = &argument->view;
    size_t lane = lane_size(view->type), bytes = lane * view->type.lanes;
    if (view->type.is_image) placement = DENSE;
    for (int axis = view->type.rank - 1; axis >= 0; axis--) {
        view->strides[axis] = bytes;
        bytes *= view->shape[axis];
        if (placement == PITCHED) bytes = (bytes / 16 + 1) * 16;
        if (placement >= ODD) bytes += lane * (next_random(random) % 4);
    }
    view->offset = placement == DENSE     ? 0
                   : placement == PITCHED ? 32
                                          : lane * (1 + next_random(random) % 15);
    argument->bytes = view->offset + bytes;
    argument->buffer = allocate(argument->bytes);
    memset(argument->buffer, 0xa5, argument->bytes);
}

static size_t dense_bytes(const Argument *argument) {
    return argument->elements * lane_size(argument->view.type) * argument->view.type.lanes;
}

static void spread_into_buffer(const Argument *argument) {
    const kspec_array *view = &argument->view;
    size_t size = lane_size(view->type) * view->type.lanes;
    for (size_t element = 0; element < argument->elements; element++) {
        size_t offset = view->offset, rest = element;
        for (int axis = view->type.rank - 1; axis >= 0; rest /= view->shape[axis--])
            offset += rest % view->shape[axis] * view->strides[axis];
        memcpy(argument->buffer + offset, argument->dense + element * size, size);
    }
}

static void upload(kspec_context *context, Argument *argument) {
    const kspec_array *view = &argument->view;
    spread_into_buffer(argument);
    if (view->type.is_image)
        assert_ok(
            kspec_array_new(context, &argument->whole, view->type, view->shape, argument->buffer));
    else
        assert_ok(kspec_array_new(context, &argument->whole, (kspec_type){KSPEC_U8, 1, 1, 0},
                                  &argument->bytes, argument->buffer));
}

static int alias_for(const Trial *trial, const Argument *arguments, int output) {
    for (int i = 0; trial->placement == IN_PLACE && i < output; i++) {
        bool taken = false;
        for (int j = i + 1; j < output; j++) taken |= arguments[j].shares == i;
        if (trial->op->parameters[output].may_alias >> i & 1 && !taken &&
            memcmp(arguments[i].view.shape, arguments[output].view.shape,
                   sizeof arguments->view.shape) == 0 &&
            lane_size(arguments[i].view.type) == lane_size(arguments[output].view.type))
            return i;
    }
    return output;
}

static void prepare(kspec_context *context, const Trial *trial, Argument *arguments, int index,
                    uint64_t *random) {
    Argument *argument = &arguments[index],
             *owner = &arguments[argument->shares = alias_for(trial, arguments, index)];
    kspec_type type = argument->view.type;
    if (owner == argument) {
        argument->dense = allocate(dense_bytes(argument));
        fill(argument->dense, type, argument->elements * type.lanes, random);
        place(argument, trial->placement, random);
        upload(context, argument);
    }
    if (type.is_image && !argument->elements)
        assert_ok(kspec_array_new(context, &argument->array, type, argument->view.shape, NULL));
    else
        assert_ok(kspec_array_wrap(context, &argument->array, type, owner->whole.memory,
                                   owner->view.offset, owner->view.shape, owner->view.strides));
}

static bool lanes_agree(const unsigned char *got, const unsigned char *expected, kspec_type type,
                        bool rough) {
    if (memcmp(got, expected, lane_size(type)) == 0) return true;
    if (type.scalar < KSPEC_F32)
        return rough && type.scalar == KSPEC_U8 && abs(*got - *expected) <= 2;
    double left = type.scalar == KSPEC_F32 ? *(const float *)got : *(const double *)got;
    double right = type.scalar == KSPEC_F32 ? *(const float *)expected : *(const double *)expected;
    return left == right || (isnan(left) && isnan(right)) ||
           (rough && fabs(left - right) <= 1e-4 * (1 + fabs(right)));
}

static bool results_agree(const Trial *trial, const Argument *argument,
                          const kspec_parameter *parameter, bool rough) {
    unsigned char *got = allocate(argument->bytes);
    assert_ok(kspec_array_read(&argument->whole, got));
    spread_into_buffer(argument);
    size_t at = 0, step = lane_size(parameter->type);
    while (at < argument->bytes &&
           lanes_agree(got + at, argument->buffer + at, parameter->type, rough))
        at += step;
    if (at < argument->bytes) {
        uint64_t left = 0, right = 0;
        memcpy(&left, got + at, step);
        memcpy(&right, argument->buffer + at, step);
        print_error(
            "%s, sizes %zu %zu %zu %zu, placement %d: '%s' has %#llx for %#llx at byte %td\n",
            trial->op->name, trial->sizes[0], trial->sizes[1], trial->sizes[2], trial->sizes[3],
            trial->placement, parameter->name, (unsigned long long)left, (unsigned long long)right,
            (ptrdiff_t)(at - argument->view.offset));
    }
    free(got);
    return at >= argument->bytes;
}

bool run_trial(kspec_context *context, const Trial *trial, size_t most_elements) {
    const kspec_op *op = trial->op;
    Argument arguments[MOST_PARAMETERS] = {0};
    const void *on_host[MOST_PARAMETERS] = {0}, *on_device[MOST_PARAMETERS] = {0};
    uint64_t random = trial->seed;
    if (!find_shapes(trial, arguments, most_elements)) return false;
    for (int i = 0; i < op->parameter_count; i++) {
        bool array = is_array(&op->parameters[i]);
        if (array) prepare(context, trial, arguments, i, &random);
        on_host[i] =
            array ? (const void *)arguments[arguments[i].shares].dense : arguments[i].lanes;
        on_device[i] = array ? (const void *)&arguments[i].array : arguments[i].lanes;
    }
    assert_ok(kspec_run(op, NULL, on_device));
    assert_ok(kspec_run_reference(op, on_host, trial->sizes));

    /* A driver may also divide and take roots less exactly than C. */
    bool agree = true, rough = strstr(op->name, "rough") || strstr(op->name, "zoom_image") ||
                               strstr(op->name, "moments") ||
                               !kspec_context_device(context)->rounds_division_correctly;
    for (int i = 0; i < op->parameter_count; i++) {
        if (arguments[i].buffer)
            agree = results_agree(trial, &arguments[i], &op->parameters[i], rough) && agree;
        kspec_array_free(&arguments[i].array);
        kspec_array_free(&arguments[i].whole);
        free(arguments[i].dense);
        free(arguments[i].buffer);
    }
    assert_true(agree);
    return true;
}
