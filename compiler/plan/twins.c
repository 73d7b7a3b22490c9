/* Rewrites a stencil of bytes so that it visits twins: a point in the left half of a GPU's block,
 * and the same point in the right half. Anything that twins cannot do leaves the pass as it is. */
#include "plan/twins.h"

#include "plan/planner.h"

enum { MAX_TWIN_NODES = 2000 };

typedef struct Rewriter {
    Planner *planner;
    Map values; /* a label -> the Twins of a variable that the rewritten code declares */
    Map arrays; /* a private array's label -> its twin */
    Twins mask; /* the points that reach the statement; without code, both do */
    bool guarded; /* a condition that may have proved an index is no longer tested first */
    Range *returned;
} Rewriter;

static Twins rewrite(Rewriter *rewriter, Expression *node);
static bool rewrite_block(Rewriter *rewriter, Block block, Block *result);

static Type word_type(Type type) { return with_scalar(type, SCALAR_U32); }

/* The same node on words, with other operands. */
static Expression *on_words(Arena *arena, const Expression *node, Expressions operands) {
    Expression *copy = NEW(arena, Expression);
    *copy = *node;
    copy->type = word_type(node->type);
    copy->operands = operands;
    copy->range[ANY_SIZES] = copy->range[SMALL_SIZES] = scalar_range(SCALAR_U32);
    return copy;
}

static Variable *declare_twins(Rewriter *rewriter, Variable *variable, Twins value) {
    Arena *arena = rewriter->planner->arena;
    if (value.varies) {
        Variable *original = variable;
        variable = NEW(arena, Variable);
        *variable = *original;
        variable->type = word_type(original->type);
        variable->range[ANY_SIZES] = variable->range[SMALL_SIZES] = scalar_range(SCALAR_U32);
    }
    Twins *known = NEW(arena, Twins);
    *known = value;
    if (value.code) known->code = variable_node(arena, variable, variable->span);
    map_put(arena, &rewriter->values, variable->label, known);
    return variable;
}

/* The function for these arguments, whose ranges are part of its name. */
static Twins rewrite_call(Rewriter *rewriter, const Expression *node, const Twins *arguments) {
    Arena *arena = rewriter->planner->arena;
    const Function *original = node->function;
    Twins result = {.range = {scalar_range(SCALAR_U64).high, scalar_range(SCALAR_I64).low},
                    .varies = true};
    Rewriter inner = {rewriter->planner, .returned = &result.range};
    Function *function = NEW(arena, Function);
    *function = (Function){original->name, format(arena, "%stwins", original->label),
                           .result = word_type(original->result), .measure = original->measure};
    Expressions operands = {0};
    for (int i = 0; i < node->operands.count; i++) {
        Twins argument = arguments[i];
        if (!argument.varies) argument.range = original->parameters.items[i]->range[ANY_SIZES];
        APPEND(arena, function->parameters,
               declare_twins(&inner, original->parameters.items[i], argument));
        APPEND(arena, operands, argument.code);
        const char *range = format(arena, "%sto%s", wide_text(arena, argument.range.low),
                                   wide_text(arena, argument.range.high));
        function->label = format(arena, "%s_%s", function->label,
                                 argument.varies ? replace(arena, range, "-", "minus") : "alike");
    }
    if (!rewrite_block(&inner, original->body, &function->body)) return result;
    result.code = on_words(arena, node, operands);
    result.code->function = function;
    return result;
}

static bool is_in_range(const Expression *read) {
    for (int axis = 0; axis < read->operands.count; axis++) {
        Range index = operand(read, axis)->range[ANY_SIZES];
        const Expression *extent = read->array->extents[axis];
        if (!is_constant(extent) || wide_sign(index.low) < 0 ||
            wide_to_i64(index.high) >= integer_value(extent))
            return false;
    }
    return true;
}

/* Reads from the block, which hold for any operands. False if the node is no such read. */
static bool rewrite_load(const Rewriter *rewriter, Expression *node, Twins *result) {
    const Planner *planner = rewriter->planner;
    bool in_window = node->window && follows_columns(planner, node->window);
    if (!in_window && !(node->stream && node->stream->array->rank)) return false;
    result->varies = true;
    result->code = node->type.scalar == SCALAR_U8 && (!in_window || has_twins(node->window))
                       ? on_words(planner->arena, node, node->operands)
                       : NULL;
    return true;
}

/* Of a node that is not arithmetic, with operands that all have code. */
static Expression *rearranged(Rewriter *rewriter, const Expression *node, const Twins *operands) {
    Arena *arena = rewriter->planner->arena;
    Array *array = node->array ? map_get(&rewriter->arrays, node->array->label) : NULL;
    if (!array && node->kind != EXPRESSION_VECTOR && node->kind != EXPRESSION_SWIZZLE) return NULL;
    Expressions parts = {0};
    for (int i = 0; i < node->operands.count; i++) {
        if (array && (operands[i].varies || node->kind != EXPRESSION_READ)) return NULL;
        APPEND(arena, parts, array ? operands[i].code : twin_words(arena, operands[i]));
    }
    Expression *result = on_words(arena, node, parts);
    result->array = array;
    return result;
}

static Twins rewrite(Rewriter *rewriter, Expression *node) {
    Planner *planner = rewriter->planner;
    const Twins *known = node->variable ? map_get(&rewriter->values, node->variable->label) : NULL;
    Twins result = {node, node->range[ANY_SIZES], false}, refused = {0};
    if (known) return *known;
    if (rewrite_load(rewriter, node, &result)) return result;
    if (grid_axis_of(node) == planner->pass->rank - 1 ||
        (rewriter->guarded &&
         (node->kind == EXPRESSION_LANE || (node->proven && !node->window && !is_in_range(node)))))
        return refused;

    Twins *operands = NEW_ARRAY(planner->arena, Twins, node->operands.count);
    bool guarded = rewriter->guarded;
    result.varies = node->array && node->array->role == ROLE_PRIVATE;
    for (int i = 0; i < node->operands.count; i++) {
        operands[i] = rewrite(rewriter, operand(node, i));
        if (!operands[i].code) result.code = NULL;
        result.varies |= operands[i].varies;
        rewriter->guarded |= node->kind == EXPRESSION_SELECT || is_operation(node, OP_AND) ||
                             is_operation(node, OP_OR);
    }
    rewriter->guarded = guarded;
    if (!result.code || !result.varies) return result;
    if (is_float(node->type)) return refused;
    if (node->kind == EXPRESSION_CALL) return rewrite_call(rewriter, node, operands);
    if (node->kind >= EXPRESSION_OPERATION && node->kind <= EXPRESSION_SELECT)
        return twin_operation(planner->arena, node, operands);
    result.code = rearranged(rewriter, node, operands);
    return result;
}

static bool rewrite_array(Rewriter *rewriter, Statement *statement) {
    Arena *arena = rewriter->planner->arena;
    const Array *original = statement->array;
    Array *array = statement->array = NEW(arena, Array);
    *array = *original;
    array->element = word_type(original->element);
    array->values = (Expressions){0};
    map_put(arena, &rewriter->arrays, array->label, array);
    for (int i = 0; i < original->values.count; i++) {
        Expression *value = twin_words(arena, rewrite(rewriter, original->values.items[i]));
        if (!value) return false;
        APPEND(arena, array->values, value);
    }
    return !is_float(original->element) && !original->border;
}

/* Both branches run, and each assigns only to the points that would have taken it. */
static bool rewrite_branches(Rewriter *rewriter, const Statement *branch, Twins condition,
                             Block *result) {
    Arena *arena = rewriter->planner->arena;
    Variable *taken = NEW(arena, Variable);
    *taken = (Variable){.kind = VARIABLE_LET,
                        .label = format(arena, "taken%d", (int)rewriter->values.count),
                        .type = scalar_type(SCALAR_BOOL)};
    Statement *declaration = NEW(arena, Statement);
    *declaration = (Statement){STATEMENT_DECLARE, declare_twins(rewriter, taken, condition),
                               .value = condition.code};
    APPEND(arena, *result, declaration);
    condition.code = variable_node(arena, declaration->variable, (Span){0});

    Twins mask = rewriter->mask;
    bool guarded = rewriter->guarded, sound = true;
    rewriter->guarded = true;
    for (int negated = 0; negated < 2; negated++) {
        rewriter->mask = twin_both(arena, mask, condition, negated);
        sound =
            sound && rewrite_block(rewriter, negated ? branch->otherwise : branch->body, result);
    }
    rewriter->mask = mask;
    rewriter->guarded = guarded;
    return sound;
}

/* Turns a copy of a statement into its rewritten form. */
static bool rewrite_statement(Rewriter *rewriter, Statement *statement, Twins value) {
    Arena *arena = rewriter->planner->arena;
    Block body = statement->body, otherwise = statement->otherwise;
    statement->body = statement->otherwise = (Block){0};
    switch (statement->kind) {
    case STATEMENT_ARRAY: return rewrite_array(rewriter, statement);
    case STATEMENT_DECLARE:
        if (statement->variable->kind == VARIABLE_VAR)
            value = (Twins){twin_words(arena, value), statement->variable->range[ANY_SIZES], true};
        statement->variable = declare_twins(rewriter, statement->variable, value);
        return (statement->value = value.code);
    case STATEMENT_ASSIGN: {
        Twins target = rewrite(rewriter, statement->target);
        if (!target.code || !value.code) return false;
        if (rewriter->mask.code) value = twin_choice(arena, rewriter->mask, value, target);
        statement->target = target.code;
        return (statement->value = twin_words(arena, value));
    }
    case STATEMENT_RETURN:
        *rewriter->returned = range_hull(*rewriter->returned, value.range);
        return !rewriter->mask.code && (statement->value = twin_words(arena, value));
    case STATEMENT_FOR: {
        Twins limit = rewrite(rewriter, statement->limit);
        if (!limit.code || limit.varies) return false;
    } /* fallthrough */
    case STATEMENT_IF:
        return value.code && !value.varies && rewrite_block(rewriter, body, &statement->body) &&
               rewrite_block(rewriter, otherwise, &statement->otherwise);
    default: return !rewriter->mask.code;
    }
}

static bool rewrite_block(Rewriter *rewriter, Block block, Block *result) {
    Arena *arena = rewriter->planner->arena;
    for (int i = 0; i < block.count; i++) {
        const Statement *original = block.items[i];
        Twins value = original->value ? rewrite(rewriter, original->value) : (Twins){0};
        if (original->kind == STATEMENT_IF && value.code && value.varies) {
            if (!rewrite_branches(rewriter, original, value, result)) return false;
            continue;
        }
        Statement *statement = NEW(arena, Statement);
        *statement = *original;
        if (rewrite_statement(rewriter, statement, value)) APPEND(arena, *result, statement);
        /* A `let` of the column is dropped, since often only a window's indices use it. */
        else if (original->kind != STATEMENT_DECLARE || original->variable->kind == VARIABLE_VAR)
            return false;
    }
    return true;
}

bool has_twins(const Window *window) {
    return window->loaded && !window->transposed && window->array->element.scalar == SCALAR_U8;
}

void find_twins(Planner *planner) {
    PassPlan *plan = planner->plan;
    const Pass *pass = planner->pass;
    bool suits = plan->windows.count && !plan->sinks.count && !plan->held.count && !plan->temp &&
                 pass->measure.nodes <= MAX_TWIN_NODES && !planner->measure.has_open_loops;
    for (int i = 0; i < pass->streams.count; i++) {
        const Array *array = pass->streams.items[i]->array;
        suits = suits && (!array->rank || ((plan->wide[i] || plan->sources[i]) &&
                                           array->element.scalar == SCALAR_U8));
    }
    Block body = {0};
    if (suits && rewrite_block(&(Rewriter){.planner = planner}, pass->body, &body))
        plan->twin_body = body;
}
