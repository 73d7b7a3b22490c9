/* Takes an index that the spec clamps by hand, as in `a[min(x + 1, w - 1)]`, as a read under
 * `border clamp`. It then forms a window. */
#include "transform/transform.h"

#include "ir/rewrite.h"

typedef struct Finder {
    Loops loops;
    Map *views; /* an array's label -> it under that border; passes that fuse must share these */
    bool has_found;
} Finder;

static bool is_end(const Expression *node, const Expression *extent, bool is_last) {
    node = through_lets(node);
    if (!is_last) return is_constant(node) && integer_value(node) == 0;
    if (is_constant(node))
        return is_constant(extent) && integer_value(node) == integer_value(extent) - 1;
    return is_operation(node, OP_SUBTRACT) && is_constant(operand(node, 1)) &&
           integer_value(operand(node, 1)) == 1 && extent->variable &&
           operand(node, 0)->variable == extent->variable;
}

/* The read is in range, so an end at which it is not clamped is one that it never passes. */
static Expression *unclamped(Expression *index, const Expression *extent) {
    const Expression *node = through_lets(index);
    for (int side = 0; side < 2 && (is_operation(node, OP_MIN) || is_operation(node, OP_MAX));
         side++)
        if (is_end(operand(node, side), extent, is_operation(node, OP_MIN)))
            return unclamped(operand(node, !side), extent);
    return index;
}

static Array *clamped_view(Arena *arena, Finder *finder, Array *array) {
    Array *view = array->border == BORDER_CLAMP ? array : map_get(finder->views, array->label);
    if (view) return view;
    view = NEW(arena, Array);
    *view = *array;
    view->label = format(arena, "%s_clamped_", array->label);
    view->border = BORDER_CLAMP;
    view->outside = NULL;
    view->storage = storage_of(array);
    map_put(arena, finder->views, array->label, view);
    return view;
}

static Expression *find_border(Rewriter *rewriter, Expression *node) {
    Arena *arena = rewriter->arena;
    Finder *finder = rewriter->context;
    node = rewrite_parts(rewriter, node);
    if (node->kind != EXPRESSION_READ || !node->proven || !is_of_op(node->array)) return node;
    Expression *read = copy_node(arena, node);
    for (int axis = 0; axis < node->operands.count; axis++) {
        read->operands.items[axis] = unclamped(operand(node, axis), node->array->extents[axis]);
        read->proven &= operand(read, axis) == operand(node, axis);
    }
    Access access = analyse_read(arena, &finder->loops, read);
    if (read->proven || !is_near(&access)) return node;
    finder->has_found = true;
    read->array = clamped_view(arena, finder, node->array);
    return read;
}

static Pass *with_borders(Arena *arena, Pass *pass, Map *views) {
    Finder finder = {.loops = analyse_loops(arena, pass->body), .views = views};
    /* The suffix gives each `let` a variable that knows its new value. */
    Pass *result = pass_with_body(
        arena, pass,
        rewrite_block(&(Rewriter){arena, find_border, .context = &finder, .suffix = ""},
                      pass->body));
    if (!finder.has_found || argument_bytes(analyse_pass(arena, result)) > SPARE_ARGUMENT_BYTES)
        return pass;
    result->body = remove_dead_code(arena, result)->body;
    result->measure = measure_block(result->body);
    return result;
}

Passes find_borders(Arena *arena, Passes passes) {
    Passes result = {0};
    Map views = {0};
    for (int i = 0; i < passes.count; i++) {
        Pass *pass = with_borders(arena, passes.items[i], &views);
        APPEND(arena, result, pass);
    }
    return result;
}
