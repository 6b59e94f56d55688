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

static void prepare(Batch *batch, const char *submission_path) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Submission) submission = submission_read(submission_path, &error);
    g_autoptr(Submission) task = submission ? compose(batch, submission, &error) : NULL;
    g_autofree char *path = task ? task_path(batch, task, submission->whole) : NULL;
    Rerun *rerun = g_new0(Rerun, 1);
    rerun->resumed = path && task_is_done(path);
    if (path && !rerun->resumed)
        submission_write(task, path, &error);
    if (error)
        *rerun = (Rerun){path ? RERUN_LOST : RERUN_CORRUPT, .reason = g_strdup(error->message)};
    g_ptr_array_add(batch->reruns, rerun);
    g_ptr_array_add(batch->tasks, error ? NULL : g_steal_pointer(&path));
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

static bool perform_all(Batch *batch, GError **error) {
    const RerunRequest *request = batch->request;
    for (const char *const *path = request->submissions; *path; path++)
        prepare(batch, *path);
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
    return perform_all(&(Batch){request, folder, composer, sandbox, reruns, tasks}, error)
               ? g_steal_pointer(&reruns)
               : NULL;
}
