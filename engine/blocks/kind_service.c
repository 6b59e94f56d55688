/* {service}: a server that runs on while the blocks below it do. Its result is completed when it
 * ends, which may turn it into a failure. */
#include "blocks/kind_service.h"

#include "blocks/front_matter.h"
#include "blocks/output_format.h"
#include "blocks/placement.h"
#include "blocks/service_view.h"
#include "measure/readings.h"
#include "net/service_port.h"
#include "os/command_line.h"
#include "os/task.h"

#include <math.h>

static const Option options[] = {
    {"port", OPTION_COUNT, "the port of a server that cannot take $PORT", .least = 1, .most = 65535},
    {"startup", OPTION_QUANTITY, "how long it may take to listen", "20s", .showing = true,
     .unit = {.time = 1}, .least = 1e-3, .most = INFINITY},
    {"grace", OPTION_QUANTITY, "how long it may take to end after SIGTERM", "5s", .showing = true,
     .unit = {.time = 1}, .least = 0, .most = 3600},
    {0},
};

static const char *const exports[] = {"url", "port", "pid", NULL};

/* Gives VALUE all that is known only at the end, as unavailable. */
static void withhold_totals(Value *value, const Outcome *outcome, Cause cause, const char *reason) {
    g_autoptr(Value) costs = exit_record(&(Exit){0});
    for (size_t i = 0; i < value_field_count(costs); i++) {
        const Field *cost = value_field(costs, i);
        value_set(value, cost->name, value_unavailable_in(cost->value->quantity.unit, cause, reason));
    }
    value_set(value, "status", value_unavailable_in(UNIT_NONE, cause, reason));
    value_set(value, "log", value_unavailable(cause, "%s", reason));
    if (value_get(outcome->options, "format"))
        value_set(value, "report", value_unavailable(cause, "%s", reason));
}

static bool compute(Outcome *outcome, G_GNUC_UNUSED Scope *scope, GError **error) {
    const Block *block = outcome->block;
    outcome->value = value_record();
    value_set(outcome->value, "url", value_unavailable(CAUSE_PENDING, "it has not run yet"));
    value_set(outcome->value, "port", value_pending(UNIT_NONE));
    value_set(outcome->value, "pid", value_pending(UNIT_NONE));
    withhold_totals(outcome->value, outcome, CAUSE_PENDING, "it has not run yet");
    if (!block->name)
        return fail(error, "a service needs a name for other blocks to find it by, as in {service web}");
    if (!block_has_body(block))
        return fail(error, "this service block is empty; give it a command that listens on $PORT");
    return output_format_check(outcome, error);
}

/* What the run holds. */
typedef struct {
    const Outcome *outcome;
    Result *result;
    const char *origin;
    Capture *capture;
    Service *service; /* NULL once it has ended */
    Task *vigil;      /* or NULL */
    bool missed_work; /* a block was kept, not executed, while it ran */
} Serving;

static bool store_totals(const Serving *serving, const Exit *exit, GError **error) {
    Result *result = serving->result;
    value_set(result->value, "status", value_number(exit->status, UNIT_NONE));
    value_set(result->value, "log", value_text(result->output));
    if (serving->missed_work) {
        withhold_totals(result->value, serving->outcome, CAUSE_UNMEASURED,
                        "--changed kept a block that may have given the service work; run without it");
        return true;
    }
    g_autoptr(Readings) readings = readings_new();
    readings_add_exit(readings, exit);
    readings_store(readings, result->value, serving->origin, "");
    if (!value_get(serving->outcome->options, "format"))
        return true;
    Value *report = output_format_read(serving->outcome->options, serving->capture, result->details, error);
    value_set(result->value, "report",
              report ?: value_unavailable(CAUSE_UNMEASURED, "the service's output could not be read"));
    return report != NULL;
}

static const char *const endings[] = {
    [STOP_NEEDLESS] = "itself", [STOP_TERMINATED] = "SIGTERM", [STOP_KILLED] = "SIGKILL"};

/* Stops the service unless it has ended, and completes its result. */
static void conclude(Serving *serving) {
    g_autoptr(Service) service = g_steal_pointer(&serving->service);
    if (!service)
        return;
    Result *result = serving->result;
    Exit exit;
    StopMeans means;
    g_autoptr(GError) error = NULL;
    double grace_s = value_get_number(serving->outcome->options, "grace");
    if (!service_stop(service, grace_s, &exit, &means, &error))
        result->message = g_strdup_printf("%s after it had begun to listen", error->message);
    g_clear_error(&error);
    result->output = capture_transcript(serving->capture);
    value_set(result->details, "ended_by", value_text(endings[means]));
    if (!store_totals(serving, &exit, &error) && !result->message)
        result->message = g_strdup(error->message);
    if (result->message)
        result->state = RESULT_FAILED;
}

/* So that the blocks below learn at once of a death. */
static void keep_vigil(void *data) {
    Serving *serving = data;
    if (loop_wait(service_ended(serving->service), INT64_MAX) == WAIT_DONE)
        conclude(serving);
}

static void stop_serving(Serving *serving) {
    g_clear_pointer(&serving->vigil, task_stop);
    conclude(serving);
}

static void release(void *data) {
    Serving *serving = data;
    stop_serving(serving);
    capture_free(serving->capture);
    result_unref(serving->result);
    g_free(serving);
}

static Service *start(const Outcome *outcome, const Placement *placement, Capture *capture, GError **error) {
    double given = value_get_number(outcome->options, "port");
    int port = isnan(given) ? port_find_free(error) : (int)given;
    if (!port)
        return NULL;
    Command command = placement_command(placement);
    g_autofree char *digits = g_strdup_printf("%d", port);
    g_auto(GStrv) environment =
        g_environ_setenv(g_strdupv((char **)command.environment), "PORT", digits, TRUE);
    g_autofree char *line = g_strstrip(g_strdup(outcome->block->fence->body));
    command.environment = (const char **)environment;
    g_auto(GStrv) argv = command_line_argv(line, command.environment, command.folder);
    command.argv = (const char **)argv;
    command.capture = capture;
    return service_start(&command, port, placement_address(placement), error);
}

static Value *announce(const Outcome *outcome, const Service *service, Shell *shell) {
    Value *value = value_record();
    value_set(value, "url", value_text(service_url(service)));
    value_set(value, "port", value_number(service_port(service), UNIT_NONE));
    value_set(value, "pid", value_number(service_pid(service), UNIT_NONE));
    for (const char *const *field = exports; *field; field++) {
        g_autofree char *name = g_strjoin("_", outcome->block->value_name, *field, NULL);
        g_autofree char *text = value_for_environment(value_get(value, *field));
        shell_export(shell, name, text);
    }
    withhold_totals(value, outcome, CAUSE_UNMEASURED, "the service is still running; stop it first");
    return value;
}

static bool execute(const Outcome *outcome, Execution *execution, Result *result, GError **error) {
    g_autoptr(Placement) placement = placement_new(execution, execution->point, error);
    /* On a terminal, a server writes each line at once, so none is lost when a signal ends it. */
    g_autoptr(Capture) capture = placement ? capture_new(CAPTURE_TERMINAL, error) : NULL;
    g_autoptr(Service) service = capture ? start(outcome, placement, capture, error) : NULL;
    if (!service)
        return false;
    double patience_s =
        fmin(value_get_number(outcome->options, "startup"), value_get_number(outcome->options, "timeout"));
    if (!service_await(service, patience_s, error)) {
        result->output = capture_transcript(capture);
        return false;
    }
    result->value = announce(outcome, service, execution->shell);
    Serving *serving = g_new(Serving, 1);
    *serving = (Serving){outcome, result_ref(result), execution->origin, g_steal_pointer(&capture),
                         .service = g_steal_pointer(&service)};
    holdings_add(execution->holdings, outcome->block, serving, release);
    serving->vigil = task_start(keep_vigil, serving);
    return true;
}

const Kind kind_service = {.name = "service",
                           .summary = "starts a server, which runs until it is stopped",
                           .role = ROLE_EXECUTES,
                           .language = "sh",
                           .outlasts = true,
                           .exports = exports,
                           .options = {options, placement_options, output_format_options},
                           .compute = compute,
                           .execute = execute,
                           .present = service_present};

/* A service that is switched off has no fields to be known by. */
bool service_check_name(const Scope *scope, const char *name, GError **error) {
    g_autofree char *spelled = block_spell_name(name);
    const Value *value = scope_get(scope, spelled);
    if (value && (value->type == VALUE_UNAVAILABLE || (value_get(value, "url") && value_get(value, "pid"))))
        return true;
    return fail(error, "no service above is named \"%s\"", name);
}

Service *service_find(const Execution *execution, const char *name, GError **error) {
    const Serving *serving = holdings_find(execution->holdings, &kind_service, name);
    if (!serving || !serving->service)
        fail(error, "the service %s %s", name, serving ? "has already ended" : "was not started");
    return serving ? serving->service : NULL;
}

void service_conclude(const Execution *execution, const char *name) {
    Serving *serving = holdings_find(execution->holdings, &kind_service, name);
    if (serving)
        stop_serving(serving);
}

bool services_excuse_block(const Execution *execution, const Block *block) {
    g_autoptr(GPtrArray) running = g_ptr_array_new();
    for (size_t i = 0; i < block->index; i++) {
        const Block *above = plan_block(execution->plan, i);
        Serving *serving = above->kind == &kind_service
                               ? holdings_find(execution->holdings, &kind_service, above->name)
                               : NULL;
        if (!serving || !serving->service)
            continue;
        if (value_get(serving->outcome->options, "format"))
            return false;
        g_ptr_array_add(running, serving);
    }
    for (size_t i = 0; i < running->len; i++)
        ((Serving *)running->pdata[i])->missed_work = true;
    return true;
}
