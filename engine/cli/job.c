#include "cli/job.h"

#include "blocks/front_matter.h"
#include "blocks/stale.h"
#include "blocks/vet.h"
#include "cli/flags.h"
#include "cli/progress.h"
#include "os/file.h"
#include "os/loop.h"
#include "os/path.h"
#include "run/keeping.h"

#include <string.h>

static char *project_root(GError **error) {
    if (!flags.root)
        return path_project_root();
    if (g_file_test(flags.root, G_FILE_TEST_IS_DIR))
        return path_real(flags.root);
    fail(error, "--root %s: there is no such folder", flags.root);
    return NULL;
}

static Store *open_store(const Job *job, StoreAccess access, GError **error) {
    const Notebook *notebook = job->plan->notebook;
    return store_open(flags_out_folder(), notebook->name, notebook->path, access, error);
}

static bool read_named_record(Job *job, GError **error) {
    g_autofree char *folder = record_locate(flags.record);
    if (!folder)
        return fail(error, "there is no record at %s; perfnote run --record makes one", flags.record);
    job->record = record_read(folder, error);
    return job->record != NULL;
}

/* NAME.record beside the notebook is how a record travels with it, so that a whole folder can be rendered. */
static bool read_record_beside(Job *job, GError **error) {
    g_autofree char *name = g_strconcat(job->plan->notebook->name, ".record", NULL);
    g_autofree char *path = plan_path(job->plan, name), *folder = record_locate(path);
    if (!folder)
        return true;
    job->record = path_check_under_root(folder, job->plan->root, error) ? record_read(folder, error) : NULL;
    return job->record != NULL;
}

/* Even a run looks at its store first, so that a folder in the way stops it before anything has run. */
static bool find_record(Job *job, GError **error) {
    if (job->purpose == JOB_CHECK)
        return true;
    if (flags.record && job->purpose != JOB_RUN)
        return read_named_record(job, error);
    job->plan->record_path = flags.record ? g_canonicalize_filename(flags.record, NULL) : NULL;
    if (flags.record && !record_check_replaceable(job->plan->record_path, error))
        return false;
    g_autoptr(Store) store = open_store(job, STORE_READ, error);
    if (!store || job->purpose == JOB_RUN)
        return store != NULL;
    return store_newest(store, &job->record, error) && (job->record || read_record_beside(job, error));
}

static Value *given_overrides(Mistakes *mistakes) {
    Value *overrides = value_record();
    for (char **param = flags.params; param && *param; param++) {
        g_auto(GStrv) sides = g_strsplit(*param, "=", 2);
        if (g_strv_length(sides) == 2 && g_utf8_validate(*param, -1, NULL))
            value_set(overrides, sides[0], value_text(sides[1]));
        else
            mistakes_add(mistakes, (Place){0}, "perfnote: -P %s: write -P NAME=VALUE, in UTF-8", *param);
    }
    return overrides;
}

static void load(Job *job, const char *path, Mistakes *mistakes) {
    g_autoptr(GError) error = NULL;
    g_autofree char *root = project_root(&error);
    job->plan = root ? plan_load(path, flags.answers, root, mistakes) : NULL;
    if (job->plan) {
        find_record(job, &error);
        job->overrides = given_overrides(mistakes);
        job->params =
            front_matter_params(job->plan->notebook->front_matter,
                                job->record ? job->record->overrides : NULL, job->overrides, mistakes);
        static char *const no_hosts[] = {NULL};
        if (job->purpose == JOB_CHECK || job->purpose == JOB_RUN)
            job->plan->allowed_hosts = flags.allowed_hosts ?: no_hosts;
        plan_vet(job->plan, job->params, mistakes);
        if (job->purpose == JOB_CHECK || job->purpose == JOB_RUN)
            plan_vet_files(job->plan, mistakes);
        if (job->purpose == JOB_CHECK) {
            plan_vet_solutions(job->plan, mistakes);
            mistakes_add_all(mistakes, job->plan->answer_mistakes);
        }
    }
    if (error)
        mistakes_add(mistakes, (Place){0}, "perfnote: %s", error->message);
}

Job *job_load(const char *path, JobPurpose purpose, Mistakes *mistakes) {
    g_autoptr(Job) job = g_new0(Job, 1);
    job->purpose = purpose;
    g_autoptr(Mistakes) own = mistakes_new();
    load(job, path, own);
    mistakes_add_all(mistakes, own);
    return mistakes_count(own) ? NULL : g_steal_pointer(&job);
}

void job_free(Job *job) {
    g_clear_pointer(&job->report, report_free);
    g_clear_pointer(&job->evaluation, evaluation_free);
    g_clear_pointer(&job->record, record_free);
    g_clear_pointer(&job->store, store_free);
    g_clear_pointer(&job->params, value_unref);
    g_clear_pointer(&job->overrides, value_unref);
    g_clear_pointer(&job->plan, plan_free);
    g_free(job);
}

bool job_open_store(Job *job, GError **error) {
    job->store = open_store(job, job->purpose == JOB_RUN ? STORE_RUN : STORE_WRITE, error);
    return job->store != NULL;
}

/* Sets *LAST to the record that this run would supersede, if there is one. */
static bool read_last(const Job *job, Record **last, GError **error) {
    if (!job->plan->record_path)
        return store_newest(job->store, last, error);
    g_autofree char *folder = record_locate(job->plan->record_path);
    *last = folder ? record_read(folder, error) : NULL;
    return *last || !folder;
}

/* An interrupted run does not displace a record that someone chose to keep. */
static bool keep(const Job *job, Archive *archive, GError **error) {
    const char *path = job->plan->record_path;
    return path && !loop_interrupted() ? store_add_and_export(job->store, archive, path, error)
                                       : store_add(job->store, archive, error);
}

bool job_run(Job *job, GError **error) {
    g_autoptr(Record) last = NULL;
    if (flags.changed && !read_last(job, &last, error))
        return false;
    g_autoptr(Evaluation) earlier = last ? evaluation_of_record(job->plan, job->params, last) : NULL;
    job->was_current = earlier && nothing_changed(earlier);
    if (job->was_current) {
        job->record = g_steal_pointer(&last);
        return true;
    }
    RunRequest request = {job->plan, job->params, job->overrides, job->store, progress_start(job->plan),
                          earlier};
    g_autoptr(Archive) archive = run_notebook(&request, error);
    progress_stop();
    if (!archive || !keep(job, archive, error))
        return false;
    /* The page is made from what was stored, so it is masked, and the same that `render` would make. */
    job->record = record_from_archive(archive, error);
    if (!job->record)
        return false;
    g_autoptr(Mistakes) none = mistakes_new();
    value_unref(job->params);
    job->params = front_matter_params(job->plan->notebook->front_matter, job->record->overrides, NULL, none);
    return true;
}

void job_evaluate(Job *job) {
    job->evaluation = evaluation_of_record(job->plan, job->params, job->record);
}

bool job_write_page(Job *job, GError **error) {
    ReportRequest request = {job->evaluation, job->record,  job->store,
                             flags.solutions, flags.strict, .has_index = job->has_index};
    job->report = report_make(&request);
    return file_replace(store_page(job->store), job->report->html->str, job->report->html->len, error);
}
