#include "measure/readings.h"

#include "model/quantity.h"

typedef struct {
    char *name;
    Unit unit;
    GArray *runs;
} Series;

struct Readings {
    GArray *series;
};

static void series_clear(void *data) {
    Series *series = data;
    g_free(series->name);
    g_array_unref(series->runs);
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

void readings_add(Readings *readings, const char *name, double number, Unit unit) {
    size_t index = 0;
    while (index < readings->series->len && !g_str_equal(series_at(readings, index)->name, name))
        index++;
    if (index == readings->series->len)
        g_array_append_vals(readings->series,
                            &(Series){g_strdup(name), unit, g_array_new(FALSE, FALSE, sizeof number)}, 1);
    g_array_append_val(series_at(readings, index)->runs, number);
}

static double seconds_of(struct timeval time) {
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

void readings_add_exit(Readings *readings, const Exit *exit) {
    readings_add(readings, "wall", exit->wall_s, UNIT_SECONDS);
    readings_add(readings, "user", seconds_of(exit->usage.ru_utime), UNIT_SECONDS);
    readings_add(readings, "system", seconds_of(exit->usage.ru_stime), UNIT_SECONDS);
    readings_add(readings, "max_rss", 1024.0 * exit->usage.ru_maxrss, UNIT_BYTES);
}

void readings_store(const Readings *readings, Value *record, const char *origin, const char *trial) {
    for (size_t i = 0; i < readings->series->len; i++) {
        const Series *series = series_at(readings, i);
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
