#include "emit/tiling.h"

#include "emit/context.h"
#include "emit/entries.h"
#include "emit/skeleton.h"
#include "emit/tiled_body.h"
#include "emit/tiled_results.h"

void print_tiled_bindings(Printer *printer, Text *text, const Tiling *tiling) {
    line(text, "#define TILED 1\n#define JAMS %d\n#define UNEVEN %d\n#define SHARES_ARRAYS %d",
         tiling->jammed != NULL, tiling->is_uneven, tiling->pass->measure.has_arrays);
    line(text, "#define OWNS %d", tiling->pass->owned != 0);
    print_given_type(printer, text);
    include_skeletons(text, tiling->is_uneven ? "tiling/tile tiling/uneven" : "tiling/tile");
}

static void open_entry(const Printer *printer, Text *text, const Tiling *tiling, Task task) {
    const KernelPlan *plan = printer->plan;
    line(text, "TILED_KERNEL void %s(long4 extent,%s", task_name(task),
         tiling->folded.count ? " long4 folds, long4 lengths," : "");
    print_parameters(printer, text);
    line(text, "const Given arguments = {");
    for (int i = 0; i < plan->fields.count; i++)
        line(text, ".%s = %s,", plan->fields.items[i].name, plan->fields.items[i].value);
    line(text, "}, *given = &arguments;");
}

/* The axes along which a tile has one point, and this group's part of the folded ones. */
static void print_outer_axes(Text *text, const Tiling *tiling) {
    static const char *const names[] = {"volume", "plane", "rows.first"};
    Numbers axes = tiling->axes, folded = tiling->folded;
    for (int i = 0; i < axes.count - 1 - tiling->has_grid_rows; i++)
        line(text, "const index_t %s = %s;", tiling->pass->grid[axes.items[i]]->label,
             names[MAX_RANK - axes.count + i]);
    for (int i = 0; i < folded.count; i++) {
        const char *label = tiling->pass->grid[folded.items[i]]->label;
        int lane = MAX_RANK - folded.count + i;
        line(text, "const index_t %sfrom = lengths.s%d < folds.s%d ? part * lengths.s%d : 0;",
             label, lane, lane, lane);
        line(text, "const index_t %sto = min(%sfrom + lengths.s%d, folds.s%d);", label, label, lane,
             lane);
    }
}

static void print_slab(Printer *printer, Text *text, const Slab *slab) {
    static const char *const kinds[] = {"FOR_TILE", "FOR_ROWS", "FOR_COLUMNS"};
    line(text, "SLAB(%s, %s, %s, %s);", print_type(printer, slab->read->alone->type), slab->label,
         kinds[slab->side],
         slab->slides > 0                                     ? "SLIDES_ON"
         : slab->slides                                       ? "SLIDES_BACK"
         : slab->read->along_steps || slab->side == SIDE_NONE ? "BY_STEPS"
                                                              : "BY_PLACES");
}

static void print_joining(Printer *printer, Text *text, const Array *result, const char *loop,
                          const char *value) {
    const char *label = result->label;
    line(text, "%s {", loop);
    line(text, "%stotal = %s(%stotal, %s);", label,
         join_helper(printer, result->combine, result->fed), label, value);
    if (sums_floats(result))
        line(text, "%s(&%ssettled, &%stotal);", settle_helper(printer, result->fed), label, label);
    line(text, "}");
}

static void print_merge(Printer *printer, Text *text, const Tiling *tiling) {
    Arena *arena = printer->arena;
    const Facts *facts = printer->kernel->facts;
    blank_line(text);
    line(text, "/* Joins the parts of the folded axes, in a fixed order. SHARERS work-items take "
               "each cell. */");
    open_entry(printer, text, tiling, TASK_MERGE);
    line(text, "const int parts = cover(folds.y, lengths.y) * cover(folds.z, lengths.z) * "
               "cover(folds.w, lengths.w);");
    line(text, "FIND_CELL();\nu32 rest = cell;");
    for (int i = tiling->axes.count - 1; i >= 0; i--)
        line(text, "const index_t %s = take(&rest, extent.s%d);",
             tiling->pass->grid[tiling->axes.items[i]]->label, MAX_RANK - tiling->axes.count + i);
    for (int i = 0; i < facts->reductions.count; i++) {
        const Array *result = facts->reductions.items[i].array;
        const char *label = result->label, *type = print_type(printer, result->fed),
                   *identity = print_initializer(printer, result->identity),
                   *total = format(arena, sums_floats(result) ? "%ssettled" : "%stotal", label);
        line(text, "local %s %sshares[SHARERS > 1 ? GROUP : 1];\n%s %stotal = %s;", type, label,
             type, label, identity);
        if (sums_floats(result)) line(text, "%s %ssettled = %s;", type, label, identity);
        print_joining(printer, text, result, "EACH_OWN_PART",
                      format(arena, "%spartials[part * CELLS + cell]", label));
        line(text, "SHARE_WITH_FIRST(%sshares, %s);", label, total);
        print_joining(printer, text, result, "EACH_OTHER_SHARE",
                      format(arena, "%sshares[share]", label));
        line(text, "if (sharer == 0 && cell < CELLS) {");
        print_delivery(printer, text, &facts->reductions.items[i], total);
        line(text, "}");
    }
    line(text, "}");
}

void print_tiled_kernels(Printer *printer, Text *text, const Tiling *tiling) {
    line(text, "/* The body, at the points of one tile. */");
    open_entry(printer, text, tiling, TASK_VISIT);
    if (tiling->is_uneven) line(text, "local Ballot ballot;");
    for (int i = 0; i < tiling->slabs.count; i++)
        print_slab(printer, text, &tiling->slabs.items[i]);
    line(text, "FIND_TILE(extent);");
    print_outer_axes(text, tiling);
    print_tiled_body(printer, text, tiling);
    line(text, "}");
    if (tiling->folded.count) print_merge(printer, text, tiling);
}
