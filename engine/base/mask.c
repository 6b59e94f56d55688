#include "base/mask.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

typedef struct {
    char *secret, *replacement;
    bool is_folder; /* so not the start of a longer name */
} Rule;

struct Mask {
    GArray *rules; /* longest first, in case one holds another */
};

static void rule_clear(void *data) {
    Rule *rule = data;
    g_free(rule->secret);
    g_free(rule->replacement);
}

/* Takes the texts of RULE. */
static void add_rule(Mask *mask, Rule rule) {
    unsigned place = 0;
    for (; place < mask->rules->len; place++) {
        const char *known = g_array_index(mask->rules, Rule, place).secret;
        if (g_str_equal(known, rule.secret)) {
            rule_clear(&rule);
            return;
        }
        if (strlen(known) < strlen(rule.secret))
            break;
    }
    g_array_insert_val(mask->rules, place, rule);
}

/* A host may be called "debian" or "test", so its name is masked only where sysstat and uname put it. */
static void add_host(Mask *mask) {
    struct utsname system;
    uname(&system);
    add_rule(mask, (Rule){g_strdup_printf("%s (%s)", system.release, system.nodename),
                          g_strdup_printf("%s (host)", system.release)});
    add_rule(mask, (Rule){g_strdup_printf("%s %s", system.nodename, system.release),
                          g_strdup_printf("host %s", system.release)});
}

static void add_home(Mask *mask, const char *path) {
    if (path && !g_str_equal(path, "/"))
        add_rule(mask, (Rule){g_strdup(path), g_strdup("~"), .is_folder = true});
}

Mask *mask_new(void) {
    Mask *mask = g_new(Mask, 1);
    mask->rules = g_array_new(FALSE, FALSE, sizeof(Rule));
    g_array_set_clear_func(mask->rules, rule_clear);
    add_host(mask);
    /* Commands run in real paths, and the way to a home on a file server often has a link in it. */
    g_autofree char *home = g_canonicalize_filename(g_get_home_dir(), "/"), *real_home = realpath(home, NULL);
    add_home(mask, home);
    add_home(mask, real_home);
    return mask;
}

void mask_free(Mask *mask) {
    g_array_unref(mask->rules);
    g_free(mask);
}

void mask_add(Mask *mask, const char *name, const char *secret) {
    g_auto(GStrv) lines = g_strsplit_set(secret, "\r\n", -1);
    for (char **line = lines; *line; line++)
        if (*g_strstrip(*line))
            add_rule(mask, (Rule){text_clean(*line, -1), g_strdup_printf("[%s]", name)});
}

/* Not g_string_replace, which moves the rest of the text for each match. */
static char *replace(const char *text, const Rule *rule) {
    GString *result = g_string_new(NULL);
    size_t length = strlen(rule->secret);
    for (const char *match; (match = strstr(text, rule->secret)); text = match + length) {
        char next = match[length];
        bool longer_name = rule->is_folder && (g_ascii_isalnum(next) || next == '_' || next == '-');
        g_string_append_len(result, text, match - text);
        g_string_append(result, longer_name ? rule->secret : rule->replacement);
    }
    return g_string_free(g_string_append(result, text), FALSE);
}

char *mask_apply(const Mask *mask, const char *text) {
    char *masked = g_strdup(text);
    for (size_t i = 0; i < mask->rules->len; i++) {
        const Rule *rule = &g_array_index(mask->rules, Rule, i);
        if (strstr(masked, rule->secret)) {
            g_autofree char *before = masked;
            masked = replace(before, rule);
        }
    }
    return masked;
}
