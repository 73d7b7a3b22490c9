#include "run/program.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ; /* NOLINT(cppcoreguidelines-avoid-non-const-global-variables): POSIX's */

enum { LOG_FLAGS = O_WRONLY | O_CREAT | O_TRUNC | O_APPEND };

static void write_text(const char *name, char *text) {
    FILE *file = fopen(name, "w");
    if (!file || fputs(text, file) < 0 || fclose(file)) abort();
    free(text);
}

void write_spec(Spec *spec) {
    write_text(spec->is_imported ? "library.kspec" : "random.kspec", print_spec(spec));
    if (spec->is_imported) write_text("random.kspec", print_importer(spec));
}

int run_program(const char *const *words) {
    posix_spawn_file_actions_t actions;
    pid_t child = 0;
    int status = 0;
    if (posix_spawn_file_actions_init(&actions) ||
        posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "log", LOG_FLAGS, 0666))
        abort();
    bool ended = !posix_spawnp(&child, words[0], &actions, NULL, (char *const *)words, environ) &&
                 waitpid(child, &status, 0) > 0;
    posix_spawn_file_actions_destroy(&actions);
    return ended && WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

void start_log(void) {
    int file = open("log", LOG_FLAGS, 0666);
    if (file < 0 || dup2(file, STDERR_FILENO) < 0) abort();
    close(file);
}

const char *read_log(char text[MESSAGE_SIZE]) {
    FILE *file = fopen("log", "r");
    size_t used = 0;
    if (!file) abort();
    while (used + 1 < MESSAGE_SIZE && fgets(text + used, (int)(MESSAGE_SIZE - used), file))
        if (!strstr(text + used, " warning generated.") &&
            !strstr(text + used, " warnings generated.") &&
            !strstr(text + used, "Treating load_kernel_arg in control flow as uniform"))
            used += strlen(text + used);
    fclose(file);
    text[used] = 0;
    return strstr(text, "error:") ? strstr(text, "error:") : text;
}
