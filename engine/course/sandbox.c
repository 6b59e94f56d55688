/* The sandbox from outside: starting it, and watching its time and memory. */
#include "course/sandbox.h"

#include "os/clock.h"
#include "os/file.h"
#include "os/lineage.h"
#include "os/process.h"

#include <math.h>
#include <sys/mman.h>
#include <unistd.h>

enum { LIMIT_WORDS = 4, CHECK_PATIENCE_S = 60, LARGEST_OUTPUT = 256 << 20 };
static const double WATCH_PERIOD_S = 0.2;

char **sandbox_command(const Sandbox *sandbox, const char *stage, const char *operand) {
    const RerunLimits *limits = &sandbox->limits;
    const int numbers[LIMIT_WORDS] = {limits->time_s, limits->memory_mib, limits->disk_mib,
                                      limits->processes};
    g_autofree char *examiner = helper_path("examiner");
    g_autoptr(GStrvBuilder) argv = g_strv_builder_new();
    g_strv_builder_add_many(argv, examiner, stage, operand, NULL);
    for (size_t i = 0; i < LIMIT_WORDS; i++) {
        g_autofree char *word = g_strdup_printf("%d", numbers[i]);
        g_strv_builder_add(argv, word);
    }
    g_strv_builder_addv(argv, (const char **)sandbox->hidden);
    return g_strv_builder_end(argv);
}

bool sandbox_parse(char **words, Sandbox *sandbox) {
    gint64 numbers[LIMIT_WORDS];
    for (size_t i = 0; i < LIMIT_WORDS; i++)
        if (!words[i] || !g_ascii_string_to_signed(words[i], 10, 1, G_MAXINT, &numbers[i], NULL))
            return false;
    *sandbox = (Sandbox){{(int)numbers[0], (int)numbers[1], (int)numbers[2], (int)numbers[3]},
                         (const char *const *)words + LIMIT_WORDS};
    return true;
}

bool sandbox_check(const Sandbox *sandbox, GError **error) {
    g_autoptr(Capture) capture = capture_new(CAPTURE_PIPE, error);
    if (!capture)
        return false;
    g_auto(GStrv) argv = sandbox_command(sandbox, "check", "/dev/null");
    g_autoptr(GError) failure = NULL;
    if (process_run(&(Command){(const char **)argv, .capture = capture}, clock_after_ns(CHECK_PATIENCE_S),
                    &failure))
        return true;
    g_autofree char *said = g_strstrip(capture_transcript(capture));
    if (loop_interrupted())
        return fail(error, "interrupted");
    return fail(error,
                "students' code runs only in a sandbox, and none can be made here (%s); install bubblewrap "
                "0.8 or later, on a machine that allows user namespaces",
                *said ? said : failure->message);
}

/* An rlimit would cap each process and not their sum, and would count address space that is never touched. */
static double resident_mib(pid_t launcher) {
    g_autoptr(GArray) pids = descendants_of(launcher);
    double kib = 0;
    for (unsigned i = 0; i < pids->len; i++) {
        g_autofree char *path = g_strdup_printf("/proc/%d/status", g_array_index(pids, pid_t, i));
        g_autofree char *status = file_read_kernel(path);
        double used = kernel_number(status, "\nRssAnon:", 0) + kernel_number(status, "\nRssShmem:", 0) +
                      kernel_number(status, "\nVmSwap:", 0);
        kib += isnan(used) ? 0 : used;
    }
    return kib / 1024;
}

static RerunState watch(Process *process, const RerunLimits *limits, GError **error) {
    int64_t deadline_ns = clock_after_ns(limits->time_s);
    while (loop_wait(process_ended(process), clock_after_ns(WATCH_PERIOD_S)) == WAIT_TIMED_OUT) {
        if (clock_now_ns() > deadline_ns) {
            fail(error, "timed out after %d s", limits->time_s);
            return RERUN_TIMED_OUT;
        }
        if (resident_mib(process_launcher(process)) > limits->memory_mib) {
            fail(error, "was killed for using more than %d MiB of memory", limits->memory_mib);
            return RERUN_KILLED;
        }
    }
    Exit exit;
    if (!process_wait(process, deadline_ns, &exit, error))
        return RERUN_LOST;
    if (exit_check(&exit, error))
        return RERUN_MEASURED;
    /* Only something outside can signal bubblewrap itself, as when a job is cancelled. */
    return exit.signal ? RERUN_LOST : RERUN_KILLED;
}

RerunState sandbox_run(const Sandbox *sandbox, const char *input, GBytes **output, GError **error) {
    g_auto(Fd) out = memfd_create("output", MFD_CLOEXEC);
    if (out < 0) {
        fail_errno(error, "cannot make room for a record");
        return RERUN_LOST;
    }
    g_auto(GStrv) argv = sandbox_command(sandbox, "enter", input);
    g_autoptr(Capture) capture = capture_new(CAPTURE_PIPE, error);
    Command command = {(const char **)argv, .capture = capture, .output_fd = out};
    g_autoptr(Process) process = capture ? process_new(&command, error) : NULL;
    if (!process)
        return RERUN_LOST;
    process_start(process);
    RerunState state = watch(process, &sandbox->limits, error);
    g_autofree char *said = g_strstrip(capture_transcript(capture));
    if (state == RERUN_KILLED && *said)
        g_prefix_error(error, "%.400s; the run ", said);
    if (state != RERUN_MEASURED)
        return state;
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", out);
    *output = file_read(path, LARGEST_OUTPUT, error);
    return *output ? RERUN_MEASURED : RERUN_KILLED;
}
