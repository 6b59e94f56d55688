/* {flame}: draws a profile, or its difference from another. */
#include "blocks/display.h"
#include "model/profile_table.h"

enum { CHANGES_SHOWN = 8 };

static const Option options[] = {
    {"data", OPTION_PROFILE, "the profile", .required = true},
    {"base", OPTION_PROFILE, .summary = "an earlier profile to colour the changes from"},
    {"focus", OPTION_TEXT, .summary = "a function, by name or glob: only it and what it calls are drawn"},
    {"reverse", OPTION_TRUTH, "whether stacks merge from their innermost function", .fallback = "false"},
    {0},
};

static bool present(const Outcome *outcome, Display *display, GError **error) {
    (void)error;
    if (outcome->state != OUTCOME_DONE)
        return true;
    const Value *base = value_get(outcome->options, "base");
    Flame flame = {.profile = value_get(outcome->options, "data")->profile,
                   .base = base ? base->profile : NULL,
                   .focus = value_get_text(outcome->options, "focus"),
                   .reverse = option_is_true(outcome->options, "reverse")};
    g_autofree char *caption =
        g_strconcat(flame.profile->event, " by call stack",
                    base ? ", coloured by the change in each frame's share." : ".", NULL);
    display_add(display, EXHIBIT_FLAME, caption, NULL)->flame = flame;
    g_autoptr(Table) changes = base ? profile_changes(flame.profile, flame.base) : NULL;
    g_autoptr(Value) changed = changes ? value_table(profile_rows_with(changes, "change")) : NULL;
    if (changed && table_rows(changed->table))
        display_table(display, "The functions whose own share changed most.", value_ref(changed),
                      CHANGES_SHOWN);
    else if (changed)
        display_add(display, EXHIBIT_NOTE, NULL, "No function's own share changed.");
    return true;
}

const Kind kind_flame = {.name = "flame",
                         .summary = "draws a profile as a flame graph",
                         .role = ROLE_COMPUTES,
                         .body_is_options = true,
                         .options = {options},
                         .present = present};
