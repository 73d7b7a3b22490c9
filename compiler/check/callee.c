/* Finds the op that a call means, and the instance of a generic one. */
#include "check/checker.h"

static SpecFile *current_file(const Checker *checker) {
    return checker->frame->scope.file ? checker->frame->scope.file : checker->files.items[0];
}

static SpecFile *find_module(Checker *checker, Word name) {
    SpecFile *found = NULL;
    Strings names = {0};
    for (int i = 0; i < checker->files.count; i++) {
        SpecFile *file = checker->files.items[i];
        if (!is_visible(checker, current_file(checker), file->source)) continue;
        APPEND(checker->arena, names, file->module);
        /* A spec may be named like one that it imports, and needs no name for its own ops. */
        if (!equal(file->module, name.text) || (found && file == current_file(checker))) continue;
        if (found && found != current_file(checker)) {
            report(checker->diagnostics, name.span, "both '%s' and '%s' are the module '%s'",
                   found->source->path, file->source->path, name.text);
            hint(checker->diagnostics, "open one of them with 'module other_name;'");
            return NULL;
        }
        found = file;
    }
    if (found) return found;
    report(checker->diagnostics, name.span, "unknown module '%s'", name.text);
    if (!suggest(checker->diagnostics, name.text, join(checker->arena, names, " ")))
        hint(checker->diagnostics,
             "import its file; a stock spec is 'import \"kernspec/%s.kspec\";'", name.text);
    return NULL;
}

static void report_unknown_op(Checker *checker, const Syntax *call, const SpecFile *file) {
    Word name = call->word;
    const Symbol *global = global_named(checker, name.text);
    if (part(call, 0))
        report(checker->diagnostics, name.span, "'%s' has no op '%s'", file->module, name.text);
    else report(checker->diagnostics, name.span, "unknown op '%s'", name.text);
    if (global && global->declaration->kind == SYNTAX_FUNCTION) {
        hint(checker->diagnostics, "'%s' is a function, which is called inside a pass", name.text);
        return;
    }
    for (int i = 0; !part(call, 0) && i < checker->files.count; i++) {
        if (!map_get(&checker->files.items[i]->ops, name.text)) continue;
        hint(checker->diagnostics, "an imported op goes by its module: %s.%s(...)",
             checker->files.items[i]->module, name.text);
        return;
    }
    Strings names = {0};
    for (int i = 0; !checker->diagnostics->hidden && i < file->declarations->parts.count; i++)
        if (part(file->declarations, i)->kind == SYNTAX_OP)
            APPEND(checker->arena, names, part(file->declarations, i)->word.text);
    suggest(checker->diagnostics, name.text, join(checker->arena, names, " "));
}

static bool may_call(Checker *checker, const Syntax *call, const Syntax *callee) {
    const char *name = call->word.text;
    int depth = 0, count = part(callee, PARAMETERS)->parts.count;
    bool recurses = callee->word.span.source == checker->frame->op->span.source &&
                    callee->word.span.start == checker->frame->op->span.start;
    for (const CallSite *site = checker->diagnostics->call; site; site = site->outer, depth++)
        recurses |= site->declaration == callee;
    if (callee->kind == SYNTAX_EXTERN) {
        report(checker->diagnostics, call->span, "'%s' is an extern op, which only C can launch",
               name);
    } else if (recurses) {
        report(checker->diagnostics, call->span, "'%s' calls itself, and ops cannot recurse", name);
    } else if (depth >= MAX_REFERENCE_DEPTH) {
        report_call_depth(checker, call->span);
    } else if (count > MAX_PARAMETERS) {
        report(checker->diagnostics, call->span, "'%s' is past the limit of %d parameters", name,
               MAX_PARAMETERS);
    } else if (part(call, 1)->parts.count != count) {
        report(checker->diagnostics, call->span, "'%s' takes %d argument%s, not %d", name, count,
               plural(count), part(call, 1)->parts.count);
        note(checker->diagnostics, callee->word.span, "it is declared here; sizes are not passed");
    } else {
        return true;
    }
    return false;
}

bool is_swap(const Checker *checker, const Syntax *call) {
    return !part(call, 0) && equal(call->word.text, "swap") &&
           !map_get(&current_file(checker)->ops, "swap");
}

const Syntax *find_callee(Checker *checker, const Syntax *call, SpecFile **file) {
    *file = part(call, 0) ? find_module(checker, part(call, 0)->word) : current_file(checker);
    if (!*file) return NULL;
    const Syntax *callee = map_get(&(*file)->ops, call->word.text);
    if (!callee) report_unknown_op(checker, call, *file);
    return callee && may_call(checker, call, callee) ? callee : NULL;
}

/* How many of the arguments have exactly the types of this choice; -1 if one cannot take its own.
 */
static int count_matches(const Syntax *callee, const Syntax *choice, const Argument *arguments) {
    const Syntax *names = part(part(callee, GENERICS), 0), *parameters = part(callee, PARAMETERS);
    int matches = 0;
    for (int i = 0; i < parameters->parts.count; i++) {
        const Syntax *type = part(part(parameters, i), 1), *qualifiers = part(type, 0);
        /* The type of a position is that of what it is fed. */
        if (qualifiers->parts.count && starts_with(part(qualifiers, 0)->word.text, "arg")) continue;
        for (int k = 0; k < names->parts.count && k < choice->parts.count; k++) {
            if (!equal(part(names, k)->word.text, type->word.text)) continue;
            Type wanted = type_named(part(choice, k)->word.text),
                 given = arguments[i].array ? declared_type(arguments[i].array)
                                            : arguments[i].value->type;
            bool converts = !arguments[i].array &&
                            (given.lanes == 1 || given.lanes == wanted.lanes) &&
                            (given.scalar == SCALAR_UNTYPED_INTEGER ||
                             converts_silently(given.scalar, wanted.scalar));
            if (!same_type(given, wanted) && !converts) return -1;
            matches += same_type(given, wanted);
        }
    }
    return matches;
}

const Syntax *choose_instance(Checker *checker, const Syntax *call, const Syntax *callee,
                              const Argument *arguments) {
    const Syntax *generics = part(callee, GENERICS), *choices = part(generics, 1), *best = NULL;
    int most = -1;
    if (!afford(checker, generics->descendants, call->span)) return NULL;
    for (int i = 0; choices && i < choices->parts.count; i++) {
        int matches = count_matches(callee, part(choices, i), arguments);
        if (matches > most) best = part(choices, i);
        if (matches > most) most = matches;
    }
    if (best) return best;
    report(checker->diagnostics, call->span,
           "none of the types that '%s' lists suits these arguments", call->word.text);
    note(checker->diagnostics, generics->span, "they are listed here");
    return NULL;
}
