/* A driver would look for included files where the program runs, so they are embedded instead.
 * Conditions are left to the driver: every branch's files are embedded, and #line keeps its log
 * true to the user's files. */
#include "check/include.h"

#include <string.h>

typedef struct File {
    const Source *source;
    const char *shown; /* relative to the spec, so that the output is the same in any folder */
    const char *identity;
    const struct File *includer;
} File;

typedef struct Embedder {
    Checker *checker;
    const File *kernel, *spec;
    Text text;
    Map numbers; /* of the files so far, from 1 */
    int conditions; /* that are open */
    bool failed;
} Embedder;

static void embed(Embedder *embedder, File *file);

/* Past one comment, literal or character. */
static const char *skip_token(const char *at) {
    if (starts_with(at, "/*")) {
        const char *end = strstr(at + 2, "*/");
        return end ? end + 2 : at + strlen(at);
    }
    bool is_comment = starts_with(at, "//");
    if (!is_comment && *at != '"' && *at != '\'') return at + (starts_with(at, "\\\n") ? 2 : 1);
    const char *end = at + 1;
    while (*end && *end != '\n' && (is_comment || *end != *at))
        end += *end == '\\' && end[1] ? 2 : 1;
    return end + (*end == *at);
}

static const char *skip_blanks(const char *at) {
    while (*at == ' ' || *at == '\t' || starts_with(at, "/*") || starts_with(at, "\\\n"))
        at = skip_token(at);
    return at;
}

/* Past the line break, which no comment or backslash hides. */
static const char *skip_line(const char *at) {
    while (*at && *at != '\n') at = skip_token(at);
    return at + (*at == '\n');
}

/* Moves `*at` to what follows the word. */
static const char *take_word(Arena *arena, const char **at) {
    const char *start = skip_blanks(*at);
    size_t length = strspn(start, "abcdefghijklmnopqrstuvwxyz_");
    *at = skip_blanks(start + length);
    return arena_string(arena, start, length);
}

static void mark_line(Embedder *embedder, const File *file, int number) {
    Arena *arena = embedder->text.arena;
    append(&embedder->text,
           format(arena, "#line %d %s\n", number, quote(arena, file->shown, strlen(file->shown))));
}

/* Looks beside the includer, the op's file and the spec. Returns the reason if it is in none. */
static const char *find_file(Embedder *embedder, const char *name, File *file) {
    Arena *arena = embedder->text.arena;
    const File *neighbours[] = {file->includer, embedder->kernel, embedder->spec};
    const char *problem = NULL;
    bool readable = false;
    for (int i = 0; i < COUNT_OF(neighbours) && !readable; i++) {
        const char *path = path_beside(arena, neighbours[i]->source->path, name);
        file->source = source_read(arena, path, &problem, &readable);
        file->shown = path_beside(arena, neighbours[i]->shown, name);
        file->identity = path_canonical(arena, path);
    }
    return problem;
}

/* A guard empties a file's second copy within itself, so only a circle reaches a third. */
static const char *nesting_problem(const File *file) {
    int depth = 0, copies = 0;
    for (const File *outer = file->includer; outer; outer = outer->includer, depth++)
        copies += equal(outer->identity, file->identity);
    if (copies > 1) return "it includes itself";
    _Static_assert(MAX_INCLUDE_DEPTH == 64, "the message says so");
    return depth > MAX_INCLUDE_DEPTH ? "includes are nested more than 64 deep" : NULL;
}

static bool has_pragma_once(Arena *arena, const char *at) {
    for (; *at; at = skip_line(at)) {
        const char *next = skip_blanks(at);
        if (*next++ == '#' && equal(take_word(arena, &next), "pragma") &&
            equal(take_word(arena, &next), "once"))
            return true;
    }
    return false;
}

/* Returns false to leave the directive to the driver, which may have a <header> of its own. */
static bool include(Embedder *embedder, const File *includer, const char *at) {
    Checker *checker = embedder->checker;
    Arena *arena = checker->arena;
    size_t length = strcspn(at + 1, *at == '<' ? ">\n" : "\"\n");
    bool is_named = (*at == '"' || *at == '<') && at[1 + length] && at[1 + length] != '\n';
    if (!is_named) length = strcspn(at, "\n");
    const char *name = arena_string(arena, at + is_named, length);
    File file = {.includer = includer};
    const char *problem =
        is_named ? find_file(embedder, name, &file) : "write the file's name in quotation marks";
    if (problem && *at == '<') return false;
    if (!problem) problem = nesting_problem(&file);
    if (problem && embedder->conditions &&
        embedder->text.length <= MAX_SOURCE_BYTES) { /* the driver may never reach it */
        const char *message = format(arena, "cannot include '%s': %s", name, problem);
        append(&embedder->text,
               format(arena, "#error %s\n", quote(arena, message, strlen(message))));
        return true;
    }
    if (!problem && embedder->text.length + (size_t)file.source->length > MAX_SOURCE_BYTES)
        problem =
            format(arena, "together the files are past the limit of %d bytes", MAX_SOURCE_BYTES);
    if (problem) {
        int start = (int)(at - includer->source->text);
        report(checker->diagnostics,
               (Span){includer->source, start, start + (int)length + 2 * is_named},
               "cannot include '%s': %s", name, problem);
        embedder->failed = true;
        return true;
    }
    if (!map_get(&embedder->numbers, file.identity))
        APPEND(arena, checker->module->dependencies, file.source->path);
    embed(embedder, &file);
    return true;
}

static void copy_lines(Embedder *embedder, const File *file) {
    Arena *arena = embedder->text.arena;
    bool has_included = false;
    int number = 1;
    for (const char *at = file->source->text, *end; *at && !embedder->failed; at = end) {
        end = skip_line(at);
        for (const char *letter = at; letter < end; letter++) number += *letter == '\n';
        const char *next = skip_blanks(at), *word = *next++ == '#' ? take_word(arena, &next) : "";
        embedder->conditions += is_one_of(word, "if ifdef ifndef") - equal(word, "endif");
        bool included = equal(word, "include") && include(embedder, file, next);
        if (equal(word, "pragma") && equal(take_word(arena, &next), "once"))
            append(&embedder->text, "\n");
        else if (!included) append_bytes(&embedder->text, at, (size_t)(end - at));
        /* A branch that is not taken hides its #line. */
        if (included || (has_included && is_one_of(word, "else elif endif")))
            mark_line(embedder, file, number);
        has_included |= included;
    }
}

/* Once the files are one, `#pragma once` has to be a guard. */
static void embed(Embedder *embedder, File *file) {
    Arena *arena = embedder->text.arena;
    file->source = source_with_last_newline(arena, file->source);
    int *number = map_counter(arena, &embedder->numbers, file->identity);
    if (!*number) *number = (int)embedder->numbers.count;
    bool once = has_pragma_once(arena, file->source->text);
    if (once)
        append(&embedder->text,
               format(arena, "#ifndef KSPEC_ONCE_%d\n#define KSPEC_ONCE_%d\n", *number, *number));
    if (once || file->includer) mark_line(embedder, file, 1);
    embedder->conditions += once;
    copy_lines(embedder, file);
    embedder->conditions -= once;
    if (once) append(&embedder->text, "#endif\n");
}

const Source *embed_includes(Checker *checker, const Source *kernel, Word path) {
    File spec = {.source = path.span.source, .shown = ""},
         file = {kernel, path.text, path_canonical(checker->arena, kernel->path), NULL};
    Embedder embedder = {
        .checker = checker, .kernel = &file, .spec = &spec, .text.arena = checker->arena};
    embed(&embedder, &file);
    Source *whole = NEW(checker->arena, Source);
    *whole = (Source){kernel->path, text_string(&embedder.text), (int)embedder.text.length};
    return whole;
}
