/* The namespaces of a link. A function that fails sets errno, and STEP to what it could not do. */
#pragma once

#include "helpers/relay.h"

typedef struct {
    int networks[HOST_COUNT];
    const char *step;
} Hosts;

/* The interfaces that face each host, between them. */
extern const char *const relay_ports[HOST_COUNT];

/* Moves the caller into a new user namespace, and makes the hosts. Unless they are BARE, and so joined
 * directly, it leaves the caller in a third network namespace, which has the relay's ports. */
bool hosts_create(Hosts *hosts, bool bare);

/* Sets TCP's buffers and congestion control on both. It leaves the caller on one of them. */
bool hosts_tune(Hosts *hosts, const LinkShape *shape);
