#include "workbench/files/drafts.h"

#include "support/source.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

const char *target_of(Arena *arena, const char *path) {
    return path_canonical(arena, format(arena, "%s/%s",
                                        path_canonical(arena, path_beside(arena, path, ".")),
                                        path_file_name(path)));
}

const char *check_writable(Arena *arena, const char *path) {
    const char *target = target_of(arena, path);
    struct stat existing;
    bool exists = stat(target, &existing) == 0;
    if (exists && !S_ISREG(existing.st_mode)) return "it is not a plain file";
    if (exists ? access(target, W_OK) != 0 : errno != ENOENT) return strerror(errno);
    if (access(path_beside(arena, target, "."), W_OK) == 0) return NULL;
    return errno == ENOENT ? "its folder does not exist" : strerror(errno);
}

const char *open_draft(Drafts *drafts, const char *path, FILE **file) {
    Arena *arena = drafts->arena;
    const char *problem = check_writable(arena, path), *target = target_of(arena, path);
    if (problem) return problem;
    Draft draft = {target, path_beside(arena, target,
                                       format(arena, ".kspec.%d.%d.draft", (int)getpid(),
                                              drafts->list.count))};
    *file = fopen(draft.path, "wbx");
    if (!*file) return strerror(errno);
    APPEND(arena, drafts->list, draft);
    struct stat existing;
    if (stat(target, &existing) == 0) fchmod(fileno(*file), existing.st_mode & 0777);
    return NULL;
}

const char *close_draft(FILE *file) {
    const char *problem = fflush(file) != 0 || ferror(file) ? strerror(errno) : NULL;
    return fclose(file) != 0 && !problem ? strerror(errno) : problem;
}

const char *finish_drafts(Drafts *drafts, bool keep) {
    const char *problem = NULL;
    for (int i = 0; i < drafts->list.count; i++) {
        Draft draft = drafts->list.items[i];
        if (keep && !problem && rename(draft.path, draft.target) != 0)
            problem = format(drafts->arena, "cannot write '%s': %s", draft.target, strerror(errno));
        if (!keep || problem) remove(draft.path);
    }
    return problem;
}
