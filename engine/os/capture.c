#include "os/capture.h"

#include "base/text.h"
#include "os/loop.h"

#include <fcntl.h>
#include <pty.h>
#include <string.h>
#include <unistd.h>

enum { KEPT_AT_EACH_END = 32 << 10, READ_SIZE = 64 << 10, MOST_READS_AT_ONCE = 64, TERMINAL_COLUMNS = 120 };

typedef struct {
    int read_fd, write_fd;
    Watch *watch;
    GString *bytes;
    bool overflowed;
} Stream;

struct Capture {
    Stream out, err;
    GString *head, *tail;
    guint64 total;
};

static void keep_ends(Capture *capture, const char *bytes, size_t length) {
    size_t for_head = MIN(length, KEPT_AT_EACH_END - capture->head->len);
    capture->total += length;
    g_string_append_len(capture->head, bytes, for_head);
    g_string_append_len(capture->tail, bytes + for_head, length - for_head);
    if (capture->tail->len > 8 * KEPT_AT_EACH_END)
        g_string_erase(capture->tail, 0, capture->tail->len - KEPT_AT_EACH_END);
}

/* Stops after a bounded number of reads, so that an endless writer cannot hold off a timeout. */
static void drain(Capture *capture, Stream *stream) {
    char bytes[READ_SIZE];
    for (int reads = 0; reads < MOST_READS_AT_ONCE; reads++) {
        ssize_t length = read(stream->read_fd, bytes, sizeof bytes);
        if (length <= 0)
            return;
        keep_ends(capture, bytes, length);
        stream->overflowed |= stream->bytes->len + length > CAPTURE_STREAM_LIMIT;
        if (!stream->overflowed)
            g_string_append_len(stream->bytes, bytes, length);
    }
}

/* Standard output first: a terminal delivers a little later than a pipe. */
static bool drain_both(void *data) {
    Capture *capture = data;
    drain(capture, &capture->out);
    drain(capture, &capture->err);
    return true;
}

static bool open_terminal(int fds[2]) {
    struct termios raw = {0};
    cfmakeraw(&raw);
    cfsetspeed(&raw, B38400);
    struct winsize size = {.ws_row = 50, .ws_col = TERMINAL_COLUMNS};
    return openpty(&fds[0], &fds[1], NULL, &raw, &size) == 0;
}

static bool open_stream(Capture *capture, Stream *stream, CaptureKind kind) {
    int fds[2];
    if (kind == CAPTURE_TERMINAL ? !open_terminal(fds) : pipe(fds) != 0)
        return false;
    fcntl(fds[0], F_SETFL, O_NONBLOCK);
    *stream = (Stream){.read_fd = fds[0], .write_fd = fds[1], .bytes = g_string_new(NULL)};
    stream->watch = watch_new(stream->read_fd, drain_both, capture);
    return true;
}

Capture *capture_new(CaptureKind kind, GError **error) {
    g_autoptr(Capture) capture = g_new0(Capture, 1);
    capture->head = g_string_new(NULL);
    capture->tail = g_string_new(NULL);
    if (!open_stream(capture, &capture->out, kind) || !open_stream(capture, &capture->err, CAPTURE_PIPE)) {
        fail_errno(error, "cannot capture output");
        return NULL;
    }
    return g_steal_pointer(&capture);
}

static void close_stream(Stream *stream) {
    if (!stream->watch)
        return;
    watch_free(stream->watch);
    close(stream->read_fd);
    close(stream->write_fd);
    g_string_free(stream->bytes, TRUE);
}

void capture_free(Capture *capture) {
    close_stream(&capture->out);
    close_stream(&capture->err);
    g_string_free(capture->head, TRUE);
    g_string_free(capture->tail, TRUE);
    g_free(capture);
}

int capture_fd(const Capture *capture, int stream) {
    return stream == STDOUT_FILENO ? capture->out.write_fd : capture->err.write_fd;
}

/* The cuts fall between lines, or else between words, so that no secret is cut in two and escapes masking. */
static char *head_and_tail(const Capture *capture) {
    const char *head = capture->head->str;
    const char *head_end = memrchr(head, '\n', KEPT_AT_EACH_END) ?: memrchr(head, ' ', KEPT_AT_EACH_END);
    size_t head_length = head_end ? head_end - head : KEPT_AT_EACH_END;
    const char *end = capture->tail->str + capture->tail->len;
    const char *tail = end - KEPT_AT_EACH_END;
    const char *gap = memchr(tail, '\n', KEPT_AT_EACH_END - 1) ?: memchr(tail, ' ', KEPT_AT_EACH_END - 1);
    if (gap)
        tail = gap + 1;
    g_autofree char *first = text_from_terminal(head, head_length);
    g_autofree char *last = text_from_terminal(tail, end - tail);
    g_autofree char *size = g_format_size(capture->total - head_length - (end - tail));
    return g_strdup_printf("%s\n[… %s of output left out …]\n%s", first, size, last);
}

char *capture_transcript(Capture *capture) {
    drain_both(capture);
    if (capture->total > 2 * KEPT_AT_EACH_END)
        return head_and_tail(capture);
    g_autoptr(GString) whole = g_string_new_len(capture->head->str, capture->head->len);
    g_string_append_len(whole, capture->tail->str, capture->tail->len);
    return text_from_terminal(whole->str, whole->len);
}

const GString *capture_stream(Capture *capture, int stream) {
    Stream *source = stream == STDOUT_FILENO ? &capture->out : &capture->err;
    drain(capture, source);
    return source->overflowed ? NULL : source->bytes;
}

void capture_reset(Capture *capture) {
    drain_both(capture);
    g_string_truncate(capture->head, 0);
    g_string_truncate(capture->tail, 0);
    g_string_truncate(capture->out.bytes, 0);
    g_string_truncate(capture->err.bytes, 0);
    capture->out.overflowed = capture->err.overflowed = false;
    capture->total = 0;
}
