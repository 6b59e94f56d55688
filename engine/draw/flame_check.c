/* Why a flame graph cannot be drawn. */
#include "draw/flame.h"

#include "base/suggest.h"

static bool check_weight(const Profile *profile, const char *what, GError **error) {
    for (uint32_t i = 0; i < profile->node_count; i++)
        if (profile->nodes[i].weight > 0)
            return true;
    return fail(error, "the %s has no stacks to draw; let its subject run for longer, or sample more often",
                what);
}

static bool passes_through(const Profile *profile, const char *focus) {
    g_autofree bool *chosen = profile ? profile_match(profile, focus) : NULL;
    return chosen && profile_tally(profile, chosen).weight > 0;
}

bool flame_has_stacks(const Flame *flame, GError **error) {
    if (!check_weight(flame->profile, "profile", error) ||
        (flame->base && !check_weight(flame->base, "base profile", error)))
        return false;
    if (!flame->focus || passes_through(flame->profile, flame->focus) ||
        passes_through(flame->base, flame->focus))
        return true;
    g_auto(Suggester) names = suggester_for(flame->focus);
    for (uint32_t i = 0; i < flame->profile->frame_count; i++)
        suggester_offer(&names, flame->profile->frames[i].name);
    return fail(error, "no stack passes through \"%s\"%s", flame->focus, suggester_hint(&names));
}

bool flame_is_comparable(const Flame *flame, GError **error) {
    const Profile *now = flame->profile, *base = flame->base;
    if (!base)
        return true;
    if (!g_str_equal(now->event, base->event))
        return fail(error, "the profile measures %s and the base measures %s; compare two of the same event",
                    now->event, base->event);
    return unit_same_dimension(now->unit, base->unit) ||
           fail(error, "the profile and the base measure %s in different units; record both in the same way",
                now->event);
}
