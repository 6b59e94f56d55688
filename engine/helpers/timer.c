/* Samples CPU time where perf_event_open is refused. Each thread has a timer on its own CPU clock, which
 * stands still while it sleeps, so no sleep is cut short. The kernel looks at such timers only on its tick;
 * si_overrun tells how many periods went by unseen. The arena's setting is the period in nanoseconds. */
#include "helpers/preload.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

/* Unlike SIGPROF it is ignored by default, so a program that resets its handlers is not killed. */
enum { SAMPLE_SIGNAL = SIGURG, NS_PER_S = 1000 * 1000 * 1000 };

static PER_THREAD timer_t timer;
static pthread_key_t timer_key; /* is set while the thread has a timer */
static bool sampling;

static void take_sample(int number, siginfo_t *cause, void *context) {
    (void)number, (void)context;
    uint32_t process = cause->si_code == SI_TIMER ? preload_process() : 0;
    if (!process)
        return;
    ArenaStack *stack = preload_stack(process, NULL);
    stack->weight += (1 + (uint64_t)cause->si_overrun) * arena->setting;
    stack->count++;
}

static void start_timer(void) {
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SAMPLE_SIGNAL};
    event._sigev_un._tid = gettid();
    bool created = timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &timer) == 0;
    pthread_setspecific(timer_key, created ? &timer : NULL);
    if (!created)
        return;
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SAMPLE_SIGNAL);
    NEXT(pthread_sigmask)(SIG_UNBLOCK, &signals, NULL);
    struct timespec period = {(time_t)(arena->setting / NS_PER_S), (long)(arena->setting % NS_PER_S)};
    timer_settime(timer, 0, &(struct itimerspec){period, period}, NULL);
}

static void delete_timer(void *own) {
    timer_delete(*(timer_t *)own);
}

__attribute__((constructor)) static void start_sampling(void) {
    struct sigaction action = {.sa_sigaction = take_sample, .sa_flags = SA_SIGINFO | SA_RESTART};
    sampling = preload_process() && pthread_key_create(&timer_key, delete_timer) == 0 &&
               sigaction(SAMPLE_SIGNAL, &action, NULL) == 0;
    if (!sampling)
        return;
    pthread_atfork(NULL, NULL, start_timer);
    start_timer();
}

typedef struct {
    void *(*function)(void *);
    void *argument;
} Errand;

static void *run_sampled(void *data) {
    Errand errand = *(Errand *)data;
    free(data);
    if (sampling)
        start_timer();
    return errand.function(errand.argument);
}

EXPORTED int pthread_create(pthread_t *thread, const pthread_attr_t *attr, void *(*routine)(void *),
                            void *arg) {
    Errand *errand = malloc(sizeof *errand);
    if (!errand)
        return EAGAIN;
    *errand = (Errand){routine, arg};
    int failure = NEXT(pthread_create)(thread, attr, run_sampled, errand);
    if (failure)
        free(errand);
    return failure;
}

/* Servers often block every signal. All their time would go to the place where they unblock them. */
static const sigset_t *sparing_samples(int how, const sigset_t *set, sigset_t *copy) {
    if (!set || how == SIG_UNBLOCK || !sampling)
        return set;
    *copy = *set;
    sigdelset(copy, SAMPLE_SIGNAL);
    return copy;
}

EXPORTED int pthread_sigmask(int how, const sigset_t *newmask, sigset_t *oldmask) {
    return NEXT(pthread_sigmask)(how, sparing_samples(how, newmask, &(sigset_t){0}), oldmask);
}

EXPORTED int sigprocmask(int how, const sigset_t *set, sigset_t *oset) {
    return NEXT(sigprocmask)(how, sparing_samples(how, set, &(sigset_t){0}), oset);
}
