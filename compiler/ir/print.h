/* The tree as text that reads like a spec, for `kspecc --dump`. Every conversion shows, and names
 * are labels. A stream is `label@`, and a buffer `#number`. */
#ifndef KSPEC_IR_PRINT_H
#define KSPEC_IR_PRINT_H

#include "ir/ir.h"
#include "support/text.h"

const char *expression_text(Arena *arena, const Expression *node);
void dump_block(Text *text, Block block);
void dump_control(Text *text, const Control *control);
void dump_pass(Text *text, const Pass *pass);

#endif
