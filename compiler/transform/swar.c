#include "transform/swar.h"

#include "ir/rewrite.h"
#include "support/text.h"
#include "transform/swar_operations.h"

enum { MAX_PACKED_NODES = 2000 };

typedef struct Packer {
    Arena *arena;
    int column; /* the grid's last axis */
    const Packing *packings;
    Map values; /* a label -> the Pair of a variable that the rewritten code declares */
    Map arrays; /* a private array's label -> its copy on words */
    Pair mask; /* the points that reach the statement; without code, both do */
    bool guarded; /* a condition that may have proved an index is no longer tested first */
    Range *returned;
} Packer;

static Pair pack(Packer *packer, Expression *node);
static bool pack_block(Packer *packer, Block block, Block *result);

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

static Variable *declare_pair(Packer *packer, Variable *variable, Pair value) {
    Arena *arena = packer->arena;
    if (value.varies) {
        Variable *original = variable;
        variable = NEW(arena, Variable);
        *variable = *original;
        variable->type = word_type(original->type);
        variable->range[ANY_SIZES] = variable->range[SMALL_SIZES] = scalar_range(SCALAR_U32);
    }
    Pair *known = NEW(arena, Pair);
    *known = value;
    if (value.code) known->code = variable_node(arena, variable, variable->span);
    map_put(arena, &packer->values, variable->label, known);
    return variable;
}

/* The function for these arguments, whose ranges are part of its name. */
static Pair pack_call(Packer *packer, const Expression *node, const Pair *arguments) {
    Arena *arena = packer->arena;
    const Function *original = node->function;
    Pair result = {.range = {scalar_range(SCALAR_U64).high, scalar_range(SCALAR_I64).low},
                   .varies = true};
    Packer inner = {arena, packer->column, .returned = &result.range};
    Function *function = NEW(arena, Function);
    *function = (Function){original->name, format(arena, "%spairs", original->label),
                           .result = word_type(original->result), .measure = original->measure};
    Expressions operands = {0};
    for (int i = 0; i < node->operands.count; i++) {
        Pair argument = arguments[i];
        if (!argument.varies) argument.range = original->parameters.items[i]->range[ANY_SIZES];
        APPEND(arena, function->parameters,
               declare_pair(&inner, original->parameters.items[i], argument));
        APPEND(arena, operands, argument.code);
        const char *range = format(arena, "%sto%s", wide_text(arena, argument.range.low),
                                   wide_text(arena, argument.range.high));
        function->label = format(arena, "%s_%s", function->label,
                                 argument.varies ? replace(arena, range, "-", "minus") : "alike");
    }
    if (!pack_block(&inner, original->body, &function->body)) return result;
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
static bool pack_load(const Packer *packer, Expression *node, Pair *result) {
    Packing packing = node->kind == EXPRESSION_BUFFER             ? packer->packings[node->buffer]
                      : node->stream && node->stream->array->rank ? PACKING_PAIRS
                                                                  : PACKING_ALIKE;
    if (packing == PACKING_ALIKE) return false;
    result->varies = true;
    result->code = packing == PACKING_PAIRS ? on_words(packer->arena, node, node->operands) : NULL;
    return true;
}

/* Of a node that is not arithmetic, with operands that all have code. */
static Expression *rearranged(Packer *packer, const Expression *node, const Pair *operands) {
    Arena *arena = packer->arena;
    Array *array = node->array ? map_get(&packer->arrays, node->array->label) : NULL;
    if (!array && node->kind != EXPRESSION_VECTOR && node->kind != EXPRESSION_SWIZZLE) return NULL;
    Expressions parts = {0};
    for (int i = 0; i < node->operands.count; i++) {
        if (array && (operands[i].varies || node->kind != EXPRESSION_READ)) return NULL;
        APPEND(arena, parts, array ? operands[i].code : pair_words(arena, operands[i]));
    }
    Expression *result = on_words(arena, node, parts);
    result->array = array;
    return result;
}

static Pair pack(Packer *packer, Expression *node) {
    const Pair *known = node->variable ? map_get(&packer->values, node->variable->label) : NULL;
    Pair result = {node, node->range[ANY_SIZES], false}, refused = {0};
    if (known) return *known;
    if (pack_load(packer, node, &result)) return result;
    if (grid_axis_of(node) == packer->column ||
        (packer->guarded &&
         (node->kind == EXPRESSION_LANE ||
          (node->kind == EXPRESSION_READ && node->proven && !is_in_range(node)))))
        return refused;

    Pair *operands = NEW_ARRAY(packer->arena, Pair, node->operands.count);
    bool guarded = packer->guarded;
    result.varies = node->array && node->array->role == ROLE_PRIVATE;
    for (int i = 0; i < node->operands.count; i++) {
        operands[i] = pack(packer, operand(node, i));
        if (!operands[i].code) result.code = NULL;
        result.varies |= operands[i].varies;
        packer->guarded |= guards_operands(node);
    }
    packer->guarded = guarded;
    if (!result.code || !result.varies) return result;
    if (is_float(node->type)) return refused;
    if (node->kind == EXPRESSION_CALL) return pack_call(packer, node, operands);
    if (node->kind >= EXPRESSION_OPERATION && node->kind <= EXPRESSION_SELECT)
        return pair_operation(packer->arena, node, operands);
    result.code = rearranged(packer, node, operands);
    return result;
}

static bool pack_array(Packer *packer, Statement *statement) {
    Arena *arena = packer->arena;
    const Array *original = statement->array;
    Array *array = statement->array = NEW(arena, Array);
    *array = *original;
    array->element = word_type(original->element);
    array->values = (Expressions){0};
    map_put(arena, &packer->arrays, array->label, array);
    for (int i = 0; i < original->values.count; i++) {
        Expression *value = pair_words(arena, pack(packer, original->values.items[i]));
        if (!value) return false;
        APPEND(arena, array->values, value);
    }
    return !is_float(original->element) && !original->border;
}

/* Both branches run, and each assigns only to the points that would have taken it. */
static bool pack_branches(Packer *packer, const Statement *branch, Pair condition, Block *result) {
    Arena *arena = packer->arena;
    Variable *taken = NEW(arena, Variable);
    *taken = (Variable){.kind = VARIABLE_LET,
                        .label = format(arena, "taken%d", (int)packer->values.count),
                        .type = scalar_type(SCALAR_BOOL)};
    Statement *declaration =
        declaration_of(arena, declare_pair(packer, taken, condition), condition.code);
    APPEND(arena, *result, declaration);
    condition.code = variable_node(arena, declaration->variable, (Span){0});

    Pair mask = packer->mask;
    bool guarded = packer->guarded, sound = true;
    packer->guarded = true;
    for (int negated = 0; negated < 2; negated++) {
        packer->mask = pair_both(arena, mask, condition, negated);
        sound = sound && pack_block(packer, negated ? branch->otherwise : branch->body, result);
    }
    packer->mask = mask;
    packer->guarded = guarded;
    return sound;
}

/* Turns a copy of a statement into its rewritten form. */
static bool pack_statement(Packer *packer, Statement *statement, Pair value) {
    Arena *arena = packer->arena;
    Block body = statement->body, otherwise = statement->otherwise;
    statement->body = statement->otherwise = (Block){0};
    switch (statement->kind) {
    case STATEMENT_ARRAY: return pack_array(packer, statement);
    case STATEMENT_DECLARE:
        if (statement->variable->kind == VARIABLE_VAR)
            value = (Pair){pair_words(arena, value), statement->variable->range[ANY_SIZES], true};
        statement->variable = declare_pair(packer, statement->variable, value);
        return (statement->value = value.code);
    case STATEMENT_ASSIGN: {
        Pair target = pack(packer, statement->target);
        if (!target.code || !value.code) return false;
        if (packer->mask.code) value = pair_choice(arena, packer->mask, value, target);
        statement->target = target.code;
        return (statement->value = pair_words(arena, value));
    }
    case STATEMENT_RETURN:
        *packer->returned = range_hull(*packer->returned, value.range);
        return !packer->mask.code && (statement->value = pair_words(arena, value));
    case STATEMENT_FOR: {
        Pair limit = pack(packer, statement->limit);
        if (!limit.code || limit.varies) return false;
    } /* fallthrough */
    case STATEMENT_IF:
        return value.code && !value.varies && pack_block(packer, body, &statement->body) &&
               pack_block(packer, otherwise, &statement->otherwise);
    default: return !packer->mask.code;
    }
}

static bool pack_block(Packer *packer, Block block, Block *result) {
    Arena *arena = packer->arena;
    for (int i = 0; i < block.count; i++) {
        const Statement *original = block.items[i];
        Pair value = original->value ? pack(packer, original->value) : (Pair){0};
        if (original->kind == STATEMENT_IF && value.code && value.varies) {
            if (!pack_branches(packer, original, value, result)) return false;
            continue;
        }
        Statement *statement = NEW(arena, Statement);
        *statement = *original;
        if (pack_statement(packer, statement, value)) APPEND(arena, *result, statement);
        /* A `let` of the column is dropped, since often only a window's indices use it. */
        else if (original->kind != STATEMENT_DECLARE || original->variable->kind == VARIABLE_VAR)
            return false;
    }
    return true;
}

Pass *pack_pairs(Arena *arena, const Pass *pass, const Packing *packings) {
    Block body = {0};
    return pass->measure.nodes <= MAX_PACKED_NODES &&
                   pack_block(&(Packer){arena, pass->rank - 1, .packings = packings}, pass->body,
                              &body)
               ? pass_with_body(arena, pass, body)
               : NULL;
}
