#include "net/service_port.h"

#include "os/file.h"
#include "os/lineage.h"

#include <arpa/inet.h>
#include <linux/inet_diag.h>
#include <linux/rtnetlink.h>
#include <linux/sock_diag.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int port_find_free(GError **error) {
    g_auto(Fd) probe = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    struct sockaddr_in address = {.sin_family = AF_INET};
    socklen_t length = sizeof address;
    if (probe < 0 || bind(probe, (struct sockaddr *)&address, length) != 0 ||
        getsockname(probe, (struct sockaddr *)&address, &length) != 0)
        return fail_errno(error, "cannot find a free port");
    return ntohs(address.sin_port);
}

/* The set of what its descriptors of sockets lead to, such as "socket:[4711]". Empty if it keeps that
 * private. */
static GHashTable *open_sockets(pid_t pid) {
    GHashTable *sockets = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *path = g_strdup_printf("/proc/%d/fd", pid);
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        g_autofree char *link = g_build_filename(path, name, NULL);
        g_autofree char *file = g_file_read_link(link, NULL);
        if (file && g_str_has_prefix(file, "socket:"))
            g_hash_table_add(sockets, g_steal_pointer(&file));
    }
    return sockets;
}

/* The kernel prints an address as 32-bit words in the machine's own byte order. Java, for one, listens on
 * IPv4 through an IPv6 socket, as ::ffff:127.0.0.1. */
static void read_address(const char *digits, Listener *listener) {
    struct in6_addr address = IN6ADDR_ANY_INIT;
    uint32_t *words = address.s6_addr32;
    int count = sscanf(digits, "%8x%8x%8x%8x", &words[0], &words[1], &words[2], &words[3]);
    const uint32_t *v4 = count == 1 ? &words[0] : IN6_IS_ADDR_V4MAPPED(&address) ? &words[3] : NULL;
    if (v4 ? *v4 : !IN6_IS_ADDR_UNSPECIFIED(&address))
        inet_ntop(v4 ? AF_INET : AF_INET6, v4 ?: words, listener->address, sizeof listener->address);
}

/* /proc does not show IPV6_V6ONLY, so sock_diag(7) is asked about the socket on [::]:PORT. It knows only the
 * engine's own network namespace, but the hosts of a link have no IPv6 address anyway. */
static bool is_ipv6_only(int port, const char *inode) {
    struct {
        struct nlmsghdr header;
        struct inet_diag_req_v2 request;
    } question = {{sizeof question, SOCK_DIAG_BY_FAMILY, .nlmsg_flags = NLM_F_REQUEST},
                  {AF_INET6, IPPROTO_TCP,
                   .id = {htons(port), .idiag_cookie = {INET_DIAG_NOCOOKIE, INET_DIAG_NOCOOKIE}}}};
    struct {
        struct nlmsghdr header;
        struct inet_diag_msg socket;
        char attributes[1024];
    } answer = {0};
    g_auto(Fd) kernel = socket(AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC, NETLINK_SOCK_DIAG);
    if (send(kernel, &question, sizeof question, 0) < 0)
        return false;
    ssize_t left = recv(kernel, &answer, sizeof answer, 0) - (ssize_t)NLMSG_LENGTH(sizeof answer.socket);
    if (answer.header.nlmsg_type != SOCK_DIAG_BY_FAMILY ||
        answer.socket.idiag_inode != strtoul(inode, NULL, 10))
        return false;
    for (struct rtattr *each = (void *)answer.attributes; RTA_OK(each, left); each = RTA_NEXT(each, left))
        if (each->rta_type == INET_DIAG_SKV6ONLY)
            return *(const uint8_t *)RTA_DATA(each);
    return false;
}

/* TABLE lists listening sockets first, so thousands of connections after them are never read. */
static bool find_in_table(pid_t pid, const char *table, GHashTable *sockets, int wanted_port,
                          Listener *found) {
    g_autofree char *path = g_strdup_printf("/proc/%d/net/%s", pid, table);
    FILE *rows = fopen(path, "re");
    if (!rows)
        return false;
    bool listens = false;
    for (char line[256]; !listens && fgets(line, sizeof line, rows);) {
        char address[33], inode[21];
        unsigned port, state;
        if (sscanf(line, "%*s %32[0-9A-F]:%x %*s %x %*s %*s %*s %*s %*s %20s", address, &port, &state,
                   inode) != 4)
            continue;
        if (state != TCP_LISTEN)
            break;
        g_autofree char *file = g_strdup_printf("socket:[%s]", inode);
        listens = (!wanted_port || (int)port == wanted_port) && g_hash_table_contains(sockets, file);
        if (!listens)
            continue;
        *found = (Listener){.port = (int)port};
        read_address(address, found);
        if (!*found->address && g_str_equal(table, "tcp6") && is_ipv6_only(found->port, inode))
            g_strlcpy(found->address, "::1", sizeof found->address);
    }
    fclose(rows);
    return listens;
}

/* Once the first thread has ended, only the others show the descriptors and the network. */
static pid_t living_thread(pid_t pid) {
    g_autoptr(GArray) threads = thread_state(pid) == 'Z' ? threads_of(pid) : NULL;
    return threads && threads->len > 1 ? g_array_index(threads, pid_t, 1) : pid;
}

/* The kernel takes milliseconds to print a table, so none is read for a process without sockets. */
bool listener_find(pid_t ancestor, int port, Listener *found) {
    g_autoptr(GArray) pids = descendants_of(ancestor);
    for (unsigned i = 0; i < pids->len; i++) {
        pid_t pid = g_array_index(pids, pid_t, i), thread = living_thread(pid);
        g_autoptr(GHashTable) sockets = open_sockets(thread);
        if (g_hash_table_size(sockets) && (find_in_table(thread, "tcp", sockets, port, found) ||
                                           find_in_table(thread, "tcp6", sockets, port, found))) {
            found->pid = pid;
            return true;
        }
    }
    return false;
}
