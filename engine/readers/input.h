/* Text to be read, from a file or from memory, streamed as whole lines in bounded memory. gzip is undone, a
 * BOM is dropped, and every line ends in LF alone, the last one too. The bytes may be anything else. */
#pragma once

#include "base/error.h"

#include <string.h>

enum { INPUT_HEAD_BYTES = 256 << 10, INPUT_LONGEST_LINE_BYTES = 256 << 20 };

/* Bytes in the input's own buffer. A reader may change them; they last until it asks for more. */
typedef struct {
    char *start;
    size_t length;
} Slice;

typedef struct InputSource InputSource;

typedef struct {
    const char *name;       /* interned; for messages */
    const char *path;       /* interned; NULL unless input_open made it */
    size_t line;            /* the number of the line last taken */
    size_t unreadable;      /* how many lines input_reject was told of */
    char *first_unreadable; /* "name:line: its text", or NULL */
    char *remarks;          /* what input_remark was told, or NULL */
    char *next, *end;       /* the whole lines in the buffer that are yet to be taken */
    InputSource *source;
} Input;

/* Opens the regular file PATH, which messages call NAME. */
Input *input_open(const char *path, const char *name, GError **error);
/* Takes FD, which may be a pipe. */
Input *input_from_fd(int fd, const char *name);
/* BYTES must outlive the input. */
Input *input_from_bytes(const char *bytes, size_t length, const char *name);
void input_free(Input *input);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Input, input_free)

/* Has the text read as ENCODING, by iconv's name for it. It is converted whole, so call this first. */
bool input_decode(Input *input, const char *encoding, GError **error);

/* The first INPUT_HEAD_BYTES or so, as a string, without taking them. Ask before taking any line. Borrowed.
 */
const char *input_head(Input *input);

/* Whether there is another line, which then stands at NEXT. */
bool input_has_more(Input *input);

/* Takes the next line, with a NUL in place of its LF. False at the end, or after a failure. */
static inline bool input_line(Input *input, Slice *line) {
    if (input->next == input->end && !input_has_more(input))
        return false;
    char *newline = memchr(input->next, '\n', input->end - input->next);
    *newline = '\0';
    *line = (Slice){input->next, newline - input->next};
    input->next = newline + 1;
    input->line++;
    return true;
}

/* Takes all that is left, for formats that are not made of lines. Refuses more than LIMIT_BYTES. */
GString *input_rest(Input *input, size_t limit_bytes, GError **error);

/* Calls READ with INPUT and EARLIER. A large plain file is cut in two just after a SEAM, and another thread
 * then calls READ with the second half and LATER. INPUT ends up with the lines, rejects and failures of both.
 */
void input_read_halves(Input *input, const char *seam, void (*read)(Input *input, void *state), void *earlier,
                       void *later);

/* Counts the current line, TEXT, as one that could not be read. */
void input_reject(Input *input, Slice text);
/* Adds a sentence on a guess that was made in reading, for the page. */
void input_remark(Input *input, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* The place of the current line, for fail_at. */
Place input_place(const Input *input);
/* Fails if the input ended early: a read error, damaged gzip, UTF-16 or an overlong line. */
bool input_check(const Input *input, GError **error);
