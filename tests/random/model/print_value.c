/* Types and expressions as text, with no more parentheses than C's precedence needs. */
#include "model/printer.h"

enum { POSTFIX_PRECEDENCE = UNARY_PRECEDENCE + 1 };

void put(const Printer *printer, const char *text) { fputs(text, printer->file); }

void print_plain_type(const Printer *printer, Type type) {
    static const char *const names[] = {"u8",  "u16", "u32", "u64", "i8",  "i16",
                                        "i32", "i64", "f32", "f64", "bool"};
    fprintf(printer->file, type.lanes > 1 ? "%sx%d" : "%s", names[type.scalar], type.lanes);
}

void print_type(const Printer *printer, Type type) {
    if (same_type(type, printer->alias)) put(printer, "T");
    else print_plain_type(printer, type);
}

const Node *written(const Node *node) {
    return node->kind == CONVERT ? written(node->parts[0]) : node;
}

static int precedence(const Node *node) {
    if (node->kind == OPERATE && spelling(node->operation)->precedence)
        return spelling(node->operation)->precedence;
    if (node->kind == LITERAL && node->text[0] == '-') return UNARY_PRECEDENCE;
    return node->kind == SELECT ? 0 : POSTFIX_PRECEDENCE;
}

void print_list(const Printer *printer, const char *open, Node *const *nodes, int count,
                const char *close) {
    for (int i = 0; i < count && nodes[i]; i++) print_value(printer, i ? ", " : open, nodes[i], 0);
    if (count && nodes[0]) put(printer, close);
}

void print_range(const Printer *printer, const char *before, Node *const *ends, bool closed) {
    print_value(printer, before, ends[0], 1);
    print_value(printer, closed ? "..=" : "..", ends[1], 1);
}

static void print_operation(const Printer *printer, const Node *node) {
    const Spelling *form = spelling(node->operation);
    if (!form->precedence) {
        put(printer, form->text);
        print_list(printer, "(", node->parts, 3, ")");
    } else if (form->operands == 1) {
        print_value(printer, form->text, node->parts[0], POSTFIX_PRECEDENCE);
    } else {
        print_value(printer, "", node->parts[0], form->precedence);
        fprintf(printer->file, " %s", form->text);
        print_value(printer, " ", node->parts[1], form->precedence + 1);
    }
}

bool has_getter(const Array *array) { return array->rank && array->role <= TEMP && array->id % 3; }

/* Without a border the first index is in range, and so can pick a part. */
static bool print_getter_call(const Printer *printer, const Node *read) {
    const Array *array = read->array;
    bool takes_part = array->rank > 1 && !array->border;
    if (!printer->has_getters || !has_getter(array)) return false;
    for (int axis = 0; axis < array->rank; axis++)
        if (written(read->parts[axis])->type.scalar == U64) return false;
    fprintf(printer->file, "get%d(%s", array->id, array->name);
    print_list(printer, "[", read->parts, takes_part, "]");
    print_list(printer, ", ", read->parts + takes_part, array->rank - takes_part, ")");
    return true;
}

static void print_bare(const Printer *printer, const Node *node) {
    switch (node->kind) {
    case LITERAL: put(printer, node->text); return;
    case VARIABLE: put(printer, node->variable->name); return;
    case OPERATE: print_operation(printer, node); return;
    case SELECT:
        print_value(printer, "", node->parts[0], 1);
        print_value(printer, " ? ", node->parts[1], 0);
        print_value(printer, " : ", node->parts[2], 0);
        return;
    case SWIZZLE:
    case LANE:
        print_value(printer, "", node->parts[0], POSTFIX_PRECEDENCE);
        if (node->kind == SWIZZLE) fprintf(printer->file, ".%s", node->text);
        else print_list(printer, "[", node->parts + 1, 1, "]");
        return;
    case READ:
        if (print_getter_call(printer, node)) return;
        put(printer, node->array->name);
        print_list(printer, "[", node->parts, 4, "]");
        return;
    case BIN:
        print_list(printer, "bin(", node->parts, 2, "");
        print_range(printer, ", ", node->parts + 2, node->closed);
        put(printer, ")");
        return;
    case CAST: print_type(printer, node->type); break;
    case REINTERPRET:
        put(printer, "as_");
        print_plain_type(printer, node->type);
        break;
    case CALL: put(printer, node->function->name); break;
    default:
        fprintf(printer->file, "%s(%s",
                node->kind == SEARCH   ? "search"
                : node->kind == SAMPLE ? "sample"
                : node->parts[2]       ? "trilinear"
                                       : "bilinear",
                node->array->name);
    }
    print_list(printer, node->array ? ", " : "(", node->parts, 4, ")");
}

void print_value(const Printer *printer, const char *before, const Node *node, int least) {
    node = written(node);
    if (printer->in_signature && node->variable && node->variable->binding == FORMULA)
        node = node->variable->value;
    bool enclosed = precedence(node) < least;
    fprintf(printer->file, "%s%s", before, enclosed ? "(" : "");
    print_bare(printer, node);
    if (enclosed) put(printer, ")");
}
