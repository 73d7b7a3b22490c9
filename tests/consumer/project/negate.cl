#include "parts/flip.h"
#include "parts/sign.h"

kernel void negate(global int *values) {
    values[get_global_id(0)] = __LINE__ == 5 ? flip(values[get_global_id(0)]) : 0;
}
