/* Checks a file: names the module, and checks each declaration. */
#include "check/checker.h"

/* Returns where to report a name that C cannot use. */
static Span name_module(Checker *checker, const SpecFile *file) {
    Module *module = checker->module;
    const Syntax *declarations = file->declarations;
    module->file_name = path_file_name(file->source->path);
    module->stem = file_stem(checker->arena, file->source->path);
    module->name = file->module;
    return declarations->parts.count && part(declarations, 0)->kind == SYNTAX_MODULE
               ? part(declarations, 0)->word.span
               : (Span){file->source, 0, 0};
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
    const SpecFile *own = load_files(&checker, source);
    if (!own) return NULL;
    const Syntax *file = own->declarations;
    Span named = name_module(&checker, own);
    if (name) checker.module->name = checker.module->stem = name;
    for (int i = 0; i < file->parts.count; i++)
        if (is_op(part(file, i)) && !afford_op(&checker, part(file, i))) return NULL;
    check_globals(&checker);
    for (int i = 0; i < file->parts.count && !too_many_errors(diagnostics); i++)
        if (is_op(part(file, i))) check_op(&checker, part(file, i));
    check_exports(&checker, named);
    return diagnostics->errors ? NULL : checker.module;
}
