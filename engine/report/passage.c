#include "report/passage.h"

#include "report/page.h"

Cache *passages_prepare(const GPtrArray *plans) {
    g_autoptr(GPtrArray) proses = g_ptr_array_new();
    for (size_t i = 0; i < plans->len; i++) {
        const Plan *plan = plans->pdata[i];
        for (size_t j = 0; j < plan->blocks->len; j++)
            g_ptr_array_add(proses, plan_block(plan, j)->prose);
    }
    Cache *cache = cache_open(NULL);
    maths_prepare_all(cache, proses);
    return cache;
}

char *passage_html(Cache *cache, const Plan *plan, const Block *block, const Scope *scope) {
    g_autoptr(Mistakes) shown_in_place = mistakes_new();
    GString *html = g_string_new(NULL);
    g_autoptr(GHashTable) reasons = reasons_new(NULL);
    Page page = {.plan = plan, .problems = shown_in_place, .cache = cache, .reasons = reasons};
    prose_append_html(html, &page, block->prose, scope);
    return g_string_free(html, FALSE);
}
