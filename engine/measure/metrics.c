#include "measure/metrics.h"

#include "base/text.h"

#include <math.h>
#include <string.h>

enum { MOST_METRICS = 200 };

static const char marker[] = "metric:";

static Value *read_quantity(char *text, GError **error) {
    char *rest;
    double number = g_ascii_strtod(text, &rest);
    if (rest == text || !isfinite(number) || *rest == ',') {
        fail(error, "its value must be a finite number, with a decimal point and no commas");
        return NULL;
    }
    Unit unit;
    double factor;
    return unit_parse(g_strstrip(rest), &unit, &factor, error) ? value_number(number * factor, unit) : NULL;
}

static bool read_metric(const char *text, Value *record, GError **error) {
    g_auto(GStrv) sides = g_strsplit(text, "=", 2);
    if (g_strv_length(sides) != 2 || !text_is_identifier(g_strstrip(sides[0])))
        return fail(error, "a metric has the form \"metric: NAME = 12.3 ns\"");
    if (value_get(record, sides[0]))
        return fail(error, "this run already has a value for %s; give each metric a name of its own",
                    sides[0]);
    if (value_field_count(record) >= MOST_METRICS)
        return fail(error, "a run may have at most %d columns", MOST_METRICS);
    Value *quantity = read_quantity(sides[1], error);
    if (quantity)
        value_set(record, sides[0], quantity);
    return quantity != NULL;
}

bool metrics_read(const GString *output, Value *record, GError **error) {
    const char *end = output->str + output->len;
    for (const char *at = output->str; (at = memmem(at, end - at, marker, strlen(marker))); at++) {
        if (at > output->str && at[-1] != '\n')
            continue;
        g_autofree char *line = text_clean(at, (gssize)strcspn(at, "\r\n"));
        if (!read_metric(line + strlen(marker), record, error)) {
            g_prefix_error(error, "printed \"%.100s\": ", line);
            return false;
        }
    }
    return true;
}
