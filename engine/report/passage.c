/* A formula's gap is a comment, which no author can write: text is escaped, and raw HTML loses comments. */
#include "report/passage.h"

#include "report/page.h"

#include <string.h>

#define GAP_OPENING "<!--maths "
#define GAP_CLOSING " -->"

char *passage_html(const Plan *plan, const Block *block, const Scope *scope) {
    g_autoptr(Mistakes) shown_in_place = mistakes_new();
    GString *html = g_string_new(NULL);
    g_autoptr(GHashTable) reasons = reasons_new(NULL);
    Page page = {.plan = plan, .problems = shown_in_place, .reasons = reasons};
    prose_append_html(html, &page, block->prose, scope);
    return g_string_free(html, FALSE);
}

void passage_append_gap(GString *html, const char *source) {
    g_autofree char *escaped = g_uri_escape_string(source, NULL, FALSE);
    g_string_append_printf(html, GAP_OPENING "%s" GAP_CLOSING, escaped);
}

/* The source in the next gap, or NULL. Moves *AT past it, and adds what lay before it to PASSED, if any. */
static char *next_gap(const char **at, GString *passed) {
    const char *start = strstr(*at, GAP_OPENING), *end = start ? strstr(start, GAP_CLOSING) : NULL;
    if (!end)
        return NULL;
    if (passed)
        g_string_append_len(passed, *at, start - *at);
    *at = end + strlen(GAP_CLOSING);
    return g_uri_unescape_segment(start + strlen(GAP_OPENING), end, NULL);
}

/* From the source of each formula in PASSAGES to its HTML. */
static GHashTable *typeset_formulas(const GPtrArray *passages, const Plan *plan) {
    GHashTable *formulas = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GPtrArray) sources = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < passages->len; i++) {
        const char *at = *(char **)passages->pdata[i];
        for (char *source; (source = next_gap(&at, NULL));)
            if (g_hash_table_insert(formulas, g_strdup(source), NULL))
                g_ptr_array_add(sources, source);
            else
                g_free(source);
    }
    Page page = {.plan = plan, .cache = cache_open(NULL)};
    maths_typeset(page.cache, sources);
    for (size_t i = 0; i < sources->len; i++) {
        GString *html = g_string_new(NULL);
        maths_append_source(html, &page, sources->pdata[i], (Place){.file = plan->notebook->path});
        g_hash_table_insert(formulas, g_strdup(sources->pdata[i]), g_string_free(html, FALSE));
    }
    cache_close(page.cache);
    return formulas;
}

void passages_typeset(const GPtrArray *passages, const Plan *plan) {
    g_autoptr(GHashTable) formulas = typeset_formulas(passages, plan);
    for (size_t i = 0; i < passages->len; i++) {
        char **passage = passages->pdata[i];
        g_autofree char *with_gaps = *passage;
        GString *html = g_string_new(NULL);
        const char *at = with_gaps;
        for (char *source; (source = next_gap(&at, html)); g_free(source))
            g_string_append(html, g_hash_table_lookup(formulas, source));
        *passage = g_string_free(g_string_append(html, at), FALSE);
    }
}
