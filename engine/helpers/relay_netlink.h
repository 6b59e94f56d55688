/* The two requests to rtnetlink(7) that a link needs. Both act in the caller's network namespace, and set
 * errno when they fail. */
#pragma once

#include <stdbool.h>

/* Makes the interface NAME here, and its peer PEER_NAME in the namespace PEER_NETWORK. All have the same
 * hardware address, so that hosts reach each other without ARP, which would cost a round trip. */
bool netlink_add_veth(const char *name, const char *peer_name, int peer_network);

/* Adds or replaces the route to the host ADDRESS. TCP connections that take it start with CONGESTION. */
bool netlink_set_route(const char *interface, const char *address, const char *congestion);
