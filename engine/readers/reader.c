#include "readers/reader.h"

#include "base/suggest.h"
#include "base/text.h"

extern const Reader reader_time, reader_gprof, reader_cachegrind, reader_callgrind;
extern const Reader reader_perf_stat, reader_hyperfine, reader_jsonl, reader_json, reader_tsv, reader_csv;
extern const Reader reader_access_log, reader_pattern;
extern const Reader reader_massif, reader_memcheck;
extern const Reader reader_strace, reader_ltrace, reader_wrk, reader_iperf3;
extern const Reader reader_perf_data, reader_perf_script, reader_bpftrace, reader_bcc, reader_folded;
extern const Reader reader_vmstat, reader_iostat, reader_pidstat, reader_mpstat, reader_sar, reader_histogram;
extern const Reader reader_prometheus, reader_grafana;

const Reader *const readers[] = {
    &reader_perf_data, &reader_time,        &reader_gprof,      &reader_massif,
    &reader_memcheck,  &reader_callgrind,   &reader_cachegrind, &reader_perf_stat,
    &reader_hyperfine, &reader_strace,      &reader_ltrace,     &reader_wrk,
    &reader_iperf3,    &reader_vmstat,      &reader_iostat,     &reader_pidstat,
    &reader_mpstat,    &reader_sar,         &reader_histogram,  &reader_prometheus,
    &reader_grafana,   &reader_access_log,  &reader_pattern,    &reader_jsonl,
    &reader_json,      &reader_perf_script, &reader_bpftrace,   &reader_bcc,
    &reader_folded,    &reader_tsv,         &reader_csv,        NULL,
};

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
    if (input_has_more(input))
        fail(error, "%s is in no format that perfnote recognises; the formats are %s", input->name, all);
    else
        fail(error, "%s is empty", input->name);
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
