/* perfnote new: copies a starter or a chapter of the book, with the files that it needs. */
#include "base/text.h"
#include "cli/copies.h"
#include "cli/subcommand.h"
#include "os/file.h"
#include "os/path.h"
#include "os/process.h"

#include <string.h>

enum { MOST_BYTES = 16 << 20 };

#define STARTERS "templates/starters"

/* "03-locks" answers to that, to "locks", to "03" and to "3". */
static bool answers_to(const char *name, const char *kind) {
    guint64 number = 0;
    if (!g_ascii_isdigit(*name))
        return g_str_equal(name, kind);
    if (g_ascii_string_to_unsigned(kind, 10, 0, G_MAXINT, &number, NULL))
        return number == g_ascii_strtoull(name, NULL, 10);
    return g_str_equal(name, kind) || g_str_equal(name + strspn(name, "0123456789-"), kind);
}

static char *find_notebook(const char *kind, GError **error) {
    static const char *const shelves[] = {STARTERS, "notebooks"};
    g_autoptr(GString) choices = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(shelves); i++) {
        g_autofree char *shelf = shared_path(shelves[i]);
        g_autoptr(GPtrArray) files = folder_list(shelf, error);
        if (!files)
            return NULL;
        for (guint j = 0; j < files->len; j++) {
            const char *file = files->pdata[j];
            if (!g_str_has_suffix(file, ".md") || g_str_equal(file, "README.md"))
                continue;
            g_autofree char *name = g_strndup(file, strlen(file) - strlen(".md"));
            if (answers_to(name, kind))
                return g_build_filename(shelf, file, NULL);
            text_list_add(choices, "%s", name);
        }
    }
    fail(error, "there is no starter or chapter \"%s\"; choose from %s", kind, choices->str);
    return NULL;
}

static bool gather(Copies *copies, const char *from, const char *to, GError **error) {
    if (!g_file_test(from, G_FILE_TEST_IS_DIR)) {
        g_autoptr(GBytes) bytes = file_read(from, MOST_BYTES, error);
        if (bytes)
            copies_add_shared(copies, to, bytes, false);
        return bytes != NULL;
    }
    g_autoptr(GPtrArray) names = folder_list(from, error);
    for (guint i = 0; names && i < names->len; i++) {
        g_autofree char *source = g_build_filename(from, names->pdata[i], NULL);
        g_autofree char *target = g_build_filename(to, names->pdata[i], NULL);
        if (!gather(copies, source, target, error))
            return false;
    }
    return names != NULL;
}

/* A chapter names its folders as ../subjects/NAME, and a starter as NAME-example. They land beside FILE. */
static bool gather_notebook(Copies *copies, const char *source, const char *file, GError **error) {
    g_autofree char *text = file_read_text(source, MOST_BYTES, error);
    if (!text)
        return false;
    g_autofree char *shelf = g_path_get_dirname(source), *folder = g_path_get_dirname(file);
    g_autoptr(GRegex) mention = g_regex_new("(?|\\.\\./(subjects/[\\w-]+)|(\\w+-example)(?=/))", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(mention, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *old_name = g_match_info_fetch(match, 0), *new_name = g_match_info_fetch(match, 1);
        g_autofree char *from = path_from(shelf, old_name), *to = path_from(folder, new_name);
        if (!gather(copies, from, to, error))
            return false;
    }
    char *moved = g_regex_replace(mention, text, -1, 0, "\\1", 0, NULL);
    g_autoptr(GBytes) bytes = g_bytes_new_take(moved, strlen(moved));
    copies_add(copies, file, bytes, false);
    return true;
}

static Status perform(char **operands) {
    const char *file = operands[1];
    g_autoptr(GError) error = NULL;
    g_autoptr(Copies) copies = copies_new();
    if (!g_str_has_suffix(file, ".md")) {
        say("a notebook's name ends in .md, as in: perfnote new lab first.md");
        return STATUS_INVALID;
    }
    g_autofree char *source = find_notebook(operands[0], &error);
    if (!source || !gather_notebook(copies, source, file, &error))
        return say_error(error, STATUS_INVALID);
    return copies_write(copies);
}

const Subcommand command_new = {.name = "new",
                                .operands = "KIND FILE",
                                .fewest = 2,
                                .most = 2,
                                .summary = "Start a lab, report or postmortem, or copy a chapter of the book",
                                .details =
                                    "KIND is lab, report, postmortem, or a chapter's number or name, as in:\n"
                                    "  perfnote new 3 locks.md\n",
                                .perform = perform};
