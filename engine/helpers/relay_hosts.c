#include "helpers/relay_hosts.h"

#include "helpers/relay_netlink.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <linux/ethtool.h>
#include <linux/sockios.h>
#include <net/if.h>
#include <sched.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <unistd.h>

#define INTERFACE "eth0"
#define IPV4_SETTINGS "/proc/sys/net/ipv4/"

const char *const relay_ports[HOST_COUNT] = {"client", "server"};
static const char *const addresses[HOST_COUNT] = {LINK_CLIENT_ADDRESS, LINK_SERVER_ADDRESS};

__attribute__((format(printf, 2, 3))) static bool write_setting(const char *path, const char *format, ...) {
    int fd = open(path, O_WRONLY);
    if (fd < 0)
        return false;
    va_list arguments;
    va_start(arguments, format);
    bool written = vdprintf(fd, format, arguments) > 0;
    va_end(arguments);
    close(fd);
    return written;
}

/* The user and the group keep their numbers, so that commands are who they were. */
static bool enter_user_namespace(void) {
    uid_t user = geteuid();
    gid_t group = getegid();
    return unshare(CLONE_NEWUSER) == 0 && write_setting("/proc/self/setgroups", "deny") &&
           write_setting("/proc/self/uid_map", "%u %u 1", user, user) &&
           write_setting("/proc/self/gid_map", "%u %u 1", group, group);
}

static bool enter_new_network(int *network) {
    if (unshare(CLONE_NEWNET) != 0)
        return false;
    *network = open("/proc/self/ns/net", O_RDONLY);
    return *network >= 0;
}

static bool control(const char *interface, unsigned long operation, struct ifreq request) {
    snprintf(request.ifr_name, sizeof request.ifr_name, "%s", interface);
    int fd = socket(AF_INET, SOCK_DGRAM, 0);
    if (fd < 0)
        return false;
    bool done = ioctl(fd, operation, &request) == 0;
    close(fd);
    return done;
}

static bool bring_up(const char *interface) {
    return control(interface, SIOCSIFFLAGS, (struct ifreq){.ifr_flags = IFF_UP | IFF_NOARP});
}

static bool set_address(const char *address) {
    union {
        struct sockaddr_in internet;
        struct sockaddr any;
    } own = {{.sin_family = AF_INET, .sin_addr = {inet_addr(address)}}};
    return control(INTERFACE, SIOCSIFADDR, (struct ifreq){.ifr_addr = own.any});
}

/* Without checksum offload the kernel also segments in software, so the relay sees finished packets. */
static bool stop_offloading(void) {
    struct ethtool_value off = {ETHTOOL_STXCSUM, 0};
    return control(INTERFACE, SIOCETHTOOL, (struct ifreq){.ifr_data = (char *)&off});
}

/* TCP would otherwise start each connection from what it learnt in the last, and runs would not be alike. */
static bool forget_connections(void) {
    return write_setting(IPV4_SETTINGS "tcp_no_metrics_save", "1");
}

static bool configure(const Hosts *hosts, LinkHost host, bool bare) {
    return setns(hosts->networks[host], CLONE_NEWNET) == 0 && bring_up("lo") &&
           set_address(addresses[host]) && (bare || stop_offloading()) && bring_up(INTERFACE) &&
           forget_connections();
}

static bool add_port(const Hosts *hosts, LinkHost host) {
    return netlink_add_veth(relay_ports[host], INTERFACE, hosts->networks[host]) &&
           bring_up(relay_ports[host]);
}

bool hosts_create(Hosts *hosts, bool bare) {
    hosts->step = "make namespaces";
    int between = -1;
    if (!enter_user_namespace() || !enter_new_network(&hosts->networks[HOST_CLIENT]) ||
        !enter_new_network(&hosts->networks[HOST_SERVER]) || !(bare || enter_new_network(&between)))
        return false;
    hosts->step = "make a veth pair";
    if (bare ? !netlink_add_veth(INTERFACE, INTERFACE, hosts->networks[HOST_CLIENT])
             : !add_port(hosts, HOST_CLIENT) || !add_port(hosts, HOST_SERVER))
        return false;
    hosts->step = "configure the hosts";
    return configure(hosts, HOST_CLIENT, bare) && configure(hosts, HOST_SERVER, bare) &&
           (bare || setns(between, CLONE_NEWNET) == 0);
}

/* The least and the first sizes are the kernel's usual ones. */
static bool set_buffers(int most_bytes) {
    return write_setting(IPV4_SETTINGS "tcp_rmem", "4096 %d %d", MIN(131072, most_bytes), most_bytes) &&
           write_setting(IPV4_SETTINGS "tcp_wmem", "4096 %d %d", MIN(16384, most_bytes), most_bytes);
}

/* A namespace's default congestion control must be among those that the machine allows to everyone, which
 * leaves out CUBIC where BBR is the default. A route may name any that is loaded. */
bool hosts_tune(Hosts *hosts, const LinkShape *shape) {
    for (LinkHost host = 0; host < HOST_COUNT; host++) {
        hosts->step = "set TCP's buffers";
        if (setns(hosts->networks[host], CLONE_NEWNET) != 0 || !set_buffers(shape->buffer_bytes))
            return false;
        hosts->step = "choose the congestion control";
        if (!netlink_set_route(INTERFACE, addresses[!host], shape->congestion))
            return false;
    }
    return true;
}
