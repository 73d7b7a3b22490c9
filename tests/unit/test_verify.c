/* The verifier passes a checked tree, and names each way in which a rewrite could break one. */
#include "compile.h"

#include "ir/node.h"
#include "ir/verify.h"

typedef struct Tree {
    Arena arena;
    Pass *pass, *other;
    Statement *let, *var, *array, *loop, *store; /* the body */
    Statement *jump, *update; /* the loop's */
} Tree;

static int check_sound_tree(void **state) {
    Tree *tree = *state = allocate(sizeof *tree);
    const char *messages = NULL;
    const Module *module = compile(&tree->arena,
                                   "op f(in a: i32[n], out b: i32[n], out c: f32[n]) {\n"
                                   "    each i < n {\n"
                                   "        let v = a[i];\n"
                                   "        var total = 0;\n"
                                   "        var parts: i32[4];\n"
                                   "        for k in 0..4 {\n"
                                   "            if v == k { break; }\n"
                                   "            total = total + parts[k];\n"
                                   "        }\n"
                                   "        b[i] = v > 0 ? total : v;\n"
                                   "    }\n"
                                   "    each j < n { c[j] = a[j]; }\n"
                                   "}\n",
                                   &messages);
    assert_string_equal(messages, "");
    tree->pass = module->ops.items[0]->passes.items[0];
    tree->other = module->ops.items[0]->passes.items[1];
    Statement **body = tree->pass->body.items;
    tree->let = body[0];
    tree->var = body[1];
    tree->array = body[2];
    tree->loop = body[3];
    tree->store = body[4];
    tree->jump = tree->loop->body.items[0]->body.items[0];
    tree->update = tree->loop->body.items[1];
    assert_null(verify_pass(&tree->arena, tree->pass, 0));
    return 0;
}

static int free_tree(void **state) {
    Tree *tree = *state;
    arena_free(&tree->arena);
    free(tree);
    return 0;
}

static void assert_fault(Tree *tree, const char *words) {
    const char *fault = verify_pass(&tree->arena, tree->pass, 0);
    assert_non_null(fault);
    assert_contains(fault, words);
}

static Expression *a_float(const Tree *tree) { return tree->other->body.items[0]->value; }

static Expression *float_zero(Tree *tree) {
    return constant_node(&tree->arena, a_float(tree)->type, tree->pass->span, (Value){0});
}

static void a_variable_is_used_before_it_is_declared(void **state) {
    Tree *tree = *state;
    tree->pass->body.items[0] = tree->store;
    assert_fault(tree, "is not declared so here");
}

static void a_counter_is_used_after_its_loop(void **state) {
    Tree *tree = *state;
    tree->pass->body.items[4] = tree->update;
    assert_fault(tree, "is not declared so here");
}

static void a_grid_variable_is_of_another_pass(void **state) {
    Tree *tree = *state;
    tree->loop->limit = variable_node(&tree->arena, tree->other->grid[0], tree->pass->span);
    assert_fault(tree, "is not declared so here");
}

static void a_variable_is_declared_twice(void **state) {
    Tree *tree = *state;
    tree->pass->body.items[4] = tree->let;
    assert_fault(tree, "is declared twice");
}

static void a_private_array_is_lost(void **state) {
    Tree *tree = *state;
    tree->pass->body.items[2] = tree->store;
    assert_fault(tree, "does not fit a declared array");
}

static void a_stream_is_of_another_pass(void **state) {
    Tree *tree = *state;
    tree->let->value = operand(a_float(tree), 0);
    assert_fault(tree, "is another pass's");
}

static void a_buffer_does_not_exist(void **state) {
    Tree *tree = *state;
    tree->var->value = new_node(&tree->arena, EXPRESSION_BUFFER, tree->var->value->type,
                                tree->pass->span, 0, NULL);
    assert_null(verify_pass(&tree->arena, tree->pass, 1));
    assert_fault(tree, "is no buffer");
}

static void operands_differ_in_type(void **state) {
    Tree *tree = *state;
    tree->update->value->operands.items[1] = float_zero(tree);
    assert_fault(tree, "has operands of the wrong type");
}

static void choices_differ_in_type(void **state) {
    Tree *tree = *state;
    tree->store->value->operands.items[2] = float_zero(tree);
    assert_fault(tree, "has operands of the wrong type");
}

static void a_conversion_is_missing(void **state) {
    Tree *tree = *state;
    tree->store->value = float_zero(tree);
    assert_fault(tree, "does not have its target's type");
    tree->let->value = float_zero(tree);
    assert_fault(tree, "does not have its variable's type");
}

static void a_let_or_an_input_is_assigned(void **state) {
    Tree *tree = *state;
    tree->store->target = variable_node(&tree->arena, tree->let->variable, tree->pass->span);
    assert_fault(tree, "cannot be assigned");
    tree->store->target = tree->let->value;
    assert_fault(tree, "cannot be assigned");
}

static void a_jump_has_no_loop(void **state) {
    Tree *tree = *state;
    tree->pass->body.items[3] = tree->jump;
    assert_fault(tree, "a jump is outside any loop");
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, check_sound_tree, free_tree)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_variable_is_used_before_it_is_declared),
        TEST(a_counter_is_used_after_its_loop),
        TEST(a_grid_variable_is_of_another_pass),
        TEST(a_variable_is_declared_twice),
        TEST(a_private_array_is_lost),
        TEST(a_stream_is_of_another_pass),
        TEST(a_buffer_does_not_exist),
        TEST(operands_differ_in_type),
        TEST(choices_differ_in_type),
        TEST(a_conversion_is_missing),
        TEST(a_let_or_an_input_is_assigned),
        TEST(a_jump_has_no_loop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
