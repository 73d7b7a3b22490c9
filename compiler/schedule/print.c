/* A kernel as text, for `kspecc --dump=schedule`. */
#include "schedule/schedule.h"

#include "ir/print.h"
#include "schedule/pipeline.h"
#include "schedule/sinks.h"
#include "schedule/tiling.h"

static const char *footprint_text(Arena *arena, const Kernel *kernel, const Buffer *buffer) {
    Strings axes = {0};
    for (int axis = 0; axis < buffer->array->rank; axis++)
        APPEND(arena, axes, offsets_text(arena, kernel->pass, buffer->footprint[axis]));
    return format(arena, "%s[%s]", buffer->array->name, join(arena, axes, ", "));
}

static void dump_buffer(Text *text, const Kernel *kernel, int place) {
    static const char *const kinds[] = {"stream", "window",    "staging",       "segment",
                                        "lookup", "row value", "column values", "resampled rows"},
                             *const spaces[] = {"global memory", "registers", "local memory"};
    const Buffer *buffer = kernel->buffers.items[place];
    line(text, "buffer #%d: %s%s %s in %s", place, buffer->transposed ? "transposed " : "",
         kinds[buffer->kind],
         has_footprint(buffer) ? footprint_text(text->arena, kernel, buffer)
         : buffer->array
             ? buffer->array->name
             : type_name(text->arena, (buffer->read ? buffer->read : buffer->value)->type),
         buffer->source ? "its window" : spaces[buffer->space]);
}

static void dump_sink(Text *text, const Sink *sink) {
    static const char *const kinds[] = {"whole fold", "ragged row fold", "row fold", "column fold",
                                        "histogram",  "table",           "scan",     "column scan",
                                        "list",       "records"},
                             *const feedings[] = {"", ", joined", "", ", queued"};
    line(text, "sink %s: %s%s%s%s%s", sink->array->name, is_keyed_scan(sink) ? "keyed " : "",
         kinds[sink->kind], feedings[sink->feeding], sink->slab ? ", by slabs" : "",
         is_sorted(sink) ? format(text->arena, ", sorted by %d digit%s", key_digits(sink),
                                  plural(key_digits(sink)))
                         : "");
}

static void dump_sweep(Text *text, const Sweep *sweep) {
    static const char *const traversals[] = {"tiles", "chunks", "panels", "rows", "ragged"};
    line(text, "sweep%s: gpu %s of %d run%s, cpu %s",
         sweep->totals   ? " for totals"
         : sweep->sliced ? " for slices"
                         : "",
         traversals[sweep->traversals[FAMILY_GPU]], sweep->runs, plural(sweep->runs),
         traversals[sweep->traversals[FAMILY_CPU]]);
}

static void dump_loops(Text *text, const Kernel *kernel) {
    static const char *const vectorizings[] = {"serial", "vectorized if safe", "vectorized",
                                               "vectorized twice"};
    const GpuBlock *block = &kernel->block;
    const CpuLoop *loop = &kernel->loop;
    Strings names = {0};
    line(text, "gpu block: %d x %d%s%s", block->rows, block->run, block->rolls ? ", rolled" : "",
         block->even ? ", even" : "");
    line(text, "cpu run: %d, %s%s%s", loop->run, vectorizings[loop->vectorizing],
         loop->step > 1 ? ", two at a time" : "", loop->prefetches ? ", prefetched" : "");
    if (loop->early_indices) line(text, "early indices: %d", loop->early_indices);
    for (int i = 0; i < kernel->specialized.count; i++)
        APPEND(text->arena, names, kernel->specialized.items[i]->name);
    if (is_specialized(kernel)) line(text, "specialized for: %s", join(text->arena, names, ", "));
    if (kernel->axes)
        line(text, "axes: %s", kernel->axes == AXES_FLATTENED ? "flattened" : "interchanged");
}

static const char *amount_text(Arena *arena, Amount amount) {
    return amount.formula ? "some" : format(arena, "%lld", (long long)amount.value);
}

static void dump_pipeline(Text *text, const Pipeline *pipeline) {
    static const char *const families[] = {"", "gpu", "cpu", "gpu and cpu"};
    Arena *arena = text->arena;
    line(text, "pipeline on %s: strips%s, halo of %s + %s columns and %s rows",
         families[pipeline->families], pipeline->wraps ? " that wrap" : "",
         amount_text(arena, pipeline->left), amount_text(arena, pipeline->right),
         amount_text(arena, pipeline->warm_up));
    if (pipeline->families >> FAMILY_GPU & 1) line(text, "gpu run: %d", pipeline->gpu_run);
    for (int i = 0; i < pipeline->rings.count; i++) {
        const Ring *ring = pipeline->rings.items[i];
        line(text, "buffer #%d: ring of %s, depth %s, lead %s%s%s", i, ring->array->name,
             amount_text(arena, ring->depth), amount_text(arena, ring->needed.below),
             ring->pace.rows || ring->pace.columns
                 ? format(arena, ", %d row%s a step, 1 column in %d", 1 << ring->pace.rows,
                          plural(1 << ring->pace.rows), 1 << ring->pace.columns)
                 : "",
             ring->is_loaded   ? ", loaded"
             : ring->is_stored ? ", stored"
                               : "");
    }
}

static const char *rival_text(const Kernel *kernel, const Kernel *rival) {
    if (rival->lanes) return rival->lanes == LANES_FROM_COLUMNS ? "in quads" : "channels are dense";
    return kernel->tiling ? "its points are few" : rival->tiling ? "tiled" : "its folds are short";
}

static const char *rivals_text(Arena *arena, const Kernel *kernel) {
    Strings cases = {0};
    if (kernel->fused[FAMILY_GPU] || kernel->fused[FAMILY_CPU]) APPEND(arena, cases, "fused");
    for (int i = 0; i < kernel->rivals.count; i++)
        if (!i || kernel->rivals.items[i - 1]->lanes == LANES_FROM_COLUMNS)
            APPEND(arena, cases, rival_text(kernel, kernel->rivals.items[i]));
    return cases.count ? format(arena, ", unless %s", join(arena, cases, " or ")) : "";
}

void dump_kernel(Text *text, const Kernel *kernel, bool with_bodies) {
    static const char *const levels[] = {"point", "pair", "row", "column"};
    line(text, "kernel for %s%s%s {", passes_text(text->arena, kernel),
         purpose_text(text->arena, kernel), rivals_text(text->arena, kernel));
    if (kernel->same || kernel->tiling) {
        if (kernel->same) line(text, "same code as %s", passes_text(text->arena, kernel->same));
        else dump_tiling(text, kernel->tiling);
        line(text, "}");
        return;
    }
    for (int i = 0; i < kernel->sweeps.count; i++) dump_sweep(text, &kernel->sweeps.items[i]);
    if (kernel->pipeline) dump_pipeline(text, kernel->pipeline);
    else dump_loops(text, kernel);
    for (int i = 0; i < kernel->buffers.count; i++) dump_buffer(text, kernel, i);
    for (int i = 0; i < kernel->sinks.count; i++) dump_sink(text, kernel->sinks.items[i]);
    for (int i = 0; i < kernel->stages.count; i++) {
        const Stage *stage = &kernel->stages.items[i];
        line(text, "stage for each %s%s", levels[stage->level], with_bodies ? " {" : "");
        if (!with_bodies) continue;
        dump_block(text, stage->pass->body);
        line(text, "}");
    }
    line(text, "}");
}
