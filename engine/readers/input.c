/* The buffer holds whole lines up to `end`, then the start of a line that the next refill completes. It is
 * small enough to stay in the processor's cache, and grows only for a line that does not fit. */
#include "readers/input.h"

#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

enum { QUOTED_BYTES = 120, SMALLEST_HALF_BYTES = 1 << 20, SEAM_SEARCH_BYTES = 64 << 10 };

struct InputSource {
    gzFile file;        /* zlib passes other files through; NULL for bytes in memory and for a later half */
    int fd;             /* the file's, borrowed */
    off_t offset, stop; /* what is left of a half; STOP is 0 unless the file was split */
    const char *bytes;
    size_t bytes_left;
    char *decoded; /* owns BYTES after input_decode */
    char *buffer;
    size_t capacity;
    Slice partial;
    bool started, ended;
    char *head;
    size_t rejected_line; /* the first */
    char *rejected_text;
    GError *error;
};

static Input *input_new(const char *name, InputSource source) {
    source.capacity = INPUT_HEAD_BYTES;
    source.buffer = source.partial.start = g_malloc(source.capacity + 1);
    Input input = {g_intern_string(name), .source = g_memdup2(&source, sizeof source)};
    return g_memdup2(&input, sizeof input);
}

Input *input_from_fd(int fd, const char *name) {
    return input_new(name, (InputSource){.file = gzdopen(fd, "rb"), .fd = fd});
}

Input *input_from_bytes(const char *bytes, size_t length, const char *name) {
    return input_new(name, (InputSource){.bytes = bytes, .bytes_left = length});
}

Input *input_open(const char *path, const char *name, GError **error) {
    /* Without O_NONBLOCK, opening a FIFO would wait for a writer. */
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0) {
        fail_errno(error, "cannot read %s", name);
        return NULL;
    }
    struct stat status;
    if (fstat(fd, &status) == 0 && S_ISREG(status.st_mode)) {
        Input *input = input_from_fd(fd, name);
        input->path = g_intern_string(path);
        return input;
    }
    close(fd);
    fail(error, "cannot read %s: it is not a regular file", name);
    return NULL;
}

void input_free(Input *input) {
    g_clear_pointer(&input->source->file, gzclose);
    g_clear_error(&input->source->error);
    g_free(input->source->buffer);
    g_free(input->source->decoded);
    g_free(input->source->head);
    g_free(input->source->rejected_text);
    g_free(input->source);
    g_free(input->first_unreadable);
    g_free(input->remarks);
    g_free(input);
}

void input_remark(Input *input, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *sentence = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *earlier = input->remarks;
    input->remarks = g_strconcat(earlier ?: "", earlier ? " " : "", sentence, NULL);
}

static size_t fetch_from_half(Input *input, char *into, size_t room) {
    InputSource *source = input->source;
    ssize_t count = pread(source->fd, into, MIN((off_t)room, source->stop - source->offset), source->offset);
    if (count < 0)
        fail_errno(&source->error, "cannot read %s", input->name);
    source->offset += MAX(count, 0);
    return MAX(count, 0);
}

/* Gives fewer than ROOM bytes only at the end. */
static size_t fetch(Input *input, char *into, size_t room) {
    InputSource *source = input->source;
    if (source->stop)
        return fetch_from_half(input, into, room);
    if (!source->file) {
        size_t count = MIN(room, source->bytes_left);
        if (count)
            memcpy(into, source->bytes, count);
        source->bytes += count;
        source->bytes_left -= count;
        return count;
    }
    int count = gzread(source->file, into, room);
    int status;
    gzerror(source->file, &status);
    if (status == Z_ERRNO)
        fail_errno(&source->error, "cannot read %s", input->name);
    else if (status != Z_OK)
        fail(&source->error, "%s is a gzip file that is damaged or cut short", input->name);
    return MAX(count, 0);
}

bool input_decode(Input *input, const char *encoding, GError **error) {
    InputSource *source = input->source;
    g_autoptr(GString) raw = g_string_new(NULL);
    for (size_t count; (count = fetch(input, source->buffer, source->capacity));) {
        if (raw->len + count > INPUT_LONGEST_LINE_BYTES)
            return fail(error, "%s is too large for encoding, which converts up to %d MiB; use iconv first",
                        input->name, INPUT_LONGEST_LINE_BYTES >> 20);
        g_string_append_len(raw, source->buffer, (gssize)count);
    }
    if (!input_check(input, error))
        return false;
    g_autoptr(GError) failure = NULL;
    source->bytes = source->decoded =
        g_convert(raw->str, (gssize)raw->len, "UTF-8", encoding, NULL, &source->bytes_left, &failure);
    g_clear_pointer(&source->file, gzclose);
    input->path = NULL;
    return source->decoded ||
           fail(error, "cannot read %s with encoding=%s (%s); give one such as windows-1252 or utf-16",
                input->name, encoding, failure->message);
}

static void skip_byte_order_mark(Input *input, size_t length) {
    if (length >= 3 && memcmp(input->next, "\xEF\xBB\xBF", 3) == 0)
        input->next += 3;
    else if (length >= 2 &&
             (memcmp(input->next, "\xFF\xFE", 2) == 0 || memcmp(input->next, "\xFE\xFF", 2) == 0))
        fail(&input->source->error, "%s is UTF-16 text; give encoding=utf-16, or save it as UTF-8",
             input->name);
}

/* CRLF becomes LF, and so does a CR alone, which ends a line of a progress meter or of an old Mac's file. */
static char *unify_line_ends(char *start, char *end) {
    char *to = memchr(start, '\r', end - start);
    if (!to)
        return end;
    for (const char *from = to; from < end;) {
        *to++ = '\n';
        from += from + 1 < end && from[1] == '\n' ? 2 : 1;
        size_t length = ((char *)memchr(from, '\r', end - from) ?: end) - from;
        memmove(to, from, length);
        to += length;
        from += length;
    }
    return to;
}

/* Just past the last line end, or NULL. A CR at the very end may yet be followed by its LF. */
static char *after_last_line(char *start, size_t length) {
    char *last = memrchr(start, '\n', length) ?: memrchr(start, '\r', length - 1);
    return last ? last + 1 : NULL;
}

/* Reads until the buffer holds a whole line or the source ends. Returns the end of the whole lines. */
static char *fill(Input *input) {
    InputSource *source = input->source;
    size_t length = source->partial.length;
    memmove(source->buffer, source->partial.start, length);
    for (;; source->buffer = g_realloc(source->buffer, (source->capacity *= 2) + 1)) {
        length += fetch(input, source->buffer + length, source->capacity - length);
        source->ended = length < source->capacity;
        if (source->ended && length && source->buffer[length - 1] != '\n')
            source->buffer[length++] = '\n';
        char *end = source->ended ? source->buffer + length : after_last_line(source->buffer, length);
        if (end) {
            source->partial = (Slice){end, source->buffer + length - end};
            return end;
        }
        if (source->capacity >= INPUT_LONGEST_LINE_BYTES) {
            fail(&source->error, "%s has a line of more than %d MiB", input->name,
                 INPUT_LONGEST_LINE_BYTES >> 20);
            return source->buffer;
        }
    }
}

bool input_has_more(Input *input) {
    InputSource *source = input->source;
    if (input->next != input->end || source->ended || source->error)
        return input->next != input->end;
    char *end = fill(input);
    input->next = source->buffer;
    if (!source->started)
        skip_byte_order_mark(input, end - input->next);
    source->started = true;
    input->end = source->error ? input->next : unify_line_ends(input->next, end);
    return input->next != input->end;
}

const char *input_head(Input *input) {
    InputSource *source = input->source;
    if (!source->head)
        source->head = input_has_more(input)
                           ? g_strndup(input->next, MIN(input->end - input->next, INPUT_HEAD_BYTES))
                           : g_strdup("");
    return source->head;
}

/* Takes as many whole lines as are at hand, with their LFs. */
static bool input_chunk(Input *input, Slice *chunk) {
    if (!input_has_more(input))
        return false;
    *chunk = (Slice){input->next, input->end - input->next};
    input->next = input->end;
    return true;
}

GString *input_rest(Input *input, size_t limit_bytes, GError **error) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (Slice chunk; input_chunk(input, &chunk);) {
        if (text->len + chunk.length > limit_bytes) {
            fail(error, "%s is too large: this format is read up to %zu MiB", input->name, limit_bytes >> 20);
            return NULL;
        }
        g_string_append_len(text, chunk.start, (gssize)chunk.length);
    }
    return input_check(input, error) ? g_steal_pointer(&text) : NULL;
}

/* Takes TEXT. */
static void set_first_unreadable(Input *input, size_t line, char *text) {
    input->source->rejected_line = line;
    input->source->rejected_text = text;
    input->first_unreadable = g_strdup_printf("%s:%zu: %s", input->name, line, text);
}

void input_reject(Input *input, Slice text) {
    if (input->unreadable++)
        return;
    g_autofree char *quoted = text_clean(text.start, MIN(text.length, QUOTED_BYTES));
    set_first_unreadable(input, input->line,
                         g_strconcat(quoted, text.length > QUOTED_BYTES ? "…" : "", NULL));
}

/* Just past a MARK that comes soon after OFFSET, or 0. */
static off_t find_seam(int fd, off_t offset, const char *mark) {
    g_autofree char *text = g_malloc(SEAM_SEARCH_BYTES);
    ssize_t length = pread(fd, text, SEAM_SEARCH_BYTES, offset);
    const char *seam = length > 0 ? memmem(text, length, mark, strlen(mark)) : NULL;
    return seam ? offset + (seam - text) + (off_t)strlen(mark) : 0;
}

/* The later half, where INPUT then ends; or NULL. */
static Input *split(Input *input, const char *mark) {
    InputSource *source = input->source;
    struct stat status;
    if (!input->path || source->stop || !gzdirect(source->file) || fstat(source->fd, &status) != 0)
        return NULL;
    off_t offset = gztell(source->file), half_bytes = (status.st_size - offset) / 2;
    off_t seam = half_bytes >= SMALLEST_HALF_BYTES ? find_seam(source->fd, offset + half_bytes, mark) : 0;
    if (!seam)
        return NULL;
    source->offset = offset;
    source->stop = seam;
    return input_new(input->name,
                     (InputSource){.fd = source->fd, .offset = seam, .stop = G_MAXSSIZE, .started = true});
}

static void join(Input *input, const Input *half) {
    if (half->unreadable && !input->unreadable)
        set_first_unreadable(input, input->line + half->source->rejected_line,
                             g_strdup(half->source->rejected_text));
    input->unreadable += half->unreadable;
    input->line += half->line;
    if (!input->source->error)
        input_check(half, &input->source->error);
}

typedef struct {
    void (*read)(Input *input, void *state);
    Input *input;
    void *state;
} Half;

static void *read_half(void *data) {
    const Half *half = data;
    half->read(half->input, half->state);
    return NULL;
}

void input_read_halves(Input *input, const char *seam, void (*read)(Input *input, void *state), void *earlier,
                       void *later) {
    g_autoptr(Input) rest = split(input, seam);
    Half half = {read, rest, later};
    GThread *thread = rest ? g_thread_new("later half", read_half, &half) : NULL;
    read(input, earlier);
    if (thread) {
        g_thread_join(thread);
        join(input, rest);
    }
}

Place input_place(const Input *input) {
    return (Place){input->name, .line = (int)MIN(input->line, G_MAXINT)};
}

bool input_check(const Input *input, GError **error) {
    return !input->source->error || fail(error, "%s", input->source->error->message);
}
