/* Each submission becomes a task in the state folder, named by a hash of all that bears on its result. Those
 * without a result are then performed, here or on a cluster, and all are collected alike. */
#include "course/rerun.h"

#include "course/rerun_compose.h"
#include "course/rerun_task.h"
#include "course/slurm.h"
#include "course/unpacked.h"
#include "os/file.h"
#include "os/path.h"
#include "os/process.h"

#include <fcntl.h>
#include <sys/file.h>

static const RerunLimits default_limits = {
    .time_s = 600, .memory_mib = 2048, .disk_mib = 1024, .processes = 512};

typedef struct {
    const RerunRequest *request;
    const char *folder; /* the real path of the state folder */
    const Composer *composer;
    Sandbox sandbox;
    GPtrArray *reruns;
    GPtrArray *tasks; /* a path for each submission; NULL for one that is corrupt */
} Batch;

static void rerun_free(void *data) {
    Rerun *rerun = data;
    g_clear_pointer(&rerun->record, record_free);
    g_free(rerun->reason);
    g_free(rerun);
}

static RerunLimits limits_or_defaults(RerunLimits given) {
    return (RerunLimits){given.time_s ?: default_limits.time_s, given.memory_mib ?: default_limits.memory_mib,
                         given.disk_mib ?: default_limits.disk_mib,
                         given.processes ?: default_limits.processes};
}

static void hide(GPtrArray *hidden, const char *folder) {
    g_autofree char *real = path_real(folder);
    if (real && sandbox_would_show(real) &&
        !g_ptr_array_find_with_equal_func(hidden, real, g_str_equal, NULL))
        g_ptr_array_add(hidden, g_steal_pointer(&real));
}

/* A course may be kept under /usr/src, and the book is installed with its solutions. */
static char **hidden_folders(const RerunRequest *request) {
    g_autofree char *book = shared_path("");
    const char *const folders[] = {
        request->plan->root,   request->plan->notebook->folder, request->state_folder, g_get_home_dir(), book,
        "/usr/share/perfnote", "/usr/local/share/perfnote"};
    GPtrArray *hidden = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++)
        hide(hidden, folders[i]);
    for (const char *const *path = request->submissions; *path; path++) {
        g_autofree char *real = path_real(*path);
        g_autofree char *folder = g_path_get_dirname(real ?: "/");
        hide(hidden, folder);
    }
    g_ptr_array_add(hidden, NULL);
    return (char **)g_ptr_array_free(hidden, false);
}

/* Private, since tasks hold hidden tests. */
static Fd lock_folder(const char *path, GError **error) {
    g_autofree char *name = g_build_filename(path, "lock", NULL);
    Fd lock = g_mkdir_with_parents(path, 0700) == 0
                  ? open(name, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600)
                  : -1;
    if (lock < 0) {
        fail_errno(error, "cannot keep results in %s", path);
    } else if (flock(lock, LOCK_EX | LOCK_NB) != 0) {
        fail_errno(error, "cannot lock %s, which another grade --rerun may be using", path);
        fd_clear(&lock);
    }
    return lock;
}

static Submission *compose(const Batch *batch, const Submission *submission, GError **error) {
    g_autoptr(Unpacked) unpacked = unpacked_new(submission, error);
    g_autoptr(Plan) theirs = unpacked ? unpacked_plan(unpacked, error) : NULL;
    return theirs ? composer_task(batch->composer, submission, theirs) : NULL;
}

static void add_field(GChecksum *sum, const void *bytes, size_t length) {
    g_checksum_update(sum, (const guchar *)&length, sizeof length);
    g_checksum_update(sum, bytes, (gssize)length);
}

/* SHA-256, since a student who could make two keys collide would get another's result. */
static char *task_path(const Batch *batch, const Submission *task, GBytes *submitted) {
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    add_field(sum, PERFNOTE_VERSION, sizeof PERFNOTE_VERSION);
    add_field(sum, &batch->sandbox.limits, sizeof batch->sandbox.limits);
    add_field(sum, g_bytes_get_data(submitted, NULL), g_bytes_get_size(submitted));
    for (size_t i = 0; i < task->files->len; i++) {
        const PackedFile *file = task->files->pdata[i];
        add_field(sum, file->path, strlen(file->path));
        add_field(sum, g_bytes_get_data(file->bytes, NULL), g_bytes_get_size(file->bytes));
    }
    return g_strdup_printf("%s/%s.task", batch->folder, g_checksum_get_string(sum));
}

/* Adds a Rerun for the submission at PATH, and returns its task, which is to lie at the last of the batch's
 * paths. NULL if it is corrupt. */
static Submission *enter(Batch *batch, const char *path) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Submission) submission = submission_read(path, &error);
    Submission *task = submission ? compose(batch, submission, &error) : NULL;
    char *place = task ? task_path(batch, task, submission->whole) : NULL;
    Rerun rerun = task ? (Rerun){.resumed = task_is_done(place)}
                       : (Rerun){RERUN_CORRUPT, .reason = g_strdup(error->message)};
    g_ptr_array_add(batch->reruns, g_memdup2(&rerun, sizeof rerun));
    g_ptr_array_add(batch->tasks, place);
    return task;
}

static void prepare(Batch *batch, size_t index) {
    g_autoptr(Submission) task = enter(batch, batch->request->submissions[index]);
    Rerun *rerun = batch->reruns->pdata[index];
    g_autoptr(GError) error = NULL;
    if (!task || rerun->resumed || submission_write(task, batch->tasks->pdata[index], &error))
        return;
    *rerun = (Rerun){RERUN_LOST, .reason = g_strdup(error->message)};
    g_clear_pointer(&batch->tasks->pdata[index], g_free);
}

static void recall(Batch *batch, size_t index) {
    g_autoptr(Submission) task = enter(batch, batch->request->submissions[index]);
    Rerun *rerun = batch->reruns->pdata[index];
    if (rerun->resumed)
        task_collect(batch->tasks->pdata[index], rerun);
    else if (task)
        *rerun = (Rerun){RERUN_LOST,
                         .reason = g_strdup("it is new, or it or the notebook has changed; add --rerun")};
}

/* Jobs of an interrupted call may still be at work, and are not sent twice. */
static bool perform_on_cluster(const Batch *batch, GError **error) {
    if (!slurm_wait(batch->folder, error))
        return false;
    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    for (size_t i = 0; i < batch->tasks->len; i++) {
        char *task = batch->tasks->pdata[i];
        if (task && !task_is_done(task) &&
            !g_ptr_array_find_with_equal_func(waiting, task, g_str_equal, NULL))
            g_ptr_array_add(waiting, task);
    }
    return slurm_submit(batch->folder, waiting, &batch->sandbox, batch->request->sbatch_options, error) &&
           slurm_wait(batch->folder, error);
}

static void finish(const Batch *batch, const char *task, Rerun *rerun) {
    g_autoptr(GError) error = NULL;
    if (!task_is_done(task) && batch->request->slurm)
        fail(&error, "its Slurm job ended without a result; see the logs in %s", batch->folder);
    else if (!task_is_done(task))
        task_perform(task, &batch->sandbox, &error);
    if (error)
        *rerun = (Rerun){RERUN_LOST, .reason = g_strdup(error->message)};
    else
        task_collect(task, rerun);
}

static char *limits_path(const char *state_folder) {
    return g_build_filename(state_folder, "limits", NULL);
}

static bool save_limits(const Batch *batch, GError **error) {
    const RerunLimits *limits = &batch->sandbox.limits;
    g_autofree char *path = limits_path(batch->folder);
    g_autofree char *text = g_strdup_printf("%d %d %d %d\n", limits->time_s, limits->memory_mib,
                                            limits->disk_mib, limits->processes);
    return file_replace(path, text, strlen(text), error);
}

static bool load_limits(const char *state_folder, RerunLimits *limits, GError **error) {
    g_autofree char *path = limits_path(state_folder), *text = file_read_text(path, LINE_MAX, error);
    g_auto(GStrv) words = text ? g_strsplit(g_strchomp(text), " ", -1) : NULL;
    Sandbox sandbox;
    if (!words || !sandbox_parse(words, &sandbox))
        return fail(error, "%s is damaged; add --rerun", path);
    *limits = sandbox.limits;
    return true;
}

static bool perform_all(Batch *batch, GError **error) {
    const RerunRequest *request = batch->request;
    for (size_t i = 0; request->submissions[i]; i++)
        prepare(batch, i);
    if (request->slurm && !perform_on_cluster(batch, error))
        return false;
    for (size_t i = 0; i < batch->tasks->len; i++) {
        if (batch->tasks->pdata[i])
            finish(batch, batch->tasks->pdata[i], batch->reruns->pdata[i]);
        if (loop_interrupted())
            return fail(error, "interrupted; the same command goes on from here");
        if (request->done)
            request->done(request->submissions[i], batch->reruns->pdata[i]);
    }
    return true;
}

GPtrArray *rerun_all(const RerunRequest *request, GError **error) {
    g_autoptr(Composer) composer = composer_new(request->plan, request->overrides, error);
    g_auto(Fd) lock = composer ? lock_folder(request->state_folder, error) : -1;
    if (lock < 0)
        return NULL;
    g_autofree char *folder = path_real(request->state_folder);
    g_auto(GStrv) hidden = hidden_folders(request);
    g_autoptr(GPtrArray) reruns = g_ptr_array_new_with_free_func(rerun_free),
                         tasks = g_ptr_array_new_with_free_func(g_free);
    Sandbox sandbox = {limits_or_defaults(request->limits), (const char **)hidden};
    /* On a cluster it is each node that must have a sandbox, and each job looks for itself. */
    if (!request->slurm && !sandbox_check(&sandbox, error))
        return NULL;
    Batch batch = {request, folder, composer, sandbox, reruns, tasks};
    return save_limits(&batch, error) && perform_all(&batch, error) ? g_steal_pointer(&reruns) : NULL;
}

bool rerun_was_done(const char *state_folder) {
    g_autofree char *path = limits_path(state_folder);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

GPtrArray *rerun_recall(const RerunRequest *request, GError **error) {
    g_autoptr(Composer) composer = composer_new(request->plan, request->overrides, error);
    g_autoptr(GPtrArray) tasks = g_ptr_array_new_with_free_func(g_free);
    Batch batch = {request, request->state_folder, composer, .tasks = tasks};
    if (!composer || !load_limits(request->state_folder, &batch.sandbox.limits, error))
        return NULL;
    batch.reruns = g_ptr_array_new_with_free_func(rerun_free);
    for (size_t i = 0; request->submissions[i]; i++)
        recall(&batch, i);
    return batch.reruns;
}
