/* Compiles formulas by precedence climbing. kernspec/format.h describes them. */
#include "script.h"

#include <string.h>

enum { UNARY_LEVEL = 10, NO_SLOT = -1 };

typedef struct Reader {
    Script *script;
    const char *next;
} Reader;

typedef struct Spelling {
    const char *text;
    Operator operation;
    int level;
} Spelling;

/* Longer symbols come before those that begin them. */
static const Spelling operators[] = {
    {"||", DO_OR, 2},          {"&&", DO_AND, 3},     {"&", DO_MASK, 4},
    {"==", DO_EQUAL, 5},       {"!=", DO_UNEQUAL, 5}, {"<<", DO_SHIFT_LEFT, 7},
    {">>", DO_SHIFT_RIGHT, 7}, {"<=", DO_AT_MOST, 6}, {">=", DO_AT_LEAST, 6},
    {"<", DO_LESS, 6},         {">", DO_GREATER, 6},  {"+", DO_ADD, 8},
    {"-", DO_SUBTRACT, 8},     {"*", DO_MULTIPLY, 9}, {"/", DO_DIVIDE, 9},
    {"%", DO_REMAINDER, 9},    {"?", DO_SELECT, 1},
};

static const Spelling functions[] = {
    {"min(", DO_MIN, 0},
    {"max(", DO_MAX, 0},
    {"abs(", DO_ABS, 0},
    {"sqrt(", DO_SQRT, 0},
    {"floor(", DO_FLOOR, 0},
    {"ceil(", DO_CEIL, 0},
    {"ldexp(", DO_LDEXP, 0},
    {"f32(", DO_F32, 0},
    {"f64(", DO_F64, 0},
    {"int(", DO_INT, 0},
    {"cover(", DO_COVER, 0},
    {"power(", DO_POWER, 0},
    {"lowest(", DO_LOWEST, 0},
    {"before(", DO_BEFORE, 0},
    {"distance(", DO_DISTANCE, 0},
    {"fraction(", DO_FRACTION, 0},
    {"isnan(", DO_IS_NAN, 0},
    {"isinf(", DO_IS_INFINITE, 0},
    {"isfinite(", DO_IS_FINITE, 0},
};

static bool comes_next(Reader *reader, const char *text) {
    reader->next += strspn(reader->next, " ");
    return strncmp(reader->next, text, strlen(text)) == 0;
}

static bool accept(Reader *reader, const char *text) {
    bool found = comes_next(reader, text);
    if (found) reader->next += strlen(text);
    return found;
}

static int emit(Script *script, Operator operation, int first, int second, int third) {
    if (first < 0 || second < 0 || third < 0) return NO_SLOT;
    script->instructions[script->instruction_count++] =
        (Instruction){operation, script->slot_count, {first, second, third}};
    return script->slot_count++;
}

/* A decimal's digits and its power of ten are both exact, so one division rounds it correctly. */
static int read_number(Reader *reader) {
    uint64_t digits = 0;
    double scale = 0;
    for (; *reader->next && strchr("0123456789.", *reader->next); reader->next++) {
        scale = *reader->next == '.' ? 1 : scale * 10;
        if (*reader->next != '.') digits = digits * 10 + (uint64_t)(*reader->next - '0');
    }
    reader->script->slots[reader->script->slot_count] =
        scale > 0 ? kspec_real((double)digits / scale) : kspec_unsigned(digits);
    return reader->script->slot_count++;
}

static bool spells(const char *name, const char *start, size_t length) {
    return strncmp(name, start, length) == 0 && !name[length];
}

int kspec_find_parameter(const kspec_op *op, const char *name, size_t length) {
    for (int i = 0; i < op->parameter_count; i++)
        if (spells(op->parameters[i].name, name, length)) return i;
    return -1;
}

static int find_slot(Script *script, const char *name, size_t length) {
    static const char *const device[DEVICE_SLOTS] = {"$cpu",          "$units",  "$group_limit",
                                                     "$local_memory", "$nvidia", "$specialize"};
    static const char *const fields[PARAMETER_SLOTS] = {
        "",        ".offset", ".address", ".dense",  ".shape0", ".shape1",
        ".shape2", ".shape3", ".pitch0",  ".pitch1", ".pitch2", ".pitch3"};
    for (int i = script->step_count - 1; i >= 0; i--) {
        const kspec_step *source = script->steps[i].source;
        bool names_value = source->action == KSPEC_SIZE || source->action == KSPEC_LET ||
                           source->action == KSPEC_DEFINE || source->action == KSPEC_COUNTER;
        if (names_value && spells(source->name, name, length)) {
            script->steps[i].is_read = true;
            return script->steps[i].slots[0];
        }
        if (source->action == KSPEC_EDGES && spells(source->name, name, length))
            return script->steps[i].result;
    }
    for (int slot = 0; slot < DEVICE_SLOTS; slot++)
        if (spells(device[slot], name, length)) return slot;
    const char *dot = memchr(name, '.', length);
    size_t stem = dot ? (size_t)(dot - name) : length;
    int parameter = kspec_find_parameter(script->op, name, stem);
    for (int field = 0; parameter >= 0 && field < PARAMETER_SLOTS; field++)
        if (spells(fields[field], name + stem, length - stem))
            return DEVICE_SLOTS + parameter * PARAMETER_SLOTS + field;
    return NO_SLOT;
}

static int read_formula(Reader *reader, int level);

static int read_operand(Reader *reader) {
    bool negates = accept(reader, "-");
    if (negates || accept(reader, "!")) {
        int slot = read_formula(reader, UNARY_LEVEL);
        return emit(reader->script, negates ? DO_NEGATE : DO_NOT, slot, slot, slot);
    }
    if (accept(reader, "(")) {
        int slot = read_formula(reader, 0);
        return accept(reader, ")") ? slot : NO_SLOT;
    }
    if (*reader->next >= '0' && *reader->next <= '9') return read_number(reader);
    for (size_t i = 0; i < sizeof functions / sizeof *functions; i++) {
        if (!accept(reader, functions[i].text)) continue;
        int first = read_formula(reader, 0),
            second = accept(reader, ",") ? read_formula(reader, 0) : first;
        return accept(reader, ")")
                   ? emit(reader->script, functions[i].operation, first, second, first)
                   : NO_SLOT;
    }
    const char *name = reader->next;
    reader->next += strcspn(name, " ,()");
    return find_slot(reader->script, name, (size_t)(reader->next - name));
}

static int read_formula(Reader *reader, int level) {
    int slot = read_operand(reader);
    while (slot >= 0) {
        const Spelling *found = operators, *end = operators + sizeof operators / sizeof *operators;
        while (found < end && !comes_next(reader, found->text)) found++;
        if (found == end || found->level < level) break;
        accept(reader, found->text);
        bool selects = found->operation == DO_SELECT;
        int second = read_formula(reader, selects ? 0 : found->level + 1);
        int third = !selects ? slot : accept(reader, ":") ? read_formula(reader, 0) : NO_SLOT;
        slot = emit(reader->script, found->operation, slot, second, third);
    }
    return slot;
}

bool kspec_compile_formulas(Script *script, Step *step) {
    Reader reader = {script, step->source->formulas ? step->source->formulas : ""};
    while (*reader.next) {
        if (step->slot_count == MAX_FORMULAS || (step->slot_count && !accept(&reader, ",")))
            return false;
        int slot = read_formula(&reader, 0);
        if (slot < 0) return false;
        /* The runtime sets a counter, so that needs a slot of its own. */
        if (step->source->action == KSPEC_COUNTER) slot = emit(script, DO_MAX, slot, slot, slot);
        step->slots[step->slot_count++] = slot;
    }
    return true;
}
