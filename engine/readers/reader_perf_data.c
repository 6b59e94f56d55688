/* perf record's own file. Only perf can name its addresses, so perf script prints it into a temporary file.
 */
#include "os/process.h"
#include "readers/reader.h"

#include <unistd.h>

extern const Reader reader_perf_script;

static bool run_perf_script(const Input *input, int output_fd, GError **error) {
    g_autofree char *perf = g_find_program_in_path("perf");
    if (!perf)
        return fail(error, "%s can only be read through perf; install linux-perf", input->name);
    g_autoptr(Capture) complaints = capture_new(CAPTURE_PIPE, error);
    if (!complaints)
        return false;
    g_autofree char *path = g_canonicalize_filename(input->path, NULL);
    /* Otherwise perf may ask a server for debug information. */
    g_auto(GStrv) environment = g_environ_unsetenv(g_get_environ(), "DEBUGINFOD_URLS");
    Command command = {.argv = (const char *[]){perf, "script", "-i", path, NULL},
                       .environment = (const char *const *)environment,
                       .capture = complaints,
                       .output_fd = output_fd};
    g_autoptr(GError) failure = NULL;
    if (process_run(&command, G_MAXINT64, &failure))
        return true;
    g_autofree char *said = capture_transcript(complaints);
    return fail(error, "cannot read %s: perf script %s: %s", input->name, failure->message,
                g_strdelimit(g_strstrip(said), "\n", ' '));
}

static Value *read_through_perf(Input *input, const Value *options, GError **error) {
    if (!input->path) {
        fail(error, "perf reads its data only from a file; name the file, or pipe it through perf script");
        return NULL;
    }
    g_autofree char *path = NULL;
    int fd = g_file_open_tmp("perfnote-XXXXXX", &path, error);
    if (fd < 0)
        return NULL;
    unlink(path);
    g_autofree char *name = g_strconcat("perf script of ", input->name, NULL);
    g_autoptr(Input) script = input_from_fd(fd, name);
    if (!run_perf_script(input, fd, error))
        return NULL;
    lseek(fd, 0, SEEK_SET);
    Value *value = reader_read(&reader_perf_script, script, options, NULL, error);
    input->unreadable = script->unreadable;
    input->first_unreadable = g_steal_pointer(&script->first_unreadable);
    return value;
}

static bool recognise(const char *head) {
    return g_str_has_prefix(head, "PERFILE2");
}

const Reader reader_perf_data = {"perf-data", "perf record's file, read through perf", recognise,
                                 .read = read_through_perf};
