/* JSON as a table. An object is a row, and what is nested in it is named by its path: {"a": {"b": 1}} has a
 * column a_b. Strings are read as the cells of CSV are, so "12 ms" is a time. */
#include "model/table.h"
#include "readers/json_text.h"
#include "readers/log_privacy.h"
#include "readers/reader.h"
#include "readers/sheet.h"

typedef struct {
    Sheet *sheet;
    GHashTable *by_path; /* to SheetColumn */
    GString *path;
} Rows;

static Rows rows_new(Input *input) {
    return (Rows){sheet_new(input), g_hash_table_new(g_str_hash, g_str_equal), g_string_new(NULL)};
}

static void rows_clear(Rows *rows) {
    g_hash_table_unref(rows->by_path);
    sheet_free(rows->sheet);
    g_string_free(rows->path, TRUE);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Rows, rows_clear)

static bool set_cell(Rows *rows, const json_t *json, GError **error) {
    SheetColumn *column = g_hash_table_lookup(rows->by_path, rows->path->str);
    if (!column && (column = sheet_add_column(rows->sheet, rows->path->str, error)))
        g_hash_table_insert(rows->by_path, column->heading, column);
    if (!column)
        return false;
    if (json_is_number(json)) {
        sheet_set_number(rows->sheet, column, json_number_value(json));
    } else if (!json_is_null(json)) {
        g_autofree char *text = json_is_string(json) ? g_strdup(json_string_value(json))
                                                     : json_dumps(json, JSON_ENCODE_ANY | JSON_COMPACT);
        sheet_set_text(rows->sheet, column, g_strstrip(text));
    }
    return true;
}

static bool set_member(Rows *rows, const char *key, json_t *json, GError **error);

static bool set_members(Rows *rows, json_t *object, GError **error) {
    const char *key;
    json_t *member;
    json_object_foreach(object, key, member) if (!set_member(rows, key, member, error)) return false;
    return true;
}

/* Keys are joined by a newline, which they may be trusted to lack, so that "a.b" and a's b stay apart. */
static bool set_member(Rows *rows, const char *key, json_t *json, GError **error) {
    size_t length = rows->path->len;
    if (strchr(key, '\n') || (!*key && length))
        return fail(error, "%s has a key that is empty or spans lines", rows->sheet->input->name);
    g_string_append(g_string_append(rows->path, length ? "\n" : ""), *key ? key : "\n");
    bool done = json_is_object(json) ? set_members(rows, json, error) : set_cell(rows, json, error);
    g_string_truncate(rows->path, length);
    return done;
}

static bool add_row(Rows *rows, json_t *json, Place place, GError **error) {
    if (!json_is_object(json))
        return fail_at(error, place, "each row must be an object, as in {\"name\": 1}");
    return sheet_add_row(rows->sheet, place.line, error) && set_members(rows, json, error);
}

static bool add_array(Rows *rows, JsonText *json, GError **error) {
    for (bool first = true; !json_text_take_mark(json, ']'); first = false) {
        if (!first && !json_text_take_mark(json, ','))
            return fail_at(error, json->place, "this is not JSON: ',' or ']' expected");
        Place place = json->place;
        g_autoptr(json_t) item = json_text_take_value(json, error);
        if (!item || !add_row(rows, item, place, error))
            return false;
    }
    return true;
}

static bool is_all_arrays(json_t *object) {
    const char *key;
    json_t *member;
    json_object_foreach(object, key, member) if (!json_is_array(member) ||
                                                 json_is_object(json_array_get(member, 0))) return false;
    return json_object_size(object) > 0;
}

static bool add_arrays_as_columns(Rows *rows, json_t *object, Place place, GError **error) {
    const char *key;
    json_t *member;
    size_t length = json_array_size(json_object_iter_value(json_object_iter(object)));
    json_object_foreach(object, key, member) if (json_array_size(member) != length) return fail_at(
        error, place, "the array \"%s\" has %zu items and the first has %zu; fill gaps with null", key,
        json_array_size(member), length);
    for (size_t row = 0; row < length; row++) {
        if (!sheet_add_row(rows->sheet, place.line, error))
            return false;
        json_object_foreach(
            object, key, member) if (!set_member(rows, key, json_array_get(member, row), error)) return false;
    }
    return true;
}

/* The rows of {"version": 2, "items": [{...}, {...}]}, if just one member is an array of objects. */
static json_t *wrapped_rows(json_t *object) {
    const char *key;
    json_t *member, *found = NULL;
    size_t count = 0;
    json_object_foreach(object, key, member) if (json_is_object(json_array_get(member, 0))) found = member,
                                                                                            count++;
    return count == 1 ? found : NULL;
}

static bool add_object(Rows *rows, JsonText *json, bool *is_record, GError **error) {
    Place place = json->place;
    g_autoptr(json_t) object = json_text_take_value(json, error);
    if (!object)
        return false;
    if (is_all_arrays(object))
        return add_arrays_as_columns(rows, object, place, error);
    json_t *wrapped = wrapped_rows(object);
    for (size_t i = 0; i < json_array_size(wrapped); i++)
        if (!add_row(rows, json_array_get(wrapped, i), place, error))
            return false;
    *is_record = !wrapped;
    return wrapped || add_row(rows, object, place, error);
}

static Value *read_json(Input *input, const Value *options, GError **error) {
    g_auto(JsonText) json = {0};
    g_auto(Rows) rows = rows_new(input);
    bool is_record = false;
    if (!json_text_open(&json, input, error) ||
        !(json_text_take_mark(&json, '[') ? add_array(&rows, &json, error)
                                          : add_object(&rows, &json, &is_record, error)))
        return NULL;
    if (json_text_start(json.next)) {
        fail_at(error, json.place,
                "more JSON follows; make it one array, or an object a line with format=jsonl");
        return NULL;
    }
    g_autoptr(Value) table = sheet_to_table(rows.sheet, options, error);
    return table && is_record ? table_row(table->table, 0) : g_steal_pointer(&table);
}

static Value *read_lines(Input *input, const Value *options, GError **error) {
    g_auto(Rows) rows = rows_new(input);
    for (Slice line; input_line(input, &line);) {
        g_autoptr(json_t) json =
            json_loadb(line.start, line.length, JSON_DECODE_INT_AS_REAL | JSON_REJECT_DUPLICATES, NULL);
        if (json && !add_row(&rows, json, input_place(input), error))
            return NULL;
        if (!json && line.start[strspn(line.start, " \t")])
            log_reject(input, line);
    }
    if (!rows.sheet->lines->len) {
        fail(error, "%s has no line that is a JSON object", input->name);
        return NULL;
    }
    g_autoptr(Value) table = sheet_to_table(rows.sheet, options, error);
    return table ? value_table(log_without_private(table->table, options, input)) : NULL;
}

static bool recognise_json(const char *head) {
    return json_text_start(head) == head + strspn(head, " \t\n");
}

static bool recognise_lines(const char *head) {
    return recognise_json(head) &&
           g_regex_match_simple("\\A\\s*\\{.*\\}\\s*\\n\\s*\\{", head, G_REGEX_RAW, 0);
}

const Reader reader_json = {"json", "an array of objects, an object of arrays, or one object", recognise_json,
                            .read = read_json};
const Reader reader_jsonl = {"jsonl", "a JSON object a line", recognise_lines, .read = read_lines};
