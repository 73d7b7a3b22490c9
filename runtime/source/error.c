#include "error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MESSAGE_ROOM = 16384 }; /* for the start of a build log */

static _Thread_local struct {
    char message[MESSAGE_ROOM];
    cl_int code;
} latest; /* NOLINT(cppcoreguidelines-avoid-non-const-global-variables): one for each thread */

const char *kspec_last_error(void) { return latest.message; }

cl_int kspec_last_opencl_error(void) { return latest.code; }

void kspec_record(const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    vsnprintf(latest.message, MESSAGE_ROOM, pattern, arguments);
    va_end(arguments);
    latest.code = CL_SUCCESS;
}

void kspec_append_error(const char *pattern, ...) {
    size_t used = strlen(latest.message);
    va_list arguments;
    va_start(arguments, pattern);
    vsnprintf(latest.message + used, MESSAGE_ROOM - used, pattern, arguments);
    va_end(arguments);
}

kspec_status kspec_blame(kspec_status status, const char *subject) {
    size_t added = status ? strlen(subject) + 2 : MESSAGE_ROOM;
    if (added >= MESSAGE_ROOM) return status;
    memmove(latest.message + added, latest.message, MESSAGE_ROOM - 1 - added);
    memcpy(latest.message, subject, added - 2);
    memcpy(latest.message + added - 2, (const char[]){':', ' '}, 2);
    return status;
}

#define NAMED(code)                                                                                \
    { code, #code }

static const char *code_name(cl_int code) {
    static const struct {
        cl_int code;
        const char *name;
    } names[] = {
        NAMED(CL_DEVICE_NOT_AVAILABLE),
        NAMED(CL_COMPILER_NOT_AVAILABLE),
        NAMED(CL_MEM_OBJECT_ALLOCATION_FAILURE),
        NAMED(CL_OUT_OF_RESOURCES),
        NAMED(CL_OUT_OF_HOST_MEMORY),
        NAMED(CL_BUILD_PROGRAM_FAILURE),
        NAMED(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST),
        NAMED(CL_INVALID_VALUE),
        NAMED(CL_INVALID_CONTEXT),
        NAMED(CL_INVALID_COMMAND_QUEUE),
        NAMED(CL_INVALID_MEM_OBJECT),
        NAMED(CL_INVALID_IMAGE_SIZE),
        NAMED(CL_INVALID_BUILD_OPTIONS),
        NAMED(CL_INVALID_KERNEL_NAME),
        NAMED(CL_INVALID_ARG_SIZE),
        NAMED(CL_INVALID_KERNEL_ARGS),
        NAMED(CL_INVALID_WORK_GROUP_SIZE),
        NAMED(CL_INVALID_WORK_ITEM_SIZE),
        NAMED(CL_INVALID_GLOBAL_OFFSET),
        NAMED(CL_INVALID_EVENT_WAIT_LIST),
        NAMED(CL_INVALID_EVENT),
        NAMED(CL_INVALID_OPERATION),
        NAMED(CL_INVALID_BUFFER_SIZE),
        NAMED(CL_INVALID_GLOBAL_WORK_SIZE),
    };
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (names[i].code == code) return names[i].name;
    return "OpenCL error";
}

kspec_status kspec_opencl(cl_int code, const char *action) {
    if (code == CL_SUCCESS) return KSPEC_OK;
    kspec_record("could not %s: %s (%d)", action, code_name(code), (int)code);
    latest.code = code;
    if (code == CL_BUILD_PROGRAM_FAILURE) return KSPEC_BUILD_FAILED;
    return code == CL_MEM_OBJECT_ALLOCATION_FAILURE || code == CL_OUT_OF_HOST_MEMORY
               ? KSPEC_OUT_OF_MEMORY
               : KSPEC_OPENCL_FAILED;
}
