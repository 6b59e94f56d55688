#include "readers/stack_events.h"

#include "base/text.h"
#include "model/profile_ops.h"

void event_set_remove_first(EventSet *set) {
    g_string_free(set->events[0].name, TRUE);
    value_unref(set->events[0].value);
    memmove(set->events, set->events + 1, --set->count * sizeof *set->events);
}

void event_set_clear(EventSet *set) {
    while (set->count)
        event_set_remove_first(set);
}

static Slice name_at(const EventSet *set, size_t index) {
    return (Slice){set->events[index].name->str, set->events[index].name->len};
}

Profile *event_set_find(const EventSet *set, Slice name) {
    for (size_t i = 0; i < set->count; i++)
        if (slice_equal(name_at(set, i), name))
            return set->events[i].value->profile;
    return NULL;
}

Profile *event_set_add(EventSet *set, Slice name, Profile *profile) {
    if (set->count == MOST_PROFILE_EVENTS) {
        set->overflowed = true;
        profile_free(profile);
        return NULL;
    }
    set->events[set->count].name = g_string_new_len(name.start, (gssize)name.length);
    set->events[set->count++].value = value_profile(profile);
    return profile;
}

void event_set_merge(EventSet *set, const EventSet *later) {
    set->overflowed |= later->overflowed;
    for (size_t i = 0; i < later->count; i++) {
        const Profile *more = later->events[i].value->profile;
        Profile *profile = event_set_find(set, name_at(later, i))
                               ?: event_set_add(set, name_at(later, i), profile_new_like(more));
        if (profile)
            profile_merge(profile, more);
    }
}

char *event_plain_name(Slice name) {
    size_t sign = name.length > 1 && *name.start == '@';
    char *plain = text_clean(name.start + sign, (gssize)(name.length - sign));
    char *colon = strrchr(plain, ':');
    if (colon && !colon[1 + strspn(colon + 1, "ukhpPGHISDWe")])
        *colon = '\0';
    return plain;
}

static char *names_except(const EventSet *set, size_t omitted) {
    GString *names = g_string_new(NULL);
    for (size_t i = 0; i < set->count; i++)
        if (i != omitted)
            text_list_add(names, "%s", set->events[i].name->str);
    return g_string_free(names, FALSE);
}

/* The set's count if there is none. */
static size_t index_of(const EventSet *set, const char *wanted) {
    for (size_t i = 0; i < set->count; i++)
        if (slice_is(name_at(set, i), wanted))
            return i;
    for (size_t i = 0; i < set->count; i++) {
        g_autofree char *plain = event_plain_name(name_at(set, i));
        if (g_str_equal(plain, wanted))
            return i;
    }
    return set->count;
}

static void add_as_field(Value *value, Slice name, const Value *other) {
    g_autofree char *plain = event_plain_name(name);
    g_strcanon(plain, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
    g_autofree char *field = g_strdup(plain);
    for (int repeat = 2; value_get(value, field); repeat++) {
        g_free(field);
        field = g_strdup_printf("%s_%d", plain, repeat);
    }
    value_set(value, field, value_ref(other));
}

static Value *with_the_others(EventSet *set, size_t chosen) {
    Value *value = value_ref(set->events[chosen].value);
    g_autofree char *others = names_except(set, chosen);
    if (*others)
        value_set(value, "other_events", value_text(others));
    for (size_t i = 0; i < set->count; i++) {
        double samples = profile_total(set->events[i].value->profile).samples;
        if (samples)
            value_set(set->events[i].value, "samples", value_number(samples, UNIT_NONE));
    }
    for (size_t i = 0; i < set->count; i++)
        if (i != chosen)
            add_as_field(value, name_at(set, i), set->events[i].value);
    return value;
}

Value *event_set_choose(EventSet *set, const Input *input, const Value *options, GError **error) {
    const char *wanted = value_get_text(options, "event");
    size_t chosen = wanted ? index_of(set, wanted) : 0;
    g_autofree char *all = names_except(set, set->count);
    if (set->overflowed)
        fail(error, "%s has more than %d events; record fewer", input->name, MOST_PROFILE_EVENTS);
    else if (!set->count && input->unreadable)
        fail(error, "%s has no stacks; the first line that could not be read is %s", input->name,
             input->first_unreadable);
    else if (!set->count)
        fail(error, "%s has no stacks", input->name);
    else if (chosen == set->count)
        fail(error, "%s has no event \"%s\"; it %s%s", input->name, wanted, *all ? "has " : "names none",
             all);
    else
        return with_the_others(set, chosen);
    return NULL;
}

uint32_t stack_from_leaf(Profile *profile, uint32_t base, const uint32_t *frames, size_t count) {
    while (count)
        base = profile_child(profile, base, frames[--count]);
    return base;
}
