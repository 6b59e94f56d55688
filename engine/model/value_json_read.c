#include "model/packed.h"
#include "model/profile_file.h"
#include "model/quantity.h"
#include "model/table.h"
#include "model/value_json.h"
#include "model/value_json_names.h"

#include <math.h>
#include <string.h>

static const char *get_text(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

static double get_number(const json_t *object, const char *key) {
    return number_from_json(json_object_get(object, key));
}

/* The index of the name at KEY among NAMES, or OTHERWISE. */
static int get_choice(const json_t *object, const char *key, const char *const *names, int otherwise) {
    for (int i = 0; names[i]; i++)
        if (g_strcmp0(get_text(object, key), names[i]) == 0)
            return i;
    return otherwise;
}

static Unit get_unit(const json_t *object) {
    return (Unit){json_integer_value(json_object_get(object, "seconds")),
                  json_integer_value(json_object_get(object, "bytes")),
                  get_choice(object, "style", stored_style_names, STYLE_PLAIN)};
}

static uint64_t get_seed(const json_t *object) {
    return g_ascii_strtoull(get_text(object, "seed") ?: "0", NULL, 16);
}

static double get_crowding(const json_t *object) {
    return fmin(fmax(0, get_number(object, "crowding")), 0.999);
}

static Value *get_measured(const json_t *object, const json_t *items, GError **error) {
    g_autoptr(GArray) runs = g_array_new(FALSE, FALSE, sizeof(double));
    for (size_t i = 0; i < json_array_size(items); i++) {
        double run = number_from_json(json_array_get(items, i));
        if (!isfinite(run)) {
            fail(error, "a run is not a number");
            return NULL;
        }
        g_array_append_val(runs, run);
    }
    Value *value = quantity_measured(g_steal_pointer(&runs), get_unit(object), get_seed(object),
                                     get_text(object, "origin"));
    value->quantity.crowding = get_crowding(object);
    return value;
}

static Value *get_quantity(const json_t *object, GError **error) {
    if (json_array_size(json_object_get(object, "runs")))
        return get_measured(object, json_object_get(object, "runs"), error);
    Value *value = value_number(get_number(object, "number"), get_unit(object));
    if (value->type != VALUE_QUANTITY)
        return value;
    Quantity *quantity = &value->quantity;
    quantity->origin = g_intern_string(get_text(object, "origin"));
    quantity->no_interval = g_intern_string(get_text(object, "no_interval"));
    quantity->drift = fmax(0, get_number(object, "drift"));
    quantity->crowding = get_crowding(object);
    const json_t *replicates = json_object_get(object, "replicates");
    if (json_array_size(replicates)) {
        quantity->replicates = g_new(double, REPLICATES);
        for (size_t i = 0; i < REPLICATES; i++)
            quantity->replicates[i] = number_from_json(json_array_get(replicates, i));
    }
    return value;
}

static Column *get_items(const json_t *object, Archive *archive, GError **error) {
    g_autoptr(Column) column =
        column_new(get_choice(object, "of", stored_column_names, COLUMN_CELLS), get_unit(object));
    bool packed_numbers = column->numbers != NULL;
    const json_t *items = json_object_get(object, "items");
    for (size_t i = 0; i < json_array_size(items); i++) {
        const json_t *item = json_array_get(items, i);
        if (packed_numbers) {
            column_add_number(column, number_from_json(item));
            continue;
        }
        Value *cell = value_from_json(item, archive, error);
        if (!cell)
            return NULL;
        column_add(column, cell);
    }
    return g_steal_pointer(&column);
}

static Column *get_column(const json_t *object, Archive *archive, GError **error) {
    g_autoptr(Column) items = get_items(object, archive, error);
    if (!items || !json_object_get(object, "file"))
        return g_steal_pointer(&items);
    size_t length = json_integer_value(json_object_get(object, "length"));
    const char *text = archive_text(archive, get_text(object, "file"), error);
    g_autofree double *numbers = text ? numbers_unpack(text, length, error) : NULL;
    if (!numbers)
        return NULL;
    if (!items->length && items->numbers) {
        memcpy(column_extend(items, length), numbers, length * sizeof *numbers);
        return g_steal_pointer(&items);
    }
    g_autofree guint32 *indexes = g_new(guint32, length);
    for (size_t row = 0; row < length; row++) {
        if (!(numbers[row] >= 0 && numbers[row] < (double)items->length)) {
            fail(error, "a column refers to an item that it lacks");
            return NULL;
        }
        indexes[row] = (guint32)numbers[row];
    }
    return column_pick(items, indexes, length);
}

static Value *get_table(const json_t *object, Archive *archive, GError **error) {
    g_autoptr(Table) table = table_new();
    const char *name;
    json_t *json;
    json_object_foreach(json_object_get(object, "columns"), name, json) {
        Column *column = get_column(json, archive, error);
        if (!column)
            return NULL;
        if (table_set(table, name, column)->length != table_rows(table)) {
            fail(error, "the columns of a table differ in length");
            return NULL;
        }
    }
    return value_table(g_steal_pointer(&table));
}

static Value *get_profile(const json_t *object, Archive *archive, GError **error) {
    const char *text = archive_text(archive, get_text(object, "file"), error);
    g_autoptr(Profile) profile =
        profile_new(get_text(object, "event") ?: "", get_unit(object), get_number(object, "factor"));
    profile->origin = g_intern_string(get_text(object, "origin"));
    profile->seed = get_seed(object);
    return text && profile_from_text(profile, text, error) ? value_profile(g_steal_pointer(&profile)) : NULL;
}

static Value *get_unavailable(const json_t *object) {
    Value *value = value_unavailable_in(get_unit(object), get_choice(object, "cause", stored_cause_names, 0),
                                        get_text(object, "reason") ?: "");
    value->unavailable.has_unit = json_is_true(json_object_get(object, "has_unit"));
    return value;
}

static Value *get_contents(const json_t *object, Archive *archive, GError **error) {
    switch (get_choice(object, "type", stored_type_names, -1)) {
    case VALUE_UNAVAILABLE:
        return get_unavailable(object);
    case VALUE_QUANTITY:
        return get_quantity(object, error);
    case VALUE_TEXT: {
        const char *text = archive_text(archive, get_text(object, "file"), error);
        return text ? value_text(text) : NULL;
    }
    case VALUE_TRUTH:
        return value_truth(get_choice(object, "verdict", stored_verdict_names, VERDICT_INCONCLUSIVE),
                           get_text(object, "remark"));
    case VALUE_INSTANT:
        return value_instant(get_number(object, "number"));
    case VALUE_LIST: {
        Column *column = get_column(object, archive, error);
        return column ? value_list(column) : NULL;
    }
    case VALUE_RECORD:
        return value_record();
    case VALUE_TABLE:
        return get_table(object, archive, error);
    case VALUE_PROFILE:
        return get_profile(object, archive, error);
    default:
        fail(error, "a value is missing, or of no known type");
        return NULL;
    }
}

Value *value_from_json(const json_t *json, Archive *archive, GError **error) {
    if (json_is_string(json))
        return value_text(json_string_value(json));
    g_autoptr(Value) value = get_contents(json, archive, error);
    if (!value)
        return NULL;
    const char *name;
    json_t *item;
    json_object_foreach(json_object_get(json, "fields"), name, item) {
        Value *field = value_from_json(item, archive, error);
        if (!field)
            return NULL;
        value_set(value, name, field);
    }
    return g_steal_pointer(&value);
}
