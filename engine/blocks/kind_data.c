/* {data}: reads its body or a file, in one of the formats of readers/. */
#include "blocks/data_files.h"
#include "blocks/data_history.h"
#include "blocks/reading.h"
#include "calc/expression.h"
#include "model/export.h"
#include "readers/local_time.h"

enum { INLINE_ROWS_SHOWN = 100 };

/* Readers take those that concern them from the block's record of options. */
static const Option options[] = {
    {"file", OPTION_FILES, "the files or globs to read, in the work folder or beside the notebook",
     .may_be_made = true, .is_raw_data = true},
    {"format", OPTION_TEXT, .summary = "its format; by default, recognised from its content"},
    {"event", OPTION_TEXT, .summary = "which event of a profile, or map of bpftrace; by default, the first"},
    {"columns", OPTION_MAP, .summary = "the unit or type of columns: {latency: ms, id: text, at: instant}"},
    {"decimal", OPTION_CHOICE, "the decimal mark, where numbers such as 1,234 leave it open",
     .choices = (const char *const[]){"point", "comma", NULL}},
    {"dates", OPTION_CHOICE, "the order of day and month, where dates such as 01/02/2026 leave it open",
     .choices = (const char *const[]){"dmy", "mdy", NULL}},
    {"zone", OPTION_TEXT,
     .summary = "the zone of times without an offset, as in Europe/Berlin; by default, the notebook's"},
    {"encoding", OPTION_TEXT, .summary = "the files' encoding, as in windows-1252; by default, UTF-8"},
    {"pattern", OPTION_TEXT,
     .summary = "a regular expression for a line, whose named groups are the columns"},
    {"log_format", OPTION_TEXT, .summary = "the log_format of nginx that wrote an access log"},
    {"private", OPTION_WORDS,
     .summary = "the private columns of a log to read: client, user, referrer, query"},
    {"keep", OPTION_TEXT, .summary = "what to record instead: an expression in the block's own name"},
    {"values", OPTION_MAP, .summary = "what to take from each record: {fast: speed.fast.wall}"},
    {0},
};

/* *READER is NULL if the block leaves its format to be recognised. */
static bool find_reader(const Outcome *outcome, const Reader **reader, GError **error) {
    const char *implied = value_get(outcome->options, "pattern")      ? "pattern"
                          : value_get(outcome->options, "log_format") ? "access-log"
                                                                      : NULL;
    const char *format = value_get_text(outcome->options, "format") ?: implied;
    *reader = format ? reader_find(format, error) : NULL;
    return *reader || !format || error_locate(error, block_option_place(outcome->block, "format"));
}

static Input *open_body(const Block *block) {
    const Fence *fence = block->fence;
    Input *input = input_from_bytes(fence->body, strlen(fence->body), fence->body_place.file);
    input->line = fence->body_place.line - 1;
    return input;
}

static bool parse_keep(const Outcome *outcome, Expression **keep, GError **error) {
    const char *text = value_get_text(outcome->options, "keep");
    Place place = block_option_place(outcome->block, "keep");
    if (text && !outcome->block->value_name)
        return fail_at(error, place, "keep needs the block to have a name, which stands for what was read");
    *keep = text ? expression_parse(text, place, error) : NULL;
    return *keep || !text;
}

/* Takes READ, which may be NULL. */
static Value *cut_down(Value *read, const Expression *keep, const Block *block, const Scope *above,
                       GError **error) {
    if (!read || !keep)
        return read;
    g_autoptr(Scope) scope = scope_new(above);
    scope_set(scope, block->value_name, read);
    return expression_evaluate(keep, scope, error);
}

static Value *read_body(const Outcome *outcome, const Reader *reader, Value *about, GError **error) {
    g_autoptr(Input) input = open_body(outcome->block);
    return reader_read(reader, input, outcome->options, about, error);
}

static bool compute(Outcome *outcome, Scope *scope, GError **error) {
    if (data_history_is_meant(outcome))
        return data_history_compute(outcome, error);
    const Reader *reader;
    g_autoptr(Expression) keep = NULL;
    g_auto(GStrv) files = option_words(outcome->options, "file");
    g_autoptr(GTimeZone) zone = zone_of_options(outcome->options, error);
    if (!zone)
        return error_locate(error, block_option_place(outcome->block, "zone"));
    if (!find_reader(outcome, &reader, error) || !parse_keep(outcome, &keep, error))
        return false;
    if ((*files != NULL) == block_has_body(outcome->block))
        return fail(error, "a data block takes either file= or text in its body%s",
                    *files ? "; an option there starts with #|" : "");
    Value *read = *files ? value_unavailable(CAUSE_PENDING, "its file has not been read yet")
                         : read_body(outcome, reader, NULL, error);
    g_autoptr(Value) kept = cut_down(read, keep, outcome->block, scope, error);
    if (kept && !*files)
        outcome->value = value_ref(kept);
    return kept != NULL;
}

/* The zone that it reads in, and the values above that `keep` names. */
static char *rests_on(const Outcome *outcome, const Scope *scope) {
    g_autoptr(GTimeZone) zone = zone_of_options(outcome->options, NULL);
    GString *text = g_string_new(zone ? g_time_zone_get_identifier(zone) : "");
    g_autoptr(Expression) keep = NULL;
    g_autoptr(Value) words = parse_keep(outcome, &keep, NULL) && keep ? expression_words(keep) : NULL;
    for (size_t i = 0; words && i < words->list->length; i++) {
        const Value *value = scope_get(scope, column_text(words->list, i));
        g_autofree char *json = value && value != scope_get(scope, "params") ? export_json(value) : NULL;
        g_string_append(text, json ?: "");
    }
    return g_string_free(text, FALSE);
}

/* The block's options, and `only_columns` if a reader may pass over the others. */
static Value *reading_options(const Outcome *outcome, const Expression *keep) {
    Value *all = value_record();
    value_set_all(all, outcome->options);
    if (keep && expression_names_its_columns(keep, outcome->block->value_name))
        value_set(all, "only_columns", expression_words(keep));
    return all;
}

static bool execute(const Outcome *outcome, Execution *execution, Result *result, GError **error) {
    if (data_history_is_meant(outcome))
        return data_history_execute(outcome, execution, result, error);
    const Reader *reader;
    g_autoptr(Expression) keep = NULL;
    if (!find_reader(outcome, &reader, error) || !parse_keep(outcome, &keep, error))
        return false;
    g_autoptr(Value) given = reading_options(outcome, keep);
    g_autoptr(DataFiles) files = NULL;
    Value *read = NULL;
    if (block_has_body(outcome->block))
        read = read_body(outcome, reader, result->details, error);
    else if ((files = data_files_open(given, execution, result, error)))
        read = data_files_read(files, reader, given, result->details, error);
    result->value = cut_down(read, keep, outcome->block, execution->scope, error);
    /* What is kept no longer has the columns that its format is shown by. */
    if (keep)
        value_set(result->details, "format", value_text(""));
    g_prefix_error(error, "failed: ");
    return result->value != NULL;
}

static bool present(const Outcome *outcome, Display *display, GError **error) {
    if (outcome->state != OUTCOME_DONE || !outcome->result->value)
        return true;
    if (data_history_made(outcome->result))
        return data_history_present(outcome, display);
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
                        .rests_on = rests_on,
                        .execute = execute,
                        .present = present};
