/* Source files, cleaned of byte order marks and carriage returns, and places in them. */
#ifndef KSPEC_SUPPORT_SOURCE_H
#define KSPEC_SUPPORT_SOURCE_H

#include "support/arena.h"

typedef struct Source {
    const char *path;
    const char *text; /* ends in a NUL, and holds no other */
    int length;
} Source;

typedef struct Span {
    const Source *source;
    int start, end;
} Span;

/* Both return NULL and set `*problem` when the bytes cannot be a source. */
const Source *source_from_bytes(Arena *arena, const char *path, const char *bytes, size_t length,
                                const char **problem);
/* `readable`, unless NULL, is set if the fault lies in the bytes rather than in getting them. */
const Source *source_read(Arena *arena, const char *path, const char **problem, bool *readable);
const Source *source_with_last_newline(Arena *arena, const Source *source);

Span span_between(Span first, Span last);
/* The span's text on one line, shortened if it is long. */
const char *span_text(Arena *arena, Span span);
const char *span_words(Arena *arena, Span span, size_t longest);
int span_line(Span span);
/* "line 7", or "line 7 of filter.kspec" if the span is not in `home`. */
const char *line_text(Arena *arena, Span span, const Source *home);

#ifdef _WIN32
#define SEPARATORS "/\\"
#else
#define SEPARATORS "/"
#endif

const char *path_file_name(const char *path);
/* `path` as the file `neighbour` means it. */
const char *path_beside(Arena *arena, const char *neighbour, const char *path);
/* One spelling for each file; `path` itself if there is no such file. */
const char *path_canonical(Arena *arena, const char *path);

#endif
