#include "base/mask.h"

#include "base/text.h"

#include <string.h>
#include <sys/utsname.h>

typedef struct {
    char *secret, *replacement;
} Rule;

struct Mask {
    GArray *rules; /* longest first, in case one secret holds another */
    char *home;
};

static void rule_clear(void *data) {
    Rule *rule = data;
    g_free(rule->secret);
    g_free(rule->replacement);
}

/* A host may be called "debian" or "test", so its name is masked only where sysstat and uname put it. */
static void add_host(Mask *mask) {
    struct utsname system;
    uname(&system);
    Rule rules[] = {{g_strdup_printf("%s (%s)", system.release, system.nodename),
                     g_strdup_printf("%s (host)", system.release)},
                    {g_strdup_printf("%s %s", system.nodename, system.release),
                     g_strdup_printf("host %s", system.release)}};
    g_array_append_vals(mask->rules, rules, G_N_ELEMENTS(rules));
}

Mask *mask_new(void) {
    Mask *mask = g_new(Mask, 1);
    mask->rules = g_array_new(FALSE, FALSE, sizeof(Rule));
    g_array_set_clear_func(mask->rules, rule_clear);
    mask->home = g_canonicalize_filename(g_get_home_dir(), "/");
    add_host(mask);
    return mask;
}

void mask_free(Mask *mask) {
    g_array_unref(mask->rules);
    g_free(mask->home);
    g_free(mask);
}

static int longest_first(const void *a, const void *b) {
    return (int)strlen(((const Rule *)b)->secret) - (int)strlen(((const Rule *)a)->secret);
}

static bool knows(const Mask *mask, const char *secret) {
    for (size_t i = 0; i < mask->rules->len; i++)
        if (g_str_equal(g_array_index(mask->rules, Rule, i).secret, secret))
            return true;
    return false;
}

void mask_add(Mask *mask, const char *name, const char *secret) {
    g_auto(GStrv) lines = g_strsplit_set(secret, "\r\n", -1);
    for (char **line = lines; *line; line++) {
        if (!*g_strstrip(*line))
            continue;
        Rule rule = {text_clean(*line, -1), g_strdup_printf("[%s]", name)};
        if (knows(mask, rule.secret))
            rule_clear(&rule);
        else
            g_array_append_val(mask->rules, rule);
    }
    g_array_sort(mask->rules, longest_first);
}

/* Not g_string_replace, which moves the rest of the text for each match. */
static char *replace(const char *text, const char *old, const char *replacement, bool as_folder) {
    GString *result = g_string_new(NULL);
    for (const char *match; (match = strstr(text, old)); text = match + strlen(old)) {
        char next = match[strlen(old)];
        bool longer_name = as_folder && (g_ascii_isalnum(next) || next == '_' || next == '-');
        g_string_append_len(result, text, match - text);
        g_string_append(result, longer_name ? old : replacement);
    }
    return g_string_free(g_string_append(result, text), FALSE);
}

char *mask_apply(const Mask *mask, const char *text) {
    g_autofree char *masked = g_strdup(text);
    for (size_t i = 0; i < mask->rules->len; i++) {
        const Rule *rule = &g_array_index(mask->rules, Rule, i);
        if (!strstr(masked, rule->secret))
            continue;
        g_autofree char *before = g_steal_pointer(&masked);
        masked = replace(before, rule->secret, rule->replacement, false);
    }
    return mask->home[1] && strstr(masked, mask->home) ? replace(masked, mask->home, "~", true)
                                                       : g_steal_pointer(&masked);
}
