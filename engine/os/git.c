#include "os/git.h"

#include "base/text.h"
#include "os/clock.h"
#include "os/path.h"
#include "os/process.h"

#include <unistd.h>

enum { PATIENCE_S = 20 };

struct GitQuery {
    Capture *capture;
    Process *process;
};

GitQuery *git_ask(const char *folder) {
    static const char *const argv[] = {"git",
                                       "--no-optional-locks",
                                       "status",
                                       "--porcelain=v2",
                                       "--branch",
                                       "--no-ahead-behind",
                                       "--untracked-files=no",
                                       NULL};
    g_autofree char *tree = path_git_tree(folder);
    g_autoptr(Capture) capture = tree ? capture_new(CAPTURE_PIPE, NULL) : NULL;
    Process *process =
        capture ? process_new(&(Command){argv, .folder = folder, .capture = capture}, NULL) : NULL;
    if (!process)
        return NULL;
    process_start(process);
    return g_memdup2(&(GitQuery){g_steal_pointer(&capture), process}, sizeof(GitQuery));
}

char *git_answer(GitQuery *query, bool *dirty) {
    g_autoptr(Capture) capture = query->capture;
    g_autoptr(Process) process = query->process;
    g_free(query);
    Exit exit;
    bool answered = process_wait(process, clock_after_ns(PATIENCE_S), &exit, NULL) && exit.status == 0;
    const GString *status = answered ? capture_stream(capture, STDOUT_FILENO) : NULL;
    if (!status)
        return NULL;
    /* Each line that is not a header names a changed file. */
    *dirty = text_matches("^[^#]", status->str);
    return text_capture("^# branch\\.oid ([0-9a-f]+)$", status->str);
}
