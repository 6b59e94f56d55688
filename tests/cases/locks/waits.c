/* Makes one thread wait for each kind of lock, and prints how long it found the waits and holds to be. */
#define _GNU_SOURCE
#include <assert.h>
#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER, sleeper = PTHREAD_MUTEX_INITIALIZER;
static pthread_mutex_t checked = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP, counter = PTHREAD_MUTEX_INITIALIZER;
static pthread_rwlock_t shelf = PTHREAD_RWLOCK_INITIALIZER;
static pthread_spinlock_t spinner;
static sem_t tickets;
static atomic_int stage;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec / 1e9;
}

#define TIMED(name, call) \
    do { \
        stage++; \
        double start = now(); \
        assert((call) == 0); \
        printf("%s,%.9f\n", name, now() - start); \
    } while (0)

static void *waiter(void *unused) {
    assert(pthread_mutex_trylock(&gate) == EBUSY);
    assert(pthread_mutex_timedlock(&gate, &(struct timespec){0}) == ETIMEDOUT);
    assert(sem_trywait(&tickets) == -1 && errno == EAGAIN);
    errno = EDOM;
    TIMED("gate", pthread_mutex_lock(&gate));
    TIMED("shelf", pthread_rwlock_rdlock(&shelf));
    TIMED("spinner", pthread_spin_lock(&spinner));
    errno = EDOM;
    TIMED("tickets", sem_wait(&tickets) || errno != EDOM);
    return unused;
}

static void keep_waiting(int expected_stage) {
    while (stage < expected_stage)
        usleep(1000);
    usleep(300000);
}

static void *count(void *unused) {
    for (int i = 0; i < 50000; i++) {
        pthread_mutex_lock(&counter);
        pthread_mutex_unlock(&counter);
    }
    return unused;
}

__attribute__((noinline)) static void nameless(void) {
    pthread_mutex_t *mutex = calloc(1, sizeof *mutex);
    pthread_mutex_lock(mutex);
    assert(pthread_mutex_unlock(mutex) == 0);
}

int main(void) {
    puts("label,seconds");
    pthread_t threads[4];
    pthread_spin_init(&spinner, 0);
    sem_init(&tickets, 0, 0);
    pthread_mutex_lock(&gate);
    double start = now();
    pthread_rwlock_wrlock(&shelf);
    pthread_spin_lock(&spinner);
    pthread_create(threads, NULL, waiter, NULL);
    keep_waiting(1);
    printf("held,%.9f\n", now() - start);
    pthread_mutex_unlock(&gate);
    keep_waiting(2);
    pthread_rwlock_unlock(&shelf);
    keep_waiting(3);
    pthread_spin_unlock(&spinner);
    keep_waiting(4);
    sem_post(&tickets);
    pthread_join(threads[0], NULL);

    pthread_cond_t never = PTHREAD_COND_INITIALIZER;
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec++;
    pthread_mutex_lock(&sleeper);
    while (pthread_cond_timedwait(&never, &sleeper, &deadline) != ETIMEDOUT)
        continue;
    pthread_mutex_unlock(&sleeper);

    assert(pthread_mutex_lock(&checked) == 0 && pthread_mutex_lock(&checked) == EDEADLK);
    nameless();
    for (int i = 0; i < 4; i++)
        pthread_create(&threads[i], NULL, count, NULL);
    for (int i = 0; i < 4; i++)
        pthread_join(threads[i], NULL);
}
