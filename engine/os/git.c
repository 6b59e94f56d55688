#include "os/git.h"

#include "os/clock.h"
#include "os/path.h"
#include "os/process.h"

#include <unistd.h>

enum { PATIENCE_S = 20 };

char *git_commit(const char *folder, bool *dirty) {
    static const char *const argv[] = {"git",      "--no-optional-locks",  "status", "--porcelain=v2",
                                       "--branch", "--untracked-files=no", NULL};
    g_autofree char *tree = path_git_tree(folder);
    g_autoptr(Capture) capture = tree ? capture_new(CAPTURE_PIPE, NULL) : NULL;
    Command command = {argv, .folder = folder, .capture = capture};
    if (!capture || !process_run(&command, clock_after_ns(PATIENCE_S), NULL))
        return NULL;
    const GString *status = capture_stream(capture, STDOUT_FILENO);
    g_autoptr(GRegex) header = g_regex_new("^# branch\\.oid ([0-9a-f]+)$", G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!status || !g_regex_match(header, status->str, 0, &match))
        return NULL;
    /* Each line that is not a header names a changed file. */
    *dirty = g_regex_match_simple("\n[^#]", status->str, 0, 0);
    return g_match_info_fetch(match, 1);
}
