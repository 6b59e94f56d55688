/* {c NAME}: compiles its body and its files into the program ./NAME. {c NAME.h} writes a header for others.
 */
#include "base/text.h"
#include "blocks/c_assembly.h"
#include "blocks/c_subject.h"
#include "blocks/solutions.h"
#include "os/file.h"
#include "os/path.h"

#include <string.h>
#include <unistd.h>

static const Option options[] = {
    {"file", OPTION_FILES, .summary = "sources and headers, besides or instead of the body"},
    {"cflags", OPTION_TEXT, "flags for the compiler, which always gets -g first", .fallback = "-O2"},
    {"libs", OPTION_TEXT, .summary = "flags for the linker, which always gets -pthread -lm last"},
    {"cc", OPTION_TEXT, "the compiler", .fallback = "cc"},
    {"assembly", OPTION_WORDS, .summary = "functions whose machine code is shown"},
    {"diff", OPTION_TEXT, "another c block: only the changes from its source are shown", .showing = true},
    {0},
};

static bool is_header(const char *name) {
    return g_str_has_suffix(name, ".h") || g_str_has_suffix(name, ".hpp");
}

static bool add_words(GStrvBuilder *argv, const Outcome *outcome, const char *option, GError **error) {
    const char *text = value_get_text(outcome->options, option);
    g_auto(GStrv) words = NULL;
    if (text && text[strspn(text, " ")] && !g_shell_parse_argv(text, NULL, &words, NULL))
        return fail_at(error, block_option_place(outcome->block, option), "a quote in %s is never closed",
                       option);
    if (words)
        g_strv_builder_addv(argv, (const char **)words);
    return true;
}

static bool compute(Outcome *outcome, Scope *scope, GError **error) {
    (void)scope;
    if (!outcome->block->name)
        return fail(error, "a c block needs a name, which becomes the program ./NAME: write {c NAME}");
    if (!block_has_body(outcome->block) && !setting_get(outcome->block->fence->options, "file"))
        return fail(error, "this c block has no source; give it a body, or file=");
    if (is_header(outcome->block->name) && value_get(outcome->options, "assembly"))
        return fail_at(error, block_option_place(outcome->block, "assembly"),
                       "a header has no machine code; give assembly to a block that includes it");
    const char *compiler = value_get_text(outcome->options, "cc");
    if (compiler && !compiler[strspn(compiler, " ")])
        return fail_at(error, block_option_place(outcome->block, "cc"),
                       "cc is empty; name a compiler, or leave it out");
    outcome->value = value_text(outcome->block->name);
    g_autoptr(GStrvBuilder) unused = g_strv_builder_new();
    return add_words(unused, outcome, "cc", error) && add_words(unused, outcome, "cflags", error) &&
           add_words(unused, outcome, "libs", error);
}

/* #line makes the compiler's messages, and the debug information, point into the notebook. */
static bool write_body(const Block *block, const Execution *execution, const char *name, GError **error) {
    g_autofree char *notebook = path_real(block->fence->body_place.file);
    g_autofree char *quoted = g_strescape(notebook ? notebook : "", NULL);
    g_autofree char *source =
        g_strdup_printf("#line %d \"%s\"\n%s", block->fence->body_place.line, quoted, block->fence->body);
    g_autofree char *path = g_build_filename(execution->work_folder, name, NULL);
    return file_replace(path, source, strlen(source), error);
}

/* The flags that the author chose, as the page shows them. */
static char *shown_command(const Outcome *outcome) {
    return g_strjoin(" ", value_get_text(outcome->options, "cc"), "-g",
                     value_get_text(outcome->options, "cflags"), value_get_text(outcome->options, "libs"),
                     NULL);
}

static char **compiler_argv(const Outcome *outcome, const Execution *execution, const char *body_file) {
    g_autoptr(GStrvBuilder) argv = g_strv_builder_new();
    add_words(argv, outcome, "cc", NULL);
    /* The list of headers goes to standard output, which a compiler does not otherwise use. */
    g_strv_builder_add_many(argv, "-g", "-MMD", "-MF", "-", "-MT", "", "-iquote", ".", "-iquote",
                            execution->notebook_folder, NULL);
    add_words(argv, outcome, "cflags", NULL);
    g_strv_builder_add_many(argv, "-o", outcome->block->name, body_file, NULL);
    g_auto(GStrv) files = option_words(outcome->options, "file");
    for (char **file = files; *file; file++) {
        g_autofree char *path = path_from(execution->notebook_folder, *file);
        g_autofree char *folder = g_path_get_dirname(path);
        g_strv_builder_add_many(argv, "-iquote", folder, is_header(path) ? NULL : path, NULL);
    }
    add_words(argv, outcome, "libs", NULL);
    g_strv_builder_add_many(argv, "-pthread", "-lm", NULL);
    return g_strv_builder_end(argv);
}

static void note_source(const Execution *execution, Result *result, const char *name) {
    g_autofree char *path = path_from(execution->work_folder, name);
    /* As bytes, since a compiler takes other encodings than UTF-8, and quotes them. */
    g_autoptr(GBytes) source = file_read(path, G_MAXINT, NULL);
    execution_add_input(execution, result, path);
    if (source && source_has_solution(g_bytes_get_data(source, NULL) ?: ""))
        value_set_flag(result->details, "has_solution");
}

/* RULES is in Make's syntax, where a backslash protects a space or # and $$ is a dollar. */
static void note_sources(const Execution *execution, Result *result, const char *rules) {
    g_autoptr(GString) name = g_string_new(NULL);
    for (const char *at = rules; *at; at++) {
        bool escaped = (at[0] == '\\' && (at[1] == ' ' || at[1] == '#')) || (at[0] == '$' && at[1] == '$');
        at += escaped;
        if (escaped || !g_ascii_isspace(*at)) {
            g_string_append_c(name, *at);
            continue;
        }
        if (name->len > 1)
            note_source(execution, result, name->str);
        g_string_truncate(name, 0);
    }
}

/* With paths as the user would type them. */
static char *compiler_messages(Capture *capture) {
    const GString *bytes = capture_stream(capture, STDERR_FILENO);
    g_autofree char *messages = bytes && bytes->len < 1 << 16 ? text_from_terminal(bytes->str, bytes->len)
                                                              : capture_transcript(capture);
    g_autofree char *here = path_real(".");
    g_autofree char *prefix = g_strconcat(here && here[1] ? here : "/nowhere", "/", NULL);
    g_auto(GStrv) pieces = g_strsplit(messages, prefix, -1);
    return g_strjoinv("", pieces);
}

static bool compile(const Outcome *outcome, Execution *execution, const char *body_file, Result *result,
                    GError **error) {
    g_auto(GStrv) argv = compiler_argv(outcome, execution, body_file);
    g_autoptr(Capture) capture = capture_new(CAPTURE_PIPE, error);
    if (!capture)
        return false;
    Command command = {(const char **)argv, shell_command(execution->shell).environment,
                       execution->work_folder, .capture = capture};
    bool compiled = process_run(&command, execution->deadline_ns, error);
    const GString *rules = capture_stream(capture, STDOUT_FILENO);
    note_sources(execution, result, rules ? rules->str : "");
    result->output = compiler_messages(capture);
    if (!compiled && *result->output)
        g_prefix_error(error, "did not compile: %s ", argv[0]);
    return compiled;
}

static bool execute(const Outcome *outcome, Execution *execution, Result *result, GError **error) {
    const Block *block = outcome->block;
    g_auto(GStrv) files = option_words(outcome->options, "file");
    Value *sources = value_record();
    value_set(result->details, "sources", sources);
    for (char **file = files; *file; file++) {
        g_autofree char *path = path_from(execution->notebook_folder, *file);
        g_autofree char *source = source_read(path, NULL);
        if (source)
            value_set(sources, *file, value_text(source));
        note_source(execution, result, path);
    }
    result->value = value_text(block->name);
    if (is_header(block->name))
        return write_body(block, execution, block->name, error);
    g_autofree char *body_file = block_has_body(block) ? g_strconcat(block->name, ".c", NULL) : NULL;
    if ((body_file && !write_body(block, execution, body_file, error)) ||
        !compile(outcome, execution, body_file, result, error))
        return false;
    c_assembly_record(outcome, execution, result);
    return true;
}

static void show_sources(const Outcome *outcome, Display *display) {
    g_autofree char *command = shown_command(outcome);
    g_autoptr(GArray) sources = c_subject_sources(outcome, display);
    for (unsigned i = 0; i < sources->len; i++) {
        const SubjectSource *source = &g_array_index(sources, SubjectSource, i);
        const char *name = source->name ? source->name : outcome->block->name;
        g_autofree char *title =
            name && is_header(name) ? g_strdup(source->name) : g_strjoin(" ", command, source->name, NULL);
        display_add(display, EXHIBIT_CODE, title, source->text)->language = "c";
    }
}

static void show_changes(const Outcome *outcome, const Block *base, Display *display) {
    g_autofree char *diff = c_subject_diff(outcome, evaluation_outcome(display->evaluation, base), display);
    g_autofree char *command = shown_command(outcome);
    g_autofree char *title = g_strdup_printf("%s; changes from %s", command, base->name);
    display_add(display, EXHIBIT_CODE, title, *diff ? diff : "The source is the same.")->language = "diff";
}

static bool present(const Outcome *outcome, Display *display, GError **error) {
    const Block *block = outcome->block, *base = c_subject_base(outcome, display->evaluation->plan, NULL);
    if (base && block_is_in_edition(base, display->solutions))
        show_changes(outcome, base, display);
    else
        show_sources(outcome, display);
    /* A compiler quotes the lines that it complains of. */
    const Value *details = outcome->result ? outcome->result->details : NULL;
    if (display->solutions ||
        !(value_get_flag(details, "has_solution") || source_has_solution(block->fence->body)))
        display_output(display, outcome);
    return c_assembly_present(outcome, display, error);
}

const Kind kind_c = {.name = "c",
                     .summary = "compiles C into the program ./NAME",
                     .role = ROLE_EXECUTES,
                     .options = {options},
                     .compute = compute,
                     .execute = execute,
                     .present = present};
