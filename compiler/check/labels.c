/* What names become in generated code. */
#include "check/checker.h"

#include <string.h>

/* Generated names are a label and a suffix. These beginnings could then spell a name that C,
 * OpenCL C or the skeletons use. */
#define TAKEN_BEGINNINGS                                                                           \
    "_ as_ async_ atom_ atomic_ cl_ CL_ CLK_ convert_ fast_ get_ half_ kspec_ KSPEC_ mem_ "        \
    "native_ read_ SELF_ sub_ work_ write_ load_ store_ visit_ walk_"

/* So could these whole names. tests/structure/labels.sh finds them, and the endings below. */
static const char taken_names[] =
    "ARRAY BYTE CLAMP CONSTANT EACH_OTHER EACH_POINT FOR HOISTS IN_ANY MIRROR NO ON ONE QUAD SHARE "
    "SYMMETRIC WARP WHOLE WRAP enter find hoist in interleave is is_inner place_of stand_in take";

/* `a_row` with the suffix `start` would meet `a` with the suffix `row_start`. */
static const char taken_endings[] = "BY JOINS LOADED SHARE WORDS add copy count enter join load "
                                    "lower plane read row scan scatter short store warp";

static const char *claim_numbered(Arena *arena, Map *labels, const char *stem) {
    int *uses = map_counter(arena, labels, format(arena, "#%s", stem));
    for (;;) {
        const char *label =
            ++*uses == 1 ? format(arena, "%s_", stem) : format(arena, "%s_%d_", stem, *uses);
        if (map_claim(arena, labels, label)) return label;
    }
}

/* Later stages make labels of their own from an array's, such as `a_near2`, `a_lines1_` and
 * `a__0_`. */
static bool ends_like_derived(const char *name) {
    const char *last = strrchr(name, '_');
    return last && (starts_with(last, "_near") || starts_with(last, "_lines") ||
                    strstr(name, "__") || is_one_of(last + 1, taken_endings));
}

/* The first label of each spelling, in the whole module, decides whether it is local or global. */
const char *claim_label(Checker *checker, const char *name, bool global) {
    Arena *arena = checker->arena;
    const char *beginning = format(arena, "%.*s_", (int)strcspn(name, "_"), name);
    const char *stem = is_one_of(beginning, TAKEN_BEGINNINGS) || is_one_of(name, taken_names)
                           ? format(arena, "my_%s", name)
                           : name;
    if (ends_like_derived(name)) stem = format(arena, "%s_own", stem);
    for (;;) {
        const char *label =
            claim_numbered(arena, global ? &checker->global_labels : &checker->frame->labels, stem);
        checker->nodes++;
        if (map_get(global ? &checker->local_labels : &checker->global_labels, label)) continue;
        if (!global) map_claim(arena, &checker->local_labels, label);
        return label;
    }
}
