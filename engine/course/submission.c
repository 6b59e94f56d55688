/* A submission in memory and in a folder. */
#include "course/submission.h"

#include "os/file.h"

#include <sys/stat.h>

static void packed_file_free(void *data) {
    PackedFile *file = data;
    g_free(file->path);
    g_bytes_unref(file->bytes);
    g_free(file);
}

Submission *submission_new(void) {
    Submission *submission = g_new0(Submission, 1);
    submission->files = g_ptr_array_new_with_free_func(packed_file_free);
    submission->record = archive_new();
    return submission;
}

void submission_free(Submission *submission) {
    g_free(submission->name);
    g_free(submission->id);
    g_free(submission->program_version);
    g_free(submission->build_hash);
    g_free(submission->notebook);
    g_free(submission->answers);
    g_ptr_array_unref(submission->files);
    g_hash_table_unref(submission->record);
    g_bytes_unref(submission->drawings);
    g_bytes_unref(submission->page);
    g_bytes_unref(submission->whole);
    g_free(submission);
}

void submission_add_file(Submission *submission, const char *path, GBytes *bytes, bool executable) {
    PackedFile file = {g_strdup(path), bytes, executable};
    g_ptr_array_add(submission->files, g_memdup2(&file, sizeof file));
}

const PackedFile *submission_file(const Submission *submission, const char *path) {
    for (size_t i = 0; i < submission->files->len; i++) {
        const PackedFile *file = submission->files->pdata[i];
        if (g_str_equal(file->path, path))
            return file;
    }
    return NULL;
}

bool submission_record(const Submission *submission, Record **record, GError **error) {
    *record = NULL;
    if (g_hash_table_size(submission->record) == 0 ||
        (*record = record_from_archive(submission->record, error)))
        return true;
    g_prefix_error(error, "its record cannot be read: ");
    return false;
}

static bool unpack_file(const PackedFile *file, const char *folder, GError **error) {
    g_autofree char *path = g_build_filename(folder, file->path, NULL);
    if (!file->bytes)
        return folder_create(path, error);
    g_autofree char *parent = g_path_get_dirname(path);
    if (!folder_create(parent, error) ||
        !file_create(path, g_bytes_get_data(file->bytes, NULL), g_bytes_get_size(file->bytes), error))
        return false;
    return !file->executable || chmod(path, 0755) == 0 ||
           fail_errno(error, "cannot make %s executable", path);
}

/* The folder starts empty and the format has no links, so no path can lead out of it. */
bool submission_unpack(const Submission *submission, const char *folder, GError **error) {
    g_autoptr(GPtrArray) present = folder_create(folder, error) ? folder_list(folder, error) : NULL;
    if (!present)
        return false;
    if (present->len)
        return fail(error, "%s is not empty; unpack into a new folder", folder);
    for (size_t i = 0; i < submission->files->len; i++)
        if (!unpack_file(submission->files->pdata[i], folder, error))
            return false;
    return true;
}
