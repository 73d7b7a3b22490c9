/* The facts as text, for `kspecc --dump=analyse`. */
#include "analyse/facts.h"

const char *offsets_text(Arena *arena, const Pass *pass, Offsets offsets) {
    const char *offset =
        offsets.stretch.low ? format(arena, "(%s..%s)", formula_text(arena, offsets.stretch.low),
                                     formula_text(arena, offsets.stretch.high))
        : offsets.low < offsets.high
            ? format(arena, "(%lld..%lld)", (long long)offsets.low, (long long)offsets.high)
            : format(arena, "%lld", (long long)offsets.low);
    if (!offsets.scale) return offset;
    const char *name = pass->grid[offsets.grid_axis]->name;
    if (offsets.scale > 1) name = format(arena, "%lld * %s", (long long)offsets.scale, name);
    return equal(offset, "0") ? name : format(arena, "%s + %s", name, offset);
}

static const char *index_text(Arena *arena, const Pass *pass, const Index *index) {
    if (index->kind == INDEX_AFFINE) return offsets_text(arena, pass, index->offsets);
    if (index->kind == INDEX_QUOTIENT)
        return format(arena, "%s / %s", pass->grid[index->offsets.grid_axis]->name,
                      formula_text(arena, index->divisor));
    Strings causes = {0};
    for (int axis = 0; axis < pass->rank; axis++)
        if (index->depends >> axis & 1) APPEND(arena, causes, pass->grid[axis]->name);
    if (index->depends & ON_LOOP) APPEND(arena, causes, "loop");
    if (index->depends & ON_STATE) APPEND(arena, causes, "data");
    return format(arena, "?(%s)", join(arena, causes, " "));
}

void dump_facts(Text *text, const Facts *facts) {
    Arena *arena = text->arena;
    line(text, "pass %d {", facts->pass->origins.items[0] + 1);
    for (int i = 0; i < facts->loops.bounded.count; i++) {
        const LaunchLoop *loop = &facts->loops.bounded.items[i];
        line(text, "loop %s from %s to %s", loop->counter,
             formula_text(arena, loop->values.low->definition),
             formula_text(arena, loop->values.high->definition));
    }
    for (int i = 0; i < facts->accesses.count; i++) {
        const Access *access = &facts->accesses.items[i];
        Strings indices = {0};
        for (int axis = 0; axis < access->array->rank; axis++)
            APPEND(arena, indices, index_text(arena, facts->pass, &access->indices[axis]));
        line(text, "%s %s[%s]",
             access->feed      ? "feed"
             : !access->writes ? "read"
             : access->reads   ? "update"
                               : "store",
             access->array->name, join(arena, indices, ", "));
    }
    line(text, "}");
}
