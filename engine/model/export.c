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
    /* g_date_time_add_seconds truncates, and would make .123 into .122999. */
    g_autoptr(GDateTime) exact =
        whole ? g_date_time_add(whole, llround((seconds - floor(seconds)) * G_USEC_PER_SEC)) : NULL;
    return exact ? g_date_time_format_iso8601(exact) : g_strdup("");
}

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

/* NULL for a value that holds others. */
static json_t *single_json(const Value *value) {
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
    default:
        return NULL;
    }
}

static int append_bytes(const char *bytes, size_t size, void *text) {
    g_string_append_len(text, bytes, (gssize)size);
    return 0;
}

/* Takes JSON. */
static void append_json(GString *text, json_t *json) {
    json_dump_callback(json, append_bytes, text, JSON_ENCODE_ANY | JSON_REAL_PRECISION(DIGITS));
    json_decref(json);
}

static void append_value(GString *text, const Value *value);

/* Takes VALUE. NAME is NULL in an array. */
static void append_item(GString *text, size_t index, const char *name, Value *value) {
    g_string_append(text, index ? ", " : "");
    if (name) {
        append_json(text, json_string(name));
        g_string_append(text, ": ");
    }
    append_value(text, value);
    value_unref(value);
}

static void append_table(GString *text, const Table *table) {
    g_string_append_c(text, '[');
    for (size_t row = 0; row < table_rows(table); row++) {
        g_string_append(text, row ? ", {" : "{");
        for (size_t i = 0; i < table_width(table); i++)
            append_item(text, i, table_name(table, i), column_get(table_column(table, i), row));
        g_string_append_c(text, '}');
    }
    g_string_append_c(text, ']');
}

/* Piece by piece, since a tree of JSON for a long table would take ten times the memory of its text. */
static void append_value(GString *text, const Value *value) {
    if (value->type == VALUE_TABLE) {
        append_table(text, value->table);
    } else if (value->type == VALUE_PROFILE) {
        g_autoptr(Table) functions = profile_functions(value->profile);
        append_table(text, functions);
    } else if (value->type == VALUE_LIST) {
        g_string_append_c(text, '[');
        for (size_t row = 0; row < value->list->length; row++)
            append_item(text, row, NULL, column_get(value->list, row));
        g_string_append_c(text, ']');
    } else if (value->type == VALUE_RECORD) {
        g_string_append_c(text, '{');
        for (size_t i = 0; i < value_field_count(value); i++)
            append_item(text, i, value_field(value, i)->name, value_ref(value_field(value, i)->value));
        g_string_append_c(text, '}');
    } else {
        append_json(text, single_json(value));
    }
}

char *export_json(const Value *value) {
    GString *text = g_string_new(NULL);
    append_value(text, value);
    return g_string_free(g_string_append_c(text, '\n'), FALSE);
}

void csv_append_text(GString *csv, const char *text) {
    /* OWASP, "CSV Injection": a spreadsheet evaluates a field that starts so, unless an apostrophe leads. */
    char first = text[strspn(text, " \t\r\n")];
    bool quoted = strpbrk(text, ",;\"\t\r\n") != NULL;
    g_string_append(csv, quoted ? "\"" : "");
    g_string_append(csv, first && strchr("=+-@", first) ? "'" : "");
    for (; *text; text++) {
        if (*text == '"')
            g_string_append_c(csv, '"');
        g_string_append_c(csv, *text);
    }
    g_string_append(csv, quoted ? "\"" : "");
}

/* What is unavailable is an empty field. */
static void append_cell(GString *csv, const Column *column, size_t row) {
    if (column_text(column, row)) {
        csv_append_text(csv, column_text(column, row));
        return;
    }
    g_autoptr(Value) cell = column_get(column, row);
    if (cell->type == VALUE_QUANTITY) {
        char digits[G_ASCII_DTOSTR_BUF_SIZE];
        g_string_append_len(csv, digits,
                            snprintf(digits, sizeof digits, "%.*g", DIGITS, cell->quantity.number));
    } else if (cell->type != VALUE_UNAVAILABLE) {
        g_autoptr(json_t) json = single_json(cell);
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
            append_cell(csv, table_column(table, column), row);
            end_field(csv, table, column);
        }
    return g_string_free(csv, FALSE);
}
