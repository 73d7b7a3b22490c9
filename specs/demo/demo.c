#include "demo.h"

#include <stdio.h>
#include <stdlib.h>

void check(kspec_status status) {
    if (status == KSPEC_OK) return;
    fprintf(stderr, "%s\n", kspec_last_error());
    exit(1);
}

_Noreturn void exit_with_usage(const char *usage) {
    fprintf(stderr, "usage: %s\n", usage);
    exit(2);
}

double read_number(const char *word, double least, double most) {
    char *end = NULL;
    double number = strtod(word, &end);
    if (end != word && !*end && number >= least && number <= most) return number;
    fprintf(stderr, "'%s' is not a number from %.10g to %.10g\n", word, least, most);
    exit(2);
}
