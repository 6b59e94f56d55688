#include "targets.h"

#include "blocks/front_matter.h"
#include "blocks/reading.h"
#include "blocks/vet.h"
#include "calc/operand.h"
#include "calc/working.h"
#include "course/submission.h"
#include "draw/value_html.h"
#include "model/export.h"
#include "model/profile.h"
#include "model/quantity.h"
#include "model/value_json.h"
#include "os/file.h"
#include "os/path.h"
#include "readers/reader.h"
#include "report/raw_html.h"
#include "report/report.h"

enum { ROWS_SHOWN = 20 };

static const Place start = {"nb.md", 1, 1};

static void require(bool promise, const char *what, const GError *error) {
    if (!promise)
        g_error("%s: %s", what, error ? error->message : "no message");
}

static void require_outcome(const void *made, const GError *error) {
    require((made != NULL) != (error != NULL), "expected either a result or an error", error);
}

static void save(const char *path, const char *bytes, size_t length) {
    g_autoptr(GError) error = NULL;
    require(file_replace(path, bytes, length, &error), "saving the input", error);
}

/* What is shown or exported, and what is recorded, which must be readable again. */
static void use_value(const Value *value) {
    g_autoptr(GString) html = g_string_new(NULL);
    value_append_html(html, value);
    if (value->type == VALUE_TABLE) {
        table_append_html(html, value->table, ROWS_SHOWN);
        g_free(export_csv(value->table));
    }
    g_free(export_json(value));
    g_autoptr(Archive) archive = archive_new();
    g_autoptr(Mask) mask = mask_new();
    g_autoptr(json_t) json = value_to_json(value, archive, mask);
    g_autoptr(GError) error = NULL;
    g_autoptr(Value) again = value_from_json(json, archive, &error);
    require(again != NULL, "a recorded value cannot be read", error);
}

/* Goes by name and not by fingerprint, since whoever writes a record can give it any fingerprint. */
static Result *result_by_name(G_GNUC_UNUSED const Evaluation *evaluation, const Outcome *outcome, char **why,
                              void *data) {
    const Record *record = data;
    for (size_t i = 0; record && i < record->results->len; i++) {
        const Result *result = record->results->pdata[i];
        if (g_strcmp0(result->name, outcome->block->value_name) == 0)
            return result_ref(result);
    }
    *why = g_strdup("it has not run");
    return NULL;
}

static void render(const char *notebook, size_t length, Record *record) {
    save(start.file, notebook, length);
    g_autofree char *root = path_real(".");
    g_autoptr(Mistakes) mistakes = mistakes_new();
    g_autoptr(Plan) plan = plan_load(start.file, NULL, root, mistakes);
    if (!plan)
        return;
    g_autoptr(Value) params =
        front_matter_params(plan->notebook->front_matter, record ? record->overrides : NULL, NULL, mistakes);
    plan_vet(plan, params, mistakes);
    if (mistakes_messages(mistakes)->len)
        return;
    g_autoptr(GError) error = NULL;
    g_autoptr(Store) store = store_open("out", "nb", start.file, STORE_WRITE, &error);
    require(store != NULL, "opening the store", error);
    g_autoptr(Evaluation) evaluation = evaluation_new(plan, params, result_by_name, record);
    g_autoptr(Report) report =
        report_make(&(ReportRequest){evaluation, record, store, .solutions = true, .draws_nothing = true});
    require(g_utf8_validate_len(report->html->str, report->html->len, NULL), "the page is not UTF-8", NULL);
}

static void feed_notebook(const char *bytes, size_t length) {
    render(bytes, length, NULL);
}

/* A JSON object: `notebook` is its text, and the other fields are the files of its record. */
static void feed_record(const char *bytes, size_t length) {
    g_autoptr(json_t) files = json_loadb(bytes, length, 0, NULL);
    g_autoptr(Archive) archive = archive_new();
    const char *name;
    json_t *file;
    json_object_foreach(files, name, file) {
        archive_add(archive, name, g_strdup(json_string_value(file)) ?: json_dumps(file, JSON_ENCODE_ANY));
    }
    g_autoptr(GError) error = NULL;
    g_autoptr(Record) record = record_from_archive(archive, &error);
    require_outcome(record, error);
    const char *notebook = archive_text(archive, "notebook", NULL);
    if (record && notebook)
        render(notebook, strlen(notebook), record);
}

static void display_read(const Value *value, const Value *about) {
    Display display = display_new(NULL, false);
    display_reading(&display, value, about, NULL);
    g_autoptr(GString) html = g_string_new(NULL);
    for (size_t i = 0; i < display.exhibits->len; i++) {
        Exhibit *exhibit = display.exhibits->pdata[i];
        exhibit->flame.title = "A profile";
        if (exhibit->type == EXHIBIT_TABLE)
            table_append_html(html, exhibit->value->table, exhibit->rows);
        if (exhibit->type == EXHIBIT_FLAME)
            flame_draw(&exhibit->flame, html, NULL, NULL);
    }
    display_clear(&display);
}

/* As a data block gives them: `columns.NAME` is a field of a map, and two options are lists of words. */
static void add_option(Value *options, const char *name, const char *text) {
    bool is_list = g_str_equal(name, "private") || g_str_equal(name, "only_columns");
    if (g_str_equal(name, "columns"))
        return;
    if (g_str_has_prefix(name, "columns.")) {
        if (!value_get(options, "columns"))
            value_set(options, "columns", value_record());
        value_set((Value *)value_get(options, "columns"), name + strlen("columns."), value_text(text));
    } else if (is_list) {
        if (!value_get(options, name))
            value_set(options, name, value_list(column_new(COLUMN_TEXTS, UNIT_NONE)));
        column_add_text(value_get(options, name)->list, text);
    } else {
        value_set(options, name, value_text(text));
    }
}

static Value *parse_options(const char *line, size_t length) {
    g_autofree char *text = g_utf8_make_valid(line, (gssize)length);
    g_auto(GStrv) settings = g_strsplit(text, "\t", 0);
    Value *options = value_record();
    for (char **setting = settings; *setting; setting++) {
        g_auto(GStrv) sides = g_strsplit(*setting, "=", 2);
        if (g_strv_length(sides) == 2)
            add_option(options, sides[0], sides[1]);
    }
    return options;
}

/* The first line has options as NAME=TEXT, with tabs between them. The rest is the file. */
static void feed_reader(const char *bytes, size_t length) {
    const char *newline = memchr(bytes, '\n', length);
    if (!newline)
        return;
    g_autoptr(Value) options = parse_options(bytes, newline - bytes);
    const Reader *reader = reader_find(value_get_text(options, "format") ?: "", NULL);
    const char *encoding = value_get_text(options, "encoding");
    g_autoptr(Input) input = input_from_bytes(newline + 1, bytes + length - newline - 1, "file");
    g_autoptr(Value) about = value_record();
    g_autoptr(GError) error = NULL;
    g_autoptr(Value) value = !encoding || input_decode(input, encoding, &error)
                                 ? reader_read(reader, input, options, about, &error)
                                 : NULL;
    require_outcome(value, error);
    if (value) {
        use_value(value);
        display_read(value, about);
    }
}

static Value *read_example(const char *text) {
    g_autoptr(Input) input = input_from_bytes(text, strlen(text), "example");
    return reader_read(NULL, input, NULL, NULL, NULL);
}

static Scope *example_scope(void) {
    Scope *scope = scope_new(NULL);
    scope_set(scope, "t",
              read_example("label,n,wall,at\na,1,4 ms,2026-01-01T00:00:00Z\nb,2,,2026-01-01T00:01:00Z\n"
                           "b,4,1 ms,2026-01-02T00:00:00Z\n"));
    scope_set(scope, "p", read_example("main;parse 3\nmain;parse;strlen 2\nmain 1\n"));
    GArray *runs = g_array_new(FALSE, FALSE, sizeof(double));
    g_array_append_vals(runs, (double[]){1, 1.1, 0.9, 1.3, 1.05, 0.95}, 6);
    scope_set(scope, "x", quantity_measured(runs, UNIT_SECONDS, 1, "x"));
    scope_set(scope, "lost", value_unavailable(CAUSE_UNMEASURED, "no counters"));
    scope_set(scope, "soon", unavailable_pending(NULL));
    return scope;
}

/* Expressions and raw HTML come from notebooks, which are UTF-8. */
static void feed_expression(const char *bytes, size_t length) {
    static Scope *scope;
    if (!g_utf8_validate_len(bytes, length, NULL))
        return;
    scope = scope ?: example_scope();
    g_autoptr(GError) error = NULL;
    g_autoptr(Expression) expression = expression_parse(bytes, start, &error);
    g_autoptr(Value) value = expression ? expression_evaluate(expression, scope, &error) : NULL;
    require_outcome(value, error);
    if (!value)
        return;
    use_value(value);
    value_unref(expression_operands(expression, scope));
    g_autoptr(GString) html = g_string_new(NULL);
    working_append(html, "y", expression, scope, value);
}

static void feed_html(const char *bytes, size_t length) {
    if (!g_utf8_validate_len(bytes, length, NULL))
        return;
    g_autofree char *root = path_real(".");
    Plan plan = {.notebook = &(Notebook){.path = start.file, .folder = root}, .root = root};
    g_autoptr(GString) html = g_string_new(NULL);
    RawHtml raw = raw_html_start(&plan);
    raw_html_append(&raw, html, bytes, start);
    raw_html_finish(&raw, html);
    static const char runs_code[] = "<(script|iframe|object|embed|style|link|meta|base|form)\\b|"
                                    "<[^\">]*(\"[^\"]*\"[^\">]*)*\\s(on\\w+=|(href|src)=\"\\s*javascript:)";
    static GRegex *forbidden;
    forbidden = forbidden ?: g_regex_new(runs_code, G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    require(!g_regex_match(forbidden, html->str, 0, NULL), html->str, NULL);
}

static void feed_submission(const char *bytes, size_t length) {
    save("given.html", bytes, length);
    g_autoptr(GError) error = NULL;
    g_autoptr(Submission) submission = submission_read("given.html", &error);
    require_outcome(submission, error);
    g_autoptr(Record) record = NULL;
    if (!submission || !submission_record(submission, &record, NULL))
        return;
    GBytes *notebook = submission_file(submission, submission->notebook)->bytes;
    render(g_bytes_get_data(notebook, NULL), g_bytes_get_size(notebook), record);
}

const FuzzTarget *fuzz_target_choose(const char *name) {
    static const FuzzTarget targets[] = {
        {"notebook", feed_notebook}, {"expression", feed_expression}, {"reader", feed_reader},
        {"record", feed_record},     {"submission", feed_submission}, {"html", feed_html},
    };
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
    for (size_t i = 0; i < G_N_ELEMENTS(targets); i++)
        if (g_strcmp0(name, targets[i].name) == 0)
            return &targets[i];
    return NULL;
}
