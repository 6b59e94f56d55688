/* GNU time's -v report: a line `\tWords: number` for each figure. Names are those of bench's columns. */
#include "readers/reader.h"

#include <math.h>

static const struct {
    const char *words, *name;
    Unit unit;
    double factor;
} figures[] = {
    {"Elapsed (wall clock) time (h:mm:ss or m:ss): ", "wall", {.time = 1}, 1},
    {"User time (seconds): ", "user", {.time = 1}, 1},
    {"System time (seconds): ", "system", {.time = 1}, 1},
    {"Percent of CPU this job got: ", "cpu", {.style = STYLE_PERCENT}, 0.01},
    {"Maximum resident set size (kbytes): ", "max_rss", {.data = 1}, 1024},
    {"Minor (reclaiming a frame) page faults: ", "minor_faults", {0}, 1},
    {"Major (requiring I/O) page faults: ", "major_faults", {0}, 1},
    {"Voluntary context switches: ", "voluntary_switches", {0}, 1},
    {"Involuntary context switches: ", "involuntary_switches", {0}, 1},
    /* getrusage counts blocks of 512 bytes, whatever the file system's own size. */
    {"File system inputs: ", "read", {.data = 1}, 512},
    {"File system outputs: ", "written", {.data = 1}, 512},
    {"Exit status: ", "status", {0}, 1},
};

static bool recognise(const char *head) {
    return strstr(head, "Command being timed: ") && strstr(head, "User time (seconds): ");
}

/* A number, or h:mm:ss. NaN for the "?%" of a command too short to time. */
static double sexagesimal(const char *text) {
    double number = 0;
    for (char *end;; text = end + 1) {
        number = number * 60 + g_ascii_strtod(text, &end);
        if (end == text || *end != ':')
            return end == text ? NAN : number;
    }
}

static Value *read_report(Input *input, const Value *options, GError **error) {
    (void)options;
    double numbers[G_N_ELEMENTS(figures)];
    bool found[G_N_ELEMENTS(figures)] = {0};
    double signal = 0;
    for (Slice line; input_line(input, &line);) {
        const char *text = g_strchug(line.start);
        if (g_str_has_prefix(text, "Command terminated by signal "))
            signal = sexagesimal(strrchr(text, ' '));
        for (size_t i = 0; i < G_N_ELEMENTS(figures); i++) {
            if (!g_str_has_prefix(text, figures[i].words))
                continue;
            if (found[i]) {
                fail_at(error, input_place(input), "a second report of time -v; read one at a time");
                return NULL;
            }
            found[i] = true;
            numbers[i] = sexagesimal(text + strlen(figures[i].words)) * figures[i].factor;
        }
    }
    g_autoptr(Value) record = value_record();
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++) {
        if (!found[i]) {
            fail(error, "%s holds no whole report of time -v; run the command under /usr/bin/time -v",
                 input->name);
            return NULL;
        }
        value_set(record, figures[i].name, value_number(numbers[i], figures[i].unit));
    }
    /* time reports the status of a command that was killed as 0. */
    if (signal)
        value_set(record, "status", value_number(128 + signal, UNIT_NONE));
    return g_steal_pointer(&record);
}

const Reader reader_time = {"time", "GNU time -v", recognise, read_report,
                            .view = {"What the command used, as time -v reports it."}};
