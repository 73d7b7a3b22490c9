/* kspec: runs, checks, times and tunes a spec, with no C written. */
#include "workbench/commands/commands.h"
#include "workbench/spec.h"

#include <errno.h>
#include <fenv.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool split_setting(Arena *arena, const char *word, Setting *setting) {
    size_t length = strcspn(word, "=");
    if (!length || !word[length] || !word[length + 1]) return false;
    *setting = (Setting){arena_string(arena, word, length), word + length + 1};
    return true;
}

static bool read_extents(const char *text, size_t extents[3]) {
    for (int axis = 0; axis < 3 && *text >= '1' && *text <= '9'; axis++) {
        char *end = NULL;
        extents[axis] = strtoull(text, &end, 10);
        if (*end != ',') return !*end && extents[axis] <= UINT32_MAX;
        text = end + 1;
    }
    return false;
}

/* These return what is wrong, or NULL. */
static const char *take_value(Arena *arena, Options *options, const char *name, const char *value) {
    Setting setting;
    char *end = NULL;
    if (equal(name, "--device")) {
        options->device = value;
    } else if (equal(name, "-D")) {
        if (!split_setting(arena, value, &setting))
            return format(arena, "-D needs NAME=VALUE, not '%s'", value);
        APPEND(arena, options->overrides, ((Override){setting.name, setting.value, false}));
    } else if (equal(name, "--seconds")) {
        options->seconds = strtod(value, &end);
        if (*end || !isfinite(options->seconds) || options->seconds <= 0)
            return format(arena, "--seconds needs a number above 0, not '%s'", value);
    } else if (!read_extents(value, equal(name, "--global") ? options->launch.global
                                                            : options->launch.local)) {
        return format(arena, "%s needs up to three sizes with commas, not '%s'", name, value);
    }
    return NULL;
}

/* `*next` moves past an option's value. */
static const char *read_option(Arena *arena, const Command *command, Options *options,
                               char ***next) {
    const char *word = *(*next)++;
    size_t length = starts_with(word, "-D") ? 2 : strcspn(word, "=");
    const char *name = arena_string(arena, word, length),
               *value = word + length + (word[length] == '=');
    if (!is_one_of(name, "--device -D") && !is_one_of(name, command->options))
        return format(arena, "kspec %s has no option '%s'", command->name, name);
    if (is_one_of(name, "--json --write")) {
        *(equal(name, "--json") ? &options->json : &options->write) = true;
        return word[length] ? format(arena, "%s takes no value", name) : NULL;
    }
    if (!word[length] && **next) value = *(*next)++;
    return *value ? take_value(arena, options, name, value)
                  : format(arena, "%s needs a value", name);
}

static const char *read_operand(Arena *arena, const Command *command, Options *options,
                                const char *word) {
    Setting setting;
    if (!*command->operands)
        return format(arena, "kspec %s has no use for '%s'", command->name, word);
    if (!options->spec) options->spec = word;
    else if (split_setting(arena, word, &setting)) APPEND(arena, options->settings, setting);
    else if (!options->op && !strpbrk(word, "=./")) options->op = word;
    else return format(arena, "expected NAME=VALUE, not '%s'", word);
    return NULL;
}

static const char *read_words(Arena *arena, const Command *command, Options *options, char **next) {
    options->takes_global = is_one_of("--global", command->options);
    while (*next) {
        const char *problem = **next == '-' ? read_option(arena, command, options, &next)
                                            : read_operand(arena, command, options, *next++);
        if (problem) return problem;
    }
    return *command->operands && !options->spec ? "no spec was given" : NULL;
}

static bool perform(Workbench *workbench, char **words) {
    Arena *arena = workbench->arena;
    if (!*words)
        return complain(workbench, RESULT_MISUSE, "no command was given\n%s",
                        help_text(arena, NULL));
    bool wants_help = equal(*words, "help");
    const Command *command = find_command(wants_help && words[1] ? words[1] : *words);
    for (char **word = words; *word; word++) wants_help |= is_one_of(*word, "--help -h");
    if (wants_help || equal(*words, "--version"))
        return fputs(wants_help ? help_text(arena, command) : "kspec " KSPEC_VERSION "\n",
                     stdout) >= 0;
    if (!command)
        return complain(workbench, RESULT_MISUSE, "there is no command '%s'\n%s", *words,
                        help_text(arena, NULL));
    const char *problem = read_words(arena, command, &workbench->options, words + 1);
    if (problem)
        return complain(workbench, RESULT_MISUSE, "%s; see kspec %s --help", problem,
                        command->name);
    return (!workbench->options.spec ||
            (load_spec(workbench) && open_device(workbench, &workbench->context))) &&
           command->perform(workbench);
}

int main(int count, char **words) {
    fesetenv(FE_DFL_ENV); /* linking with -Ofast would flush denormal numbers to zero */
    Arena arena = {0};
    Workbench workbench = {.arena = &arena};
    signal(SIGXFSZ, SIG_IGN); /* so that the write fails, and its draft is removed */
    perform(&workbench, words + (count > 0));
    if (fflush(stdout) != 0)
        complain(&workbench, RESULT_MISUSE, "cannot write the output: %s", strerror(errno));
    kspec_close(workbench.context);
    arena_free(&arena);
    return (int)workbench.result;
}
