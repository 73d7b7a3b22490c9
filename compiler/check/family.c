/* Families of temps. Each member is a temp of its own, named like `level[2]`, and takes the place
 * of the family and its index before a statement is checked. */
#include "check/checker.h"

enum { COUNTER, RANGE, TYPE };

static const char *member_name(Checker *checker, const char *family, int64_t index) {
    return format(checker->arena, "%s[%lld]", family, (long long)index);
}

static bool check_end(Checker *checker, const Syntax *syntax, int64_t *end) {
    Expression *value = check_constant_expression(checker, syntax, "a family's range");
    if (is_error(value->type)) return false;
    bool sound = is_integer(value->type) && value->type.lanes == 1 && integer_value(value) >= 0 &&
                 integer_value(value) <= INT32_MAX;
    if (sound) *end = integer_value(value);
    else report(checker->diagnostics, syntax->span, "expected a whole number from 0 to 2^31 - 1");
    return sound;
}

void check_family(Checker *checker, const Syntax *syntax) {
    const Syntax *range = part(syntax, RANGE);
    Symbol *family = declare(checker, syntax->word);
    int64_t first = 0, end = 0;
    family->is_family = checker->frame->has_families = true;
    if (!check_end(checker, part(range, 0), &first) || !check_end(checker, part(range, 1), &end))
        return;
    end += equal(range->word.text, "..=");
    for (int64_t index = first; index < end && !too_many_errors(checker->diagnostics) &&
                                afford(checker, syntax->descendants, syntax->span);
         index++) {
        Word name = syntax->word;
        int errors = checker->diagnostics->errors;
        name.text = format(checker->arena, "%s_%lld", syntax->word.text, (long long)index);
        enter_scope(checker);
        declare(checker, part(syntax, COUNTER)->word)->value =
            integer_node(checker->arena, SCALAR_I64, syntax->word.span, wide(index));
        Array *array = check_array(checker, name, ROLE_TEMP, part(syntax, TYPE));
        leave_scope(checker);
        if (errors < checker->diagnostics->errors || !add_array(checker, array)) return;
        name.text = member_name(checker, syntax->word.text, index);
        Symbol *member = declare(checker, name);
        member->array = array;
        member->family = syntax->word.text;
        APPEND(checker->arena, family->members, array);
    }
    family->range = (Range){wide(first), wide(end - 1)};
    family->is_sound = true;
}

static const Symbol *family_of(const Checker *checker, const Syntax *syntax) {
    const Symbol *symbol = syntax->kind == SYNTAX_INDEX && part(syntax, 0)->kind == SYNTAX_NAME
                               ? lookup(checker, part(syntax, 0)->word.text)
                               : NULL;
    return symbol && symbol->is_family ? symbol : NULL;
}

/* NULL after an error. */
static const char *pick_member(Checker *checker, const Symbol *family, const Syntax *indices) {
    const char *name = family->word.text;
    if (!family->is_sound) return NULL;
    if (indices->parts.count != 1) {
        report(checker->diagnostics, indices->span, "the family '%s' takes one index", name);
        hint(checker->diagnostics, "an element's indices follow it, as in %s[0][y, x]", name);
        return NULL;
    }
    Expression *index = check_expression(checker, part(indices, 0));
    if (is_error(index->type)) return NULL;
    if (!is_constant(index) || !is_integer(index->type) || index->type.lanes > 1) {
        report(checker->diagnostics, index->span,
               "an index of the family '%s' is a constant integer", name);
        hint(checker->diagnostics, "it may count in a 'for' with constant bounds and no 'break'");
        return NULL;
    }
    const char *member = member_name(checker, name, integer_value(index));
    if (lookup(checker, member)) return member;
    report(checker->diagnostics, index->span, "'%s' has the members %s to %s, but this is %s", name,
           wide_text(checker->arena, family->range.low),
           wide_text(checker->arena, family->range.high),
           wide_text(checker->arena, index->values[0].integer));
    return NULL;
}

/* An array of the error type, which all checks accept in silence. */
static const char *faulty_member(Checker *checker, const Symbol *family, Span span) {
    static const char name[] = "[?]";
    for (int i = 0; i < family->members.count; i++)
        checker->frame->usage[family->members.items[i]->index].complete = true;
    if (lookup(checker, name)) return name;
    Array *array = declare(checker, (Word){name, span, NULL})->array = NEW(checker->arena, Array);
    *array = (Array){name, name, ROLE_PRIVATE, span, scalar_type(SCALAR_ERROR), .rank = 1};
    return name;
}

const Syntax *name_members(Checker *checker, const Syntax *syntax) {
    if (!syntax || !checker->frame->has_families || !syntax->parts.count) return syntax;
    Syntax *copy = NEW(checker->arena, Syntax);
    const Symbol *family = family_of(checker, syntax);
    *copy = *syntax;
    copy->parts = (SyntaxList){0};
    if (family) {
        const char *member = pick_member(checker, family, part(syntax, 1));
        copy->kind = SYNTAX_NAME;
        copy->word = (Word){member ? member : faulty_member(checker, family, syntax->span),
                            syntax->span, NULL};
        return copy;
    }
    bool has_blocks = syntax->kind == SYNTAX_IF || syntax->kind == SYNTAX_FOR;
    for (int i = 0; i < syntax->parts.count; i++) {
        const Syntax *own =
            i && has_blocks ? part(syntax, i) : name_members(checker, part(syntax, i));
        APPEND(checker->arena, copy->parts, (Syntax *)own);
    }
    return copy;
}

static bool mentions(const Syntax *syntax, const Map *names) {
    for (int i = 0; syntax && i < syntax->parts.count; i++)
        if (mentions(part(syntax, i), names)) return true;
    return syntax && syntax->kind == SYNTAX_NAME && map_get(names, syntax->word.text);
}

/* `names` has the counter, and gains the lets and the counters that follow from it. */
static bool follows_counter(Checker *checker, const Syntax *syntax, Map *names) {
    if (!syntax) return false;
    if ((syntax->kind == SYNTAX_LET && mentions(part(syntax, 1), names)) ||
        (syntax->kind == SYNTAX_FOR && mentions(part(syntax, 0), names)))
        map_claim(checker->arena, names, syntax->word.text);
    if (syntax->kind == SYNTAX_FAMILY) return mentions(syntax, names);
    if (syntax->kind == SYNTAX_PARAMETER) return mentions(part(part(syntax, 1), 1), names);
    if (family_of(checker, syntax)) return mentions(part(syntax, 1), names);
    for (int i = 0; i < syntax->parts.count; i++)
        if (follows_counter(checker, part(syntax, i), names)) return true;
    return false;
}

bool needs_constant_counter(Checker *checker, const Syntax *loop) {
    Map names = {0};
    if (checker->frame->pass && !checker->frame->has_families) return false;
    map_claim(checker->arena, &names, loop->word.text);
    return follows_counter(checker, part(loop, 1), &names);
}
