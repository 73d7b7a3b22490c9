/* The syntax tree: what was written, with no meaning attached. Most of the language's words are
 * not reserved, so they stay plain words here and the checker judges them. */
#ifndef KSPEC_SYNTAX_TREE_H
#define KSPEC_SYNTAX_TREE_H

#include "support/diagnostics.h"

typedef struct Word {
    const char *text; /* NULL where an optional word is absent */
    Span span;
    const char *documentation; /* the `///` lines before it */
} Word;

typedef struct Syntax Syntax;
typedef LIST(Syntax *) SyntaxList;

/* Each kind's comment gives its word, then its parts. A part marked ? may be NULL. */
typedef enum SyntaxKind {
    SYNTAX_INTEGER, /* digits */
    SYNTAX_FLOAT, /* digits */
    SYNTAX_BOOLEAN, /* true or false */
    SYNTAX_NAME, /* name */
    SYNTAX_OPERATOR, /* symbol; one or two operands */
    SYNTAX_SELECT, /* ; condition, then, otherwise */
    SYNTAX_CALL, /* callee; arguments */
    SYNTAX_INDEX, /* ; subject, list of indices */
    SYNTAX_MEMBER, /* lanes; subject */
    SYNTAX_RANGE, /* .. or ..=; low, high */
    SYNTAX_NAMED, /* key; value */
    SYNTAX_LIST, /* ; items */

    SYNTAX_TYPE, /* element; list of words before it, shape?, options?, border? */
    SYNTAX_BORDER, /* the word `border`; a name or a call */

    SYNTAX_LET, /* name; type?, value */
    SYNTAX_VAR, /* name; type?, value? */
    SYNTAX_ASSIGN, /* = or += and its kin; target, value */
    SYNTAX_FEED, /* ; target, value, key? */
    SYNTAX_IF, /* ; condition, block, block or if? */
    SYNTAX_FOR, /* name; range, block or list of what stands between passes */
    SYNTAX_JUMP, /* break or continue */
    SYNTAX_RETURN, /* ; value */

    SYNTAX_PARAMETER, /* name; role?, type */
    SYNTAX_FAMILY, /* name; counter, range, type */
    SYNTAX_REQUIRE, /* require; condition */
    SYNTAX_OP_CALL, /* op; module?, list of arguments */
    SYNTAX_LAYOUT, /* device kind?; settings */
    SYNTAX_PASS, /* each; list of named bounds or ranges, list of layouts, block */
    SYNTAX_GENERICS, /* ; list of names, list of choices? */

    SYNTAX_MODULE, /* name */
    SYNTAX_IMPORT, /* path */
    SYNTAX_CONSTANT, /* name; type?, value */
    SYNTAX_FUNCTION, /* name; generics?, parameters, result type, block */
    SYNTAX_OP, /* name; generics?, parameters, list of what stands in its body */
    SYNTAX_EXTERN, /* name; generics?, parameters, path */
} SyntaxKind;

struct Syntax {
    SyntaxKind kind;
    Span span;
    Word word;
    SyntaxList parts;
    int depth, descendants;
};

/* The list of a file's declarations, or NULL after syntax errors. */
Syntax *parse_source(const Source *source, Diagnostics *diagnostics);

static inline Syntax *part(const Syntax *syntax, int index) { return syntax->parts.items[index]; }

#endif
