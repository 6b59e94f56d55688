#include "readers/reader.h"

#include "base/suggest.h"
#include "base/text.h"

/* The row NAME stands for the Reader reader_NAME. */
// clang-format off
#define READERS(ROW) \
    ROW(perf_data) \
    ROW(time) \
    ROW(gprof) \
    ROW(massif) \
    ROW(memcheck) \
    ROW(callgrind) \
    ROW(cachegrind) \
    ROW(perf_stat) \
    ROW(hyperfine) \
    ROW(strace) \
    ROW(ltrace) \
    ROW(wrk) \
    ROW(iperf3) \
    ROW(vmstat) \
    ROW(iostat) \
    ROW(pidstat) \
    ROW(mpstat) \
    ROW(sar) \
    ROW(histogram) \
    ROW(prometheus) \
    ROW(grafana) \
    ROW(access_log) \
    ROW(pattern) \
    ROW(jsonl) \
    ROW(json) \
    ROW(perf_script) \
    ROW(bpftrace) \
    ROW(bcc) \
    ROW(folded) \
    ROW(tsv) \
    ROW(csv)
// clang-format on

#define DECLARATION(name) extern const Reader reader_##name;
#define ADDRESS(name) &reader_##name,

READERS(DECLARATION)
const Reader *const readers[] = {READERS(ADDRESS) NULL};

static char *format_names(void) {
    GString *names = g_string_new(NULL);
    for (const Reader *const *reader = readers; *reader; reader++)
        text_list_add(names, "%s", (*reader)->name);
    return g_string_free(names, FALSE);
}

const Reader *reader_find(const char *name, GError **error) {
    g_auto(Suggester) names = suggester_for(name);
    for (const Reader *const *reader = readers; *reader; reader++) {
        if (g_str_equal(name, (*reader)->name))
            return *reader;
        suggester_offer(&names, (*reader)->name);
    }
    g_autofree char *all = format_names();
    if (names.nearest)
        fail(error, "there is no format \"%s\"%s", name, suggester_hint(&names));
    else
        fail(error, "there is no format \"%s\"; choose from %s", name, all);
    return NULL;
}

const Reader *reader_recognise(Input *input, GError **error) {
    const char *head = input_head(input);
    if (!input_check(input, error))
        return NULL;
    for (const Reader *const *reader = readers; *reader; reader++)
        if ((*reader)->recognise(head))
            return *reader;
    g_autofree char *all = format_names();
    if (!input_has_more(input))
        fail(error, "%s is empty", input->name);
    else if (memchr(input->next, '\0', input->end - input->next))
        fail(error,
             "%s has a NUL byte, so it is no plain text; unpack it, save it as CSV, or give its encoding",
             input->name);
    else
        fail(error, "%s is in no format that perfnote recognises; the formats are %s", input->name, all);
    return NULL;
}

Value *reader_read(const Reader *reader, Input *input, const Value *options, Value *about, GError **error) {
    if (!reader && !(reader = reader_recognise(input, error)))
        return NULL;
    g_autoptr(GError) failure = NULL;
    g_autoptr(Value) value = reader->read(input, options, &failure);
    /* An input that ended early is the cause of whatever the reader then missed. */
    if (!input_check(input, error))
        return NULL;
    if (!value) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return NULL;
    }
    if (about)
        value_set(about, "format", value_text(reader->name));
    if (about && input->remarks)
        value_set(about, "remarks", value_text(input->remarks));
    if (about && input->unreadable) {
        value_set(about, "unreadable", value_number((double)input->unreadable, UNIT_NONE));
        value_set(about, "first_unreadable", value_text(input->first_unreadable));
    }
    return g_steal_pointer(&value);
}

Value *reader_read_output(const Reader *reader, const GString *out, const GString *err, const Value *options,
                          Value *about, GError **error) {
    bool on_err = err && reader->recognise(err->str) && !(out && reader->recognise(out->str));
    const GString *stream = on_err ? err : out;
    if (!stream) {
        fail(error, "it printed too much to keep; write that to a file, and read it with a data block");
        return NULL;
    }
    g_autoptr(Input) input = input_from_bytes(stream->str, stream->len, "the output");
    return reader_read(reader, input, options, about, error);
}
