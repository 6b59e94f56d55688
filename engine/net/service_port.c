#include "net/service_port.h"

#include "os/file.h"
#include "os/lineage.h"

#include <arpa/inet.h>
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

/* The set of what its descriptors lead to, such as "socket:[4711]". NULL if the process keeps that private.
 */
static GHashTable *open_files(pid_t pid) {
    g_autofree char *path = g_strdup_printf("/proc/%d/fd", pid);
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    if (!folder)
        return NULL;
    GHashTable *files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (const char *name; (name = g_dir_read_name(folder));) {
        g_autofree char *link = g_build_filename(path, name, NULL);
        g_hash_table_add(files, g_file_read_link(link, NULL) ?: g_strdup(""));
    }
    return files;
}

/* The kernel prints an address as 32-bit words in the machine's own byte order. */
static void read_address(const char *digits, Listener *listener) {
    uint32_t words[4] = {0};
    int count = sscanf(digits, "%8x%8x%8x%8x", &words[0], &words[1], &words[2], &words[3]);
    if (words[0] || words[1] || words[2] || words[3])
        inet_ntop(count == 1 ? AF_INET : AF_INET6, words, listener->address, sizeof listener->address);
}

/* TABLE lists listening sockets first, so thousands of connections after them are never read. */
static void add_listeners(pid_t pid, const char *table, GHashTable *files, GArray *listeners) {
    g_autofree char *path = g_strdup_printf("/proc/%d/net/%s", pid, table);
    FILE *sockets = fopen(path, "re");
    if (!sockets)
        return;
    for (char line[256]; fgets(line, sizeof line, sockets);) {
        char address[33], inode[21];
        unsigned port, state;
        if (sscanf(line, "%*s %32[0-9A-F]:%x %*s %x %*s %*s %*s %*s %*s %20s", address, &port, &state,
                   inode) != 4)
            continue;
        if (state != TCP_LISTEN)
            break;
        g_autofree char *file = g_strdup_printf("socket:[%s]", inode);
        Listener listener = {pid, .port = (int)port};
        read_address(address, &listener);
        if (g_hash_table_contains(files, file))
            g_array_append_val(listeners, listener);
    }
    fclose(sockets);
}

GArray *listeners_below(pid_t ancestor) {
    GArray *listeners = g_array_new(false, false, sizeof(Listener));
    g_autoptr(GArray) pids = descendants_of(ancestor);
    for (unsigned i = 0; i < pids->len; i++) {
        pid_t pid = g_array_index(pids, pid_t, i);
        g_autoptr(GHashTable) files = open_files(pid);
        if (!files)
            continue;
        add_listeners(pid, "tcp", files, listeners);
        add_listeners(pid, "tcp6", files, listeners);
    }
    return listeners;
}
