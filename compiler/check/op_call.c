/* Checks a call of an op. The callee's body is checked again in the call's place, with its
 * parameters standing for the arguments, so that its passes become the caller's. */
#include "check/checker.h"

#include "ir/aliasing.h"

typedef struct Call {
    const Syntax *syntax, *parameters;
    CallSite site;
    Scope other; /* the caller's or the callee's, whichever is not in force */
    const char *other_instance;
    Argument arguments[MAX_PARAMETERS];
    Array *views[MAX_PARAMETERS]; /* the arrays as the callee declares them */
    /* An output that is also an input is made in a temp, which fusion mostly removes again. */
    Array *stand_ins[MAX_PARAMETERS];
} Call;

/* From the caller's text to the callee's, or back. */
static void cross(Checker *checker, Call *call) {
    Diagnostics *diagnostics = checker->diagnostics;
    const char *instance = diagnostics->instance;
    exchange_scope(checker, &call->other);
    diagnostics->call = diagnostics->call == &call->site ? call->site.outer : &call->site;
    diagnostics->instance = call->other_instance;
    call->other_instance = instance;
}

static const char *parameter_text(const Checker *checker, const Call *call, int index) {
    return format(checker->arena, "'%s' of '%s'", part(call->parameters, index)->word.text,
                  call->site.callee);
}

static bool check_argument(Checker *checker, Call *call, int index) {
    Argument *argument = &call->arguments[index];
    const Syntax *syntax = argument->syntax = part(part(call->syntax, 1), index);
    bool takes_array = part(part(call->parameters, index), 0);
    argument->array = takes_array ? array_named(checker, syntax) : NULL;
    if (argument->array) return !is_error(argument->array->element);
    bool is_part =
        takes_array && syntax->kind == SYNTAX_INDEX && array_named(checker, part(syntax, 0));
    if (!is_part) argument->value = check_expression(checker, syntax);
    if (!is_part && is_error(argument->value->type)) return false;
    if (!takes_array) return true;
    report(checker->diagnostics, syntax->span, "%s takes the name of a whole array",
           parameter_text(checker, call, index));
    return false;
}

static bool bind_scalar(Checker *checker, Call *call, int index) {
    const Syntax *parameter = part(call->parameters, index);
    const Argument *argument = &call->arguments[index];
    Type type = check_value_type(checker, part(parameter, 1));
    cross(checker, call);
    checker->frame->wrapped_constant = (Span){0};
    Expression *value = coerce(checker, argument->value, type);
    Variable *variable = value->variable;
    if (!variable && !is_constant(value) && !is_error(value->type))
        variable = add_derived(checker, parameter->word, value, argument->syntax);
    cross(checker, call);
    Symbol *symbol = declare(checker, parameter->word);
    symbol->is_alias = true;
    symbol->variable = variable;
    symbol->value = variable ? NULL : value;
    return !is_error(value->type);
}

/* Reports in the caller's terms. */
static bool suits(Checker *checker, const Call *call, int index) {
    const Array *given = call->arguments[index].array, *view = call->views[index];
    Span span = call->arguments[index].syntax->span;
    const char *words = parameter_text(checker, call, index);
    int errors = checker->diagnostics->errors;
    if (!same_type(declared_type(given), declared_type(view)) || given->rank != view->rank ||
        given->is_image != view->is_image) {
        report(checker->diagnostics, span, "'%s' is %s, but %s is %s", given->name,
               describe_array(checker, given), words, describe_array(checker, view));
    } else if (is_written(view) && !is_written(given)) {
        report(checker->diagnostics, span, "'%s' is %s, but %s is written", given->name,
               given->role == ROLE_IN ? "an input" : "a constant", words);
        if (given->role == ROLE_IN) hint(checker->diagnostics, "declare it 'inout'");
    } else if (view->role != ROLE_OUT && is_of_op(given) && !usage_of(checker, given)->complete) {
        report(checker->diagnostics, span, "'%s' has not been filled yet, but %s is read",
               given->name, words);
        hint_at_loop(checker, given);
    } else {
        match_shape(checker, given, view, span, words);
        return errors == checker->diagnostics->errors;
    }
    return false;
}

/* A constant array stays one, under the callee's border. */
static Array *view_constant(Checker *checker, const Array *constant, const Array *declared) {
    Array *view = NEW(checker->arena, Array);
    *view = *constant;
    view->border = declared->border;
    view->outside = declared->outside;
    if (view->outside) view->range = range_hull(view->range, view->outside->range[ANY_SIZES]);
    return view;
}

/* The parameter that is given the same array as this output, or -1. */
static int find_alias(const Call *call, int output, int first) {
    for (int i = first; is_written(call->views[output]) && i < call->parameters->parts.count; i++)
        if (i != output && call->arguments[i].array &&
            storage_of(call->arguments[i].array) == storage_of(call->arguments[output].array))
            return i;
    return -1;
}

static bool attach_view(Checker *checker, Call *call, int index) {
    Array *given = call->arguments[index].array, *view = call->views[index];
    Symbol *symbol = lookup(checker, view->name);
    if (given->role == ROLE_CONSTANT) {
        symbol->array = view_constant(checker, given, view);
        return true;
    }
    Array *storage = storage_of(given);
    if (find_alias(call, index, 0) >= 0) {
        Array *stand_in = call->stand_ins[index] = NEW(checker->arena, Array);
        *stand_in = (Array){view->name,
                            view->label,
                            ROLE_TEMP,
                            view->span,
                            view->element,
                            view->rank,
                            .format = view->format,
                            .range = view->range};
        for (int axis = 0; axis < view->rank; axis++) stand_in->extents[axis] = view->extents[axis];
        if (!add_array(checker, storage = stand_in)) return false;
        usage_of(checker, stand_in)->complete = true;
    }
    view->storage = storage;
    view->index = storage->index;
    view->label = storage->label;
    if (view->binning) view->binning->label = storage->label;
    Usage *usage = usage_of(checker, view);
    if (is_written(view))
        *usage = (Usage){.complete = view->role == ROLE_INOUT, .callee = usage->callee};
    for (int axis = 0; axis < view->rank; axis++)
        assume_extent(&checker->prover, view->extents[axis]);
    return true;
}

static bool bind_arrays(Checker *checker, Call *call) {
    int count = call->parameters->parts.count;
    bool sound = true;
    for (int i = 0; i < count; i++) {
        const Syntax *parameter = part(call->parameters, i);
        if (!call->arguments[i].array) continue;
        Role role = check_role(checker, part(parameter, 0)->word, false);
        call->views[i] = check_array(checker, parameter->word, role, part(parameter, 1));
        declare(checker, parameter->word)->array = call->views[i];
        cross(checker, call);
        sound = !is_error(call->views[i]->element) && suits(checker, call, i) && sound;
        cross(checker, call);
    }
    for (int i = 0; i < count && sound; i++)
        if (call->views[i]) sound = attach_view(checker, call, i);
    return sound;
}

static bool bind_parameters(Checker *checker, Call *call) {
    SizeSites sites = find_size_sites(checker, call->parameters);
    bool sound = true;
    for (int i = 0; i < sites.count; i++) {
        SizeSite site = sites.items[i];
        const Array *given = call->arguments[site.parameter].array;
        /* An argument of another rank is reported with its type. */
        bind_size(checker, site,
                  given && site.axis < given->rank
                      ? given->extents[site.axis]
                      : integer_node(checker->arena, SCALAR_I64, site.name.span, wide(1)));
    }
    for (int i = 0; i < call->parameters->parts.count; i++)
        if (!call->arguments[i].array) sound = bind_scalar(checker, call, i) && sound;
    return sound && bind_arrays(checker, call);
}

/* `only` is the callee's pass, or NULL unless it has just one. */
static void finish_aliases(Checker *checker, const Call *call, const Pass *only) {
    for (int i = 0; i < call->parameters->parts.count; i++) {
        if (!call->stand_ins[i]) continue;
        for (int k = find_alias(call, i, 0); k >= 0; k = find_alias(call, i, k + 1)) {
            if (only && may_alias(only, call->views[i], call->views[k])) continue;
            report(checker->diagnostics, call->arguments[i > k ? i : k].syntax->span,
                   "'%s' cannot be both '%s' and %s", call->arguments[i].array->name,
                   call->views[i < k ? i : k]->name, parameter_text(checker, call, i > k ? i : k));
            hint(checker->diagnostics,
                 "an output can be an input only if one pass uses both at its own point alone; "
                 "pass a 'temp' for the output");
        }
        add_pass(checker, copying_pass(checker, call->arguments[i].array, call->stand_ins[i],
                                       call->syntax->span));
    }
}

static void expand(Checker *checker, Call *call, const Syntax *callee, const Syntax *choice) {
    Frame *frame = checker->frame;
    const Fact *mark = checker->prover.assumed;
    int lets = frame->lets.count, passes = frame->op->passes.count,
        controls = frame->op->controls.count;
    Repetition *repetition = frame->repetition;
    frame->repetition = NULL;
    cross(checker, call);
    bool bound = !choice || bind_choice(checker, part(callee, GENERICS), choice);
    if (bound) checker->diagnostics->instance = describe_instance(checker, part(callee, GENERICS));
    bound = bound && bind_parameters(checker, call);
    int temps = frame->op->arrays.count;
    if (bound) check_items(checker, part(callee, OP_BODY));
    for (int i = 0; bound && i < call->parameters->parts.count; i++)
        if (call->views[i] && is_written(call->views[i])) check_filled(checker, call->views[i]);
    finish_temps(checker, temps);
    cross(checker, call);
    retract(&checker->prover, mark);
    frame->lets.count = lets;
    frame->repetition = repetition;
    if (bound)
        finish_aliases(checker, call,
                       frame->op->passes.count == passes + 1 &&
                               frame->op->controls.count == controls
                           ? frame->op->passes.items[passes]
                           : NULL);
}

void check_op_call(Checker *checker, const Syntax *syntax) {
    SpecFile *file = NULL;
    if (is_swap(checker, syntax)) {
        check_swap(checker, syntax);
        return;
    }
    const Syntax *callee = find_callee(checker, syntax, &file), *choice = NULL;
    int errors = checker->diagnostics->errors;
    bool sound = callee;
    Call *call = NEW(checker->arena, Call);
    if (callee)
        *call = (Call){syntax,
                       part(callee, PARAMETERS),
                       {syntax->span, syntax->word.text, callee, checker->diagnostics->call},
                       .other = {.op_body = part(callee, OP_BODY), .file = file}};
    for (int i = 0; callee && i < call->parameters->parts.count; i++)
        sound = check_argument(checker, call, i) && sound;
    if (sound && part(callee, GENERICS)) {
        choice = choose_instance(checker, syntax, callee, call->arguments);
        sound = choice;
    }
    if (sound && afford(checker, NODES_PER_CALL + call->parameters->descendants, syntax->span) &&
        afford_items(checker, part(callee, OP_BODY), syntax->span))
        expand(checker, call, callee, choice);
    /* What a faulty call was to fill is no news. */
    for (int i = 0;
         (!sound || errors < checker->diagnostics->errors) && i < part(syntax, 1)->parts.count;
         i++) {
        const Array *array = array_named(checker, part(part(syntax, 1), i));
        if (array && is_written(array)) usage_of(checker, array)->complete = true;
    }
}
