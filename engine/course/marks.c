/* A spreadsheet turns the id 007 into 7, and a person sorts rows and moves columns. So a row is found by its
 * `key` and a cell by its heading, and `seen` holds a hash of each piece of work as it was last shown, with
 * its automatic mark. Both start with a letter, so that neither is taken for a number. */
#include "course/marks.h"

#include "course/marks_file.h"
#include "os/file.h"

#include <math.h>
#include <string.h>

enum { KEY_DIGITS = 16, SEEN_DIGITS = 10, LONGEST_FILE_NAME = 60 };
/* As much as a spreadsheet that shows two decimals may change a mark. */
#define ROUNDING_POINTS 0.01

static const char *const required[] = {"key", "seen", NULL};
static const char *const opening[] = {"id", "name", "total", "out of", "to mark", "flags", "comment", NULL};
static const char *const closing[] = {"file", "feedback", "key", "seen", NULL};
static const char absent[] = "not among the submissions this time, so kept as it was";

static char *heading_of(const Task *task, const char *part) {
    return g_strconcat(task->name, " ", part, NULL);
}

static GPtrArray *own_headings(const Grades *grades) {
    GPtrArray *headings = g_ptr_array_new_with_free_func(g_free);
    for (const char *const *each = opening; *each; each++)
        g_ptr_array_add(headings, g_strdup(*each));
    for (size_t i = 0; i < grades->tasks->len; i++) {
        const Task *task = grades->tasks->pdata[i];
        if (task->points > 0) {
            g_ptr_array_add(headings, heading_of(task, "auto"));
            g_ptr_array_add(headings, heading_of(task, "mark"));
        }
        if (task->points > 0 || task->is_question)
            g_ptr_array_add(headings, heading_of(task, "comment"));
    }
    for (const char *const *each = closing; *each; each++)
        g_ptr_array_add(headings, g_strdup(*each));
    return headings;
}

static GHashTable *index_rows(const MarksFile *file, const char *path, GError **error) {
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < file->rows->len; i++) {
        const char *key = marks_cell(file->rows->pdata[i], "key");
        if (*key && !g_hash_table_insert(by_key, g_strdup(key), file->rows->pdata[i])) {
            fail(error, "%s has two rows with the key %s; keep one", path, key);
            return NULL;
        }
    }
    return g_steal_pointer(&by_key);
}

static char *key_of(const char *identity, const char *path) {
    g_autofree char *text = g_strconcat(identity, "\n", path, NULL);
    g_autofree char *hash = bytes_hash(text, strlen(text));
    return g_strdup_printf("k%.*s", KEY_DIGITS, hash);
}

/* Where several files name one student, that student's key stays with the file that had it, and each of the
 * others has a key of its own. */
static void assign_keys(const Grades *grades, GHashTable *by_key) {
    g_autoptr(GHashTable) holders = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < grades->papers->len; i++) {
        Paper *paper = grades->papers->pdata[i];
        g_autofree char *shared = key_of(paper->identity, ""), *own = key_of(paper->identity, paper->path);
        MarksRow *row = g_hash_table_lookup(by_key, shared);
        bool had_it = row && g_str_equal(marks_cell(row, "file"), paper->path);
        bool is_first =
            !g_hash_table_contains(holders, paper->identity) && !g_hash_table_contains(by_key, own);
        if (had_it || is_first)
            g_hash_table_insert(holders, paper->identity, paper);
    }
    for (size_t i = 0; i < grades->papers->len; i++) {
        Paper *paper = grades->papers->pdata[i];
        bool holds = g_hash_table_lookup(holders, paper->identity) == paper;
        paper->key = key_of(paper->identity, holds ? "" : paper->path);
    }
}

/* The identity alone where it is safe and the student's own. Otherwise the key follows, after a dot, which no
 * safe identity holds. */
static char *feedback_name(const Paper *paper) {
    g_autofree char *shared = key_of(paper->identity, ""), *ascii = g_str_to_ascii(paper->identity, "C");
    g_autofree char *name = g_strndup(ascii, LONGEST_FILE_NAME);
    g_strcanon(name, G_CSET_a_2_z G_CSET_DIGITS "-_", '_');
    if (*name == '-')
        *name = '_';
    bool is_own = g_str_equal(name, paper->identity) && g_str_equal(shared, paper->key);
    return is_own ? g_strconcat(name, ".html", NULL) : g_strconcat(name, ".", paper->key, ".html", NULL);
}

/* NaN unless TEXT is a number from 0 to MOST, with a point or a comma, and perhaps a question mark. */
static double parse_mark(const char *text, double most) {
    g_autofree char *number = g_strdelimit(g_strdup(text), ",", '.');
    char *end;
    double mark = g_ascii_strtod(number, &end);
    return end > number && !end[strspn(end, " ?")] && mark >= 0 && mark <= most ? mark : NAN;
}

/* A question mark keeps the doubt in the file until a person takes it away. */
static void take_manual(Paper *paper, const Task *task, Score *score, MarksRow *row, bool has_changed) {
    g_autofree char *heading = heading_of(task, "mark");
    g_autofree char *text = g_strdup(marks_cell(row, heading));
    if (!*text)
        return;
    score->manual = parse_mark(text, task->points);
    if (isnan(score->manual)) {
        flags_add(paper->flags, "%s \"%.40s\" does not count: write a number from 0 to %g", heading, text,
                  task->points);
        return;
    }
    score->is_outdated = has_changed || strchr(text, '?');
    if (score->is_outdated)
        flags_add(paper->flags,
                  "%s has changed since it was marked: look again, and remove the ? from its mark",
                  task->name);
    g_autofree char *doubted = g_strconcat(text, "?", NULL);
    if (has_changed && !strchr(text, '?'))
        marks_set(row, heading, doubted);
}

/* A mark that was typed over the automatic one would be lost, so it moves to its own column. WRITTEN is the
 * part of `seen` that follows the work's hash. */
static void rescue_manual(const Task *task, MarksRow *row, const char *written) {
    g_autofree char *automatic = heading_of(task, "auto"), *manual = heading_of(task, "mark");
    g_autofree char *text = g_strdup(marks_cell(row, automatic));
    if (*written != ':' || !*text || *marks_cell(row, manual))
        return;
    double before = g_ascii_isdigit(written[1]) ? g_ascii_strtod(written + 1, NULL) : NAN;
    if (!(fabs(parse_mark(text, INFINITY) - before) < ROUNDING_POINTS))
        marks_set(row, manual, text);
}

static void update_scores(const MarksFile *file, const Grades *grades, Paper *paper, MarksRow *row) {
    g_autoptr(GString) seen = g_string_new("s");
    for (size_t i = 0; i < grades->tasks->len; i++) {
        const Task *task = grades->tasks->pdata[i];
        Score *score = paper_score(paper, i);
        g_autofree char *token = g_strdup_printf("-%.*s", SEEN_DIGITS, score->hash);
        const char *last_seen = strstr(marks_cell(row, "seen"), token);
        if (last_seen)
            rescue_manual(task, row, last_seen + strlen(token));
        take_manual(paper, task, score, row, !last_seen);
        g_autofree char *comment = heading_of(task, "comment"), *automatic = heading_of(task, "auto");
        score->comment = g_strdup(marks_cell(row, comment));
        double points = score->automatic.verdict == MARK_MANUAL ? NAN : score->automatic.points;
        marks_set_number(file, row, automatic, points);
        g_string_append_printf(seen, "%s:%g", token, points);
    }
    marks_set(row, "seen", seen->str);
}

static void update_row(const MarksFile *file, const Grades *grades, Paper *paper, MarksRow *row) {
    update_scores(file, grades, paper, row);
    paper->comment = g_strdup(marks_cell(row, "comment"));
    paper->feedback = paper->is_marked ? feedback_name(paper) : NULL;
    g_autoptr(GString) flags = g_string_new(NULL);
    for (size_t i = 0; i < paper->flags->len; i++)
        g_string_append_printf(flags, "%s%s", i ? " | " : "", (char *)paper->flags->pdata[i]);
    marks_set(row, "id", paper->id);
    marks_set(row, "name", paper->name);
    marks_set_number(file, row, "total",
                     paper->is_marked || paper_total(paper) > 0 ? paper_total(paper) : NAN);
    marks_set_number(file, row, "out of", grades_most(grades));
    marks_set_number(file, row, "to mark", paper->is_marked ? (double)paper_waiting(paper) : NAN);
    marks_set(row, "flags", flags->str);
    marks_set(row, "file", paper->path);
    marks_set(row, "feedback", paper->feedback ?: "");
    marks_set(row, "key", paper->key);
}

/* Whether ROW is of a file that was not marked, and nobody has written in it. */
static bool is_blank(const MarksFile *file, MarksRow *row) {
    static const char *const given[] = {"id", "name", "out of", "flags", "file", "key", "seen", NULL};
    for (size_t i = 0; i < file->headings->len; i++)
        if (*marks_cell(row, file->headings->pdata[i]) && !g_strv_contains(given, file->headings->pdata[i]))
            return false;
    return true;
}

/* BY_KEY holds the rows that no paper has taken. */
static void settle_absent(MarksFile *file, GHashTable *by_key) {
    g_autoptr(GList) rows = g_hash_table_get_values(by_key);
    for (const GList *each = rows; each; each = each->next) {
        const char *flags = marks_cell(each->data, "flags");
        g_autofree char *more = g_strconcat(absent, *flags ? " | " : "", flags, NULL);
        if (is_blank(file, each->data))
            g_ptr_array_remove(file->rows, each->data);
        else if (!strstr(flags, absent))
            marks_set(each->data, "flags", more);
    }
}

static MarksFile *read_indexed(const char *path, GHashTable **by_key, GError **error) {
    g_autoptr(MarksFile) file = marks_file_read(path, required, error);
    *by_key = file ? index_rows(file, path, error) : NULL;
    if (*by_key)
        return g_steal_pointer(&file);
    g_prefix_error(error, "the marks were left as they are: ");
    return NULL;
}

bool marks_check(const char *path, GError **error) {
    g_autoptr(GHashTable) by_key = NULL;
    g_autoptr(MarksFile) file = read_indexed(path, &by_key, error);
    return file != NULL;
}

bool marks_update(Grades *grades, const char *path, GError **error) {
    g_autoptr(GHashTable) by_key = NULL;
    g_autoptr(MarksFile) file = read_indexed(path, &by_key, error);
    if (!file)
        return false;
    assign_keys(grades, by_key);
    for (size_t i = 0; i < grades->papers->len; i++) {
        Paper *paper = grades->papers->pdata[i];
        MarksRow *row = g_hash_table_lookup(by_key, paper->key);
        if (!row)
            g_ptr_array_add(file->rows, row = marks_row_new());
        g_hash_table_remove(by_key, paper->key);
        update_row(file, grades, paper, row);
    }
    settle_absent(file, by_key);
    g_autoptr(GPtrArray) headings = own_headings(grades);
    return marks_file_write(file, headings, path, error);
}
