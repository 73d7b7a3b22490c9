/* Builds, compares and prints launch formulas. */
#include "ir/formula.h"

#include "support/text.h"

#include <stdlib.h>
#include <string.h>

enum { SELECT_LEVEL = 1, UNARY_LEVEL = 10, HOLE = '\1' };

/* As the runtime reads them. Longer symbols come before those that begin them. */
static const struct {
    const char *symbol;
    int level;
} operators[] = {{"||", 2}, {"&&", 3}, {"&", 4},  {"==", 5}, {"!=", 5},          {"<<", 7},
                 {">>", 7}, {"<=", 6}, {">=", 6}, {"<", 6},  {">", 6},           {"+", 8},
                 {"-", 8},  {"*", 9},  {"/", 9},  {"%", 9},  {"?", SELECT_LEVEL}};

static int level_of(const Formula *node) {
    if (node->kind != FORMULA_OPERATOR) return UNARY_LEVEL + 1;
    if (node->count == 1) return UNARY_LEVEL;
    int i = 0;
    while (!equal(operators[i].symbol, node->text)) i++;
    return operators[i].level;
}

static Formula *new_formula(Arena *arena, FormulaKind kind, const char *text, int count,
                            const Formula *const *operands) {
    Formula *node = NEW(arena, Formula);
    *node = (Formula){kind, text, .count = count, .length = (int)strlen(text) + 2 * count};
    for (int i = 0; i < count; i++) node->length += (node->operands[i] = operands[i])->length;
    return node;
}

bool is_number(const Formula *node, int64_t value) {
    char *end = NULL;
    return node->kind == FORMULA_NUMBER && strtoll(node->text, &end, 10) == value && !*end;
}

bool same_formula(const Formula *left, const Formula *right) {
    bool same = left->length == right->length && left->count == right->count &&
                equal(left->text, right->text);
    for (int i = 0; same && left != right && i < left->count; i++)
        same = same_formula(left->operands[i], right->operands[i]);
    return same;
}

/* Leaves out what cannot change the value, so that patterns need no special cases. */
static const Formula *operator(Arena *arena, const char *symbol, int count,
                               const Formula *const *operands) {
    const Formula *left = operands[0], *right = operands[count > 1];
    if (count == 3 && (is_number(left, 1) || same_formula(right, operands[2]))) return right;
    if (count == 3 && is_number(left, 0)) return operands[2];
    if (count == 2 && is_one_of(symbol, "+ -") && is_number(right, 0)) return left;
    if (count == 2 && is_one_of(symbol, "* /") && is_number(right, 1)) return left;
    if (count == 2 && is_one_of(symbol, "+ *") && is_number(left, *symbol == '*')) return right;
    return new_formula(arena, FORMULA_OPERATOR, symbol, count, operands);
}

typedef struct Parser {
    Arena *arena;
    const char *pattern, *next;
    const Formula **holes;
} Parser;

static bool comes_next(Parser *parser, const char *text) {
    parser->next += strspn(parser->next, " ");
    return starts_with(parser->next, text);
}

static bool accept(Parser *parser, const char *text) {
    bool found = comes_next(parser, text);
    if (found) parser->next += strlen(text);
    return found;
}

static void expect(Parser *parser, const char *text) {
    if (!accept(parser, text)) internal_fault("'%s' lacks a '%s'", parser->pattern, text);
}

static const Formula *parse(Parser *parser, int level);

static const Formula *parse_call(Parser *parser, const char *name) {
    const Formula *operands[2] = {parse(parser, 0)};
    int count = is_one_of(name, "min max cover ldexp distance fraction") ? 2 : 1;
    if (count == 2) {
        expect(parser, ",");
        operands[1] = parse(parser, 0);
    } else if (!is_one_of(
                   name,
                   "abs sqrt floor ceil f32 f64 int power lowest before isnan isinf isfinite")) {
        internal_fault("'%s' calls an unknown function", parser->pattern);
    }
    expect(parser, ")");
    return new_formula(parser->arena, FORMULA_FUNCTION, name, count, operands);
}

static const Formula *parse_operand(Parser *parser) {
    if (accept(parser, (char[]){HOLE, 0})) return *parser->holes++;
    bool negates = accept(parser, "-");
    if (negates || accept(parser, "!"))
        return operator(parser->arena, negates ? "-" : "!", 1,
                        (const Formula *[]){parse(parser, UNARY_LEVEL)});
    if (accept(parser, "(")) {
        const Formula *inner = parse(parser, 0);
        expect(parser, ")");
        return inner;
    }
    const char *word = arena_string(parser->arena, parser->next, strcspn(parser->next, " ,()"));
    if (!*word) internal_fault("'%s' lacks an operand", parser->pattern);
    parser->next += strlen(word);
    if (accept(parser, "(")) return parse_call(parser, word);
    return new_formula(parser->arena, *word >= '0' && *word <= '9' ? FORMULA_NUMBER : FORMULA_NAME,
                       word, 0, NULL);
}

static const Formula *parse(Parser *parser, int level) {
    for (const Formula *node = parse_operand(parser);;) {
        int i = 0;
        while (i < COUNT_OF(operators) && !comes_next(parser, operators[i].symbol)) i++;
        if (i == COUNT_OF(operators) || operators[i].level < level) return node;
        accept(parser, operators[i].symbol);
        bool selects = operators[i].level == SELECT_LEVEL;
        const Formula *operands[3] = {node, parse(parser, selects ? 0 : operators[i].level + 1)};
        if (selects) {
            expect(parser, ":");
            operands[2] = parse(parser, 0);
        }
        node = operator(parser->arena, operators[i].symbol, 2 + selects, operands);
    }
}

Formulas formula_list(Arena *arena, const char *pattern, va_list holes) {
    Text text = {.arena = arena};
    Formulas filling = {0}, list = {0};
    for (const char *next = pattern; *next; next++) {
        if (*next != '%' || *++next == '%') {
            append_bytes(&text, next, 1);
        } else if (*next == 'f') {
            APPEND(arena, filling, va_arg(holes, const Formula *));
            append(&text, (char[]){HOLE, 0});
        } else if (*next == 's') {
            append(&text, va_arg(holes, const char *));
        } else {
            long long value = *next == 'd' ? va_arg(holes, int) : va_arg(holes, int64_t);
            append(&text, format(arena, "%lld", value));
        }
    }
    Parser parser = {arena, pattern, text_string(&text), filling.items};
    while (*parser.next) {
        if (list.count) expect(&parser, ",");
        const Formula *next = parse(&parser, 0);
        APPEND(arena, list, next);
    }
    return list;
}

const Formula *formula(Arena *arena, const char *pattern, ...) {
    va_list holes;
    va_start(holes, pattern);
    Formulas list = formula_list(arena, pattern, holes);
    va_end(holes);
    if (list.count != 1) internal_fault("'%s' is not one formula", pattern);
    return list.items[0];
}

const Formula *wide_formula(Arena *arena, Wide value) {
    if (wide_compare(value, wide(INT64_MIN)) == 0) return formula(arena, "before(%l)", -INT64_MAX);
    return new_formula(arena, FORMULA_NUMBER, wide_text(arena, value), 0, NULL);
}

const Formula *number_formula(Arena *arena, int64_t value) {
    return wide_formula(arena, wide(value));
}

const Formula *named_formula(Arena *arena, const char *name, const Formula *definition) {
    Formula *node = new_formula(arena, FORMULA_NAME, name, 0, NULL);
    node->definition = definition;
    return node;
}

const Formula *product_of(Arena *arena, Formulas factors) {
    const Formula *product = number_formula(arena, 1);
    for (int i = 0; i < factors.count; i++)
        product = formula(arena, "%f * %f", product, factors.items[i]);
    return product;
}

const Formula *larger(Arena *arena, const Formula *left, const Formula *right) {
    if (!left || !right || same_formula(left, right)) return left ? left : right;
    return formula(arena, "max(%f, %f)", left, right);
}

const Formula *by_family(Arena *arena, const Formula *gpu, const Formula *cpu) {
    return formula(arena, "$cpu ? %f : %f", cpu, gpu);
}

void add_formula_once(Arena *arena, Formulas *list, const Formula *node) {
    for (int i = 0; i < list->count; i++)
        if (same_formula(list->items[i], node)) return;
    APPEND(arena, *list, node);
}

static void print(Text *text, const Formula *node, int least) {
    int level = level_of(node);
    if (level < least) append(text, "(");
    if (node->kind != FORMULA_OPERATOR || node->count == 1) append(text, node->text);
    if (node->kind == FORMULA_FUNCTION) {
        for (int i = 0; i < node->count; i++) {
            append(text, i ? ", " : "(");
            print(text, node->operands[i], 0);
        }
        append(text, ")");
    } else {
        for (int i = 0; i < node->count; i++) {
            if (i) append(text, i == 1 ? format(text->arena, " %s ", node->text) : " : ");
            print(text, node->operands[i], level + (node->count == 2 ? i : i == 0));
        }
    }
    if (level < least) append(text, ")");
}

const char *formulas_text(Arena *arena, Formulas list) {
    Text text = {.arena = arena};
    for (int i = 0; i < list.count; i++) {
        if (i) append(&text, ", ");
        print(&text, list.items[i], 0);
    }
    return text_string(&text);
}

const char *formula_text(Arena *arena, const Formula *node) {
    return formulas_text(arena, (Formulas){&node, 1});
}
