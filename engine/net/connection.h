/* One HTTP/1.1 connection of the load generator, which carries one request at a time and never blocks. */
#pragma once

#include "net/generator.h"

#include <http_parser.h>
#include <netdb.h>

/* What all connections share. */
typedef struct {
    LoadSheet *sheet;
    const struct addrinfo *address;
    int epoll_fd; /* its events point to the Connection */
} Peer;

typedef enum { EXCHANGE_PENDING, EXCHANGE_REPLIED, EXCHANGE_FAILED } Exchange;

typedef struct {
    const Peer *peer;
    int fd; /* -1 while it is closed */
    bool connecting, awaits_room;
    bool busy;     /* it has a request */
    bool complete; /* the parser has seen the end of the reply */
    size_t sent;   /* bytes of the request */
    http_parser parser;
    int status;        /* after EXCHANGE_REPLIED */
    Fault fault;       /* after EXCHANGE_FAILED, which also closes it */
    const char *cause; /* of the fault; static */
} Connection;

/* Starts to connect, without a request. */
Exchange connection_open(Connection *connection);
/* Starts a request, and connects first if need be. */
Exchange connection_request(Connection *connection);
/* Carries on after epoll has reported EVENTS. */
Exchange connection_advance(Connection *connection, uint32_t events);
/* Gives up its request, if it has one. */
void connection_close(Connection *connection);
