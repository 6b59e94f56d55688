#include "course/rerun_task.h"

#include "blocks/front_matter.h"
#include "course/submission.h"
#include "os/file.h"
#include "run/run.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* A result is a GVariant, whose reader accepts any bytes: the state, the reason and the record's files. */
#define FILES_TYPE "a{say}"
#define RESULT_TYPE "(iay" FILES_TYPE ")"
#define UNPACKED "/tmp/task"

enum { LARGEST_RESULT = 512 << 20 };

static char *result_path(const char *task) {
    return g_strconcat(task, ".result", NULL);
}

bool task_is_done(const char *task) {
    g_autofree char *path = result_path(task);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

bool task_perform(const char *task, const Sandbox *sandbox, GError **error) {
    g_autoptr(GBytes) output = NULL;
    g_autoptr(GError) why = NULL;
    RerunState state = sandbox_run(sandbox, task, &output, &why);
    if (state == RERUN_LOST)
        return fail(error, "%s", why->message);
    GVariant *files = output ? g_variant_new_from_bytes(G_VARIANT_TYPE(FILES_TYPE), output, false)
                             : g_variant_new(FILES_TYPE, NULL);
    g_autoptr(GVariant) result =
        g_variant_ref_sink(g_variant_new("(i^ay@" FILES_TYPE ")", state, why ? why->message : "", files));
    g_autofree char *path = result_path(task);
    return file_replace(path, g_variant_get_data(result), g_variant_get_size(result), error);
}

static Record *record_of_files(GVariantIter *files, GError **error) {
    g_autoptr(Archive) archive = archive_new();
    for (const char *name, *text; g_variant_iter_next(files, "{&s^&ay}", &name, &text);)
        archive_add(archive, name, g_strdup(text));
    return record_from_archive(archive, error);
}

static bool read_result(const char *path, Rerun *rerun, GError **error) {
    g_autoptr(GBytes) bytes = file_read(path, LARGEST_RESULT, error);
    if (!bytes)
        return false;
    g_autoptr(GVariant) result =
        g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(RESULT_TYPE), bytes, false));
    int state;
    const char *reason;
    g_autoptr(GVariantIter) files = NULL;
    g_variant_get(result, "(i^&ay" FILES_TYPE ")", &state, &reason, &files);
    if (state == RERUN_TIMED_OUT || state == RERUN_KILLED) {
        rerun->state = state;
        rerun->reason = g_utf8_make_valid(reason, -1);
        return true;
    }
    rerun->state = RERUN_MEASURED;
    rerun->record = record_of_files(files, error);
    return rerun->record != NULL;
}

void task_collect(const char *task, Rerun *rerun) {
    g_autofree char *path = result_path(task);
    g_autoptr(GError) error = NULL;
    if (read_result(path, rerun, &error))
        return;
    rerun->state = RERUN_LOST;
    rerun->reason = g_strdup_printf("its result was damaged (%s); grade again to repeat it", error->message);
    unlink(path);
}

static Value *packed_overrides(const Submission *task) {
    Value *overrides = value_record();
    gsize size;
    const char *at = g_bytes_get_data(submission_file(task, TASK_OVERRIDES)->bytes, &size);
    for (const char *end = at + size; at < end;) {
        const char *text = at + strlen(at) + 1;
        value_set(overrides, at, value_text(text));
        at = text + strlen(text) + 1;
    }
    return overrides;
}

static bool print_record(Archive *record, GError **error) {
    GVariantBuilder builder;
    g_variant_builder_init(&builder, G_VARIANT_TYPE(FILES_TYPE));
    GHashTableIter each;
    g_hash_table_iter_init(&each, record);
    for (void *name, *file; g_hash_table_iter_next(&each, &name, &file);)
        g_variant_builder_add(&builder, "{s^ay}", name, g_bytes_get_data(file, NULL));
    g_autoptr(GVariant) files = g_variant_ref_sink(g_variant_builder_end(&builder));
    return (fwrite(g_variant_get_data(files), g_variant_get_size(files), 1, stdout) && fflush(stdout) == 0) ||
           fail_errno(error, "cannot write the record");
}

static void ignore_begin(G_GNUC_UNUSED const Block *block) {
}

static void ignore_advance(G_GNUC_UNUSED double fraction_done) {
}

static void ignore_end(G_GNUC_UNUSED const Block *block, G_GNUC_UNUSED const Result *result,
                       G_GNUC_UNUSED const char *remark) {
}

static void ignore_warning(G_GNUC_UNUSED const char *message) {
}

static bool run_and_print(const Plan *plan, const Value *params, const Value *overrides, GError **error) {
    static const Progress silence = {ignore_begin, ignore_advance, ignore_end, ignore_warning};
    g_autoptr(Store) store = store_open("/tmp/out", "rerun", plan->notebook->path, STORE_RUN, error);
    /* The notebook holds the teacher's hidden tests, and is gone before any code runs. */
    if (!store || !tree_remove(plan->notebook->path, error) || !tree_remove(SANDBOX_INPUT, error))
        return false;
    g_autoptr(Archive) record =
        run_notebook(&(RunRequest){plan, params, overrides, store, .progress = &silence}, error);
    return record && print_record(record, error);
}

bool task_execute(GError **error) {
    g_autoptr(Submission) task = submission_read(SANDBOX_INPUT, error);
    if (!task || !submission_unpack(task, UNPACKED, error))
        return false;
    g_autofree char *path = g_build_filename(UNPACKED, task->notebook, NULL);
    g_autoptr(Mistakes) mistakes = mistakes_new();
    g_autoptr(Plan) plan = plan_load(path, NULL, UNPACKED, mistakes);
    g_autoptr(Value) overrides = packed_overrides(task);
    g_autoptr(Value) params =
        plan ? front_matter_params(plan->notebook->front_matter, NULL, overrides, mistakes) : NULL;
    if (!plan || mistakes_count(mistakes))
        return fail(error, "%s", (const char *)mistakes_messages(mistakes)->pdata[0]);
    static char *const no_hosts[] = {NULL};
    plan->allowed_hosts = no_hosts;
    return run_and_print(plan, params, overrides, error);
}
