#include "draw/chart.h"

#include "base/suggest.h"
#include "draw/chart_types.h"

/* A new type is a function in chart_types.h and a row here. */
#define CHART_TYPES(ROW)                                                                                     \
    ROW("bar", SHAPE_SERIES, chart_draw_bars)                                                                \
    ROW("line", SHAPE_SERIES, chart_draw_lines)                                                              \
    ROW("area", SHAPE_SERIES, chart_draw_areas)                                                              \
    ROW("scatter", SHAPE_SERIES, chart_draw_scatter)                                                         \
    ROW("box", SHAPE_GROUPS, chart_draw_boxes)                                                               \
    ROW("histogram", SHAPE_SAMPLES, chart_draw_histogram)                                                    \
    ROW("cdf", SHAPE_SAMPLES, chart_draw_cdf)                                                                \
    ROW("percentile", SHAPE_SAMPLES, chart_draw_percentiles)                                                 \
    ROW("heatmap", SHAPE_GRID, chart_draw_heat_map)

typedef struct {
    const char *name;
    Shape shape;
    bool (*draw)(GString *, ChartData *, GError **);
} ChartType;

#define NAME(name, shape, draw) name,
#define TYPE(name, shape, draw) {name, shape, draw},
const char *const chart_types[] = {CHART_TYPES(NAME) NULL};
static const ChartType types[] = {CHART_TYPES(TYPE)};

static bool draw_suitably(GString *script, ChartData *data, GError **error) {
    if (data->chart->stacked || (!data->x_repeats && data->x.kind == AXIS_CATEGORIES && !data->curves->len))
        return chart_draw_bars(script, data, error);
    return (data->x_repeats ? chart_draw_scatter : chart_draw_lines)(script, data, error);
}

static const ChartType *find_type(const Chart *chart, GError **error) {
    static const ChartType suitable = {NULL, SHAPE_SERIES, draw_suitably};
    const char *name = chart->type ? chart->type : chart->value ? "heatmap" : NULL;
    if (!name)
        return &suitable;
    g_auto(Suggester) names = suggester_for(name);
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++) {
        if (g_str_equal(types[i].name, name))
            return &types[i];
        suggester_offer(&names, types[i].name);
    }
    fail(error, "there is no type of chart \"%s\"%s", name, suggester_hint(&names));
    return NULL;
}

static bool check_curves(const Chart *chart, const ChartType *type, GError **error) {
    bool has_bars = chart->type ? type->draw == chart_draw_bars : chart->stacked;
    return !chart->curves || (type->shape == SHAPE_SERIES && !has_bars) ||
           fail(error, "only lines, areas and scatter plots have `curves`");
}

char *chart_script(const Chart *chart, GError **error) {
    const ChartType *type = find_type(chart, error);
    g_autoptr(ChartData) data =
        type && check_curves(chart, type, error) ? chart_data_new(chart, type->shape, error) : NULL;
    g_autoptr(GString) script = g_string_new(NULL);
    if (!data || !type->draw(script, data, error))
        return NULL;
    return g_string_free(g_steal_pointer(&script), FALSE);
}
