#include "preview/background_run.h"

#include "os/process.h"

#include <string.h>
#include <unistd.h>

enum { LISTENING_INTERVAL_MS = 100, LAST_WORDS_BYTES = 4000 };

struct BackgroundRun {
    Capture *capture;
    Process *process;
    void (*hear)(const char *line);
    size_t heard_bytes;
    guint timer;
    bool ended;
};

static gboolean hear_new_lines(void *data) {
    BackgroundRun *run = data;
    run->ended = *process_ended(run->process);
    const GString *said = capture_stream(run->capture, STDERR_FILENO);
    for (const char *end; said && (end = strchr(said->str + run->heard_bytes, '\n'));) {
        g_autofree char *line = g_strndup(said->str + run->heard_bytes, end - said->str - run->heard_bytes);
        run->heard_bytes = end + 1 - said->str;
        run->hear(line);
    }
    return G_SOURCE_CONTINUE;
}

BackgroundRun *background_run_start(char *const *arguments, void (*hear)(const char *line), GError **error) {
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
    BackgroundRun *run = g_new(BackgroundRun, 1);
    *run = (BackgroundRun){g_steal_pointer(&capture), process, hear,
                           .timer = g_timeout_add(LISTENING_INTERVAL_MS, hear_new_lines, run)};
    return run;
}

void background_run_free(BackgroundRun *run) {
    g_source_remove(run->timer);
    process_free(run->process);
    capture_free(run->capture);
    g_free(run);
}

const bool *background_run_ended(const BackgroundRun *run) {
    return &run->ended;
}

const char *background_run_last_words(const BackgroundRun *run) {
    const GString *said = capture_stream(run->capture, STDERR_FILENO);
    return said ? said->str + said->len - MIN(said->len, LAST_WORDS_BYTES) : "";
}
