/* JSON as a table. An object is a row, and what is nested in it is named by its path: {"a": {"b": 1}} has a
 * column a_b. Strings are read as the cells of CSV are, so "12 ms" is a time. */
#include "base/text.h"
#include "model/table.h"
#include "readers/json_line.h"
#include "readers/json_text.h"
#include "readers/log_privacy.h"
#include "readers/reader.h"
#include "readers/sheet.h"
#include "readers/slice.h"

typedef struct {
    Sheet *sheet;
    GHashTable *by_path; /* to SheetColumn */
    GString *path;
    bool repeats_keys;
} Rows;

static Rows rows_new(Input *input) {
    return (Rows){sheet_new(input), g_hash_table_new(g_str_hash, g_str_equal), .path = g_string_new(NULL)};
}

static void rows_clear(Rows *rows) {
    g_hash_table_unref(rows->by_path);
    sheet_free(rows->sheet);
    g_string_free(rows->path, TRUE);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Rows, rows_clear)

static SheetColumn *column_at(Rows *rows, const char *path, GError **error) {
    SheetColumn *column = g_hash_table_lookup(rows->by_path, path);
    if (!column && (column = sheet_add_column(rows->sheet, path, error)))
        g_hash_table_insert(rows->by_path, column->heading, column);
    return column;
}

static bool set_cell(Rows *rows, const json_t *json, GError **error) {
    SheetColumn *column = column_at(rows, rows->path->str, error);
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
    json_object_foreach(object, key, member) {
        if (!set_member(rows, key, member, error))
            return false;
    }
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
    json_object_foreach(object, key, member) {
        if (!json_is_array(member) || json_is_object(json_array_get(member, 0)))
            return false;
    }
    return json_object_size(object) > 0;
}

static bool add_arrays_as_columns(Rows *rows, json_t *object, Place place, GError **error) {
    const char *key;
    json_t *member;
    size_t length = json_array_size(json_object_iter_value(json_object_iter(object)));
    json_object_foreach(object, key, member) {
        if (json_array_size(member) != length)
            return fail_at(error, place,
                           "the array \"%s\" has %zu items and the first has %zu; fill gaps with null", key,
                           json_array_size(member), length);
    }
    for (size_t row = 0; row < length; row++) {
        if (!sheet_add_row(rows->sheet, place.line, error))
            return false;
        json_object_foreach(object, key, member) {
            if (!set_member(rows, key, json_array_get(member, row), error))
                return false;
        }
    }
    return true;
}

/* The rows of {"version": 2, "items": [{...}, {...}]}, if just one member is an array of objects. */
static json_t *wrapped_rows(json_t *object) {
    const char *key;
    json_t *member, *found = NULL;
    size_t count = 0;
    json_object_foreach(object, key, member) {
        if (json_is_object(json_array_get(member, 0)))
            found = member, count++;
    }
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
    if (!table || !is_record)
        return g_steal_pointer(&table);
    /* A file of one line may be a log that has just been rotated. */
    bool may_be_log = input->path && strcspn(json.text->str, "\n") + 1 == json.text->len;
    g_autoptr(Table) shown = may_be_log ? log_without_private(table->table, options, input) : NULL;
    return table_row(shown ?: table->table, 0);
}

static bool add_line(Rows *rows, JsonLine *line, GError **error) {
    Sheet *sheet = rows->sheet;
    if (!sheet_add_row(sheet, sheet->input->line, error))
        return false;
    for (size_t i = 0; i < line->members->len; i++) {
        const JsonMember *member = &g_array_index(line->members, JsonMember, i);
        SheetColumn *column = member->key->meaning ?: column_at(rows, member->key->path, error);
        if (!(member->key->meaning = column))
            return false;
        Slice text = json_line_text(line, member);
        *slice_end(text) = '\0';
        if (column->length == sheet->lines->len)
            rows->repeats_keys = true;
        else if (member->type == JSON_REAL)
            sheet_set_number(sheet, column, g_ascii_strtod(text.start, NULL));
        else if (member->type != JSON_NULL)
            sheet_set_text(sheet, column, g_strstrip(text.start));
    }
    return true;
}

static Value *read_lines(Input *input, const Value *options, GError **error) {
    g_auto(Rows) rows = rows_new(input);
    g_auto(JsonLine) line = json_line_new();
    for (Slice text; input_line(input, &text);) {
        bool is_object = g_utf8_validate_len(text.start, text.length, NULL) && json_line_cut(&line, text);
        if (is_object && !add_line(&rows, &line, error))
            return NULL;
        if (!is_object && slice_trim(text).length)
            log_reject(input, text);
    }
    if (rows.repeats_keys)
        input_remark(input, "Where a line repeats a key, its first value was read.");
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

/* A program may have printed a few lines of its own first, and `tail -c` leaves a part of one. */
static bool recognise_lines(const char *head) {
    return text_matches("\\A\\s*(\\{.*\\}\\s*\\n\\s*\\{|(?![[{])(.*\\n){1,20}?(\\{\".*\\} *\\n){2})", head);
}

const Reader reader_json = {"json", "an array of objects, an object of arrays, or one object", recognise_json,
                            .read = read_json};
const Reader reader_jsonl = {"jsonl", "a JSON object a line", recognise_lines, .read = read_lines};
