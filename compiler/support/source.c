#include "support/source.h"

#include "support/capacity.h"
#include "support/text.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#define realpath(path, buffer) _fullpath(buffer, path, 0)
#define HAS_DRIVE(path) ((path)[0] && (path)[1] == ':')
#else
#define HAS_DRIVE(path) false
#endif

const Source *source_from_bytes(Arena *arena, const char *path, const char *bytes, size_t length,
                                const char **problem) {
    if (length > MAX_SOURCE_BYTES) {
        *problem = format(arena, "it is larger than the limit of %d bytes", MAX_SOURCE_BYTES);
        return NULL;
    }
    if (length >= 2 && (!memcmp(bytes, "\xff\xfe", 2) || !memcmp(bytes, "\xfe\xff", 2))) {
        *problem = "it is UTF-16; save it as UTF-8";
        return NULL;
    }
    if (memchr(bytes, 0, length)) {
        *problem = "it holds NUL bytes, as UTF-16 and binary files do; save it as UTF-8 text";
        return NULL;
    }
    char *text = arena_allocate(arena, length + 1);
    int kept = 0;
    for (size_t i = length >= 3 && !memcmp(bytes, "\xef\xbb\xbf", 3) ? 3 : 0; i < length; i++) {
        if (bytes[i] != '\r') text[kept++] = bytes[i];
        else if (i + 1 == length || bytes[i + 1] != '\n') text[kept++] = '\n';
    }
    Source *source = NEW(arena, Source);
    *source = (Source){path, text, kept};
    return source;
}

const Source *source_read(Arena *arena, const char *path, const char **problem, bool *readable) {
    FILE *file = fopen(path, "rb");
    if (!file) {
        *problem = strerror(errno);
        return NULL;
    }
    Text bytes = {.arena = arena};
    char block[4096];
    while (bytes.length <= MAX_SOURCE_BYTES && !feof(file) && !ferror(file))
        append_bytes(&bytes, block, fread(block, 1, sizeof block, file));
    *problem = ferror(file) ? strerror(errno) : NULL;
    fclose(file);
    if (readable) *readable = !*problem;
    return *problem ? NULL
                    : source_from_bytes(arena, path, text_string(&bytes), bytes.length, problem);
}

const Source *source_with_last_newline(Arena *arena, const Source *source) {
    if (source->length && source->text[source->length - 1] == '\n') return source;
    Source *ended = NEW(arena, Source);
    *ended = (Source){source->path, format(arena, "%s\n", source->text), source->length + 1};
    return ended;
}

Span span_between(Span first, Span last) { return (Span){first.source, first.start, last.end}; }

const char *span_text(Arena *arena, Span span) { return span_words(arena, span, 60); }

const char *span_words(Arena *arena, Span span, size_t longest) {
    Text text = {.arena = arena};
    for (int i = span.start; i < span.end; i++) {
        const char *letter = span.source->text + i;
        bool continues_character = (*letter & 0xc0) == 0x80;
        if (text.length >= longest && !continues_character)
            return format(arena, "%s...", text.data);
        if (!strchr(" \t\n", *letter)) append_bytes(&text, letter, 1);
        else if (!strchr(" \t\n", letter[1])) append(&text, " ");
    }
    return text_string(&text);
}

int span_line(Span span) {
    int number = 1;
    for (int i = 0; i < span.start; i++) number += span.source->text[i] == '\n';
    return number;
}

const char *line_text(Arena *arena, Span span, const Source *home) {
    return span.source == home
               ? format(arena, "line %d", span_line(span))
               : format(arena, "line %d of %s", span_line(span), path_file_name(span.source->path));
}

const char *path_file_name(const char *path) {
    for (const char *found = strpbrk(path, SEPARATORS); found; found = strpbrk(path, SEPARATORS))
        path = found + 1;
    return path;
}

const char *path_beside(Arena *arena, const char *neighbour, const char *path) {
    if (strspn(path, SEPARATORS) > 0 || HAS_DRIVE(path)) return path;
    return format(arena, "%.*s%s", (int)(path_file_name(neighbour) - neighbour), neighbour, path);
}

const char *path_canonical(Arena *arena, const char *path) {
    char *resolved = realpath(path, NULL);
    const char *canonical = resolved ? format(arena, "%s", resolved) : path;
    free(resolved);
    return canonical;
}
