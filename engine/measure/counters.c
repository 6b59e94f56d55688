/* Events are opened afresh for each run. An inherited event cannot be reused: the kernel may swap it with a
 * child's copy, and that child's exec then spends its enable_on_exec. */
#include "measure/counters.h"

#include "os/file.h"
#include "os/perf_event.h"

#include <errno.h>
#include <math.h>
#include <unistd.h>

enum { MOST_CORE_TYPES = 4 };

typedef struct {
    char *column;
    uint32_t type;
    uint64_t config;
    Fd fds[MOST_CORE_TYPES];
    size_t opened;
    int refusal; /* the errno of the last open that failed */
} Counter;

struct Counters {
    GArray *events;     /* of Counter */
    GArray *core_types; /* of uint32_t */
};

static Counter *counter_at(const Counters *counters, size_t index) {
    return &g_array_index(counters->events, Counter, index);
}

static void counter_close(Counter *counter) {
    while (counter->opened)
        fd_clear(&counter->fds[--counter->opened]);
}

static void counter_clear(void *data) {
    Counter *counter = data;
    counter_close(counter);
    g_free(counter->column);
}

/* Only the device of a kind of core has a file "cpus". */
GArray *counter_core_types(const char *devices) {
    GArray *types = g_array_new(FALSE, TRUE, sizeof(uint32_t));
    g_autoptr(GPtrArray) names = folder_list(devices, NULL);
    for (size_t i = 0; names && i < names->len && types->len < MOST_CORE_TYPES; i++) {
        g_autofree char *cpus_path = g_build_filename(devices, names->pdata[i], "cpus", NULL);
        g_autofree char *type_path = g_build_filename(devices, names->pdata[i], "type", NULL);
        g_autofree char *type = access(cpus_path, F_OK) == 0 ? file_read_kernel(type_path) : NULL;
        if (type)
            g_array_append_vals(types, &(uint32_t){g_ascii_strtoull(type, NULL, 10)}, 1);
    }
    return types->len > 1 ? types : g_array_set_size(g_array_set_size(types, 0), 1);
}

/* On a hybrid processor, a generic event is opened for each kind of core, named in its config's high half. */
static void counter_open(Counter *counter, const GArray *core_types, pid_t pid) {
    bool generic = counter->type == PERF_TYPE_HARDWARE || counter->type == PERF_TYPE_HW_CACHE;
    counter_close(counter);
    for (size_t i = 0; i < (generic ? core_types->len : 1); i++) {
        uint64_t core_type = generic ? g_array_index(core_types, uint32_t, i) : 0;
        struct perf_event_attr attributes = {
            .size = sizeof attributes,
            .type = counter->type,
            .config = counter->config | core_type << PERF_PMU_TYPE_SHIFT,
            .read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
            .disabled = true,
            .enable_on_exec = true,
            .inherit = true,
            .exclude_kernel = !perf_event_is_in_kernel(counter->type, counter->config),
            .exclude_hv = true,
        };
        int fd = perf_event_open(&attributes, pid, -1, -1);
        if (fd < 0)
            counter->refusal = errno;
        else
            counter->fds[counter->opened++] = fd;
    }
}

static bool add_event(Counters *counters, const char *name, GError **error) {
    Counter counter = {0};
    if (!perf_event_find(name, &counter.type, &counter.config, error))
        return false;
    counter.column = g_strdelimit(g_strdup(name), "-", '_');
    g_array_append_val(counters->events, counter);
    return true;
}

static void add_usual_events(Counters *counters) {
    add_event(counters, "cycles", NULL);
    add_event(counters, "instructions", NULL);
    for (size_t i = counters->events->len; i-- > 0;) {
        counter_open(counter_at(counters, i), counters->core_types, 0);
        if (counter_at(counters, i)->opened)
            counter_close(counter_at(counters, i));
        else
            g_array_remove_index(counters->events, i);
    }
}

Counters *counters_new(const char *const *names, GError **error) {
    g_autoptr(Counters) counters = g_new(Counters, 1);
    counters->events = g_array_new(FALSE, FALSE, sizeof(Counter));
    g_array_set_clear_func(counters->events, counter_clear);
    counters->core_types = counter_core_types("/sys/bus/event_source/devices");
    if (!*names)
        add_usual_events(counters);
    for (; *names; names++)
        if (!g_str_equal(*names, "none") && !add_event(counters, *names, error))
            return NULL;
    return g_steal_pointer(&counters);
}

void counters_free(Counters *counters) {
    g_array_unref(counters->events);
    g_array_unref(counters->core_types);
    g_free(counters);
}

void counters_attach(Counters *counters, pid_t launcher) {
    for (size_t i = 0; i < counters->events->len; i++)
        counter_open(counter_at(counters, i), counters->core_types, launcher);
}

/* Each reading is enabled for the whole run, but runs only on its own kind of core. Scaling each alone would
 * count the run once for each kind, so they are added first. */
double counter_estimate(const CounterReading *readings, size_t count, double *coverage) {
    double total = 0, enabled_ns = 0, running_ns = 0;
    for (size_t i = 0; i < count; i++) {
        total += (double)readings[i].count;
        running_ns += (double)readings[i].running_ns;
        enabled_ns = fmax(enabled_ns, (double)readings[i].enabled_ns);
    }
    *coverage = running_ns ? fmin(1, running_ns / enabled_ns) : 0;
    return running_ns ? round(total / *coverage) : NAN;
}

static const char *explain_refusal(const Counter *counter) {
    if (counter->refusal == EACCES && perf_event_is_in_kernel(counter->type, counter->config))
        return "this event happens in the kernel; allow it with `sudo sysctl kernel.perf_event_paranoid=1`";
    if (counter->refusal == EACCES || counter->refusal == EPERM || counter->refusal == ENOSYS)
        return "counting is not allowed here; `perfnote doctor` gives the remedy";
    if (counter->refusal == EMFILE)
        return "there are too many open files; raise `ulimit -n`";
    return "this machine has no counter for the event; in a VM, turn on its virtual PMU, or use real "
           "hardware";
}

static Unit unit_of(const Counter *counter) {
    return perf_event_is_clock(counter->type, counter->config) ? UNIT_SECONDS : UNIT_NONE;
}

/* Lowers *LEAST_COVERAGE to that of a hardware counter. */
static Value *counter_take(Counter *counter, double *least_coverage) {
    if (!counter->opened)
        return value_unavailable_in(unit_of(counter), CAUSE_UNMEASURED, explain_refusal(counter));
    CounterReading readings[MOST_CORE_TYPES];
    size_t count = 0;
    for (size_t i = 0; i < counter->opened; i++)
        count += read(counter->fds[i], &readings[count], sizeof *readings) == sizeof *readings;
    counter_close(counter);
    double coverage, estimate = counter_estimate(readings, count, &coverage);
    if (counter->type != PERF_TYPE_SOFTWARE)
        *least_coverage = fmin(*least_coverage, coverage);
    if (isnan(estimate))
        return value_unavailable_in(unit_of(counter), CAUSE_UNMEASURED,
                                    "the event never had a counter; ask for fewer events, or run for longer");
    return value_number(unit_of(counter).time ? estimate / 1e9 : estimate, unit_of(counter));
}

static Value *ratio_of(const Value *part, const Value *whole, Unit unit) {
    const Value *lacking = part->type == VALUE_UNAVAILABLE ? part : whole;
    if (lacking->type == VALUE_UNAVAILABLE)
        return value_unavailable_in(unit, lacking->unavailable.cause, lacking->unavailable.reason);
    return value_number(whole->quantity.number ? part->quantity.number / whole->quantity.number : NAN, unit);
}

void counter_add_ratios(Value *counts) {
    static const struct {
        const char *name, *part, *whole;
        UnitStyle style;
    } ratios[] = {
        {"ipc", "instructions", "cycles", STYLE_PLAIN},
        {"branch_miss_rate", "branch_misses", "branches", STYLE_PERCENT},
        {"cache_miss_rate", "cache_misses", "cache_references", STYLE_PERCENT},
        {"L1_miss_rate", "L1_dcache_load_misses", "L1_dcache_loads", STYLE_PERCENT},
        {"LLC_miss_rate", "LLC_load_misses", "LLC_loads", STYLE_PERCENT},
        {"dTLB_miss_rate", "dTLB_load_misses", "dTLB_loads", STYLE_PERCENT},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(ratios); i++) {
        const Value *part = value_get(counts, ratios[i].part), *whole = value_get(counts, ratios[i].whole);
        if (part && whole)
            value_set(counts, ratios[i].name, ratio_of(part, whole, (Unit){.style = ratios[i].style}));
    }
}

Value *counters_take(Counters *counters) {
    Value *counts = value_record();
    double coverage = NAN;
    for (size_t i = 0; i < counters->events->len; i++)
        value_set(counts, counter_at(counters, i)->column, counter_take(counter_at(counters, i), &coverage));
    counter_add_ratios(counts);
    if (!isnan(coverage))
        value_set(counts, COUNTERS_COVERAGE, value_number(coverage, UNIT_PERCENT));
    return counts;
}

Value *counters_stand_in(const Counters *counters) {
    Value *counts = value_record();
    for (size_t i = 0; i < counters->events->len; i++)
        value_set(counts, counter_at(counters, i)->column, value_pending(unit_of(counter_at(counters, i))));
    counter_add_ratios(counts);
    return counts;
}
