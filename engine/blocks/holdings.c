#include "blocks/holdings.h"

typedef struct {
    const Block *owner;
    void *thing;
    GDestroyNotify release;
} Holding;

struct Holdings {
    GSList *newest_first;
};

Holdings *holdings_new(void) {
    return g_new0(Holdings, 1);
}

static void holding_release(void *data) {
    g_autofree Holding *holding = data;
    holding->release(holding->thing);
}

void holdings_free(Holdings *holdings) {
    g_slist_free_full(g_steal_pointer(&holdings->newest_first), holding_release);
    g_free(holdings);
}

void holdings_add(Holdings *holdings, const Block *owner, void *thing, GDestroyNotify release) {
    Holding *holding = g_new(Holding, 1);
    *holding = (Holding){owner, thing, release};
    holdings->newest_first = g_slist_prepend(holdings->newest_first, holding);
}

void *holdings_find(const Holdings *holdings, const Kind *kind, const char *name) {
    for (const GSList *each = holdings->newest_first; each; each = each->next) {
        const Holding *holding = each->data;
        if (holding->owner->kind == kind && g_strcmp0(holding->owner->name, name) == 0)
            return holding->thing;
    }
    return NULL;
}
