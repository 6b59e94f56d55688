/* {chart}: draws a table. */
#include "blocks/display.h"
#include "blocks/option_columns.h"

static const char *const log_axes[] = {"x", "y", "xy", "none", NULL};

static const Option options[] = {
    {"data", OPTION_TABLE, "the table", .required = true},
    {"type", OPTION_CHOICE, "by default, what suits the data", .choices = chart_types},
    {"x", OPTION_TEXT, .summary = "the column along the x axis"},
    {"y", OPTION_WORDS, .summary = "the columns to draw"},
    {"by", OPTION_TEXT, .summary = "a column that splits the rows into series"},
    {"marks", OPTION_VALUE, .summary = "bounds or events to draw in"},
    {"value", OPTION_TEXT, .summary = "the column that colours a heat map"},
    {"stack", OPTION_TRUTH, .summary = "puts the bars of the series on top of each other"},
    {"log", OPTION_CHOICE, "the logarithmic axes; by default, those that span decades", .choices = log_axes},
    {"xrange", OPTION_VALUE, .summary = "the two ends of the x axis; charts that share them line up"},
    {"yrange", OPTION_VALUE, .summary = "the two ends of the y axis"},
    {"zone", OPTION_TEXT, .summary = "the time zone of a time axis; by default, the notebook's"},
    {"curves", OPTION_TABLE, .summary = "a table of models to draw behind the data"},
    {"hollow", OPTION_TEXT, .summary = "a column of truths; where it holds, points are hollow"},
    {"xlab", OPTION_TEXT, .summary = "the title of the x axis"},
    {"ylab", OPTION_TEXT, .summary = "the title of the y axis"},
    {0},
};

static bool compute(Outcome *outcome, Scope *scope, GError **error) {
    (void)scope, (void)error;
    option_columns_check(outcome, "x");
    option_columns_check(outcome, "y");
    option_columns_check(outcome, "by");
    option_columns_check(outcome, "value");
    option_columns_check(outcome, "hollow");
    return true;
}

static bool present(const Outcome *outcome, Display *display, GError **error) {
    if (outcome->state != OUTCOME_DONE)
        return true;
    g_auto(GStrv) y = option_words(outcome->options, "y");
    const Value *curves = value_get(outcome->options, "curves");
    Chart chart = {.table = value_get(outcome->options, "data")->table,
                   .type = value_get_text(outcome->options, "type"),
                   .x = value_get_text(outcome->options, "x"),
                   .y = *y ? (const char **)y : NULL,
                   .by = value_get_text(outcome->options, "by"),
                   .marks = value_get(outcome->options, "marks"),
                   .value = value_get_text(outcome->options, "value"),
                   .stacked = option_is_true(outcome->options, "stack"),
                   .log = value_get_text(outcome->options, "log"),
                   .x_range = value_get(outcome->options, "xrange"),
                   .y_range = value_get(outcome->options, "yrange"),
                   .zone = value_get_text(outcome->options, "zone"),
                   .hollow = value_get_text(outcome->options, "hollow"),
                   .curves = curves && curves->type == VALUE_TABLE ? curves->table : NULL,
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
