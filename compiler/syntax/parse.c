/* Builds the tree for the grammar's actions, and words its errors. */
#include "syntax/parse.h"

#include "parser.h"
#include "support/capacity.h"

#include <string.h>

static const char declarations[] = "op fn const extern import module";

void syntax_error(Parser *parser, Span span, const char *message) {
    report(parser->diagnostics, span, "%s", message);
    parser->failed = true;
}

/* Later stages recurse over the tree, so its depth is bounded here. */
static void add_part(Parser *parser, Syntax *parent, Syntax *child) {
    APPEND(parser->arena, parent->parts, child);
    if (!child) return;
    parent->descendants += 1 + child->descendants;
    if (child->depth >= parent->depth) parent->depth = child->depth + 1;
    if (parser->failed) return;
    if (child->kind < SYNTAX_LIST && child->depth > MAX_EXPRESSION_DEPTH) {
        syntax_error(parser, child->span,
                     format(parser->arena,
                            "this expression is deeper than the limit of %d operations",
                            MAX_EXPRESSION_DEPTH));
        hint(parser->diagnostics, "name its parts with 'let'");
    } else if (parent->depth > MAX_EXPRESSION_DEPTH + 3 * MAX_BLOCK_DEPTH) {
        syntax_error(parser, child->span,
                     format(parser->arena, "this nests deeper than the limit of %d blocks",
                            MAX_BLOCK_DEPTH));
    }
}

Syntax *build(Parser *parser, SyntaxKind kind, Span span, Word word, int count,
              Syntax *const *parts) {
    Syntax *syntax = NEW(parser->arena, Syntax);
    *syntax = (Syntax){.kind = kind, .span = span, .word = word};
    for (int i = 0; i < count; i++) add_part(parser, syntax, parts[i]);
    return syntax;
}

Syntax *extend(Parser *parser, Syntax *list, Syntax *item) {
    if (item) {
        add_part(parser, list, item);
        list->span.end = item->span.end;
    }
    return list;
}

Syntax *relabel(Syntax *list, SyntaxKind kind, Span span, Word word) {
    list->kind = kind;
    list->span = span;
    list->word = word;
    return list;
}

/* `<-` is two tokens, so that `a<-1` can compare. */
Syntax *build_feed(Parser *parser, Span span, Syntax *target, Span less, Span minus, Syntax *value,
                   Syntax *key) {
    if (less.end != minus.start)
        syntax_error(parser, span_between(less, minus), "write '<-' with no space in it");
    return build(parser, SYNTAX_FEED, span, (Word){0}, 3, (Syntax *[]){target, value, key});
}

Word documented(Word name, Word first) {
    name.documentation = first.documentation;
    return name;
}

static bool expects(Strings expected, const char *token) {
    for (int i = 0; i < expected.count; i++)
        if (equal(expected.items[i], token)) return true;
    return false;
}

/* The grammar's own list names every operator and every unreserved word: this keeps what a
 * reader would look for. */
static Strings summarize(Arena *arena, Strings expected) {
    bool value = expects(expected, "an integer"), name = expects(expected, "a name");
    bool operators = expects(expected, "'*'"), statement = expects(expected, "'if'") && name;
    Strings kept = {0};
    if (value || statement) APPEND(arena, kept, value ? "an expression" : "a statement");
    for (int i = 0; i < expected.count; i++) {
        const char *token = expected.items[i];
        bool closes = is_one_of(token, "';' ',' ')' ']' '{' '}' ':' '..'");
        if ((value || statement || operators) && !closes) continue;
        if (name && token[0] == '\'' && token[1] >= 'a' && token[1] <= 'z') continue;
        if (equal(token, "a name") && expects(expected, "a type")) continue;
        if (!equal(token, "the end of the file")) APPEND(arena, kept, token);
    }
    return kept;
}

static bool is_between_passes(Strings expected) {
    return expects(expected, "'each'") && !expects(expected, "'op'");
}

/* A name between passes can only begin a call. */
static bool is_after_callee(Strings expected) {
    return expected.count == 2 && expects(expected, "'('") && expects(expected, "'.'");
}

static void hint_at_habits(Parser *parser, Strings expected, const char *found, bool found_type) {
    Diagnostics *diagnostics = parser->diagnostics;
    const char *before = span_text(parser->arena, parser->previous);
    if (!*found && expects(expected, "'}'")) hint(diagnostics, "a '{' above is never closed");
    else if (parser->current.start < parser->c_loop_end)
        hint(diagnostics, "a loop is written 'for k in 0..limit { ... }'");
    else if (expects(expected, "'op'") && !expects(expected, "a name"))
        suggest(diagnostics, found, declarations);
    else if (is_between_passes(expected) || is_after_callee(expected))
        hint(diagnostics, "statements go inside a pass: each i < n { ... }");
    else if (is_one_of(found, "if else for break continue return let var true false") &&
             expects(expected, "a name"))
        hint(diagnostics, "'%s' is a reserved word", found);
    else if (found_type && expects(expected, "a name"))
        hint(diagnostics,
             "'%s' is a type, so it cannot be a name; a type follows its name, as in 'a: %s'",
             found, found);
    else if (equal(before, "while"))
        hint(diagnostics, "every loop has a fixed range: use 'for k in 0..limit' with 'break'");
    else if (equal(before, "each") || equal(before, "temp"))
        hint(diagnostics, "passes and temps go directly in an op's body");
    else if (equal(before, "require"))
        hint(diagnostics,
             "'require' goes directly in an op's body, before the passes that need it");
    else if (equal(before, "]") && equal(found, "(") && expects(expected, "a name"))
        hint(diagnostics, "a histogram has settings but no shape; for many histograms, declare a "
                          "table such as 'sum u32[tiles, 256]' and feed it 'r[tile, v] <- 1'");
    else if (equal(found, "=") && expects(expected, "'=='"))
        hint(diagnostics, "'==' compares; an assignment is not a value");
    else if (is_one_of(found, "+ -") &&
             (equal(found, before) || parser->source->text[parser->current.end] == *found))
        hint(diagnostics, "there is no '++' or '--': use '+= 1' or '-= 1'");
}

void report_unexpected(Parser *parser, Strings expected, bool found_type) {
    Arena *arena = parser->arena;
    Span span = parser->current;
    const char *found = span_text(arena, span);
    if (span.start < parser->c_loop_end) return;
    if (parser->previous.source && equal(span_text(arena, parser->previous), "for") &&
        equal(found, "("))
        parser->c_loop_end = span.start + (int)strcspn(parser->source->text + span.start, "\n") + 1;
    Strings kept = summarize(arena, expected);
    const char *after_target[] = {"'='", "'<-'"};
    if (expects(expected, "'+='")) kept = (Strings){after_target, 2};
    const char *items[] = {"a pass", "a call", "'temp'", "'let'", "'require'", "'}'"};
    if (is_after_callee(expected)) found = span_text(arena, span = parser->previous);
    if (is_between_passes(expected) || is_after_callee(expected))
        kept = (Strings){items, COUNT_OF(items)};
    const char *closing[] = {"'}'"};
    if (!*found && expects(expected, "'}'")) kept = (Strings){closing, 1};
    const char *last = kept.count ? kept.items[--kept.count] : "something else";
    const char *wanted =
        kept.count ? format(arena, "%s or %s", join(arena, kept, ", "), last) : last;
    /* What is missing at the end of a line is shown there, not at whatever comes next. */
    bool ends_line = parser->previous.source && span_line(parser->previous) != span_line(span);
    if (ends_line && (expects(expected, "';'") || !*found))
        span.start = span.end = parser->previous.end;
    syntax_error(parser, span,
                 *found ? format(arena, "expected %s before '%s'", wanted, found)
                        : format(arena, "expected %s at the end of the file", wanted));
    if (parser->previous.source) hint_at_habits(parser, expected, found, found_type);
    else suggest(parser->diagnostics, found, declarations);
}

Syntax *parse_source(const Source *source, Diagnostics *diagnostics) {
    Parser parser = {
        .arena = diagnostics->text.arena, .diagnostics = diagnostics, .source = source};
    return kspec_yyparse(&parser) || parser.failed ? NULL : parser.file;
}
