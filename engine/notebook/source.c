#include "notebook/source.h"

#include "os/file.h"
#include "os/path.h"

#include <string.h>

/* The last two keep cmark away from inputs on which it takes quadratic time. */
enum {
    LARGEST_SOURCE = 16 << 20,
    MOST_INCLUDES = 1000,
    DEEPEST_INCLUDE = 16,
    WIDEST_TABLE = 100,
    WIDEST_NESTING = 200
};

typedef struct {
    size_t offset;
    Place place;
} Line;

struct Source {
    GString *text;
    GArray *lines;
    GPtrArray *included; /* interned */
    size_t bytes_read;
    int includes, depth;
    bool is_full; /* a limit on includes was passed, and nothing more is read */
};

Source *source_new(void) {
    Source *source = g_new0(Source, 1);
    source->text = g_string_new(NULL);
    source->lines = g_array_new(FALSE, FALSE, sizeof(Line));
    source->included = g_ptr_array_new();
    return source;
}

void source_free(Source *source) {
    g_string_free(source->text, TRUE);
    g_array_unref(source->lines);
    g_ptr_array_unref(source->included);
    g_free(source);
}

char *source_read(const char *path, GError **error) {
    return file_read_text(path, LARGEST_SOURCE, error);
}

static bool is_rule(const char *line, const char *rule) {
    return g_str_has_prefix(line, rule) && strchr("\n", line[3 + strspn(line + 3, " \t")]);
}

size_t front_matter_length(const char *text) {
    const char *first = text + strspn(text, "\n");
    const char *end = strchr(first, '\n');
    if (!is_rule(first, "---") || !end || end[1] == '\n')
        return 0;
    while (end && !is_rule(end + 1, "---") && !is_rule(end + 1, "..."))
        end = strchr(end + 1, '\n');
    return end ? strchrnul(end + 1, '\n') - text : 0;
}

static char *included_name(const char *line, size_t length) {
    if (!g_str_has_prefix(line + strspn(line, " "), "{{<"))
        return NULL;
    g_autoptr(GRegex) shortcode =
        g_regex_new("^ *\\{\\{< *include +([\"']?)(.+?)\\1 *>\\}\\}\\s*$", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match_full(shortcode, line, length, 0, 0, &match, NULL) ? g_match_info_fetch(match, 2)
                                                                           : NULL;
}

static bool include(Source *source, const char *name, Place place, const char *root, Mistakes *mistakes,
                    GError **error) {
    g_autofree char *folder = g_path_get_dirname(place.file);
    g_autofree char *path = path_from(folder, name);
    if (source->depth == DEEPEST_INCLUDE)
        return fail(error, "includes are nested more than %d deep; does %s include itself?", DEEPEST_INCLUDE,
                    name);
    if ((source->is_full = ++source->includes > MOST_INCLUDES))
        return fail(error, "a notebook may include at most %d files", MOST_INCLUDES);
    g_autofree char *text = path_check_under_root(path, root, error) ? source_read(path, error) : NULL;
    if (!text)
        return false;
    if ((source->is_full = source->bytes_read + strlen(text) > LARGEST_SOURCE))
        return fail(error, "with %s, the notebook is larger than %d MiB", name, LARGEST_SOURCE >> 20);
    size_t skipped = front_matter_length(text);
    g_ptr_array_add(source->included, (char *)g_intern_string(path));
    source->depth++;
    source_append(source, text + skipped, place_advance((Place){g_intern_string(path), 1, 1}, text, skipped),
                  root, mistakes);
    source->depth--;
    return true;
}

static bool check_limits(const char *line, size_t length, GError **error) {
    size_t bars = 0;
    if (strspn(line, " \t>|:-") >= length)
        for (size_t i = 0; i < length; i++)
            bars += line[i] == '|';
    if (bars > WIDEST_TABLE + 1)
        return fail(error, "a table may have at most %d columns", WIDEST_TABLE);
    size_t prefix = strspn(line, " \t>*+-.)0123456789");
    bool has_markers = memchr(line, ' ', prefix) || *line == '>' || *line == '\t';
    if (prefix > WIDEST_NESTING && has_markers && !bars && prefix < length)
        return fail(error, "lists and quotations may be nested at most %d columns deep", WIDEST_NESTING);
    return true;
}

/* The run of backticks or tildes that is open, if any. */
typedef struct {
    char mark;
    size_t length;
} OpenFence;

/* Past the indentation, and the markers of quotations and of a list's items. */
static const char *skip_containers(const char *line) {
    for (;;) {
        line += strspn(line, " \t>");
        size_t digits = strspn(line, "0123456789");
        if (!line[digits] || !strchr(digits ? ".)" : "-+*", line[digits]) || line[digits + 1] != ' ')
            return line;
        line += digits + 1;
    }
}

static void follow_fences(OpenFence *open, const char *line, const char *end) {
    line = open->length ? line + strspn(line, " \t>") : skip_containers(line);
    size_t run = strspn(line, *line == '~' ? "~" : "`");
    if (run < 3)
        return;
    if (!open->length && (*line == '~' || !memchr(line + run, '`', end - line - run)))
        *open = (OpenFence){*line, run};
    else if (*line == open->mark && run >= open->length && line + run + strspn(line + run, " \t") == end)
        open->length = 0;
}

void source_append(Source *source, const char *text, Place start, const char *root, Mistakes *mistakes) {
    OpenFence fence = {0};
    source->bytes_read += strlen(text);
    for (const char *line = text, *end; *line; line = end + (*end != '\0'), start.line++) {
        if (source->is_full)
            return;
        end = strchrnul(line, '\n');
        follow_fences(&fence, line, end);
        g_autofree char *name = fence.length ? NULL : included_name(line, end - line);
        g_autoptr(GError) error = NULL;
        if (name) {
            include(source, name, start, root, mistakes, &error);
        } else if (fence.length || check_limits(line, end - line, &error)) {
            g_array_append_vals(source->lines, &(Line){source->text->len, start}, 1);
            g_string_append_c(g_string_append_len(source->text, line, end - line), '\n');
        }
        mistakes_take(mistakes, start, &error);
    }
}

const GPtrArray *source_included(const Source *source) {
    return source->included;
}

const char *source_text(const Source *source) {
    return source->text->str;
}

const char *source_line(const Source *source, int line) {
    bool exists = line >= 1 && (guint)line <= source->lines->len;
    return source->text->str +
           (exists ? g_array_index(source->lines, Line, line - 1).offset : source->text->len);
}

Place source_place(const Source *source, const char *at) {
    if (!source->lines->len)
        return (Place){0};
    size_t offset = at - source->text->str;
    size_t low = 0;
    for (size_t high = source->lines->len; high - low > 1;) {
        size_t middle = (low + high) / 2;
        *(g_array_index(source->lines, Line, middle).offset <= offset ? &low : &high) = middle;
    }
    const Line *line = &g_array_index(source->lines, Line, low);
    return place_advance(line->place, source->text->str + line->offset, offset - line->offset);
}
