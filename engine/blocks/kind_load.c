/* {load}: sends HTTP requests to servers, and measures their throughput and latency. */
#include "blocks/instrument.h"
#include "blocks/kind_service.h"
#include "blocks/load_target.h"
#include "blocks/load_view.h"
#include "net/load.h"
#include "os/clock.h"

#include <math.h>

static const Option options[] = {
    {"rate", OPTION_QUANTITY, "how many requests fall due a second; without it, as fast as replies come",
     .unit = {.time = -1}, .least = 1e-3, .most = 1e8},
    {"duration", OPTION_QUANTITY, "how long requests fall due, in each run", "3s", .unit = {.time = 1},
     .least = 1e-2, .most = 86400},
    {"connections", OPTION_COUNT, "how many are open at once", "32", .least = 1, .most = 1e6},
    {"method", OPTION_TEXT, "of the request", .fallback = "GET"},
    {"headers", OPTION_MAP, .summary = "of the request"},
    {"body", OPTION_TEXT, .summary = "of the request"},
    {"keep-alive", OPTION_TRUTH, "whether a connection carries more than one request", .fallback = "true"},
    {"patience", OPTION_QUANTITY, "how long a request waits for a connection, and then for its reply", "2s",
     .unit = {.time = 1}, .least = 1e-3, .most = 3600},
    {0},
};

/* What a load gives besides its rows. */
static const char *const fields[] = {LOAD_LATENCIES, LOAD_STATUSES, "began", "ended", NULL};

static Value *stand_in_columns(void) {
    g_autofree LoadTally *tally = g_new0(LoadTally, 1);
    /* With some of everything, each column is a quantity, and shows its unit. */
    tally->duration_ns = 1;
    tally->ended = tally->samples = 1;
    histogram_add(&tally->latencies, 1, UINT32_MAX);
    g_autoptr(Value) record = load_tally_record(tally);
    Value *columns = value_record();
    for (size_t i = 0; i < value_field_count(record); i++)
        value_set(columns, value_field(record, i)->name,
                  value_pending(value_field(record, i)->value->quantity.unit));
    value_set(columns, "service_cpu", value_pending(UNIT_SECONDS));
    return columns;
}

static bool check_request(const Outcome *outcome, GError **error) {
    if (!http_check_method(value_get_text(outcome->options, "method") ?: "GET", error))
        return error_locate(error, block_option_place(outcome->block, "method"));
    return http_check_headers(value_get(outcome->options, "headers"), error) ||
           error_locate(error, block_option_place(outcome->block, "headers"));
}

static bool compute(Outcome *outcome, Scope *scope, GError **error) {
    g_autoptr(Value) columns = stand_in_columns();
    if (!block_has_body(outcome->block))
        return fail(error, "this load block is empty; give it lines of the form \"label: SERVICE-or-URL\"");
    g_autoptr(GArray) lines = labelled_parse(outcome->block, columns, error);
    if (!lines || !check_request(outcome, error))
        return false;
    for (guint i = 0; i < lines->len; i++) {
        const Labelled *line = &g_array_index(lines, Labelled, i);
        if (g_strv_contains(fields, line->label))
            return fail_at(error, block_line_place(outcome->block, line->line),
                           "\"%s\" is a value that a load gives, so it cannot be a label", line->label);
        if (!load_target_check(line->text, scope, error))
            return error_locate(error, block_line_place(outcome->block, line->line));
    }
    if (!trials_stand_in(outcome, lines, columns, error))
        return false;
    for (const char *const *field = fields; *field; field++)
        value_set(outcome->value, *field, value_unavailable(CAUSE_PENDING, "it has not run"));
    return true;
}

static bool admit(const Outcome *outcome, const Plan *plan, GError **error) {
    g_autoptr(GArray) lines = labelled_parse(outcome->block, NULL, NULL);
    for (guint i = 0; lines && i < lines->len; i++) {
        const Labelled *line = &g_array_index(lines, Labelled, i);
        if (!load_target_admit(line->text, outcome->options, plan, error))
            return error_locate(error, block_line_place(outcome->block, line->line));
    }
    return true;
}

static bool does_without(const Block *block, const Block *skipped) {
    g_autoptr(GArray) lines = labelled_parse(block, NULL, NULL);
    for (guint i = 0; lines && i < lines->len; i++) {
        const char *target = g_array_index(lines, Labelled, i).text;
        g_autofree char *service = g_strndup(target, strcspn(target, "/?"));
        if (g_strcmp0(service, skipped->name) == 0)
            return true;
    }
    return false;
}

/* A trial's orders, and what its counted runs come to. */
typedef struct {
    LoadOrder order;
    GString *request;
    Process *generator;
    const char *service; /* the name of its target, or NULL */
    Histogram *latencies;
    uint64_t statuses[STATUS_CODES];
} Job;

typedef struct {
    Load *load;
    GArray *jobs; /* by the index of the trial */
    const Execution *execution;
    Result *result;
} Loading;

static void job_clear(void *data) {
    Job *job = data;
    if (job->request)
        g_string_free(job->request, TRUE);
    g_clear_pointer(&job->generator, process_free);
    g_free(job->latencies);
}

static bool check_available(const Value *given, Result *result, GError **error) {
    for (const Option *option = options; option->name; option++) {
        const Value *value = value_get(given, option->name);
        if (value && value->type == VALUE_UNAVAILABLE) {
            result->state = RESULT_SKIPPED;
            return fail(error, "its %s is unavailable: %s", option->name, value->unavailable.reason);
        }
    }
    return true;
}

static bool prepare(const Loading *loading, const Trial *trial, Job *job, GError **error) {
    const Value *given = trial->point->options;
    g_autoptr(HttpTarget) target = load_target_resolve(trial, loading->execution, loading->result, error);
    if (!target || !check_available(given, loading->result, error))
        return false;
    HttpRequest request = {value_get_text(given, "method"), value_get(given, "headers"),
                           value_get_text(given, "body"), option_is_true(given, "keep-alive")};
    job->request = http_request_format(&request, target);
    job->order = (LoadOrder){.port = target->port,
                             .rate_per_s = value_get(given, "rate") ? value_get_number(given, "rate") : 0,
                             .duration_ns = llround(value_get_number(given, "duration") * 1e9),
                             .patience_ns = llround(value_get_number(given, "patience") * 1e9),
                             .connections = (size_t)value_get_number(given, "connections"),
                             .keep_alive = request.keep_alive,
                             .head = g_str_equal(request.method, "HEAD")};
    g_strlcpy(job->order.host, target->host, sizeof job->order.host);
    job->service = load_target_service(trial->line->text, loading->execution->plan);
    job->generator = load_prepare(loading->load, placement_command(trial->placement), error);
    return job->generator;
}

/* A trial that lacks its service or an option is skipped alone. The block is skipped only if all are. */
static bool prepare_all(const Loading *loading, Trials *trials, GError **error) {
    bool any = false;
    for (size_t i = 0; i < trials_count(trials); i++) {
        Trial *trial = trials_at(trials, i);
        Job *job = &g_array_index(loading->jobs, Job, i);
        g_autoptr(GError) lack = NULL;
        job->latencies = g_new0(Histogram, 1);
        if (prepare(loading, trial, job, &lack)) {
            trials_attach(trials, trial, process_launcher(job->generator));
            any = true;
        } else if (loading->result->state == RESULT_SKIPPED) {
            trial->skipped = g_strdup(lack->message);
            loading->result->state = RESULT_DONE;
            loading->result->line = 0;
        } else {
            g_propagate_error(error, g_steal_pointer(&lack));
            return false;
        }
    }
    if (!any)
        loading->result->state = RESULT_SKIPPED;
    return any || fail(error, "%s", trials_at(trials, 0)->skipped);
}

/* What the job's service has used since its CPU time was BEFORE_S, for each of the requests. */
static Value *service_cpu(const Loading *loading, const Job *job, double before_s, double requests) {
    const Service *service = job->service ? service_find(loading->execution, job->service, NULL) : NULL;
    if (service)
        return value_number((service_cpu_s(service) - before_s) / requests, UNIT_SECONDS);
    return value_unavailable_in(UNIT_SECONDS, CAUSE_UNMEASURED,
                                job->service ? "the service ended during the run"
                                             : "the target is not the name of a service");
}

static bool run_once(Trials *trials, Trial *trial, void *data, GError **error) {
    Loading *loading = data;
    Job *job = &g_array_index(loading->jobs, Job, trial->index);
    const Service *service = job->service ? service_find(loading->execution, job->service, error) : NULL;
    if (job->service && !service) {
        g_prefix_error(error, "cannot be loaded: ");
        return false;
    }
    trial->judged = service ? service_launcher(service) : 0;
    double cpu_before_s = service ? service_cpu_s(service) : 0;
    trials_begin_run(trials, trial);
    const LoadTally *tally = load_run(loading->load, job->generator, &job->order, job->request,
                                      loading->execution->deadline_ns, error);
    if (!tally)
        return false;
    trials_end_run(trials, trial);
    if (!trials_is_counting(trials))
        return true;
    histogram_merge(job->latencies, &tally->latencies);
    for (int status = 0; status < STATUS_CODES; status++)
        job->statuses[status] += tally->statuses[status];
    if (*tally->first_fault && !value_get(loading->result->details, LOAD_FIRST_FAULT))
        value_set(loading->result->details, LOAD_FIRST_FAULT, value_text(tally->first_fault));
    g_autoptr(Value) record = load_tally_record(tally);
    value_set(record, "service_cpu",
              service_cpu(loading, job, cpu_before_s, value_get_number(record, "requests")));
    return readings_add_record(trial->readings, record, error);
}

typedef struct {
    const Trial *trial;
    Table *table;
} Counting;

/* Takes VALUE. */
static void add_count(const Counting *counting, const char *name, Value *value, uint64_t count) {
    g_autoptr(Value) row = value_record();
    value_set(row, TABLE_LABEL, value_text(counting->trial->line->label));
    value_set_all(row, counting->trial->point->variables);
    value_set(row, name, value);
    value_set(row, "count", value_number((double)count, UNIT_NONE));
    table_add_row(counting->table, row);
}

static void add_latency(int64_t latency_ns, uint64_t count, void *counting) {
    add_count(counting, "latency", value_number((double)latency_ns / 1e9, UNIT_SECONDS), count);
}

static void store_counts(const Trials *trials, const Loading *loading) {
    Table *latencies = table_new(), *statuses = table_new();
    for (size_t i = 0; i < trials_count(trials); i++) {
        const Job *job = &g_array_index(loading->jobs, Job, i);
        histogram_summarize(job->latencies, add_latency, &(Counting){trials_at(trials, i), latencies});
        for (int status = 0; status < STATUS_CODES; status++)
            if (job->statuses[status])
                add_count(&(Counting){trials_at(trials, i), statuses}, "status",
                          value_number(status, UNIT_NONE), job->statuses[status]);
    }
    value_set(loading->result->value, LOAD_LATENCIES, value_table(latencies));
    value_set(loading->result->value, LOAD_STATUSES, value_table(statuses));
}

static bool execute(const Outcome *outcome, Execution *execution, Result *result, GError **error) {
    g_autoptr(GArray) lines = labelled_parse(outcome->block, NULL, error);
    g_autoptr(Load) load = lines ? load_new(error) : NULL;
    g_autoptr(Trials) trials = load ? trials_new(outcome, lines, execution, result, error) : NULL;
    if (!trials)
        return false;
    g_autoptr(GArray) jobs = g_array_new(FALSE, TRUE, sizeof(Job));
    g_array_set_clear_func(jobs, job_clear);
    g_array_set_size(jobs, (guint)trials_count(trials));
    Loading loading = {load, jobs, execution, result};
    if (!prepare_all(&loading, trials, error))
        return false;
    double began_s = clock_date_s();
    if (!trials_run(trials, &(TrialMethod){run_once, &loading, .runs = 1}, error))
        return false;
    value_set(result->value, "began", value_instant(began_s));
    value_set(result->value, "ended", value_instant(clock_date_s()));
    store_counts(trials, &loading);
    return true;
}

const Kind kind_load = {
    .name = "load",
    .summary = "sends HTTP requests to each \"label: SERVICE-or-URL\", and times the replies",
    .role = ROLE_EXECUTES,
    .language = "yaml",
    .only_measures = true,
    .options = {options, trial_options, placement_options, placement_run_options, instrument_options},
    .compute = compute,
    .admit = admit,
    .does_without = does_without,
    .execute = execute,
    .present = load_present};
