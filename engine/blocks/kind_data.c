/* {data}: reads its body or a file, in one of the formats of readers/. */
#include "blocks/execution.h"
#include "blocks/reading.h"
#include "os/path.h"
#include "readers/reader.h"

enum { INLINE_ROWS_SHOWN = 100 };

/* Readers take those that concern them from the block's record of options. */
static const Option options[] = {
    {"file", OPTION_FILES, "the file to read, in the work folder or beside the notebook",
     .may_be_made = true},
    {"format", OPTION_TEXT, .summary = "its format; by default, recognised from its content"},
    {"event", OPTION_TEXT, .summary = "which event of a profile, or map of bpftrace; by default, the first"},
    {"columns", OPTION_MAP, .summary = "the unit or type of columns: {latency: ms, id: text, at: instant}"},
    {"decimal", OPTION_CHOICE, "the decimal mark, where numbers such as 1,234 leave it open",
     .choices = (const char *const[]){"point", "comma", NULL}},
    {"dates", OPTION_CHOICE, "the order of day and month, where dates such as 01/02/2026 leave it open",
     .choices = (const char *const[]){"dmy", "mdy", NULL}},
    {0},
};

/* *READER is NULL if the block leaves its format to be recognised. */
static bool find_reader(const Outcome *outcome, const Reader **reader, GError **error) {
    const char *format = value_get_text(outcome->options, "format");
    *reader = format ? reader_find(format, error) : NULL;
    return *reader || !format || error_locate(error, block_option_place(outcome->block, "format"));
}

static Input *open_body(const Block *block) {
    const Fence *fence = block->fence;
    Input *input = input_from_bytes(fence->body, strlen(fence->body), fence->body_place.file);
    input->line = fence->body_place.line - 1;
    return input;
}

/* What a block above has just made comes before what lies beside the notebook. */
static Input *open_file(const char *name, Execution *execution, Result *result, GError **error) {
    g_autofree char *made = path_from(shell_command(execution->shell).folder, name);
    g_autofree char *beside = path_from(execution->notebook_folder, name);
    bool is_made = g_file_test(made, G_FILE_TEST_EXISTS);
    if (!is_made && !g_file_test(beside, G_FILE_TEST_EXISTS)) {
        fail(error, "there is no %s, in the work folder or beside the notebook", name);
        return NULL;
    }
    Input *input = input_open(is_made ? made : beside, name, error);
    if (input)
        execution_add_input(execution, result, is_made ? made : name);
    return input;
}

static bool compute(Outcome *outcome, Scope *scope, GError **error) {
    (void)scope;
    const Reader *reader;
    g_auto(GStrv) files = option_words(outcome->options, "file");
    if (!find_reader(outcome, &reader, error))
        return false;
    if ((*files != NULL) == block_has_body(outcome->block))
        return fail(error, "a data block takes either file= or text in its body");
    if (*files)
        return !files[1] || fail(error, "a data block reads one file; use a block for each");
    g_autoptr(Input) input = open_body(outcome->block);
    outcome->value = reader_read(reader, input, outcome->options, NULL, error);
    return outcome->value != NULL;
}

static bool execute(const Outcome *outcome, Execution *execution, Result *result, GError **error) {
    const Reader *reader;
    if (!find_reader(outcome, &reader, error))
        return false;
    g_auto(GStrv) files = option_words(outcome->options, "file");
    g_autoptr(Input) input = *files ? open_file(*files, execution, result, error) : open_body(outcome->block);
    result->value = input ? reader_read(reader, input, outcome->options, result->details, error) : NULL;
    g_prefix_error(error, "failed: ");
    return result->value != NULL;
}

static bool present(const Outcome *outcome, Display *display, GError **error) {
    if (outcome->state != OUTCOME_DONE || !outcome->result->value)
        return true;
    const Value *about = outcome->result->details;
    const Reader *reader = reader_find(value_get_text(about, "format") ?: "", NULL);
    if (!block_has_body(outcome->block) || outcome->value->type != VALUE_TABLE ||
        (reader && reader->view.caption))
        return display_reading(display, outcome->value, about, error);
    display_table(display, NULL, value_ref(outcome->value), INLINE_ROWS_SHOWN);
    display_reading_remarks(display, about);
    return true;
}

const Kind kind_data = {.name = "data",
                        .summary = "reads a table, or a tool's output, from its body or a file",
                        .role = ROLE_EXECUTES,
                        .options = {options},
                        .compute = compute,
                        .execute = execute,
                        .present = present};
