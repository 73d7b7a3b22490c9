#include "kspecc/output.h"

#include "support/source.h"
#include "support/text.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#ifdef _WIN32
#include <direct.h>
#include <process.h>
#include <windows.h>
#define mkdir(path, mode) _mkdir(path)
#define rename replace_file

/* Windows' own rename replaces nothing. This one fails mostly on a file that a program has open. */
static int replace_file(const char *from, const char *to) {
    if (MoveFileExA(from, to, MOVEFILE_REPLACE_EXISTING)) return 0;
    errno = GetLastError() == ERROR_DISK_FULL ? ENOSPC : EACCES;
    return -1;
}
#else
#include <sys/stat.h>
#include <unistd.h>
#endif

/* A folder that cannot be made shows when the file is opened. */
static void make_folders(Arena *arena, const char *path) {
    for (const char *slash = strpbrk(path + 1, SEPARATORS); slash;
         slash = strpbrk(slash + 1, SEPARATORS))
        mkdir(arena_string(arena, path, (size_t)(slash - path)), 0777);
}

static bool write_file(const char *path, const char *text) {
    FILE *file = fopen(path, "wb");
    if (!file) return false;
    bool written = fputs(text, file) >= 0;
    return fclose(file) == 0 && written;
}

static bool write_draft(Output output, const char *draft) {
    FILE *existing = fopen(output.path, "r+b");
    if (existing) fclose(existing);
    return (existing || errno != EISDIR) && write_file(draft, output.text);
}

/* Returns the output that failed, with the reason in errno, or NULL. This allocates nothing, since
 * running out of memory would end the program and leave drafts behind. */
static const Output *replace_files(const Output *outputs, Strings drafts) {
    const Output *failed = NULL;
    for (int i = 0; i < drafts.count && !failed; i++)
        if (!write_draft(outputs[i], drafts.items[i])) failed = &outputs[i];
    for (int i = 0; i < drafts.count && !failed; i++)
        if (rename(drafts.items[i], outputs[i].path) != 0) failed = &outputs[i];
    int reason = errno;
    for (int i = 0; i < drafts.count && failed; i++) remove(drafts.items[i]);
    errno = reason;
    return failed;
}

const char *write_outputs(Arena *arena, const Output *outputs, int count, Strings inputs) {
    Strings drafts = {0};
    for (const Output *output = outputs; output < outputs + count; output++) {
        for (int i = 0; i < inputs.count; i++)
            if (equal(path_canonical(arena, output->path), path_canonical(arena, inputs.items[i])))
                return format(arena, "'%s' is one of the spec's own files; write to another folder",
                              output->path);
        make_folders(arena, output->path);
        APPEND(arena, drafts, format(arena, "%s.%d.draft", output->path, (int)getpid()));
    }
    const Output *failed = replace_files(outputs, drafts);
    return failed ? format(arena, "cannot write '%s': %s", failed->path, strerror(errno)) : NULL;
}

static const char *escaped(Arena *arena, const char *path) {
    return replace(arena, replace(arena, replace(arena, path, " ", "\\ "), "#", "\\#"), "$", "$$");
}

const char *dependency_rule(Arena *arena, const char *target, Strings inputs) {
    Text rule = {.arena = arena};
    append(&rule, format(arena, "%s:", escaped(arena, target)));
    for (int i = 0; i < inputs.count; i++)
        append(&rule, format(arena, " \\\n  %s", escaped(arena, inputs.items[i])));
    append(&rule, "\n");
    return rule.data;
}
