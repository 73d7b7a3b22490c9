#include "ir/print.h"

#include "ir/node.h"

static const char *list_text(Arena *arena, Expressions list) {
    Strings parts = {0};
    for (int i = 0; i < list.count; i++)
        APPEND(arena, parts, expression_text(arena, list.items[i]));
    return join(arena, parts, ", ");
}

static const char *constant_text(Arena *arena, const Expression *node) {
    Strings lanes = {0};
    for (int lane = 0; lane < node->type.lanes; lane++)
        APPEND(arena, lanes,
               is_float(node->type) ? shortest_decimal(arena, node->values[lane].real,
                                                       node->type.scalar == SCALAR_F32)
                                    : wide_text(arena, node->values[lane].integer));
    return lanes.count == 1
               ? lanes.items[0]
               : format(arena, "%s(%s)", type_name(arena, node->type), join(arena, lanes, ", "));
}

static const char *part_text(Arena *arena, const Expression *node, int index) {
    const Expression *part = operand(node, index);
    bool binds_loosely = part->kind == EXPRESSION_SELECT ||
                         (part->kind == EXPRESSION_OPERATION && part->operation->precedence);
    return format(arena, binds_loosely ? "(%s)" : "%s", expression_text(arena, part));
}

static const char *callee_name(Arena *arena, const Expression *node) {
    switch (node->kind) {
    case EXPRESSION_REINTERPRET: return format(arena, "as_%s", type_name(arena, node->type));
    case EXPRESSION_OPERATION: return node->operation->name;
    case EXPRESSION_SELECT: return "choose";
    case EXPRESSION_ACROSS: return format(arena, "%s_across", node->operation->word);
    case EXPRESSION_CALL: return node->function->label;
    case EXPRESSION_BIN: return "bin";
    case EXPRESSION_SEARCH: return format(arena, "search_%s", node->array->label);
    case EXPRESSION_BILINEAR: return format(arena, "bilinear_%s", node->array->label);
    case EXPRESSION_INTERPOLATE: return format(arena, "interpolate_%s", node->array->label);
    case EXPRESSION_SAMPLE: return format(arena, "sample_%s", node->array->label);
    default:
        return format(arena, node->operation ? "nearest_%s" : "%s", type_name(arena, node->type));
    }
}

const char *expression_text(Arena *arena, const Expression *node) {
    char letters[MAX_LANES + 1] = {0};
    switch (node->kind) {
    case EXPRESSION_CONSTANT: return constant_text(arena, node);
    case EXPRESSION_VARIABLE: return node->variable->label;
    case EXPRESSION_STREAM: return format(arena, "%s@", node->stream->label);
    case EXPRESSION_READ:
    case EXPRESSION_OWNED:
        return format(arena, "%s[%s]", node->array->label, list_text(arena, node->operands));
    case EXPRESSION_BUFFER:
        return format(arena, "#%d[%s]", node->buffer, list_text(arena, node->operands));
    case EXPRESSION_LANE:
        return format(arena, "%s[%s]", part_text(arena, node, 0), part_text(arena, node, 1));
    case EXPRESSION_SWIZZLE:
        for (int lane = 0; lane < node->type.lanes; lane++)
            letters[lane] = "xyzw"[node->lanes[lane]];
        return format(arena, "%s.%s", part_text(arena, node, 0), letters);
    default: break;
    }
    if (node->kind == EXPRESSION_SELECT && !node->eager)
        return format(arena, "%s ? %s : %s", part_text(arena, node, 0), part_text(arena, node, 1),
                      part_text(arena, node, 2));
    if (node->kind != EXPRESSION_OPERATION || !node->operation->precedence)
        return format(arena, "%s(%s)", callee_name(arena, node), list_text(arena, node->operands));
    if (node->operands.count == 1)
        return format(arena, "%s%s", node->operation->name, part_text(arena, node, 0));
    return format(arena, "%s %s %s", part_text(arena, node, 0), node->operation->name,
                  part_text(arena, node, 1));
}

static void dump_statement(Text *text, const Statement *statement) {
    static const char *const unrollings[] = {"", "unrolled ", "unrolled if specialized "};
    Arena *arena = text->arena;
    const Variable *variable = statement->variable;
    const char *value = statement->value ? expression_text(arena, statement->value) : NULL;
    switch (statement->kind) {
    case STATEMENT_DECLARE:
        line(text, "%s %s: %s = %s;", variable->kind == VARIABLE_VAR ? "var" : "let",
             variable->label, type_name(arena, variable->type), value);
        return;
    case STATEMENT_ARRAY:
        line(text, "var %s: %s[%lld] = [%s];", statement->array->label,
             type_name(arena, statement->array->element),
             (long long)element_count(statement->array),
             list_text(arena, statement->array->values));
        return;
    case STATEMENT_ASSIGN:
        line(text, "%s = %s;", expression_text(arena, statement->target), value);
        return;
    case STATEMENT_FEED:
        line(text, statement->target->operands.count ? "%s[%s] <- %s;" : "%s%s <- %s;",
             statement->array->label, list_text(arena, statement->target->operands),
             statement->key
                 ? format(arena, "%s by %s", value, expression_text(arena, statement->key))
                 : value);
        return;
    case STATEMENT_BREAK: line(text, "break;"); return;
    case STATEMENT_CONTINUE: line(text, "continue;"); return;
    case STATEMENT_RETURN: line(text, "return %s;", value); return;
    case STATEMENT_IF: line(text, "if %s {", value); break;
    case STATEMENT_FOR:
        line(text, "%sfor %s in %s..%s%s {", unrollings[statement->unrolling], variable->label,
             value, statement->inclusive ? "=" : "", expression_text(arena, statement->limit));
        break;
    }
    dump_block(text, statement->body);
    if (statement->otherwise.count) line(text, "} else {");
    dump_block(text, statement->otherwise);
    line(text, "}");
}

void dump_block(Text *text, Block block) {
    for (int i = 0; i < block.count; i++) dump_statement(text, block.items[i]);
}

void dump_pass(Text *text, const Pass *pass) {
    Arena *arena = text->arena;
    Strings axes = {0};
    for (int axis = 0; axis < pass->rank; axis++)
        APPEND(arena, axes,
               pass->is_ragged && axis == pass->rank - 1
                   ? format(arena, "ragged %s", pass->grid[axis]->label)
                   : format(arena, "%s < %s", pass->grid[axis]->label,
                            expression_text(arena, pass->bounds[axis])));
    line(text, "each %s%s{", join(arena, axes, ", "), axes.count ? " " : "");
    dump_block(text, pass->body);
    line(text, "}");
}

void dump_control(Text *text, const Control *control) {
    Arena *arena = text->arena;
    const PassLoop *loop = control->loop;
    if (control->kind == CONTROL_REPEAT) line(text, "}");
    if (control->kind == CONTROL_BREAK) line(text, "break if %s < 0", loop->tests->label);
    if (control->kind == CONTROL_SWAP)
        line(text, "swap %s, %s", control->arrays[0]->label, control->arrays[1]->label);
    if (control->kind == CONTROL_LOOP)
        line(text, "for %s in %s..%s%s {", loop->counter->label,
             expression_text(arena, loop->first), expression_text(arena, loop->end),
             control->takes_rest ? ", the rest"
             : control->together ? format(arena, ", %d turns at a time", control->together)
                                 : "");
}
