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
#define rename(from, to) (!MoveFileExA(from, to, MOVEFILE_REPLACE_EXISTING))
#else
#include <sys/stat.h>
#include <unistd.h>
#endif

/* A folder that cannot be made shows when the file is opened. */
static void make_folders(Arena *arena, const char *path) {
    for (const char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/'))
        mkdir(arena_string(arena, path, (size_t)(slash - path)), 0777);
}

static bool write_file(const char *path, const char *text) {
    FILE *file = fopen(path, "wb");
    if (!file) return false;
    bool written = fputs(text, file) >= 0;
    return fclose(file) == 0 && written;
}

static const char *draft_of(Arena *arena, const char *path) {
    return format(arena, "%s.%d.draft", path, (int)getpid());
}

static const char *cannot_write(Arena *arena, const char *path) {
    return format(arena, "cannot write '%s': %s", path, strerror(errno));
}

static const char *write_draft(Arena *arena, Output output, Strings inputs) {
    for (int i = 0; i < inputs.count; i++)
        if (equal(path_canonical(arena, output.path), path_canonical(arena, inputs.items[i])))
            return format(arena, "'%s' is one of the spec's own files; write to another folder",
                          output.path);
    make_folders(arena, output.path);
    FILE *existing = fopen(output.path, "r+b");
    if (existing) fclose(existing);
    return (existing || errno != EISDIR) && write_file(draft_of(arena, output.path), output.text)
               ? NULL
               : cannot_write(arena, output.path);
}

const char *write_outputs(Arena *arena, const Output *outputs, int count, Strings inputs) {
    const char *problem = NULL;
    for (int i = 0; i < count && !problem; i++) problem = write_draft(arena, outputs[i], inputs);
    for (int i = 0; i < count; i++) {
        const char *draft = draft_of(arena, outputs[i].path);
        if (!problem && rename(draft, outputs[i].path) != 0)
            problem = cannot_write(arena, outputs[i].path);
        if (problem) remove(draft);
    }
    return problem;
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
