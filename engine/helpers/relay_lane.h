/* One direction of a link: loss, then a queue that drains at the rate, then the delay. */
#pragma once

#include "helpers/relay.h"

typedef struct Packet Packet;

typedef struct {
    int port;   /* a packet socket on the interface that faces the sending host */
    char *ring; /* the kernel puts what arrives there */
    unsigned next_frame;
    unsigned short random[3];
    double loss, ns_per_byte, queue_bytes;
    int64_t delay_ns, tolerance_ns;
    int64_t arrived_ns; /* of the newest packet */
    double backlog_ns;  /* how long the queue then needed to drain */
    Packet *first, *last, *spare;
    unsigned allocated;
    LinkCounts *counts;
} Lane;

/* Sets errno when it fails. A lane lasts as long as the process. */
bool lane_open(Lane *lane, const char *interface, uint32_t seed, LinkCounts *counts);
/* Packets that are under way keep their times. */
void lane_shape(Lane *lane, const LinkShape *shape, LinkHost sender);

/* Takes in what has arrived. */
void lane_receive(Lane *lane);
/* Sends what is due through the packet socket PORT. */
void lane_deliver(Lane *lane, int port);
/* When the next packet is due; INT64_MAX if none is held. */
int64_t lane_due_ns(const Lane *lane);
/* Brings the count of overruns up to date. */
void lane_count_overruns(Lane *lane);
