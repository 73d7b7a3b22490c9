/* Linked into a kspecc whose FAILING_CALLth call for memory or for a file fails. */
#include "interpose.h"

#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static bool fails(int error) {
    static long calls;
    const char *failing = getenv("FAILING_CALL");
    if (!failing || ++calls != strtol(failing, NULL, 10)) return false;
    puts("failed");
    errno = error;
    return true;
}

/* NOLINTBEGIN(bugprone-reserved-identifier) */
INTERPOSE(calloc);
void *__wrap_calloc(size_t count, size_t size) {
    return fails(ENOMEM) ? NULL : __real_calloc(count, size);
}

INTERPOSE(fopen);
FILE *__wrap_fopen(const char *path, const char *mode) {
    return *mode == 'w' && fails(EACCES) ? NULL : __real_fopen(path, mode);
}

INTERPOSE(fputs);
int __wrap_fputs(const char *text, FILE *file) {
    return file != stderr && fails(ENOSPC) ? EOF : __real_fputs(text, file);
}

INTERPOSE(fclose);
int __wrap_fclose(FILE *file) {
    int code = __real_fclose(file);
    return fails(ENOSPC) ? EOF : code;
}

INTERPOSE(rename);
int __wrap_rename(const char *from, const char *to) {
    return fails(EROFS) ? -1 : __real_rename(from, to);
}
/* NOLINTEND(bugprone-reserved-identifier) */
