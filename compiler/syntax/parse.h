/* What the lexer, the grammar and the tree builders share. */
#ifndef KSPEC_SYNTAX_PARSE_H
#define KSPEC_SYNTAX_PARSE_H

#include "syntax/tree.h"

typedef struct Parser {
    Arena *arena;
    Diagnostics *diagnostics;
    const Source *source;
    int position;
    Span previous, current; /* the last two tokens */
    bool failed;
    int c_loop_end; /* of the line of the last `for (`, whose semicolons derail recovery */
    Syntax *file;
} Parser;

/* The next token's kind, as the grammar numbers it. */
int scan_token(Parser *parser, Word *word);

Syntax *build(Parser *parser, SyntaxKind kind, Span span, Word word, int count,
              Syntax *const *parts);
/* Skips a NULL item, which stands for text that did not parse. */
Syntax *extend(Parser *parser, Syntax *list, Syntax *item);
/* The list, given another kind, word and span. */
Syntax *relabel(Syntax *list, SyntaxKind kind, Span span, Word word);
Syntax *build_feed(Parser *parser, Span span, Syntax *target, Span less, Span minus, Syntax *value,
                   Syntax *key);
Word documented(Word name, Word first);
void syntax_error(Parser *parser, Span span, const char *message);
void report_unexpected(Parser *parser, Strings expected, bool found_type);

#endif
