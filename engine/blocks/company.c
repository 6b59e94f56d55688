#include "blocks/company.h"

#include "base/suggest.h"

static bool may_have_company(const Block *block) {
    return block->kind && !block->kind->outlasts && kind_find_option(block->kind, "during", NULL);
}

static const char *partner_name(const Block *block) {
    const Setting *during = setting_get(block->fence->options, "during");
    return during && may_have_company(block) ? during->text : NULL;
}

/* A company goes by its partner's name. */
static const char *company_name(const Block *block) {
    return partner_name(block) ?: block->name;
}

/* The next executing block in the direction STEP, if it is of the same company. */
static const Block *neighbour(const Plan *plan, const Block *block, int step) {
    const char *name = company_name(block);
    for (size_t i = block->index + step; name && i < plan->blocks->len; i += step) {
        const Block *next = plan_block(plan, i);
        if (next->kind && next->kind->role == ROLE_EXECUTES)
            return g_strcmp0(company_name(next), name) == 0 && (partner_name(block) || partner_name(next))
                       ? next
                       : NULL;
    }
    return NULL;
}

GPtrArray *company_of(const Plan *plan, const Block *block) {
    for (const Block *above; (above = neighbour(plan, block, -1));)
        block = above;
    GPtrArray *company = g_ptr_array_new();
    for (; block; block = neighbour(plan, block, 1))
        g_ptr_array_add(company, (Block *)block);
    return company;
}

const Block *company_partner(const Plan *plan, const Block *block) {
    g_autoptr(GPtrArray) company = partner_name(block) ? company_of(plan, block) : NULL;
    for (size_t i = 0; company && i < company->len; i++)
        if (!partner_name(company->pdata[i]))
            return company->pdata[i];
    return NULL;
}

bool company_check(const Plan *plan, const Block *block, GError **error) {
    const char *name = partner_name(block);
    const Block *partner = company_partner(plan, block);
    if (!name || (partner && may_have_company(partner)))
        return true;
    Place place = block_option_place(block, "during");
    g_auto(Suggester) names = suggester_for(name);
    for (size_t i = 0; i < plan->blocks->len; i++) {
        const Block *other = plan_block(plan, i);
        if (!other->value_name)
            continue;
        if (!g_str_equal(other->name, name))
            suggester_offer(&names, other->name);
        else if (!may_have_company(other))
            return fail_at(error, place, "nothing can run during a %s block", other->fence->kind);
        else if (partner_name(other))
            return fail_at(error, place, "%s has a during of its own; name a block that has none", name);
        else
            return fail_at(error, place, "another block executes between this one and %s; move them together",
                           name);
    }
    return fail_at(error, place, "no block is named \"%s\"%s", name, suggester_hint(&names));
}
