/* The server's program reads lines from its channel, each a JSON object: the `state`, the `message`, and the
 * `page` if there is a new one. Before that it writes its port there, or minus the errno that stopped it. */
#include "preview/server.h"

#include "base/template.h"
#include "os/file.h"
#include "os/process.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

struct Server {
    Process *process;
    Fd channel;
    int port;
    bool has_page;
};

static bool spawn(Server *server, int port, GError **error) {
    int sockets[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0)
        return fail_errno(error, "cannot start the preview's server");
    server->channel = sockets[0];
    g_auto(Fd) far_end = sockets[1];
    g_autofree char *program = helper_path("preview-server"), *number = g_strdup_printf("%d", port);
    Command command = {(const char *const[]){program, number, NULL}, .channel_fd = far_end};
    server->process = process_new(&command, error);
    if (server->process)
        process_start(server->process);
    return server->process != NULL;
}

static bool take_port(void *data) {
    Server *server = data;
    recv(server->channel, &server->port, sizeof server->port, MSG_WAITALL);
    return false;
}

static bool await_port(Server *server, int asked, GError **error) {
    Watch *watch = watch_new(server->channel, take_port, server);
    while (!server->port && !*process_ended(server->process) && !loop_interrupted())
        g_main_context_iteration(NULL, TRUE);
    watch_free(watch);
    if (server->port < 0)
        return fail(error, "cannot listen on port %d: %s; leave out --port to take a free one", asked,
                    g_strerror(-server->port));
    return server->port || fail(error, "the preview's server did not start; is libmicrohttpd installed?");
}

Server *server_start(int port, GError **error) {
    g_autoptr(Server) server = g_new0(Server, 1);
    server->channel = -1;
    return spawn(server, port, error) && await_port(server, port, error) ? g_steal_pointer(&server) : NULL;
}

void server_free(Server *server) {
    g_clear_pointer(&server->process, process_free);
    fd_clear(&server->channel);
    g_free(server);
}

int server_port(const Server *server) {
    return server->port;
}

const bool *server_ended(const Server *server) {
    return process_ended(server->process);
}

/* The script goes into the head, so that it sees the body before the page's own scripts have added to it. */
static json_t *live_page(const char *page) {
    g_autoptr(GString) live = g_string_new(page);
    g_string_replace(live, "default-src 'none';", "default-src 'none'; connect-src 'self';", 1);
    g_autofree char *addition = g_strconcat("<style id=\"preview-style\">", template_text("preview.css"),
                                            "</style><script id=\"preview-script\" type=\"module\">",
                                            template_text("preview.js"), "</script>", NULL);
    const char *head_end = strstr(live->str, "</head>");
    g_string_insert(live, head_end ? head_end - live->str : -1, addition);
    return json_string_nocheck(live->str);
}

static void send_line(const Server *server, const json_t *json) {
    g_autofree char *line = json_dumps(json, JSON_COMPACT);
    size_t length = strlen(line) + 1;
    line[length - 1] = '\n';
    ssize_t count = 0;
    for (size_t done = 0; done < length && count >= 0; done += count)
        count = send(server->channel, line + done, length - done, MSG_NOSIGNAL);
}

void server_show(Server *server, const char *page, PageState state, const char *message) {
    static const char *const names[] = {
        [PAGE_CURRENT] = "current", [PAGE_RUNNING] = "running", [PAGE_BEHIND] = "behind"};
    if (!page && !server->has_page)
        page =
            "<!doctype html><html><head><meta charset=\"utf-8\"><title>perfnote</title></head><body></body>";
    server->has_page = true;
    g_autofree char *valid_page = page ? g_utf8_make_valid(page, -1) : NULL;
    g_autofree char *valid_message = g_utf8_make_valid(message, -1);
    json_t *update = json_pack("{ss ss so*}", "state", names[state], "message", valid_message, "page",
                               page ? live_page(valid_page) : NULL);
    send_line(server, update);
    json_decref(update);
}
