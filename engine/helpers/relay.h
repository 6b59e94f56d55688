/* What the engine and the relay say to each other, over the SOCK_SEQPACKET socket LAUNCHER_CHANNEL_FD. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* From the block that RFC 2544 sets aside for benchmarks. */
#define LINK_CLIENT_ADDRESS "198.18.0.1"
#define LINK_SERVER_ADDRESS "198.18.0.2"

typedef enum { HOST_CLIENT, HOST_SERVER, HOST_COUNT } LinkHost;

typedef struct {
    double round_trip_s;
    double loss[HOST_COUNT]; /* of the packets that each host sends */
    double bytes_per_s;      /* infinite without a limit */
    double queue_bytes;
    int buffer_bytes;
    char congestion[16];
} LinkShape;

/* Packets so far, in both directions. */
typedef struct {
    uint64_t forwarded;
    uint64_t lost;    /* by chance, as was asked */
    uint64_t dropped; /* at a full queue */
    uint64_t overrun; /* because the relay could not keep up */
    uint64_t late;    /* of those forwarded */
} LinkCounts;

typedef struct {
    bool reshape; /* otherwise it only asks for the counts */
    LinkShape shape;
} RelayRequest;

/* The relay sends one when the hosts are made, and one for each request. */
typedef struct {
    int failure;   /* an errno, or 0 */
    char step[64]; /* what failed, to follow "cannot" */
    int pid;
    int networks[HOST_COUNT]; /* the relay's descriptors of the hosts' namespaces */
    LinkCounts counts;
} RelayReply;
