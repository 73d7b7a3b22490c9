/* The grammar. Each action is one call that builds a node; tree.h lists the nodes' parts. */
%require "3.6"
%expect 0
%define api.prefix {kspec_yy}
%define api.pure full
%define api.token.prefix {TOKEN_}
%define api.value.type union
%define api.location.type {Span}
%define parse.error custom
%define parse.lac full
%locations
%param {Parser *parser}

%code requires {
#include "syntax/parse.h"
}

%code {
#define YYLLOC_DEFAULT(result, parts, count)                                           \
    ((result) = (count) ? span_between(YYRHSLOC(parts, 1), YYRHSLOC(parts, count))     \
                        : (Span){parser->source, YYRHSLOC(parts, 0).end, YYRHSLOC(parts, 0).end})

#define NO_WORD ((Word){0})
#define LEAF(kind, span, word) build(parser, SYNTAX_##kind, span, word, 0, NULL)
#define NODE(kind, span, word, ...)                                                    \
    build(parser, SYNTAX_##kind, span, word, COUNT_OF(((Syntax *[]){__VA_ARGS__})),    \
          (Syntax *[]){__VA_ARGS__})
#define NAME_OF(word) LEAF(NAME, (word).span, word)
#define NO_ITEMS(span) LEAF(LIST, span, NO_WORD)
#define ITEMS(span, ...) NODE(LIST, span, NO_WORD, __VA_ARGS__)

static int yylex(YYSTYPE *value, Span *span, Parser *parser) {
    int token = scan_token(parser, &value->TOKEN_NAME);
    *span = parser->current;
    return token;
}

/* With custom errors, Bison calls this only when its stack is full. */
static void yyerror(const Span *span, Parser *parser, const char *message) {
    (void)message;
    syntax_error(parser, *span, "this nests deeper than the parser's limit of 10000 open parts");
}
}

%initial-action { @$ = (Span){parser->source, 0, 0}; }

%token END 0 "the end of the file"
%token <Word> NAME "a name" TYPE "a type" INTEGER "an integer" FLOAT "a float" STRING "a string"
%token <Word> IF "'if'" ELSE "'else'" FOR "'for'" JUMP "'break'" RETURN "'return'"
%token <Word> LET "'let'" VAR "'var'" BOOLEAN "'true'"
%token <Word> OP "'op'" FN "'fn'" CONST "'const'" EXTERN "'extern'" IMPORT "'import'"
%token <Word> MODULE "'module'" FROM "'from'" EACH "'each'" TEMP "'temp'" LAYOUT "'layout'" IN "'in'"
%token <Word> REQUIRE "'require'" BY "'by'"
%token <Word> UNTIL "'..'" THROUGH "'..='" ARROW "'->'" UPDATE "'+='" OR "'||'" AND "'&&'"
%token <Word> EQUALITY "'=='" ORDER "'<='" SHIFT "'<<'"
%token <Word> '=' '<' '>' '+' '-' '*' '/' '%' '&' '|' '^' '~' '!'

%right '?' ':'
%left OR
%left AND
%left '|'
%left '^'
%left '&'
%left EQUALITY
%left '<' '>' ORDER
%left SHIFT
%left '+' '-'
%left '*' '/' '%'
%precedence UNARY

%type <Word> name word
%type <Syntax *> declarations declaration generics names choices choice words parameters
%type <Syntax *> parameter_list parameter type qualifiers border annotation items item let axes
%type <Syntax *> axis layouts layout block statements statement if target value expression postfix
%type <Syntax *> range arguments argument_list argument

%%

file: declarations { parser->file = $1; };

declarations:
    %empty                   { $$ = NO_ITEMS(@$); }
  | declarations declaration { $$ = extend(parser, $1, $2); }
  | declarations error       { $$ = $1; }
  ;

declaration:
    MODULE name ';'                     { $$ = LEAF(MODULE, @$, $2); }
  | IMPORT STRING ';'                   { $$ = LEAF(IMPORT, @$, $2); }
  | CONST name annotation '=' value ';' { $$ = NODE(CONSTANT, @$, documented($2, $1), $3, $5); }
  | FN name generics parameters ARROW type block
                                        { $$ = NODE(FUNCTION, @$, $2, $3, $4, $6, $7); }
  | OP name generics parameters '{' items '}'
                                        { $$ = NODE(OP, @$, documented($2, $1), $3, $4, $6); }
  | EXTERN OP name generics parameters FROM STRING ';'
                                        { $$ = NODE(EXTERN, @$, documented($3, $1), $4, $5, NAME_OF($7)); }
  ;

name: NAME | MODULE | IMPORT | CONST | FN | OP | EXTERN | FROM | TEMP | EACH | LAYOUT | IN | REQUIRE | BY;

word: name | TYPE;

comma: %empty | ',';

generics:
    %empty                          { $$ = NULL; }
  | '<' names comma '>'             { $$ = NODE(GENERICS, @$, NO_WORD, $2, NULL); }
  | '<' names ':' choices comma '>' { $$ = NODE(GENERICS, @$, NO_WORD, $2, $4); }
  ;

names:
    name           { $$ = ITEMS(@$, NAME_OF($1)); }
  | names ',' name { $$ = extend(parser, $1, NAME_OF($3)); }
  ;

choices:
    choice             { $$ = ITEMS(@$, $1); }
  | choices ',' choice { $$ = extend(parser, $1, $3); }
  ;

choice:
    word                { $$ = ITEMS(@$, NAME_OF($1)); }
  | '(' words comma ')' { $$ = relabel($2, SYNTAX_LIST, @$, NO_WORD); }
  ;

words:
    word           { $$ = ITEMS(@$, NAME_OF($1)); }
  | words ',' word { $$ = extend(parser, $1, NAME_OF($3)); }
  ;

parameters:
    '(' ')'                      { $$ = NO_ITEMS(@$); }
  | '(' parameter_list comma ')' { $$ = $2; }
  ;

parameter_list:
    parameter                    { $$ = ITEMS(@$, $1); }
  | parameter_list ',' parameter { $$ = extend(parser, $1, $3); }
  ;

parameter:
    name ':' type      { $$ = NODE(PARAMETER, @$, $1, NULL, $3); }
  | name name ':' type { $$ = NODE(PARAMETER, @$, documented($2, $1), NAME_OF($1), $4); }
  ;

type:
    word                                     { $$ = NODE(TYPE, @$, $1, NO_ITEMS(@$), NULL, NULL, NULL); }
  | word '[' arguments ']' border            { $$ = NODE(TYPE, @$, $1, NO_ITEMS(@$), $3, NULL, $5); }
  | qualifiers word                          { $$ = NODE(TYPE, @$, $2, $1, NULL, NULL, NULL); }
  | qualifiers word '[' arguments ']' border { $$ = NODE(TYPE, @$, $2, $1, $4, NULL, $6); }
  | qualifiers word '(' arguments ')' border { $$ = NODE(TYPE, @$, $2, $1, NULL, $4, $6); }
  | qualifiers word '(' arguments ')' word '[' arguments ']' border
      { $$ = NODE(TYPE, @$, $6, extend(parser, $1, relabel($4, SYNTAX_CALL, span_between(@2, @5), $2)), $8, NULL, $10); }
  ;

/* `image`, `sum`, `scan sum`, `reduce(f, 0)` */
qualifiers:
    name                   { $$ = ITEMS(@$, NAME_OF($1)); }
  | name '(' arguments ')' { $$ = ITEMS(@$, relabel($3, SYNTAX_CALL, @$, $1)); }
  | qualifiers name        { $$ = extend(parser, $1, NAME_OF($2)); }
  ;

border:
    %empty                      { $$ = NULL; }
  | name name                   { $$ = NODE(BORDER, @$, $1, NAME_OF($2)); }
  | name name '(' arguments ')' { $$ = NODE(BORDER, @$, $1, relabel($4, SYNTAX_CALL, span_between(@2, @5), $2)); }
  ;

annotation:
    %empty   { $$ = NULL; }
  | ':' type { $$ = $2; }
  ;

items:
    %empty     { $$ = NO_ITEMS(@$); }
  | items item { $$ = extend(parser, $1, $2); }
  ;

item:
    let
  | TEMP name ':' type ';'      { $$ = NODE(PARAMETER, @$, $2, NAME_OF($1), $4); }
  | TEMP name '[' name IN range ']' ':' type ';'
                                { $$ = NODE(FAMILY, @$, $2, NAME_OF($4), $6, $9); }
  | FOR name IN range '{' items '}'
                                { $$ = NODE(FOR, @$, $2, $4, $6); }
  | if
  | REQUIRE expression ';'      { $$ = NODE(REQUIRE, @$, $1, $2); }
  | NAME '(' arguments ')' ';'  { $$ = NODE(OP_CALL, span_between(@1, @4), $1, NULL, $3); }
  | NAME '.' name '(' arguments ')' ';'
                                { $$ = NODE(OP_CALL, span_between(@1, @6), $3, NAME_OF($1), $5); }
  | EACH block                  { $$ = NODE(PASS, @1, $1, NO_ITEMS(@1), NO_ITEMS(@1), $2); }
  | EACH axes comma block       { $$ = NODE(PASS, @1, $1, $2, NO_ITEMS(@1), $4); }
  | EACH axes layouts block     { $$ = NODE(PASS, @1, $1, $2, $3, $4); }
  | EACH axes ',' layouts block { $$ = NODE(PASS, @1, $1, $2, $4, $5); }
  ;

axes:
    axis          { $$ = ITEMS(@$, $1); }
  | axes ',' axis { $$ = extend(parser, $1, $3); }
  ;

axis:
    name '<' expression { $$ = NODE(NAMED, @$, $1, $3); }
  | name IN range       { $$ = NODE(NAMED, @$, $1, $3); }
  ;

layouts:
    layout         { $$ = ITEMS(@$, $1); }
  | layouts layout { $$ = extend(parser, $1, $2); }
  ;

layout:
    LAYOUT '(' arguments ')'      { $$ = relabel($3, SYNTAX_LAYOUT, @$, NO_WORD); }
  | LAYOUT NAME '(' arguments ')' { $$ = relabel($4, SYNTAX_LAYOUT, @$, $2); }
  ;

block:
    '{' statements '}'       { $$ = relabel($2, SYNTAX_LIST, @$, NO_WORD); }
  | '{' statements error '}' { $$ = $2; }
  ;

statements:
    %empty               { $$ = NO_ITEMS(@$); }
  | statements statement { $$ = extend(parser, $1, $2); }
  | statements error ';' { $$ = $1; yyerrok; }
  | statements error block { $$ = $1; }
  ;

statement:
    let
  | if
  | VAR name ':' type ';'             { $$ = NODE(VAR, @$, $2, $4, NULL); }
  | VAR name annotation '=' value ';' { $$ = NODE(VAR, @$, $2, $3, $5); }
  | target '=' expression ';'         { $$ = NODE(ASSIGN, @$, $2, $1, $3); }
  | target UPDATE expression ';'      { $$ = NODE(ASSIGN, @$, $2, $1, $3); }
  | target '<' '-' expression ';'     { $$ = build_feed(parser, @$, $1, @2, @3, $4, NULL); }
  | target '<' '-' expression BY expression ';'
                                      { $$ = build_feed(parser, @$, $1, @2, @3, $4, $6); }
  | FOR name IN range block           { $$ = NODE(FOR, @$, $2, $4, $5); }
  | JUMP ';'                          { $$ = LEAF(JUMP, @1, $1); }
  | RETURN expression ';'             { $$ = NODE(RETURN, @1, $1, $2); }
  ;

let: LET name annotation '=' value ';' { $$ = NODE(LET, @$, $2, $3, $5); };

if:
    IF expression block            { $$ = NODE(IF, @$, $1, $2, $3, NULL); }
  | IF expression block ELSE block { $$ = NODE(IF, @$, $1, $2, $3, $5); }
  | IF expression block ELSE if    { $$ = NODE(IF, @$, $1, $2, $3, $5); }
  ;

target:
    name                     { $$ = NAME_OF($1); }
  | target '[' arguments ']' { $$ = NODE(INDEX, @$, NO_WORD, $1, $3); }
  | target '.' name          { $$ = NODE(MEMBER, @$, $3, $1); }
  ;

value:
    expression
  | '[' arguments ']' { $$ = relabel($2, SYNTAX_LIST, @$, NO_WORD); }
  ;

expression:
    postfix
  | '-' expression %prec UNARY     { $$ = NODE(OPERATOR, @$, $1, $2); }
  | '+' expression %prec UNARY     { $$ = NODE(OPERATOR, @$, $1, $2); }
  | '!' expression %prec UNARY     { $$ = NODE(OPERATOR, @$, $1, $2); }
  | '~' expression %prec UNARY     { $$ = NODE(OPERATOR, @$, $1, $2); }
  | expression '*' expression      { $$ = NODE(OPERATOR, @$, $2, $1, $3); }
  | expression '/' expression      { $$ = NODE(OPERATOR, @$, $2, $1, $3); }
  | expression '%' expression      { $$ = NODE(OPERATOR, @$, $2, $1, $3); }
  | expression '+' expression      { $$ = NODE(OPERATOR, @$, $2, $1, $3); }
  | expression '-' expression      { $$ = NODE(OPERATOR, @$, $2, $1, $3); }
  | expression SHIFT expression    { $$ = NODE(OPERATOR, @$, $2, $1, $3); }
  | expression '<' expression      { $$ = NODE(OPERATOR, @$, $2, $1, $3); }
  | expression '>' expression      { $$ = NODE(OPERATOR, @$, $2, $1, $3); }
  | expression ORDER expression    { $$ = NODE(OPERATOR, @$, $2, $1, $3); }
  | expression EQUALITY expression { $$ = NODE(OPERATOR, @$, $2, $1, $3); }
  | expression '&' expression      { $$ = NODE(OPERATOR, @$, $2, $1, $3); }
  | expression '^' expression      { $$ = NODE(OPERATOR, @$, $2, $1, $3); }
  | expression '|' expression      { $$ = NODE(OPERATOR, @$, $2, $1, $3); }
  | expression AND expression      { $$ = NODE(OPERATOR, @$, $2, $1, $3); }
  | expression OR expression       { $$ = NODE(OPERATOR, @$, $2, $1, $3); }
  | expression '?' expression ':' expression { $$ = NODE(SELECT, @$, NO_WORD, $1, $3, $5); }
  ;

postfix:
    INTEGER                   { $$ = LEAF(INTEGER, @$, $1); }
  | FLOAT                     { $$ = LEAF(FLOAT, @$, $1); }
  | BOOLEAN                   { $$ = LEAF(BOOLEAN, @$, $1); }
  | name                      { $$ = NAME_OF($1); }
  | '(' expression ')'        { $$ = relabel($2, $2->kind, @$, $2->word); }
  | word '(' arguments ')'    { $$ = relabel($3, SYNTAX_CALL, @$, $1); }
  | postfix '[' arguments ']' { $$ = NODE(INDEX, @$, NO_WORD, $1, $3); }
  | postfix '.' name          { $$ = NODE(MEMBER, @$, $3, $1); }
  ;

range:
    expression UNTIL expression   { $$ = NODE(RANGE, @$, $2, $1, $3); }
  | expression THROUGH expression { $$ = NODE(RANGE, @$, $2, $1, $3); }
  ;

arguments:
    %empty              { $$ = NO_ITEMS(@$); }
  | argument_list comma { $$ = $1; }
  ;

argument_list:
    argument                   { $$ = ITEMS(@$, $1); }
  | argument_list ',' argument { $$ = extend(parser, $1, $3); }
  ;

argument:
    value
  | range
  | name '=' value { $$ = NODE(NAMED, @$, $1, $3); }
  | name '=' range { $$ = NODE(NAMED, @$, $1, $3); }
  ;

%%

static int yyreport_syntax_error(const yypcontext_t *context, Parser *parser) {
    yysymbol_kind_t kinds[YYNTOKENS];
    int count = yypcontext_expected_tokens(context, kinds, YYNTOKENS);
    Strings expected = {0};
    for (int i = 0; i < count; i++) APPEND(parser->arena, expected, yysymbol_name(kinds[i]));
    report_unexpected(parser, expected, yypcontext_token(context) == YYSYMBOL_TYPE);
    return 0;
}
