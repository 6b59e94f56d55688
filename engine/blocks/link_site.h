/* The options `on` and `link`: a block's site on a host of a link, at one point of its sweep. */
#pragma once

#include "blocks/execution.h"

typedef struct LinkSite LinkSite;

/* Adds a mistake unless OUTCOME's `on` names a host of a link above, and its `link` suits that link. */
void link_site_check(const Evaluation *evaluation, Outcome *outcome);

/* OPTIONS have an `on`. Fails if the link is not there, or the kernel cannot give what they ask for. */
LinkSite *link_site_new(const Execution *execution, const Value *options, GError **error);
void link_site_free(LinkSite *site);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LinkSite, link_site_free)

/* For Command.network. Borrowed. */
const char *link_site_network(const LinkSite *site);
const char *link_site_address(const LinkSite *site);

/* From one to the other, the link is as the block wants it. Only a run that COUNTS adds to the traffic. */
bool link_site_begin_run(LinkSite *site, GError **error);
bool link_site_end_run(LinkSite *site, bool counts, GError **error);

/* A record of what became of the packets in those runs; NULL on a bare link. */
Value *link_site_traffic(const LinkSite *site);
