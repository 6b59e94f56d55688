/* Collects what processes print, in bounded memory, during any loop_wait. */
#pragma once

#include "base/error.h"

typedef enum {
    CAPTURE_PIPE,     /* cheapest for the writer: for commands that are being measured */
    CAPTURE_TERMINAL, /* standard output is a terminal, so commands behave as they do when typed */
} CaptureKind;

enum { CAPTURE_STREAM_LIMIT = 16 << 20 };

typedef struct Capture Capture;

Capture *capture_new(CaptureKind kind, GError **error);
void capture_free(Capture *capture);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Capture, capture_free)

/* The descriptor that a process writes STREAM to: STDOUT_FILENO or STDERR_FILENO. */
int capture_fd(const Capture *capture, int stream);

/* Both streams in order of arrival, as clean text. Of long output, the head and the tail with a line between
 * them that says how much is left out. */
char *capture_transcript(Capture *capture);
/* The raw bytes of STREAM, or NULL if there were more than CAPTURE_STREAM_LIMIT. Borrowed. */
const GString *capture_stream(Capture *capture, int stream);
/* Forgets all output so far. */
void capture_reset(Capture *capture);
