#include "readers/heading.h"

#include "base/text.h"

#include <string.h>

char *heading_name(const char *text) {
    g_autofree char *clean = text_clean(text, -1);
    g_autofree char *ascii = g_str_to_ascii(clean, "C");
    GString *name = g_string_new(NULL);
    for (const char *c = ascii; *c; c++) {
        if (!g_ascii_isalnum(*c))
            continue;
        if (name->len ? !g_ascii_isalnum(c[-1]) : g_ascii_isdigit(*c))
            g_string_append_c(name, '_');
        g_string_append_c(name, g_ascii_tolower(*c));
    }
    return g_string_free(name, FALSE);
}

/* Things that are counted stand for 1, as in req/s. */
static const char *usual_spelling(const char *word) {
    static const struct {
        const char *usual, *others[10];
    } spellings[] = {
        {"ns", {"ns", "nsec", "nanoseconds"}},
        {"us", {"us", "usec", "microseconds"}},
        {"ms", {"ms", "msec", "millis", "milliseconds"}},
        {"s", {"s", "sec", "secs", "second", "seconds"}},
        {"min", {"min", "mins", "minute", "minutes"}},
        {"h", {"hr", "hour", "hours"}},
        {"d", {"day", "days"}},
        {"B", {"byte", "bytes"}},
        {"bit", {"bits"}},
        {"KiB", {"kib"}},
        {"MiB", {"mib"}},
        {"GiB", {"gib"}},
        {"%", {"percent", "pct"}},
        {"bit/s", {"bps"}},
        {"kbit/s", {"kbps"}},
        {"Mbit/s", {"mbps"}},
        {"Gbit/s", {"gbps"}},
        {"/s", {"rps", "qps", "tps", "iops"}},
        {"1", {"req", "reqs", "requests", "op", "ops", "queries", "items", "events", "count"}},
    };
    /* Case tells bytes from bits, so MBps is not taken for Mbps, nor Mib for MiB. */
    if (g_str_has_suffix(word, "Bps") || (g_ascii_isupper(*word) && g_str_has_suffix(word, "ib")))
        return word;
    g_autofree char *lower = g_ascii_strdown(word, -1);
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++)
        if (g_strv_contains(spellings[i].others, lower))
            return spellings[i].usual;
    return word;
}

bool written_unit_parse(const char *text, WrittenUnit *written, GError **error) {
    g_auto(GStrv) parts = g_strsplit(text, "/", 2);
    if (!parts[0])
        return fail(error, "a unit is missing");
    const char *above = usual_spelling(g_strstrip(parts[0]));
    const char *below = parts[1] ? usual_spelling(g_strstrip(parts[1])) : "1";
    g_autofree char *usual = g_str_equal(below, "1") ? g_strdup(above) : g_strconcat(above, "/", below, NULL);
    return unit_parse(usual, &written->unit, &written->factor, error);
}

char *heading_parse(const char *text, WrittenUnit *written, GError **error) {
    *written = (WrittenUnit){0};
    /* East Asian keyboards type full-width brackets. */
    GString *plain = g_string_new(text);
    g_string_replace(plain, "（", "(", 0);
    g_string_replace(plain, "）", ")", 0);
    g_autofree char *words = g_string_free(plain, FALSE);
    g_strstrip(words);
    char *open = g_str_has_suffix(words, ")")   ? strrchr(words, '(')
                 : g_str_has_suffix(words, "]") ? strrchr(words, '[')
                                                : NULL;
    if (!open)
        return heading_name(words);
    g_autofree char *inside = g_strndup(open + 1, strlen(open) - 2);
    g_autoptr(GError) failure = NULL;
    if (!written_unit_parse(inside, written, &failure) && !unit_is_ambiguous(inside))
        return heading_name(words);
    if (failure)
        fail(error, "%s", failure->message);
    *open = '\0';
    return heading_name(words);
}
