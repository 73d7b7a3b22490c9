/* Which output of an op may be the very same array as an input, in a launch or in a call. */
#ifndef KSPEC_IR_ALIASING_H
#define KSPEC_IR_ALIASING_H

#include "ir/ir.h"

/* `only` is the op's one pass. */
bool may_alias(const Pass *only, const Array *output, const Array *input);

#endif
