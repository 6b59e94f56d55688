/* vmstat. The rates on its first line are averages since boot, so that line is set apart from the samples. */
#include "base/text.h"
#include "model/table.h"
#include "readers/cell.h"
#include "readers/local_time.h"
#include "readers/monitor.h"
#include "readers/reader.h"

typedef struct {
    Input *input;
    const Value *options;
    GPtrArray *headings; /* without that of the time */
    bool has_time;
    const char *offset; /* from UTC, or "" */
    size_t lines;
} Vmstat;

/* Only abbreviations that have one meaning: CST and IST have three each. Many zones go by their offset. */
static const char *zone_offset(const char *abbreviation) {
    static const char *const zones[][2] = {{"UTC", "Z"},    {"GMT", "Z"},    {"CET", "+01"}, {"CEST", "+02"},
                                           {"EET", "+02"},  {"EEST", "+03"}, {"JST", "+09"}, {"EST", "-05"},
                                           {"EDT", "-04"},  {"MST", "-07"},  {"MDT", "-06"}, {"PDT", "-07"},
                                           {"AEST", "+10"}, {"AEDT", "+11"}};
    for (size_t i = 0; i < G_N_ELEMENTS(zones); i++)
        if (g_str_equal(abbreviation, zones[i][0]))
            return zones[i][1];
    return *abbreviation == '+' || *abbreviation == '-' ? g_intern_string(abbreviation) : "";
}

static void take_headings(Vmstat *vmstat, const GPtrArray *words) {
    const char *last = words->pdata[words->len - 1];
    bool is_first = !vmstat->headings->len;
    vmstat->has_time = !g_ascii_islower(*last);
    vmstat->offset = zone_offset(last);
    if (is_first && vmstat->has_time && !*vmstat->offset)
        zone_remark(vmstat->input, vmstat->options);
    g_ptr_array_set_size(vmstat->headings, 0);
    for (guint i = 0; i < words->len - vmstat->has_time; i++)
        g_ptr_array_add(vmstat->headings, (char *)monitor_heading(words->pdata[i]));
}

static bool take_sample(Vmstat *vmstat, Monitor *monitor, GPtrArray *words) {
    guint width = vmstat->headings->len;
    if (words->len != width + 2 * vmstat->has_time)
        return false;
    g_autofree char *time = vmstat->has_time ? g_strconcat(words->pdata[width], " ", words->pdata[width + 1],
                                                           vmstat->offset, NULL)
                                             : NULL;
    g_ptr_array_set_size(words, (int)width);
    if (time && cell_parse(time).type != CELL_INSTANT)
        return false;
    return monitor_add(monitor, (MonitorRow){time, vmstat->lines, ""}, vmstat->headings, words);
}

static Value *read_vmstat(Input *input, const Value *options, GError **error) {
    g_autoptr(GPtrArray) headings = g_ptr_array_new();
    g_autoptr(Monitor) first = monitor_new(input);
    g_autoptr(Monitor) later = monitor_new(input);
    Vmstat vmstat = {input, options, .headings = headings};
    for (Slice line; input_line(input, &line);) {
        g_autofree char *copy = g_strdup(line.start);
        g_autoptr(GPtrArray) words = monitor_words(copy);
        if (words->len > 2 && g_str_equal(words->pdata[0], "r") && g_str_equal(words->pdata[1], "b"))
            take_headings(&vmstat, words);
        else if (!headings->len || !words->len || strstr(line.start, "---"))
            continue;
        else if (take_sample(&vmstat, vmstat.lines ? later : first, words))
            vmstat.lines++;
        else
            input_reject(input, line);
    }
    if (!vmstat.lines) {
        fail(error, "%s has no line of vmstat's; its options -d, -m and -s are not read", input->name);
        return NULL;
    }
    g_autoptr(Value) boot = monitor_table(first, options, error);
    Value *value = boot ? monitor_table(vmstat.lines > 1 ? later : first, options, error) : NULL;
    if (value)
        value_set(value, "since_boot", table_row(boot->table, 0));
    input_remark(input,
                 vmstat.lines > 1
                     ? "vmstat's first line averages the time since boot, and is set apart as since_boot."
                     : "This one line averages the time since boot; vmstat 1 shows the present.");
    return value;
}

static bool recognise_vmstat(const char *head) {
    return strstr(head, " swpd ") && text_matches("^ *r +b +swpd +free ", head);
}

static const Plot plots[] = {
    {"How the processors' time was spent.", {"user", "system", "iowait", "steal"}, .label = "share of time"},
    {"Tasks that could run, and that waited for a disk.", {"runnable", "blocked"}, .label = "tasks"},
    {0}};

const Reader reader_vmstat = {"vmstat", "vmstat's samples", recognise_vmstat, read_vmstat, {.plots = plots}};
