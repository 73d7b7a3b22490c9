/* Compares an extern op's declaration with the kernel that the driver built. */
#include "launch.h"

#include "view.h"

#include <stdlib.h>
#include <string.h>

static const char *const opencl_names[] = {"",      "uchar", "ushort", "uint",  "ulong", "char",
                                           "short", "int",   "long",   "float", "double"};

typedef struct Argument {
    cl_kernel_arg_address_qualifier space;
    cl_kernel_arg_access_qualifier access;
    char type[256], name[256];
} Argument;

static cl_int describe(cl_kernel kernel, cl_uint index, Argument *argument) {
    cl_int code = clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER,
                                     sizeof argument->space, &argument->space, NULL);
    if (code == CL_SUCCESS)
        code = clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ACCESS_QUALIFIER,
                                  sizeof argument->access, &argument->access, NULL);
    if (code == CL_SUCCESS)
        code = clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_TYPE_NAME, sizeof argument->type,
                                  argument->type, NULL);
    return code == CL_SUCCESS ? clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_NAME,
                                                   sizeof argument->name, argument->name, NULL)
                              : code;
}

/* A pointer may be to lanes or to whole elements. A struct or a typedef is taken on trust. */
static bool type_agrees(const kspec_parameter *parameter, const char *name) {
    for (int scalar = KSPEC_U8; scalar <= KSPEC_F64; scalar++) {
        size_t length = strlen(opencl_names[scalar]);
        if (strncmp(name, opencl_names[scalar], length) != 0) continue;
        char *rest = NULL;
        long lanes = strtol(name + length, &rest, 10);
        if (rest[strspn(rest, " *")]) continue;
        if (scalar != (parameter->type.scalar >= KSPEC_F16 ? KSPEC_U16 : parameter->type.scalar))
            return false;
        if (parameter->role == KSPEC_SCALAR) return (lanes ? lanes : 1) == parameter->type.lanes;
        return !lanes || (lanes == parameter->type.lanes && lanes != 3);
    }
    return true;
}

static bool agrees(const kspec_parameter *parameter, const Argument *argument) {
    bool is_image = strstr(argument->type, "image") && strstr(argument->type, "d_t");
    if (parameter->type.is_image)
        return strstr(argument->type, "image2d_t") &&
               (argument->access == CL_KERNEL_ARG_ACCESS_READ_ONLY) ==
                   (parameter->role == KSPEC_IN);
    if (is_image || !type_agrees(parameter, argument->type)) return false;
    if (parameter->role == KSPEC_SCALAR) return argument->space == CL_KERNEL_ARG_ADDRESS_PRIVATE;
    if (parameter->role == KSPEC_LOCAL) return argument->space == CL_KERNEL_ARG_ADDRESS_LOCAL;
    return argument->space == CL_KERNEL_ARG_ADDRESS_GLOBAL ||
           (parameter->role == KSPEC_IN && argument->space == CL_KERNEL_ARG_ADDRESS_CONSTANT);
}

static void show_declaration(const kspec_op *op) {
    static const char *const roles[] = {"", "in ", "out ", "out ", "inout ", "", "local "};
    kspec_append_error("\n  declared: %s(", op->extern_kernel);
    for (int i = 0; i < op->parameter_count; i++) {
        const kspec_parameter *parameter = &op->parameters[i];
        kspec_append_error("%s%s%s: %s%s", i ? ", " : "", roles[parameter->role], parameter->name,
                           parameter->type.is_image ? "image " : "",
                           kspec_element_words(parameter->type).text);
        for (const kspec_step *step = op->checks; step->action != KSPEC_END; step++)
            if (step->action == KSPEC_SHAPE && step->formulas &&
                strcmp(step->name, parameter->name) == 0)
                kspec_append_error("[%s]", step->formulas);
    }
    kspec_append_error(")");
}

static void show_kernel(const kspec_op *op, cl_kernel kernel, cl_uint count) {
    kspec_append_error("\n  kernel:   %s(", op->extern_kernel);
    for (cl_uint i = 0; i < count; i++) {
        Argument argument = {.type = "?"};
        describe(kernel, i, &argument);
        const char *space = argument.access == CL_KERNEL_ARG_ACCESS_READ_ONLY    ? "read_only "
                            : argument.access == CL_KERNEL_ARG_ACCESS_WRITE_ONLY ? "write_only "
                            : argument.space == CL_KERNEL_ARG_ADDRESS_GLOBAL     ? "global "
                            : argument.space == CL_KERNEL_ARG_ADDRESS_LOCAL      ? "local "
                            : argument.space == CL_KERNEL_ARG_ADDRESS_CONSTANT   ? "constant "
                                                                                 : "";
        kspec_append_error("%s%s%s %s", i ? ", " : "", space, argument.type, argument.name);
    }
    kspec_append_error(")");
}

kspec_status kspec_check_signature(const kspec_op *op, cl_kernel kernel) {
    cl_uint count = 0, index = 0;
    TRY(kspec_opencl(clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL),
                     "query its kernel"));
    if (count == (cl_uint)op->parameter_count) {
        for (; index < count; index++) {
            Argument argument = {0};
            TRY(kspec_opencl(describe(kernel, index, &argument), "query its kernel's parameters"));
            if (!agrees(&op->parameters[index], &argument)) break;
        }
        if (index == count) return KSPEC_OK;
        kspec_record("the declaration of '%s' disagrees with the kernel",
                     op->parameters[index].name);
    } else {
        kspec_record("the spec declares %d parameters, but the kernel has %u", op->parameter_count,
                     count);
    }
    show_declaration(op);
    show_kernel(op, kernel, count);
    return KSPEC_BAD_SIGNATURE;
}
