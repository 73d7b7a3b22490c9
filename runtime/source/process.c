#include "process.h"

#ifdef _WIN32
static void notice_forks(void) {}
bool kspec_is_forked(void) { return false; }
#else
#include <pthread.h>

/* This is a fact about the whole process, and getpid would cost each launch a system call. It is
 * set only in a new child, which has one thread. */
static bool forked; /* NOLINT(cppcoreguidelines-avoid-non-const-global-variables) */

static void mark_child(void) { forked = true; }

static void add_handler(void) { pthread_atfork(NULL, NULL, mark_child); }

static void notice_forks(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, add_handler);
}

bool kspec_is_forked(void) { return forked; }
#endif

kspec_status kspec_check_process(void) {
    if (!kspec_is_forked()) return KSPEC_OK;
    return FAIL(KSPEC_NO_DEVICE,
                "this process was forked from one that had used OpenCL, whose drivers do not "
                "survive a fork; fork before the first call, or exec after it");
}

kspec_status kspec_enter_opencl(void) {
    notice_forks();
    return kspec_check_process();
}
