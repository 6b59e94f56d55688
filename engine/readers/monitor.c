#include "readers/monitor.h"

#include "readers/figure.h"
#include "readers/sheet.h"

#include <math.h>

struct Monitor {
    Input *input;
    GPtrArray *headings; /* interned */
    GPtrArray *rows;     /* of Row */
    GHashTable *by_identity;
    GStringChunk *words;
};

typedef struct {
    size_t line;
    GPtrArray *cells; /* a word or NULL for each of the headings, as far as it has any */
    const GPtrArray *last_headings;
} Row;

static void row_free(void *row) {
    g_ptr_array_unref(((Row *)row)->cells);
    g_free(row);
}

Monitor *monitor_new(Input *input) {
    Monitor monitor = {input, g_ptr_array_new(), g_ptr_array_new_with_free_func(row_free),
                       g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                       g_string_chunk_new(1 << 12)};
    return g_memdup2(&monitor, sizeof monitor);
}

void monitor_free(Monitor *monitor) {
    g_ptr_array_unref(monitor->headings);
    g_ptr_array_unref(monitor->rows);
    g_hash_table_unref(monitor->by_identity);
    g_string_chunk_free(monitor->words);
    g_free(monitor);
}

GPtrArray *monitor_words(char *line) {
    GPtrArray *words = g_ptr_array_new();
    for (char *rest, *word = strtok_r(line, " \t", &rest); word; word = strtok_r(NULL, " \t", &rest))
        g_ptr_array_add(words, word);
    return words;
}

bool monitor_number(const char *word, double *number) {
    static const char sizes[] = "BkMGTP";
    bool is_negative = *word == '-';
    Slice rest;
    *number = figure_parse((Slice){(char *)word + is_negative, strlen(word) - is_negative}, &rest);
    const char *size = rest.length ? strchr(sizes, *rest.start) : NULL;
    *number *= (is_negative ? -1 : 1) * (size ? pow(1024, (double)(size - sizes) - 1) : 1);
    return !isnan(*number) && rest.length == (size || *rest.start == '%');
}

static bool holds_text(const char *heading) {
    static const char *const names[] = {"time",      "processor", "device",     "interface", "command",
                                        "user_name", "policy",    "filesystem", "name",      NULL};
    return g_strv_contains(names, heading);
}

static void set_cell(Monitor *monitor, Row *row, const char *heading, const char *word) {
    guint index;
    if (!g_ptr_array_find(monitor->headings, heading, &index)) {
        index = monitor->headings->len;
        g_ptr_array_add(monitor->headings, (char *)heading);
    }
    g_ptr_array_set_size(row->cells, (int)MAX(row->cells->len, index + 1));
    row->cells->pdata[index] = g_string_chunk_insert_const(monitor->words, word);
}

/* A time that comes again under the same headings, as it does when clocks go back, gets another row. */
static Row *find_row(Monitor *monitor, MonitorRow wanted, const GPtrArray *headings) {
    g_autofree char *when = wanted.time ? g_strdup(wanted.time) : g_strdup_printf("%zu", wanted.sample);
    g_autofree char *identity = g_strdup_printf("%s %zu %s", when, wanted.sample, wanted.thing);
    Row *row = g_hash_table_lookup(monitor->by_identity, identity);
    if (row && row->last_headings != headings)
        return row;
    row = g_memdup2(&(Row){monitor->input->line, .cells = g_ptr_array_new()}, sizeof *row);
    g_ptr_array_add(monitor->rows, row);
    g_hash_table_insert(monitor->by_identity, g_steal_pointer(&identity), row);
    set_cell(monitor, row, g_intern_static_string(wanted.time ? "time" : "sample"), when);
    return row;
}

bool monitor_add(Monitor *monitor, MonitorRow wanted, const GPtrArray *headings, const GPtrArray *words) {
    if (words->len != headings->len || monitor->headings->len > SHEET_MOST_COLUMNS)
        return false;
    for (guint i = 0; i < words->len; i++)
        if (holds_text(headings->pdata[i])
                ? !g_utf8_validate(words->pdata[i], -1, NULL)
                : !g_str_equal(words->pdata[i], "-") && !monitor_number(words->pdata[i], &(double){0}))
            return false;
    Row *row = find_row(monitor, wanted, headings);
    row->last_headings = headings;
    for (guint i = 0; i < words->len; i++)
        set_cell(monitor, row, headings->pdata[i], words->pdata[i]);
    return true;
}

size_t monitor_rows(const Monitor *monitor) {
    return monitor->rows->len;
}

/* pidstat writes -1 for what it may not read of another user's process. */
static void fill_row(Sheet *sheet, const Row *row) {
    for (guint i = 0; i < row->cells->len; i++) {
        SheetColumn *column = sheet->columns->pdata[i];
        const char *word = row->cells->pdata[i];
        double number;
        if (word && holds_text(column->heading))
            sheet_set_text(sheet, column, word);
        else if (word && monitor_number(word, &number) && number >= 0)
            sheet_set_number(sheet, column, number);
    }
}

Value *monitor_table(const Monitor *monitor, const Value *options, GError **error) {
    g_autoptr(Sheet) sheet = sheet_new(monitor->input);
    g_autoptr(Value) types = value_record();
    for (guint i = 0; i < monitor->headings->len; i++) {
        const char *heading = monitor->headings->pdata[i];
        if (!sheet_add_column(sheet, heading, error))
            return NULL;
        if (holds_text(heading))
            value_set(types, heading, value_text(g_str_equal(heading, "time") ? "instant" : "text"));
    }
    for (guint i = 0; i < monitor->rows->len; i++) {
        const Row *row = monitor->rows->pdata[i];
        if (!sheet_add_row(sheet, row->line, error))
            return NULL;
        fill_row(sheet, row);
    }
    return sheet_to_typed_table(sheet, types, options, error);
}
