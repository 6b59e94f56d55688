#include "base/text.h"
#include "cli/subcommand.h"
#include "draw/flame.h"
#include "model/folded.h"
#include "model/profile_ops.h"
#include "profile/mode.h"
#include "readers/reader.h"

#include <fcntl.h>
#include <math.h>
#include <sys/stat.h>
#include <unistd.h>

enum { USUAL_FREQUENCY_HZ = 999, MOST_FREQUENCY_HZ = 20000, MOST_REVERSED_FRAMES = 1000 };

static struct {
    char *output, *base, *format, *event, *focus, *title, *mode;
    double frequency_hz;
    gboolean absolute, reverse, icicle, folded;
} given = {.frequency_hz = NAN};

static const GOptionEntry own_flags[] = {
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, &given.output, "Write to FILE, not to standard output", "FILE"},
    {"folded", 0, 0, G_OPTION_ARG_NONE, &given.folded, "Print folded stacks instead of drawing them", NULL},
    {"base", 0, 0, G_OPTION_ARG_FILENAME, &given.base, "Colour the changes from the profile in FILE", "FILE"},
    {"absolute", 0, 0, G_OPTION_ARG_NONE, &given.absolute, "Compare with the base by weight, not share",
     NULL},
    {"event", 0, 0, G_OPTION_ARG_FILENAME, &given.event, "Choose an event of the file, or one to sample",
     "NAME"},
    {"focus", 0, 0, G_OPTION_ARG_FILENAME, &given.focus, "Keep only a function and what it calls", "NAME"},
    {"reverse", 0, 0, G_OPTION_ARG_NONE, &given.reverse, "Merge stacks from their innermost function", NULL},
    {"icicle", 0, 0, G_OPTION_ARG_NONE, &given.icicle, "Hang the graph from the top", NULL},
    {"title", 0, 0, G_OPTION_ARG_FILENAME, &given.title, "Give the graph a heading", "TEXT"},
    {"format", 0, 0, G_OPTION_ARG_FILENAME, &given.format, "Name the file's format", "NAME"},
    {"mode", 0, 0, G_OPTION_ARG_FILENAME, &given.mode, "Measure cpu, offcpu, wall, heap or locks", "MODE"},
    {"frequency", 0, 0, G_OPTION_ARG_DOUBLE, &given.frequency_hz, "Sample N times a second, not 999", "N"},
    {0},
};

static bool is_standard_stream(const char *path) {
    return !path || g_str_equal(path, "-");
}

static bool is_output(const char *path) {
    struct stat in, out;
    return path && !is_standard_stream(given.output) && stat(given.output, &out) == 0 &&
           (is_standard_stream(path) ? fstat(STDIN_FILENO, &in) : stat(path, &in)) == 0 &&
           S_ISREG(in.st_mode) && in.st_dev == out.st_dev && in.st_ino == out.st_ino;
}

/* Asked first, so that a long run does not end with nowhere to go. */
static bool check_output(const char *source, GError **error) {
    if (is_standard_stream(given.output))
        return true;
    if (is_output(source) || is_output(given.base))
        return fail(error, "%s is an input too; choose another name for the output", given.output);
    if (g_file_test(given.output, G_FILE_TEST_IS_DIR))
        return fail(error, "%s is a folder; -o takes the name of a file", given.output);
    g_autofree char *folder = g_path_get_dirname(given.output);
    return access(g_file_test(given.output, G_FILE_TEST_EXISTS) ? given.output : folder, W_OK) == 0 ||
           fail_errno(error, "cannot write %s", given.output);
}

static bool check_flags(const char *source, GError **error) {
    if (given.absolute && !given.base)
        return fail(error, "--absolute is a way to compare; give --base FILE too");
    if (given.folded && given.base)
        return fail(error, "--folded prints one profile; leave out --base");
    return check_output(source, error);
}

/* A pipe is welcome here, as in <(perf script), though not in a notebook. */
static Input *open_input(const char *path, GError **error) {
    if (is_standard_stream(path))
        return input_from_fd(dup(STDIN_FILENO), "standard input");
    struct stat status;
    int fd = stat(path, &status) == 0 && S_ISFIFO(status.st_mode) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    return fd >= 0 ? input_from_fd(fd, path) : input_open(path, path, error);
}

/* VALUE, or its first field that is a profile, such as the peak in Massif's table. Borrowed. */
static const Value *profile_within(const Value *value) {
    for (size_t i = 0; value->type != VALUE_PROFILE && i < value_field_count(value); i++)
        if (value_field(value, i)->value->type == VALUE_PROFILE)
            return value_field(value, i)->value;
    return value->type == VALUE_PROFILE ? value : NULL;
}

static Value *read_profile(const char *path, GError **error) {
    const Reader *reader = given.format ? reader_find(given.format, error) : NULL;
    g_autoptr(Input) input = reader || !given.format ? open_input(path, error) : NULL;
    g_autoptr(Value) options = value_record();
    if (given.event)
        value_set(options, "event", value_text(given.event));
    g_autoptr(Value) value = input ? reader_read(reader, input, options, NULL, error) : NULL;
    if (!value)
        return NULL;
    const Value *profile = profile_within(value);
    if (!profile) {
        fail(error, "%s has no stacks: it reads as %s", input->name, value_description(value));
        return NULL;
    }
    if (input->unreadable)
        say("%zu line%s could not be read. The first is %s", input->unreadable,
            text_plural(input->unreadable), input->first_unreadable);
    if (!given.event && value_get_text(value, "other_events"))
        say("%s also has %s; --event chooses one", input->name, value_get_text(value, "other_events"));
    return value_ref(profile);
}

typedef struct {
    Value *profile;
    GError *error;
} Reading;

static void *read_base(void *data) {
    Reading *base = data;
    base->profile = read_profile(given.base, &base->error);
    return NULL;
}

/* Other readers may start a process, which only the main thread can; and a pipe cannot be looked into twice.
 */
static bool is_folded_file(const char *path) {
    if (is_standard_stream(path) || !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return false;
    g_autoptr(Input) input = input_open(path, path, NULL);
    const Reader *reader = given.format ? reader_find(given.format, NULL)
                           : input      ? reader_recognise(input, NULL)
                                        : NULL;
    return reader && g_str_equal(reader->name, "folded");
}

/* Reading takes most of the time of a comparison, so a folded base is read meanwhile. */
static Value *read_with_base(const char *path, Value **base, GError **error) {
    Reading reading = {0};
    GThread *thread = is_folded_file(given.base) ? g_thread_new("base", read_base, &reading) : NULL;
    Value *profile = read_profile(path, error);
    if (thread)
        g_thread_join(thread);
    else if (profile && given.base)
        read_base(&reading);
    *base = reading.profile;
    if (reading.error)
        g_propagate_error(profile ? error : NULL, reading.error);
    return profile;
}

static void write_folded(FILE *out, const Flame *flame) {
    g_autofree bool *chosen = flame->focus ? profile_match(flame->profile, flame->focus) : NULL;
    g_autoptr(Profile) view = flame->reverse ? profile_reverse(flame->profile, chosen, MOST_REVERSED_FRAMES)
                              : chosen       ? profile_focus(flame->profile, chosen)
                                             : NULL;
    folded_write(out, view ?: flame->profile);
}

static bool write_flame(const Value *profile, const Value *base, GError **error) {
    g_autofree char *title = text_clean(given.title ?: profile->profile->event, -1);
    g_autofree char *focus = given.focus ? text_clean(given.focus, -1) : NULL;
    Flame flame = {.profile = profile->profile,
                   .base = base ? base->profile : NULL,
                   .focus = focus,
                   .reverse = given.reverse,
                   .icicle = given.icicle,
                   .absolute = given.absolute,
                   .title = title};
    g_autoptr(GString) svg = g_string_new(NULL);
    if (given.folded ? !flame_has_stacks(&flame, error) : !flame_draw(&flame, NULL, svg, error))
        return false;
    FILE *out = is_standard_stream(given.output) ? stdout : fopen(given.output, "we");
    if (!out)
        return fail_errno(error, "cannot write %s", given.output);
    if (given.folded)
        write_folded(out, &flame);
    else
        fwrite(svg->str, 1, svg->len, out);
    if (out == stdout)
        return true;
    bool failed = ferror(out);
    return (fclose(out) == 0 && !failed) || fail_errno(error, "cannot write %s", given.output);
}

static bool check_file_call(const char *path, GError **error) {
    if (given.mode || !isnan(given.frequency_hz))
        return fail(error, "--mode and --frequency are for a command, as in: perfnote flame -- ./program");
    if (!path && isatty(STDIN_FILENO))
        return fail(error, "flame needs a FILE, stacks on standard input, or -- COMMAND");
    if (given.base && is_standard_stream(given.base) && is_standard_stream(path))
        return fail(error, "only one of the profile and its base can be standard input");
    return check_flags(path ?: "-", error);
}

static Status perform(char **operands) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Value) base = NULL;
    g_autoptr(Value) profile =
        check_file_call(*operands, &error) ? read_with_base(*operands, &base, &error) : NULL;
    return !error && write_flame(profile, base, &error) ? STATUS_WELL : say_error(error, STATUS_INVALID);
}

static bool plan_job(ProfileJob *job, GError **error) {
    bool has_frequency = !isnan(given.frequency_hz);
    job->settings = (SamplerSettings){.frequency_hz = has_frequency ? given.frequency_hz : USUAL_FREQUENCY_HZ,
                                      .event = given.event};
    if (!(job->mode = profile_mode_find(given.mode ?: profile_mode_names[0], error)))
        return false;
    if (has_frequency && (given.event || !profile_mode_takes(job->mode, "frequency")))
        return fail(error, "this profile is not sampled at a frequency; leave out --frequency");
    if (given.event && !profile_mode_takes(job->mode, "event"))
        return fail(error, "--mode %s has no use for --event; leave it out", job->mode->name);
    if (job->settings.frequency_hz < 1 || job->settings.frequency_hz > MOST_FREQUENCY_HZ)
        return fail(error, "--frequency takes a number from 1 to %d", MOST_FREQUENCY_HZ);
    g_autoptr(Value) planned = job->mode->plan(&job->settings, error);
    return planned != NULL;
}

static Status perform_on_command(char **operands, char **command) {
    g_autoptr(GError) error = NULL;
    ProfileJob job = {.command = {.argv = (const char *const *)command, .output_fd = STDERR_FILENO},
                      .deadline_ns = G_MAXINT64,
                      .interrupt_stops = true};
    if (*operands || !*command)
        fail(&error, "flame takes either a FILE or -- and a command");
    bool is_valid = !error && check_flags(NULL, &error) && plan_job(&job, &error);
    g_autoptr(Value) base = is_valid && given.base ? read_profile(given.base, &error) : NULL;
    if (error)
        return say_error(error, STATUS_INVALID);
    loop_catch_interrupts();
    ProfileEnd end;
    g_autoptr(Value) profile = profile_command(&job, &end, &error);
    if (!profile)
        return say_error(error, STATUS_PROBLEM);
    bool ended_well = end.stopped ? wait_check(WAIT_INTERRUPTED, &error) : exit_check(&end.exit, &error);
    if (!ended_well)
        say("%s %s", *command, error->message);
    g_clear_error(&error);
    if (value_get_number(profile, "lost") > 0)
        say("%.0f samples were lost; try a lower --frequency", value_get_number(profile, "lost"));
    if (!write_flame(profile, base, &error))
        return say_error(error, STATUS_PROBLEM);
    return ended_well ? STATUS_WELL : STATUS_PROBLEM;
}

const Subcommand command_flame = {.name = "flame",
                                  .operands = "[FILE | -- COMMAND...]",
                                  .most = 1,
                                  .summary =
                                      "Draw a flame graph of a profile or a command, without a notebook",
                                  .flags = {own_flags},
                                  .perform = perform,
                                  .perform_on_command = perform_on_command};
