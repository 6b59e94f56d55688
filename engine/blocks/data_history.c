#include "blocks/data_history.h"

#include "blocks/execution.h"
#include "blocks/named_values.h"
#include "calc/expression.h"
#include "model/format.h"
#include "model/store.h"
#include "os/machine.h"
#include "os/path.h"

#include <fnmatch.h>
#include <math.h>
#include <string.h>

enum { MOST_RECORDS = 10000, ROWS_SHOWN = 20 };

static const char format_name[] = "record";

bool data_history_made(const Result *result) {
    return result && g_strcmp0(value_get_text(result->details, "format"), format_name) == 0;
}

/* Finding records */

static bool is_glob(const char *name) {
    return strpbrk(name, "*?[") != NULL;
}

/* The absolute paths of the records that NAME means. */
static GPtrArray *find_records(const char *folder, const char *name) {
    GPtrArray *found = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *absolute = path_real(folder) ?: g_strdup(folder);
    g_autoptr(GPtrArray) matches = path_matching_folders(absolute, name);
    for (size_t i = 0; i < matches->len; i++) {
        g_autofree char *path = path_from(absolute, matches->pdata[i]);
        char *record = record_locate(path);
        if (record)
            g_ptr_array_add(found, record);
    }
    return found;
}

static bool covers_own_record(const Plan *plan, const char *name) {
    g_autofree char *path = plan_path(plan, name);
    g_autofree char *pattern = g_canonicalize_filename(path, NULL);
    return plan->record_path && (g_str_equal(pattern, plan->record_path) ||
                                 fnmatch(pattern, plan->record_path, FNM_PATHNAME) == 0);
}

bool data_history_is_meant(const Outcome *outcome) {
    const char *format = value_get_text(outcome->options, "format");
    g_auto(GStrv) files = option_words(outcome->options, "file");
    if (format)
        return g_str_equal(format, format_name);
    if (!*files || value_get(outcome->options, "values"))
        return value_get(outcome->options, "values") != NULL;
    g_autoptr(GPtrArray) found = find_records(outcome->plan->notebook->folder, *files);
    return found->len || covers_own_record(outcome->plan, *files);
}

bool data_history_may_be_absent(const Plan *plan, const Block *block) {
    const Setting *file = setting_get(block->fence->options, "file");
    const Setting *format = setting_get(block->fence->options, "format");
    if (!file || !file->text)
        return false;
    g_autoptr(GPtrArray) found = find_records(plan->notebook->folder, file->text);
    return found->len || covers_own_record(plan, file->text) ||
           (is_glob(file->text) && format && g_strcmp0(format->text, format_name) == 0);
}

/* Reading them */

static Value *facts_of(const Record *record) {
    Value *facts = value_record();
    value_set(facts, "date", value_instant(record->started_s));
    value_set(facts, "commit", record_commit(record));
    return facts;
}

static Value *everything_in(const Record *record) {
    Value *all = facts_of(record);
    value_set(all, "machine", value_ref(record->machine));
    if (value_get(record->derived, "params"))
        value_set(all, "params", value_ref(value_get(record->derived, "params")));
    g_autoptr(Value) values = named_values_of(record);
    value_set_all(all, values);
    return all;
}

/* Notes in ANSWERED each of the block's `values` that RECORD has. Others are gaps, which say why. */
static Value *row_of(const Record *record, const Outcome *outcome, Value *answered) {
    const Value *asked = value_get(outcome->options, "values");
    Value *row = facts_of(record);
    if (!asked)
        value_set_all(row, value_get(record->derived, "calculated"));
    g_autoptr(Value) all = everything_in(record);
    g_autoptr(Scope) scope = scope_new(NULL);
    for (size_t i = 0; i < value_field_count(all); i++)
        scope_set(scope, value_field(all, i)->name, value_ref(value_field(all, i)->value));
    for (size_t i = 0; i < value_field_count(asked); i++) {
        const Field *field = value_field(asked, i);
        g_autoptr(GError) error = NULL;
        Value *cell =
            expression_value(field->value->text, block_option_place(outcome->block, "values"), scope, &error);
        if (cell || !value_get(answered, field->name))
            value_set(answered, field->name, cell ? value_record() : value_text(error->message));
        value_set(row, field->name, cell ?: value_unavailable(CAUSE_UNMEASURED, "this record lacks it"));
    }
    /* Rows are sorted by it, so no value may take its place. */
    value_set(row, "date", value_instant(record->started_s));
    return row;
}

/* An old record may lack a value. If all do, its name is wrong. */
static bool check_answered(const Value *answered, GError **error) {
    for (size_t i = 0; i < value_field_count(answered); i++) {
        const Field *field = value_field(answered, i);
        if (field->value->type == VALUE_TEXT)
            return fail(error, "no record gives %s: %s", field->name, field->value->text);
    }
    return true;
}

static int oldest_first(const void *a, const void *b) {
    double difference =
        value_get(*(Value **)a, "date")->instant_s - value_get(*(Value **)b, "date")->instant_s;
    return (difference > 0) - (difference < 0);
}

static Value *table_of(GPtrArray *rows) {
    g_ptr_array_sort(rows, oldest_first);
    Table *table = table_new();
    for (size_t i = 0; i < rows->len; i++) {
        Value *row = rows->pdata[i];
        value_set(row, "date", value_instant(floor(value_get(row, "date")->instant_s)));
        table_add_row(table, row);
    }
    return value_table(table);
}

/* ABOUT, unless it is NULL, gains what the page says of a single record. */
static Value *read_records(const Outcome *outcome, const GPtrArray *folders, bool as_table, Value *about,
                           GError **error) {
    if (folders->len > MOST_RECORDS) {
        fail(error, "%u records match, and a block reads at most %d", folders->len, MOST_RECORDS);
        return NULL;
    }
    g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func((GDestroyNotify)value_unref);
    g_autoptr(Value) answered = value_record();
    bool whole = !as_table && !value_get(outcome->options, "values");
    for (size_t i = 0; i < folders->len; i++) {
        g_autoptr(Record) record = record_read_whole(folders->pdata[i], error);
        if (!record)
            return NULL;
        g_ptr_array_add(rows, whole ? everything_in(record) : row_of(record, outcome, answered));
        if (about && !as_table) {
            value_set(about, "commit", record_commit(record));
            value_set(about, "date", value_instant(floor(record->started_s)));
            value_set(about, "machine", value_ref(record->machine));
        }
    }
    return !check_answered(answered, error) ? NULL : as_table ? table_of(rows) : value_ref(rows->pdata[0]);
}

bool data_history_compute(Outcome *outcome, GError **error) {
    const Plan *plan = outcome->plan;
    g_auto(GStrv) files = option_words(outcome->options, "file");
    if (g_strv_length(files) != 1 || block_has_body(outcome->block))
        return fail(error, "records are named by one file=, a folder or a glob of folders");
    if (value_get(outcome->options, "keep"))
        return fail(error, "keep is for files; take a part of a record with values: {NAME: EXPRESSION}");
    /* A page is made without them. And a record that is being replaced may lack what the notebook now has. */
    if (!plan->allowed_hosts || covers_own_record(plan, *files))
        return true;
    g_autoptr(GPtrArray) folders = find_records(plan->notebook->folder, *files);
    return !folders->len || (outcome->value = read_records(outcome, folders, is_glob(*files), NULL, error));
}

static void note_other_machine(Value *about) {
    const Value *theirs = value_get(about, "machine");
    g_auto(Machine) ours = machine_describe();
    if (theirs && (g_strcmp0(value_get_text(theirs, "processor"), ours.processor) != 0 ||
                   value_get_number(theirs, "cpus") != ours.cpus))
        value_set_flag(about, "other_machine");
}

static bool fail_for_none(const Plan *plan, const char *name, Result *result, GError **error) {
    if (!is_glob(name) && !covers_own_record(plan, name))
        return fail(error, "failed: there is no record at %s; perfnote run --record makes one", name);
    result->state = RESULT_SKIPPED;
    return fail(error, "there is no record at %s yet", name);
}

bool data_history_execute(const Outcome *outcome, Execution *execution, Result *result, GError **error) {
    g_auto(GStrv) files = option_words(outcome->options, "file");
    value_set(result->details, "format", value_text(format_name));
    g_autoptr(GPtrArray) made = find_records(shell_command(execution->shell).folder, *files);
    g_autoptr(GPtrArray) folders =
        made->len ? g_ptr_array_ref(made) : find_records(execution->notebook_folder, *files);
    if (!folders->len)
        return fail_for_none(outcome->plan, *files, result, error);
    g_autofree char *replaced = outcome->plan->record_path ? path_real(outcome->plan->record_path) : NULL;
    for (size_t i = 0; i < folders->len; i++) {
        /* Its other files are named by their hashes. To rest on what this run replaces is to be stale at
         * once. */
        g_autofree char *real = path_real(folders->pdata[i]);
        g_autofree char *file = g_build_filename(folders->pdata[i], RECORD_FILE, NULL);
        if (g_strcmp0(real, replaced) != 0)
            execution_add_input(execution, result, file);
    }
    result->value = read_records(outcome, folders, is_glob(*files), result->details, error);
    note_other_machine(result->details);
    g_prefix_error(error, "failed: ");
    return result->value != NULL;
}

bool data_history_present(const Outcome *outcome, Display *display) {
    if (outcome->value->type == VALUE_TABLE) {
        display_table(display, "A row for each record, oldest first.", value_ref(outcome->value), ROWS_SHOWN);
        return true;
    }
    const Value *about = outcome->result->details;
    const char *commit = value_get_text(about, "commit");
    g_autofree char *date = value_get(about, "date") ? format_value(value_get(about, "date")) : NULL;
    g_autofree char *note = g_strdup_printf("The record of %s%s%s.", date ?: "another run",
                                            commit ? ", at commit " : "", commit ?: "");
    display_add(display, EXHIBIT_NOTE, NULL, note);
    if (value_get(about, "other_machine"))
        display_add(
            display, EXHIBIT_WARNING, NULL,
            "It was measured on another kind of processor, or another number of them, so its times say "
            "little about the code. Record it again on this machine.");
    return true;
}
