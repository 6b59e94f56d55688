/* Instants: writing one, showing one briefly, and cutting a table to the time between two. */
#include "calc/query.h"
#include "model/format.h"
#include "model/table.h"
#include "model/zone.h"

static bool read_instant(const char *text, double *instant_s, GError **error) {
    g_auto(GStrv) parts = g_regex_split_simple(
        "^(\\d{4}-\\d\\d-\\d\\d)(?:[T ](\\d\\d:\\d\\d)(:\\d\\d(?:\\.\\d+)?)?)? ?([-+A-Z].*|)$", text, 0, 0);
    g_autofree char *iso = g_strv_length(parts) > 4
                               ? g_strdup_printf("%sT%s%sZ", parts[1], *parts[2] ? parts[2] : "00:00",
                                                 *parts[3] ? parts[3] : ":00")
                               : NULL;
    g_autoptr(GDateTime) wall = iso ? g_date_time_new_from_iso8601(iso, NULL) : NULL;
    if (!wall)
        return fail(error, "\"%s\" is not an instant; write one like \"2027-01-02 14:05 +01:00\"", text);
    g_autoptr(GTimeZone) zone = *parts[4] ? zone_named(parts[4], error) : g_time_zone_ref(zone_shown());
    *instant_s = (double)g_date_time_to_unix(wall) + g_date_time_get_microsecond(wall) / 1e6;
    const char *trouble = zone ? zone_resolve(zone, instant_s) : NULL;
    return trouble ? fail(error, "\"%s\" %s", text, trouble) : zone != NULL;
}

static Value *call_instant(const Call *call, GError **error) {
    const Value *text = call->arguments[0];
    double instant_s = 0;
    if (text->type == VALUE_UNAVAILABLE)
        return unavailable_like(text, NULL);
    return read_instant(text->text, &instant_s, error) ? value_instant(instant_s) : NULL;
}

static Value *call_clock(const Call *call, G_GNUC_UNUSED GError **error) {
    const Value *instant = call->arguments[0];
    if (instant->type == VALUE_UNAVAILABLE)
        return unavailable_like(instant, NULL);
    g_autofree char *text = format_time_of_day(instant->instant_s);
    return value_text(text);
}

static const Column *first_instants(const Table *table) {
    for (size_t i = 0; i < table_width(table); i++)
        if (table_column(table, i)->type == COLUMN_INSTANTS)
            return table_column(table, i);
    return NULL;
}

static Value *rows_between(const Value *source, const Column *times, double from_s, double to_s) {
    g_autofree guint32 *rows = g_new(guint32, times->length + 1);
    size_t kept = 0;
    for (size_t row = 0; row < times->length; row++)
        if (column_number(times, row) >= from_s && column_number(times, row) < to_s)
            rows[kept++] = row;
    return query_result(&(Query){.source = (Value *)source}, table_pick(source->table, rows, kept));
}

static Value *call_window(const Call *call, GError **error) {
    const Value *source = call->arguments[0], *from = call->arguments[1], *to = call->arguments[2];
    const Value *missing = operand_unavailable(call->arguments, call->count);
    if (missing)
        return unavailable_like(missing, NULL);
    if (to->instant_s < from->instant_s) {
        g_autofree char *start = format_value(from), *end = format_value(to);
        fail(error, "this window ends before it begins: it is from %s to %s; check the times and their zones",
             start, end);
        return NULL;
    }
    if (source->open)
        return value_ref(source);
    const Column *times = first_instants(source->table);
    if (!times)
        fail(error, "window needs a table with a column of instants");
    return times ? rows_between(source, times, from->instant_s, to->instant_s) : NULL;
}

const Function time_functions[] = {
    {"instant",
     {{"text", .takes = TAKES_TEXT}},
     "the instant written as \"2027-01-02 14:05 +01:00\"",
     call_instant,
     .elementwise = true},
    {"clock",
     {{"instant", .takes = TAKES_INSTANT}},
     "the time of day, as text",
     call_clock,
     .elementwise = true},
    {"window",
     {{"table", .takes = TAKES_TABLE}, {"from", .takes = TAKES_INSTANT}, {"to", .takes = TAKES_INSTANT}},
     "the rows from one instant until just before another",
     .call = call_window},
    {0},
};
