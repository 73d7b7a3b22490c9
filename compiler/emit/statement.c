/* Prints statements, and the spec's functions. */
#include "emit/printer.h"

const char *value_type(Printer *printer, Type type, const Range *range) {
    return is_narrow(printer, type, range) ? "index_t" : print_type(printer, type);
}

/* C promotes the short types to i32 wherever they are used. */
static const char *variable_type(Printer *printer, const Variable *variable) {
    static const Scalar shorter[] = {SCALAR_U8, SCALAR_U16, SCALAR_I16};
    bool shortens = printer->opencl && variable->kind == VARIABLE_VAR &&
                    same_type(variable->type, scalar_type(SCALAR_I32));
    for (int i = 0; shortens && i < COUNT_OF(shorter); i++)
        if (range_fits(variable->range[ANY_SIZES], shorter[i]))
            return format(printer->arena, "SMALL(%s)", scalar_name(shorter[i]));
    return value_type(printer, variable->type, variable->range);
}

static void print_array(Printer *printer, Text *text, const Array *array) {
    Strings values = {0};
    for (int i = 0; i < array->values.count; i++)
        APPEND(printer->arena, values, print_initializer(printer, array->values.items[i]));
    const char *zeros = zero_initializer(array->element);
    line(text, "%s %s[%lld] = {%s};", print_type(printer, array->element), array->label,
         (long long)element_count(array),
         values.count ? join(printer->arena, values, ", ") : zeros);
}

/* A target is never narrowed, as its value would be. */
static const char *print_target(Printer *printer, const Expression *target) {
    Expression place = *target;
    place.range[SMALL_SIZES] = scalar_range(SCALAR_I64);
    return print_text(printer, &place);
}

/* It replaces the whole vector: Mesa's compiler loses a store to a lane that only a copy has read.
 * It reads every lane first, or Clang would make a switch on two bits, which Oclgrind gets wrong.
 */
static const char *lane_setter(Printer *printer, Type type) {
    Arena *arena = printer->arena;
    bool is_new = false;
    const char *vector = print_type(printer, type),
               *name = helper_name(printer, &is_new, "set_lane_%s", vector);
    if (is_new)
        define_helper(printer, type.scalar == SCALAR_F64, "void", name,
                      format(arena, "%s *a, int k, %s b", vector, scalar_name(type.scalar)),
                      format(arena, "const %s old = %s;\n*a = %s;", vector,
                             lanes_literal(printer, type, "a->lane[#]"),
                             lanes_literal(printer, type, "k == # ? b : old.lane[#]")));
    return name;
}

/* Lanes are stored alone, since the others may not be set yet. */
static void print_owned_store(Printer *printer, Text *text, const Expression *target,
                              const Expression *place, const char *value) {
    Strings indices = {0};
    for (int axis = 0; axis < place->operands.count; axis++)
        APPEND(printer->arena, indices, print_text(printer, operand(place, axis)));
    if (target == place) {
        line(text, "%s;", put_code(printer, place->array, indices, value));
        return;
    }
    const char *lanes = format(printer->arena, "((%s%s *)%s)", printer->opencl ? "global " : "",
                               scalar_name(place->type.scalar),
                               address_code(printer, place->array, indices, false));
    if (target->kind == EXPRESSION_LANE) {
        line(text, "%s[%s] = %s;", lanes, print_text(printer, operand(target, 1)), value);
    } else if (target->type.lanes == 1) {
        line(text, "%s[%d] = %s;", lanes, target->lanes[0], value);
    } else {
        line(text, "{\nconst %s lanes = %s;", print_type(printer, target->type), value);
        line(text, "%s%s *element = %s;", printer->opencl ? "global " : "",
             scalar_name(place->type.scalar), lanes);
        for (int lane = 0; lane < target->type.lanes; lane++)
            line(text, "element[%d] = lanes.lane[%d];", target->lanes[lane], lane);
        line(text, "}");
    }
}

static void print_assignment(Printer *printer, Text *text, const Statement *statement) {
    const Expression *target = statement->target;
    const char *value = print_text(printer, statement->value);
    if (assigned_place(statement)->kind == EXPRESSION_OWNED) {
        print_owned_store(printer, text, target, assigned_place(statement), value);
        return;
    }
    if (target->kind == EXPRESSION_BUFFER) {
        line(text, "%s;", printer->print_buffer(printer, target, NULL, value).text);
        return;
    }
    if (target->kind != EXPRESSION_SWIZZLE && target->kind != EXPRESSION_LANE) {
        line(text, "%s = %s;", print_target(printer, target), value);
        return;
    }
    Type type = operand(target, 0)->type;
    const char *set = lane_setter(printer, type), *vector = print_text(printer, operand(target, 0));
    if (target->kind == EXPRESSION_LANE) {
        line(text, "%s(&%s, %s, %s);", set, vector, print_text(printer, operand(target, 1)), value);
    } else if (target->type.lanes == 1) {
        line(text, "%s(&%s, %d, %s);", set, vector, target->lanes[0], value);
    } else {
        line(text, "{\nconst %s lanes = %s;", print_type(printer, target->type), value);
        line(text, "%s *vector = &%s;", print_type(printer, type), vector);
        for (int lane = 0; lane < target->type.lanes; lane++)
            line(text, "%s(vector, %d, lanes.lane[%d]);", set, target->lanes[lane], lane);
        line(text, "}");
    }
}

static void print_if(Printer *printer, Text *text, const Statement *statement) {
    line(text, "if (%s) {", print_text(printer, statement->value));
    print_block(printer, text, statement->body);
    while (statement->otherwise.count == 1 && statement->otherwise.items[0]->kind == STATEMENT_IF) {
        statement = statement->otherwise.items[0];
        line(text, "} else if (%s) {", print_text(printer, statement->value));
        print_block(printer, text, statement->body);
    }
    if (statement->otherwise.count) line(text, "} else {");
    print_block(printer, text, statement->otherwise);
    line(text, "}");
}

/* The range is fixed on entry, and the counter never steps past the end of its type. */
static void print_for(Printer *printer, Text *text, const Statement *loop) {
    static const char *const unrollings[] = {"", "UNROLL ", "UNROLL_IF_SPECIALIZED "};
    const char *name = loop->variable->label, *first = print_text(printer, loop->value),
               *limit = print_text(printer, loop->limit);
    bool narrow = is_narrow(printer, loop->value->type, loop->value->range) &&
                  is_narrow(printer, loop->limit->type, loop->limit->range);
    const char *type = narrow ? "index_t" : "i64", *unroll = unrollings[loop->unrolling];
    Wide largest = loop->limit->range[narrow ? SMALL_SIZES : ANY_SIZES].high;
    bool reaches_top =
        loop->inclusive &&
        wide_compare(largest, scalar_range(narrow ? SCALAR_I32 : SCALAR_I64).high) >= 0;
    const char *test = loop->inclusive ? "<=" : "<";
    if (reaches_top)
        line(text,
             "%sfor (%s %s = %s, %slast = %s, %sdue = %s <= %slast; %sdue; %sdue = %s < %slast, %s "
             "+= %sdue) {",
             unroll, type, name, first, name, limit, name, name, name, name, name, name, name, name,
             name);
    else if (is_constant(loop->limit))
        line(text, "%sfor (%s %s = %s; %s %s %s; %s++) {", unroll, type, name, first, name, test,
             limit, name);
    else
        line(text, "%sfor (%s %s = %s, %send = %s; %s %s %send; %s++) {", unroll, type, name, first,
             name, limit, name, test, name, name);
    print_block(printer, text, loop->body);
    line(text, "}");
}

static void print_statement(Printer *printer, Text *text, const Statement *statement) {
    const Variable *variable = statement->variable;
    switch (statement->kind) {
    case STATEMENT_DECLARE: {
        const char *type = variable_type(printer, variable);
        line(text, "%s%s %s = %s;", variable->kind == VARIABLE_VAR ? "" : "const ", type,
             variable->label, print_initializer(printer, statement->value));
        break;
    }
    case STATEMENT_ARRAY: print_array(printer, text, statement->array); break;
    case STATEMENT_ASSIGN: print_assignment(printer, text, statement); break;
    case STATEMENT_FEED: printer->print_feed(printer, text, statement); break;
    case STATEMENT_IF: print_if(printer, text, statement); break;
    case STATEMENT_FOR: print_for(printer, text, statement); break;
    case STATEMENT_BREAK: line(text, "break;"); break;
    case STATEMENT_CONTINUE: line(text, "continue;"); break;
    case STATEMENT_RETURN: line(text, "return %s;", print_text(printer, statement->value)); break;
    }
}

void print_block(Printer *printer, Text *text, Block block) {
    for (int i = 0; i < block.count; i++) print_statement(printer, text, block.items[i]);
}

const char *print_function(Printer *printer, const Function *function) {
    Arena *arena = printer->arena;
    if (!map_claim(arena, &printer->printed, function->label)) return function->label;
    Strings parameters = {0};
    for (int i = 0; i < function->parameters.count; i++)
        APPEND(arena, parameters,
               format(arena, "%s %s", print_type(printer, function->parameters.items[i]->type),
                      function->parameters.items[i]->label));
    const char *head = format(arena, "%s %s %s(%s)", printer->opencl ? "INLINE" : "KSPEC_INLINE",
                              print_type(printer, function->result), function->label,
                              parameters.count ? join(arena, parameters, ", ") : "void");
    bool guarded = printer->functions && function->measure.uses_f64;
    Text definition = {.arena = arena};
    line(&definition, "%s%s {", guarded ? "#ifdef cl_khr_fp64\n" : "", head);
    print_block(printer, &definition, function->body);
    line(&definition, "}%s", guarded ? "\n#endif" : "");
    if (printer->functions) add_definition(printer, guarded, format(arena, "%s;", head));
    Text *place = printer->functions ? printer->functions : &printer->helpers;
    blank_line(place);
    append(place, definition.data);
    return function->label;
}
