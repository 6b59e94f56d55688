/* Reads the `curves` of a chart. */
#include "draw/chart_data.h"

#include <math.h>

bool chart_data_add_curves(ChartData *data, const Table *curves, const char *x_name, GError **error) {
    const Column *x = table_find(curves, x_name ? x_name : "row", error);
    if (!x)
        return false;
    if (x->codes || data->x.kind == AXIS_CATEGORIES || table_width(curves) > MOST_CURVES + 1)
        return fail(error, "curves need numbers along x, and a chart has at most %d of them", MOST_CURVES);
    double ideal_limit = data->y.high + fabs(data->y.high) / 4;
    for (size_t i = 0; i < table_width(curves); i++) {
        const Column *y = table_column(curves, i);
        Unit unit;
        if (y == x || !column_unit(y, &unit))
            continue;
        if (!unit_same_dimension(unit, data->y.unit))
            return fail(error, "the curve \"%s\" is %s, but y is %s", table_name(curves, i),
                        unit_description(unit), unit_description(data->y.unit));
        Series curve = {g_strdup(table_name(curves, i)), g_array_new(FALSE, FALSE, sizeof(Point))};
        for (size_t row = 0; row < y->length; row++) {
            Point point = point_of_row(x, y, row);
            if (!(fabs(point.x) < LARGEST_DRAWN))
                continue;
            g_array_append_val(curve.points, point);
            axis_include(&data->x, point.x);
            axis_include(&data->y, series_is_ideal(&curve) && point.y > ideal_limit ? ideal_limit : point.y);
        }
        g_array_sort(curve.points, chart_compare_x);
        g_array_append_val(data->curves, curve);
    }
    return true;
}
