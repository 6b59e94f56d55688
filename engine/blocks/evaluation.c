#include "blocks/evaluation.h"

#include "blocks/company.h"
#include "blocks/front_matter.h"
#include "blocks/link_site.h"
#include "blocks/placement.h"
#include "blocks/skip.h"
#include "calc/expression.h"
#include "model/zone.h"
#include "os/file.h"

#include <string.h>

typedef struct {
    Evaluation *evaluation;
    ResultSource source;
    void *data;
    const char *fingerprint; /* of the last executing block */
    GHashTable *unready;     /* blocks that execute with one above, where their options cannot be evaluated */
} Walk;

static Outcome *outcome_new(const Block *block, const Evaluation *evaluation) {
    bool is_teachers = block->kind && !block_is_in_edition(block, false);
    Scope *scope = is_teachers ? evaluation->teachers_scope : evaluation->scope;
    Outcome *outcome = g_new(Outcome, 1);
    *outcome = (Outcome){block, scope, .state = OUTCOME_FAILED, .mistakes = mistakes_new(),
                         .plan = evaluation->plan};
    if (block->kind) {
        outcome->points = sweep_points(block, scope, outcome->mistakes);
        outcome->options = value_ref(point_at(outcome->points, 0)->options);
        placement_check(outcome);
        link_site_check(evaluation, outcome);
    }
    return outcome;
}

static void outcome_free(void *data) {
    Outcome *outcome = data;
    value_unref(outcome->options);
    value_unref(outcome->value);
    mistakes_free(outcome->mistakes);
    g_clear_pointer(&outcome->result, result_unref);
    g_clear_pointer(&outcome->lines, g_ptr_array_unref);
    g_clear_pointer(&outcome->points, g_array_unref);
    g_free(outcome->message);
    g_free(outcome->fingerprint);
    g_free(outcome);
}

/* Records keep fingerprints, so a change to what goes into one makes every stored result stale. */
static void describe(GString *text, const char *name, const Value *value) {
    g_autofree char *shown =
        value_field_count(value) && value->type == VALUE_RECORD ? NULL : value_for_environment(value);
    g_string_append_printf(text, "%s=%zu:%s\n", name, shown ? strlen(shown) : value_field_count(value),
                           shown ? shown : "");
    for (size_t i = 0; !shown && i < value_field_count(value); i++)
        describe(text, value_field(value, i)->name, value_field(value, i)->value);
}

static char *first_fingerprint(const Evaluation *evaluation) {
    g_autoptr(GString) text = g_string_new(NULL);
    g_auto(GStrv) secrets = option_words(evaluation->plan->front, "secrets");
    for (size_t i = 0; i < value_field_count(evaluation->params); i++) {
        const Field *param = value_field(evaluation->params, i);
        if (!g_strv_contains((const char **)secrets, param->name))
            describe(text, param->name, param->value);
    }
    static const char *const measuring[] = {"files", "workdir"};
    for (size_t i = 0; i < G_N_ELEMENTS(measuring); i++)
        if (value_get(evaluation->plan->front, measuring[i]))
            describe(text, measuring[i], value_get(evaluation->plan->front, measuring[i]));
    return bytes_hash(text->str, text->len);
}

/* Only options that the author gave count, so that a release can add one without making records stale. */
static void describe_options(GString *text, const Block *block, const Point *point) {
    for (size_t i = 0; i < block->fence->options->items->len; i++) {
        const char *name = setting_item(block->fence->options, i)->key;
        const Option *option = kind_find_option(block->kind, name, NULL);
        if (option && !option->showing && value_get(point->options, name))
            describe(text, name,
                     option->type == OPTION_SWEEP ? point->variables : value_get(point->options, name));
    }
}

static char *next_fingerprint(const char *previous, const Outcome *outcome, const Scope *scope) {
    const Block *block = outcome->block;
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%s %s %s\n", previous, block->kind->name, block->name ? block->name : "");
    for (size_t i = 0; i < outcome->points->len; i++)
        describe_options(text, block, point_at(outcome->points, i));
    g_autofree char *values = block->kind->rests_on ? block->kind->rests_on(outcome, scope) : NULL;
    g_string_append(g_string_append(text, block->fence->body), values ? values : "");
    return bytes_hash(text->str, text->len);
}

/* A block cannot do without an option that is unavailable. True if that settles its outcome. */
static bool lacks_option(Outcome *outcome) {
    for (size_t i = 0; i < value_field_count(outcome->options); i++) {
        const Field *option = value_field(outcome->options, i);
        if (option->value->type != VALUE_UNAVAILABLE || option->value->unavailable.cause == CAUSE_PENDING ||
            kind_find_option(outcome->block->kind, option->name, NULL)->type == OPTION_VALUE)
            continue;
        const Unavailable *lack = &option->value->unavailable;
        outcome->state = lack->cause == CAUSE_SKIPPED ? OUTCOME_SKIPPED : OUTCOME_NOT_RUN;
        outcome->message = g_strdup_printf("its %s is unavailable: %s", option->name, lack->reason);
        return true;
    }
    return false;
}

static bool is_off(const Outcome *outcome) {
    const Value *eval = value_get(outcome->options, "eval");
    return eval && eval->type == VALUE_TRUTH && !option_is_true(outcome->options, "eval");
}

/* Adds to UNREADY, unless it is NULL, the blocks whose options have mistakes so early. */
static GPtrArray *company_below(const Evaluation *evaluation, const Block *block, GHashTable *unready) {
    g_autoptr(GPtrArray) company = company_of(evaluation->plan, block);
    GPtrArray *outcomes = g_ptr_array_new_with_free_func(outcome_free);
    for (size_t i = 0; i < company->len; i++) {
        const Block *member = company->pdata[i];
        if (member->index <= block->index)
            continue;
        Outcome *early = outcome_new(member, evaluation);
        if (unready && mistakes_count(early->mistakes))
            g_hash_table_add(unready, (Block *)member);
        if (mistakes_count(early->mistakes) || is_off(early) || lacks_option(early))
            outcome_free(early);
        else
            g_ptr_array_add(outcomes, early);
    }
    return outcomes;
}

GPtrArray *evaluation_company_below(const Evaluation *evaluation, const Block *block) {
    return company_below(evaluation, block, NULL);
}

static void check_company(const Walk *walk, Outcome *outcome) {
    const Block *block = outcome->block;
    g_autoptr(GError) error = NULL;
    if (company_check(walk->evaluation->plan, block, &error) && !mistakes_count(outcome->mistakes) &&
        g_hash_table_contains(walk->unready, block))
        fail(&error,
             "this block runs together with one above, so its options can use only values above that one");
    mistakes_take(outcome->mistakes, block->fence->place, &error);
}

/* What executes with a block bears on its result, even from below. */
static char *fingerprint_of(const Walk *walk, const Outcome *outcome) {
    const Scope *scope = outcome->scope;
    char *fingerprint = next_fingerprint(walk->fingerprint, outcome, scope);
    g_autoptr(GPtrArray) below = company_below(walk->evaluation, outcome->block, walk->unready);
    for (size_t i = 0; i < below->len; i++) {
        g_autofree char *previous = fingerprint;
        fingerprint = next_fingerprint(previous, below->pdata[i], scope);
    }
    return fingerprint;
}

static void take_result(Walk *walk, Outcome *outcome) {
    Result *result = outcome->result = walk->source(walk->evaluation, outcome, &outcome->message, walk->data);
    outcome->state = result ? (OutcomeState)result->state : OUTCOME_STALE;
    if (!result)
        return;
    outcome->message = g_strdup(result->message);
    /* The blocks below may have used the value of one that failed only later. */
    if (result->value && (result->state == RESULT_DONE || option_is_true(outcome->options, "error") ||
                          outcome->block->kind->outlasts))
        outcome->value = value_ref(result->value);
}

static void settle(Walk *walk, Outcome *outcome) {
    const Kind *kind = outcome->block->kind;
    if (is_off(outcome)) {
        outcome->state = OUTCOME_OFF;
        outcome->message = g_strdup("its option eval is false");
        return;
    }
    if (kind->role == ROLE_EXECUTES)
        walk->fingerprint = outcome->fingerprint = fingerprint_of(walk, outcome);
    if (walk->source && (mistakes_count(outcome->mistakes) || lacks_option(outcome)))
        return;
    if (kind->role == ROLE_EXECUTES && walk->source) {
        take_result(walk, outcome);
        return;
    }
    g_autoptr(GError) error = NULL;
    outcome->state = walk->source ? OUTCOME_DONE : OUTCOME_PENDING;
    if (kind->compute && !kind->compute(outcome, outcome->scope, &error))
        mistakes_take(outcome->mistakes, outcome->block->fence->place, &error);
}

static Value *missing_value(const Walk *walk, const Outcome *outcome) {
    static const char *const verbs[] = {
        [OUTCOME_DONE] = "has no value",      [OUTCOME_FAILED] = "failed",  [OUTCOME_SKIPPED] = "was skipped",
        [OUTCOME_NOT_RUN] = "was not run",    [OUTCOME_STALE] = "is stale", [OUTCOME_OFF] = "was not run",
        [OUTCOME_PENDING] = "has not run yet"};
    bool skipped = outcome->state == OUTCOME_SKIPPED || outcome->state == OUTCOME_OFF;
    bool explain = outcome->message && outcome->state != OUTCOME_FAILED;
    g_autofree char *title = block_title(outcome->block);
    /* Cut short, because a chain of blocks would otherwise repeat every reason above it. */
    return value_unavailable(!walk->source ? CAUSE_PENDING
                             : skipped     ? CAUSE_SKIPPED
                                           : CAUSE_UNMEASURED,
                             "%s %s%s%.400s", title, verbs[outcome->state], explain ? ": " : "",
                             explain ? skip_cause(outcome->message) : "");
}

bool name_is_free(const Scope *scope, const char *name, GError **error) {
    if (expression_is_keyword(name))
        return fail(error, "\"%s\" has a meaning in expressions; choose another name", name);
    const Value *holder = scope_get(scope, name);
    return !holder || holder == value_get(scope_get(scope, "params"), name) ||
           fail(error, "the name \"%s\" is taken above; choose another", name);
}

static void evaluate_block(Walk *walk, const Block *block) {
    Outcome *outcome = outcome_new(block, walk->evaluation);
    if (block->kind) {
        check_company(walk, outcome);
        settle(walk, outcome);
    }
    g_autoptr(GError) error = NULL;
    if (block->value_name && !name_is_free(walk->evaluation->teachers_scope, block->value_name, &error))
        mistakes_take(outcome->mistakes, block_option_place(block, "label"), &error);
    if (mistakes_count(outcome->mistakes))
        outcome->state = OUTCOME_FAILED;
    if (!outcome->value)
        outcome->value = missing_value(walk, outcome);
    if (block->value_name)
        scope_set(outcome->scope, block->value_name, value_ref(outcome->value));
    g_ptr_array_add(walk->evaluation->outcomes, outcome);
}

Evaluation *evaluation_new(const Plan *plan, const Value *params, ResultSource source, void *data) {
    Evaluation *evaluation = g_new(Evaluation, 1);
    *evaluation = (Evaluation){plan, value_ref(params), scope_new(NULL),
                               .outcomes = g_ptr_array_new_with_free_func(outcome_free)};
    zone_show(value_get_text(plan->front, "zone"));
    evaluation->teachers_scope = scope_new(evaluation->scope);
    scope_set(evaluation->scope, "params", value_ref(params));
    for (size_t i = 0; i < value_field_count(params); i++)
        scope_set(evaluation->scope, value_field(params, i)->name, value_ref(value_field(params, i)->value));
    g_autofree char *start = first_fingerprint(evaluation);
    g_autoptr(GHashTable) unready = g_hash_table_new(NULL, NULL);
    Walk walk = {evaluation, source, data, start, unready};
    for (size_t i = 0; i < plan->blocks->len; i++)
        evaluate_block(&walk, plan_block(plan, i));
    return evaluation;
}

void evaluation_free(Evaluation *evaluation) {
    g_ptr_array_unref(evaluation->outcomes);
    scope_free(evaluation->teachers_scope);
    scope_free(evaluation->scope);
    value_unref(evaluation->params);
    g_free(evaluation);
}

const Outcome *evaluation_outcome(const Evaluation *evaluation, const Block *block) {
    return evaluation->outcomes->pdata[block->index];
}
