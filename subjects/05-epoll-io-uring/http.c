#include "http.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void reply(Http *http, const char *status, const char *body, bool head_only) {
    http->out_size += (size_t)snprintf(http->out + http->out_size, sizeof http->out - http->out_size,
                                       "HTTP/1.1 %s\r\nContent-Length: %zu\r\n%s\r\n%s", status, strlen(body),
                                       http->closing ? "Connection: close\r\n" : "", head_only ? "" : body);
}

/* After a bad request there is no telling where the next one starts. */
static void refuse(Http *http, const char *status) {
    http->closing = true;
    http->body_left = 0;
    reply(http, status, "", false);
}

static bool read_length(const char *text, size_t *length) {
    char *end;
    *length = strtoul(text, &end, 10);
    return !strchr(text, '-') && end > text && !end[strspn(end, " \t")];
}

static void answer(Http *http, char *head) {
    char *lines, *words = strtok_r(head, "\r\n", &lines);
    const char *method = strsep(&words, " "), *path = strsep(&words, " "), *version = words;
    if (!version || strncmp(version, "HTTP/1.", 7) != 0)
        return refuse(http, "400 Bad Request");
    http->closing = strcmp(version, "HTTP/1.0") == 0;
    for (char *value; (value = strtok_r(NULL, "\r\n", &lines));) {
        const char *name = strsep(&value, ":");
        if (!value || (strcasecmp(name, "Content-Length") == 0 && !read_length(value, &http->body_left)))
            return refuse(http, "400 Bad Request");
        if (strcasecmp(name, "Transfer-Encoding") == 0)
            return refuse(http, "501 Not Implemented");
        if (strcasecmp(name, "Connection") == 0 && strcasestr(value, "close"))
            http->closing = true;
    }
    reply(http, "200 OK", path, strcmp(method, "HEAD") == 0);
}

/* A read may bring part of a request, or many. Answer those that are whole, while their replies fit. */
static void answer_all(Http *http) {
    char *next = http->in, *end = http->in + http->in_size;
    for (;;) {
        size_t dropped = http->body_left < (size_t)(end - next) ? http->body_left : (size_t)(end - next);
        http->body_left -= dropped;
        next += dropped;
        char *blank = memmem(next, (size_t)(end - next), "\r\n\r\n", 4);
        if (!blank || http->closing ||
            http->out_size + (size_t)(blank - next) + REPLY_OVERHEAD > sizeof http->out)
            break;
        *blank = '\0';
        answer(http, next);
        next = blank + 4;
    }
    http->in_size = (size_t)(end - next);
    memmove(http->in, next, http->in_size);
    if (http->in_size == sizeof http->in && !http->closing)
        refuse(http, "431 Request Header Fields Too Large");
}

Step http_next(Http *http) {
    if (http->out_sent < http->out_size)
        return (Step){WRITE, http->out + http->out_sent, http->out_size - http->out_sent};
    /* Closing with a body unread would reset the connection, and could lose the reply. */
    if (http->closing && !http->body_left)
        return (Step){CLOSE, NULL, 0};
    return (Step){READ, http->in + http->in_size, sizeof http->in - http->in_size};
}

void http_advance(Http *http, long moved) {
    if (moved <= 0) {
        *http = (Http){.closing = true};
        return;
    }
    if (http_next(http).action == WRITE)
        http->out_sent += (size_t)moved;
    else
        http->in_size += (size_t)moved;
    if (http->out_sent == http->out_size) {
        http->out_sent = http->out_size = 0;
        answer_all(http);
    }
}
