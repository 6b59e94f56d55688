#include "course/needed.h"

#include "base/text.h"
#include "blocks/prose_image.h"
#include "blocks/solutions.h"
#include "os/file.h"
#include "os/path.h"

typedef struct {
    const Plan *plan;
    Mistakes *mistakes;
    bool teachers;      /* whose blocks are searched */
    GHashTable *files;  /* those that are named */
    GHashTable *filled; /* those that only lie in a folder that is named */
    GPtrArray *folders; /* where the compiler looks for the headers of the block at hand */
    Place place;        /* of what is being searched */
} Search;

static GHashTable *set_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static char *visible_code(const Search *search, const char *code) {
    return search->teachers ? g_strdup(code) : source_without_solutions(code);
}

/* Whether PATH is a file that is new to SET. */
static bool add_file(Search *search, GHashTable *set, const char *path) {
    g_autoptr(GError) error = NULL;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return false;
    if (path_check_under_root(path, search->plan->root, &error))
        return g_hash_table_add(set, g_canonicalize_filename(path, NULL));
    mistakes_take(search->mistakes, search->place, &error);
    return false;
}

static void add_folder(Search *search, const char *folder) {
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) names =
        path_check_under_root(folder, search->plan->root, &error) ? folder_list(folder, &error) : NULL;
    mistakes_take(search->mistakes, search->place, &error);
    for (guint i = 0; names && i < names->len; i++) {
        const char *name = names->pdata[i];
        g_autofree char *path = g_build_filename(folder, name, NULL);
        /* Records hold the teacher's sources. */
        if (*name == '.' || g_str_equal(name, "out"))
            continue;
        if (!g_file_test(path, G_FILE_TEST_IS_DIR))
            add_file(search, search->filled, path);
        else if (!g_file_test(path, G_FILE_TEST_IS_SYMLINK))
            add_folder(search, path);
    }
}

static void add_source(Search *search, const char *path);

static void add_headers(Search *search, const char *code, const char *own_folder) {
    g_autofree char *visible = visible_code(search, code);
    g_autoptr(GPtrArray) names =
        text_captures("^[ \\t]*#[ \\t]*include[ \\t]*[\"<]([^/\">\\n][^\">\\n]*)", visible);
    for (guint i = 0; i < names->len; i++) {
        for (guint j = 0; j <= search->folders->len; j++) {
            g_autofree char *path =
                path_from(j ? search->folders->pdata[j - 1] : own_folder, names->pdata[i]);
            if (g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
                add_source(search, path);
                break;
            }
        }
    }
}

static void add_source(Search *search, const char *path) {
    bool is_c = g_regex_match_simple("\\.(c|h|cc|cpp|hpp|inc|S)$", path, G_REGEX_RAW, 0);
    g_autofree char *code = add_file(search, search->files, path) && is_c ? source_read(path, NULL) : NULL;
    g_autofree char *folder = g_path_get_dirname(path);
    if (code)
        add_headers(search, code, folder);
}

/* NAME may be a glob. */
static void add_named(Search *search, const char *name) {
    if (g_path_is_absolute(name))
        return;
    g_autofree char *named = plan_path(search->plan, name);
    if (g_file_test(named, G_FILE_TEST_IS_DIR)) {
        add_folder(search, named);
        return;
    }
    g_autoptr(GPtrArray) matches = path_matches(search->plan->notebook->folder, name);
    for (guint i = 0; i < matches->len; i++) {
        g_autofree char *path = plan_path(search->plan, matches->pdata[i]);
        add_source(search, path);
    }
}

static void note_folder(Search *search, const char *name) {
    g_autofree char *path = plan_path(search->plan, name);
    if (!g_path_is_absolute(name))
        g_ptr_array_add(search->folders, g_path_get_dirname(path));
}

/* Commands are not parsed: a word counts if there is such a file. */
static void add_mentioned(Search *search, const char *commands) {
    g_autoptr(GPtrArray) names = text_captures(
        "(?|\"\\$\\{?NOTEBOOK_DIR\\}?/([^\"$\\n]+)\"|\\$\\{?NOTEBOOK_DIR\\}?\"?/([^\\s\"'$;|&<>()]+))",
        commands);
    for (guint i = 0; i < names->len; i++)
        add_named(search, names->pdata[i]);
    const char *workdir = value_get_text(search->plan->front, "workdir");
    if (!workdir || g_path_is_absolute(workdir))
        return;
    g_autofree char *folder = plan_path(search->plan, workdir);
    g_autoptr(GPtrArray) words = text_captures("(?<![^\\s\"'=<(])([\\w.][\\w./-]*)", commands);
    for (guint i = 0; i < words->len; i++) {
        g_autofree char *path = path_from(folder, words->pdata[i]);
        add_source(search, path);
    }
}

static void each_text(Search *search, const Setting *setting, void (*visit)(Search *, const char *)) {
    for (size_t i = 0; setting && i < setting->items->len; i++)
        each_text(search, setting_item(setting, i), visit);
    if (setting && setting->text) {
        search->place = setting->place;
        visit(search, setting->text);
    }
}

static void add_prose(Search *search, const Prose *prose) {
    if (!prose)
        return;
    const GPtrArray *included = source_included(prose->source);
    for (guint i = 0; i < included->len; i++)
        add_file(search, search->files, included->pdata[i]);
    for (size_t i = 0; i < prose->parts->len; i++) {
        const Part *part = prose_part(prose, i);
        g_autofree char *image = part->type == PART_IMAGE ? prose_image_path(part->text, part->place) : NULL;
        search->place = part->place;
        if (image)
            add_file(search, search->files, image);
    }
}

static void add_block(Search *search, const Block *block) {
    const Setting *options = block->fence->options;
    g_ptr_array_set_size(search->folders, 1);
    each_text(search, setting_get(options, "file"), note_folder);
    const Option *option;
    for (size_t i = 0; (option = kind_option(block->kind, i)); i++)
        if (!option->showing)
            each_text(search, setting_get(options, option->name),
                      option->type == OPTION_FILES ? add_named : add_mentioned);
    search->place = block->fence->place;
    g_autofree char *body = visible_code(search, block->fence->body);
    if (block->kind == &kind_c)
        add_headers(search, body, search->plan->notebook->folder);
    else if (block->kind->role == ROLE_EXECUTES)
        add_mentioned(search, body);
    add_prose(search, block->prose);
    add_prose(search, block->figure_caption);
    add_prose(search, block->table_caption);
}

static void add_notebook(Search *search, const Notebook *notebook) {
    if (!notebook)
        return;
    g_hash_table_add(search->files, g_canonicalize_filename(notebook->path, NULL));
    add_prose(search, notebook->prose);
}

static void search_plan(Search *search) {
    const Plan *plan = search->plan;
    g_autoptr(GPtrArray) folders = search->folders = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(folders, g_strdup(plan->notebook->folder));
    for (size_t i = 0; i < plan->blocks->len; i++)
        if (search->teachers || block_is_in_edition(plan_block(plan, i), false))
            add_block(search, plan_block(plan, i));
    add_notebook(search, plan->notebook);
    add_notebook(search, plan->answers);
    each_text(search, setting_get(plan->notebook->front_matter, "files"), add_named);
}

GHashTable *needed_files(const Plan *plan, Mistakes *mistakes) {
    g_autoptr(Mistakes) ignored = mistakes_new();
    g_autoptr(GHashTable) teachers = set_new(), filled = set_new(), unused = set_new();
    GHashTable *files = set_new();
    search_plan(&(Search){plan, ignored, true, teachers, .filled = unused});
    search_plan(&(Search){plan, mistakes, false, files, .filled = filled});
    g_autoptr(GList) paths = g_hash_table_get_keys(filled);
    for (const GList *path = paths; path; path = path->next)
        if (!g_hash_table_contains(teachers, path->data))
            g_hash_table_add(files, g_strdup(path->data));
    return files;
}
