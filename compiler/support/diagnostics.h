/* Errors and warnings, collected as the text that the user reads. */
#ifndef KSPEC_SUPPORT_DIAGNOSTICS_H
#define KSPEC_SUPPORT_DIAGNOSTICS_H

#include "support/map.h"
#include "support/source.h"
#include "support/text.h"

/* A call whose callee is being checked in its place. */
typedef struct CallSite {
    Span span;
    const char *callee;
    const void *declaration;
    const struct CallSite *outer;
} CallSite;

typedef struct Diagnostics {
    Text text;
    int errors, warnings;
    const char *instance; /* the generic instance being checked, named under each error */
    const CallSite *call; /* the innermost one, shown under each error with those that led to it */
    Map reported; /* places, so that each instance does not repeat an error */
    bool hidden; /* the last message was left out, and so are its hints */
} Diagnostics;

void report(Diagnostics *diagnostics, Span span, const char *pattern, ...) PRINTF_LIKE(3);
void warning(Diagnostics *diagnostics, Span span, const char *pattern, ...) PRINTF_LIKE(3);
/* These add to the last error or warning. */
void note(Diagnostics *diagnostics, Span span, const char *pattern, ...) PRINTF_LIKE(3);
void hint(Diagnostics *diagnostics, const char *pattern, ...) PRINTF_LIKE(2);
/* Hints at the closest of the space-separated `words`, if one is close. */
bool suggest(Diagnostics *diagnostics, const char *typed, const char *words);
/* Reports a word that is none of `words`: an unknown `what`. */
void unknown_word(Diagnostics *diagnostics, Span span, const char *what, const char *typed,
                  const char *words);
/* After an error from which it is not worth going on. */
void stop_reporting(Diagnostics *diagnostics);
bool too_many_errors(const Diagnostics *diagnostics);

#endif
