/* Checks an op: its parameters, sizes, temps and lets, once for each type that it lists. */
#include "check/checker.h"
#include "check/include.h"

enum { GENERICS, PARAMETERS, BODY };

/* The extents that an array's declaration spells out, by axis; a histogram's are its settings. */
static int written_extents(const Syntax *type, const Syntax **extents) {
    int count = 0;
    for (int i = 0; part(type, 1) && i < part(type, 1)->parts.count && i < MAX_RANK; i++)
        extents[count++] = part(part(type, 1), i);
    const Syntax *bins = NULL;
    for (int i = 0; part(type, 2) && i < part(type, 2)->parts.count; i++) {
        const Syntax *setting = part(part(type, 2), i);
        if (setting->kind == SYNTAX_NAMED && equal(setting->word.text, "bins"))
            bins = part(setting, 0);
        if (setting->kind == SYNTAX_NAMED && equal(setting->word.text, "channels") && !count)
            extents[count++] = NULL;
    }
    if (bins) extents[count++] = bins;
    return count;
}

static bool names_parameter(const Syntax *parameters, const char *name) {
    for (int i = 0; i < parameters->parts.count; i++)
        if (equal(part(parameters, i)->word.text, name)) return true;
    return false;
}

/* Sizes and scalars come first, so that an extent may use those of later parameters. */
static void declare_numbers(Checker *checker, const Syntax *parameters, int index, Op *op) {
    const Syntax *syntax = part(parameters, index), *type = part(syntax, 1), *extents[MAX_RANK + 1];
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
    int rank = part(syntax, 0) && equal(part(syntax, 0)->word.text, "local")
                   ? 0
                   : written_extents(type, extents);
    for (int axis = 0; axis < rank; axis++) {
        const Syntax *extent = extents[axis];
        if (!extent || extent->kind != SYNTAX_NAME || lookup(checker, extent->word.text) ||
            names_parameter(parameters, extent->word.text))
            continue;
        Variable *size =
            declare_variable(checker, VARIABLE_SIZE, extent->word, scalar_type(SCALAR_I64));
        size->parameter = index;
        size->axis = axis;
    }
}

static Array *declare_array(Checker *checker, const Syntax *syntax, Role role) {
    Frame *frame = checker->frame;
    Array *array = check_array(checker, syntax->word, role, part(syntax, 1));
    array->index = frame->op->arrays.count;
    frame->usage[array->index].complete = role == ROLE_IN || role == ROLE_INOUT;
    APPEND(checker->arena, frame->op->arrays, array);
    for (int axis = 0; axis < array->rank && !is_error(array->element); axis++)
        assume_extent(&checker->prover, array->extents[axis]);
    return declare(checker, syntax->word)->array = array;
}

static Role check_role(Checker *checker, Word word, bool is_extern) {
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
    for (int i = 0; i < parameters->parts.count; i++) declare_numbers(checker, parameters, i, op);
    for (int i = 0; i < parameters->parts.count; i++) {
        const Syntax *parameter = part(parameters, i);
        find_sizes(checker, part(parameter, 1), &op->sizes);
        if (part(parameter, 0))
            op->parameters.items[i].array = declare_array(
                checker, parameter,
                check_role(checker, part(parameter, 0)->word, syntax->kind == SYNTAX_EXTERN));
    }
}

static void check_derived(Checker *checker, const Syntax *syntax, Op *op) {
    int errors = checker->diagnostics->errors;
    checker->frame->wrapped_constant = (Span){0};
    Expression *value = check_initial_value(checker, syntax);
    if (is_constant(value)) {
        declare(checker, syntax->word)->value = value;
        return;
    }
    value = settle(checker, value, SCALAR_ERROR);
    Expression *formula = errors == checker->diagnostics->errors && value->type.lanes == 1
                              ? try_formula(checker, part(syntax, 1), value->type.scalar)
                              : NULL;
    Variable *variable = declare_variable(checker, VARIABLE_DERIVED, syntax->word, value->type);
    variable->value = value;
    variable->formula = formula;
    measure_formula(checker, variable);
    if (is_launch_integer(variable)) note_formula_parts(checker, value);
    for (int size_class = 0; size_class < SIZE_CLASSES; size_class++) {
        Range range = (is_launch_integer(variable) ? variable->formula : value)->range[size_class];
        if (range_fits(range, value->type.scalar)) variable->range[size_class] = range;
    }
    if (is_integer(value->type) && value->type.lanes == 1) linear_of(&checker->prover, value);
    if (is_integer(value->type) && variable->formula)
        linear_of_formula(&checker->prover, variable->formula);
    APPEND(checker->arena, op->derived, variable);
}

static void check_outputs(Checker *checker, const Op *op) {
    bool has_output = false;
    for (int i = 0; i < op->arrays.count; i++) {
        const Array *array = op->arrays.items[i];
        const Usage *usage = &checker->frame->usage[i];
        has_output = has_output || array->role == ROLE_OUT || array->role == ROLE_INOUT;
        if (usage->complete || usage->faulty || is_error(array->element) ||
            (array->role == ROLE_TEMP && usage->written.count))
            continue;
        report(checker->diagnostics, array->span, "'%s' is %s", array->name,
               array->reducer         ? "never fed"
               : usage->written.count ? "stored only in part"
                                      : "never stored");
        if (usage->written.count)
            hint(checker->diagnostics,
                 "store every index of its constant axes, or declare it 'inout'");
    }
    if (!has_output && !checker->diagnostics->errors)
        report(checker->diagnostics, op->span,
               "'%s' has no 'out' or 'inout' parameter, so it can have no effect", op->name);
}

static void check_body(Checker *checker, const Syntax *body, Op *op) {
    const Fact *mark = checker->prover.assumed;
    for (int i = 0; i < body->parts.count && !too_many_errors(checker->diagnostics); i++) {
        const Syntax *item = part(body, i);
        if (item->kind == SYNTAX_PASS) check_pass(checker, item);
        else if (item->kind == SYNTAX_LET) check_derived(checker, item, op);
        else if (item->kind == SYNTAX_REQUIRE) check_require(checker, part(item, 0));
        else declare_array(checker, item, ROLE_TEMP);
        afford(checker, 0, item->span);
    }
    retract(&checker->prover, mark);
    guard_passes(checker);
    check_outputs(checker, op);
}

static void check_extern(Checker *checker, const Syntax *syntax, Op *op) {
    const Syntax *path = part(syntax, BODY);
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
    for (int i = 0; i < part(syntax, BODY)->parts.count; i++)
        count += part(part(syntax, BODY), i)->kind == SYNTAX_PARAMETER;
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
          frame = {.op = op, .op_body = part(syntax, BODY), .usage = usage};
    checker->frame = &frame;
    if (!choice || bind_choice(checker, part(syntax, GENERICS), choice)) {
        if (choice) {
            op->generic_name = op->name;
            op->name = format(checker->arena, "%s_%s", op->name, part(choice, 0)->word.text);
            checker->diagnostics->instance = describe_instance(checker, part(syntax, GENERICS));
        }
        check_parameters(checker, syntax, op);
        if (syntax->kind == SYNTAX_EXTERN) check_extern(checker, syntax, op);
        else check_body(checker, part(syntax, BODY), op);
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
