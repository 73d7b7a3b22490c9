/* Prints a module's OpenCL C. Both files have a section for each kernel, of which a build selects
 * one. A driver gets only the sections of one op, with the skeletons written out. */
#include "emit/kernels.h"

#include "emit/blocks.h"
#include "emit/buffers.h"
#include "emit/context.h"
#include "emit/entries.h"
#include "emit/feeds.h"
#include "emit/interface.h"
#include "emit/sinks.h"
#include "emit/skeleton.h"
#include "emit/stages.h"
#include "emit/strips.h"
#include "emit/tiling.h"
#include "schedule/pipeline.h"
#include "schedule/sinks.h"

static void define_if(Text *text, bool holds, const char *name) {
    if (holds) line(text, "#define %s 1", name);
}

/* What the skeletons ask about the schedule. */
static void print_shape(const Printer *printer, Text *text) {
    static const char *const vectorizings[] = {NULL, "VECTORIZE_IF_SAFE", "VECTORIZE",
                                               "VECTORIZE_TWICE"};
    const Kernel *kernel = printer->kernel;
    unsigned brief = 0;
    for (int i = 0; i < kernel->count; i++)
        brief |= (unsigned)(kernel->stages.items[i].pass->rank < kernel->pass->rank) << i;
    line(text, "#define RANK %d", kernel->pass->rank);
    if (has_traversal(kernel, TRAVERSAL_ROWS)) line(text, "#define BRIEF_STAGES %u", brief);
    if (kernel->loop.vectorizing)
        line(text, "#define AT_ONCE %s", vectorizings[kernel->loop.vectorizing]);
    define_if(text, kernel->loop.step == 2, "HALVES");
    define_if(text, kernel->loop.prefetches, "PREFETCHES");
    define_if(text, kernel->loop.early_indices, "EARLY_INDICES");
    define_if(text, walks_ragged_freely(kernel), "IN_ANY_ORDER");
    define_if(text, kernel->block.even, "EVEN");
    define_if(text, kernel->block.rolls, "ROLLS");
    define_if(text, buffer_of(kernel, BUFFER_WINDOW), "WINDOWS");
    define_if(text, stage_at(kernel, LEVEL_COLUMN), "HOISTS_COLUMNS");
    define_if(text, stage_at(kernel, LEVEL_ROW), "HOISTS_ROWS");
    define_if(text, kernel->sinks.count, "SINKS");
    define_if(text, leaves_partials(kernel), "PARTIALS");
    if (printer->plan->images.count)
        line(text, "#define IMAGES %s\n#define WITH_IMAGES %s", image_list(printer, true),
             image_list(printer, false));
    blank_line(text);
}

static void print_types(Printer *printer, Text *text) {
    Strings state = {0}, shared = {0};
    list_sink_members(printer, &state, &shared);
    print_lasting_buffers(printer, text, &state);
    print_given_type(printer, text);
    print_struct(text, "State", state);
    print_struct(text, "Shared", shared);
    print_block_type(printer, text);
}

static void open_section(const Printer *printer, Text *text, const Op *op) {
    const char *passes = passes_text(printer->arena, printer->kernel);
    if (!printer->kernel->pass->turn)
        passes = format(printer->arena, "%s of %d", passes, op->passes.count);
    line(text, "\n/* ---- %s, %s%s */\n#ifdef %s", op->name, passes,
         purpose_text(printer->arena, printer->kernel), printer->kernel->name);
}

static void print_bindings(Printer *printer, Text *bindings) {
    if (stage_at(printer->kernel, LEVEL_PAIR)) {
        need_skeleton(printer, "common/words");
        need_skeleton(printer, "common/swar");
    }
    print_shape(printer, bindings);
    for (int i = 0; i < printer->plan->binnings.count; i++)
        print_binning(printer, bindings, printer->plan->binnings.items[i].binning);
    for (int i = 0; i < printer->kernel->sinks.count; i++)
        print_sink(printer, bindings, printer->kernel->sinks.items[i]);
    print_types(printer, bindings);
    print_sink_hooks(printer, bindings);
    print_block_hooks(printer, bindings);
}

static void print_kernel(Printer *printer, Text *bindings, Text *kernels, const Op *op) {
    const Pipeline *pipeline = printer->kernel->pipeline;
    if (printer->kernel->same) return;
    open_section(printer, bindings, op);
    (pipeline ? print_pipeline_bindings : print_bindings)(printer, bindings);
    line(bindings, "#endif");

    open_section(printer, kernels, op);
    (pipeline ? print_pipeline : print_stages)(printer, kernels);
    print_entry_points(printer, kernels);
    line(kernels, "#endif");
}

static void print_tiled(Printer *printer, Text *bindings, Text *kernels, const Op *op) {
    open_section(printer, bindings, op);
    print_tiled_bindings(printer, bindings, printer->kernel->tiling);
    line(bindings, "#endif");
    open_section(printer, kernels, op);
    print_tiled_kernels(printer, kernels, printer->kernel->tiling);
    line(kernels, "#endif");
}

void emit_kernels(Arena *arena, const Module *module, Generated *generated) {
    enum { HELPERS, BINDINGS, TRAVERSALS, FUNCTIONS, KERNELS, PARTS };
    Text parts[PARTS] = {
        {.arena = arena}, {.arena = arena}, {.arena = arena}, {.arena = arena}, {.arena = arena}};
    Printer printer = {arena,
                       true,
                       {.arena = arena},
                       &parts[FUNCTIONS],
                       .print_feed = print_feed,
                       .print_buffer = print_buffer};
    Strings(*pieces)[PARTS] =
        arena_allocate(arena, (size_t)(module->ops.count + 1) * sizeof *pieces),
    *shared = pieces[module->ops.count];
    Map known = {0};
    include_skeletons(&printer.helpers, "common/prelude");
    for (int i = 0; i < module->ops.count; i++) {
        const Plan *plan = generated->plans[i];
        size_t bindings = parts[BINDINGS].length, kernels = parts[KERNELS].length;
        for (int k = 0; k < plan->kernels.count; k++) {
            printer.plan = plan->kernels.items[k];
            printer.kernel = printer.plan->kernel;
            (printer.kernel->tiling ? print_tiled : print_kernel)(&printer, &parts[BINDINGS],
                                                                  &parts[KERNELS], plan->op);
        }
        append_pieces(arena, &known, text_string(&parts[BINDINGS]) + bindings,
                      &pieces[i][BINDINGS]);
        append_pieces(arena, &known, text_string(&parts[KERNELS]) + kernels, &pieces[i][KERNELS]);
    }
    parts[HELPERS] = printer.helpers;
    line(&parts[TRAVERSALS], "#if !TILED && !PIPELINE");
    include_skeletons(&parts[TRAVERSALS], "traversal/traverse");
    line(&parts[TRAVERSALS], "#endif");
    for (int part = 0; part < PARTS; part++) {
        if (part != BINDINGS && part != KERNELS)
            append_pieces(arena, &known, text_string(&parts[part]), &shared[part]);
        for (int i = 0; i < module->ops.count; i++) {
            Strings own = shared[part].count ? shared[part] : pieces[i][part];
            if (generated->plans[i]->kernels.count) APPEND_ALL(arena, generated->programs[i], own);
        }
    }
    const char *head = banner(arena, module);
    generated->bindings = generated->kernels =
        format(arena, "%s\n/* It has no generated kernels. */\n", head);
    if (!printer.kernel) return;
    blank_line(&parts[HELPERS]); /* in place of the one that starts the first section */
    generated->bindings = format(
        arena, "%s\n/* Binds each kernel in the .cl file to Kernspec's skeletons. */\n%s%s\n%s",
        head, parts[HELPERS].data, parts[BINDINGS].data + 1, parts[TRAVERSALS].data);
    generated->kernels = format(arena, "%s\n#include \"%s.clh\"\n%s%s%s", head, module->stem,
                                parts[FUNCTIONS].length ? "\n" : "", text_string(&parts[FUNCTIONS]),
                                parts[KERNELS].data);
}
