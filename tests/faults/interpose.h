#ifndef KSPEC_TESTS_INTERPOSE_H
#define KSPEC_TESTS_INTERPOSE_H

/* Declares the two names that the linker's --wrap gives a function. */
#define INTERPOSE(name) __typeof__(name) __real_##name, __wrap_##name

#endif
