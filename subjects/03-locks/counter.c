#include "counter.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdint.h>

enum { STRIPES = 16, LINE_BYTES = 128 }; /* Some processors fetch their 64-byte lines in pairs. */

typedef struct {
    _Alignas(LINE_BYTES) pthread_mutex_t lock;
    long count;
} Stripe;

static Stripe single, stripes[STRIPES];
static pthread_spinlock_t spinlock;
static pthread_rwlock_t rwlock = PTHREAD_RWLOCK_INITIALIZER;
static sem_t semaphore;
static atomic_long atomic_count;
static _Alignas(LINE_BYTES) atomic_long shards[MOST_THREADS];
static struct { _Alignas(LINE_BYTES) atomic_long count; } padded[MOST_THREADS];

static void add_to(Stripe *stripe) {
    pthread_mutex_lock(&stripe->lock);
    stripe->count++;
    pthread_mutex_unlock(&stripe->lock);
}

/* Fibonacci hashing: the top four bits of the product depend on every bit of X. */
static unsigned hash(uint64_t x) {
    return (x * 0x9E3779B97F4A7C15U) >> 60;
}

static void add_mutex(Request request) {
    (void)request;
    add_to(&single);
}

static void add_striped(Request request) {
    add_to(&stripes[request.key % STRIPES]);
}

static void add_by_address(Request request) {
    add_to(&stripes[(uintptr_t)request.item % STRIPES]);
}

static void add_hashed(Request request) {
    add_to(&stripes[hash((uintptr_t)request.item)]);
}

static void add_atomic(Request request) {
    (void)request;
    atomic_fetch_add(&atomic_count, 1);
}

static void add_sharded(Request request) {
    atomic_fetch_add(&shards[request.thread], 1);
}

static void add_padded(Request request) {
    atomic_fetch_add(&padded[request.thread].count, 1);
}

static void add_spinlock(Request request) {
    (void)request;
    pthread_spin_lock(&spinlock);
    single.count++;
    pthread_spin_unlock(&spinlock);
}

static void add_rwlock(Request request) {
    (void)request;
    pthread_rwlock_wrlock(&rwlock);
    single.count++;
    pthread_rwlock_unlock(&rwlock);
}

static void add_semaphore(Request request) {
    (void)request;
    sem_wait(&semaphore);
    single.count++;
    sem_post(&semaphore);
}

const Design designs[] = {
    {"mutex", add_mutex},
    {"striped", add_striped},
    {"by_address", add_by_address},
    {"hashed", add_hashed},
    {"atomic", add_atomic},
    {"sharded", add_sharded},
    {"padded", add_padded},
    {"spinlock", add_spinlock},
    {"rwlock", add_rwlock},
    {"semaphore", add_semaphore},
    {0},
};

void counter_init(void) {
    pthread_mutex_init(&single.lock, NULL);
    for (int i = 0; i < STRIPES; i++)
        pthread_mutex_init(&stripes[i].lock, NULL);
    pthread_spin_init(&spinlock, PTHREAD_PROCESS_PRIVATE);
    sem_init(&semaphore, 0, 1);
}

long counter_total(void) {
    long total = single.count + atomic_count;
    for (int i = 0; i < STRIPES; i++)
        total += stripes[i].count;
    for (int i = 0; i < MOST_THREADS; i++)
        total += shards[i] + padded[i].count;
    return total;
}
