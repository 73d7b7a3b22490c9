/* kspec tune */
#include "workbench/commands/commands.h"
#include "workbench/files/drafts.h"
#include "workbench/search.h"

enum { DEFAULT_SECONDS = 45, MOST_REJECTIONS_SHOWN = 3 };

/* The file with its own line ends and byte order mark; NULL unless it is still what was tuned. */
static const char *read_again(const Workbench *workbench) {
    FILE *file = fopen(workbench->options.spec, "rb");
    if (!file) return NULL;
    char *bytes = arena_allocate(workbench->arena, MAX_SOURCE_BYTES + 2);
    size_t length = fread(bytes, 1, MAX_SOURCE_BYTES + 1, file);
    fclose(file);
    const char *problem = NULL;
    const Source *source = source_from_bytes(workbench->arena, "", bytes, length, &problem);
    return source && equal(source->text, workbench->source->text) ? bytes : NULL;
}

/* The pass's new clause, if it has one. */
static bool find_change(const Search *search, int pass, Clause *clause) {
    const Workbench *workbench = search->job->workbench;
    Arena *arena = workbench->arena;
    const Op *op = search->job->compiled->op;
    Family family = family_of(workbench->context);
    if (!takes_layout(op->passes.items[pass])) return false;
    *clause = read_clause(arena, search->best.text, op, pass, family);
    return !equal(
        clause_text(arena, *clause, family),
        clause_text(arena, read_clause(arena, search->original.text, op, pass, family), family));
}

static const char *rewrite_spec(const Search *search) {
    const Workbench *workbench = search->job->workbench;
    const Op *op = search->job->compiled->op;
    const char *text = read_again(workbench);
    if (!text) return "it changed during the search";
    Clause clause;
    for (int pass = 0; pass < op->passes.count; pass++)
        if (find_change(search, pass, &clause))
            text = write_clause(workbench->arena, text, op, pass, family_of(workbench->context),
                                clause);
    Drafts drafts = {.arena = workbench->arena};
    FILE *file = NULL;
    const char *problem = open_draft(&drafts, workbench->options.spec, &file);
    if (problem) return problem;
    fputs(text, file);
    problem = close_draft(file);
    const char *unmoved = finish_drafts(&drafts, !problem);
    return problem ? problem : unmoved;
}

static void print_effort(const Search *search, double seconds) {
    printf("Tried %d other layout%s in %.0f s, checking the results of each.\n", search->tried,
           plural(search->tried), seconds);
    if (search->ran_out_of_time)
        puts("The time ran out first; --seconds allows more, and smaller sizes need less.");
    for (int i = 0; i < search->rejected.count && i < MOST_REJECTIONS_SHOWN; i++)
        printf("Rejected %s\n", search->rejected.items[i]);
    if (search->rejected.count)
        printf("%d layout%s failed or changed the results. kspec verify tells a fault from "
               "rounding.\n",
               search->rejected.count, plural(search->rejected.count));
}

static void print_changes(const Search *search) {
    const Workbench *workbench = search->job->workbench;
    Arena *arena = workbench->arena;
    const Op *op = search->job->compiled->op;
    Family family = family_of(workbench->context);
    printf("\n%s -> %s: %.2f times as fast\n", seconds_text(arena, search->original.seconds[0]),
           seconds_text(arena, search->best.seconds[0]),
           search->original.seconds[0] / search->best.seconds[0]);
    Clause clause;
    for (int pass = 0; pass < op->passes.count; pass++) {
        if (!find_change(search, pass, &clause)) continue;
        const char *text = clause_text(arena, clause, family);
        printf("\nFor pass %d, on line %d:\n    %s\n", pass + 1,
               span_line(op->passes.items[pass]->span),
               *text ? text : format(arena, "remove its `layout %s`", family_word(family)));
    }
    if (op->generic_name) printf("\nEvery type of '%s' shares this layout.\n", op->generic_name);
}

static bool tune_job(Job *job) {
    Workbench *workbench = job->workbench;
    const Options *options = &workbench->options;
    double start = seconds_now();
    Search search = {.job = job,
                     .deadline =
                         start + (options->seconds > 0 ? options->seconds : DEFAULT_SECONDS)};
    if (job->compiled->op->kernel_source)
        return complain(workbench, RESULT_MISUSE,
                        "'%s' is an extern op, which has no layout to tune",
                        job->compiled->op->name);
    const char *problem = options->write ? check_writable(workbench->arena, options->spec) : NULL;
    if (problem)
        return complain(workbench, RESULT_MISUSE, "cannot write '%s': %s", options->spec, problem);
    if (!assume_arguments(job) || !upload_arguments(job, true)) return false;
    print_heading(job);
    if (!search_layouts(&search)) return false;
    print_effort(&search, seconds_now() - start);
    if (search.best.compiled == search.original.compiled) {
        printf("\nNo gain: nothing was clearly faster than the present layout, at %s.%s\n",
               seconds_text(workbench->arena, search.original.seconds[0]),
               options->write ? " The spec is unchanged." : "");
        return true;
    }
    print_changes(&search);
    problem = options->write ? rewrite_spec(&search) : NULL;
    if (problem)
        return complain(workbench, RESULT_MISUSE, "cannot write '%s': %s", options->spec, problem);
    if (options->write) printf("\nWrote it into %s.\n", options->spec);
    else
        printf("\nPaste it before the pass's {, in place of any `layout %s`, or use --write.\n",
               family_word(family_of(workbench->context)));
    return true;
}

bool tune_op(Workbench *workbench) { return with_job(workbench, tune_job); }
