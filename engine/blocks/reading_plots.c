#include "blocks/reading_plots.h"

#include "model/format.h"

#include <math.h>

enum { MOST_LINES = 6, MOST_HISTOGRAMS = 6 };

/* The rows that share a value of some column. */
typedef struct {
    double sum;
    GArray *rows; /* of guint32 */
} Group;

static void group_free(void *group) {
    g_array_unref(((Group *)group)->rows);
    g_free(group);
}

static int larger_first(const void *a, const void *b) {
    double first = (*(Group *const *)a)->sum, second = (*(Group *const *)b)->sum;
    return (first < second) - (first > second);
}

/* In the order of their first rows, each with its sum of Y. */
static GPtrArray *groups_of(const Column *by, const Column *y) {
    GPtrArray *groups = g_ptr_array_new_with_free_func(group_free);
    g_autoptr(GHashTable) by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint32 row = 0; row < by->length; row++) {
        char *name = g_strdup(column_text(by, row)) ?: g_strdup_printf("%.17g", column_number(by, row));
        Group *group = g_hash_table_lookup(by_name, name);
        if (!group) {
            group = g_memdup2(&(Group){.rows = g_array_new(FALSE, FALSE, sizeof row)}, sizeof *group);
            g_ptr_array_add(groups, group);
        }
        g_hash_table_insert(by_name, name, group);
        group->sum += fmax(column_number(y, row), 0);
        g_array_append_val(group->rows, row);
    }
    return groups;
}

static Table *largest_groups(const Table *table, const Column *by, const Column *y) {
    g_autoptr(GPtrArray) groups = groups_of(by, y);
    g_ptr_array_sort(groups, larger_first);
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(guint32));
    for (guint i = 0; i < MIN(groups->len, MOST_LINES); i++) {
        const Group *group = groups->pdata[i];
        g_array_append_vals(rows, group->rows->data, group->rows->len);
    }
    return table_pick(table, (guint32 *)rows->data, rows->len);
}

static bool rises(const Column *x, bool strictly) {
    for (size_t row = 1; strictly && row < x->length; row++)
        if (!(column_number(x, row) > column_number(x, row - 1)))
            return false;
    return x->length > 1 && column_number(x, x->length - 1) > column_number(x, 0);
}

static bool show_plot(Display *display, const Table *table, const Plot *plot, GError **error) {
    const char *y[G_N_ELEMENTS(plot->y) + 1] = {0};
    for (size_t i = 0, count = 0; i < G_N_ELEMENTS(plot->y) && plot->y[i]; i++)
        if (table_find(table, plot->y[i], NULL))
            y[count++] = plot->y[i];
    const Column *by = plot->by ? table_find(table, plot->by, NULL) : NULL;
    if (!*y || (plot->by && !by) || !rises(table_column(table, 0), !by))
        return true;
    g_autoptr(Table) largest = by ? largest_groups(table, by, table_find(table, *y, NULL)) : NULL;
    Chart chart = {largest ?: table,       "line",       table_name(table, 0), y, plot->by,
                   .y_label = plot->label, .log = "none"};
    return display_chart(display, plot->caption, &chart, error);
}

static bool show_plots(Display *display, const Value *value, const Plot *plot, GError **error) {
    for (; value->type == VALUE_TABLE && plot && plot->caption; plot++)
        if (!show_plot(display, value->table, plot, error))
            return false;
    return true;
}

static bool show_histograms(Display *display, const Table *table, GError **error) {
    const Column *number = table_find(table, "histogram", NULL), *count = table_find(table, "count", NULL),
                 *map = table_find(table, "map", NULL);
    if (!number || !count || !map || !table_find(table, "low", NULL))
        return true;
    g_autoptr(GPtrArray) groups = groups_of(number, count);
    for (guint i = 0; i < MIN(groups->len, MOST_HISTOGRAMS); i++) {
        const Group *group = groups->pdata[i];
        g_autoptr(Table) bins = table_pick(table, (guint32 *)group->rows->data, group->rows->len);
        const char *name = column_text(map, g_array_index(group->rows, guint32, 0)) ?: "";
        g_autofree char *events = format_number(group->sum, UNIT_NONE);
        g_autofree char *caption = g_strdup_printf("Histogram %u of %u%s%s: %s in all.", i + 1, groups->len,
                                                   *name ? ", " : "", name, events);
        if (!display_chart(display, caption, &(Chart){bins, "histogram", .x = "low", .x_label = "value"},
                           error))
            return false;
    }
    return true;
}

bool display_reading_plots(Display *display, const Value *value, const View *view, GError **error) {
    if (view->has_bins && value->type == VALUE_TABLE)
        return show_histograms(display, value->table, error);
    bool shown = show_plots(display, value, view->plots, error);
    for (size_t i = 0; shown && i < value_field_count(value); i++)
        shown = show_plots(display, value_field(value, i)->value, view->plots, error);
    return shown;
}
