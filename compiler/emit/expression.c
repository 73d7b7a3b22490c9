/* Prints expressions. An operation on vectors is a helper that does it to each lane. */
#include "emit/printer.h"

static Code print_expression(Printer *printer, const Expression *node);

const char *parenthesized(Printer *printer, Code code, int precedence) {
    return code.precedence < precedence ? format(printer->arena, "(%s)", code.text) : code.text;
}

Code call_code(Printer *printer, const char *name, const Code *arguments, int count) {
    Strings texts = {0};
    for (int i = 0; i < count; i++) APPEND(printer->arena, texts, arguments[i].text);
    return (Code){format(printer->arena, "%s(%s)", name, join(printer->arena, texts, ", ")),
                  PRECEDENCE_PRIMARY, false};
}

Code cast_code(Printer *printer, const char *type, Code code) {
    return (Code){
        format(printer->arena, "(%s)%s", type, parenthesized(printer, code, PRECEDENCE_UNARY)),
        PRECEDENCE_UNARY, false};
}

/* The reference keeps all 64 bits, so that it checks the narrowing too. */
bool is_narrow(const Printer *printer, Type type, const Range *range) {
    return printer->opencl && same_type(type, scalar_type(SCALAR_I64)) &&
           range_fits(range[SMALL_SIZES], SCALAR_I32);
}

const char *given_name(const Printer *printer, const char *label) {
    return printer->opencl ? format(printer->arena, "given->%s", label) : label;
}

Code primary(const char *text) { return (Code){text, PRECEDENCE_PRIMARY, false}; }

static Code print_variable(const Printer *printer, const Variable *variable) {
    Code code =
        primary(is_passed_in(variable) ? given_name(printer, variable->label) : variable->label);
    const Kernel *kernel = printer->kernel;
    for (int i = 0; kernel && is_specialized(kernel) && i < kernel->specialized.count; i++)
        if (kernel->specialized.items[i] == variable)
            code.text = format(printer->arena, "(SPECIALIZED ? %sconstant : %s)", variable->label,
                               code.text);
    code.narrow =
        is_narrow(printer, variable->type, variable->range) && !is_launch_integer(variable);
    return code;
}

Code call_vector_helper(Printer *printer, const Expression *node, const Code *operands,
                        const char *word, const char *(*body)(Printer *, const Expression *)) {
    Arena *arena = printer->arena;
    Strings parameters = {0};
    const char *key = word, *previous = "";
    bool is_new = false, uses_f64 = node->type.scalar == SCALAR_F64;
    for (int i = 0; i < node->operands.count; i++) {
        const char *type = print_type(printer, operand(node, i)->type);
        if (!equal(type, previous) || node->kind == EXPRESSION_VECTOR)
            key = format(arena, "%s_%s", key, type);
        previous = type;
        uses_f64 |= operand(node, i)->type.scalar == SCALAR_F64;
        APPEND(arena, parameters, format(arena, "%s %c", type, 'a' + i));
    }
    const char *name = helper_name(printer, &is_new, "%s", key),
               *result = print_type(printer, node->type);
    if (is_new)
        define_helper(printer, uses_f64, result, name, join(arena, parameters, ", "),
                      body(printer, node));
    return call_code(printer, name, operands, node->operands.count);
}

/* The node on single lanes about which nothing is known, since its helper serves every use. */
static Code print_one_lane(Printer *printer, const Expression *node, ExpressionKind kind, int count,
                           Code *lanes) {
    Expression *unknown[3] = {0};
    for (int i = 0; i < count; i++) {
        Type type = scalar_type(operand(node, i % node->operands.count)->type.scalar);
        unknown[i] = unknown_node(printer->arena, type, scalar_range(type.scalar));
    }
    Expression *lane =
        new_node(printer->arena, kind, scalar_type(node->type.scalar), node->span, count, unknown);
    lane->operation = node->operation;
    return print_scalar(printer, finish_node(printer->arena, lane), lanes);
}

static const char *lanewise_body(Printer *printer, const Expression *node) {
    Code lanes[3] = {primary("a.lane[#]"), primary("b.lane[#]"), primary("c.lane[#]")};
    return lanes_literal(
        printer, node->type,
        print_one_lane(printer, node, node->kind, node->operands.count, lanes).text);
}

static const char *across_body(Printer *printer, const Expression *node) {
    Code joined = primary("a.lane[0]");
    for (int lane = 1; lane < operand(node, 0)->type.lanes; lane++)
        joined =
            print_one_lane(printer, node, EXPRESSION_OPERATION, 2,
                           (Code[]){joined, primary(format(printer->arena, "a.lane[%d]", lane))});
    return joined.text;
}

static const char *gathered_body(Printer *printer, const Expression *node) {
    Strings lanes = {0};
    for (int lane = 0, part = 0, within = 0; lane < node->type.lanes; lane++) {
        int width = operand(node, part)->type.lanes,
            picked = node->kind == EXPRESSION_SWIZZLE ? node->lanes[lane] : within;
        APPEND(printer->arena, lanes,
               width == 1 ? format(printer->arena, "%c", 'a' + part)
                          : format(printer->arena, "%c.lane[%d]", 'a' + part, picked));
        if (++within < width || part + 1 == node->operands.count) continue;
        part++;
        within = 0;
    }
    return format(printer->arena, "(%s){{%s}}", print_type(printer, node->type),
                  join(printer->arena, lanes, ", "));
}

/* Indexing would put the vector in memory, and with it all of the struct that it is in. */
static const char *lane_body(Printer *printer, const Expression *node) {
    int last = operand(node, 0)->type.lanes - 1;
    return format(printer->arena,
                  "const %s x = a.lane[0], y = a.lane[1], z = a.lane[%d], w = a.lane[%d];\n"
                  "const %s low = b & 1 ? y : x, high = b & 1 ? w : z;\n"
                  "return b & 2 ? high : low;",
                  scalar_name(node->type.scalar), last > 1 ? 2 : 1, last,
                  scalar_name(node->type.scalar));
}

static const char *choice_body(Printer *printer, const Expression *node) {
    return lanes_literal(printer, node->type,
                         node->type.lanes > 1 ? "a ? b.lane[#] : c.lane[#]" : "a ? b : c");
}

static Code print_lanewise(Printer *printer, const Expression *node, Code *operands) {
    if (node->eager) return call_vector_helper(printer, node, operands, "choose", choice_body);
    if (operand(node, 0)->type.lanes == 1) return print_scalar(printer, node, operands);
    const char *word = "choose", *type = print_type(printer, node->type);
    if (node->operation)
        word = node->operation->word ? node->operation->word : node->operation->name;
    if (node->kind == EXPRESSION_CONVERT)
        word = format(printer->arena, "%s_%s", type, node->operation ? "nearest" : "from");
    if (node->kind == EXPRESSION_REINTERPRET) word = format(printer->arena, "%s_bits_of", type);
    return call_vector_helper(printer, node, operands, word, lanewise_body);
}

static Code print_swizzle(Printer *printer, const Expression *node, const Code *operands) {
    if (node->type.lanes == 1)
        return primary(format(printer->arena, "%s.lane[%d]",
                              parenthesized(printer, operands[0], PRECEDENCE_PRIMARY),
                              node->lanes[0]));
    char letters[MAX_LANES + 1] = {0};
    for (int lane = 0; lane < node->type.lanes; lane++) letters[lane] = "xyzw"[node->lanes[lane]];
    return call_vector_helper(printer, node, operands, format(printer->arena, "%s_of", letters),
                              gathered_body);
}

static Code print_read(Printer *printer, const Expression *node, Code *indices) {
    for (int axis = 0; axis < node->operands.count; axis++)
        if (operand(node, axis)->type.scalar == SCALAR_U64 && !node->proven)
            indices[axis] = within_period(printer, node->array, axis, indices[axis]);
    Array array = *node->array;
    array.is_owned = node->kind == EXPRESSION_OWNED;
    return read_code(printer, &array, indices, !node->proven);
}

static Code print_node(Printer *printer, const Expression *node, Code *operands) {
    switch (node->kind) {
    case EXPRESSION_CONSTANT: return print_constant(printer, node);
    case EXPRESSION_VARIABLE: return print_variable(printer, node->variable);
    case EXPRESSION_STREAM: return primary(format(printer->arena, "%shere", node->stream->label));
    case EXPRESSION_READ:
    case EXPRESSION_OWNED: return print_read(printer, node, operands);
    case EXPRESSION_BUFFER: return printer->print_buffer(printer, node, operands, NULL);
    case EXPRESSION_VECTOR:
        return call_vector_helper(printer, node, operands,
                                  format(printer->arena, "%s_of", print_type(printer, node->type)),
                                  gathered_body);
    case EXPRESSION_SWIZZLE: return print_swizzle(printer, node, operands);
    case EXPRESSION_LANE:
        if (printer->opencl)
            return call_vector_helper(printer, node, operands, "lane_of", lane_body);
        return primary(format(printer->arena, "%s.lane[%s]",
                              parenthesized(printer, operands[0], PRECEDENCE_PRIMARY),
                              operands[1].text));
    case EXPRESSION_ACROSS:
        return call_vector_helper(printer, node, operands,
                                  format(printer->arena, "%s_across", node->operation->word),
                                  across_body);
    case EXPRESSION_CALL:
        return call_code(printer, print_function(printer, node->function), operands,
                         node->operands.count);
    case EXPRESSION_BIN: return print_bin(printer, node, operands);
    case EXPRESSION_INTERPOLATE: return print_interpolation(printer, node, operands);
    case EXPRESSION_SEARCH: return print_search(printer, node, operands);
    case EXPRESSION_BILINEAR:
    case EXPRESSION_SAMPLE: return print_lookup(printer, node, operands);
    default: return print_lanewise(printer, node, operands);
    }
}

static Code print_expression(Printer *printer, const Expression *node) {
    Code *operands = NEW_ARRAY(printer->arena, Code, node->operands.count);
    for (int i = 0; i < node->operands.count; i++)
        operands[i] = print_expression(printer, operand(node, i));
    Code code = print_node(printer, node, operands);
    if (code.narrow || !is_narrow(printer, node->type, node->range)) return code;
    code = cast_code(printer, "index_t", code);
    code.narrow = true;
    return code;
}

const char *print_text(Printer *printer, const Expression *node) {
    return print_expression(printer, node).text;
}
