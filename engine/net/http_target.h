/* Where a load goes, whether it may go there, and the request that it sends. */
#pragma once

#include "model/value.h"

typedef struct {
    char *host; /* `localhost` has become its address */
    int port;
    char *authority; /* for the Host header */
    char *path;      /* with the query, escaped */
} HttpTarget;

/* Reads an http:// URL. Looks nothing up. */
HttpTarget *http_target_parse(const char *url, GError **error);
void http_target_free(HttpTarget *target);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HttpTarget, http_target_free)

/* Fails unless TARGET is on loopback or among ALLOWED_HOSTS, which ends with NULL. From a host ON_LINK any
 * address will do, since no route leads out of it. Looks nothing up. */
bool http_target_check(const HttpTarget *target, bool on_link, const char *const *allowed_hosts,
                       GError **error);

typedef struct {
    const char *method;
    const Value *headers; /* a record of text, or NULL */
    const char *body;     /* or NULL */
    bool keep_alive;
} HttpRequest;

/* Each fails unless its part of a request can be sent as it is. */
bool http_check_method(const char *method, GError **error);
bool http_check_headers(const Value *headers, GError **error);

/* The bytes of REQUEST, whose parts have been checked. */
GString *http_request_format(const HttpRequest *request, const HttpTarget *target);
