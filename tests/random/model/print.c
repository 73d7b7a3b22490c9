/* Declarations and statements as text. */
#include "model/printer.h"

#include <stdlib.h>
#include <string.h>

static void print_join(const Printer *printer, const Array *array) {
    if (array->rule) {
        fprintf(printer->file, "reduce(%s", array->rule->function->name);
        print_list(printer, ", ", array->rule->parts, 1, ") ");
    } else {
        fprintf(printer->file, "%s ",
                array->combine == ADD ? "sum" : spelling(array->combine)->text);
    }
}

static void print_scan(const Printer *printer, const Array *array) {
    put(printer, array->reducer == SCAN ? "scan" : "exscan");
    if (array->later_axes)
        fprintf(printer->file, "(axis = %d%s) ", array->rank - 1 - array->later_axes,
                array->reversed ? ", reverse" : "");
    else put(printer, array->reversed ? "(reverse) " : " ");
    print_join(printer, array);
}

static void print_reducer(const Printer *printer, const Array *array) {
    switch (array->reducer) {
    case PLAIN: put(printer, array->image ? "image " : ""); break;
    case FOLD:
    case CUSTOM: print_join(printer, array); break;
    case POSITION: put(printer, array->combine == MIN ? "argmin " : "argmax "); break;
    case HISTOGRAM: put(printer, "histogram "); break;
    case LAST: put(printer, "last "); break;
    case SCAN:
    case EXSCAN: print_scan(printer, array); break;
    case LIST: put(printer, "list "); break;
    case SORTED: put(printer, array->reversed ? "sorted(descending) " : "sorted ");
    }
}

static void print_array(const Printer *printer, const Array *array) {
    static const char *const roles[] = {"in", "out", "inout", "temp", "const", "var"};
    static const char *const borders[] = {"", "clamp", "wrap", "mirror", "symmetric", "constant"};
    if (array->is_member)
        fprintf(printer->file, "temp %.*s[member in 1..=1]: ", (int)strcspn(array->name, "["),
                array->name);
    else fprintf(printer->file, "%s %s: ", roles[array->role], array->name);
    print_reducer(printer, array);
    if (array->half) put(printer, array->half == HALF_F16 ? "f16" : "bf16");
    else print_type(printer, array->reducer == POSITION ? array->fed : array->type);
    if (array->reducer == HISTOGRAM) {
        print_value(printer, "(bins = ", array->rule->parts[1], 0);
        if (array->rank == 2) print_value(printer, ", channels = ", array->extents[0], 0);
        if (array->rule->parts[2])
            print_range(printer, ", range = ", array->rule->parts + 2, array->rule->closed);
        put(printer, ")");
    } else {
        print_list(printer, "[", array->extents, array->rank, "]");
    }
    if (array->border) fprintf(printer->file, " border %s", borders[array->border]);
    print_list(printer, "(", &array->padding, 1, ")");
}

static void print_block(const Printer *printer, const Node *node, int depth);

static void print_declaration(const Printer *printer, const Variable *named, bool annotated,
                              const Node *value) {
    fprintf(printer->file, "%s %s%s",
            named->binding == MUTABLE ? "var"
            : named->binding == NAMED ? "const"
                                      : "let",
            named->name, annotated ? ": " : "");
    if (annotated) print_type(printer, named->type);
    if (value) print_value(printer, " = ", value, 0);
}

static void print_assignment(const Printer *printer, const Node *node) {
    const Node *value = written(node->parts[1]);
    print_value(&(Printer){.file = printer->file, .alias = printer->alias}, "", node->parts[0], 0);
    if (node->kind == ASSIGN && value->kind == OPERATE && value->operation <= BIT_OR &&
        written(value->parts[0]) == node->parts[0]) {
        fprintf(printer->file, " %s", spelling(value->operation)->text);
        print_value(printer, "= ", value->parts[1], 0);
    } else {
        print_value(printer, node->kind == FEED ? " <- " : " = ", value, 0);
    }
    if (node->parts[2]) print_value(printer, " by ", node->parts[2], 0);
}

static void print_statement(const Printer *printer, const Node *node, int depth) {
    switch (node->kind) {
    case IF:
        print_value(printer, "if ", node->parts[0], 0);
        print_block(printer, node->parts[1], depth);
        if (!node->parts[2]) return;
        put(printer, " else");
        if (node->parts[2]->kind != IF || node->parts[2]->next) {
            print_block(printer, node->parts[2], depth);
            return;
        }
        put(printer, " ");
        print_statement(printer, node->parts[2], depth);
        return;
    case FOR:
        fprintf(printer->file, "for %s", node->variable->name);
        print_range(printer, " in ", node->parts, node->closed);
        print_block(printer, node->parts[2], depth);
        return;
    case DECLARE:
        if (node->array) print_array(printer, node->array);
        else print_declaration(printer, node->variable, node->annotated, node->parts[0]);
        break;
    case BREAK: put(printer, "break"); break;
    case CONTINUE: put(printer, "continue"); break;
    case RETURN: print_value(printer, "return ", node->parts[0], 0); break;
    default: print_assignment(printer, node);
    }
    put(printer, ";");
}

static void print_block(const Printer *printer, const Node *node, int depth) {
    put(printer, " {");
    for (; node; node = node->next) {
        fprintf(printer->file, "\n%*s", 4 * depth + 4, "");
        print_statement(printer, node, depth + 1);
    }
    fprintf(printer->file, "\n%*s}", 4 * depth, "");
}

static void print_contents(const Printer *printer, Node *const *extents, int rank,
                           const int64_t **next) {
    for (int i = 0; i < extents[0]->low; i++) {
        put(printer, i ? ", " : "[");
        if (rank > 1) print_contents(printer, extents + 1, rank - 1, next);
        else fprintf(printer->file, "%lld", (long long)*(*next)++);
    }
    put(printer, "]");
}

/* Each instance of a generic function has a tree of its own, and they share one text. */
static void print_function(const Spec *spec, FILE *file, int index) {
    const Function *function = spec->functions[index];
    for (int i = 0; i < index; i++)
        if (spec->functions[i]->used && strcmp(spec->functions[i]->name, function->name) == 0)
            return;
    const Printer printer = {.file = file,
                             .alias = function->generic ? function->result : (Type){0}};
    fprintf(file, "fn %s%s", function->name, function->generic ? "<T>" : "");
    for (int i = 0; i < function->count; i++) {
        fprintf(file, "%s%s: ", i ? ", " : "(", function->parameters[i]->name);
        print_type(&printer, function->parameters[i]->type);
    }
    put(&printer, ") -> ");
    print_type(&printer, function->result);
    print_block(&printer, function->body, 0);
    put(&printer, "\n");
}

static void print_getter(FILE *file, const Array *array) {
    int rank = array->rank - (array->rank > 1 && !array->border);
    fprintf(file, "fn get%d<E>(source: E[", array->id);
    for (int axis = 0; axis < rank; axis++) fprintf(file, "extent%d, ", axis);
    fputs("]", file);
    for (int axis = 0; axis < rank; axis++) fprintf(file, ", index%d: i64", axis);
    fputs(") -> E { return source[", file);
    for (int axis = 0; axis < rank; axis++) fprintf(file, "index%d, ", axis);
    fputs("]; }\n", file);
}

const Variable *defined_constant(const Spec *spec) {
    for (int i = 0; i < spec->variable_count && spec->has_define; i++) {
        const Variable *named = spec->variables[i];
        if (named->used && named->binding == NAMED && named->value->kind == LITERAL &&
            named->value->looseness && strchr("-0123456789", *named->value->text))
            return named;
    }
    return NULL;
}

/* The constants of the file, or the lets and temps of the op. */
static void print_definitions(const Printer *printer, const Spec *spec, Binding binding,
                              Role role) {
    const char *indent = role == TEMP ? "    " : "";
    for (int i = 0; i < spec->variable_count; i++) {
        const Variable *named = spec->variables[i];
        if (!named->used || named->binding != binding) continue;
        put(printer, indent);
        bool is_defined = named == defined_constant(spec);
        print_declaration(printer, named, binding == NAMED && !named->value->looseness,
                          is_defined ? NULL : named->value);
        if (is_defined) put(printer, named->value->looseness == LOOSE_REAL ? " = 11.0" : " = 11");
        put(printer, ";\n");
    }
    for (int i = 0; i < spec->array_count; i++) {
        if (!spec->arrays[i]->used || spec->arrays[i]->role != role) continue;
        put(printer, indent);
        print_array(printer, spec->arrays[i]);
        if (role == CONSTANT) {
            put(printer, " = ");
            const int64_t *next = spec->arrays[i]->contents;
            print_contents(printer, spec->arrays[i]->extents, spec->arrays[i]->rank, &next);
        }
        put(printer, ";\n");
    }
}

/* A list keeps its reducer, which tells a launch to keep the rest of it. */
static Array as_passed(Array array) {
    if (!is_list(&array)) array.reducer = PLAIN;
    array.border = array.rank ? (Border)(array.id % PADDED) : NO_BORDER;
    array.padding = NULL;
    return array;
}

static void print_signature(const Printer *printer, const Spec *spec, bool is_caller) {
    put(printer, spec->is_called && !is_caller ? "op callee" : "op trial");
    for (int i = 0; spec->varying && i < 2; i++) {
        put(printer, i ? ", (" : "<V, T: (");
        print_plain_type(printer, i ? spec->varying->type : spec->other);
        put(printer, ", ");
        print_plain_type(printer, spec->alias);
        put(printer, i ? ")>" : ")");
    }
    put(printer, "(\n");
    for (int i = 0; i < spec->array_count; i++) {
        if (!spec->arrays[i]->used || spec->arrays[i]->role > INOUT) continue;
        Array array = is_caller ? as_passed(*spec->arrays[i]) : *spec->arrays[i];
        put(printer, "    ");
        print_array(printer, &array);
        put(printer, ",\n");
    }
    for (int i = 0; i < spec->variable_count; i++) {
        const Variable *named = spec->variables[i];
        if (named != spec->varying && (!named->used || named->binding != PARAMETER)) continue;
        fprintf(printer->file, "    %s: ", named->name);
        if (named == spec->varying) put(printer, "V");
        else print_type(printer, named->type);
        put(printer, ",\n");
    }
    put(printer, ") {\n");
}

static void print_caller(const Printer *printer, const Spec *spec) {
    print_signature(printer, spec, true);
    put(printer, spec->is_imported ? "    library.callee(" : "    callee(");
    for (int i = 0; i < spec->array_count; i++)
        if (spec->arrays[i]->used && spec->arrays[i]->role <= INOUT)
            fprintf(printer->file, "%s, ", spec->arrays[i]->name);
    for (int i = 0; i < spec->variable_count; i++)
        if (spec->variables[i]->used && spec->variables[i]->binding == PARAMETER)
            fprintf(printer->file, "%s, ", spec->variables[i]->name);
    put(printer, ");\n}\n");
}

static void print_pass(const Printer *printer, const Pass *pass) {
    const Node *row = pass->row;
    int precedence = spelling(SHIFT_LEFT)->precedence;
    put(printer, "    each");
    for (int axis = 0; axis < pass->rank; axis++) {
        fprintf(printer->file, "%s %s", axis ? "," : "", pass->axes[axis]->name);
        print_value(printer, " < ", pass->bounds[axis], precedence);
    }
    if (row) {
        fprintf(printer->file, "%s %s", pass->rank ? "," : "", row->variable->name);
        if (row->parts[0]) print_range(printer, " in ", row->parts, row->closed);
        else print_value(printer, " < ", row->parts[1], precedence);
    }
    if (pass->layout) put(printer, pass->layout);
    print_block(printer, pass->body, 1);
    put(printer, "\n");
}

static void print_turn_end(const Printer *printer, const Repetition *loop) {
    for (int i = 0; i < 2; i++) {
        for (Array *const *swapped = loop->swapped; i == loop->stops_first && swapped[1]; swapped++)
            fprintf(printer->file, "    swap(%s, %s);\n", swapped[0]->name, swapped[1]->name);
        if (i || !loop->stop) continue;
        print_value(printer, "    if ", loop->stop, 0);
        put(printer, " { break; }\n");
    }
    put(printer, "    }\n");
}

char *print_spec(Spec *spec) {
    char *text = NULL;
    size_t length = 0;
    Printer printer = {.file = open_memstream(&text, &length)};
    if (!printer.file) abort();
    mark_used(spec);
    print_definitions(&printer, spec, NAMED, CONSTANT);
    for (int i = 0; i < spec->function_count; i++)
        if (spec->functions[i]->used) print_function(spec, printer.file, i);
    for (int i = 0; spec->has_getters && i < spec->array_count; i++)
        if (spec->arrays[i]->used && has_getter(spec->arrays[i]))
            print_getter(printer.file, spec->arrays[i]);
    printer.alias = spec->alias;
    const Printer heading = {printer.file, spec->alias, .in_signature = true};
    if (spec->is_called && !spec->is_imported) print_caller(&heading, spec);
    print_signature(&heading, spec, false);
    print_definitions(&printer, spec, FORMULA, TEMP);
    if (spec->required) {
        print_value(&printer, "    require ", spec->required, 0);
        put(&printer, ";\n");
    }
    if (spec->repetition.counter) {
        fprintf(printer.file, "    for %s", spec->repetition.counter->name);
        print_value(&printer, " in 0..", spec->repetition.end, 0);
        put(&printer, " {\n");
    }
    printer.has_getters = spec->has_getters;
    for (const Pass *pass = spec->passes; pass < spec->passes + spec->pass_count; pass++)
        if (pass->body) print_pass(&printer, pass);
    if (spec->repetition.counter) print_turn_end(&printer, &spec->repetition);
    put(&printer, "}\n");
    fclose(printer.file);
    return text;
}

char *print_importer(Spec *spec) {
    char *text = NULL;
    size_t length = 0;
    const Printer printer = {open_memstream(&text, &length), .in_signature = true};
    if (!printer.file) abort();
    put(&printer, "import \"library.kspec\";\n");
    print_caller(&printer, spec);
    fclose(printer.file);
    return text;
}
