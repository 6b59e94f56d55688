/* One HTTP/1.1 connection, without its input and output: it says what it wants next, and the server moves the
 * bytes. The reply to every request is the path that was asked for. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { LONGEST_HEAD = 2048, REPLY_OVERHEAD = 128 };

/* All zeros is a new connection. */
typedef struct {
    size_t in_size, out_size, out_sent;
    size_t body_left; /* of the last request: it is read and dropped */
    bool closing;
    char in[LONGEST_HEAD], out[LONGEST_HEAD + REPLY_OVERHEAD];
} Http;

typedef enum { READ, WRITE, CLOSE } Action;

typedef struct {
    Action action;
    char *bytes;
    size_t size;
} Step;

/* Reads only when every reply has been written, so a client that does not read cannot make memory grow. */
Step http_next(Http *http);

/* Reports what that step's read or write returned. A part will do; 0 or less ends the connection. */
void http_advance(Http *http, long moved);
