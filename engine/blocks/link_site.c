#include "blocks/link_site.h"

#include "base/suggest.h"
#include "blocks/link_options.h"
#include "net/link.h"

extern const Kind kind_link;

struct LinkSite {
    Link *link;
    LinkHost host;
    bool reshapes;
    LinkShape usual, wanted;
    LinkCounts before, total;
};

/* The link above whose host ON names. */
static const Outcome *find_host(const Evaluation *evaluation, const char *on, LinkHost *host,
                                GError **error) {
    static const char *const host_names[HOST_COUNT] = {"client", "server"};
    g_auto(Suggester) hosts = suggester_for(on);
    for (size_t i = 0; i < evaluation->outcomes->len; i++) {
        const Outcome *above = evaluation->outcomes->pdata[i];
        for (*host = 0; above->block->kind == &kind_link && above->block->name && *host < HOST_COUNT;
             ++*host) {
            g_autofree char *name = g_strdup_printf("%s.%s", above->block->name, host_names[*host]);
            if (g_str_equal(on, name))
                return above;
            suggester_offer(&hosts, g_intern_string(name));
        }
    }
    fail(error, "on takes NAME.client or NAME.server of a link above, not \"%s\"%s", on,
         suggester_hint(&hosts));
    return NULL;
}

static Value *changed_options(const Outcome *link, const Value *changes) {
    Value *options = value_record();
    value_set_all(options, link->options);
    value_set_all(options, changes);
    return options;
}

static bool check_changes(const Outcome *link, const Value *options, GError **error) {
    const Value *changes = value_get(options, "link");
    if (!changes)
        return true;
    if (!link)
        return fail(error, "link changes the link that a block is on; add on=NAME.client");
    if (value_get(options, "during"))
        return fail(error, "a block that runs during another shares its link; give link to that one");
    if (link_options_are_bare(link->options) && !link_options_are_bare(changes))
        return fail(error, "%s is a bare link, whose delay, loss and rate cannot change; give it delay=0ms",
                    link->block->name);
    g_autoptr(Value) changed = changed_options(link, changes);
    return link_options_check(changed, error);
}

void link_site_check(const Evaluation *evaluation, Outcome *outcome) {
    const char *on = value_get_text(outcome->options, "on");
    g_autoptr(GError) error = NULL;
    LinkHost host;
    const Outcome *link = on ? find_host(evaluation, on, &host, &error) : NULL;
    const char *culprit = error ? "on" : "link";
    for (size_t i = 0; !error && i < outcome->points->len; i++)
        check_changes(link, point_at(outcome->points, i)->options, &error);
    if (error)
        mistakes_take(outcome->mistakes, block_option_place(outcome->block, culprit), &error);
}

static bool all_available(const Value *changes, GError **error) {
    for (size_t i = 0; i < value_field_count(changes); i++) {
        const Field *change = value_field(changes, i);
        if (change->value->type == VALUE_UNAVAILABLE)
            return fail(error, "its link's %s is unavailable: %s", change->name,
                        change->value->unavailable.reason);
    }
    return true;
}

/* Tries the changes, so that what the kernel lacks is known before anything is measured. */
static bool take_changes(LinkSite *site, const Outcome *link, const Value *changes, GError **error) {
    if (!all_available(changes, error))
        return false;
    g_autoptr(Value) changed = changed_options(link, changes);
    site->reshapes = true;
    site->usual = link_options_shape(link->options);
    site->wanted = link_options_shape(changed);
    bool possible = link_shape(site->link, &site->wanted, error);
    return link_shape(site->link, &site->usual, error) && possible;
}

LinkSite *link_site_new(const Execution *execution, const Value *options, GError **error) {
    g_autoptr(LinkSite) site = g_new0(LinkSite, 1);
    const Outcome *link = find_host(execution->evaluation, value_get_text(options, "on"), &site->host, error);
    if (!link)
        return NULL;
    site->link = holdings_find(execution->holdings, &kind_link, link->block->name);
    if (!site->link) {
        fail(error, "it needs link %s, which was not made", link->block->name);
        return NULL;
    }
    const Value *changes = value_get(options, "link");
    return !changes || take_changes(site, link, changes, error) ? g_steal_pointer(&site) : NULL;
}

void link_site_free(LinkSite *site) {
    g_free(site);
}

const char *link_site_network(const LinkSite *site) {
    return link_network(site->link, site->host);
}

const char *link_site_address(const LinkSite *site) {
    return site->host == HOST_CLIENT ? LINK_CLIENT_ADDRESS : LINK_SERVER_ADDRESS;
}

bool link_site_begin_run(LinkSite *site, GError **error) {
    return (!site->reshapes || link_shape(site->link, &site->wanted, error)) &&
           link_count(site->link, &site->before, error);
}

bool link_site_end_run(LinkSite *site, bool counts, GError **error) {
    LinkCounts after;
    if (!link_count(site->link, &after, error))
        return false;
    if (counts) {
        site->total.forwarded += after.forwarded - site->before.forwarded;
        site->total.lost += after.lost - site->before.lost;
        site->total.dropped += after.dropped - site->before.dropped;
        site->total.overrun += after.overrun - site->before.overrun;
        site->total.late += after.late - site->before.late;
    }
    return !site->reshapes || link_shape(site->link, &site->usual, error);
}

Value *link_site_traffic(const LinkSite *site) {
    if (link_is_bare(site->link))
        return NULL;
    Value *traffic = value_record();
    value_set(traffic, "forwarded", value_number((double)site->total.forwarded, UNIT_NONE));
    value_set(traffic, "lost", value_number((double)site->total.lost, UNIT_NONE));
    value_set(traffic, "dropped", value_number((double)site->total.dropped, UNIT_NONE));
    value_set(traffic, "overrun", value_number((double)site->total.overrun, UNIT_NONE));
    value_set(traffic, "late", value_number((double)site->total.late, UNIT_NONE));
    return traffic;
}
