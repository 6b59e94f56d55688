/* A longest common subsequence by dynamic programming, on what lies between the common head and tail. */
#include "draw/diff.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

/* Past MOST_CELLS, all between the head and the tail is shown as replaced: true, but not the shortest. */
enum { CONTEXT_LINES = 3, MOST_CELLS = 1 << 22 };

typedef struct {
    char **at;
    size_t count;
} Lines;

typedef struct {
    char mark; /* ' ', '-' or '+' */
    const char *text;
} Edit;

static Lines split(const char *text) {
    Lines lines = {.at = g_strsplit(text, "\n", -1)};
    lines.count = g_strv_length(lines.at);
    lines.count -= lines.count && !*lines.at[lines.count - 1];
    return lines;
}

static void add_edits(GArray *edits, char mark, char **lines, size_t count) {
    for (size_t i = 0; i < count; i++)
        g_array_append_val(edits, ((Edit){mark, lines[i]}));
}

static void align(GArray *edits, Lines old, Lines new) {
    size_t i = 0, j = 0, width = new.count + 1;
    if ((old.count + 1) * width <= MOST_CELLS) {
        /* For each pair of starting lines, how many lines the rests have in common. */
        g_autofree guint16 *common = g_new0(guint16, (old.count + 1) * width);
        for (size_t a = old.count; a-- > 0;)
            for (size_t b = new.count, at = a * width + b - 1; b-- > 0; at--)
                common[at] = g_str_equal(old.at[a], new.at[b]) ? common[at + width + 1] + 1
                                                               : MAX(common[at + width], common[at + 1]);
        while (i < old.count && j < new.count) {
            bool same = g_str_equal(old.at[i], new.at[j]);
            bool removed = !same && common[(i + 1) * width + j] >= common[i * width + j + 1];
            if (removed)
                add_edits(edits, '-', old.at + i++, 1);
            else
                add_edits(edits, same ? ' ' : '+', new.at + j++, 1);
            i += same;
        }
    }
    add_edits(edits, '-', old.at + i, old.count - i);
    add_edits(edits, '+', new.at + j, new.count - j);
}

static GArray *edits_between(Lines old, Lines new) {
    size_t shorter = MIN(old.count, new.count), head = 0, tail = 0;
    while (head < shorter && g_str_equal(old.at[head], new.at[head]))
        head++;
    while (head + tail < shorter && g_str_equal(old.at[old.count - 1 - tail], new.at[new.count - 1 - tail]))
        tail++;
    GArray *edits = g_array_new(false, false, sizeof(Edit));
    add_edits(edits, ' ', old.at, head);
    align(edits, (Lines){old.at + head, old.count - head - tail},
          (Lines){new.at + head, new.count - head - tail});
    add_edits(edits, ' ', old.at + old.count - tail, tail);
    return edits;
}

static bool is_near_change(const GArray *edits, size_t index) {
    for (size_t i = index - MIN(index, CONTEXT_LINES); i <= index + CONTEXT_LINES && i < edits->len; i++)
        if (g_array_index(edits, Edit, i).mark != ' ')
            return true;
    return false;
}

static char *hunks(const GArray *edits) {
    GString *text = g_string_new(NULL);
    for (size_t i = 0, old_line = 0, new_line = 0; i < edits->len; i++, old_line++, new_line++) {
        g_autoptr(GString) hunk = g_string_new(NULL);
        size_t old_count = 0, new_count = 0;
        for (; i < edits->len && is_near_change(edits, i); i++) {
            Edit edit = g_array_index(edits, Edit, i);
            g_string_append_printf(hunk, "%c%s\n", edit.mark, edit.text);
            old_count += edit.mark != '+';
            new_count += edit.mark != '-';
        }
        if (hunk->len)
            g_string_append_printf(text, "@@ -%zu,%zu +%zu,%zu @@\n%s", old_line + (old_count > 0), old_count,
                                   new_line + (new_count > 0), new_count, hunk->str);
        old_line += old_count;
        new_line += new_count;
    }
    return g_string_free(text, false);
}

char *diff_unified(const char *before, const char *after) {
    Lines old = split(before), new = split(after);
    g_autoptr(GArray) edits = edits_between(old, new);
    char *text = hunks(edits);
    g_strfreev(old.at);
    g_strfreev(new.at);
    return text;
}
