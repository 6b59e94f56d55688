/* Turns the sampler's log into the USE table, its time series and the verdict. */
#include "measure/bottleneck.h"
#include "measure/use.h"
#include "model/table.h"

#include <math.h>

/* What happened between two samples. */
typedef struct {
    const UseSample *from, *to;
} Interval;

#define GROWTH(interval, member) ((interval).to->member - (interval).from->member)
#define RATE(interval, member) (GROWTH(interval, member) / GROWTH(interval, time_s))

static const char no_pressure[] =
    "the kernel has no /proc/pressure; it needs CONFIG_PSI, and perhaps psi=1 at boot";
static const char no_disk[] = "/proc/diskstats shows no disk here";
static const char no_network[] = "/proc/net/dev shows no interface here";

/* To a thousandth, which is more than the kernel's ticks can tell. */
static Value *share_or(double share, const char *reason) {
    return isnan(share) ? value_unavailable_in(UNIT_PERCENT, CAUSE_UNMEASURED, reason)
                        : value_number(round(CLAMP(share, 0, 1) * 1000) / 1000, UNIT_PERCENT);
}

static Value *number_or(double number, Unit unit, const char *reason) {
    return isnan(number) ? value_unavailable_in(unit, CAUSE_UNMEASURED, reason)
                         : value_number(fmax(0, number), unit);
}

static Value *cpu_utilization(Interval interval) {
    return share_or(GROWTH(interval, machine.cpu_busy_ticks) / GROWTH(interval, machine.cpu_ticks),
                    "/proc/stat counted no time; make the block run for longer");
}

static Value *memory_utilization(Interval interval) {
    double peak = NAN;
    for (const UseSample *sample = interval.from + 1; sample <= interval.to; sample++)
        peak = fmax(peak, sample->machine.memory_used);
    return share_or(peak, "/proc/meminfo does not say how much memory is available");
}

static void add_resource(Table *table, const char *name, Value *utilization, Value *saturation,
                         Value *errors) {
    g_autoptr(Value) row = value_record();
    value_set(row, TABLE_LABEL, value_text(name));
    value_set(row, "utilization", utilization);
    value_set(row, "saturation", saturation);
    value_set(row, "errors", errors);
    table_add_row(table, row);
}

static Table *use_table(Interval all) {
    Table *table = table_new();
    add_resource(table, "cpu", cpu_utilization(all), share_or(RATE(all, machine.cpu_stall_s), no_pressure),
                 number_or(NAN, UNIT_NONE, "processor errors go to the kernel's log; see `sudo dmesg`"));
    add_resource(table, "memory", memory_utilization(all),
                 share_or(RATE(all, machine.memory_stall_s), no_pressure),
                 number_or(GROWTH(all, machine.oom_kills), UNIT_NONE, "/proc/vmstat has no oom_kill"));
    add_resource(table, "disk", share_or(RATE(all, machine.disk_busy_s), no_disk),
                 share_or(RATE(all, machine.disk_stall_s), no_pressure),
                 number_or(GROWTH(all, machine.disk_errors), UNIT_NONE,
                           "no disk here counts its errors; see `sudo dmesg`"));
    double packets = GROWTH(all, machine.packets);
    add_resource(table, "network",
                 share_or(RATE(all, machine.network_busy_s),
                          "no link here reports its speed; see the series' network_rate"),
                 share_or(packets == 0 ? 0 : GROWTH(all, machine.packets_lost) / packets, no_network),
                 number_or(GROWTH(all, machine.network_errors), UNIT_NONE, no_network));
    return table;
}

static void add_interval(Table *series, Interval interval) {
    g_autoptr(Value) row = value_record();
    value_set(row, "time", value_number(interval.to->time_s, UNIT_SECONDS));
    value_set(row, "cpu", cpu_utilization(interval));
    value_set(row, "memory", memory_utilization(interval));
    value_set(row, "disk", share_or(RATE(interval, machine.disk_busy_s), no_disk));
    value_set(row, "cpu_stall", share_or(RATE(interval, machine.cpu_stall_s), no_pressure));
    value_set(row, "memory_stall", share_or(RATE(interval, machine.memory_stall_s), no_pressure));
    value_set(row, "disk_stall", share_or(RATE(interval, machine.disk_stall_s), no_pressure));
    value_set(row, "disk_rate",
              number_or(RATE(interval, machine.disk_bytes), UNIT_BYTES_PER_SECOND, no_disk));
    value_set(row, "network_rate",
              number_or(RATE(interval, machine.network_bytes), UNIT_BITS_PER_SECOND, no_network));
    value_set(row, "own_cpus",
              value_number(RATE(interval, own.user_s) + RATE(interval, own.system_s), UNIT_NONE));
    table_add_row(series, row);
}

Value *use_value(const UseLog *log) {
    const UseSample *samples = (const UseSample *)log->samples->data;
    Interval all = {samples, samples + log->samples->len - 1};
    Symptoms symptoms = {.wall_s = log->runs_s,
                         .user_s = GROWTH(all, own.user_s),
                         .system_s = GROWTH(all, own.system_s),
                         .minor_faults = GROWTH(all, own.minor_faults),
                         .major_faults = GROWTH(all, own.major_faults),
                         .largest_rss_bytes = all.to->own.largest_rss_bytes,
                         .runnable = log->seen[ACTIVITY_RUNNABLE],
                         .blocked = log->seen[ACTIVITY_BLOCKED],
                         .asleep = log->seen[ACTIVITY_ASLEEP],
                         .ran_s = log->ran_s,
                         .queued_s = log->queued_s,
                         .memory_stall_s = GROWTH(all, machine.memory_stall_s)};
    Value *use = value_table(use_table(all));
    bottleneck_judge(&symptoms, use);
    value_set(use, "user", value_number(symptoms.user_s, UNIT_SECONDS));
    value_set(use, "system", value_number(symptoms.system_s, UNIT_SECONDS));
    value_set(use, "faults", value_number(symptoms.minor_faults + symptoms.major_faults, UNIT_NONE));
    value_set(use, "cost", value_number(log->cost_s / GROWTH(all, time_s), UNIT_PERCENT));
    Table *series = table_new();
    for (const UseSample *sample = all.from; sample < all.to; sample++)
        add_interval(series, (Interval){sample, sample + 1});
    value_set(use, "series", value_table(series));
    return use;
}
