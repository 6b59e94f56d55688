#include "model/unit.h"

#include "base/suggest.h"

#include <math.h>
#include <string.h>

typedef struct {
    const char *name;
    Unit unit;
    double factor;
    double shown_from; /* the magnitude from which it is chosen for display; 0 if it is only read */
} Spelling;

/* Within a dimension and style, the rows that are shown ascend. */
static const Spelling spellings[] = {
    {"%", {0, 0, STYLE_PERCENT}, 0.01, 0.01},
    {"ns", {1, 0, STYLE_PLAIN}, 1e-9, 1e-9},
    {"µs", {1, 0, STYLE_PLAIN}, 1e-6, 1e-6},
    {"μs", {1, 0, STYLE_PLAIN}, 1e-6, 0},
    {"us", {1, 0, STYLE_PLAIN}, 1e-6, 0},
    {"ms", {1, 0, STYLE_PLAIN}, 1e-3, 1e-3},
    {"s", {1, 0, STYLE_PLAIN}, 1, 1},
    {"min", {1, 0, STYLE_PLAIN}, 60, 120},
    {"h", {1, 0, STYLE_PLAIN}, 3600, 7200},
    {"d", {1, 0, STYLE_PLAIN}, 86400, 172800},
    {"Hz", {-1, 0, STYLE_PLAIN}, 1, 0},
    {"kHz", {-1, 0, STYLE_PLAIN}, 1e3, 0},
    {"MHz", {-1, 0, STYLE_PLAIN}, 1e6, 0},
    {"GHz", {-1, 0, STYLE_PLAIN}, 1e9, 0},
    {"B", {0, 1, STYLE_PLAIN}, 1, 1},
    {"kB", {0, 1, STYLE_PLAIN}, 1e3, 1e3},
    {"MB", {0, 1, STYLE_PLAIN}, 1e6, 1e6},
    {"GB", {0, 1, STYLE_PLAIN}, 1e9, 1e9},
    {"TB", {0, 1, STYLE_PLAIN}, 1e12, 1e12},
    {"B", {0, 1, STYLE_BINARY}, 1, 1},
    {"KiB", {0, 1, STYLE_BINARY}, 0x1p10, 0x1p10},
    {"MiB", {0, 1, STYLE_BINARY}, 0x1p20, 0x1p20},
    {"GiB", {0, 1, STYLE_BINARY}, 0x1p30, 0x1p30},
    {"TiB", {0, 1, STYLE_BINARY}, 0x1p40, 0x1p40},
    {"bit", {0, 1, STYLE_BITS}, 1 / 8.0, 1 / 8.0},
    {"kbit", {0, 1, STYLE_BITS}, 1e3 / 8, 1e3 / 8},
    {"Mbit", {0, 1, STYLE_BITS}, 1e6 / 8, 1e6 / 8},
    {"Gbit", {0, 1, STYLE_BITS}, 1e9 / 8, 1e9 / 8},
    {"Tbit", {0, 1, STYLE_BITS}, 1e12 / 8, 1e12 / 8},
    {"Kibit", {0, 1, STYLE_BITS}, 0x1p10 / 8, 0},
    {"Mibit", {0, 1, STYLE_BITS}, 0x1p20 / 8, 0},
    {"Gibit", {0, 1, STYLE_BITS}, 0x1p30 / 8, 0},
};

static const struct {
    const char *name, *choices;
} ambiguous[] = {
    {"KB", "kB (1,000 bytes) or KiB (1,024 bytes)"},
    {"K", "kB or KiB for bytes, or 1e3 for a thousand"},
    {"k", "kB or KiB for bytes, or 1e3 for a thousand"},
    {"M", "MB or MiB for bytes, or 1e6 for a million"},
    {"G", "GB or GiB for bytes, or 1e9 for a billion"},
    {"b", "B (bytes) or bit"},
    {"kb", "kB (bytes) or kbit (bits)"},
    {"Kb", "kB (bytes) or kbit (bits)"},
    {"Mb", "MB (bytes) or Mbit (bits)"},
    {"mb", "MB (bytes) or Mbit (bits)"},
    {"Gb", "GB (bytes) or Gbit (bits)"},
    {"gb", "GB (bytes) or Gbit (bits)"},
    {"Kib", "KiB (bytes) or Kibit (bits)"},
    {"Mib", "MiB (bytes) or Mibit (bits)"},
    {"Gib", "GiB (bytes) or Gibit (bits)"},
    {"m", "min (minutes) or ms (milliseconds)"},
};

static const Spelling *find_spelling(const char *name, GError **error) {
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++)
        if (g_str_equal(name, spellings[i].name))
            return &spellings[i];
    if (!error)
        return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(ambiguous); i++)
        if (g_str_equal(name, ambiguous[i].name))
            fail(error, "the unit \"%s\" is ambiguous; write %s", name, ambiguous[i].choices);
    g_auto(Suggester) names = suggester_for(name);
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++)
        suggester_offer(&names, spellings[i].name);
    fail(error, "there is no unit \"%s\"%s", name, suggester_hint(&names));
    return NULL;
}

bool unit_parse(const char *text, Unit *unit, double *factor, GError **error) {
    static const Spelling one = {.factor = 1};
    const char *slash = strchrnul(text, '/');
    g_autofree char *numerator = g_strndup(text, slash - text);
    bool is_one = !*numerator || g_str_equal(numerator, "1");
    const Spelling *above = is_one ? &one : find_spelling(numerator, error);
    const Spelling *below = *slash ? find_spelling(slash + 1, error) : &one;
    if (!above || !below)
        return false;
    *unit = *slash ? unit_combine(above->unit, below->unit, -1) : above->unit;
    *factor = above->factor / below->factor;
    return true;
}

bool unit_is_ambiguous(const char *text) {
    g_autofree char *numerator = g_strndup(text, strcspn(text, "/"));
    for (size_t i = 0; i < G_N_ELEMENTS(ambiguous); i++)
        if (g_str_equal(numerator, ambiguous[i].name))
            return true;
    return false;
}

bool unit_same_dimension(Unit a, Unit b) {
    return a.time == b.time && a.data == b.data;
}

bool unit_is_plain(Unit unit) {
    return unit_same_dimension(unit, UNIT_NONE);
}

Unit unit_combine(Unit a, Unit b, int power) {
    Unit unit = {a.time + power * b.time, a.data + power * b.data, STYLE_PLAIN};
    if (unit.data)
        unit.style = a.data ? a.style : b.style;
    return unit;
}

static void append_power(GString *name, const char *symbol, int power) {
    if (power <= 0)
        return;
    g_string_append_printf(name, "%s%s", name->len ? "·" : "", symbol);
    if (power > 1)
        g_string_append_printf(name, "^%d", power);
}

const char *unit_base_name(Unit unit) {
    g_autoptr(GString) above = g_string_new(NULL);
    g_autoptr(GString) below = g_string_new(NULL);
    append_power(above, "B", unit.data);
    append_power(above, "s", unit.time);
    append_power(below, "B", -unit.data);
    append_power(below, "s", -unit.time);
    if (below->len)
        g_string_append_printf(above, "%s/%s", above->len ? "" : "1", below->str);
    return g_intern_string(above->str);
}

const char *unit_description(Unit unit) {
    static const struct {
        Unit unit;
        const char *description;
    } known[] = {{{0, 0, 0}, "a plain number"},
                 {{1, 0, 0}, "a time"},
                 {{0, 1, 0}, "a size"},
                 {{-1, 0, 0}, "a rate"},
                 {{-1, 1, 0}, "a data rate"}};
    for (size_t i = 0; i < G_N_ELEMENTS(known); i++)
        if (unit_same_dimension(unit, known[i].unit))
            return g_intern_static_string(known[i].description);
    g_autofree char *description = g_strconcat("a quantity in ", unit_base_name(unit), NULL);
    return g_intern_string(description);
}

static const Spelling *shown_spelling(Unit unit, double magnitude) {
    /* A hair below a threshold rounds up to it: 999.7 ms is shown as 1.00 s. */
    double size = magnitude == 0 || !isfinite(magnitude) ? 1 : fabs(magnitude) * 1.0005;
    const Spelling *best = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++) {
        const Spelling *spelling = &spellings[i];
        if (spelling->shown_from && unit_same_dimension(unit, spelling->unit) &&
            unit.style == spelling->unit.style && (!best || size >= spelling->shown_from))
            best = spelling;
    }
    return best;
}

Scale unit_scale(Unit unit, double magnitude) {
    const char *per = unit.time == -1 ? "/s" : unit.data == -1 ? "/B" : "";
    Unit numerator = unit;
    if (*per)
        numerator = unit_combine(unit, unit.time == -1 ? UNIT_SECONDS : UNIT_BYTES, 1);
    const Spelling *spelling = shown_spelling(numerator, magnitude);
    if (!spelling && !unit_is_plain(numerator))
        return (Scale){unit_base_name(unit), 1};
    g_autofree char *name = g_strconcat(spelling ? spelling->name : "", per, NULL);
    return (Scale){g_intern_string(name), spelling ? spelling->factor : 1};
}
