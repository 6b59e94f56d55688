#include "course/feedback.h"

#include "base/text.h"
#include "draw/value_html.h"
#include "report/report.h"

#include <math.h>
#include <string.h>

static const char *tone_of(double points, double most) {
    return isnan(points) ? "open" : points >= most ? "good" : points > 0 ? "note" : "bad";
}

static void append_mark(GString *html, const Score *score) {
    static const char *const words[] = {[MARK_RIGHT] = "right",
                                        [MARK_WRONG] = "not met",
                                        [MARK_UNANSWERED] = "no answer",
                                        [MARK_MANUAL] = "no points"};
    double points = score_points(score), most = score->automatic.most;
    MarkVerdict verdict = score->automatic.verdict;
    if (most == 0)
        markup_printf(html, "<span class=\"verdict %s\">%s</span>",
                      verdict == MARK_RIGHT   ? "good"
                      : verdict == MARK_WRONG ? "bad"
                                              : "idle",
                      words[verdict]);
    else if (isnan(points))
        g_string_append(html, "<span class=\"verdict open\">to be marked</span>");
    else
        markup_printf(html, "<span class=\"verdict %s\">%g of %g</span>", tone_of(points, most), points,
                      most);
}

static void append_comment(GString *html, const char *comment) {
    if (comment && *comment)
        markup_printf(html, "<p class=\"notice note said\"><b>Comment.</b> %s</p>\n", comment);
}

static void append_work(GString *html, const Task *task, const Score *score) {
    g_string_append(html, score->work_html
                              ?: task->is_question ? "<p class=\"remark\">Not answered.</p>\n"
                                                   : "<p class=\"remark\">Not evaluated.</p>\n");
    if (score->automatic.remark && isnan(score->manual))
        markup_printf(html, "<p class=\"remark\">Left to a person: %s.</p>\n", score->automatic.remark);
}

static void append_part(GString *html, const char *style, const char *title, const char *body) {
    markup_printf(html, "<div class=\"%s\"><p class=\"kicker\">%s</p>\n", style, title);
    g_string_append_printf(html, "%s</div>\n", body);
}

static const char *source_of_marks(const Grades *grades) {
    return grades->was_rerun ? "Checks were measured again" : "Marked from the submitted measurements";
}

static void append_feedback(GString *html, const Task *task, const Score *score, bool solutions) {
    markup_printf(html, "<section class=\"question marked\"><div><p class=\"who\"><b>%s</b> ", task->title);
    if (task->block->name)
        markup_printf(html, "<code>%s</code> ", task->block->name);
    append_mark(html, score);
    g_string_append_printf(html, "</p>\n%s</div>\n<div class=\"answer\">", score->task_html ?: "");
    if (task->is_question)
        g_string_append(html, "<p class=\"kicker\">Your answer</p>\n");
    if (task->is_withheld && !solutions)
        g_string_append(html, "<p class=\"remark\">The claims of this check are not shown.</p>\n");
    else
        append_work(html, task, score);
    append_comment(html, score->comment);
    g_string_append(html, "</div>\n");
    if (solutions && score->solution_html)
        append_part(html, "solution", "Solution", score->solution_html);
    g_string_append(html, "</section>\n");
}

GString *feedback_for_student(const Grades *grades, const Paper *paper, bool solutions) {
    g_autoptr(GString) header = g_string_new(NULL), body = g_string_new(NULL);
    markup_printf(header, "<p class=\"subtitle\">Feedback for %s</p>\n<ul class=\"byline\">",
                  paper_author(paper));
    if (*paper->id)
        markup_printf(header, "<li>%s</li>", paper->id);
    markup_printf(header, "<li>%s</li></ul>\n<ul class=\"chips\"><li class=\"note\">%g of %g points</li>",
                  source_of_marks(grades), paper_total(paper), grades_most(grades));
    if (paper_waiting(paper))
        markup_printf(header, "<li class=\"open\">%zu still to be marked</li>", paper_waiting(paper));
    g_string_append(header, "</ul>\n");
    append_comment(body, paper->comment);
    for (size_t i = 0; i < grades->tasks->len; i++)
        append_feedback(body, grades->tasks->pdata[i], paper_score(paper, i), solutions);
    return report_frame(grades->title, header->str, "", body->str, "marks.css");
}

static void append_class_row(GString *html, const Grades *grades, const Paper *paper) {
    if (paper->feedback)
        markup_printf(html, "<tr><td><a href=\"" FEEDBACK_FOLDER "/%s\">%s</a></td>", paper->feedback,
                      paper_author(paper));
    else
        markup_printf(html, "<tr><td>%s</td>", paper_author(paper));
    markup_printf(html, "<td>%s</td><td class=\"numeric\">", paper->id);
    if (paper->is_marked)
        markup_printf(html, "<span class=\"verdict %s\">%g</span>",
                      paper_waiting(paper) ? "idle" : tone_of(paper_total(paper), grades_most(grades)),
                      paper_total(paper));
    g_string_append(html, "</td><td class=\"numeric\">");
    if (paper->is_marked && paper_waiting(paper))
        markup_printf(html, "%zu", paper_waiting(paper));
    g_string_append(html, "</td><td class=\"flags\">");
    for (size_t i = 0; i < paper->flags->len; i++)
        markup_printf(html, "<p>%s</p>", (char *)paper->flags->pdata[i]);
    g_string_append(html, "</td></tr>\n");
}

static void append_class(GString *html, const Grades *grades) {
    markup_printf(
        html,
        "<h2 id=\"class\">The class</h2>\n<div class=\"scroll class\" tabindex=\"0\"><table><thead><tr>"
        "<th>Student</th><th>Id</th><th class=\"numeric\">Of %g</th><th class=\"numeric\">To mark</th>"
        "<th>Flags</th></tr></thead><tbody>\n",
        grades_most(grades));
    for (size_t i = 0; i < grades->papers->len; i++)
        append_class_row(html, grades, grades->papers->pdata[i]);
    g_string_append(html, "</tbody></table></div>\n");
}

static void append_entry(GString *html, const Task *task, const Paper *paper, const Score *score,
                         const Score *example) {
    bool is_folded = !task->is_question && score->automatic.verdict == MARK_RIGHT;
    markup_printf(html, "<details%s><summary class=\"who\"><b>%s</b> <span>%s</span> ",
                  is_folded ? "" : " open", paper_author(paper), paper->id);
    if (paper->flags->len)
        g_string_append(html, "<a class=\"flagged\" href=\"#class\">flagged</a> ");
    append_mark(html, score);
    g_string_append(html, "</summary>\n");
    append_work(html, task, score);
    if (score->is_outdated)
        g_string_append(
            html, "<p class=\"notice doubt\"><b>Look again.</b> This has changed since it was marked.</p>\n");
    append_comment(html, score->comment);
    if (score->solution_html && g_strcmp0(score->solution_html, example->solution_html) != 0)
        g_string_append_printf(
            html,
            "<details class=\"theirs\"><summary>The solution with their measurements</summary>"
            "%s</details>\n",
            score->solution_html);
    g_string_append(html, "</details>\n");
}

static void append_task(GString *html, const Grades *grades, size_t index) {
    const Task *task = grades->tasks->pdata[index];
    const Score *example = &g_array_index(grades->examples, Score, index);
    markup_printf(html, "<h2 id=\"task-%zu\">%s</h2>\n<section class=\"question marked\"><div>", index + 1,
                  task->title);
    markup_printf(html, "<p class=\"kicker\">In the marks <code>%s</code>", task->name);
    points_append_html(html, task->points);
    g_string_append(html, "</p>\n");
    if (task->is_question)
        g_string_append(html, example->task_html ?: "");
    else
        markup_printf(html, "<pre tabindex=\"0\"><code>%s</code></pre>", task->block->fence->body);
    g_string_append(html, "</div>\n");
    if (example->solution_html)
        append_part(html, "solution", "Solution", example->solution_html);
    for (size_t i = 0; i < grades->papers->len; i++) {
        const Paper *paper = grades->papers->pdata[i];
        if (paper->is_marked)
            append_entry(html, task, paper, paper_score(paper, index), example);
    }
    g_string_append(html, "</section>\n");
}

static void append_overview(GString *html, const Grades *grades) {
    size_t marked = 0, flagged = 0, waiting = 0;
    for (size_t i = 0; i < grades->papers->len; i++) {
        const Paper *paper = grades->papers->pdata[i];
        marked += paper->is_marked;
        flagged += paper->flags->len > 0;
        waiting += paper->is_marked ? paper_waiting(paper) : 0;
    }
    markup_printf(
        html,
        "<p class=\"subtitle\">Marking, question by question</p>\n<ul class=\"byline\"><li>%s</li>"
        "<li>Holds the solutions</li></ul>\n<ul class=\"chips\"><li class=\"good\">%zu of %u read</li>",
        source_of_marks(grades), marked, grades->papers->len);
    if (waiting)
        markup_printf(html, "<li class=\"open\">%zu mark%s to give</li>", waiting, text_plural(waiting));
    if (flagged)
        markup_printf(html, "<li class=\"bad\">%zu flagged</li>", flagged);
    g_string_append(html, "</ul>\n");
}

GString *feedback_for_teacher(const Grades *grades) {
    g_autoptr(GString) header = g_string_new(NULL), body = g_string_new(NULL);
    g_autoptr(GString) contents =
        g_string_new("<nav class=\"contents\" aria-label=\"Contents\"><p class=\"kicker\">Contents</p><ol>\n"
                     "<li><a href=\"#class\">The class</a></li>\n");
    append_overview(header, grades);
    append_class(body, grades);
    for (size_t i = 0; i < grades->tasks->len; i++) {
        const Task *task = grades->tasks->pdata[i];
        markup_printf(contents, "<li><a href=\"#task-%zu\">%s%s%s</a></li>\n", i + 1, task->title,
                      task->block->name ? ": " : "", task->block->name ?: "");
        append_task(body, grades, i);
    }
    g_string_append(contents, "</ol></nav>\n");
    return report_frame(grades->title, header->str, contents->str, body->str, "marks.css");
}
