/* A mutex and a condition variable. C11's threads.h is missing on macOS. */
#ifndef KSPEC_RUNTIME_LOCK_H
#define KSPEC_RUNTIME_LOCK_H

#ifdef _WIN32
#include <windows.h>
typedef SRWLOCK Lock;
static inline void lock_create(Lock *lock) { InitializeSRWLock(lock); }
static inline void lock_destroy(Lock *lock) { (void)lock; }
static inline void lock_acquire(Lock *lock) { AcquireSRWLockExclusive(lock); }
static inline void lock_release(Lock *lock) { ReleaseSRWLockExclusive(lock); }
typedef CONDITION_VARIABLE Condition;
static inline void condition_create(Condition *condition) {
    InitializeConditionVariable(condition);
}
static inline void condition_destroy(Condition *condition) { (void)condition; }
static inline void condition_announce(Condition *condition) { WakeAllConditionVariable(condition); }
static inline void condition_wait(Condition *condition, Lock *lock) {
    SleepConditionVariableSRW(condition, lock, INFINITE, 0);
}
#else
#include <pthread.h>
typedef pthread_mutex_t Lock;
static inline void lock_create(Lock *lock) { pthread_mutex_init(lock, NULL); }
static inline void lock_destroy(Lock *lock) { pthread_mutex_destroy(lock); }
static inline void lock_acquire(Lock *lock) { pthread_mutex_lock(lock); }
static inline void lock_release(Lock *lock) { pthread_mutex_unlock(lock); }
typedef pthread_cond_t Condition;
static inline void condition_create(Condition *condition) { pthread_cond_init(condition, NULL); }
static inline void condition_destroy(Condition *condition) { pthread_cond_destroy(condition); }
static inline void condition_announce(Condition *condition) { pthread_cond_broadcast(condition); }
static inline void condition_wait(Condition *condition, Lock *lock) {
    pthread_cond_wait(
        condition,
        lock); /* NOLINT(bugprone-spuriously-wake-up-functions, cert-con36-c, cert-con54-cpp) */
}
#endif

#endif
