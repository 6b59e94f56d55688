#include "model/packed.h"
#include "model/profile_file.h"
#include "model/quantity.h"
#include "model/table.h"
#include "model/value_json.h"
#include "model/value_json_names.h"

#include <inttypes.h>
#include <string.h>

enum { LONGEST_INLINE_TEXT = 4096, LONGEST_INLINE_COLUMN = 1000 };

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
    put(object, "style", unit.style ? json_string(stored_style_names[unit.style]) : NULL);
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
    put(object, "of", json_string(stored_column_names[column->type]));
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
        put(object, "cause", json_string(stored_cause_names[value->unavailable.cause == CAUSE_SKIPPED]));
        put(object, "has_unit", json_boolean(value->unavailable.has_unit));
        put_unit(object, value->unavailable.unit);
    } else if (value->type == VALUE_QUANTITY) {
        put_quantity(object, &value->quantity);
    } else if (value->type == VALUE_TEXT) {
        put_file(object, archive, ".txt", mask_apply(mask, value->text));
    } else if (value->type == VALUE_TRUTH) {
        put(object, "verdict", json_string(stored_verdict_names[value->truth.verdict]));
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
    json_t *object = json_pack("{ss}", "type", stored_type_names[value->type]);
    put_contents(object, value, archive, mask);
    json_t *fields = value->fields ? json_object() : NULL;
    for (size_t i = 0; i < value_field_count(value); i++) {
        g_autofree char *name = mask_apply(mask, value_field(value, i)->name);
        put(fields, name, value_to_json(value_field(value, i)->value, archive, mask));
    }
    put(object, "fields", fields);
    return object;
}
