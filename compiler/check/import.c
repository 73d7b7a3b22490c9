/* Reads a spec's imports, from disk or from among the stock specs that the compiler carries. */
#include "check/checker.h"

#include "stock_specs.h"

#include <string.h>

#define STOCK_FOLDER "kernspec/"

typedef struct Loader {
    Checker *checker;
    Map seen; /* a canonical path -> its SpecFile */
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

const char *file_stem(Arena *arena, const char *path) {
    const char *name = path_file_name(path), *extension = strrchr(name, '.');
    return arena_string(arena, name,
                        extension && extension != name ? (size_t)(extension - name) : strlen(name));
}

static const char *module_name(Arena *arena, const SpecFile *file) {
    SyntaxList declarations = file->declarations->parts;
    if (declarations.count && declarations.items[0]->kind == SYNTAX_MODULE)
        return declarations.items[0]->word.text;
    return replace(arena, replace(arena, file_stem(arena, file->source->path), "-", "_"), ".", "_");
}

static const char *stock_path(Arena *arena, int index) {
    return format(arena, STOCK_FOLDER "%s.kspec", stock_specs[index].name);
}

static const Source *stock_source(Arena *arena, const char *path, const char **problem) {
    for (int i = 0; i < COUNT_OF(stock_specs); i++) {
        const char *text = (const char *)stock_specs[i].text;
        if (equal(path, stock_path(arena, i)))
            return source_from_bytes(arena, path, text, strlen(text), problem);
    }
    *problem = "there is no such stock spec";
    return NULL;
}

static void suggest_stock_spec(Checker *checker, const char *path) {
    Strings names = {0};
    for (int i = 0; i < COUNT_OF(stock_specs); i++)
        APPEND(checker->arena, names, stock_specs[i].name);
    const char *choices = join(checker->arena, names, " ");
    if (!suggest(checker->diagnostics, file_stem(checker->arena, path), choices))
        hint(checker->diagnostics, "they are %s", replace(checker->arena, choices, " ", ", "));
}

static bool load(Loader *loader, SpecFile *file, const char *key);

/* A file that two others import, or that imports its importer, is read once. One on disk goes
 * before a stock spec of the same path. */
static bool import(Loader *loader, SpecFile *importer, Word word) {
    Checker *checker = loader->checker;
    Arena *arena = checker->arena;
    const char *problem = NULL, *path = path_beside(arena, importer->source->path, word.text),
               *key = path_canonical(arena, path);
    SpecFile *file = importer->is_stock ? NULL : map_get(&loader->seen, key);
    bool on_disk = file;
    const Source *source =
        file || importer->is_stock ? NULL : source_read(arena, path, &problem, &on_disk);
    bool is_stock = !on_disk && (importer->is_stock || starts_with(word.text, STOCK_FOLDER));
    if (is_stock) {
        problem = NULL;
        path = importer->is_stock ? path : word.text;
        key = format(arena, "<%s>", path);
        file = map_get(&loader->seen, key);
        source = file ? NULL : stock_source(arena, path, &problem);
    }
    if (source && loader->seen.count > MAX_IMPORTS)
        problem = format(arena, "it is past the limit of %d imports", MAX_IMPORTS);
    if (source && loader->bytes + source->length > MAX_SOURCE_BYTES)
        problem =
            format(arena, "together the files are past the limit of %d bytes", MAX_SOURCE_BYTES);
    if (problem) {
        report(checker->diagnostics, word.span, "cannot import '%s': %s", path, problem);
        if (is_stock && !source) suggest_stock_spec(checker, path);
        return false;
    }
    if (source) {
        file = NEW(arena, SpecFile);
        *file = (SpecFile){source, .is_stock = is_stock};
    }
    APPEND(arena, importer->imports, file);
    return !source || load(loader, file, key);
}

/* The module's own ops are compared by their generated names, in exports.c. */
static void add_op(Checker *checker, SpecFile *file, Syntax *declaration) {
    const Syntax *earlier = map_get(&file->ops, declaration->word.text);
    if (earlier && file != checker->files.items[0]) {
        report(checker->diagnostics, declaration->word.span, "'%s' is already declared",
               declaration->word.text);
        note(checker->diagnostics, earlier->word.span, "it is declared here");
    }
    map_put(checker->arena, &file->ops, declaration->word.text, declaration);
}

static bool load(Loader *loader, SpecFile *file, const char *key) {
    Checker *checker = loader->checker;
    map_put(checker->arena, &loader->seen, key, file);
    APPEND(checker->arena, checker->files, file);
    if (!file->is_stock) APPEND(checker->arena, checker->module->dependencies, file->source->path);
    loader->bytes += file->source->length;
    file->declarations = parse_source(file->source, checker->diagnostics);
    if (!file->declarations) return false;
    file->module = module_name(checker->arena, file);
    bool whole = true;
    for (int i = 0; i < file->declarations->parts.count && !too_many_errors(checker->diagnostics);
         i++) {
        Syntax *declaration = part(file->declarations, i);
        if (declaration->kind == SYNTAX_IMPORT)
            whole = import(loader, file, declaration->word) && whole;
        if (declaration->kind == SYNTAX_CONSTANT || declaration->kind == SYNTAX_FUNCTION)
            add_global(checker, declaration);
        if (declaration->kind == SYNTAX_OP || declaration->kind == SYNTAX_EXTERN)
            add_op(checker, file, declaration);
        if (declaration->kind == SYNTAX_MODULE && i > 0)
            report(checker->diagnostics, declaration->span,
                   "'module' must be the file's first declaration");
    }
    return whole;
}

SpecFile *load_files(Checker *checker, const Source *source) {
    SpecFile *file = NEW(checker->arena, SpecFile);
    file->source = source;
    return load(&(Loader){.checker = checker}, file, path_canonical(checker->arena, source->path))
               ? file
               : NULL;
}

SpecFile *file_of(const Checker *checker, const Source *source) {
    SpecFile *const *file = checker->files.items;
    while ((*file)->source != source) file++;
    return *file;
}

static void note_visible(Arena *arena, Map *visible, const SpecFile *file) {
    if (!map_claim(arena, visible, file->source->path)) return;
    for (int i = 0; i < file->imports.count; i++)
        note_visible(arena, visible, file->imports.items[i]);
}

bool is_visible(const Checker *checker, SpecFile *from, const Source *source) {
    if (!from->visible.count) note_visible(checker->arena, &from->visible, from);
    return map_get(&from->visible, source->path);
}
