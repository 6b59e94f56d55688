/* A worker reads a submission, makes its page again, marks it, and hands the paper back as a GVariant. */
#include "course/grade_class.h"

#include "base/build.h"
#include "course/submission_page.h"
#include "os/file.h"
#include "os/workers.h"

/* Texts are byte strings, since a message may quote anything. An empty one stands for NULL. */
#define SCORE_TYPE "(idayayayayay)"
#define SCORE_FORMAT "(id^ay^ay^ay^ay^ay)"
#define PAPER_TYPE "(bayayayaaya" SCORE_TYPE ")"
#define PAPER_FORMAT "(b^ay^ay^ay^aaya" SCORE_TYPE ")"

static void set_one_short_line(char **line, const char *text) {
    enum { LONGEST_CHARACTERS = 100 };
    g_free(*line);
    *line = g_utf8_substring(text, 0, MIN(g_utf8_strlen(text, -1), LONGEST_CHARACTERS));
    g_strstrip(g_strdelimit(*line, "\t\r\n", ' '));
}

static void take_page(Paper *paper, const Submission *submission, const SubmissionPage *page) {
    set_one_short_line(&paper->id, page->id);
    set_one_short_line(&paper->name, page->name);
    if (!*paper->id && !*paper->name)
        flags_add(paper->flags, "its front matter has neither id nor author");
    if (g_bytes_equal(page->page, submission->page))
        return;
    flags_add(paper->flags, "altered%s: its page does not follow from its sources, which alone were marked",
              g_str_equal(build_hash, submission->build_hash) ? "" : ", or from another release");
}

/* Making its page also proves that its notebook is valid, and that its record names no file outside it. */
static bool examine(Paper *paper, const Scheme *scheme, size_t index, GError **error) {
    const GradeRequest *request = scheme->request;
    g_autoptr(Submission) submission = submission_read(request->submissions[index], error);
    g_autoptr(Record) record = NULL;
    if (!submission || !submission_record(submission, &record, error))
        return false;
    g_autoptr(Unpacked) unpacked = unpacked_new(submission, error);
    g_autoptr(SubmissionPage) page =
        unpacked ? submission_page_make(unpacked, record, submission->drawings, error) : NULL;
    g_autoptr(Plan) plan = page ? unpacked_plan(unpacked, error) : NULL;
    if (!plan)
        return false;
    paper->contents_hash =
        bytes_hash(g_bytes_get_data(submission->whole, NULL), g_bytes_get_size(submission->whole));
    take_page(paper, submission, page);
    paper_mark(paper, scheme, plan, record, request->reruns ? request->reruns->pdata[index] : NULL);
    return true;
}

static GBytes *paper_to_bytes(Paper *paper) {
    GVariantBuilder scores;
    g_variant_builder_init(&scores, G_VARIANT_TYPE("a" SCORE_TYPE));
    for (size_t i = 0; i < paper->scores->len; i++) {
        const Score *score = paper_score(paper, i);
        const Mark *mark = &score->automatic;
        g_variant_builder_add(&scores, SCORE_FORMAT, mark->verdict, mark->points, mark->remark ?: "",
                              score->hash, score->task_html ?: "", score->work_html ?: "",
                              score->solution_html ?: "");
    }
    g_ptr_array_add(paper->flags, NULL);
    g_autoptr(GVariant) variant =
        g_variant_ref_sink(g_variant_new(PAPER_FORMAT, paper->is_marked, paper->id, paper->name,
                                         paper->contents_hash ?: "", paper->flags->pdata, &scores));
    return g_variant_get_data_as_bytes(variant);
}

static GBytes *mark_one(size_t index, void *data) {
    const Scheme *scheme = data;
    g_autoptr(Paper) paper = paper_new(scheme->request->submissions[index], scheme->tasks);
    g_autoptr(GError) error = NULL;
    if (!examine(paper, scheme, index, &error))
        flags_add(paper->flags, "not marked: %s", error->message);
    return paper_to_bytes(paper);
}

static void clear_if_empty(char **text) {
    if (!**text)
        g_clear_pointer(text, g_free);
}

static void read_score(Score *score, GVariantIter *scores) {
    g_autofree char *remark = NULL;
    g_free(score->hash);
    g_variant_iter_next(scores, SCORE_FORMAT, &score->automatic.verdict, &score->automatic.points, &remark,
                        &score->hash, &score->task_html, &score->work_html, &score->solution_html);
    score->automatic.remark = *remark ? g_intern_string(remark) : NULL;
    clear_if_empty(&score->task_html);
    clear_if_empty(&score->work_html);
    clear_if_empty(&score->solution_html);
}

static void read_paper(Paper *paper, GBytes *bytes) {
    g_autoptr(GVariant) variant =
        g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(PAPER_TYPE), bytes, TRUE));
    gboolean is_marked;
    g_auto(GStrv) flags = NULL;
    g_autoptr(GVariantIter) scores = NULL;
    g_free(paper->id);
    g_free(paper->name);
    g_variant_get(variant, PAPER_FORMAT, &is_marked, &paper->id, &paper->name, &paper->contents_hash, &flags,
                  &scores);
    paper->is_marked = is_marked;
    clear_if_empty(&paper->contents_hash);
    for (char **flag = flags; *flag; flag++)
        flags_add(paper->flags, "%s", *flag);
    for (size_t i = 0; i < paper->scores->len; i++)
        read_score(paper_score(paper, i), scores);
}

GPtrArray *class_mark(const Scheme *scheme, GError **error) {
    const char *const *paths = scheme->request->submissions;
    g_autoptr(GPtrArray) marked = workers_map(g_strv_length((char **)paths), mark_one, (void *)scheme, error);
    if (!marked)
        return NULL;
    GPtrArray *papers = g_ptr_array_new_with_free_func((GDestroyNotify)paper_free);
    for (size_t i = 0; i < marked->len; i++) {
        Paper *paper = paper_new(paths[i], scheme->tasks);
        if (marked->pdata[i])
            read_paper(paper, marked->pdata[i]);
        else
            flags_add(paper->flags, "not marked: perfnote crashed on reading it");
        g_ptr_array_add(papers, paper);
    }
    return papers;
}
