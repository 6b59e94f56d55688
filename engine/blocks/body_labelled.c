#include "blocks/body_labelled.h"

#include "model/table.h"

#include <string.h>

enum { MOST_LINES = 200 };

static void labelled_clear(void *data) {
    Labelled *labelled = data;
    g_free(labelled->label);
    g_free(labelled->text);
}

static Labelled split(const char *line, int number) {
    size_t length = strcspn(line, ":'\"$|/;=<>(");
    bool has_label =
        length && line[length] == ':' && (!line[length + 1] || g_ascii_isspace(line[length + 1]));
    if (!has_label)
        return (Labelled){g_strdup(line), g_strdup(line), number};
    return (Labelled){g_strstrip(g_strndup(line, length)), g_strstrip(g_strdup(line + length + 1)), number};
}

static bool check_last(const GArray *lines, const Value *columns, GError **error) {
    const Labelled *last = &g_array_index(lines, Labelled, lines->len - 1);
    if (lines->len > MOST_LINES)
        return fail(error, "a block may have at most %d such lines", MOST_LINES);
    if (!*last->text)
        return fail(error, "nothing follows the label \"%s\"", last->label);
    if (value_get(columns, last->label) || g_str_equal(last->label, TABLE_LABEL))
        return fail(error, "\"%s\" is the name of a column, so it cannot be a label; choose another",
                    last->label);
    for (size_t i = 0; i + 1 < lines->len; i++)
        if (g_str_equal(g_array_index(lines, Labelled, i).label, last->label))
            return fail(error, "the label \"%s\" is used twice; choose another", last->label);
    return true;
}

GArray *labelled_parse(const Block *block, const Value *columns, GError **error) {
    g_autoptr(GArray) parsed = g_array_new(FALSE, FALSE, sizeof(Labelled));
    g_array_set_clear_func(parsed, labelled_clear);
    g_auto(GStrv) lines = g_strsplit(block->fence->body, "\n", -1);
    for (int i = 0; lines[i]; i++) {
        int number = i + 1;
        g_autoptr(GString) line = g_string_new(g_strstrip(lines[i]));
        while (g_str_has_suffix(line->str, "\\") && lines[i + 1])
            g_string_append(g_string_truncate(line, line->len - 1), g_strstrip(lines[++i]));
        if (!line->len || *line->str == '#')
            continue;
        Labelled labelled = split(line->str, number);
        g_array_append_val(parsed, labelled);
        if (!check_last(parsed, columns, error)) {
            error_locate(error, block_line_place(block, number));
            return NULL;
        }
    }
    if (!parsed->len)
        fail(error, "this %s block is empty; give it lines of the form \"label: command\"",
             block->kind->name);
    return parsed->len ? g_steal_pointer(&parsed) : NULL;
}
