/* Two private hosts and the network between them, made and kept by the relay (helpers/relay.c). */
#pragma once

#include "base/error.h"
#include "helpers/relay.h"

typedef struct Link Link;

/* A BARE link has no relay in the way, and so no delay, loss, rate or counts. A link carries nothing until it
 * is first shaped. ERROR gives the remedy. */
Link *link_new(bool bare, uint32_t seed, GError **error);
void link_free(Link *link);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Link, link_free)

/* Whether this machine lets a link be made. */
bool links_available(GError **error);

bool link_is_bare(const Link *link);
bool link_shape(Link *link, const LinkShape *shape, GError **error);
bool link_count(Link *link, LinkCounts *counts, GError **error);

/* The path of HOST's network namespace, for Command.network. Borrowed. */
const char *link_network(const Link *link, LinkHost host);
