/* What needs no device: the `_ref` functions, and the shapes that follow from sizes. */
#include "edges.h"
#include "resolve.h"
#include "view.h"

#include <stdlib.h>

static kspec_status make_checks(Script *script, const Call *call) {
    TRY(kspec_resolve_checks(script, call));
    for (const Step *step = script->steps; step < script->steps + script->check_count; step++) {
        if (step->source->action != KSPEC_EDGES) continue;
        int rounding = kspec_round_to_nearest();
        TRY(kspec_restore_rounding(rounding, kspec_edges_check(script, step)));
    }
    return KSPEC_OK;
}

typedef struct Turns {
    kspec_turns public;
    Script *script;
    kspec_number *numbers;
    kspec_status refusal;
} Turns;

static void publish_numbers(const Script *script, kspec_number *next) {
    for (const Step *step = script->steps; step < script->steps + script->check_count; step++) {
        kspec_action action = step->source->action;
        if (action == KSPEC_LET || action == KSPEC_SIZE || action == KSPEC_COUNTER)
            *next++ = published_value(script, step, 0);
    }
}

static kspec_status start_turn(kspec_turns *public, int check, int64_t value) {
    Turns *turns = (Turns *)public;
    turns->refusal = kspec_start_turn(turns->script, &turns->script->steps[check], value);
    publish_numbers(turns->script, turns->numbers);
    return turns->refusal;
}

static kspec_status call_reference(Script *script, const Call *call) {
    const kspec_op *op = script->op;
    Turns turns = {{start_turn},
                   script,
                   calloc((size_t)script->check_count + 1, sizeof *turns.numbers),
                   KSPEC_OK};
    if (!turns.numbers) return NO_MEMORY();
    publish_numbers(script, turns.numbers);
    void *temps[MAX_PARAMETERS] = {0};
    bool works = true;
    for (int i = 0; works && i < op->parameter_count; i++) {
        if (op->parameters[i].role != KSPEC_TEMP) continue;
        temps[i] = calloc(kspec_view_span(&call->views[i]) + 1, 1);
        call->views[i].origin = (uintptr_t)temps[i];
        works = temps[i];
    }
    works = works && !op->reference(call->arguments, call->views, turns.numbers, &turns.public);
    for (int i = 0; i < op->parameter_count; i++) free(temps[i]);
    free(turns.numbers);
    return works ? KSPEC_OK : turns.refusal ? turns.refusal : NO_MEMORY();
}

static kspec_status work_on_host(const kspec_op *op, Call call) {
    TRY(kspec_check_version(op));
    Script script;
    call.on_host = true;
    kspec_status status = kspec_script_compile(&script, op, false);
    if (!status) status = make_checks(&script, &call);
    if (!status && !call.shapes_only) status = call_reference(&script, &call);
    kspec_script_free(&script);
    return kspec_blame(status, op->name);
}

kspec_status kspec_run_reference(const kspec_op *op, const void *const *arguments,
                                 const size_t *sizes) {
    kspec_array views[MAX_PARAMETERS];
    return work_on_host(op, (Call){.arguments = arguments, .sizes = sizes, .views = views});
}

kspec_status kspec_find_shapes(const kspec_op *op, const void *const *arguments,
                               const size_t *sizes, kspec_array *views) {
    return work_on_host(
        op, (Call){.arguments = arguments, .sizes = sizes, .views = views, .shapes_only = true});
}
