/* A submission as a file: the page, and after it one comment with a line for each thing that it carries.
 * Names are percent-encoded and contents are Base64, so nothing can end the comment or grow when it is read.
 */
#include "course/submission.h"
#include "model/value_json.h"
#include "os/file.h"

#include <stdlib.h>
#include <string.h>

#define OPENING "<!-- perfnote submission "
#define CLOSING "-->"

enum { FORMAT_VERSION = 1, LONGEST_PATH = 1024, DEEPEST_PATH = 32, LARGEST_ABOUT_BYTES = 1 << 16 };

static bool path_is_plain(const char *path) {
    if (!*path || strlen(path) > LONGEST_PATH || !g_utf8_validate(path, -1, NULL))
        return false;
    g_auto(GStrv) parts = g_strsplit(path, "/", -1);
    for (char **part = parts; *part; part++)
        if (!**part || g_str_equal(*part, ".") || g_str_equal(*part, "..") ||
            g_ascii_strcasecmp(*part, ".git") == 0)
            return false;
    return g_strv_length(parts) <= DEEPEST_PATH;
}

/* Folders count too, since a few deep paths would otherwise make very many. */
bool submission_check_files(const Submission *submission, GError **error) {
    g_autoptr(GHashTable) listed = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) folders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < submission->files->len; i++) {
        PackedFile *file = submission->files->pdata[i];
        if (!path_is_plain(file->path))
            return fail(error, "%.200s is not a path that a submission may hold", file->path);
        if (!g_hash_table_add(listed, file->path))
            return fail(error, "it holds %s twice", file->path);
        for (const char *slash = file->path; (slash = strchr(slash, '/')); slash++)
            g_hash_table_add(folders, g_strndup(file->path, slash - file->path));
        if (i + g_hash_table_size(folders) >= SUBMISSION_MOST_FILES)
            return fail(error, "it holds more than %d files and folders", SUBMISSION_MOST_FILES);
    }
    for (size_t i = 0; i < submission->files->len; i++) {
        const PackedFile *file = submission->files->pdata[i];
        if (file->bytes && g_hash_table_contains(folders, file->path))
            return fail(error, "it holds %s as a file and as a folder", file->path);
    }
    const char *const needed[] = {submission->notebook, submission->answers};
    for (size_t i = 0; i < G_N_ELEMENTS(needed) && needed[i]; i++) {
        const PackedFile *file = submission_file(submission, needed[i]);
        if (!file || !file->bytes)
            return fail(error, "it lacks %.200s", needed[i]);
    }
    return true;
}

static void append_entry(GString *text, const char *role, const char *name, GBytes *bytes) {
    g_autofree char *encoded =
        bytes ? g_base64_encode(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes)) : g_strdup("");
    g_autofree char *escaped = g_uri_escape_string(name, "/", FALSE);
    g_string_append_printf(text, "%s %s %s\n", role, escaped, encoded);
}

static void append_about(GString *text, const Submission *submission) {
    g_autoptr(json_t) json =
        json_pack("{ss ss ss ss ss ss*}", "name", submission->name, "id", submission->id, "program",
                  submission->program_version, "templates", submission->build_hash, "notebook",
                  submission->notebook, "answers", submission->answers);
    g_autofree char *about = json_dumps(json, JSON_COMPACT);
    g_autoptr(GBytes) bytes = g_bytes_new_static(about, strlen(about));
    append_entry(text, "about", "about.json", bytes);
}

bool submission_write(const Submission *submission, const char *path, GError **error) {
    if (!submission_check_files(submission, error))
        return false;
    g_autoptr(GString) text = g_string_new_len(g_bytes_get_data(submission->page, NULL),
                                               (gssize)g_bytes_get_size(submission->page));
    g_string_append_printf(text, OPENING "%d\n", FORMAT_VERSION);
    append_about(text, submission);
    for (size_t i = 0; i < submission->files->len; i++) {
        const PackedFile *file = submission->files->pdata[i];
        const char *role = file->executable ? "program" : "file";
        append_entry(text, file->bytes ? role : "folder", file->path, file->bytes);
    }
    g_autoptr(GList) names = g_list_sort(g_hash_table_get_keys(submission->record), (GCompareFunc)strcmp);
    for (const GList *name = names; name; name = name->next)
        append_entry(text, "record", name->data, g_hash_table_lookup(submission->record, name->data));
    append_entry(text, "drawings", "made.json", submission->drawings);
    g_string_append(text, CLOSING "\n");
    if (text->len > SUBMISSION_MOST_BYTES)
        return fail(error, "the submission would be larger than %d MiB; name fewer files, or smaller ones",
                    SUBMISSION_MOST_BYTES >> 20);
    return file_replace(path, text->str, text->len, error);
}

static GBytes *decode(const char *base64, size_t length) {
    guchar *bytes = g_malloc(length / 4 * 3 + 4);
    int state = 0;
    unsigned carried = 0;
    size_t size = g_base64_decode_step(base64, length, bytes, &state, &carried);
    bytes[size] = '\0';
    return g_bytes_new_take(bytes, size);
}

static bool read_about(Submission *submission, GBytes *bytes, GError **error) {
    g_autoptr(json_t) json = g_bytes_get_size(bytes) <= LARGEST_ABOUT_BYTES
                                 ? json_loads(g_bytes_get_data(bytes, NULL), 0, NULL)
                                 : NULL;
    const char *name, *id, *program, *templates, *notebook, *answers = NULL;
    if (submission->notebook ||
        json_unpack(json, "{ss ss ss ss ss s?s}", "name", &name, "id", &id, "program", &program, "templates",
                    &templates, "notebook", &notebook, "answers", &answers) != 0)
        return fail(error, "its description is damaged");
    submission->name = g_strdup(name);
    submission->id = g_strdup(id);
    submission->program_version = g_strdup(program);
    submission->build_hash = g_strdup(templates);
    submission->notebook = g_strdup(notebook);
    submission->answers = g_strdup(answers);
    return true;
}

/* A role that a later release adds is passed over. */
static bool take_entry(Submission *submission, const char *role, const char *name, GBytes *bytes,
                       GError **error) {
    if (g_str_equal(role, "about"))
        return read_about(submission, bytes, error);
    if (g_str_equal(role, "record"))
        return (path_is_plain(name) && !strchr(name, '/') &&
                g_hash_table_insert(submission->record, g_strdup(name), g_bytes_ref(bytes))) ||
               fail(error, "%.200s is not a name that its record may hold, or is there twice", name);
    if (g_str_equal(role, "file") || g_str_equal(role, "program"))
        submission_add_file(submission, name, g_bytes_ref(bytes), g_str_equal(role, "program"));
    else if (g_str_equal(role, "folder"))
        submission_add_file(submission, name, NULL, false);
    else if (g_str_equal(role, "drawings") && !submission->drawings)
        submission->drawings = g_bytes_ref(bytes);
    return true;
}

static bool read_entry(Submission *submission, const char *line, const char *end, GError **error) {
    const char *role_end = memchr(line, ' ', end - line);
    const char *name_end = role_end ? memchr(role_end + 1, ' ', end - role_end - 1) : NULL;
    g_autofree char *name = name_end ? g_uri_unescape_segment(role_end + 1, name_end, NULL) : NULL;
    if (!name)
        return fail(error, "the list of what it holds is damaged");
    g_autofree char *role = g_strndup(line, role_end - line);
    g_autoptr(GBytes) bytes = decode(name_end + 1, end - name_end - 1);
    return take_entry(submission, role, name, bytes, error);
}

/* A browser would show whatever followed the comment, or hid behind a `>` within it. */
static bool read_entries(Submission *submission, const char *opening, const char *end, GError **error) {
    if (strtol(opening + strlen(OPENING), NULL, 10) > FORMAT_VERSION)
        return fail(error, "a newer perfnote made it; upgrade to read it");
    const char *bracket = memchr(opening, '>', end - opening);
    const char *closing = bracket ? bracket + 1 - strlen(CLOSING) : NULL;
    if (!closing || closing[-1] != '\n' || !g_str_has_prefix(closing, CLOSING))
        return fail(error, "it is cut short or damaged; ask for it again");
    if (bracket + 1 + strspn(bracket + 1, " \r\n") != end)
        return fail(error, "something was added after its end");
    const char *line = (const char *)rawmemchr(opening, '\n') + 1;
    for (size_t count = 0; line < closing; count++) {
        const char *line_end = rawmemchr(line, '\n');
        if (count > (size_t)2 * SUBMISSION_MOST_FILES)
            return fail(error, "it holds more than %d files and folders", SUBMISSION_MOST_FILES);
        if (!read_entry(submission, line, line_end, error))
            return false;
        line = line_end + 1;
    }
    if (!submission->notebook || !submission->drawings)
        return fail(error, "the list of what it holds is damaged");
    return submission_check_files(submission, error);
}

Submission *submission_read(const char *path, GError **error) {
    g_autoptr(GBytes) file = file_read(path, SUBMISSION_MOST_BYTES, error);
    if (!file)
        return NULL;
    size_t size;
    const char *text = g_bytes_get_data(file, &size);
    /* No page holds the opening: its text is escaped, and its raw HTML loses comments. */
    const char *opening = size ? memmem(text, size, OPENING, strlen(OPENING)) : NULL;
    g_autoptr(Submission) submission = submission_new();
    if (!opening)
        fail(error,
             "it is no submission, or is cut short; perfnote submit makes one, called NAME.submission.html");
    if (!opening || !read_entries(submission, opening, text + size, error))
        return NULL;
    submission->page = g_bytes_new_from_bytes(file, 0, opening - text);
    submission->whole = g_steal_pointer(&file);
    return g_steal_pointer(&submission);
}
