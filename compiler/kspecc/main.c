/* kspecc: turns a spec into a header, a C file and OpenCL C. */
#include "check/check.h"
#include "compile/compile.h"
#include "ir/c_names.h"
#include "kspecc/output.h"

#include <errno.h>
#include <fenv.h>
#include <stdio.h>
#include <string.h>

enum { SUCCESS, FAULTY_SPEC, FAULTY_CALL };

static const char usage[] =
    "usage: kspecc -o DIR [-D NAME=VALUE]... [--module NAME] [--depfile FILE] x.kspec\n"
    "       kspecc --check [-D NAME=VALUE]... x.kspec\n"
    "       kspecc --dump=STAGE [-D NAME=VALUE]... x.kspec\n";

static const char details[] =
    "\n"
    "  -o DIR            write x.h, x.c, x.cl and x.clh there\n"
    "  -D NAME=VALUE     override a scalar constant\n"
    "  --module NAME     name the module and its files NAME\n"
    "  --depfile FILE    list the files that were read, for Make or Ninja\n"
    "  --shared-defines  do not warn of a -D that this spec has no constant for\n"
    "  --check           report errors, and write nothing\n"
    "  --dump=STAGE      print what a stage makes of each op; the stages are\n"
    "                    " DUMP_STAGES "\n"
    "  --verify          check the compiler's own tree after each rewrite\n"
    "  --version, --help\n";

typedef struct Options {
    const char *spec, *directory, *depfile, *module, *dump, *answer;
    Overrides overrides;
    bool check_only, shared_defines, verifies;
} Options;

static const char *add_override(Arena *arena, Options *options, const char *definition) {
    size_t length = strcspn(definition, "=");
    if (!length || !definition[length] || !definition[length + 1])
        return format(arena, "-D needs NAME=VALUE, not '%s'", definition);
    APPEND(arena, options->overrides,
           ((Override){arena_string(arena, definition, length), definition + length + 1, false}));
    return NULL;
}

/* Returns what is wrong, or NULL. `*next` moves past an option's value. */
static const char *read_option(Arena *arena, Options *options, char ***next) {
    const char *word = *(*next)++, *value = NULL;
    if (is_one_of(word, "-o -D --depfile --module")) {
        value = *(*next)++;
        if (!value || !*value) return format(arena, "%s needs a value", word);
    } else if (starts_with(word, "-o") || starts_with(word, "-D")) {
        value = word + 2;
    }
    if (starts_with(word, "-D")) return add_override(arena, options, value);
    if (equal(word, "--module")) options->module = value;
    else if (value) *(word[1] == 'o' ? &options->directory : &options->depfile) = value;
    else if (equal(word, "--check")) options->check_only = true;
    else if (starts_with(word, "--dump=")) options->dump = word + strlen("--dump=");
    else if (equal(word, "--verify")) options->verifies = true;
    else if (equal(word, "--shared-defines")) options->shared_defines = true;
    else if (equal(word, "--version")) options->answer = "kspecc " KSPEC_VERSION "\n";
    else if (is_one_of(word, "--help -h")) options->answer = format(arena, "%s%s", usage, details);
    else if (word[0] == '-') return format(arena, "unknown option '%s'", word);
    else if (options->spec) return "give one spec at a time";
    else options->spec = word;
    return NULL;
}

static const char *read_options(Arena *arena, Options *options, char **next) {
    while (*next) {
        const char *problem = read_option(arena, options, &next);
        if (problem) return problem;
    }
    if (options->answer) return NULL;
    if (!options->spec) return "no spec was given";
    if (options->module && !can_name_module(arena, options->module))
        return format(arena, "'%s' cannot name a module, since it begins the names of C functions",
                      options->module);
    if (options->dump && !is_one_of(options->dump, DUMP_STAGES))
        return format(arena, "there is no stage '%s' to dump; there are: " DUMP_STAGES,
                      options->dump);
    return options->directory || options->check_only || options->dump
               ? NULL
               : "say where to write with -o DIR, or use --check";
}

static int generate(Arena *arena, const Options *options, const Module *module) {
    Inspection inspection = {options->verifies, options->dump, {.arena = arena}};
    Generated generated = compile_module(arena, module, &inspection);
    fputs(text_string(&inspection.dump), stdout);
    if (fflush(stdout) || ferror(stdout)) {
        fprintf(stderr, "kspecc: error: cannot write the dump: %s\n", strerror(errno));
        return FAULTY_CALL;
    }
    if (!options->directory || options->check_only) return SUCCESS;
    const char *stem = format(arena, "%s/%s", options->directory, module->stem);
    Output outputs[5] = {{format(arena, "%s.c", stem), generated.source},
                         {format(arena, "%s.h", stem), generated.header},
                         {format(arena, "%s.cl", stem), generated.kernels},
                         {format(arena, "%s.clh", stem), generated.bindings}};
    outputs[4] =
        (Output){options->depfile, dependency_rule(arena, outputs[0].path, module->dependencies)};
    const char *problem =
        write_outputs(arena, outputs, options->depfile ? 5 : 4, module->dependencies);
    if (problem) fprintf(stderr, "kspecc: error: %s\n", problem);
    return problem ? FAULTY_CALL : SUCCESS;
}

static int compile(Arena *arena, const Options *options) {
    const char *problem = NULL;
    bool opened = false;
    const Source *source = source_read(arena, options->spec, &problem, &opened);
    if (!source) {
        if (opened)
            fprintf(stderr, "%s:1:1: error: cannot use this file: %s\n", options->spec, problem);
        else fprintf(stderr, "kspecc: error: cannot read '%s': %s\n", options->spec, problem);
        return opened ? FAULTY_SPEC : FAULTY_CALL;
    }
    Diagnostics diagnostics = {.text.arena = arena};
    const Module *module =
        check_module_as(options->module, source, options->overrides, &diagnostics);
    fputs(text_string(&diagnostics.text), stderr);
    if (!module) return FAULTY_SPEC;
    for (int i = 0; i < options->overrides.count; i++)
        if (!options->overrides.items[i].used && !options->shared_defines)
            fprintf(stderr, "kspecc: warning: -D %s changes nothing: %s has no such constant\n",
                    options->overrides.items[i].name, options->spec);
    return options->check_only && !options->dump && !options->verifies
               ? SUCCESS
               : generate(arena, options, module);
}

int main(int count, char **words) {
    fesetenv(FE_DFL_ENV); /* linking with -Ofast would flush denormal constants to zero */
    Arena arena = {0};
    Options options = {0};
    const char *problem = read_options(&arena, &options, words + (count > 0));
    int status = problem ? FAULTY_CALL : SUCCESS;
    if (problem) fprintf(stderr, "kspecc: error: %s\n%s", problem, usage);
    else if (options.answer) fputs(options.answer, stdout);
    else status = compile(&arena, &options);
    arena_free(&arena);
    return status;
}
