/* Rewriting a pass's layout leaves every other byte of the spec alone. */
#include "support/text.h"
#include "syntax/tree.h"
#include "testing.h"
#include "workbench/clause.h"

/* The header is that of the second pass of the second op. */
static const char *spec_with(Arena *arena, const char *header) {
    return format(arena,
                  "\xef\xbb\xbf// caf\xc3\xa9: each i < n {\r\nfn f() -> u8 { return 1; }\r"
                  "op e() { each i < n { } each i < n { } }\n"
                  "op f<T: u8>() {\r\n\teach i < n { }\r\n\tlet m = n;\r\n\t%s }\r\n} // the end",
                  header);
}

/* An op whose only pass stands where the last `each` of the text does. */
static const Op *op_in(Arena *arena, const char *text) {
    const char *problem = NULL;
    const Source *source = source_from_bytes(arena, "", text, strlen(text), &problem);
    const Syntax *syntax = parse_source(source, &(Diagnostics){.text.arena = arena});
    while (syntax->kind != SYNTAX_PASS) syntax = part(syntax, syntax->parts.count - 1);
    Op *op = NEW(arena, Op);
    Pass *pass = NEW(arena, Pass);
    pass->span = syntax->span;
    APPEND(arena, op->passes, pass);
    return op;
}

static void check(const char *before, Clause clause, const char *after) {
    Arena arena = {0};
    assert_string_equal(write_clause(&arena, spec_with(&arena, before),
                                     op_in(&arena, spec_with(&arena, "each {")), 0, FAMILY_CPU,
                                     clause),
                        spec_with(&arena, after));
    arena_free(&arena);
}

static const Clause tuned = {{NULL, "[2, 8]", "4", NULL}}, none = {{NULL}};
#define TUNED "layout cpu(items = [2, 8], groups = 4)"

static void adds_a_clause(void **state) {
    (void)state;
    check("each y < h, x < (w - 1) {", tuned, "each y < h, x < (w - 1) " TUNED " {");
    check("each x < w{", tuned, "each x < w " TUNED "{");
    check("each x < w // a, b\r\n\t{", tuned, "each x < w " TUNED " // a, b\r\n\t{");
    check("each x < w, {", tuned, "each x < w, " TUNED " {");
    check("each x < w layout(merge=atomic)  layout gpu(group=64) {", tuned,
          "each x < w layout(merge=atomic)  layout gpu(group=64) " TUNED " {");
}

static void replaces_only_its_own_kind(void **state) {
    (void)state;
    check("each x < w layout\r\ncpu( items=1, ) layout gpu(items=1) {", tuned,
          "each x < w " TUNED " layout gpu(items=1) {");
    check("each x < w layout cpu(items = 1, // few\r\n\t\tgroups = /* one */ 1) {", tuned,
          "each x < w " TUNED " // few\r\n\t\t /* one */ {");
}

static void removes_a_clause(void **state) {
    (void)state;
    check("each x < w layout cpu(items = 1) {", none, "each x < w {");
    check("each x < w layout cpu(items = 1)\r\n{", none, "each x < w\r\n{");
    check("each x < w layout gpu(items = 1) {", none, "each x < w layout gpu(items = 1) {");
}

static void reads_values_as_written(void **state) {
    (void)state;
    Arena arena = {0};
    const char *text = spec_with(&arena, "each x < w layout(items = 2) layout gpu(merge=atomic, "
                                         "group = [SIDE, // rows\r\n 2 * SIDE]) {");
    assert_string_equal(clause_text(&arena,
                                    read_clause(&arena, text, op_in(&arena, text), 0, FAMILY_GPU),
                                    FAMILY_GPU),
                        "layout gpu(group = [SIDE, 2 * SIDE], merge = atomic)");
    assert_string_equal(clause_text(&arena,
                                    read_clause(&arena, text, op_in(&arena, text), 0, FAMILY_CPU),
                                    FAMILY_CPU),
                        "");
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(adds_a_clause), cmocka_unit_test(replaces_only_its_own_kind),
        cmocka_unit_test(removes_a_clause), cmocka_unit_test(reads_values_as_written)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
