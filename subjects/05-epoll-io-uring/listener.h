/* What both servers do before their first connection. */
#pragma once

enum {
    MOST_DESCRIPTORS = 16000,
    RETRY_MS = 20, /* after accept has run out of descriptors; clients wait in the backlog meanwhile */
};

/* Sets the limit on descriptors as near to MOST_DESCRIPTORS as it may, and returns it. A descriptor can
 * then index an array of that size. */
unsigned limit_descriptors(void);

/* A socket with FLAGS that listens on loopback at $PORT. Exits on failure. */
int listen_on_port(int flags);
