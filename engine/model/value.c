#include "model/value.h"

#include "base/text.h"
#include "model/profile.h"
#include "model/table.h"

#include <math.h>

enum { MOST_FIELDS_SEARCHED = 32 };

static Value *value_new(Value contents) {
    return g_rc_box_dup(sizeof contents, &contents);
}

static void value_clear(void *data) {
    Value *value = data;
    if (value->type == VALUE_UNAVAILABLE) {
        g_free(value->unavailable.reason);
    } else if (value->type == VALUE_QUANTITY) {
        g_clear_pointer(&value->quantity.runs, g_array_unref);
        g_free(value->quantity.replicates);
    } else if (value->type == VALUE_TRUTH) {
        g_free(value->truth.remark);
    } else if (value->type == VALUE_TEXT) {
        g_free(value->text);
    } else if (value->type == VALUE_LIST) {
        column_unref(value->list);
    } else if (value->type == VALUE_TABLE) {
        table_free(value->table);
    } else if (value->type == VALUE_PROFILE) {
        profile_free(value->profile);
    }
    g_clear_pointer(&value->field_indexes, g_hash_table_unref);
    g_clear_pointer(&value->fields, g_array_unref);
}

Value *value_ref(const Value *value) {
    return g_rc_box_acquire((Value *)value);
}

void value_unref(Value *value) {
    if (value)
        g_rc_box_release_full(value, value_clear);
}

Value *value_unavailable(Cause cause, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *reason = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return value_new((Value){VALUE_UNAVAILABLE, .unavailable = {text_clean(reason, -1), .cause = cause}});
}

Value *value_unavailable_in(Unit unit, Cause cause, const char *reason) {
    return value_new((Value){VALUE_UNAVAILABLE, .unavailable = {text_clean(reason, -1), cause, true, unit}});
}

Value *value_pending(Unit unit) {
    return value_unavailable_in(unit, CAUSE_PENDING, "it has not been measured yet");
}

Value *value_number(double number, Unit unit) {
    if (isnan(number))
        return value_unavailable_in(unit, CAUSE_UNMEASURED, "there is no number here");
    return value_new((Value){VALUE_QUANTITY, .quantity = {number, .unit = unit}});
}

Value *value_text(const char *text) {
    return value_new((Value){VALUE_TEXT, .text = text_clean(text, -1)});
}

Value *value_truth(Verdict verdict, const char *remark) {
    return value_new((Value){VALUE_TRUTH, .truth = {verdict, g_strdup(remark)}});
}

Value *value_instant(double seconds) {
    return value_new((Value){VALUE_INSTANT, .instant_s = seconds});
}

Value *value_record(void) {
    return value_new((Value){.type = VALUE_RECORD});
}

Value *value_list(Column *column) {
    return value_new((Value){VALUE_LIST, .list = column});
}

Value *value_table(Table *table) {
    return value_new((Value){VALUE_TABLE, .table = table});
}

Value *value_profile(Profile *profile) {
    return value_new((Value){VALUE_PROFILE, .profile = profile});
}

static void field_clear(void *data) {
    Field *field = data;
    g_free(field->name);
    value_unref(field->value);
}

static Field *find_field(const Value *value, const char *name) {
    void *index;
    if (value && value->field_indexes)
        return g_hash_table_lookup_extended(value->field_indexes, name, NULL, &index)
                   ? &g_array_index(value->fields, Field, GPOINTER_TO_SIZE(index))
                   : NULL;
    for (size_t i = 0; i < value_field_count(value); i++)
        if (g_str_equal(value_field(value, i)->name, name))
            return &g_array_index(value->fields, Field, i);
    return NULL;
}

static void index_new_fields(Value *value) {
    size_t first = value->field_indexes ? value->fields->len - 1 : 0;
    if (!value->field_indexes)
        value->field_indexes = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = first; i < value->fields->len; i++)
        g_hash_table_insert(value->field_indexes, value_field(value, i)->name, GSIZE_TO_POINTER(i));
}

void value_set(Value *value, const char *name, Value *field) {
    Field *existing = find_field(value, name);
    if (existing) {
        value_unref(existing->value);
        existing->value = field;
        return;
    }
    if (!value->fields) {
        value->fields = g_array_new(FALSE, FALSE, sizeof(Field));
        g_array_set_clear_func(value->fields, field_clear);
    }
    g_array_append_vals(value->fields, &(Field){text_clean(name, -1), field}, 1);
    if (value->fields->len > MOST_FIELDS_SEARCHED)
        index_new_fields(value);
}

void value_set_all(Value *value, const Value *from) {
    for (size_t i = 0; i < value_field_count(from); i++)
        value_set(value, value_field(from, i)->name, value_ref(value_field(from, i)->value));
}

const Value *value_get(const Value *value, const char *name) {
    const Field *field = find_field(value, name);
    return field ? field->value : NULL;
}

const char *value_get_text(const Value *value, const char *name) {
    const Value *field = value_get(value, name);
    return field && field->type == VALUE_TEXT ? field->text : NULL;
}

double value_get_number(const Value *value, const char *name) {
    const Value *field = value_get(value, name);
    return field && field->type == VALUE_QUANTITY ? field->quantity.number : NAN;
}

void value_set_flag(Value *value, const char *name) {
    value_set(value, name, value_truth(VERDICT_HOLDS, NULL));
}

bool value_get_flag(const Value *value, const char *name) {
    const Value *flag = value_get(value, name);
    return flag && flag->type == VALUE_TRUTH && flag->truth.verdict == VERDICT_HOLDS;
}

size_t value_field_count(const Value *value) {
    return value && value->fields ? value->fields->len : 0;
}

const Field *value_field(const Value *value, size_t index) {
    return &g_array_index(value->fields, Field, index);
}

const char *value_description(const Value *value) {
    static const char *const descriptions[] = {
        [VALUE_UNAVAILABLE] = "unavailable", [VALUE_TEXT] = "text",        [VALUE_TRUTH] = "true or false",
        [VALUE_INSTANT] = "an instant",      [VALUE_LIST] = "a list",      [VALUE_RECORD] = "a record",
        [VALUE_TABLE] = "a table",           [VALUE_PROFILE] = "a profile"};
    if (value->type == VALUE_QUANTITY)
        return unit_description(value->quantity.unit);
    if (value->type == VALUE_UNAVAILABLE && value->unavailable.has_unit)
        return unit_description(value->unavailable.unit);
    return descriptions[value->type];
}
