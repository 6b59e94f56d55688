#include "net/service.h"

#include "net/service_port.h"
#include "os/clock.h"
#include "os/file.h"
#include "os/lineage.h"

#include <signal.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static const double FIRST_PAUSE_S = 0.001, LONGEST_PAUSE_S = 0.02;
static const double LONGEST_SETTLING_S = 0.5;

struct Service {
    Process *process;
    int port;
    char *any_address, *url;
    pid_t pid;
};

Service *service_start(const Command *command, int port, const char *any_address, GError **error) {
    Process *process = process_new(command, error);
    if (!process)
        return NULL;
    process_start_family(process);
    Service *service = g_new(Service, 1);
    *service = (Service){process, port, .any_address = g_strdup(any_address)};
    return service;
}

void service_free(Service *service) {
    process_free(service->process);
    g_free(service->any_address);
    g_free(service->url);
    g_free(service);
}

/* Sets its id and URL, if it listens. */
static bool look_for_listener(Service *service) {
    Listener listener;
    if (!listener_find(service_launcher(service), service->port, &listener))
        return false;
    const char *host = *listener.address ? listener.address : service->any_address;
    g_free(service->url);
    service->url =
        g_strdup_printf(strchr(host, ':') ? "http://[%s]:%d" : "http://%s:%d", host, service->port);
    service->pid = listener.pid;
    return true;
}

static bool explain_silence(const Service *service, double patience_s, GError **error) {
    Listener other;
    if (!listener_find(service_launcher(service), 0, &other))
        return fail(error, "did not listen within %g s; have it listen on $PORT, or raise its startup",
                    patience_s);
    return fail(error, "listens on port %d instead of %d; have it listen on $PORT, or give it port=%d",
                other.port, service->port, other.port);
}

static bool explain_end(const Service *service, GError **error) {
    Exit exit;
    if (!process_wait(service->process, INT64_MAX, &exit, error))
        return false;
    g_autoptr(GError) how = NULL;
    return fail(error, "%s before it listened", exit_check(&exit, &how) ? "ended" : how->message);
}

/* The kernel has no event for a listen(), so this looks again and again. A daemon may listen first and then
 * fork, leaving the socket to its child: so the listener must also have come to rest, unless it never does.
 */
bool service_await(Service *service, double patience_s, GError **error) {
    int64_t deadline_ns = clock_after_ns(patience_s), settled_ns = INT64_MAX;
    for (double pause_s = FIRST_PAUSE_S;;) {
        WaitEnd end = loop_wait(service_ended(service), clock_after_ns(pause_s));
        if (end != WAIT_TIMED_OUT)
            return wait_check(end, error) && explain_end(service, error);
        if (look_for_listener(service)) {
            settled_ns = MIN(settled_ns, clock_after_ns(LONGEST_SETTLING_S));
            if (thread_state(service->pid) == 'S' || clock_now_ns() >= settled_ns)
                return true;
        } else if (clock_now_ns() >= deadline_ns) {
            return explain_silence(service, patience_s, error);
        }
        pause_s = MIN(pause_s * 1.5, LONGEST_PAUSE_S);
    }
}

const char *service_url(const Service *service) {
    return service->url;
}

int service_port(const Service *service) {
    return service->port;
}

pid_t service_pid(const Service *service) {
    return service->pid;
}

pid_t service_launcher(const Service *service) {
    return process_launcher(service->process);
}

const bool *service_ended(const Service *service) {
    return process_ended(service->process);
}

/* Of the children that PID has waited for. The kernel gives this only in ticks. */
static double reaped_cpu_s(pid_t pid) {
    enum { CHILDREN_USER = 16, CHILDREN_SYSTEM };
    g_autofree char *stat = process_file_read(pid, "stat");
    const char *fields = stat_fields(stat);
    return (stat_number(fields, CHILDREN_USER) + stat_number(fields, CHILDREN_SYSTEM)) /
           (double)sysconf(_SC_CLK_TCK);
}

static double own_cpu_s(pid_t pid) {
    clockid_t clock;
    struct timespec used;
    if (clock_getcpuclockid(pid, &clock) != 0 || clock_gettime(clock, &used) != 0)
        return 0;
    return (double)used.tv_sec + (double)used.tv_nsec / 1e9;
}

double service_cpu_s(const Service *service) {
    g_autoptr(GArray) pids = descendants_of(service_launcher(service));
    double sum_s = reaped_cpu_s(service_launcher(service));
    for (unsigned i = 0; i < pids->len; i++)
        sum_s += own_cpu_s(g_array_index(pids, pid_t, i)) + reaped_cpu_s(g_array_index(pids, pid_t, i));
    return sum_s;
}

/* Servers answer SIGTERM with all sorts of statuses (iperf3 with 1), so only another signal is a failure. */
bool service_stop(Service *service, double grace_s, Exit *exit, StopMeans *means, GError **error) {
    *means = process_stop_family(service->process, grace_s);
    *exit = (Exit){0};
    if (!process_wait(service->process, INT64_MAX, exit, error))
        return false;
    bool crashed = exit->status > 128 && exit->status < 128 + NSIG && exit->status != 128 + SIGTERM;
    bool judged = *means == STOP_NEEDLESS || (*means == STOP_TERMINATED && crashed);
    return !judged || exit_check(exit, error);
}
