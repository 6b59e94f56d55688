#include "draw/flame_look.h"

#include "base/text.h"
#include "model/format.h"

#include <math.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

/* C++ names run to kilobytes, and one name may have many boxes. */
enum { MOST_TOOLTIP_CHARACTERS = 400 };

const double flame_change_steps[FLAME_CHANGE_STEPS] = {0.005, 0.02, 0.05, 0.15};

const char *flame_kind_name(FrameKind kind) {
    static const char *const names[FRAME_KINDS] = {
        [FRAME_FUNCTION] = "", [FRAME_INLINED] = "inlined", [FRAME_KERNEL] = "kernel",
        [FRAME_JIT] = "JIT",   [FRAME_PROCESS] = "process", [FRAME_NOTE] = "note"};
    return names[kind];
}

const char *flame_frame_shade(const Frame *frame) {
    static const char *const warm[] = {"warm0", "warm1", "warm2", "warm3", "warm4",
                                       "warm5", "warm6", "warm7", "warm8", "warm9"};
    if (frame->kind != FRAME_FUNCTION)
        return flame_kind_name(frame->kind);
    return warm[XXH3_64bits(frame->name, frame->length) % G_N_ELEMENTS(warm)];
}

const char *flame_step_shade(int step) {
    static const char *const shades[2 * FLAME_CHANGE_STEPS + 1] = {
        "shrank4", "shrank3", "shrank2", "shrank1", "same", "grew1", "grew2", "grew3", "grew4"};
    return shades[FLAME_CHANGE_STEPS + step];
}

/* As a share of the profile. */
static double change_of(const FlameLayout *layout, const FlameBox *box) {
    return box->tally.weight / layout->whole.weight - box->before / layout->par;
}

const char *flame_box_shade(const FlameLayout *layout, const FlameBox *box) {
    if (layout->whole_before == 0)
        return flame_frame_shade(flame_frame(layout, box->frame));
    if (box->tally.weight == 0)
        return "vanished";
    /* Weights are judged against the larger total, so that swapping the profiles only swaps the colours. */
    double change = change_of(layout, box) * MIN(1, layout->par / layout->whole_before);
    int step = 0;
    while (step < FLAME_CHANGE_STEPS && fabs(change) >= flame_change_steps[step])
        step++;
    return flame_step_shade(change < 0 ? -step : step);
}

static void append_weight(GString *text, double weight, const Profile *profile) {
    g_autofree char *number = format_number(weight * profile->factor, profile->unit);
    g_string_append(text, number);
}

static void append_samples(GString *text, double samples) {
    if (samples == 0)
        return;
    g_autofree char *number = format_number(samples, UNIT_NONE);
    g_string_append_printf(text, " · %s sample%s", number, text_plural(samples));
}

/* A share in hundredths. One that is not nothing never reads as 0. */
static void append_hundredths(GString *text, double share) {
    if (share > 0 && share < 0.0001)
        g_string_append(text, "<0.01");
    else
        g_string_append_printf(text, "%.*f", share > 0 && share < 0.01 ? 2 : 1, 100 * share);
}

char *flame_summary(const FlameLayout *layout, const Flame *flame) {
    GString *text = g_string_new(flame->profile->event);
    g_string_append(text, " · ");
    Tally drawn = flame->focus ? flame_box(layout, 0)->tally : layout->whole;
    append_weight(text, drawn.weight, flame->profile);
    if (flame->focus) {
        g_string_append(text, " of ");
        append_weight(text, layout->whole.weight, flame->profile);
    }
    append_samples(text, drawn.samples);
    if (flame->focus)
        g_string_append_printf(text, " · %s %s", flame->reverse ? "callers of" : "within", flame->focus);
    else if (flame->reverse)
        g_string_append(text, " · reversed");
    if (layout->pruned)
        g_string_append(text, " · the lightest frames are left out");
    return g_string_free(text, FALSE);
}

static void append_name(GString *text, const Frame *frame, bool is_root) {
    g_autofree char *start =
        g_utf8_substring(frame->name, 0, MIN(g_utf8_strlen(frame->name, -1), MOST_TOOLTIP_CHARACTERS));
    g_string_append_printf(text, "%s%s", start, strlen(start) < frame->length ? "…" : "");
    if (frame->kind != FRAME_FUNCTION && !is_root)
        g_string_append_printf(text, " (%s)", flame_kind_name(frame->kind));
}

static void append_change(GString *text, const FlameLayout *layout, const FlameBox *box) {
    double change = change_of(layout, box);
    g_string_append(text, " · was ");
    append_hundredths(text, box->before / layout->whole_before);
    g_string_append_printf(text, "%% (%s%.1f points)", change < 0 ? "−" : "+", 100 * fabs(change));
}

static void append_absolute_change(GString *text, const FlameBox *box, const Flame *flame) {
    double change = box->tally.weight - box->before * flame->base->factor / flame->profile->factor;
    g_string_append(text, " · was ");
    append_weight(text, box->before, flame->base);
    g_string_append(text, change < 0 ? " (−" : " (+");
    append_weight(text, fabs(change), flame->profile);
    g_string_append_c(text, ')');
}

char *flame_tooltip(const FlameLayout *layout, const FlameBox *box, const Flame *flame) {
    GString *text = g_string_new(NULL);
    append_name(text, flame_frame(layout, box->frame), box->depth == 0);
    g_string_append_c(text, '\n');
    append_weight(text, box->tally.weight, flame->profile);
    g_string_append(text, " · ");
    append_hundredths(text, box->tally.weight / layout->whole.weight);
    g_string_append_c(text, '%');
    append_samples(text, box->tally.samples);
    if (flame->base && flame->absolute)
        append_absolute_change(text, box, flame);
    else if (flame->base)
        append_change(text, layout, box);
    return g_string_free(text, FALSE);
}
