/* A reply of Prometheus's HTTP API to /api/v1/query_range or /api/v1/query: a row for each series at each
 * time. */
#include "base/text.h"
#include "readers/heading.h"
#include "readers/json_text.h"
#include "readers/reader.h"
#include "readers/sheet.h"

#include <math.h>

enum { TIME_COLUMN, VALUE_COLUMN };

typedef struct {
    Sheet *sheet;
    GHashTable *by_label; /* to SheetColumn */
    Value *types;
    double step_s; /* the least time between two points of a series */
} Reply;

static double time_of(const json_t *point) {
    return json_number_value(json_array_get(point, 0));
}

static double least_step_s(const json_t *result) {
    double step_s = INFINITY;
    for (size_t i = 0; i < json_array_size(result); i++) {
        const json_t *points = json_object_get(json_array_get(result, i), "values");
        for (size_t j = 1; j < json_array_size(points); j++)
            step_s =
                fmin(step_s, time_of(json_array_get(points, j)) - time_of(json_array_get(points, j - 1)));
    }
    return step_s;
}

/* By Prometheus's conventions a metric's name ends in its unit. A query that computes leaves no name. */
static const char *unit_of(const json_t *series) {
    static const char *const endings[][2] = {{"_seconds", "s"},     {"_seconds_total", "s"},
                                             {"_seconds_sum", "s"}, {"_bytes", "B"},
                                             {"_bytes_total", "B"}, {"_bytes_sum", "B"}};
    const char *name = json_string_value(json_object_get(json_object_get(series, "metric"), "__name__"));
    for (size_t i = 0; name && i < G_N_ELEMENTS(endings); i++)
        if (g_str_has_suffix(name, endings[i][0]))
            return endings[i][1];
    return "number";
}

static const char *common_unit(const json_t *result) {
    const char *unit = unit_of(json_array_get(result, 0));
    for (size_t i = 1; i < json_array_size(result); i++)
        if (!g_str_equal(unit, unit_of(json_array_get(result, i))))
            return "number";
    return unit;
}

static SheetColumn *label_column(Reply *reply, const char *label, GError **error) {
    SheetColumn *column = g_hash_table_lookup(reply->by_label, label);
    if (column)
        return column;
    g_autofree char *name = heading_name(g_str_equal(label, "__name__") ? "metric" : label);
    while (!*name || value_get(reply->types, name)) {
        g_autofree char *taken = name;
        name = g_strconcat(taken, *taken ? "_label" : "unnamed", NULL);
    }
    bool is_bound = g_str_equal(label, "le") || g_str_equal(label, "quantile");
    value_set(reply->types, name, value_text(is_bound ? "number" : "text"));
    column = sheet_add_column(reply->sheet, name, error);
    g_hash_table_insert(reply->by_label, (char *)label, column);
    return column;
}

/* VALUE is NULL in a gap. */
static bool add_row(Reply *reply, json_t *labels, double time_s, const char *value, GError **error) {
    Sheet *sheet = reply->sheet;
    if (!sheet_add_row(sheet, 1, error))
        return false;
    sheet_set_number(sheet, sheet->columns->pdata[TIME_COLUMN], time_s);
    sheet_set_text(sheet, sheet->columns->pdata[VALUE_COLUMN], value ?: "");
    for (void *each = json_object_iter(labels); each; each = json_object_iter_next(labels, each)) {
        SheetColumn *column = label_column(reply, json_object_iter_key(each), error);
        if (!column)
            return false;
        sheet_set_text(sheet, column, json_string_value(json_object_iter_value(each)) ?: "");
    }
    return true;
}

static bool add_point(Reply *reply, json_t *labels, const json_t *point, GError **error) {
    const char *value = json_string_value(json_array_get(point, 1));
    if (!json_is_number(json_array_get(point, 0)) || !value)
        return fail(error,
                    "%s has a sample that is not [time, \"value\"]; for a native histogram, query "
                    "histogram_quantile() of it",
                    reply->sheet->input->name);
    return add_row(reply, labels, time_of(point), value, error);
}

/* Prometheus leaves out the steps at which a series has no value. One empty row marks each such stretch, so
 * that a line does not bridge it. */
static bool add_series(Reply *reply, const json_t *series, GError **error) {
    json_t *labels = json_object_get(series, "metric"), *points = json_object_get(series, "values");
    if (!points)
        return add_point(reply, labels, json_object_get(series, "value"), error);
    for (size_t i = 0; i < json_array_size(points); i++) {
        const json_t *point = json_array_get(points, i);
        double last_s = i ? time_of(json_array_get(points, i - 1)) : NAN;
        if ((time_of(point) - last_s > 1.5 * reply->step_s &&
             !add_row(reply, labels, last_s + reply->step_s, NULL, error)) ||
            !add_point(reply, labels, point, error))
            return false;
    }
    return true;
}

/* A scalar is one point, without labels. */
static bool add_result(Reply *reply, const json_t *result, GError **error) {
    if (json_is_number(json_array_get(result, 0)))
        return add_point(reply, NULL, result, error);
    for (size_t i = 0; i < json_array_size(result); i++)
        if (!add_series(reply, json_array_get(result, i), error))
            return false;
    return true;
}

static bool check_reply(const json_t *json, const json_t *result, Input *input, GError **error) {
    const char *message = json_string_value(json_object_get(json, "error"));
    const char *warning = json_string_value(json_array_get(json_object_get(json, "warnings"), 0));
    if (message)
        return fail(error, "%s is Prometheus's refusal of the query: %s", input->name, message);
    if (warning)
        input_remark(input, "Prometheus warned: %s", warning);
    return json_array_size(result) ||
           fail(error, "%s has no series; check the query's labels and its range of time", input->name);
}

static Value *read_prometheus(Input *input, const Value *options, GError **error) {
    g_autoptr(json_t) json = json_text_read(input, error);
    const json_t *result = json_object_get(json_object_get(json, "data"), "result");
    if (!json || !check_reply(json, result, input, error))
        return NULL;
    g_autoptr(Sheet) sheet = sheet_new(input);
    g_autoptr(GHashTable) by_label = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(Value) types = value_record();
    value_set(types, "time", value_text("instant"));
    value_set(types, "value", value_text(common_unit(result)));
    if (!sheet_add_column(sheet, "time", error) || !sheet_add_column(sheet, "value", error))
        return NULL;
    Reply reply = {sheet, by_label, types, least_step_s(result)};
    return add_result(&reply, result, error) ? sheet_to_typed_table(sheet, types, options, error) : NULL;
}

static bool recognise_prometheus(const char *head) {
    return json_text_start(head) &&
           text_matches("\\A\\s*\\{(?s).*(\"resultType\"\\s*:\\s*\"|\"errorType\"\\s*:.*\"error\"\\s*:|"
                        "\"result\"\\s*:\\s*\\[\\s*\\{\\s*\"metric\"\\s*:)",
                        head) &&
           !text_matches("\\}\\s*\\n\\{", head);
}

/* Only a lone series is drawn unasked, since labels name hosts and paths. */
static const Plot plots[] = {{"The query's result.", .y = {"value"}}, {0}};

const Reader reader_prometheus = {
    "prometheus", "a reply to a Prometheus query", recognise_prometheus, read_prometheus, {.plots = plots}};
