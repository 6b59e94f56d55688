/* Submissions are taken three times. Workers make each one's page again, which is most of the work and all of
 * the risk. Then come their sources, so that the maths of the whole class is typeset at once; and then their
 * records, so that only one of those is in memory at a time. */
#include "course/grade.h"

#include "blocks/claim.h"
#include "course/grade_paper.h"
#include "course/submission_page.h"
#include "os/file.h"
#include "os/path.h"
#include "os/workers.h"
#include "report/passage.h"

#include <math.h>
#include <string.h>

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

static void paper_free(void *data) {
    Paper *paper = data;
    g_free(paper->path);
    g_free(paper->id);
    g_free(paper->name);
    g_free(paper->identity);
    g_free(paper->key);
    g_free(paper->feedback);
    g_free(paper->comment);
    g_ptr_array_unref(paper->flags);
    g_array_unref(paper->scores);
    g_free(paper);
}

static char *one_short_line(const char *text) {
    enum { LONGEST_CHARACTERS = 100 };
    char *line = g_utf8_substring(text, 0, MIN(g_utf8_strlen(text, -1), LONGEST_CHARACTERS));
    return g_strstrip(g_strdelimit(line, "\t\r\n", ' '));
}

/* What a worker finds out about a submission: a line each, with the trouble last. */
enum { FOUND_ID, FOUND_NAME, FOUND_ALTERATION, FOUND_TROUBLE, FINDINGS };

static const char *alteration_of(const Submission *submission, const SubmissionPage *page) {
    if (g_bytes_equal(page->page, submission->page))
        return "";
    g_autofree char *templates = submission_templates_hash();
    return g_str_equal(templates, submission->templates_hash) ? "altered"
                                                              : "altered, or from another release";
}

/* Making its page also proves that its notebook is valid, and that its record names no file outside it. */
static char *examine(size_t index, void *paths) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Submission) submission = submission_read(((char **)paths)[index], &error);
    g_autoptr(SubmissionPage) page =
        submission ? submission_page_make(submission, submission->drawings, &error) : NULL;
    if (!page)
        return g_strconcat("\n\n\n", error->message, NULL);
    g_autofree char *id = one_short_line(page->id), *name = one_short_line(page->name);
    return g_strjoin("\n", id, name, alteration_of(submission, page), "", NULL);
}

static Paper *paper_new(const char *path, char **found, const GPtrArray *tasks) {
    Paper *paper = g_new(Paper, 1);
    *paper = (Paper){g_filename_display_name(path), g_strdup(found[FOUND_ID]), g_strdup(found[FOUND_NAME]),
                     .flags = g_ptr_array_new_with_free_func(g_free), .scores = scores_new(tasks)};
    paper->identity = g_utf8_casefold(*paper->id ? paper->id : paper_author(paper), -1);
    if (!*found[FOUND_TROUBLE] && !*paper->id && !*paper->name)
        flags_add(paper->flags, "its front matter has neither id nor author");
    return paper;
}

static Plan *unpacked_plan(const Submission *submission, const char *folder, GError **error) {
    if (!submission_unpack(submission, folder, error))
        return NULL;
    g_autofree char *notebook = g_build_filename(folder, submission->notebook, NULL);
    g_autofree char *answers =
        submission->answers ? g_build_filename(folder, submission->answers, NULL) : NULL;
    g_autoptr(Mistakes) mistakes = mistakes_new();
    g_autoptr(Plan) plan = plan_load(notebook, answers, folder, mistakes);
    if (!mistakes_count(mistakes))
        return g_steal_pointer(&plan);
    fail(error, "%s", (char *)mistakes_messages(mistakes)->pdata[0]);
    return NULL;
}

typedef struct {
    Grades *grades;
    const char *scratch;
    GPtrArray *plans;     /* each student's that is to be marked */
    GArray *owners;       /* the size_t index of the paper of each of PLANS */
    GHashTable *contents; /* from the hash of a file to the first paper with it */
} Intake;

static void take_in(Intake *intake, const char *path, const char *findings) {
    g_auto(GStrv) found = g_strsplit(findings ?: "\n\n\nperfnote crashed on reading it", "\n", FINDINGS);
    size_t index = intake->grades->papers->len;
    Paper *paper = paper_new(path, found, intake->grades->tasks);
    g_ptr_array_add(intake->grades->papers, paper);
    g_autoptr(GError) error = NULL;
    g_autofree char *hash = tree_hash(path);
    const Paper *twin = hash ? g_hash_table_lookup(intake->contents, hash) : NULL;
    if (*found[FOUND_TROUBLE])
        fail(&error, "%s", found[FOUND_TROUBLE]);
    else if (twin)
        fail(&error, "it is a duplicate of %s", twin->path);
    g_autoptr(Submission) submission = error ? NULL : submission_read(path, &error);
    g_autofree char *folder = g_strdup_printf("%s/%zu", intake->scratch, index);
    Plan *plan = submission ? unpacked_plan(submission, folder, &error) : NULL;
    if (!plan) {
        flags_add(paper->flags, "not marked: %s", error->message);
        return;
    }
    if (*found[FOUND_ALTERATION])
        flags_add(paper->flags, "%s: its page does not follow from its sources, which alone were marked",
                  found[FOUND_ALTERATION]);
    g_hash_table_insert(intake->contents, g_strdup(hash ?: ""), paper);
    g_ptr_array_add(intake->plans, plan);
    g_array_append_val(intake->owners, index);
}

static void flag_namesakes(const Intake *intake) {
    g_autoptr(GHashTable) firsts = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) told = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < intake->owners->len; i++) {
        Paper *paper = intake->grades->papers->pdata[g_array_index(intake->owners, size_t, i)];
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

static void mark_taken(const Intake *intake, const Scheme *scheme, size_t taken) {
    size_t index = g_array_index(intake->owners, size_t, taken);
    const GradeRequest *request = scheme->request;
    Paper *paper = intake->grades->papers->pdata[index];
    g_autoptr(GError) error = NULL;
    g_autoptr(Submission) submission = submission_read(request->submissions[index], &error);
    g_autoptr(Record) record = NULL;
    if (submission && submission_record(submission, &record, &error))
        paper_mark(paper, scheme, intake->plans->pdata[taken], record,
                   request->reruns ? request->reruns->pdata[index] : NULL);
    else
        flags_add(paper->flags, "not marked: %s", error->message);
}

static void mark_all(const GradeRequest *request, const GPtrArray *findings, Grades *grades,
                     const char *scratch) {
    g_autoptr(GPtrArray) plans = g_ptr_array_new_with_free_func((GDestroyNotify)plan_free);
    g_autoptr(GArray) owners = g_array_new(FALSE, FALSE, sizeof(size_t));
    g_autoptr(GHashTable) contents = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Intake intake = {grades, scratch, plans, owners, contents};
    for (size_t i = 0; i < findings->len; i++)
        take_in(&intake, request->submissions[i], findings->pdata[i]);
    flag_namesakes(&intake);
    g_autoptr(GPtrArray) all_plans = g_ptr_array_new();
    g_ptr_array_add(all_plans, (Plan *)request->plan);
    g_ptr_array_extend(all_plans, plans, NULL, NULL);
    Scheme scheme = {request, grades->tasks, passages_prepare(all_plans)};
    scores_fill(grades->examples, &scheme, &(Standing){request->example, request->example, request->example});
    for (size_t i = 0; i < plans->len; i++)
        mark_taken(&intake, &scheme, i);
    cache_close(scheme.maths);
}

Grades *grades_make(const GradeRequest *request, GError **error) {
    char **paths = (char **)request->submissions;
    g_autoptr(GPtrArray) findings = workers_map(g_strv_length(paths), examine, paths, error);
    g_autofree char *made = findings ? g_dir_make_tmp("perfnote-grade-XXXXXX", error) : NULL;
    if (!made)
        return NULL;
    g_autofree char *scratch = path_real(made);
    const Plan *plan = request->plan;
    Grades *grades = g_new(Grades, 1);
    *grades = (Grades){g_strdup(value_get_text(plan->front, "title") ?: plan->notebook->name),
                       request->reruns != NULL, list_tasks(request),
                       .papers = g_ptr_array_new_with_free_func(paper_free)};
    grades->examples = scores_new(grades->tasks);
    mark_all(request, findings, grades, scratch);
    tree_remove(scratch, NULL);
    return grades;
}

void grades_free(Grades *grades) {
    g_free(grades->title);
    g_ptr_array_unref(grades->tasks);
    g_ptr_array_unref(grades->papers);
    g_array_unref(grades->examples);
    g_free(grades);
}
