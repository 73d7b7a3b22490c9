/* What NVIDIA's driver needs beyond OpenCL. */
#ifndef KSPEC_RUNTIME_NVIDIA_H
#define KSPEC_RUNTIME_NVIDIA_H

#include "context.h"

/* Its major compute capability, which no macro tells a kernel; 0 for other makers' devices. */
cl_int kspec_nvidia_generation(const kspec_device_info *device, cl_uint *generation);

/* From generation 9 on, NVIDIA's assembler has two faults. It turns min(min(a, -b), c) into one
 * instruction, and loses the minus. And it takes min(a, c) == c for a <= c, if they have 16 bits
 * and it finds c constant. Any arithmetic can be simplified to either, so the source cannot avoid
 * them. This builds a program again if it has a negation, or a short extreme that it compares, with
 * those in disguise. The program must be launched in one dimension. */
cl_int kspec_nvidia_rebuild(const kspec_context *context, cl_program *program);
/* The PTX so mended, for the caller to free; NULL without memory. */
char *kspec_nvidia_mend(const char *assembly);

#endif
