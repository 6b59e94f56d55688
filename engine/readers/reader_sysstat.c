/* mpstat, pidstat, iostat and sar. Each writes a banner, then paragraphs: a line of headings and lines of
 * numbers. One heading says what a paragraph's lines are about, and each kind of thing gets a table. Of the
 * banner, which names the host, only the date is kept. */
#include "base/text.h"
#include "readers/local_time.h"
#include "readers/monitor.h"
#include "readers/monitor_clock.h"
#include "readers/reader.h"

#include <math.h>

static const struct {
    const char *heading, *field;
} topics[] = {{"command", "processes"},
              {"device", "devices"},
              {"interface", "interfaces"},
              {"filesystem", "filesystems"},
              {"name", "others"},
              {"processor", "processors"},
              {NULL, "machine"}};
enum { PROCESSES, DEVICES, TOPICS = G_N_ELEMENTS(topics), MACHINE = TOPICS - 1 };
enum { MOST_HEADINGS = 10000 };

/* The paragraphs that have the same headings. sar gives all of one before any of the next, so each has a
 * clock. */
typedef struct {
    GPtrArray *headings;
    size_t topic, paragraphs;
    SysstatClock clock;
} Section;

typedef struct {
    Input *input;
    const Value *options;
    bool twelve_hours, guessed_date, has_local_time;
    bool starts_at_boot;  /* iostat's first report does, unless -y left an empty line in its place */
    bool has_no_interval; /* mpstat or pidstat gave a line the time of its headings */
    double midnight_s, headings_s;
    char *stamp; /* the time that iostat -t gave this report */
    GRegex *date_shape;
    GHashTable *sections; /* by their headings */
    Section *section;     /* NULL between paragraphs */
    Monitor *samples[TOPICS], *since_boot[TOPICS];
    size_t first_topic, headings;
} Sysstat;

static void section_free(void *section) {
    g_ptr_array_unref(((Section *)section)->headings);
    g_free(section);
}

static void sysstat_clear(Sysstat *sysstat) {
    for (size_t i = 0; i < TOPICS; i++) {
        monitor_free(sysstat->samples[i]);
        monitor_free(sysstat->since_boot[i]);
    }
    g_hash_table_unref(sysstat->sections);
    g_regex_unref(sysstat->date_shape);
    g_free(sysstat->stamp);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sysstat, sysstat_clear)

static double take_date(Sysstat *sysstat, const char *word) {
    return sysstat_date(word, sysstat->twelve_hours, sysstat->options, &sysstat->guessed_date);
}

static void take_banner(Sysstat *sysstat, const GPtrArray *words) {
    sysstat->midnight_s = take_date(sysstat, words->pdata[3]);
    sysstat->section = NULL;
    GHashTableIter each;
    g_hash_table_iter_init(&each, sysstat->sections);
    for (void *section; g_hash_table_iter_next(&each, NULL, &section);)
        ((Section *)section)->clock = (SysstatClock){.midnight_s = sysstat->midnight_s};
}

/* A line that is only a date and time, in the locale's spelling or in ISO 8601. */
static bool take_stamp(Sysstat *sysstat, GPtrArray *words) {
    const char *date = words->pdata[0];
    if (words->len > 3 || !g_regex_match(sysstat->date_shape, date, 0, NULL))
        return false;
    g_ptr_array_remove_index(words, 0);
    double time_s = sysstat_take_time(words);
    g_free(sysstat->stamp);
    sysstat->has_local_time |= !isnan(time_s);
    sysstat->stamp =
        isnan(time_s)
            ? g_strdup(date)
            : sysstat_clock_advance(&(SysstatClock){.midnight_s = take_date(sysstat, date)}, time_s);
    return true;
}

static Section *section_new(const GPtrArray *words, double midnight_s) {
    Section section = {g_ptr_array_new(), .clock.midnight_s = midnight_s};
    for (guint i = 0; i < words->len; i++)
        g_ptr_array_add(section.headings, (char *)monitor_heading(words->pdata[i]));
    while (section.topic < MACHINE &&
           !g_ptr_array_find(section.headings, g_intern_static_string(topics[section.topic].heading), NULL))
        section.topic++;
    return g_memdup2(&section, sizeof section);
}

/* False past the limit, which only a file that is no report reaches. */
static bool take_headings(Sysstat *sysstat, GPtrArray *words, double time_s) {
    g_ptr_array_add(words, NULL);
    g_autofree char *key = g_strjoinv(" ", (char **)words->pdata);
    g_ptr_array_set_size(words, (int)words->len - 1);
    if (!g_hash_table_contains(sysstat->sections, key) && (sysstat->headings += words->len) <= MOST_HEADINGS)
        g_hash_table_insert(sysstat->sections, g_strdup(key), section_new(words, sysstat->midnight_s));
    sysstat->section = g_hash_table_lookup(sysstat->sections, key);
    if (!sysstat->section)
        return false;
    sysstat->section->paragraphs++;
    sysstat->headings_s = time_s;
    if (!isnan(time_s))
        g_free(sysstat_clock_advance(&sysstat->section->clock, time_s));
    return true;
}

/* A command may hold spaces. It is the last column, and monitor_words has only put NULs in their places. */
static void rejoin_command(GPtrArray *words, guint width) {
    for (; words->len > width; g_ptr_array_set_size(words, (int)words->len - 1)) {
        char *before = words->pdata[words->len - 2];
        before[strlen(before)] = ' ';
    }
}

static char *thing_of(const Section *section, const GPtrArray *words) {
    static const char *const naming[] = {"pid",       "tgid",       "tid",  "device",
                                         "interface", "filesystem", "name", NULL};
    GString *thing = g_string_new(NULL);
    for (guint i = 0; i < MIN(words->len, section->headings->len); i++)
        if (g_strv_contains(naming, section->headings->pdata[i]) ||
            g_strcmp0(section->headings->pdata[i], topics[section->topic].heading) == 0)
            g_string_append_printf(thing, "%s ", (char *)words->pdata[i]);
    return g_string_free(thing, FALSE);
}

static bool take_numbers(Sysstat *sysstat, GPtrArray *words, double time_s) {
    Section *section = sysstat->section;
    g_autofree char *time = NULL;
    if (!isnan(time_s)) {
        sysstat->has_local_time = true;
        sysstat->has_no_interval = time_s == sysstat->headings_s && section->paragraphs == 1;
        time = sysstat_clock_advance(&section->clock, time_s);
    } else if (section->topic == PROCESSES) {
        time = g_strdup(g_ptr_array_steal_index(words, 0)); /* pidstat -H counts seconds since 1970 */
    }
    if (section->topic == PROCESSES)
        rejoin_command(words, section->headings->len);
    g_autofree char *thing = thing_of(section, words);
    MonitorRow row = {time ?: sysstat->stamp, time ? 0 : section->paragraphs, thing};
    bool is_boot = sysstat->starts_at_boot && row.sample == 1;
    if (row.sample && sysstat->starts_at_boot && !is_boot)
        row.sample--;
    if (sysstat->first_topic == TOPICS)
        sysstat->first_topic = section->topic;
    return (time || isnan(time_s)) &&
           monitor_add((is_boot ? sysstat->since_boot : sysstat->samples)[section->topic], row,
                       section->headings, words);
}

static bool has_number(const GPtrArray *words) {
    for (guint i = 0; i < words->len; i++)
        if (monitor_number(words->pdata[i], &(double){0}))
            return true;
    return false;
}

/* False if the line should have made sense, and did not. */
static bool take_line(Sysstat *sysstat, GPtrArray *words) {
    const char *first = words->len ? words->pdata[0] : NULL;
    if (!first) {
        sysstat->section = NULL;
        return true;
    }
    if (g_str_equal(first, "Linux") && words->len > 3) {
        take_banner(sysstat, words);
        return true;
    }
    if (g_str_equal(first, "#") && words->len > 2)
        g_ptr_array_remove_range(words, 0, 2);
    else if (g_str_equal(first, "avg-cpu:"))
        g_ptr_array_remove_index(words, 0);
    else if ((g_str_has_suffix(first, ":") && !g_str_equal(first, "Device:")) ||
             (words->len > 1 && g_str_equal(words->pdata[1], ":")))
        return true; /* "Average:", in any language */
    double time_s = sysstat_take_time(words);
    if (!words->len || g_str_equal(words->pdata[0], "LINUX") ||
        (!sysstat->section && take_stamp(sysstat, words)))
        return true; /* sar notes a LINUX RESTART */
    if (has_number(words))
        return sysstat->section && take_numbers(sysstat, words, time_s);
    return take_headings(sysstat, words, time_s);
}

static void remark_on_guesses(const Sysstat *sysstat, bool has_later) {
    if (sysstat->has_local_time && sysstat->guessed_date)
        input_remark(sysstat->input,
                     "The date's order of day and month was guessed from its spelling; the option "
                     "dates settles it.");
    if (sysstat->has_local_time)
        zone_remark(sysstat->input, sysstat->options);
    if (sysstat->has_no_interval)
        input_remark(sysstat->input,
                     "The tool was given no interval, so its rates average the time since boot.");
    if (sysstat->starts_at_boot)
        input_remark(
            sysstat->input,
            has_later ? "iostat's first report averages the time since boot, and is set apart as since_boot."
                      : "This one report averages the time since boot; iostat -y 1 shows the present.");
}

static bool add_table(Value *value, const char *field, const Monitor *monitor, const Value *options,
                      GError **error) {
    Value *table = monitor_rows(monitor) ? monitor_table(monitor, options, error) : NULL;
    if (table)
        value_set(value, field, table);
    return table || !monitor_rows(monitor);
}

static Value *gather(const Sysstat *sysstat, size_t topic, GError **error) {
    bool has_later = monitor_rows(sysstat->samples[topic]) > 0;
    Monitor *const *monitors = has_later ? sysstat->samples : sysstat->since_boot;
    g_autoptr(Value) value = monitor_table(monitors[topic], sysstat->options, error);
    /* The option `columns` is about the main table. */
    g_autoptr(Value) options = value_record();
    if (value_get(sysstat->options, "zone"))
        value_set(options, "zone", value_ref(value_get(sysstat->options, "zone")));
    for (size_t i = 0; value && i < TOPICS; i++)
        if (i != topic && !add_table(value, topics[i].field, monitors[i], options, error))
            return NULL;
    if (!value || !add_table(value, "since_boot", sysstat->since_boot[topic], options, error))
        return NULL;
    remark_on_guesses(sysstat, has_later);
    return g_steal_pointer(&value);
}

static bool recognise_iostat(const char *head) {
    return (strstr(head, "avg-cpu") || strstr(head, "Device")) &&
           text_matches("^avg-cpu: +%user|^Device:? +(tps|r/s|rrqm/s) |^ +(tps|r/s) .* Device$", head);
}

static Value *read_sysstat(Input *input, const Value *options, GError **error) {
    g_autofree char *head = text_from_terminal(input_head(input), strlen(input_head(input)));
    bool is_iostat = recognise_iostat(head);
    g_auto(Sysstat)
        sysstat = {input,
                   options,
                   .twelve_hours = text_matches("\\d:\\d\\d [AP]M", head),
                   .starts_at_boot = is_iostat && !text_matches("CPU\\)\\n\\n\\n", head),
                   .midnight_s = NAN,
                   .date_shape = g_regex_new("^\\d+[-/.]\\d+[-/.]\\d+(T[-+:\\d]+)?$", G_REGEX_RAW, 0, NULL),
                   .sections = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, section_free),
                   .first_topic = TOPICS};
    for (size_t i = 0; i < TOPICS; i++)
        sysstat.samples[i] = monitor_new(input), sysstat.since_boot[i] = monitor_new(input);
    for (Slice line; input_line(input, &line);) {
        g_autofree char *copy = text_from_terminal(line.start, line.length); /* it colours a terminal */
        g_autoptr(GPtrArray) words = monitor_words(copy);
        if (!take_line(&sysstat, words))
            input_reject(input, line);
    }
    size_t topic = sysstat.first_topic;
    if (is_iostat && monitor_rows(sysstat.samples[DEVICES]) + monitor_rows(sysstat.since_boot[DEVICES]))
        topic = DEVICES;
    if (topic < TOPICS && monitor_rows(sysstat.samples[topic]) + monitor_rows(sysstat.since_boot[topic]))
        return gather(&sysstat, topic, error);
    fail(error,
         "%s has no samples under a first line \"Linux ...\" with a date that can be read; keep that line, "
         "and run the tool with LC_ALL=C",
         input->name);
    return NULL;
}

#define TIME_OF_DAY "^\\d\\d[:.]\\d\\d[:.]\\d\\d( [AaPp][Mm])? +"

static bool recognise_pidstat(const char *head) {
    return strstr(head, " Command") &&
           text_matches("(" TIME_OF_DAY "|^# +Time +)((UID|USER) +)?(PID|TGID) .* Command$", head);
}

static bool recognise_mpstat(const char *head) {
    return strstr(head, "CPU ") &&
           text_matches(TIME_OF_DAY "CPU +(%usr +%nice +%sys +%iowait +%irq|intr/s)", head);
}

static bool recognise_sar(const char *head) {
    return strstr(head, "Linux ") && text_matches("^Linux \\S+ \\(.*\\)\\s+\\d", head) &&
           text_matches(TIME_OF_DAY "\\S", head);
}

static const Plot plots[] = {
    {"The CPU time of the busiest processes, as a share of one processor.", {"cpu"}, .by = "pid"},
    {"The resident memory of the largest processes.", {"rss"}, .by = "pid"},
    {"How much of its time each processor was idle.", {"idle"}, .by = "processor"},
    {"How much of the time the busiest devices had a request in hand.", {"util"}, .by = "device"},
    {"What was read from the busiest devices.", {"read"}, .by = "device"},
    {"What was written to the busiest devices.", {"written"}, .by = "device"},
    {"What the busiest interfaces received.", {"received"}, .by = "interface"},
    {"Memory.", {"used", "cache", "available"}, .label = "memory"},
    {0}};

const Reader reader_iostat = {
    "iostat", "iostat's reports on devices", recognise_iostat, read_sysstat, {.plots = plots}};
const Reader reader_pidstat = {
    "pidstat", "pidstat's reports on processes", recognise_pidstat, read_sysstat, {.plots = plots}};
const Reader reader_mpstat = {
    "mpstat", "mpstat's reports on processors", recognise_mpstat, read_sysstat, {.plots = plots}};
const Reader reader_sar = {"sar", "sar's reports", recognise_sar, read_sysstat, {.plots = plots}};
