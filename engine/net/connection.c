#include "net/connection.h"

#include <errno.h>
#include <netinet/tcp.h>
#include <sys/epoll.h>
#include <unistd.h>

enum { READ_BYTES = 64 << 10, SKIP_BODY = 1 };

void connection_close(Connection *connection) {
    if (connection->fd >= 0)
        close(connection->fd);
    connection->fd = -1;
    connection->busy = connection->connecting = false;
}

static Exchange give_up(Connection *connection, Fault fault, const char *cause) {
    connection->fault = fault;
    connection->cause = cause;
    connection_close(connection);
    return EXCHANGE_FAILED;
}

static bool watch(Connection *connection, int operation, bool for_room) {
    connection->awaits_room = for_room;
    struct epoll_event event = {EPOLLIN | (for_room ? EPOLLOUT : 0), {.ptr = connection}};
    return epoll_ctl(connection->peer->epoll_fd, operation, connection->fd, &event) == 0;
}

Exchange connection_open(Connection *connection) {
    const struct addrinfo *address = connection->peer->address;
    connection->fd = socket(address->ai_family, SOCK_STREAM | SOCK_NONBLOCK, 0);
    connection->connecting = true;
    bool started =
        connection->fd >= 0 &&
        setsockopt(connection->fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int)) == 0 &&
        (connect(connection->fd, address->ai_addr, address->ai_addrlen) == 0 || errno == EINPROGRESS) &&
        watch(connection, EPOLL_CTL_ADD, true);
    return started ? EXCHANGE_PENDING : give_up(connection, FAULT_CONNECT, g_strerror(errno));
}

static size_t unsent(const Connection *connection) {
    return connection->busy ? connection->peer->sheet->order.request_length - connection->sent : 0;
}

static Exchange send_more(Connection *connection) {
    if (unsent(connection)) {
        const char *rest = connection->peer->sheet->request + connection->sent;
        ssize_t length = send(connection->fd, rest, unsent(connection), MSG_NOSIGNAL);
        if (length < 0 && errno != EAGAIN)
            return give_up(connection, FAULT_RESET, g_strerror(errno));
        connection->sent += (size_t)MAX(length, 0);
    }
    bool needs_room = unsent(connection) > 0;
    if (needs_room != connection->awaits_room)
        watch(connection, EPOLL_CTL_MOD, needs_room);
    return EXCHANGE_PENDING;
}

Exchange connection_request(Connection *connection) {
    connection->busy = true;
    connection->complete = false;
    connection->sent = 0;
    http_parser_init(&connection->parser, HTTP_RESPONSE);
    connection->parser.data = connection;
    return connection->fd < 0 ? connection_open(connection) : send_more(connection);
}

static int on_headers_complete(http_parser *parser) {
    const Connection *connection = parser->data;
    bool has_no_body = connection->peer->sheet->order.head || parser->status_code == HTTP_STATUS_NO_CONTENT ||
                       parser->status_code == HTTP_STATUS_NOT_MODIFIED;
    return has_no_body ? SKIP_BODY : 0;
}

/* A status below 200 only announces the reply. */
static int on_message_complete(http_parser *parser) {
    Connection *connection = parser->data;
    connection->complete = parser->status_code / 100 != 1;
    if (connection->complete)
        http_parser_pause(parser, 1);
    return 0;
}

static Exchange finish(Connection *connection, bool at_end) {
    connection->status = (int)connection->parser.status_code;
    if (connection->status < HTTP_STATUS_OK || connection->status >= STATUS_CODES)
        return give_up(connection, FAULT_MALFORMED, "a status that HTTP does not have");
    if (at_end || unsent(connection) || !connection->peer->sheet->order.keep_alive ||
        !http_should_keep_alive(&connection->parser))
        connection_close(connection);
    connection->busy = false;
    return EXCHANGE_REPLIED;
}

/* Reads only once, so that an endless reply cannot starve the other connections or the clock. */
static Exchange receive(Connection *connection) {
    static const http_parser_settings settings = {.on_headers_complete = on_headers_complete,
                                                  .on_message_complete = on_message_complete};
    static char bytes[READ_BYTES];
    ssize_t length = recv(connection->fd, bytes, sizeof bytes, 0);
    if (length < 0)
        return errno == EAGAIN ? EXCHANGE_PENDING : give_up(connection, FAULT_RESET, g_strerror(errno));
    if (!connection->busy)
        return give_up(connection, FAULT_RESET, "the server ended an idle connection");
    connection->peer->sheet->tally.bytes += (uint64_t)length;
    size_t parsed = http_parser_execute(&connection->parser, &settings, bytes, (size_t)length);
    if (connection->parser.upgrade)
        return give_up(connection, FAULT_MALFORMED, "the server switched to another protocol");
    if (connection->complete && parsed < (size_t)length)
        return give_up(connection, FAULT_MALFORMED, "more bytes than the reply announced");
    if (connection->complete)
        return finish(connection, length == 0);
    if (length == 0)
        return give_up(connection, FAULT_RESET, "the connection closed before the reply was complete");
    enum http_errno problem = HTTP_PARSER_ERRNO(&connection->parser);
    return problem ? give_up(connection, FAULT_MALFORMED, http_errno_description(problem)) : EXCHANGE_PENDING;
}

static Exchange finish_connecting(Connection *connection) {
    int problem = 0;
    getsockopt(connection->fd, SOL_SOCKET, SO_ERROR, &problem, &(socklen_t){sizeof problem});
    if (problem)
        return give_up(connection, problem == ECONNRESET ? FAULT_RESET : FAULT_CONNECT, g_strerror(problem));
    connection->connecting = false;
    connection->peer->sheet->tally.connects++;
    return send_more(connection);
}

Exchange connection_advance(Connection *connection, uint32_t events) {
    if (connection->connecting)
        return finish_connecting(connection);
    Exchange exchange = events & ~EPOLLOUT ? receive(connection) : EXCHANGE_PENDING;
    return exchange == EXCHANGE_PENDING && events & EPOLLOUT ? send_more(connection) : exchange;
}
