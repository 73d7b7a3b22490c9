/* The files of compiler/skeletons, embedded when the compiler is built. */
#include "emit/printer.h"

#include "skeletons.h"

const char *skeleton_text(const char *name) {
    const Skeleton *skeleton = skeletons;
    while (!equal(skeleton->name, name)) skeleton++;
    return (const char *)skeleton->text;
}
