#include "trials.h"

#include "modules.h"

const kspec_op *op_at(size_t index) {
    for (size_t module = 0; module < LENGTH(modules); module++)
        for (const kspec_op *const *op = modules[module]; *op; op++)
            if (!index--) return *op;
    return NULL;
}

int size_names(const kspec_op *op, const char **names) {
    int count = 0;
    for (const kspec_step *step = op->checks; step->action == KSPEC_SIZE; step++)
        names[count++] = step->name;
    return count;
}

/* Ordinary data sums exactly in any order, so only the ops named here may differ a little, unless
 * the driver divides and takes roots less exactly than C. */
void choose_scalars_and_doubts(const kspec_context *context, Trial *trial) {
    static const char *const rough[] = {
        "rough",          "moments",           "zoom_image",    "softmax",   "filter_blur",
        "lookups_curved", "lookups_luminance", "lookups_twice", "layer_norm"};
    bool is_rough = !kspec_context_device(context)->rounds_division_correctly;
    for (size_t i = 0; i < LENGTH(rough); i++)
        is_rough |= strstr(trial->op->name, rough[i]) != NULL;
    for (int i = 0; i < trial->op->parameter_count; i++) {
        const kspec_parameter *parameter = &trial->op->parameters[i];
        int value = equal(parameter->name, "lo") && least_lane(parameter->type) < 0 ? -3
                    : equal(parameter->name, "hi")                                  ? 4
                                                                                    : 2;
        for (int lane = 0; lane < MAX_LANES; lane++) trial->scalars[i][lane] = value + lane;
        if (is_rough && (holds_floats(parameter->type) || parameter->type.scalar == KSPEC_U8))
            trial->doubts[i] = DOUBT_ROUNDS;
        /* On a random matrix it diverges, so only known/test_sparse.c judges its values. */
        if (equal(trial->op->name, "sparse_solve")) trial->doubts[i] = DOUBT_DRIFTS;
    }
}

bool run_and_assert(kspec_context *context, const Trial *trial, size_t most_elements) {
    Arena arena = {0};
    Verdict verdict = run_trial(&arena, context, trial, most_elements);
    bool is_sound = verdict.outcome <= OUTCOME_TOO_LARGE ||
                    (verdict.outcome == OUTCOME_REFUSED && strstr(verdict.words, " requires "));
    if (!is_sound) print_error("%s: %s\n", trial->op->name, verdict.words);
    arena_free(&arena);
    assert_true(is_sound);
    return verdict.outcome == OUTCOME_AGREES;
}
