/* Every save is rendered here, at once, and the files that rendering reads are the ones that are watched. If
 * the code has changed, `perfnote run --changed` is started beside it, and the page is rendered again after
 * that. */
#include "base/template.h"
#include "cli/flags.h"
#include "cli/job.h"
#include "cli/subcommand.h"
#include "os/file.h"
#include "os/loop.h"
#include "preview/background_run.h"
#include "preview/code_state.h"
#include "preview/server.h"
#include "preview/watcher.h"
#include "run/keeping.h"

#include <stdio.h>
#include <string.h>

/* A notebook that rewrites its own sources would otherwise start itself for ever. */
enum { MOST_RESTARTS = 20 };

static int port;

static struct {
    const char *path;
    char *own_folder, *own_page; /* out/NAME/ and out/NAME.html */
    Server *server;
    Watcher *watcher;
    bool saved;
    bool is_behind;     /* the newest save gave no page */
    BackgroundRun *run; /* or NULL */
    char *progress;     /* the run's last line about a block */
    char *code;         /* the code_state at the last rendering */
    int restarts;       /* since the last time that nothing was running */
} preview;

static void name_own_files(void) {
    g_autofree char *name = notebook_name(preview.path);
    g_autofree char *store = g_build_filename(flags_out_folder(), name, NULL);
    g_autofree char *absolute = g_canonicalize_filename(store, NULL);
    preview.own_folder = g_strconcat(absolute, "/", NULL);
    preview.own_page = g_strconcat(absolute, ".html", NULL);
}

static void watch_source(const char *path) {
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    if (!g_str_has_prefix(absolute, preview.own_folder) && !g_str_equal(absolute, preview.own_page))
        watcher_add(preview.watcher, path);
}

static void hear(const char *line) {
    if (!g_str_has_suffix(line, "  started"))
        say_line("%s", line);
    if (!g_regex_match_simple("^\\[\\d+/\\d+\\] ", line, G_REGEX_RAW, 0))
        return;
    g_free(preview.progress);
    preview.progress = g_strdup(line);
    if (!preview.is_behind)
        server_show(preview.server, NULL, PAGE_RUNNING, line);
}

static void pass_on(GStrvBuilder *arguments, const char *flag, const char *value) {
    if (value)
        g_strv_builder_add_many(arguments, flag, value, NULL);
}

static bool start_run(GError **error) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "run", "--changed", "--announce", NULL);
    pass_on(builder, "--output", flags.out);
    pass_on(builder, "--answers", flags.answers);
    pass_on(builder, "--root", flags.root);
    for (char **param = flags.params; param && *param; param++)
        pass_on(builder, "--param", *param);
    for (char **host = flags.allowed_hosts; host && *host; host++)
        pass_on(builder, "--allow-host", *host);
    pass_on(builder, "--", preview.path);
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    g_clear_pointer(&preview.progress, g_free);
    preview.run = background_run_start(arguments, hear, error);
    return preview.run != NULL;
}

/* Starts, restarts or abandons the run, as JOB's code now demands. A block that failed is tried again only
 * when code changes. LAST_WORDS are those of a run that has just ended, or NULL. */
static bool steer_run(const Job *job, const char *last_words, GError **error) {
    g_autofree char *before = preview.code;
    preview.code = code_state(job->evaluation, job->record);
    bool changed = g_strcmp0(before, preview.code) != 0, stale = has_stale_block(job->evaluation);
    if (preview.run && !changed)
        return true;
    preview.restarts = preview.run || last_words ? preview.restarts + 1 : 0;
    g_clear_pointer(&preview.run, background_run_free);
    if (last_words && stale && !changed)
        return fail(error, "the run left blocks stale:\n%s", last_words);
    if (!stale && (last_words || !changed || nothing_changed(job->evaluation)))
        return true;
    if (preview.restarts > MOST_RESTARTS)
        return fail(
            error,
            "the notebook's files changed during %d runs in a row; does it write to them? Save to run again",
            MOST_RESTARTS);
    return start_run(error);
}

static Job *render(Mistakes *mistakes, GError **error) {
    if (flags.templates) {
        g_free(tree_hash(flags.templates)); /* so that they are watched */
        if (!templates_override(flags.templates, error))
            return NULL;
    }
    g_autoptr(Job) job = job_load(preview.path, JOB_RENDER, mistakes);
    if (!job || !job_open_store(job, error))
        return NULL;
    job_evaluate(job);
    return job_write_page(job, error) ? g_steal_pointer(&job) : NULL;
}

static char *lines_of(Mistakes *mistakes) {
    const GPtrArray *messages = mistakes_messages(mistakes);
    GString *lines = g_string_new(NULL);
    for (size_t i = 0; i < messages->len; i++)
        g_string_append_printf(lines, "%s\n", (const char *)messages->pdata[i]);
    return g_string_free(lines, FALSE);
}

static void refresh(const char *last_words) {
    g_autoptr(Mistakes) mistakes = mistakes_new();
    g_autoptr(GError) error = NULL;
    watcher_clear(preview.watcher);
    preview.saved = false;
    file_observe_reads(watch_source);
    g_autoptr(Job) job = render(mistakes, &error);
    preview.is_behind = !job || !steer_run(job, last_words, &error);
    file_observe_reads(NULL);
    mistakes_take(mistakes, (Place){0}, &error);
    say_mistakes(mistakes, STATUS_PROBLEM);
    const char *page = job ? job->report->html->str : NULL;
    g_autofree char *lines = lines_of(preview.is_behind ? mistakes : job->report->problems);
    if (preview.run && !preview.is_behind)
        server_show(preview.server, page, PAGE_RUNNING, preview.progress ?: "");
    else
        server_show(preview.server, page, preview.is_behind ? PAGE_BEHIND : PAGE_CURRENT, lines);
}

static bool run_has_ended(void) {
    return preview.run && *background_run_ended(preview.run);
}

static Status follow_saves(void) {
    for (preview.saved = true; !loop_interrupted();) {
        if (*server_ended(preview.server)) {
            say("the preview's server has ended");
            return STATUS_PROBLEM;
        }
        if (run_has_ended()) {
            g_autofree char *last_words = g_strdup(background_run_last_words(preview.run));
            g_clear_pointer(&preview.run, background_run_free);
            refresh(last_words);
        } else if (preview.saved) {
            refresh(NULL);
        } else {
            g_main_context_iteration(NULL, TRUE);
        }
    }
    return STATUS_WELL;
}

static bool check_call(const char *path, GError **error) {
    if (port < 0 || port > G_MAXUINT16)
        return fail(error, "--port %d: a port is a number up to %d", port, G_MAXUINT16);
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
           fail(error, "%s is not a file; preview takes one notebook", path);
}

static Status perform(char **operands) {
    g_autoptr(GError) error = NULL;
    loop_catch_interrupts();
    g_autoptr(Server) server = check_call(operands[0], &error) ? server_start(port, &error) : NULL;
    if (!server)
        return say_error(error, STATUS_INVALID);
    g_autoptr(Watcher) watcher = watcher_new(&preview.saved);
    preview.path = operands[0];
    preview.server = server;
    preview.watcher = watcher;
    name_own_files();
    say("executing %s whenever its code changes, as run does; Ctrl-C stops", preview.path);
    printf("http://127.0.0.1:%d/\n", server_port(server));
    Status status = follow_saves();
    g_clear_pointer(&preview.run, background_run_free);
    return status;
}

static const GOptionEntry preview_flags[] = {
    {"port", 0, 0, G_OPTION_ARG_INT, &port, "Listen on this port, not on a free one", "PORT"},
    {0},
};

const Subcommand command_preview = {
    .name = "preview",
    .operands = "NOTEBOOK",
    .fewest = 1,
    .most = 1,
    .summary = "Execute a notebook, and show its page in a browser as you edit it",
    .flags = {preview_flags, store_flags, notebook_flags, page_flags, reach_flags},
    .perform = perform};
