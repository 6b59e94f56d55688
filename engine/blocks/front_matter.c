#include "blocks/front_matter.h"

#include "base/suggest.h"
#include "base/text.h"
#include "blocks/kind.h"
#include "calc/expression.h"
#include "model/format.h"
#include "model/table.h"
#include "model/zone.h"

#include <math.h>

const Option front_matter_options[] = {
    {"title", OPTION_TEXT, .summary = "the report's title"},
    {"subtitle", OPTION_TEXT, .summary = "a line under the title"},
    {"author", OPTION_WORDS, .summary = "who wrote it"},
    {"id", OPTION_TEXT, .summary = "the author's student number"},
    {"date", OPTION_TEXT, .summary = "shown instead of the date of the run"},
    {"lang", OPTION_TEXT, "the language of the prose", .fallback = "en"},
    {"zone", OPTION_TEXT, "the time zone in which instants are shown", .fallback = "UTC"},
    {"toc", OPTION_TRUTH, "whether the page has a table of contents", .fallback = "true"},
    {"number-sections", OPTION_TRUTH, "whether sections are numbered", .fallback = "true"},
    {"files", OPTION_FILES, .summary = "files and folders to copy into the work folder"},
    {"workdir", OPTION_TEXT,
     .summary = "where commands run instead of the work folder, relative to the notebook"},
    {"secrets", OPTION_WORDS, .summary = "environment variables whose values are masked"},
    {0},
};

static void check_key(const Setting *setting, Mistakes *mistakes) {
    g_auto(Suggester) keys = suggester_for(setting->key);
    suggester_offer(&keys, "params");
    suggester_offer(&keys, "execute");
    for (const Option *option = front_matter_options; option->name; option++)
        suggester_offer(&keys, option->name);
    /* Two edits turn many a short word into another: Quarto's `filters` is no slip for `files`. */
    size_t most_edits = strlen(setting->key) < 8 ? 1 : 2;
    if (keys.nearest && keys.distance <= most_edits && !g_str_equal(keys.nearest, setting->key))
        mistakes_add(mistakes, setting->key_place, "the front matter has no option \"%s\"%s", setting->key,
                     suggester_hint(&keys));
}

/* The items of the map at KEY, if there is one. */
static const Setting *get_map(const Setting *front_matter, const char *key, Mistakes *mistakes) {
    const Setting *map = setting_get(front_matter, key);
    if (map && map->type != SETTING_MAP && (!map->text || *map->text))
        mistakes_add(mistakes, map->place, "%s takes indented lines of the form \"name: value\"", key);
    return map && map->type == SETTING_MAP ? map : NULL;
}

static void check_defaults(const Setting *defaults, Mistakes *mistakes) {
    static const Kind any = {"execute", .role = ROLE_EXECUTES};
    static const char *const quartos[] = {"warning", "message", "cache", "freeze", NULL};
    for (size_t i = 0; defaults && i < defaults->items->len; i++) {
        g_autoptr(GError) error = NULL;
        if (!g_strv_contains(quartos, setting_item(defaults, i)->key))
            kind_find_option(&any, setting_item(defaults, i)->key, &error);
        mistakes_take(mistakes, setting_item(defaults, i)->key_place, &error);
    }
}

static void check_zone(const Setting *setting, Mistakes *mistakes) {
    if (!setting || !setting->text)
        return;
    g_autoptr(GError) error = NULL;
    g_autoptr(GTimeZone) zone = zone_named(setting->text, &error);
    if (!zone)
        mistakes_take(mistakes, setting->place, &error);
}

Value *front_matter_read(const Setting *front_matter, Mistakes *mistakes) {
    for (size_t i = 0; i < front_matter->items->len; i++)
        check_key(setting_item(front_matter, i), mistakes);
    check_defaults(get_map(front_matter, "execute", mistakes), mistakes);
    check_zone(setting_get(front_matter, "zone"), mistakes);
    g_autoptr(Scope) nothing = scope_new(NULL);
    Value *options = value_record();
    for (const Option *option = front_matter_options; option->name; option++)
        option_store(options, option, setting_get(front_matter, option->name), nothing, mistakes);
    return options;
}

/* What SETTING says without any names to look up: a number with its unit, a truth, a list, or else text. */
static Value *setting_literal(const Setting *setting) {
    if (setting->type == SETTING_SCALAR) {
        /* "007", "1.2.3" and "2027-01-02" are text, although an expression might make a number of them. */
        static const char literal[] =
            "^(true|false|-?(0|[1-9][0-9_]*)(\\.[0-9]+)?([eE][-+]?[0-9]+)? ?[%a-zA-Zµμ]*(/[a-zA-Z]+)?)$";
        g_autoptr(Scope) nothing = scope_new(NULL);
        bool is_literal = !setting->quoted && g_regex_match_simple(literal, setting->text, 0, 0);
        return (is_literal ? expression_value(setting->text, setting->place, nothing, NULL) : NULL)
                   ?: value_text(setting->text);
    }
    Value *tree =
        setting->type == SETTING_MAP ? value_record() : value_list(column_new(COLUMN_CELLS, UNIT_NONE));
    for (size_t i = 0; i < setting->items->len; i++) {
        const Setting *item = setting_item(setting, i);
        if (setting->type == SETTING_MAP)
            value_set(tree, item->key, setting_literal(item));
        else
            column_add(tree->list, setting_literal(item));
    }
    return tree;
}

static Value *overriding_value(const char *text, const Value *usual, GError **error) {
    if (usual->type == VALUE_TEXT)
        return value_text(text);
    g_autofree char *list = usual->type == VALUE_LIST && *text != '[' ? g_strdup_printf("[%s]", text) : NULL;
    g_autoptr(Setting) setting = setting_parse(list ? list : text, (Place){0}, error);
    g_autoptr(Value) value = setting ? setting_literal(setting) : NULL;
    if (value && !g_str_equal(value_description(value), value_description(usual))) {
        fail(error, "it needs %s, and \"%s\" is %s", value_description(usual), text,
             value_description(value));
        return NULL;
    }
    return g_steal_pointer(&value);
}

static void override(Value *params, const Field *setting, GError **error) {
    const char *name = setting->name;
    const char *text = setting->value->type == VALUE_TEXT ? setting->value->text : "";
    const Value *usual = value_get(params, name);
    Value *value = usual ? overriding_value(text, usual, error) : NULL;
    if (value) {
        value_set(params, name, value);
        return;
    }
    g_auto(Suggester) names = suggester_for(name);
    for (size_t i = 0; i < value_field_count(params); i++)
        suggester_offer(&names, value_field(params, i)->name);
    fail(error, "the front matter has no such parameter%s", suggester_hint(&names));
    g_prefix_error(error, "-P %s: ", name);
}

Value *front_matter_params(const Setting *front_matter, const Value *recorded, const Value *given,
                           Mistakes *mistakes) {
    const Setting *declared = get_map(front_matter, "params", mistakes);
    Value *params = value_record();
    for (size_t i = 0; declared && i < declared->items->len; i++) {
        const Setting *param = setting_item(declared, i);
        if (text_is_identifier(param->key))
            value_set(params, param->key, setting_literal(param));
        else
            mistakes_add(
                mistakes, param->key_place,
                "a parameter becomes an environment variable, so name it with letters, digits and _");
    }
    for (size_t i = 0; i < value_field_count(recorded); i++)
        override(params, value_field(recorded, i), NULL);
    for (size_t i = 0; i < value_field_count(given); i++) {
        g_autoptr(GError) error = NULL;
        override(params, value_field(given, i), &error);
        mistakes_take(mistakes, declared ? declared->key_place : front_matter->place, &error);
    }
    return params;
}

char *value_for_environment(const Value *value) {
    if (value->type == VALUE_QUANTITY) {
        double number = value->quantity.number;
        return g_strdup_printf(number == round(number) ? "%.0f" : "%.15g", number);
    }
    if (value->type == VALUE_INSTANT) {
        g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
        return format_instant_in(value->instant_s, utc);
    }
    if (value->type != VALUE_LIST)
        return format_value(value);
    GString *words = g_string_new(NULL);
    for (size_t i = 0; i < value->list->length; i++) {
        g_autoptr(Value) item = column_get(value->list, i);
        g_autofree char *word = value_for_environment(item);
        g_string_append_printf(words, "%s%s", i ? " " : "", word);
    }
    return g_string_free(words, FALSE);
}
