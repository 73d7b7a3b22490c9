/* Runs the compilers on a spec in the current folder. Their errors go to the file `log`. */
#ifndef KSPEC_RANDOM_PROGRAM_H
#define KSPEC_RANDOM_PROGRAM_H

#include "model/tree.h"

enum { MESSAGE_SIZE = 2048 };

/* As random.kspec. */
void write_spec(Spec *spec);
/* The exit status, or -1 if it did not start or did not end by itself. */
int run_program(const char *const *words);
/* Sends this process's errors to an empty log. */
void start_log(void);
/* The log from its first error on, or else all of it, less Clang's counts of warnings. */
const char *read_log(char text[MESSAGE_SIZE]);

#endif
