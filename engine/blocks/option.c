#include "blocks/option.h"

#include "base/suggest.h"
#include "blocks/sweep.h"
#include "calc/expression.h"
#include "model/format.h"
#include "model/table.h"

#include <math.h>

static Value *evaluate_choice(const Option *option, const Setting *setting, GError **error) {
    g_auto(Suggester) choices = suggester_for(setting->text);
    for (const char *const *choice = option->choices; *choice; choice++) {
        if (g_ascii_strcasecmp(*choice, setting->text) == 0)
            return value_text(*choice);
        suggester_offer(&choices, *choice);
    }
    fail_at(error, setting->place, "%s cannot be \"%s\"%s", option->name, setting->text,
            suggester_hint(&choices));
    return NULL;
}

static Value *evaluate_words(const Option *option, const Setting *setting, GError **error) {
    g_autoptr(Column) words = column_new(COLUMN_TEXTS, UNIT_NONE);
    if (setting->type == SETTING_SCALAR) {
        g_auto(GStrv) items = g_strsplit(setting->text, option->type == OPTION_FILES ? "\n" : ",", -1);
        for (char **item = items; *item; item++)
            if (*g_strstrip(*item))
                column_add_text(words, *item);
    }
    for (size_t i = 0; i < setting->items->len; i++) {
        /* Quarto gives authors as maps, each with a name. */
        const Setting *item = setting_item(setting, i);
        item = item->type == SETTING_MAP ? setting_get(item, "name") ?: item : item;
        if (setting->type == SETTING_MAP || item->type != SETTING_SCALAR) {
            fail_at(error, setting->place, "%s takes a name, or a list of names as in [a, b]", option->name);
            return NULL;
        }
        column_add_text(words, item->text);
    }
    return value_list(g_steal_pointer(&words));
}

static Value *evaluate_map(const Option *option, const Setting *setting, GError **error) {
    g_autoptr(Value) map = value_record();
    for (size_t i = 0; setting->type == SETTING_MAP && i < setting->items->len; i++)
        if (setting_item(setting, i)->type == SETTING_SCALAR)
            value_set(map, setting_item(setting, i)->key, value_text(setting_item(setting, i)->text));
    if (setting->type == SETTING_MAP && value_field_count(map) == setting->items->len)
        return g_steal_pointer(&map);
    fail_at(error, setting->place, "%s takes pairs, as in #| %s: {name: text, other: text}", option->name,
            option->name);
    return NULL;
}

static Value *evaluate_tree(const Setting *setting, const Scope *scope, GError **error) {
    if (setting->type == SETTING_SCALAR)
        return expression_value(setting->text, setting->place, scope, error);
    g_autoptr(Value) tree =
        setting->type == SETTING_MAP ? value_record() : value_list(column_new(COLUMN_CELLS, UNIT_NONE));
    for (size_t i = 0; i < setting->items->len; i++) {
        Value *item = evaluate_tree(setting_item(setting, i), scope, error);
        if (!item)
            return NULL;
        if (setting->type == SETTING_MAP)
            value_set(tree, setting_item(setting, i)->key, item);
        else
            column_add(tree->list, item);
    }
    return g_steal_pointer(&tree);
}

/* YAML and knitr have their own spellings of true and false. */
static Value *spelled_truth(const char *text) {
    static const char *const spellings[] = {"false", "true", "no", "yes", "off", "on"};
    for (size_t i = 0; text && i < G_N_ELEMENTS(spellings); i++)
        if (g_ascii_strcasecmp(text, spellings[i]) == 0)
            return value_truth(i % 2 ? VERDICT_HOLDS : VERDICT_FAILS, NULL);
    return NULL;
}

static bool check_quantity(const Option *option, const Value *value, GError **error) {
    bool known = value->type == VALUE_QUANTITY;
    Unit unit = known ? value->quantity.unit : value->unavailable.unit;
    if (!unit_same_dimension(unit, option->unit)) {
        Scale scale = unit_scale(option->unit, 1);
        if (known && unit_is_plain(unit))
            return fail(error, "%s needs a unit, as in %g%s", option->name,
                        isfinite(value->quantity.number) ? value->quantity.number : 1, scale.name);
        return fail(error, "%s needs %s, not %s", option->name, unit_description(option->unit),
                    unit_description(unit));
    }
    if (!known)
        return true;
    double number = value->quantity.number;
    if (option->type == OPTION_COUNT && number != round(number))
        return fail(error, "%s needs a whole number, not %g", option->name, number);
    if (number >= option->least && number <= option->most)
        return true;
    g_autofree char *bound =
        format_number(number < option->least ? option->least : option->most, option->unit);
    return fail(error, "%s must be at %s %s", option->name, number < option->least ? "least" : "most", bound);
}

static bool check_type(const Option *option, const Value *value, GError **error) {
    static const struct {
        ValueType type;
        const char *description;
    } wanted[] = {[OPTION_TRUTH] = {VALUE_TRUTH, "true or false"},
                  [OPTION_COUNT] = {VALUE_QUANTITY, "a whole number"},
                  [OPTION_QUANTITY] = {VALUE_QUANTITY, "a quantity"},
                  [OPTION_TABLE] = {VALUE_TABLE, "a table"},
                  [OPTION_PROFILE] = {VALUE_PROFILE, "a profile"}};
    bool unavailable = value->type == VALUE_UNAVAILABLE;
    if (option->type == OPTION_VALUE || (unavailable && !value->unavailable.has_unit))
        return true;
    ValueType type = unavailable ? VALUE_QUANTITY : value->type;
    if (type != wanted[option->type].type)
        return fail(error, "%s needs %s, not %s", option->name, wanted[option->type].description,
                    value_description(value));
    return type != VALUE_QUANTITY || check_quantity(option, value, error);
}

static Value *evaluate(const Option *option, const Setting *setting, const Scope *scope, GError **error);

static const Option *find_member(const Option *group, const Setting *setting, GError **error) {
    g_auto(Suggester) names = suggester_for(setting->key);
    for (const Option *member = group->members; member->name; member++) {
        if (g_str_equal(member->name, setting->key))
            return member;
        suggester_offer(&names, member->name);
    }
    fail_at(error, setting->key_place, "%s has no \"%s\"%s", group->name, setting->key,
            suggester_hint(&names));
    return NULL;
}

static Value *evaluate_member(const Option *member, const Setting *setting, const Scope *scope,
                              GError **error) {
    bool takes_text = member->type == OPTION_TEXT || member->type == OPTION_CHOICE;
    const Value *named = takes_text && setting->type == SETTING_SCALAR && !setting->quoted
                             ? scope_get(scope, setting->text)
                             : NULL;
    if (named && named->type == VALUE_UNAVAILABLE && !named->unavailable.has_unit)
        return value_ref(named);
    Setting spelled = *setting;
    if (named && named->type == VALUE_TEXT)
        spelled.text = named->text;
    return evaluate(member, &spelled, scope, error);
}

static Value *evaluate_group(const Option *option, const Setting *setting, const Scope *scope,
                             GError **error) {
    if (setting->type != SETTING_MAP) {
        fail_at(error, setting->place, "%s takes pairs, as in #| %s: {%s: ...}", option->name, option->name,
                option->members->name);
        return NULL;
    }
    g_autoptr(Value) group = value_record();
    for (size_t i = 0; i < setting->items->len; i++) {
        const Option *member = find_member(option, setting_item(setting, i), error);
        Value *value = member ? evaluate_member(member, setting_item(setting, i), scope, error) : NULL;
        if (!value)
            return NULL;
        value_set(group, member->name, value);
    }
    return g_steal_pointer(&group);
}

static Value *evaluate(const Option *option, const Setting *setting, const Scope *scope, GError **error) {
    if (option->type == OPTION_GROUP)
        return evaluate_group(option, setting, scope, error);
    if (option->type == OPTION_SWEEP)
        return sweep_evaluate(setting, scope, error);
    if (option->type == OPTION_WORDS || option->type == OPTION_FILES)
        return evaluate_words(option, setting, error);
    if (option->type == OPTION_MAP)
        return evaluate_map(option, setting, error);
    if (option->type == OPTION_TEXT || option->type == OPTION_CHOICE) {
        if (setting->type == SETTING_SCALAR)
            return option->type == OPTION_TEXT ? value_text(setting->text)
                                               : evaluate_choice(option, setting, error);
        fail_at(error, setting->place, "%s takes text; put it in quotes", option->name);
        return NULL;
    }
    g_autoptr(Value) value = option->type == OPTION_TRUTH ? spelled_truth(setting->text) : NULL;
    if (!value)
        value = evaluate_tree(setting, scope, error);
    if (value && check_type(option, value, error))
        return g_steal_pointer(&value);
    error_locate(error, setting->place);
    return NULL;
}

/* Evaluated once, since most options of most blocks are left at their fallbacks. */
static const Value *fallback_of(const Option *option) {
    static GHashTable *known;
    if (!known)
        known = g_hash_table_new(NULL, NULL);
    Value *value = g_hash_table_lookup(known, option);
    if (value)
        return value;
    g_autoptr(Setting) setting = setting_new_scalar(g_strdup(option->fallback), false, (Place){0});
    g_autoptr(Scope) nothing = scope_new(NULL);
    value = evaluate(option, setting, nothing, NULL);
    g_assert(value);
    g_hash_table_insert(known, (Option *)option, value);
    return value;
}

void option_store(Value *options, const Option *option, const Setting *setting, const Scope *scope,
                  Mistakes *mistakes) {
    if (!setting) {
        if (option->fallback)
            value_set(options, option->name, value_ref(fallback_of(option)));
        return;
    }
    g_autoptr(GError) error = NULL;
    Value *value = evaluate(option, setting, scope, &error);
    if (value)
        value_set(options, option->name, value);
    mistakes_take(mistakes, (Place){0}, &error);
}

bool option_is_true(const Value *options, const char *name) {
    return value_get_flag(options, name);
}

char **option_words(const Value *options, const char *name) {
    const Value *list = value_get(options, name);
    size_t count = list ? list->list->length : 0;
    char **words = g_new0(char *, count + 1);
    for (size_t i = 0; i < count; i++)
        words[i] = g_strdup(column_text(list->list, i));
    return words;
}
