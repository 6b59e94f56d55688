#include "base/template.h"

#include <string.h>

static GHashTable *overrides;

bool templates_override(const char *folder, GError **error) {
    if (!overrides)
        overrides = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    bool found = false;
    for (const BuiltInTemplate *entry = built_in_templates; entry->name; entry++) {
        g_autofree char *path = g_build_filename(folder, entry->name, NULL);
        char *text = NULL;
        if (!g_file_test(path, G_FILE_TEST_EXISTS))
            continue;
        if (!g_file_get_contents(path, &text, NULL, error))
            return false;
        g_hash_table_insert(overrides, (char *)entry->name, text);
        found = true;
    }
    return found || fail(error, "%s holds no template, such as page.html or page.css", folder);
}

const char *template_text(const char *name) {
    const char *override = overrides ? g_hash_table_lookup(overrides, name) : NULL;
    if (override)
        return override;
    const BuiltInTemplate *entry = built_in_templates;
    while (entry->name && !g_str_equal(entry->name, name))
        entry++;
    g_assert(entry->name);
    return entry->text;
}

static const Slot *slot_at(const char *text, const Slot *slots) {
    for (; slots->name; slots++)
        if (g_str_has_prefix(text, slots->name) && g_str_has_prefix(text + strlen(slots->name), "}}"))
            return slots;
    return NULL;
}

void template_fill(GString *out, const char *name, const Slot *slots) {
    const char *rest = template_text(name);
    for (const char *open; (open = strstr(rest, "{{"));) {
        const Slot *slot = slot_at(open + 2, slots);
        g_string_append_len(out, rest, open - rest);
        g_string_append(out, slot ? slot->markup : "{");
        rest = open + (slot ? strlen(slot->name) + strlen("{{}}") : 1);
    }
    g_string_append(out, rest);
}
