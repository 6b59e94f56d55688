/* A web site without the network: each request is routed to a page, which is then checksummed. */
#pragma once

enum { MOST_PAGES = 10000 };

/* The router, in slow.c or fast.c. Routes are numbered from 0 as they are added, and URL is kept. */
void add_route(const char *url);
/* The number of URL's route, or -1. */
int find_route(const char *url);

typedef struct {
    long right;           /* requests that reached the page they asked for */
    unsigned long digest; /* the sum of the checksums of the pages served */
} Tally;

/* Exits with a message unless COUNT is from 1 to MOST_PAGES. */
void build_site(long count);
/* Serves the requests numbered from FIRST to just before END. Threads may call it at the same time. */
Tally serve(long first, long end);
