/* A packet's fate and its time of delivery are worked out from the kernel's stamp of its arrival. So the
 * relay may read in batches, and a moment without a processor changes neither the rate nor the drops. */
#include "helpers/relay_lane.h"

#include "helpers/clock.h"

#include <arpa/inet.h>
#include <linux/if_ether.h>
#include <linux/if_packet.h>
#include <net/if.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>

enum {
    FRAME_BYTES = 2048,
    RING_FRAMES = 8192, /* 100 ms at 1 Gbit/s */
    BLOCK_BYTES = 1 << 16,
    MOST_HELD = 1 << 18, /* 400 MB */
    BATCH = 64,
};

struct Packet {
    Packet *next;
    int64_t due_ns;
    size_t length;
    char bytes[ETH_FRAME_LEN];
};

/* A ring, because the size of a socket's buffer is capped by a setting of the whole machine. A socket that is
 * bound to one protocol does not see what it sends. */
bool lane_open(Lane *lane, const char *interface, uint32_t seed, LinkCounts *counts) {
    *lane = (Lane){.port = socket(AF_PACKET, SOCK_RAW, 0),
                   .random = {0x330e, seed & 0xffff, seed >> 16},
                   .counts = counts};
    size_t ring_bytes = (size_t)RING_FRAMES * FRAME_BYTES;
    struct tpacket_req ring = {BLOCK_BYTES, ring_bytes / BLOCK_BYTES, FRAME_BYTES, RING_FRAMES};
    struct sockaddr_ll address = {AF_PACKET, htons(ETH_P_IP), .sll_ifindex = (int)if_nametoindex(interface)};
    if (lane->port < 0 ||
        setsockopt(lane->port, SOL_PACKET, PACKET_VERSION, &(int){TPACKET_V2}, sizeof(int)) ||
        setsockopt(lane->port, SOL_PACKET, PACKET_RX_RING, &ring, sizeof ring))
        return false;
    lane->ring = mmap(NULL, ring_bytes, PROT_READ | PROT_WRITE, MAP_SHARED, lane->port, 0);
    return lane->ring != MAP_FAILED && bind(lane->port, (struct sockaddr *)&address, sizeof address) == 0;
}

void lane_shape(Lane *lane, const LinkShape *shape, LinkHost sender) {
    lane->loss = shape->loss[sender];
    lane->ns_per_byte = 1e9 / shape->bytes_per_s;
    lane->queue_bytes = shape->queue_bytes;
    lane->delay_ns = (int64_t)(shape->round_trip_s / 2 * 1e9);
    lane->tolerance_ns = (int64_t)(MAX(1e-3, 0.05 * shape->round_trip_s) * 1e9);
}

static Packet *take_spare(Lane *lane) {
    Packet *packet = lane->spare;
    if (packet)
        lane->spare = packet->next;
    else if (lane->allocated < MOST_HELD && (packet = malloc(sizeof *packet)))
        lane->allocated++;
    return packet;
}

static bool hold(Lane *lane, const char *bytes, size_t length, int64_t due_ns) {
    Packet *packet = length <= sizeof packet->bytes ? take_spare(lane) : NULL;
    if (!packet)
        return false;
    packet->next = NULL;
    packet->due_ns = due_ns;
    packet->length = length;
    memcpy(packet->bytes, bytes, length);
    *(lane->first ? &lane->last->next : &lane->first) = packet;
    lane->last = packet;
    return true;
}

static void admit(Lane *lane, const char *bytes, size_t length, int64_t arrived_ns) {
    lane->backlog_ns = MAX(0, lane->backlog_ns - (double)(arrived_ns - lane->arrived_ns));
    lane->arrived_ns = arrived_ns;
    double backlog_ns = lane->backlog_ns + (double)(length - ETH_HLEN) * lane->ns_per_byte;
    if (erand48(lane->random) < lane->loss)
        lane->counts->lost++;
    else if (lane->ns_per_byte > 0 && backlog_ns > lane->queue_bytes * lane->ns_per_byte)
        lane->counts->dropped++;
    else if (!hold(lane, bytes, length, arrived_ns + (int64_t)backlog_ns + lane->delay_ns))
        lane->counts->overrun++;
    else
        lane->backlog_ns = backlog_ns;
}

/* Stamps are of the wall clock, which can be set: an arrival is kept between the last one and now. */
void lane_receive(Lane *lane) {
    int64_t offset_ns = clock_ns(CLOCK_REALTIME) - monotonic_ns();
    for (int i = 0; i < RING_FRAMES; i++) {
        struct tpacket2_hdr *frame = (void *)(lane->ring + (size_t)lane->next_frame * FRAME_BYTES);
        if (!(__atomic_load_n(&frame->tp_status, __ATOMIC_ACQUIRE) & TP_STATUS_USER))
            return;
        int64_t stamp_ns = frame->tp_sec * INT64_C(1000000000) + frame->tp_nsec - offset_ns;
        int64_t now_ns = monotonic_ns();
        admit(lane, (char *)frame + frame->tp_mac, frame->tp_len,
              MAX(lane->arrived_ns, MIN(stamp_ns, now_ns)));
        __atomic_store_n(&frame->tp_status, TP_STATUS_KERNEL, __ATOMIC_RELEASE);
        lane->next_frame = (lane->next_frame + 1) % RING_FRAMES;
    }
}

static void release_first(Lane *lane) {
    Packet *packet = lane->first;
    lane->first = packet->next;
    packet->next = lane->spare;
    lane->spare = packet;
}

void lane_deliver(Lane *lane, int port) {
    struct iovec parts[BATCH];
    struct mmsghdr messages[BATCH];
    int64_t now_ns = monotonic_ns();
    unsigned due = 0;
    for (Packet *packet = lane->first; packet && packet->due_ns <= now_ns && due < BATCH;
         packet = packet->next, due++) {
        parts[due] = (struct iovec){packet->bytes, packet->length};
        messages[due] = (struct mmsghdr){.msg_hdr = {.msg_iov = &parts[due], .msg_iovlen = 1}};
    }
    if (!due)
        return;
    int sent = sendmmsg(port, messages, due, MSG_DONTWAIT);
    if (sent <= 0) {
        lane->counts->overrun++;
        release_first(lane);
    }
    for (int i = 0; i < sent && lane->first; i++) {
        lane->counts->forwarded++;
        lane->counts->late += now_ns - lane->first->due_ns > lane->tolerance_ns;
        release_first(lane);
    }
}

int64_t lane_due_ns(const Lane *lane) {
    return lane->first ? lane->first->due_ns : INT64_MAX;
}

void lane_count_overruns(Lane *lane) {
    struct tpacket_stats since_last;
    if (!getsockopt(lane->port, SOL_PACKET, PACKET_STATISTICS, &since_last, &(socklen_t){sizeof since_last}))
        lane->counts->overrun += since_last.tp_drops;
}
