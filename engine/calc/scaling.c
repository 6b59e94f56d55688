#include "calc/scaling.h"

#include "calc/expression.h"
#include "calc/operand.h"
#include "calc/order.h"
#include "calc/scaling_fit.h"
#include "model/format.h"

#include <math.h>

enum { MOST_ROWS = 1000, MOST_PROGRAMS = 12, CURVE_STEPS = 120 };

static double parallel_fraction_of(Usl law) {
    return 1 - law.alpha;
}

static double max_speedup_of(Usl law) {
    return 1 / law.alpha;
}

static double alpha_of(Usl law) {
    return law.alpha;
}

static double beta_of(Usl law) {
    return law.beta;
}

static double gamma_of(Usl law) {
    return law.gamma;
}

typedef enum { IN_PLAIN, IN_PERCENT, IN_THROUGHPUT } Measure;

static const struct {
    const char *name;
    double (*property)(Usl law); /* NULL for the fit's error */
    Measure measure;
    bool of_usl;
} results[] = {
    {"parallel_fraction", parallel_fraction_of, IN_PERCENT, false},
    {"max_speedup", max_speedup_of, IN_PLAIN, false},
    {"amdahl_error", NULL, IN_PERCENT, false},
    {"alpha", alpha_of, IN_PLAIN, true},
    {"beta", beta_of, IN_PLAIN, true},
    {"gamma", gamma_of, IN_THROUGHPUT, true},
    {"peak_n", usl_peak_n, IN_PLAIN, true},
    {"peak_throughput", usl_peak_throughput, IN_THROUGHPUT, true},
    {"usl_error", NULL, IN_PERCENT, true},
};

/* In the names n, measure, rate and cores. A series that starts above 1 is taken to be linear up to there. */
static const char *const derived[][2] = {
    {"speedup", "rate / rate[0] * n[0]"},
    {"efficiency", "percent(speedup / n)"},
    {"karp_flatt", "karp_flatt(speedup, n)"},
    {SCALING_BEYOND, "n > cores"},
};

/* One program's rows, in order of n. */
typedef struct {
    const Scaling *scaling;
    Value *name; /* or NULL */
    Column *n, *measure;
    Scope *scope;        /* with the names of DERIVED */
    ScalingFit *fits[2]; /* Amdahl's and the USL; NULL with too few points */
} Series;

static void series_clear(Series *series) {
    value_unref(series->name);
    g_clear_pointer(&series->n, column_unref);
    g_clear_pointer(&series->measure, column_unref);
    g_clear_pointer(&series->scope, scope_free);
    g_free(series->fits[0]);
    g_free(series->fits[1]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Series, series_clear)

static const Column *column_of(const Scaling *scaling, const char *name) {
    return table_find(scaling->table, name, NULL);
}

static bool refuse_cell(const char *name, const Value *cell, const char *wanted, GError **error) {
    g_autofree char *shown = format_value(cell);
    return fail(error, "\"%s\" must be %s, but one row has %s", name, wanted, shown);
}

static bool check_row(const Scaling *scaling, const Value *n, const Value *measure, GError **error) {
    if (n->type != VALUE_QUANTITY || !unit_is_plain(n->quantity.unit) || n->quantity.number < 1 ||
        n->quantity.number > 1e9)
        return refuse_cell(scaling->n, n, "a count from 1 to 1e9", error);
    if (measure->type != VALUE_QUANTITY || !(measure->quantity.number > 0) || isinf(measure->quantity.number))
        return refuse_cell(scaling->measure, measure, "a number above 0", error);
    if (measure->quantity.unit.time == (scaling->is_time ? -1 : 1))
        return fail(error, "\"%s\" is %s, so give it as %s=", scaling->measure, value_description(measure),
                    scaling->is_time ? "throughput" : "time");
    return true;
}

/* Rows with a gap are left out. */
static bool read_series(Series *series, const guint32 *rows, size_t count, GError **error) {
    const Scaling *scaling = series->scaling;
    series->n = column_new(COLUMN_NUMBERS, UNIT_NONE);
    series->measure = column_new(COLUMN_CELLS, UNIT_NONE);
    for (size_t i = 0; i < count; i++) {
        g_autoptr(Value) n = column_get(column_of(scaling, scaling->n), rows[i]);
        g_autoptr(Value) measure = column_get(column_of(scaling, scaling->measure), rows[i]);
        if (n->type == VALUE_UNAVAILABLE || measure->type == VALUE_UNAVAILABLE)
            continue;
        if (!check_row(scaling, n, measure, error))
            return false;
        if (series->n->length && column_number(series->n, series->n->length - 1) == n->quantity.number)
            return fail(
                error,
                "several rows have %s = %g; tell them apart with by=, or use filter or group to leave one",
                scaling->n, n->quantity.number);
        column_add_number(series->n, n->quantity.number);
        column_add(series->measure, value_ref(measure));
    }
    return true;
}

static bool define(Scope *scope, const char *name, const char *formula, GError **error) {
    Value *value = expression_value(formula, (Place){0}, scope, error);
    if (value)
        scope_set(scope, name, value);
    return value;
}

static bool derive(Series *series, GError **error) {
    Scope *scope = series->scope = scope_new(NULL);
    scope_set(scope, "n", value_list(column_ref(series->n)));
    scope_set(scope, "measure", value_list(column_ref(series->measure)));
    scope_set(scope, "cores", value_number(series->scaling->cores, UNIT_NONE));
    bool done = define(scope, "rate", series->scaling->is_time ? "1 / measure" : "measure", error);
    for (size_t i = 0; done && i < G_N_ELEMENTS(derived); i++)
        done = define(scope, derived[i][0], derived[i][1], error);
    return done;
}

static void fit(Series *series) {
    const double *n = &g_array_index(series->n->numbers, double, 0);
    const Column *rate = scope_get(series->scope, "rate")->list;
    size_t within = 0;
    while (within < rate->length && n[within] <= series->scaling->cores)
        within++;
    series->fits[0] = within >= 2 ? scaling_fit(n, rate, within, false) : NULL;
    series->fits[1] = rate->length >= 3 ? scaling_fit(n, rate, rate->length, true) : NULL;
}

static Unit unit_of(const Scaling *scaling, Measure measure) {
    Unit unit = measure == IN_PERCENT ? UNIT_PERCENT : UNIT_NONE;
    if (measure == IN_THROUGHPUT && column_of(scaling, scaling->measure))
        column_unit(column_of(scaling, scaling->measure), &unit);
    return measure == IN_THROUGHPUT && scaling->is_time ? unit_combine(UNIT_NONE, unit, -1) : unit;
}

static Value *row_of(const Value *name) {
    Value *row = value_record();
    if (name) {
        g_autofree char *label = format_value(name);
        value_set(row, TABLE_LABEL, value_text(label));
    }
    return row;
}

static Value *fitted_row(const Series *series) {
    static const char *const too_few[] = {
        "Amdahl's law has two parameters, and needs two points within the number of processors",
        "the USL has three parameters, and needs at least three points"};
    Value *row = row_of(series->name);
    for (size_t i = 0; i < G_N_ELEMENTS(results); i++) {
        const ScalingFit *found = series->fits[results[i].of_usl];
        Unit unit = unit_of(series->scaling, results[i].measure);
        value_set(row, results[i].name,
                  !found ? value_unavailable_in(unit, CAUSE_UNMEASURED, too_few[results[i].of_usl])
                  : results[i].property ? scaling_fit_value(found, results[i].property, unit)
                                        : value_number(found->error, unit));
    }
    return row;
}

static void add_points(Table *points, const Series *series) {
    for (size_t i = 0; i < series->n->length; i++) {
        g_autoptr(Value) row = row_of(series->name);
        value_set(row, series->scaling->n, column_get(series->n, i));
        value_set(row, series->scaling->measure, column_get(series->measure, i));
        for (size_t j = 0; j < G_N_ELEMENTS(derived); j++)
            value_set(row, derived[j][0], column_get(scope_get(series->scope, derived[j][0])->list, i));
        table_add_row(points, row);
    }
}

static Table *curves_new(const Scaling *scaling) {
    const Column *all = column_of(scaling, scaling->n);
    double most = 1;
    for (size_t row = 0; row < all->length; row++)
        most = fmax(most, column_number(all, row));
    Column *n = column_new(COLUMN_NUMBERS, UNIT_NONE);
    for (int step = 0; step <= CURVE_STEPS; step++)
        column_add_number(n, 1 + (most - 1) * step / CURVE_STEPS);
    Table *curves = table_new();
    table_set(curves, scaling->n, n);
    g_autofree guint32 *rows = order_identity(n->length);
    table_set(curves, "ideal", column_pick(n, rows, n->length));
    return curves;
}

static void add_curve(Table *curves, const Series *series, bool of_usl, bool is_alone) {
    const Column *n = table_column(curves, 0);
    double single = column_number(scope_get(series->scope, "rate")->list, 0) / column_number(series->n, 0);
    g_autofree char *owner = is_alone ? NULL : format_value(series->name);
    g_autofree char *name = g_strjoin(", ", of_usl ? "USL" : "Amdahl", owner, NULL);
    Column *curve = table_set(curves, name, column_new(COLUMN_NUMBERS, UNIT_NONE));
    for (size_t i = 0; i < n->length; i++)
        column_add_number(curve, usl_throughput(series->fits[of_usl]->law, column_number(n, i)) / single);
}

static bool add_series(Value *result, Series *series, size_t programs, GError **error) {
    g_autoptr(Table) points = table_new();
    if (series->n->length >= 2) {
        if (!derive(series, error))
            return false;
        fit(series);
        add_points(points, series);
        add_points(value_get(result, "points")->table, series);
    }
    /* The curves of many programs would hide the points. */
    for (int of_usl = 0; of_usl < 2; of_usl++)
        if (series->fits[of_usl] && programs <= (of_usl ? 4 : 2))
            add_curve(value_get(result, "curves")->table, series, of_usl, programs == 1);
    g_autoptr(Value) row = fitted_row(series);
    table_add_row(result->table, row);
    g_autofree char *verdict = scaling_verdict(series->scaling, row, points);
    column_add_text(value_get(result, "verdicts")->list, verdict);
    return true;
}

static Groups programs_of(const Scaling *scaling, const Table *table) {
    g_autoptr(GPtrArray) keys = g_ptr_array_new();
    if (scaling->by && table_find(table, scaling->by, NULL))
        g_ptr_array_add(keys, table_find(table, scaling->by, NULL));
    return order_groups(keys, table_rows(table));
}

static Value *program_name(const Scaling *scaling, const Groups *programs, size_t index) {
    const Column *by = scaling->by ? column_of(scaling, scaling->by) : NULL;
    return by ? column_get(by, programs->rows[programs->starts[index]]) : NULL;
}

static bool analyse_program(Value *result, const Scaling *scaling, const Groups *programs, size_t index,
                            GError **error) {
    const guint32 *rows = programs->rows + programs->starts[index];
    size_t count = programs->starts[index + 1] - programs->starts[index];
    g_autoptr(Column) n = column_pick(column_of(scaling, scaling->n), rows, count);
    g_autofree guint32 *ordered = order_identity(count);
    order_by(ordered, n, ORDER_ASCENDING);
    for (size_t i = 0; i < count; i++)
        ordered[i] = rows[ordered[i]];
    g_auto(Series) series = {scaling, .name = program_name(scaling, programs, index)};
    return read_series(&series, ordered, count, error) && add_series(result, &series, programs->count, error);
}

Value *scaling_analyse(const Scaling *scaling, GError **error) {
    g_auto(Groups) programs = programs_of(scaling, scaling->table);
    if (table_rows(scaling->table) > MOST_ROWS || programs.count > MOST_PROGRAMS) {
        fail(error, "scaling takes at most %d rows and %d programs; filter or group the table first",
             MOST_ROWS, MOST_PROGRAMS);
        return NULL;
    }
    g_autoptr(Value) result = value_table(table_new());
    value_set(result, "points", value_table(table_new()));
    value_set(result, "curves", value_table(curves_new(scaling)));
    value_set(result, "verdicts", value_list(column_new(COLUMN_TEXTS, UNIT_NONE)));
    for (size_t i = 0; i < programs.count; i++)
        if (!analyse_program(result, scaling, &programs, i, error))
            return NULL;
    return g_steal_pointer(&result);
}

Value *scaling_stand_in(const Scaling *scaling) {
    Value *result = value_table(table_new());
    result->open = true;
    g_auto(Groups) programs = programs_of(scaling, scaling->table);
    for (size_t i = 0; i < programs.count; i++) {
        g_autoptr(Value) name = program_name(scaling, &programs, i);
        g_autoptr(Value) row = row_of(name);
        for (size_t j = 0; j < G_N_ELEMENTS(results); j++)
            value_set(row, results[j].name,
                      results[j].measure == IN_THROUGHPUT ? unavailable_pending(NULL)
                                                          : value_pending(UNIT_NONE));
        table_add_row(result->table, row);
    }
    value_set(result, "points", unavailable_pending(NULL));
    return result;
}
