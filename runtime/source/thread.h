/* A thread that is started and joined. C11's threads.h is missing on macOS. */
#ifndef KSPEC_RUNTIME_THREAD_H
#define KSPEC_RUNTIME_THREAD_H

#include <stdbool.h>

#ifdef _WIN32
#include <windows.h>
#define THREAD_FUNCTION(name, state) DWORD WINAPI name(void *(state))
typedef HANDLE Thread;
static inline bool thread_start(Thread *thread, LPTHREAD_START_ROUTINE function, void *state) {
    *thread = CreateThread(NULL, 0, function, state, 0, NULL);
    return *thread != NULL;
}
static inline void thread_join(Thread thread) {
    WaitForSingleObject(thread, INFINITE);
    CloseHandle(thread);
}
#else
#include <pthread.h>
#define THREAD_FUNCTION(name, state)                                                               \
    void *name(void *(state)) /* NOLINT(bugprone-macro-parentheses) */
typedef pthread_t Thread;
static inline bool thread_start(Thread *thread, void *(*function)(void *), void *state) {
    return pthread_create(thread, NULL, function, state) == 0;
}
static inline void thread_join(Thread thread) { pthread_join(thread, NULL); }
#endif

#endif
