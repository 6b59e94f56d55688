/* {chart}: draws a table. */
#include "blocks/columns.h"
#include "blocks/display.h"

static const Option options[] = {
    {"data", OPTION_TABLE, "the table", .required = true},
    {"type", OPTION_CHOICE, "by default, what suits the data", .choices = chart_types},
    {"x", OPTION_TEXT, .summary = "the column along the x axis"},
    {"y", OPTION_WORDS, .summary = "the columns to draw"},
    {"by", OPTION_TEXT, .summary = "a column that splits the rows into series"},
    {"marks", OPTION_VALUE, .summary = "bounds or events to draw in"},
    {"xlab", OPTION_TEXT, .summary = "the title of the x axis"},
    {"ylab", OPTION_TEXT, .summary = "the title of the y axis"},
    {0},
};

static bool compute(Outcome *outcome, Scope *scope, GError **error) {
    (void)scope, (void)error;
    columns_check(outcome, "x");
    columns_check(outcome, "y");
    columns_check(outcome, "by");
    return true;
}

static bool present(const Outcome *outcome, Display *display, GError **error) {
    if (outcome->state != OUTCOME_DONE)
        return true;
    g_auto(GStrv) y = option_words(outcome->options, "y");
    Chart chart = {.table = value_get(outcome->options, "data")->table,
                   .type = value_get_text(outcome->options, "type"),
                   .x = value_get_text(outcome->options, "x"),
                   .y = *y ? (const char **)y : NULL,
                   .by = value_get_text(outcome->options, "by"),
                   .marks = value_get(outcome->options, "marks"),
                   .x_label = value_get_text(outcome->options, "xlab"),
                   .y_label = value_get_text(outcome->options, "ylab")};
    return display_chart(display, NULL, &chart, error);
}

const Kind kind_chart = {.name = "chart",
                         .summary = "draws a table as a chart",
                         .role = ROLE_COMPUTES,
                         .body_is_options = true,
                         .options = {options},
                         .compute = compute,
                         .present = present};
