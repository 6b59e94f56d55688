#include "helpers/relay_netlink.h"

#include <arpa/inet.h>
#include <errno.h>
#include <linux/rtnetlink.h>
#include <linux/veth.h>
#include <net/if.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    struct nlmsghdr header;
    char body[512];
} Message;

static Message message_new(int type, int flags) {
    return (Message){.header = {NLMSG_HDRLEN, type, NLM_F_REQUEST | NLM_F_ACK | NLM_F_CREATE | flags}};
}

static char *message_end(Message *message) {
    return message->body + message->header.nlmsg_len - NLMSG_HDRLEN;
}

static void append(Message *message, const void *bytes, size_t length) {
    memcpy(message_end(message), bytes, length);
    message->header.nlmsg_len += NLMSG_ALIGN(length);
}

static struct rtattr *add(Message *message, int type, const void *bytes, size_t length) {
    struct rtattr *attribute = (struct rtattr *)message_end(message);
    append(message, &(struct rtattr){RTA_LENGTH(length), type}, sizeof *attribute);
    append(message, bytes, length);
    return attribute;
}

static void add_text(Message *message, int type, const char *text) {
    add(message, type, text, strlen(text) + 1);
}

/* Makes ATTRIBUTE hold all that was added after it. */
static void enclose(Message *message, struct rtattr *attribute) {
    attribute->rta_len = message_end(message) - (char *)attribute;
}

static bool submit(const Message *message) {
    int fd = socket(AF_NETLINK, SOCK_RAW, NETLINK_ROUTE);
    if (fd < 0)
        return false;
    struct {
        struct nlmsghdr header;
        struct nlmsgerr outcome;
    } reply;
    bool answered = send(fd, message, message->header.nlmsg_len, 0) > 0 &&
                    recv(fd, &reply, sizeof reply, 0) == sizeof reply;
    int failure = answered ? -reply.outcome.error : errno;
    close(fd);
    errno = failure;
    return !failure;
}

/* Where the ends of a pair have the same index, the kernel takes up to a second to report their carrier. */
static void describe_interface(Message *message, const char *name) {
    static const unsigned char locally_administered[] = {2, 0, 0, 0, 0, 1};
    static int next_index = 2;
    append(message, &(struct ifinfomsg){.ifi_index = next_index++}, sizeof(struct ifinfomsg));
    add_text(message, IFLA_IFNAME, name);
    add(message, IFLA_ADDRESS, locally_administered, sizeof locally_administered);
}

bool netlink_add_veth(const char *name, const char *peer_name, int peer_network) {
    Message message = message_new(RTM_NEWLINK, NLM_F_EXCL);
    describe_interface(&message, name);
    struct rtattr *info = add(&message, IFLA_LINKINFO, "", 0);
    add_text(&message, IFLA_INFO_KIND, "veth");
    struct rtattr *data = add(&message, IFLA_INFO_DATA, "", 0);
    struct rtattr *peer = add(&message, VETH_INFO_PEER, "", 0);
    describe_interface(&message, peer_name);
    add(&message, IFLA_NET_NS_FD, &peer_network, sizeof peer_network);
    enclose(&message, peer);
    enclose(&message, data);
    enclose(&message, info);
    return submit(&message);
}

bool netlink_set_route(const char *interface, const char *address, const char *congestion) {
    Message message = message_new(RTM_NEWROUTE, NLM_F_REPLACE);
    struct rtmsg route = {.rtm_family = AF_INET,
                          .rtm_dst_len = 32,
                          .rtm_table = RT_TABLE_MAIN,
                          .rtm_protocol = RTPROT_STATIC,
                          .rtm_scope = RT_SCOPE_LINK,
                          .rtm_type = RTN_UNICAST};
    append(&message, &route, sizeof route);
    add(&message, RTA_DST, &(in_addr_t){inet_addr(address)}, sizeof(in_addr_t));
    add(&message, RTA_OIF, &(unsigned){if_nametoindex(interface)}, sizeof(unsigned));
    struct rtattr *metrics = add(&message, RTA_METRICS, "", 0);
    add_text(&message, RTAX_CC_ALGO, congestion);
    enclose(&message, metrics);
    return submit(&message);
}
