/* An unavailable value has its reason in a tooltip, which paper and phones lack. */
#include "base/text.h"
#include "model/table.h"
#include "report/page.h"

enum { MOST_UNDER_A_TABLE = 4 };

/* A block that failed or is stale says so itself. EVALUATION may be NULL. */
GHashTable *reasons_new(const Evaluation *evaluation) {
    GHashTable *said = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; evaluation && i < evaluation->outcomes->len; i++) {
        const Outcome *outcome = evaluation->outcomes->pdata[i];
        if (outcome->state != OUTCOME_DONE && outcome->value->type == VALUE_UNAVAILABLE)
            g_hash_table_add(said, g_strdup(outcome->value->unavailable.reason));
    }
    return said;
}

/* The reasons for skipping stand at the top of the page. */
static bool is_news(Page *page, const Value *value) {
    return value->type == VALUE_UNAVAILABLE && value->unavailable.cause == CAUSE_UNMEASURED &&
           g_hash_table_add(page->reasons, g_strdup(value->unavailable.reason));
}

void reasons_append_for_value(GString *html, Page *page, const Value *value) {
    if (!is_news(page, value))
        return;
    markup_append_message(g_string_append(html, " <span class=\"remark\">("), value->unavailable.reason);
    g_string_append(html, ")</span>");
}

/* The gaps of a packed column have no reasons. */
void reasons_append_for_table(GString *html, Page *page, const Table *table, size_t rows) {
    for (size_t i = 0, said = 0; i < table_width(table); i++) {
        const GPtrArray *cells = table_column(table, i)->cells;
        for (size_t row = 0; cells && row < MIN(cells->len, rows) && said < MOST_UNDER_A_TABLE; row++) {
            const Value *cell = cells->pdata[row];
            if (!is_news(page, cell))
                continue;
            const char *reason = cell->unavailable.reason;
            markup_append_message(g_string_append(html, "<p class=\"method\">Unavailable: "), reason);
            g_string_append(html, g_str_has_suffix(reason, "?") ? "</p>\n" : ".</p>\n");
            said++;
        }
    }
}
