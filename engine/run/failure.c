#include "run/failure.h"

#include "model/format.h"

static bool is_in(const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

/* The commonest stumble: a command names a file that is not in the folder where it runs. */
static char *misplaced_file_hint(const Block *block, const Execution *execution) {
    const char *folder = shell_command(execution->shell).folder;
    g_auto(GStrv) words = g_strsplit_set(block->fence->body, " \t\n\"';|&<>()=", 10000);
    for (char **each = words; *each; each++) {
        const char *word = *each;
        if (!*word || *word == '/' || g_str_equal(word, "out") || is_in(folder, word))
            continue;
        if (g_str_has_prefix(word, "./") && is_in(execution->work_folder, word))
            return g_strdup_printf("%s was built in the work folder, which is on PATH: write %s, not %s",
                                   word + 2, word + 2, word);
        if (is_in(execution->notebook_folder, word))
            return g_strdup_printf("%s lies beside the notebook, but commands run in a work folder: list it "
                                   "under \"files:\" in the front matter, or write \"$NOTEBOOK_DIR/%s\"",
                                   word, word);
    }
    return NULL;
}

char *failure_explain(const Outcome *outcome, const Execution *execution, const GError *error) {
    if (g_str_has_suffix(error->message, "timed out")) {
        g_autofree char *limit = format_value(value_get(outcome->options, "timeout"));
        return g_strdup_printf("%s after %s; if it needs longer, raise its timeout", error->message, limit);
    }
    bool has_commands = outcome->block->kind->language != NULL;
    g_autofree char *hint =
        has_commands && !loop_interrupted() ? misplaced_file_hint(outcome->block, execution) : NULL;
    return g_strjoin("; ", error->message, hint, NULL);
}
