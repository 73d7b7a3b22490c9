/* Writes each stock op's source to NAME.cl, and prints a line for each kernel that it launches on a
 * GPU like AMD's: that file, and the options of the build. An op is resolved, with no device, for
 * every mix of the cases below. */
#include "program.h"
#include "view.h"

#include <stdio.h>

#define MODULE(name) extern const kspec_op *const kspec_ops_##name[];
#include "modules.h"
#undef MODULE

typedef enum Scale { SMALL, LARGE, BEYOND_32_BITS, SCALES } Scale;
typedef enum Placing { DENSE, PITCHED, UNALIGNED, PLACINGS } Placing;

typedef union Lane {
    float single;
    double real;
    uint64_t integer; /* a narrower one reads its low bytes */
} Lane;

typedef struct Trial {
    Lane scalars[MAX_PARAMETERS][4];
    const void *arguments[MAX_PARAMETERS];
    kspec_array arrays[MAX_PARAMETERS], views[MAX_PARAMETERS];
} Trial;

/* They rise from one to the next, so that a pair makes a range. */
static void choose_scalars(Trial *trial, const kspec_op *op) {
    for (int i = 0, value = 1; i < op->parameter_count; i++) {
        if (op->parameters[i].role != KSPEC_SCALAR) continue;
        unsigned char scalar = op->parameters[i].type.scalar;
        value++;
        trial->scalars[i][0] = scalar == KSPEC_F32   ? (Lane){.single = (float)value}
                               : scalar == KSPEC_F64 ? (Lane){.real = value}
                                                     : (Lane){.integer = (uint64_t)value};
        trial->arguments[i] = trial->scalars[i];
    }
}

/* The first two sizes are those of a picture, or else the first is a length. Others are counts of
 * bins, taps or tiles. */
static bool find_shapes(Trial *trial, Script *script, Scale scale) {
    static const size_t lengths[] = {100, 1 << 24, (size_t)1 << 33}, sides[] = {10, 4096, 1 << 17};
    size_t sizes[4 * MAX_PARAMETERS];
    int first = 0;
    while (!is_argument_array(&script->op->parameters[first])) first++;
    bool is_line = script->op->parameters[first].type.rank < 2;
    for (int i = 0; i < 4 * MAX_PARAMETERS; i++) sizes[i] = scale == SMALL ? 3 : 256;
    if (is_line) sizes[0] = lengths[scale];
    else sizes[0] = sizes[1] = sides[scale];
    return !kspec_resolve_checks(script, &(Call){.arguments = trial->arguments,
                                                 .on_host = true,
                                                 .sizes = sizes,
                                                 .views = trial->arrays,
                                                 .shapes_only = true});
}

static bool place_arrays(Trial *trial, Script *script, Placing placing) {
    for (int i = 0; i < script->op->parameter_count; i++) {
        kspec_array *array = &trial->arrays[i];
        if (!is_argument_array(&script->op->parameters[i])) continue;
        size_t gap = placing == PITCHED ? 256 : kspec_scalar_size(array->type);
        array->origin = (size_t)(i + 1) << 50;
        trial->arguments[i] = array;
        if (placing == DENSE || array->type.is_image) continue;
        array->offset = gap;
        for (int axis = array->type.rank - 2; axis >= 0; axis--)
            array->strides[axis] = array->strides[axis + 1] * array->shape[axis + 1] + gap;
    }
    return !kspec_resolve_checks(script,
                                 &(Call){.arguments = trial->arguments, .views = trial->views});
}

static int print_runs(const Script *script) {
    int count = 0;
    for (const Step *run = script->steps; run < script->steps + script->step_count; run++) {
        if (!is_active_run(script, run)) continue;
        printf("%s.cl -DNVIDIA_GENERATION=0 -D%s", script->op->name, run->section->source->name);
        for (const Step *step = run->section; step < run; step++)
            if (stands_at(step, KSPEC_DEFINE, run))
                printf(" -D%s=%lld", step->source->name + 1,
                       (long long)step_integer(script, step, 0));
        printf("\n");
        count++;
    }
    return count;
}

static bool print_variants(const kspec_op *op) {
    const Limits limits = {.units = 64, .group = 256, .local_memory = 64 << 10};
    Script script;
    int count = 0;
    bool compiled = !kspec_script_compile(&script, op, true);
    for (int mix = 0; compiled && mix < SCALES * PLACINGS * 2; mix++) {
        Trial trial = {0};
        choose_scalars(&trial, op);
        script.slots[SLOT_SPECIALIZE] = kspec_integer(mix % 2);
        if (find_shapes(&trial, &script, (Scale)(mix / 2 % SCALES)) &&
            place_arrays(&trial, &script, (Placing)(mix / 2 / SCALES)) &&
            !kspec_resolve_plan(&script, limits))
            count += print_runs(&script);
    }
    kspec_script_free(&script);
    if (!count) fprintf(stderr, "%s launches in no case: %s\n", op->name, kspec_last_error());
    return count;
}

static bool write_source(const kspec_op *op) {
    char path[512];
    snprintf(path, sizeof path, "%s.cl", op->name);
    FILE *file = fopen(path, "w");
    for (const char *const *piece = op->source; file && *piece; piece++) fputs(*piece, file);
    return file && fclose(file) == 0;
}

static bool print_module(const kspec_op *const *ops) {
    bool printed = true;
    for (; *ops; ops++)
        printed &= (*ops)->extern_kernel || (write_source(*ops) && print_variants(*ops));
    return printed;
}

int main(void) {
    bool printed = true;
#define MODULE(name) printed &= print_module(kspec_ops_##name);
#include "modules.h" /* NOLINT(readability-duplicate-include) */
    return !printed;
}
