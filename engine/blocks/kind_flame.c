/* {flame}: draws a profile, or its difference from another. */
#include "blocks/display.h"
#include "model/profile_table.h"

enum { CHANGES_SHOWN = 8 };

static const Option options[] = {
    {"data", OPTION_PROFILE, "the profile", .required = true},
    {"base", OPTION_PROFILE, .summary = "an earlier profile to colour the changes from"},
    {"focus", OPTION_TEXT, .summary = "a function, by name or glob: only it and what it calls are drawn"},
    {"reverse", OPTION_TRUTH, "whether stacks merge from their innermost function", .fallback = "false"},
    {"icicle", OPTION_TRUTH, "whether stacks hang from the top", .fallback = "false"},
    {"absolute", OPTION_TRUTH, "whether changes from the base are in weight, not in share",
     .fallback = "false"},
    {0},
};

static void present_changes(Display *display, const Flame *flame, const char *measure) {
    g_autoptr(Table) changes = profile_changes(flame->profile, flame->base, flame->absolute);
    g_autoptr(Value) changed = value_table(profile_rows_with(changes, "change"));
    g_autofree char *caption = g_strdup_printf("The functions whose own %s changed most.", measure);
    g_autofree char *note = g_strdup_printf("No function's own %s changed.", measure);
    if (table_rows(changed->table))
        display_table(display, caption, value_ref(changed), CHANGES_SHOWN);
    else
        display_add(display, EXHIBIT_NOTE, NULL, note);
}

static bool present(const Outcome *outcome, Display *display, GError **error) {
    if (outcome->state != OUTCOME_DONE)
        return true;
    const Value *base = value_get(outcome->options, "base");
    Flame flame = {.profile = value_get(outcome->options, "data")->profile,
                   .base = base ? base->profile : NULL,
                   .focus = value_get_text(outcome->options, "focus"),
                   .reverse = option_is_true(outcome->options, "reverse"),
                   .icicle = option_is_true(outcome->options, "icicle"),
                   .absolute = option_is_true(outcome->options, "absolute")};
    if (flame.absolute && !base)
        return fail(error, "absolute says how to compare with a base; add base=, or leave it out");
    if (!flame_is_comparable(&flame, error))
        return false;
    g_autoptr(GError) emptiness = NULL;
    if (!flame_has_stacks(&flame, &emptiness)) {
        g_autofree char *note = g_strconcat("There is no flame graph: ", emptiness->message, NULL);
        display_add(display, EXHIBIT_NOTE, NULL, note);
        return true;
    }
    const char *measure = flame.absolute ? "weight" : "share";
    g_autofree char *caption =
        base ? g_strdup_printf("%s by call stack, coloured by the change in each frame's %s.",
                               flame.profile->event, measure)
             : g_strdup_printf("%s by call stack.", flame.profile->event);
    display_add(display, EXHIBIT_FLAME, caption, NULL)->flame = flame;
    if (base)
        present_changes(display, &flame, measure);
    return true;
}

const Kind kind_flame = {.name = "flame",
                         .summary = "draws a profile as a flame graph",
                         .role = ROLE_COMPUTES,
                         .body_is_options = true,
                         .options = {options},
                         .present = present};
