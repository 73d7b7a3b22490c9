/* Checks what follows the colon in a declaration: a value's type, or an array with its shape,
 * storage and border. */
#include "check/checker.h"

Type check_type_word(Checker *checker, Word word) {
    static const char *const c_names[][2] = {
        {"float", "f32"}, {"double", "f64"}, {"int", "i32"},     {"uint", "u32"},
        {"uchar", "u8"},  {"long", "i64"},   {"uchar4", "u8x4"}, {"float4", "f32x4"}};
    const Symbol *symbol = lookup(checker, word.text);
    Type type = symbol ? symbol->type : type_named(word.text);
    if (!is_error(type)) return type;
    for (int i = 0; i < COUNT_OF(c_names); i++) {
        if (!equal(word.text, c_names[i][0])) continue;
        report(checker->diagnostics, word.span, "unknown type '%s'", word.text);
        hint(checker->diagnostics, "did you mean '%s'?", c_names[i][1]);
        return scalar_type(SCALAR_ERROR);
    }
    report(checker->diagnostics, word.span, "unknown type '%s'", word.text);
    hint(checker->diagnostics,
         "the types are u8 to u64, i8 to i64, f16, bf16, f32 and f64, alone or with x2, x3 or x4");
    return scalar_type(SCALAR_ERROR);
}

Type check_value_type(Checker *checker, const Syntax *syntax) {
    if (!part(syntax, QUALIFIERS)->parts.count && !part(syntax, SHAPE)) {
        Type type = check_type_word(checker, syntax->word);
        if (is_half(type) && !lookup(checker, syntax->word.text)) {
            report(checker->diagnostics, syntax->span, "only an array can hold %s",
                   describe(checker, type));
            hint(checker->diagnostics, "its elements read as f32, and %s(...) rounds to it",
                 describe(checker, type));
        }
        return is_half(type) ? with_scalar(type, SCALAR_F32) : type;
    }
    report(checker->diagnostics, syntax->span,
           "expected the type of a single value, such as f32 or u8x4");
    return scalar_type(SCALAR_ERROR);
}

void check_settings(Checker *checker, const Syntax *list, const char *keys, const Syntax **values) {
    for (int i = 0; i < list->parts.count; i++) {
        const Syntax *setting = part(list, i);
        if (setting->kind != SYNTAX_NAMED) {
            report(checker->diagnostics, setting->span, "expected 'name = value'");
            hint(checker->diagnostics, "the names are %s",
                 replace(checker->arena, keys, " ", ", "));
            continue;
        }
        int position = word_position(setting->word.text, keys);
        if (position < 0)
            unknown_word(checker->diagnostics, setting->word.span, "setting", setting->word.text,
                         keys);
        else if (values[position])
            report(checker->diagnostics, setting->word.span, "'%s' is given twice",
                   setting->word.text);
        else values[position] = part(setting, 0);
    }
}

static void check_shape(Checker *checker, Array *array, const Syntax *shape) {
    bool fixed = array->role == ROLE_CONSTANT || array->role == ROLE_PRIVATE;
    if (shape->parts.count < 1 || shape->parts.count > MAX_RANK) {
        report(checker->diagnostics, shape->span, "a shape has 1 to %d extents", MAX_RANK);
        array->element = scalar_type(SCALAR_ERROR);
        return;
    }
    array->rank = shape->parts.count;
    for (int axis = 0; axis < array->rank; axis++) {
        Expression *extent = check_extent(checker, part(shape, axis));
        if (fixed && !is_error(extent->type) &&
            (!is_constant(extent) || integer_value(extent) < 1)) {
            report(checker->diagnostics, extent->span,
                   "the extents of a %s array are constants above 0",
                   array->role == ROLE_PRIVATE ? "private" : "constant");
            extent = failure(checker, extent->span);
        }
        if (is_error(extent->type)) array->element = extent->type;
        array->extents[axis] = extent;
    }
}

static void check_border(Checker *checker, Array *array, const Syntax *border) {
    static const char names[] = "clamp wrap mirror symmetric constant";
    const Syntax *rule = part(border, 0);
    if (!equal(border->word.text, "border"))
        unknown_word(checker->diagnostics, border->word.span, "word", border->word.text, "border");
    array->border = (Border)(word_position(rule->word.text, names) + 1);
    if (!array->border) {
        unknown_word(checker->diagnostics, rule->word.span, "border", rule->word.text, names);
        array->border = BORDER_CLAMP;
    } else if (array->border != BORDER_CONSTANT) {
        if (rule->kind == SYNTAX_CALL)
            report(checker->diagnostics, rule->span, "'%s' takes no value", rule->word.text);
    } else if (expect_arguments(checker, rule, 1)) {
        Expression *outside = check_expression(checker, part(rule, 0));
        bool is_scalar =
            outside->variable && (outside->variable->kind == VARIABLE_SCALAR ||
                                  (checker->diagnostics->call && is_passed_in(outside->variable)));
        if (!is_scalar)
            outside = check_constant_expression(
                checker, part(rule, 0), "a border's value, unless it is a scalar parameter,");
        array->outside =
            !array->format
                ? coerce(checker, outside, array->element)
                : coerce(checker, round_to_half(checker, outside, array->format), array->element);
    }
}

static void check_image(Checker *checker, Array *array, const Syntax *type) {
    Scalar scalar = array->element.scalar;
    array->is_image = true;
    if (is_error(array->element)) return;
    if (array->role != ROLE_IN && array->role != ROLE_OUT)
        report(checker->diagnostics, type->span, "only an 'in' or 'out' parameter can be an image");
    else if (array->rank != 2)
        report(checker->diagnostics, type->span,
               "an image has two extents, as in 'image u8x4[h, w]'");
    else if ((scalar != SCALAR_U8 && scalar != SCALAR_U16 && scalar != SCALAR_F32) ||
             (array->element.lanes != 1 && array->element.lanes != 4))
        report(checker->diagnostics, type->word.span,
               "an image holds u8, u16 or f32, alone or x4, not %s",
               describe(checker, array->element));
}

Array *check_array(Checker *checker, Word name, Role role, const Syntax *type) {
    Array *array = NEW(checker->arena, Array);
    *array = (Array){.name = name.text,
                     .label = claim_label(checker, name.text, role == ROLE_CONSTANT),
                     .role = role,
                     .span = name.span,
                     .element = check_type_word(checker, type->word)};
    if (is_bool(array->element) && role != ROLE_PRIVATE && role != ROLE_CONSTANT) {
        report(checker->diagnostics, type->word.span, "bool exists only inside bodies");
        hint(checker->diagnostics, "use u8");
    }
    if (is_half(array->element)) check_half_array(checker, array, type);
    if (part(type, SHAPE)) check_shape(checker, array, part(type, SHAPE));
    const Syntax *qualifiers = part(type, QUALIFIERS);
    if (qualifiers->parts.count == 1 && equal(part(qualifiers, 0)->word.text, "image"))
        check_image(checker, array, type);
    else if (qualifiers->parts.count) check_reducer(checker, array, type);
    if (part(type, BORDER)) check_border(checker, array, part(type, BORDER));
    array->range = scalar_range(array->element.scalar);
    return array;
}
