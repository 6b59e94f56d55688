#include "notebook/notebook.h"

#include <string.h>

char *notebook_name(const char *path) {
    char *name = g_path_get_basename(path);
    char *extension = strrchr(name, '.');
    if (extension && extension > name + strspn(name, "."))
        *extension = '\0';
    return name;
}

Notebook *notebook_load(const char *path, const char *root, Mistakes *mistakes) {
    g_autoptr(GError) error = NULL;
    g_autofree char *text = source_read(path, &error);
    if (!text) {
        mistakes_take(mistakes, (Place){0}, &error);
        return NULL;
    }
    Notebook *notebook = g_new(Notebook, 1);
    Place start = {g_intern_string(path), 1, 1};
    *notebook = (Notebook){start.file, g_path_get_dirname(path), notebook_name(path),
                           setting_new(SETTING_MAP, start), NULL};

    size_t length = front_matter_length(text);
    if (length) {
        const char *first = strchr(text + strspn(text, "\n"), '\n') + 1;
        g_autofree char *yaml = g_strndup(first, (const char *)memrchr(text, '\n', length) + 1 - first);
        setting_add_parsed(notebook->front_matter, yaml, place_advance(start, text, first - text), &error);
        mistakes_take(mistakes, start, &error);
        length += text[length] == '\n';
    }
    notebook->prose = prose_parse(text + length, place_advance(start, text, length), root, mistakes);
    return notebook;
}

void notebook_free(Notebook *notebook) {
    prose_free(notebook->prose);
    setting_free(notebook->front_matter);
    g_free(notebook->folder);
    g_free(notebook->name);
    g_free(notebook);
}
