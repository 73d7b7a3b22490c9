/* The files that a hand-written kernel includes. */
#ifndef KSPEC_CHECK_INCLUDE_H
#define KSPEC_CHECK_INCLUDE_H

#include "check/checker.h"

/* `kernel` with each included file in place of its #include, and ending in a line break. `path` is
 * the spec's name for it. The files become dependencies of the module. */
const Source *embed_includes(Checker *checker, const Source *kernel, Word path);

#endif
