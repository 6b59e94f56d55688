#include "net/link.h"

#include "os/file.h"
#include "os/process.h"

#include <errno.h>
#include <sys/socket.h>

struct Link {
    Process *relay;
    Fd channel;
    bool bare;
    char *networks[HOST_COUNT];
};

static const char *remedy_for(int failure) {
    switch (failure) {
    case EPERM:
    case EACCES:
    case ENOSPC:
        return "; user namespaces are forbidden here. An administrator can allow them with sysctl "
               "kernel.apparmor_restrict_unprivileged_userns=0 (Ubuntu) or user.max_user_namespaces=1000, "
               "and a container needs --security-opt seccomp=unconfined";
    case EROFS:
        return "; a container needs --security-opt systempaths=unconfined";
    case EOPNOTSUPP:
        return "; an administrator can load the driver with modprobe veth";
    default:
        return "";
    }
}

/* The relay answers at once, so this need not go through the loop; and it works after an interrupt. */
static bool receive(Link *link, RelayReply *reply, GError **error) {
    ssize_t length;
    while ((length = recv(link->channel, reply, sizeof *reply, 0)) < 0 && errno == EINTR) {
    }
    return length == sizeof *reply || fail(error, "the link's relay has ended or does not answer");
}

static bool ask(Link *link, const RelayRequest *request, RelayReply *reply, GError **error) {
    send(link->channel, request, sizeof *request, MSG_NOSIGNAL);
    return receive(link, reply, error);
}

static bool check_reply(const RelayReply *reply, GError **error) {
    return !reply->failure || fail(error, "cannot %s for a link (%s)%s", reply->step,
                                   g_strerror(reply->failure), remedy_for(reply->failure));
}

static bool start_relay(Link *link, uint32_t seed, GError **error) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return fail_errno(error, "cannot start the link's relay");
    link->channel = ends[0];
    g_auto(Fd) theirs = ends[1];
    struct timeval patience = {.tv_sec = 20};
    setsockopt(link->channel, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    g_autofree char *program = helper_path("relay");
    g_autofree char *seed_text = g_strdup_printf("%u", seed);
    const char *argv[] = {program, link->bare ? "bare" : "shaped", seed_text, NULL};
    link->relay = process_new(&(Command){.argv = argv, .channel_fd = theirs}, error);
    if (link->relay)
        process_start(link->relay);
    return link->relay != NULL;
}

Link *link_new(bool bare, uint32_t seed, GError **error) {
    g_autoptr(Link) link = g_new(Link, 1);
    *link = (Link){.channel = -1, .bare = bare};
    RelayReply reply;
    if (!start_relay(link, seed, error) || !receive(link, &reply, error) || !check_reply(&reply, error))
        return NULL;
    for (LinkHost host = 0; host < HOST_COUNT; host++)
        link->networks[host] = g_strdup_printf("/proc/%d/fd/%d", reply.pid, reply.networks[host]);
    return g_steal_pointer(&link);
}

void link_free(Link *link) {
    g_clear_pointer(&link->relay, process_free);
    fd_clear(&link->channel);
    for (LinkHost host = 0; host < HOST_COUNT; host++)
        g_free(link->networks[host]);
    g_free(link);
}

bool links_available(GError **error) {
    g_autoptr(Link) link = link_new(false, 0, error);
    return link != NULL;
}

bool link_is_bare(const Link *link) {
    return link->bare;
}

bool link_shape(Link *link, const LinkShape *shape, GError **error) {
    RelayReply reply;
    if (!ask(link, &(RelayRequest){true, *shape}, &reply, error))
        return false;
    if (reply.failure != EINVAL)
        return check_reply(&reply, error);
    g_autofree char *loaded = file_read_kernel("/proc/sys/net/ipv4/tcp_available_congestion_control");
    return fail(error,
                "this kernel has no congestion control called \"%s\", only: %s; an administrator can load "
                "one with modprobe tcp_%s",
                shape->congestion, loaded ?: "reno", shape->congestion);
}

bool link_count(Link *link, LinkCounts *counts, GError **error) {
    RelayReply reply;
    if (!ask(link, &(RelayRequest){0}, &reply, error))
        return false;
    *counts = reply.counts;
    return true;
}

const char *link_network(const Link *link, LinkHost host) {
    return link->networks[host];
}
