/* Drops statements and simplifies expressions for as long as the spec fails in the same way. */
#include "run/run.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct Shrinker {
    Spec *spec;
    Options options;
    Outcome goal, *latest;
    int changes;
} Shrinker;

/* In a process of its own, since the failure may be a crash. */
static void attempt(const Shrinker *shrinker) {
    int status = 0;
    pid_t child = fork();
    if (!child) {
        kspec_context *device = NULL;
        check_spec(shrinker->spec, &shrinker->options, &device, shrinker->latest);
        _exit(0);
    }
    if (child < 0 || waitpid(child, &status, 0) < 0) abort();
    if (status) decide(shrinker->latest, CRASHED, "wait status %d", status);
}

static bool still_fails(Shrinker *shrinker) {
    enum { LIKENESS = 16 };
    const Outcome *goal = &shrinker->goal, *latest = shrinker->latest;
    attempt(shrinker);
    bool same =
        latest->verdict == goal->verdict && latest->target == goal->target &&
        (goal->verdict != REFUSED || strncmp(latest->message, goal->message, LIKENESS) == 0);
    shrinker->changes += same;
    return same;
}

static bool try_instead(Shrinker *shrinker, Node **place, Node *replacement) {
    Node *original = *place;
    *place = replacement;
    if (!still_fails(shrinker)) *place = original;
    return *place != original;
}

static bool has_own_type(const Node *node) { return !node->adopted && node->kind != CONVERT; }

static void shrink_expression(Shrinker *shrinker, Node **place) {
    Node *node = *place;
    if (!node || node->kind <= VARIABLE || (node->kind == CAST && node->parts[0]->kind == LITERAL))
        return;
    for (int i = 0; has_own_type(node) && i < 4 && node->parts[i]; i++) {
        Node *part = node->parts[i]->kind == CONVERT ? node->parts[i]->parts[0] : node->parts[i];
        if (!has_own_type(part) || part->type.scalar == BOOL || node->type.scalar == BOOL ||
            part->type.lanes != node->type.lanes ||
            (node->kind == CAST && !same_type(part->type, node->type)) ||
            !try_instead(
                shrinker, place,
                same_type(part->type, node->type) ? part : cast(shrinker->spec, node->type, part)))
            continue;
        shrink_expression(shrinker, place);
        return;
    }
    if (has_own_type(node) && node->type.scalar != BOOL &&
        try_instead(shrinker, place, cast(shrinker->spec, node->type, integer(shrinker->spec, 1))))
        return;
    for (int i = 0; i < 4; i++) shrink_expression(shrinker, &node->parts[i]);
}

static void shrink_block(Shrinker *shrinker, Node **place, bool expressions) {
    Node *node = *place;
    if (!node) return;
    shrink_block(shrinker, &node->next, expressions);
    if (!expressions && try_instead(shrinker, place, node->next)) return;
    for (int i = 0; i < 3; i++) {
        Node **part = &node->parts[i];
        if (*part && (*part)->kind >= DECLARE) shrink_block(shrinker, part, expressions);
        else if (expressions && (i || (node->kind != ASSIGN && node->kind != FEED)))
            shrink_expression(shrinker, part);
    }
    if (node->kind != IF || !node->parts[1] || node->parts[1]->next) return;
    node->parts[1]->next = node->next;
    if (!try_instead(shrinker, place, node->parts[1])) node->parts[1]->next = NULL;
}

static void shrink_once(Shrinker *shrinker, bool expressions) {
    Spec *spec = shrinker->spec;
    for (Pass *pass = spec->passes + spec->pass_count; pass-- > spec->passes;) {
        const char *layout = pass->layout;
        pass->layout = "";
        if (*layout && !still_fails(shrinker)) pass->layout = layout;
        if (spec->pass_count == 1 || !pass->body || !try_instead(shrinker, &pass->body, NULL))
            shrink_block(shrinker, &pass->body, expressions);
    }
    for (int i = 0; i < spec->function_count; i++) {
        mark_used(spec);
        if (spec->functions[i]->used && !spec->functions[i]->generic)
            shrink_block(shrinker, &spec->functions[i]->body, expressions);
    }
}

void shrink_spec(Spec *spec, const Options *options, Outcome *outcome) {
    Shrinker shrinker = {.spec = spec, .options = *options, .latest = outcome};
    attempt(&shrinker);
    shrinker.goal = *outcome;
    if (outcome->verdict <= NOT_RUN) return;
    shrinker.options.targets = outcome->target;
    shrink_once(&shrinker, false);
    shrink_once(&shrinker, true);
    if (shrinker.changes) shrink_once(&shrinker, false);
    attempt(&shrinker);
}
