#include "draw/value_html.h"

#include "base/text.h"
#include "model/format.h"

void uncertainty_append_html(GString *html, const Quantity *quantity) {
    QuantityText text = quantity_text(quantity);
    if (*text.low && !g_str_equal(text.low, text.high))
        markup_printf(html, " <span class=\"interval\" title=\"95%% interval\">[%s%s%s]</span>", text.low,
                      *text.low == '-' ? " to " : "–", text.high);
    if (quantity->drift > 0)
        g_string_append(html,
                        " <span class=\"interval\" title=\"These times were not interleaved, so drift of the "
                        "machine is not in the interval\">(across blocks)</span>");
}

void value_append_html(GString *html, const Value *value) {
    if (value->type == VALUE_UNAVAILABLE) {
        markup_printf(html, "<span class=\"unavailable\" title=\"%s\">unavailable</span>",
                      value->unavailable.reason);
        return;
    }
    g_autofree char *text = format_value(value);
    if (value->type != VALUE_QUANTITY) {
        markup_append(html, text);
    } else if (value->quantity.no_interval) {
        markup_printf(html, "<span class=\"value\" title=\"%s\">%s</span>", value->quantity.no_interval,
                      text);
    } else {
        markup_printf(html, "<span class=\"value\">%s</span>", text);
    }
    if (value->type == VALUE_QUANTITY)
        uncertainty_append_html(html, &value->quantity);
}

static void append_cell(GString *html, const Column *column, size_t row, bool numeric) {
    g_autoptr(Value) cell = column_get(column, row);
    const Quantity *quantity = cell->type == VALUE_QUANTITY ? &cell->quantity : NULL;
    if (quantity && quantity->unit.style == STYLE_PERCENT && quantity->number >= 0 && quantity->number <= 1)
        markup_printf(html, "<td class=\"numeric share\" style=\"--share:%.3g\">", quantity->number);
    else
        g_string_append(html, numeric ? "<td class=\"numeric\">" : "<td>");
    value_append_html(html, cell);
    g_string_append(html, "</td>");
}

void table_append_html(GString *html, const Table *table, size_t most_rows) {
    g_autofree bool *numeric = g_new(bool, table_width(table));
    g_string_append(html, "<thead><tr>");
    for (size_t i = 0; i < table_width(table); i++) {
        numeric[i] = column_unit(table_column(table, i), &(Unit){0});
        g_string_append(html, numeric[i] ? "<th scope=\"col\" class=\"numeric\">" : "<th scope=\"col\">");
        markup_printf(html, "%s</th>", table_name(table, i));
    }
    g_string_append(html, "</tr></thead>\n<tbody>\n");
    for (size_t row = 0; row < MIN(table_rows(table), most_rows); row++) {
        g_string_append(html, "<tr>");
        for (size_t i = 0; i < table_width(table); i++)
            append_cell(html, table_column(table, i), row, numeric[i]);
        g_string_append(html, "</tr>\n");
    }
    g_string_append(html, "</tbody>");
    if (table_rows(table) > most_rows) {
        size_t rest = table_rows(table) - most_rows;
        g_autofree char *count = format_number(rest, UNIT_NONE);
        markup_printf(html, "<tfoot><tr><td colspan=\"%zu\">and %s more row%s</td></tr></tfoot>",
                      table_width(table), count, text_plural(rest));
    }
}
