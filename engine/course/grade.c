#include "course/grade.h"

#include "blocks/claim.h"
#include "course/grade_class.h"
#include "report/passage.h"

#include <math.h>

void flags_add(GPtrArray *flags, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(flags, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

Score *paper_score(const Paper *paper, size_t task) {
    return &g_array_index(paper->scores, Score, task);
}

const char *paper_author(const Paper *paper) {
    return *paper->name ? paper->name : *paper->id ? paper->id : paper->path;
}

double score_points(const Score *score) {
    return !isnan(score->manual) || score->automatic.verdict == MARK_MANUAL ? score->manual
                                                                            : score->automatic.points;
}

double paper_total(const Paper *paper) {
    double total = 0;
    for (size_t i = 0; i < paper->scores->len; i++)
        total += fmax(score_points(paper_score(paper, i)), 0);
    return total;
}

size_t paper_waiting(const Paper *paper) {
    size_t count = 0;
    for (size_t i = 0; i < paper->scores->len; i++)
        count += isnan(score_points(paper_score(paper, i))) && paper_score(paper, i)->automatic.most > 0;
    return count;
}

double grades_most(const Grades *grades) {
    double most = 0;
    for (size_t i = 0; i < grades->tasks->len; i++)
        most += ((Task *)grades->tasks->pdata[i])->points;
    return most;
}

static void task_free(void *data) {
    Task *task = data;
    g_free(task->name);
    g_free(task->title);
    g_free(task);
}

static Task *task_new(const Outcome *outcome, unsigned number) {
    const Block *block = outcome->block;
    Task *task = g_new(Task, 1);
    *task = (Task){block, .points = fmax(value_get_number(outcome->options, "points"), 0),
                   .is_question = block->kind != &kind_check,
                   .is_withheld =
                       !block_is_in_edition(block, false) || !option_is_true(outcome->options, "include")};
    task->title = g_strdup_printf("%s %u", task->is_question ? "Question" : "Check", number);
    task->name = !block->name        ? g_ascii_strdown(task->title, -1)
                 : task->is_question ? g_strdup(block->name)
                                     : block_title(block);
    return task;
}

/* A question that the student's edition lacks was never asked. */
static GPtrArray *list_tasks(const GradeRequest *request) {
    g_autoptr(Evaluation) evaluation = evaluation_new(request->plan, request->params, NULL, NULL);
    GPtrArray *tasks = g_ptr_array_new_with_free_func(task_free);
    unsigned questions = 0, checks = 0;
    for (size_t i = 0; i < evaluation->outcomes->len; i++) {
        const Outcome *outcome = evaluation->outcomes->pdata[i];
        const Block *block = outcome->block;
        if (block->kind == &kind_check && outcome->state != OUTCOME_OFF)
            g_ptr_array_add(tasks, task_new(outcome, ++checks));
        else if (block->kind->role == ROLE_QUESTION && block_is_in_edition(block, false) &&
                 option_is_true(outcome->options, "include"))
            g_ptr_array_add(tasks, task_new(outcome, ++questions));
    }
    return tasks;
}

static void unmark(Paper *paper, const Paper *twin, const GPtrArray *tasks) {
    paper->is_marked = false;
    g_array_unref(paper->scores);
    paper->scores = scores_new(tasks);
    g_ptr_array_set_size(paper->flags, 0);
    flags_add(paper->flags, "not marked: it is a duplicate of %s", twin->path);
}

static void unmark_copies(const Grades *grades) {
    g_autoptr(GHashTable) firsts = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < grades->papers->len; i++) {
        Paper *paper = grades->papers->pdata[i];
        const Paper *twin = paper->is_marked ? g_hash_table_lookup(firsts, paper->contents_hash) : NULL;
        if (twin)
            unmark(paper, twin, grades->tasks);
        else if (paper->is_marked)
            g_hash_table_insert(firsts, paper->contents_hash, paper);
    }
}

static void identify(const GPtrArray *papers) {
    g_autoptr(GHashTable) firsts = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) told = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < papers->len; i++) {
        Paper *paper = papers->pdata[i];
        paper->identity = g_utf8_casefold(*paper->id ? paper->id : paper_author(paper), -1);
        if (!paper->is_marked)
            continue;
        Paper *first = g_hash_table_lookup(firsts, paper->identity);
        if (!first) {
            g_hash_table_insert(firsts, paper->identity, paper);
            continue;
        }
        flags_add(paper->flags, "duplicate: %s names the same student; keep one", first->path);
        if (g_hash_table_add(told, first))
            flags_add(first->flags, "duplicate: %s names the same student; keep one", paper->path);
    }
}

static void add_passages(GPtrArray *passages, GArray *scores) {
    for (size_t i = 0; i < scores->len; i++) {
        Score *score = &g_array_index(scores, Score, i);
        char **texts[] = {&score->task_html, &score->work_html, &score->solution_html};
        for (size_t j = 0; j < G_N_ELEMENTS(texts); j++)
            if (*texts[j])
                g_ptr_array_add(passages, texts[j]);
    }
}

static void typeset(const Grades *grades, const Plan *plan) {
    g_autoptr(GPtrArray) passages = g_ptr_array_new();
    add_passages(passages, grades->examples);
    for (size_t i = 0; i < grades->papers->len; i++)
        add_passages(passages, ((Paper *)grades->papers->pdata[i])->scores);
    passages_typeset(passages, plan);
}

Grades *grades_make(const GradeRequest *request, GError **error) {
    g_autoptr(GPtrArray) tasks = list_tasks(request);
    Scheme scheme = {request, tasks};
    GPtrArray *papers = class_mark(&scheme, error);
    if (!papers)
        return NULL;
    const Plan *plan = request->plan;
    Grades *grades = g_new(Grades, 1);
    *grades = (Grades){g_strdup(value_get_text(plan->front, "title") ?: plan->notebook->name),
                       request->reruns != NULL, g_ptr_array_ref(tasks), papers, scores_new(tasks)};
    scores_fill(grades->examples, &scheme, &(Standing){request->example, request->example, request->example});
    unmark_copies(grades);
    identify(papers);
    typeset(grades, plan);
    return grades;
}

void grades_free(Grades *grades) {
    g_free(grades->title);
    g_ptr_array_unref(grades->tasks);
    g_ptr_array_unref(grades->papers);
    g_array_unref(grades->examples);
    g_free(grades);
}
