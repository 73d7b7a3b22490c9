/* What the printers of values and of whole specs share. */
#ifndef KSPEC_RANDOM_PRINTER_H
#define KSPEC_RANDOM_PRINTER_H

#include "model/tree.h"

#include <stdio.h>

typedef struct Printer {
    FILE *file;
    Type alias; /* is called T */
    bool in_signature; /* where the lets of the op are not yet known */
    bool has_getters; /* some reads go through a function that takes the array */
} Printer;

void put(const Printer *printer, const char *text);
void print_plain_type(const Printer *printer, Type type);
void print_type(const Printer *printer, Type type);
/* The node without its silent conversions. */
const Node *written(const Node *node);
void print_list(const Printer *printer, const char *open, Node *const *nodes, int count,
                const char *close);
void print_range(const Printer *printer, const char *before, Node *const *ends, bool closed);
bool has_getter(const Array *array);
/* In parentheses, if its precedence is below `least`. */
void print_value(const Printer *printer, const char *before, const Node *node, int least);

#endif
