#include "model/export.h"

#include "model/profile_table.h"
#include "model/quantity.h"
#include "model/value_json.h"

#include <math.h>
#include <string.h>

/* As many digits as a double keeps through decimal text, so that 0.1 does not end in ...01. */
enum { DIGITS = 15 };

static char *iso_instant(double seconds) {
    g_autoptr(GDateTime) whole = fabs(seconds) < 1e12 ? g_date_time_new_from_unix_utc(floor(seconds)) : NULL;
    g_autoptr(GDateTime) exact = whole ? g_date_time_add_seconds(whole, seconds - floor(seconds)) : NULL;
    return exact ? g_date_time_format_iso8601(exact) : g_strdup("");
}

static json_t *to_json(const Value *value);

static json_t *quantity_json(const Quantity *quantity) {
    double low, high;
    if (!quantity_interval(quantity, &low, &high))
        low = high = NAN;
    return json_pack("{so ss so so}", "value", number_to_json(quantity->number), "unit",
                     unit_base_name(quantity->unit), "low", number_to_json(low), "high",
                     number_to_json(high));
}

static json_t *unavailable_json(const Unavailable *lack) {
    return json_pack("{sn ss? sn sn ss}", "value", "unit", lack->has_unit ? unit_base_name(lack->unit) : NULL,
                     "low", "high", "unavailable", lack->reason);
}

static json_t *list_json(const Column *list) {
    json_t *items = json_array();
    for (size_t row = 0; row < list->length; row++) {
        g_autoptr(Value) item = column_get(list, row);
        json_array_append_new(items, to_json(item));
    }
    return items;
}

static json_t *record_json(const Value *record) {
    json_t *fields = json_object();
    for (size_t i = 0; i < value_field_count(record); i++)
        json_object_set_new(fields, value_field(record, i)->name, to_json(value_field(record, i)->value));
    return fields;
}

static json_t *table_json(const Table *table) {
    json_t *rows = json_array();
    for (size_t row = 0; row < table_rows(table); row++) {
        g_autoptr(Value) cells = table_row(table, row);
        json_array_append_new(rows, record_json(cells));
    }
    return rows;
}

static json_t *to_json(const Value *value) {
    switch (value->type) {
    case VALUE_UNAVAILABLE:
        return unavailable_json(&value->unavailable);
    case VALUE_QUANTITY:
        return quantity_json(&value->quantity);
    case VALUE_TEXT:
        return json_string(value->text);
    case VALUE_TRUTH:
        return value->truth.verdict == VERDICT_INCONCLUSIVE
                   ? json_string("inconclusive")
                   : json_boolean(value->truth.verdict == VERDICT_HOLDS);
    case VALUE_INSTANT: {
        g_autofree char *instant = iso_instant(value->instant_s);
        return json_string(instant);
    }
    case VALUE_LIST:
        return list_json(value->list);
    case VALUE_TABLE:
        return table_json(value->table);
    case VALUE_PROFILE: {
        g_autoptr(Table) functions = profile_functions(value->profile);
        return table_json(functions);
    }
    default:
        return record_json(value);
    }
}

char *export_json(const Value *value) {
    g_autoptr(json_t) json = to_json(value);
    g_autofree char *text = json_dumps(json, JSON_ENCODE_ANY | JSON_REAL_PRECISION(DIGITS));
    return g_strconcat(text, "\n", NULL);
}

void csv_append_text(GString *csv, const char *text) {
    /* OWASP, "CSV Injection": a spreadsheet evaluates a field that starts so, unless an apostrophe leads. */
    char first = text[strspn(text, " \t\r\n")];
    g_autoptr(GString) field = g_string_new(first && strchr("=+-@", first) ? "'" : "");
    g_string_append(field, text);
    g_string_replace(field, "\"", "\"\"", 0);
    g_string_append_printf(csv, strpbrk(text, ",;\"\t\r\n") ? "\"%s\"" : "%s", field->str);
}

/* What is unavailable is an empty field. */
static void append_cell(GString *csv, const Value *cell) {
    if (cell->type == VALUE_QUANTITY) {
        g_string_append_printf(csv, "%.*g", DIGITS, cell->quantity.number);
    } else if (cell->type != VALUE_UNAVAILABLE) {
        g_autoptr(json_t) json = to_json(cell);
        g_autofree char *nested = json_is_string(json) ? NULL : g_strchomp(export_json(cell));
        csv_append_text(csv, nested ? nested : json_string_value(json));
    }
}

static void end_field(GString *csv, const Table *table, size_t column) {
    g_string_append_c(csv, column + 1 < table_width(table) ? ',' : '\n');
}

char *export_csv(const Table *table) {
    GString *csv = g_string_new(NULL);
    for (size_t column = 0; column < table_width(table); column++) {
        csv_append_text(csv, table_name(table, column));
        end_field(csv, table, column);
    }
    for (size_t row = 0; row < table_rows(table); row++)
        for (size_t column = 0; column < table_width(table); column++) {
            g_autoptr(Value) cell = column_get(table_column(table, column), row);
            append_cell(csv, cell);
            end_field(csv, table, column);
        }
    return g_string_free(csv, FALSE);
}
