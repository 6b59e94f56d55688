/* The sentence on what limits a program. Only points within the number of processors speak of the program. */
#include "calc/scaling.h"

#include "model/format.h"
#include "model/quantity.h"

#include <math.h>

static const double good_efficiency = 0.85, superlinear_efficiency = 1.05;
/* A law that misses the points by more than this does not describe them. */
static const double most_trusted_error = 0.1;

/* The low end of its interval; NaN if it is unavailable. */
static double at_least(const Value *record, const char *name) {
    const Value *value = value_get(record, name);
    double low = NAN, high;
    if (value->type == VALUE_QUANTITY)
        quantity_spread(&value->quantity, &low, &high);
    return low;
}

/* Appends TEXT, with the field of RECORD in place of %s. */
static void say(GString *out, const char *text, const Value *record, const char *name) {
    const Value *value = value_get(record, name);
    g_autofree char *shown = format_value(value);
    g_autofree char *interval = value->type == VALUE_QUANTITY ? format_interval(&value->quantity) : NULL;
    g_autofree char *whole = interval ? g_strdup_printf("%s (%s)", shown, interval) : g_strdup(shown);
    g_string_append_printf(out, text, whole);
}

static void say_limit(GString *out, const Scaling *scaling, const Value *fits, const Value *last) {
    double n = value_get_number(last, scaling->n);
    bool has_peak = at_least(fits, "beta") > 0;
    if (at_least(last, "efficiency") > superlinear_efficiency) {
        g_string_append(out,
                        "It scales better than linearly, which neither law describes: suspect caches, or a "
                        "disturbed baseline.");
    } else if (has_peak && value_get_number(fits, "peak_n") < n) {
        say(out, "Coordination limits it: throughput peaks at n = %s, and more make it slower.", fits,
            "peak_n");
    } else if (value_get_number(last, "efficiency") >= good_efficiency) {
        g_string_append(out, n >= scaling->cores ? "The number of processors limits it."
                                                 : "Little limits it so far.");
    } else if (value_get(last, "karp_flatt")->type == VALUE_QUANTITY && !(at_least(last, "karp_flatt") > 0)) {
        g_string_append(out, "The runs vary too much to say what limits it; take more, on an idle machine.");
    } else {
        say(out, "Serial work, uneven shares or waiting for a resource limit it: %s of it runs in parallel,",
            fits, "parallel_fraction");
        say(out, " which caps the speedup at %s.", fits, "max_speedup");
        if (has_peak && isinf(scaling->cores))
            say(out, " Coordination costs too, and the USL expects a peak at n = %s.", fits, "peak_n");
    }
    say(out, " At n = %s", last, scaling->n);
    say(out, " its efficiency is %s.", last, "efficiency");
}

char *scaling_verdict(const Scaling *scaling, const Value *fits, const Table *points) {
    size_t count = table_rows(points);
    if (count < 2)
        return g_strdup_printf("Scaling needs measurements at two or more values of %s.", scaling->n);
    size_t within = 0;
    while (within < count && column_number(table_find(points, scaling->n, NULL), within) <= scaling->cores)
        within++;
    GString *out = g_string_new(NULL);
    if (within < 2) {
        g_string_append(out, "There are too few processors to tell what limits it.");
    } else {
        g_autoptr(Value) last = table_row(points, within - 1);
        say_limit(out, scaling, fits, last);
    }
    if (value_get_number(fits, "usl_error") > most_trusted_error)
        say(out, " The USL misses the points by %s, so do not predict from it.", fits, "usl_error");
    return g_string_free(out, FALSE);
}
