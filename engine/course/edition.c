/* A file of Markdown is edited where its blocks stand, so that all else stays as its author wrote it. Any
 * other file is searched for solution markers. */
#include "course/edition.h"

#include "blocks/solutions.h"
#include "course/needed.h"
#include "os/file.h"
#include "os/path.h"

#include <string.h>

enum { MOST_BYTES = 256 << 20 };

typedef struct {
    const Plan *plan;
    EditionPurpose purpose;
    Mistakes *mistakes;
    GHashTable *answered;    /* the names of the questions that have an answer block, even an empty one */
    GHashTable *with_blocks; /* the absolute paths of the files in which its blocks stand */
} Editor;

/* A text that is being copied line by line. */
typedef struct {
    const char *at;
    int line;
} Cursor;

/* The lines from the cursor up to LINE, which is not among them. */
static char *take_until(Cursor *cursor, int line) {
    const char *start = cursor->at;
    for (; cursor->line < line && *cursor->at; cursor->line++) {
        cursor->at = strchrnul(cursor->at, '\n');
        cursor->at += *cursor->at != '\0';
    }
    return g_strndup(start, cursor->at - start);
}

/* MARGIN keeps it within the list or the quotation of its question. */
static void append_empty_answer(GString *text, const char *name, const char *closing_fence) {
    g_autofree char *margin = g_strndup(closing_fence, strspn(closing_fence, " \t>"));
    g_autofree char *blank = g_strchomp(g_strdup(margin));
    if (!g_str_has_suffix(text->str, "\n"))
        g_string_append_c(text, '\n');
    g_string_append_printf(text, "%s\n%s```{answer %s}\n%s\n%s```\n", blank, margin, name, blank, margin);
}

static void edit_block(const Editor *editor, const Block *block, Cursor *cursor, GString *text) {
    const Fence *fence = block->fence;
    int last_line = place_advance(fence->body_place, fence->body, strlen(fence->body)).line;
    g_autofree char *before = take_until(cursor, fence->place.line);
    g_autofree char *header = take_until(cursor, fence->body_place.line);
    g_autofree char *body = take_until(cursor, last_line), *closing = take_until(cursor, last_line + 1);
    g_string_append(text, before);
    if (!*closing)
        mistakes_add(editor->mistakes, fence->place, "close this block in the file where it starts");
    if (!block_is_in_edition(block, false)) {
        if (g_str_has_suffix(text->str, "\n\n") && strchr("\n", *cursor->at))
            g_string_truncate(text, text->len - 1);
        return;
    }
    bool is_code = !block->prose;
    if (is_code)
        source_check_markers(fence->body, fence->body_place, editor->mistakes);
    g_autofree char *kept = is_code ? source_without_solutions(body) : g_strdup(body);
    g_string_append_printf(text, "%s%s%s", header, kept, closing);
    if (editor->purpose == EDITION_HANDOUT && block->kind->role == ROLE_QUESTION && block->name &&
        !g_hash_table_contains(editor->answered, block->name))
        append_empty_answer(text, block->name, closing);
}

/* TEXT is that of the file PATH, in which some of the plan's blocks may stand. */
static char *edit_blocks(const Editor *editor, const char *path, const char *text) {
    GString *edited = g_string_new(NULL);
    Cursor cursor = {text, 1};
    for (size_t i = 0; i < editor->plan->blocks->len; i++) {
        const Block *block = plan_block(editor->plan, i);
        g_autofree char *file = g_canonicalize_filename(block->fence->place.file, NULL);
        /* A file that is included twice is edited once. */
        if (block->kind && g_str_equal(file, path) && block->fence->place.line >= cursor.line)
            edit_block(editor, block, &cursor, edited);
    }
    return g_string_free(g_string_append(edited, cursor.at), false);
}

static GHashTable *files_with_blocks(const Plan *plan) {
    GHashTable *paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < plan->blocks->len; i++)
        g_hash_table_add(paths, g_canonicalize_filename(plan_block(plan, i)->fence->place.file, NULL));
    return paths;
}

/* Empty, so that submit and grade notice a student who forgets them. Front matter that is indented, or in
 * braces, is left alone. Takes TEXT. */
static char *with_author_lines(char *text, const Setting *front_matter) {
    if (front_matter->items->len && setting_item(front_matter, 0)->key_place.column != 1)
        return text;
    g_autofree char *lines =
        g_strconcat(setting_get(front_matter, "author") ? "" : "author: \"\"  # your name\n",
                    setting_get(front_matter, "id") ? "" : "id: \"\"      # your student number\n", NULL);
    size_t length = front_matter_length(text);
    size_t end = length ? (const char *)memrchr(text, '\n', length) + 1 - text : 0;
    g_autofree char *old = text;
    return length ? g_strdup_printf("%.*s%s%s", (int)end, old, lines, old + end)
                  : g_strconcat("---\n", lines, "---\n\n", old, NULL);
}

static bool is_notebook(const Plan *plan, const char *path) {
    g_autofree char *notebook = g_canonicalize_filename(plan->notebook->path, NULL);
    return g_str_equal(notebook, path);
}

/* NULL if there is nothing to change. A folder that is packed may hold other notebooks, with solutions of
 * their own. */
static char *edit_markdown(const Editor *editor, const char *path) {
    g_autoptr(Mistakes) ignored = mistakes_new();
    g_autoptr(GError) error = NULL;
    g_autofree char *text = source_read(path, &error);
    mistakes_take(editor->mistakes, (Place){0}, &error);
    g_autoptr(Plan) other = g_hash_table_contains(editor->with_blocks, path)
                                ? NULL
                                : plan_load(path, NULL, editor->plan->root, ignored);
    Editor others = {other, EDITION_SUBMISSION, .mistakes = editor->mistakes};
    g_autofree char *edited = text ? edit_blocks(other ? &others : editor, path, text) : NULL;
    if (edited && editor->purpose == EDITION_HANDOUT && is_notebook(editor->plan, path))
        edited = with_author_lines(edited, editor->plan->notebook->front_matter);
    return g_strcmp0(edited, text) == 0 ? NULL : g_steal_pointer(&edited);
}

/* NULL if there is nothing to change. */
static char *edit_code(const Editor *editor, const char *path, GBytes *bytes) {
    const char *code = g_bytes_get_data(bytes, NULL);
    if (!code || strlen(code) != g_bytes_get_size(bytes))
        return NULL;
    g_autofree char *here = g_get_current_dir(), *shown = path_relative(here, path);
    source_check_markers(code, (Place){g_intern_string(shown), 1, 1}, editor->mistakes);
    return source_has_solution(code) ? source_without_solutions(code) : NULL;
}

static EditionFile *file_new(const Editor *editor, const char *path, const char *folder, GBytes *bytes) {
    bool is_markdown = g_str_has_suffix(path, ".md") || g_str_has_suffix(path, ".qmd") ||
                       g_hash_table_contains(editor->with_blocks, path);
    char *edited = is_markdown ? edit_markdown(editor, path) : edit_code(editor, path, bytes);
    EditionFile *file = g_new(EditionFile, 1);
    *file = (EditionFile){path_relative(folder, path),
                          edited ? g_bytes_new_take(edited, strlen(edited)) : g_bytes_ref(bytes),
                          edited != NULL, g_file_test(path, G_FILE_TEST_IS_EXECUTABLE)};
    return file;
}

static void file_free(void *data) {
    EditionFile *file = data;
    g_free(file->path);
    g_bytes_unref(file->bytes);
    g_free(file);
}

static char *common_folder(const GList *paths) {
    char *folder = g_path_get_dirname(paths->data);
    for (; paths; paths = paths->next) {
        while (!path_is_within(paths->data, folder)) {
            g_autofree char *deeper = folder;
            folder = g_path_get_dirname(deeper);
        }
    }
    return folder;
}

static char *path_in(const Edition *edition, const Notebook *notebook) {
    g_autofree char *path = notebook ? g_canonicalize_filename(notebook->path, NULL) : NULL;
    return path ? path_relative(edition->folder, path) : NULL;
}

static void add_files(Edition *edition, const Editor *editor, const GList *paths) {
    for (size_t total_bytes = 0; paths; paths = paths->next) {
        g_autoptr(GError) error = NULL;
        g_autoptr(GBytes) bytes = file_read(paths->data, MOST_BYTES, &error);
        if (bytes && (total_bytes += g_bytes_get_size(bytes)) > MOST_BYTES)
            fail(&error, "its files come to more than 256 MiB; name fewer, or smaller ones");
        if (error) {
            mistakes_take(editor->mistakes, (Place){.file = editor->plan->notebook->path}, &error);
            return;
        }
        g_ptr_array_add(edition->files, file_new(editor, paths->data, edition->folder, bytes));
    }
}

Edition *edition_new(const Plan *plan, EditionPurpose purpose, Mistakes *mistakes) {
    g_autoptr(Mistakes) own = mistakes_new();
    g_autoptr(GHashTable) needed = needed_files(plan, own),
                          answered = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < plan->blocks->len; i++) {
        const Block *block = plan_block(plan, i);
        if (block->kind->role == ROLE_ANSWER && block->name && block_is_in_edition(block, false))
            g_hash_table_add(answered, (char *)block->name);
    }
    g_autoptr(GList) paths = g_list_sort(g_hash_table_get_keys(needed), (GCompareFunc)strcmp);
    g_autoptr(Edition) edition = g_new(Edition, 1);
    *edition = (Edition){common_folder(paths), .files = g_ptr_array_new_with_free_func(file_free)};
    edition->notebook = path_in(edition, plan->notebook);
    edition->answers = path_in(edition, plan->answers);
    g_autoptr(GHashTable) with_blocks = files_with_blocks(plan);
    add_files(edition, &(Editor){plan, purpose, own, answered, with_blocks}, paths);
    mistakes_add_all(mistakes, own);
    return mistakes_count(own) ? NULL : g_steal_pointer(&edition);
}

void edition_free(Edition *edition) {
    g_ptr_array_unref(edition->files);
    g_free(edition->folder);
    g_free(edition->notebook);
    g_free(edition->answers);
    g_free(edition);
}
