#include "calc/scope.h"

#include "base/suggest.h"

struct Scope {
    const Scope *parent;
    GTree *values; /* ordered, so that suggestions are too */
};

static int compare_names(const void *a, const void *b, G_GNUC_UNUSED void *unused) {
    return g_strcmp0(a, b);
}

Scope *scope_new(const Scope *parent) {
    Scope *scope = g_new(Scope, 1);
    *scope = (Scope){parent, g_tree_new_full(compare_names, NULL, g_free, (GDestroyNotify)value_unref)};
    return scope;
}

void scope_free(Scope *scope) {
    g_tree_unref(scope->values);
    g_free(scope);
}

void scope_set(Scope *scope, const char *name, Value *value) {
    g_tree_insert(scope->values, g_strdup(name), value);
}

const Value *scope_get(const Scope *scope, const char *name) {
    const Value *value = NULL;
    for (; scope && !value; scope = scope->parent)
        value = g_tree_lookup(scope->values, name);
    return value;
}

/* The names that sort nearest to the one that was typed. */
static void offer_neighbours(GTree *values, Suggester *names) {
    GTreeNode *node = g_tree_lower_bound(values, names->typed) ?: g_tree_node_last(values);
    for (int i = 0; node && i < SUGGESTER_ENOUGH / 2 && g_tree_node_previous(node); i++)
        node = g_tree_node_previous(node);
    for (int i = 0; node && i < SUGGESTER_ENOUGH; i++, node = g_tree_node_next(node))
        suggester_offer(names, g_tree_node_key(node));
}

const Value *scope_find(const Scope *scope, const char *name, GError **error) {
    const Value *value = scope_get(scope, name);
    if (value || !error)
        return value;
    g_auto(Suggester) names = suggester_for(name);
    for (; scope; scope = scope->parent)
        offer_neighbours(scope->values, &names);
    Unit unit;
    double factor;
    if (unit_parse(name, &unit, &factor, NULL))
        fail(error, "nothing is named \"%s\"; as a unit it follows a number, as in 5 %s or 200/%s", name,
             name, name);
    else
        fail(error, "nothing is named \"%s\"%s", name, suggester_hint(&names));
    return NULL;
}
