/* A server and all the processes that it starts, daemons included. */
#pragma once

#include "os/process.h"

typedef struct Service Service;

/* Starts COMMAND, which is to listen on PORT. ANY_ADDRESS is where to reach it if it listens on all. */
Service *service_start(const Command *command, int port, const char *any_address, GError **error);
/* Kills whatever still runs. */
void service_free(Service *service);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Service, service_free)

/* Waits until it listens, without connecting to it. Fails if it ends first, or after PATIENCE_S. */
bool service_await(Service *service, double patience_s, GError **error);

/* These three are for a service that has listened. The URL is like "http://127.0.0.1:PORT", without a path.
 */
const char *service_url(const Service *service);
int service_port(const Service *service);
/* The topmost of its processes that listens: not a shell around it, nor a worker below it. */
pid_t service_pid(const Service *service);

/* The ancestor of all its processes, which is not one of them. */
pid_t service_launcher(const Service *service);
/* The user and system time so far of all its processes, living or not. */
double service_cpu_s(const Service *service);
/* Becomes true, during a loop_wait, when none of its processes is left. */
const bool *service_ended(const Service *service);

/* Unless it has ended, sends SIGTERM, and after GRACE_S SIGKILL. Fails if it had failed before, or crashes
 * now. EXIT is set either way. Only once. */
bool service_stop(Service *service, double grace_s, Exit *exit, StopMeans *means, GError **error);
