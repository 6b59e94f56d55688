#include "course/slurm.h"

#include "base/text.h"
#include "os/clock.h"
#include "os/file.h"
#include "os/process.h"

#include <string.h>
#include <unistd.h>

enum {
    LONGEST_ARRAY = 1000, /* Slurm's default MaxArraySize is 1001 */
    SPARE_MINUTES = 5,    /* so that the sandbox's limit, which gives a verdict, comes before Slurm's */
    PATIENCE_S = 120,
    LONGEST_PAUSE_S = 15,
    MOST_FAILED_POLLS = 5,
    LARGEST_LIST = 16 << 20,
};

static char *job_name(const char *folder) {
    g_autofree char *hash = bytes_hash(folder, strlen(folder));
    return g_strdup_printf("perfnote-%.12s", hash);
}

/* A profile that sets SQUEUE_STATES or SQUEUE_PARTITION would show ended jobs, or hide those that run. */
static char **environment_without_filters(void) {
    g_auto(GStrv) all = g_get_environ();
    g_autoptr(GStrvBuilder) kept = g_strv_builder_new();
    for (char **entry = all; *entry; entry++)
        if (!g_str_has_prefix(*entry, "SQUEUE_"))
            g_strv_builder_add(kept, *entry);
    return g_strv_builder_end(kept);
}

/* The standard output of one of Slurm's commands. */
static char *ask(const char *const *argv, const char *folder, GError **error) {
    g_autoptr(Capture) capture = capture_new(CAPTURE_PIPE, error);
    if (!capture)
        return NULL;
    g_autoptr(GError) failure = NULL;
    g_auto(GStrv) environment = environment_without_filters();
    Command command = {argv, .environment = (const char **)environment, .folder = folder, .capture = capture};
    if (process_run(&command, clock_after_ns(PATIENCE_S), &failure)) {
        const GString *output = capture_stream(capture, STDOUT_FILENO);
        return g_strdup(output ? output->str : "...");
    }
    g_autofree char *said = g_strstrip(capture_transcript(capture));
    fail(error, "Slurm's %s failed: %s", argv[0], *said ? said : failure->message);
    return NULL;
}

static char *write_list(const char *folder, char *const *tasks, size_t count, GError **error) {
    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t i = 0; i < count; i++)
        g_string_append_printf(names, "%s\n", strrchr(tasks[i], '/') + 1);
    g_autofree char *hash = bytes_hash(names->str, names->len);
    g_autofree char *path = g_strdup_printf("%s/%s.array", folder, hash);
    return file_replace(path, names->str, names->len, error) ? g_steal_pointer(&path) : NULL;
}

static char *wrap_option(const Sandbox *sandbox, const char *list) {
    g_auto(GStrv) words = sandbox_command(sandbox, "array", list);
    GString *option = g_string_new("--wrap=exec");
    for (char **word = words; *word; word++) {
        g_autofree char *quoted = g_shell_quote(*word);
        g_string_append_printf(option, " %s", quoted);
    }
    return g_string_free(option, false);
}

/* Slurm expands % in the whole path, the working folder included. */
static char *output_option(const char *folder) {
    GString *option = g_string_new(folder);
    g_string_replace(option, "%", "%%", 0);
    g_string_append(g_string_prepend(option, "--output="), "/slurm-%A_%a.log");
    return g_string_free(option, false);
}

/* sbatch refuses --mem beside --mem-per-cpu or --mem-per-gpu. */
static bool shares_out_memory(const char *const *options) {
    for (; options && *options; options++)
        if (g_str_has_prefix(*options, "--mem-per-"))
            return true;
    return false;
}

/* The last of two options wins, so the user's may replace those before them and none of those after. */
static bool submit_array(const char *folder, const char *list, size_t count, const Sandbox *sandbox,
                         const char *const *options, GError **error) {
    g_autofree char *minutes = g_strdup_printf("--time=%d", sandbox->limits.time_s / 60 + SPARE_MINUTES);
    g_autofree char *array = g_strdup_printf("--array=0-%zu", count - 1);
    g_autofree char *name = job_name(folder), *wrap = wrap_option(sandbox, list),
                    *output = output_option(folder);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "sbatch", minutes, output, NULL);
    /* An exclusive job has all of a node's processors, but only the memory that it asks for. 0 is all. */
    if (!shares_out_memory(options))
        g_strv_builder_add(builder, "--mem=0");
    if (options)
        g_strv_builder_addv(builder, (const char **)options);
    g_strv_builder_add_many(builder, "--exclusive", "--nodes=1", array, "--job-name", name, wrap, NULL);
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    g_autofree char *answer = ask((const char **)argv, folder, error);
    return answer != NULL;
}

bool slurm_submit(const char *folder, const GPtrArray *tasks, const Sandbox *sandbox,
                  const char *const *options, GError **error) {
    for (size_t first = 0; first < tasks->len; first += LONGEST_ARRAY) {
        size_t count = MIN(LONGEST_ARRAY, tasks->len - first);
        g_autofree char *list = write_list(folder, (char **)tasks->pdata + first, count, error);
        if (!list || !submit_array(folder, list, count, sandbox, options, error))
            return false;
    }
    return true;
}

/* Polls ever more rarely, since a controller serves a whole cluster, and forgives one that is restarting. */
bool slurm_wait(const char *folder, GError **error) {
    g_autofree char *name = job_name(folder);
    const char *argv[] = {"squeue", "--me", "--all", "--noheader", "--format=%i", "--name", name, NULL};
    int64_t start_ns = clock_now_ns();
    for (int failures = 0, polls = 0; !loop_interrupted(); polls++) {
        g_autoptr(GError) failure = NULL;
        g_autofree char *jobs = ask(argv, NULL, &failure);
        /* With SLURM_CLUSTERS, a cluster's name may be printed in spite of --noheader. */
        if (jobs && !text_matches("^(?!CLUSTER: ).", jobs))
            return true;
        failures = jobs ? 0 : failures + 1;
        if (!jobs && !loop_interrupted() && (polls == 0 || failures == MOST_FAILED_POLLS))
            return fail(error, "%s", failure->message);
        double pause_s = clock_since_s(start_ns) / 10;
        loop_wait(&(bool){false}, clock_after_ns(CLAMP(pause_s, 0.5, LONGEST_PAUSE_S)));
    }
    return fail(error, "interrupted; the jobs go on: grade again to collect them, or scancel --name %s",
                name);
}

char *slurm_own_task(const char *list, GError **error) {
    g_autofree char *text = file_read_text(list, LARGEST_LIST, error);
    if (!text)
        return NULL;
    g_auto(GStrv) names = g_strsplit(g_strchomp(text), "\n", -1);
    guint64 index;
    if (!*names || !g_ascii_string_to_unsigned(g_getenv("SLURM_ARRAY_TASK_ID") ?: "", 10, 0,
                                               g_strv_length(names) - 1, &index, NULL)) {
        fail(error, "SLURM_ARRAY_TASK_ID names no task of %s", list);
        return NULL;
    }
    g_autofree char *folder = g_path_get_dirname(list);
    return g_build_filename(folder, names[index], NULL);
}
