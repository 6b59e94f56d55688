#include "cli/batch.h"

#include "base/template.h"
#include "cli/flags.h"
#include "os/file.h"
#include "os/loop.h"
#include "report/junit.h"
#include "report/pdf.h"

#include <stdio.h>

static bool is_folder(const char *path) {
    return g_file_test(path, G_FILE_TEST_IS_DIR);
}

static void add_folder(GPtrArray *paths, const char *folder, Mistakes *mistakes) {
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) names = folder_list(folder, &error);
    size_t before = paths->len;
    for (size_t i = 0; names && i < names->len; i++) {
        const char *name = names->pdata[i];
        if (*name != '.' && g_str_has_suffix(name, ".md") && g_ascii_strcasecmp(name, "README.md") != 0)
            g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
    }
    if (paths->len == before)
        fail(&error, "this folder holds no notebook (*.md)");
    mistakes_take(mistakes, (Place){.file = g_intern_string(folder)}, &error);
}

static void check_names_differ(const GPtrArray *jobs, Mistakes *mistakes) {
    g_autoptr(GHashTable) path_of = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < jobs->len; i++) {
        const Notebook *notebook = ((Job *)jobs->pdata[i])->plan->notebook;
        const char *other = g_hash_table_lookup(path_of, notebook->name);
        if (other)
            mistakes_add(
                mistakes, (Place){.file = notebook->path},
                "its page would replace that of %s; take them one at a time, each with its own -o DIR",
                other);
        g_hash_table_insert(path_of, notebook->name, (char *)notebook->path);
    }
}

GPtrArray *batch_load(char **operands, JobPurpose purpose) {
    g_autoptr(Mistakes) mistakes = mistakes_new();
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    for (char **operand = operands; *operand; operand++)
        if (is_folder(*operand))
            add_folder(paths, *operand, mistakes);
        else
            g_ptr_array_add(paths, g_strdup(*operand));
    if (flags.record && paths->len > 1) {
        say("--record names the record of one notebook; take them one at a time. "
            "Without it, render finds NAME.record beside each NAME.md");
        return NULL;
    }
    g_autoptr(GPtrArray) jobs = g_ptr_array_new_with_free_func((GDestroyNotify)job_free);
    for (size_t i = 0; i < paths->len; i++) {
        Job *job = job_load(paths->pdata[i], purpose, mistakes);
        if (job)
            g_ptr_array_add(jobs, job);
    }
    if (purpose != JOB_CHECK)
        check_names_differ(jobs, mistakes);
    return say_mistakes(mistakes, STATUS_INVALID) == STATUS_WELL ? g_steal_pointer(&jobs) : NULL;
}

/* Sets *INTERRUPTED, and lets waits work again: what was finished still gets its page. */
static void note_interrupt(bool *interrupted) {
    *interrupted = *interrupted || loop_interrupted();
    loop_acknowledge_interrupt();
}

static Status publish_pdf(const Job *job, bool *interrupted) {
    g_autoptr(GError) error = NULL;
    loop_catch_interrupts();
    bool printed = pdf_print(job->store, &error);
    note_interrupt(interrupted);
    if (!printed)
        return say_error(error, STATUS_PROBLEM);
    g_autofree char *path = pdf_path(job->store);
    puts(path);
    return STATUS_WELL;
}

static Status publish(Job *job, bool *interrupted) {
    g_autoptr(GError) error = NULL;
    bool recorded = job->purpose != JOB_RUN || job_run(job, &error);
    note_interrupt(interrupted);
    if (!recorded)
        return say_error(error, STATUS_PROBLEM);
    if (job->was_current)
        say_line("%s: nothing is stale, so nothing was executed", job->plan->notebook->path);
    job_evaluate(job);
    bool written = job_write_page(job, &error);
    note_interrupt(interrupted);
    Status status = say_mistakes(job->report->problems, STATUS_PROBLEM);
    if (*job->report->summary)
        say_line("%s: %s", job->plan->notebook->path, job->report->summary);
    if (!written)
        return say_error(error, STATUS_PROBLEM);
    puts(store_page(job->store));
    return flags.pdf ? status_worse(status, publish_pdf(job, interrupted)) : status;
}

/* A notebook called index.md is the index already. */
static Status publish_index(const GPtrArray *jobs, const char *folder) {
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(IndexEntry));
    g_autoptr(GPtrArray) addresses = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < jobs->len; i++) {
        const Job *job = jobs->pdata[i];
        if (g_str_equal(job->plan->notebook->name, "index"))
            return STATUS_WELL;
        char *address = g_path_get_basename(store_page(job->store));
        g_ptr_array_add(addresses, address);
        if (job->report)
            g_array_append_vals(entries, &(IndexEntry){address, job->report}, 1);
    }
    g_autofree char *absolute = g_canonicalize_filename(folder, NULL);
    g_autofree char *title = g_filename_display_basename(absolute);
    *title = g_ascii_toupper(*title);
    g_autoptr(GString) html = report_index(title, (IndexEntry *)entries->data, entries->len);
    g_autofree char *path = g_build_filename(flags_out_folder(), "index.html", NULL);
    g_autoptr(GError) error = NULL;
    if (!page_check_replaceable(path, &error) || !file_replace(path, html->str, html->len, &error))
        return say_error(error, STATUS_PROBLEM);
    puts(path);
    return STATUS_WELL;
}

static const char *first_folder(char **operands) {
    while (*operands && !is_folder(*operands))
        operands++;
    return *operands;
}

static Status publish_junit(const GPtrArray *jobs) {
    g_autoptr(GString) suites = g_string_new(NULL);
    for (size_t i = 0; i < jobs->len; i++) {
        const Job *job = jobs->pdata[i];
        if (job->report)
            junit_append_suite(suites, job->evaluation, job->report, flags.strict);
        else
            junit_append_unfinished(suites, job->plan);
    }
    g_autoptr(GError) error = NULL;
    return junit_write(flags.junit, suites, &error) ? STATUS_WELL : say_error(error, STATUS_PROBLEM);
}

static bool prepare(const GPtrArray *jobs, bool is_site, GError **error) {
    if (flags.junit && !junit_check_replaceable(flags.junit, error))
        return false;
    for (size_t i = 0; i < jobs->len; i++) {
        Job *job = jobs->pdata[i];
        job->has_index = is_site && !g_str_equal(job->plan->notebook->name, "index");
        if (!job_open_store(job, error) || (flags.pdf && !pdf_check_possible(job->store, error)))
            return false;
    }
    return true;
}

Status batch_publish(char **operands, JobPurpose purpose) {
    g_autoptr(GError) error = NULL;
    if (flags.templates && !templates_override(flags.templates, &error))
        return say_error(error, STATUS_INVALID);
    g_autoptr(GPtrArray) jobs = batch_load(operands, purpose);
    if (!jobs)
        return STATUS_INVALID;
    const char *folder = first_folder(operands);
    if (!prepare(jobs, folder != NULL, &error))
        return say_error(error, STATUS_INVALID);

    if (purpose == JOB_RUN)
        loop_catch_interrupts();
    Status status = STATUS_WELL;
    bool interrupted = false;
    for (size_t i = 0; i < jobs->len && !interrupted; i++)
        status = status_worse(status, publish(jobs->pdata[i], &interrupted));
    if (flags.junit)
        status = status_worse(status, publish_junit(jobs));
    if (interrupted) {
        say("interrupted");
        return STATUS_PROBLEM;
    }
    return folder ? status_worse(status, publish_index(jobs, folder)) : status;
}
