/* relay bare|shaped SEED: makes the two hosts of a link, and carries packets between them.
 *
 *     client: eth0 --veth-- [ client  (relay)  server ] --veth-- eth0 :server
 *
 * Nothing but this process and the commands on the hosts refers to the namespaces, so they end with those.
 */
#include "helpers/clock.h"
#include "helpers/launcher.h"
#include "helpers/relay_hosts.h"
#include "helpers/relay_lane.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    SHORTEST_SLEEP_NS = 20000,  /* at high rates, packets leave in batches of this long */
    LONGEST_SLEEP_NS = 1000000, /* while a ring fills unwatched */
    WAKING_NS = 100000,         /* what it may take a processor to leave its idle state */
};

typedef struct {
    Hosts hosts;
    Lane lanes[HOST_COUNT]; /* by the host that sends */
    int lane_count;         /* 0 on a bare link */
    LinkCounts counts;
} Relay;

static bool reply(Relay *relay, bool succeeded) {
    RelayReply message = {.failure = succeeded ? 0 : errno, .pid = getpid()};
    snprintf(message.step, sizeof message.step, "%s", relay->hosts.step);
    memcpy(message.networks, relay->hosts.networks, sizeof message.networks);
    for (int i = 0; i < relay->lane_count; i++)
        lane_count_overruns(&relay->lanes[i]);
    message.counts = relay->counts;
    return send(LAUNCHER_CHANNEL_FD, &message, sizeof message, MSG_NOSIGNAL) > 0;
}

/* False when the engine has gone. */
static bool answer(Relay *relay) {
    RelayRequest request;
    if (recv(LAUNCHER_CHANNEL_FD, &request, sizeof request, 0) != sizeof request)
        return false;
    for (int i = 0; i < relay->lane_count; i++) {
        lane_receive(&relay->lanes[i]);
        if (request.reshape)
            lane_shape(&relay->lanes[i], &request.shape, i);
    }
    return reply(relay, !request.reshape || hosts_tune(&relay->hosts, &request.shape));
}

/* For a lone packet the relay wakes early and polls, since waking would add to the delay. In a stream the
 * processor is awake, and polling would take it from the hosts. */
static int64_t sleep_ns(int64_t due_ns, int64_t last_due_ns) {
    int64_t left_ns = due_ns - monotonic_ns();
    if (left_ns <= 0)
        return 0;
    bool lone = due_ns - last_due_ns > 3 * (int64_t)WAKING_NS;
    return MIN(LONGEST_SLEEP_NS, lone ? MAX(0, left_ns - WAKING_NS) : MAX(SHORTEST_SLEEP_NS, left_ns));
}

/* A lane that holds a packet is not watched: nothing that arrives can be due before that one. */
static void serve(Relay *relay) {
    struct pollfd events[1 + HOST_COUNT] = {{.fd = LAUNCHER_CHANNEL_FD, .events = POLLIN}};
    int64_t due_ns = INT64_MAX, last_due_ns = 0;
    while (!events[0].revents || answer(relay)) {
        int64_t next_ns = INT64_MAX;
        for (int i = 0; i < relay->lane_count; i++) {
            Lane *lane = &relay->lanes[i];
            lane_receive(lane);
            lane_deliver(lane, relay->lanes[!i].port);
            next_ns = MIN(next_ns, lane_due_ns(lane));
            events[1 + i] = (struct pollfd){.fd = lane->first ? -1 : lane->port, .events = POLLIN};
        }
        if (next_ns > due_ns)
            last_due_ns = due_ns;
        due_ns = next_ns;
        struct timespec timeout = {.tv_nsec = sleep_ns(due_ns, last_due_ns)};
        if (ppoll(events, 1 + relay->lane_count, due_ns == INT64_MAX ? NULL : &timeout, NULL) < 0)
            return;
    }
}

static bool open_lanes(Relay *relay, uint32_t seed) {
    relay->hosts.step = "open a packet socket";
    for (int i = 0; i < HOST_COUNT; i++, relay->lane_count++)
        if (!lane_open(&relay->lanes[i], relay_ports[i], seed * HOST_COUNT + i, &relay->counts))
            return false;
    return true;
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fputs("relay: only perfnote starts this program\n", stderr);
        return 2;
    }
    prctl(PR_SET_TIMERSLACK, 1);
    static Relay relay;
    bool bare = strcmp(argv[1], "bare") == 0;
    bool ready = hosts_create(&relay.hosts, bare) && (bare || open_lanes(&relay, strtoul(argv[2], NULL, 10)));
    if (!reply(&relay, ready) || !ready)
        return 1;
    serve(&relay);
    return 0;
}
