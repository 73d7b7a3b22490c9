/* A mutex. C11's threads.h is missing on macOS. */
#ifndef KSPEC_RUNTIME_LOCK_H
#define KSPEC_RUNTIME_LOCK_H

#ifdef _WIN32
#include <windows.h>
typedef SRWLOCK Lock;
static inline void lock_create(Lock *lock) { InitializeSRWLock(lock); }
static inline void lock_destroy(Lock *lock) { (void)lock; }
static inline void lock_acquire(Lock *lock) { AcquireSRWLockExclusive(lock); }
static inline void lock_release(Lock *lock) { ReleaseSRWLockExclusive(lock); }
#else
#include <pthread.h>
typedef pthread_mutex_t Lock;
static inline void lock_create(Lock *lock) { pthread_mutex_init(lock, NULL); }
static inline void lock_destroy(Lock *lock) { pthread_mutex_destroy(lock); }
static inline void lock_acquire(Lock *lock) { pthread_mutex_lock(lock); }
static inline void lock_release(Lock *lock) { pthread_mutex_unlock(lock); }
#endif

#endif
