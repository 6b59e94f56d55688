#include "measure/readings.h"

#include "model/quantity.h"
#include "os/clock.h"

enum { MOST_SERIES = 2000 };

typedef struct {
    char *name;
    Unit unit;
    GArray *runs;
    Value *other; /* stands in its place if there are no runs */
} Series;

struct Readings {
    GArray *series;
};

static void series_clear(void *data) {
    Series *series = data;
    g_free(series->name);
    g_array_unref(series->runs);
    value_unref(series->other);
}

Readings *readings_new(void) {
    Readings *readings = g_new(Readings, 1);
    readings->series = g_array_new(FALSE, FALSE, sizeof(Series));
    g_array_set_clear_func(readings->series, series_clear);
    return readings;
}

void readings_free(Readings *readings) {
    g_array_unref(readings->series);
    g_free(readings);
}

static Series *series_at(const Readings *readings, size_t index) {
    return &g_array_index(readings->series, Series, index);
}

void readings_reset(Readings *readings) {
    g_array_set_size(readings->series, 0);
}

static Series *series_named(Readings *readings, const char *name) {
    size_t index = 0;
    while (index < readings->series->len && !g_str_equal(series_at(readings, index)->name, name))
        index++;
    if (index == readings->series->len)
        g_array_append_vals(readings->series,
                            &(Series){g_strdup(name), .runs = g_array_new(FALSE, FALSE, sizeof(double))}, 1);
    return series_at(readings, index);
}

void readings_add(Readings *readings, const char *name, double number, Unit unit) {
    Series *series = series_named(readings, name);
    series->unit = unit;
    g_array_append_val(series->runs, number);
}

bool readings_add_record(Readings *readings, const Value *record, GError **error) {
    for (size_t i = 0; i < value_field_count(record); i++) {
        const Field *field = value_field(record, i);
        Series *series = series_named(readings, field->name);
        if (readings->series->len > MOST_SERIES)
            return fail(error, "gave more than %d names over its runs; name each metric alike in every run",
                        MOST_SERIES);
        if (field->value->type != VALUE_QUANTITY) {
            value_unref(series->other);
            series->other = value_ref(field->value);
        } else if (series->runs->len && !unit_same_dimension(series->unit, field->value->quantity.unit)) {
            return fail(error, "gave %s as %s, and before as %s", field->name,
                        value_description(field->value), unit_description(series->unit));
        } else {
            readings_add(readings, field->name, field->value->quantity.number, field->value->quantity.unit);
        }
    }
    return true;
}

Value *exit_record(const Exit *exit) {
    const struct rusage *usage = &exit->usage;
    double user_s = timeval_s(usage->ru_utime);
    double system_s = timeval_s(usage->ru_stime);
    const struct {
        const char *name;
        double number;
        Unit unit;
    } costs[] = {
        {"wall", exit->wall_s, UNIT_SECONDS},
        {"user", user_s, UNIT_SECONDS},
        {"system", system_s, UNIT_SECONDS},
        {"cpu", exit->wall_s > 0 ? (user_s + system_s) / exit->wall_s : 0, UNIT_PERCENT},
        {"max_rss", 1024.0 * usage->ru_maxrss, UNIT_BYTES},
        {"faults", usage->ru_minflt + usage->ru_majflt, UNIT_NONE},
        {"major_faults", usage->ru_majflt, UNIT_NONE},
        {"switches", usage->ru_nvcsw + usage->ru_nivcsw, UNIT_NONE},
        {"preemptions", usage->ru_nivcsw, UNIT_NONE},
    };
    Value *record = value_record();
    for (size_t i = 0; i < G_N_ELEMENTS(costs); i++)
        value_set(record, costs[i].name, value_number(costs[i].number, costs[i].unit));
    return record;
}

void readings_add_exit(Readings *readings, const Exit *exit) {
    g_autoptr(Value) record = exit_record(exit);
    readings_add_record(readings, record, NULL);
}

void readings_store(const Readings *readings, Value *record, const char *origin, const char *trial) {
    for (size_t i = 0; i < readings->series->len; i++) {
        const Series *series = series_at(readings, i);
        if (!series->runs->len) {
            value_set(record, series->name, value_ref(series->other));
            continue;
        }
        g_autofree char *full_name = g_strjoin("\n", origin, trial, series->name, NULL);
        value_set(record, series->name,
                  quantity_measured(g_array_ref(series->runs), series->unit, random_seed(full_name),
                                    series->unit.time ? origin : NULL));
    }
}

void readings_stand_in(const Readings *readings, Value *record) {
    for (size_t i = 0; i < readings->series->len; i++)
        value_set(record, series_at(readings, i)->name, value_pending(series_at(readings, i)->unit));
}
