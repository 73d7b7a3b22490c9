/* Checks an op: its parameters, sizes, temps and lets, once for each type that it lists. */
#include "check/checker.h"
#include "check/include.h"

static void add_parameter(Checker *checker, const Syntax *syntax, Op *op) {
    const Syntax *type = part(syntax, 1);
    Parameter parameter = {.documentation = syntax->word.documentation, .span = syntax->span};
    if (!part(syntax, 0) && (part(type, 1) || part(type, 0)->parts.count)) {
        report(checker->diagnostics, syntax->word.span,
               "the array '%s' needs 'in', 'out' or 'inout' before its name", syntax->word.text);
        parameter.scalar =
            declare_variable(checker, VARIABLE_SCALAR, syntax->word, scalar_type(SCALAR_ERROR));
    } else if (!part(syntax, 0)) {
        parameter.scalar = declare_variable(checker, VARIABLE_SCALAR, syntax->word,
                                            check_value_type(checker, type));
        if (is_bool(parameter.scalar->type)) {
            report(checker->diagnostics, type->span, "bool exists only inside bodies");
            hint(checker->diagnostics, "use u8");
        }
    }
    APPEND(checker->arena, op->parameters, parameter);
}

bool has_room_for_array(Checker *checker, Span span) {
    const Op *op = checker->frame->op;
    if (spare_arrays(op) > 0) return true;
    report(checker->diagnostics, span,
           "with all that it calls, '%s' is past the limit of %d parameters and temps", op->name,
           MAX_PARAMETERS);
    hint(checker->diagnostics, "each call has temps of its own%s; split the op in two",
         op->reserved_temps ? ", and so has each ragged grid and each 'last'" : "");
    stop_reporting(checker->diagnostics);
    return false;
}

bool add_array(Checker *checker, Array *array) {
    Frame *frame = checker->frame;
    Op *op = frame->op;
    if (!has_room_for_array(checker, array->span)) return false;
    for (int axis = 0; axis < array->rank && !is_error(array->element); axis++) {
        const Variable *counter = counter_of(array->extents[axis]);
        if (!counter) continue;
        report(checker->diagnostics, array->span, "the shape of '%s' changes with '%s'",
               array->name, counter->name);
        hint(checker->diagnostics, "only a loop with constant bounds can size its own temps; give "
                                   "it the largest shape that any turn needs");
        array->element = scalar_type(SCALAR_ERROR);
    }
    array->index = op->arrays.count;
    *usage_of(checker, array) =
        (Usage){.complete = array->role == ROLE_IN || array->role == ROLE_INOUT,
                .callee = checker->diagnostics->call ? checker->diagnostics->call->callee : NULL};
    APPEND(checker->arena, op->arrays, array);
    for (int axis = 0; axis < array->rank && !is_error(array->element); axis++)
        assume_extent(&checker->prover, array->extents[axis]);
    return true;
}

static Array *declare_array(Checker *checker, const Syntax *syntax, Role role) {
    Array *array = check_array(checker, syntax->word, role, part(syntax, 1));
    if (!add_array(checker, array)) array->element = scalar_type(SCALAR_ERROR);
    return declare(checker, syntax->word)->array = array;
}

Role check_role(Checker *checker, Word word, bool is_extern) {
    int role = word_position(word.text, is_extern ? "in out inout - local" : "in out inout");
    if (role >= 0) return (Role)role;
    if (equal(word.text, "local"))
        report(checker->diagnostics, word.span, "only an extern op can have 'local' memory");
    else unknown_word(checker->diagnostics, word.span, "role", word.text, "in out inout");
    return ROLE_INOUT;
}

/* The order of `_host` and `_ref`: where a size is first written, bare or not. */
static void find_sizes(Checker *checker, const Syntax *syntax, Variables *ordered) {
    const Symbol *symbol =
        syntax && syntax->kind == SYNTAX_NAME ? lookup(checker, syntax->word.text) : NULL;
    bool is_new = symbol && symbol->variable && symbol->variable->kind == VARIABLE_SIZE;
    for (int i = 0; is_new && i < ordered->count; i++)
        is_new = ordered->items[i] != symbol->variable;
    if (is_new) APPEND(checker->arena, *ordered, symbol->variable);
    for (int i = syntax && syntax->kind == SYNTAX_TYPE; syntax && i < syntax->parts.count; i++)
        if (syntax->kind != SYNTAX_BORDER) find_sizes(checker, part(syntax, i), ordered);
}

static void check_parameters(Checker *checker, const Syntax *syntax, Op *op) {
    const Syntax *parameters = part(syntax, PARAMETERS);
    SizeSites sites = find_size_sites(checker, parameters);
    /* Sizes and scalars come first, so that an extent may use those of later parameters. */
    for (int i = 0; i < parameters->parts.count; i++) {
        add_parameter(checker, part(parameters, i), op);
        for (int k = 0; k < sites.count; k++) {
            const SizeSite *site = &sites.items[k];
            if (site->parameter != i) continue;
            Variable *size =
                declare_variable(checker, VARIABLE_SIZE, site->name, scalar_type(SCALAR_I64));
            size->parameter = i;
            size->axis = site->axis;
            size->excess = site->excess;
        }
    }
    for (int i = 0; i < parameters->parts.count; i++) {
        const Syntax *parameter = part(parameters, i);
        find_sizes(checker, part(parameter, 1), &op->sizes);
        if (part(parameter, 0))
            op->parameters.items[i].array = declare_array(
                checker, parameter,
                check_role(checker, part(parameter, 0)->word, syntax->kind == SYNTAX_EXTERN));
    }
}

Variable *add_derived(Checker *checker, Word name, Expression *value, const Syntax *syntax) {
    Expression *formula =
        syntax && value->type.lanes == 1 ? try_formula(checker, syntax, value->type.scalar) : NULL;
    Variable *variable = new_variable(checker, VARIABLE_DERIVED, name, value->type);
    variable->value = value;
    variable->formula = formula;
    variable->counter = counter_of(value);
    measure_formula(checker, variable);
    if (is_launch_integer(variable)) note_formula_parts(checker, value);
    for (int size_class = 0; size_class < SIZE_CLASSES; size_class++) {
        Range range = (is_launch_integer(variable) ? variable->formula : value)->range[size_class];
        if (range_fits(range, value->type.scalar)) variable->range[size_class] = range;
    }
    if (is_integer(value->type) && value->type.lanes == 1) linear_of(&checker->prover, value);
    if (is_integer(value->type) && variable->formula)
        linear_of_formula(&checker->prover, variable->formula);
    APPEND(checker->arena, checker->frame->op->derived, variable);
    APPEND(checker->arena, checker->frame->lets, variable);
    return variable;
}

static void check_let(Checker *checker, const Syntax *syntax) {
    int errors = checker->diagnostics->errors;
    checker->frame->wrapped_constant = (Span){0};
    Expression *value = check_initial_value(checker, syntax);
    if (is_constant(value)) {
        declare(checker, syntax->word)->value = value;
        return;
    }
    value = settle(checker, value, SCALAR_ERROR);
    Variable *variable =
        add_derived(checker, syntax->word, value,
                    errors == checker->diagnostics->errors ? part(syntax, 1) : NULL);
    declare(checker, syntax->word)->variable = variable;
}

void hint_at_loop(Checker *checker, const Array *array) {
    Span loop = usage_of(checker, array)->filled_in_loop;
    if (!loop.source) return;
    note(checker->diagnostics, loop, "this loop may end before it fills '%s'", array->name);
    hint(checker->diagnostics,
         "fill it before the loop, or 'require' a turn and fill it before any 'break'");
}

void check_filled(Checker *checker, const Array *array) {
    const Usage *usage = usage_of(checker, array);
    if (usage->complete || usage->faulty || is_error(array->element) ||
        (array->role == ROLE_TEMP && (usage->written.count || usage->filled_in_loop.source)))
        return;
    report(checker->diagnostics, array->span, "'%s' is %s", array->name,
           usage->filled_in_loop.source ? "not sure to be filled"
           : array->reducer             ? "never fed"
           : usage->written.count       ? "stored only in part"
                                        : "never stored");
    if (usage->written.count)
        hint(checker->diagnostics, "store every index of its constant axes, or declare it 'inout'");
    hint_at_loop(checker, array);
}

static void check_outputs(Checker *checker, const Op *op) {
    bool has_output = false;
    for (int i = 0; i < op->arrays.count; i++) {
        const Array *array = op->arrays.items[i];
        has_output = has_output || array->role == ROLE_OUT || array->role == ROLE_INOUT;
        check_filled(checker, array);
    }
    if (!has_output && !checker->diagnostics->errors)
        report(checker->diagnostics, op->span,
               "'%s' has no 'out' or 'inout' parameter, so it can have no effect", op->name);
}

void check_items(Checker *checker, const Syntax *items) {
    for (int i = 0; i < items->parts.count && !too_many_errors(checker->diagnostics); i++) {
        const Syntax *item = part(items, i);
        switch (item->kind) {
        case SYNTAX_PASS: check_pass(checker, item); break;
        case SYNTAX_LET: check_let(checker, item); break;
        case SYNTAX_REQUIRE: check_require(checker, part(item, 0)); break;
        case SYNTAX_OP_CALL: check_op_call(checker, name_members(checker, item)); break;
        case SYNTAX_FAMILY: check_family(checker, item); break;
        case SYNTAX_FOR: check_pass_loop(checker, item); break;
        case SYNTAX_IF: check_break(checker, item); break;
        default: declare_array(checker, item, ROLE_TEMP);
        }
        afford(checker, 0, item->span);
    }
}

static void check_body(Checker *checker, const Syntax *body, Op *op) {
    const Fact *mark = checker->prover.assumed;
    check_items(checker, body);
    retract(&checker->prover, mark);
    guard_passes(checker);
    check_outputs(checker, op);
    if (!checker->diagnostics->errors) settle_views(checker);
}

static void check_extern(Checker *checker, const Syntax *syntax, Op *op) {
    const Syntax *path = part(syntax, OP_BODY);
    const char *problem = NULL,
               *full = path_beside(checker->arena, syntax->span.source->path, path->word.text);
    op->kernel_path = path->word.text;
    const Source *source = source_read(checker->arena, full, &problem, NULL);
    if (source) source = embed_includes(checker, source, path->word);
    if (!source) report(checker->diagnostics, path->span, "cannot read '%s': %s", full, problem);
    else if (afford(checker, source->length / BYTES_PER_NODE + checker->module->constants.count,
                    path->span))
        op->kernel_source = source;
    APPEND(checker->arena, checker->module->dependencies, full);
    if (part(syntax, GENERICS))
        report(checker->diagnostics, part(syntax, GENERICS)->span,
               "an extern op cannot be generic");
    bool has_array = false;
    for (int i = 0; i < op->arrays.count; i++) {
        const Array *array = op->arrays.items[i];
        has_array |= array->role != ROLE_LOCAL;
        if (array->reducer || array->border)
            report(checker->diagnostics, array->span,
                   "an extern op's kernel sees plain memory, so '%s' cannot have a %s", array->name,
                   array->reducer ? "reducer" : "border");
    }
    if (!has_array)
        report(checker->diagnostics, op->span,
               "'%s' needs an array, which tells its launcher the context", op->name);
}

static bool within_limit(Checker *checker, const Syntax *syntax) {
    int count = part(syntax, PARAMETERS)->parts.count;
    for (int i = 0; i < part(syntax, OP_BODY)->parts.count; i++)
        count += part(part(syntax, OP_BODY), i)->kind == SYNTAX_PARAMETER;
    if (count > MAX_PARAMETERS)
        report(checker->diagnostics, syntax->word.span,
               "'%s' is past the limit of %d parameters and temps", syntax->word.text,
               MAX_PARAMETERS);
    return count <= MAX_PARAMETERS;
}

static void check_instance(Checker *checker, const Syntax *syntax, const Syntax *choice) {
    Op *op = NEW(checker->arena, Op);
    *op = (Op){.name = syntax->word.text,
               .documentation = syntax->word.documentation,
               .span = syntax->word.span};
    Usage usage[MAX_PARAMETERS] = {0};
    Frame *outer = checker->frame,
          frame = {.op = op, .scope.op_body = part(syntax, OP_BODY), .usage = usage};
    checker->frame = &frame;
    if (!choice || bind_choice(checker, part(syntax, GENERICS), choice)) {
        if (choice) {
            op->generic_name = op->name;
            op->name = format(checker->arena, "%s_%s", op->name, part(choice, 0)->word.text);
            checker->diagnostics->instance = describe_instance(checker, part(syntax, GENERICS));
        }
        check_parameters(checker, syntax, op);
        if (syntax->kind == SYNTAX_EXTERN) check_extern(checker, syntax, op);
        else check_body(checker, part(syntax, OP_BODY), op);
        APPEND(checker->arena, checker->module->ops, op);
    }
    checker->diagnostics->instance = NULL;
    checker->frame = outer;
}

void check_op(Checker *checker, const Syntax *syntax) {
    const Syntax *generics = part(syntax, GENERICS), *choices = generics ? part(generics, 1) : NULL;
    if (!within_limit(checker, syntax)) return;
    if (!generics) {
        check_instance(checker, syntax, NULL);
    } else if (!choices) {
        report(checker->diagnostics, generics->span, "a generic op lists the types to compile for");
        hint(checker->diagnostics, "as in <T: f32, f64>");
    } else if (choices->parts.count > MAX_INSTANCES) {
        report(checker->diagnostics, generics->span, "'%s' is past the limit of %d instances",
               syntax->word.text, MAX_INSTANCES);
    } else {
        for (int i = 0; i < choices->parts.count; i++)
            check_instance(checker, syntax, part(choices, i));
    }
}

void finish_temps(Checker *checker, int first) {
    Frame *frame = checker->frame;
    for (int i = first; i < frame->op->arrays.count; i++) {
        check_filled(checker, frame->op->arrays.items[i]);
        frame->usage[i].complete = true;
    }
}

void add_documentation(Checker *checker, const char *sentence) {
    Op *op = checker->frame->op;
    op->documentation = op->documentation
                            ? format(checker->arena, "%s\n%s", op->documentation, sentence)
                            : sentence;
}
