#include "blocks/sweep.h"

#include "base/text.h"
#include "calc/expression.h"
#include "model/column.h"

#include <string.h>

/* A swept variable is a setting and not a measurement, even if it was computed from one. */
static void add_exact(Column *values, const Value *item) {
    column_add(values, item->type == VALUE_QUANTITY ? value_number(item->quantity.number, item->quantity.unit)
                                                    : value_ref(item));
}

/* NULL if ITEM is a word, as in [quick, merge]. A subject of that name does not make it an expression. */
static Value *item_value(const Setting *item, const Scope *scope, GError **error) {
    g_autoptr(Value) value = expression_value(item->text, item->place, scope, error);
    if (!value || !text_is_identifier(item->text) || expression_is_keyword(item->text) ||
        value->type == VALUE_QUANTITY || (value->type == VALUE_UNAVAILABLE && value->unavailable.has_unit))
        return g_steal_pointer(&value);
    return NULL;
}

/* Numbers and bare words do not mix, so that the slips in [1, coers] and [4KB] are not taken for text. */
static Value *listed_values(const Setting *list, const Scope *scope, GError **error) {
    g_autoptr(Column) values = column_new(COLUMN_CELLS, UNIT_NONE);
    g_autoptr(GError) first_error = NULL;
    bool has_numbers = false;
    for (size_t i = 0; i < MIN(list->items->len, MOST_POINTS + 1); i++) {
        const Setting *item = setting_item(list, i);
        if (item->type != SETTING_SCALAR) {
            fail_at(error, item->place, "a swept value is a number or text, not another list");
            return NULL;
        }
        g_autoptr(Value) value =
            item->quoted ? NULL : item_value(item, scope, first_error ? NULL : &first_error);
        has_numbers |=
            !item->quoted && (g_ascii_isdigit(*item->text) || (value && value->type == VALUE_QUANTITY));
        if (!value)
            value = value_text(item->text);
        add_exact(values, value);
    }
    if (!has_numbers || !first_error)
        return value_list(g_steal_pointer(&values));
    g_set_error(error, first_error->domain, first_error->code, "%s (text in a sweep may need quotes)",
                first_error->message);
    return NULL;
}

static Value *computed_values(const Setting *setting, const Scope *scope, GError **error) {
    g_autoptr(Value) value = expression_value(setting->text, setting->place, scope, error);
    if (!value)
        return NULL;
    Column *values = column_new(COLUMN_CELLS, UNIT_NONE);
    if (value->type != VALUE_LIST)
        add_exact(values, value);
    for (size_t i = 0; value->type == VALUE_LIST && i < MIN(value->list->length, MOST_POINTS + 1); i++) {
        g_autoptr(Value) item = column_get(value->list, i);
        add_exact(values, item);
    }
    return value_list(values);
}

/* Sets *MISSING to a value that is unavailable for good, if there is one. */
static bool check_values(const char *name, const Column *values, Value **missing, GError **error) {
    if (!values->length)
        return fail(error, "%s has no values to sweep", name);
    Unit unit;
    column_unit(values, &unit);
    for (size_t i = 0; i < values->length; i++) {
        g_autoptr(Value) item = column_get(values, i);
        if (item->type == VALUE_UNAVAILABLE && item->unavailable.cause != CAUSE_PENDING && !*missing)
            *missing = value_ref(item);
        if (item->type > VALUE_TRUTH)
            return fail(error, "a swept value is a number or text, not %s", value_description(item));
        if (item->type == VALUE_QUANTITY && !unit_same_dimension(item->quantity.unit, unit))
            return fail(error, "%s mixes %s with %s", name, unit_description(unit), value_description(item));
    }
    return true;
}

static Value *variable_values(const Setting *variable, const Scope *scope, GError **error) {
    if (!text_is_identifier(variable->key) || expression_is_keyword(variable->key))
        fail_at(error, variable->key_place, "\"%s\" cannot name a variable; use letters, digits and _",
                variable->key);
    else if (variable->type == SETTING_MAP)
        fail_at(error, variable->place, "%s takes a list, as in [1, 2, 4]", variable->key);
    else
        return (variable->type == SETTING_LIST ? listed_values : computed_values)(variable, scope, error);
    return NULL;
}

Value *sweep_evaluate(const Setting *setting, const Scope *scope, GError **error) {
    if (setting->type != SETTING_MAP || !setting->items->len) {
        fail_at(error, setting->place, "write a sweep on a line of its own, as in #| sweep: {n: [1, 2, 4]}");
        return NULL;
    }
    g_autoptr(Value) sweep = value_record();
    g_autoptr(Value) missing = NULL;
    size_t points = 1;
    for (size_t i = 0; i < setting->items->len; i++) {
        const Setting *variable = setting_item(setting, i);
        Value *values = variable_values(variable, scope, error);
        if (!values)
            return NULL;
        value_set(sweep, variable->key, values);
        points *= values->list->length;
        if (points > MOST_POINTS)
            fail(error, "a sweep may have at most %d points", MOST_POINTS);
        if (points > MOST_POINTS || !check_values(variable->key, values->list, &missing, error)) {
            error_locate(error, variable->place);
            return NULL;
        }
    }
    return value_ref(missing ? missing : sweep);
}

static size_t count_points(const Value *sweep) {
    size_t count = 1;
    for (size_t i = 0; i < value_field_count(sweep); i++)
        count *= value_field(sweep, i)->value->list->length;
    return count;
}

static Value *variables_at(const Value *sweep, size_t index) {
    Value *variables = value_record();
    size_t stride = count_points(sweep);
    for (size_t i = 0; i < value_field_count(sweep); i++) {
        const Field *variable = value_field(sweep, i);
        const Column *values = variable->value->list;
        stride /= values->length;
        value_set(variables, variable->name, column_get(values, index / stride % values->length));
    }
    return variables;
}

/* Where a sweep is wrong or unavailable, its variables still have names, so that it gives only one message.
 */
static Value *unknown_variables(const Setting *setting) {
    Value *variables = value_record();
    for (size_t i = 0; setting && setting->type == SETTING_MAP && i < setting->items->len; i++)
        value_set(variables, setting_item(setting, i)->key,
                  value_unavailable(CAUSE_PENDING, "it is unknown"));
    return variables;
}

static void point_clear(void *data) {
    Point *point = data;
    value_unref(point->variables);
    value_unref(point->options);
}

GArray *sweep_points(const Block *block, const Scope *scope, Mistakes *mistakes) {
    GArray *points = g_array_new(FALSE, FALSE, sizeof(Point));
    g_array_set_clear_func(points, point_clear);
    const Setting *setting = setting_get(block->fence->options, "sweep");
    g_autoptr(Value) sweep = setting ? sweep_evaluate(setting, scope, NULL) : NULL;
    bool known = sweep && sweep->type == VALUE_RECORD;
    for (size_t i = 0; i < (known ? count_points(sweep) : 1); i++) {
        Point point = {.variables = known ? variables_at(sweep, i) : unknown_variables(setting)};
        point.options =
            block_options(block, scope, point.variables, i ? point_at(points, 0)->options : NULL, mistakes);
        g_array_append_val(points, point);
    }
    return points;
}

const Point *point_at(const GArray *points, size_t index) {
    return &g_array_index(points, Point, index);
}
