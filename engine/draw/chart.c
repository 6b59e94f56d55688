#include "draw/chart.h"

#include "base/suggest.h"
#include "draw/chart_types.h"

/* A new type is a function in chart_types.h and a row here. */
#define CHART_TYPES(ROW)                                                                                     \
    ROW("bar", chart_draw_bars)                                                                              \
    ROW("line", chart_draw_lines)                                                                            \
    ROW("area", chart_draw_areas)                                                                            \
    ROW("scatter", chart_draw_scatter)

#define NAME(name, draw) name,
#define DRAW(name, draw) draw,
const char *const chart_types[] = {CHART_TYPES(NAME) NULL};
static bool (*const drawers[])(GString *, ChartData *, GError **) = {CHART_TYPES(DRAW)};

static const char *suitable_type(const ChartData *data) {
    return data->x_repeats ? "scatter" : data->x.kind == AXIS_CATEGORIES ? "bar" : "line";
}

static bool draw(GString *script, const char *type, ChartData *data, GError **error) {
    g_auto(Suggester) types = suggester_for(type);
    for (size_t i = 0; chart_types[i]; i++) {
        if (g_str_equal(chart_types[i], type))
            return drawers[i](script, data, error);
        suggester_offer(&types, chart_types[i]);
    }
    return fail(error, "there is no type of chart \"%s\"%s", type, suggester_hint(&types));
}

char *chart_script(const Chart *chart, GError **error) {
    g_autoptr(ChartData) data = chart_data_new(chart, error);
    g_autoptr(GString) script = g_string_new(NULL);
    if (!data || !draw(script, chart->type ? chart->type : suitable_type(data), data, error))
        return NULL;
    return g_string_free(g_steal_pointer(&script), FALSE);
}
