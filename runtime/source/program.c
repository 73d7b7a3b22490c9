#include "program.h"

#include "array.h"
#include "nvidia.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_VARIANTS = 32 }; /* of one run in a plan */

static kspec_status check_needs(const kspec_context *context, const kspec_op *op) {
    const kspec_device_info *device = &context->device;
    if (op->needs & KSPEC_NEEDS_F64 && !device->has_f64)
        return FAIL(KSPEC_UNSUPPORTED, "it needs f64, which %s lacks", device->name);
    if (op->needs & KSPEC_NEEDS_64_BIT_ATOMICS && !device->has_64_bit_atomics)
        return FAIL(KSPEC_UNSUPPORTED, "it needs 64-bit atomics, which %s lacks", device->name);
    for (int i = 0; i < op->parameter_count; i++)
        if (op->parameters[i].type.is_image)
            TRY(kspec_image_supported(context, op->parameters[i].type));
    return KSPEC_OK;
}

static void free_kernel(Kernel *kernel) {
    if (kernel->handle) clReleaseKernel(kernel->handle);
    free(kernel->settings);
    free(kernel);
}

static void free_program(Program *program) {
    for (Kernel *kernel = program->kernels, *next = NULL; kernel; kernel = next) {
        next = kernel->next;
        free_kernel(kernel);
    }
    if (program->handle) clReleaseProgram(program->handle);
    free(program);
}

static void free_loaded(Loaded *loaded) {
    for (Program *program = loaded->programs, *next = NULL; program; program = next) {
        next = program->next;
        free_program(program);
    }
    kspec_script_free(&loaded->script);
    free(loaded->views);
    free(loaded->planned);
    free(loaded);
}

void kspec_loaded_free(Loaded *first) {
    for (Loaded *loaded = first, *next = NULL; loaded; loaded = next) {
        next = loaded->next;
        free_loaded(loaded);
    }
}

kspec_status kspec_load(kspec_context *context, const kspec_op *op, Loaded **loaded) {
    kspec_timing *timing = NULL;
    for (*loaded = context->loaded; *loaded; *loaded = (*loaded)->next) {
        if ((*loaded)->script.op != op) continue;
        if (!(*loaded)->is_taken) return KSPEC_OK;
        timing = (*loaded)->op_timing;
    }
    TRY(check_needs(context, op));
    Loaded *made = calloc(1, sizeof *made);
    if (!made) return NO_MEMORY();
    /* The plans for NVIDIA's GPUs are right on any device, which lets tests run them. */
    made->limits = (Limits){context->cpu_family, context->device.compute_units,
                            context->device.group_limit, context->device.local_memory,
                            getenv("KSPEC_TEST_NVIDIA") ? 9 : context->nvidia_generation};
    made->timing.op = op->name;
    made->op_timing = timing ? timing : &made->timing;
    for (const kspec_step *step = op->plan; step && step->action != KSPEC_END; step++)
        if (step->formulas && strstr(step->formulas, "$specialize")) made->can_specialize = true;
    made->views = calloc((size_t)op->parameter_count + 1, sizeof *made->views);
    made->planned =
        calloc((size_t)op->parameter_count * PARAMETER_SLOTS + 1, sizeof *made->planned);
    kspec_status status =
        made->views && made->planned ? kspec_script_compile(&made->script, op, true) : NO_MEMORY();
    if (status) free_loaded(made);
    TRY(status);
    made->next = context->loaded;
    *loaded = context->loaded = made;
    return KSPEC_OK;
}

/* Where the last #line before it puts a line of the source. Returns the file's name, which ends at
 * a quotation mark, or NULL. No piece of an extern op's source has more than one line. */
static const char *place_of(const kspec_op *op, long *line) {
    static const char directive[] = "#line ";
    const char *file = NULL;
    long wanted = *line, next = 1;
    for (const char *const *piece = op->source; *piece && next < wanted; piece++) {
        next += strchr(*piece, '\n') != NULL;
        if (strncmp(*piece, directive, strlen(directive)) != 0) continue;
        char *rest = NULL;
        *line = strtol(*piece + strlen(directive), &rest, 10) + (wanted - next);
        if (strchr(rest, '"')) file = strchr(rest, '"') + 1;
    }
    return file;
}

/* NVIDIA's log ignores #line and calls every source <kernel>. This gives an extern op's lines back
 * their own files and numbers. */
static void append_with_places(const kspec_op *op, const char *log) {
    static const char marker[] = "<kernel>:";
    kspec_append_error("\n");
    for (const char *found = strstr(log, marker); found; found = strstr(log, marker)) {
        char *rest = NULL;
        long line = strtol(found + strlen(marker), &rest, 10);
        const char *file = place_of(op, &line);
        if (file)
            kspec_append_error("%.*s%.*s:%ld", (int)(found - log), log, (int)strcspn(file, "\""),
                               file, line);
        else kspec_append_error("%.*s", (int)(rest - log), log);
        log = rest;
    }
    kspec_append_error("%s", log);
}

static void append_log(const kspec_context *context, const kspec_op *op, cl_program program) {
    size_t size = 0;
    clGetProgramBuildInfo(program, context->device.device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = calloc(size + 1, 1);
    if (log && clGetProgramBuildInfo(program, context->device.device, CL_PROGRAM_BUILD_LOG, size,
                                     log, NULL) == CL_SUCCESS)
        append_with_places(op, log);
    free(log);
}

static kspec_status describe_kernel(const kspec_context *context, Kernel *kernel) {
    cl_device_id device = context->device.device;
    cl_uint arguments = 0;
    TRY(kspec_opencl(clGetKernelWorkGroupInfo(kernel->handle, device, CL_KERNEL_WORK_GROUP_SIZE,
                                              sizeof kernel->group_limit, &kernel->group_limit,
                                              NULL),
                     "query a kernel"));
    TRY(kspec_opencl(clGetKernelWorkGroupInfo(kernel->handle, device, CL_KERNEL_LOCAL_MEM_SIZE,
                                              sizeof kernel->local_memory, &kernel->local_memory,
                                              NULL),
                     "query a kernel"));
    TRY(kspec_opencl(
        clGetKernelInfo(kernel->handle, CL_KERNEL_NUM_ARGS, sizeof arguments, &arguments, NULL),
        "query a kernel"));
    kernel->settings = calloc(arguments + 1, sizeof *kernel->settings);
    return kernel->settings ? KSPEC_OK : NO_MEMORY();
}

static kspec_status kernel_named(const kspec_context *context, Program *program, const char *name,
                                 Kernel **result) {
    for (*result = program->kernels; *result; *result = (*result)->next)
        if (strcmp((*result)->name, name) == 0) return KSPEC_OK;
    Kernel *kernel = calloc(1, sizeof *kernel);
    if (!kernel) return NO_MEMORY();
    cl_int code = CL_SUCCESS;
    *kernel = (Kernel){.program = program,
                       .name = name,
                       .handle = clCreateKernel(program->handle, name, &code),
                       .next = program->kernels};
    kspec_status status =
        code == CL_INVALID_KERNEL_NAME
            ? FAIL(KSPEC_BAD_SIGNATURE, "its source has no kernel named '%s'", name)
            : kspec_opencl(code, "create a kernel");
    if (!status) status = describe_kernel(context, kernel);
    if (status) free_kernel(kernel);
    else *result = program->kernels = kernel;
    return status;
}

static kspec_status compile(const kspec_context *context, const kspec_op *op, Program *program,
                            const char *options, const char *kernel_name) {
    cl_uint pieces = 0;
    while (op->source[pieces]) pieces++;
    cl_int code = CL_SUCCESS;
    program->handle =
        clCreateProgramWithSource(context->handle, pieces, (const char **)op->source, NULL, &code);
    if (code == CL_SUCCESS)
        code = clBuildProgram(program->handle, 1, &context->device.device, options, NULL, NULL);
    if (code == CL_SUCCESS && context->nvidia_generation >= 9 && !op->extern_kernel)
        code = kspec_nvidia_rebuild(context, &program->handle);
    kspec_status status = kspec_opencl(code, "build its kernels");
    if (status == KSPEC_BUILD_FAILED) append_log(context, op, program->handle);
    Kernel *kernel = NULL; /* some drivers do much of their work only when one is created */
    return status ? status : kernel_named(context, program, kernel_name, &kernel);
}

static void unlink_program(Loaded *loaded, const Program *program) {
    Program **link = &loaded->programs;
    while (*link != program) link = &(*link)->next;
    *link = program->next;
    for (Step *step = loaded->script.steps; step < loaded->script.steps + loaded->script.step_count;
         step++)
        if (step->kernel && step->kernel->program == program) step->kernel = NULL;
    loaded->is_planned = false;
}

/* If the run has all the variants that it may, takes out the one used longest ago. */
static Program *make_room(Loaded *loaded, const Step *run) {
    Program *oldest = NULL;
    int count = 0;
    for (Program *program = loaded->programs; program; program = program->next) {
        if (program->run != run || program->is_building) continue;
        if (!oldest || program->last_use < oldest->last_use) oldest = program;
        count++;
    }
    if (count < MOST_VARIANTS) return NULL;
    unlink_program(loaded, oldest);
    loaded->tallies.dropped++;
    return oldest;
}

/* Takes the program, and frees it on failure. Other threads launch meanwhile, and find it listed.
 */
static kspec_status build(kspec_context *context, Loaded *loaded, Program *program,
                          const char *options, const char *kernel_name) {
    program->is_building = true;
    program->next = loaded->programs;
    loaded->programs = program;
    lock_release(&context->lock);
    kspec_status status = compile(context, loaded->script.op, program, options, kernel_name);
    lock_acquire(&context->lock);
    Program *unwanted = status ? program : make_room(loaded, program->run);
    if (status) unlink_program(loaded, program);
    program->is_building = false;
    program->last_use = ++loaded->uses;
    condition_announce(&context->built);
    if (!unwanted) return status;
    lock_release(&context->lock); /* releasing a program may wait for the driver's compiler */
    free_program(unwanted);
    lock_acquire(&context->lock);
    return status;
}

/* -w, because some drivers print warnings, and the runtime prints only when asked. The language is
 * left at its default, the latest 1.x: with -cl-std=CL1.2, PoCL 7 loses its image functions. */
static kspec_status build_variant(kspec_context *context, Loaded *loaded, const Step *run) {
    size_t room = 128 + strlen(run->section->source->name), count = 0;
    for (const Step *step = run->section; step < run; step++) {
        if (!stands_at(step, KSPEC_DEFINE, run)) continue;
        room += strlen(step->source->name) + 32;
        count++;
    }
    Program *program = calloc(1, sizeof *program + count * sizeof *program->defines);
    char *options = program ? malloc(room) : NULL;
    if (!options) {
        free(program);
        return NO_MEMORY();
    }
    program->section = run->section;
    program->run = run;
    program->define_count = (int)count;
    size_t used = (size_t)snprintf(
        options, room, "-w %s%s-DNVIDIA_GENERATION=%u -D%s",
        context->device.rounds_division_correctly ? "-cl-fp32-correctly-rounded-divide-sqrt " : "",
        kspec_skips_kernels(context) ? "" : "-DNEVER_SKIPS ", context->nvidia_generation,
        run->section->source->name);
    for (const Step *step = run->section; step < run; step++) {
        if (!stands_at(step, KSPEC_DEFINE, run)) continue;
        program->defines[step->position] = step_integer(&loaded->script, step, 0);
        used += (size_t)snprintf(options + used, room - used, " -D%s=%lld", step->source->name + 1,
                                 (long long)program->defines[step->position]);
    }
    kspec_status status = build(context, loaded, program, options, run->source->name);
    free(options);
    return status;
}

static bool is_variant_for(const Program *program, const Script *script, const Step *run) {
    /* Passes that differ only in their arrays select the same section. */
    if (program->section != run->section &&
        strcmp(program->section->source->name, run->section->source->name) != 0)
        return false;
    int count = 0;
    for (const Step *step = run->section; step < run; step++) {
        if (!stands_at(step, KSPEC_DEFINE, run)) continue;
        if (step->position >= program->define_count ||
            program->defines[step->position] != step_integer(script, step, 0))
            return false;
        count++;
    }
    return count == program->define_count;
}

Program *kspec_find_variant(const Loaded *loaded, const Step *run) {
    if (run->kernel && is_variant_for(run->kernel->program, &loaded->script, run))
        return run->kernel->program;
    Program *program = loaded->programs;
    while (program && !is_variant_for(program, &loaded->script, run)) program = program->next;
    return program;
}

static kspec_status kernel_of(kspec_context *context, Program *program, const char *name,
                              Kernel **kernel) {
    if (!program->is_building) return kernel_named(context, program, name, kernel);
    condition_wait(&context->built, &context->lock);
    return KSPEC_OK;
}

kspec_status kspec_find_kernel(kspec_context *context, Loaded *loaded, Step *run, Kernel **kernel) {
    *kernel = NULL;
    Program *program = kspec_find_variant(loaded, run);
    if (!program) return build_variant(context, loaded, run);
    program->last_use = ++loaded->uses;
    if (run->kernel && run->kernel->program == program) *kernel = run->kernel;
    else TRY(kernel_of(context, program, run->source->name, kernel));
    if (*kernel) run->kernel = *kernel;
    return KSPEC_OK;
}

kspec_status kspec_find_extern_kernel(kspec_context *context, Loaded *loaded, Kernel **kernel) {
    const char *name = loaded->script.op->extern_kernel;
    *kernel = NULL;
    if (loaded->programs) return kernel_of(context, loaded->programs, name, kernel);
    Program *program = calloc(1, sizeof *program);
    return program ? build(context, loaded, program, "-w -cl-kernel-arg-info", name) : NO_MEMORY();
}
