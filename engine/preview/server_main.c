/* preview-server PORT: serves the page that the engine last sent (server.c) at /, and the engine's updates as
 * server-sent events at /events. It opens no file. Each connection has a thread, which sleeps until there is
 * news. */
#include "os/process.h"

#include <arpa/inet.h>
#include <errno.h>
#include <jansson.h>
#include <microhttpd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Only a write finds out that a tab has closed. */
enum { HEARTBEAT_S = 15, MOST_CONNECTIONS = 100, CHUNK_BYTES = 1 << 18 };

static struct {
    GMutex lock;
    GCond changed;
    char *page;
    char *whole, *brief; /* the newest update as an event, with the page and without */
    unsigned updates, pages;
} news;

typedef struct {
    unsigned updates, pages; /* that this browser has had */
    GString *event;
    size_t sent;
} Listener;

static void listener_free(void *data) {
    Listener *listener = data;
    g_string_free(listener->event, TRUE);
    g_free(listener);
}

static void await_event(Listener *listener) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&news.lock);
    gint64 deadline_us = g_get_monotonic_time() + HEARTBEAT_S * G_TIME_SPAN_SECOND;
    listener->sent = 0;
    g_string_assign(listener->event, ":\n\n");
    while (listener->updates == news.updates)
        if (!g_cond_wait_until(&news.changed, &news.lock, deadline_us))
            return;
    g_string_printf(listener->event, "retry: 500\ndata: %s\n\n",
                    listener->pages == news.pages ? news.brief : news.whole);
    listener->updates = news.updates;
    listener->pages = news.pages;
}

static ssize_t read_events(void *data, uint64_t position, char *buffer, size_t room) {
    (void)position;
    Listener *listener = data;
    if (listener->sent == listener->event->len)
        await_event(listener);
    size_t count = MIN(room, listener->event->len - listener->sent);
    memcpy(buffer, listener->event->str + listener->sent, count);
    listener->sent += count;
    return (ssize_t)count;
}

static enum MHD_Result reply(struct MHD_Connection *connection, unsigned status, const char *type,
                             struct MHD_Response *response) {
    MHD_add_response_header(response, "Content-Type", type);
    MHD_add_response_header(response, "Cache-Control", "no-store");
    MHD_add_response_header(response, "X-Content-Type-Options", "nosniff");
    enum MHD_Result result = MHD_queue_response(connection, status, response);
    MHD_destroy_response(response);
    return result;
}

static struct MHD_Response *copy_of(const char *text) {
    return MHD_create_response_from_buffer(strlen(text), (char *)text, MHD_RESPMEM_MUST_COPY);
}

static struct MHD_Response *page_response(void) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&news.lock);
    while (!news.page)
        g_cond_wait(&news.changed, &news.lock);
    return copy_of(news.page);
}

static struct MHD_Response *events_response(void) {
    Listener *listener = g_new0(Listener, 1);
    listener->event = g_string_new(NULL);
    return MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, CHUNK_BYTES, read_events, listener,
                                             listener_free);
}

/* A web site can point a name of its own at loopback, but cannot hide that name from Host. The port may be
 * any, as it is through an ssh tunnel. */
static bool names_loopback(struct MHD_Connection *connection) {
    const char *host = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Host");
    return host && g_regex_match_simple("^(127\\.0\\.0\\.1|localhost)(:\\d+)?$", host,
                                        G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

// NOLINTBEGIN(readability-non-const-parameter): the signature is the library's
static enum MHD_Result answer(void *data, struct MHD_Connection *connection, const char *path,
                              const char *method, const char *version, const char *upload,
                              size_t *upload_size, void **request) {
    (void)data, (void)version, (void)upload, (void)upload_size, (void)request;
    if (!names_loopback(connection))
        return reply(connection, MHD_HTTP_FORBIDDEN, "text/plain", copy_of("Use 127.0.0.1 or localhost.\n"));
    bool reads = g_str_equal(method, "GET") || g_str_equal(method, "HEAD");
    if (reads && g_str_equal(path, "/"))
        return reply(connection, MHD_HTTP_OK, "text/html; charset=utf-8", page_response());
    if (reads && g_str_equal(path, "/events"))
        return reply(connection, MHD_HTTP_OK, "text/event-stream", events_response());
    return reply(connection, MHD_HTTP_NOT_FOUND, "text/plain", copy_of("Only the report is served, at /.\n"));
}
// NOLINTEND(readability-non-const-parameter)

static void replace(char **text, char *with) {
    g_free(*text);
    *text = with;
}

static void publish(const char *line) {
    json_t *update = json_loads(line, 0, NULL);
    if (!update)
        return;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&news.lock);
    const char *page = json_string_value(json_object_get(update, "page"));
    if (page) {
        replace(&news.page, g_strdup(page));
        news.pages++;
    } else {
        json_object_set_new(update, "page", json_string(news.page));
    }
    replace(&news.whole, page ? g_strchomp(g_strdup(line)) : json_dumps(update, JSON_COMPACT));
    json_object_del(update, "page");
    replace(&news.brief, json_dumps(update, JSON_COMPACT));
    json_decref(update);
    news.updates++;
    g_cond_broadcast(&news.changed);
}

/* Returns the port, or minus errno. The socket is bound here, since the library does not keep errno. */
static int serve(uint16_t port) {
    struct sockaddr_in address = {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {0}};
    socklen_t size = sizeof address;
    int listener = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (listener < 0 || setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) != 0 ||
        bind(listener, (struct sockaddr *)&address, size) != 0 || listen(listener, SOMAXCONN) != 0 ||
        getsockname(listener, (struct sockaddr *)&address, &size) != 0)
        return -errno;
    struct MHD_Daemon *daemon = MHD_start_daemon(
        MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD, 0, NULL, NULL, answer, NULL,
        MHD_OPTION_LISTEN_SOCKET, listener, MHD_OPTION_CONNECTION_LIMIT, MOST_CONNECTIONS, MHD_OPTION_END);
    return daemon ? ntohs(address.sin_port) : -EIO;
}

int main(int argc, char **argv) {
    FILE *channel = argc == 2 ? fdopen(PROCESS_CHANNEL_FD, "r") : NULL;
    if (!channel) {
        fputs("This is a part of perfnote preview.\n", stderr);
        return EXIT_FAILURE;
    }
    int port = serve(g_ascii_strtoull(argv[1], NULL, 10));
    bool told = write(PROCESS_CHANNEL_FD, &port, sizeof port) == sizeof port;
    g_autofree char *line = NULL;
    for (size_t room = 0; told && getline(&line, &room, channel) > 0;)
        publish(line);
    fclose(channel);
    return EXIT_SUCCESS;
}
