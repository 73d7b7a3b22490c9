#pragma once
#include "sign.h"

int flip(int value) { return value * SIGN; }
