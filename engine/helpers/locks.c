/* mode=locks: POSIX's locks. Each is tried first, and only a thread that finds it busy has its stack taken.
 */
#include "helpers/locks_ledger.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <semaphore.h>

/* A robust mutex whose owner died is acquired all the same. */
static AttemptEnd end_of(int status) {
    if (status == 0 || status == EOWNERDEAD)
        return ATTEMPT_ACQUIRED;
    return status == EBUSY || status == ETIMEDOUT || status == EINTR ? ATTEMPT_FAILED : ATTEMPT_INVALID;
}

/* libc may refuse a bad deadline even for a free lock, so such a call is left to it. */
static bool is_valid(clockid_t clock, const struct timespec *deadline) {
    return (clock == CLOCK_REALTIME || clock == CLOCK_MONOTONIC) && deadline && deadline->tv_nsec >= 0 &&
           deadline->tv_nsec < 1000000000;
}

/* Defines FUNCTION, whose first parameter is `lock`. */
#define ACQUIRE(function, kind, try_function, valid, parameters, ...)                                        \
    EXPORTED int function parameters {                                                                       \
        Attempt attempt = attempt_begin(lock, kind, #function);                                              \
        int status = (valid) ? NEXT(try_function)(lock) : EINVAL;                                            \
        if (status == EBUSY)                                                                                 \
            attempt_wait(&attempt);                                                                          \
        if (status == EBUSY || !(valid) || status == EDEADLK)                                                \
            status = NEXT(function)(__VA_ARGS__);                                                            \
        attempt_end(&attempt, end_of(status));                                                               \
        return status;                                                                                       \
    }

#define TRY(function, kind, Type)                                                                            \
    EXPORTED int function(__typeof__(Type) *lock) {                                                          \
        Attempt attempt = attempt_begin(lock, kind, #function);                                              \
        int status = NEXT(function)(lock);                                                                   \
        attempt_end(&attempt, end_of(status));                                                               \
        return status;                                                                                       \
    }

#define RELEASE(function, Type)                                                                              \
    EXPORTED int function(__typeof__(Type) *lock) {                                                          \
        Release release = release_begin(lock);                                                               \
        int status = NEXT(function)(lock);                                                                   \
        release_end(release);                                                                                \
        return status;                                                                                       \
    }

/* The four ways to ask for a lock: PREFIX, then nothing, "try", "timed" or "clock", then VERB. */
#define FAMILY(prefix, verb, kind, Type)                                                                     \
    TRY(prefix##try##verb, kind, Type)                                                                       \
    ACQUIRE(prefix##verb, kind, prefix##try##verb, true, (__typeof__(Type) *lock), lock)                     \
    ACQUIRE(prefix##timed##verb, kind, prefix##try##verb, is_valid(CLOCK_REALTIME, deadline),                \
            (__typeof__(Type) *lock, const struct timespec *deadline), lock, deadline)                       \
    ACQUIRE(prefix##clock##verb, kind, prefix##try##verb, is_valid(clock, deadline),                         \
            (__typeof__(Type) *lock, clockid_t clock, const struct timespec *deadline), lock, clock,         \
            deadline)

FAMILY(pthread_mutex_, lock, LOCK_MUTEX, pthread_mutex_t)
RELEASE(pthread_mutex_unlock, pthread_mutex_t)

FAMILY(pthread_rwlock_, rdlock, LOCK_RWLOCK, pthread_rwlock_t)
FAMILY(pthread_rwlock_, wrlock, LOCK_RWLOCK, pthread_rwlock_t)
RELEASE(pthread_rwlock_unlock, pthread_rwlock_t)

TRY(pthread_spin_trylock, LOCK_SPINLOCK, pthread_spinlock_t)
ACQUIRE(pthread_spin_lock, LOCK_SPINLOCK, pthread_spin_trylock, true, (pthread_spinlock_t * lock), lock)
RELEASE(pthread_spin_unlock, pthread_spinlock_t)

/* Semaphores report through errno, and a wait is a point of cancellation even if it need not wait. */
#define TAKE(function, valid, parameters, ...)                                                               \
    EXPORTED int function parameters {                                                                       \
        if (!(valid))                                                                                        \
            return NEXT(function)(__VA_ARGS__);                                                              \
        pthread_testcancel();                                                                                \
        Attempt attempt = attempt_begin(sem, LOCK_SEMAPHORE, #function);                                     \
        int saved_errno = errno, result = NEXT(sem_trywait)(sem);                                            \
        if (result != 0) {                                                                                   \
            errno = saved_errno;                                                                             \
            attempt_wait(&attempt);                                                                          \
            result = NEXT(function)(__VA_ARGS__);                                                            \
        }                                                                                                    \
        attempt_end(&attempt, end_of(result ? errno : 0));                                                   \
        return result;                                                                                       \
    }

TAKE(sem_wait, true, (sem_t * sem), sem)
TAKE(sem_timedwait, is_valid(CLOCK_REALTIME, abstime), (sem_t * sem, const struct timespec *abstime), sem,
     abstime)
TAKE(sem_clockwait, is_valid(clock, abstime), (sem_t * sem, clockid_t clock, const struct timespec *abstime),
     sem, clock, abstime)
RELEASE(sem_post, sem_t)

/* A signal handler may post, and must not be the one that looks the function up. */
__attribute__((constructor)) static void find_sem_post(void) {
    sem_t unused;
    sem_init(&unused, 0, 0);
    sem_post(&unused);
}

EXPORTED int sem_trywait(sem_t *sem) {
    Attempt attempt = attempt_begin(sem, LOCK_SEMAPHORE, __func__);
    int result = NEXT(sem_trywait)(sem);
    attempt_end(&attempt, result ? ATTEMPT_FAILED : ATTEMPT_ACQUIRED);
    return result;
}

/* Before glibc 2.36, RTLD_NEXT finds the oldest version of a function, which on x86-64 takes another type of
 * condition variable (glibc bug 14932). */
static void *next_wait(const char *name) {
    void *function = dlvsym(RTLD_NEXT, name, "GLIBC_2.3.2");
    return function ? function : preload_next(name);
}

#define AWAIT(function, parameters, ...)                                                                     \
    EXPORTED int function parameters {                                                                       \
        static __typeof__(function) *_Atomic next;                                                           \
        if (!next)                                                                                           \
            next = next_wait(#function);                                                                     \
        Release release = release_begin(mutex);                                                              \
        release_end(release);                                                                                \
        int status = next(__VA_ARGS__);                                                                      \
        release_undo(mutex, release);                                                                        \
        return status;                                                                                       \
    }

AWAIT(pthread_cond_wait, (pthread_cond_t * cond, pthread_mutex_t *mutex), cond, mutex)
AWAIT(pthread_cond_timedwait, (pthread_cond_t * cond, pthread_mutex_t *mutex, const struct timespec *abstime),
      cond, mutex, abstime)
AWAIT(pthread_cond_clockwait,
      (pthread_cond_t * cond, pthread_mutex_t *mutex, clockid_t clock, const struct timespec *abstime), cond,
      mutex, clock, abstime)
