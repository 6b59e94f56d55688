#include "blocks/trials.h"

#include "base/text.h"
#include "blocks/instrument.h"
#include "calc/scaling.h"
#include "measure/rounds.h"
#include "model/format.h"
#include "os/task.h"

const Option trial_options[] = {
    {"sweep", OPTION_SWEEP, "variables and their values; each combination is run", .unswept = true},
    {"runs", OPTION_COUNT, "how often each command is run; a bench takes as many as fit a time budget",
     .unswept = true, .least = 1, .most = 1e6},
    {"warmup", OPTION_COUNT, "runs of each command that come first and do not count; a bench takes 1",
     .unswept = true, .most = 1e6},
    {0},
};

typedef struct {
    const Instrument *instrument;
    void *state;
} Watcher;

struct Trials {
    const Outcome *outcome;
    Execution *execution;
    Result *result;
    GArray *all;      /* of Trial */
    GArray *watchers; /* of Watcher */
    const TrialMethod *method;
    size_t counted_runs;
    bool counting; /* the warm-up is over */
};

/* The trials of one line come together, so that the rows of a label do. Only the description is filled in. */
static Trial trial_at(const Outcome *outcome, const GArray *lines, size_t index) {
    size_t points = outcome->points->len;
    return (Trial){index, lines ? &g_array_index(lines, Labelled, index / points) : NULL,
                   .point = point_at(outcome->points, index % points)};
}

static size_t count_trials(const Outcome *outcome, const GArray *lines) {
    return (size_t)outcome->points->len * (lines ? lines->len : 1);
}

char *trial_title(const char *label, const Value *variables) {
    GString *title = g_string_new(label);
    for (size_t i = 0; i < value_field_count(variables); i++) {
        g_autofree char *shown = format_value(value_field(variables, i)->value);
        text_list_add(title, "%s=%s", value_field(variables, i)->name, shown);
    }
    return g_string_free(title, FALSE);
}

Value *trial_row_new(const Trial *trial) {
    Value *row = value_record();
    if (trial->line)
        value_set(row, TABLE_LABEL, value_text(trial->line->label));
    value_set_all(row, trial->point->variables);
    return row;
}

static void trial_clear(void *data) {
    Trial *trial = data;
    g_free(trial->title);
    g_free(trial->skipped);
    g_clear_pointer(&trial->placement, placement_free);
    readings_free(trial->readings);
}

static void watcher_clear(void *data) {
    Watcher *watcher = data;
    if (watcher->instrument->free)
        watcher->instrument->free(watcher->state);
}

static void open_instruments(Trials *trials) {
    for (const Instrument *const *each = instruments; *each; each++) {
        Watcher watcher = {*each, (*each)->open(trials->outcome, trials)};
        if (watcher.state)
            g_array_append_val(trials->watchers, watcher);
    }
}

Trials *trials_new(const Outcome *outcome, const GArray *lines, Execution *execution, Result *result,
                   GError **error) {
    g_autoptr(Trials) trials = g_new(Trials, 1);
    *trials = (Trials){outcome, execution, result, g_array_new(FALSE, FALSE, sizeof(Trial)),
                       .watchers = g_array_new(FALSE, FALSE, sizeof(Watcher))};
    g_array_set_clear_func(trials->all, trial_clear);
    g_array_set_clear_func(trials->watchers, watcher_clear);
    for (size_t i = 0; i < count_trials(outcome, lines); i++) {
        Trial trial = trial_at(outcome, lines, i);
        trial.title = trial_title(trial.line ? trial.line->label : NULL, trial.point->variables);
        trial.readings = readings_new();
        trial.placement = placement_new(execution, trial.point, error);
        g_array_append_val(trials->all, trial);
        if (!trial.placement) {
            result->state = RESULT_SKIPPED;
            return NULL;
        }
    }
    open_instruments(trials);
    return g_steal_pointer(&trials);
}

void trials_free(Trials *trials) {
    g_array_unref(trials->watchers);
    g_array_unref(trials->all);
    g_free(trials);
}

size_t trials_count(const Trials *trials) {
    return trials->all->len;
}

Trial *trials_at(const Trials *trials, size_t index) {
    return &g_array_index(trials->all, Trial, index);
}

static const Watcher *watcher_at(const Trials *trials, size_t index) {
    return &g_array_index(trials->watchers, Watcher, index);
}

void trials_attach(Trials *trials, Trial *trial, pid_t launcher) {
    for (size_t i = 0; i < trials->watchers->len; i++)
        if (watcher_at(trials, i)->instrument->attach)
            watcher_at(trials, i)->instrument->attach(watcher_at(trials, i)->state, trial, launcher);
}

void trials_begin_run(Trials *trials, Trial *trial) {
    for (size_t i = 0; trials->counting && i < trials->watchers->len; i++)
        if (watcher_at(trials, i)->instrument->begin)
            watcher_at(trials, i)->instrument->begin(watcher_at(trials, i)->state, trial);
}

void trials_end_run(Trials *trials, Trial *trial) {
    for (size_t i = 0; trials->counting && i < trials->watchers->len; i++)
        if (watcher_at(trials, i)->instrument->end)
            watcher_at(trials, i)->instrument->end(watcher_at(trials, i)->state, trial);
}

bool trials_is_counting(const Trials *trials) {
    return trials->counting;
}

static bool run_in_place(Trials *trials, Trial *trial, GError **error) {
    if (!placement_begin_run(trial->placement, error))
        return false;
    if (trials->counting)
        execution_begin_work(trials->execution);
    bool succeeded = trials->method->run(trials, trial, trials->method->data, error);
    return placement_end_run(trial->placement, trials->counting, error) && succeeded;
}

static bool run_trial(size_t index, bool counts, void *data, GError **error) {
    Trials *trials = data;
    Trial *trial = trials_at(trials, index);
    trials->counting = counts;
    if (!trial->skipped && !run_in_place(trials, trial, error)) {
        if (*trial->title)
            g_prefix_error(error, "stopped, because \"%s\" ", trial->title);
        if (trial->line)
            trials->result->line = trial->line->line;
        return false;
    }
    if (!counts)
        readings_reset(trial->readings);
    trials->counted_runs += counts;
    return true;
}

static bool names_a_row(const Trials *trials, const char *name) {
    for (size_t i = 0; i < trials_count(trials); i += trials->outcome->points->len)
        if (trials_at(trials, i)->line && g_str_equal(trials_at(trials, i)->line->label, name))
            return true;
    return false;
}

/* What was read in TRIAL's runs. One that was skipped has the fields of the first that ran, all unavailable.
 */
static Value *measured_new(const Trials *trials, const Trial *trial) {
    const Trial *source = trial;
    for (size_t i = 0; source->skipped && i < trials_count(trials); i++)
        source = trials_at(trials, i);
    Value *measured = value_record();
    g_autofree char *identity = g_strdup_printf("%zu", source->index);
    readings_store(source->readings, measured, trials->execution->origin, identity);
    for (size_t i = 0; trial->skipped && i < value_field_count(measured); i++) {
        const Field *field = value_field(measured, i);
        Value *lack = field->value->type == VALUE_QUANTITY
                          ? value_unavailable_in(field->value->quantity.unit, CAUSE_SKIPPED, trial->skipped)
                          : value_unavailable(CAUSE_SKIPPED, "%s", trial->skipped);
        value_set(measured, field->name, lack);
    }
    return measured;
}

static bool add_row(const Trials *trials, const Trial *trial, Table *table, GError **error) {
    g_autoptr(Value) row = trial_row_new(trial);
    g_autoptr(Value) measured = measured_new(trials, trial);
    for (size_t i = 0; i < value_field_count(measured); i++) {
        const char *name = value_field(measured, i)->name;
        if (value_get(row, name) || names_a_row(trials, name))
            return fail(error, "reported \"%s\", which is also a label or a swept variable; rename one",
                        name);
    }
    value_set_all(row, measured);
    table_add_row(table, row);
    return true;
}

static int most_processors(const Trials *trials) {
    int most = 0;
    for (size_t i = 0; i < trials_count(trials); i++)
        most = MAX(most, placement_processors(trials_at(trials, i)->placement));
    return most;
}

static bool store(Trials *trials, GError **error) {
    g_autoptr(Value) value = value_table(table_new());
    for (size_t i = 0; i < trials_count(trials); i++)
        if (!add_row(trials, trials_at(trials, i), value->table, error))
            return false;
    for (size_t i = 0; i < trials->watchers->len; i++) {
        const Watcher *watcher = watcher_at(trials, i);
        if (watcher->instrument->store)
            watcher->instrument->store(watcher->state, value, trials->result->details);
    }
    value_set(value, SCALING_PROCESSORS, value_number(most_processors(trials), UNIT_NONE));
    trials->result->value = g_steal_pointer(&value);
    return true;
}

static size_t count_or(const Value *options, const char *name, size_t usual) {
    return value_get(options, name) ? (size_t)value_get_number(options, name) : usual;
}

bool trials_run(Trials *trials, const TrialMethod *method, GError **error) {
    trials->method = method;
    Rounds rounds = {.trials = trials_count(trials),
                     .warmup = count_or(trials->outcome->options, "warmup", method->warmup),
                     .runs = count_or(trials->outcome->options, "runs", method->runs),
                     .run = run_trial,
                     .data = trials,
                     .advance = trials->execution->advance};
    if (!rounds_run(&rounds, error)) {
        /* A companion keeps the runs that it finished in time, once each trial has one. */
        if (!task_is_stopped() || trials->counted_runs < trials_count(trials))
            return false;
        g_clear_error(error);
        trials->result->line = 0;
    }
    return store(trials, error);
}

static bool check_variables(const Trial *trial, const Value *columns, GError **error) {
    for (size_t i = 0; i < value_field_count(trial->point->variables); i++) {
        const char *name = value_field(trial->point->variables, i)->name;
        if (value_get(columns, name) || g_str_equal(name, TABLE_LABEL) ||
            (trial->line && g_str_equal(name, trial->line->label)))
            return fail(error, "\"%s\" is a column or a label, so it cannot be swept; choose another name",
                        name);
    }
    return true;
}

bool trials_stand_in(Outcome *outcome, const GArray *lines, const Value *columns, GError **error) {
    Place place = block_option_place(outcome->block, "sweep");
    if (count_trials(outcome, lines) > MOST_POINTS)
        return fail_at(error, place, "lines times points may come to at most %d", MOST_POINTS);
    outcome->value = value_table(table_new());
    outcome->value->open = true;
    for (size_t i = 0; i < count_trials(outcome, lines); i++) {
        Trial trial = trial_at(outcome, lines, i);
        if (!check_variables(&trial, columns, error))
            return error_locate(error, place);
        g_autoptr(Value) row = trial_row_new(&trial);
        value_set_all(row, columns);
        table_add_row(outcome->value->table, row);
    }
    return instruments_stand_in(outcome, error);
}
