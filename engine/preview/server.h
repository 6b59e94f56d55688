/* Shows a page to browsers on loopback, and keeps them up to date. The serving is done by a program of its
 * own (server_main.c), so that no other command pays for loading an HTTP library and its TLS. */
#pragma once

#include "base/error.h"

typedef struct Server Server;

/* PORT 0 takes a free one. Requests wait until the first server_show. */
Server *server_start(int port, GError **error);
void server_free(Server *server);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Server, server_free)

int server_port(const Server *server);
/* Becomes true, during a loop_wait, if the server has died. */
const bool *server_ended(const Server *server);

typedef enum {
    PAGE_CURRENT,
    PAGE_RUNNING, /* its stale blocks are being executed */
    PAGE_BEHIND,  /* it is not what the files now say */
} PageState;

/* PAGE is a report, or NULL to leave the last one. MESSAGE is plain text to show over it, and may be empty.
 */
void server_show(Server *server, const char *page, PageState state, const char *message);
