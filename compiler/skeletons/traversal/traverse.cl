/* The traversals. Each defines `traverse`, which calls the chosen kernel's stages, and the hooks
 * named `..._all`. OpenCL keeps images out of structs, so they are passed along beside those. */
#ifndef IMAGES
#define IMAGES
#define WITH_IMAGES
#endif
#define CONTEXT const Given *given, State *state, Walk *walk IMAGES
#define IN_CONTEXT given, state, walk WITH_IMAGES

INLINE void visit(CONTEXT, Block *block, Place at);
#if SWAR
INLINE void visit_pair(CONTEXT, Block *block, Place at);
#endif
#if HOISTS_COLUMNS
INLINE void hoist_column(CONTEXT, Place at);
#endif
#if HOISTS_ROWS
INLINE void hoist_row(CONTEXT, Place at, int count);
#endif

#if !SINKS
INLINE void start_all(CONTEXT, local Shared *shared) {}
INLINE void step_all(CONTEXT) {}
INLINE void turn_all(CONTEXT) {}
INLINE void finish_all(CONTEXT) {}
#endif

/* Neighbouring groups take the same points, each for another slice of a table. */
INLINE void take_slice(Walk *walk, u32 slices) {
    const u32 group = walk->group;
    walk->slice = group % slices, walk->group = group / slices;
    walk->groups = (u32)walk->groups / slices;
}

/* clang-format off */
#include "traversal/points.cl"
#include "traversal/blocks.cl"
#include "traversal/runs.cl"
#include "traversal/slabs.cl"
#include "traversal/tiles.cl"
#include "traversal/chunks.cl"
#include "traversal/panels.cl"
#include "traversal/patches.cl"
#include "traversal/rows.cl"
#include "traversal/ragged.cl"
