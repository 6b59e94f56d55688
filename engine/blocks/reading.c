#include "blocks/reading.h"

#include "base/text.h"
#include "blocks/reading_plots.h"
#include "model/format.h"
#include "model/profile_table.h"
#include "readers/reader.h"

#include <math.h>

enum { USUAL_ROWS = 20, FUNCTIONS_SHOWN = 8 };

static void describe_numbers(const Column *column, Value *row) {
    size_t least = 0, most = 0, gaps = 0;
    for (size_t i = 0; i < column->length; i++) {
        double number = column_number(column, i);
        const Value *cell = column->cells ? column->cells->pdata[i] : NULL;
        gaps += cell ? cell->type == VALUE_UNAVAILABLE : isnan(number) != 0;
        if (isnan(number))
            continue;
        least = number >= column_number(column, least) ? least : i;
        most = number <= column_number(column, most) ? most : i;
    }
    g_autoptr(Value) low = column_get(column, least);
    g_autoptr(Value) high = column_get(column, most);
    g_autofree char *from = format_value(low);
    g_autofree char *to = format_value(high);
    g_autofree char *range =
        isnan(column_number(column, least)) ? g_strdup("none") : g_strdup_printf("%s to %s", from, to);
    value_set(row, "holds", value_text(value_description(low)));
    value_set(row, "range", value_text(range));
    value_set(row, "gaps", value_number((double)gaps, UNIT_NONE));
}

/* Text may be private, so it is only counted. */
static void describe_text(const Column *column, Value *row) {
    g_autoptr(GHashTable) words = g_hash_table_new(NULL, NULL);
    size_t gaps = 0;
    for (size_t i = 0; i < column->length; i++) {
        if (*column_text(column, i))
            g_hash_table_add(words, (char *)column_text(column, i));
        else
            gaps++;
    }
    g_autofree char *count = format_number(g_hash_table_size(words), UNIT_NONE);
    g_autofree char *range = g_strdup_printf("%s distinct", count);
    value_set(row, "holds", value_text("text"));
    value_set(row, "range", value_text(range));
    value_set(row, "gaps", value_number((double)gaps, UNIT_NONE));
}

static void show_summary(Display *display, const Table *table) {
    Table *summary = table_new();
    for (size_t i = 0; table_rows(table) && i < table_width(table); i++) {
        const Column *column = table_column(table, i);
        g_autoptr(Value) row = value_record();
        value_set(row, "column", value_text(table_name(table, i)));
        (column->type == COLUMN_TEXTS ? describe_text : describe_numbers)(column, row);
        table_add_row(summary, row);
    }
    g_autofree char *rows = format_number((double)table_rows(table), UNIT_NONE);
    g_autofree char *caption =
        g_strdup_printf("%s row%s of %zu column%s.", rows, text_plural(table_rows(table)), table_width(table),
                        text_plural(table_width(table)));
    display_table(display, caption, value_table(summary), SIZE_MAX);
}

static void show_rows(Display *display, const Table *table, const View *view) {
    Table *shown = table_new();
    for (size_t i = 0; i < table_width(table); i++)
        if (!view->columns || g_strv_contains(view->columns, table_name(table, i)))
            table_set(shown, table_name(table, i), column_ref(table_column(table, i)));
    display_table(display, view->caption, value_table(shown), view->rows ?: USUAL_ROWS);
}

static void show_fields(Display *display, const Value *value, const char *const *names, const char *caption) {
    g_autoptr(Table) table = table_new();
    for (size_t i = 0; i < value_field_count(value); i++) {
        const Field *field = value_field(value, i);
        if (field->value->type > VALUE_INSTANT || (names && !g_strv_contains(names, field->name)))
            continue;
        g_autoptr(Value) row = value_record();
        value_set(row, "name", value_text(field->name));
        value_set(row, "value", value_ref(field->value));
        table_add_row(table, row);
    }
    if (table_rows(table))
        display_table(display, caption, value_table(g_steal_pointer(&table)), SIZE_MAX);
}

static void show_profile(Display *display, const Profile *profile, const char *caption) {
    if (profile_total(profile).weight <= 0)
        return;
    g_autofree char *usual = g_strdup_printf("%s by call stack.", profile->event);
    display_add(display, EXHIBIT_FLAME, caption ?: usual, NULL)->flame.profile = profile;
    display_table(display, "Functions by their own share (self), and with all that they call (total).",
                  value_table(profile_functions(profile)), FUNCTIONS_SHOWN);
}

static bool show_timeline(Display *display, const Value *timeline, const View *view, GError **error) {
    if (!view->series || !timeline || timeline->type != VALUE_TABLE || !table_width(timeline->table))
        return true;
    Chart chart = {
        timeline->table, "line", table_name(timeline->table, 0), view->series, .y_label = view->series_label,
        .log = "none"};
    return display_chart(display, view->series_caption, &chart, error);
}

void display_reading_remarks(Display *display, const Value *about) {
    if (value_get_text(about, "remarks"))
        display_add(display, EXHIBIT_NOTE, NULL, value_get_text(about, "remarks"));
    double count = value_get_number(about, "unreadable");
    if (!(count > 0))
        return;
    g_autofree char *lines = format_number(count, UNIT_NONE);
    g_autoptr(GString) warning = g_string_new(NULL);
    g_string_printf(warning, "%s line%s could not be read.", lines, count == 1 ? "" : "s");
    if (!display->hides_output)
        g_string_append_printf(warning, " The first is %s", value_get_text(about, "first_unreadable") ?: "");
    display_add(display, EXHIBIT_WARNING, NULL, warning->str);
}

static void mention_other_events(Display *display, const Value *value) {
    const char *others = value_get_text(value, "other_events");
    g_autofree char *note =
        g_strconcat("The file also has ", others, "; the option event chooses one.", NULL);
    if (others)
        display_add(display, EXHIBIT_NOTE, NULL, note);
}

bool display_reading(Display *display, const Value *value, const Value *about, GError **error) {
    const Reader *reader = reader_find(value_get_text(about, "format") ?: "", NULL);
    View view = reader ? reader->view : (View){0};
    if (!show_timeline(display, value_get(value, "timeline"), &view, error) ||
        !display_reading_plots(display, value, &view, error))
        return false;
    if (value->type == VALUE_PROFILE)
        show_profile(display, value->profile, view.caption);
    else if (value->type == VALUE_TABLE && view.caption)
        show_rows(display, value->table, &view);
    else if (value->type == VALUE_TABLE)
        show_summary(display, value->table);
    if (value->type != VALUE_PROFILE)
        show_fields(display, value_get(value, "total") ?: value, view.columns,
                    value->type == VALUE_RECORD ? view.caption : "The whole run.");
    mention_other_events(display, value);
    if (view.note)
        display_add(display, EXHIBIT_NOTE, NULL, view.note);
    if (view.caption && value_get_text(value, "caution"))
        display_add(display, EXHIBIT_WARNING, NULL, value_get_text(value, "caution"));
    display_reading_remarks(display, about);
    return true;
}
