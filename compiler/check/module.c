/* Checks a file: gathers its imports, names the module, and checks each declaration. */
#include "check/checker.h"

#include <string.h>

typedef struct Loader {
    Checker *checker;
    Map seen;
    int bytes;
} Loader;

static void add_global(Checker *checker, const Syntax *declaration) {
    const Symbol *other = map_get(&checker->globals, declaration->word.text);
    if (other) {
        report(checker->diagnostics, declaration->word.span, "'%s' is already declared",
               declaration->word.text);
        note(checker->diagnostics, other->word.span, "it is declared here");
        return;
    }
    Symbol *symbol = NEW(checker->arena, Symbol);
    *symbol = (Symbol){.word = declaration->word, .declaration = declaration};
    map_put(checker->arena, &checker->globals, declaration->word.text, symbol);
    APPEND(checker->arena, checker->declarations, (Syntax *)declaration);
}

static const Syntax *load(Loader *loader, const Source *source);

/* A file that two others import, or that imports its importer, is read once. */
static bool import(Loader *loader, const Syntax *declaration) {
    Checker *checker = loader->checker;
    const char *problem = NULL, *path = path_beside(checker->arena, declaration->span.source->path,
                                                    declaration->word.text);
    if (map_get(&loader->seen, path_canonical(checker->arena, path))) return true;
    const Source *source = source_read(checker->arena, path, &problem, NULL);
    if (source && loader->seen.count > MAX_IMPORTS)
        problem = format(checker->arena, "it is past the limit of %d imports", MAX_IMPORTS);
    if (source && loader->bytes + source->length > MAX_SOURCE_BYTES)
        problem = format(checker->arena, "together the files are past the limit of %d bytes",
                         MAX_SOURCE_BYTES);
    if (problem)
        report(checker->diagnostics, declaration->word.span, "cannot import '%s': %s", path,
               problem);
    return !problem && source && load(loader, source);
}

static const Syntax *load(Loader *loader, const Source *source) {
    Checker *checker = loader->checker;
    map_claim(checker->arena, &loader->seen, path_canonical(checker->arena, source->path));
    APPEND(checker->arena, checker->module->dependencies, source->path);
    loader->bytes += source->length;
    const Syntax *file = parse_source(source, checker->diagnostics);
    bool whole = file;
    for (int i = 0; file && i < file->parts.count && !too_many_errors(checker->diagnostics); i++) {
        const Syntax *declaration = part(file, i);
        if (declaration->kind == SYNTAX_IMPORT) whole = import(loader, declaration) && whole;
        if (declaration->kind == SYNTAX_CONSTANT || declaration->kind == SYNTAX_FUNCTION)
            add_global(checker, declaration);
        if (declaration->kind == SYNTAX_MODULE && i > 0)
            report(checker->diagnostics, declaration->span,
                   "'module' must be the file's first declaration");
    }
    return whole ? file : NULL;
}

/* Returns where to report a name that C cannot use. */
static Span name_module(Checker *checker, const Source *source, const Syntax *file) {
    Module *module = checker->module;
    const char *name = module->file_name = path_file_name(source->path),
               *extension = strrchr(name, '.');
    module->stem =
        arena_string(checker->arena, name,
                     extension && extension != name ? (size_t)(extension - name) : strlen(name));
    module->name =
        replace(checker->arena, replace(checker->arena, module->stem, "-", "_"), ".", "_");
    if (!file->parts.count || part(file, 0)->kind != SYNTAX_MODULE) return (Span){source, 0, 0};
    module->name = part(file, 0)->word.text;
    return part(file, 0)->word.span;
}

static void check_globals(Checker *checker) {
    for (int i = 0; i < checker->declarations.count && !too_many_errors(checker->diagnostics);
         i++) {
        const Syntax *declaration = checker->declarations.items[i];
        Symbol *symbol = map_get(&checker->globals, declaration->word.text);
        if (declaration->kind == SYNTAX_FUNCTION) check_function(checker, symbol);
        resolve_constant(checker, symbol, declaration->word.span);
        if (symbol->value && symbol->value->type.lanes == 1)
            APPEND(checker->arena, checker->module->constants,
                   ((Constant){symbol->word.text, symbol->word.documentation, symbol->word.span,
                               symbol->value}));
    }
}

static bool is_op(const Syntax *declaration) {
    return declaration->kind == SYNTAX_OP || declaration->kind == SYNTAX_EXTERN;
}

Module *check_module(const Source *source, Overrides overrides, Diagnostics *diagnostics) {
    return check_module_as(NULL, source, overrides, diagnostics);
}

Module *check_module_as(const char *name, const Source *source, Overrides overrides,
                        Diagnostics *diagnostics) {
    Arena *arena = diagnostics->text.arena;
    Frame frame = {0};
    Checker checker = {.arena = arena,
                       .diagnostics = diagnostics,
                       .module = NEW(arena, Module),
                       .overrides = overrides,
                       .prover.arena = arena,
                       .frame = &frame};
    const Syntax *file = load(&(Loader){.checker = &checker}, source);
    if (!file) return NULL;
    Span named = name_module(&checker, source, file);
    if (name) checker.module->name = checker.module->stem = name;
    for (int i = 0; i < file->parts.count; i++)
        if (is_op(part(file, i)) && !afford_op(&checker, part(file, i))) return NULL;
    check_globals(&checker);
    for (int i = 0; i < file->parts.count && !too_many_errors(diagnostics); i++)
        if (is_op(part(file, i))) check_op(&checker, part(file, i));
    check_exports(&checker, named);
    return diagnostics->errors ? NULL : checker.module;
}
