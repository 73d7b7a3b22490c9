/* Tables of numbers as text, read through libcsv. Where a table could mean two things, it is
 * refused. */
#include "workbench/files/formats.h"

#include <csv.h>
#include <ctype.h>
#include <errno.h>
#include <iconv.h>
#include <string.h>

enum { LONGEST_CELL = 400 }; /* an f64 with all its digits before the point */

/* What the cells say of a point or a comma as the decimal mark. */
typedef struct Mark {
    bool is_decimal;
    const char *doubt; /* the first cell where it might separate thousands */
} Mark;

typedef struct Table {
    Arena *arena;
    kspec_type type;
    Text values;
    size_t rows, columns; /* of numbers */
    size_t row, gap; /* in the file, from 1: the current one, and an empty one among the numbers */
    Mark point, comma;
    size_t skipped; /* rows above the numbers */
    const char *problem;
    struct Row {
        size_t cells, filled; /* so far, and up to the last that is not empty */
        bool has_values, starts_empty;
        const char *flaw; /* the first reason why it is no row of numbers */
    } current, headings;
} Table;

static const char *place(const Table *table) {
    return format(table->arena, "row %zu, column %zu", table->row, table->current.cells);
}

static void note_mark(Table *table, const char *cell) {
    const char *digits = cell + (*cell == '-' || *cell == '+'), *at = strpbrk(digits, ".,");
    if (!at) return;
    Mark *mark = *at == '.' ? &table->point : &table->comma;
    bool like_thousands = *digits != '0' && at > digits && at - digits <= 3 &&
                          strspn(at + 1, "0123456789") == 3 && !at[4];
    mark->is_decimal |= !like_thousands;
    if (!mark->is_decimal && !mark->doubt)
        mark->doubt = format(table->arena, "'%s' in %s", cell, place(table));
}

/* A spreadsheet's way to show an amount, a truth or a missing value is no heading. */
static bool is_like_value(Arena *arena, const char *cell) {
    bool has_letters = false;
    for (const char *letter = cell; *letter; letter++)
        has_letters |= isalpha((unsigned char)*letter) != 0;
    return isdigit((unsigned char)*cell) || (!has_letters && strpbrk(cell, "0123456789")) ||
           (*cell == '#' && strpbrk(cell, "!?")) ||
           is_one_of(upper_case(arena, cell), "- ? NA N/A #N/A NULL NONE TRUE FALSE");
}

static void on_cell(void *bytes, size_t length, void *context) {
    Table *table = context;
    struct Row *row = &table->current;
    row->starts_empty |= !row->cells++ && !length;
    if (!length || table->problem) return;
    if (++row->filled < row->cells && !row->flaw)
        row->flaw = format(table->arena, "row %zu, column %zu is empty", table->row, row->filled);
    row->filled = row->cells;

    const char *cell = bytes;
    char digits[LONGEST_CELL + 1], *end = NULL;
    snprintf(digits, sizeof digits, "%s", cell);
    char *comma = strchr(digits, ',');
    if (comma) *comma = '.';
    uint64_t lane = 0;
    bool fits = put_digits(&(HostArray){.type = table->type, .data = (unsigned char *)&lane}, 0,
                           digits, &end);
    bool is_number = end == digits + length;
    if (is_number) note_mark(table, cell);
    append_bytes(&table->values, (const char *)&lane, lane_size(table->type));
    row->has_values |= is_number || (!row->has_values && is_like_value(table->arena, cell));
    if (row->flaw || (is_number && fits)) return;
    row->flaw =
        is_number ? format(table->arena, "%s cannot hold the '%s' in %s",
                           element_text(table->arena, table->type), cell, place(table))
                  : format(table->arena, "'%.40s' in %s is not a plain number", cell, place(table));
}

static const char *take_row(Table *table, struct Row row) {
    if (row.flaw) return row.flaw;
    if (table->gap)
        return format(table->arena, "row %zu is empty, but numbers follow it", table->gap);
    if (table->headings.starts_empty)
        return "its first column has no heading, so it may only number the rows; remove it, or "
               "give it one";
    if (row.filled < row.cells && row.filled < table->headings.filled)
        return format(table->arena, "row %zu, column %zu is empty", table->row, row.filled + 1);
    if (!table->rows) table->skipped = table->row - 1;
    if (table->rows++ && row.filled != table->columns)
        return format(table->arena, "row %zu has %zu number%s, but the rows above it have %zu",
                      table->row, row.filled, plural((long long)row.filled), table->columns);
    table->columns = row.filled;
    return NULL;
}

static void on_row(int terminator, void *context) {
    (void)terminator;
    Table *table = context;
    struct Row row = table->current;
    if (table->problem) return;
    if (!row.filled) {
        /* In a single column, an empty line is a missing value. */
        if (table->rows && !table->gap && (row.cells || table->columns == 1))
            table->gap = table->row;
    } else if (!table->rows && !row.has_values) { /* a title, or headings */
        table->values.length = 0;
        table->headings = row;
    } else {
        table->problem = take_row(table, row);
    }
    table->current = (struct Row){0};
    table->row++;
}

static const char *check_marks(const Table *table, char separator) {
    if (table->point.is_decimal && table->comma.is_decimal)
        return "it has both decimal points and decimal commas";
    /* Semicolons are what spreadsheets write where the comma is the decimal mark. */
    bool point_is_usual = separator != ';' && !table->comma.is_decimal;
    const char *doubt = table->comma.is_decimal ? NULL : table->comma.doubt;
    if (!doubt && !table->point.is_decimal && !point_is_usual) doubt = table->point.doubt;
    return doubt ? format(table->arena,
                          "%s may have a decimal mark or a separator of thousands; save it with "
                          "commas between the columns, and numbers such as 1234.5",
                          doubt)
                 : NULL;
}

/* Without a byte order mark, and with line feeds alone. Numbers are ASCII in every other encoding.
 */
static char *plain_text(Arena *arena, char *bytes, size_t length) {
    if (is_utf16(bytes)) {
        size_t room = 2 * length;
        char *text = arena_allocate(arena, room + 1), *end = text;
        iconv_t converter = iconv_open("UTF-8", "UTF-16");
        if ((intptr_t)converter == -1) return NULL;
        iconv(converter, &bytes, &length, &end, &room);
        iconv_close(converter);
        if (length) return NULL;
        bytes = text;
        length = (size_t)(end - text);
    }
    if (strlen(bytes) != length) return NULL;
    char *kept = bytes;
    for (const char *next = bytes + (starts_with(bytes, "\xef\xbb\xbf") ? 3 : 0); *next; next++) {
        if (*next != '\r') *kept++ = *next;
        else if (next[1] != '\n' && !starts_with(next + 1, "\r\n")) *kept++ = '\n';
    }
    *kept = 0;
    return bytes;
}

/* The last row is of numbers, which have no tab or semicolon of their own. */
static char find_separator(const char *text) {
    size_t end = strlen(text);
    while (end && isspace((unsigned char)text[end - 1])) end--;
    for (; end && text[end - 1] != '\n'; end--)
        if (text[end - 1] == ';' || text[end - 1] == '\t') return text[end - 1];
    return ',';
}

static int is_padding(unsigned char letter) { return letter == ' '; }

const char *read_csv(Reading *reading) {
    Arena *arena = reading->arena;
    fseeko(reading->file, 0, SEEK_END);
    size_t length = (size_t)ftello(reading->file);
    rewind(reading->file);
    if (length > reading->most_bytes)
        return format(arena, "it is too large: past the limit of %zu bytes", reading->most_bytes);
    char *bytes = arena_allocate(arena, length + 2);
    if (fread(bytes, 1, length, reading->file) != length) return strerror(errno);
    const char *text = plain_text(arena, bytes, length);
    if (!text) return "it is neither UTF-8 nor UTF-16 text";

    Table table = {
        .arena = arena,
        .type = {(unsigned char)(reading->scalar ? reading->scalar : KSPEC_F64), 1, 2, 0},
        .values.arena = arena,
        .row = 1};
    char separator = find_separator(text);
    struct csv_parser parser;
    csv_init(&parser, CSV_APPEND_NULL | CSV_REPALL_NL);
    csv_set_delim(&parser, (unsigned char)separator);
    csv_set_space_func(&parser, is_padding);
    csv_parse(&parser, text, strlen(text), on_cell, on_row, &table);
    if (csv_error(&parser)) table.problem = csv_strerror(csv_error(&parser));
    csv_fini(&parser, on_cell, on_row, &table);
    csv_free(&parser);
    if (table.problem) return table.problem;
    if (!table.rows) return "it is text with no row of numbers";
    reading->is_table = true;
    reading->skipped_rows = table.skipped;
    reading->array =
        (HostArray){table.type, {table.rows, table.columns}, (unsigned char *)table.values.data};
    return check_marks(&table, separator);
}

/* A line for each element of a 1-D array, and otherwise for each row of the last axis. */
void write_csv(FILE *file, const HostArray *array) {
    size_t count = lane_count(array),
           width =
               array->type.lanes * (array->type.rank > 1 ? array->shape[array->type.rank - 1] : 1);
    for (size_t i = 0; i < count; i++) {
        fputs(lane_text(array->type, get_lane(array, i)).text, file);
        putc((i + 1) % width ? ',' : '\n', file);
    }
}
