#include "run/perform.h"

#include "blocks/crowding.h"
#include "os/clock.h"
#include "os/task.h"
#include "run/failure.h"

static void perform_alone(Performance *performance) {
    const Outcome *outcome = performance->outcome;
    Execution *execution = &performance->execution;
    Result *result = performance->result;
    execution->point = point_at(outcome->points, 0);
    execution->deadline_ns = clock_after_ns(value_get_number(outcome->options, "timeout"));
    bool is_timed = crowding_matters(outcome->block);
    Contention before = is_timed ? contention_now() : (Contention){0};
    result->started_s = clock_date_s();
    int64_t start_ns = clock_now_ns();
    g_autoptr(GError) error = NULL;
    bool done = outcome->block->kind->execute(outcome, execution, result, &error);
    result->duration_s = clock_since_s(start_ns);
    if (is_timed && crowding_can_show(result))
        crowding_note(result, execution->origin, before, contention_now());
    if (done)
        return;
    if (result->state == RESULT_DONE)
        result->state = RESULT_FAILED;
    result->message = result->state == RESULT_FAILED ? failure_explain(outcome, execution, error)
                                                     : g_strdup(error->message);
}

static void accompany(void *data) {
    Performance *companion = data;
    perform_alone(companion);
    if (task_is_stopped())
        value_set_flag(companion->result->details, "stopped");
}

static void ignore_progress(G_GNUC_UNUSED double fraction_done) {
}

typedef struct {
    const GPtrArray *companions;
    GPtrArray *tasks;
} Company;

static void start_companions(void *data) {
    Company *company = data;
    for (size_t i = company->tasks->len; i < company->companions->len; i++)
        g_ptr_array_add(company->tasks, task_start(accompany, company->companions->pdata[i]));
}

void perform(Performance *partner, const GPtrArray *companions) {
    /* The partner may keep the lasting shell busy, so each companion has a copy of it. */
    g_autoptr(GPtrArray) shells = g_ptr_array_new_with_free_func((GDestroyNotify)shell_free);
    for (size_t i = 0; i < companions->len; i++) {
        Execution *execution = &((Performance *)companions->pdata[i])->execution;
        execution->shell = shell_copy(partner->execution.shell);
        execution->advance = ignore_progress;
        g_ptr_array_add(shells, execution->shell);
    }
    g_autoptr(GPtrArray) tasks = g_ptr_array_new();
    Company company = {companions, tasks};
    partner->execution.begin_work = start_companions;
    partner->execution.begin_work_data = &company;
    perform_alone(partner);
    partner->execution.begin_work_data = NULL;
    for (size_t i = 0; i < tasks->len; i++)
        task_stop(tasks->pdata[i]);
    for (size_t i = tasks->len; i < companions->len; i++)
        result_forgo(((Performance *)companions->pdata[i])->result, partner->result);
}

void result_forgo(Result *companion, const Result *partner) {
    bool skipped = partner && partner->state == RESULT_SKIPPED;
    companion->state = skipped ? RESULT_SKIPPED : RESULT_NOT_RUN;
    companion->message =
        g_strdup_printf("the block that it runs during %s", skipped ? "was skipped" : "did not start");
}
