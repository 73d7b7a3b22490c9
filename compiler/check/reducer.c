/* Checks the declaration of a reducing output. */
#include "check/checker.h"

#define COMBINERS "sum min max"

static Opcode combiner(const char *word) {
    return equal(word, "sum") ? OP_ADD : word[1] == 'i' ? OP_MIN : OP_MAX;
}

static bool check_histogram(Checker *checker, Array *array, const Syntax *type) {
    const Syntax *settings[3] = {0};
    int errors = checker->diagnostics->errors;
    if (part(type, 2)) check_settings(checker, part(type, 2), "bins channels range", settings);
    if (!settings[0]) {
        if (errors == checker->diagnostics->errors) {
            report(checker->diagnostics, type->span, "a histogram needs its number of bins");
            hint(checker->diagnostics, "as in 'histogram u32(bins = 256)'");
        }
        return false;
    }
    if (!same_type(array->element, scalar_type(SCALAR_U32)) &&
        !same_type(array->element, scalar_type(SCALAR_U64))) {
        report(checker->diagnostics, type->word.span, "a histogram counts in u32 or u64, not %s",
               describe(checker, array->element));
        hint(checker->diagnostics,
             "this is the type of the counts; the samples keep the type they are fed with");
    }
    if (settings[1]) {
        Expression *channels = check_extent(checker, settings[1]);
        if (!is_constant(channels) || integer_value(channels) < 1 ||
            integer_value(channels) > MAX_LANES) {
            if (!is_error(channels->type))
                report(checker->diagnostics, channels->span,
                       "'channels' is a constant from 1 to %d", MAX_LANES);
            return false;
        }
        array->channels = (int)integer_value(channels);
        array->extents[array->rank++] = channels;
    }
    Expression *bins = check_extent(checker, settings[0]);
    array->extents[array->rank++] = bins;
    array->binning = check_binning(checker, bins, settings[2], type->span);
    array->combine = OP_ADD;
    if (array->binning) array->binning->label = array->label;
    return array->binning;
}

static bool check_custom(Checker *checker, Array *array, const Syntax *call) {
    if (!expect_arguments(checker, call, 2)) return false;
    const Syntax *name = part(call, 0);
    Symbol *symbol = name->kind == SYNTAX_NAME ? global_named(checker, name->word.text) : NULL;
    if (!symbol || symbol->declaration->kind != SYNTAX_FUNCTION) {
        report(checker->diagnostics, name->span,
               "'reduce' needs the name of one of the spec's functions");
        return false;
    }
    array->identity = coerce(
        checker, check_constant_expression(checker, part(call, 1), "the identity"), array->element);
    if (is_error(array->identity->type)) return false;
    Expression *trial =
        call_function(checker, symbol, name->span,
                      (Expressions){(Expression *[]){array->identity, array->identity}, 2});
    if (is_error(trial->type)) return false;
    array->function = trial->function;
    Variable **parameters = array->function->parameters.items;
    if (same_type(trial->type, array->element) && same_type(parameters[0]->type, array->element) &&
        same_type(parameters[1]->type, array->element)) {
        if (!array->function->faulty) check_identity(checker, array, part(call, 1)->span);
        return true;
    }
    const char *element = describe(checker, array->element);
    report(checker->diagnostics, name->span, "'%s' must take two %s and return %s", name->word.text,
           element, element);
    return false;
}

/* Takes a bare word from among a reducer's settings. The others go to `rest`. */
static bool take_flag(Checker *checker, const Syntax *call, const char *flag, Syntax *rest) {
    bool found = false;
    for (int i = 0; i < call->parts.count; i++) {
        Syntax *setting = part(call, i);
        if (setting->kind != SYNTAX_NAME) APPEND(checker->arena, rest->parts, setting);
        else if (!equal(setting->word.text, flag))
            unknown_word(checker->diagnostics, setting->span, "setting", setting->word.text, flag);
        else if (found) report(checker->diagnostics, setting->span, "'%s' is given twice", flag);
        else found = true;
    }
    return found;
}

static bool check_direction(Checker *checker, Array *array, const Syntax *scan) {
    const Syntax *setting = NULL;
    Syntax named = {0};
    int errors = checker->diagnostics->errors;
    array->scan_axis = array->rank - 1;
    array->reversed = take_flag(checker, scan, "reverse", &named);
    check_settings(checker, &named, "axis", &setting);
    if (!setting) return errors == checker->diagnostics->errors;
    Expression *axis = check_constant_expression(checker, setting, "a scan's axis");
    if (is_error(axis->type)) return false;
    if (is_integer(axis->type) && axis->type.lanes == 1 && integer_value(axis) >= 0 &&
        integer_value(axis) < array->rank) {
        array->scan_axis = (int)integer_value(axis);
        return true;
    }
    report(checker->diagnostics, setting->span, "the axes of '%s' are numbered from 0 to %d",
           array->name, array->rank - 1);
    return false;
}

static bool check_order(Checker *checker, Array *array, const Syntax *sorted) {
    Syntax others = {0};
    int errors = checker->diagnostics->errors;
    array->reversed = take_flag(checker, sorted, "descending", &others);
    if (others.parts.count)
        report(checker->diagnostics, part(&others, 0)->span,
               "the only setting of 'sorted' is the word 'descending'");
    return errors == checker->diagnostics->errors;
}

/* Whether it is `sum`, `min`, `max` or `reduce(...)`. */
static bool is_join(const Syntax *syntax) {
    return syntax->kind == SYNTAX_CALL ? equal(syntax->word.text, "reduce")
                                       : is_one_of(syntax->word.text, COMBINERS);
}

/* The form of a reducer with these words, as the error for a wrong form shows it. */
static const char *expected_form(Checker *checker, const Array *array, const Syntax *type) {
    const Syntax *qualifiers = part(type, 0), *first = part(qualifiers, 0);
    const char *word = first->word.text;
    bool shaped = part(type, 1), alone = qualifiers->parts.count == 1 && !part(type, 2),
         bare = alone && first->kind != SYNTAX_CALL;
    switch (array->reducer) {
    case REDUCER_HISTOGRAM:
        return qualifiers->parts.count == 1 && first->kind != SYNTAX_CALL && !shaped
                   ? NULL
                   : "histogram u32(bins = 256)";
    case REDUCER_SCAN:
        return qualifiers->parts.count == 2 && shaped && is_join(part(qualifiers, 1))
                   ? NULL
                   : format(checker->arena,
                            "%s sum T[n]', or with 'min', 'max' or 'reduce(f, identity)", word);
    case REDUCER_LIST: return bare && array->rank == 1 ? NULL : "list T[room]";
    case REDUCER_SORTED: return alone && shaped ? NULL : "sorted T[room]";
    default:
        if (equal(word, "reduce")) return alone && !bare ? NULL : "reduce(f, identity) T";
        return bare ? NULL : format(checker->arena, "%s T", word);
    }
}

static Reducer reducer_named(const char *word) {
    return is_one_of(word, COMBINERS " reduce") ? REDUCER_FOLD
           : is_one_of(word, "argmin argmax")   ? REDUCER_POSITION
           : is_one_of(word, "scan exscan")     ? REDUCER_SCAN
           : equal(word, "histogram")           ? REDUCER_HISTOGRAM
           : equal(word, "list")                ? REDUCER_LIST
           : equal(word, "sorted")              ? REDUCER_SORTED
           : equal(word, "last")                ? REDUCER_LAST
                                                : REDUCER_NONE;
}

static bool check_kind(Checker *checker, Array *array, const Syntax *type) {
    const Syntax *qualifiers = part(type, 0), *first = part(qualifiers, 0),
                 *join = part(qualifiers, qualifiers->parts.count - 1);
    const char *word = first->word.text;
    array->reducer = reducer_named(word);
    if (!array->reducer) {
        unknown_word(checker->diagnostics, first->word.span, "reducer", word,
                     COMBINERS
                     " reduce argmin argmax histogram scan exscan list sorted last image");
        return false;
    }
    const char *form = expected_form(checker, array, type);
    if (form) {
        report(checker->diagnostics, type->span, "this reducer is written '%s'", form);
        return false;
    }
    if (!is_written(array)) {
        report(checker->diagnostics, first->span, "only 'out', 'inout' and 'temp' can be reducers");
        return false;
    }
    if (array->role == ROLE_INOUT && array->reducer != REDUCER_FOLD &&
        array->reducer != REDUCER_HISTOGRAM && array->reducer != REDUCER_LAST) {
        report(checker->diagnostics, first->span,
               "'%s' cannot start from its content, so it cannot be 'inout'", word);
        hint(checker->diagnostics, "declare it 'out'");
    }
    if (array->reducer == REDUCER_HISTOGRAM) return check_histogram(checker, array, type);
    if (array->reducer == REDUCER_SORTED) return check_order(checker, array, first);
    if (array->reducer == REDUCER_LIST || array->reducer == REDUCER_LAST) return true;
    if (array->reducer == REDUCER_SCAN && !check_direction(checker, array, first)) return false;
    array->exclusive = equal(word, "exscan");
    if (equal(join->word.text, "reduce")) return check_custom(checker, array, join);
    if (array->reducer == REDUCER_POSITION) array->element.scalar = SCALAR_I64;
    array->combine = combiner(array->reducer == REDUCER_POSITION ? word + 3 : join->word.text);
    array->identity = identity_node(checker->arena, array->combine, array->fed, type->span);
    return true;
}

void check_reducer(Checker *checker, Array *array, const Syntax *type) {
    array->fed = array->element;
    if (!is_error(array->element) && !check_kind(checker, array, type))
        array->element = scalar_type(SCALAR_ERROR);
}
