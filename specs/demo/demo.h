/* What the demos share. They stop at the first failure, which a larger program would pass up. */
#ifndef KSPEC_DEMO_DEMO_H
#define KSPEC_DEMO_DEMO_H

#include <kernspec.h>

/* Exits with the runtime's message unless the status is KSPEC_OK. */
void check(kspec_status status);
_Noreturn void exit_with_usage(const char *usage);
/* Exits unless the word spells a number from `least` to `most`. */
double read_number(const char *word, double least, double most);

#endif
