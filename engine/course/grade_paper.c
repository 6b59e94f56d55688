/* The student's notebook and the teacher's are evaluated apart and share no names, so an answer cannot read a
 * key, and a student's calculation cannot stand in for the teacher's. */
#include "course/grade_paper.h"

#include "base/text.h"
#include "blocks/claim.h"
#include "blocks/display.h"
#include "blocks/front_matter.h"
#include "blocks/stale.h"
#include "course/grade_evidence.h"
#include "model/format.h"
#include "os/file.h"
#include "report/passage.h"

#include <math.h>
#include <string.h>

static void score_clear(void *data) {
    Score *score = data;
    g_free(score->hash);
    g_free(score->task_html);
    g_free(score->work_html);
    g_free(score->solution_html);
    g_free(score->comment);
}

GArray *scores_new(const GPtrArray *tasks) {
    GArray *scores = g_array_new(FALSE, FALSE, sizeof(Score));
    g_array_set_clear_func(scores, score_clear);
    for (size_t i = 0; i < tasks->len; i++) {
        const Task *task = tasks->pdata[i];
        Score score = {
            {MARK_MANUAL, .most = task->points}, bytes_hash(task->name, strlen(task->name)), .manual = NAN};
        g_array_append_val(scores, score);
    }
    return scores;
}

Paper *paper_new(const char *path, const GPtrArray *tasks) {
    Paper *paper = g_new(Paper, 1);
    *paper = (Paper){g_filename_display_name(path), g_strdup(""), g_strdup(""),
                     .flags = g_ptr_array_new_with_free_func(g_free), .scores = scores_new(tasks)};
    return paper;
}

void paper_free(Paper *paper) {
    g_free(paper->path);
    g_free(paper->id);
    g_free(paper->name);
    g_free(paper->contents_hash);
    g_free(paper->identity);
    g_free(paper->key);
    g_free(paper->feedback);
    g_free(paper->comment);
    g_ptr_array_unref(paper->flags);
    g_array_unref(paper->scores);
    g_free(paper);
}

static void add_to_hash(Score *score, const char *work) {
    g_autofree char *text = g_strconcat(score->hash, work, NULL);
    g_free(score->hash);
    score->hash = bytes_hash(text, strlen(text));
}

/* The same words say something else once their values change. */
static void hash_answer(Score *score, const Prose *answer, const Scope *scope) {
    add_to_hash(score, source_text(answer->source));
    for (size_t i = 0; i < answer->parts->len; i++) {
        const Part *part = prose_part(answer, i);
        g_autoptr(GError) error = NULL;
        g_autoptr(Value) value =
            part->type == PART_CALC ? expression_value(part->text, part->place, scope, &error) : NULL;
        g_autofree char *shown = value ? format_value(value) : NULL;
        add_to_hash(score, shown ?: "");
    }
}

/* By name, so that an answer counts even where its question was deleted. */
static const Block *answer_to(const Plan *plan, const Block *question) {
    for (size_t i = 0; question->name && i < plan->blocks->len; i++) {
        const Block *block = plan_block(plan, i);
        if (block->kind && block->kind->role == ROLE_ANSWER && !g_strcmp0(block->name, question->name) &&
            block_has_body(block))
            return block;
    }
    return NULL;
}

static char *html_of(const Evaluation *evaluation, const Block *block) {
    return passage_html(evaluation->plan, block, evaluation_outcome(evaluation, block)->scope);
}

static char *solution_html(const Evaluation *evaluation, const Block *solution) {
    const Value *options = evaluation_outcome(evaluation, solution)->options;
    GString *html = g_string_new(NULL);
    if (value_get(options, "choice")) {
        g_auto(GStrv) words = option_words(options, "choice");
        g_autofree char *letters = g_strjoinv(", ", words);
        markup_printf(html, "<p>Key: <b>%s</b></p>\n", letters);
    } else if (setting_get(solution->fence->options, "value") && value_get(options, "value") &&
               value_get(options, "tolerance")) {
        const Value *value = value_get(options, "value");
        const char *formula = setting_get(solution->fence->options, "value")->text;
        g_autofree char *key =
            value->type == VALUE_UNAVAILABLE && formula ? g_strdup(formula) : format_value(value);
        g_autofree char *tolerance = format_value(value_get(options, "tolerance"));
        markup_printf(html, "<p>Key: <b>%s</b>, within %s</p>\n", key, tolerance);
    }
    g_autofree char *prose = html_of(evaluation, solution);
    return g_string_free(g_string_append(html, prose), FALSE);
}

static void score_question(Score *score, const Block *question, const Standing *standing) {
    const Block *answer = answer_to(standing->own->plan, question);
    /* The teacher's notebook may begin an answer for the student, and that is not yet an answer. */
    if (answer && question->answer && g_str_equal(answer->fence->body, question->answer->fence->body))
        answer = NULL;
    const Scope *scope = standing->own->scope;
    score->automatic = mark_answer_in(scope, standing->recorded, question,
                                      answer ? source_text(answer->prose->source) : NULL);
    score->task_html = html_of(standing->recorded, question);
    if (question->solution)
        score->solution_html = solution_html(standing->recorded, question->solution);
    if (!answer)
        return;
    score->work_html = passage_html(standing->own->plan, answer, scope);
    hash_answer(score, answer->prose, scope);
}

static void score_check(Score *score, const Block *check, const Evaluation *evaluation) {
    const Outcome *outcome = evaluation_outcome(evaluation, check);
    score->automatic = mark_check(outcome);
    for (size_t i = 0; outcome->lines && i < outcome->lines->len; i++)
        add_to_hash(score, claim_word(claim_verdict(outcome->lines->pdata[i]), true));
    Display display = display_new(evaluation, true);
    kind_check.present(outcome, &display, NULL);
    const Exhibit *claims = display.exhibits->len ? display.exhibits->pdata[0] : NULL;
    score->work_html = claims ? g_strdup(claims->text) : NULL;
    display_clear(&display);
}

void scores_fill(GArray *scores, const Scheme *scheme, const Standing *standing) {
    for (size_t i = 0; i < scheme->tasks->len; i++) {
        const Task *task = scheme->tasks->pdata[i];
        Score *score = &g_array_index(scores, Score, i);
        if (task->is_question)
            score_question(score, task->block, standing);
        else
            score_check(score, task->block, standing->checked);
        score->automatic.most = task->points;
        score->automatic.points = score->automatic.verdict == MARK_RIGHT ? task->points : 0;
    }
}

/* Messages name the student's files as the submission does, not where it was unpacked. */
static char *without_folder(char *text, const char *folder) {
    g_autofree char *prefix = g_strconcat(folder, "/", NULL);
    g_auto(GStrv) pieces = g_strsplit(text, prefix, -1);
    g_free(text);
    return g_strjoinv("", pieces);
}

static void flag_answers(Paper *paper, const Plan *plan) {
    const GPtrArray *messages = mistakes_messages(plan->answer_mistakes);
    if (messages->len)
        g_ptr_array_add(paper->flags, without_folder(g_strdup(messages->pdata[0]), plan->root));
}

static void flag_differences(Paper *paper, const Scheme *scheme, const Standing *standing) {
    for (size_t i = 0; i < scheme->tasks->len; i++) {
        const Task *task = scheme->tasks->pdata[i];
        if (!task->is_question &&
            mark_check(evaluation_outcome(standing->recorded, task->block)).verdict == MARK_RIGHT &&
            paper_score(paper, i)->automatic.verdict == MARK_WRONG)
            flags_add(paper->flags, "%s holds in the student's record, but not when measured again",
                      task->name);
    }
}

void paper_mark(Paper *paper, const Scheme *scheme, const Plan *plan, const Record *record,
                const Rerun *rerun) {
    const GradeRequest *request = scheme->request;
    g_autoptr(Mistakes) none = mistakes_new();
    g_autoptr(Value) params =
        front_matter_params(plan->notebook->front_matter, record ? record->overrides : NULL, NULL, none);
    g_autoptr(Evaluation) own = evaluation_of_record(plan, params, record);
    g_autoptr(Evaluation) recorded = evidence_evaluation(request->plan, request->params, own, paper->flags);
    g_autoptr(Evaluation) again = rerun ? rerun_evaluation(request->plan, request->params, rerun) : NULL;
    Standing standing = {own, recorded, again ?: recorded};
    scores_fill(paper->scores, scheme, &standing);
    paper->is_marked = true;
    flag_answers(paper, plan);
    if (rerun && rerun->state != RERUN_MEASURED)
        flags_add(paper->flags, "the rerun gave nothing: %s", rerun->reason);
    else if (rerun)
        flag_differences(paper, scheme, &standing);
    for (size_t i = 0; i < scheme->tasks->len; i++) {
        Score *score = paper_score(paper, i);
        if (score->work_html)
            score->work_html = without_folder(score->work_html, plan->root);
        if (rerun && rerun->state == RERUN_LOST && !((Task *)scheme->tasks->pdata[i])->is_question)
            score->automatic =
                (Mark){MARK_MANUAL, 0, score->automatic.most, "it has not been measured again yet"};
    }
}
