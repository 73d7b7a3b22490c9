/* Turns source text into tokens. The text ends in a NUL, which stops every rule. */
#include "syntax/parse.h"

#include "parser.h"
#include "support/capacity.h"

#include <string.h>

/*!re2c
    re2c:define:YYCTYPE = "unsigned char";
    re2c:define:YYCURSOR = cursor;
    re2c:define:YYMARKER = marker;
    re2c:yyfill:enable = 0;

    digits    = [0-9]+;
    exponent  = [eE] [+-]? digits;
    float     = digits "." digits exponent? | digits exponent;
    integer   = digits | "0" [xX] [0-9a-fA-F]+;
    letter    = [a-zA-Z_];
    type      = ([ui] ("8" | "16" | "32" | "64") | "f32" | "f64") ("x" [234])? | "bool";
    follower  = [\x80-\xbf];
    multibyte = [\xc2-\xdf] follower | [\xe0-\xef] follower{2} | [\xf0-\xf4] follower{3};
    character = [\x01-\x09\x0b-\x7f] | multibyte;
*/

/* What the rules return besides the grammar's tokens. */
enum { SKIPPED = -100, DOCUMENTATION };

#define REFUSE(message) do { *problem = message; YIELD(TOKEN_KSPEC_YYerror); } while (0)
#define YIELD(token) do { *end = cursor; return token; } while (0)

static int match(const unsigned char *cursor, const unsigned char **end, const char **problem) {
    const unsigned char *start = cursor, *marker = cursor;
    /*!re2c
        "\x00"                  { cursor = start; YIELD(TOKEN_END); }
        [ \t\n\f\v]+            { YIELD(SKIPPED); }
        "////" [^\n\x00]*       { YIELD(SKIPPED); }
        "///" character*        { YIELD(DOCUMENTATION); }
        "///" [^\n\x00]*        { REFUSE("this comment is not UTF-8; save the file as UTF-8"); }
        "//" [^\n\x00]*         { YIELD(SKIPPED); }
        "/*" ([^*\x00] | "*"+ [^*/\x00])* "*"+ "/" { YIELD(SKIPPED); }
        "/*"                    { cursor += strlen((const char *)cursor); REFUSE("this comment is never closed"); }

        "if"       { YIELD(TOKEN_IF); }
        "else"     { YIELD(TOKEN_ELSE); }
        "for"      { YIELD(TOKEN_FOR); }
        "break" | "continue" { YIELD(TOKEN_JUMP); }
        "return"   { YIELD(TOKEN_RETURN); }
        "let"      { YIELD(TOKEN_LET); }
        "var"      { YIELD(TOKEN_VAR); }
        "true" | "false" { YIELD(TOKEN_BOOLEAN); }
        "module"   { YIELD(TOKEN_MODULE); }
        "import"   { YIELD(TOKEN_IMPORT); }
        "const"    { YIELD(TOKEN_CONST); }
        "fn"       { YIELD(TOKEN_FN); }
        "op"       { YIELD(TOKEN_OP); }
        "extern"   { YIELD(TOKEN_EXTERN); }
        "from"     { YIELD(TOKEN_FROM); }
        "temp"     { YIELD(TOKEN_TEMP); }
        "require"  { YIELD(TOKEN_REQUIRE); }
        "each"     { YIELD(TOKEN_EACH); }
        "layout"   { YIELD(TOKEN_LAYOUT); }
        "by"       { YIELD(TOKEN_BY); }
        "in"       { YIELD(TOKEN_IN); }
        type       { YIELD(TOKEN_TYPE); }
        letter (letter | [0-9])* { YIELD(TOKEN_NAME); }

        "0" digits { REFUSE("an integer cannot start with 0; there are no octal numbers"); }
        integer    { YIELD(TOKEN_INTEGER); }
        float      { YIELD(TOKEN_FLOAT); }
        (integer | float) letter (letter | [0-9])* { REFUSE("a number takes no suffix; give it a type with a cast, as in f32(1)"); }
        digits "." / [^.0-9] { REFUSE("a float needs digits on both sides of its point"); }
        "." digits { REFUSE("a float needs digits on both sides of its point"); }
        ["] [^"\n\x00]* ["] { YIELD(TOKEN_STRING); }
        ["] [^"\n\x00]*     { REFUSE("this string is never closed"); }

        "..="      { YIELD(TOKEN_THROUGH); }
        ".."       { YIELD(TOKEN_UNTIL); }
        "->"       { YIELD(TOKEN_ARROW); }
        "||"       { YIELD(TOKEN_OR); }
        "&&"       { YIELD(TOKEN_AND); }
        "==" | "!=" { YIELD(TOKEN_EQUALITY); }
        "<=" | ">=" { YIELD(TOKEN_ORDER); }
        "<<" | ">>" { YIELD(TOKEN_SHIFT); }
        ([-+*/%&|^] | "<<" | ">>") "=" { YIELD(TOKEN_UPDATE); }
        [-+*/%&|^~!?:;,.=<>(){}[\]] { YIELD(*start); }

        "#"        { REFUSE("there is no preprocessor; use 'const' and 'import'"); }
        multibyte+ { REFUSE("only comments and strings may hold characters outside ASCII"); }
        [\x80-\xff]+ { REFUSE("this is not UTF-8; save the file as UTF-8"); }
        *          { REFUSE("unexpected character"); }
    */
}

static void add_documentation(Text *lines, const char *text, int length) {
    int first = text[3] == ' ' || text[3] == '\t' ? 4 : 3;
    while (length > first && strchr(" \t", text[length - 1])) length--;
    append(lines, lines->data ? "\n" : "");
    append_bytes(lines, text + first, (size_t)(length - first));
}

int scan_token(Parser *parser, Word *word) {
    Text documentation = {.arena = parser->arena};
    const char *problem = NULL, *text = NULL;
    int token = SKIPPED, length = 0;
    while (token == SKIPPED || token == DOCUMENTATION) {
        const unsigned char *end = NULL;
        text = parser->source->text + parser->position;
        token = match((const unsigned char *)text, &end, &problem);
        length = (int)((const char *)end - text);
        parser->position += length;
        if (token == DOCUMENTATION) add_documentation(&documentation, text, length);
    }
    parser->previous = parser->current;
    parser->current = (Span){parser->source, parser->position - length, parser->position};
    if (token == TOKEN_NAME && length > MAX_NAME_LENGTH) {
        problem = format(parser->arena, "this name is longer than the limit of %d characters", MAX_NAME_LENGTH);
        token = TOKEN_KSPEC_YYerror;
    }
    if (problem) syntax_error(parser, parser->current, problem);
    int quotes = token == TOKEN_STRING;
    *word = (Word){arena_string(parser->arena, text + quotes, (size_t)(length - 2 * quotes)), parser->current, documentation.data};
    return too_many_errors(parser->diagnostics) ? TOKEN_END : token;
}
