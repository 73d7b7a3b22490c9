/* The C file is compiled in a temporary folder, beside copies of the runtime's headers, so it needs
 * nothing installed. It finds the runtime's functions in kspec itself. */
#include "workbench/reference.h"

#include "headers.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* All that the runtime's headers use of OpenCL's. */
static const char opencl_types[] =
    "typedef int cl_int;\ntypedef unsigned long long cl_mem_flags;\n"
    "typedef void *cl_device_id, *cl_context, *cl_command_queue, *cl_event, *cl_mem;\n";

typedef struct Folder {
    Arena *arena;
    const char *path;
    Strings made; /* to remove, last first */
} Folder;

static const char *claim(Folder *folder, const char *name) {
    const char *path = format(folder->arena, "%s/%s", folder->path, name);
    APPEND(folder->arena, folder->made, path);
    return path;
}

static bool add_file(Folder *folder, const char *name, const char *text) {
    size_t parent = strcspn(name, "/");
    if (name[parent]) mkdir(claim(folder, arena_string(folder->arena, name, parent)), 0700);
    FILE *file = fopen(claim(folder, name), "wb");
    bool written = file && fputs(text, file) >= 0;
    return file && fclose(file) == 0 && written;
}

static bool add_sources(Folder *folder, const Generated *generated) {
    for (int i = 0; i < COUNT_OF(headers); i++)
        if (!add_file(folder, format(folder->arena, "%s.h", headers[i].name),
                      (const char *)headers[i].text))
            return false;
    return add_file(folder, "CL/cl.h", opencl_types) &&
           add_file(folder, "spec.h", generated->header) &&
           add_file(folder, "spec.c", generated->source);
}

/* Returns the shell's exit status, or -1. As in Make, CC may hold several words. */
static int run_compiler(const char *folder) {
    static const char command[] = "${CC:-cc} -std=c99 -O1 -ffp-contract=off -w -shared -fPIC "
                                  "-I\"$0\" -o \"$0/spec.so\" \"$0/spec.c\" -lm";
    fflush(NULL);
    pid_t child = fork();
    if (!child) {
        execl("/bin/sh", "sh", "-c", command, folder, (char *)NULL);
        _exit(1);
    }
    int status = 0;
    return child > 0 && waitpid(child, &status, 0) == child && WIFEXITED(status)
               ? WEXITSTATUS(status)
               : -1;
}

static bool compile_and_load(Workbench *workbench, const Compiled *compiled, Folder *folder,
                             Reference *reference) {
    enum { SHELL_FOUND_NOTHING = 127 };
    const char *compiler = getenv("CC") && *getenv("CC") ? getenv("CC") : "cc",
               *library = claim(folder, "spec.so");
    if (!add_sources(folder, &compiled->generated))
        return complain(workbench, RESULT_MISUSE, "cannot write in '%s': %s", folder->path,
                        strerror(errno));
    int status = run_compiler(folder->path);
    if (status == SHELL_FOUND_NOTHING)
        return complain(
            workbench, RESULT_MISUSE,
            "verify needs a C compiler for the reference, and there is no '%s'; install "
            "one, or name one in CC",
            compiler);
    if (status)
        return complain(workbench, RESULT_MISUSE,
                        "the C compiler '%s' could not compile the reference of '%s'", compiler,
                        compiled->op->name);
    reference->library = dlopen(library, RTLD_NOW | RTLD_LOCAL);
    const char *list = format(folder->arena, "kspec_ops_%s", workbench->module->name);
    const kspec_op *const *ops = reference->library ? dlsym(reference->library, list) : NULL;
    if (!ops)
        return complain(workbench, RESULT_MISUSE,
                        "cannot load the reference that '%s' compiled: %s", compiler, dlerror());
    reference->function = ops[0]->reference;
    return true;
}

bool load_reference(Workbench *workbench, const Compiled *compiled, Reference *reference) {
    const char *parent = getenv("TMPDIR") && *getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp";
    Folder folder = {.arena = workbench->arena,
                     .path = mkdtemp(format(workbench->arena, "%s/kspec-XXXXXX", parent))};
    if (!folder.path)
        return complain(workbench, RESULT_MISUSE, "cannot make a folder in '%s': %s", parent,
                        strerror(errno));
    bool loaded = compile_and_load(workbench, compiled, &folder, reference);
    while (folder.made.count) remove(folder.made.items[--folder.made.count]);
    remove(folder.path);
    return loaded;
}

void unload_reference(Reference *reference) {
    if (reference->library) dlclose(reference->library);
}
