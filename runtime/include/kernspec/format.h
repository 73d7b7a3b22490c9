/* The descriptor format: all that kspecc and the runtime share. An op is a constant list of steps,
 * and the numbers in it are formulas that the runtime works out at each launch.
 *
 * A formula is a C expression with `?: || && & == != < <= > >= << >> + - * / % !`, in checked
 * 64-bit integers or in f64. Formulas in one string are separated by commas. They may name:
 *
 *   - scalar parameters, and what earlier steps named;
 *   - of an array: `.offset`, `.address` (which has the alignment of its first element), `.dense`,
 *     `.shape0` to `.shape3`, and `.pitch0` to `.pitch3` in bytes;
 *   - of the device: `$cpu` (the kernel family), `$units`, `$group_limit`, `$local_memory`, and
 *     `$nvidia`, which is the major compute capability of NVIDIA's GPUs and 0 for other devices;
 *   - in the plan, `$specialize`, which is 1 once the arguments' values have been used enough to be
 *     worth kernels of their own. It changes between launches, so no result may depend on it;
 *   - `min max abs sqrt floor ceil ldexp f32 f64 int isnan isinf isfinite`, `cover(a, b)` for
 *     a / b rounded up, `power(a)` for the largest power of two up to a, and `lowest(a)` for a's
 *     lowest set bit;
 *   - three functions whose values may need all of u64, as scalars may: `before(a)` for a - 1,
 *     `distance(a, b)` for b - a, and `fraction(a, b)` for the first 64 bits of a / b's fraction.
 */
#ifndef KERNSPEC_FORMAT_H
#define KERNSPEC_FORMAT_H

#define KSPEC_DESCRIPTOR_VERSION 3

enum { KSPEC_MOST_PARAMETERS = 64, KSPEC_SIZE_BITS = 48 }; /* of an op, and of an extent */

typedef enum kspec_action {
    KSPEC_END,
    /* An op's checks. */
    KSPEC_SIZE, /* names a size: the formula, or the next one that a host function was given */
    KSPEC_LET, /* names a value */
    KSPEC_SHAPE, /* the extents that the named array has */
    KSPEC_REQUIRE, /* refuses the launch unless the first formula holds; in the name, which is the
                      message, each `{}` shows a further formula */
    KSPEC_EDGES, /* names a buffer of bin edges, and a value that is 1 if every guess is right:
                    sample's kspec_scalar, bins, low, high, closed */
    KSPEC_COUNTER, /* names a loop's counter, with its first value. The checks from here to the next
                      COUNTER are made again as each turn starts */
    /* Its plan, which may use LET too. */
    KSPEC_SCRATCH, /* names a buffer of so many bytes; with a second formula, one that kernels find
                      and leave all zero */
    KSPEC_SECTION, /* selects the named part of the source, and forgets defines and arguments. Its
                      builds also get NVIDIA_GENERATION, which is `$nvidia`, and NEVER_SKIPS if no
                      kernel may return early at a BREAK */
    KSPEC_DEFINE, /* a LET that is also a -D option, less its `$` */
    KSPEC_ARGUMENT, /* a long or a long4; with no formula, the named buffer or scalar. Numbers
                       replace earlier ones of their name */
    KSPEC_RUN, /* the named kernel: groups, then work-items in each; skipped with no groups */
    KSPEC_LOOP, /* takes the steps up to its REPEAT for the named counter's first, end and stride */
    KSPEC_REPEAT,
    KSPEC_SWAP, /* exchanges the contents of two arrays, whose names are parted by a space */
    KSPEC_BREAK /* ends the loop if the named i64 is negative. That counts the BREAKs passed, and is
                   negated by the one that stops. In a loop with no loop inside it, kernels then do
                   nothing, so the runtime need not look at each BREAK */
} kspec_action;

typedef struct kspec_step {
    kspec_action action;
    const char *name, *formulas;
} kspec_step;

typedef enum kspec_role {
    KSPEC_SCALAR,
    KSPEC_IN,
    KSPEC_OUT, /* kernels only write it */
    KSPEC_RESULT, /* an output that kernels also read */
    KSPEC_INOUT,
    KSPEC_TEMP,
    KSPEC_LOCAL
} kspec_role;

enum { KSPEC_NEEDS_F64 = 1, KSPEC_NEEDS_64_BIT_ATOMICS = 2 };

/* Byte offsets in a KSPEC_EDGES buffer. Keys are the samples themselves if they are floats, and
 * otherwise i64, with the top bit of a u64 flipped. Reals are f64 for f64 samples, else f32. */
enum {
    KSPEC_EDGES_FIRST = 0, /* key: the least sample in range */
    KSPEC_EDGES_LAST = 8, /* key: the greatest */
    KSPEC_EDGES_ORIGIN =
        16, /* real: a guess is (sample - origin) * scale; integers count from FIRST */
    KSPEC_EDGES_SCALE = 24, /* real */
    KSPEC_EDGES_MARGIN = 32, /* real: a guess is right unless it is this near a whole number */
    KSPEC_EDGES_TOP = 40, /* u32: the bin of LAST */
    KSPEC_EDGES_STARTS = 48 /* keys: the least sample of each bin */
};

#endif
