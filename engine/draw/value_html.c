#include "draw/value_html.h"

#include "base/text.h"
#include "model/format.h"
#include "model/quantity.h"

#include <math.h>

/* From here on, templates/page.css also sets a table more tightly. */
enum { CROWDED_COLUMNS = 7 };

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

void points_append_html(GString *html, double points) {
    if (points > 0)
        markup_printf(html, " <span class=\"points\">%g point%s</span>", points, points == 1 ? "" : "s");
}

/* Leaves the tag open. The page sorts by the number, since the text is rounded. */
static void start_numeric_cell(GString *html, const char *class, double number) {
    markup_printf(html, "<td class=\"%s\" data-value=\"%.15g\"", class, number);
}

/* Exact percentages line up, with one decimal. If all lie within the whole, each has a bar. */
static void append_percentage(GString *html, double fraction, bool bar) {
    start_numeric_cell(html, bar ? "numeric share" : "numeric", fraction);
    if (bar)
        markup_printf(html, " style=\"--share:%.3g\"", fraction);
    g_string_append_c(html, '>');
    if (fraction != 0 && fabs(fraction) < 0.0005)
        g_string_append(html, fraction > 0 ? "&lt;0.1%</td>" : "&gt;-0.1%</td>");
    else
        markup_printf(html, "%.1f%%</td>", 100 * fraction);
}

typedef struct {
    bool numeric, percentages, bars;
    QuantityText zero; /* has the unit in which zero is shown */
    Unit zero_unit;    /* only a zero of this dimension may borrow it */
} Look;

static bool is_plainly_zero(const Value *cell) {
    double low = 0, high = 0;
    if (cell->type != VALUE_QUANTITY || cell->quantity.number != 0)
        return false;
    quantity_interval(&cell->quantity, &low, &high);
    return low == high;
}

/* Zero has no size to choose a unit by, so it takes that of the first cell that does. */
static void choose_zero(Look *look, const Column *column, size_t rows) {
    for (size_t row = 0; row < rows; row++) {
        g_autoptr(Value) cell = column_get(column, row);
        if (cell->type != VALUE_QUANTITY)
            continue;
        look->zero = quantity_text(&cell->quantity);
        look->zero_unit = cell->quantity.unit;
        if (!is_plainly_zero(cell))
            break;
    }
}

static Look look_of(const Column *column, size_t rows) {
    Look look = {.numeric = column_unit(column, &(Unit){0})};
    look.bars = look.percentages = column->type == COLUMN_NUMBERS && column->unit.style == STYLE_PERCENT;
    for (size_t row = 0; look.bars && row < rows; row++)
        look.bars = !(column_number(column, row) < 0 || column_number(column, row) > 1 + 1e-9);
    choose_zero(&look, column, rows);
    return look;
}

static void append_cell(GString *html, const Column *column, size_t row, Look look) {
    if (look.percentages && isfinite(column_number(column, row))) {
        append_percentage(html, column_number(column, row), look.bars);
        return;
    }
    /* Most events of a timeline have no end, and nothing is amiss with that. */
    if (column->type == COLUMN_INSTANTS && isnan(column_number(column, row))) {
        g_string_append(html, "<td>–</td>");
        return;
    }
    g_autoptr(Value) cell = column_get(column, row);
    if (cell->type == VALUE_QUANTITY)
        start_numeric_cell(html, look.numeric ? "numeric" : "", cell->quantity.number);
    else
        g_string_append(html, look.numeric ? "<td class=\"numeric\"" : "<td");
    g_string_append_c(html, '>');
    if (is_plainly_zero(cell) && unit_same_dimension(cell->quantity.unit, look.zero_unit))
        markup_printf(html, "<span class=\"value\">0%s%s</span>", look.zero.gap, look.zero.unit);
    else
        value_append_html(html, cell);
    g_string_append(html, "</td>");
}

/* In a crowded table, a name may wrap after each underscore. */
static void append_heading(GString *html, const char *name, bool crowded) {
    g_auto(GStrv) words = g_strsplit(name, "_", -1);
    for (char **word = words; *word; word++) {
        markup_append(html, *word);
        if (word[1])
            g_string_append(html, crowded ? "_<wbr>" : "_");
    }
}

void table_append_html(GString *html, const Table *table, size_t most_rows) {
    g_autofree Look *looks = g_new(Look, table_width(table));
    g_string_append(html, "<thead><tr>");
    for (size_t i = 0; i < table_width(table); i++) {
        looks[i] = look_of(table_column(table, i), MIN(table_rows(table), most_rows));
        g_string_append(html,
                        looks[i].numeric ? "<th scope=\"col\" class=\"numeric\">" : "<th scope=\"col\">");
        append_heading(html, table_name(table, i), table_width(table) >= CROWDED_COLUMNS);
        g_string_append(html, "</th>");
    }
    g_string_append(html, "</tr></thead>\n<tbody>\n");
    for (size_t row = 0; row < MIN(table_rows(table), most_rows); row++) {
        g_string_append(html, "<tr>");
        for (size_t i = 0; i < table_width(table); i++)
            append_cell(html, table_column(table, i), row, looks[i]);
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
