#include "blocks/kind.h"

#include "base/suggest.h"

#include <math.h>

/* The row NAME stands for the Kind kind_NAME. */
// clang-format off
#define KINDS(ROW) \
    ROW(c) \
    ROW(sh) \
    ROW(bench) \
    ROW(profile) \
    ROW(service) \
    ROW(stop) \
    ROW(link) \
    ROW(load) \
    ROW(data) \
    ROW(gnuplot) \
    ROW(calc) \
    ROW(check) \
    ROW(expect) \
    ROW(table) \
    ROW(chart) \
    ROW(flame) \
    ROW(scaling) \
    ROW(question) \
    ROW(answer) \
    ROW(solution)
// clang-format on

#define DECLARATION(name) extern const Kind kind_##name;
#define ADDRESS(name) &kind_##name,

KINDS(DECLARATION)
const Kind *const kinds[] = {KINDS(ADDRESS) NULL};

static const Option executing_options[] = {
    {"timeout", OPTION_QUANTITY, "how long it may take", "5min", .showing = true, .unit = {.time = 1},
     .least = 1e-3, .most = INFINITY},
    {"needs", OPTION_WORDS, .summary = "programs or abilities without which it is skipped"},
    {0},
};

static const Option common_options[] = {
    {"label", OPTION_TEXT, "its name, which may also follow the kind", .showing = true},
    {"eval", OPTION_TRUTH, "whether it is run", "true", .showing = true},
    {"echo", OPTION_TRUTH, "whether its code is shown", "true", .showing = true},
    {"output", OPTION_TRUTH, "whether its results are shown; warnings stay", "true", .showing = true},
    {"include", OPTION_TRUTH, "whether it is shown; warnings move to the end of the page", "true",
     .showing = true},
    {"error", OPTION_TRUTH, "whether it is allowed to fail", "false", .showing = true},
    {"code-fold", OPTION_CHOICE, "whether its code starts folded", "false", .showing = true,
     .choices = (const char *const[]){"true", "false", "show", NULL}},
    {"fig-cap", OPTION_TEXT, "its figure's caption, in Markdown", .showing = true},
    {"tbl-cap", OPTION_TEXT, "its table's caption, in Markdown", .showing = true},
    {"edition", OPTION_CHOICE, "shown only with --solutions (teacher), or only without (student)", "all",
     .showing = true, .choices = (const char *const[]){"all", "teacher", "student", NULL}},
    {0},
};

const Kind *kind_find(const char *name, GError **error) {
    for (const Kind *const *kind = kinds; *kind; kind++)
        if (g_str_equal(name, (*kind)->name) || g_strcmp0(name, (*kind)->alias) == 0)
            return *kind;
    g_auto(Suggester) names = suggester_for(name);
    for (const Kind *const *kind = kinds; *kind; kind++) {
        suggester_offer(&names, (*kind)->name);
        if ((*kind)->alias)
            suggester_offer(&names, (*kind)->alias);
    }
    fail(error, "there is no kind of block called \"%s\"%s", name, suggester_hint(&names));
    return NULL;
}

/* The option at *INDEX of GROUP; otherwise takes the group's size off *INDEX. */
static const Option *within(const Option *group, size_t *index) {
    for (; group && group->name; group++)
        if ((*index)-- == 0)
            return group;
    return NULL;
}

const Option *kind_option(const Kind *kind, size_t index) {
    const Option *option = NULL;
    for (size_t group = 0; !option && group < MOST_OPTION_GROUPS; group++)
        option = within(kind->options[group], &index);
    if (!option && kind->role == ROLE_EXECUTES)
        option = within(executing_options, &index);
    return option ? option : within(common_options, &index);
}

/* What people write from habit, where the nearest spelling would mislead. */
static const char *advice_on(const char *name) {
    static const struct {
        const char *pattern, *advice;
    } habits[] = {
        {"^(warning|message)$", "; remove it, and use output=false to hide what a block prints"},
        {"^(cache|freeze)$", "; remove it, since render and run --changed keep measurements"},
        {"^(fig-)?(width|height)$", "; remove it, since figures fit the page"},
        {"^(caption|title)$", "; a caption is fig-cap or tbl-cap"},
        {"^results$", "; use output=false to hide them"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(habits); i++)
        if (g_regex_match_simple(habits[i].pattern, name, G_REGEX_RAW, 0))
            return habits[i].advice;
    return NULL;
}

const Option *kind_find_option(const Kind *kind, const char *name, GError **error) {
    const Option *option;
    for (size_t i = 0; (option = kind_option(kind, i)); i++)
        if (g_str_equal(name, option->name))
            return option;
    if (!error)
        return NULL;
    g_auto(Suggester) names = suggester_for(name);
    for (size_t i = 0; (option = kind_option(kind, i)); i++)
        suggester_offer(&names, option->name);
    fail(error, "%s has no option \"%s\"%s", kind->name, name, advice_on(name) ?: suggester_hint(&names));
    return NULL;
}
