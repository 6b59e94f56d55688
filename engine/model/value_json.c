#include "model/value_json.h"

#include "model/packed.h"
#include "model/profile_file.h"
#include "model/quantity.h"
#include "model/table.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { LONGEST_INLINE_TEXT = 4096, LONGEST_INLINE_COLUMN = 1000 };

static const char *const type_names[] = {"unavailable", "quantity", "text",  "truth",   "instant",
                                         "list",        "record",   "table", "profile", NULL};
static const char *const style_names[] = {"plain", "percent", "bits", "binary", NULL};
static const char *const cause_names[] = {"unmeasured", "skipped", NULL};
static const char *const verdict_names[] = {"fails", "holds", "inconclusive", NULL};
static const char *const column_names[] = {"numbers", "instants", "texts", "cells", NULL};

json_t *number_to_json(double number) {
    if (!isfinite(number))
        return isnan(number) ? json_null() : json_string(number > 0 ? "inf" : "-inf");
    return number == floor(number) && fabs(number) < 0x1p53 ? json_integer((json_int_t)number)
                                                            : json_real(number);
}

double number_from_json(const json_t *json) {
    if (json_is_string(json))
        return *json_string_value(json) == '-' ? -INFINITY : INFINITY;
    return json_is_number(json) ? json_number_value(json) : NAN;
}

/* Writing */

static void put(json_t *object, const char *key, json_t *json) {
    if (json)
        json_object_set_new(object, key, json);
}

static json_t *masked_string(const char *text, const Mask *mask) {
    g_autofree char *masked = text ? mask_apply(mask, text) : NULL;
    return json_string(masked);
}

static json_t *numbers_to_json(const void *numbers, size_t count) {
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(array, number_to_json(((const double *)numbers)[i]));
    return array;
}

static void put_unit(json_t *object, Unit unit) {
    put(object, "seconds", unit.time ? json_integer(unit.time) : NULL);
    put(object, "bytes", unit.data ? json_integer(unit.data) : NULL);
    put(object, "style", unit.style ? json_string(style_names[unit.style]) : NULL);
}

static void put_file(json_t *object, Archive *archive, const char *extension, char *text) {
    g_autofree char *name = archive_add_unnamed(archive, extension, text);
    put(object, "file", json_string(name));
}

static void put_quantity(json_t *object, const Quantity *quantity) {
    put_unit(object, quantity->unit);
    put(object, "number", number_to_json(quantity->number));
    put(object, "origin", json_string(quantity->origin));
    put(object, "crowding", quantity->crowding ? number_to_json(quantity->crowding) : NULL);
    if (quantity->runs) {
        put(object, "runs", numbers_to_json(quantity->runs->data, quantity->runs->len));
        put(object, "seed", json_sprintf("%" PRIx64, quantity->seed));
        return;
    }
    put(object, "replicates",
        quantity->replicates ? numbers_to_json(quantity->replicates, REPLICATES) : NULL);
    put(object, "no_interval", json_string(quantity->no_interval));
    put(object, "drift", quantity->drift ? number_to_json(quantity->drift) : NULL);
}

static json_t *cell_to_json(const Column *column, size_t row, Archive *archive, const Mask *mask) {
    return column->cells ? value_to_json(column->cells->pdata[row], archive, mask)
                         : masked_string(column_text(column, row), mask);
}

/* A file of its numbers; or each distinct cell once, and a file of indexes into them. */
static void put_long_column(json_t *object, const Column *column, Archive *archive, const Mask *mask) {
    put(object, "length", json_integer((json_int_t)column->length));
    if (column->numbers) {
        put_file(object, archive, ".column",
                 numbers_pack(&g_array_index(column->numbers, double, 0), column->length));
        return;
    }
    json_t *items = json_array();
    g_autoptr(GHashTable) index_of = g_hash_table_new(NULL, NULL);
    g_autofree double *indexes = g_new(double, column->length);
    for (size_t row = 0; row < column->length; row++) {
        void *cell = column->cells ? column->cells->pdata[row] : (char *)column_text(column, row), *index;
        if (!g_hash_table_lookup_extended(index_of, cell, NULL, &index)) {
            g_hash_table_insert(index_of, cell, index = GSIZE_TO_POINTER(json_array_size(items)));
            json_array_append_new(items, cell_to_json(column, row, archive, mask));
        }
        indexes[row] = (double)GPOINTER_TO_SIZE(index);
    }
    put(object, "items", items);
    put_file(object, archive, ".column", numbers_pack(indexes, column->length));
}

static json_t *put_column(json_t *object, const Column *column, Archive *archive, const Mask *mask) {
    put(object, "of", json_string(column_names[column->type]));
    put_unit(object, column->unit);
    if (column->length > LONGEST_INLINE_COLUMN) {
        put_long_column(object, column, archive, mask);
        return object;
    }
    json_t *items = column->numbers ? numbers_to_json(column->numbers->data, column->length) : json_array();
    for (size_t row = 0; !column->numbers && row < column->length; row++)
        json_array_append_new(items, cell_to_json(column, row, archive, mask));
    put(object, "items", items);
    return object;
}

static void put_table(json_t *object, const Table *table, Archive *archive, const Mask *mask) {
    json_t *columns = json_object();
    for (size_t i = 0; i < table_width(table); i++) {
        g_autofree char *name = mask_apply(mask, table_name(table, i));
        put(columns, name, put_column(json_object(), table_column(table, i), archive, mask));
    }
    put(object, "columns", columns);
}

static void put_profile(json_t *object, const Profile *profile, Archive *archive, const Mask *mask) {
    put_unit(object, profile->unit);
    put(object, "factor", number_to_json(profile->factor));
    put(object, "event", masked_string(profile->event, mask));
    put(object, "origin", json_string(profile->origin));
    put(object, "seed", json_sprintf("%" PRIx64, profile->seed));
    put_file(object, archive, ".stacks", profile_to_text(profile, mask));
}

static void put_contents(json_t *object, const Value *value, Archive *archive, const Mask *mask) {
    if (value->type == VALUE_UNAVAILABLE) {
        put(object, "reason", masked_string(value->unavailable.reason, mask));
        put(object, "cause", json_string(cause_names[value->unavailable.cause == CAUSE_SKIPPED]));
        put(object, "has_unit", json_boolean(value->unavailable.has_unit));
        put_unit(object, value->unavailable.unit);
    } else if (value->type == VALUE_QUANTITY) {
        put_quantity(object, &value->quantity);
    } else if (value->type == VALUE_TEXT) {
        put_file(object, archive, ".txt", mask_apply(mask, value->text));
    } else if (value->type == VALUE_TRUTH) {
        put(object, "verdict", json_string(verdict_names[value->truth.verdict]));
        put(object, "remark", json_string(value->truth.remark));
    } else if (value->type == VALUE_INSTANT) {
        put(object, "number", number_to_json(value->instant_s));
    } else if (value->type == VALUE_LIST) {
        put_column(object, value->list, archive, mask);
    } else if (value->type == VALUE_TABLE) {
        put_table(object, value->table, archive, mask);
    } else if (value->type == VALUE_PROFILE) {
        put_profile(object, value->profile, archive, mask);
    }
}

json_t *value_to_json(const Value *value, Archive *archive, const Mask *mask) {
    if (value->type == VALUE_TEXT && !value->fields && strlen(value->text) <= LONGEST_INLINE_TEXT)
        return masked_string(value->text, mask);
    json_t *object = json_pack("{ss}", "type", type_names[value->type]);
    put_contents(object, value, archive, mask);
    json_t *fields = value->fields ? json_object() : NULL;
    for (size_t i = 0; i < value_field_count(value); i++) {
        g_autofree char *name = mask_apply(mask, value_field(value, i)->name);
        put(fields, name, value_to_json(value_field(value, i)->value, archive, mask));
    }
    put(object, "fields", fields);
    return object;
}

/* Reading */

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
                  get_choice(object, "style", style_names, STYLE_PLAIN)};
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
        column_new(get_choice(object, "of", column_names, COLUMN_CELLS), get_unit(object));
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
    Value *value = value_unavailable_in(get_unit(object), get_choice(object, "cause", cause_names, 0),
                                        get_text(object, "reason") ?: "");
    value->unavailable.has_unit = json_is_true(json_object_get(object, "has_unit"));
    return value;
}

static Value *get_contents(const json_t *object, Archive *archive, GError **error) {
    switch (get_choice(object, "type", type_names, -1)) {
    case VALUE_UNAVAILABLE:
        return get_unavailable(object);
    case VALUE_QUANTITY:
        return get_quantity(object, error);
    case VALUE_TEXT: {
        const char *text = archive_text(archive, get_text(object, "file"), error);
        return text ? value_text(text) : NULL;
    }
    case VALUE_TRUTH:
        return value_truth(get_choice(object, "verdict", verdict_names, VERDICT_INCONCLUSIVE),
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
