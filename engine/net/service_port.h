/* TCP ports, and who listens on them. Nothing here makes a connection, so no server sees anything. */
#pragma once

#include "base/error.h"

#include <netinet/in.h>
#include <sys/types.h>

/* A port that nothing uses now, or 0. */
int port_find_free(GError **error);

typedef struct {
    pid_t pid;
    int port;
    char address[INET6_ADDRSTRLEN]; /* "" if it takes connections to any of IPv4 */
} Listener;

/* Finds the topmost process below ANCESTOR that listens on PORT, or on any if that is 0, in whatever network
 * namespace. */
bool listener_find(pid_t ancestor, int port, Listener *found);
