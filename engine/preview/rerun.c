#include "preview/rerun.h"

#include "os/process.h"

#include <string.h>
#include <unistd.h>

enum { LISTENING_INTERVAL_MS = 100, LAST_WORDS_BYTES = 4000 };

struct Rerun {
    Capture *capture;
    Process *process;
    void (*hear)(const char *line);
    size_t heard_bytes;
    guint timer;
    bool ended;
};

static gboolean hear_new_lines(void *data) {
    Rerun *rerun = data;
    rerun->ended = *process_ended(rerun->process);
    const GString *said = capture_stream(rerun->capture, STDERR_FILENO);
    for (const char *end; said && (end = strchr(said->str + rerun->heard_bytes, '\n'));) {
        g_autofree char *line =
            g_strndup(said->str + rerun->heard_bytes, end - said->str - rerun->heard_bytes);
        rerun->heard_bytes = end + 1 - said->str;
        rerun->hear(line);
    }
    return G_SOURCE_CONTINUE;
}

Rerun *rerun_start(char *const *arguments, void (*hear)(const char *line), GError **error) {
    g_autofree char *program = g_file_read_link("/proc/self/exe", error);
    g_autoptr(Capture) capture = program ? capture_new(CAPTURE_PIPE, error) : NULL;
    if (!capture)
        return NULL;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, program);
    g_strv_builder_addv(builder, (const char **)arguments);
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    Process *process = process_new(&(Command){(const char **)argv, .capture = capture}, error);
    if (!process)
        return NULL;
    process_start(process);
    Rerun *rerun = g_new(Rerun, 1);
    *rerun = (Rerun){g_steal_pointer(&capture), process, hear,
                     .timer = g_timeout_add(LISTENING_INTERVAL_MS, hear_new_lines, rerun)};
    return rerun;
}

void rerun_free(Rerun *rerun) {
    g_source_remove(rerun->timer);
    process_free(rerun->process);
    capture_free(rerun->capture);
    g_free(rerun);
}

const bool *rerun_ended(const Rerun *rerun) {
    return &rerun->ended;
}

const char *rerun_last_words(const Rerun *rerun) {
    const GString *said = capture_stream(rerun->capture, STDERR_FILENO);
    return said ? said->str + said->len - MIN(said->len, LAST_WORDS_BYTES) : "";
}
