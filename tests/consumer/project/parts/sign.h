#ifndef SIGN
#define SIGN (-1)
#include "flip.h"
#endif
